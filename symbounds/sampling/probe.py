"""A quick look at one relation at rational points of a chart, in ball arithmetic. The kernel has the last word."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from flint import arb, fmpq

from symbounds.kernel.balls import sign, working_precision
from symbounds.kernel.terms import ONE, RELATIONS, Term, apply, difference, substitute, subterms
from symbounds.numerics.floats import compile_terms
from symbounds.numerics.operations import BALL_OPERATIONS, COSTS
from symbounds.sampling.charts import Chart

Point = tuple[fmpq, ...]
_PRECISIONS = (128, 512, 2048, 8192)
_MAX_SCALES = 8
_TIE = arb(2) ** -64


class OutOfWork(Exception):
    """A search has used up what it was allowed."""


class Meter:
    """Counts work in units of roughly a microsecond, so that a search does the same on every machine."""

    def __init__(self) -> None:
        self.left, self.deadline, self.max_bits = 0.0, 0.0, 0

    def allow(self, work: float, deadline: float, max_bits: int | None = None) -> None:
        self.left, self.deadline, self.max_bits = work, deadline, max_bits or _PRECISIONS[-1]

    def spend(self, work: float) -> None:
        self.left -= work
        if self.left < 0 or time.monotonic() > self.deadline:
            raise OutOfWork


class State(Enum):
    OUTSIDE = auto()
    HOLDS = auto()
    FAILS = auto()
    SUSPECT = auto()  # a tie in a strict relation, or no value: only the kernel can tell


class Reading(NamedTuple):
    """``values`` holds the margin by which the relation is met, then the scales to measure it against."""

    state: State
    values: tuple[arb, ...] = ()
    blocked_by: Term | None = None  # the hypothesis that fails

    def height(self, scale: int) -> float:
        """The logarithm of the margin over one of the scales: what a descent makes small."""
        if self.state is not State.HOLDS or not self.values[0] > 0 or self.values[0].rel_accuracy_bits() < 20:
            return math.inf
        with working_precision(64):
            height = float((self.values[0] / abs(self.values[1 + scale])).log())
        return height if math.isfinite(height) else math.inf


class Probe:
    def __init__(self, chart: Chart, relation: Term, meter: Meter) -> None:
        self.chart, self.original, self.meter = chart, relation, meter
        self.relation = substitute(relation, chart.solved)
        self.strict = 0 not in RELATIONS[relation.op]
        self.scales = [substitute(scale, chart.solved) for scale in _scales(relation)]
        self._conditions = [*map(difference, chart.hypotheses), *chart.solved.values()]
        self._terms = [margin_of(self.relation), *self.scales]
        self._programs: dict[int, tuple[Callable[..., tuple[arb, ...]], ...]] = {}
        self.cost = sum(COSTS.get(part.op, 1) for part in subterms(*self._conditions, *self._terms))
        meter.spend(30 * self.cost)

    def read(self, point: Point, scale: int = 0) -> Reading:
        """Precision rises until the margin, and one of the scales, are known well enough."""
        reading = Reading(State.OUTSIDE)
        for bits in _PRECISIONS:
            if bits > self.meter.max_bits:
                break
            self.meter.spend(15 + self.cost * bits / 256)
            with working_precision(bits):
                reading, settled = self._read(point, scale, bits)
            if settled:
                break
        return reading

    def _read(self, point: Point, scale: int, bits: int) -> tuple[Reading, bool]:
        if bits not in self._programs:
            parts = (self._conditions, self._terms)
            self._programs[bits] = tuple(compile_terms(terms, self.chart.free, BALL_OPERATIONS, arb) for terms in parts)
        conditions, terms = self._programs[bits]
        balls = [arb(value) for value in point]
        outside, settled = self._outside(conditions(*balls))
        if outside is not None:
            return outside, settled
        values = terms(*balls)
        margin = values[0]
        if margin > 0:
            return Reading(State.HOLDS, values), min(
                margin.rel_accuracy_bits(), values[1 + scale].rel_accuracy_bits()
            ) > 40
        if margin < 0:
            return Reading(State.FAILS, values), settled or bits > _PRECISIONS[0]
        tied = margin.is_finite() and margin.rad() < _TIE
        return Reading(State.HOLDS if tied and not self.strict else State.SUSPECT, values), margin.is_zero()

    def _outside(self, gaps: tuple[arb, ...]) -> tuple[Reading | None, bool]:
        """A reading if the point is outside the domain, and whether that is certain. A near tie counts as a tie."""
        settled = True
        for hypothesis, gap in zip(self.chart.hypotheses, gaps, strict=False):
            found = sign(gap)
            if (found or 0) not in RELATIONS[hypothesis.op] or (found is None and not gap.is_finite()):
                return Reading(State.OUTSIDE, blocked_by=hypothesis), found is not None
            settled &= found is not None
        solved = gaps[len(self.chart.hypotheses) :]
        return (None, settled) if all(value.is_finite() for value in solved) else (Reading(State.OUTSIDE), False)


def margin_of(relation: Term) -> Term:
    gap = difference(relation)
    if relation.op in ("==", "!="):
        return apply("abs", gap) if relation.op == "!=" else -apply("abs", gap)
    return gap if relation.op in (">", ">=") else -gap


def _scales(relation: Term) -> list[Term]:
    """The sides and their summands. A claim that is nearly tight is so relative to one of these."""
    found, queue = {ONE: None}, list(relation.args)
    while queue and len(found) < _MAX_SCALES:
        term = queue.pop(0)
        if term.variables and term.op != "neg":
            found[term] = None
        if term.op in ("add", "neg"):
            queue += term.args[::-1]
    return list(found)
