"""Taylor's theorem, for sides that touch to a high order or in several places."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import combinations, pairwise, permutations

from flint import fmpq

from symbounds.export.forms import sign_fact, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.polynomials import as_term, scaled
from symbounds.kernel.terms import ONE, Term, apply, number, substitute
from symbounds.numerics.folding import rate_of
from symbounds.prover.problems import Edge, Problem, is_algebraic
from symbounds.prover.tactics.analysis.places import derivatives, sign_changes, vanishes_at
from symbounds.prover.tactics.monotonicity import by_monotonicity, conclude_from_end, keeps_sign, likely_places
from symbounds.prover.tactics.slopes import complexity, open_factors
from symbounds.prover.tactics.subdividing import before_turning

_HIGHEST_ORDER = 16  # of a touch in one variable
_PLAIN_ORDER = 3  # of a derivative whose sign is to be found by algebra


def taylor(problem: Problem) -> Iterator[Script]:
    """From a place where the sides touch, differentiate until what is left is algebraic and keeps its sign."""
    options: list[tuple[int, int, Script]] = []
    for x in problem.variables if not is_algebraic(problem.term) else ():
        for cost, script in (*_from_edges(problem, x), *_from_inside(problem, x)):
            options.append((cost, len(options), script))
    if options:
        yield min(options)[2]


def _from_edges(problem: Problem, x: Term) -> Iterator[tuple[int, Script]]:
    for edge in _touching_edges(problem, x):
        for order, rate in enumerate(derivatives(problem, x, _PLAIN_ORDER), 1):
            outward = rate if edge.side**order > 0 else -rate
            if problem.evidence.direction(outward) < 1 or not keeps_sign(problem, outward, x, edge, 1):
                break
            script = partial(_descend, x=x, edge=edge, order=order, strict=problem.strict)
            if (cost := _cost(problem, rate, x)) is not None:
                yield cost + order, script
                break
            if order == 1 and not problem.is_univariate and _is_arch(problem, rate, x):
                yield rate.size, script
            start = substitute(outward, {x: edge.place})
            if not problem.evidence.is_defined(start) or problem.evidence.direction(start) < 1:
                break


def _is_arch(problem: Problem, term: Term, x: Term) -> bool:
    ends = problem.nearest(problem.edges(x))
    return len(ends) == 2 and all(vanishes_at(problem, term, x, end.place) for end in ends)


def _from_inside(problem: Problem, x: Term) -> Iterator[tuple[int, Script]]:
    places = [] if problem.strict or x.op == "int" else likely_places(problem, x)
    for place in (p for p in places if not problem.direction(x - p) and vanishes_at(problem, problem.term, x, p)):
        for order, rate in enumerate(derivatives(problem, x, 2), 1):
            outward = rate * (x - place) if order == 1 else rate
            if problem.evidence.direction(outward) < 1:
                break
            if (cost := _cost(problem, rate, x)) is not None and (
                order == 1 or keeps_sign(problem, rate, x, Edge(place, 1, False), 1)
            ):
                yield 2 * (cost + order), partial(_both_ways, x=x, place=place, order=order)
                break
        return


def _both_ways(draft: Draft, x: Term, place: Term, order: int) -> None:
    for case, side in zip(draft.split(apply(">=", x, place)), (1, -1), strict=True):
        _descend(case, x, Edge(place, side, False), order, strict=False)


def _cost(problem: Problem, rate: Term, x: Term) -> int | None:
    """The size of a derivative's open factors, if algebra should find their signs."""
    factors = open_factors(problem, problem.normal(rate))
    plain = all(complexity(problem.normal(factor)) == 0 or _is_lone(problem, factor, x) for factor in factors)
    return sum(factor.size for factor in factors) if plain else None


def _is_lone(problem: Problem, factor: Term, x: Term) -> bool:
    """Whether a factor's sign changes at a place that a hypothesis names."""
    return any(vanishes_at(problem, factor, x, edge.place) for edge in problem.edges(x) if edge.place.variables) and (
        len(problem.normal(factor)) <= 3
    )


def _touching_edges(problem: Problem, x: Term) -> Iterator[Edge]:
    edges = [edge for edge in problem.span(x) if edge] if problem.is_univariate else problem.nearest(problem.edges(x))
    for edge in edges:
        if (edge.strict or not problem.strict) and vanishes_at(problem, problem.term, x, edge.place):
            yield edge


def _descend(draft: Draft, x: Term, edge: Edge, order: int, *, strict: bool) -> None:
    """Each derivative in turn is its value at the edge, plus the gain that the next one gives it."""
    for _ in range(order):
        function = as_term(draft.goal.context.algebra.normal(slack(draft.goal.relation)))
        function, ends = (function, (edge.place, x)) if edge.side > 0 else (-function, (x, edge.place))
        slope, using = by_monotonicity(draft, function, x, ends, strict=strict)
        conclude_from_end(using, edge.side, ONE, strict=False)
        draft, x = slope, draft.step.terms[1]


def taylor_end(problem: Problem) -> Iterator[Script]:
    """In one variable, next to an end where the sides touch, use the first derivative that doesn't vanish there."""
    if not problem.is_univariate or (x := problem.variables[0]).op == "int":
        return
    for edge in _touching_edges(problem, x):
        for order, rate in enumerate(derivatives(problem, x, _HIGHEST_ORDER), 1):
            start = substitute(rate, {x: edge.place})
            if not problem.evidence.is_defined(start):
                break
            if problem.evidence.vanishes(start):
                continue
            cuts = before_turning(problem, rate, edge.side)
            near = partial(_descend, x=x, edge=edge, order=order, strict=problem.strict)
            if cuts:
                yield partial(_near_only, inside=Edge(number(cuts[0]), -edge.side, False).relation(x), near=near)
            elif problem.evidence.direction(rate) == edge.side**order:
                yield near
            break


def _near_only(draft: Draft, inside: Term, near: Script) -> None:
    near(draft.split(inside)[0])


def taylor_polynomial(problem: Problem) -> Iterator[Script]:
    """The sides touch along a diagonal, and more closely at one point: put the Taylor polynomial there between them."""
    if len(problem.variables) != 2 or is_algebraic(problem.term):
        return
    x, y = problem.variables
    if not vanishes_at(problem, problem.term, x, y):
        return
    bends = [problem.at(rate, {x: y}) for rate in derivatives(problem, x, 2)]
    if len(bends) < 2 or not problem.evidence.vanishes(bends[0]) or problem.evidence.vanishes(bends[1]):
        return
    centres = [place for place in likely_places(problem, y) if not place.variables]
    for centre in [place for place in centres if vanishes_at(problem, bends[1], y, place)][:1]:
        for degree in (4, 6):
            polynomial = _expansion(problem, problem.term, problem.variables, centre, degree)
            rest = as_term(problem.normal(problem.term - polynomial))
            needs = (problem.claim_of(polynomial), sign_fact(rest))
            if rest.variables and rest is not problem.term and all(map(problem.evidence.allows, needs)):
                yield partial(Draft.close_from, needs=needs, form=sum_of(polynomial, rest))
                return


def _expansion(problem: Problem, term: Term, variables: tuple[Term, ...], centre: Term, degree: int) -> Term:
    """The Taylor polynomial of a total degree, about the point whose coordinates all equal the centre."""
    if not variables:
        return term
    x, parts = variables[0], []
    for power in range(degree + 1):
        problem.check_time()
        coefficient = _expansion(problem, problem.at(term, {x: centre}), variables[1:], centre, degree - power)
        parts.append(scaled(problem.normal(coefficient * (x - centre) ** power), fmpq(1, math.factorial(power))))
        term = as_term(problem.normal(rate_of(term, x))) if power < degree else term
    return as_term(problem.normal(apply("add", *map(as_term, parts), 0)))


def critical_points(problem: Problem) -> Iterator[Script]:
    """Where the sides touch along two curves, split at those and at the peak between them."""
    for x in problem.variables if len(problem.variables) > 1 else ():
        touches = [
            place
            for place in likely_places(problem, x)
            if vanishes_at(problem, problem.term, x, place) and not problem.direction(x - place)
        ]
        rates = list(derivatives(problem, x, 3)) if touches else []
        if len(rates) < 3 or not vanishes_at(problem, rates[0], x, touches[0]):
            continue
        if problem.evidence.direction(rates[0] * (x - touches[0])):
            continue
        places = [touches[0], *(root for rate in rates[::2] for root in sign_changes(problem, rate, x))]
        places += [centre * 2 - place for centre, place in permutations(places, 2)]
        found = _in_order(problem, [place for place in places if vanishes_at(problem, rates[0], x, place)])
        if len(found) > 1:
            yield partial(_split_at, x=x, places=found)


def _in_order(problem: Problem, places: list[Term]) -> list[Term]:
    """The distinct places from least to greatest, or none if their order varies."""
    distinct: list[Term] = []
    for place in places:
        if not any(problem.evidence.vanishes(place - other) for other in distinct):
            distinct.append(as_term(problem.normal(place)))
    if not all(problem.evidence.direction(a - b) for a, b in combinations(distinct, 2)):
        return []
    return sorted(distinct, key=lambda a: sum(problem.evidence.direction(a - b) for b in distinct if b is not a))


def _split_at(draft: Draft, x: Term, places: list[Term]) -> None:
    draft = draft.have(*(apply("<", low, high) for low, high in pairwise(places)))
    given = draft.given
    for place in places:
        _, draft = draft.split(apply("<=", x, place))
        draft.given = (*given, draft.given[-1])
