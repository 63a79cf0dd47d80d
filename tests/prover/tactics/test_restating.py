"""The tactics of restating.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "equals": claim("b^2 >= 4*a*c", "a*x^2 + b*x + c == 0", apart_from="sum_of_squares"),
    "focus": claim("exp(x) >= 1 + x + x^2/2", "x >= k, 0 <= k <= 6", "k"),
    "equation": claim("sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)"),
    "solve_hypothesis": claim("x*exp(y) + y^2 >= exp(y)*(1 + log(x)) + y^3", "x^2 >= 1, x > 0, exp(y) <= 2"),
    "forget": claim("exp(x) + x^2 >= 3*x", "y*exp(y) <= x", apart_from="contrapose logarithms monotone"),
    "contrapose": claim("x <= 1", "x*exp(x) <= e"),
}
IDLE_ON = {
    "equals": claim("x^2 >= x", "1 <= x <= 2"),
    "focus": claim("x >= 0", "y*exp(y) <= x, y >= 0"),
    "equation": claim("exp(x) > x"),
    "solve_hypothesis": claim("exp(x) >= 1 + x + x^2/2", "x >= 0"),
    "forget": claim("x^2 <= y^2", "0 <= x <= y"),
    "contrapose": claim("x^2 >= x", "x >= 1"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
