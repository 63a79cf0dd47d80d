"""Axes for values of any size. Past the range of floats, an axis is drawn in exponents, or in a unit of its own."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from flint import arb

from symbounds.kernel.balls import working_precision
from symbounds.kernel.terms import Term
from symbounds.numerics.compiled import Formula, spare_bits_at
from symbounds.numerics.decimals import floor_of
from symbounds.numerics.number import Number, certify

if TYPE_CHECKING:
    from matplotlib.axis import Axis

_BITS = 4096  # a logarithm may itself have a thousand digits before its point
LOG_RATIO = 15  # a narrower range has too few powers of ten to label
_PLAIN_DECADES = 100  # Matplotlib's own margins and ticks overflow well before floats do


@dataclass(frozen=True)
class Scale:
    """A value is drawn at value/10^unit, or with ``exponents`` at log10(value)/10^unit."""

    log: bool = False
    exponents: bool = False
    unit: int = 0

    @classmethod
    def fitting(cls, values: Iterable[arb | None], *, log_from: float = LOG_RATIO) -> Scale:
        """A log scale for positive values of which the greatest is at least ``log_from`` times the least."""
        known = [value for value in values if value is not None]
        with working_precision(_BITS):
            decades = [_log10(abs(value)) for value in known if value != 0] or [arb(0)]
            least, most = min(decades), max(decades)
            if not all(value > 0 for value in known) or most - least < math.log10(log_from):
                return cls(unit=0 if abs(most) < _PLAIN_DECADES else floor_of(most))
            farthest = max(abs(least), abs(most))
            if farthest < _PLAIN_DECADES:
                return cls(log=True)
            return cls(log=True, exponents=True, unit=0 if farthest < 10**6 else floor_of(_log10(farthest)))

    def places(self, values: Iterable[arb | None]) -> list[float]:
        """Where the values are drawn. None leaves a gap."""
        with working_precision(_BITS):
            return [math.nan if value is None else self._place(value) for value in values]

    def _place(self, value: arb) -> float:
        if self.exponents:
            return float(_log10(value) / arb(10) ** self.unit)
        if not self.unit or value == 0:
            return float(value)
        return math.copysign(10 ** min(float(_log10(abs(value)) - self.unit), 2), 1 if value > 0 else -1)

    def apply(self, axis: Axis, label: str, *, integer: bool = False) -> None:
        """Give an axis this scale, with its ticks and its label."""
        from matplotlib.ticker import FuncFormatter, MaxNLocator, ScalarFormatter

        set_scale = axis.axes.set_xscale if axis is axis.axes.xaxis else axis.axes.set_yscale
        set_scale("log" if self.log and not self.exponents else "linear")
        if self.exponents:
            axis.set_major_locator(MaxNLocator(6, integer=not self.unit, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(FuncFormatter(self._power))
        elif not self.log:
            formatter = ScalarFormatter(useMathText=True)
            formatter.set_powerlimits((-3, 5))
            axis.set_major_formatter(formatter)
            axis.set_major_locator(MaxNLocator("auto", integer=integer, steps=[1, 2, 5, 10]))
        axis.set_label_text(label + (f"\n/ $10^{{{self.unit}}}$" if self.unit and not self.log else ""))

    def _power(self, place: float, _: int) -> str:
        return f"$10^{{{place:g}" + (rf" \times 10^{{{self.unit}}}" if self.unit and place else "") + "}$"


def position(number: Number | None) -> arb | None:
    """The point at which a number is drawn; none if it has no value, or no confirmed sign."""
    if (
        number is None
        or abs(number.value) == math.inf
        or (not number.certified and number.lower <= 0 <= number.upper and number.lower < number.upper)
    ):
        return None
    with working_precision(_BITS):
        return arb(number.enclosure()).mid()


def positions(terms: Sequence[Term]) -> list[arb | None]:
    return [position(value_of(Formula(term), {})) for term in terms]


def value_of(formula: Formula, point: dict[Term, Term]) -> Number:
    return certify(lambda: formula.enclose(point), spare_bits=spare_bits_at(point))


def _log10(value: arb) -> arb:
    return (value.log() / arb.const_log10()).mid()
