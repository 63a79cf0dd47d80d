"""The tactics of monotonicity.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "simple_monotone": claim("log(x) <= x/e", "x > 0"),
    "monotone": claim("log(1 + x)^2 <= x", "x >= 0", apart_from="taylor_end"),
    "concave": claim(
        "loggamma(x + y) <= (1 - x)*loggamma(y) + x*loggamma(y + 1)", "0 <= x <= 1, y > 0", apart_from="chord"
    ),
}
IDLE_ON = {
    "simple_monotone": claim("exp(x) <= 1 + x/2", "0 <= x <= 1"),
    "monotone": claim("exp(x) <= 1 + x/2", "0 <= x <= 1"),
    "concave": claim("exp(x) >= 2*x", "0 <= x <= 1"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
