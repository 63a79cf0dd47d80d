"""The values of a variable at which the two sides touch, or the slack is stationary."""

from __future__ import annotations

from collections.abc import Iterator

from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import Term, substitute
from symbounds.numerics.folding import rate_of
from symbounds.prover.problems import Problem
from symbounds.prover.tactics.slopes import open_factors


def vanishes_at(problem: Problem, term: Term, x: Term, place: Term) -> bool:
    return problem.evidence.vanishes(substitute(term, {x: place}))


def derivatives(problem: Problem, x: Term, most: int, room: int = 60) -> Iterator[Term]:
    """The slack's first few, in normal form, while they stay small."""
    term = problem.term
    for _ in range(most):
        problem.check_time()
        poly = problem.normal(rate_of(term, x))
        if len(poly) > room or not poly:
            return
        yield (term := as_term(poly))


def sign_changes(problem: Problem, term: Term, x: Term) -> list[Term]:
    """Closed forms for where the factors of a term change sign."""
    changing = [factor for factor in open_factors(problem, problem.normal(term)) if not problem.direction(factor)]
    return [root for factor in changing[:2] if x in factor.variables for root in problem.zeros(factor, x)]
