"""The paper's representative sets: a few data sets, one of which is near any other, and their mixture Q."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import product

from flint import fmpq

from symbounds.bounds.mixtures import Mixture
from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.terms import Term, apply, number
from symbounds.mechanisms.datasets import (
    MAX_ENTRIES,
    Dataset,
    compositions,
    distance,
    is_possible,
    read_dataset,
    read_prior,
    types,
)
from symbounds.mechanisms.decay import certified
from symbounds.mechanisms.mechanism import Mechanism
from symbounds.support.messages import quoted, unknown_name
from symbounds.syntax.read.numbers import read_integer

_THEOREMS = ("theorem4", "theorem5", "theorem6", "theorem9")


@dataclass(frozen=True)
class Cover:
    """``representatives`` for the types in ``covered``: all of them, or for Theorem 6 the typical ones.

    As printed, a representative may be no data set: it may have a negative count, or the wrong total.

    >>> grid = cover("theorem4", N=6, Z=2, t=2)
    >>> grid.representatives, grid.radius, grid.spacing, grid.nearest((5, 1))
    (((0, 6), (4, 2)), 2, 4, (4, 2))
    """

    representatives: tuple[Dataset, ...]
    covered: tuple[Dataset, ...] = field(repr=False)

    @property
    def invalid(self) -> tuple[Dataset, ...]:
        """The representatives that are not data sets."""
        size = sum(self.covered[0])
        return tuple(counts for counts in self.representatives if min(counts) < 0 or sum(counts) != size)

    @cached_property
    def radius(self) -> int:
        """The greatest distance from a covered type to its nearest representative."""
        self._require_comparable(self.covered)
        return max(_gap(dataset, self.representatives) for dataset in self.covered)

    @cached_property
    def spacing(self) -> int | None:
        """The greatest distance from a representative to the nearest other one; None if there is only one."""
        chosen = self.representatives
        self._require_comparable(chosen)
        return None if len(chosen) == 1 else max(_gap(one, (s for s in chosen if s != one)) for one in chosen)

    def nearest(self, dataset: Sequence[int]) -> Dataset:
        self._require_valid()
        return min(self.representatives, key=partial(distance, read_dataset(dataset)))

    def Q(self, mechanism: Mechanism) -> tuple[Fraction, ...]:
        """The uniform mixture of a mechanism's output distributions on the representatives."""
        self._require_valid()
        return mechanism.mixture(self.representatives)

    def mixture(self, mechanism: Mechanism, dataset: Sequence[int]) -> Mixture:
        """The output on a data set against the parts of ``Q``, for (7), (8) and Lemma 3."""
        self._require_valid()
        return Mixture(P=mechanism[dataset], Q=[mechanism[counts] for counts in self.representatives])

    def _require_comparable(self, datasets: Sequence[Dataset]) -> None:
        self._require_valid()
        if len(datasets) * len(self.representatives) > MAX_ENTRIES:
            raise LimitError(f"this cover needs a table of distances past the limit of {MAX_ENTRIES:,} entries")

    def _require_valid(self) -> None:
        if self.invalid:
            raise InputError(f"the representative {self.invalid[0]} is not a data set; use the repaired cover")


def cover(theorem: str, *, N: object, Z: object, t: object, prior: object = None, printed: bool = False) -> Cover:
    """The representative set of "theorem4", "theorem5", "theorem6" or "theorem9": repaired, unless ``printed``.

    Theorem 9's needs no repair. Only Theorem 6's depends on the ``prior``, which is uniform by default.

    >>> cover("theorem4", N=2, Z=4, t=1, printed=True).invalid
    ((1, 1, 1, -1),)
    >>> cover("theorem4", N=2, Z=4, t=1).representatives
    ((0, 0, 0, 2),)
    """
    if theorem not in _THEOREMS:
        raise unknown_name("cover", theorem, _THEOREMS)
    datasets, parts = types(N=N, Z=Z), read_integer(t, "t")
    size, symbols = sum(datasets[0]), len(datasets[0])
    shares = read_prior(prior, symbols)
    most = _floor(_spread(size) * 2) if theorem == "theorem6" else size
    if not 1 <= parts <= most:
        raise InputError(f"t = {quoted(t)} is not allowed: at N = {size}, {theorem} needs 1 <= t <= {most}")
    if theorem == "theorem6":
        return _typical_cover(datasets, parts, shares, printed)
    if theorem == "theorem9":
        cells = _cells(datasets, lambda s: tuple(min(count * parts // size, parts - 1) for count in s[:-1]))
        return Cover(tuple(members[0] for members in cells.values()), datasets)
    if printed:
        return Cover(_cube_centres(size, symbols, parts, simplex=theorem == "theorem5"), datasets)
    step = size // parts + 1
    return Cover(tuple(s for s in datasets if all(count % step == 0 for count in s[:-1])), datasets)


def _gap(dataset: Dataset, others: Iterable[Dataset]) -> int:
    return min(distance(dataset, other) for other in others)


def _cells(datasets: Iterable[Dataset], cell_of: Callable[[Dataset], Dataset]) -> dict[Dataset, list[Dataset]]:
    cells: dict[Dataset, list[Dataset]] = {}
    for dataset in datasets:
        cells.setdefault(cell_of(dataset), []).append(dataset)
    return cells


def _cube_centres(N: int, Z: int, t: int, *, simplex: bool) -> tuple[Dataset, ...]:
    """The central atom of each cube, enlarged by one if it has none. The last count is what is left of N."""
    if not simplex and t ** (Z - 1) * Z > MAX_ENTRIES:
        raise LimitError(f"t = {t} gives cubes whose centres pass the limit of {MAX_ENTRIES:,} entries")
    cubes = (cube[:-1] for cube in compositions(t - 1, Z)) if simplex else product(range(t), repeat=Z - 1)
    middles = [-(-part * N // t) + (N // t + 1) // 2 for part in range(t)]
    centres = ([middles[part] for part in cube] for cube in cubes)
    return tuple((*centre, N - sum(centre)) for centre in centres)


def _typical_cover(datasets: Sequence[Dataset], t: int, prior: Sequence[fmpq], printed: bool) -> Cover:
    """Each count lies within A of its mean; that range is cut into t parts, and cells with a type are kept."""
    N = sum(datasets[0])
    side = _spread(N) * 2 / t
    part_of = [[_floor(number(count - N * share) / side + fmpq(t, 2)) for count in range(N + 1)] for share in prior]
    cells = _cells(
        (s for s in datasets if is_possible(s, prior)),
        lambda s: tuple(parts[count] for parts, count in zip(part_of, s, strict=True)),
    )
    kept = {cell: members for cell, members in cells.items() if min(cell) >= 0 and max(cell) < t}
    if printed:
        chosen = [
            tuple(_floor(side * fmpq(2 * part + 1 - t, 2) + (N * share + fmpq(1, 2))) for part, share in pairs)
            for pairs in (zip(cell, prior, strict=True) for cell in kept)
        ]
    else:
        chosen = [members[len(members) // 2] for members in kept.values()]
    return Cover(tuple(chosen), tuple(sorted(s for members in kept.values() for s in members)))


def _spread(N: int) -> Term:
    return apply("sqrt", apply("log", N) * N)


def _floor(term: Term) -> int:
    return int(certified(apply("floor", term), 15).value)
