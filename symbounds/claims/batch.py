"""Many claims at once, from a file of JSON lines. A bad row is reported in its place, and the rest go on."""

from __future__ import annotations

import json
import re
from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from symbounds.claims.checking import check_statement
from symbounds.claims.definitions import vocabulary
from symbounds.claims.verdict import Verdict
from symbounds.kernel.errors import InputError, LimitError, SymboundsError
from symbounds.support.escapes import refuse_eaten_json
from symbounds.support.files import FilePath, read_text
from symbounds.support.messages import nearest_name, quoted
from symbounds.support.records import is_of_kind
from symbounds.support.workers import Failure, hard_limit, run_each, run_one
from symbounds.syntax.reader import Definition, read_statement

MAX_ROWS = 1_000_000
_READING_SECONDS = 5
_LISTS = ("where", "integers", "exists")
_KEYS = ("id", "claim", *_LISTS, "define")
_SHORT_FORMS = {"int": "integers", "ints": "integers", "thereexists": "exists"}
# These may as well be a user's own keys, so they count as "where" only if they hold a relation.
_LIKE_WHERE = re.compile(
    r"(assum|cond|constraint|hypothes|premise).*|given|domain|range|for|forall|if|when|suchthat|subjectto"
)
_RELATION = re.compile(r"[<>=≤≥≠∈]|\\(?:[lgn]eq?|in)\b|\bin [\[(]")


@dataclass(frozen=True)
class Row:
    """One line of a batch. Its id is its line number, unless it gives one."""

    id: object
    fields: Mapping[str, Any]
    problem: str = ""


def read_batch(path: FilePath) -> list[Row]:
    text = read_text(path)
    if re.match(r"\s*\[\s*\{", text):
        raise InputError(f"{path} is one JSON array; a batch has one object a line, as `jq -c '.[]'` writes them")
    lines = text.split("\n")
    if len(lines) > MAX_ROWS:
        raise LimitError(f"{path} has more than the limit of {MAX_ROWS} lines")
    rows = [_row(line, place) for place, line in enumerate(lines, 1) if line.strip()]
    if not rows:
        raise InputError(f'{path} has no rows; expected lines such as {{"id": "a", "claim": "x^2 >= 0"}}')
    return rows


def _row(line: str, place: int) -> Row:
    line = line.lstrip("\ufeff")  # joined files keep their byte-order marks
    try:
        fields = json.loads(line, parse_constant=str)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is too long or too deep")
        advice = r"; double each backslash of LaTeX, as in \\le" if "escape" in cause else ""
        return Row(place, {}, f"line {place} is not JSON: {cause}{advice}")
    if not isinstance(fields, dict):
        return Row(place, {}, f'line {place} must be a JSON object with a "claim"')
    name = fields.get("id", place)
    try:
        _check_keys(json.loads(line, object_pairs_hook=list), place)
        return Row(name, fields | _formulas(fields, place))
    except InputError as error:
        return Row(name, {}, str(error))


def _check_keys(pairs: list[tuple[str, object]], place: int) -> None:
    """A row may carry keys of the user's own, but not one that was meant for us and would be passed over."""
    keys = [key for key, _ in pairs]
    for key in _KEYS:
        if keys.count(key) > 1:
            advice = "; give it once, with a list" if key in _LISTS else ""
            raise InputError(f'line {place} has the key "{key}" more than once{advice}')
    for key, value in pairs:
        if key in _KEYS:
            continue
        letters = re.sub(r"[\W_]", "", key.casefold())
        meant = _misspelt_key(letters)
        if "where" not in keys and _LIKE_WHERE.fullmatch(letters) and _RELATION.search(str(value)):
            meant = "where"
        if meant:
            raise InputError(f'line {place} has the key {quoted(key)}, which is not read; did you mean "{meant}"?')


@lru_cache(maxsize=1024)
def _misspelt_key(letters: str) -> str | None:
    """The key that is at most about one slip away."""
    if letters == "id":
        return letters
    alike = [key for key in ("claim", *_LISTS) if abs(len(key) - len(letters)) <= 1]
    return nearest_name(letters, alike, likeness=0.8) or _SHORT_FORMS.get(letters)


def _formulas(fields: Mapping[str, Any], place: int) -> dict[str, Any]:
    """The claim, and each of its options as a list."""
    if not isinstance(fields.get("claim"), str):
        raise InputError(f'line {place} needs a "claim", as text')
    formulas = {"claim": fields["claim"]}
    for key in (*_LISTS, "define"):
        value = [] if fields.get(key) is None else fields[key]
        if not is_of_kind("texts", value):
            raise InputError(f'"{key}" on line {place} must be a list of texts')
        formulas[key] = [value] if isinstance(value, str) else value
    for key, value in formulas.items():
        refuse_eaten_json(json.dumps(value), f'"{key}" on line {place}')
    return formulas


def check_batch(
    rows: list[Row], names: Mapping[str, Definition], *, timeout: float, jobs: int | None = None
) -> Generator[dict[str, Any], None, None]:
    """A JSON object for each row, in order."""

    def read(row: Row) -> Verdict:
        """The row as read, and not yet checked."""
        if row.problem:
            raise InputError(row.problem)
        doubts: list[str] = []
        options = {key: row.fields[key] for key in _LISTS}
        scope = vocabulary(names, row.fields["define"]).names
        statement = read_statement(row.fields["claim"], **options, names=scope, warnings=doubts)
        return Verdict("unknown", statement, warnings=tuple(doubts))

    def answer(row: Row) -> dict[str, Any]:
        unchecked = read(row)
        assert unchecked.statement is not None
        try:
            return _keys(
                check_statement(unchecked.statement, timeout=timeout, stretch=False).warned(unchecked.warnings)
            )
        except SymboundsError as error:
            return _keys(unchecked) | {"verdict": "error", "reason": str(error)}

    def failed(row: Row, failure: Failure) -> dict[str, Any]:
        """A worker that was ended took its reading with it. Another reads the row, in case that was the trouble."""
        if failure.error is not None:
            return {"verdict": "error", "reason": failure.message}
        reading = run_one(lambda: _keys(read(row)), timeout=_READING_SECONDS, fork=True)
        return {"verdict": "unknown", **({} if isinstance(reading, Failure) else reading), "reason": failure.message}

    with closing(run_each(answer, rows, timeout=hard_limit(timeout), jobs=jobs)) as outcomes:
        for row, (outcome, seconds) in zip(rows, outcomes, strict=True):
            found = failed(row, outcome) if isinstance(outcome, Failure) else outcome
            yield {"id": row.id, **found, "seconds": round(seconds, 4)}


def _keys(verdict: Verdict) -> dict[str, Any]:
    document = verdict.to_json()
    keys = ("verdict", "statement", "witness", "reason", "warnings", "findings")
    return {key: document[key] for key in keys if key in document}
