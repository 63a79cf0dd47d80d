"""The tactics of trigonometry.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "envelopes": claim("atan(x*y) + atan(x - y) < pi"),
    "pythagoras": claim("sin(x + y) <= sin(x) + sin(y)*cos(x)", "0 <= x <= 3"),
}
IDLE_ON = {
    "envelopes": claim("exp(x) >= 1 + x"),
    "pythagoras": claim("sin(x) <= x", "x >= 0"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
