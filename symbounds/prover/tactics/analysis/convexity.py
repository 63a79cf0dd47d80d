"""A convex function lies above its tangents and below its chords."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from symbounds.export.tree import Script
from symbounds.kernel.polynomials import Exponent, as_term, product_term, scaled, total
from symbounds.kernel.terms import ONE, Term, apply, substitute
from symbounds.prover.problems import Problem, by_factors, by_power, is_algebraic
from symbounds.prover.tactics.analysis.estimates import Estimate, U, V, by_estimates, fact, remainder
from symbounds.prover.tactics.analysis.places import derivatives, sign_changes, vanishes_at
from symbounds.prover.tactics.monotonicity import concave_in, likely_places

_MOST_VALUES = 6
_LOG = fact("<=", apply("log", U), U - 1, apply(">", U, 0))
_EXP = fact(">=", apply("exp", U), U + 1)
_LOG_GAMMA = fact(
    ">=",
    apply("loggamma", U),
    apply("loggamma", V) + apply("polygamma", 0, V) * (U - V),
    apply(">", U, 0),
    apply(">", V, 0),
)


def chord(problem: Problem) -> Iterator[Script]:
    """A concave function that vanishes at both bounds of a variable is not negative between them."""
    for x in problem.variables:
        ends = problem.nearest(problem.edges(x))
        if len(ends) == 2 and all(vanishes_at(problem, problem.term, x, end.place) for end in ends):
            yield from concave_in(problem, x)


def stationary(problem: Problem) -> Iterator[Script]:
    """Replace log, exp and log Γ by their tangents where the slack is stationary, if a variable then drops out."""
    is_the_lemma = problem.relation in _LOG_GAMMA.conclusions
    for x in problem.variables if len(problem.variables) > 1 and not is_the_lemma else ():
        weights = _weights(problem, [atom for atom in problem.atoms if x in atom.variables])
        if not weights or any(x in w.variables or not _is_convex(problem, f, w) for f, w in weights.items()):
            continue
        for rate in derivatives(problem, x, 1):
            places = (*likely_places(problem, x), *sign_changes(problem, rate, x))
            place = next((place for place in places if vanishes_at(problem, rate, x, place)), None)
            if place is not None and is_algebraic(place) and problem.evidence.is_defined(place, share=1):
                estimates = [_tangent(problem, f, w, problem.at(f.args[0], {x: place})) for f, w in weights.items()]
                rest = as_term(problem.algebra.reduced(problem.normal(remainder(problem, estimates))))
                if x not in rest.variables or _is_constant_in(problem, rest, x, place):
                    yield from by_estimates(problem, estimates, problem.at(problem.term, {x: place}))


def _is_constant_in(problem: Problem, term: Term, x: Term, place: Term) -> bool:
    return problem.algebra.is_zero(problem.normal(term - substitute(term, {x: place})))


def jensen(problem: Problem) -> Iterator[Script]:
    """Where one value of a function stands against several, use the tangent at that one."""
    for op in ("loggamma", "log", "exp"):
        weights = _weights(problem, [atom for atom in problem.atoms if atom.op == op])
        sides = {f: problem.direction(weight) for f, weight in weights.items()}
        for side in (-1, 1)[: 1 + (op == "log")] if len(sides) > 2 and all(sides.values()) else ():
            means = [f for f in sides if sides[f] == side]
            if centres := _balanced(problem, weights, means):
                estimates = [_tangent(problem, f, weights[f], mean.args[0]) for f, mean in centres.items()]
                rest = remainder(problem, estimates)
                if is_algebraic(rest):
                    yield from by_estimates(problem, estimates, rest)


def _balanced(problem: Problem, weights: dict[Term, Term], means: list[Term]) -> dict[Term, Term]:
    """For each of the other values, the mean that it goes with. The weights of a mean's values cancel its own."""
    left = [f for f in weights if f not in means]
    if len(means) == 1:
        return dict.fromkeys(left, means[0])
    if not 2 * len(means) <= len(left) <= _MOST_VALUES:
        return {}
    for choice in product(means, repeat=len(left)):
        centres = dict(zip(left, choice, strict=True))
        groups = {mean: [f for f in left if centres[f] is mean] for mean in means}
        if all(_is_mean(problem, weights, mean, group) for mean, group in groups.items()):
            return centres
    return {}


def _is_mean(problem: Problem, weights: dict[Term, Term], mean: Term, group: list[Term]) -> bool:
    gaps = [f.args[0] - mean.args[0] for f in group]
    equal = dict.fromkeys(problem.variables, problem.variables[0])
    return (
        len(group) > 1
        and problem.evidence.vanishes(apply("add", weights[mean], *(weights[f] for f in group)))
        and all(problem.evidence.vanishes(substitute(gap, equal)) for gap in gaps)
    )


def _weights(problem: Problem, wanted: list[Term]) -> dict[Term, Term]:
    """The coefficients of the wanted functions, if the slack is linear in them. Exponentials that multiply are one."""
    chosen = [atom for atom in wanted if not is_algebraic(atom)]
    if any(
        atom.op != "exp" and (atom.op not in ("log", "loggamma") or not by_power(problem.poly, atom).keys() <= {0, 1})
        for atom in chosen
    ):
        return {}
    groups = by_factors(problem.poly, lambda atom, _: atom in chosen)
    if any(len(powers) > 1 and any(atom.op != "exp" for atom, _ in powers) for powers in groups):
        return {}
    return {_as_one(problem, dict(powers)): as_term(weight) for powers, weight in groups.items() if powers}


def _as_one(problem: Problem, powers: dict[Term, Exponent]) -> Term:
    if next(iter(powers)).op != "exp":
        return product_term(powers)
    return apply("exp", as_term(total(scaled(problem.normal(atom.args[0]), e) for atom, e in powers.items())))


def _is_convex(problem: Problem, function: Term, weight: Term) -> bool:
    return problem.direction(weight) == (-1 if function.op == "log" else 1)


def _tangent(problem: Problem, function: Term, weight: Term, centre: Term) -> Estimate:
    """A logarithm with a positive weight is convex in the reciprocal of its argument."""
    argument = function.args[0]
    if function.op == "loggamma":
        return Estimate(weight, _LOG_GAMMA, {U: argument, V: centre})
    if function.op == "exp":
        return Estimate(weight * apply("exp", centre), _EXP, {U: argument - centre})
    if problem.direction(weight) > 0:
        return Estimate(weight, _LOG, {U: centre / argument})
    return Estimate(as_term(problem.normal(-weight)), _LOG, {U: argument if centre is ONE else argument / centre})
