"""Certified numbers that know their safe side."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, TypeAlias

from flint import fmpq
from mpmath import mp

from symbounds.kernel.balls import Value
from symbounds.numerics.decimals import without_trailing_zeros
from symbounds.numerics.number import Number, allowed_digits, bits_for, certify

MAX_DIGITS = 1000
_FLOAT_DIGITS = 20
Side: TypeAlias = Literal["up", "down"]


@dataclass(frozen=True, slots=True, repr=False)
class SafeNumber(Number):
    """A certified number that ``str`` and ``float`` round to the safe ``side``: noise and losses up, allowances down.

    >>> from symbounds import budget
    >>> scale = budget.laplace(eps=0.3, digits=4)
    >>> scale, scale.side, scale.exact, float(scale)
    (Number(3.334), 'up', Fraction(10, 3), 3.333333333333334)
    """

    side: Side = "up"

    def rounded(self, digits: int) -> str:
        """Decimal text of at most so many digits, on the safe side."""
        text = self.text(self.side, digits)
        return without_trailing_zeros(text) if self.text("down", digits) == self.text("up", digits) else text

    def __str__(self) -> str:
        return self.rounded(self.digits)

    def __float__(self) -> float:
        nearest = float(self.text(self.side, _FLOAT_DIGITS))
        if math.isfinite(nearest) and Fraction(repr(nearest)) == self.exact:
            return nearest
        return nearest if self.lower == mp.inf else math.nextafter(nearest, math.inf if self.side == "up" else 0)


def safely(side: Side, compute: Callable[[], Value], digits: int) -> SafeNumber:
    """Certify a quantity that can't be negative."""
    found = certify(compute, digits=allowed_digits(digits, MAX_DIGITS, "budgets"))
    lower, middle = max(found.lower, mp.zero), max(found.value, mp.zero)
    return SafeNumber(middle, lower, found.upper, digits, found.exact, found.certified, side)


def chance(compute: Callable[[], Value], digits: int) -> SafeNumber:
    """Certify the probability of something bad."""
    found = safely("up", compute, digits)
    return replace(found, value=min(found.value, mp.one), upper=min(found.upper, mp.one))


def zero(side: Side, digits: int) -> SafeNumber:
    return safely(side, lambda: fmpq(0), digits)


def unbounded(side: Side, digits: int) -> SafeNumber:
    return SafeNumber(mp.inf, mp.inf, mp.inf, allowed_digits(digits, MAX_DIGITS, "budgets"), side=side)


def root_bits(digits: int) -> int:
    """The accuracy to ask of a root that is itself the answer."""
    return bits_for(digits) + 32
