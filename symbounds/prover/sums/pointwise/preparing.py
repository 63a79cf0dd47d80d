"""Methods that restate a goal, or add what holds at every index, so that a pointwise inequality can be found."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from symbounds.export.forms import slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.indices import in_range, universal_range
from symbounds.kernel.polynomials import as_term, monomial_term
from symbounds.kernel.terms import Term, apply, body_at, difference, substitute, variable
from symbounds.prover.problems import parts_by
from symbounds.prover.scalar import Stuck
from symbounds.prover.sums import routine, steps
from symbounds.prover.sums.abstraction import atoms_of, connected, plain
from symbounds.prover.sums.pointwise.closing import close_term
from symbounds.prover.sums.pointwise.coarsening import two_points
from symbounds.prover.sums.pointwise.expanding import with_inner_sums_expanded
from symbounds.prover.sums.pointwise.forms import branch_gaps, plainest, resolved
from symbounds.prover.sums.pointwise.frames import ranges_of, sums_in_play, tables_of
from symbounds.prover.sums.pointwise.plans import summed_bounds
from symbounds.sampling.roots import roots

if TYPE_CHECKING:
    from symbounds.prover.sums.search import SumSearch

_EXTREMA = ("greatest", "least")


def pointwise(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Sum an inequality between terms, with multipliers that may depend on the sums."""
    if _is_flat(draft):
        yield partial(_prepared, search=search)


def _is_flat(draft: Draft) -> bool:
    """Whether there is a sum or a maximum to work on, and no term is itself a sum that moves with the index."""
    index, relation = steps.new_index(draft), draft.goal.relation
    binders = [atom for atom in atoms_of(relation) if atom.nesting] or sums_in_play(draft)
    inner = [atom for binder in binders for atom in atoms_of(body_at(binder, index))]
    return (
        bool(binders)
        and universal_range(relation) is None
        and any(binder.op != "prod" and tables_of(binder) for binder in binders)
        and not any(atom.nesting and index in atom.variables for atom in inner)
    )


def _prepared(draft: Draft, search: SumSearch) -> None:
    empty_cases = []
    for low, high in ranges_of(draft):
        if not draft.goal.context.shows(some := apply("<=", low, high)):
            known = search.extend(draft, partial(_knowing, relation=some))
            draft, *empty = draft.split(some) if known is draft else (known,)
            empty_cases += [(case, (low, high)) for case in empty]
    if draft.goal.relation.indexed or not search.settle(draft):
        draft = _with_extrema(search, _without_parameters(search, draft))
        for ends in ranges_of(draft):
            draft = with_inner_sums_expanded(search, draft, ends)
        _by_branches(search, draft)
    for case, ends in empty_cases:
        for total in sums_in_play(case):
            case = steps.unroll(case, total, empty=True) if total.args == ends else case
        search.require(case, fully=True)


def _knowing(draft: Draft, relation: Term) -> Draft:
    return draft.claim(relation)[1]


def _without_parameters(search: SumSearch, draft: Draft) -> Draft:
    """Eliminate a parameter that an equation fixes, as q is by 1/p + 1/q == 1."""
    for known in draft.goal.context.hypotheses:
        if known.op == "==" and not known.indexed:
            for x in sorted(known.variables & draft.goal.relation.variables, key=lambda x: x.name, reverse=True):
                if x.op == "real" and len(found := roots(difference(known), x)) == 1:
                    value = plainest(found[0], draft.goal.context)
                    draft = search.extend(draft, partial(steps.replacing, old=x, new=value))
                    break
    return draft


def _with_extrema(search: SumSearch, draft: Draft) -> Draft:
    """Each maximum bounds its terms; so does what a hypothesis bounds it by, which then takes its place."""
    relation, hypotheses = draft.goal.relation, plain(draft.goal.context.hypotheses)
    for extremum in (atom for atom in atoms_of(relation, *hypotheses) if atom.op in _EXTREMA):
        if extremum in atoms_of(relation):
            draft = search.extend(draft, partial(_bounding, extremum=extremum, limit=extremum))
            continue
        for known in (h for h in hypotheses if extremum in atoms_of(h)):
            name = variable("the extremum")
            for root in roots(substitute(difference(known), {extremum: name}), name)[:1]:
                draft = search.extend(draft, partial(_bounding, extremum=extremum, limit=root))
    return draft


def _bounding(draft: Draft, extremum: Term, limit: Term) -> Draft:
    bounds, op = steps.bound_on_terms(extremum, limit), "<=" if extremum.op == "greatest" else ">="
    if bounds in draft.goal.context.hypotheses or draft.goal.context.shows(apply(op[0], limit, extremum)):
        return draft
    proving, using = draft.claim(bounds)
    proving = proving if limit is extremum else proving.claim(apply(op, extremum, limit))[1]
    proving = steps.extreme(proving, extremum)
    index = steps.new_index(proving)
    gaps = [slack(apply(op, *pair)) for pair in ((body_at(extremum, index), extremum), (extremum, limit))]
    steps.every(proving, index).close_as(sum_of(*gaps))
    return using


def _by_branches(search: SumSearch, draft: Draft) -> None:
    """Resolve each abs, min and max of sums in the goal, then look for bounds."""
    context, relation = draft.goal.context, draft.goal.relation
    plainer = apply(relation.op, *(resolved(side, context.algebra.signs) for side in relation.args))
    if plainer is not relation:
        proving, using = draft.claim(plainer)
        _by_branches(search, proving)
        using.close_as(slack(plainer))
    elif _by_bounds(search, draft):
        return
    elif gaps := [gap for gap in branch_gaps(relation) if gap.nesting]:
        for case in draft.split(apply(">=", gaps[0], 0)):
            if not search.settle(case):
                _by_branches(search, case)
    elif relation.op == "==":
        for op in ("<=", ">="):
            half, draft = draft.claim(apply(op, *relation.args))
            search.require(half, fully=True)
    elif not (search.attempt(draft, partial(_range_by_range, search=search)) or _by_single_terms(search, draft)):
        raise Stuck(draft.goal)


def _range_by_range(draft: Draft, search: SumSearch) -> None:
    """A goal that is a sum of parts, each over a range of its own, holds if each part does."""
    poly = draft.goal.context.algebra.normal(slack(draft.goal.relation))
    parts = parts_by(poly, lambda m: frozenset(atom.args for atom in atoms_of(monomial_term(m)) if atom.nesting))
    if len(parts) < 2 or any(len(ranges) != 1 for ranges in parts):
        raise Stuck(draft.goal)
    for part in parts.values():
        proving, draft = draft.claim(apply(">=", as_term(part), 0))
        search.require(proving, fully=True)
    draft.close_as(sum_of(*map(as_term, parts.values())))


def _by_bounds(search: SumSearch, draft: Draft) -> bool:
    return any(search.attempt(draft, script) for way in (summed_bounds, two_points) for script in way(search, draft))


def _by_single_terms(search: SumSearch, draft: Draft) -> bool:
    """Use that no term exceeds a sum of terms that are not negative, and that an extremum is one of its terms."""
    informed = draft
    for total in sums_in_play(draft):
        index = steps.new_index(draft)
        if in_range(draft.goal.context, index, total.args).shows(apply(">=", body_at(total, index), 0)):
            informed = search.extend(informed, partial(routine.with_terms_below, total=total, limit=total))
    relation = draft.goal.relation
    bearing = connected(plain(draft.goal.context.hypotheses), relation) if search.level else []
    extrema = [atom for atom in atoms_of(relation, *bearing) if atom.op in _EXTREMA]

    def at_its_index(root: Draft, extremum: Term) -> None:
        index = steps.new_index(root)
        attained = steps.replacing(steps.extreme(root, extremum, index), extremum, body_at(extremum, index))
        close_term(search, attained, index)

    def attained(root: Draft) -> None:
        for extremum in extrema:
            root = steps.extreme(root, extremum)

    if any(search.attempt(draft, partial(at_its_index, extremum=extremum)) for extremum in extrema):
        return True

    return bool(extrema and search.attempt(informed, attained)) or (
        informed is not draft and _by_bounds(search, informed)
    )
