"""Random models of a space. A table is drawn whole: uniform, a spike, geometric, harmonic, a parity, or at random."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from symbounds.sampling.models.arrays import Array
from symbounds.sampling.models.spaces import Space

PLAIN = np.array([0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 0.5, 0.5, 0.25, 4])
_SHORT = 12  # a longer table is seldom worth drawing entry by entry


def plain_models(space: Space, random: Generator, count: int) -> Array:
    """Models of the simplest numbers, in which zeros, ties and the ends of ranges are common."""
    models = np.zeros((space.height, count))
    for rows in space.blocks:
        length = rows.stop - rows.start
        sizes = random.choice(PLAIN, (length, count))
        sizes = np.where(random.random(count) < (0.3 if length <= _SHORT else 0.8), sizes[0], sizes)
        models[rows] = _placed(space, rows, sizes, random, np.zeros(count, bool))
    return space.settle(_with_labels(space, models, random), tidy=True)


def varied_models(space: Space, random: Generator, count: int) -> Array:
    """Models of all scales. Some tables are near copies of the one before, since claims are often tight there."""
    models, before = np.zeros((space.height, count)), slice(0, 0)
    spread = random.choice([0.5, 1, 1, 2, 4, 10], count)
    for rows in space.blocks:
        length = rows.stop - rows.start
        sizes = _profiles(length, random, spread) * np.exp(random.normal(size=count) * spread)
        values = _placed(space, rows, sizes, random, random.random(count) < 0.7)
        if length > 1 and before.stop - before.start == length:
            near = models[before] * np.exp(random.normal(size=values.shape) * 10 ** random.uniform(-3, 0, count))
            values = np.where(random.random(count) < 0.25, near, values)
        models[rows], before = values, rows
    return space.settle(_with_labels(space, models, random))


def _profiles(length: int, random: Generator, spread: Array) -> Array:
    count = len(spread)
    if length == 1:
        return np.ones((1, count))
    place, level = np.arange(length)[:, None], np.exp(random.normal(size=count) * (spread + np.log(length) / 2))
    level *= random.random(count) < 0.8
    shapes = [
        lambda: np.exp(random.normal(size=(length, count)) * spread) * (random.random((length, count)) < 0.85),
        lambda: np.ones((length, count)),
        lambda: np.where(place == 0, 1, level),
        lambda: np.where(place < random.integers(1, length, count), 1, level),
        lambda: np.where(place % 2 == 0, 1, level),
        lambda: (place + 1.0) ** random.choice([-2, -1, -1, -0.5, -0.5, 1, 2], count),
        lambda: np.exp(-place * np.minimum(10 ** random.uniform(-1, 2.3, count) / length, 3)),
    ]
    chosen = random.integers(0, len(shapes), count) * (random.random(count) < (0.4 if length <= _SHORT else 1))
    sizes = np.empty((length, count))
    for shape in np.unique(chosen):
        sizes = np.where(chosen == shape, shapes[shape](), sizes)
    return np.where(random.random(count) < 0.3, sizes[::-1], sizes)


def _placed(space: Space, rows: slice, sizes: Array, random: Generator, squeezed: Array) -> Array:
    """Sizes as distances from an end of the range, or from 0. ``squeezed`` ones never reach the other end."""
    low, high, count = space.low[rows, None], space.high[rows, None], sizes.shape[1]
    signs = np.where(random.random(sizes.shape if len(sizes) <= _SHORT else (len(sizes), 1)) < 0.5, 1, -1)
    alternating = 1 - 2 * (np.arange(len(sizes))[:, None] % 2)
    signs = np.choose(random.integers(0, 6, count), [1, 1, -1, signs, signs, alternating])
    has_low, has_high = np.isfinite(low), np.isfinite(high)
    width = high - low
    steps = np.where(has_low & has_high, width * np.where(squeezed, sizes / (1 + sizes), sizes / 2), sizes)
    from_end = np.where(has_low & (~has_high | (signs > 0)), low + steps, high - steps)
    around_zero = (low < 0) & (high > 0) & (~(has_low | has_high) | (random.random(count) < 0.5))
    return np.where(around_zero, signs * sizes, from_end)


def _with_labels(space: Space, models: Array, random: Generator) -> Array:
    """Labels at random, or as linear functions of an outcome's digits, with the outcomes equally likely."""
    count, chances = models.shape[1], space.outline.chances
    linear = random.random(count) < 0.4
    for name, extent in space.extents.items():
        length = extent.rows.stop - extent.start
        if name in space.outline.labels:
            labels = random.integers(0, random.choice([2, 2, 2, 3, length + 1], count), (length, count))
            base = 3 if length % 3 == 0 else 2
            digits = np.arange(length)[:, None] // base ** np.arange(length.bit_length()) % base
            first, second = (digits @ random.integers(0, base, (digits.shape[1], count)) % base for _ in range(2))
            models[extent.rows] = np.where(linear, first + base * second * (random.random(count) < 0.4), labels)
        elif chances and name is chances[0] and space.outline.labels:
            models[extent.rows] = np.where(linear, 1, models[extent.rows])
    return models
