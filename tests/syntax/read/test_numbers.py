import contextlib
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symbounds.kernel.errors import InputError, LimitError, SymboundsError
from symbounds.kernel.terms import apply
from symbounds.syntax.read.numbers import read_integer, read_number, read_rational

TENTH = Fraction(1, 10)


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        *((tenth, TENTH) for tenth in ["0.1", " 1/10 ", "1e-1", "10^-1", "10^{-1}", r"\frac{1}{10}", ".1", "1e−1"]),
        *((tenth, TENTH) for tenth in [0.1, np.float32(0.1), np.float64(0.1), Decimal("0.1"), sympy.Float(0.1), TENTH]),
        *((ten, 10**7) for ten in ["1E7", "10^7", "10**7", "10_000_000", "10⁷", 1e7, np.int32(10**7), "+1e7", "1.e7"]),
        *((half, Fraction(-1, 2)) for half in ["−0.5", "-1/2", mpmath.mpf(-0.5), sympy.Rational(-1, 2), "-sqrt(1/4)"]),
        ("1e-300", Fraction(1, 10**300)),
        ("5.", 5),
        pytest.param("9" * 5000, 10**5000 - 1, id="longer than int() reads"),
    ],
)
def test_numbers_are_exact(value, exact):
    assert read_rational(value, "x") == exact


def test_an_irrational_number_stays_a_term():
    assert read_number("log(3)", "eps") is read_number(sympy.log(3), "eps") is apply("log", 3)
    with pytest.raises(InputError, match=r"prior = 'log\(3\)': expected a rational"):
        read_rational("log(3)", "prior")
    with pytest.raises(InputError, match=r"N = '2.5': expected an integer"):
        read_integer(2.5, "N")


@pytest.mark.parametrize(
    "value",
    [
        *["", "abc", "nan", "-inf", "1/0", "log(-1)", "0^-1", "1 2", "1 < 2", "0x10", "1\n+", True, None, [1], 1j],
        *[float("nan"), float("inf"), Decimal("NaN"), mpmath.nan, mpmath.inf, mpmath.pi, sympy.oo, sympy.I, sympy.true],
    ],
    ids=repr,
)
def test_anything_else_gets_one_line_that_names_the_parameter(value):
    with pytest.raises(InputError, match=r"\Aeps = '[^\n]*\Z"):
        read_number(value, "eps")


@pytest.mark.parametrize("text", ["1,000", "0,5", "1,000,000.5"])
def test_a_comma_is_ambiguous(text):
    with pytest.raises(InputError, match="ambiguous"):
        read_number(text, "N")


@pytest.mark.parametrize(
    "value", ["1e999999999999", "9^9^9^9", "10^-10^10", Decimal("1e999999999"), mpmath.mpf(2) ** 10**12], ids=str
)
def test_huge_numbers_are_refused(value):
    with pytest.raises(LimitError):
        read_number(value, "N")


@pytest.mark.fuzz
@given(st.text() | st.text("0123456789.eE+-−_,/^()! ") | st.floats() | st.decimals())
def test_any_value_is_read_or_refused(value):
    with contextlib.suppress(SymboundsError):
        assert not read_number(value, "x").variables
