"""Data sets as types: how often each symbol occurs. Their distance, their neighbours and their probability."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from flint import fmpq, fmpz

from symbounds.bounds.domain import read_setting
from symbounds.kernel.errors import InputError, LimitError
from symbounds.support.messages import quoted
from symbounds.support.rationals import as_fraction
from symbounds.syntax.read.numbers import read_integer, read_rational

Dataset: TypeAlias = tuple[int, ...]

MAX_ENTRIES = 5_000_000
MAX_SUM_BITS = 1_000_000
MAX_MATRIX_BITS = 2_000_000_000


def read_size(N: object, Z: object) -> tuple[int, int]:
    return int(read_setting("N", N).value.p), int(read_setting("Z", Z).value.p)


def count_types(N: int, Z: int, *, cap: int) -> int:
    """The number of types, or ``cap + 1`` if there are more than ``cap``."""
    if min(N, Z - 1) > cap.bit_length() or cap < N + Z - 1:
        return cap + 1
    return min(math.comb(N + Z - 1, Z - 1), cap + 1)


def require_entries(N: int, Z: int, columns: int) -> None:
    if count_types(N, Z, cap=MAX_ENTRIES) * columns > MAX_ENTRIES:
        raise LimitError(f"N = {quoted(N)}, Z = {quoted(Z)} needs a table past the limit of {MAX_ENTRIES:,} entries")


def types(*, N: object, Z: object) -> tuple[Dataset, ...]:
    """Every data set of N records over Z symbols, as counts, in increasing order.

    >>> types(N=2, Z=2)
    ((0, 2), (1, 1), (2, 0))
    """
    records, symbols = read_size(N, Z)
    require_entries(records, symbols, symbols)
    return tuple(compositions(records, symbols))


def compositions(total: int, parts: int) -> Iterator[Dataset]:
    """The ways to write ``total`` as an ordered sum of whole numbers, in increasing order."""
    counts = [0] * (parts - 1) + [total]
    last = parts - 1 if total else 0  # the place of the last count that is not zero
    yield tuple(counts)
    while last:
        rest, counts[last] = counts[last] - 1, 0
        counts[last - 1] += 1
        counts[-1] = rest
        last = parts - 1 if rest else last - 1
        yield tuple(counts)


def distance(first: Sequence[int], second: Sequence[int]) -> int:
    """How many records of one data set must be replaced to give the other.

    >>> distance((3, 0, 1), (1, 1, 2))
    2
    """
    if len(first) != len(second) or sum(first) != sum(second):
        raise InputError(f"{quoted(first)} and {quoted(second)} must count as many records of as many symbols")
    return sum(abs(a - b) for a, b in zip(first, second, strict=True)) // 2


def cliques(datasets: Sequence[Dataset]) -> Iterator[list[int]]:
    """For each way to fix all records but one, the places of the types that complete it.

    Two types are neighbours exactly when they share a clique. ``datasets`` are all the types of one size.
    """
    places = {dataset: place for place, dataset in enumerate(datasets)}
    symbols = len(datasets[0])
    for rest in compositions(sum(datasets[0]) - 1, symbols):
        yield [places[(*rest[:a], rest[a] + 1, *rest[a + 1 :])] for a in range(symbols)]


def read_list(values: object, name: str) -> list[object]:
    """The items of a list, or of text with commas between them."""
    if isinstance(values, str):
        return list(values.split(";" if ";" in values else ","))
    if not isinstance(values, Iterable) or isinstance(values, Mapping):
        raise InputError(f"{name} = {quoted(values)}: expected a list")
    return list(values)


def read_rationals(values: object, name: str) -> tuple[fmpq, ...]:
    return tuple(
        value if isinstance(value, fmpq) else fmpq(*read_rational(value, name).as_integer_ratio())
        for value in read_list(values, name)
    )


def read_distribution(values: object, name: str, size: int) -> tuple[fmpq, ...]:
    chances = read_rationals(values, name)
    if len(chances) != size:
        raise InputError(f"{name} = {quoted(values)} must have {size} probabilities, not {len(chances)}")
    if min(chances) < 0:
        raise InputError(f"{name} = {quoted(values)} has a negative probability")
    total = sum(chances, fmpq(0))
    if total != 1:
        raise InputError(f"{name} = {quoted(values)} sums to {quoted(total)}, not 1; fractions such as 1/3 are exact")
    return chances


def read_prior(prior: object, Z: int) -> tuple[fmpq, ...]:
    """The distribution of one record; uniform if none is given."""
    return (fmpq(1, Z),) * Z if prior is None else read_distribution(prior, "prior", Z)


def is_possible(dataset: Dataset, prior: Sequence[fmpq]) -> bool:
    return all(chance > 0 for count, chance in zip(dataset, prior, strict=True) if count)


def type_probability(dataset: Sequence[int], *, prior: object = None) -> Fraction:
    """The chance that records drawn independently from ``prior`` (uniform by default) have these counts.

    >>> type_probability((2, 1), prior=["1/3", "2/3"])
    Fraction(2, 9)
    """
    counts = read_dataset(dataset)
    _, symbols = read_size(sum(counts), len(counts))
    return as_fraction(type_probabilities([counts], read_prior(prior, symbols))[0])


def type_probabilities(datasets: Sequence[Dataset], prior: Sequence[fmpq]) -> list[fmpq]:
    bits = sum(datasets[0]) * max(share.height_bits() for share in prior)
    if bits > MAX_SUM_BITS or bits * len(datasets) > MAX_MATRIX_BITS:
        raise LimitError(
            f"the types' exact chances pass the limit of {MAX_SUM_BITS:,} bits each, or {MAX_MATRIX_BITS:,} in all"
        )
    return [_multinomial(dataset, prior) for dataset in datasets]


def _multinomial(dataset: Dataset, prior: Sequence[fmpq]) -> fmpq:
    chance, drawn = fmpq(1), 0
    for count, share in zip(dataset, prior, strict=True):
        drawn += count
        chance *= fmpz.bin_uiui(drawn, count) * share**count
    return chance


def read_dataset(dataset: object) -> Dataset:
    given = read_list(dataset, "dataset")
    counts = tuple(count if type(count) is int else read_integer(count, "a count") for count in given)
    if min(counts, default=-1) < 0:
        raise InputError(f"dataset = {quoted(dataset)} must give a count of 0 or more for each symbol")
    return counts
