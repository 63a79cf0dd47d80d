import pickle
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from symbounds import InputError, LimitError, Number
from symbounds.kernel.errors import UndecidedError
from symbounds.numerics.decimals import decimal_text
from symbounds.numerics.number import certify


@given(st.fractions(), st.integers(-40, 40), st.integers(1, 30))
def test_rounding_agrees_with_the_decimal_module(fraction, exponent, digits):
    value = fraction * Fraction(10) ** exponent
    modes = {"down": ROUND_FLOOR, "up": ROUND_CEILING} | ({"nearest": ROUND_HALF_UP} if value > 0 else {})
    for rounding, mode in modes.items():
        expected = Context(digits, mode).divide(Decimal(value.numerator), Decimal(value.denominator))
        assert Decimal(decimal_text(fmpq(value.numerator, value.denominator), digits, rounding)) == expected


def test_rounding_carries_into_the_next_decade():
    number = certify(lambda: 1000 - arb(2).sqrt() / 10**9, digits=3)
    assert number.to_json() == {"value": "1.00e+3", "lower": "999", "upper": "1.00e+3"}


def test_precision_rises_until_cancellation_is_overcome():
    assert certify(lambda: (arb(10) ** -500).exp() - 1, digits=5).text() == "1.0000e-500"


def test_exponents_far_beyond_floats():
    assert certify(lambda: arb(10) ** 10**30 / 3, digits=4).text() == f"3.333e+{10**30 - 1}"


def test_a_tie_ends_with_the_enclosure_as_it_is():
    number = certify(lambda: arb(2).log() - arb(2).log(), spare_bits=500)
    assert not number.certified and number.lower < 0 < number.upper
    assert number.to_json()["value"] == "0" and str(number).startswith("[-")


def test_a_wide_enclosure_shows_only_its_confirmed_digits():
    document = Number.enclosing(arb("1.23456789 +/- 1e-5"), 9).to_json()
    assert "1.2346".startswith(document["value"][:-1]) and len(document["value"]) <= 6
    assert document["lower"] < "1.234558" and document["upper"] > "1.234577"


def test_no_enclosure_at_all_is_an_error_and_the_precision_is_restored():
    before = ctx.prec
    with pytest.raises(UndecidedError):
        certify(lambda: arb("nan"), spare_bits=200)
    assert ctx.prec == before


@pytest.mark.parametrize(
    ("digits", "error"), [(0, InputError), (2.5, InputError), ("9", InputError), (10**9, LimitError)]
)
def test_bad_digits(digits, error):
    with pytest.raises(error, match="digits"):
        certify(arb.pi, digits=digits)


def test_it_can_be_formatted_and_given_to_mpmath():
    pi = certify(arb.pi, digits=4)
    assert (f"{pi}", f"{pi:.2f}", f"{pi:>6}") == ("3.142", "3.14", " 3.142")
    assert abs(mpmath.sin(pi)) < 1e-6


def test_exact_numbers_infinity_and_pickling():
    fifth = Number.enclosing(fmpq(1, 5), 3)
    assert (str(fifth), fifth.to_json()["upper"], fifth.exact) == ("0.2", "0.200", Fraction(1, 5))
    assert set(Number.infinity().to_json().values()) == {"inf"}
    assert pickle.loads(pickle.dumps(certify(arb.pi, digits=40))).text() == certify(arb.pi, digits=40).text()
    assert certify(lambda: arb.pi() / 10**9, digits=3)._repr_latex_() == r"$3.14 \times 10^{-9}$"


def test_more_digits_than_were_confirmed_are_never_shown():
    shown = certify(lambda: arb(2).sqrt(), digits=5).text("nearest", 60)
    assert "1.41421356237309504880168872420969807856967187537694807317668".startswith(shown[:-2])
    assert 5 < len(shown) < 60


def test_a_format_is_never_padded_with_zeros_for_digits():
    root = certify(lambda: arb(2).sqrt() * 1000, digits=3)
    assert f"{root:.4f}" == "1414.2136"
    assert f"{Number.enclosing(fmpq(2, 3), 3):.20f}" == "0.66666666666666666667"
    with pytest.raises(InputError, match="more digits than were confirmed"):
        format(root, ".60f")
