"""Tactics that apply an increasing function to both sides: the square, the logarithm or the exponential."""

from collections.abc import Iterator
from functools import partial, reduce

from flint import fmpq

from symbounds.export.forms import multiple, sign_fact, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.polynomials import (
    Poly,
    as_term,
    atoms,
    constant,
    minus,
    monomial_term,
    product_term,
    scaled,
)
from symbounds.kernel.terms import Term, apply, number, subterms
from symbounds.numerics.operations import TRANSCENDENTAL
from symbounds.prover.problems import Problem, by_power, is_algebraic
from symbounds.prover.tactics.slopes import complexity

_MAX_POWER = 12
_NOT_PLAIN = TRANSCENDENTAL - {"loggamma", "polygamma"}  # factorials are made of these two


def roots_squared(problem: Problem) -> Iterator[Script]:
    """Bring a square root to one side, and compare the squares."""
    constants = [
        atom for atom in atoms(problem.poly) if not atom.variables and (problem.is_constrained or not problem.variables)
    ]
    for atom in (*problem.atoms, *sorted(constants, key=lambda atom: -atom.size)):
        groups = by_power(problem.poly, atom)
        if atom.op == "exp" or {e.denominator for e in groups} != {1, 2}:
            continue
        rooted = {m: w for m, w in problem.poly.items() if dict(m).get(atom, 0).denominator == 2}
        sides = [rooted, minus(problem.poly, rooted)]
        signs = [problem.direction(as_term(side)) for side in sides]
        if signs == [1, 1]:
            needs = [sign_fact(as_term(side)) for side in sides]
            firm = max(range(2), key=lambda k: problem.evidence.signs(as_term(sides[k])) == {1})
            needs[firm] = problem.claim_of(as_term(sides[firm]))
            yield partial(Draft.close_from, needs=tuple(needs), form=sum_of(*map(as_term, sides)))
        elif 0 in signs:
            yield partial(Draft.split, relation=sign_fact(_changing_factor(problem, sides[signs.index(0)])))
        else:
            larger, smaller = sides if signs[0] > 0 else sides[::-1]
            squares = minus(problem.algebra.times(larger, larger), problem.algebra.times(smaller, smaller))
            yield partial(
                _compare_squares, larger=as_term(larger), squares=problem.claim_of(as_term(squares)), gap=problem.term
            )
        return


def _changing_factor(problem: Problem, poly: Poly) -> Term:
    changing = [atom for atom in problem.algebra.factor(poly)[1] if not problem.direction(atom)]
    return changing[0] if changing else as_term(poly)


def _compare_squares(draft: Draft, larger: Term, squares: Term, gap: Term) -> None:
    """If U >= 0 and V > U, then V^2 - U^2 = (V - U)((V - U) + 2U) > 0."""
    denied = draft.have(sign_fact(larger), squares).deny()
    excess = -gap
    denied = denied.have(sign_fact(excess, strict=squares.op == ">="))
    denied.contradict(sum_of(excess * sum_of(excess, larger * 2), squares.args[0]))


def plain_logarithms(problem: Problem) -> Iterator[Script]:
    """Take logarithms, where that turns powers and factorials into sums of logarithms of algebraic terms."""
    for one, other in _sides(problem):
        parts = [atom for side in (one, other) for atom in problem.algebra.factor(side)[1] if atom.op != "exp"]
        plain = not any(part.variables and part.op in _NOT_PLAIN for part in subterms(*parts))
        if plain and all(map(problem.direction, parts)):
            yield from _compare_logarithms(problem, one, other)


def logarithms(problem: Problem) -> Iterator[Script]:
    """Bring an exponential to one side, and compare the logarithms."""
    for one, other in _sides(problem):
        yield from _compare_logarithms(problem, one, other)


def _sides(problem: Problem) -> Iterator[tuple[Poly, Poly]]:
    powers = [a for a in problem.atoms if a.op == "exp" or any(e.denominator > 2 for e in by_power(problem.poly, a))]
    seen: list[Poly] = []
    for atom in powers[:3]:
        groups = by_power(problem.poly, atom)
        for exponent in list(groups)[::-1][: 1 if len(groups) == 2 else 2 if problem.effort else 0]:
            one = {m: w for m, w in problem.poly.items() if dict(m).get(atom, 0) == exponent}
            if one not in seen and len(groups) > 1:
                seen += [one, minus(problem.poly, one)]
                yield one, seen[-1]


def _compare_logarithms(problem: Problem, one: Poly, other: Poly) -> Iterator[Script]:
    signs = [problem.direction(as_term(side)) for side in (one, other)]
    if 0 in signs:
        changing = (one, other)[signs.index(0)]
        factor = _changing_factor(problem, changing)
        yield partial(Draft.split, relation=sign_fact(factor, strict=True))
    elif signs[0] != signs[1]:
        larger, smaller = (one, scaled(other, -1)) if signs[0] > 0 else (other, scaled(one, -1))
        needs = []
        for atom in (atom for side in (larger, smaller) for atom in problem.algebra.factor(side)[1]):
            if not (side := problem.direction(atom)):
                yield partial(Draft.split, relation=sign_fact(atom))
                return
            needs.append(sign_fact(atom if side > 0 else -atom, strict=True))
        if vanishing := [need for need in needs if _may_vanish(problem, need)]:
            yield partial(Draft.split, relation=vanishing[0])
        else:
            yield partial(_by_logarithms, problem=problem, needs=needs, sides=(larger, smaller))


def _may_vanish(problem: Problem, positive: Term) -> bool:
    on_edge = positive.args[0].op != "exp" and len(problem.box.bounds(positive.args[0]).signs) == 2
    return on_edge or not problem.evidence.allows(positive)


def _by_logarithms(draft: Draft, problem: Problem, needs: list[Term], sides: tuple[Poly, Poly]) -> None:
    draft = draft.have(*needs, as_given=True)
    algebra = draft.goal.context.algebra
    larger, smaller = (multiple(weight, product_term(powers)) for weight, powers in map(algebra.factor, sides))
    gap = as_term(algebra.normal(apply("log", larger) - apply("log", smaller)))
    draft.have(problem.claim_of(gap)).close_as(smaller * (apply("exp", gap) - 1))


def exponentials(problem: Problem) -> Iterator[Script]:
    """Turn a rational combination of logarithms into a comparison of products."""
    varying = [monomial_term(m) for m in problem.poly if monomial_term(m).variables]
    logs = [term for term in varying if term.op == "log"]
    nested = len(logs) == 1 and not is_algebraic(logs[0].args[0])
    only_logs = len(logs) == len(varying)
    if not logs or not (only_logs or nested or (problem.effort and not problem.is_univariate)):
        return
    weights = [weight for monomial, weight in problem.poly.items() if monomial_term(monomial) in logs]
    unit = abs(reduce(fmpq.gcd, weights))
    if max(map(abs, weights)) > _MAX_POWER * unit:
        return
    ratio = problem.normal(apply("exp", as_term(scaled(problem.poly, 1 / unit))))
    if only_logs or problem.effort or complexity(ratio) <= 3:
        excess = as_term(minus(ratio, constant(1)))
        form = number(unit) * apply("log", sum_of(excess, number(1)))
        yield partial(Draft.close_from, needs=(problem.claim_of(excess),), form=form)
