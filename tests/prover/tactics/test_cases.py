"""The tactics of cases.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "unequal": claim("abs(n - m) >= 1", "n != m", "n m"),
    "opposed_branches": claim("abs(a*b - c*d) <= abs(a - c) + abs(b - d)", "abs(b) <= 1, abs(c) <= 1"),
    "branches": claim("log(1 + abs(x)) >= min(abs(x), 1)/2"),
    "hidden_branches": claim("x^2 + y^2 >= 1", "max(x, y) >= 1"),
    "diagonal": claim(
        "a*(a - b)*(a - c) + b*(b - a)*(b - c) + c*(c - a)*(c - b) >= 0",
        "a >= 0, b >= 0, c >= 0",
        apart_from="differences sum_of_squares",
    ),
    "null_factor": claim("w*x*y*exp(y) == 0", "w >= 0, w*x^2 <= 0"),
    "boundary": claim("erf(x) - z^3 > 0", "x >= 0, z <= 0, x > z"),
    "order": claim("x^4 + y^4 >= x^3*y + x*y^3/2", apart_from="differences sum_of_squares"),
}
IDLE_ON = {
    "unequal": claim("x^2 > x", "x > 1, x != 0"),
    "opposed_branches": claim("abs(x) >= x^3", "x <= 1"),
    "branches": claim("abs(x) >= x^2", "0 < x < 1"),
    "hidden_branches": claim("abs(x) <= y", "0 <= x + y, x <= y"),
    "diagonal": claim("x^2 + y^2 + 1 >= x*y"),
    "null_factor": claim("x*y <= x^2", "x*(y - x) <= 0"),
    "boundary": claim("x^2 >= x^3", "0 < x < 1"),
    "order": claim("x^2 <= y^2", "0 < x < y"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
