"""The steps of a pencil proof with sums. Ledgers import this module, so the prover's lemmas are loaded only on use."""

from __future__ import annotations

from collections.abc import Sequence

from symbounds.export.labels import Label
from symbounds.export.tree import Draft
from symbounds.guided import rules
from symbounds.guided.goals import take_step, take_steps
from symbounds.kernel.errors import InputError
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import BINDERS, Term, subterms
from symbounds.syntax.write.text import to_text

_NOUNS = {"sum": "a sum", "prod": "a product", "greatest": "a maximum", "least": "a minimum"}


def binder(term: Term, ops: Sequence[str], origin: str) -> Term:
    if term.op not in ops:
        raise InputError(f"{origin}: it must be {' or '.join(_NOUNS[op] for op in ops)} over a range")
    return term


def range_of(relation: Term, ends: tuple[Term, ...] | None, origin: str) -> tuple[Term, ...]:
    """The ends given, or else those of all the goal's sums."""
    found = list(dict.fromkeys(part.args for part in subterms(relation) if part.op == "sum"))
    if not found:
        raise InputError(f"{origin}: the goal has no sum")
    if ends not in found and (ends is not None or len(found) > 1):
        choices = " or ".join(f"over=({to_text(low)!r}, {to_text(high)!r})" for low, high in found)
        raise InputError(f"{origin}: choose one of the goal's ranges, {choices}")
    return ends or found[0]


def instance(draft: Draft, universal: Term, indices: Sequence[Term], origin: str) -> Draft:
    if not indices:
        raise InputError(f"{origin}: give the index at which to use it")
    for index in indices:
        if universal_range(universal) is None:
            raise InputError(f"{origin}: {to_text(universal)} does not speak of every index of a range")
        if universal not in draft.goal.context.hypotheses:
            draft = rules.have(draft, universal, Label.HAVE, origin)[1]
        draft = take_step(draft, Step("instance", (universal, index), Label.SUMS), origin)[-1]
        universal = instance_of(universal, index)
    return draft


def with_last_terms(step: Draft, claim: Term, counter: Term) -> Draft:
    from symbounds.prover.sums.series import induction

    return take_steps(step, lambda root: induction.with_last_terms(root, claim, counter), step.origin)


def one_term(draft: Draft, origin: str, total: Term, index: Term) -> Draft:
    from symbounds.prover.sums import routine

    return routine.with_term(draft, binder(total, ("sum", "greatest", "least"), origin), index)


def last_term(draft: Draft, origin: str, total: Term) -> Draft:
    from symbounds.prover.sums.series import ranges

    return ranges.with_last_term(draft, binder(total, BINDERS, origin))


def cut(draft: Draft, origin: str, total: Term, index: Term) -> Draft:
    from symbounds.prover.sums.series import ranges

    fact = ranges.CUT[binder(total, ("sum", "prod"), origin).op]
    return ranges.restated(draft, fact, total, k=index)


def shift(draft: Draft, origin: str, total: Term, by: Term) -> Draft:
    from symbounds.prover.sums.series import ranges

    return ranges.restated(draft, ranges.SHIFT[binder(total, ("sum", "prod"), origin).op], total, by=by)


def reverse(draft: Draft, origin: str, total: Term) -> Draft:
    from symbounds.prover.sums.series import ranges

    return ranges.restated(draft, ranges.reverse, binder(total, ("sum",), origin))


def swap(draft: Draft, origin: str, total: Term) -> Draft:
    from symbounds.prover.sums import steps
    from symbounds.prover.sums.series import rearranging

    found = rearranging.swapped(draft, binder(total, ("sum",), origin))
    if found is None:
        raise InputError(f"{origin}: each term must be a multiple of one inner sum, whose ends are the same for all")
    return steps.replacing(found[0], total, found[1])
