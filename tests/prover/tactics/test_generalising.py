"""The tactics of generalising.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "abstract": claim(
        "log(1 + q*(exp(eps) - 1)) <= q*(exp(eps) - 1)", "0 <= q <= 1, eps >= 0", apart_from="stationary taylor"
    ),
    "change_variable": claim("y*erfc(x/y) + x^2/y >= y/2", "y > 0"),
}
IDLE_ON = {
    "abstract": claim("exp(x) + exp(y) >= x + y"),
    "change_variable": claim("x^2 + y^2 >= 2*x*y", "x > 0, y > 0"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
