"""Putting a suspect point to the kernel, and shrinking one that fails to the simplest that can be found."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Literal

from symbounds.kernel.errors import SymboundsError, UndefinedError
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.terms import RELATIONS, Statement, Term, is_integer, number, rewrite, substitute
from symbounds.sampling.charts import Chart
from symbounds.sampling.places import simple_grid
from symbounds.sampling.probe import Meter, Point, Probe, State
from symbounds.sampling.simple_numbers import (
    approximate,
    closed_form,
    complexity,
    exponent_of,
    roundings,
    simple_numbers,
    simpler_neighbours,
)

Assignment = Mapping[Term, Term]
_DIGITS = (0, 1, 2, 3, 4, 6, 9, 13, 18, 25, 35, 50, 80, 130, 220, 400)


@dataclass(frozen=True)
class Counterexample:
    """A point of a probe's chart at which the kernel finds the statement false, or without a value."""

    probe: Probe
    point: Point
    assignment: Assignment
    verdict: Literal["refuted", "undefined"]

    @property
    def cost(self) -> tuple[int, float]:
        """Rational before closed forms, then short before long."""
        values = self.assignment.values()
        written = sum(value.size for value in values if value.op != "num")
        rationals = [value.value for value in values if value.op == "num"] + (list(self.point) if written else [])
        return written, sum(map(complexity, rationals))


def _tidy(term: Term) -> Term:
    found = None if term.op in RELATIONS or not term.args else approximate(term, {}, 64)
    return number(found[0]) if found is not None and found[1] else term


def assignment_at(chart: Chart, point: Point) -> dict[Term, Term]:
    free = dict(zip(chart.free, map(number, point), strict=True))
    return free | {name: rewrite(substitute(term, free), _tidy) for name, term in chart.solved.items()}


class PointChecker:
    def __init__(self, statement: Statement, meter: Meter) -> None:
        self.statement, self.meter = statement, meter
        self._cost = 200 + 20 * sum(term.size for term in statement.hypotheses + statement.conclusions)

    def failing(self, probe: Probe, point: Point, assignment: Assignment | None = None) -> Counterexample | None:
        assignment = assignment or assignment_at(probe.chart, point)
        assignment = {name: assignment[name] for name in self.statement.variables}
        if not self.in_domain(assignment):
            return None
        broken = False
        for conclusion in self.statement.conclusions:
            try:
                broken |= not holds(conclusion, assignment, max_bits=self.meter.max_bits)
            except UndefinedError:
                return Counterexample(probe, point, assignment, "undefined")
            except SymboundsError:
                self.meter.spend(self._cost * self.meter.max_bits / 1024)
        return Counterexample(probe, point, assignment, "refuted") if broken else None

    def in_domain(self, assignment: Assignment) -> bool:
        self.meter.spend(self._cost)
        try:
            for name, value in assignment.items():
                if value.op != "num":
                    evaluate(value, {}, self.meter.max_bits)
                if name.op == "int" and not is_integer(value):
                    return False
            return all(holds(term, assignment, max_bits=self.meter.max_bits) for term in self.statement.hypotheses)
        except SymboundsError:
            return False


class Shrinker:
    """Holds the simplest failing point so far, so that running out of work loses nothing."""

    def __init__(self, checker: PointChecker, failing: Counterexample) -> None:
        self.checker, self.best = checker, failing

    def shrink(self, whole_domain: Sequence[Probe]) -> None:
        found = self.best
        for probe in whole_domain:
            if probe is not found.probe and (lifted := self._first(probe, self._near(probe.chart))):
                self._shrink(lifted)
        self._shrink(found)
        for probe in whole_domain:
            if self.best.probe not in whole_domain and (lifted := self._first(probe, self._near(probe.chart))):
                self._shrink(lifted)
            if simpler := self._first(probe, self._simpler_grid(probe.chart)):
                self._shrink(simpler)
        if self.best.cost[0]:
            self._shorten_closed_forms()

    def _first(self, probe: Probe, points: Iterator[Point]) -> Counterexample | None:
        for point in points:
            if probe.read(point).state in (State.FAILS, State.SUSPECT):
                found = self.checker.failing(probe, point)
                if found is not None and self.best.verdict in ("refuted", found.verdict):
                    self.best = min(self.best, found, key=lambda failing: failing.cost)
                    return found
        return None

    def _shrink(self, failing: Counterexample) -> None:
        probe = failing.probe
        failing = self._first(probe, _rounded_together(probe.chart, failing.point)) or failing
        settled = place = 0
        while settled < len(failing.point):
            simpler = self._first(probe, _simpler_at(probe.chart, failing.point, place))
            if simpler is None:
                settled, place = settled + 1, (place + 1) % len(failing.point)
            else:
                settled, failing = 0, simpler

    def _near(self, chart: Chart) -> Iterator[Point]:
        """Rational points of another chart around the best point."""
        found = [approximate(self.best.assignment[name], {}, 1400) for name in chart.free]
        values = [value for value in found if value is not None]
        for digits in _DIGITS if len(values) == len(found) else ():
            yield from islice(product(*([value] if exact else roundings(value, digits) for value, exact in values)), 8)

    def _simpler_grid(self, chart: Chart) -> Iterator[Point]:
        """Shrinking keeps to one failing region. Another may hold a simpler point, or a rational one."""
        written, length = self.best.cost
        size = len(chart.free)
        for point in simple_grid(chart, min(400 * size**2, 1500)) if written or length > size else ():
            if written and chart.solved:
                self.checker.meter.spend(100)
                if all(term.op == "num" for term in assignment_at(chart, point).values()):
                    yield point
            elif written or _length(point) < length:
                yield point

    def _shorten_closed_forms(self) -> None:
        for name, term in self.best.assignment.items():
            near = None if term.op == "num" else approximate(term, {}, 128)
            form = closed_form(near[0]) if near else None
            if form is not None and form.size < term.size:
                best = self.best
                self.best = self.checker.failing(best.probe, best.point, {**best.assignment, name: form}) or best


def _rounded_together(chart: Chart, point: Point) -> Iterator[Point]:
    """All coordinates rounded at once; also after scaling them, since many claims are homogeneous."""
    versions = [point]
    if len(point) > 1 and (unit := min((abs(value) for value in point if value != 0), default=None)) is not None:
        versions += [tuple(value * multiple / unit for value in point) for multiple in (1, 2, 3, 5, 10)]
    for digits in _DIGITS:
        options = [tuple(roundings(value, digits)[0] for value in version) for version in versions]
        for rounded in sorted(options, key=_length):
            whole = all(name.op == "real" or value.q == 1 for name, value in zip(chart.free, rounded, strict=True))
            if whole and _length(rounded) < _length(point):
                yield rounded


def _length(point: Point) -> float:
    return sum(map(complexity, point))


def _simpler_at(chart: Chart, point: Point, place: int) -> Iterator[Point]:
    value, integer = point[place], chart.free[place].op == "int"
    ordinary = abs(exponent_of(value)) < 6
    options = {*simple_numbers(integer)[: 120 if ordinary else 12], *simpler_neighbours(value), *point, -value}
    ranked = sorted((complexity(option), option) for option in options if option.q == 1 or not integer)
    limit = complexity(value)
    for cost, option in ranked:
        if cost < limit:
            yield (*point[:place], option, *point[place + 1 :])
