"""The integral test and its refinements. Each rule's error has the sign of one derivative of the term."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from symbounds.export.forms import negated, slack
from symbounds.export.tree import Draft
from symbounds.kernel.algebra import Algebra
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import ONE, ZERO, Term, apply, substitute, variable
from symbounds.numerics.folding import rate_of
from symbounds.prover.sums.search import SumSearch
from symbounds.prover.sums.series import moves
from symbounds.prover.sums.series.antidifferences import antiderivative

_WIDTH = variable("the width")


class Quadrature(NamedTuple):
    """G(k) - G(k - 1) - term is ``error`` at width 1, which at width 0 vanishes with its first few derivatives.

    The next one has the sign of ``derivative`` somewhere between k + ``reach[0]`` and k + ``reach[1]``.
    """

    potential: Term
    k: Term
    error: Term
    order: int
    derivative: Term
    reach: tuple[fmpq | int, fmpq | int]
    inner: Term | None = None  # for a rule about the midpoint: the function whose rise that next derivative is

    def signs(self, op: str) -> list[Term]:
        return [apply(op, 0, substitute(self.derivative, {self.k: self.k + end})) for end in self.reach]

    def prove(self, search: SumSearch, draft: Draft, index: Term) -> None:
        """Close the comparison of one term with its difference."""
        is_upper = draft.goal.relation.op == "<="
        function, width = substitute(self.error if is_upper else -self.error, {self.k: index}), ONE
        for _ in range(self.order):
            h = draft.fresh("h")
            draft = _by_rising(draft, substitute(function, {_WIDTH if width is ONE else width: h}), h, ZERO, width)
            function, width = as_term(draft.goal.context.algebra.normal(slack(draft.goal.relation))), h
        if self.inner is not None:
            h = draft.fresh("h")
            inner = substitute(self.inner if is_upper else negated(self.inner), {_WIDTH: h, self.k: index})
            draft = _by_rising(draft, inner, h, -width / 2, width / 2)
        moves.settle_alone(
            search, draft.rewrite(as_term(draft.goal.context.algebra.normal(slack(draft.goal.relation))))
        )


def _by_rising(draft: Draft, function: Term, h: Term, low: Term, high: Term) -> Draft:
    """Reduce a goal whose slack is the rise of a function to the sign of its slope."""
    *_, slope_goal, rest = draft.apply(Step("monotone", (function, h, apply("<=", low, h), apply("<=", h, high))))
    rest.close_as(slack(rest.goal.context.hypotheses[-1]))
    return slope_goal


def quadratures(algebra: Algebra, term: Term, k: Term) -> Iterator[Quadrature]:
    """The integral test either way, the trapezoid and midpoint rules, and Euler and Maclaurin's next term."""
    integral, h, half = antiderivative(algebra, term, k), _WIDTH, fmpq(1, 2)
    if integral is None:
        return

    def at(function: Term, place: Term) -> Term:
        return substitute(function, {k: place})

    def derived(function: Term) -> Term:
        return as_term(algebra.normal(rate_of(function, k)))

    first, behind = derived(term), integral - at(integral, k - h)
    yield Quadrature(integral, k, behind - h * term, 2, -first, (-1, 0))
    yield Quadrature(at(integral, k + 1), k, at(integral, k + h) - integral - h * term, 2, first, (0, 1))
    second, trapezoid = derived(first), behind - h * (term + at(term, k - h)) / 2
    yield Quadrature(integral + term / 2, k, trapezoid, 2, -second, (-1, 0))
    middle = at(integral, k + h / 2) - at(integral, k - h / 2) - h * term
    yield Quadrature(at(integral, k + half), k, middle, 2, second, (-half, half), at(first, k + h) / 4)
    corrected = trapezoid + h**2 * (first - at(first, k - h)) / 12
    yield Quadrature(integral + term / 2 + first / 12, k, corrected, 3, derived(derived(second)), (-1, 0))
