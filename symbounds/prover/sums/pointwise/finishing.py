"""From bounds on sums to the goal, in scalar steps that each have as few variables as they can."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from symbounds.export.forms import slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions
from symbounds.kernel.terms import Term, apply, difference, evaluated_parts, substitute, subterms, variable
from symbounds.prover.problems import sampled
from symbounds.prover.scalar import Stuck
from symbounds.prover.sums import steps
from symbounds.prover.sums.abstraction import abstracted, atoms_of, connected, plain, unknowns_of
from symbounds.prover.sums.pointwise.forms import plainest
from symbounds.sampling.roots import roots

if TYPE_CHECKING:
    from symbounds.prover.sums.search import SumSearch

_UNKNOWN = variable("the sum")


def finish(search: SumSearch, draft: Draft, bounds: Sequence[Term]) -> bool:
    """Each bound is a known relation with a sum on its left."""
    return any(search.attempt(draft, script) for script in _scripts(search, draft, bounds))


def _scripts(search: SumSearch, draft: Draft, bounds: Sequence[Term]) -> Iterator[Script]:
    relation = draft.goal.relation
    values = {bound.args[0]: bound.args[1] for bound in bounds}
    tight = substitute(relation, values)
    is_apart = len(values) == len(bounds) and set(atoms_of(*values.values())).isdisjoint(values)
    if bounds and is_apart and set(values) <= set(atoms_of(relation)) and relation.op != "==":
        total = bounds[0].args[0]
        named = substitute(difference(relation), {total: _UNKNOWN})
        solved = roots(named, _UNKNOWN)
        if any(
            draft.goal.context.algebra.is_zero(draft.goal.context.algebra.normal(x - values[total])) for x in solved
        ):
            pass  # the bound is the goal, solved for its sum
        elif len(bounds) == len(solved) == 1 and any(
            p.op == "sqrt" and _UNKNOWN in p.variables for p in subterms(named)
        ):
            yield partial(_by_solving, search=search, bound=bounds[0], limit=plainest(solved[0], draft.goal.context))
        else:
            yield partial(_by_substituting, search=search, bounds=bounds, tight=tight)
    yield partial(by_scalars, search)


def by_scalars(search: SumSearch, draft: Draft, without: Sequence[Term] = ()) -> None:
    """Close a goal from what bears on it, but for hypotheses on some sums, and equations that only name a value."""
    relation = draft.goal.relation
    known = [h for h in plain(draft.goal.context.hypotheses) if set(atoms_of(h)).isdisjoint(without)]
    known = [h for h in known if h.args[0] is not h.args[1] and unknowns_of(h)]
    for naming in [h for h in known if h.op == "==" and h.args[0].nesting and h.args[0] not in atoms_of(relation)]:
        if not any(naming.args[0] in atoms_of(h) for h in known if h is not naming):
            known.remove(naming)
    search.by_scalars(draft, connected(known, relation), patient=True)


def _require_plausible(draft: Draft, claim: Term, without: Sequence[Term]) -> None:
    known = [h for h in plain(draft.goal.context.hypotheses) if set(atoms_of(h)).isdisjoint(without)]
    statement = abstracted(connected([h for h in known if h.op != "=="], claim), claim)[0]
    if not sampled(statement.hypotheses, statement.variables).allows(statement.conclusions[0]):
        raise Stuck(draft.goal)


def _by_solving(draft: Draft, search: SumSearch, bound: Term, limit: Term) -> None:
    """Compare the bound with the value of its sum at which the goal is tight."""
    total, value = bound.args
    _require_plausible(draft, compared := apply(bound.op, value, limit), [total])
    proving, draft = draft.claim(compared)
    by_scalars(search, proving, [total])
    proving, draft = draft.claim(solved := apply(bound.op, total, limit))
    proving.close_as(sum_of(slack(bound), slack(compared)))
    _by_substituting(draft, search, [solved], substitute(draft.goal.relation, {total: limit}))


def _by_substituting(draft: Draft, search: SumSearch, bounds: Sequence[Term], tight: Term) -> None:
    """Prove the goal with the bounds in place of their sums; that it only gains as they move back is a lemma."""
    relation, totals = draft.goal.relation, [bound.args[0] for bound in bounds]
    _require_plausible(draft, tight, totals)
    proving, using = draft.claim(tight)
    by_scalars(search, proving, totals)
    if search.attempt(using, lambda root: root.close_as(sum_of(*map(slack, (tight, *bounds))))):
        return
    sides = [side for side in relation.args if not set(atoms_of(side)).isdisjoint(totals)]
    if len(sides) > 1 or not search.attempt(
        using, partial(_by_monotonicity, search=search, bounds=bounds, tight=tight)
    ):
        by_scalars(search, using)


def _by_monotonicity(draft: Draft, search: SumSearch, bounds: Sequence[Term], tight: Term) -> None:
    relation = draft.goal.relation
    names = {bound.args[0]: draft.fresh(f"bound_{place}") for place, bound in enumerate(bounds)}
    side = next(side for side in relation.args if not set(atoms_of(side)).isdisjoint(names))
    moved = substitute(side, names)
    gain = apply(">=" if (side is relation.args[0]) == (relation.op[0] == ">") else "<=", side, moved)
    facts = [apply(bound.op, bound.args[0], names[bound.args[0]]) for bound in bounds]
    facts += [need for part in evaluated_parts(moved, set()) for need in conditions(part, Context())]
    facts += [h for h in plain(draft.goal.context.hypotheses) if set() < unknowns_of(h) <= unknowns_of(side)]
    statement, atoms = abstracted(facts, gain)
    proof = search.scalar_proof(statement, patient=True)
    if proof is None:
        raise Stuck(draft.goal)
    meant = {names[bound.args[0]]: bound.args[1] for bound in bounds}
    steps.use(draft, statement, proof, atoms | meant).close_as(sum_of(slack(tight), slack(substitute(gain, meant))))
