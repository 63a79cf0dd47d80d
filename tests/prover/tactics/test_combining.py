"""The tactics of combining.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "linear": claim("x <= z", "x <= y, y <= z"),
    "triangle": claim("abs(a*b - c*d) <= abs(a - c) + abs(b - d)", "abs(b) <= 1, abs(c) <= 1"),
    "products": claim("x*y <= 1/2", "x^2 + y^2 <= 1", apart_from="differences sum_of_squares"),
    "comparisons": claim("a^3 + a <= b^5 + b", "a^3 + a <= exp(x), exp(y) <= b^5 + b, x <= y"),
}
IDLE_ON = {
    "linear": claim("x*y <= 1/2", "x^2 + y^2 <= 1"),
    "triangle": claim("x*y <= 1/2", "x^2 + y^2 <= 1"),
    "products": claim("x*y <= 1/3", "x^2 + y^2 <= 1"),
    "comparisons": claim("exp(x) + exp(y) >= x + y"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
