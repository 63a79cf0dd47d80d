"""Ways to differentiate a slack: in which variable, and after dividing by what."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.polynomials import Poly, as_term, atoms, monomial_term, product_term
from symbounds.kernel.terms import ONE, ZERO, Term, apply, subterms
from symbounds.numerics.folding import rate_of
from symbounds.numerics.operations import WEIGHTS
from symbounds.prover.problems import Problem, by_power, parts_by

_MAX_MONOMIALS = 60


@dataclass(frozen=True)
class Slope:
    """The slack divided by something positive, and its derivative in one variable."""

    x: Term
    divisor: Term
    function: Term
    derivative: Term
    factors: tuple[Term, ...]  # those of the derivative whose signs are not evident
    difficulty: tuple[int, ...]


@lru_cache(maxsize=16)
def slopes(problem: Problem) -> list[Slope]:
    """Ways to differentiate the slack, those with the simplest derivative first."""
    if len(problem.poly) > _MAX_MONOMIALS * (1 + problem.effort):
        return []
    found = []
    for x in problem.variables:
        for divisor in _divisors(problem, x):
            problem.check_time()
            try:
                found.append(slope_of(problem, x, divisor))
            except (ProofError, InputError):  # not smooth in x, or too large
                continue
    return sorted(found, key=lambda slope: slope.difficulty)


def _divisors(problem: Problem, x: Term) -> list[Term]:
    """1, and what must be divided out for some atom's highest or lowest power to stand alone."""
    moving = [atom for atom in problem.atoms if x in atom.variables]
    found = [ONE, _common_coefficient(problem, x, [atom for atom in moving if WEIGHTS.get(atom.op, 0) > 3])]
    for atom in moving[:5] if moving != [x] or not problem.is_univariate else ():
        groups = by_power(problem.poly, atom)
        for exponent in (max(groups), min(groups)):
            part = problem.part(groups[exponent], lambda factor: x in factor.variables)
            found.append(part)
            if exponent and (atom.op == "exp" or problem.box.bounds(atom).signs == {1}):
                found.append(as_term(problem.normal(part * atom**exponent)) if part is ONE else part * atom**exponent)
        if atom is x and len(groups) == 3 and not problem.is_univariate and problem.box.bounds(x).signs == {1}:
            found += [x**exponent for exponent in list(groups)[1:2] if exponent]
    signed = [(term, problem.direction(term)) for term in dict.fromkeys(found)]
    return [term if side > 0 else -term for term, side in signed if side and 0 not in problem.evidence.signs(term)]


def _common_coefficient(problem: Problem, x: Term, functions: list[Term]) -> Term:
    """What the coefficients of several functions share, most often a denominator that was cleared."""
    if len(functions) < 2:
        return ONE
    tops = [list(by_power(problem.poly, atom).values())[-1] for atom in functions]
    first, *others = (problem.algebra.factor(top)[1] for top in tops)
    least = {atom: min(e, *(other.get(atom, 0) for other in others)) for atom, e in first.items()}
    return product_term({atom: e for atom, e in least.items() if e > 0 and x in atom.variables})


def open_factors(problem: Problem, poly: Poly) -> tuple[Term, ...]:
    """The factors that bear on the sign, and whose own signs are not evident."""
    powers = {} if problem.algebra.is_zero(poly) else problem.algebra.factor(poly)[1]
    return tuple(a for a, e in powers.items() if e % 2 and {-1, 1} <= problem.box.bounds(a).signs)


def slope_of(problem: Problem, x: Term, divisor: Term) -> Slope:
    function = problem.term if divisor is ONE else _quotient(problem, divisor)
    rate = problem.normal(rate_of(function, x))
    factors = open_factors(problem, rate)
    polys = [problem.normal(factor) for factor in factors]
    spread = sum(any(WEIGHTS.get(atom.op, 0) > 3 and atom.variables for atom, _ in m) for m in rate) if polys else 0
    difficulty = (max((complexity(poly) for poly in polys), default=0), spread, sum(map(len, polys)), function.size)
    return Slope(x, divisor, function, as_term(rate), factors, difficulty)


def _quotient(problem: Problem, divisor: Term) -> Term:
    """The slack over a divisor, cancelled within the coefficient of each product of functions."""
    inverse = problem.normal(ONE / divisor)
    groups = parts_by(problem.poly, lambda m: frozenset(p for p in m if p[0].op in WEIGHTS and p[0].op != "exp"))
    parts = [as_term(problem.algebra.reduced(problem.algebra.times(group, inverse))) for group in groups.values()]
    whole = problem.normal(apply("add", *parts, ZERO))
    for atom in atoms(whole):
        if atom.name and len(powers := by_power(whole, atom)) > 1:
            parts = [as_term(problem.algebra.reduced(c)) * atom**e for e, c in powers.items()]
            candidate = problem.normal(apply("add", *parts))
            whole = candidate if len(candidate) < len(whole) else whole
    return as_term(whole)


def complexity(poly: Poly) -> int:
    """How far a normal form is from a polynomial in independent unknowns."""
    varying = [atom for atom in atoms(poly) if atom.variables]
    if varying and all(monomial_term(m).op == "log" or not monomial_term(m).variables for m in poly):
        return _nesting(*(atom.args[0] for atom in varying)) + 1
    score, alike = 0, set()
    for atom in varying:
        groups = by_power(poly, atom)
        shared = any(other is not atom and other.variables & atom.variables for other in varying)
        # Logarithms with the same coefficient go in one differentiation.
        kind = (atom.op, *(frozenset(c) for e, c in groups.items() if e)) if atom.op == "log" else atom
        if atom.args and (shared or atom.op != "exp") and kind not in alike:
            score += max(_nesting(atom), 2) * min(max(len(groups) - 1, 1), 3)
        elif shared and any(e.denominator > 1 for e in groups):
            score += 1
        alike.add(kind)
    return score


def _nesting(*terms: Term) -> int:
    return sum(WEIGHTS.get(part.op, 0) for part in subterms(*terms) if part.variables)


def simplest(problem: Problem) -> list[Slope]:
    """The derivatives that are as simple as any, if they are simpler than the slack."""
    found = slopes(problem)
    return [s for s in found if s.difficulty[0] == found[0].difficulty[0] < max(complexity(problem.poly), 1)]
