"""The tactics of squares.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "sum_of_squares": claim(
        "(x^2 + x*y - 2*z^2)^2 + (y^2 - 3*x*z + 1)^2 >= (x^2 - y^2 + x*y + 3*x*z - 2*z^2 - 1)^2/3", ()
    ),
}
IDLE_ON = {
    "sum_of_squares": claim("x^2 + y^2 >= 3*x*y"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
