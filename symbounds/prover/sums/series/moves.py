"""Moves that the methods for series share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbounds.export.forms import sign_fact, sum_of
from symbounds.export.tree import Draft
from symbounds.kernel.algebra import Algebra
from symbounds.kernel.boxes import Box
from symbounds.kernel.contexts import Context
from symbounds.kernel.errors import ProofError
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.polynomials import as_term, constant_value
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import (
    BINDERS,
    ZERO,
    Statement,
    Term,
    apply,
    body_at,
    difference,
    is_integer,
    number,
    substitute,
    with_args,
)
from symbounds.prover.sums import routine, steps
from symbounds.prover.sums.abstraction import atoms_of, connected, entries_of, plain, unknowns_of, with_atoms_replaced
from symbounds.prover.sums.search import SumSearch
from symbounds.syntax.indices import JOINED_BY, NEUTRAL

_DEEP = 40
WEAK = {"<": "<=", ">": ">=", "<=": "<=", ">=": ">=", "==": "=="}


def binders_of(*terms: Term, ops: Sequence[str] = BINDERS) -> list[Term]:
    return [atom for atom in atoms_of(*terms) if atom.op in ops]


def has_tables(term: Term) -> bool:
    return next(entries_of(term), None) is not None


def tidy(term: Term) -> Term:
    """The normal form that holds everywhere."""
    return as_term(Algebra(Box()).normal(term))


def distance(low: Term, high: Term) -> int | None:
    """high - low, if that is a fixed number."""
    value = constant_value(Algebra(Box()).normal(high - low))
    return None if value is None else int(value.floor())


def shifted(index: Term, by: int) -> Term:
    """index + by, as a reader would write it."""
    base, offset = index, by
    if index.op == "add" and len(index.args) == 2 and (known := distance(ZERO, index.args[1])) is not None:
        base, offset = index.args[0], by + known
    if not base.variables and is_integer(plain_number := tidy(base + offset)):
        return plain_number
    return base + offset if offset > 0 else base - -offset if offset else base


def plain_index(index: Term) -> Term:
    """The shorter of an index and its normal form, with any constant last."""
    offset = distance(ZERO, substitute(index, dict.fromkeys(index.variables, ZERO))) if not index.indexed else None
    plainer = index if offset is None else shifted(tidy(index - offset), offset)
    return plainer if plainer.size < index.size and is_integer(plainer) else index


def up_to(binder: Term, end: Term) -> Term:
    return with_args(binder, binder.args[0], end)


def unrolled(binder: Term) -> Term:
    """A binder as its last term and the rest."""
    high = binder.args[1]
    return apply(JOINED_BY[binder.op], up_to(binder, shifted(high, -1)), body_at(binder, high))


def equation_for(draft: Draft, term: Term) -> Term:
    """The latest hypothesis that says what a term equals."""
    return next(h for h in reversed(draft.goal.context.hypotheses) if h.op == "==" and h.args[0] is term)


def valued(draft: Draft, binder: Term, count: int) -> tuple[Draft, Term]:
    """Learn the value of a sum or product that has ``count`` terms, by writing them out. Returns that too."""
    low, normal = binder.args[0], draft.goal.context.algebra.normal
    wholes = [*(up_to(binder, shifted(low, place - 1)) for place in range(count)), binder]
    values = [NEUTRAL[binder.op]]
    for place in range(count):
        term = body_at(binder, shifted(low, place))
        value = apply(JOINED_BY[binder.op], values[-1], term) if place else term
        values.append(as_term(normal(value)) if not value.variables or value.depth > _DEEP else value)
    draft, rest = draft.claim(apply("==", binder, values[-1]))
    draft = steps.unroll(draft, wholes[0], empty=True)
    for place, whole in enumerate(wholes[1:]):
        proving, draft = draft.claim(apply("==", whole, values[place + 1]))
        proving = steps.unroll(proving, whole)
        gained, before = equation_for(proving, whole), wholes[place] - values[place]
        proving.close_as(sum_of(difference(gained), before if binder.op == "sum" else before * gained.args[1].args[1]))
    return rest, values[-1]


def small_cases(draft: Draft, whole: Term, values: Sequence[Term]) -> tuple[list[Draft], Draft]:
    """A case for each of an integer's least values, which is put for it; and the goal beyond them all."""
    cases = []
    for value in values:
        case, draft = draft.split(apply("<=", whole, value))
        cases.append(steps.replacing(case, whole, value))
    return cases, draft


class Replacement(NamedTuple):
    """A goal with an atom at the bound that a known relation sets, and the multiple of that relation that it saves."""

    relation: Term
    rate: Term


def replacements(context: Context, goal: Term, known: Term) -> Iterator[Replacement]:
    """For each atom in which both relations are linear."""
    normal = context.algebra.normal
    for atom in (atom for atom in atoms_of(known) if atom in atoms_of(goal)):
        ours, theirs = (_coefficient(context, difference(relation), atom) for relation in (goal, known))
        if ours is None or theirs is None or theirs is ZERO or 0 in context.box.bounds(theirs).signs:
            continue
        others = [side for side in known.args if atom not in atoms_of(side)]
        bound = others[0] if others and atom in known.args else as_term(normal(atom - difference(known) / theirs))
        relation = apply(goal.op if known.op == "==" else WEAK[goal.op] if known.op in "<>" else goal.op, *goal.args)
        yield Replacement(with_atoms_replaced(relation, {atom: bound}), as_term(normal(ours / theirs)))


def _coefficient(context: Context, term: Term, atom: Term) -> Term | None:
    normal = context.algebra.normal
    (spelling,) = atoms_of(as_term(normal(atom)))
    linear = {}
    for monomial, weight in normal(term).items():
        rest = monomial - {(spelling, 1)}
        if any(spelling in atoms_of(factor) for factor, _ in rest):
            return None
        if rest != monomial:
            linear[rest] = weight
    return as_term(linear)


def by_replacement(draft: Draft, known: Term, replacement: Replacement) -> Draft:
    """Reduce a goal to its replacement, which is returned."""
    relation, rate = replacement
    goal = draft.goal.relation
    proving, using = draft.claim(relation)
    if known.op != "==":
        agrees = (goal.op[0] == "<") == (known.op[0] == "<")
        if draft.goal.context.shows(apply("<" if agrees else ">", rate, 0)):
            raise ProofError("the bound is on the wrong side")
        using = using.have(sign_fact(rate if agrees else -rate, strict=relation.op != goal.op))
    parts = sum_of(difference(relation), rate * difference(known))
    using.apply(Step("identity", (parts,)))
    return proving


def by_bound(draft: Draft, known: Term) -> Draft:
    """The goal with an atom at its known bound; or as it is, if it is not linear in that."""
    replacement = next(replacements(draft.goal.context, draft.goal.relation, known), None)
    return draft if replacement is None else by_replacement(draft, known, replacement)


def with_evident_instances(search: SumSearch, draft: Draft) -> Draft:
    """Use each "for all" where it speaks of an entry of the goal, if what is known of the integers allows it.

    The routine's instances go on to the entries that they bring in, which unrolls a recurrence too far.
    """
    context, k = draft.goal.context, steps.new_index(draft)
    entries = [atom for atom in atoms_of(draft.goal.relation) if atom.op == "at"]
    for universal in filter(universal_range, context.hypotheses):
        patterns = [atom for atom in atoms_of(instance_of(universal, k)) if atom.op == "at"]
        indices = {
            tidy(k + value - place): shifted(value, offset)
            for entry in entries
            for pattern in patterns
            if entry.args[0] is pattern.args[0]
            for place, value in zip(pattern.args[1:], entry.args[1:], strict=True)
            if (offset := distance(place, k)) is not None
        }
        low, high = universal.args[0].args
        for index in indices.values():
            if evidently(search, context, apply("<=", low, index), apply("<=", index, high)):
                draft = steps.instance(draft, universal, index)
    return draft


def evidently(search: SumSearch, context: Context, *relations: Term) -> bool:
    """Whether relations between integers follow from what is known of scalars."""
    scalars = [known for known in context.hypotheses if not known.indexed]
    return all(
        context.shows(relation)
        or (not relation.indexed and search.scalar_proof(Statement(tuple(connected(scalars, relation)), (relation,))))
        for relation in relations
    )


def settle_alone(search: SumSearch, draft: Draft, *ignored: Term) -> None:
    """Settle a goal from what is known of its own atoms: the rest of a long argument only slows the scalar prover."""
    relation = draft.goal.relation
    if draft.goal.context.shows(relation):
        draft.close()
        return
    if relation.indexed:
        draft = routine.with_signs(search, with_evident_instances(search, draft), relation)
        draft = steps.with_equal_atoms_merged(draft)
        relation = draft.goal.relation
    own = set(atoms_of(relation))
    usable = [
        known
        for known in plain(draft.goal.context.hypotheses)
        if known not in ignored
        and known.args[0] is not known.args[1]
        and (set(binders_of(known)) <= own if own else not known.indexed)
    ]
    search.by_scalars(draft, connected(_without_loose_ends(usable, relation), relation))


def _without_loose_ends(hypotheses: list[Term], relation: Term) -> list[Term]:
    """Drop bounds such as m + 1 <= n where nothing else speaks of n, or keeps it from being large."""
    for name in {name for known in hypotheses for name in unknowns_of(known) if name.op == "int"}:
        about = [known for known in hypotheses if name in unknowns_of(known)]
        if name not in unknowns_of(relation) and all(_is_lower_bound(known, name) for known in about):
            hypotheses = [known for known in hypotheses if known not in about]
    return hypotheses


def _is_lower_bound(relation: Term, name: Term) -> bool:
    slope = distance(*(substitute(difference(relation), {name: number(value)}) for value in (0, 1)))
    return slope is not None and relation.op[0] == (">" if slope > 0 else "<")


def add_up(draft: Draft, *known: Term) -> None:
    """Close a goal whose left side minus its right is the sum of those of some known relations."""
    draft.apply(Step("identity", (sum_of(*map(difference, known)),)))
