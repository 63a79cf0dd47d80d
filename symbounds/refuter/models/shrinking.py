"""From a model that seems to fail to simpler ones that seem to fail too."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from flint import fmpq
from numpy.random import Generator

from symbounds.refuter.models.evolution import batch_size
from symbounds.refuter.models.readings import Gauge
from symbounds.sampling.models.arrays import Array
from symbounds.sampling.models.spaces import Space, as_written, to_digits
from symbounds.sampling.simple_numbers import complexity

_SIMPLE = np.array([0, 0, 0, 1, 1, 1, -1, 2, -2, 3, 1 / 2, 1 / 2, 1 / 3, 2 / 3, 1 / 4, 3 / 4, 1 / 5, 1 / 10, 4, 5, 10])
_PATIENCE = 4  # rounds without a gain
_WORK = 120_000


@lru_cache(maxsize=1 << 14)
def _length(value: float) -> float:
    return complexity(fmpq(*as_written(value).as_integer_ratio()))


def lengths(space: Space, models: Array) -> Array:
    """Roughly the digits that a reader must take in."""
    shown = np.nan_to_num(models[:: 1 + space.height // 100])
    values, places = np.unique(shown, return_inverse=True)
    return np.array([*map(_length, values.tolist())])[places].reshape(shown.shape).sum(axis=0)


def simpler_models(
    space: Space, model: Array, gauge: Gauge, random: Generator, *, suspect: bool = False
) -> list[Array]:
    """The model and ever simpler ones, the simplest first."""
    if not space.free.any():
        return [model]
    found, shortest, idle = [model], lengths(space, model[:, None])[0], 0
    count, limit = max(batch_size(space, 300), 6), gauge.work + _WORK
    while idle < _PATIENCE and gauge.work < limit:
        change = _rounded if len(found) == 1 or idle == 2 else _one_changed
        options = space.follow(change(space, found[-1], count, random), tidy=True)
        readings = gauge.read(space, options)
        options, idle = options[:, readings.suspect if suspect else readings.fails][:, :60], idle + 1
        if options.size and (costs := lengths(space, options)).min() < shortest - 1e-9:
            found.append(options[:, costs.argmin()])
            shortest, idle = costs.min(), 0
        gauge.work += 5 * min(options.size, 500)
    return found[::-1]


def _rounded(space: Space, model: Array, count: int, random: Generator) -> Array:
    """All at once, to a few digits or one denominator; also after scaling, since many claims are homogeneous."""
    models = np.repeat(model[:, None], count, axis=1)
    unit = np.min(abs(model[model != 0]), initial=np.inf)
    scaled = space.settle(models * random.choice([1 / unit, 2 / unit, 1 / (abs(model).max() or 1)], count))
    models = np.where(random.random(count) < 0.25, scaled, models)
    lean = random.uniform(-0.5, 0.5, models.shape) * (random.random(count) < 0.6)
    lean *= to_digits(models, 3) != models
    denominators = random.choice([1, 2, 3, 4, 5, 6, 8, 10, 20, 100, 1000], count)
    digits = np.sort(random.choice([1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 8, 11], count))
    fractions = np.round(models * denominators + lean) / denominators
    return np.where(random.random(count) < 0.35, fractions, to_digits(models, digits, lean))


def _one_changed(space: Space, model: Array, count: int, random: Generator) -> Array:
    """One value made simpler, and sometimes the others that equal it, or a few more."""
    models = np.repeat(model[:, None], count, axis=1)
    row = random.choice(np.flatnonzero(space.free), count)
    chosen = (np.arange(space.height)[:, None] == row) | (models == model[row]) & (random.random(count) < 0.3)
    chosen |= random.random(models.shape) < random.choice([0, 0, 0.3], count)
    lean = random.uniform(-0.5, 0.5, count)
    options = [
        random.choice(_SIMPLE, models.shape if space.height < 20 else count),
        random.choice(_SIMPLE, count),
        to_digits(models, random.choice([1, 1, 2, 2, 3, 4, 6], count), lean),
        to_digits(np.sign(models) * abs(models) ** random.random(count), 1),
        random.choice(model, count),
    ]
    changed = np.where(chosen, np.choose(random.integers(0, len(options), count), options), models)
    return np.where(space.whole[:, None], np.round(changed), changed)
