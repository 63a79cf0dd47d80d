"""Tactics that rearrange a normal form until its sign is evident, or rests on simpler signs."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations

from flint import fmpq

from symbounds.export.forms import multiple, sign_fact, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.boxes import summands_of
from symbounds.kernel.polynomials import (
    as_term,
    minus,
    monomial_term,
    product_term,
    scaled,
)
from symbounds.kernel.terms import Term, apply, number, substitute
from symbounds.prover.problems import Problem, by_power, is_algebraic


def factors(problem: Problem) -> Iterator[Script]:
    """Find the sign of each factor."""
    weight, powers = problem.algebra.factor(problem.poly)
    if len(powers) == 1 and set(powers.values()) == {1}:
        return
    needs, unsettled = [], []
    for atom, exponent in powers.items():
        nonzero = problem.strict or exponent < 0
        side = problem.direction(atom)
        if exponent % 2 == 0 and not (nonzero and side):
            unsettled += [atom] if nonzero and 0 in problem.box.bounds(atom).signs else []
        elif side:
            needs.append(sign_fact(atom if side > 0 else -atom, strict=nonzero))
        else:
            unsettled.append(atom)
    if unsettled:
        yield partial(Draft.split, relation=_sign_change(problem, min(unsettled, key=lambda atom: atom.size)))
    elif all(map(problem.allows, needs)):
        needs.sort(key=lambda need: need.size)
        yield lambda draft: draft.have(*needs).close_as(multiple(weight, product_term(powers)))


def _sign_change(problem: Problem, factor: Term) -> Term:
    """What to split on to settle a factor's sign: a root of it, if it has one variable and a plain root."""
    for x in factor.variables if len(factor.variables) == 1 else ():
        for root in problem.zeros(factor, x):
            if (
                root.size <= 8
                and not problem.direction(x - root)
                and problem.algebra.is_zero(problem.normal(substitute(factor, {x: root})))
            ):
                return apply(">=", x, root)
    return sign_fact(factor)


def dominant_term(problem: Problem) -> Iterator[Script]:
    """Divide by one monomial, so that intervals see it outweigh the rest."""
    for form in led_by(problem, lambda size, weight: problem.box.bounds(size).signs == {1 if weight > 0 else -1}):
        if _is_evident(problem, form):
            yield partial(Draft.close_as, term=form)
            return


def led_by(problem: Problem, may_lead: Callable[[Term, fmpq], bool]) -> Iterator[Term]:
    """The slack as one of its monomials times the quotient, for a few that may lead."""
    for monomial in sorted(problem.poly, key=lambda m: monomial_term(m).order)[:12]:
        size = monomial_term(monomial)
        if size.variables and may_lead(size, problem.poly[monomial]):
            inverse = problem.algebra.power({monomial: fmpq(1)}, -1)
            yield size * as_term(problem.algebra.times(problem.poly, inverse))


def _is_evident(problem: Problem, form: Term) -> bool:
    return problem.box.bounds(form).signs <= ({1} if problem.strict else {0, 1})


def square(problem: Problem) -> Iterator[Script]:
    """Complete the square in an atom."""
    times = problem.algebra.times
    for atom in problem.atoms:
        groups = by_power(problem.poly, atom)
        top = max(groups)
        if top <= 0 or not groups.keys() <= {0, Fraction(top) / 2, top} or Fraction(top) / 2 not in groups:
            continue
        a, b, c = groups[top], groups[Fraction(top) / 2], groups.get(0, {})
        lead, rest = as_term(a), as_term(minus(times(a, c), scaled(times(b, b), fmpq(1, 4))))
        if problem.direction(lead) > 0 and problem.evidence.allows(problem.claim_of(rest)):
            inner = lead * atom ** (Fraction(top) / 2) + as_term(b) / 2
            needs = (sign_fact(lead, strict=True), problem.claim_of(rest))
            if problem.evidence.allows(needs[0]):
                yield partial(Draft.close_from, needs=needs, form=sum_of(inner**2, rest) / lead)
            else:
                yield partial(Draft.split, relation=needs[0])


def separate(problem: Problem) -> Iterator[Script]:
    """Prove each coefficient of an atom's powers on its own, where none seems negative."""
    for atom in problem.atoms[:4]:
        groups = by_power(problem.poly, atom)
        side = problem.box.bounds(atom).signs
        if len(groups) < 2 or {-1, 1} <= side or (-1 in side and any(e != int(e) for e in groups)):
            continue
        base = -atom if -1 in side else atom
        parts = {e: as_term(scaled(c, -1) if -1 in side and e % 2 else c) for e, c in groups.items()}
        if all(problem.direction(part) > 0 for part in parts.values()):
            firm = [p for e, p in parts.items() if (e == 0 or 0 not in side) and problem.evidence.signs(p) == {1}]
            needs = tuple(sign_fact(p, strict=problem.strict and [p] == firm[:1]) for p in parts.values())
            yield partial(Draft.close_from, needs=needs, form=sum_of(*(p * base**e for e, p in parts.items())))
            return


def drop_term(problem: Problem) -> Iterator[Script]:
    """Drop a transcendental summand that is evidently positive, where the rest seems to be so too."""
    yield from _set_apart(problem, lambda part: problem.box.bounds(part).signs <= {0, 1} and not is_algebraic(part))


def termwise(problem: Problem) -> Iterator[Script]:
    """Set apart one or two summands, as they were written, that seem to be positive without the rest."""
    yield from _set_apart(problem, lambda part: bool(part.variables) and problem.evidence.direction(part) > 0)


def _set_apart(problem: Problem, is_spare: Callable[[Term], bool]) -> Iterator[Script]:
    parts = [number(weight) * part for part, weight in summands_of(slack(problem.relation))]
    groups = [group for size in (1, 2) for group in combinations(parts, size) if size < len(parts) <= 10]
    for group in groups:
        chosen, rest = apply("add", *group, 0), apply("add", *(part for part in parts if part not in group), 0)
        if is_spare(chosen) and problem.evidence.direction(rest) > 0:
            firm = problem.strict and problem.evidence.signs(chosen) == {1}
            needs = (sign_fact(chosen, strict=firm), sign_fact(rest, strict=problem.strict and not firm))
            yield partial(Draft.close_from, needs=needs, form=sum_of(chosen, rest))
            return
