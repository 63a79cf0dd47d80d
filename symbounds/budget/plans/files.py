"""Plans as TOML or CSV files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from symbounds.budget.plans.releases import MECHANISMS, SETTINGS, Release
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ONE
from symbounds.support.files import FilePath, read_toml
from symbounds.support.messages import nearest_name, quoted
from symbounds.support.records import standard_entries, within
from symbounds.syntax.read.numbers import read_integer, read_number
from symbounds.syntax.read.tables import Row, Table, read_table

VERSION = 1
_RELEASE_KEYS = (*(field.name for field in fields(Release)), "noise_multiplier")
_BUDGET_KEYS = ("version", *SETTINGS)
_COLUMNS = (*_RELEASE_KEYS, *_BUDGET_KEYS)
_NOISE_KEYS = ("sigma", "noise_multiplier", "sample_rate", "batch_size", "epochs")
_TEXT_KEYS = ("name", "mechanism", "neighbours")
_NOTES = ("note", "notes", "comment", "description")
_NUMBER = re.compile(r"[-+−]?[.,]?[0-9]|(log|ln|exp|sqrt)\(")
_SPELLINGS = {
    **dict.fromkeys(["epsilon", "ε", "fixed_eps", "fixed_epsilon", "fixed_ε"], "eps"),
    **dict.fromkeys(_NOTES, "note"),
    "δ": "delta",
    "σ": "sigma",
    "sampling_rate": "sample_rate",
    "neighbors": "neighbours",
    "release": "releases",
    "n": "N",
    "z": "Z",
}


@dataclass(frozen=True)
class Draft:
    """A plan before it is checked. Each release comes with its place, for messages."""

    settings: Mapping[str, object]
    releases: Sequence[tuple[str, Release]]
    source: str = "budget"
    warnings: tuple[str, ...] = ()


def read_plan_file(path: FilePath) -> Draft:
    return _from_toml(path) if Path(path).suffix.lower() == ".toml" else _from_csv(path)


def _from_toml(path: FilePath) -> Draft:
    document = read_toml(path, prose=("name",), ignored=_NOTES)
    with within(str(path)):
        _check_version(document)
        settings = _entries(document.items(), (*_BUDGET_KEYS, "releases"))
        tables = settings.pop("releases", [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise InputError("each release must be a table that begins with [[releases]]")
    placed = [(f"{path}, release {position}", table) for position, table in enumerate(tables, start=1)]
    return Draft(settings, [(place, _release(place, table)) for place, table in placed], str(path))


def _from_csv(path: FilePath) -> Draft:
    table = read_table(path, is_header=_is_header, expected="the columns name, mechanism, and weight or eps")
    _refuse_hidden_releases(table)
    remarks = [at for at in range(len(table.keys)) if _holds_remarks(table, at)]
    with within(str(path)):
        columns = _entries(((key, at) for at, key in enumerate(table.keys) if at not in remarks), _COLUMNS)
    numeric = {at for key, at in columns.items() if key not in _TEXT_KEYS}
    table = replace(table, text_columns=frozenset(range(len(table.keys))) - numeric)
    settings, releases = None, []
    for row in table.rows:
        place, cells = table.place(row), _cells(table, row, columns)
        if cells.get("mechanism", "").casefold() != "budget":
            releases.append((place, _release(place, cells)))
            continue
        with within(place):
            if settings is not None:
                raise InputError("a plan has only one budget row")
            _check_version(cells)
            settings = _entries(
                (entry for entry in cells.items() if entry[0] not in ("name", "mechanism")), _BUDGET_KEYS
            )
    warnings = tuple(f"{path}: the column {quoted(table.header[at])} is ignored" for at in remarks)
    if table.index and sorted(table.index) not in ([*range(first, first + len(table.index))] for first in (0, 1)):
        warnings += (f"{path}: the first column has no name, and is ignored as row numbers",)
    return Draft(settings or {}, releases, str(path), warnings)


def _refuse_hidden_releases(table: Table) -> None:
    """A release that goes unread spends nothing: one above the header, or between two stray quotes."""
    for row in table.top[:-1]:
        if _is_like_release(row.cells):
            raise InputError(f"{table.place(row)} looks like a release, but is above the header; move it below")
    for row in (*table.top, *table.rows):
        for line in row.folded:
            if _is_like_release([cell.strip(' "') for cell in line.split(table.separator)]):
                raise InputError(
                    f'{table.place(row)}: a quote (") is not closed on its line, and takes in {quoted(line)}, '
                    "which looks like a release"
                )


def _is_like_release(cells: Sequence[str]) -> bool:
    return len(cells) > 2 and any(cell.casefold() in MECHANISMS for cell in cells) and any(map(_NUMBER.match, cells))


def _holds_remarks(table: Table, column: int) -> bool:
    """Whether a column is safe to ignore: it is like none of ours, and holds no numbers, which might be costs."""
    # Stored plans may have remarks under a heading like "epoch", so words there are not taken for a cost.
    ours = [key for key in (*_COLUMNS, *_SPELLINGS, "note") if _SPELLINGS.get(key, key) not in _NOISE_KEYS]
    if _SPELLINGS.get(table.keys[column], table.keys[column]) in _NOISE_KEYS and not any(
        row.cells[column] for row in table.rows
    ):
        return False
    like_ours = nearest_name(table.keys[column], ours) is not None
    return not like_ours and not any(_NUMBER.match(row.cells[column]) for row in table.rows)


def _is_header(keys: Sequence[str]) -> bool:
    return "name" in keys or "mechanism" in keys


def _cells(table: Table, row: Row, columns: Mapping[str, int]) -> dict[str, str]:
    filled = {key: column for key, column in columns.items() if row.cells[column]}
    return {key: row.cells[at] if key in _TEXT_KEYS else table.spelling(row, at) for key, at in filled.items()}


def _release(place: str, given: Mapping[str, object]) -> Release:
    with within(place):
        entries = _entries(given.items(), _COLUMNS)
        if key := next((key for key in entries if key not in _RELEASE_KEYS), None):
            raise InputError(f"{key} belongs to the whole budget: give it in the budget's row, or atop a TOML file")
        for key in ("name", "mechanism"):
            if key not in entries:
                raise InputError(f"the release has no {key}; each needs a name, and one of {', '.join(MECHANISMS)}")
        if "noise_multiplier" in entries:
            if "sigma" in entries or read_number(entries.get("sensitivity", 1), "sensitivity") is not ONE:
                raise InputError("noise_multiplier is already sigma/sensitivity: leave both of those out")
            entries["sigma"] = entries.pop("noise_multiplier")
        return Release(**entries)


def _entries(given: Iterable[tuple[str, Any]], allowed: Sequence[str]) -> dict[str, Any]:
    """The entries under their standard keys, less notes. An unknown key may be a misspelt cost, so it is refused."""
    return standard_entries(given, allowed, _SPELLINGS, ignored="note")


def _check_version(settings: Mapping[str, object]) -> None:
    version = settings.get("version", VERSION)
    if read_integer(version, "version") != VERSION:
        raise InputError(f"version = {quoted(version)} is not known: this symbounds reads version {VERSION}")
