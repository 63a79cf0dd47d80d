"""The tactics of taylor.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "taylor": claim("log(1 - p + p*exp(t)) <= p*t + t^2/8", "0 < p < 1"),
    "taylor_end": claim("sin(x)*sinh(x) <= x^2", "0 <= x <= 3"),
    "taylor_polynomial": claim(
        "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2 + (p - q)^4/3", ["0 < p < 1", "0 < q < 1"]
    ),
    "critical_points": claim("log(cosh(x)) - log(cosh(a)) <= tanh(a)*(x^2 - a^2)/(2*a)", "a > 0"),
}
IDLE_ON = {
    "taylor": claim("exp(x) >= x"),
    "taylor_end": claim("exp(x) >= x", "x >= 0"),
    "taylor_polynomial": claim("exp(x) >= exp(y)*(1 + x - y)"),
    "critical_points": claim("exp(x) >= exp(y)*(1 + x - y)"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
