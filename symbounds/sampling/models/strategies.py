"""A Hypothesis strategy for exact finite models. It shrinks towards few entries and simple numbers."""

from __future__ import annotations

import numpy as np
from hypothesis import reject, strategies
from hypothesis.strategies import DrawFn, SearchStrategy

from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.terms import Statement, Term
from symbounds.sampling.models.arrays import TooLarge
from symbounds.sampling.models.families import Family
from symbounds.sampling.models.spaces import Space

_CHEAP_CELLS = 1200  # parts of terms to work out for one case; a statement with no such model gets its smallest
_LONGEST = 40  # values to draw for one case
_PLAIN = strategies.sampled_from((0, 1, 2, 3, 0.5, 4, 0.25))


def _scaled(lowest: int, highest: int) -> SearchStrategy[float]:
    digits, power = strategies.integers(1, 99), strategies.integers(lowest, highest)
    return strategies.builds(lambda power, digits: float(f"{digits}e{power}"), power, digits)


# Distances from an end of a value's range, in ever wider regimes.
_DISTANCES = (_PLAIN, _PLAIN | _scaled(-2, -1), _scaled(-2, -1), _PLAIN | _scaled(-9, 3))


def models(statement: Statement) -> SearchStrategy[dict[Term, Term]]:
    """Points for a statement with sums. They may break the hypotheses that a ``Space`` can't build in."""
    with np.errstate(all="ignore"):
        spaces = _spaces(Family(statement))
    return strategies.sampled_from(spaces).flatmap(_models_of) if spaces else strategies.nothing()


def _spaces(family: Family) -> list[Space]:
    small = family.small_sizes
    spaces = [family.space(sizes) for sizes in small[: 7 * len(family.outline.sizes) ** 2 or 1]]
    if small and (networked := family.networked(small[0], least=True)):
        spaces = [*spaces[:2], networked, *(family.networked(small[0]) for _ in range(6))]
    elif not family.outline.tables:
        spaces += [family.large(size) for size in (*range(8, 40), 64, 100, 128, 200)]
    found = [space for space in spaces if space is not None]
    cheap = [space for space in found if space.cells <= _CHEAP_CELLS and space.free.sum() <= _LONGEST]
    return cheap if len(cheap) > 2 else sorted(found, key=lambda space: space.cells)[:3]


@strategies.composite
def _models_of(draw: DrawFn, space: Space) -> dict[Term, Term]:
    distances = draw(strategies.sampled_from(_DISTANCES))
    labels = {row for name in space.outline.labels & space.extents.keys() for row in _rows(space, name)}
    model = np.zeros((space.height, 1))
    for row in np.flatnonzero(space.free):
        if row in labels:
            model[row] = draw(strategies.integers(0, 2))
        else:
            model[row] = _placed(draw, draw(distances), space.low[row], space.high[row])
    try:
        with np.errstate(all="ignore"):
            return space.exact(space.settle(model, tidy=True)[:, 0])
    except (TooLarge, SymboundsError):
        reject()


def _rows(space: Space, name: Term) -> range:
    return range(space.height)[space.extents[name].rows]


def _placed(draw: DrawFn, distance: float, low: float, high: float) -> float:
    if np.isfinite(low) != np.isfinite(high):
        return low + distance if np.isfinite(low) else high - distance
    downward = draw(strategies.booleans())
    if not np.isfinite(low):
        return -distance if downward else distance
    step = (high - low) * (distance if distance <= 1 else 1 / distance)
    return high - step if downward else low + step
