"""Tests of a statement on models that its author supplies, such as real mechanisms with real covers put in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from hypothesis.strategies import SearchStrategy

from symbounds.claims.testing.closed_forms import outcome_at, verdict_at
from symbounds.claims.testing.generation import Outcome, Search
from symbounds.claims.verdict import Verdict
from symbounds.claims.witnesses import point_text
from symbounds.kernel.errors import InputError, UndecidedError, UndefinedError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Statement, Term, apply, index_count, is_integer
from symbounds.sampling.strategies import MAX_BITS
from symbounds.support.messages import quoted
from symbounds.syntax.names import canonical_name
from symbounds.syntax.read.numbers import read_number
from symbounds.syntax.write.text import to_text


class _OutsideError(Exception):
    """A model breaks a condition. To skip it would let a statement that no real model meets pass for tested."""


def run_model_tests(statement: Statement, models: object, *, cases: int, seed: str) -> Verdict:
    if not isinstance(models, SearchStrategy):
        raise InputError(f"models is {quoted(models)}, and must be a Hypothesis strategy")
    search = Search(partial(_judge, statement))
    try:
        search.run(models.map(partial(_point, statement)), (), cases, seed)
    except _OutsideError as error:
        return Verdict("unknown", statement, reason=str(error))
    if not search.failures:
        return replace(search.verdict(), statement=statement)
    if statement.exists:
        return Verdict(
            "unknown", statement, reason=f"it fails with the model's values: {point_text(search.failures[0])}"
        )
    return replace(verdict_at(statement, search.failures[0]), cases=search.counts["held"])


def _judge(statement: Statement, point: dict[Term, Term]) -> Outcome:
    for hypothesis in statement.hypotheses:
        own = tuple((key, value) for key, value in point.items() if key.variables <= hypothesis.variables)
        try:
            is_met = _is_met(hypothesis, own)
        except UndecidedError:
            return "undecided"
        except UndefinedError:
            is_met = False
        if not is_met:
            raise _OutsideError(f"a model breaks the condition {to_text(hypothesis)}, at {point_text(point)}")
    return outcome_at(statement, point)


@lru_cache(maxsize=1024)
def _is_met(condition: Term, values: tuple[tuple[Term, Term], ...]) -> bool:
    """The statements of a ledger share conditions, and its models share tables, such as those of one size."""
    return holds(condition, dict(values), max_bits=MAX_BITS)


def _point(statement: Statement, model: object) -> dict[Term, Term]:
    """A model may give more than one statement needs, so that several can share it."""
    if not isinstance(model, Mapping):
        raise InputError(f"a model is a mapping from names to values, not {quoted(model)}")
    given = {canonical_name(str(name)): value for name, value in model.items()}
    point: dict[Term, Term] = {}
    for name in (*statement.variables, *statement.exists):
        if name.name not in given:
            raise InputError(f"a model gives no value to {name.name}")
        for indices, value in _entries(given[name.name], index_count(name), name.name):
            key = apply("at", name, *indices) if indices else name
            point[key] = value if isinstance(value, Term) else read_number(value, to_text(key))
            if is_integer(name) and not is_integer(point[key]):
                raise InputError(f"{to_text(key)} is an integer, and a model gives it {to_text(point[key])}")
    return point


def _entries(value: object, depth: int, name: str) -> Iterator[tuple[tuple[int, ...], object]]:
    """A table is a list, counted from 1, or a mapping from indices; nested, if it has several."""
    if not depth:
        yield (), value
        return
    if not isinstance(value, Mapping | Sequence) or isinstance(value, str):
        raise InputError(f"{name} is a table, and a model gives {quoted(value)} where a list should be")
    for index, item in value.items() if isinstance(value, Mapping) else enumerate(value, 1):
        yield from (((index, *rest), entry) for rest, entry in _entries(item, depth - 1, name))
