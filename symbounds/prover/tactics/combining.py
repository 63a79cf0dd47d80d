"""Tactics that add up hypotheses, their products, and squares, until the denial of the goal gives 0 > 0."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from symbounds.export.forms import sign_fact, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.errors import LimitError
from symbounds.kernel.polynomials import (
    Monomial,
    Poly,
    as_term,
    atoms,
    constant,
    constant_value,
    least_exponents,
    merged,
    monomial_term,
    product_term,
    total,
)
from symbounds.kernel.terms import ONE, Term, apply, negation, number
from symbounds.numerics.operations import MONOTONE
from symbounds.prover.problems import Problem, by_power
from symbounds.prover.simplex import vanishing_combination

_MAX_FACTS = 500


class _Fact(NamedTuple):
    """A term that intervals show is not negative, once the goal is denied."""

    term: Term
    poly: Poly
    strict: bool
    from_denial: bool = False


def linear(problem: Problem) -> Iterator[Script]:
    """Add up hypotheses and the ranges of monomials."""
    if problem.relation.op not in ("==", "!=") and (
        problem.is_constrained or any(atom.op == "abs" for atom in problem.atoms)
    ):
        yield from _solve(problem, _stated(problem))


def products(problem: Problem) -> Iterator[Script]:
    """Add up products of hypotheses, their multiples by monomials, and squares."""
    stated = _stated(problem)
    simple = [*stated, *_ranges(problem, (a for fact in stated for a in atoms(fact.poly) if a.variables))]
    simple = [fact for fact in _distinct(simple) if len(fact.poly) <= 12][:24]
    facts = [*stated, *_multiples(problem, stated, simple)]
    facts += [_times(problem, a, b) for a, b in combinations_with_replacement(simple, 2)]
    squares = _squares(problem, stated)
    yield from _solve(problem, [*facts, *squares])
    if problem.effort > 1 and len(simple) <= 14:
        facts += [_times(problem, a, _times(problem, b, c)) for a, b, c in combinations_with_replacement(simple, 3)]
        facts += [_times(problem, square, fact) for square in squares[:24] for fact in simple]
        yield from _solve(problem, [*facts, *squares], room=3)


def triangle(problem: Problem) -> Iterator[Script]:
    """Add up products with |u| >= u and |u| >= -u, which saves splitting on signs."""
    if any(atom.op == "abs" for atom in problem.atoms):
        yield from products(problem)


def _solve(problem: Problem, facts: list[_Fact], room: int = 1) -> Iterator[Script]:
    facts = _distinct(facts)[: _MAX_FACTS * room]
    monomials = dict.fromkeys(monomial for fact in facts for monomial in fact.poly if monomial)
    facts += [_Fact(ONE, constant(1), True), *_ranges(problem, map(monomial_term, monomials))]
    strict = {place for place, fact in enumerate(facts) if fact.strict}
    weights = vanishing_combination([fact.poly for fact in facts], strict, problem.check_time)
    if weights is None:
        return
    used = [(facts[j], weight) for j, weight in sorted(weights.items())]
    if used[0][0] is facts[0] and len(used) > 1 and not any(fact.from_denial for fact, _ in used[1:]):
        direct = apply("add", *(fact.term * number(weight / used[0][1]) for fact, weight in used[1:]), 0)
        yield partial(Draft.close_as, term=direct)
    zero = apply("add", *(fact.term * number(weight) for fact, weight in used), 0)
    yield lambda draft: draft.deny().contradict(zero)


def _distinct(facts: Iterable[_Fact]) -> list[_Fact]:
    found: dict[object, _Fact] = {}
    for fact in facts:
        found.setdefault((frozenset((m, str(w)) for m, w in fact.poly.items()), fact.strict), fact)
    return list(found.values())


def _stated(problem: Problem) -> list[_Fact]:
    """The denial of the goal, then the hypotheses, each also with its denominators cleared."""
    facts = []
    for place, relation in enumerate((negation(problem.relation), *reversed(problem.context.hypotheses))):
        gap = slack(relation)
        for term in () if relation.op == "!=" else (gap, -gap) if relation.op == "==" else (gap,):
            fact = _Fact(term, problem.normal(term), relation.op in ("<", ">"), place == 0)
            for form in (fact, *(_through_functions(problem, fact) if place else ())):
                below = {atom: -e for atom, e in least_exponents(form.poly).items() if e < 0}
                cleared = [
                    _times(problem, form, size, cancel=True) for size in _signed(problem, product_term(below)) if below
                ]
                facts += [form, *cleared, *_solved_forms(problem, (cleared or [form])[0])]
    sizes = dict.fromkeys(atom for fact in facts for atom in atoms(fact.poly) if atom.op == "abs")
    parts = [apply("max", 0, inner) for size in sizes for inner in (size.args[0], -size.args[0])]
    return facts + [_Fact(part, problem.normal(part), False) for part in parts]


def _through_functions(problem: Problem, fact: _Fact) -> Iterator[_Fact]:
    """A hypothesis exponentiated, or with logarithms or squares taken, where that removes a function."""
    varying = {monomial_term(m): w for m, w in fact.poly.items() if monomial_term(m).variables}
    smaller = as_term({m: -w for m, w in fact.poly.items() if w < 0})
    signs = problem.box.bounds(smaller).signs
    powers = [(atom, e) for monomial in fact.poly for atom, e in monomial if atom.variables]
    terms = []
    if any(term.op == "log" for term in varying) and len(varying) <= 3:
        unit = min(abs(weight) for term, weight in varying.items() if term.op == "log")
        terms.append(apply("exp", fact.term / unit) - 1)
    if signs == {1} and len(fact.poly) <= 3 and any(atom.op == "exp" or e.denominator > 2 for atom, e in powers):
        terms.append(apply("log", fact.term / smaller + 1))
    if -1 not in signs and len(fact.poly) <= 3 and any(atom.op != "exp" and e.denominator == 2 for atom, e in powers):
        terms.append(fact.term * sum_of(fact.term, smaller * 2))
    for term in terms:
        with suppress(LimitError):
            yield _Fact(term, problem.normal(term), fact.strict)


def _solved_forms(problem: Problem, fact: _Fact) -> Iterator[_Fact]:
    """A fact divided by the coefficient of each variable in which it is linear."""
    for x in (atom for atom in atoms(fact.poly) if atom.name and len(fact.poly) <= 8):
        groups = by_power(fact.poly, x)
        if groups.keys() <= {0, 1} and constant_value(groups[1]) is None:
            slope = as_term(groups[1])
            if problem.box.bounds(slope).signs in ({1}, {-1}):
                for size in _signed(problem, ONE / slope):
                    solved = _times(problem, fact, size)
                    parts = by_power(solved.poly, x).items()
                    poly = total(
                        problem.algebra.times(problem.algebra.reduced(c), problem.normal(x**e)) for e, c in parts
                    )
                    yield solved._replace(poly=poly)


def _times(problem: Problem, a: _Fact, b: _Fact, *, cancel: bool = False) -> _Fact:
    poly = problem.algebra.times(a.poly, b.poly)
    if cancel:
        poly = problem.algebra.reduced(poly)
    return _Fact(a.term * b.term, poly, a.strict and b.strict, a.from_denial or b.from_denial)


def _signed(problem: Problem, term: Term) -> list[_Fact]:
    signs = problem.box.bounds(term).signs
    term = -term if -1 in signs else term
    return [] if {-1, 1} <= signs else [_Fact(term, problem.normal(term), 0 not in signs)]


def _ranges(problem: Problem, terms: Iterable[Term]) -> list[_Fact]:
    gaps = [
        (slack(edge.relation(term)), edge.strict) for term in dict.fromkeys(terms) for edge in problem.range_edges(term)
    ]
    return [_Fact(gap, problem.normal(gap), strict) for gap, strict in gaps]


def _multiples(problem: Problem, stated: list[_Fact], simple: list[_Fact]) -> list[_Fact]:
    """Hypotheses times the monomials that make one of their terms cancel a term of the goal, or of such a multiple."""
    equal = {side for h in problem.context.hypotheses if h.op == "==" for side in (slack(h), -slack(h))}
    found: list[_Fact] = []
    seen: set[tuple[Term, Monomial]] = set()
    targets = list(dict.fromkeys(m for fact in stated[:2] for m in fact.poly))
    for _ in range(2 + min(problem.effort, 2)):
        start = len(found)
        for fact, target, own in ((f, t, m) for t in targets[:40] for f in simple if len(f.poly) > 1 for m in f.poly):
            ratio = frozenset(merged(target, [(atom, -e) for atom, e in own]).items())
            if own and ratio and (fact.term, ratio) not in seen and len(found) < _MAX_FACTS // 2:
                seen.add((fact.term, ratio))
                if _is_multiplier(problem, ratio, target):
                    size = monomial_term(ratio)
                    sizes = [_Fact(size, problem.normal(size), False)] if fact.term in equal else _signed(problem, size)
                    found += [_times(problem, fact, each) for each in sizes]
        targets = [m for m in dict.fromkeys(m for fact in found[start:] for m in fact.poly) if m not in targets]
    return found


def _is_multiplier(problem: Problem, ratio: Monomial, target: Monomial) -> bool:
    """It brings in no new denominator or root, and so is defined."""
    present = dict(target)
    return all(
        (e > 0 or present.get(atom, 0) < 0 or (atom.op == "exp"))
        and (e.denominator == 1 or -1 not in problem.box.bounds(atom).signs)
        for atom, e in ratio
    )


def _squares(problem: Problem, stated: list[_Fact]) -> list[_Fact]:
    """(a ± b)^2, for monomials a and b whose squares occur."""
    halves = {ONE: None}
    for monomial in (monomial for fact in stated for monomial in fact.poly):
        if all(e % 2 == 0 or atom.op == "exp" for atom, e in monomial):
            halves[product_term({atom: Fraction(e) / 2 for atom, e in monomial})] = None
    halves |= dict.fromkeys(atom for fact in stated for atom in atoms(fact.poly) if atom.name)
    terms = [gap**2 for a, b in combinations(list(halves)[:9], 2) for gap in (a - b, a + b)]
    return [_Fact(term, problem.normal(term), False) for term in terms]


def comparisons(problem: Problem) -> Iterator[Script]:
    """Compare values of one increasing function, whose arguments seem to keep their order, and add up again."""
    polys = [problem.poly, *(problem.normal(slack(h)) for h in problem.given)]
    values = list(dict.fromkeys(part for poly in polys for monomial in poly for part in _increasing_parts(monomial)))
    facts = []
    for a, b in combinations(values[:10], 2):
        if a.op == b.op and a.args[1:] == b.args[1:] and (side := problem.evidence.direction(a - b)):
            gap = a - b if side > 0 else b - a
            fact = sign_fact(gap, strict=problem.strict and problem.evidence.signs(gap) == {1})
            if not problem.context.shows(fact) and len(problem.normal(gap - problem.term)) > 0:
                facts.append(fact)
    if facts:
        yield partial(_with_facts, problem=problem, facts=facts)


def _increasing_parts(monomial: Monomial) -> list[Term]:
    rates = {atom: e for atom, e in monomial if atom.op == "exp"}
    parts = [product_term(rates)] if rates else []
    for atom, e in sorted(monomial, key=lambda pair: pair[0].order):
        if atom.op in MONOTONE and atom.op != "exp":
            parts.append(atom)
        elif e.denominator > 1 and atom.op != "exp":
            parts.append(atom ** (e % 1))
    return [part for part in parts if part.variables]


def _with_facts(draft: Draft, problem: Problem, facts: list[Term]) -> None:
    finish_by_combining(draft.have(*facts), problem)


def finish_by_combining(draft: Draft, problem: Problem) -> None:
    """Close a goal by adding up what is known; the kernel refuses if that can't be done."""
    inner = problem.subproblem(draft)
    script = (
        None if draft.goal.context.shows(inner.relation) else next(linear(inner), None) or next(products(inner), None)
    )
    (script or Draft.close)(draft)
