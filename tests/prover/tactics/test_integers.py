"""The tactics of integers.py: a claim that needs each, and a goal that it leaves alone."""

import pytest

from tests.prover.tactics.trials import assert_needed, assert_yields_nothing, claim

NEEDED_FOR = {
    "rounding": claim("n + j + 2 <= m + k", "n < m, j < k", "n m j k"),
    "floors": claim("floor(x) >= x/2", "x >= 1"),
    "whole_slack": claim("n <= m", "n*k < m*k + k, k >= 1", "n m k"),
    "few_values": claim("n^2 != 2", "0 <= n, n <= 3", "n"),
    "induction": claim(
        "binomial(n, k) <= n^k/factorial(k)", "k >= 0, n >= k, n >= 1", "n k", apart_from="taylor mean_value"
    ),
    "first_value": claim("2*erf(n) >= erf(n*x - n*x^3)", "n >= 0, x < 0", "n"),
}
IDLE_ON = {
    "rounding": claim("n^2 <= m^2", "0 <= n, n <= m", "n m"),
    "floors": claim("floor(pi)*x >= x^2", "0 <= x <= 3"),
    "whole_slack": claim("x <= y", "x < y - 1"),
    "few_values": claim("n^2 >= n", "0 <= n <= 100", "n"),
    "induction": claim("2^x >= x", "x >= 0"),
    "first_value": claim("2^x >= 1 + x/2", "x >= 0"),
}


@pytest.mark.parametrize("tactic", NEEDED_FOR)
def test_alone_closes_a_claim(tactic):
    assert_needed(tactic, NEEDED_FOR[tactic])


@pytest.mark.parametrize("tactic", IDLE_ON)
def test_yields_nothing(tactic):
    assert_yields_nothing(tactic, IDLE_ON[tactic])
