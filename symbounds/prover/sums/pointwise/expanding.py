"""Linearity within a term: in Var[X + Y], put E[X] + E[Y] for E[X + Y]."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from symbounds.export.tree import Draft
from symbounds.kernel.terms import ZERO, Term, apply
from symbounds.prover.sums import steps
from symbounds.prover.sums.pointwise.bounds import Bound
from symbounds.prover.sums.pointwise.forms import grouped, plainest
from symbounds.prover.sums.pointwise.frames import Frame

if TYPE_CHECKING:
    from symbounds.prover.sums.search import SumSearch


def with_inner_sums_expanded(search: SumSearch, draft: Draft, ends: tuple[Term, ...]) -> Draft:
    frame = Frame(draft, ends)
    if not frame.inner:
        return draft
    parts = {name: grouped(frame.context.algebra.normal(term), frame.entries) for name, term in frame.terms.items()}
    simple = {
        m: (name, c)
        for name, own in reversed(parts.items())
        if len(own) == 1
        for m, c in own.items()
        if not c.variables
    }
    for name in dict.fromkeys(frame.inner):
        if all(monomial in simple and simple[monomial][0] is not name for monomial in parts[name]):
            multipliers = {simple[m][0]: plainest(c / simple[m][1], frame.context) for m, c in parts[name].items()}
            value = apply("add", *(c * frame.values[other] for other, c in multipliers.items()), ZERO, ZERO)
            bound = Bound(frame, name, "==", multipliers, plainest(value, frame.context))
            draft = search.extend(draft, partial(_replaced, search=search, bound=bound))
    return draft


def _replaced(draft: Draft, search: SumSearch, bound: Bound) -> Draft:
    return steps.replacing(bound.learn(search, draft), *bound.frame.up(bound.relation).args)
