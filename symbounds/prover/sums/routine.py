"""What settles a goal without an idea: the instances of "for all" that it mentions, and the signs of its sums."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from symbounds.export.tree import Draft, Script
from symbounds.kernel.domains import with_defined
from symbounds.kernel.indices import in_range, instance_of, universal_range
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.rules import Goal
from symbounds.kernel.terms import BINDERS, Term, apply, bind, body_at, fresh_index
from symbounds.prover.problems import sampled
from symbounds.prover.scalar import Stuck
from symbounds.prover.sums import lemmas, steps
from symbounds.prover.sums.abstraction import abstracted, atoms_of, connected, entries_of, plain

if TYPE_CHECKING:
    from symbounds.prover.sums.search import SumSearch

_MAX_INSTANCES = 16


def scripts(search: SumSearch, draft: Draft) -> Iterator[Script]:
    relation = draft.goal.relation
    if universal_range(relation):
        yield steps.every
        return

    def close(root: Draft, signed: list[Term]) -> None:
        informed = with_instances(search, root)
        informed = with_signs(search, informed, *signed) if signed else informed
        if informed.goal.context.shows(relation):
            informed.close()
        else:
            search.by_scalars(informed)

    yield partial(close, signed=[])
    if relation.nesting:
        yield partial(close, signed=[relation])
    others = set(atoms_of(*_in_play(draft))) - set(atoms_of(relation))
    if not search.is_finding_signs and any(atom.op in BINDERS for atom in others):
        yield partial(close, signed=_in_play(draft))


def linearity(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """An equation whose terms are evidently equal, once its sums are opened. It is quick, so it is tried first."""

    def script(root: Draft, ends: tuple[Term, ...]) -> None:
        inner = steps.termwise(root, ends)
        if inner.goal.context.shows(inner.goal.relation):
            inner.close()
        elif not any(search.attempt(inner, each) for each in linearity(search, inner)):
            raise Stuck(inner.goal)

    if draft.goal.relation.op == "==":
        yield from (partial(script, ends=ends) for ends in ranges_of_sums(draft))


def ranges_of_sums(draft: Draft) -> list[tuple[Term, ...]]:
    return [*dict.fromkeys(atom.args for atom in atoms_of(draft.goal.relation) if atom.op == "sum")]


def _in_play(draft: Draft) -> list[Term]:
    relation = draft.goal.relation
    return [relation, *connected(plain(draft.goal.context.hypotheses), relation)]


def with_instances(search: SumSearch, draft: Draft, *terms: Term) -> Draft:
    """Use each "for all" at the indices that the terms mention, or by default the goal and what bears on it."""
    tried: set[Term] = set()
    while len(tried) < _MAX_INSTANCES:
        known = draft.goal.context.hypotheses
        wanted = [
            (universal, index)
            for universal, index in _matches(draft, list(terms) or _in_play(draft))
            if (fact := instance_of(universal, index)) not in known and fact not in tried
        ]
        if not wanted:
            break
        for universal, index in wanted[:_MAX_INSTANCES]:
            tried.add(instance_of(universal, index))
            draft = search.extend(draft, partial(steps.instance, universal=universal, index=index))
    return draft


def _matches(draft: Draft, terms: list[Term]) -> dict[tuple[Term, Term], None]:
    context = draft.goal.context
    relations = (*terms, *context.hypotheses)
    free = {part for relation in relations for part in relation.variables}
    entries = dict.fromkeys(entry for term in terms for entry in entries_of(term, *relations))
    index = fresh_index(*relations, *entries)
    found: dict[tuple[Term, Term], None] = {}
    for universal in filter(universal_range, context.hypotheses if entries else ()):
        for pattern in entries_of(instance_of(universal, index), index, *relations):
            for entry in (entry for entry in entries if entry.args[0] is pattern.args[0]):
                for place, value in zip(pattern.args[1:], entry.args[1:], strict=True):
                    if index in place.variables and value.variables <= free:
                        solved = value if place is index else as_term(context.algebra.normal(value - place + index))
                        if index not in solved.variables:
                            found[universal, solved] = None
    return found


def with_signs(search: SumSearch, draft: Draft, *terms: Term) -> Draft:
    """Learn that sums, products and maxima are positive, or not negative, where their terms plainly are."""
    was_finding, search.is_finding_signs = search.is_finding_signs, True
    try:
        for atom in atoms_of(*terms):
            if atom.op in BINDERS and draft.goal.context.box.bounds(atom).signs != {1}:
                draft = _with_sign(search, draft, atom)
    finally:
        search.is_finding_signs = was_finding
    return draft


def term_sign(search: SumSearch, draft: Draft, binder: Term) -> str | None:
    """How every term of a binder compares with 0, if routine shows that they are positive or not negative."""
    index = steps.new_index(draft, binder)
    context, term = in_range(draft.goal.context, index, binder.args), body_at(binder, index)
    context = with_defined(context, term)
    # Equations between sums seldom bear on one term, and they keep the scalar prover from seeing that a sign is wrong.
    near = [h for h in plain(context.hypotheses) if h.op != "==" or not h.nesting]
    elsewhere = any(universal_range(h) not in (None, binder.args) for h in context.hypotheses)
    for sign in (">", ">="):
        claim = apply(sign, term, 0)
        if context.shows(claim):
            return sign
        if (elsewhere or _may_follow(connected(near, claim), claim, index)) and search.settle(
            Draft(Goal(context, claim))
        ):
            return sign
    return None


def _may_follow(hypotheses: list[Term], claim: Term, index: Term) -> bool:
    """False if sample points refute a claim about entries at an index, of which all is known that can be."""
    if any(atom.op != "at" or atom.args[1:] != (index,) for atom in atoms_of(claim) if index in atom.variables):
        return True
    statement = abstracted([h for h in hypotheses if h.op != "=="], claim)[0]
    is_exact = all(h.op != "==" or index not in h.variables for h in hypotheses)
    return not is_exact or sampled(statement.hypotheses, statement.variables).allows(statement.conclusions[0])


def _with_sign(search: SumSearch, draft: Draft, binder: Term) -> Draft:
    if binder not in draft.goal.context.knowing(draft.goal.relation).defined:
        return draft
    sign = term_sign(search, draft, binder)
    if sign is None:
        return draft
    if binder.op == "prod":
        return search.extend(draft, partial(lemmas.PRODUCT_SIGNS[sign].use_on, binder=binder))

    def learn(root: Draft, sign: str) -> Draft:
        proving, using = root.claim(apply(sign, binder, 0))
        steps.termwise(proving, binder.args) if binder.op == "sum" else steps.extreme(proving, binder)
        return using

    if sign == ">" and (informed := search.extend(draft, partial(learn, sign=">"))) is not draft:
        return informed
    if -1 in draft.goal.context.box.bounds(binder).signs:
        draft = search.extend(draft, partial(learn, sign=">="))
    return draft if binder.op == "least" else _with_a_positive_term(search, draft, binder)


def with_term(draft: Draft, binder: Term, index: Term) -> Draft:
    """Learn that the term at an index is bounded by a maximum, a minimum, or a sum of terms that are not negative."""
    if binder.op == "sum":
        return lemmas.term_below_sum.use_on(draft, binder, k=index)
    if (bound := steps.bound_on_terms(binder, binder)) not in draft.goal.context.hypotheses:
        draft = steps.extreme(draft, binder, steps.new_index(draft, binder, index))
    return steps.instance(draft, bound, index)


def with_terms_below(draft: Draft, total: Term, limit: Term) -> Draft:
    """Learn that no term of a sum exceeds a limit, since none is negative and the sum doesn't exceed it."""
    index = steps.new_index(draft, total)
    proving, using = draft.claim(steps.bound_on_terms(total, limit))
    with_term(steps.every(proving, index), total, index)
    return using


def at_positive_term(draft: Draft, total: Term, index: Term) -> Draft:
    """Name a new index at which a sum that is known to be positive has a positive term."""
    draft = steps.extreme(draft, bind("greatest", index, body_at(total, index), *total.args), index)
    nowhere, somewhere = draft.split(apply("<=", body_at(total, index), 0))
    steps.summed(nowhere, apply("<=", total, 0), total.args)
    return somewhere


def _with_a_positive_term(search: SumSearch, draft: Draft, binder: Term) -> Draft:
    """One positive term makes it positive: at an index in play, or where a positive sum, such as ΣP, has one."""
    context = draft.goal.context

    def learn(root: Draft, index: Term, weights: Term | None = None) -> Draft:
        proving, using = root.claim(apply(">", binder, 0))
        proving = proving if weights is None else at_positive_term(proving, weights, index)
        term = body_at(binder, index)
        is_plain = not term.nesting or all(index not in atom.variables for atom in atoms_of(term) if atom.nesting)
        if is_plain and term.op in ("mul", "pow", "abs") and not search.level:  # a square would take long to fail
            proving.claim(apply(">", term, 0))[0].close()
            with_term(proving.children[-1], binder, index)
            return using
        search.require(proving.claim(apply(">", body_at(binder, index), 0))[0])
        with_term(proving.children[-1], binder, index)
        return using

    low = binder.args[0]
    indices = [h.args[1] for h in context.hypotheses if h.op == "<=" and h.args[0] is low and h.args[1].op == "int"]
    scripts = [partial(learn, index=index) for index in indices if index in binder.variables]
    scripts += [
        partial(learn, index=steps.new_index(draft, binder), weights=atom)
        for atom in atoms_of(*plain(context.hypotheses))
        if atom.op == "sum" and atom.args == binder.args and context.box.bounds(atom).only_value
        if atom.variables <= binder.variables and context.box.bounds(atom).signs == {1}
    ]
    return next((informed for script in scripts if (informed := search.extend(draft, script)) is not draft), draft)
