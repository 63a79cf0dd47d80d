"""Hypotheses, and what follows from them at a glance."""

from __future__ import annotations

from contextlib import suppress
from copy import copy

from symbounds.kernel.algebra import Algebra
from symbounds.kernel.boxes import Box
from symbounds.kernel.effort import spend
from symbounds.kernel.errors import LimitError, UndefinedError
from symbounds.kernel.intervals import NONNEGATIVE, POSITIVE, negate, point
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import RELATIONS, Term, difference, evaluated_parts

MAX_HYPOTHESES = 1000
ALLOWED_GAPS = {">": POSITIVE, ">=": NONNEGATIVE, "==": point(0), "<=": negate(NONNEGATIVE), "<": negate(POSITIVE)}


class Context:
    """The points at which every hypothesis is defined and true. The box holds them all.

    ``defined`` holds indexed terms that are known to be defined at all these points, so that nobody need show it again.
    """

    def __init__(self, *hypotheses: Term, within: Context | None = None) -> None:
        self.hypotheses: tuple[Term, ...] = tuple(dict.fromkeys((*(within.hypotheses if within else ()), *hypotheses)))
        if len(self.hypotheses) > MAX_HYPOTHESES:
            raise LimitError(f"a goal may have {MAX_HYPOTHESES} hypotheses at most")
        spend(20 + len(self.hypotheses))
        self.defined: frozenset[Term] = _indexed_parts(hypotheses).union(within.defined if within else ())
        spend(len(self.defined) // 8)
        self.box: Box = Box(within.box.ranges.items() if within else ())
        self.box.is_empty = within is not None and within.box.is_empty
        self.algebra = Algebra(self.box)
        for hypothesis in hypotheses:
            self._learn(hypothesis.op, difference(hypothesis))
        for hypothesis in hypotheses:
            with suppress(LimitError, UndefinedError):
                self._learn(hypothesis.op, as_term(self.algebra.normal(difference(hypothesis))))
        self.algebra = Algebra(self.box)  # forms found on the way may not use all that is known now

    def assume(self, *hypotheses: Term) -> Context:
        return Context(*hypotheses, within=self) if hypotheses else self

    def knowing(self, *terms: Term) -> Context:
        """The same points, for one who knows that these terms are defined at all of them."""
        if (parts := _indexed_parts(terms)) <= self.defined:
            return self
        spend(len(self.defined) // 8)
        known = copy(self)
        known.defined = self.defined | parts
        return known

    def shows(self, relation: Term) -> bool:
        """Whether a relation evidently holds wherever it is defined. This may be made stronger, by "glance, or …"."""
        return self.glance(relation)

    def glance(self, relation: Term) -> bool:
        """The same, by intervals and normal forms. It shapes goals, so stored proofs need it to stay as it is."""
        if self.box.is_empty or relation in self.hypotheses:
            return True
        gap, wanted = difference(relation), RELATIONS[relation.op]
        if self.box.bounds(gap).signs <= wanted:
            return True
        try:
            return self.algebra.signs(gap) <= wanted or (0 in wanted and self.algebra.is_zero(self.algebra.normal(gap)))
        except (LimitError, UndefinedError):
            return False

    def _learn(self, op: str, gap: Term) -> None:
        if op == "!=":
            signs = self.box.bounds(gap).signs
            if {-1, 1} <= signs:
                return
            op = "<" if -1 in signs else ">"
        self.box.restrict(gap, ALLOWED_GAPS[op])


def _indexed_parts(terms: tuple[Term, ...]) -> frozenset[Term]:
    seen = set[Term]()
    return frozenset(p for term in terms if term.indexed for p in evaluated_parts(term, seen) if p.indexed)
