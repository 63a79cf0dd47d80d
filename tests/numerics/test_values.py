from fractions import Fraction

import pytest
from flint import fmpq

from symbounds.kernel.terms import number
from symbounds.numerics.decimals import short_text
from symbounds.numerics.number import Number
from symbounds.numerics.values import upper_text, value_text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (fmpq(-1, 8), "-0.125"),
        (fmpq(1, 3), "1/3"),
        (fmpq(10**30), "1e+30"),
        (fmpq(10**30 + 1), str(10**30 + 1)),
        (fmpq(2, 3 * 10**200), "6." + "6" * 38 + "7e-201"),
    ],
)
def test_a_value_is_exact_unless_that_is_too_long(value, text):
    assert value_text(number(value)) == text


def test_a_bound_is_rounded_up_and_an_allowance_down():
    assert upper_text(Number.enclosing(fmpq(1, 3))) == "0.333334"
    assert upper_text(Number.enclosing(fmpq(1, 3), digits=2)) == "0.34"
    assert short_text(Fraction(2 * 10**12, 3 * 10**12 + 1)) == "0.666666"
