"""Conditions without variables, whose sums are written out term by term."""

from __future__ import annotations

from collections.abc import Mapping

from flint import fmpq

from symbounds.export.coq.conditions import Condition, Span
from symbounds.export.coq.facts import Fact, Phrase, linear, now, supposing
from symbounds.export.coq.notation import Uncovered, inner_name
from symbounds.export.coq.scopes import Scope
from symbounds.export.coq.statements import HOLE, as_instance, rewritten
from symbounds.export.coq.sums import when_empty, without_last
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.rules import BITS
from symbounds.kernel.terms import (
    ZERO,
    Term,
    apply,
    bind,
    fresh_index,
    index_count,
    negation,
    number,
    subterms,
    variable,
)

MAX_WRITTEN_TERMS = 60


def with_tables(variables: tuple[Term, ...], point: Mapping[Term, Term]) -> dict[Term, Term]:
    """A value for each variable. A table's is a formula, which is 0 where the point has no entry."""
    values = {}
    for each in variables:
        indices = [variable(f"i{place}", integer=True) for place in range(index_count(each))]
        value = point.get(each, ZERO)
        for key in (key for key in point if key.op == "at" and key.args[0] is each):
            choice = point[key]
            for index, place in zip(indices, key.args[1:], strict=True):
                choice = apply("if", apply("==", index, place), choice, value)
            value = choice
        for index in reversed(indices):
            value = bind("formula", index, value)
        values[each] = value
    return values


def confirmed(scope: Scope, condition: Condition) -> Fact:
    if not condition.within:
        return _relation(scope, condition.relation)
    layer, inner = condition.within[0], condition.inner
    if isinstance(layer, Span):
        return _throughout(scope, layer, inner)
    if holds(layer, {}):
        return supposing(layer, lambda _: confirmed(scope, inner))
    opposite = _relation(scope, negation(layer))

    def absurd(guard: Fact) -> Fact:
        falsehood = Fact(None, "Rlt_irrefl 0", linear(apply("<", 0, 0), guard, opposite, whole=layer.args))
        return Fact(None, "False_ind", inner.phrase, falsehood)

    return supposing(layer, absurd)


def _whole(term: Term) -> int:
    value = evaluate(term, {}, BITS)
    if not isinstance(value, fmpq):
        raise Uncovered("a range whose ends are not known exactly")
    return int(value.p)


def _length(low: Term, high: Term) -> int:
    length = _whole(high - low) + 1
    if length > MAX_WRITTEN_TERMS:
        raise Uncovered(f"a counterexample with a range of more than {MAX_WRITTEN_TERMS} terms")
    return length


def _throughout(scope: Scope, span: Span, inner: Condition) -> Fact:
    index, low, high = span
    shape = Phrase(f"(fun {inner_name(index)} : R => {inner.text()})")
    if _length(low, high) <= 0:
        return Fact(None, "for_all_empty", low, high, shape, _relation(scope, apply("<", high, low)))
    previous = number(_whole(high) - 1)
    last = as_instance(inner, {index: high}, confirmed(scope, inner.at({index: high})))
    facts = scope.integer(high), _relation(scope, apply("==", previous, high - 1))
    return Fact(
        None,
        "for_all_last",
        low,
        high,
        shape,
        previous,
        *facts,
        _throughout(scope, span._replace(high=previous), inner),
        last,
    )


def _relation(scope: Scope, relation: Term) -> Fact:
    if (ends := universal_range(relation)) is not None:
        index = fresh_index(relation)
        return Fact(relation, _throughout(scope, Span(index, *ends), Condition(instance_of(relation, index))))
    binder = next((part for part in subterms(relation) if part.body is not None), None)
    if binder is None:
        return scope.show(relation)
    if binder.op not in ("sum", "prod"):
        raise Uncovered("a counterexample with a maximum or a minimum over a range")
    low, high = binder.args
    if _length(low, high) <= 0:
        equation = when_empty(binder, _relation(scope, apply("<", high, low)))
    else:
        equation = without_last(scope, binder, _relation(scope, apply("<=", low, high)))
    shape = Condition(relation).at({binder: HOLE})
    rest = confirmed(scope, shape.at({HOLE: equation.relation.args[1]}))
    return rewritten(shape, now(equation), now(rest), backwards=True)
