"""Values for people to read: exact ones as one would type them, and bounds rounded so that they stay bounds."""

from symbounds.kernel.terms import Term
from symbounds.numerics.compiled import Point
from symbounds.numerics.decimals import SHOWN_DIGITS, decimal_text, exact_decimal
from symbounds.numerics.number import Number
from symbounds.syntax.write.text import to_text

_LONGEST_VALUE = 40  # digits


def value_text(value: Term) -> str:
    """A value as one would type it. It is exact, unless that takes more than a line."""
    if value.op != "num":
        return to_text(value)
    rational = value.value
    if rational.height_bits() < 64 and rational.q == 1:
        return str(rational)
    decimal = exact_decimal(rational, _LONGEST_VALUE)
    if decimal is None:
        return decimal_text(rational, _LONGEST_VALUE, "nearest") if rational.height_bits() > 400 else str(rational)
    return (rational.q == 1 and len(decimal) > 20 and exact_decimal(rational, 15)) or decimal


def describe(point: Point) -> str:
    return ", ".join(f"{name.name or to_text(name)} = {value_text(value)}" for name, value in point.items())


def upper_text(bound: Number) -> str:
    """An upper bound in a few digits, rounded up."""
    return bound.text("up", min(SHOWN_DIGITS, bound.digits))
