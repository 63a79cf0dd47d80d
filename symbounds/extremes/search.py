"""Branch and bound over the pieces of a range: the mean value theorem within them, and expansions at their ends."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from flint import arb, fmpq

from symbounds.extremes.expansions import EFFORT, FAILURES, ORDERS, Expander, Limit
from symbounds.extremes.pieces import Ray, rays
from symbounds.kernel.boxes import Box
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions
from symbounds.kernel.effort import at_most
from symbounds.kernel.errors import UndecidedError, UndefinedError
from symbounds.kernel.intervals import TOP, Interval
from symbounds.kernel.points import holds
from symbounds.kernel.terms import (
    RELATIONS,
    ZERO,
    Term,
    apply,
    difference,
    evaluated_parts,
    number,
    substitute,
    subterms,
)
from symbounds.numerics.compiled import Formula
from symbounds.numerics.envelopes import Envelope, split_logarithm

_DEEPEST = 8000  # a tail starts at 2^±this at most, which is about as far as the kernel's intervals reach
_EXPANSION_COST = 60  # in cells
_PARTS_OF_A_CELL = 200  # a cell of a longer formula counts as several
_PRODUCTS = ("mul", "div", "pow", "exp")
_JUMPING = ("if", "floor", "ceil")


@dataclass(frozen=True)
class Spot:
    """An exact value, at a place or in the limit towards it. ``attained`` is None where it may be taken on the way."""

    value: Term
    place: Limit
    attained: bool | None
    ball: arb


@dataclass(frozen=True)
class Cell:
    """The u of a ray from ``low`` to ``high``. A tail has a low of 0, left out, or a high of None."""

    ray: Ray
    low: fmpq
    high: fmpq | None
    lower: arb
    is_compact: bool = False  # so that the formula certainly takes a least value on it
    is_expanded: bool = False

    @property
    def is_tail(self) -> bool:
        return self.low == 0 or self.high is None


class UnboundedError(Exception):
    def __init__(self, place: Limit) -> None:
        self.place = place


class Search:
    """Seeks the infimum of sense*term. Make and use it at one working precision.

    The infimum never exceeds ``ceiling``, and is the least over the spots and the cells that are left.
    """

    def __init__(self, x: Term, term: Term, given: Sequence[Term], places: Sequence[Term], sense: int) -> None:
        self.x, self.sense, self.ceiling = x, sense, arb.pos_inf()
        self.undefined_at: Term | None = None  # a place that the conditions allow, where the formula has no value
        self.work, self._weight = 0, 1 + sum(1 for _ in subterms(term)) // _PARTS_OF_A_CELL
        self._jumps = any(part.op in _JUMPING for part in subterms(term))
        self._spots: list[Spot] = []
        self._waiting: list[tuple[arb, int, Cell]] = []
        self._narrow: list[Cell] = []
        self._turns = count()
        self._tools: dict[Ray, tuple[Formula, list[tuple[Envelope, bool]]]] = {}
        whole = Formula(self._signed(term))
        for place in places:
            self._try(whole, given, place, place, keep_ties=True)
        for ray in rays(x, term, given, places):
            self._begin(ray)

    @property
    def spots(self) -> list[Spot]:
        return [spot for spot in self._spots if not spot.ball > self.ceiling]

    @property
    def cells(self) -> list[Cell]:
        return [cell for cell in (*self._narrow, *(entry[2] for entry in self._waiting)) if self._matters(cell.lower)]

    def run(self, bits: int, work: int) -> None:
        """Split until the value and the place are known to so many bits, or so many cells have been looked at."""
        tolerance = fmpq(2) ** -bits
        while self._narrow:  # for an earlier run, which asked for less
            self._wait(self._narrow.pop())
        while self._waiting and self.work < work and self._matters(self._waiting[0][0]):
            cell = heapq.heappop(self._waiting)[2]
            is_known = self.ceiling - cell.lower < tolerance * abs(self.ceiling)
            if cell.high is None or cell.low == 0:
                self._shorten(cell, is_known=is_known)
            elif self.x.op != "int" and cell.high - cell.low < cell.low * tolerance ** (1 if is_known else 2):
                self._narrow.append(cell)
            else:
                middle = self._middle(cell.low, cell.high)
                self._visit(cell.ray, cell.low, middle)
                self._visit(cell.ray, middle + (self.x.op == "int"), cell.high)

    def _signed(self, term: Term) -> Term:
        return term if self.sense > 0 else -term

    def _matters(self, lower: arb) -> bool:
        return not lower >= self.ceiling

    def _wait(self, cell: Cell) -> None:
        if self._matters(cell.lower):
            heapq.heappush(self._waiting, (cell.lower, next(self._turns), cell))

    def _begin(self, ray: Ray) -> None:
        envelopes = [(Envelope(self._signed(ray.term), self.x, {}), False)]
        if ray.term.op in _PRODUCTS:  # a product of huge and tiny factors is tamer as a sum
            envelopes.insert(0, (Envelope(self._signed(apply("log", ray.term)), self.x, {}), True))
        self._tools[ray] = Formula(self._signed(ray.term)), envelopes
        end = fmpq(2) if ray.length is None else ray.length
        start = fmpq(1) if self.x.op == "int" else min(end, fmpq(1, 2))
        self._visit(ray, start, end)
        for low, high in [(fmpq(0), start)] * (self.x.op != "int") + [(end, None)] * (ray.length is None):
            if (cell := self._boxed(ray, low, high)) is not None:
                self._wait(cell)

    def _try(self, formula: Formula, given: Sequence[Term], u: Term, place: Term, *, keep_ties: bool) -> bool:
        """Take in the value at one point, and say whether that point is dealt with."""
        point = {self.x: u}
        try:
            if not all(holds(condition, point) for condition in given):
                return True
        except UndefinedError:
            return True
        except UndecidedError:
            if keep_ties:
                raise
            return False
        try:
            ball = arb(formula.enclose(point))
            if not ball.is_finite():
                raise UndecidedError("a value is past the working precision")
        except UndefinedError:
            self.undefined_at = place if self.undefined_at is None else self.undefined_at
            return True
        except UndecidedError:
            if keep_ties:
                raise
            return False
        if ball.upper() < self.ceiling or (keep_ties and not ball > self.ceiling):
            self._record(Spot(substitute(formula.term, point), place, True, ball))
        return True

    def _record(self, spot: Spot) -> None:
        self.ceiling = min(self.ceiling, spot.ball.upper())
        self._spots = [*self.spots, spot]

    def _sample(self, ray: Ray, u: fmpq, *, keep_ties: bool = False) -> None:
        self._try(self._tools[ray][0], ray.given, number(u), ray.origin + ray.direction * u, keep_ties=keep_ties)

    def _middle(self, low: fmpq, high: fmpq) -> fmpq:
        """By ratio while the cell spans orders of magnitude."""
        if high > 8 * low:
            return low * fmpq(2) ** ((high / low).floor().bit_length() // 2)
        return fmpq(((low + high) / 2).floor()) if self.x.op == "int" else (low + high) / 2

    def _visit(self, ray: Ray, low: fmpq, high: fmpq) -> None:
        self.work += self._weight
        if low == high:
            self._sample(ray, low, keep_ties=True)
            return
        is_inside = self._verdict(ray.given, low, high)
        if is_inside is False:
            return
        middle = self._middle(low, high)
        lower, least_at = self._surveyed(ray, low, middle, high)
        if lower is not None and not self._matters(lower):
            return
        if least_at is not None and is_inside:
            self._sample(ray, least_at, keep_ties=True)
            return
        self._sample(ray, middle)
        jumps = any(part.op in _JUMPING for part in subterms(ray.term))
        is_closed = is_inside or all(0 in RELATIONS[each.op] and _is_continuous(each) for each in ray.given)
        cell = Cell(
            ray, low, high, arb.neg_inf() if lower is None else lower, self.x.op == "int" or (is_closed and not jumps)
        )
        if lower is None or jumps:
            if (boxed := self._boxed(ray, low, high)) is None:
                return
            cell = replace(boxed, is_compact=self.x.op == "int") if lower is None or boxed.lower > lower else cell
        self._wait(cell)

    def _surveyed(self, ray: Ray, low: fmpq, middle: fmpq, high: fmpq) -> tuple[arb | None, fmpq | None]:
        """A bound, if the formula is defined on the whole closed cell, and the end at which a slope shows it least."""
        lower = None
        for envelope, is_logged in self._tools[ray][1]:
            ceiling = (self.ceiling * self.sense).log() * self.sense if is_logged else self.ceiling
            survey = envelope.survey(low, middle, high, ceiling if ceiling.is_finite() else arb.pos_inf())
            if survey is not None:
                found = ((survey.lower * self.sense).exp() * self.sense).lower() if is_logged else survey.lower
                lower = found if lower is None or found > lower else lower
                if survey.least_at is not None or not self._matters(lower):
                    return lower, survey.least_at
        return lower, None

    def _box(self, low: fmpq, high: fmpq | None) -> Box:
        return Box([(self.x, Interval((0, low, int(low == 0)), TOP if high is None else (0, high, 0)))])

    def _verdict(self, relations: Sequence[Term], low: fmpq, high: fmpq | None) -> bool | None:
        """True if the relations are defined and hold on the whole cell, and False if one of them holds nowhere."""
        if not relations:
            return True
        box, is_sure = self._box(low, high), True
        for relation in (each for given in relations for each in (*_needs(given), given)):
            signs, wanted = box.bounds(difference(relation)).signs, RELATIONS[relation.op]
            if not signs & wanted:
                return False
            is_sure &= signs <= wanted
        return is_sure or None

    def _boxed(self, ray: Ray, low: fmpq, high: fmpq | None) -> Cell | None:
        """By the kernel's intervals, which reach the edge of a domain. None if the cell has no point that counts."""
        self.work += 2 * self._weight
        if self._verdict((*ray.given, *ray.needed), low, high) is False:
            return None
        infinity, value, _ = self._box(low, high).bounds(self._signed(ray.term)).low
        return Cell(ray, low, high, arb.neg_inf() if infinity else arb(value).lower())

    def _shorten(self, tail: Cell, *, is_known: bool) -> None:
        """Be done with a tail, or part a cell from it. No more is parted than must be, for cells feel cancellation."""
        edge = tail.low if tail.high is None else tail.high
        depth = edge.height_bits()
        if not tail.is_expanded:
            if (rest := self._expanded(tail)) is not None:
                self._wait(rest)
            return
        if depth > _DEEPEST or (is_known and depth > 64):
            self._narrow.append(tail)
            return

        def shorter(steps: int) -> Cell:
            return replace(tail, low=edge * 2**steps) if tail.high is None else replace(tail, high=edge / 2**steps)

        failed, steps = 0, max(1, depth // 2)
        rest = self._expanded(shorter(steps))
        while rest is None and steps - failed > 1:
            halfway = (failed + steps) // 2
            failed, steps = (failed, halfway) if self._expanded(shorter(halfway)) is None else (halfway, steps)
        self._visit(tail.ray, *((edge, edge * 2**steps) if tail.high is None else (edge / 2**steps, edge)))
        if rest is not None:
            self._wait(rest)

    def _expanded(self, tail: Cell) -> Cell | None:
        """The tail with a better bound, or None if it is dealt with."""
        boxed = self._boxed(tail.ray, tail.low, tail.high)
        if boxed is None or not self._matters(boxed.lower):
            return None
        tail = replace(tail, lower=max(tail.lower, boxed.lower), is_expanded=True)
        if tail.high is not None:
            lower, least_at = self._surveyed(tail.ray, tail.low, tail.high / 2, tail.high)
            if least_at == tail.high and self._verdict(tail.ray.given, tail.low, tail.high):
                return None  # the cell beside it holds that point
            if lower is not None:
                tail = replace(tail, lower=max(tail.lower, lower))
                if not self._matters(lower) or self._starts_high(tail.ray):
                    return tail if self._matters(lower) else None
        if tail.ray.term.op in _PRODUCTS and self._is_outgrown(tail):
            return None
        for expander in self._expanders(tail):
            self.work += _EXPANSION_COST
            try:
                with at_most(EFFORT):
                    if not all(expander.truth(each) for each in (*tail.ray.given, *tail.ray.needed)):
                        return None
                    expansion = expander.of(self._signed(tail.ray.term))
                    if self._settles(expander, tail, expansion.limit):
                        return None
                    infinity, value, _ = expander.bounds(expansion).low
            except FAILURES:
                break
            tail = tail if infinity else replace(tail, lower=max(tail.lower, arb(value).lower()))
            if len(expansion.parts) > (expansion.growth == 0) or not self._matters(tail.lower):
                break  # more terms would help only where all of these had cancelled
        return tail if self._matters(tail.lower) else None

    def _is_outgrown(self, tail: Cell) -> bool:
        """By logarithms, for values too small or too great for the kernel's intervals."""
        try:
            with at_most(EFFORT):
                expander = next(self._expanders(tail))
                infinity, value, _ = expander.bounds(expander.of(self._signed(split_logarithm(tail.ray.term)))).low
        except FAILURES:
            return False
        return not infinity and not self._matters(((arb(value) * self.sense).exp() * self.sense).lower())

    def _starts_high(self, ray: Ray) -> bool:
        """Whether the value at the origin is no contender, so that splitting alone will be rid of the tail."""
        try:
            return bool(self._tools[ray][0].enclose({self.x: ZERO}) > self.ceiling)
        except FAILURES:
            return False

    def _expanders(self, tail: Cell) -> Iterator[Expander]:
        start = tail.low if tail.high is None else 1 / tail.high
        return (Expander(self.x, start, to_zero=tail.high is not None, order=order) for order in ORDERS)

    def _settles(self, expander: Expander, tail: Cell, limit: Limit | None) -> bool:
        """Whether the formula stays at or above its limit on the tail, so that the limit is its infimum there."""
        place = tail.ray.direction * math.inf if tail.high is None else tail.ray.origin
        if limit == -math.inf:
            raise UnboundedError(place)
        if not isinstance(limit, Term):
            return False
        signs = expander.bounds(expander.of(self._signed(tail.ray.term) - limit)).signs
        if -1 not in signs and 1 in signs:
            ball = arb(Formula(limit).enclose({}))
            is_taken = any(spot.attained and spot.place is place and spot.ball.overlaps(ball) for spot in self._spots)
            if self._jumps or not is_taken:
                self._record(Spot(limit, place, None if 0 in signs else False, ball))
        return -1 not in signs  # where it is constant, the cell beside it has its value


def _needs(relation: Term) -> list[Term]:
    return [need for part in evaluated_parts(relation, set()) for need in conditions(part, Context())]


def _is_continuous(relation: Term) -> bool:
    """On the whole line."""
    return not _needs(relation) and not any(part.op in _JUMPING for part in subterms(relation))
