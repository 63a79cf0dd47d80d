"""Exact positive semidefinite solutions of linear equations, from a floating-point solver.

The solver looks for the solution deepest inside the cone, which is then rounded and corrected so that the equations
hold exactly (Peyrl and Parrilo). If every solution is singular, the kernels are made rational and removed first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias, TypeVar

from flint import fmpq, fmpq_mat

from symbounds.numerics.floats import to_float
from symbounds.prover.tactics.polynomials.touching import Floats
from symbounds.sampling.simple_numbers import plain_fraction

Column: TypeAlias = Mapping[tuple[int, ...], fmpq]
Number = TypeVar("Number", float, fmpq)
Matrix: TypeAlias = list[list[fmpq]]
Squares: TypeAlias = list[tuple[fmpq, list[fmpq]]]  # the sum of weight * row * row transposed

_GRIDS = (1, 2, 6, 24, 120, 2520, 10**5, 10**7, 10**9)
_FLAT = 2e-7  # a least eigenvalue below this counts as zero


def entries(size: int) -> list[tuple[int, int]]:
    """The upper triangle, in the solver's order."""
    return [(i, j) for j in range(size) for i in range(j + 1)]


def null_space(rows: Matrix, width: int) -> Matrix:
    if not rows:
        return [[fmpq(i == j) for j in range(width)] for i in range(width)]
    reduced = _echelon(rows)
    return [
        [-reduced[j][free] if j in reduced else fmpq(j == free) for j in range(width)]
        for free in range(width)
        if free not in reduced
    ]


def _echelon(rows: Matrix) -> dict[int, list[fmpq]]:
    """The reduced rows, by their pivots."""
    reduced, rank = fmpq_mat(rows).rref()
    return {next(j for j, value in enumerate(row) if value): row for row in reduced.tolist()[:rank]}


class Programme:
    """Symmetric blocks whose entries, as weights of the columns, give the target. Each entry has a column."""

    def __init__(self, sizes: Sequence[int], columns: Sequence[Column], target: Column) -> None:
        self._sizes = sizes
        self._rows: dict[tuple[int, ...], dict[int, fmpq]] = {}
        for place, column in enumerate((*columns, target)):
            for key, value in column.items():
                self._rows.setdefault(key, {})[place] = value
        self._count = len(columns)
        self._scale = max(map(abs, target.values()))
        self._solution: list[float] = []
        self.depth = -1.0

    def solve(self, tick: Callable[[], None]) -> None:
        """Maximise ``depth``, the least eigenvalue of the blocks when the target's largest weight is 1."""
        import clarabel
        import numpy as np
        from scipy.sparse import csc_matrix

        count, cells, sides = self._count, [], []
        for place, row in enumerate(self._rows.values()):
            unit = max((abs(value) for j, value in row.items() if j < count), default=fmpq(1))
            cells += [(to_float(value / unit), place, j) for j, value in row.items() if j < count]
            sides.append(to_float(row.get(count, fmpq(0)) / unit / self._scale))
        first = len(sides)
        cells.append((1.0, first, count))
        for place, (i, j) in enumerate(entry for size in self._sizes for entry in entries(size)):
            cells.append((-1.0 if i == j else -(2**0.5), first + 1 + place, place))
            cells += [(1.0, first + 1 + place, count)] if i == j else []
        values, rows, columns = zip(*cells, strict=True)
        cones = [clarabel.ZeroConeT(first), clarabel.NonnegativeConeT(1), *map(clarabel.PSDTriangleConeT, self._sizes)]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, 40, 1
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
        tick()
        result = clarabel.DefaultSolver(
            csc_matrix((count + 1, count + 1)),
            np.array([0.0] * count + [-1.0]),
            csc_matrix((values, (rows, columns)), shape=(first + 1 + count, count + 1)),
            np.array([*sides, 1.0, *[0.0] * count]),
            cones,
            settings,
        ).solve()
        if "Infeasible" not in str(result.status) and np.isfinite(result.x).all():
            *self._solution, self.depth = result.x

    @property
    def is_feasible(self) -> bool:
        return self.depth > -10 * _FLAT

    def rounded(self, tick: Callable[[], None]) -> list[Squares] | None:
        """Each block as an exact sum of squares, with numbers as short as will do."""
        width = self._count + 1
        reduced = _echelon([[row.get(j, fmpq(0)) for j in range(width)] for row in self._rows.values()])
        if self._count in reduced:
            return None
        free = {k: [(j, v) for j, v in enumerate(row[:-1]) if v and j != k] for k, row in reduced.items()}
        for grid in _GRIDS if self.depth > _FLAT else _GRIDS[:5]:
            tick()
            values = [fmpq(round(value * grid), grid) * self._scale for value in self._solution]
            for k, row in free.items():
                values[k] = reduced[k][-1] - sum((weight * values[j] for j, weight in row), fmpq(0))
            found = []
            for block in self._blocks(values):
                if (squares := _decomposed(block)) is None:
                    break
                found.append(squares)
            else:
                return found
        return None

    def kernels(self) -> list[Matrix] | None:
        """For each block, rational vectors that every solution seems to annihilate."""
        import numpy as np

        spectra = [np.linalg.eigh(np.array(block)) for block in self._blocks(self._solution)]
        sizes = np.sort(np.concatenate([[1.0], *(np.maximum(values, 1e-9) for values, _ in spectra)]))
        gaps = np.where(sizes[:-1] < 1e-4, sizes[1:] / sizes[:-1], 0)
        cut = int(gaps.argmax())
        found = [_rational_span(vectors[:, values <= sizes[cut]].T) for values, vectors in spectra]
        return [rows for rows in found if rows is not None] if gaps[cut] > 30 and None not in found else None

    def _blocks(self, values: Sequence[Number]) -> Iterator[list[list[Number]]]:
        start = 0
        for size in self._sizes:
            places = [[min(i, j) + max(i, j) * (max(i, j) + 1) // 2 for j in range(size)] for i in range(size)]
            yield [[values[start + place] for place in row] for row in places]
            start += size * (size + 1) // 2


def _rational_span(rows: Floats) -> Matrix | None:
    import numpy as np

    rows = rows.copy()
    for k in range(len(rows)):
        pivot = int(abs(rows[k]).argmax())
        rows[k] /= rows[k, pivot]
        rows -= np.outer(np.where(np.arange(len(rows)) == k, 0, rows[:, pivot]), rows[k])
    exact = [[plain_fraction(value, 2e-3, 250) for value in row] for row in rows.tolist()]
    if any(value is None for row in exact for value in row):
        return None
    return [[value for value in row if value is not None] for row in exact]


def _decomposed(block: Matrix) -> Squares | None:
    """Complete the squares, or find that the block is not positive semidefinite."""
    squares = []
    for k in range(len(block)):
        row = block[k]
        if row[k] < 0 or (not row[k] and any(row)):
            return None
        if row[k]:
            unit = [value / row[k] for value in row]
            squares.append((row[k], unit))
            block = [
                [a - other[k] * b for a, b in zip(other, unit, strict=True)] if other[k] else other for other in block
            ]
    return squares
