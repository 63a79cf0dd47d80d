"""One descent and what follows from it: going on along the edge that stopped it, or naming where the sides touch."""

from __future__ import annotations

from collections import Counter, deque
from itertools import islice

from flint import fmpq

from symbounds.kernel.terms import Term, number
from symbounds.refuter.candidates import Candidates, Readings
from symbounds.refuter.descent import Axis, descend
from symbounds.sampling.charts import Chart
from symbounds.sampling.places import edges, just_inside
from symbounds.sampling.probe import Point, Probe, State
from symbounds.sampling.simple_numbers import closed_form, convergents

_TOUCHING = 15  # a fall of the margin's logarithm that suggests that it goes to zero


def local_search(candidates: Candidates, probe: Probe, seen: Readings) -> None:
    """Descend from a good one of the points seen, measuring the margin against one of its scales."""
    random = candidates.random
    scale = 0 if random.random() < 0.2 else random.randrange(len(probe.scales))
    entrants = random.choices(seen, k=random.choice((1, 3, 10, 40)))
    start, _ = min(entrants, key=lambda entrant: entrant[1].height(scale))
    onward: tuple[Probe, Point] | None = (probe, start)
    while onward is not None:
        onward = _descend(candidates, *onward, scale)


def _descend(candidates: Candidates, probe: Probe, start: Point, scale: int) -> tuple[Probe, Point] | None:
    """Returns where to go on, with one variable fewer."""
    if not start:
        candidates.evaluate(probe, start)
        return None
    recent: deque[Term | None] = deque(maxlen=20 * len(start))

    def height(point: Point) -> float:
        candidates.meter.spend(15 + 10 * len(point))
        reading = candidates.evaluate(probe, point, scale)
        recent.append(reading.blocked_by)
        return reading.height(scale)

    # Most descents only slide to where the sides touch, so few are allowed to go deep.
    floor = candidates.meter.left - 60 * (50 + probe.cost) * len(start) ** 1.5 * candidates.random.choice(
        (1, 1, 2, 2, 3, 10)
    )
    lowest, fall = descend(height, _axes(candidates, probe.chart, start), lambda: candidates.meter.left > floor)
    if probe.strict and fall > _TOUCHING:
        _try_closed_forms(candidates, probe, lowest)
    if len(start) == 1:
        return None
    if probe.strict and fall > _TOUCHING and candidates.random.random() < 0.7:
        return _with_one_fixed(candidates, probe, candidates.random.choice((start, lowest)))
    for hypothesis, _ in Counter(blocker for blocker in recent if blocker is not None).most_common(1):
        pieces = probe.chart.where_zero(just_inside(hypothesis, candidates.random.choice((8, 40))))
        return _continued(candidates, probe, lowest, pieces)
    return None


def _with_one_fixed(candidates: Candidates, probe: Probe, point: Point) -> tuple[Probe, Point] | None:
    """The sides may touch along a curve: look for a point of it at which one coordinate is simple."""
    chart, place = probe.chart, candidates.random.randrange(len(point))
    near = [value for value in islice(convergents(point[place]), 4) if value.height_bits() < 12]
    return _continued(
        candidates, probe, point, [chart.with_solution(chart.free[place], number(value)) for value in near]
    )


def _continued(candidates: Candidates, probe: Probe, point: Point, pieces: list[Chart]) -> tuple[Probe, Point] | None:
    values = dict(zip(probe.chart.free, point, strict=True))
    for piece in pieces:
        onward, start = candidates.probe(piece, probe.original), tuple(values[name] for name in piece.free)
        if candidates.evaluate(onward, start).state is not State.OUTSIDE:
            return onward, start
    return None


def _axes(candidates: Candidates, chart: Chart, start: Point) -> list[Axis]:
    """Steps are either sums, which can change a sign, or factors, which can go far or creep up to an edge."""
    axes, scaling = [], candidates.random.random() < 0.6
    for name, value in zip(chart.free, start, strict=True):
        ends = [edge for edge in (fmpq(0), *edges(chart, name)) if edge != value]
        nearest = min(ends, key=lambda edge: abs(edge - value), default=None)
        size = fmpq(1) if nearest is None else (value - nearest) * candidates.random.choice((1, -1))
        if name.op == "int" and abs(size) < 4:
            axes.append(Axis(value, fmpq(2), integer=True))
        else:
            axes.append(Axis(value, size, name.op == "int", nearest if scaling else None))
    return axes


def _try_closed_forms(candidates: Candidates, probe: Probe, point: Point) -> None:
    chart = probe.chart
    for name, value in zip(probe.chart.free, point, strict=True):
        candidates.meter.spend(400)
        form = closed_form(value)
        if form is None:
            return
        chart = chart.with_solution(name, form)
    candidates.evaluate(candidates.probe(chart, probe.original), ())
