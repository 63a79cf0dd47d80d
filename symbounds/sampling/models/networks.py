"""Independence and Markov chains by construction: the joint law is a product of laws, each given a few parents.

The conditions are not recognised by their form. A link is kept if they still hold with it, at laws drawn at random.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from symbounds.kernel.terms import Term
from symbounds.sampling.models.arrays import Array, Evaluation, Extent, TooLarge
from symbounds.sampling.models.outlines import Outline
from symbounds.syntax.indices import innermost

_MOST_OUTCOMES = 18  # past this, each variable takes two values only


@dataclass(frozen=True)
class Network:
    """An outcome is a level for each node. A link (a, b) lets the law of node b depend on the level of node a."""

    nodes: tuple[Term, ...]
    levels: tuple[int, ...]
    links: tuple[tuple[int, int], ...] = ()
    ensures: tuple[Term, ...] = ()

    @property
    def outcomes(self) -> int:
        return math.prod(self.levels)

    def grid(self) -> Array:
        """Each node's level at each outcome."""
        return np.indices(self.levels).reshape(len(self.levels), -1)

    def factor(self, node: int) -> Array:
        """For each outcome, its place among the node's laws, which lie end to end."""
        family = [*(parent for parent, child in self.links if child == node), node]
        return np.ravel_multi_index(tuple(self.grid()[family]), [self.levels[member] for member in family])


class Networks:
    """``conditions`` are the equalities that hold of independent variables, and not of all."""

    def __init__(self, outline: Outline, random: np.random.Generator) -> None:
        self._outline, self._random = outline, random
        self._trials: dict[tuple[Term, Network], bool] = {}
        self.conditions = tuple(filter(self._is_independence, outline.conditions))

    def draw(self, *, least: bool) -> Network:
        """As many links as the conditions allow. With ``least``, only the nodes needed, each of two levels."""
        named = {name for condition in self.conditions for name in condition.variables}
        others = not least and self._random.random() < 0.5
        nodes = tuple(name for name in self._outline.random_variables if name in named or others)
        orders = [self._random.permutation(len(nodes)) for _ in range(3 if least else 1)]
        network = max((self._linked(nodes, order) for order in orders), key=lambda each: len(each.links))
        levels = tuple(int(self._random.choice((2, 2, 3, 4))) for _ in nodes)
        return network if least or math.prod(levels) > _MOST_OUTCOMES else replace(network, levels=levels)

    def _linked(self, nodes: tuple[Term, ...], order: Array) -> Network:
        network = Network(nodes, (2,) * len(nodes))
        pairs = list(combinations(map(int, order), 2))
        for place in self._random.permutation(len(pairs)):
            wider = replace(network, links=tuple(sorted([*network.links, pairs[place]])))
            if all(self._holds(condition, wider) for condition in self.conditions):
                network = wider
        return replace(network, ensures=self.conditions)

    def _is_independence(self, condition: Term) -> bool:
        nodes = tuple(name for name in self._outline.random_variables if name in condition.variables)
        if len(nodes) < 2 or condition.variables - {*nodes, *(self._outline.chances or ())}:
            return False
        if innermost(condition).op not in ("==", "<=", ">="):
            return False
        apart = Network(nodes, (2,) * len(nodes))
        linked = replace(apart, links=tuple(combinations(range(len(nodes)), 2)))
        return self._holds(condition, apart) and not self._holds(condition, linked)

    def _holds(self, condition: Term, network: Network) -> bool:
        if (condition, network) not in self._trials:
            try:
                self._trials[condition, network] = self._is_tight(condition, network)
            except TooLarge:
                self._trials[condition, network] = False
        return self._trials[condition, network]

    def _is_tight(self, condition: Term, network: Network) -> bool:
        assert self._outline.chances is not None
        (chances, outcomes), count, grid = self._outline.chances, network.outcomes, network.grid()
        joint, columns = np.ones(count), []
        for node, levels in enumerate(network.levels):
            places = network.factor(node)
            laws = self._random.uniform(0.1, 1, ((places.max() + 1) // levels, levels))
            joint *= (laws / laws.sum(axis=1, keepdims=True)).ravel()[places]
            columns.append(self._random.uniform(0.1, 1, levels)[grid[node]])
        extents = {name: Extent(count * place, (1,), (count,)) for place, name in enumerate((chances, *network.nodes))}
        margin = Evaluation({outcomes: count}, extents, np.concatenate([joint, *columns])[:, None]).margin(condition)
        return bool(margin.least[0] <= 0 <= margin.most[0])
