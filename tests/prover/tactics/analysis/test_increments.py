"""The tactics of increments.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "mean_value": claim("atan(x + y) - atan(x - y) <= 2*y/(1 + (x - y)^2)", "0 <= y <= x"),
    "recurrence": claim("2*polygamma(0, 2*x) >= polygamma(0, x) + polygamma(0, x + 1/2) + log(4)", "x >= 1"),
}
IDLE_ON = {
    "mean_value": claim("exp(x) + log(y) >= 1", ["x >= 0", "y >= 1"]),
    "recurrence": claim("loggamma(x) >= -1", "x > 0"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
