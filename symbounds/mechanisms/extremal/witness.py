"""The mechanism behind the lower end of a worst case, written out in decimals that are exactly private."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from flint import arb, fmpq, fmpz

from symbounds.kernel.balls import magnitude, working_precision
from symbounds.kernel.errors import LimitError, ProofError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Term, apply
from symbounds.mechanisms.datasets import Dataset, types
from symbounds.mechanisms.decay import certified, require_buildable
from symbounds.mechanisms.extremal.brackets import Design
from symbounds.mechanisms.extremal.symmetry import Integers, Space
from symbounds.mechanisms.mechanism import Mechanism
from symbounds.support.files import MAX_FILE_BYTES

_MARGIN_DIGITS = 21  # the columns give up this much of each row, so that the last output can absorb all rounding
_GUARD_DIGITS = 10


class _Decimals:
    """Chances as whole multiples of 10^−places."""

    def __init__(self, eps: Term, rows: int, columns: int) -> None:
        require_buildable(eps)
        zeros = max(0, -magnitude(arb(certified(eps, 5).enclosure()))) // 3 + 1
        self.eps, self.places = eps, _MARGIN_DIGITS + _GUARD_DIGITS + 2 * zeros
        self.bits = 4 * self.places + 64
        if rows * columns * (self.places + len("0.,")) > MAX_FILE_BYTES:
            raise LimitError(
                f"the mechanism of the lower end is too large to write out: the limit is {MAX_FILE_BYTES / 1e6:g} MB"
            )

    def decay(self) -> arb:
        return (-arb(certified(self.eps, self.places + 20).enclosure())).exp()

    def mechanism(self, datasets: Sequence[Dataset], columns: dict[Hashable, list[arb]]) -> Mechanism:
        whole = fmpz(10) ** self.places
        scale = whole - whole // 10**_MARGIN_DIGITS
        # Rounding moves an entry by under 2 units, which this many more in every entry make up for.
        padding = _ceiling(2 / (1 - self.decay()))
        rounded = [[_ceiling(chance * scale) + padding for chance in column] for column in columns.values()]
        rows = {
            dataset: [fmpq(units, whole) for units in (*row, whole - sum(row))]
            for dataset, row in zip(datasets, zip(*rounded, strict=True), strict=True)
        }
        mechanism = Mechanism(rows, outputs=[*columns, "rest"])
        ratio = mechanism.exp_eps()
        if isinstance(ratio, float) or not holds(apply("<=", apply("log", ratio), self.eps), {}):
            raise ProofError("the rounded mechanism is not private")
        return mechanism


def _ceiling(value: arb) -> fmpz:
    return value.upper().fmpq().ceil()


def closed_form_witness(N: int, Z: int, eps: Term) -> Mechanism:
    """The truncated geometric mechanism at Z = 2, which is randomised response at N = 1, for any Z."""
    decimals = _Decimals(eps, N + Z - 1, N + Z)
    datasets = types(N=N, Z=Z)
    with working_precision(decimals.bits):
        q = decimals.decay()
        ends = [q**d / (1 + (Z - 1) * q) for d in range(N + 1)]
        inner = [(1 - q) * chance for chance in ends]
        columns: dict[Hashable, list[arb]] = {
            peak: [(ends if N in peak else inner)[min(N, abs(i - j))] for i in range(len(datasets))]
            for j, peak in enumerate(datasets)
        }
        return decimals.mechanism(datasets, columns)


def designed_witness(space: Space, design: Design, eps: Term) -> Mechanism:
    orbits = space.orbits
    peaks = int(orbits.sizes[list({column.orbit for column in design.columns})].sum())
    decimals = _Decimals(eps, len(space.types), peaks + 1)
    with working_precision(decimals.bits):
        q = decimals.decay()
        columns: dict[Hashable, list[arb]] = {}
        for column, weight in zip(design.columns, design.weights, strict=True):
            share = weight / design.total.mid() / int(orbits.sizes[column.orbit])
            chances = [share * q**depth for depth in range(space.N + 1)]
            for peak, depths in _images(space, column.orbit, column.depth):
                before = columns.get(peak, [arb(0)] * len(depths))
                columns[peak] = [chance + chances[depth] for chance, depth in zip(before, depths.tolist(), strict=True)]
        return decimals.mechanism(space.types, {peak: columns[peak] for peak in space.types if peak in columns})


def _images(space: Space, orbit: int, depth: Integers) -> Iterator[tuple[Dataset, Integers]]:
    """A column, moved to peak at each type of its orbit."""
    home = space.counts[space.orbits.members[orbit]]
    for place in np.flatnonzero(space.orbits.labels == orbit):
        permutation = np.empty(space.Z, dtype=np.int64)
        permutation[np.argsort(space.counts[place])] = np.argsort(home)
        yield space.types[place], depth[np.lexsort(space.counts[:, permutation].T[::-1])]
