"""The tactics of factoring.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "factors": claim("tanh(x + y) <= tanh(x) + tanh(y)", "x >= 0, y >= 0"),
    "dominant_term": claim("x^45*y^45 >= x^44*y + y^44*x + x*y + x + y + 1", "x >= 2, y >= 2"),
    "separate": claim("erfc(x*y)*exp(x) + exp(y) >= erfc(x*y)*(1 + x) + 1 + y"),
    "square": claim(
        "(x*y*z)^(1/3) <= (x + y + z)/3", "x >= 0, y >= 0, z >= 0", apart_from="differences sum_of_squares"
    ),
    "termwise": claim(
        "(x^3 - 3*x*y + y^3 - 1)^2 + (x - y)^4 + x^2 + 1 >= 2*x", apart_from="differences sum_of_squares"
    ),
    "drop_term": claim("(exp(x)*y - log(y) - x)^2 + x^2 + y^2 >= 2*x*y", "y > 0"),
}
IDLE_ON = {
    "factors": claim("exp(x) >= 1 + x"),
    "dominant_term": claim("x^2 + 1 >= 2*x", "x > 0"),
    "separate": claim("x^2 + y^2 >= 2*x*y", "x > 0, y > 0"),
    "square": claim("x^3 + y^3 >= x*y^2 + x^2*y", "x > 0, y > 0"),
    "termwise": claim("x^2 + 1 >= 2*x"),
    "drop_term": claim("exp(x) + exp(y) >= 2 + x + y"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
