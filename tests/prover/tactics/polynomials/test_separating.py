"""The tactics of separating.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "paired_factors": claim(
        "(a^3 + 2*b^3)*(x^5 + 4*y^5) >= 15*a*b^2*x*y^4",
        "a > 0, b > 0, x > 0, y > 0",
        apart_from="differences sum_of_squares",
    ),
    "partition": claim(
        "sqrt(a^2 + b^2) + sqrt(b^2 + c^2) + sqrt(c^2 + a^2) >= sqrt(2*a*b) + sqrt(2*b*c) + sqrt(2*c*a)",
        "a > 0, b > 0, c > 0",
        apart_from="holder root_tangents differences sum_of_squares termwise",
    ),
    "extremum": claim(
        "min(a^3 + b^3 + c^3, a^2*b + b^2*c + c^2*a, (a + b + c)^3/9) >= min(3*a*b*c, a^2*b^2 + c)",
        "a > 0, b > 0, c > 0",
    ),
}
IDLE_ON = {
    "paired_factors": claim("a^2 + b^2 >= 2*a*b"),
    "partition": claim("a^2 + b^2 >= 2*a*b"),
    "extremum": claim("a + b + c >= 0", "a > 0, b > 0, c > 0"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
