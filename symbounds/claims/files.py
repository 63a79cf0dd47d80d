"""TOML claim files. Every key is checked, so that a misspelt one can't silently weaken or drop a claim."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from symbounds.claims.claim import Claim, Inequality, listed
from symbounds.kernel.errors import InputError, LimitError
from symbounds.support.files import FilePath, read_toml
from symbounds.support.messages import quoted
from symbounds.support.records import check_record, within
from symbounds.syntax.names import canonical_name

VERSION = 1
MAX_CLAIMS = 10_000
_PROSE = ("title", "source", "note", "unchecked", "citations", "assumed", "main")

# The kind of value that each key takes. Where a list of texts is allowed, so is one text.
_FILE = {"version": "integer", "title": "text", "variables": "table", "definitions": "table", "claims": "tables"}
_VARIABLE = {"where": "texts", "integer": "boolean"}
_STATEMENT = {
    **dict.fromkeys(("claim", "where", "integers", "exists"), "texts"),
    **dict.fromkeys(("take", "witness"), "values"),
}
_PART = _STATEMENT | dict.fromkeys(("name", "title"), "text")
_CLAIM = {
    **dict.fromkeys(("id", "title", "source", "note", "expect", "repair", "unchecked", "assumed", "main"), "text"),
    **_STATEMENT,
    **dict.fromkeys(("also", "steps"), "tables"),
    **dict.fromkeys(("premises", "citations"), "texts"),
}


@dataclass(frozen=True)
class Variable:
    """What a file declares of a variable. It applies to each claim in which the variable occurs."""

    where: tuple[str, ...] = ()
    integer: bool = False


class ClaimFile(NamedTuple):
    title: str
    variables: Mapping[str, Variable]
    claims: tuple[Claim, ...]
    definitions: Mapping[str, object]


def read_claim_file(path: FilePath, *, needs_claims: bool = True) -> ClaimFile:
    document = read_toml(path, prose=_PROSE)
    with within(str(path)):
        if document.get("version") != VERSION:
            found = f"has version {document['version']!r:.20}" if "version" in document else "has no version"
            raise InputError(f"it {found}; a claim file begins with the line `version = {VERSION}`")
        check_record(document, _FILE)
        rows, definitions = document.get("claims", []), document.get("definitions", {})
        if needs_claims and not rows:
            raise InputError("it has no claims; begin each with the line [[claims]]")
        if len(rows) > MAX_CLAIMS:
            raise LimitError(f"it has {len(rows)} claims, and the limit is {MAX_CLAIMS}")
        check_record({"definitions": definitions}, {"definitions": "values"})
        claims = tuple(_claim(row, place, definitions) for place, row in enumerate(rows, 1))
        return ClaimFile(document.get("title", ""), _variables(document.get("variables", {})), claims, definitions)


def _variables(table: Mapping[str, Any]) -> dict[str, Variable]:
    variables = {}
    for name, given in table.items():
        with within(f"variable {quoted(name)}"):
            row = given if isinstance(given, dict) else {"where": given}
            check_record(row, _VARIABLE)
            if canonical_name(name) in variables:
                raise InputError("it is declared twice")
            where = listed(row.get("where", ()))
            if {"int", "integer", "real"} & set(where):
                raise InputError("give a condition, or a table such as { integer = true, where = 'n >= 1' }")
            variables[canonical_name(name)] = Variable(where, row.get("integer", False))
    return variables


def _claim(row: dict[str, Any], place: int, definitions: Mapping[str, object]) -> Claim:
    with within(f"claim {quoted(row['id']) if 'id' in row else place}"):
        check_record(row, _CLAIM, needed="id")
        parts = {key: [_part(part) for part in row[key]] for key in ("also", "steps") if key in row}
    options: dict[str, Any] = {key: value for key, value in row.items() if key != "claim"} | parts
    return Claim(statement=row.get("claim"), define=definitions, **options)


def _part(row: dict[str, Any]) -> Inequality:
    check_record(row, _PART, needed="claim")
    return Inequality(row["claim"], **{key: value for key, value in row.items() if key != "claim"})
