"""The tactics of convexity.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "chord": claim("z^a <= (z - 1)*x^a/(x - 1) + (x - z)/(x - 1)", ["x > 1", "a > 1", "1 <= z <= x"]),
    "stationary": claim(
        "a*log(x) - x <= a*log(a) - a",
        ["a > 0", "x > 0"],
        apart_from="taylor monotone change_variable abstract mean_value",
    ),
    "jensen": claim("t*exp(x) + (1 - t)*exp(y) >= exp(t*x + (1 - t)*y)", "0 <= t <= 1"),
}
IDLE_ON = {
    "chord": claim("log(x*y) <= x*y", ["1 <= x <= 2", "1 <= y <= 2"]),
    "stationary": claim("log(x) <= x - 1", "x > 0"),
    "jensen": claim("log(x) <= x - 1", "x > 0"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
