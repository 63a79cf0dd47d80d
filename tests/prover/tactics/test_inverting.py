"""The tactics of inverting.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "plain_logarithms": claim("2*exp(-2*n*t^2) <= d", "t > 0, 0 < d < 1, n >= log(2/d)/(2*t^2)", apart_from="taylor"),
    "roots_squared": claim("(a + b)/2 <= sqrt((a^2 + b^2)/2)"),
    "exponentials": claim("log(1 + x*y) <= log(1 + x) + log(1 + y)", "x >= 0, y >= 0"),
    "logarithms": claim("exp(x)*erfc(z) <= exp(y)*erfc(z)", "x^3 + x <= y^3 + y", apart_from="mean_value"),
}
IDLE_ON = {
    "plain_logarithms": claim("x^3 + 2 >= 3*x", "x > 0"),
    "roots_squared": claim("x^(1/3) <= x", "x >= 1"),
    "exponentials": claim("log(x) <= x - 1", "x > 0"),
    "logarithms": claim("log(x) <= x - 1", "x > 0"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
