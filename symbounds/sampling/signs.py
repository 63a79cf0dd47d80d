"""What sample points suggest about signs. It steers the search away from false subgoals, and proves nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from random import Random
from typing import Any

from flint import arb, fmpq

from symbounds.kernel import balls
from symbounds.kernel.intervals import Interval
from symbounds.kernel.terms import RELATIONS, Term, difference
from symbounds.numerics.floats import compile_terms
from symbounds.numerics.operations import BALL_OPERATIONS

Point = tuple[arb, ...]


def _relation(wanted: set[int]) -> Callable[[arb, arb], bool | None]:
    return lambda left, right: None if (found := balls.sign(left - right)) is None else found in wanted


def _power(base: arb, exponent: arb) -> arb:
    quick = base**exponent
    return quick if quick.is_finite() else BALL_OPERATIONS["pow"](base, exponent)


# Where the refuter takes a near tie for a tie, evidence stays silent.
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **BALL_OPERATIONS,
    **{op: _relation(wanted) for op, wanted in RELATIONS.items()},
    "pow": _power,
}


@lru_cache(maxsize=4096)
def compile_balls(term: Term, variables: tuple[Term, ...]) -> Callable[..., tuple[arb]]:
    return compile_terms([term], variables, _OPERATIONS, arb)


def ground_value(term: Term) -> arb:
    return arb(term.value) if term.op == "num" else compile_balls(term, ())()[0]


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The fraction of least denominator in a closed interval."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -simplest_between(-high, -low)
    whole = fmpq(low.ceil())
    return whole if whole <= high else whole - 1 + 1 / simplest_between(1 / (high - whole + 1), 1 / (low - whole + 1))


class Evidence:
    def __init__(self, variables: tuple[Term, ...], points: Sequence[Point]) -> None:
        self.variables, self.points = variables, list(points)
        # Only at plain points is a ball around zero taken for a zero; elsewhere it is likelier to be cancellation.
        self._plain = [all((x * 16).is_integer() and abs(x) <= 8 for x in point) for point in self.points]
        self._values: dict[Term, list[arb]] = {}
        self._signs: dict[Term, set[int]] = {}

    def values(self, term: Term) -> list[arb]:
        """The value at each point. Terms met in one search share most of their parts, so each part's are kept."""
        if term not in self._values:
            self._values[term] = self._column(term)
        return self._values[term]

    def _column(self, term: Term) -> list[arb]:
        if term.name:
            return [point[self.variables.index(term)] for point in self.points]
        if not term.variables:
            return [ground_value(term)] * len(self.points)
        first, *others = map(self.values, term.args)
        if term.op not in ("add", "mul"):
            return list(map(_OPERATIONS[term.op], first, *others))
        for other in others:
            first = list(map(_OPERATIONS[term.op], first, other))
        return first

    def signs(self, term: Term) -> set[int]:
        """The signs seen."""
        if term not in self._signs:
            seen = set()
            for value, plain in zip(self.values(term), self._plain, strict=True):
                found = balls.sign(value)
                if found is not None or (plain and value.rad() < 1e-30):
                    seen.add(found or 0)
            self._signs[term] = seen
        return self._signs[term]

    def direction(self, term: Term) -> int:
        """1 if the term seems never negative, -1 if never positive, and 0 if it changes sign."""
        signs = self.signs(term)
        return 1 if -1 not in signs else -1 if 1 not in signs else 0

    def allows(self, relation: Term) -> bool:
        return self.signs(difference(relation)) <= RELATIONS[relation.op]

    def is_defined(self, term: Term, share: float = 0.8) -> bool:
        """Nearly everywhere: far out, a ball may overflow."""
        return sum(value.is_finite() for value in self.values(term)) >= share * len(self.points)

    def vanishes(self, term: Term) -> bool:
        return self.signs(term) <= {0} and self.is_defined(term)

    def shuffled(self, parts: Sequence[Term]) -> Evidence:
        """The same points, at which each of some terms takes the value that it has at another."""
        other, random = Evidence(self.variables, self.points), Random(0)
        other._values = {part: random.sample(self.values(part), len(self.points)) for part in parts}
        return other

    def where(self, *relations: Term, most: int | None = None) -> Evidence:
        """The points that don't break the relations. Equalities were sampled in floats, and are let through."""
        inequalities = [relation for relation in relations if relation.op != "=="]
        gaps = compile_terms([difference(r) for r in inequalities], self.variables, _OPERATIONS, arb)
        wanted = [RELATIONS[relation.op] for relation in inequalities]
        kept = (
            point
            for point in self.points
            if all(g.is_finite() and (balls.sign(g) or 0) in w for g, w in zip(gaps(*point), wanted, strict=True))
        )
        return Evidence(self.variables, list(islice(kept, most)))


@lru_cache(maxsize=256)
def scatter(ranges: tuple[tuple[Interval, bool], ...], count: int) -> list[Point]:
    """Seeded points of a block, given each coordinate's range and whether it is whole. Many share coordinates."""
    random, points = Random(0), []
    columns = []
    for interval, integer in ranges:
        low, high = (None if end[0] else arb(end[1]) for end in interval)
        wide = grid(low, high, integer=integer)
        plain = [arb(x) for x in (0, 1, 2, 3, 0.5, 0.25, 0.75, -1, -2) if not integer or x == int(x)]
        plain = [x for x in plain if not ((low is not None and x < low) or (high is not None and x > high))]
        near = sorted(wide, key=lambda x: abs(x.mid()))[: 2 * len(wide) // 3] if low is None or high is None else wide
        columns.append(([*plain, *(end for end in (low, high) if end is not None)], near, wide))
    for _ in range(count):
        kinds = random.choice(((0,), (0, 1), (1,), (1,), (1, 2), (0, 1, 2)))
        points.append(tuple(random.choice(column[random.choice(kinds)]) for column in columns))
    return points


def grid(low: arb | None, high: arb | None, *, integer: bool, halvings: int = 0) -> list[arb]:
    """Increasing points of a closed interval, crowding towards its ends. None is an infinite end."""
    if low is not None and high is not None:
        near = [arb(2) ** -k for k in (40, 30, 22, 16, 12, 10, 8, 7, 6)]
        shares = [*near, *(arb(k) / 32 for k in range(1, 32)), *(1 - share for share in reversed(near))]
        points = [low, *(low + share * (high - low) for share in shares), high]
    else:
        steps = [arb(2) ** k for k in (-40, -30, -22, -16, -12, -9, -7, -5, -4, -3)]
        steps += [arb(k) / 4 for k in (1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 64, 96, 128)]
        steps += [arb(2) ** k for k in (6, 7, 8, 10, 12, 15, 20, 26, 33, 40, 60)]
        start = low if low is not None else high if high is not None else arb(0)
        scale = (abs(start) / 8).max(arb(1)).mid()
        points = [start - step * scale for step in reversed(steps)] if low is None else []
        points += [start, *(start + step * scale for step in steps if high is None)]
    for _ in range(halvings):
        points = [*(point for a, b in pairwise(points) for point in (a, (a + b) / 2)), points[-1]]
    if integer:
        return [arb(whole) for whole in sorted({point.mid().floor().fmpq() for point in points})]
    return points
