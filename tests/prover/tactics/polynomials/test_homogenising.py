"""The tactics of homogenising.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.helpers import with_slow
from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "homogenise": claim(
        "a + b + c >= 3", "a > 0, b > 0, c > 0, a^2*b^2*c + a*b^2*c^2 + a^2*b*c^2 == 3", apart_from="sum_of_squares"
    ),
    "rescale": claim("sqrt(3)*(a^3 + b^3) + 81/(a*b) >= 45", "a > 0, b > 0"),
}
IDLE_ON = {
    "homogenise": claim("a + b >= 1", "a > 0, b > 0, a^2 + b == 1"),
    "rescale": claim("a^2 + b^2 + 2 >= 2*a + 2*b"),
}


@pytest.mark.parametrize("tactic", with_slow(NEEDED_FOR, lambda name: name == "rescale"))
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
