"""Tactics that reduce the range of a variable: by symmetry, or by cutting off its tail."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from symbounds.export.forms import slack
from symbounds.export.tree import Draft, Script
from symbounds.kernel.boxes import Box
from symbounds.kernel.intervals import Interval
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import ZERO, Statement, Term, apply, number, substitute
from symbounds.prover.problems import Edge, Problem, is_algebraic
from symbounds.prover.tactics.analysis.places import derivatives, vanishes_at
from symbounds.prover.tactics.analysis.trigonometry import has_waves, without_waves
from symbounds.prover.tactics.factoring import led_by
from symbounds.prover.tactics.restating import irredundant

_CUTS = (1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 256, 1024)


def mirror(problem: Problem) -> Iterator[Script]:
    """In one variable, prove a claim that is symmetric about the middle of its range on one half of it."""
    if not problem.is_univariate or (x := problem.variables[0]).op == "int":
        return
    ends = [edge.place for edge in problem.span(x) if edge is not None]
    if len(ends) == 1:
        return
    centre = as_term(problem.normal((ends[0] + ends[1]) / 2)) if ends else ZERO
    image = {x: centre * 2 - x}
    change = problem.term - substitute(problem.term, image)
    if (
        problem.evidence.vanishes(change)
        and all(problem.evidence.allows(substitute(hypothesis, image)) for hypothesis in problem.given)
        and problem.algebra.is_zero(problem.normal(change))
    ):
        half = Statement(irredundant([apply(">=", x, centre), *problem.given]), (problem.relation,))
        yield partial(_from_half, half=half, x=x, centre=centre)


def even_sizes(problem: Problem) -> Iterator[Script]:
    """The same, before absolute values are split into cases that would mirror one another."""
    if any(atom.op == "abs" for atom in problem.atoms) and not is_algebraic(problem.term):
        yield from mirror(problem)


def _from_half(draft: Draft, half: Statement, x: Term, centre: Term) -> None:
    folded = {x: apply("abs", x) if centre is ZERO else centre + apply("abs", x - centre)}
    for case in draft.lemma(half, folded).split(apply(">=", x, centre)):
        case.close_as(slack(substitute(half.conclusions[0], folded)))


def tail(problem: Problem) -> Iterator[Script]:
    """In one variable, cut off an infinite end beyond which one term outweighs the rest, or the slack only grows."""
    if not problem.is_univariate:
        return
    x = problem.variables[0]
    for end, side in zip(problem.span(x), (-1, 1), strict=True):
        cuts = [side * cut for cut in _CUTS if end is None and not problem.direction(x - side * cut - fmpq(side, 64))]
        if cuts and (cut := _far_enough(problem, x, cuts, side)) is not None:
            yield partial(Draft.split, relation=Edge(number(cut), side, False).relation(x))
            return


def _far_enough(problem: Problem, x: Term, cuts: list[int], side: int) -> int | None:
    forms = [problem.term, *led_by(problem, lambda size, _: not has_waves(size))]
    for cut in cuts:
        box = Box([(x, Interval(*((0, fmpq(cut), 0), (side, fmpq(0), -side))[::side]))])
        if any(box.bounds(form).signs == {1} for form in forms) and abs(cut) <= 16:
            return cut
    if has_waves(problem.term):
        rising = [without_waves(problem)]
    else:
        rising = [rate * side for rate in derivatives(problem, x, 1)]
    for cut in cuts:
        far = problem.evidence.where(Edge(number(cut), side, False).relation(x))
        if any(far.signs(term) == {1} and problem.evidence.direction(term) < 1 for term in rising):
            return None if vanishes_at(problem, problem.term, x, number(cut)) else cut
    return None
