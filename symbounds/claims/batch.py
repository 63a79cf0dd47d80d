"""Many claims at once, from a file of JSON lines. A bad row is reported in its place, and the rest go on."""

from __future__ import annotations

import json
from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from symbounds.claims.checking import check_statement
from symbounds.claims.workers import Failure, hard_limit, run_each
from symbounds.kernel.errors import InputError, LimitError
from symbounds.syntax.files import FilePath, read_text
from symbounds.syntax.reader import Definition, read_statement

MAX_ROWS = 1_000_000


@dataclass(frozen=True)
class Row:
    """One line of a batch. Its id is its line number, unless it gives one."""

    id: object
    fields: Mapping[str, Any]
    problem: str = ""


def read_batch(path: FilePath) -> list[Row]:
    lines = read_text(path).split("\n")
    if len(lines) > MAX_ROWS:
        raise LimitError(f"{path} has more than the limit of {MAX_ROWS} lines")
    rows = [_row(line, place) for place, line in enumerate(lines, 1) if line.strip()]
    if not rows:
        raise InputError(f'{path} has no rows; expected lines such as {{"id": "a", "claim": "x^2 >= 0"}}')
    return rows


def _row(line: str, place: int) -> Row:
    try:
        fields = json.loads(line.lstrip("\ufeff"), parse_constant=str)  # joined files keep their byte-order marks
    except (ValueError, RecursionError) as error:
        return Row(place, {}, f"line {place} is not JSON: {getattr(error, 'msg', 'it is too long or too deep')}")
    if not isinstance(fields, dict):
        return Row(place, {}, f'line {place} must be a JSON object with a "claim"')
    name = fields.get("id", place)
    if not isinstance(fields.get("claim"), str):
        return Row(name, {}, f'line {place} needs a "claim", as text')
    for key in ("where", "integers"):
        value = [] if fields.get(key) is None else fields[key]
        fields[key] = [value] if isinstance(value, str) else value
        if not (isinstance(fields[key], list) and all(isinstance(item, str) for item in fields[key])):
            return Row(name, {}, f'"{key}" on line {place} must be a list of texts')
    return Row(name, fields)


def check_batch(
    rows: list[Row], names: Mapping[str, Definition], *, timeout: float, jobs: int | None = None
) -> Generator[dict[str, Any], None, None]:
    """A JSON object for each row, in order."""

    def answer(row: Row) -> dict[str, Any]:
        if row.problem:
            raise InputError(row.problem)
        fields = row.fields
        statement = read_statement(fields["claim"], where=fields["where"], integers=fields["integers"], names=names)
        document = check_statement(statement, timeout=timeout, stretch=False).to_json()
        return {key: document[key] for key in ("verdict", "witness", "reason", "warnings") if key in document}

    with closing(run_each(answer, rows, timeout=hard_limit(timeout), jobs=jobs)) as outcomes:
        for row, (outcome, seconds) in zip(rows, outcomes, strict=True):
            if isinstance(outcome, Failure):
                outcome = {"verdict": "unknown" if outcome.error is None else "error", "reason": outcome.message}
            yield {"id": row.id, **outcome, "seconds": round(seconds, 4)}
