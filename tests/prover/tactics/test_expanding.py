"""The tactics of expanding.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "expansion": claim("x^5*y^3 <= u^5*v^3", "0 <= x <= u, 0 <= y <= v", apart_from="differences sum_of_squares"),
}
IDLE_ON = {
    "expansion": claim("x^2 + 1 >= 2*x", "0 <= x <= 3"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
