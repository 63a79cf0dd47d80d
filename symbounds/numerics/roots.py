"""Certified roots. Interpolation only suggests points; the ends of a bracket move on signs that are certain."""

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb, ctx

from symbounds.kernel.errors import UndecidedError

_MAX_WIDENINGS = 24  # the factor is squared each time, so this reaches 2^(±2^24) times the guess
_NOISY_BITS = 20


def enclose_root(falling: Callable[[arb], arb], guess: arb, *, bits: int | None = None) -> arb:
    """A ball around the point of (0, ∞) before which ``falling`` is positive and after which it is negative.

    The ball is accurate to ``bits`` (by default, nearly the working precision), or as far as that precision decides
    the signs. Raises UndecidedError if it shows no change of sign, so this suits ``certify``.

    >>> enclose_root(lambda x: 2 - x * x, arb(100)).str(8, radius=False)
    '1.4142136'
    """
    bracket = _Bracket(falling, arb(0), arb.pos_inf())
    before, last = bracket.widen(guess.mid())
    tolerance = arb(2) ** -min(bits or ctx.prec, ctx.prec - _NOISY_BITS)
    strides = [bracket.high, bracket.high]
    while (bracket.high - bracket.low).mid() > (4 * tolerance * bracket.low).mid():
        point = _secant(before, last, tolerance)
        if not (bracket.low < point < bracket.high and 2 * abs(point - last.point) < strides[-2]):
            point = bracket.middle()
        strides = [strides[-1], abs(point - last.point)]
        before, last = last, bracket.probe(point)
        if not last.decided:
            bracket.close_in(point, tolerance)
            break
    return bracket.low.union(bracket.high)


@dataclass(frozen=True, slots=True)
class _Probe:
    point: arb
    height: arb
    decided: bool


@dataclass(slots=True)
class _Bracket:
    """The root lies between ``low`` and ``high``, which are exact."""

    falling: Callable[[arb], arb]
    low: arb
    high: arb

    def probe(self, point: arb) -> _Probe:
        height = self.falling(point)
        if height > 0:
            self.low = point
        elif height < 0:
            self.high = point
        return _Probe(point, height.mid(), height > 0 or height < 0)

    def middle(self) -> arb:
        wide = self.high > 4 * self.low
        return ((self.low * self.high).sqrt() if wide else (self.low + self.high) / 2).mid()

    def widen(self, guess: arb) -> tuple[_Probe, _Probe]:
        """Step out from the guess until both ends are found, and return the last two probes."""
        probes, factor = [self.probe(guess)], arb(2)
        for _ in range(_MAX_WIDENINGS):
            if self.low == 0:
                probes.append(self.probe((guess / factor).mid()))
            if not self.high.is_finite():
                probes.append(self.probe((guess * factor).mid()))
            if self.low > 0 and self.high.is_finite():
                return probes[-2], probes[-1]
            if sum(not probe.decided for probe in probes) > 1:
                break
            factor *= factor
        raise UndecidedError(f"{ctx.prec} bits of precision don't bracket the root")

    def close_in(self, centre: arb, tolerance: arb) -> None:
        """Move the ends towards a point whose sign is lost in rounding, as near as signs are still certain."""
        for side in (-1, 1):
            distance = tolerance * centre
            while self.low < (point := (centre + side * distance).mid()) < self.high and not self.probe(point).decided:
                distance /= tolerance.root(16)


def _secant(before: _Probe, last: _Probe, tolerance: arb) -> arb:
    """The secant's zero. A tiny step is lengthened, so that it crosses the root and the far end moves too."""
    step = last.height * (last.point - before.point) / (before.height - last.height)
    shortest = tolerance * last.point
    if abs(step) < shortest:
        step = shortest if last.height > 0 else -shortest
    return (last.point + step).mid()
