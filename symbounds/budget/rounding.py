"""Certified numbers that know their safe side."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal, localcontext
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from flint import arb, fmpq
from mpmath import mp

from symbounds.kernel.balls import Value, magnitude, working_precision
from symbounds.numerics.decimals import Rounding, decimal_text, without_trailing_zeros
from symbounds.numerics.number import Number, allowed_digits, bits_for, certify
from symbounds.support.rationals import as_fraction
from symbounds.syntax.read.decimals import decimal_value

MAX_DIGITS = 1000
_FLOAT_DIGITS = 20
_WIDE_DIGITS = 6
_SHORT_BITS = 10_000  # a decimal past 2 to this power, either way, is not written out as a fraction
Side: TypeAlias = Literal["up", "down"]


@dataclass(frozen=True, slots=True, repr=False)
class SafeNumber(Number):
    """A certified number that ``str``, ``float`` and formats round to the safe ``side``: losses up, allowances down.

    With sampling the enclosure is wider than the digits. Then ``certified`` is false, and ``value`` is the safe end.
    ``method`` names the accountant, and ``notes`` say what the figure assumes, or why it is loose.

    >>> from symbounds import budget
    >>> scale = budget.laplace(eps=0.3, digits=4)
    >>> scale, scale.side, scale.exact, float(scale), f"{scale:.2f}"
    (Number(3.334), 'up', Fraction(10, 3), 3.333333333333334, '3.34')
    """

    side: Side = "up"
    method: str = field(default="", compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)
    _short_end: Fraction | None = None  # the safe end, where it is a decimal that no binary number equals

    def text(self, rounding: Rounding = "nearest", digits: int | None = None) -> str:
        """Decimal text. Rounded "down" it is at most the truth, "up" at least; a wide enclosure gives its safe end."""
        if rounding == "nearest" and not self.certified:
            rounding = self.side
        if rounding == self.side and self._short_end is not None:
            end = fmpq(self._short_end.numerator, self._short_end.denominator)
            return without_trailing_zeros(decimal_text(end, digits or self.digits, rounding))
        return Number.text(self, rounding, digits)

    def rounded(self, digits: int) -> str:
        """Decimal text of at most so many digits, on the safe side."""
        text = self.text(self.side, digits)
        return without_trailing_zeros(text) if self.text("down", digits) == self.text("up", digits) else text

    def to_json(self) -> dict[str, str]:
        remarks = {"method": self.method, "note": " ".join(self.notes)} if self.notes else {}
        return {**Number.to_json(self), **remarks}

    def __str__(self) -> str:
        return self.rounded(self.digits)

    def _repr_html_(self) -> str | None:
        """A notebook shows what the figure assumes beside it. With nothing to add, it takes the LaTeX."""
        from symbounds.syntax.write.documents import blocks as b
        from symbounds.syntax.write.documents.html import html_fragment

        figure = b.Paragraph([b.Emphasis(str(self)), b.Emphasis(f" (rounded {self.side})", "dim")])
        return html_fragment([figure, *b.remarks(self.notes)]) if self.notes else None

    def __float__(self) -> float:
        nearest = float(self.text(self.side, _FLOAT_DIGITS))
        if math.isfinite(nearest) and Fraction(repr(nearest)) in (self.exact, self._short_end):
            return nearest
        return nearest if self.lower == mp.inf else math.nextafter(nearest, math.inf if self.side == "up" else 0)

    def __format__(self, spec: str) -> str:
        if not spec.endswith((*"eEfFgG%",)):
            return format(str(self), spec)
        if self.certified:
            Number.__format__(self, spec)  # refuses to show digits that were not confirmed
        end = Decimal(self.text(self.side, self.digits + MAX_DIGITS if "." in spec else None))
        with localcontext(rounding=ROUND_CEILING if self.side == "up" else ROUND_FLOOR):
            return format(end, spec)

    def _mpmath_(self, _bits: int, _rounding: str) -> Any:
        return self.upper if self.side == "up" else self.lower


def safely(side: Side, compute: Callable[[], Value], digits: int) -> SafeNumber:
    """Certify a quantity that can't be negative."""
    found = certify(compute, digits=allowed_digits(digits, MAX_DIGITS, "budgets"))
    lower, middle = max(found.lower, mp.zero), max(found.value, mp.zero)
    return SafeNumber(middle, lower, found.upper, digits, found.exact, found.certified, side)


def between(lower: Value, upper: Value, digits: int) -> SafeNumber:
    """A loss or a noise that is only known to lie between two bounds. The upper one is rounded up to a few digits."""
    allowed_digits(digits, MAX_DIGITS, "budgets")
    if upper == 0:
        return zero("up", digits)
    with working_precision(128):
        least = max(Number.enclosing(arb(lower).lower()).lower, mp.zero) if lower > 0 else mp.zero
        if not arb(upper).is_finite():
            return SafeNumber(mp.inf, least, mp.inf, digits, None, False)
        top = upper if isinstance(upper, fmpq) else upper.upper()
        short = decimal_value(decimal_text(top, _WIDE_DIGITS, "up")) if abs(magnitude(arb(top))) < _SHORT_BITS else None
        most = Number.enclosing(top if short is None else short).upper
    return SafeNumber(most, least, most, digits, None, False, _short_end=None if short is None else as_fraction(short))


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
