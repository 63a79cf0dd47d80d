"""The types as a graph, and its quotients by permutations of the alphabet."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symbounds.mechanisms.datasets import cliques, types

Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]


class Quotient(NamedTuple):
    """Classes of types: each type's class, a member and the size of each class, and the pairs that are neighbours."""

    labels: Integers
    members: Integers
    sizes: Integers
    heads: Integers
    tails: Integers


class Column(NamedTuple):
    """An output's chance, in proportion to q^depth at each type. It peaks at the member of an orbit.

    It stands for all its images under permutations of the alphabet, which share its weight equally.
    """

    orbit: int
    depth: Integers


class Space:
    """``orbits`` are the classes under all permutations. ``cones`` fall from each one as fast as privacy allows."""

    def __init__(self, N: int, Z: int) -> None:
        self.N, self.Z = N, Z
        self.types = types(N=N, Z=Z)
        self.counts = np.array(self.types)
        self.cliques = np.array(list(cliques(self.types)))
        self.orbits = self._quotient(np.zeros(Z, dtype=np.int64))
        self.cones = [Column(orbit, self.distances(member)) for orbit, member in enumerate(self.orbits.members)]

    def distances(self, place: int) -> Integers:
        return np.array(np.abs(self.counts - self.counts[place]).sum(axis=1) // 2, dtype=np.int16)

    def seen_from(self, orbit: int) -> Quotient:
        """The classes under the permutations that fix the member of an orbit."""
        return self._quotient(self.counts[self.orbits.members[orbit]])

    def _quotient(self, fixed: Integers) -> Quotient:
        pairs = np.sort(fixed * (self.N + 1) + self.counts, axis=1)
        _, members, labels, sizes = np.unique(pairs, axis=0, return_index=True, return_inverse=True, return_counts=True)
        labels = labels.ravel()
        around = labels[self.cliques]
        heads, tails = np.divmod(np.unique(around[:, :, None] * len(sizes) + around[:, None, :]), len(sizes))
        return Quotient(labels, members, sizes, heads[heads != tails], tails[heads != tails])
