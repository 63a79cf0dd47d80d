"""Algebra for guessing multipliers. The kernel checks whatever comes of it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from symbounds.kernel.contexts import Context
from symbounds.kernel.polynomials import Monomial, Poly, as_term, product_term
from symbounds.kernel.terms import ONE, RELATIONS, ZERO, Term, difference, number, rewrite, subterms
from symbounds.numerics.folding import add, multiply, negate
from symbounds.prover.problems import by_shape

BRANCHING = ("if", "abs", "min", "max")


def plainest(term: Term, context: Context) -> Term:
    """The shorter of a term's expanded and factored forms."""
    algebra = context.algebra
    poly = algebra.reduced(algebra.normal(term))
    if len(poly) < 2:
        return as_term(poly)
    return min(as_term(poly), factored(term, context), key=lambda form: form.size)


def factored(term: Term, context: Context) -> Term:
    """The form in which the sign of a term, which is not 0, is easiest to see."""
    weight, powers = context.algebra.factor(context.algebra.normal(term))
    return multiply(number(weight), product_term(powers))


def grouped(poly: Poly, moving: Collection[Term]) -> dict[Monomial, Term]:
    """The coefficient of each monomial in the moving variables."""
    return {monomial: as_term(coefficient) for monomial, coefficient in by_shape(poly, *moving).items()}


def branch_gap(part: Term) -> Term:
    """The term whose sign chooses the branch of an ``if``, ``abs``, ``min`` or ``max``."""
    if part.op == "if":
        return difference(part.args[0])
    return part.args[0] if part.op == "abs" else part.args[0] - part.args[1]


def branch_gaps(term: Term) -> list[Term]:
    return list(dict.fromkeys(branch_gap(part) for part in subterms(term) if part.op in BRANCHING))


def resolved(term: Term, signs: Callable[[Term], set[int]]) -> Term:
    """A term with each branch taken that the signs decide."""

    def change(part: Term) -> Term:
        if part.op not in BRANCHING:
            return part
        found = signs(branch_gap(part))
        if part.op == "if":
            wanted = RELATIONS[part.args[0].op]
            return part.args[1] if found <= wanted else part if found & wanted else part.args[2]
        if {-1, 1} <= found:
            return part
        if part.op == "abs":
            return ZERO if found == {0} else -part.args[0] if -1 in found else part.args[0]
        return part.args[(-1 in found) == (part.op == "max")]

    return rewrite(term, change)


def determinant(rows: Sequence[Sequence[Term]]) -> Term:
    if not rows:
        return ONE
    minors = (
        multiply(entry, determinant([[*row[:place], *row[place + 1 :]] for row in rows[1:]]))
        for place, entry in enumerate(rows[0])
    )
    return add(*(negate(minor) if place % 2 else minor for place, minor in enumerate(minors)))


def solution(equations: Sequence[Sequence[Term]], context: Context) -> list[Term] | None:
    """The one solution of some linear equations, each its coefficients and then its right side.

    Equations that those before them make needless, or contradict, are passed over.
    """
    count = len(equations[0]) - 1
    pivots: dict[int, list[Term]] = {}
    for equation in equations:
        row = [plainest(entry, context) for entry in equation]
        for place, pivot in pivots.items():
            row = _without(row, place, pivot, context)
        first = next((place for place in range(count) if row[place] is not ZERO), None)
        if first is not None:
            row = [plainest(entry / row[first], context) for entry in row]
            pivots = {place: _without(pivot, first, row, context) for place, pivot in pivots.items()} | {first: row}
        if len(pivots) == count:
            return [pivots[place][-1] for place in range(count)]
    return None


def _without(row: list[Term], place: int, pivot: list[Term], context: Context) -> list[Term]:
    if row[place] is ZERO:
        return row
    return [plainest(entry - row[place] * other, context) for entry, other in zip(row, pivot, strict=True)]
