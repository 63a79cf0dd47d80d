"""The rules for sums, products and maxima over a range, and for "for all i"."""

from __future__ import annotations

from functools import partial

from symbounds.export.coq.facts import (
    Assumption,
    Fact,
    Function,
    Later,
    Part,
    Phrase,
    about,
    in_terms_of,
    linear,
    now,
    phrase,
    reflexive,
    restated,
)
from symbounds.export.coq.instances import from_instance
from symbounds.export.coq.scopes import Scope
from symbounds.export.coq.steps.places import Duties, Place
from symbounds.export.coq.wording.conditions import Condition, Span
from symbounds.export.coq.wording.statements import goal_of
from symbounds.export.tree import Draft
from symbounds.kernel.indices import for_all, instance_of
from symbounds.kernel.sums import Summands, predecessor
from symbounds.kernel.terms import ONE, ZERO, Term, apply, bind, body_at, fresh_index, variable, with_args

_FOLDS = {"sum": ("Rplus 0", "add", ZERO), "prod": ("Rmult 1", "mul", ONE)}
_SLOT = variable("the sum")


def _for_each(place: Place, duties: Duties, span: Span, claim: Term) -> tuple[list[Assumption], Fact]:
    bounds = [Assumption(bound) for bound in span.bounds]
    return bounds, duties.subgoal(place.in_range(span, *map(now, bounds)).with_defined(claim)).get()


def every(draft: Draft, place: Place, duties: Duties) -> Fact:
    (index,), relation = draft.step.terms, draft.goal.relation
    return Function(
        [index], *_for_each(place, duties, Span(index, *relation.args[0].args), instance_of(relation, index))
    )


def instance(draft: Draft, place: Place, duties: Duties) -> Fact:
    universal, index = draft.step.terms
    span, gained = Span(index, *universal.args[0].args), instance_of(universal, index)
    place = duties.define(place, index)[1]
    facts = duties.rely_on(place, *span.bounds)
    fact = Later(partial(place.instance, universal, span, *(facts[Condition(bound)] for bound in span.bounds)))
    return duties.subgoal(place.knowing(facts).assume({gained: fact}).with_defined(gained)).get()


def termwise(draft: Draft, place: Place, duties: Duties) -> Fact:
    span, relation = Span(*draft.step.terms), draft.goal.relation
    summands = Summands(*span)
    claim = summands.linear(relation)
    assert claim is not None
    has_terms = apply("<=", span.low, span.high)
    if summands.has_shares or claim.op in ("<", ">"):
        facts = duties.rely_on(place, has_terms)
        is_long = apply("!=", summands.length, 0)
        place = place.knowing(
            facts | {Condition(is_long): Later(lambda: linear(is_long, facts[Condition(has_terms)].get()))}
        )
    bounds, proof = _for_each(place, duties, span, claim)
    sums = _Sums(place.scope, span, summands)
    left, right = (sums.of(side) for side in relation.args)
    op = claim.op.replace(">", "<")
    sides, totals = claim.args, (left.relation.args[1], right.relation.args[1])
    if op != claim.op:
        sides, totals = sides[::-1], totals[::-1]
    each = Function([span.variable], bounds, linear(apply(op, *sides), proof, whole=sides))
    parts: tuple[Part, ...] = (
        *span[1:],
        *map(sums.function, sides),
        *sums.wholes,
        *([place.scope.show(has_terms)] if op == "<" else []),
    )
    compared = Fact(apply(op, *totals), {"<": "sum_lt", "<=": "sum_le", "==": "sum_eq"}[op], *parts, each)
    return place.scope.as_stated(linear(relation, left, right, compared, whole=relation.args))


class _Sums:
    """Proofs that terms are the sums of what the kernel takes for their summands."""

    def __init__(self, scope: Scope, span: Span, summands: Summands) -> None:
        self.scope, self.span, self.summands = scope, span, summands
        self.wholes = scope.integer(span.low), scope.integer(span.high)

    def function(self, summand: Term) -> Phrase:
        return in_terms_of(self.span.variable, summand)

    def _summand(self, term: Term) -> Term:
        found = self.summands.linear(term)
        return self.summands.share(term) if found is None else found

    def of(self, term: Term) -> Fact:
        index, low, high = self.span
        return restated(apply("==", term, bind("sum", index, self._summand(term), low, high)), self._proof(term))

    def _proof(self, term: Term) -> Fact:
        _, low, high = self.span
        if term is ZERO:
            return Fact(None, "sum_zero", low, high, *self.wholes)
        if self.summands.linear(term) is None:
            length = self.summands.length
            facts = self.scope.show(apply("<=", low, high)), linear(apply("==", length, high - low + 1))
            return Fact(None, "sum_shares", low, high, term, length, *self.wholes, *facts)
        if term.op == "sum":
            return reflexive(term)
        if term.op == "add":
            return self._of_addends(term.args)
        places = range(1 if term.op == "div" else len(term.args))
        place = max(each for each in places if self.summands.linear(term.args[each]) is not None)
        inner, others = term.args[place], [arg for each, arg in enumerate(term.args) if each != place]

        def around(value: Term) -> Term:
            return apply(term.op, *term.args[:place], value, *term.args[place + 1 :])

        scales = about([*others, _SLOT], apply("==", around(_SLOT), around(ONE) * _SLOT), "unfold Rdiv; ring")
        parts = self.function(self._summand(inner)), in_terms_of(_SLOT, around(_SLOT)), inner, *self.wholes
        return Fact(None, "sum_scaled", low, high, *parts, Function([_SLOT], [], scales), self._proof(inner))

    def _of_addends(self, addends: tuple[Term, ...]) -> Fact:
        total, summand, fact = addends[0], self._summand(addends[0]), self._proof(addends[0])
        for addend in addends[1:]:
            parts = self.function(summand), self.function(self._summand(addend)), total, addend, *self.wholes
            fact = Fact(None, "sum_add", *self.span[1:], *parts, fact, self._proof(addend))
            total, summand = total + addend, summand + self._summand(addend)
        return fact


def _body(binder: Term) -> Phrase:
    index = fresh_index(binder)
    return in_terms_of(index, body_at(binder, index))


def when_empty(total: Term, is_empty: Fact) -> Fact:
    fold, _, neutral = _FOLDS[total.op]
    return Fact(apply("==", total, neutral), "fold_empty", fold, *total.args, _body(total), is_empty)


def without_last(scope: Scope, total: Term, has_terms: Fact) -> Fact:
    (fold, op, _), (low, high), index = _FOLDS[total.op], total.args, fresh_index(total)
    facts = scope.integer(low), scope.integer(high), has_terms, linear(apply("==", predecessor(high), high - 1))
    found = Fact(None, "fold_last", fold, low, high, _body(total), predecessor(high), *facts)
    shape = apply("==", total, apply(op, with_args(total, low, predecessor(high)), body_at(total, index)))
    return from_instance(Condition(shape), {index: high}, found)


def unroll(draft: Draft, place: Place, duties: Duties) -> Fact:
    (total,) = draft.step.terms
    (low, high), (_, op, neutral), is_empty = total.args, _FOLDS[total.op], draft.step.name == "empty"
    place = duties.define(place, total)[1]
    order = apply("<", high, low) if is_empty else apply("<=", low, high)
    fact, scope = duties.rely_on(place, order)[Condition(order)], place.scope
    if is_empty:
        value = Later(lambda: scope.as_stated(when_empty(total, fact.get())))
        return duties.subgoal(place.assume({apply("==", total, neutral): value})).get()
    shorter = with_args(total, low, predecessor(high))
    gained = apply("==", total, apply(op, shorter, body_at(total, high)))
    place = place.knowing({Condition(order): fact}).in_range(
        Span(high, low, high), fact, now(linear(apply("<=", high, high)))
    )
    place = place.assume({gained: Later(lambda: without_last(scope, total, fact.get()))})
    return duties.subgoal(place.with_defined(gained)).get()


def extreme(draft: Draft, place: Place, duties: Duties) -> Fact:
    extremum, index = draft.step.terms
    place, span, term = duties.define(place, extremum)[1], Span(index, *extremum.args), body_at(extremum, index)
    parts: tuple[Part, ...] = *extremum.args, _body(extremum)
    wholes = [place.scope.integer(end) for end in extremum.args]
    limit = for_all(index, apply("<=" if extremum.op == "greatest" else ">=", term, extremum), *extremum.args)
    bounds, attained = [Assumption(bound) for bound in span.bounds], Assumption(apply("==", term, extremum))
    there = place.in_range(span, *map(now, bounds)).supposing(
        Fact(limit, f"{extremum.op}_bounds", *parts, *wholes), attained
    )
    rest = Function([index], [*bounds, attained], duties.subgoal(there.with_defined(term)).get())
    has_terms = place.scope.show(apply("<=", *extremum.args))
    return Fact(None, f"{extremum.op}_attained", *parts, phrase(goal_of(draft)), *wholes, has_terms, rest)
