"""CSV as spreadsheets save it: any usual separator, either decimal mark, a title above the header, blank rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from reprlib import repr as brief
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpz

from symbounds.kernel.errors import InputError, LimitError
from symbounds.support.files import FilePath, read_text
from symbounds.support.messages import quoted
from symbounds.syntax.read.dates import DATE_ADVICE, is_date

MAX_CELLS = 5_000_000
MAX_TITLE_ROWS = 100
HeaderTest: TypeAlias = Callable[[Sequence[str]], bool]

_SEPARATORS = ",;\t|"
_LINE = re.compile(r".*\n|.+")
_DECIMAL = re.compile(r"([-+]?)(?=\.?\d)(\d{0,400})(?:\.(\d{0,400}))?(?:[eE]([-+]?\d{1,3}))?\s*(%?)", re.ASCII)
_FRACTION = re.compile(r"(-?\d+)\s*/\s*0*([1-9]\d*)", re.ASCII)
_MARKED = re.compile(r"[-+−]?\d*([.,])\d+(?:[eE][-+−]?\d+)?\s*%?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}\s*%?")
_PADDED_DECIMAL = re.compile(r"0[.,]\d\d0")
_UNNAMED = re.compile(r"(Unnamed: \d+(\.\d+)?)?")  # pandas gives this name to an index that it has read back
_FORMULA = re.compile(r"'*(?:[=@＝＠＋－]|[-+](?!(?:[\d.]+(?:e[-+]?\d+|/\d+)?|inf)\Z))")
_REMEMBERED_CELLS = 100_000


class Row(NamedTuple):
    """``number`` is the row's number in a spreadsheet. There is a cell for each column, without outer spaces.

    ``folded`` has the lines of any quoted cell that runs over several.
    """

    number: int
    cells: list[str]
    folded: Sequence[str] = ()


class Reading(NamedTuple):
    """``unit`` is what the last digit written is worth: 1/100 for 0.25 and 25%, 0 for fractions and whole numbers."""

    value: fmpq
    unit: fmpq


@dataclass(frozen=True)
class Table:
    """``header`` names the columns as the file does; ``keys`` does so in lower case, with ``_`` for spaces.

    ``top`` has the rows down to the header, and ``index`` is a first column of row numbers, which has no name.
    The ``text_columns`` hold no numbers, so they say nothing about the decimal mark.
    """

    source: str
    separator: str
    header: tuple[str, ...]
    keys: tuple[str, ...]
    rows: list[Row]
    top: Sequence[Row] = ()
    index: Sequence[int] = ()
    text_columns: frozenset[int] = frozenset()
    _readings: dict[str, Reading] = field(default_factory=dict, repr=False, compare=False)

    def place(self, row: Row, column: int | None = None) -> str:
        """Where a row or a cell is, to begin a message with."""
        where = f"{self.source}, row {row.number}"
        return where if column is None else f"{where}, column {brief(self.header[column])}"

    def spelling(self, row: Row, column: int) -> str:
        """A numeric cell, with a point for its decimal mark and no percent sign, as ``read_number`` takes it."""
        text = self._with_point(row, column)
        if text.endswith(".000") and self._pads_decimals:
            return text + "0"  # which can't be taken for thousands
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
        from symbounds.syntax.read.numbers import read_rational

        if not row.cells[column]:
            raise InputError(f"{self.place(row, column)} is empty; it needs a number")
        value = read_rational(self.spelling(row, column), self.place(row, column))
        return Reading(fmpq(value.numerator, value.denominator), fmpq(0))

    def _with_point(self, row: Row, column: int) -> str:
        cell = row.cells[column]
        if is_date(cell, in_cell=True):
            raise InputError(f"{self.place(row, column)} holds {brief(cell)}: {DATE_ADVICE}")
        if _THOUSANDS.fullmatch(cell) and self._decimal_marks != {"," if "," in cell else "."}:
            whole, part = re.split("[.,]", cell)
            readings = f"{whole}{part}, or {whole}.{part[:3]}0{part[3:]} for a decimal"
            raise InputError(f"{self.place(row, column)}: {cell} is ambiguous; write {readings}")
        if "," in cell and _MARKED.fullmatch(cell):
            cell = cell.replace(",", ".")
        return cell.replace("−", "-")

    def _numeric_cells(self) -> Iterator[str]:
        return (cell for row in self.rows for at, cell in enumerate(row.cells) if at not in self.text_columns)

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks of those cells that can only be decimals; they say what 1,000 or 1.000 means in this file."""
        marked = filter(None, map(_MARKED.fullmatch, self._numeric_cells()))
        marks = {match[1] for match in marked if not _THOUSANDS.fullmatch(match[0])}
        return marks or ({"."} if self.separator == "," else set())

    @cached_property
    def _pads_decimals(self) -> bool:
        """Whether a cell such as 0.500 shows that numbers are filled to three places, so that even a count may be."""
        return any(map(_PADDED_DECIMAL.fullmatch, self._numeric_cells()))


def read_table(path: FilePath, *, is_header: HeaderTest, expected: str, cased: bool = False) -> Table:
    """Read the table under the row whose keys pass ``is_header``. ``expected`` describes that row to the user.

    If ``cased``, two columns may have names that differ only in case.
    """
    text = read_text(path)
    separator, header = _find_header(text, is_header, path, expected)
    if text.count(separator) + text.count("\n") > MAX_CELLS:
        raise LimitError(f"{path} has more than the limit of {MAX_CELLS:,} cells")
    first = next((place for place, name in enumerate(header.cells) if not _UNNAMED.fullmatch(name)), 0)
    named = [place for place, name in enumerate(header.cells) if name and place >= first]
    names = tuple(header.cells[place] for place in named)
    keys = tuple(map(_key, names))
    [(key, count)] = Counter(names if cased else keys).most_common(1)
    if count > 1:
        raise InputError(f"{path}, row {header.number}: {count} columns are named {brief(key)}")
    every = _rows(text, separator, path)
    top = list(islice(every, header.number))
    body = [row for row in every if any(row.cells)]
    indexes = [_take_index(body, place) for place in range(first)]
    rows = [_under_header(row, named, path) for row in body if any(row.cells)]
    return Table(str(path), separator, names, keys, rows, top, next(filter(None, indexes), ()))


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV. Pass each cell that a user may have worded through ``as_text`` first."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_text(cell: str) -> str:
    """A cell that no spreadsheet runs as a formula. ``from_text`` undoes it.

    >>> as_text("=1+1"), as_text("-0.5"), from_text(as_text("'=1+1"))
    ("'=1+1", '-0.5', "'=1+1")
    """
    return "'" + cell if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _rows(text: str, separator: str, path: FilePath) -> Iterator[Row]:
    """The rows. Left to itself, ``csv`` lets an open quote run on to the next quote, or to the end of the file."""
    start = end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for match in _LINE.finditer(text):
            end = match.end()
            yield match[0]

    def require_closed_quotes() -> None:
        if text.find('"', start, end) >= 0 and not _well_quoted(separator).fullmatch(text, start, end):
            raise InputError(f'{path}, row {number}: a quote (") opens a cell and is not closed at its end')

    number = 1
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            require_closed_quotes()
            folded = tuple(line for cell in cells if "\n" in cell for line in cell.split("\n"))
            yield Row(number, [cell.strip() for cell in cells], folded)
            start, number = end, number + 1
    except csv.Error as error:
        require_closed_quotes()
        raise InputError(f"{path}, row {number} is not valid CSV: {error}") from None


@cache
def _well_quoted(separator: str) -> re.Pattern[str]:
    """A row whose cells are quoted whole, or hold only such quotes as can hide no separator and no line end."""
    cell = rf""" *+(?:"(?:[^"]|"")*+"[ \t]*?|(?:"[^"\n{separator}]*+"|)(?!")[^\n{separator}]*+)"""
    return re.compile(rf"(?:{cell}[{separator}])*+{cell}\n?")


def _take_index(rows: Sequence[Row], place: int) -> list[int]:
    """Blank a column that only numbers the rows, as pandas and R write one, and return its numbers."""
    cells = [row.cells[place] if place < len(row.cells) else "" for row in rows]
    if len(set(cells)) < len(cells) or not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return []
    for row in rows:
        row.cells[place] = ""
    return list(map(int, cells))


def _key(name: str) -> str:
    return "_".join(name.casefold().split())


def _find_header(text: str, is_header: HeaderTest, path: FilePath, expected: str) -> tuple[str, Row]:
    """The separator and row that give the widest header, since a title may hold a separator or a column's name."""
    found, widest, fault = None, 1, ""
    for separator in _SEPARATORS:
        try:
            for row in islice(_rows(text, separator, path), MAX_TITLE_ROWS + 1):
                keys = [_key(cell) for cell in row.cells if cell]
                if len(keys) > widest and is_header(keys):
                    found, widest = (separator, row), len(keys)
        except InputError as error:  # perhaps only the separator is wrong
            fault = fault or f"; {error}"
    if found is None:
        raise InputError(f"{path} has no header row with {expected}{fault}")
    return found


def _under_header(row: Row, named: Sequence[int], path: FilePath) -> Row:
    """The cells of the named columns. Any other must be empty, or a decimal comma could shift a row unseen."""
    if len(row.cells) == len(named) == named[-1] + 1:
        return row
    if 2 * len(row.cells) < len(named):
        count = f"{len(row.cells)} of the header's {len(named)} cells"
        raise InputError(f"{path}, row {row.number} has {count}: {quoted(', '.join(row.cells))}")
    others = dict(enumerate(row.cells))
    cells = [others.pop(place, "") for place in named]
    for place, cell in others.items():
        if cell:
            raise InputError(f"{path}, row {row.number}, column {place + 1}: {brief(cell)} has no header above it")
    return row._replace(cells=cells)


def _plain_reading(text: str) -> Reading | None:
    """Read the common spellings without the parser, which is too slow for a million cells."""
    if match := _DECIMAL.fullmatch(text):
        sign, whole, decimals, exponent, percent = match.groups("")
        unit = fmpq(10) ** (int(exponent or 0) - len(decimals) - 2 * len(percent))
        return Reading(int(sign + whole + decimals) * unit, unit if unit < 1 else fmpq(0))
    if match := _FRACTION.fullmatch(text):
        return Reading(fmpq(fmpz(match[1]), fmpz(match[2])), fmpq(0))
    return None
