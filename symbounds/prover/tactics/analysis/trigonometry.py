"""Tactics for sines, cosines and their inverses."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

from symbounds.export.tree import Draft, Script
from symbounds.kernel.polynomials import Poly, as_term, atoms, total
from symbounds.kernel.terms import ONE, PI, Statement, Term, apply, rewrite, subterms
from symbounds.prover.problems import Problem, by_factors, by_power
from symbounds.prover.tactics.analysis.estimates import Estimate, U, by_estimates, fact, remainder
from symbounds.prover.tactics.slopes import open_factors

_SIN, _COS, _ATAN, _ASIN = (apply(op, U) for op in ("sin", "cos", "atan", "asin"))
_RIGHT, _UNIT = apply(">=", U, 0), (apply(">=", U, -1), apply("<=", U, 1))
# For each function, its bounds from below and from above, the crudest first.
_BOUNDS: dict[str, dict[int, tuple[Statement, ...]]] = {
    "sin": {
        1: (fact(">=", _SIN, -1), fact(">=", _SIN, U - U**3 / 6, _RIGHT)),
        -1: (fact("<=", _SIN, 1), fact("<=", _SIN, U, _RIGHT)),
    },
    "cos": {
        1: (fact(">=", _COS, -1), fact(">=", _COS, ONE - U**2 / 2)),
        -1: (fact("<=", _COS, 1), fact("<=", _COS, ONE - U**2 / 2 + U**4 / 24)),
    },
    "atan": {
        1: (fact(">", _ATAN, -PI / 2), fact(">=", _ATAN, U / (U**2 + 1), _RIGHT)),
        -1: (fact("<", _ATAN, PI / 2), fact("<=", _ATAN, U, _RIGHT)),
    },
    "asin": {
        1: (fact(">=", _ASIN, -PI / 2, *_UNIT), fact(">=", _ASIN, U, _RIGHT, _UNIT[1])),
        -1: (fact("<=", _ASIN, PI / 2, *_UNIT), fact("<=", _ASIN, PI * U / 2, _RIGHT, _UNIT[1])),
    },
}
_MOST_ATOMS = 3


def has_waves(term: Term) -> bool:
    return any(part.op in ("sin", "cos") and part.variables for part in subterms(term))


def without_waves(problem: Problem) -> Term:
    """A lower bound on the slack, in which each product of sines and cosines is at its worst."""
    groups = by_factors(problem.poly, lambda atom, exponent: atom.op in ("sin", "cos") and exponent > 0)
    return apply("add", *(-apply("abs", as_term(p)) if waves else as_term(p) for waves, p in groups.items()), 0)


def envelopes(problem: Problem) -> Iterator[Script]:
    """Replace trigonometric functions by their extreme values, or by the first terms of their series."""
    chosen = [a for a in problem.atoms if a.op in _BOUNDS and by_power(problem.poly, a).keys() <= {0, 1}]
    if not 0 < len(chosen) <= _MOST_ATOMS or (problem.is_univariate and len(problem.poly) <= 2 and chosen[0].size == 2):
        return
    for levels in sorted(product((0, 1), repeat=len(chosen)), key=sum):
        estimates: list[Estimate] = []
        rest = problem.term
        for atom, level in zip(chosen, levels, strict=True):
            weight = as_term(by_power(problem.normal(rest), atom).get(1, {}))
            if not (side := problem.direction(weight)):
                break
            lemma = _BOUNDS[atom.op][side][level]
            if _RIGHT in lemma.hypotheses and problem.direction(atom.args[0]) < 1:
                break
            estimates.append(Estimate(as_term(problem.normal(weight * side)), lemma, {U: atom.args[0]}))
            rest = remainder(problem, estimates)
        else:
            is_the_lemma = problem.is_univariate and not rest.variables and chosen[0].args[0].name
            if not is_the_lemma and (script := next(by_estimates(problem, estimates, rest), None)):
                yield script
                return


def pythagoras(problem: Problem) -> Iterator[Script]:
    """Use sin² + cos² = 1 and the formulas for sums of angles, where that leaves a shorter slack or more factors."""
    if not has_waves(problem.term):
        return
    opened = problem.normal(rewrite(problem.term, partial(_opened, problem)))
    forms = [_without_squares(problem, poly, op) for poly in (problem.poly, opened) for op in ("sin", "cos")]
    best = min(forms, key=partial(_bulk, problem))
    if _bulk(problem, best) < _bulk(problem, problem.poly):
        yield partial(Draft.rewrite, term=as_term(best))


def _opened(problem: Problem, part: Term) -> Term:
    """The sine or cosine of a sum of angles, or of a small multiple of one, by those of the angles themselves."""
    if part.op not in ("sin", "cos"):
        return part
    summands = sorted(problem.normal(part.args[0]).items(), key=lambda pair: as_term(dict([pair])).order)
    if not summands or len(summands) > 3:
        return part
    monomial, weight = summands[0]
    if weight.q == 1 and 2 <= abs(weight) <= 4:
        weight /= abs(weight)
    elif len(summands) == 1:
        return part
    a = as_term({monomial: weight})
    b = as_term(problem.normal(part.args[0] - a))
    sin_a, cos_a = apply("sin", a), apply("cos", a)
    sin_b, cos_b = (_opened(problem, apply(op, b)) for op in ("sin", "cos"))
    return sin_a * cos_b + cos_a * sin_b if part.op == "sin" else cos_a * cos_b - sin_a * sin_b


def _without_squares(problem: Problem, poly: Poly, op: str) -> Poly:
    for atom in [atom for atom in atoms(poly) if atom.op == op]:
        square = ONE - apply("cos" if op == "sin" else "sin", atom.args[0]) ** 2
        poly = total(
            problem.algebra.times(weight, problem.normal(atom ** (e % 2) * square ** (e // 2) if e >= 2 else atom**e))
            for e, weight in by_power(poly, atom).items()
        )
    return poly


def _bulk(problem: Problem, poly: Poly) -> tuple[int, int]:
    """How many waves, and how many terms, stand in the largest factor whose sign is open."""
    open_ones = map(problem.normal, open_factors(problem, poly))
    return max(((sum(map(has_waves, atoms(factor))), len(factor)) for factor in open_ones), default=(0, 0))
