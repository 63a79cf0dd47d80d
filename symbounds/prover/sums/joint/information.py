"""Proofs of the basic facts about entropies, from their definition as sums. None of them is an axiom."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from typing import TypeAlias

from symbounds.export.forms import slack, sum_of
from symbounds.export.tree import Draft
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import ONE, ZERO, Statement, Term, apply, substitute, variable
from symbounds.prover.sums import steps
from symbounds.prover.sums.joint.masses import (
    CERTAINTY,
    SPACE,
    agreements_of,
    by_agreement,
    chance,
    indicator_of,
    over_space,
    own_mass,
    product_law,
    reciprocal,
    value_at,
    with_equal_masses,
    with_instance,
    with_positive_mass,
    with_swapped,
)
from symbounds.syntax.probability import entropy

Group: TypeAlias = frozenset[Term]

_x = variable("x")
_FRACTION = Statement((), (apply("<=", reciprocal(_x) * _x, ONE),))
_TANGENT = Statement((apply(">", _x, ZERO),), (apply(">=", apply("log", _x), ONE - ONE / _x),))


def _mass_or_one(group: Group, outcome: Term) -> Term:
    return own_mass(group, outcome) if group else ONE


def _where_likely(draft: Draft, outcome: Term, *groups: Group) -> Draft:
    """The case of a goal at one outcome in which it has a chance, so that the masses of its values are positive."""
    likely, _ = draft.split(apply(">", chance(outcome), ZERO))
    for group in groups:
        likely = with_positive_mass(likely, group, outcome)
    return likely


def _close_by_weight(draft: Draft, outcome: Term, known: Term) -> None:
    """Close a goal that is a known relation times an outcome's chance."""
    draft.close_as(chance(outcome) * slack(known))


def show_uncertainty(draft: Draft, group: Group, given: Group) -> None:
    """H(group | given) >= 0, since a joint mass is no more than a marginal one."""
    outcome = steps.new_index(draft)
    joint, marginal = own_mass(group | given, outcome), own_mass(given, outcome)
    likely = _where_likely(steps.termwise(draft, SPACE, outcome), outcome, group | given, given)
    pointwise, likely = steps.summed(likely, apply("<=", joint, marginal), SPACE)
    by_agreement(pointwise)
    logs = apply("<=", apply("log", joint), apply("log", _mass_or_one(given, outcome)))
    _close_by_weight(likely.claim(logs)[1], outcome, logs)


def show_determined(draft: Draft, group: Group, given: Group) -> None:
    """H(group | given) == 0, where agreeing on what is given is agreeing on the group too."""
    outcome = steps.new_index(draft)
    joint, marginal = own_mass(group | given, outcome), own_mass(given, outcome)
    steps.replacing(with_equal_masses(steps.termwise(draft, SPACE, outcome), joint, marginal), joint, marginal).close()


def show_information(draft: Draft, first: Group, second: Group, given: Group) -> None:
    """I(first; second | given) >= 0. By log x >= 1 - 1/x, it is at least 1 less the mean of a ratio of masses."""
    w = steps.new_index(draft)
    groups = (first | second | given, given, first | given, second | given)
    joint, common, left, right = (_mass_or_one(group, w) for group in groups)
    mean = over_space(w, apply("mul", chance(w) * reciprocal(joint) * reciprocal(common), right, left))
    simple = tuple(hypothesis for hypothesis in draft.goal.context.hypotheses if hypothesis.nesting < 2)
    bounding, draft = draft, draft.lemma(Statement(simple, (apply("<=", mean, CERTAINTY),)), {})
    _show_mean_of_ratio(bounding.children[0].apply(Step("witness"))[-1], mean, first, second, given)
    pointwise, _ = steps.summed(draft, apply(">=", draft.goal.relation.args[0], CERTAINTY - mean), SPACE, w)
    ratio = {_x: joint * common / (left * right)}
    likely = _where_likely(pointwise, w, *groups).lemma(_TANGENT, ratio)
    _close_by_weight(likely, w, substitute(_TANGENT.conclusions[0], ratio))


def _show_mean_of_ratio(draft: Draft, mean: Term, first: Group, second: Group, given: Group) -> None:
    """Write the two masses above the bar as sums over u and v, and sum over w first: those w form one class."""
    w = steps.new_index(draft)
    u = steps.new_index(draft, w)
    v = steps.new_index(draft, w, u)
    joint, left, right = (own_mass(group | given, w) for group in (first | second, first, second))
    weight = chance(w) * reciprocal(joint) * reciprocal(_mass_or_one(given, w))
    term = apply("mul", weight, chance(v) * indicator_of(right, v), chance(u) * indicator_of(left, u))
    triple = over_space(w, over_space(u, over_space(v, term)))
    pointwise, draft = steps.summed(draft, apply("==", mean, triple), SPACE, w)
    steps.termwise(steps.termwise(pointwise, SPACE, u), SPACE, v).close()
    draft, by_u = with_swapped(draft, triple)
    at_u, _ = steps.summed(draft, apply("<=", by_u, CERTAINTY), SPACE, u)

    at_u, by_v = with_swapped(at_u, over_space(w, over_space(v, term)))
    most = chance(u) * reciprocal(_mass_or_one(given, u)) * own_mass(given, u)
    at_v, at_u = steps.summed(at_u, apply("<=", by_v, most), SPACE, v)
    if given:
        _close_by_cancelling(at_u, by_v, chance(u), own_mass(given, u))

    values = {value_at(q, w): value_at(q, u if q in first | given else v) for q in first | second | given}
    whole_class = substitute(joint, values)
    by_w, share = at_v.goal.relation.args
    at_w, at_v = steps.summed(at_v, apply("==", by_w, share * reciprocal(whole_class) * whole_class), SPACE, w)
    by_agreement(at_w)
    _close_by_cancelling(at_v, by_w, share, whole_class)


def _close_by_cancelling(draft: Draft, part: Term, share: Term, total: Term) -> None:
    """Close a goal that amounts to part <= share, where part is at most the share of total/total."""
    fraction = reciprocal(total) * total
    known = draft.lemma(_FRACTION, {_x: total})
    left = known.goal.relation.args[0]
    same = [] if left is part else [part - left]
    known.close_as(sum_of(share * (ONE - fraction), share * reciprocal(total) * total - part, *same))


def law_of_entropies(hypothesis: Term, outcome: Term) -> tuple[list[Group], list[Group]] | None:
    """The groups whose entropies have equal sums, if a hypothesis equates products of their masses."""
    sides = product_law(hypothesis, repeat(outcome))
    if sides is None:
        return None
    pairs = [[agreements_of(factor) or [] for factor in side] for side in sides]
    if any(value is not value_at(q, outcome) for side in pairs for factor in side for q, value in factor):
        return None
    left, right = ([frozenset(q for q, _ in factor) for factor in side] for side in pairs)
    return left, right


def sum_of_entropies(groups: Sequence[Group]) -> Term:
    parts = [entropy(list(group)) for group in groups]
    return apply("add", *parts) if len(parts) > 1 else parts[0]


def show_law(draft: Draft, hypothesis: Term, left: Sequence[Group], right: Sequence[Group]) -> None:
    """From an equation between products of masses to the one between sums of entropies: take logarithms."""
    outcome = steps.new_index(draft)
    likely = _where_likely(steps.termwise(draft, SPACE, outcome), outcome, *left, *right)
    likely = with_instance(likely, hypothesis, repeat(outcome))
    products = []
    for written, groups in zip(product_law(hypothesis, repeat(outcome)) or (), (left, right), strict=True):
        masses = [own_mass(group, outcome) for group in groups]
        for old, new in zip(written, masses, strict=True):
            likely = likely if old is new else steps.replacing(with_equal_masses(likely, old, new), old, new)
        products.append(apply("mul", *masses) if len(masses) > 1 else masses[0])
    logs = apply("==", *(apply("log", product) for product in reversed(products)))
    proving, using = likely.claim(logs)
    steps.replacing(proving, *products).close()
    _close_by_weight(using, outcome, logs)
