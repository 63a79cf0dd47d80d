"""The tactics of pieces.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from symbounds.kernel.certificates import replay
from symbounds.prover import scalar
from symbounds.prover.search import prove_statement
from symbounds.syntax.reader import read_statement
from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "mirror": claim("cos(x) >= 1 - x^2/2"),
    "even_sizes": claim("abs(sin(x)) <= abs(x)"),
    "tail": claim("log(1 + x)^2 <= 0.648*x", "x >= 0"),
}
IDLE_ON = {
    "mirror": claim("exp(x) >= 1 + x"),
    "even_sizes": claim("cosh(x) >= 1 + x^2/2"),
    "tail": claim("exp(x) >= 1 + x", "0 <= x <= 1"),
}


def test_alone_closes_a_claim():
    assert_needed("tail", NEEDED_FOR["tail"])


@pytest.mark.parametrize("tactic", ["mirror", "even_sizes"])
def test_symmetry_saves_the_second_half_of_a_proof(tactic, monkeypatch):
    def derivatives_taken():
        certificate = prove_statement(read_statement(NEEDED_FOR[tactic]["claim"]), timeout=600)
        assert replay(certificate).verdict == "proved"
        return sum(step.rule == "monotone" for step in certificate.proof)

    folded, proposals = derivatives_taken(), scalar._proposals
    monkeypatch.setattr(scalar, "_proposals", lambda each, p: () if each.__name__ == tactic else proposals(each, p))
    assert folded < derivatives_taken()


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
