"""The cases in which a multiplier has no value, because a sum or a width is 0."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from symbounds.export.tree import Draft
from symbounds.kernel.contexts import Context
from symbounds.kernel.indices import in_range
from symbounds.kernel.terms import ZERO, Term, apply, body_at, difference
from symbounds.prover.sums import routine, steps
from symbounds.prover.sums.abstraction import atoms_of, connected, plain
from symbounds.prover.sums.pointwise.closing import with_summed
from symbounds.prover.sums.pointwise.frames import sums_in_play

if TYPE_CHECKING:
    from symbounds.prover.sums.search import SumSearch


def factors(condition: Term, context: Context) -> list[Term]:
    """That a product or a power is not zero, said of its factors, and as a sign where that is known."""
    term = difference(condition)
    if condition.op not in ("!=", ">"):
        return [condition]
    if term.op in ("sqrt", "mul") or (term.op == "pow" and term.args[1].op == "num"):
        parts = term.args if term.op == "mul" else term.args[:1]
        if condition.op == "!=" or all(-1 not in context.box.bounds(part).signs for part in parts):
            return [need for part in parts for need in factors(apply("!=", part, 0), context)]
    signs = context.box.bounds(term).signs
    return [apply(">", term, 0) if -1 not in signs else apply("<", term, 0) if 1 not in signs else condition]


def provided(search: SumSearch, draft: Draft, need: Term) -> tuple[Draft, ...]:
    """The goal with a relation known; and, unless routine shows it, the case that it fails."""
    if need.args[0].op == "sum":
        shown = search.extend(draft, partial(_by_weights, search=search, total=need.args[0]))
    else:
        shown = search.extend(draft, partial(with_scalar_fact, search=search, fact=need))
        doubtful = [atom for atom in atoms_of(need) if draft.goal.context.box.bounds(atom).signs == {0, 1}]
        if shown is draft and doubtful:
            positive, null = draft.split(apply(">", min(doubtful, key=lambda atom: atom.size), 0))
            return (*provided(search, positive, need), null)
    return (shown,) if shown.goal.context.shows(need) else draft.split(need)


def with_scalar_fact(draft: Draft, search: SumSearch, fact: Term) -> Draft:
    """Go on with a relation that follows from what is known of its own sums and parameters."""
    proving, using = draft.claim(fact)
    known = plain(proving.goal.context.hypotheses)
    search.by_scalars(proving, connected([h for h in known if h.op != "==" or not h.indexed], fact))
    return using


def _by_weights(draft: Draft, search: SumSearch, total: Term) -> Draft:
    """Learn that a sum is positive, if each term is, or each whose weight is."""
    index = steps.new_index(draft)
    context, term = in_range(draft.goal.context, index, total.args), body_at(total, index)
    for weights in (None, *sums_in_play(draft)):
        if weights is None or (weights.args == total.args and (context.box.bounds(weights).only_value or 0) > 0):
            heavy = context if weights is None else context.assume(apply(">", body_at(weights, index), 0))
            if heavy.shows(apply(">", term, 0)):
                return routine.with_signs(search, draft, total)
    return draft


def close(search: SumSearch, draft: Draft) -> None:
    """A sum of terms of one sign is 0 only if they all are, which may make other sums 0 as well."""
    if search.settle(draft):
        return
    box = draft.goal.context.box
    totals = sums_in_play(draft)
    null = [total for total in totals if box.bounds(total).only_value == 0]
    for total in null:
        draft = search.extend(draft, partial(routine.with_terms_below, total=total, limit=ZERO))
    for total in (total for total in totals if null and total not in null and box.bounds(total).only_value is None):
        zero = apply("==", total, 0)
        draft = search.extend(draft, partial(with_summed, search=search, relation=zero, ends=total.args, patient=False))
    for total in totals:
        if total in atoms_of(draft.goal.relation) and draft.goal.context.box.bounds(total).only_value == 0:
            draft = steps.replacing(draft, total, ZERO)
    search.require(draft, fully=True)
