"""Intervals with rational ends, each open, closed or infinite.

Every operation encloses the values that it takes at those points of its arguments where it is defined.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

from flint import arb, ctx, fmpq

from symbounds.kernel.balls import Value, compute, magnitude
from symbounds.kernel.effort import spend
from symbounds.kernel.errors import UndecidedError, UndefinedError

# (infinity, value, nudge). The first is -1, 0 or 1. An open end is nudged inwards: (0, v, 1) is "just above v".
# Tuples then compare as the ends do.
End: TypeAlias = tuple[int, fmpq, int]

_NIL = fmpq(0)
ORIGIN: End = (0, _NIL, 0)
BOTTOM: End = (-1, _NIL, 1)
TOP: End = (1, _NIL, -1)
_SHORT_BITS = 2048
_MAX_EXPONENT = 1 << 13  # ends beyond 2^±this are rounded outwards, to infinity or zero if need be
_HUGE = fmpq(2) ** _MAX_EXPONENT


class Interval(NamedTuple):
    low: End
    high: End

    @property
    def is_empty(self) -> bool:
        return self.low > self.high

    @property
    def only_value(self) -> fmpq | None:
        return self.low[1] if self.low == self.high else None

    @property
    def signs(self) -> set[int]:
        possible = {-1: self.low < ORIGIN, 0: self.low <= ORIGIN <= self.high, 1: self.high > ORIGIN}
        return {sign for sign, occurs in possible.items() if occurs}


WHOLE = Interval(BOTTOM, TOP)
POSITIVE = Interval((0, _NIL, 1), TOP)
NONNEGATIVE = Interval(ORIGIN, TOP)
_UNIT = Interval((0, fmpq(-1), 0), (0, fmpq(1), 0))


def point(value: fmpq | int) -> Interval:
    end = (0, fmpq(value), 0)
    return Interval(end, end)


def meet(a: Interval, b: Interval) -> Interval:
    return Interval(max(a.low, b.low), min(a.high, b.high))


def hull(a: Interval, b: Interval) -> Interval:
    return Interval(min(a.low, b.low), max(a.high, b.high))


def _mirror(end: End) -> End:
    return -end[0], -end[1], -end[2]


def _below(value: Value, nudge: int) -> End:
    """A lower end at or below a value, short enough to go on computing with."""
    if isinstance(value, fmpq) and value.height_bits() <= _SHORT_BITS + 4 * ctx.prec:
        return 0, value, nudge
    bound = arb(value).lower()
    size = magnitude(bound)
    if size > _MAX_EXPONENT:
        return (0, _HUGE, nudge) if bound > 0 else BOTTOM
    if size < -_MAX_EXPONENT:
        return (0, _NIL, 1) if bound > 0 else (0, -1 / _HUGE, nudge)
    return 0, bound.fmpq(), nudge


def _rounded(low: End, high: End) -> Interval:
    bits = max(low[1].height_bits(), high[1].height_bits())
    spend(10 + bits // 16)
    if bits <= _SHORT_BITS:
        return Interval(low, high)
    return Interval(low if low[0] else _below(low[1], low[2]), high if high[0] else _mirror(_below(-high[1], -high[2])))


def negate(a: Interval) -> Interval:
    return Interval(_mirror(a.high), _mirror(a.low))


def add(a: Interval, b: Interval) -> Interval:
    low = BOTTOM if a.low[0] or b.low[0] else (0, a.low[1] + b.low[1], a.low[2] or b.low[2])
    high = TOP if a.high[0] or b.high[0] else (0, a.high[1] + b.high[1], a.high[2] or b.high[2])
    return _rounded(low, high)


def scale(a: Interval, factor: fmpq) -> Interval:
    """The same as multiplying by a point that is not zero, but quicker."""
    if factor == 1:
        return a
    (low, high), size = a if factor > 0 else negate(a), abs(factor)
    return _rounded((low[0], low[1] * size, low[2]), (high[0], high[1] * size, high[2]))


def _corner(x: End, y: End) -> End:
    """The product of two ends, with a nudge of 1 if it is not attained."""
    if ORIGIN in (x, y):
        return ORIGIN
    if x[0] or y[0]:  # an open zero times infinity counts as an open zero: the other corners supply the rest
        direction = (x[0] or x[1]) * (y[0] or y[1])
        return (direction > 0) - (direction < 0), _NIL, 1
    return 0, x[1] * y[1], abs(x[2] or y[2])


def multiply(a: Interval, b: Interval) -> Interval:
    if a.low >= ORIGIN and b.low >= ORIGIN:
        infinity, value, nudge = _corner(a.high, b.high)
        return _rounded(_corner(a.low, b.low), (infinity, value, -nudge))
    corners = [_corner(x, y) for x in a for y in b]
    return _rounded(min(corners), max((infinity, value, -nudge) for infinity, value, nudge in corners))


def _increasing(function: Callable[[fmpq], Value], a: Interval, domain: Interval, image: Interval) -> Interval:
    """The values of a strictly increasing function that maps ``domain`` onto ``image``."""
    a = meet(a, domain)
    if a.is_empty:
        return image

    def lower_end(end: End, direction: int) -> End:
        try:
            return BOTTOM if end[0] else _below(direction * function(end[1]), abs(end[2]))
        except (UndecidedError, UndefinedError):  # the edge of the domain, or out of reach
            return BOTTOM

    return meet(Interval(lower_end(a.low, 1), _mirror(lower_end(a.high, -1))), image)


def exp(a: Interval) -> Interval:
    # Past ±reach every end is rounded outwards in any case, and Arb would give up.
    reach = fmpq(2 * _MAX_EXPONENT)
    return _increasing(lambda x: compute("exp", max(-reach, min(x, reach))), a, WHOLE, POSITIVE)


def log(a: Interval) -> Interval:
    return _increasing(lambda x: compute("log", x), a, POSITIVE, WHOLE)


def erfc(a: Interval) -> Interval:
    image = Interval((0, fmpq(-2), 1), (0, _NIL, -1))
    return negate(_increasing(lambda x: -compute("erfc", x), a, WHOLE, image))


def loggamma(a: Interval) -> Interval:
    # loggamma falls to -0.12148… at 1.46163…, and rises from there on.
    start, stop = (0, fmpq(146163, 100000), 0), (0, fmpq(146164, 100000), 0)
    falling = negate(_increasing(lambda x: -compute("loggamma", x), a, Interval(POSITIVE.low, start), WHOLE))
    rising = _increasing(lambda x: compute("loggamma", x), a, Interval(stop, TOP), WHOLE)
    if a.high <= start or a.low >= stop:
        return falling if a.high <= start else rising
    trough = Interval((0, fmpq(-121487, 10**6), 0), (0, fmpq(-121486, 10**6), 0))
    return hull(hull(falling if a.low < start else trough, rising if a.high > stop else trough), trough)


def polygamma(order: Interval, a: Interval) -> Interval:
    n = order.low[1]
    direction = fmpq(-1 if n.p % 2 else 1)
    image = WHOLE if n == 0 else negate(POSITIVE)
    return scale(_increasing(lambda x: direction * compute("polygamma", n, x), a, POSITIVE, image), direction)


def pi() -> Interval:
    return Interval(_below(arb.pi(), 0), _mirror(_below(-arb.pi(), 0)))


def sine(a: Interval, quarters: int) -> Interval:
    """The values of sin(x + quarters·π/2). Between its crests and troughs it is strictly monotone."""
    turns = integers(multiply(a, _quarters_per_radian()))
    if turns.low[0] or turns.high[0]:
        return _UNIT
    op, way = (("sin", 1), ("cos", 1), ("sin", -1), ("cos", -1))[quarters % 4]
    first, last = (end[1].p + quarters for end in turns)

    def lower_end(direction: int) -> End:
        if (-direction - first) % 4 <= last - first:  # it is -1 a quarter before each whole turn, and 1 after
            return _UNIT.low
        return min(_below(direction * way * compute(op, end[1]), abs(end[2])) for end in a)

    return meet(Interval(lower_end(1), _mirror(lower_end(-1))), _UNIT)


def _quarters_per_radian() -> Interval:
    return Interval(_below(2 / arb.pi(), 0), _mirror(_below(-2 / arb.pi(), 0)))


def _arc(op: str, a: Interval) -> Interval:
    """asin and atan rise, within π/2 of zero. acos falls, from π to zero."""
    half_turn = Interval(ORIGIN, pi().high)
    if op == "acos":
        return negate(_increasing(lambda x: -compute(op, x), a, _UNIT, negate(half_turn)))
    image = scale(hull(negate(half_turn), half_turn), fmpq(1, 2))
    return _increasing(lambda x: compute(op, x), a, _UNIT if op == "asin" else WHOLE, image)


def absolute(a: Interval) -> Interval:
    return meet(greatest(a, negate(a)), NONNEGATIVE)


def greatest(a: Interval, b: Interval) -> Interval:
    return Interval(max(a.low, b.low), max(a.high, b.high))


def integers(a: Interval) -> Interval:
    """The least interval that holds the integers of ``a``."""
    return Interval(_mirror(_floor_of_high(_mirror(a.low))), _floor_of_high(a.high))


def _floor_of_high(end: End) -> End:
    return end if end[0] else (0, fmpq(end[1].ceil() - 1 if end[2] else end[1].floor()), 0)


def floor(a: Interval) -> Interval:
    return Interval(a.low if a.low[0] else (0, fmpq(a.low[1].floor()), 0), _floor_of_high(a.high))


def _constant_power(a: Interval, exponent: fmpq) -> Interval:
    if exponent == 0:
        return point(1)

    def right_half(part: Interval) -> Interval:
        if exponent > 0:
            return _increasing(lambda x: compute("pow", x, exponent), part, NONNEGATIVE, NONNEGATIVE)
        return negate(_increasing(lambda x: -compute("pow", x, exponent), part, POSITIVE, negate(POSITIVE)))

    if exponent.q != 1 or a.low >= ORIGIN:
        return right_half(a)
    if exponent.p % 2 == 0:
        return right_half(absolute(a))
    left = negate(right_half(negate(a)))
    return left if a.high <= ORIGIN else hull(left, right_half(a))


def power(base: Interval, exponent: Interval) -> Interval:
    if exponent.only_value is not None:
        return _constant_power(base, exponent.only_value)
    at_zero = hull(point(0), point(1)) if 0 in exponent.signs else point(0)
    if base.only_value == 0:
        return at_zero
    size = exp(multiply(exponent, log(absolute(base))))
    if 0 in base.signs:
        size = hull(size, at_zero)
    return hull(size, negate(size)) if -1 in base.signs else size


OPERATORS: dict[str, Callable[..., Interval]] = {
    "pi": pi,
    "div": lambda a, b: multiply(a, _constant_power(b, fmpq(-1))),
    "pow": power,
    "exp": exp,
    "log": log,
    "abs": absolute,
    "max": greatest,
    "min": lambda a, b: negate(greatest(negate(a), negate(b))),
    "floor": floor,
    "erfc": erfc,
    "loggamma": loggamma,
    "polygamma": polygamma,
    "sin": lambda a: sine(a, 0),
    "cos": lambda a: sine(a, 1),
    **{op: partial(_arc, op) for op in ("asin", "acos", "atan")},
}
