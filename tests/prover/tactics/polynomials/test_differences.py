"""The tactics of differences.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "differences": claim(
        "a^3/(a+2*b)^2 + b^3/(b+2*c)^2 + c^3/(c+2*a)^2 >= (a+b+c)/9", "a > 0, b > 0, c > 0", apart_from="sum_of_squares"
    ),
}
IDLE_ON = {
    "differences": claim("x^2 + y^2 >= 2*x*y"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
