"""Tactics that move one variable to a bound, along which the slack only falls."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from heapq import heappop, heappush
from itertools import count

from flint import fmpq

from symbounds.export.forms import product_of, sign_fact, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.limits import limit
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import ONE, ZERO, Term, apply, difference, number, substitute
from symbounds.numerics.folding import rate_of
from symbounds.prover.problems import Edge, Problem
from symbounds.prover.tactics.slopes import Slope, complexity, simplest, slope_of, slopes


def simple_monotone(problem: Problem) -> Iterator[Script]:
    """The same as ``monotone``, by way of the simplest derivatives only."""
    yield from _monotone(problem, simplest(problem))


def monotone(problem: Problem) -> Iterator[Script]:
    """Move a variable to a bound, or split where the derivative's sign is decided."""
    yield from _monotone(problem, slopes(problem)[: 4 + 4 * problem.effort + 2 * len(problem.variables)])


def _monotone(problem: Problem, candidates: list[Slope]) -> Iterator[Script]:
    waiting: list[tuple[int, int, Script]] = []
    splits: set[Term] = set()
    arrival = count()
    for slope in candidates:
        while waiting and waiting[0][0] <= slope.difficulty[0]:
            yield heappop(waiting)[2]
        side = problem.evidence.direction(slope.derivative)
        for end, move in _moves(problem, slope, side) if side else _turning_points(problem, slope):
            if not isinstance(move, Term) or move not in splits:
                cost = slope.difficulty[0] + _end_cost(problem, end)
                heappush(waiting, (cost, next(arrival), _as_script(move, splits)))
    while waiting:
        yield heappop(waiting)[2]


def _as_script(move: Term | Script, splits: set[Term]) -> Script:
    if not isinstance(move, Term):
        return move
    splits.add(move)
    return partial(Draft.split, relation=move)


def _end_cost(problem: Problem, end: Term) -> int:
    """How hard the value at the end of a move looks."""
    if not end.variables or problem.evidence.vanishes(end):
        return 0
    try:
        return complexity(problem.normal(end)) + len(end.variables)
    except InputError:
        return 100


def likely_places(problem: Problem, x: Term) -> list[Term]:
    """Values of a variable at which sides often touch."""
    others = [y for y in problem.variables if y is not x]
    guesses = [ZERO, *others, ONE, number(fmpq(1, 2)), *(guess for y in others[:2] for guess in (ONE - y, -y, ONE / y))]
    lows, highs = ([edge.place for edge in problem.edges(x) if edge.side == side] for side in (1, -1))
    return guesses + [(low + high) / 2 for low in lows[:1] for high in highs[:2]]


def _turning_points(problem: Problem, slope: Slope) -> Iterator[tuple[Term, Term]]:
    """Relations to split on, each with the value that the function would be moved to."""
    x = slope.x
    changing = [factor for factor in slope.factors if not problem.direction(factor)]
    for factor in changing:
        if x not in factor.variables:
            yield slope.function, sign_fact(factor)
            return
    for place in [*likely_places(problem, x), *(root for factor in changing[:2] for root in problem.zeros(factor, x))]:
        stationary = substitute(slope.derivative, {x: place})
        if (
            not problem.direction(x - place)
            and problem.evidence.vanishes(stationary)
            and problem.evidence.is_defined(place, share=1)
        ):
            below, above = (problem.evidence.where(apply(op, x, place)) for op in ("<", ">"))
            end = substitute(slope.function, {x: place})
            plain = place.size <= 12 or not problem.is_univariate  # else a cut at a nearby fraction does better
            if problem.evidence.vanishes(end) or (
                plain and above.direction(slope.derivative) and below.direction(slope.derivative)
            ):
                yield end, apply(">=", x, as_term(problem.normal(place)))
                return


def _moves(problem: Problem, slope: Slope, side: int) -> Iterator[tuple[Term, Term | Script]]:
    """``side`` is 1 if the function rises, so that the variable moves down."""
    edges = list(_destinations(problem, slope.x, side))
    for edge in edges:
        end = _value_at(problem, slope, edge, side)
        if end is None or not problem.evidence.allows(sign_fact(end[0])):
            continue
        if edge is not None and not keeps_sign(problem, slope.derivative, slope.x, edge, side):
            continue
        value, is_limit = end
        if edge is not None and is_limit and not edge.strict:
            yield value, edge._replace(strict=True).relation(slope.x)
            return
        inside = [] if edge is None else _within_range(problem, slope.x, edge.place)
        move = partial(_move, slope=slope, side=side, edge=edge, is_limit=is_limit, inside=inside)
        firm = problem.evidence.signs(value) == {1}
        if problem.strict and edge is not None and not edge.strict and not firm:
            continue
        if not problem.strict or (firm and not value.variables) or (edge is not None and not edge.strict):
            yield value, partial(move, strict_end=problem.strict, strict_slope=False)
        else:
            if 0 not in problem.evidence.signs(slope.derivative):
                yield value, partial(move, strict_end=False, strict_slope=True)
            if firm:
                yield value, partial(move, strict_end=True, strict_slope=False)
    places = [edge.place for edge in edges if edge is not None]
    if len(places) > 1 and not problem.direction(places[0] - places[1]):
        yield slope.function, apply(">=", *places[:2])


def keeps_sign(problem: Problem, term: Term, x: Term, edge: Edge, sign: int) -> bool:
    """The way to an edge may leave the domain, where the sample points say nothing."""
    if problem.is_univariate:
        return True
    near = substitute(term, {x: (x + edge.place * 63) / 64})
    return problem.evidence.is_defined(near) and -sign not in problem.evidence.signs(near)


def _within_range(problem: Problem, x: Term, place: Term) -> list[Term]:
    """That a place lies in the range of x, which shows much of what is needed on the way there."""
    facts = [edge.relation(place) for edge in problem.range_edges(x)] if place.variables and place.args else []
    return [fact for fact in facts if problem.evidence.allows(fact)]


def _destinations(problem: Problem, x: Term, side: int) -> Iterator[Edge | None]:
    """The bounds on that side, nearest first; None is infinity."""
    if problem.is_univariate:
        edges = [edge for edge in problem.span(x) if edge is not None and edge.side == side]
    else:
        edges = [edge for edge in problem.edges(x) if edge.side == side] + [
            e for h in problem.given for e in problem.solved_edges(h, x) if e.side == side
        ]
    nearest = problem.nearest(edges)
    yield from nearest
    if problem.effort:
        yield from (edge for edge in edges if edge not in nearest and not edge.place.variables)
    if not edges:
        yield None


def _value_at(problem: Problem, slope: Slope, edge: Edge | None, side: int) -> tuple[Term, bool] | None:
    """The function at an edge, and whether that is only a limit."""
    if edge is not None:
        value = substitute(slope.function, {slope.x: edge.place})
        if problem.evidence.is_defined(value) and _is_plainly_defined(problem, value):
            return value, False
    s = problem.draft.fresh(slope.x.name)
    near = number(-side) / s if edge is None else edge.place + number(side) * s
    try:
        return limit(substitute(slope.function, {slope.x: near}), s, problem.context), True
    except (ProofError, InputError):
        return None


def _is_plainly_defined(problem: Problem, value: Term) -> bool:
    try:
        problem.normal(value)
    except InputError:
        return False
    return True


def by_monotonicity(
    draft: Draft,
    function: Term,
    x: Term,
    ends: tuple[Term | None, ...],
    *,
    open_end: int = 0,
    strict: bool = False,
) -> tuple[Draft, Draft]:
    """The goal that a function of x rises between two ends, and this goal with the two values compared.

    ``open_end`` is 1 or -1 if the function only has a limit at the lower or the upper one.
    """
    s = draft.fresh(x.name.rstrip("'"), function)
    segment = [
        Edge(place, side, open_end == side).relation(s)
        for place, side in zip(ends, (1, -1), strict=True)
        if place is not None
    ]
    step = Step("monotone", (substitute(function, {x: s}), s, *segment), "strict" if strict else "")
    *_, slope, using = draft.apply(step, adds_given=False)
    return slope, using


def _move(
    draft: Draft,
    slope: Slope,
    side: int,
    edge: Edge | None,
    inside: list[Term],
    *,
    is_limit: bool,
    strict_end: bool,
    strict_slope: bool,
) -> None:
    draft = draft.have(sign_fact(slope.divisor, strict=True), *inside)
    place = None if edge is None else edge.place
    function, ends = (slope.function, (place, slope.x)) if side > 0 else (-slope.function, (slope.x, place))
    _, using = by_monotonicity(draft, function, slope.x, ends, open_end=side * is_limit, strict=strict_slope)
    conclude_from_end(using, side, slope.divisor, strict=strict_end)


def conclude_from_end(draft: Draft, side: int, divisor: Term, *, strict: bool) -> None:
    """Finish after ``by_monotonicity``: the slack over the divisor is its gain since the end, plus its value there."""
    compared = draft.goal.context.hypotheses[-1]
    value = compared.args[1] if side > 0 else -compared.args[0]
    plain = as_term(draft.goal.context.algebra.normal(value))
    draft.have(sign_fact(plain, strict=strict)).close_as(product_of(sum_of(difference(compared), plain), divisor))


def concave(problem: Problem) -> Iterator[Script]:
    """A function that is concave in a variable is least at one of its two bounds."""
    for x in problem.variables:
        with suppress(ProofError, InputError):  # not smooth in x, or too large
            yield from concave_in(problem, x)


def concave_in(problem: Problem, x: Term) -> Iterator[Script]:
    low, high = (next(_destinations(problem, x, side), None) for side in (1, -1))
    if low is None or high is None:
        return
    slope = slope_of(problem, x, ONE)
    if problem.evidence.direction(slope.derivative) or 1 in problem.evidence.signs(rate_of(slope.derivative, x)):
        return
    ends = [_value_at(problem, slope, edge, edge.side) for edge in (low, high)]
    if all(end is not None and problem.evidence.allows(problem.claim_of(end[0])) for end in ends):
        limits = [end is not None and end[1] for end in ends]
        yield partial(_to_either_end, slope=slope, edges=(low, high), limits=limits, strict=problem.strict)


def _to_either_end(draft: Draft, slope: Slope, edges: tuple[Edge, Edge], limits: list[bool], strict: bool) -> None:
    x = slope.x
    for case, edge, is_limit in zip(draft.split(sign_fact(slope.derivative)), edges, limits, strict=True):
        side, case.given = edge.side, draft.given
        function, rate = (slope.function, slope.derivative) if side > 0 else (-slope.function, -slope.derivative)
        rising, using = by_monotonicity(case, function, x, (edge.place, x)[::side], open_end=side * is_limit)
        s = case.step.terms[1]
        _, steeper = by_monotonicity(rising, -slope.derivative, x, (s, x)[::side])
        steeper.close_as(sum_of(difference(steeper.goal.context.hypotheses[-1]), rate))
        conclude_from_end(using, side, ONE, strict=strict)
