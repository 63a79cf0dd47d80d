"""Conditions without variables, whose sums are written out term by term."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from flint import fmpq

from symbounds.export.coq.facts import Fact, Part, Phrase, in_terms_of, linear, now, supposing
from symbounds.export.coq.instances import as_instance, from_instance
from symbounds.export.coq.scopes import Scope
from symbounds.export.coq.steps.magnitudes import by_logarithms, is_computable, sum_bounds
from symbounds.export.coq.steps.sums import when_empty, without_last
from symbounds.export.coq.wording.conditions import Condition, Span
from symbounds.export.coq.wording.notation import FUNCTIONS, Uncovered, inner_name
from symbounds.export.coq.wording.statements import HOLE, rewritten
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.rules import BITS
from symbounds.kernel.terms import (
    ZERO,
    Term,
    apply,
    bind,
    body_at,
    fresh_index,
    index_count,
    negation,
    number,
    subterms,
    variable,
    with_args,
)

MAX_WRITTEN_TERMS = 120
_SHORT = 12  # a longer range is first tried as a whole


def with_tables(variables: tuple[Term, ...], point: Mapping[Term, Term]) -> dict[Term, Term]:
    """A value for each variable. A table's is a formula that agrees with the point's entries."""
    values = {}
    for each in variables:
        indices = [variable(f"i{place}", integer=True) for place in range(index_count(each))]
        entries = {key.args[1:]: value for key, value in point.items() if key.op == "at" and key.args[0] is each}
        values[each] = _looked_up(indices, entries) if entries else point.get(each, ZERO)
        for index in reversed(indices):
            values[each] = bind("formula", index, values[each])
    return values


def _looked_up(indices: list[Term], entries: Mapping[tuple[Term, ...], Term]) -> Term:
    """By halving, so that the formula stays shallow."""
    if len(set(entries.values())) == 1:
        return next(iter(entries.values()))
    place, choices = next(
        (place, sorted({key[place].value for key in entries}))
        for place in range(len(indices))
        if len({key[place] for key in entries}) > 1
    )
    middle = choices[len(choices) // 2]
    halves = (
        {key: value for key, value in entries.items() if (key[place].value < middle) == is_low}
        for is_low in (True, False)
    )
    return apply("if", apply("<", indices[place], middle), *(_looked_up(indices, half) for half in halves))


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


def whole_value(term: Term, point: Mapping[Term, Term]) -> int:
    value = evaluate(term, point, BITS)
    if not isinstance(value, fmpq):
        raise Uncovered("a range whose ends are not known exactly")
    return int(value.p)


def _is_long(low: Term, high: Term) -> bool:
    return whole_value(high - low, {}) >= _SHORT


def _length(low: Term, high: Term) -> int:
    length = whole_value(high - low, {}) + 1
    if length > MAX_WRITTEN_TERMS:
        raise Uncovered(f"a counterexample with a range of more than {MAX_WRITTEN_TERMS} terms")
    return length


def _throughout(scope: Scope, span: Span, inner: Condition) -> Fact:
    index, low, high = span
    shape = Phrase(f"(fun {inner_name(index)} : R => {inner.text()})")
    if _is_long(low, high):
        with suppress(Uncovered):
            return scope.satisfy(inner.under(span))
    if _length(low, high) <= 0:
        return Fact(None, "for_all_empty", low, high, shape, _relation(scope, apply("<", high, low)))
    previous = number(whole_value(high, {}) - 1)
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
        return _compared(scope, relation)
    low, high = binder.args
    if _is_long(low, high) and (bounded := _by_bounds(scope, relation)) is not None:
        return bounded
    if binder.op not in ("sum", "prod"):
        equation = _extreme_of_last(scope, binder)
    elif _length(low, high) <= 0:
        equation = when_empty(binder, _relation(scope, apply("<", high, low)))
    else:
        equation = without_last(scope, binder, _relation(scope, apply("<=", low, high)))
    shape = Condition(relation).at({binder: HOLE})
    rest = confirmed(scope, shape.at({HOLE: equation.relation.args[1]}))
    return rewritten(shape, now(equation), now(rest), backwards=True)


def _compared(scope: Scope, relation: Term) -> Fact:
    try:
        return scope.show(relation)
    except Uncovered:
        if (found := by_logarithms(scope, relation)) is None:
            raise
        return found


def _by_bounds(scope: Scope, relation: Term) -> Fact | None:
    """From bounds on its sums, if those are enough."""
    binders = [part for part in subterms(relation) if part.body is not None]
    plain = [with_args(each, *(number(whole_value(end, {})) for end in each.args)) for each in binders]
    if not all(each.args[0].value <= each.args[1].value and is_computable(each) for each in plain):
        return None
    for bits in (20, 80):
        facts = []
        for binder, total in zip(binders, plain, strict=True):
            same = scope.equal(binder, total)
            for bound in sum_bounds(scope, total, bits):
                facts.append(linear(apply(bound.relation.op, binder, bound.relation.args[1]), same, bound))
        if (found := scope.supposing(*facts).shown(relation)) is not None:
            return found
    return None


def _extreme_of_last(scope: Scope, binder: Term) -> Fact:
    """A greatest or least value, as that of its last term and the rest."""
    (low, high), index, op = binder.args, fresh_index(binder), "max" if binder.op == "greatest" else "min"
    last, previous = body_at(binder, index), number(whole_value(high, {}) - 1)
    parts: tuple[Part, ...] = FUNCTIONS[op], low, high, in_terms_of(index, last), scope.integer(low)
    if (length := _length(low, high)) <= 0:
        raise Uncovered("a maximum or a minimum over an empty range")
    if length == 1:
        same = Phrase(f"(fun t : R => R{op}_case t t (fun r => r = t) eq_refl eq_refl)")
        value, fact = last, Fact(None, "fold_single", *parts, same, _relation(scope, apply("==", high, low)))
    else:
        facts = _relation(scope, apply("<=", low, high)), _relation(scope, apply("==", previous, high - 1))
        value = apply(op, with_args(binder, low, previous), last)
        fact = Fact(None, "fold_extreme", *parts, previous, scope.integer(high), *facts)
    return from_instance(Condition(apply("==", binder, value)), {index: high}, fact)
