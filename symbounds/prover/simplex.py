"""Exact linear feasibility. The systems are small, and a float solver's answer would have to be made exact anyway."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeAlias, TypeVar

from flint import fmpq

Key = TypeVar("Key", bound=Hashable)
Row: TypeAlias = dict[int, fmpq]
_SHIFT = -1  # a right-hand side that only serves to break ties, so that pivoting doesn't stall
_MAX_PIVOTS = 300


def vanishing_combination(
    columns: Sequence[Mapping[Key, fmpq]], marked: set[int], tick: Callable[[], None]
) -> dict[int, fmpq] | None:
    """Positive weights under which some of the columns, a marked one among them, sum to zero.

    That is a ray along which the marked weights grow without bound, and the simplex method finds one.
    """
    if empty := [j for j in sorted(marked) if not columns[j]]:
        return {empty[0]: fmpq(1)}
    rows = sorted(_useful_rows(columns), key=len)
    gain: Row = {j: fmpq(1) for j in sorted(marked & {j for row in rows for j in row})}
    basic: dict[int, Row] = {}
    for row in rows if gain else ():
        tick()
        if row:
            basic[min(row)] = row
            _pivot(row, min(row), [*rows, gain])
    for place, row in enumerate(basic.values()):
        row[_SHIFT] = fmpq(1000 + place * 37 % 101)
    for _ in range(_MAX_PIVOTS):
        tick()
        rising = [j for j, rate in gain.items() if rate > 0 and j != _SHIFT]
        if not rising:
            break
        entering = max(rising, key=lambda j: (gain[j], -j))
        blocking = [j for j, row in basic.items() if row.get(entering, 0) > 0]
        if not blocking:
            return {entering: fmpq(1)} | {j: -row[entering] for j, row in basic.items() if entering in row}
        leaving = min(blocking, key=lambda j: (basic[j].get(_SHIFT, 0) / basic[j][entering], j))
        basic[entering] = basic.pop(leaving)
        _pivot(basic[entering], entering, [*basic.values(), gain])
    return None


def _useful_rows(columns: Sequence[Mapping[Key, fmpq]]) -> list[Row]:
    """The rows, without the columns that have an entry which nothing can cancel."""
    rows: dict[Key, Row] = {}
    for j, column in enumerate(columns):
        for key, value in column.items():
            rows.setdefault(key, {})[j] = value
    pending = list(rows)
    while pending:
        row = rows[pending.pop()]
        if len({value > 0 for value in row.values()}) == 1:
            for j in list(row):
                for key in columns[j]:
                    del rows[key][j]
                    pending.append(key)
    return [row for row in rows.values() if row]


def _pivot(row: Row, column: int, others: list[Row]) -> None:
    scale = row[column]
    for j in row:
        row[j] /= scale
    for other in others:
        if other is not row and (times := other.get(column)) is not None:
            for j, value in row.items():
                if updated := other.get(j, 0) - times * value:
                    other[j] = updated
                else:
                    del other[j]
