"""From bounds on sums to the goal, in scalar steps that each have as few variables as they can."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from symbounds.export.forms import slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.terms import Term, apply, difference, substitute, subterms, variable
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
    known = [h for h in plain(draft.goal.context.hypotheses) if h not in (bound, compared) and h.op != "=="]
    search.by_scalars(draft, connected([h for h in known if h.size <= solved.size], solved), patient=True)


def _by_substituting(draft: Draft, search: SumSearch, bounds: Sequence[Term], tight: Term) -> None:
    """Prove the goal with the bounds in place of their sums; that it only gains as they move back is a lemma."""
    relation, totals = draft.goal.relation, [bound.args[0] for bound in bounds]
    _require_plausible(draft, tight, totals)
    proving, using = draft.claim(tight)
    by_scalars(search, proving, totals)
    if search.attempt(using, lambda root: root.close_as(sum_of(*map(slack, (tight, *bounds))))):
        return
    # The side without those sums is a variable too.
    sides = [side for side in relation.args if set(atoms_of(side)).isdisjoint(totals) and side.args]
    names = {term: using.fresh(f"bound_{place}") for place, term in enumerate((*totals, *sides))}
    general = substitute(relation, {side: names[side] for side in sides})
    facts = [apply(bound.op, total, names[total]) for bound, total in zip(bounds, totals, strict=True)]
    facts.append(substitute(general, {total: names[total] for total in totals}))
    others = [h for h in plain(draft.goal.context.hypotheses) if h not in bounds and unknowns_of(h)]
    statement, atoms = abstracted(connected([*facts, *others], general), general)
    proof = search.scalar_proof(statement)
    if proof is None:
        by_scalars(search, using)
        return
    meant = {names[side]: side for side in sides} | {names[bound.args[0]]: bound.args[1] for bound in bounds}
    steps.use(using, statement, proof, atoms | meant).close()
