"""Privacy and information measures of a matrix of rationals: exactly, or as balls at the working precision."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq

from symbounds.kernel.balls import Value
from symbounds.kernel.errors import LimitError
from symbounds.mechanisms.datasets import MAX_SUM_BITS, Dataset, cliques
from symbounds.support.progress import Progress

Row: TypeAlias = tuple[fmpq, ...]

_TERMS_BETWEEN_CHECKS = 256


class Ratio(NamedTuple):
    """A ratio between the chances of one output on two neighbours, by their places. None stands for infinity."""

    value: fmpq | None
    likelier: int
    rarer: int
    output: int


def exact_sum(values: Sequence[fmpq]) -> fmpq:
    """Unrelated denominators multiply, so a sum is watched as it grows."""
    total = fmpq(0)
    for start in range(0, len(values), _TERMS_BETWEEN_CHECKS):
        total = sum(values[start : start + _TERMS_BETWEEN_CHECKS], total)
        if total.height_bits() > MAX_SUM_BITS:
            raise LimitError(f"the probabilities need a common denominator past the limit of {MAX_SUM_BITS:,} bits")
    return total


def largest_ratio(datasets: Sequence[Dataset], matrix: Sequence[Row]) -> Ratio:
    largest, found = fmpq(1), Ratio(fmpq(1), 0, 1, 0)
    for clique in cliques(datasets):
        for output, chances in enumerate(zip(*(matrix[place] for place in clique), strict=True)):
            top, bottom = max(chances), min(chances)
            if top > largest * bottom:
                places = clique[chances.index(top)], clique[chances.index(bottom)], output
                if bottom == 0:
                    return Ratio(None, *places)
                largest = top / bottom
                found = Ratio(largest, *places)
    return found


def sum_of_maxima(rows: Iterable[Row]) -> fmpq:
    return exact_sum([max(column) for column in zip(*rows, strict=True)])


def average(rows: Sequence[Row], weights: Sequence[fmpq]) -> Row:
    return tuple(
        exact_sum([weight * chance for weight, chance in zip(weights, column, strict=True)])
        for column in zip(*rows, strict=True)
    )


def logarithm(value: fmpq) -> Value:
    return fmpq(0) if value == 1 else arb(value - 1).log1p()


def is_dominated(P: Row, Q: Row) -> bool:
    return all(q > 0 for p, q in zip(P, Q, strict=True) if p)


def largest_divergence(rows: Iterable[Row], Q: Row) -> Value:
    """The largest KL(P‖Q) over rows P that Q dominates."""
    divergences = [sum((arb(p / q).log() * p for p, q in zip(P, Q, strict=True) if p), arb(0)) for P in rows if P != Q]
    return reduce(arb.max, divergences) if divergences else fmpq(0)


def information(rows: dict[Dataset, Row], prior: Sequence[fmpq], progress: Progress) -> Value:
    """H(W) − H(W|S), over the rows of the data sets that the prior can give."""
    some_dataset, some_row = next(iter(rows.items()))
    if all(row == some_row for row in rows.values()):
        return fmpq(0)
    factorials = list(accumulate(range(1, sum(some_dataset) + 1), arb.__mul__, initial=arb(1)))
    shares = [arb(share) for share in prior]
    marginal, conditional = [arb(0)] * len(some_row), arb(0)
    for done, (dataset, row) in enumerate(rows.items()):
        weight = factorials[-1]
        for share, count in zip(shares, dataset, strict=True):
            if count:
                weight *= share**count / factorials[count]
        chances = [arb(chance) for chance in row]
        conditional += weight * _entropy(chances)
        marginal = [total + weight * chance for total, chance in zip(marginal, chances, strict=True)]
        progress(done + 1, len(rows))
    return _entropy(marginal) - conditional


def _entropy(chances: Iterable[arb]) -> arb:
    return -sum((chance * chance.log() for chance in chances if not chance.is_zero()), arb(0))
