"""The tactics of subdividing.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.helpers import with_slow
from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "precision": claim("exp(10^(-60)) > 1 + 10^(-60)"),
    "few_pieces": claim("loggamma(x) + exp(-x) >= -1/10", "x >= 1/2"),
    "touching_point": claim("exp(3*x - 1) + exp(1 - 3*x) >= 2 + (3*x - 1)^2"),
    "many_pieces": claim("loggamma(x) + exp(-x) >= 0.084", "1 <= x <= 3"),
    "end_piece": claim("n^(1/n) <= 1 + 2/sqrt(n)", "n >= 1", "n", apart_from="tail"),
}
IDLE_ON = {
    "precision": claim("exp(x) > x"),
    "few_pieces": claim("exp(x) >= 1 + x", "0 <= x <= 1"),
    "touching_point": claim("exp(x) >= x"),
    "many_pieces": claim("exp(x) >= x", "x >= 0"),
    "end_piece": claim("exp(x*y) >= x*y"),
}


@pytest.mark.parametrize("tactic", with_slow(NEEDED_FOR, lambda name: name in ("many_pieces", "touching_point")))
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
