"""A *mass* is the chance that some quantities take given values. Entropies and independence are made of masses."""

from __future__ import annotations

from collections.abc import Iterable

from symbounds.export.forms import sum_of
from symbounds.export.tree import Draft
from symbounds.kernel.indices import for_all, instance_of, universal_range
from symbounds.kernel.terms import (
    ONE,
    ZERO,
    Term,
    apply,
    bind,
    body_at,
    difference,
    substitute,
    subterms,
)
from symbounds.prover.scalar import Stuck
from symbounds.prover.sums import lemmas, steps
from symbounds.syntax.probability import CHANCE, OUTCOME, OUTCOMES, mass, value_of

SPACE = (ONE, OUTCOMES)
CERTAINTY = bind("sum", OUTCOME, value_of(CHANCE), *SPACE)
_MAX_CASES = 24  # along one branch


def chance(outcome: Term) -> Term:
    return apply("at", CHANCE, outcome)


def value_at(quantity: Term, outcome: Term) -> Term:
    return substitute(quantity, {OUTCOME: outcome})


def over_space(outcome: Term, body: Term) -> Term:
    return bind("sum", outcome, body, *SPACE)


def own_mass(group: Iterable[Term], outcome: Term) -> Term:
    """The chance that a group has the values that it has at an outcome."""
    quantities = list(group)
    return mass((quantities, outcome)) if quantities else CERTAINTY


def reciprocal(term: Term) -> Term:
    """1/term where that is positive, else 0. It is defined everywhere, and evidently not negative."""
    return apply("if", apply(">", term, ZERO), ONE / apply("abs", term), ZERO)


def indicator_of(total: Term, outcome: Term) -> Term:
    """What a mass adds up at an outcome, without that outcome's chance."""
    return ONE if total is CERTAINTY else body_at(total, outcome).args[1]


def agreements_of(term: Term) -> list[tuple[Term, Term]] | None:
    """Each quantity with its value, if the term is a mass."""
    if term.op != "sum" or term.args != SPACE:
        return None
    body = body_at(term, OUTCOME)
    if body.op != "mul" or body.args[:-1] != (value_of(CHANCE),):
        return None
    found, rest = [], body.args[1]
    while rest.op == "if" and rest.args[0].op == "==" and rest.args[2] is ZERO:
        found.append((rest.args[0].args[0], rest.args[0].args[1]))
        rest = rest.args[1]
    return found if found and rest is ONE else None


def product_law(hypothesis: Term, outcomes: Iterable[Term]) -> tuple[list[Term], list[Term]] | None:
    """The masses on each side, if a hypothesis equates products of masses at all outcomes, here those given."""
    relation, places = hypothesis, iter(outcomes)
    while universal_range(relation) == SPACE:
        relation = instance_of(relation, next(places))
    if relation is hypothesis or relation.op != "==":
        return None
    left, right = (list(side.args) if side.op == "mul" else [side] for side in relation.args)
    return (left, right) if all(agreements_of(factor) for factor in (*left, *right)) else None


def with_instance(draft: Draft, hypothesis: Term, outcomes: Iterable[Term]) -> Draft:
    places = iter(outcomes)
    while universal_range(hypothesis) == SPACE:
        outcome = next(places)
        if instance_of(hypothesis, outcome) not in draft.goal.context.hypotheses:
            draft = steps.instance(draft, hypothesis, outcome)
        hypothesis = instance_of(hypothesis, outcome)
    return draft


def with_mass_above_chance(draft: Draft, group: Iterable[Term]) -> Draft:
    """Learn that each outcome's chance is part of the mass of its own values."""
    outcome = steps.new_index(draft)
    total = own_mass(group, outcome)
    fact = for_all(outcome, apply("<=", chance(outcome), total), *SPACE)
    if total is CERTAINTY or fact in draft.goal.context.hypotheses:
        return draft
    proving, using = draft.claim(fact)
    lemmas.term_below_sum.use_on(steps.every(proving, outcome), total, k=outcome)
    return using


def with_positive_mass(draft: Draft, group: Iterable[Term], outcome: Term) -> Draft:
    """At an outcome that has a chance, after ``with_mass_above_chance``."""
    total = own_mass(group, outcome)
    if draft.goal.context.box.bounds(total).signs == {1}:
        return draft
    proving, using = draft.claim(apply(">", total, ZERO))
    proving.close_as(sum_of(total - chance(outcome), chance(outcome)))
    return using


def by_agreement(draft: Draft, cases: int = _MAX_CASES) -> None:
    """Close a goal by cases on the equalities in it. Where two values agree, one is put for the other throughout."""
    goal = draft.goal
    if goal.context.shows(goal.relation):
        draft.close()
        return
    undecided = [
        condition
        for part in subterms(goal.relation)
        if part.op == "if" and (condition := part.args[0]).op == "==" and condition.args[0] is not condition.args[1]
        if 0 in goal.context.algebra.signs(difference(condition))
    ]
    if not undecided or not cases:
        raise Stuck(goal)
    old, new = min(undecided, key=lambda condition: condition.size).args
    equal, unequal = draft.split(apply("==", old, new))
    for case in (steps.replacing(equal, old, new), *unequal.split(apply("<", old, new))):
        by_agreement(case, cases - 1)


def with_equal_masses(draft: Draft, first: Term, second: Term) -> Draft:
    """Learn that two masses are of one event."""
    pointwise, using = steps.summed(draft, apply("==", first, second), SPACE)
    by_agreement(pointwise)
    return using


def with_swapped(draft: Draft, total: Term) -> tuple[Draft, Term]:
    """Learn that a double sum over the outcomes equals the one in the other order, and give that."""
    outer = steps.new_index(draft, total)
    inner = steps.new_index(draft, total, outer)
    body = body_at(body_at(total, outer), inner)
    ends = {"low": ONE, "high": OUTCOMES, "first": ONE, "last": OUTCOMES}
    using = lemmas.swap.use(draft, c=bind("formula", outer, bind("formula", inner, body)), **ends)
    return using, over_space(inner, over_space(outer, body))
