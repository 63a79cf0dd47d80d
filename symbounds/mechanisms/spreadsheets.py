"""A mechanism as CSV: a row for each type, its counts in columns named ``n_…``, and a column for each output."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import mode

from flint import fmpq, fmpz

from symbounds.kernel.errors import InputError, LimitError
from symbounds.mechanisms.datasets import MAX_ENTRIES, Dataset
from symbounds.mechanisms.measures import exact_sum
from symbounds.mechanisms.mechanism import Mechanism, first_missing
from symbounds.numerics.decimals import decimal_text, without_trailing_zeros
from symbounds.support.files import FilePath, write_atomically
from symbounds.support.messages import quoted
from symbounds.support.progress import Progress, unwatched
from symbounds.syntax.read.tables import Reading, Row, Table, as_text, csv_text, from_text, read_table

_COUNT = "n_"
_LIKE_COUNT = re.compile(r"'*n[_\s]", re.IGNORECASE)
_MAX_PLACES = 400  # of a decimal that is written
# Digits this fine are those of a binary float, whose arithmetic errs by more than its last decimal.
_FLOAT_UNIT = fmpq(1, 10**15)
_FLOAT_ERROR = fmpq(1, 2**50)


def read_mechanism(path: FilePath, *, progress: Progress = unwatched) -> Mechanism:
    """Read a CSV file. Rows that miss 1 by the rounding of their digits are rescaled, with one warning for all.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "survey.csv")
    ...     _ = file.write_text("n_yes;n_no;yes;no\\n1;0;75%;25%\\n0;1;0,25;3/4\\n")
    ...     read_mechanism(file).exp_eps()
    Fraction(3, 1)
    """
    expected = "two or more columns named n_… for the counts, such as n_yes and n_no"
    table = read_table(path, is_header=_is_header, expected=expected, cased=True)
    counts = [column for column, key in enumerate(table.keys) if key.startswith(_COUNT)]
    outputs = [column for column, key in enumerate(table.keys) if not key.startswith(_COUNT)]
    if not outputs or not table.rows:
        raise InputError(f"{path} needs two or more columns named n_…, a column for each output, and a row a type")
    matrix, rescaled = {}, []
    for done, (dataset, row) in enumerate(_rows_by_type(table, counts).items(), start=1):
        readings = [table.reading(row, column) for column in outputs]
        matrix[dataset] = [reading.value for reading in readings]
        if _misses_one(table, row, outputs, readings):
            rescaled.append((row, exact_sum(matrix[dataset])))
        progress(done, len(table.rows))
    if rescaled:
        warnings.warn(_rescaling_notice(table, rescaled), stacklevel=2)
    symbols = [table.header[column][len(_COUNT) :].strip() for column in counts]
    return Mechanism(matrix, outputs=[_label(table.header[at]) for at in outputs], symbols=symbols, rescale=True)


def write_mechanism(mechanism: Mechanism, path: FilePath) -> None:
    """Save a mechanism exactly, as ``read_mechanism`` reads it: in decimals where they end, or else in fractions.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "coin.csv")
    ...     write_mechanism(Mechanism({(0, 1): [0.25, 0.75], (1, 0): ["2/3", "1/3"]}), file)
    ...     file.read_text().split()
    ['n_0,n_1,w_0,w_1', '0,1,0.25,0.75', '1,0,2/3,1/3']
    """
    header = [f"{_COUNT}{symbol}".strip() for symbol in mechanism.symbols] + list(map(_heading, mechanism.outputs))
    [(heading, count)] = Counter(header).most_common(1)
    if count > 1:
        raise InputError(f"can't write {path}: {count} columns would be named {quoted(heading)}; rename the labels")
    rows = ([*dataset, *map(_exact_text, row)] for dataset, row in zip(mechanism.types, mechanism.matrix, strict=True))
    write_atomically(path, csv_text([header]) + csv_text(rows))


def _is_header(keys: Sequence[str]) -> bool:
    return sum(key.startswith(_COUNT) for key in keys) >= 2


def _rows_by_type(table: Table, counts: Sequence[int]) -> dict[Dataset, Row]:
    rows: dict[Dataset, Row] = {}
    for row in table.rows:
        dataset = tuple(_count(table, row, column) for column in counts)
        if dataset in rows:
            raise InputError(
                f"{table.place(row)} repeats the type of row {rows[dataset].number}, {_named(table, counts, dataset)}"
            )
        rows[dataset] = row
    size = mode(map(sum, rows))
    for dataset, row in rows.items():
        if sum(dataset) != size or not size:
            allowed = f"other rows have N = {size}" if size else "N must be at least 1"
            raise InputError(f"{table.place(row)}: {_named(table, counts, dataset)} sum to {sum(dataset)}; {allowed}")
    if missing := first_missing(sorted(rows)):
        raise InputError(f"{table.source}: the row of the type {_named(table, counts, missing)} is missing")
    return rows


def _count(table: Table, row: Row, column: int) -> int:
    value = table.reading(row, column).value
    if value < 0 or value.q != 1:
        raise InputError(f"{table.place(row, column)}: {quoted(row.cells[column])} is not a count (0, 1, 2, …)")
    if value > MAX_ENTRIES:
        raise LimitError(f"{table.place(row, column)}: a count is past the limit of {MAX_ENTRIES:,}")
    return int(value.p)


def _named(table: Table, counts: Sequence[int], dataset: Dataset) -> str:
    """A type by its columns; of many columns, only those that count something."""
    pairs = zip(counts, dataset, strict=True)
    return ", ".join(f"{table.header[column]} = {count}" for column, count in pairs if count or len(counts) <= 8)


def _misses_one(table: Table, row: Row, outputs: Sequence[int], readings: Sequence[Reading]) -> bool:
    """Whether a row needs rescaling. One that is no rounded distribution is refused."""
    for column, reading in zip(outputs, readings, strict=True):
        if not 0 <= reading.value <= 1 + _FLOAT_ERROR:
            fault = "is negative" if reading.value < 0 else "is above 1 (for a percentage, add %)"
            raise InputError(f"{table.place(row, column)}: the probability {quoted(row.cells[column])} {fault}")
    total = exact_sum([reading.value for reading in readings])
    if total == 1:
        return False
    # Halves round up, and nothing was rounded up to 0.
    units = [reading.unit for reading in readings if reading.unit and (total < 1 or reading.value)]
    room = exact_sum(units) / 2 + (len(readings) * _FLOAT_ERROR if min(units, default=1) <= _FLOAT_UNIT else 0)
    if total == 0 or not 1 - room < total <= 1 + room:
        first, last = (quoted(table.header[column]) for column in (outputs[0], outputs[-1]))
        raise InputError(
            f"{table.place(row)}: columns {first} to {last} sum to {_near_one(total)}, "
            "which misses 1 by more than rounding can explain"
        )
    return True


def _near_one(total: fmpq) -> str:
    if abs(total - 1) < fmpq(1, 10**6):
        return f"1 {'+' if total > 1 else '-'} {without_trailing_zeros(decimal_text(abs(total - 1), 2, 'nearest'))}"
    return without_trailing_zeros(decimal_text(total, 9, "nearest"))


def _rescaling_notice(table: Table, rescaled: Sequence[tuple[Row, fmpq]]) -> str:
    row, total = max(rescaled, key=lambda pair: abs(pair[1] - 1))
    others = f", as were {len(rescaled) - 1} more that missed by no more" if len(rescaled) > 1 else ""
    return f"{table.place(row)} sums to {_near_one(total)}, within rounding, and was rescaled to 1{others}"


def _heading(output: Hashable) -> str:
    if isinstance(output, str) and (label := output.strip()):
        return "'" + label if _LIKE_COUNT.match(label) else as_text(label)
    flat = isinstance(output, tuple) and all(isinstance(part, int) for part in output)
    return "w_" + (str(output).strip("()").replace(", ", "_") if flat else str(output))


def _label(heading: str) -> str:
    return heading[1:] if heading.startswith("'") and _LIKE_COUNT.match(heading) else from_text(heading)


def _exact_text(chance: fmpq) -> str:
    places = chance.q.bit_length()
    if places > _MAX_PLACES or fmpz(10) ** places % chance.q or chance.q == 1:
        return str(chance)
    return "0." + str((chance * fmpz(10) ** places).p).zfill(places).rstrip("0")
