"""Decimal text for exact numbers of any size, rounded in a stated direction."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal, TypeAlias

from flint import arb, fmpq, fmpz

from symbounds.kernel.balls import Value, working_precision

Rounding: TypeAlias = Literal["nearest", "down", "up"]

SHOWN_DIGITS = 6  # in tables, labels and sentences
_LONGEST_DECIMAL = 60


def decimal_text(value: Value, digits: int, rounding: Rounding) -> str:
    """A rational, or a ball of no width, to so many significant digits.

    >>> decimal_text(fmpq(2, 3), 3, "down"), decimal_text(fmpq(-1, 3 * 10**9), 3, "down")
    ('0.666', '-3.34e-10')
    """
    if value == 0:
        return "0"
    magnitude = abs(value) if isinstance(value, fmpq) else value.man_exp()[1]
    exponent_bits = 32 if isinstance(magnitude, fmpq) else magnitude.bit_length()
    with working_precision(64 + exponent_bits):
        exponent = floor_of((abs(arb(value)).log() / arb(10).log()).lower())
    with working_precision(64 + 4 * digits + exponent_bits):
        while len(str(abs(figures := _round(value, digits - 1 - exponent, rounding)))) > digits:
            exponent += 1
    text = str(abs(figures))
    return ("-" if figures < 0 else "") + _place_point(text, exponent + len(text) - digits)


def exact_decimal(value: fmpq, digits: int) -> str | None:
    """The decimal that a rational is, if that has at most so many significant digits."""
    down = decimal_text(value, digits, "down")
    return without_trailing_zeros(down) if down == decimal_text(value, digits, "up") else None


def exact_text(amount: Fraction) -> str:
    """A decimal where one is exact, or else a fraction.

    >>> exact_text(Fraction(3, 10)), exact_text(Fraction(1, 11)), exact_text(Fraction(1, 10**30))
    ('0.3', '1/11', '1e-30')
    """
    rational = fmpq(amount.numerator, amount.denominator)
    return exact_decimal(rational, _LONGEST_DECIMAL) or str(rational)


def short_text(amount: Fraction) -> str:
    """An allowance: exact if that is short, or else rounded down."""
    text = exact_text(amount)
    if len(text) <= 2 * SHOWN_DIGITS:
        return text
    return decimal_text(fmpq(amount.numerator, amount.denominator), SHOWN_DIGITS, "down")


def without_trailing_zeros(text: str) -> str:
    """
    >>> without_trailing_zeros("1.500e+20"), without_trailing_zeros("100.0")
    ('1.5e+20', '100')
    """
    figures, mark, exponent = text.partition("e")
    return (figures.rstrip("0").rstrip(".") if "." in figures else figures) + mark + exponent


def floor_of(point: arb) -> int:
    """Of a ball of no width, exactly at any working precision."""
    mantissa, exponent = map(int, point.man_exp())
    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent


def _round(value: Value, shift: int, rounding: Rounding) -> fmpz:
    """The integer that value * 10^shift rounds to."""
    if isinstance(value, fmpq):
        exact = value * fmpq(10) ** shift
        return {"down": exact.floor(), "up": exact.ceil(), "nearest": (exact + fmpq(1, 2)).floor()}[rounding]
    scaled = value * arb(10) ** shift if shift >= 0 else value / arb(10) ** -shift
    if rounding == "up":
        return fmpz(-floor_of((-scaled).lower()))
    return fmpz(floor_of(scaled.lower() if rounding == "down" else (scaled + 0.5).mid()))


def _place_point(figures: str, exponent: int) -> str:
    if not -5 <= exponent < len(figures):
        return f"{figures[0]}.{figures[1:]}".rstrip(".") + f"e{'-' if exponent < 0 else '+'}{fmpz(abs(exponent))}"
    if exponent < 0:
        return "0." + "0" * (-exponent - 1) + figures
    return f"{figures[: exponent + 1]}.{figures[exponent + 1 :]}".rstrip(".")
