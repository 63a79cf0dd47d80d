"""Orders of growth as t rises to infinity, such as t^2 log(t) exp(-t), and the exact constants that multiply them.

A scale is exp(c1*k1 + c2*k2 + …), for constants c and keys k that grow without bound. A key is another scale, or a
whole number: 1 for log t, 2 for log log t, and so on. So t is exp(1 * key 1), and e^t is exp(1 * t).
"""

from __future__ import annotations

from functools import cmp_to_key, lru_cache, reduce
from typing import TypeAlias

from flint import fmpq

from symbounds.kernel import intervals
from symbounds.kernel.algebra import Algebra
from symbounds.kernel.boxes import Box
from symbounds.kernel.errors import LimitError, UndecidedError
from symbounds.kernel.intervals import ORIGIN, TOP, Interval
from symbounds.kernel.points import holds
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import ONE, ZERO, Term, apply, number

Scale: TypeAlias = "frozenset[tuple[int | Scale, Term]]"
Key: TypeAlias = "int | Scale"

UNIT: Scale = frozenset()
MINUS_ONE = number(-1)
_GREATEST_LOG_RATIO = fmpq(37, 100)  # log(y)/y is at most 1/e, and falls from y = e on
_SIGN_BITS = 1024


@lru_cache(maxsize=1 << 14)
def tidy(term: Term) -> Term:
    """A term that has a value, in normal form, so that constants which cancel are seen to."""
    try:
        algebra = Algebra(Box())
        return as_term(algebra.reduced(algebra.normal(term)))
    except LimitError:
        return term


@lru_cache(maxsize=1 << 14)
def plus(a: Term, b: Term) -> Term:
    return number(a.value + b.value) if a.op == b.op == "num" else tidy(a + b)


@lru_cache(maxsize=1 << 14)
def times(a: Term, b: Term) -> Term:
    return number(a.value * b.value) if a.op == b.op == "num" else tidy(a * b)


def sign_of(constant: Term) -> int:
    if constant.op == "num":
        return (constant.value > 0) - (constant.value < 0)
    for op, found in ((">", 1), ("<", -1)):
        if holds(apply(op, constant, 0), {}, _SIGN_BITS):
            return found
    raise UndecidedError("a constant is zero, though its form doesn't show it")


def of_key(key: Key) -> Scale:
    return frozenset([(key + 1, ONE)]) if isinstance(key, int) else key


def as_key(scale: Scale) -> Key:
    if len(scale) == 1:
        ((key, rate),) = scale
        if isinstance(key, int) and key > 1 and rate is ONE:
            return key - 1
    return scale


@lru_cache(maxsize=1 << 14)
def product(a: Scale, b: Scale) -> Scale:
    rates = dict(a)
    for key, rate in b:
        rates[key] = plus(rates.get(key, ZERO), rate)
    return frozenset((key, rate) for key, rate in rates.items() if rate is not ZERO)


def power(scale: Scale, exponent: Term) -> Scale:
    return UNIT if exponent is ZERO else frozenset((key, times(rate, exponent)) for key, rate in scale)


@lru_cache(maxsize=1 << 14)
def ratio(a: Scale, b: Scale) -> Scale:
    return product(a, power(b, MINUS_ONE))


@lru_cache(maxsize=1 << 14)
def compare(a: Scale, b: Scale) -> int:
    """1 if a outgrows b, -1 if b outgrows a, and 0 if they are the same."""
    return 0 if a == b else sign_of(_ranked(ratio(a, b))[0][1])


def _ranked(scale: Scale) -> list[tuple[Key, Term]]:
    """The parts of the exponent, the greatest first."""

    def order(a: tuple[Key, Term], b: tuple[Key, Term]) -> int:
        if isinstance(a[0], int) and isinstance(b[0], int):
            return a[0] - b[0]
        return compare(of_key(b[0]), of_key(a[0]))

    return sorted(scale, key=cmp_to_key(order))


class Tail:
    """Encloses scales over all t from ``start`` on. Make and use it at one working precision."""

    def __init__(self, start: fmpq) -> None:
        self.start, self.constants = start, Box()
        self._known: dict[Scale, Interval] = {UNIT: intervals.point(1)}

    def bounds(self, scale: Scale) -> Interval:
        if scale not in self._known:
            self._known[scale] = self._bounds(_ranked(scale))
        return self._known[scale]

    def _bounds(self, parts: list[tuple[Key, Term]]) -> Interval:
        lead = parts[0][0]
        shares = [intervals.multiply(self.constants.bounds(rate), self._share(key, lead)) for key, rate in parts]
        size = self._logarithm(lead) if isinstance(lead, int) else self.bounds(lead)
        return intervals.exp(intervals.multiply(size, reduce(intervals.add, shares)))

    def _logarithm(self, depth: int) -> Interval:
        found = Interval((0, self.start, 0), TOP) if depth == 0 else intervals.log(self._logarithm(depth - 1))
        if found.signs != {1}:
            raise UndecidedError("the tail starts before a logarithm is positive")
        return found

    def _share(self, key: Key, lead: Key) -> Interval:
        """The range of key/lead."""
        if not (isinstance(key, int) and isinstance(lead, int)):
            return self.bounds(ratio(of_key(key), of_key(lead)))
        share = intervals.point(1)
        for depth in range(lead, key):
            self._logarithm(depth + 1)
            least = self._logarithm(depth).low[1]
            most = _GREATEST_LOG_RATIO if least < 3 else intervals.log(intervals.point(least)).high[1] / least
            share = intervals.multiply(share, Interval(ORIGIN, (0, most, 0)))
        return share
