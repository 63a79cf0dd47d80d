"""The tactics of relaxing.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "stirling": claim("factorial(n) >= (n/e)^n", "n >= 1", "n"),
}
IDLE_ON = {
    "stirling": claim("log(x) <= x - 1", "x > 0"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
