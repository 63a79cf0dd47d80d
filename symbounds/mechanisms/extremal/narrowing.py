"""Narrow the bracket on the worst case, by column generation, until it is tight or time is up."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Sequence

import numpy as np
from flint import arb

from symbounds.kernel.balls import working_precision
from symbounds.mechanisms.extremal.brackets import BITS, Levels, lower_end, upper_end
from symbounds.mechanisms.extremal.programs import Offer, Programs, Solution
from symbounds.mechanisms.extremal.symmetry import Column, Floats, Space
from symbounds.support.progress import Progress

_TIGHT = 1e-11  # a relative width that the solver's tolerances can't improve on
_COLUMNS_A_ROUND = 6


class Bracket:
    """The best mechanism and the best upper bound that have been confirmed so far."""

    def __init__(self, space: Space, eps: arb) -> None:
        self.space = space
        with working_precision(BITS):
            self.levels, self.upper = Levels(eps, space.N), (eps * space.N).upper()
            self.design = lower_end(space, self.levels, space.cones[:1], np.ones(1))

    def try_weights(self, columns: Sequence[Column], weights: Floats) -> None:
        if weights.max() > 0:
            with working_precision(BITS):
                design = lower_end(self.space, self.levels, columns[: len(weights)], weights)
                if design.leakage > self.design.leakage:
                    self.design = design

    def try_prices(self, prices: Floats, flows: Sequence[Floats] = ()) -> None:
        if prices.max() > 0:
            with working_precision(BITS):
                upper = upper_end(self.space, self.levels, prices, flows)
                if upper is not None and upper < self.upper:
                    self.upper = upper.upper()

    def is_tight(self) -> bool:
        with working_precision(BITS):
            return bool(self.upper - self.design.leakage < _TIGHT * self.upper)


def narrow(space: Space, eps: arb, timeout: float, progress: Progress) -> Bracket:
    bracket, started = Bracket(space, eps), time.monotonic()
    programs = Programs(space, bracket.levels, started + timeout)
    balanced = programs.balanced()
    bracket.try_weights(space.cones, balanced)
    bracket.try_prices(balanced)
    relaxed = None if bracket.is_tight() else programs.relaxed(balanced)
    if relaxed is None:
        return bracket
    bracket.try_weights(space.cones, relaxed.weights)
    bracket.try_prices(relaxed.prices)
    best = solution = None if bracket.is_tight() else programs.completed()
    queue = deque(np.argsort(-relaxed.weights, kind="stable").tolist())
    while solution is not None and solution.value < relaxed.value * (1 - _TIGHT / 10):
        progress(int(time.monotonic() - started), int(timeout))
        solution = _improved(programs, bracket, solution, queue)
        best = solution or best
    if best is not None:
        bracket.try_weights(programs.columns, best.weights)
    return bracket


def _improved(programs: Programs, bracket: Bracket, solution: Solution, queue: deque[int]) -> Solution | None:
    """Add columns that cost less than they bring. If no orbit has one, the prices are a dual solution."""
    known = {column.depth.tobytes() for column in programs.columns}

    def is_worth_adding(offer: Offer) -> bool:
        return offer.cost < 1 - _TIGHT / 10 and offer.column.depth.tobytes() not in known

    columns = [offer.column for offer in programs.nearby(solution) if is_worth_adding(offer)]
    if len(columns) >= _COLUMNS_A_ROUND:
        return programs.extended(columns)
    flows: dict[int, Floats] = {}
    while len(flows) < len(queue) and len(columns) < _COLUMNS_A_ROUND:
        orbit = queue[0]
        queue.rotate(-1)
        offer = programs.cheapest(orbit, solution.prices)
        if offer is None:
            return None
        flows[orbit] = offer.flow
        if is_worth_adding(offer):
            columns.append(offer.column)
    if columns:
        return programs.extended(columns)
    bracket.try_prices(solution.prices, [flows[orbit] for orbit in sorted(flows)])
    return None
