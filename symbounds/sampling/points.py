"""Seeded points of a domain, in floats: its middle, its edges and its far reaches."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise
from random import Random

from symbounds.kernel.terms import RELATIONS, Term, difference
from symbounds.numerics.floats import FloatFunction, compile_float
from symbounds.sampling.charts import Chart, boundaries, charts

Point = tuple[float, ...]
_PATIENCE = 40  # draws in a row that bring nothing new, after which a domain counts as exhausted
_SIMPLE = (0.0, 1.0, 1.0, 2.0, 0.5, 3.0, -1.0, -1.0, -2.0, -0.5, 4.0, 0.25, 0.75, 1.5, 10.0, 0.1)
_SCAN = [sign * 4.0**power for sign in (-1, 1) for power in (-15, -8, -4, -2, -1, 0, 0.5, 1, 2, 4, 8, 15)]


def sample_domain(hypotheses: Sequence[Term], variables: Sequence[Term], count: int) -> list[Point]:
    """Up to ``count`` distinct points at which the hypotheses hold, the same ones in every run.

    Equalities hold only up to rounding. The list is empty if no point was found, which proves nothing.
    """
    return list(_sample_domain(tuple(hypotheses), tuple(variables), count))


@lru_cache(maxsize=256)
def _sample_domain(hypotheses: tuple[Term, ...], variables: tuple[Term, ...], count: int) -> tuple[Point, ...]:
    streams = [_whole_points(chart, variables) for chart in charts(hypotheses, variables)]
    found: dict[Point, None] = {}
    while streams and len(found) < count:
        stream = streams.pop(0)
        for point in islice(stream, 1):
            found[point] = None
            streams.append(stream)
    return tuple(found)


def _whole_points(chart: Chart, variables: tuple[Term, ...]) -> Iterator[Point]:
    coordinates = [compile_float(chart.solved.get(name, name), chart.free) for name in variables]
    misses = 0
    for point in Sampler(chart).points():
        whole = tuple(coordinate(*point) for coordinate in coordinates) if chart.solved else point
        if all(map(math.isfinite, whole)):
            misses = 0
            yield whole
        elif (misses := misses + 1) > _PATIENCE:
            return


@dataclass(frozen=True)
class _Constraint:
    relation: Term
    places: frozenset[int]
    gap: FloatFunction

    def holds(self, point: Sequence[float]) -> bool:
        gap = self.gap(*point)
        if self.relation.op == "==":
            return abs(gap) <= 1e-12
        return gap == gap and (gap > 0) - (gap < 0) in RELATIONS[self.relation.op]


class Sampler:
    """Draws a chart's free variables one at a time, each between the places where some hypothesis changes."""

    def __init__(self, chart: Chart, seed: int = 0) -> None:
        self.free = chart.free
        self.random = Random(seed)
        self.constraints = [
            _Constraint(
                relation,
                frozenset(place for place, name in enumerate(self.free) if name in relation.variables),
                compile_float(difference(relation), self.free),
            )
            for relation in chart.hypotheses
        ]
        self._roots: dict[tuple[Term, int], list[FloatFunction]] = {}
        self._fixed_cells: dict[int, list[tuple[float, float]]] = {}
        self.moves = 0
        self._found: list[Point] = []

    def contains(self, point: Sequence[float]) -> bool:
        return all(constraint.holds(point) for constraint in self.constraints)

    def points(self) -> Iterator[Point]:
        seen: set[Point] = set()
        misses = 0
        while misses < _PATIENCE:
            point = self._draw()
            if point is None or point in seen:
                misses += 1
                continue
            misses = 0
            seen.add(point)
            self._found.append(point)
            yield point

    def _draw(self) -> Point | None:
        # Half of the points keep every coordinate moderate, or few would when there are several.
        reach = self.random.choice((1, 1, 1, 3, 3, 8, 30, 300))
        point, placed = [1.0] * len(self.free), set[int]()
        order = self.random.sample(range(len(point)), len(point))
        for place in order:
            self._move(point, place, placed | {place}, reach)
            placed.add(place)
        if self._repair(point, reach):
            return tuple(point)
        if not self._found:
            return None
        point = list(self.random.choice(self._found))  # a thin domain: walk on from a point of it
        for place in order:
            self._move(point, place, placed, reach)
        return tuple(point) if self.contains(point) else None

    def _repair(self, point: list[float], reach: int) -> bool:
        """Move variables of broken hypotheses until none is broken."""
        for _ in range(len(point) * (1 if self._found else 4) + 1):
            broken = [constraint for constraint in self.constraints if not constraint.holds(point)]
            if not broken or not all(constraint.places for constraint in broken):
                return not broken
            mended = self.random.choice(broken)
            place = self.random.choice(sorted(mended.places))
            if not self._move(point, place, set(range(len(point))), reach):
                own = [other for other in self.constraints if other is mended or other.places == {place}]
                self._choose(point, place, own, self._cells(point, place, own), reach)
        return False

    def _move(self, point: list[float], place: int, placed: set[int], reach: int) -> bool:
        active = [each for each in self.constraints if place in each.places and each.places <= placed]
        own = [each for each in active if len(each.places) == 1]
        if place not in self._fixed_cells:
            self._fixed_cells[place] = self._cells(point, place, own)
        cells = self._fixed_cells[place] if len(own) == len(active) else self._cells(point, place, active)
        twins = [point[other] for other in sorted(placed - {place})]
        return self._choose(point, place, active, cells, reach, twins)

    def _choose(
        self,
        point: list[float],
        place: int,
        active: list[_Constraint],
        cells: list[tuple[float, float]],
        reach: int,
        twins: Sequence[float] = (),
    ) -> bool:
        self.moves += 1
        before = point[place]
        for _ in range(5 if cells else 0):
            low, high = self.random.choice(cells)
            value = self._near_twin(twins) if twins and self.random.random() < 0.15 else math.nan
            if not low <= value <= high:
                value = self._between(low, high, reach)
            point[place] = float(round(value)) if self.free[place].op == "int" and math.isfinite(value) else value
            if math.isfinite(value) and all(constraint.holds(point) for constraint in active):
                return True
        point[place] = before
        return False

    def _near_twin(self, twins: Sequence[float]) -> float:
        return self.random.choice(twins) * (1 + self.random.choice((0, 0, 0, 0.05, -0.05, 1e-3, -1e-3)))

    def _between(self, low: float, high: float, reach: int) -> float:
        kind = self.random.random()
        if low == high or (kind < 0.14 and math.isfinite(edge := self.random.choice((low, high)))):
            return low if low == high else edge
        if kind < 0.3 and low <= (simple := self.random.choice(_SIMPLE)) <= high:
            return simple
        size: float = 10 ** self.random.uniform(-reach, reach)
        if math.isfinite(high - low):
            share = self.random.random() if reach == 1 else min(size, 1 / size)
            if low < 0 < high and kind > 0.8:
                return share * self.random.choice((low, high))
            return low + share * (high - low) if self.random.random() < 0.6 else high - share * (high - low)
        if low < 0 < high and (kind > 0.6 or low == -high):
            signed = self.random.choice((size, -size))
            return signed if low < signed < high else -signed
        edge, inward = (low, 1) if math.isfinite(low) else (high, -1)
        return edge + inward * max(size * max(1, abs(edge)), 1e-13 * abs(edge))

    def _cells(self, point: list[float], place: int, active: list[_Constraint]) -> list[tuple[float, float]]:
        """The intervals of one coordinate, single points included, on which the active hypotheses seem to hold."""
        trial = list(point)
        edges = sorted({edge for each in active for edge in self._edges(each, trial, place) if math.isfinite(edge)})

        def holds(value: float) -> bool:
            trial[place] = value
            return all(constraint.holds(trial) for constraint in active)

        spans = list(pairwise([-math.inf, *edges, math.inf]))
        cells = [span for span in spans if holds(_inside(*span))]
        cells += [(edge, edge) for edge in edges if not any(edge in cell for cell in cells) and holds(edge)]
        return cells or ([] if edges else spans)

    def _edges(self, constraint: _Constraint, point: list[float], place: int) -> list[float]:
        key = (constraint.relation, place)
        if key not in self._roots:
            found = boundaries([constraint.relation], self.free[place])
            self._roots[key] = [compile_float(root, self.free) for root in found]
        edges = [root(*point) for root in self._roots[key]] or _crossings(constraint.gap, point, place)
        plain = any(side is self.free[place] for side in constraint.relation.args)
        return edges if plain else [*edges, 0.0]  # poles and the ends of logarithms are most often at 0


def _inside(low: float, high: float) -> float:
    if math.isinf(low):
        return 1.0 if math.isinf(high) else high - max(1, abs(high))
    return low + max(1, abs(low)) if math.isinf(high) else low / 2 + high / 2


def _crossings(function: FloatFunction, point: list[float], place: int) -> list[float]:
    """Where a function of one coordinate changes sign or stops being defined, by a scan and bisection."""

    def state(value: float) -> int:
        result = function(*point[:place], value, *point[place + 1 :])
        return 2 if math.isnan(result) else int(result > 0)

    found = []
    for (low, below), (high, above) in pairwise((value, state(value)) for value in sorted(_SCAN)):
        if below != above and low * high > 0:
            for _ in range(54):
                middle = (low + high) / 2
                low, high = (middle, high) if state(middle) == below else (low, middle)
            found.append(low)
    return found
