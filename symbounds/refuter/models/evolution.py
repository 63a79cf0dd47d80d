"""Differential evolution (Storn and Price, 1997) on islands, each with its own scale for the margin."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from symbounds.refuter.models.readings import Gauge, Readings
from symbounds.sampling.models.arrays import Array
from symbounds.sampling.models.drawing import PLAIN, plain_models, varied_models
from symbounds.sampling.models.spaces import Space

_CELLS = 500_000  # of one generation
_ISLAND, _ISLANDS = 24, 8


def batch_size(space: Space, most: int) -> int:
    return 1 if not space.free.any() else max(2, min(most, _CELLS // (space.cells + 4 * space.height)))


def generations(space: Space, gauge: Gauge, random: Generator) -> Iterator[tuple[Array, Readings]]:
    """Each new brood, with its readings. The caller says when to stop."""
    count = batch_size(space, _ISLAND * _ISLANDS)
    islands = max(1, count // _ISLAND)
    count -= count % islands
    # The sides and the parts nearest to them come first, and are the likeliest.
    places = (random.random(islands) ** 2 * len(gauge.scales)).astype(int)
    scales = tuple(gauge.scales[place] for place in places)
    models, heights = np.zeros((space.height, count)), np.full(count, np.inf)
    for turn in range(10**6 if space.free.any() else 1):
        if turn < 3:
            brood = (plain_models if turn == 1 else varied_models)(space, random, count)
        else:
            brood = space.settle(_offspring(space, models, heights, islands, random))
        readings = gauge.read(space, brood, scales)
        yield brood, readings
        better = readings.height <= heights
        models, heights = np.where(better, brood, models), np.where(better, readings.height, heights)


def _offspring(space: Space, models: Array, heights: Array, islands: int, random: Generator) -> Array:
    height, count = models.shape
    size = count // islands
    home = np.arange(count) // size * size
    ranked = heights.reshape(islands, size).argsort(axis=1).ravel()
    good = models[:, home + ranked[home + random.integers(0, 1 + size // 4, count)]]
    first, second = models[:, home + random.integers(0, size, (2, count))].swapaxes(0, 1)
    stride = random.uniform(0.3, 1.1, count)
    # A step is a sum, which can change a sign, or a factor on the distance to an end, which can go far.
    by_sums = good + stride * (first - second)
    low, high = space.low[:, None], space.high[:, None]
    ends = np.where(abs(good - low) <= abs(high - good), low, high)
    ends = np.where(np.isfinite(ends) & ((low >= 0) | (high <= 0) | (abs(good - ends) < abs(good))), ends, 0)
    ratios = np.nan_to_num(abs((first - ends) / (second - ends)), nan=1, posinf=4)
    by_factors = ends + (good - ends) * np.where(ratios == 0, 0.25, ratios) ** stride
    brood = np.where(random.random(count) < 0.5, by_sums, by_factors)
    brood = np.where(random.random(models.shape) < random.choice([0, 0, 0.4], count), models, brood)
    # The rest change one value, or one table, of a good model.
    row, columns = random.choice(np.flatnonzero(space.free), count), np.arange(count)
    block = np.searchsorted([rows.stop for rows in space.blocks], np.arange(height), side="right")
    chosen = np.where(random.random(count) < 0.7, np.arange(height)[:, None] == row, block[:, None] == block[row])
    jolt = random.normal(size=count) * 10 ** random.uniform(-2, 0.7, count)
    changes = [
        ends + (good - ends) * np.exp(jolt),
        ends + (good - ends) * np.exp(3 * jolt),
        good + np.where(space.whole[:, None], np.sign(jolt), jolt),
        ends,
        good[random.integers(0, height, count), columns],
        random.choice(PLAIN, count) * np.sign(jolt),
        np.sign(good) * abs(good) ** np.exp(jolt / 4),
    ]
    changed = np.where(chosen, np.choose(random.integers(0, len(changes), count), changes), good)
    return np.where(random.random(count) < 0.35, changed, brood)
