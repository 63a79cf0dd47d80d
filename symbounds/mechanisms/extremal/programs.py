"""The linear programs behind the worst case, in floats. Nothing here is believed: brackets.py checks it all."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import highspy
import numpy as np

from symbounds.mechanisms.extremal.brackets import Levels
from symbounds.mechanisms.extremal.symmetry import Column, Floats, Integers, Quotient, Space

_NEGLIGIBLE = 1e-12
_OPTIONS = {
    "output_flag": False,
    "presolve": "off",
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
    "small_matrix_value": _NEGLIGIBLE,
}
_PRIMAL_SIMPLEX = 4
# The local search: how many columns it starts from, how many types it may raise them at, and how often.
_STARTS, _SEEDS, _SEEDS_A_RAISE, _RAISES = 30, 100, 12, 6


class Solution(NamedTuple):
    weights: Floats
    prices: Floats
    value: float


class Offer(NamedTuple):
    """A column and its cost. If it is the cheapest with its peak, ``flow`` shows that."""

    column: Column
    cost: float
    flow: Floats


class Programs:
    """Maximise the total weight of some columns, where each orbit's rows sum to 1; and find columns worth adding."""

    def __init__(self, space: Space, levels: Levels, deadline: float) -> None:
        self.space, self.deadline = space, deadline
        self.height = np.array([float(height) for height in levels.height])
        self.q, self.give = float(levels.q), float(levels.give)
        self.columns = list(space.cones)
        self._size = len(self.columns)
        self._cones = self._averaged(self.columns)
        self._places = list(range(self._size))  # of the columns among the solver's variables
        self._master = _solver()

    def balanced(self) -> Floats:
        """Weights that make rows sum to 1 on the orbits that get any. If all do, they are optimal."""
        weights, kept = np.ones(self._size), np.arange(self._size)
        while len(kept):
            try:
                solved = np.linalg.solve(self._cones[np.ix_(kept, kept)].T, np.ones(len(kept)))
            except np.linalg.LinAlgError:
                solved = -np.ones(len(kept))
            if (solved > 0).all() and np.isfinite(solved).all():
                weights = np.zeros(self._size)
                weights[kept] = solved
                break
            kept = kept[(solved > 0) & np.isfinite(solved)]
        return weights

    def relaxed(self, start: Floats) -> Solution | None:
        """Let rows sum to less than 1. No other column can then beat a cone."""
        self._master.addRows(self._size, np.full(self._size, -np.inf), np.ones(self._size), 0, [], [], [])
        self._add(self._cones)
        basis, status = highspy.HighsBasis(), highspy.HighsBasisStatus
        basis.col_status = [status.kBasic if weight > 0 else status.kLower for weight in start]
        basis.row_status = [status.kUpper if weight > 0 else status.kBasic for weight in start]
        self._master.setBasis(basis)
        return self._solution()

    def completed(self) -> Solution | None:
        """Make rows sum to exactly 1, with one more output: any private column that is constant on orbits."""
        size, orbits, master = self._size, np.arange(self._size), self._master
        master.changeRowsBounds(size, orbits, np.ones(size), np.ones(size))
        master.addCols(size, np.zeros(size), np.zeros(size), np.full(size, np.inf), size, orbits, orbits, np.ones(size))
        master.addCols(1, [-1.0], [0.0], [np.inf], 0, [], [], [])
        heads, tails = self.space.orbits.heads, self.space.orbits.tails
        variables = np.column_stack([size + heads, size + tails, np.full(len(heads), 2 * size)])
        _add_rows(master, variables, [1, -self.q, self.give], 0)
        master.addRows(1, [0.0], [0.0], 2, [0], [size, 2 * size], [1.0, -1.0])  # it is guessed to mean orbit 0
        return self._solution()

    def extended(self, columns: Sequence[Column]) -> Solution | None:
        self._places += range(self._master.getNumCol(), self._master.getNumCol() + len(columns))
        self.columns += columns
        self._add(self._averaged(columns))
        self._master.setOptionValue("simplex_strategy", _PRIMAL_SIMPLEX)
        return self._solution()

    def nearby(self, solution: Solution) -> list[Offer]:
        """Columns in use, made cheaper by local search. Far quicker than ``cheapest``, but it proves nothing."""
        orbits = self.space.orbits
        prices = (solution.prices / orbits.sizes)[orbits.labels]
        seeds = np.argsort(prices, kind="stable")[: np.count_nonzero(prices < 0)]
        if not len(seeds):
            return []
        seeds = seeds[:: 1 + len(seeds) // _SEEDS]
        distances = np.array([self.space.distances(seed) for seed in seeds])
        used = np.flatnonzero(solution.weights > 0)
        stride = 1 + len(used) // _STARTS
        offers = []
        for place in used[len(self.columns) % stride :: stride]:
            orbit, depth = self.columns[place]
            for _ in range(_RAISES):
                raised = self._worth_raising(depth, prices, seeds, distances)
                if not raised.any():
                    break
                depth = depth - raised
            offers.append(Offer(Column(orbit, depth), float(prices @ self.height[depth]), np.zeros(0)))
        return offers

    def _worth_raising(self, depth: Integers, prices: Floats, seeds: Integers, distances: Integers) -> Any:
        """Raising a seed by one level drags along every type that hangs from it as steeply as privacy allows."""
        changes = prices * (self.height[np.maximum(depth - 1, 0)] - self.height[depth])
        dragged = (depth[seeds, None] + distances == depth) & (depth[seeds, None] > 0)
        raised = np.zeros(len(depth), dtype=bool)
        for seed in np.argsort(np.einsum("st,t->s", dragged, changes))[:_SEEDS_A_RAISE]:
            if changes[dragged[seed] & ~raised].sum() < 0:
                raised |= dragged[seed]
        return raised

    def cheapest(self, orbit: int, prices: Floats) -> Offer | None:
        view, orbits = self.space.seen_from(orbit), self.space.orbits
        deepest = self.space.cones[orbit].depth[view.members]
        costs = np.bincount(view.labels, (prices / orbits.sizes)[orbits.labels])
        solver = _solver()
        solver.addCols(len(costs), costs, self.height[deepest], np.ones(len(costs)), 0, [], [], [])
        _add_rows(solver, np.column_stack([view.heads, view.tails]), [1, -self.q], -self.give)
        if not self._run(solver):
            return None
        solution = solver.getSolution()
        depth = self._depths(np.array(solution.col_value), deepest, view)
        cost = float(costs @ self.height[depth])
        return Offer(Column(orbit, depth[view.labels]), cost, np.array(solution.row_dual))

    def _depths(self, heights: Floats, deepest: Integers, view: Quotient) -> Integers:
        """The nearest level of each height, raised where needed to differ by at most 1 between neighbours."""
        nearest = np.searchsorted(-(self.height[1:] + self.height[:-1]) / 2, -heights)
        depth, before = np.minimum(nearest, deepest), None
        while before is None or (depth != before).any():
            before = depth.copy()
            np.minimum.at(depth, view.heads, before[view.tails] + 1)
        return depth.astype(np.int16)

    def _averaged(self, columns: Sequence[Column]) -> Floats:
        orbits = self.space.orbits
        return np.array([np.bincount(orbits.labels, self.height[column.depth]) / orbits.sizes for column in columns])

    def _add(self, averaged: Floats) -> None:
        columns, rows = np.nonzero(averaged > _NEGLIGIBLE)
        count = len(averaged)
        starts = np.searchsorted(columns, np.arange(count))
        bounds = np.zeros(count), np.full(count, np.inf)
        self._master.addCols(count, -np.ones(count), *bounds, len(rows), starts, rows, averaged[columns, rows])

    def _solution(self) -> Solution | None:
        if not self._run(self._master):
            return None
        solution = self._master.getSolution()
        weights, prices = np.array(solution.col_value)[self._places], -np.array(solution.row_dual[: self._size])
        return Solution(weights, prices, -self._master.getObjectiveValue())

    def _run(self, solver: Any) -> bool:
        left = self.deadline - time.monotonic()
        if left <= 0:
            return False
        solver.setOptionValue("time_limit", solver.getRunTime() + left)
        solver.run()
        return bool(solver.getModelStatus() == highspy.HighsModelStatus.kOptimal)


def _solver() -> Any:
    solver = highspy.Highs()
    for option, value in _OPTIONS.items():
        solver.setOptionValue(option, value)
    return solver


def _add_rows(solver: Any, variables: Integers, factors: Sequence[float], least: float) -> None:
    """For each row of ``variables``: their sum, times ``factors``, is at least ``least``."""
    count, width = variables.shape
    bounds = np.full(count, float(least)), np.full(count, np.inf)
    solver.addRows(count, *bounds, variables.size, width * np.arange(count), variables.ravel(), np.tile(factors, count))
