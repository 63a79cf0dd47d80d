"""Evaluating points on behalf of a search, which ends as soon as the kernel finds the statement to fail at one."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import islice, takewhile
from random import Random

from flint import fmpq

from symbounds.kernel.terms import Statement, Term, number
from symbounds.refuter.counterexamples import Counterexample, PointChecker, assignment_at
from symbounds.refuter.trail import Trail
from symbounds.sampling.charts import Chart
from symbounds.sampling.places import beside
from symbounds.sampling.points import Sampler
from symbounds.sampling.probe import Meter, Point, Probe, Reading, State
from symbounds.sampling.roots import roots
from symbounds.sampling.simple_numbers import approximate, rational

Readings = list[tuple[Point, Reading]]
_DOMAIN_POINTS = 30
_PROBES_KEPT = 500


class CounterexampleFound(Exception):
    def __init__(self, failing: Counterexample) -> None:
        self.failing = failing


class Candidates:
    def __init__(self, statement: Statement) -> None:
        self.meter = Meter()
        self.checker = PointChecker(statement, self.meter)
        self.random = Random(0)
        self.inside: list[tuple[Chart, Point]] = []  # the first points that seemed to be in the domain
        self.trail = Trail()
        self._probes: dict[object, Probe] = {}

    def probe(self, chart: Chart, relation: Term) -> Probe:
        key = (chart.free, chart.hypotheses, tuple(chart.solved.items()), relation)
        probe = self._probes.get(key) or Probe(chart, relation, self.meter)
        if len(self._probes) < _PROBES_KEPT:
            self._probes[key] = probe
        return probe

    def samples(self, chart: Chart, count: int) -> list[Point]:
        sampler = Sampler(chart, self.random.getrandbits(32))
        drawn = takewhile(lambda _: sampler.moves < 100 + 2 * count * len(chart.free), sampler.points())
        points = [tuple(map(rational, point)) for point in islice(drawn, count)]
        self.meter.spend(300 + sampler.moves * (8 + 3 * len(chart.hypotheses)))
        return points

    def evaluate(self, probe: Probe, point: Point, scale: int = 0) -> Reading:
        reading = probe.read(point, scale)
        if reading.state is not State.OUTSIDE and len(self.inside) < _DOMAIN_POINTS:
            self.inside.append((probe.chart, point))
        if reading.state in (State.FAILS, State.SUSPECT) and (failing := self.checker.failing(probe, point)):
            raise CounterexampleFound(failing)
        if reading.state is not State.OUTSIDE and probe.original in self.checker.statement.conclusions:
            self._note(probe, point, reading)
        return reading

    def _note(self, probe: Probe, point: Point, reading: Reading) -> None:
        self.trail.count([(probe.chart.free, *probe.chart.solved.values(), str(point))])
        if reading.state is State.HOLDS:
            margin = reading.values[0].mid() if reading.values[0] > 0 else 0.0
            if margin < self.trail.least:
                self.trail.least, self.trail.closest = margin, partial(assignment_at, probe.chart, point)

    def evaluate_all(self, probe: Probe, points: Iterable[Point]) -> Readings:
        """Those of the points that lie in the domain, with their readings."""
        seen = [(point, self.evaluate(probe, point)) for point in points]
        return [(point, reading) for point, reading in seen if reading.state is not State.OUTSIDE]

    def visit_zeros(self, probe: Probe, terms: Iterable[Term], start: Point, depths: tuple[int, ...]) -> Readings:
        """Move one coordinate of the start to where a term vanishes, and to either side of there."""
        seen: Readings = []
        done: set[tuple[Term, Term]] = set()
        for term in terms:
            for name in (name for name in probe.chart.free if name in term.variables):
                self.meter.spend(10 * min(term.size, 500))
                for root in roots(term, name):
                    if (name, root) not in done:
                        done.add((name, root))
                        seen += self._visit_root(probe, name, root, start, depths)
        return seen

    def _visit_root(self, probe: Probe, name: Term, root: Term, start: Point, depths: tuple[int, ...]) -> Readings:
        self.meter.spend(40 + 10 * root.size)
        place, integer = probe.chart.free.index(name), name.op == "int"
        others = dict(zip(probe.chart.free, map(number, start), strict=True))
        found = approximate(root, others, 128 + 4 * max(depths, default=0))
        value, exact = found or (fmpq(0), False)
        values = [value] if exact and not integer else []
        values += beside(value, integer, depths) if found else []
        seen = self.evaluate_all(probe, ((*start[:place], each, *start[place + 1 :]) for each in values))
        if found and not exact and not integer:
            on_root = self.probe(probe.chart.with_solution(name, root), probe.original)
            self.evaluate(on_root, start[:place] + start[place + 1 :])
        return seen
