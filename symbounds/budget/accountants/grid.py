"""Composition of any releases, by the distribution of their summed privacy loss. ``layers.py`` has the argument.

The grid depends on the releases alone, never on the ε or δ that is asked for, so its answers lie on one falling curve.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import pairwise

import numpy as np
from flint import arb, fmpq

from symbounds.budget.accountants.interface import Pair, Runs
from symbounds.budget.accountants.layers import (
    REACH,
    Floats,
    Grid,
    Layer,
    centre_and_exponent,
    float_above,
    float_below,
)
from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import LimitError

MAX_RUNS = 10**11  # the bound on rounding grows with the count, and is near 1% of δ here
MAX_LOSS_EXPONENT = 50
_HEAVY = 0.03  # a point of an outline with this share of the weight is treated as an atom


class Bounds:
    """Bounds on the δ that one order of the neighbours needs at each ε ≥ 0, and on the ε at each δ."""

    def __init__(self, runs: Runs, fineness: int) -> None:
        if sum(count for _, count in runs) > MAX_RUNS:
            raise LimitError(f"the count is past the grid's limit of {MAX_RUNS:,}")
        grid = _composed([(_discretised(pair, fineness), count) for pair, count in runs])
        losses, masses = grid.points()
        order = np.argsort(-losses, kind="stable")
        order = order[(losses[order] > 0) & (masses[:, order].sum(axis=0) > 0)]
        losses, (upper, lower) = losses[order], masses[:, order]
        self._losses: list[float] = [*losses.tolist(), 0.0]
        self._bits = 96 + max(map(abs, grid.layers))
        self._lost = grid.lost
        # For the points down to each one: the lower row's sum, and roughly the log of Q's.
        self._hits = np.cumsum(lower)
        with np.errstate(divide="ignore"):
            self._log_alarms = np.logaddexp.accumulate(np.log(upper) - losses)
        with working_precision(self._bits):
            self._slack = (1 - arb(2) ** -53) ** -(grid.roundings + len(order))
            self._sums = [(arb(0), arb(0))]  # of U and of U e^−x, over the highest points: none, one, two…
            for loss, mass in zip(self._losses, map(arb, upper.tolist()), strict=False):
                total, weight = self._sums[-1]
                self._sums.append((total + mass, weight + mass * arb(-loss).exp()))

    def delta_above(self, eps: arb) -> arb:
        with working_precision(self._bits):
            least = eps.lower().max(0)
            above = bisect_left(self._losses, True, key=lambda loss: bool(least >= loss))
            return (self._slack * (self._lost + self._line(above, least))).upper().min(1)

    def eps_above(self, delta: arb) -> arb:
        with working_precision(self._bits):
            allowed = (delta / self._slack - self._lost).lower()
            if not allowed > 0:
                return arb.pos_inf()
            points = range(len(self._losses))
            failing = bisect_left(points, True, key=lambda at: not self._line(at, arb(self._losses[at])) <= allowed)
            if failing == len(points):
                return arb(0)
            # The point before was seen to be enough, and from there to this one the curve is a single line.
            total, weight = self._sums[failing]
            meeting, enough = ((total - allowed) / weight).log().upper(), arb(self._losses[failing - 1])
            return meeting.max(self._losses[failing]) if meeting < enough else enough

    def delta_below(self, eps: arb) -> arb:
        if not len(self._hits):
            return arb(0)
        with working_precision(self._bits):
            hits, alarms = self._test(self._hits - np.exp(np.minimum(min(float(eps), 1e300) + self._log_alarms, 1)))
            found = (hits - eps.exp() * alarms).lower()
            return found if found > 0 else arb(0)

    def eps_below(self, delta: arb) -> arb:
        if not len(self._hits):
            return arb(0)
        with working_precision(self._bits), np.errstate(divide="ignore", invalid="ignore"):
            spare = self._hits / float(self._slack) - float(delta)
            hits, alarms = self._test(np.where(spare > 0, np.log(spare) - self._log_alarms, -np.inf))
            found = ((hits - delta) / alarms).log().lower()
            return found if found > 0 else arb(0)

    def _line(self, points: int, eps: arb) -> arb:
        total, weight = self._sums[points]
        return total - eps.exp() * weight if points else total

    def _test(self, merits: Floats) -> tuple[arb, arb]:
        """The most promising threshold: P passes it at least so often, and Q at most so often."""
        last = int(np.argmax(merits))
        return float(self._hits[last]) / self._slack, self._sums[last + 1][1] * self._slack


def _composed(parts: Sequence[tuple[Grid, int]]) -> Grid:
    """Square and multiply, for all the counts at once."""
    total = None
    for bit in reversed(range(max(count for _, count in parts).bit_length())):
        factors = [grid for grid, count in parts if count >> bit & 1]
        while len(factors) > 1:  # like with like, so that no small loss is rounded to a large one's cells
            factors = [*factors[2:], factors[0] * factors[1]]
        if total is not None:
            factors.append(total * total)
        total = reduce(Grid.__mul__, factors)
    assert total is not None
    return total


@lru_cache(maxsize=8)  # most releases are the same in both orders of the neighbours
def _discretised(pair: Pair, fineness: int) -> Grid:
    """One release, from the exact masses of its loss between chosen points."""
    losses, weights = map(np.asarray, pair.outline(fineness))
    if not 10.0**-MAX_LOSS_EXPONENT < np.abs(losses).max() < 10.0**MAX_LOSS_EXPONENT:
        raise LimitError(f"a release's loss is past the grid's limits, 1e-{MAX_LOSS_EXPONENT} to 1e{MAX_LOSS_EXPONENT}")
    centre, finest = centre_and_exponent(losses, weights, fineness)
    distances = np.abs(losses - centre) / 2.0**finest / (REACH * fineness - 2)
    coarseness = _chosen_points(losses / 2.0**finest, weights / weights.sum(), distances, pair.atomic)
    points, step = sorted(coarseness), fmpq(2) ** finest
    with working_precision(96 + abs(finest)):
        upper, lower, lost = _split_cells(pair, [point * step for point in points])
    rows = defaultdict(list)
    for point, above, below in zip(points, upper, lower, strict=True):
        rows[coarseness[point]].append((point >> coarseness[point], above, below))
    layers = {}
    for level, entries in rows.items():
        indices, *masses = zip(*entries, strict=True)
        layers[finest + level] = layer = Layer(indices[0], np.zeros((2, indices[-1] - indices[0] + 1)))
        layer.masses[:, np.array(indices) - indices[0]] = masses
    return Grid(layers, lost, 0, fineness).settled()


def _chosen_points(losses: Floats, weights: Floats, distances: Floats, atomic: bool) -> dict[int, int]:
    """Points near the outline's, in units of the finest step, each with how many layers up it lies."""
    levels = np.maximum(np.frexp(distances)[1], 0)
    nearest = np.ldexp(np.rint(np.ldexp(losses, -levels)), levels).astype(np.int64).tolist()
    chosen, gathered = dict(zip(nearest, levels.tolist(), strict=True)), defaultdict[int, float](float)
    for point, weight in zip(nearest, weights.tolist(), strict=True):
        gathered[point] += weight
    ends = min(nearest), max(nearest)
    for point, weight in gathered.items():
        if atomic or weight > _HEAVY or point in ends:
            for neighbour in (point - 2 ** chosen[point], point + 2 ** chosen[point]):
                chosen.setdefault(neighbour, chosen[point])
    return chosen


def _split_cells(pair: Pair, points: Sequence[fmpq]) -> tuple[list[float], list[float], float]:
    """The two rows at these points, rounded outwards, and P's mass above them. Its mass below goes to the first."""
    edges = [(*pair.tails(point), arb(point).exp()) for point in points]
    upper, lower = [], []
    upper_carried, lower_carried = 1 - edges[0][0], arb(0)
    for (p_from, q_from, low), (p_past, q_past, high) in pairwise(edges):
        p, q = p_from - p_past, q_from - q_past
        q_up = (p - low * q) / (high - low)
        upper_up = high * q_up
        lower_up = p * q_up / q
        upper.append(float_above(upper_carried + p - upper_up))
        if lower_up.is_finite():
            lower.append(float_below(lower_carried + p - lower_up))
        else:  # the cell may be empty, and the lower row can do without it
            lower.append(float_below(lower_carried))
            lower_up = arb(0)
        upper_carried, lower_carried = upper_up, lower_up
    upper.append(float_above(upper_carried))
    lower.append(float_below(lower_carried))
    lost = float_above(edges[-1][0])
    if not sum(upper) + lost < 2:  # this also catches a NaN
        raise LimitError("a release's loss can't be laid on the grid precisely enough")
    return upper, lower, lost
