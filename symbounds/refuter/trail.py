"""What a search that finds no counterexample has seen."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable

from flint import arb

from symbounds.kernel.terms import Term

_MOST_COUNTED = 1_000_000


class Trail:
    """The distinct points of the domain that were tried, and the first of those at which the margin was least."""

    def __init__(self) -> None:
        self.least: arb | float = math.inf
        self.closest: Callable[[], dict[Term, Term]] = dict  # worked out only if it is wanted
        self._seen: set[int] = set()

    @property
    def points(self) -> int:
        return len(self._seen)

    def count(self, points: Iterable[Hashable]) -> None:
        if len(self._seen) < _MOST_COUNTED:
            self._seen.update(map(hash, points))
