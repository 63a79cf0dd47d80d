from fractions import Fraction
from math import comb

import pytest
from flint import arb, fmpq, fmpz

from symbounds.kernel.balls import working_precision
from symbounds.numerics import sums


@pytest.mark.parametrize("k", [1, 2, 7, 33, 150])
@pytest.mark.parametrize("n", [0, 1, 31, 32, 200])
@pytest.mark.parametrize("q", [Fraction(1, 1000), Fraction(1, 2), Fraction(999, 1000)])
def test_against_exact_summation(k, n, q):
    exact = sum(comb(d + k - 1, k - 1) * q**d for d in range(n + 1))
    with working_precision(200):
        found = sums.negative_binomial_sum(fmpz(k), fmpz(n), (arb(q.denominator) / q.numerator).log())
        assert found.overlaps(arb(fmpq(exact.numerator, exact.denominator))) and found.rel_accuracy_bits() > 150


@pytest.mark.parametrize("odds", [fmpq(1, 10), fmpq(99, 1000), fmpq(1, 20)])
def test_the_integral_agrees_with_the_series(odds):
    falling, rising = fmpz(10**6), fmpz(10**5 + 1)
    with working_precision(400):
        series = sums._tail(falling, rising, arb(odds))
    with working_precision(150):
        integral = sums._tail_by_integral(falling, rising, arb(odds))
    assert integral.overlaps(series) and integral.rel_accuracy_bits() > 100


def test_by_symmetry_half_of_the_chance_lies_in_an_enormous_sum():
    k = fmpz(10) ** 20
    with working_precision(256):
        half = sums.negative_binomial_sum(k, k - 1, arb(2).log()) / arb(2) ** k
        assert half.overlaps(arb(0.5)) and half.rel_accuracy_bits() > 100
