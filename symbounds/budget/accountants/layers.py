"""Distributions of privacy loss on a grid that widens away from the mean, and their convolution.

Layer e holds masses at the multiples of 2^e. It has two rows, which ``grid.py`` turns into the two ends of the answer:

- The *upper* row U. A loss between two points is split between them so that P's mass and the mean of e^−L are kept.
  δ is the mean of (1 − e^ε e^−L e^−rest)₊, which is convex in e^−L and rises with L. So neither splitting (Jensen) nor
  moving mass up can lower δ, whatever is composed later. Mass that is cut off the top counts in full, as ``lost``.
- The *lower* row. The same split of Q, whose mass at x is then U e^−x, is a random map from outputs to points. The
  lower row is P under that map, less whatever is cut off. A set of points is thus a test, which bounds δ from below.

Rounding. Every float here is 0 or at least ``_TINY``, so no product underflows; smaller ones are raised in the upper
row and dropped in the lower. They are only added and multiplied, never subtracted, and ``numpy.convolve`` sums its
products directly. Each operation thus errs by a factor within 1 ± 2^−53, in any order of summation, and an entry that
has been through k of them by at most (1 − 2^−53)^−k. ``roundings`` is such a k. That is a relative error on every
entry, however small, which a Fourier transform can't give. Means, spreads and cuts are only choices: any is valid.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray

from symbounds.kernel.balls import working_precision

Floats: TypeAlias = NDArray[np.float64]

REACH = 256  # cells of a layer on each side of the mean
_CELLS_PER_SPREAD = 32  # at least, in the finest layer, for each mean absolute deviation
_TINY = 2.0**-480
_TOP_CUT = 1e-125
_BOTTOM_CUT = 1e-24
_INDEX_BITS = 40  # so that each point is a float, exactly


class Layer(NamedTuple):
    """``masses[:, i]`` lie at the multiple ``start + i`` of the layer's step."""

    start: int
    masses: Floats

    @property
    def stop(self) -> int:
        return self.start + int(self.masses.shape[1])


@dataclass(frozen=True)
class Grid:
    layers: Mapping[int, Layer]
    lost: float
    roundings: int
    fineness: int  # how many times finer than usual its cells are

    def points(self) -> tuple[Floats, Floats]:
        """Every loss, and the two rows of masses, layer after layer."""
        losses = [np.arange(layer.start, layer.stop) * 2.0**exponent for exponent, layer in self.layers.items()]
        return np.concatenate(losses), np.concatenate([layer.masses for layer in self.layers.values()], axis=1)

    def __mul__(self, other: Grid) -> Grid:
        """The sum of two independent losses. Each pair of layers meets on the coarser one's points."""
        exponents = range(min([*self.layers, *other.layers]), max([*self.layers, *other.layers]) + 1)
        products, my_finer, its_finer = {}, None, None
        for exponent in exponents:
            mine, its = self.layers.get(exponent), other.layers.get(exponent)
            all_its = _added(its, its_finer)
            if other is self:
                product = _convolved(mine, _added(all_its, its_finer))
                its_finer = _coarsened(all_its, exponent)
            else:
                product = _added(_convolved(mine, all_its), _convolved(my_finer, its))
                my_finer, its_finer = _coarsened(_added(mine, my_finer), exponent), _coarsened(all_its, exponent)
            if product is not None:
                products[exponent] = product
        # A sum of products has no more terms than its shorter factor, and one factor is always a stored layer.
        terms = max(layer.masses.shape[1] for grid in (self, other) for layer in grid.layers.values())
        roundings = self.roundings + other.roundings + terms + 8 * len(exponents) + 4
        return Grid(products, self.lost + other.lost, roundings, self.fineness).settled()

    def settled(self) -> Grid:
        """Without its far ends, and with each mass in a layer that suits its distance from the mean."""
        losses, masses = self.points()
        centre, finest = centre_and_exponent(losses, masses[0], self.fineness)
        cut = self._cut(losses, masses)
        layers, outer = {}, None
        first = exponent = min(cut.layers)
        while outer is not None or exponent <= max(cut.layers):
            outer = _added(cut.layers.get(exponent), outer)
            if outer is not None and exponent >= finest:
                middle, reach = round(centre / 2.0**exponent), REACH * self.fineness
                inner, outer = _parted(outer, middle - reach, middle + reach + 1)
                if inner is not None:
                    layers[exponent] = inner
            outer, exponent = _coarsened(outer, exponent), exponent + 1
        return Grid(layers, cut.lost, cut.roundings + 4 * (exponent - first), self.fineness)

    def _cut(self, losses: Floats, masses: Floats) -> Grid:
        """The top goes to ``lost``, and the bottom moves up. Doubling those two sums covers their rounding."""
        order = np.argsort(losses, kind="stable")
        both = masses.sum(axis=0)[order]
        bottom = order[: np.searchsorted(np.cumsum(both), _BOTTOM_CUT)]
        top = order[len(order) - np.searchsorted(np.cumsum(both[::-1]), _TOP_CUT) :]
        lost = self.lost + 2 * float(masses[0, top].sum())
        masses[0, order[len(bottom)]] += 2 * masses[0, bottom].sum()
        masses[:, bottom] = masses[:, top] = 0
        layers, at = {}, 0
        for exponent, layer in self.layers.items():
            end = at + layer.stop - layer.start
            if (kept := _trimmed(Layer(layer.start, masses[:, at:end]))) is not None:
                layers[exponent] = kept
            at = end
        return Grid(layers, lost, self.roundings + 1, self.fineness)


def centre_and_exponent(losses: Floats, weights: Floats, fineness: int) -> tuple[float, int]:
    """The mean of a loss, and the finest layer that it needs."""
    centre = float(np.average(losses, weights=weights))
    spread = float(np.average(np.abs(losses - centre), weights=weights))
    step = max(spread / (_CELLS_PER_SPREAD * fineness), float(np.abs(losses).max()) / 2**_INDEX_BITS, _TINY)
    return centre, math.frexp(step)[1] - 1


def float_above(mass: arb) -> float:
    return 0.0 if mass.is_zero() else max(math.nextafter(float(mass.upper()), math.inf), _TINY)


def float_below(mass: arb) -> float:
    below = math.nextafter(float(mass.lower()), 0)
    return below if below >= _TINY else 0.0  # a ball that says nothing gives NaN, and so 0


def _guarded(masses: Floats) -> Floats:
    small = (masses < _TINY) & (masses > 0)
    if small.any():
        masses[0, small[0]], masses[1, small[1]] = _TINY, 0
    return masses


def _added(left: Layer | None, right: Layer | None) -> Layer | None:
    if left is None or right is None:
        return right if left is None else left
    start = min(left.start, right.start)
    masses = np.zeros((2, max(left.stop, right.stop) - start))
    masses[:, left.start - start : left.stop - start] = left.masses
    masses[:, right.start - start : right.stop - start] += right.masses
    return Layer(start, masses)


def _convolved(left: Layer | None, right: Layer | None) -> Layer | None:
    if left is None or right is None:
        return None
    rows = [np.convolve(left.masses[row], right.masses[row]) for row in (0, 1)]
    return Layer(left.start + right.start, _guarded(np.array(rows)))


def _coarsened(layer: Layer | None, exponent: int) -> Layer | None:
    """On the next layer's points: each odd point is split between its neighbours. That takes three roundings."""
    if layer is None:
        return None
    shift = layer.start % 2
    padded = np.zeros((2, (layer.stop - layer.start + shift) | 1))
    padded[:, shift : shift + layer.stop - layer.start] = layer.masses
    even, odd = padded[:, ::2].copy(), padded[:, 1::2]
    up, down = _shares(exponent)
    even[:, 1:] += odd * up
    even[:, :-1] += odd * down
    return Layer(layer.start // 2, _guarded(even))


@lru_cache(maxsize=2048)
def _shares(exponent: int) -> tuple[Floats, Floats]:
    """What goes up a step h, and what down, in each row. Q's share up is 1/(1 + e^h), and so U's is e^h times that."""
    with working_precision(80):
        less = 1 / (1 + (arb(2) ** exponent).exp()) if exponent < 10 else arb(0).union(arb(_TINY) / 2)
        more = 1 - less
        return np.array([[float_above(more)], [float_below(less)]]), np.array(
            [[float_above(less)], [float_below(more)]]
        )


def _parted(layer: Layer, start: int, stop: int) -> tuple[Layer | None, Layer | None]:
    """What lies in a range of points, and what doesn't."""
    if start <= layer.start and layer.stop <= stop:
        return layer, None
    first, last = max(start - layer.start, 0), max(stop - layer.start, 0)
    outer = layer.masses.copy()
    outer[:, first:last] = 0
    return _trimmed(Layer(layer.start + first, layer.masses[:, first:last])), _trimmed(Layer(layer.start, outer))


def _trimmed(layer: Layer) -> Layer | None:
    filled = np.flatnonzero(layer.masses[0] + layer.masses[1])
    return Layer(layer.start + int(filled[0]), layer.masses[:, filled[0] : filled[-1] + 1]) if len(filled) else None
