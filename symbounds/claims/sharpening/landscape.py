"""Where a claim asks the most of its constant: at a point found by descent, or exactly, in the limit along a path."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product

from flint import arb, fmpq

from symbounds.claims.sharpening.thresholds import Threshold
from symbounds.extremes.expansions import EFFORT, FAILURES, ORDERS, Expander, Limit
from symbounds.extremes.scales import tidy
from symbounds.kernel.balls import working_precision
from symbounds.kernel.effort import at_most
from symbounds.kernel.points import holds
from symbounds.kernel.terms import ONE, ZERO, Term, apply, number, substitute, variable
from symbounds.numerics.compiled import Formula, size_in_bits
from symbounds.numerics.folding import add
from symbounds.refuter.descent import Axis, descend
from symbounds.sampling.charts import Chart, boundaries
from symbounds.sampling.points import sample_domain
from symbounds.sampling.simple_numbers import approximate, closed_form, convergents, rational

Point = Mapping[Term, Term]

STEP = variable("u′")  # a path's parameter, which falls to 0; no claim can use this name
_NEAR_END = fmpq(1, 2**50)
_SIMPLE = [number(value) for value in (0, 1, fmpq(1, 2), 2, -1)]
_SAMPLES, _DESCENTS, _STEPS = 60, 4, 500
_PATHS, _EXPANDED = 1200, 10
_LARGEST = fmpq(2) ** 2000


@dataclass(frozen=True)
class Approach:
    """Along the path, on which the conditions hold, side*threshold tends to ``limit``: nothing less can do."""

    limit: Limit
    path: Point


class Landscape:
    """The height is side*threshold, over one chart of the claim's domain."""

    def __init__(self, threshold: Threshold, chart: Chart) -> None:
        self.chart = chart
        self.term = substitute(threshold.term if threshold.side > 0 else -threshold.term, chart.solved)
        self.conditions = (*chart.hypotheses, *(substitute(need, chart.solved) for need in threshold.needs))
        self._formula = Formula(self.term)

    def height(self, point: Point) -> fmpq | None:
        """Good to about 30 digits; None outside the domain."""
        spare = 3 * size_in_bits(point)
        with suppress(*FAILURES), at_most(EFFORT // 10):
            if all(holds(condition, point, 1024 + spare) for condition in self.conditions):
                for bits in (192 + spare // 3, 1024 + spare):
                    with working_precision(bits):
                        ball = arb(self._formula.enclose(point))
                        if ball.is_finite() and ball.rel_accuracy_bits() > 105:
                            size = abs(ball)
                            if size > _LARGEST:
                                return _LARGEST if ball > 0 else -_LARGEST
                            return fmpq(0) if size < 1 / _LARGEST else ball.mid().fmpq()
        return None

    def whole(self, point: Point) -> dict[Term, Term]:
        """With the variables that the chart has solved for."""
        return {**point, **{name: substitute(term, point) for name, term in self.chart.solved.items()}}

    def near_end(self, path: Point, step: fmpq = _NEAR_END) -> Point:
        return {name: _at(path[name], step) for name in self.chart.free}

    def summits(self, witness: Point) -> list[tuple[fmpq, Point]]:
        """High points with their heights, the highest first."""
        free = self.chart.free
        samples = sample_domain(self.conditions, free, _SAMPLES) if free else []
        starts = [dict(zip(free, (number(rational(value)) for value in each), strict=True)) for each in samples]
        ranked = self._ranked([{name: witness[name] for name in free}, *starts])
        chosen = [*ranked[: _DESCENTS - 1], *ranked[len(ranked) // 2 :][:1]]
        found = self._ranked([self._climbed(start, free, turn % 2 == 0) for turn, (_, start) in enumerate(chosen)])
        for _, top in found[:1]:
            found += self._ranked([self._polished(self._climbed(top, free, scaling=False))])
            # A claim that is the same at every scale is highest along a line, and simplest where a coordinate is 1.
            for name in free[:2] if len(free) > 1 and all(part.op == "real" for part in free) else ():
                if top[name].op == "num" and top[name].value != 0:
                    start = {other: tidy(value / top[name]) for other, value in top.items()}
                    others = [other for other in free if other is not name]
                    found += self._ranked([self._polished(self._climbed(start, others, scaling=False))])
        return sorted([*found, *ranked[:1]], key=lambda pair: -pair[0])

    def _ranked(self, points: Sequence[Point]) -> list[tuple[fmpq, Point]]:
        pairs = [(height, point) for point in points if (height := self.height(point)) is not None]
        return sorted(pairs, key=lambda pair: -pair[0])

    def _climbed(self, start: Point, names: Sequence[Term], scaling: bool) -> Point:
        names = [name for name in names if start[name].op == "num"]
        first, steps = self.height(start), iter(range(_STEPS * len(names)))
        if first is None or not names:
            return start

        def moved(values: Sequence[fmpq]) -> Point:
            return {**start, **dict(zip(names, map(number, values), strict=True))}

        def depth(values: Sequence[fmpq]) -> float:
            height = self.height(moved(values))
            return math.inf if height is None else -1000 * float(arb(height / (abs(first) or 1)).asinh())

        axes = [self._axis(name, start, scaling) for name in names]
        return moved(descend(depth, axes, lambda: next(steps, None) is not None)[0])

    def _axis(self, name: Term, start: Point, scaling: bool) -> Axis:
        value = start[name].value
        ends = (approximate(end, start, 64) for end in (ZERO, *boundaries(self.chart.own_hypotheses(name), name)))
        nearest = min((end[0] for end in ends if end and end[0] != value), key=lambda e: abs(e - value), default=None)
        size = fmpq(1) if nearest is None else value - nearest
        if name.op == "int" and abs(size) < 4:
            return Axis(value, fmpq(2), integer=True)
        return Axis(value, size, name.op == "int", nearest if scaling else None)

    def _polished(self, point: Point) -> Point:
        """Newton's method, a coordinate at a time, so that a place has digits enough to be recognised."""
        for name in [name for name in point if name.op == "real" and point[name].op == "num"] * 3:
            value = point[name].value
            step = value / 2**24
            left, middle, right = (self.height({**point, name: number(value + k * step)}) for k in (-1, 0, 1))
            if left is not None and middle is not None and right is not None and left + right < 2 * middle:
                shift = step * (right - left) / (2 * (2 * middle - left - right))
                better = {**point, name: number(rational(float(arb(value + shift))))} if abs(value) < 10**300 else point
                point = better if (height := self.height(better)) is not None and height >= middle else point
        return point

    def approach(self, summits: Sequence[Point]) -> Approach | None:
        """The greatest limit along simple paths, and along paths to what the summits seem to be near."""
        paths = [path for summit in summits for path in self._paths([self._near(summit, x) for x in self.chart.free])]
        paths += self._paths([self._simple(name) for name in self.chart.free])
        scored = []
        for path in {tuple(path.values()): path for path in paths}.values():
            height = self.height(self.near_end(path))
            if height is not None:
                scored.append((-float(f"{float(arb(height)):.9g}"), sum(term.size for term in path.values()), path))
        best: Approach | None = None
        for _, _, path in sorted(scored, key=lambda entry: entry[:2])[:_EXPANDED]:
            limit = self._limit(path)
            if limit == math.inf:
                return Approach(math.inf, self.whole(path))
            with suppress(*FAILURES):
                if isinstance(limit, Term) and (best is None or holds(apply(">", limit, _term(best.limit)), {})):
                    best = Approach(limit, self.whole(path))
        return best

    def _paths(self, options: Sequence[Sequence[Term]]) -> Iterator[Point]:
        """An option may be a term in the other variables, if theirs are not."""
        chooser = random.Random(0)
        drawn = ([chooser.choice(each) for each in options] for _ in range(_PATHS))
        for choice in product(*options) if math.prod(map(len, options)) <= _PATHS else drawn:
            path = dict(zip(self.chart.free, choice, strict=True))
            path = {name: substitute(term, path) for name, term in path.items()}
            if all(term.variables <= {STEP} for term in path.values()):
                yield path

    def _simple(self, name: Term) -> list[Term]:
        places = dict.fromkeys([*_SIMPLE, *boundaries(self.conditions, name)[:6]])
        if name.op == "int":
            whole = (place for place in places if place.op == "num" and place.value.q == 1)
            return [*dict.fromkeys(number(end.value + k) for end in whole for k in (0, 1, -1)), ONE / STEP, -ONE / STEP]
        return [*(term for place in places for term in _towards(place, [STEP])), ONE / STEP, -ONE / STEP]

    def _near(self, summit: Point, name: Term) -> list[Term]:
        place = summit[name]
        if place.op != "num":
            return [place]
        value = place.value
        far = [number(1 if value > 0 else -1) / step for step in (STEP, STEP**2)] if abs(value) > 1000 else []
        if name.op == "int":
            return [place, *far]
        close = (near for near in islice(convergents(value), 6) if near.q <= 100 and abs(near - value) < fmpq(1, 300))
        ends = [
            *map(number, islice(close, int(abs(value) < 10**9))),
            *([] if far or (form := closed_form(value)) is None else [form]),
        ]
        for end in boundaries(self.conditions, name):
            near = approximate(end, summit, 64)
            ends += [end] if near and abs(near[0] - value) < fmpq(1, 300) * (1 + abs(value)) else []
        return [*(term for end in dict.fromkeys(ends) for term in _towards(end, [STEP, STEP**2])), *far] or [ONE]

    def _limit(self, path: Point) -> Limit | None:
        for order in ORDERS:
            with suppress(*FAILURES), working_precision(256), at_most(EFFORT):
                expander = Expander(STEP, 1 / _NEAR_END, to_zero=True, order=order)
                if all(expander.truth(substitute(condition, path)) for condition in self.conditions):
                    limit = expander.of(substitute(self.term, path)).limit
                    if limit is not None:
                        return limit
        return None


def _towards(place: Term, steps: Sequence[Term]) -> list[Term]:
    return [place, *(add(place, signed) for step in steps for signed in (step, -step))]


def _at(term: Term, step: fmpq) -> Term:
    return tidy(substitute(term, {STEP: number(step)})) if term.variables else term


def _term(limit: Limit) -> Term:
    assert isinstance(limit, Term)
    return limit
