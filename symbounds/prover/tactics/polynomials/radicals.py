"""Tactics that bound a sum of roots by rational functions: AM-GM root by root, or Hölder's inequality on them all.

Both rest on the tangent to t^q at a guess w of the root t. Floats choose among the guesses.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice, permutations, product
from typing import NamedTuple

from flint import fmpq

from symbounds.export.forms import multiple, product_of, sign_fact, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.polynomials import Monomial, Poly, as_term, minus, product_term, scaled
from symbounds.kernel.terms import ONE, ZERO, Statement, Term, apply, number, substitute, variable
from symbounds.numerics.folding import rate_of
from symbounds.prover.problems import Problem, is_algebraic
from symbounds.prover.tactics.polynomials.orderings import open_lemma
from symbounds.prover.tactics.polynomials.systems import power_term
from symbounds.prover.tactics.polynomials.touching import landscape

_MAX_INDEX = 6
_MAX_ROOTS = 6
_MAX_SCRIPTS = 3


class _Root(NamedTuple):
    """A summand that is not negative, and rational once raised to its degree. It is on the larger side if side is 1."""

    term: Term
    degree: int
    side: int


def holder(problem: Problem) -> Iterator[Script]:
    """Bound the roots on one side together, by Cauchy-Schwarz or Hölder's inequality with weights found by search."""
    yield from islice(_holder_scripts(problem), _MAX_SCRIPTS)


def _holder_scripts(problem: Problem) -> Iterator[Script]:
    for (roots, _), side in product(_readings(problem), (1, -1)):
        terms = [root.term for root in roots if root.side == side]
        index = math.lcm(*(root.degree for root in roots if root.side == side))
        if len(terms) < max(2, len(roots) - 1) or index > _MAX_INDEX:
            continue
        bound = as_term(minus(problem.normal(apply("add", *terms)), scaled(problem.poly, side)))
        if problem.direction(bound) < 1:
            continue
        for weights in _weights(problem, terms):
            problem.check_time()
            if all(problem.box.bounds(weight).signs == {1} for weight in weights):
                larger, smaller = _holder_sides(terms, weights, bound, index, side)
                if (
                    landscape(problem).allows(larger / smaller, ONE)
                    and problem.evidence.direction(larger - smaller) > 0
                ):
                    yield partial(
                        _by_holder, values=[*terms, *weights, bound], index=index, side=side, strict=problem.strict
                    )


def _holder_sides(terms: Sequence[Term], weights: Sequence[Term], bound: Term, q: int, side: int) -> tuple[Term, Term]:
    """The two sides, larger first, of what Hölder's inequality leaves to prove."""
    total, pairs = apply("add", *weights), list(zip(terms, weights, strict=True))
    if side > 0:
        return total ** (q + 1), bound**q * apply("add", *(p ** (q + 1) / t**q for t, p in pairs))
    return bound**q, power_term(total, q - 1) * apply("add", *(t**q / power_term(p, q - 1) for t, p in pairs))


def _by_holder(draft: Draft, values: list[Term], index: int, side: int, strict: bool) -> None:
    """The inequality is proved as a lemma about any terms and weights, by tangents at shares of the bound."""
    count = len(values) // 2
    terms, weights = ([variable(f"{letter}{k + 1}") for k in range(count)] for letter in "tp")
    bound, total = variable("r"), apply("add", *weights)
    order = ">" if strict else ">="
    premise = apply(order, *_holder_sides(terms, weights, bound, index, side))
    conclusion = apply(order, *(apply("add", *terms), bound)[::side])
    signs = [*(sign_fact(t, strict=side > 0) for t in terms), *(sign_fact(p, strict=True) for p in (*weights, bound))]
    instance = dict(zip((*terms, *weights, bound), values, strict=True))
    proving, _, using = open_lemma(draft, Statement((*signs, premise), (conclusion,)), instance)
    errors = [_tangent(_Root(t, index, side), bound * p / total)[1] for t, p in zip(terms, weights, strict=True)]
    scale = bound / total ** (index + 1) if side > 0 else ONE / power_term(bound, index - 1)
    proving.close_as(sum_of(*errors, slack(premise) * scale / index))
    using.close_as(slack(substitute(conclusion, instance)))


def root_tangents(problem: Problem) -> Iterator[Script]:
    """Bound each root by AM-GM, against a constant or a linear form that equals it where the sides touch."""
    for roots, rest in _readings(problem):
        for guesses in _touching_guesses(problem, [root.term for root in roots]):
            if all(problem.box.bounds(guess).signs == {1} for guess in guesses):
                bounds, errors = zip(*map(_tangent, roots, guesses), strict=True)
                signed = (multiple(fmpq(root.side), bound) for root, bound in zip(roots, bounds, strict=True))
                left = apply("add", as_term(rest), *signed)
                if landscape(problem).allows(left, ZERO):
                    left = as_term(problem.normal(left))
                    yield partial(Draft.close_from, needs=[problem.claim_of(left)], form=sum_of(left, *errors))


def _tangent(root: _Root, guess: Term) -> tuple[Term, Term]:
    """A bound on a root that is rational in the guess, and its error, which is evidently not negative."""
    t, q = root.term, root.degree
    if root.side > 0:
        bound, (u, v, n) = (number(q + 1) * guess - guess ** (q + 1) / t**q) / q, (guess, t, q + 1)
    else:
        bound, (u, v, n) = (t**q / power_term(guess, q - 1) + number(q - 1) * guess) / q, (t, guess, q)
    # u^n - n u v^(n-1) + (n-1) v^n has a double zero at u = v.
    cofactor = sum_of(*(product_of(number(k + 1), power_term(v, k), power_term(u, n - 2 - k)) for k in range(n - 1)))
    return bound, (u - v) ** 2 * cofactor / (number(q) * power_term(v, n - 1))


def _readings(problem: Problem) -> Iterator[tuple[list[_Root], Poly]]:
    """The roots to be bounded and the rest: first with roots of monomials left in the rest, then with them bounded."""
    if not is_algebraic(problem.term) or len(problem.variables) < 2:
        return
    groups: dict[Monomial, Poly] = {}
    rooted = [{(a, e % 1) for a, e in monomial if e.denominator > 1 and a.variables} for monomial in problem.poly]
    # A root that stands in every summand, as the unit of a homogenised goal does, cancels in the end.
    shared = {atom for atom in problem.atoms if atom.args and all(atom in dict(each) for each in rooted)}
    for (monomial, weight), powers in zip(problem.poly.items(), rooted, strict=True):
        radical = frozenset(pair for pair in powers if pair[0] not in shared)
        groups.setdefault(radical, {})[monomial] = weight
    groups.pop(frozenset(), None)
    compound = [radical for radical in groups if any(atom.args for atom, _ in radical)]
    for chosen in (compound, list(groups))[: 1 + (len(compound) < len(groups))]:
        found, rest = [], problem.poly
        for radical in chosen:
            weight, factors = problem.algebra.factor(groups[radical])
            term, side = multiple(abs(weight), product_term(factors)), 1 if weight > 0 else -1
            index, signs = math.lcm(*(e.denominator for _, e in radical)), problem.box.bounds(term).signs
            if signs <= ({1} if side > 0 else {0, 1}) and index <= _MAX_INDEX:
                found.append(_Root(term, index, side))
                rest = minus(rest, groups[radical])
        if 0 < len(found) <= _MAX_ROOTS:
            yield found, rest


def _touching_guesses(problem: Problem, terms: list[Term]) -> Iterator[list[Term]]:
    """The terms' values where the sides touch, then their tangent planes, then multiples of the variables' sum."""
    if (point := landscape(problem).touching_point(problem.term)) is None:
        return

    at_point = partial(problem.at, point=point)

    def plane(term: Term) -> Term:
        rises = (at_point(rate_of(term, x)) * (x - point[x]) for x in problem.variables)
        return as_term(problem.normal(apply("add", at_point(term), *rises)))

    yield list(map(at_point, terms))
    yield list(map(plane, terms))
    total = apply("add", *problem.variables)
    yield [at_point(term / total) * total for term in terms]


def _weights(problem: Problem, terms: list[Term]) -> Iterator[list[Term]]:
    """Weights for Hölder's inequality, simplest first. Terms that are permutations of one get its weight, permuted."""
    images = _permutations(problem, terms)
    if images is None:
        yield from _touching_guesses(problem, terms)
        return
    powers = problem.algebra.factor(problem.normal(terms[0]))[1]
    varying = {atom: e for atom, e in powers.items() if atom.variables}
    choices = [dict.fromkeys((0, math.floor(e), math.ceil(e), e.numerator)) for e in varying.values()]
    cores = [
        product_term({a: Fraction(e) for a, e in zip(varying, row, strict=True) if e})
        for row in islice(product(*choices), 36)
    ]
    rows = product(range(4 if len(problem.variables) == 3 else 3), repeat=len(problem.variables))
    linear = [
        apply("add", ZERO, *(multiple(fmpq(k), x) for k, x in zip(row, problem.variables, strict=True) if k))
        for row in rows
        if math.gcd(*row) == 1 and len(set(row)) > 1
    ]
    forms = [ONE, *(as_term(problem.normal(form)) for form in linear)]
    weights = {product_of(core, form) for core in cores for form in forms}
    for weight in sorted(weights, key=lambda term: (term.size, term.order)):
        yield [substitute(weight, image) for image in images]


def _permutations(problem: Problem, terms: list[Term]) -> list[dict[Term, Term]] | None:
    """For each term, a permutation of the variables that makes it from the first. Rotations are preferred."""
    names = problem.variables
    if len(names) > 4:
        return None
    rotations = [(*names[k:], *names[:k]) for k in range(len(names))]
    found: dict[Term, dict[Term, Term]] = {}
    for order in dict.fromkeys([*rotations, *permutations(names)]):
        image = dict(zip(names, order, strict=True))
        found.setdefault(problem.at(terms[0], image), image)
        if all(as_term(problem.normal(term)) in found for term in terms):
            return [found[as_term(problem.normal(term))] for term in terms]
    return None
