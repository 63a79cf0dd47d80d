"""Terms, statements and steps as JSON data. A term is a row of one table, and refers only to rows before it."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

from flint import fmpq, fmpz

from symbounds.kernel.effort import spend
from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.goals import Proof, Step
from symbounds.kernel.terms import (
    BINDERS,
    TABLES,
    Statement,
    Term,
    apply,
    bind,
    body_at,
    fresh_index,
    index_count,
    number,
    subterms,
    table,
    variable,
)

MAX_NUMBER_LENGTH = 100_000
_NUMBER = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")
_PLAIN_NAME = re.compile(r"(?!e$|pi$)[^\W\d][\w']*(?:\{[^\s{}]*\}[\w']*)*")
_PARTS = ("hypotheses", "conclusions", "exists")
T = TypeVar("T")


class Writer:
    def __init__(self) -> None:
        self.rows: list[list[object]] = []
        self._places: dict[Term, int] = {}

    def terms(self, *terms: Term) -> list[int]:
        for part in subterms(*terms):
            if part not in self._places:
                self.rows.append([part.op, *self._head(part), *(self._places[arg] for arg in part.args)])
                self._places[part] = len(self.rows) - 1
        return [self._places[term] for term in terms]

    def _head(self, term: Term) -> Sequence[object]:
        if term.body is not None:
            index = fresh_index(term)
            return self.terms(index, body_at(term, index))
        if term.op in TABLES:
            return [term.name, index_count(term)]
        return [str(term.value)] if term.op == "num" else [term.name] if term.name else []

    def statement(self, statement: Statement) -> dict[str, object]:
        return {part: self.terms(*getattr(statement, part)) for part in _PARTS}

    def step(self, step: Step, version: int) -> dict[str, object]:
        inner = step.statement and self.statement(step.statement)
        data = {"rule": step.rule, "name": step.name, "statement": inner, "terms": self.terms(*step.terms)}
        return {key: value for key, value in (data | {"open": version > 1 and step.owed}).items() if value}


def expect(value: object, kind: type[T], what: str) -> T:
    if type(value) is not kind:
        raise InputError(f"{what} must be a JSON {kind.__name__}")
    return value


def fields(value: object, allowed: tuple[str, ...], what: str) -> dict[str, Any]:
    data = expect(value, dict, what)
    if unknown := sorted(data.keys() - allowed):
        raise InputError(f"{what} has an unknown field {unknown[0][:40]!r}")
    return data


class Reader:
    def __init__(self, rows: object, version: int) -> None:
        self._version = version
        self._terms: list[Term] = []
        for place, row in enumerate(expect(rows, list, "'terms'")):
            try:
                self._terms.append(self._term(expect(row, list, "a term")))
            except InputError as error:
                raise type(error)(f"term {place}: {error}") from None

    def terms(self, places: object) -> tuple[Term, ...]:
        spend(10)
        found = [expect(place, int, "a reference to a term") for place in expect(places, list, "a list of terms")]
        if not all(0 <= place < len(self._terms) for place in found):
            raise InputError("a reference is to no earlier term")
        return tuple(self._terms[place] for place in found)

    def statement(self, value: object) -> Statement:
        data = fields(value, _PARTS, "a statement")
        return Statement(*(self.terms(data.get(part)) for part in _PARTS))

    def main_statement(self, value: object) -> Statement:
        """People judge a certificate by this as it prints, so no variable may pass for a constant or a formula."""
        statement = self.statement(value)
        for part in statement.variables + statement.exists:
            if not _PLAIN_NAME.fullmatch(part.name):
                raise InputError(f"{part.name[:40]!r} can't name a variable of a certificate's statement")
        return statement

    def point(self, value: object) -> dict[Term, Term]:
        pairs = [self.terms(pair) for pair in expect(value, list, "'point'")]
        point = {pair[0]: pair[1] for pair in pairs if len(pair) == 2}
        if len(point) < len(pairs):
            raise InputError("'point' must be a list of [variable, value] pairs, one for each variable")
        return point

    def proof(self, value: object) -> Proof:
        return tuple(self._step(step, place) for place, step in enumerate(expect(value, list, "'steps'"), 1))

    def _step(self, value: object, place: int) -> Step:
        try:
            data = fields(value, ("rule", "terms", "name", "statement", *["open"] * (self._version > 1)), "a step")
            owed = tuple(
                expect(each, int, "an entry of 'open'") for each in expect(data.get("open", []), list, "'open'")
            )
            read = self.main_statement if data.get("rule") == "premise" else self.statement
            inner = read(data["statement"]) if "statement" in data else None
            rule, name = expect(data.get("rule"), str, "'rule'"), expect(data.get("name", ""), str, "'name'")
            return Step(rule, self.terms(data.get("terms", [])), name, inner, owed if self._version > 1 else None)
        except InputError as error:
            raise type(error)(f"step {place}: {error}") from None

    def _term(self, row: list[object]) -> Term:
        op = expect(row[0] if row else None, str, "an operator")
        if (op in BINDERS or op == "formula") and len(row) > 2:
            return bind(op, *self.terms(row[1:]))
        if op not in ("num", "real", "int", *TABLES):
            return apply(op, *self.terms(row[1:]))
        text = expect(row[1] if len(row) == (3 if op in TABLES else 2) else None, str, "a number or a name")
        if len(text) > MAX_NUMBER_LENGTH:
            raise LimitError(f"a number or a name may have {MAX_NUMBER_LENGTH} characters at most")
        if op in TABLES:
            return table(text, expect(row[2], int, "a table's number of indices"), integer=op == "ints")
        if op != "num":
            return variable(text, integer=op == "int")
        if (match := _NUMBER.fullmatch(text)) is None:
            raise InputError(f"{text[:40]!r} is not a number of the form p/q")
        return number(fmpq(fmpz(match[1]), fmpz(match[2] or "1")))
