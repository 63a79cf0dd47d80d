"""The tactics of radicals.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "holder": claim("a/sqrt(a^2 + 15*b*c) + b/sqrt(b^2 + 15*c*a) + c/sqrt(c^2 + 15*a*b) >= 3/4", "a > 0, b > 0, c > 0"),
    "root_tangents": claim(
        "(a + 2*b)^(1/3) + (b + 2*c)^(1/3) <= (a + 3*b + 2*c + 4)/3",
        "a > 0, b > 0, c > 0",
        apart_from="partition sum_of_squares holder abstract differences",
    ),
}
IDLE_ON = {
    "holder": claim("a^2 + b^2 + c^2 >= a*b", "a > 0, b > 0, c > 0"),
    "root_tangents": claim("sqrt(a + b) + sqrt(b + c) <= 1", "a > 0, b > 0, c > 0"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
