"""CSV as spreadsheets save it: any usual separator, either decimal mark, a title above the header, blank rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from reprlib import repr as brief
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpz

from symbounds.kernel.errors import InputError, LimitError
from symbounds.syntax.files import FilePath, read_text

MAX_CELLS = 5_000_000
MAX_TITLE_ROWS = 100
HeaderTest: TypeAlias = Callable[[Sequence[str]], bool]

_SEPARATORS = ",;\t|"
_LINE = re.compile(r".*\n|.+")
_DECIMAL = re.compile(r"([-+]?)(?=\.?\d)(\d{0,400})(?:\.(\d{0,400}))?(?:[eE]([-+]?\d{1,3}))?\s*(%?)", re.ASCII)
_FRACTION = re.compile(r"(-?\d+)\s*/\s*0*([1-9]\d*)", re.ASCII)
_MARKED = re.compile(r"[-+−]?\d*([.,])\d+(?:[eE][-+−]?\d+)?\s*%?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}\s*%?")
_REMEMBERED_CELLS = 100_000


class Row(NamedTuple):
    """``number`` is the row's number in a spreadsheet. There is a cell for each column, without outer spaces."""

    number: int
    cells: list[str]


class Reading(NamedTuple):
    """``unit`` is what the last digit written is worth: 1/100 for 0.25 and 25%, 0 for fractions and whole numbers."""

    value: fmpq
    unit: fmpq


@dataclass(frozen=True)
class Table:
    """``header`` names the columns as the file does; ``keys`` does so in lower case, with ``_`` for spaces."""

    source: str
    separator: str
    header: tuple[str, ...]
    keys: tuple[str, ...]
    rows: list[Row]
    _readings: dict[str, Reading] = field(default_factory=dict, repr=False, compare=False)

    def place(self, row: Row, column: int | None = None) -> str:
        """Where a row or a cell is, to begin a message with."""
        where = f"{self.source}, row {row.number}"
        return where if column is None else f"{where}, column {brief(self.header[column])}"

    def spelling(self, row: Row, column: int) -> str:
        """A numeric cell, with a point for its decimal mark and no percent sign, as ``read_number`` takes it."""
        text = self._with_point(row, column)
        return f"({text[:-1]})/100" if text.endswith("%") else text

    def reading(self, row: Row, column: int) -> Reading:
        """The exact rational in a cell."""
        cell = row.cells[column]
        reading = self._readings.get(cell)
        if reading is None:
            reading = _plain_reading(self._with_point(row, column)) or self._formula_reading(row, column)
            if len(self._readings) < _REMEMBERED_CELLS:
                self._readings[cell] = reading
        return reading

    def _formula_reading(self, row: Row, column: int) -> Reading:
        from symbounds.syntax.numbers import read_rational

        if not row.cells[column]:
            raise InputError(f"{self.place(row, column)} is empty; it needs a number")
        value = read_rational(self.spelling(row, column), self.place(row, column))
        return Reading(fmpq(value.numerator, value.denominator), fmpq(0))

    def _with_point(self, row: Row, column: int) -> str:
        cell = row.cells[column]
        if _THOUSANDS.fullmatch(cell) and self._decimal_marks != {"," if "," in cell else "."}:
            whole, part = re.split("[.,]", cell.rstrip("% "))
            raise InputError(
                f"{self.place(row, column)}: {cell} is ambiguous; write {whole}{part}, or {whole}.{part}0 for a decimal"
            )
        if "," in cell and _MARKED.fullmatch(cell):
            cell = cell.replace(",", ".")
        return cell.replace("−", "-")

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks of those cells that can only be decimals; they say what 1,000 or 1.000 means in this file."""
        marked = filter(None, (_MARKED.fullmatch(cell) for row in self.rows for cell in row.cells))
        marks = {match[1] for match in marked if not _THOUSANDS.fullmatch(match[0])}
        return marks or (set() if self.separator == ";" else {"."})


def read_table(path: FilePath, *, is_header: HeaderTest, expected: str) -> Table:
    """Read the table under the row whose keys pass ``is_header``. ``expected`` describes that row to the user."""
    text = read_text(path)
    found = _find_header(text, is_header)
    if found is None:
        raise InputError(f"{path} has no header row with {expected}")
    separator, header = found
    if text.count(separator) + text.count("\n") > MAX_CELLS:
        raise LimitError(f"{path} has more than the limit of {MAX_CELLS:,} cells")
    named = [place for place, name in enumerate(header.cells) if name]
    names = tuple(header.cells[place] for place in named)
    keys = tuple(map(_key, names))
    [(key, count)] = Counter(keys).most_common(1)
    if count > 1:
        raise InputError(f"{path}, row {header.number}: {count} columns are named {brief(key)}")
    try:
        body = islice(_rows(text, separator), header.number, None)
        rows = [_under_header(row, named, path) for row in body if any(row.cells)]
    except csv.Error as error:
        raise InputError(f"{path} is not valid CSV: {error}") from None
    return Table(str(path), separator, names, keys, rows)


def _rows(text: str, separator: str) -> Iterator[Row]:
    lines = (match[0] for match in _LINE.finditer(text))
    for number, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), start=1):
        yield Row(number, [cell.strip() for cell in cells])


def _key(name: str) -> str:
    return "_".join(name.casefold().split())


def _find_header(text: str, is_header: HeaderTest) -> tuple[str, Row] | None:
    """The separator and row that give the widest header, since a title may hold a separator or a column's name."""
    found, widest = None, 1
    for separator in _SEPARATORS:
        try:
            for row in islice(_rows(text, separator), MAX_TITLE_ROWS + 1):
                keys = [_key(cell) for cell in row.cells if cell]
                if len(keys) > widest and is_header(keys):
                    found, widest = (separator, row), len(keys)
        except csv.Error:
            continue  # with the wrong separator a whole row is one cell, which may be too long
    return found


def _under_header(row: Row, named: Sequence[int], path: FilePath) -> Row:
    """The cells of the named columns. Any other must be empty, or a decimal comma could shift a row unseen."""
    if len(row.cells) == len(named) == named[-1] + 1:
        return row
    if 2 * len(row.cells) < len(named):
        raise InputError(f"{path}, row {row.number} has {len(row.cells)} of the header's {len(named)} cells")
    others = dict(enumerate(row.cells))
    cells = [others.pop(place, "") for place in named]
    for place, cell in others.items():
        if cell:
            raise InputError(f"{path}, row {row.number}, column {place + 1}: {brief(cell)} has no header above it")
    return Row(row.number, cells)


def _plain_reading(text: str) -> Reading | None:
    """Read the common spellings without the parser, which is too slow for a million cells."""
    if match := _DECIMAL.fullmatch(text):
        sign, whole, decimals, exponent, percent = match.groups("")
        unit = fmpq(10) ** (int(exponent or 0) - len(decimals) - 2 * len(percent))
        return Reading(int(sign + whole + decimals) * unit, unit if unit < 1 else fmpq(0))
    if match := _FRACTION.fullmatch(text):
        return Reading(fmpq(fmpz(match[1]), fmpz(match[2])), fmpq(0))
    return None
