"""The tactics of tangents.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "tangents": claim("a*log(a) + b*log(b) + c*log(c) + d*log(d) >= 0", "a > 0, b > 0, c > 0, d > 0, a*b*c*d == 1"),
}
IDLE_ON = {
    "tangents": claim("a*b*c <= 1", "a > 0, b > 0, c > 0, a + b + c == 3"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
