"""Budget figures as text."""

from fractions import Fraction

from flint import fmpq

from symbounds.budget.rounding import SafeNumber, safely
from symbounds.numerics.decimals import decimal_text, without_trailing_zeros

SHOWN_DIGITS = 6
_LONGEST_DECIMAL = 60


def exact_text(amount: Fraction) -> str:
    """A decimal where one is exact, or else a fraction.

    >>> exact_text(Fraction(3, 10)), exact_text(Fraction(1, 11)), exact_text(Fraction(1, 10**30))
    ('0.3', '1/11', '1e-30')
    """
    rational = fmpq(amount.numerator, amount.denominator)
    down, up = (decimal_text(rational, _LONGEST_DECIMAL, side) for side in ("down", "up"))
    return without_trailing_zeros(down) if down == up else str(rational)


def short_text(amount: Fraction) -> str:
    """An allowance: exact if that is short, or else rounded down."""
    text = exact_text(amount)
    if len(text) <= 2 * SHOWN_DIGITS:
        return text
    return decimal_text(fmpq(amount.numerator, amount.denominator), SHOWN_DIGITS, "down")


def percent(chance: SafeNumber) -> str:
    """A probability, rounded up."""
    return "100%" if chance.upper >= 1 else f"{safely('up', lambda: 100 * chance.enclosure(), 4)}%"
