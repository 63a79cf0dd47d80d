"""The spaces in which to look for a statement's models: small ones, and large ones."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

import numpy as np

from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.terms import Statement, Term
from symbounds.sampling.models.arrays import TooLarge
from symbounds.sampling.models.drawing import plain_models
from symbounds.sampling.models.networks import Network, Networks
from symbounds.sampling.models.outlines import Outline, Sizes
from symbounds.sampling.models.spaces import Space
from symbounds.sampling.strategies import all_hold

_SMALL_SIZES = 40
_SPACES_KEPT = 100


class Family:
    """Call it with NumPy's warnings off."""

    def __init__(self, statement: Statement) -> None:
        self.outline, self.random = Outline(statement), np.random.default_rng(0)
        self._spaces: dict[tuple[Sizes, Network | None], Space | None] = {}

    @cached_property
    def small_sizes(self) -> list[Sizes]:
        return self.outline.small_sizes(_SMALL_SIZES)

    @cached_property
    def networks(self) -> Networks:
        return Networks(self.outline, self.random)

    def space(self, sizes: Sizes, network: Network | None = None) -> Space | None:
        """None if the sizes are too large."""
        if (sizes, network) not in self._spaces:
            if len(self._spaces) >= _SPACES_KEPT:
                self._spaces.popitem()
            self._spaces[sizes, network] = None
            with suppress(TooLarge, SymboundsError):
                self._spaces[sizes, network] = Space(self.outline, sizes, network)
        return self._spaces[sizes, network]

    def networked(self, sizes: Sizes, *, least: bool = False) -> Space | None:
        """A space whose random variables are as independent as the conditions ask, if they ask that at all."""
        if self.outline.chances is None or not self.networks.conditions:
            return None
        network, place = self.networks.draw(least=least), self.outline.sizes.index(self.outline.chances[1])
        return self.space((*sizes[:place], Fraction(network.outcomes), *sizes[place + 1 :]), network)

    def large(self, size: int) -> Space | None:
        options = self.outline.sizes_near(size, self.small_sizes[0] if self.small_sizes else self._ones)
        for place in self.random.permutation(len(options))[:3]:
            if (space := self.space(options[place])) is not None:
                return space
        return None

    @property
    def _ones(self) -> Sizes:
        return (Fraction(1),) * len(self.outline.sizes)


def simple_models(statement: Statement) -> Iterator[dict[Term, Term]]:
    """Exact models of the hypotheses, a few of each small size."""
    family = Family(statement)
    for sizes in family.small_sizes:
        points = []
        with np.errstate(all="ignore"), suppress(TooLarge, SymboundsError):
            if (space := family.space(sizes)) is not None:
                points = [space.exact(model) for model in np.unique(plain_models(space, family.random, 6), axis=1).T]
        yield from (point for point in points if all_hold(statement.hypotheses, point))
