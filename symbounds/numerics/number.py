"""Certified numbers: every digit shown is confirmed by an enclosure."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from flint import arb, fmpq, fmpz
from mpmath import libmp, mp

from symbounds.kernel.balls import Value, working_precision
from symbounds.kernel.errors import InputError, LimitError, UndecidedError
from symbounds.numerics.decimals import Rounding, decimal_text, without_trailing_zeros
from symbounds.support.rationals import as_fraction

DEFAULT_DIGITS = 15
MAX_DIGITS = 100_000
SPARE_BITS = 1 << 15  # how far past the digits asked for the working precision rises, unless the caller allows more
_GUARD_BITS = 4
_FORMAT_DIGITS = 1000  # how many more than ``digits`` a format may show, if they are known
_ROUNDING_BITS = 16  # more than confirming a digit needs, so that it is nearly always the nearest one too


@dataclass(frozen=True, repr=False)
class Number:
    """A real number. The truth lies in [lower, upper], and ``value`` is right to ``digits`` significant digits.

    All three are mpmath numbers. ``exact`` is the number itself, where it is known to be rational. ``certified`` is
    false only where no precision within the limits confirmed the digits; the enclosure holds even then.

    >>> root = certify(lambda: arb(2).sqrt(), digits=5)
    >>> print(root, root.text("down"), root.text("up"))
    1.4142 1.4142 1.4143
    >>> root.lower < root.value < root.upper
    True
    """

    value: Any
    lower: Any
    upper: Any
    digits: int
    exact: Fraction | None = None
    certified: bool = True

    @classmethod
    def enclosing(cls, value: Value, digits: int = DEFAULT_DIGITS) -> Number:
        """The number that a rational or a finite ball stands for, however wide the ball is."""
        bits = bits_for(digits)
        if isinstance(value, fmpq):
            with working_precision(2 * bits):
                return cls(*_middle_and_ends(arb(value)), digits, as_fraction(value))
        return cls(*_middle_and_ends(value), digits, None, value.rel_accuracy_bits() >= bits)

    @classmethod
    def infinity(cls, digits: int = DEFAULT_DIGITS) -> Number:
        return cls(mp.inf, mp.inf, mp.inf, digits)

    def enclosure(self) -> Value:
        """The rational, or a ball around [lower, upper] at the working precision, to go on computing with."""
        if self.exact is not None:
            return fmpq(self.exact.numerator, self.exact.denominator)
        return _point(self.lower).union(_point(self.upper))

    def text(self, rounding: Rounding = "nearest", digits: int | None = None) -> str:
        """Decimal text. Rounded "down" it is at most the truth, "up" at least; "nearest" has confirmed digits only."""
        end = {"nearest": self.value, "down": self.lower, "up": self.upper}[rounding]
        if end._mpf_ in (libmp.finf, libmp.fninf):
            return "inf" if end > 0 else "-inf"
        count = digits or self.digits
        if rounding == "nearest" and self.exact is None and (count > self.digits or not self.certified):
            if self.lower <= 0 <= self.upper:
                return "0"
            with working_precision(bits_for(count) + _ROUNDING_BITS):
                count = max(1, min(count, (arb(self.enclosure()).rel_accuracy_bits() - _GUARD_BITS) * 3 // 10))
        return decimal_text(_point(end) if self.exact is None else self.enclosure(), count, rounding)

    def to_json(self) -> dict[str, str]:
        return {"value": self.text(), "lower": self.text("down"), "upper": self.text("up")}

    def __str__(self) -> str:
        if not self.certified:
            return f"[{self.text('down')}, {self.text('up')}]"
        text = self.text()
        return without_trailing_zeros(text) if self.exact is not None and self.text("down") == self.text("up") else text

    def __repr__(self) -> str:
        return f"Number({self})"

    def __float__(self) -> float:
        return float(self.value)

    def __format__(self, spec: str) -> str:
        """Formats it as a decimal, in confirmed digits only; a width alone pads ``str``."""
        if not spec.endswith((*"eEfFgG%",)):
            return format(str(self), spec)
        if "." not in spec or not mp.isfinite(self.value):
            return format(Decimal(self.text()), spec)
        known = Decimal(self.text(digits=self.digits + _FORMAT_DIGITS))
        shown = format(known, spec)
        figures = re.sub(r"[eE].*|\D", "", shown).lstrip("0")
        if len(figures) > len(known.as_tuple().digits):
            raise InputError(f"the format {spec!r} shows more digits than were confirmed; compute with more digits")
        return shown

    def _mpmath_(self, _bits: int, _rounding: str) -> Any:
        """Lets mpmath's functions take it."""
        return self.value

    def _repr_latex_(self) -> str:
        from symbounds.syntax.write.latex import decimal_latex

        return (
            rf"$\text{{{self}}}$"
            if not self.certified
            else "$" + decimal_latex(str(self)).replace("inf", r"\infty") + "$"
        )


def bits_for(digits: int) -> int:
    """The relative accuracy that confirms so many digits. Refuses a count of digits that is not allowed."""
    try:
        count = operator.index(digits)
    except TypeError:
        count = 0
    if count < 1:
        raise InputError(f"digits = {digits!r} is not allowed: it must be a whole number from 1 to {MAX_DIGITS}")
    if count > MAX_DIGITS:
        raise LimitError(f"digits = {fmpz(count)} is past the limit of {MAX_DIGITS}")
    return count * 3322 // 1000 + _GUARD_BITS


def allowed_digits(digits: int, limit: int, job: str) -> int:
    """The count of digits, for a job that has a lower limit of its own."""
    if bits_for(digits) > bits_for(limit):
        raise LimitError(f"digits = {digits} is past the limit of {limit} for {job}")
    return digits


def certify(compute: Callable[[], Value], *, digits: int = DEFAULT_DIGITS, spare_bits: int = SPARE_BITS) -> Number:
    """Call ``compute`` at rising working precision until its enclosure confirms each digit.

    ``compute`` may raise UndecidedError to ask for more precision. Once ``spare_bits`` more than the digits need have
    not been enough, the enclosure is returned as it is; if there is none, UndecidedError is raised.
    """
    needed, extra = bits_for(digits) + _ROUNDING_BITS, 48
    while True:
        last = extra >= spare_bits
        try:
            with working_precision(needed + extra):
                value = compute()
            if isinstance(value, arb) and not value.is_finite():
                raise UndecidedError(f"{needed + extra} bits of precision give no finite enclosure")
        except UndecidedError:
            if last:
                raise
        else:
            if last or isinstance(value, fmpq) or value.rel_accuracy_bits() >= needed:
                return Number.enclosing(value, digits)
        extra = min(4 * extra, spare_bits)


def _raw(point: arb) -> Any:
    mantissa, exponent = point.man_exp()
    return libmp.from_man_exp(int(mantissa), int(exponent))


def _middle_and_ends(ball: arb) -> tuple[Any, Any, Any]:
    middle, radius = _raw(ball.mid()), _raw(ball.rad())
    bits = max(middle[3], min(ball.rel_accuracy_bits(), 4 * MAX_DIGITS)) + 32
    lower, upper = libmp.mpf_sub(middle, radius, bits, "f"), libmp.mpf_add(middle, radius, bits, "c")
    return mp.make_mpf(middle), mp.make_mpf(lower), mp.make_mpf(upper)


def _point(end: Any) -> arb:
    negative, mantissa, exponent, bits = end._mpf_
    with working_precision(max(bits, 64)):
        return arb((int(-mantissa if negative else mantissa), int(exponent)))
