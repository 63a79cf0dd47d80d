"""Both ends of the worst case, confirmed in integer and ball arithmetic from whatever a solver suggests.

A private column v with peak 1 lies in [q^N, 1]. It is written v = q^N + (1 − q^N) u, so that nothing cancels when
ε is small. notes/mechanisms.md derives the two formulas.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from flint import arb

from symbounds.kernel.errors import ProofError
from symbounds.mechanisms.extremal.symmetry import Column, Floats, Integers, Space

BITS = 192
_ROOM = 2.0**62  # sums of the rounded suggestions stay below this, so int64 holds them exactly


class Levels:
    """``height[d]`` is u where v = q^d. Neighbours a and b obey u_a − q u_b + ``give`` ≥ 0."""

    def __init__(self, eps: arb, N: int) -> None:
        self.q, self.fall = (-eps).exp(), -(-eps).expm1()
        self.floor, self.span = (-eps * N).exp(), -(-eps * N).expm1()
        self.height = [(-eps * d).exp() * -(-eps * (N - d)).expm1() / self.span for d in range(N + 1)]
        self.give = self.fall * self.floor / self.span

    def weigh(self, amounts: Integers) -> arb:
        """Σ amounts[d] · height[d]."""
        return sum((height * amount for height, amount in zip(self.height, amounts.tolist(), strict=True)), arb(0))


class Design(NamedTuple):
    """A private mechanism: the columns times ``weights / total``, and one more output that takes what is left."""

    columns: Sequence[Column]
    weights: list[int]
    total: arb
    leakage: arb


def lower_end(space: Space, levels: Levels, columns: Sequence[Column], suggested: Floats) -> Design:
    """Scale the columns as far up as leaves the rest of each row a private column too."""
    orbits = space.orbits
    positive = np.maximum(suggested, 0)
    rounded = (positive * (_ROOM / orbits.sizes.max() / positive.sum())).astype(np.int64)
    columns = [column for column, weight in zip(columns, rounded, strict=True) if weight]
    weights = rounded[rounded > 0].tolist()
    amounts = np.zeros((len(orbits.sizes), space.N + 1), dtype=np.int64)
    for column, weight in zip(columns, weights, strict=True):
        if column.depth.min() != 0 or np.ptp(column.depth[space.cliques], axis=1).max() > 1:
            raise ProofError("a suggested column is not private")
        np.add.at(amounts, (orbits.labels, column.depth), weight)
    sums = [levels.weigh(row) / size for row, size in zip(amounts, orbits.sizes.tolist(), strict=True)]
    needs = [sums[b] + (sums[a] - sums[b]) / levels.fall for a, b in zip(orbits.heads, orbits.tails, strict=True)]
    total = levels.floor * sum(weights) + levels.span * reduce(arb.max, sums + needs)
    gain = levels.span * (sum(weights) - reduce(arb.min, sums)) / total
    return Design(columns, weights, total, gain.log1p())


def upper_end(space: Space, levels: Levels, suggested: Floats, flows: Sequence[Floats] = ()) -> arb | None:
    """The bound that a price on each orbit's rows gives, if any. Negative prices count only with ``flows``.

    ``flows`` has, for each orbit, a multiplier for each pair of neighbouring classes seen from there.
    """
    suggested = suggested if flows else np.maximum(suggested, 0)
    scale = _ROOM / np.abs(suggested).sum()
    prices = (suggested * scale / space.orbits.sizes).astype(np.int64)[space.orbits.labels]
    if flows:
        costs = [_cost_with_flow(space, levels, prices, cone, flows[cone.orbit] * scale) for cone in space.cones]
    else:
        costs = [levels.weigh(_totals(cone.depth, prices, space.N + 1)) for cone in space.cones]
    least, budget = reduce(arb.min, costs), int(prices.sum())
    unit = levels.floor * budget + levels.span * least
    return (levels.span * (budget - least) / unit).log1p() if unit > 0 else None


def _totals(groups: Integers, prices: Integers, count: int) -> Integers:
    totals = np.zeros(count, dtype=np.int64)
    np.add.at(totals, groups, prices)
    return totals


def _cost_with_flow(space: Space, levels: Levels, prices: Integers, cone: Column, flow: Floats) -> arb:
    """A lower bound on Σ price · u, over the private columns that peak where the cone does."""
    view = space.seen_from(cone.orbit)
    left = [arb(price) for price in _totals(view.labels, prices, len(view.sizes)).tolist()]
    cost = arb(0)
    for pair in np.flatnonzero(flow > 0):
        amount = arb(float(flow[pair]))
        left[view.heads[pair]] -= amount
        left[view.tails[pair]] += levels.q * amount
        cost -= levels.give * amount
    depths = cone.depth[view.members]
    return sum((price.min(price * levels.height[depth]) for price, depth in zip(left, depths, strict=True)), cost)
