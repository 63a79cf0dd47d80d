"""Interval evaluation of terms, narrowed by what is known about any of their parts."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import TypeAlias

from flint import fmpq

from symbounds.kernel import intervals
from symbounds.kernel.definitions import DEFINITIONS
from symbounds.kernel.effort import spend
from symbounds.kernel.intervals import WHOLE, Interval, add, meet, multiply, negate, point, scale
from symbounds.kernel.terms import ONE, PI, RELATIONS, Term, apply, difference, is_integer, number

Summands: TypeAlias = tuple[tuple[Term, fmpq], ...]
View: TypeAlias = tuple[fmpq, Term, Summands]  # a term seen as weight * key + the rest


def is_linear(term: Term) -> bool:
    return term.op in ("add", "neg") or (term.op == "mul" and len(term.args) == 2 and term.args[0].op == "num")


@lru_cache(maxsize=1 << 14)
def summands_of(term: Term) -> Summands:
    """A term as a rational combination of distinct parts."""
    if term.op == "num":
        return ((ONE, term.value),)
    if not is_linear(term):
        return ((term, fmpq(1)),)
    factor = term.args[0].value if term.op == "mul" else fmpq(-1 if term.op == "neg" else 1)
    total: dict[Term, fmpq] = {}
    for arg in term.args[term.op == "mul" :]:
        for part, weight in summands_of(arg):
            total[part] = total.get(part, 0) + factor * weight
            spend(2 + total[part].height_bits() // 32)
    return tuple(sorted(((part, weight) for part, weight in total.items() if weight), key=lambda pair: pair[0].order))


def view_of(parts: Summands, chosen: Summands) -> View:
    key, factor = chosen[0]
    if len(chosen) > 1:
        key = apply("add", *(number(weight / factor) * part for part, weight in chosen))
    taken = dict(chosen)
    return factor, key, tuple(pair for pair in parts if pair[0] not in taken)


@lru_cache(maxsize=1 << 14)
def views_of(term: Term) -> tuple[View, ...]:
    """Keys under which sums that differ by a factor and a constant find each other's ranges."""
    parts = summands_of(term)
    irrational = tuple(pair for pair in parts if pair[0] is not ONE)
    varying = tuple(pair for pair in parts if pair[0].variables)
    choices = [irrational] if len(varying) == len(irrational) else [irrational, varying]
    return tuple(view_of(parts, chosen) for chosen in choices if len(chosen) > 1)


class Box:
    """Known ranges of terms. ``bounds`` encloses a term's values at the points within them where it is defined."""

    def __init__(self, ranges: Iterable[tuple[Term, Interval]] = ()) -> None:
        self.ranges = dict(ranges)
        spend(len(self.ranges))
        self.is_empty = False
        self._bounds: dict[Term, Interval] = {}

    def bounds(self, term: Term) -> Interval:
        found = self._bounds.get(term)
        if found is None:
            spend(10)
            found = self._evaluate(term)
            if term in self.ranges:
                found = _narrowed(found, self.ranges[term])
            self._bounds[term] = found
        return found

    def restrict(self, term: Term, allowed: Interval) -> None:
        """Record that a term is defined and lies in an interval, and what that says of each of its summands."""
        self.is_empty |= meet(self.bounds(term), allowed).is_empty
        parts = summands_of(term)
        singles = [view_of(parts, (pair,)) for pair in parts[:12] if pair[0] is not ONE]
        changed = False
        for weight, key, rest in (*views_of(term), *singles):
            known, implied = (
                self.ranges.get(key, WHOLE),
                scale(add(allowed, negate(self.bounds_of_sum(rest))), 1 / weight),
            )
            narrowed = meet(known, intervals.integers(implied) if is_integer(key) else implied)
            if narrowed.is_empty:
                self.is_empty = True
            elif narrowed != known:
                self.ranges[key], changed = narrowed, True
        if changed:
            self._bounds = {}

    def bounds_of_sum(self, parts: Summands) -> Interval:
        pieces = [point(weight) if part is ONE else scale(self.bounds(part), weight) for part, weight in parts]
        return reduce(add, pieces) if pieces else point(0)

    def _evaluate(self, term: Term) -> Interval:
        if term.op == "num":
            return point(term.value)
        if term.name or term.op == "at" or term.body is not None:
            return WHOLE
        if is_linear(term):
            found = self.bounds_of_sum(summands_of(term))
            for weight, key, rest in views_of(term):
                if key in self.ranges:
                    found = _narrowed(found, add(scale(self.ranges[key], weight), self.bounds_of_sum(rest)))
            return found
        if term.op in ("sin", "cos"):
            return self._sine(term.args[0], int(term.op == "cos"))
        if term.op in DEFINITIONS and term.op not in intervals.OPERATORS:
            return self.bounds(DEFINITIONS[term.op](*term.args))
        if term.op == "if":
            condition, then, otherwise = term.args
            signs, wanted = self.bounds(difference(condition)).signs, RELATIONS[condition.op]
            if signs <= wanted or not signs & wanted:
                return self.bounds(then if signs <= wanted else otherwise)
            return intervals.hull(self.bounds(then), self.bounds(otherwise))
        arguments = [self.bounds(arg) for arg in term.args]
        return reduce(multiply, arguments) if term.op == "mul" else intervals.OPERATORS[term.op](*arguments)

    def _sine(self, angle: Term, quarters: int) -> Interval:
        """No rational end is π, so each half of the range is measured from the multiple of π/2 nearest its end."""
        whole = low, high = self.bounds(angle)
        if low[0] or high[0] or max(-low[1], high[1]) > 1000:
            return intervals.sine(whole, quarters)
        middle, halves = (0, (low[1] + high[1]) / 2, 0), []
        for end, half in ((low, Interval(low, middle)), (high, Interval(middle, high))):
            nearest = int((end[1] * fmpq(226, 355) + fmpq(1, 2)).floor())  # any integer would be sound
            shift = number(fmpq(-nearest, 2)) * PI
            offset = _narrowed(add(half, self.bounds(shift)), self.bounds(angle + shift)) if nearest else half
            halves.append(intervals.sine(offset, quarters + nearest))
        return intervals.hull(*halves)


def _narrowed(found: Interval, known: Interval) -> Interval:
    # Where the two don't meet there is no point to speak of; an interval is never left empty.
    both = meet(found, known)
    return known if both.is_empty else both
