"""A finite, permutation-invariant algorithm, as an exact stochastic matrix with a row for each type."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from flint import fmpq

from symbounds.kernel.errors import InputError
from symbounds.mechanisms import measures
from symbounds.mechanisms.datasets import (
    Dataset,
    compositions,
    is_possible,
    read_dataset,
    read_distribution,
    read_list,
    read_prior,
    read_rationals,
    read_size,
    require_entries,
    type_probabilities,
)
from symbounds.mechanisms.generalization import Generalization, generalization
from symbounds.mechanisms.measures import Row
from symbounds.numerics.number import DEFAULT_DIGITS, SPARE_BITS, Number, certify
from symbounds.support.messages import quoted
from symbounds.support.progress import Progress, unwatched
from symbounds.support.rationals import as_fraction
from symbounds.syntax.write.documents import blocks as b

_SHOWN_ENTRIES = 400
_PRECISION_BUDGET = 1 << 28  # entries times spare bits, so that a large matrix can't ask for hours of logarithms


class Mechanism(b.Displayed):
    """``rows`` gives each type, a tuple of counts, the probability of each output. With ``rescale`` they are weights.

    ``outputs`` and ``symbols`` name the columns and the counts. Every measure is in nats, and certified.

    >>> survey = Mechanism({(0, 1): ["3/4", "1/4"], (1, 0): ["1/4", "3/4"]})
    >>> survey.N, survey.Z, survey[0, 1]
    (1, 2, (Fraction(3, 4), Fraction(1, 4)))
    >>> print(survey.eps(digits=5), survey.leakage(digits=5), survey.information(digits=5))
    1.0986 0.40547 0.13081
    """

    N: int
    Z: int
    types: tuple[Dataset, ...]
    outputs: tuple[Hashable, ...]
    symbols: tuple[Hashable, ...]
    matrix: tuple[Row, ...]  # flint rationals, in the order of ``types``

    def __init__(
        self,
        rows: Mapping[Any, object],
        *,
        outputs: Iterable[Hashable] | None = None,
        symbols: Iterable[Hashable] | None = None,
        rescale: bool = False,
    ) -> None:
        given = _by_type(rows)
        self.types = tuple(given)
        self.N, self.Z = sum(self.types[0]), len(self.types[0])
        self.matrix = tuple(_stochastic(row, dataset, rescale) for dataset, row in given.items())
        width = len(self.matrix[0])
        for dataset, row in zip(self.types, self.matrix, strict=True):
            if len(row) != width:
                raise InputError(f"the row of {dataset} has {len(row)} outputs, and that of {self.types[0]} {width}")
        self.outputs, self.symbols = _labels(outputs, "outputs", width), _labels(symbols, "symbols", self.Z)
        self._rows = dict(zip(self.types, self.matrix, strict=True))

    def __getitem__(self, dataset: Sequence[int]) -> tuple[Fraction, ...]:
        return tuple(map(as_fraction, self._row(dataset)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mechanism) and (self._rows, self.outputs) == (other._rows, other.outputs)

    def __hash__(self) -> int:
        return hash((self.N, self.Z, self.outputs))

    def __repr__(self) -> str:
        if len(self.types) * len(self.outputs) > _SHOWN_ENTRIES:
            return f"<Mechanism: N={self.N}, Z={self.Z}, {len(self.types)} types, {len(self.outputs)} outputs>"
        return f"Mechanism({ {dataset: list(map(str, row)) for dataset, row in self._rows.items()} })"

    def blocks(self) -> list[b.Block]:
        if len(self.types) * len(self.outputs) > _SHOWN_ENTRIES:
            return [b.Paragraph(b.Code(repr(self)))]
        rows = [[str(dataset), *map(str, row)] for dataset, row in self._rows.items()]
        table = b.Table([["type", *map(str, self.outputs)]], rows, numeric=range(1, len(self.outputs) + 1))
        return [b.Paragraph(b.Emphasis(f"N = {self.N}, Z = {self.Z}")), table]

    def exp_eps(self) -> Fraction | float:
        """e^ε exactly: the largest ratio between an output's chances on two neighbours. It may be ``math.inf``."""
        return math.inf if self._ratio.value is None else as_fraction(self._ratio.value)

    def eps(self, *, digits: int = DEFAULT_DIGITS) -> Number:
        """The least ε for which this is ε-DP, which may be infinite."""
        if self._ratio.value is None:
            return Number.infinity(digits)
        return certify(partial(measures.logarithm, self._ratio.value), digits=digits)

    def least_private(self) -> tuple[Dataset, Dataset, Hashable]:
        """Where ε is attained: two neighbours, and an output that is e^ε times as likely on the first."""
        return self.types[self._ratio.likelier], self.types[self._ratio.rarer], self.outputs[self._ratio.output]

    def exp_leakage(self, *, prior: object = None) -> Fraction:
        """e^L exactly: the sum of each output's largest chance, over the data sets that ``prior`` can give."""
        return as_fraction(measures.sum_of_maxima(self._possible(prior).values()))

    def leakage(self, *, prior: object = None, digits: int = DEFAULT_DIGITS) -> Number:
        """The maximal leakage L(S→W). It depends on ``prior`` only through its support."""
        total = measures.sum_of_maxima(self._possible(prior).values())
        return certify(partial(measures.logarithm, total), digits=digits)

    def information(
        self, *, prior: object = None, digits: int = DEFAULT_DIGITS, progress: Progress = unwatched
    ) -> Number:
        """I(S;W) for records drawn independently from ``prior``, uniform by default."""
        compute = partial(measures.information, self._possible(prior), read_prior(prior, self.Z), progress)
        affordable = _PRECISION_BUDGET // (len(self.types) * len(self.outputs))
        return certify(compute, digits=digits, spare_bits=min(SPARE_BITS, max(affordable, 256)))

    def marginal(self, *, prior: object = None) -> tuple[Fraction, ...]:
        """The distribution of the output, for records drawn independently from ``prior``."""
        return self.mixture(self.types, weights=type_probabilities(self.types, read_prior(prior, self.Z)))

    def mixture(self, datasets: Iterable[Sequence[int]], *, weights: object = None) -> tuple[Fraction, ...]:
        """The average of the output distributions on these data sets, with equal ``weights`` by default."""
        rows = [self._row(dataset) for dataset in read_list(datasets, "datasets")]
        if not rows:
            raise InputError("a mixture needs at least one data set")
        shares = [fmpq(1, len(rows))] * len(rows) if weights is None else weights
        return tuple(map(as_fraction, measures.average(rows, read_distribution(shares, "weights", len(rows)))))

    def divergence(self, dataset: Sequence[int], Q: object, *, digits: int = DEFAULT_DIGITS) -> Number:
        """KL(P_s‖Q), from the output distribution on a data set to a distribution ``Q``. It may be infinite."""
        return self._largest_divergence([self._row(dataset)], Q, digits)

    def radius(self, Q: object, *, digits: int = DEFAULT_DIGITS) -> Number:
        """The largest KL(P_s‖Q) over all data sets s."""
        return self._largest_divergence(self.matrix, Q, digits)

    def generalization(self, loss: object, *, prior: object = None) -> Generalization:
        """The exact law of gen(W, S). ``loss`` has a row for each output, and in it a number for each symbol."""
        table = [read_rationals(row, "loss") for row in read_list(loss, "loss")]
        if len(table) != len(self.outputs) or any(len(row) != self.Z for row in table):
            raise InputError(f"loss must have {len(self.outputs)} rows, one for each output, of {self.Z} numbers")
        return generalization(self._rows, table, read_prior(prior, self.Z))

    def compose(self, other: Mechanism) -> Mechanism:
        """Run both independently on the same data, and release the pair of outputs."""
        if not isinstance(other, Mechanism) or other.types != self.types:
            raise InputError(f"only a mechanism with N = {self.N} and Z = {self.Z} composes with this one")
        require_entries(self.N, self.Z, len(self.outputs) * len(other.outputs))
        rows = {dataset: [a * b for a in row for b in other._rows[dataset]] for dataset, row in self._rows.items()}
        return Mechanism(rows, outputs=[(a, b) for a in self.outputs for b in other.outputs], symbols=self.symbols)

    def post_process(self, channel: Callable[[Any], Hashable] | Iterable[object]) -> Mechanism:
        """Pass the output through a function, or through a stochastic matrix with a row for each output."""
        if callable(channel):
            sources: dict[Hashable, list[int]] = {}
            for place, output in enumerate(self.outputs):
                sources.setdefault(channel(output), []).append(place)
            merged = {
                dataset: [measures.exact_sum([row[place] for place in places]) for places in sources.values()]
                for dataset, row in self._rows.items()
            }
            return Mechanism(merged, outputs=list(sources), symbols=self.symbols)
        table = [read_list(row, "channel") for row in read_list(channel, "channel")]
        if len(table) != len(self.outputs):
            raise InputError(f"channel must have {len(self.outputs)} rows, one for each output, not {len(table)}")
        require_entries(self.N, self.Z, len(table[0]))
        kernel = [read_distribution(row, "a row of channel", len(table[0])) for row in table]
        mixed = {dataset: measures.average(kernel, row) for dataset, row in self._rows.items()}
        return Mechanism(mixed, symbols=self.symbols)

    @cached_property
    def _ratio(self) -> measures.Ratio:
        return measures.largest_ratio(self.types, self.matrix)

    def _row(self, dataset: object) -> Row:
        row = self._rows.get(read_dataset(dataset))
        if row is None:
            raise InputError(f"dataset = {quoted(dataset)} must be {self.Z} counts that sum to N = {self.N}")
        return row

    def _possible(self, prior: object) -> dict[Dataset, Row]:
        shares = read_prior(prior, self.Z)
        if all(shares):
            return self._rows
        return {dataset: row for dataset, row in self._rows.items() if is_possible(dataset, shares)}

    def _largest_divergence(self, rows: Sequence[Row], Q: object, digits: int) -> Number:
        centre = read_distribution(Q, "Q", len(self.outputs))
        if not all(measures.is_dominated(row, centre) for row in rows):
            return Number.infinity(digits)
        return certify(partial(measures.largest_divergence, rows, centre), digits=digits)


def first_missing(datasets: Sequence[Dataset]) -> Dataset | None:
    """The first type that is not among these, which are distinct, sorted, and of one size."""
    expected = compositions(sum(datasets[0]), len(datasets[0]))
    for dataset in datasets:
        if (due := next(expected)) != dataset:
            return due
    return next(expected, None)


def _by_type(rows: Mapping[Any, object]) -> dict[Dataset, object]:
    if not isinstance(rows, Mapping) or not rows:
        raise InputError("rows must map each type, a tuple of counts, to a list of probabilities")
    given = {read_dataset(dataset): row for dataset, row in rows.items()}
    if len(given) < len(rows):
        raise InputError("rows has one type twice")
    datasets = sorted(given)
    size = read_size(sum(datasets[0]), len(datasets[0]))
    for dataset in datasets:
        if (sum(dataset), len(dataset)) != size:
            raise InputError(f"the types {quoted(datasets[0])} and {quoted(dataset)} differ in N or in Z")
    if missing := first_missing(datasets):
        raise InputError(f"there is no row for the type {quoted(missing)}")
    return {dataset: given[dataset] for dataset in datasets}


def _stochastic(given: object, dataset: Dataset, rescale: bool) -> Row:
    row = read_rationals(given, f"the row of {dataset}")
    total = measures.exact_sum(row)
    if total <= 0 or min(row) < 0:
        raise InputError(f"the row of {dataset} must have no negative entry, and at least one above 0")
    if total == 1:
        return row
    if not rescale:
        raise InputError(f"the row of {dataset} sums to {quoted(total)}, not 1; rescale=True would divide it by that")
    return tuple(chance / total for chance in row)


def _labels(given: Iterable[Hashable] | None, name: str, count: int) -> tuple[Hashable, ...]:
    labels = tuple(range(count) if given is None else read_list(given, name))
    if not all(isinstance(label, Hashable) for label in labels) or not len(labels) == len(set(labels)) == count:
        raise InputError(f"{name} = {quoted(given)} must be {count} different names")
    return labels
