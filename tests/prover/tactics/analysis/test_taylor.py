"""The tactics of taylor.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from symbounds.export.tree import Draft
from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.rules import Step, opening
from symbounds.prover.search import prove_goal
from symbounds.syntax.reader import read_statement
from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "taylor": claim("log(1 - p + p*exp(t)) <= p*t + t^2/8", "0 < p < 1"),
    "taylor_end": claim("sin(x)*sinh(x) <= x^2", "0 <= x <= 3"),
    "taylor_polynomial": claim(
        "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2 + (p - q)^4/3", ["0 < p < 1", "0 < q < 1"]
    ),
    "critical_points": claim("log(1 - p + p*exp(t)) - p*t <= (1 - 2*p)*t^2/(4*log((1 - p)/p))", "0 < p < 1/2"),
}
IDLE_ON = {
    "taylor": claim("exp(x) >= x"),
    "taylor_end": claim("exp(x) >= x", "x >= 0"),
    "taylor_polynomial": claim("exp(x) >= exp(y)*(1 + x - y)"),
    "critical_points": claim("exp(x) >= exp(y)*(1 + x - y)"),
}


def test_taylor_is_needed():
    assert_needed("taylor", NEEDED_FOR["taylor"])


@pytest.mark.parametrize("tactic", ["taylor_end", "taylor_polynomial", "critical_points"])
@pytest.mark.slow
def test_leads_to_a_proof(tactic):
    """A search without these is too slow to run to its end, so the proof is made to start with each."""
    statement = read_statement(NEEDED_FOR[tactic]["claim"], where=NEEDED_FOR[tactic]["where"])
    root = Draft(opening(statement))
    *sides, main = root.apply(Step("witness"))
    for side in sides:
        side.subproof = prove_goal(side.goal, timeout=600)
    main.subproof = prove_goal(main.goal, timeout=600, tactic=tactic)
    assert replay(Certificate(statement, "proved", root.proof())).verdict == "proved"


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
