"""The least value of a formula over a range of integers, by branch and bound. Nothing assumes a single valley."""

from __future__ import annotations

import heapq
import math
from dataclasses import dataclass
from functools import partial
from typing import Any

from flint import arb, fmpq, fmpz

from symbounds.kernel.balls import Value, working_precision
from symbounds.kernel.errors import LimitError, UndecidedError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Term, apply, number, substitute
from symbounds.numerics.compiled import Formula, Point, size_in_bits, spare_bits_at
from symbounds.numerics.envelopes import Envelope
from symbounds.numerics.number import Number, bits_for, certify

MAX_STRETCHES = 30_000
_MAX_SEARCH_BITS = 4096
_MAX_PLACE_BITS = 1024  # further out, only the value is sought


@dataclass(frozen=True, repr=False, kw_only=True)
class Minimum(Number):
    """The least value over the integer parameter ``over``, and the place ``at`` which it is taken.

    If ``located``, that is certainly the first place with the least value. Otherwise the exact place was out of reach:
    the enclosure then holds both the minimum and the value at ``at``.

    >>> from symbounds import bound
    >>> least = bound("theorem6").minimise(N=1000, Z=2, eps=0.1, digits=4)
    >>> least, least.located
    (Minimum(4.188, t=21), True)
    """

    over: str
    at: int
    located: bool

    @property
    def t(self) -> int:
        """``at``, under the name that the parameter usually has."""
        return self.at

    @property
    def place(self) -> str:
        """Such as "t = 100"; with "≈" if the place is not certain, and then rounded if it is very long."""
        if self.located:
            return f"{self.over} = {fmpz(self.at)}"
        return f"{self.over} ≈ {fmpz(self.at) if abs(self.at) < 10**40 else Number.enclosing(fmpq(self.at))}"

    def to_json(self, *, place: bool = False) -> dict[str, Any]:
        """With ``place``, also where the minimum is taken, and whether that is certain."""
        # Python's JSON reader and writer refuse integers of over 4300 digits.
        at = self.at if self.at.bit_length() < 14_000 else str(fmpz(self.at))
        return {**super().to_json(), **({self.over: at, "located": self.located} if place else {})}

    def __repr__(self) -> str:
        return f"Minimum({self}, {self.over}={fmpz(self.at)})"


def minimise(formula: Formula, variable: Term, span: range, point: Point, *, digits: int, locate: bool) -> Minimum:
    """The minimum over ``variable`` in ``span``. Without ``locate``, the search ends once the digits are confirmed."""
    wanted = 64 + 2 * span.stop.bit_length() + size_in_bits(point)
    with working_precision(min(wanted, _MAX_SEARCH_BITS)):
        search = _Search(formula, variable, point)
        floor = search.run(span.start, span.stop - 1, arb(2) ** -(bits_for(digits) + 1), locate)
        places = search.contenders() if floor is None else [search.witness]
    at, located = _first_least(search, places)
    value = certify(partial(search.value, at), digits=digits, spare_bits=spare_bits_at(point))
    if floor is not None:
        with working_precision(bits_for(digits) + 64):
            value, located = Number.enclosing(arb(value.enclosure()).union(floor), digits), False
    elif not located:
        value = certify(lambda: search.least_of(places), digits=digits)
    return Minimum(**vars(value), over=variable.name, at=at, located=located)


class _Search:
    """Always splits the stretch with the lowest bound. ``ceiling`` is a value that the minimum doesn't exceed."""

    def __init__(self, formula: Formula, variable: Term, point: Point) -> None:
        self.formula, self.variable, self.point = formula, variable, point
        self.envelope = None if formula.computed else Envelope(formula.term, variable, point)
        self.ceiling = arb.pos_inf()
        self.witness = 0  # a place whose value is at most the ceiling
        self.stretches: list[tuple[arb, int, int]] = []
        self.singles: dict[int, arb] = {}

    def value(self, place: int) -> Value:
        return self.formula.enclose({**self.point, self.variable: number(place)})

    def least_of(self, places: list[int]) -> arb:
        least = arb.pos_inf()
        for place in places:
            least = least.min(arb(self.value(place)))
        return least

    def run(self, low: int, high: int, tolerance: arb, locate: bool) -> arb | None:
        """Search, and return a lower bound on the minimum if stretches are left that might hold it."""
        self._visit(low, low)
        if low < high:
            self._visit(low + 1, high)  # the first place is so often a case of its own
        for _ in range(MAX_STRETCHES * 256 // max(256, high.bit_length()) // 2 + 200):
            if not self.stretches or self.stretches[0][0] > self.ceiling:
                return None
            lower, low, high = self.stretches[0]
            can_locate = locate and low.bit_length() <= _MAX_PLACE_BITS
            if not can_locate and self.ceiling - lower < tolerance * abs(self.ceiling):
                break
            heapq.heappop(self.stretches)
            middle = _middle(low, high)
            self._visit(low, middle)
            self._visit(middle + 1, high)
        floor = min([lower for lower, _, _ in self.stretches[:1]] + [ball.lower() for ball in self.singles.values()])
        if not floor.is_finite():
            raise LimitError(f"the least value over {self.variable} is out of reach: give {self.variable} a value")
        return floor

    def contenders(self) -> list[int]:
        return sorted({self.witness, *(place for place, ball in self.singles.items() if not ball > self.ceiling)})

    def _visit(self, low: int, high: int) -> None:
        if low == high:
            ball = self.singles[low] = self._single(low)
            self._lower_ceiling(ball.upper(), low)
            return
        middle = _middle(low, high)
        survey = self.envelope.survey(low, middle, high, self.ceiling) if self.envelope else None
        if survey is None:
            heapq.heappush(self.stretches, (arb.neg_inf(), low, high))
        elif survey.least_at is not None:
            self._visit(survey.least_at, survey.least_at)
        elif not survey.lower > self.ceiling:
            self._lower_ceiling(survey.upper, middle)
            heapq.heappush(self.stretches, (survey.lower, low, high))

    def _single(self, place: int) -> arb:
        try:
            ball = arb(self.value(place))
            if ball.is_finite():
                return ball
        except UndecidedError:
            pass
        return arb(certify(partial(self.value, place), spare_bits=spare_bits_at(self.point)).enclosure())

    def _lower_ceiling(self, upper: arb, place: int) -> None:
        if upper < self.ceiling:
            self.ceiling, self.witness = upper, place


def _middle(low: int, high: int) -> int:
    """Where to split: by ratio while the stretch spans orders of magnitude."""
    return math.isqrt(low * high) if 0 < 4 * low < high else 1 if low <= 0 and high > 4 else (low + high) // 2


def _first_least(search: _Search, places: list[int]) -> tuple[int, bool]:
    """The first of the places with the least value, and whether every comparison was decided."""
    best, decided = places[0], True
    for place in places[1:]:
        try:
            best = place if _is_below(search, place, best) else best
        except UndecidedError:
            decided = False
    return best, decided


def _is_below(search: _Search, place: int, rival: int) -> bool:
    if search.formula.computed:
        gap = certify(lambda: search.value(place) - search.value(rival), digits=1, spare_bits=_MAX_SEARCH_BITS)
        if not gap.certified:
            raise UndecidedError("two values are too close to call")
        return bool(gap.upper < 0)
    sides = (substitute(search.formula.term, {search.variable: number(at)}) for at in (place, rival))
    return holds(apply("<", *sides), search.point, max_bits=spare_bits_at(search.point))
