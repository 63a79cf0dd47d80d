"""The exact distribution of the generalization error of a finite mechanism."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from symbounds.kernel.points import holds
from symbounds.kernel.terms import apply
from symbounds.mechanisms.datasets import Dataset, type_probabilities
from symbounds.mechanisms.measures import Row
from symbounds.support.rationals import as_fraction
from symbounds.syntax.read.numbers import read_number


@dataclass(frozen=True)
class Generalization:
    """``distribution`` gives the chance of each value of gen(W, S), the true risk less the risk on the data.

    The loss is ``sigma``-sub-Gaussian: that is half the widest range that it has for one output.

    >>> from symbounds.mechanisms import release_type
    >>> gen = release_type(N=1, Z=2).generalization([[1, 0], [0, 1]])
    >>> print(gen.mean, gen.mean_absolute, gen.tail(0.5), gen.sigma)
    1/2 1/2 1 1/2
    """

    distribution: Mapping[Fraction, Fraction]
    sigma: Fraction

    @property
    def mean(self) -> Fraction:
        """E gen."""
        return sum((gap * chance for gap, chance in self.distribution.items()), Fraction(0))

    @property
    def mean_absolute(self) -> Fraction:
        """E|gen|."""
        return sum((abs(gap) * chance for gap, chance in self.distribution.items()), Fraction(0))

    def tail(self, eta: object) -> Fraction:
        """P(|gen| ≥ η)."""
        edge = read_number(eta, "eta")
        beyond = (chance for gap, chance in self.distribution.items() if holds(apply(">=", abs(gap), edge), {}))
        return sum(beyond, Fraction(0))


def generalization(rows: Mapping[Dataset, Row], loss: Sequence[Row], prior: Sequence[fmpq]) -> Generalization:
    law: defaultdict[fmpq, fmpq] = defaultdict(fmpq)
    for (dataset, row), weight in zip(rows.items(), type_probabilities(list(rows), prior), strict=True):
        size = sum(dataset)
        shortfall = [share - fmpq(count, size) for share, count in zip(prior, dataset, strict=True)]
        for chance, losses in zip(row, loss, strict=True):
            if weight and chance:
                law[sum((a * b for a, b in zip(shortfall, losses, strict=True)), fmpq(0))] += weight * chance
    spread = max(max(losses) - min(losses) for losses in loss)
    return Generalization({as_fraction(gap): as_fraction(law[gap]) for gap in sorted(law)}, as_fraction(spread / 2))
