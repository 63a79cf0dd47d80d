"""The tactics of blocks.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "centred_forms": claim(
        "x^5 - 3*x^3*y + 2*y^4 - x*y + y^2/2 + 1.087 > 0",
        "0 <= x <= 1, 0 <= y <= 1",
        apart_from="differences sum_of_squares",
    ),
}
IDLE_ON = {
    "centred_forms": claim("x^4 + x^3 + x^2 + x + 1 > 0", "x > -5"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
