"""The tangent line trick: bound each summand by its tangent where the sides touch, and add up with the constraint."""

from collections.abc import Iterator
from functools import partial

from symbounds.export.forms import sign_fact, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.polynomials import Poly, as_term, monomial_term
from symbounds.kernel.terms import ZERO, Statement, Term, apply
from symbounds.numerics.folding import rate_of
from symbounds.prover.problems import Problem, parts_by, sampled, variables_of
from symbounds.prover.tactics.polynomials.touching import landscape
from symbounds.prover.tactics.restating import ranges, renamed


def tangents(problem: Problem) -> Iterator[Script]:
    """A tangent is linear in the constraint's own summands: in x^2 on a sphere, and in log x if a product is fixed."""
    groups = _by_variables(problem.poly)
    if len(problem.variables) < 3 or any(len(own) == len(problem.variables) for own in groups):
        return
    gaps = list(_constraints(problem))
    if not gaps or (point := landscape(problem).touching_point(problem.term)) is None:
        return

    at_point = partial(problem.at, point=point)

    def rate(term: Term, x: Term) -> Term:
        return at_point(rate_of(term, x))

    for gap in gaps:
        levels = {x: part for own, part in _by_variables(problem.normal(gap)).items() for x in own}
        pieces = []
        for own, part in groups.items():
            rises = [rate(part, x) / rate(levels[x], x) * (levels[x] - at_point(levels[x])) for x in own]
            tangent = as_term(problem.normal(apply("add", at_point(part), *rises)))
            if problem.normal(part - tangent):
                pieces.append(Statement(tuple(ranges(problem, own)), (apply(">=", part, tangent),)))
        x = problem.variables[0]
        multiplied = as_term(problem.normal(rate(problem.term, x) / rate(levels[x], x))) * gap
        slacks = [slack(piece.conclusions[0]) for piece in pieces]
        rest = as_term(problem.normal(problem.term - apply("add", multiplied, ZERO, *slacks)))
        if (
            pieces
            and not rest.variables
            and problem.context.shows(problem.claim_of(rest))
            and problem.context.shows(sign_fact(multiplied))
            and all(sampled(piece.hypotheses, piece.variables).allows(piece.conclusions[0]) for piece in pieces)
        ):
            yield partial(_add_up, pieces=pieces, form=sum_of(*slacks, multiplied, rest))


def _by_variables(poly: Poly) -> dict[tuple[Term, ...], Term]:
    """The summands that vary, gathered by their variables."""
    groups = parts_by(poly, lambda monomial: variables_of([monomial_term(monomial)]))
    return {own: as_term(part) for own, part in groups.items() if own}


def _constraints(problem: Problem) -> Iterator[Term]:
    """Terms that are evidently zero or not negative, and have a summand for each variable."""
    for hypothesis in (h for h in problem.given if h.op != "!=" and h.variables == problem.term.variables):
        gaps = [slack(hypothesis)]
        if all(problem.box.bounds(side).signs == {1} for side in hypothesis.args):
            logarithms = (apply("log", side) for side in hypothesis.args)
            gaps.append(slack(apply(hypothesis.op, *logarithms)))
        for gap in gaps:
            if set(_by_variables(problem.normal(gap))) == {(x,) for x in problem.variables}:
                yield gap


def _add_up(draft: Draft, pieces: list[Statement], form: Term) -> None:
    """Each piece is stated in the first one's variables, so that pieces which are alike are searched for once."""
    for piece in pieces:
        is_alike = len(piece.variables) == len(pieces[0].variables) and all(x.op == "real" for x in piece.variables)
        names = dict(zip(piece.variables, pieces[0].variables, strict=True)) if is_alike else {}
        draft = draft.lemma(renamed(piece, names), {new: old for old, new in names.items()})
    draft.close_as(form)
