"""A bound on one sum by the others, and its proof: add up the inequality between their terms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from symbounds.export.forms import product_of, slack, sum_of
from symbounds.export.tree import Draft
from symbounds.kernel.indices import for_all
from symbounds.kernel.terms import ZERO, Term, apply, bind, substitute
from symbounds.prover.sums import routine, steps
from symbounds.prover.sums.pointwise.closing import close_term
from symbounds.prover.sums.pointwise.forms import plainest
from symbounds.prover.sums.pointwise.frames import Frame

if TYPE_CHECKING:
    from symbounds.prover.sums.search import SumSearch


@dataclass(frozen=True, eq=False)
class Bound:
    """``target op value``, since its term stands so to the others' terms times their multipliers."""

    frame: Frame
    target: Term
    op: str
    multipliers: Mapping[Term, Term]
    value: Term

    @property
    def relation(self) -> Term:
        return apply(self.op, self.target, self.value)

    def learn(self, search: SumSearch, draft: Draft) -> Draft:
        """Go on with the bound known."""
        frame = self.frame
        parts = [product_of(frame.up(multiplier), frame.up(name)) for name, multiplier in self.multipliers.items()]
        linear = apply(self.op, frame.up(self.target), apply("add", *parts) if parts[1:] else parts[0] if parts else 0)
        proving, using = draft.claim(frame.up(self.relation))
        if proving.goal.relation is linear:
            self._add_up(search, proving)
            return using
        summing, proving = proving.claim(linear)
        self._add_up(search, summing)
        rest = [slack(linear)]
        for name, multiplier in self.multipliers.items():
            total, value = frame.up(name), frame.up(frame.values[name])
            if total is not value:
                if name is frame.count:
                    proving = steps.summed(proving, apply("==", total, value), frame.ends)[1]
                elif not proving.goal.context.shows(apply("==", total, value)):
                    proving = proving.claim(apply("==", total, value))[1]
                rest.append(frame.up(multiplier) * (value - total if self.op in ("<", "<=") else total - value))
        search.attempt(proving, lambda root: root.close_as(sum_of(*rest)))
        return using

    def _add_up(self, search: SumSearch, draft: Draft) -> None:
        index = steps.new_index(draft)
        if self.op not in ("<", ">") or self.frame.count in self.frame.terms:
            close_term(search, steps.termwise(draft, self.frame.ends, index), index)
            return
        # Weights may be zero, so the terms differ strictly only where a weight is not.
        gap = self.frame.combination(self.multipliers) - self.frame.terms[self.target]
        gap = substitute(self.frame.up(gap if self.op == "<" else -gap), {self.frame.index: index})
        total = bind("sum", index, gap, *self.frame.ends)
        proving, draft = draft.claim(for_all(index, apply(">=", gap, 0), *self.frame.ends))
        close_term(search, steps.every(proving, index), index)
        pointwise, draft = steps.summed(draft, apply(">=", slack(draft.goal.relation), total), self.frame.ends, index)
        close_term(search, pointwise, index)
        draft = routine.at_positive_term(draft, self.frame.up(self.frame.units[0]), index)
        proving, draft = draft.claim(apply(">", gap, 0))
        close_term(search, proving, index)
        routine.with_term(draft, total, index)


def bound_of(
    frame: Frame, target: Term, op: str, multipliers: Mapping[Term, Term], value: Term | None = None
) -> Bound | None:
    """The bound that some multipliers give, if the inequality between terms holds at the sample points."""
    if not frame.seems(apply(op, frame.terms[target], frame.combination(multipliers))):
        return None
    kept = {name: plainest(multiplier, frame.context) for name, multiplier in multipliers.items()}
    kept = {name: multiplier for name, multiplier in kept.items() if multiplier is not ZERO}
    if value is None:
        value = plainest(apply("add", *(kept[name] * frame.values[name] for name in kept), 0, 0), frame.context)
    return Bound(frame, target, op, kept, value)
