"""Tactics for integers, floors and ceilings."""

from collections.abc import Iterator
from functools import partial, reduce

from flint import fmpq

from symbounds.export.forms import multiple, sign_fact, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.polynomials import UNIT, as_term, constant, minus, monomial_term, product_term, scaled
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import Statement, Term, apply, difference, is_integer, number, substitute, subterms
from symbounds.prover.problems import Problem, is_algebraic
from symbounds.prover.tactics.combining import finish_by_combining
from symbounds.prover.tactics.restating import irredundant, ranges

_FEW = 6


def floors(problem: Problem) -> Iterator[Script]:
    """Name a floor, as an integer with its two bounds."""
    relations = [apply(r.op, as_term(problem.normal(difference(r))), 0) for r in (*problem.given, problem.relation)]
    for part in subterms(*reversed(relations)):
        if part.op == "floor" and part.variables:
            yield partial(_name_floor, problem=problem, floor=part, relations=relations)
            return


def _name_floor(draft: Draft, problem: Problem, floor: Term, relations: list[Term]) -> None:
    inside, m = floor.args[0], draft.fresh("m", integer=True)
    draft = draft.apply(Step("axiom", (inside,), "floor"))[-1]
    # A ceiling is minus a floor, and reads better under a name of its own.
    flipped = 1 not in problem.box.bounds(floor).signs
    named, value = (-m, -floor) if flipped else (m, floor)
    bounds = [apply("<=", floor, inside), apply("<", inside, floor + 1), *ranges(problem, [floor])]
    *hypotheses, conclusion = (substitute(relation, {floor: named}) for relation in (*bounds, *relations))
    draft.follow_from(Statement(irredundant(hypotheses), (conclusion,)), {m: value})


def rounding(problem: Problem) -> Iterator[Script]:
    """Sharpen a hypothesis between integers: n < m gives n + 1 <= m."""
    for hypothesis in problem.given:
        if hypothesis.op in ("==", "!=") or len(hypothesis.variables) < 2:
            continue
        poly = problem.normal(slack(hypothesis))
        varying = {m: w for m, w in poly.items() if m}
        if varying and all(is_integer(monomial_term(m)) for m in varying):
            unit = abs(reduce(fmpq.gcd, varying.values()))
            level = -poly.get(UNIT, fmpq(0)) / unit
            least = fmpq(level.floor() + 1 if hypothesis.op in ("<", ">") else level.ceil())
            if least != level:
                whole = as_term(minus(scaled(varying, 1 / unit), constant(least)))
                yield partial(_round, hypothesis=hypothesis, whole=whole)
                return


def _round(draft: Draft, hypothesis: Term, whole: Term) -> None:
    rounded = draft.apply(Step("axiom", (whole,), "round"))[-1]
    rounded.given = (*draft.given_without(hypothesis), sign_fact(whole))


def whole_slack(problem: Problem) -> Iterator[Script]:
    """Between integers, n > -1 is enough for n >= 0."""
    weight, powers = problem.algebra.factor(problem.poly)
    tops = [
        atom for atom, e in powers.items() if e == 1 and is_integer(atom) and len(problem.box.bounds(atom).signs) > 1
    ]
    if not problem.strict and len(tops) == 1 and any(len(h.variables) > 1 for h in problem.given):
        whole = tops[0] if problem.direction(tops[0]) > 0 else -tops[0]
        form = multiple(weight, product_term(powers))
        yield lambda draft: finish_by_combining(_by_rounding(draft, whole, form), problem)
        if not all(map(is_algebraic, problem.given)):
            yield partial(_by_rounding, whole=whole, form=form)


def _by_rounding(draft: Draft, whole: Term, form: Term) -> Draft:
    proving, using = draft.claim(apply(">", whole, -1))
    using.apply(Step("axiom", (whole,), "round"))[-1].close_as(form)
    return proving


def few_values(problem: Problem) -> Iterator[Script]:
    """Go through the values of an integer combination that has only a few."""
    for hypothesis in problem.given:
        gap = slack(hypothesis)
        low, high = problem.box.bounds(gap)
        if is_integer(gap) and not (low[0] or high[0]) and 0 < high[1] - low[1] <= _FEW:
            yield partial(_peel, whole=gap - int(low[1].ceil()))
            return


def _peel(draft: Draft, whole: Term) -> None:
    least, _ = draft.split(apply("<=", whole, 0))
    least.have(apply("==", whole, 0), as_given=True)


def first_value(problem: Problem) -> Iterator[Script]:
    """Treat an integer's least value apart from the rest."""
    for n in problem.variables:
        for edge in problem.edges(n)[:2] if n.op == "int" else ():
            attained = is_integer(edge.place) and not edge.strict and 0 in problem.evidence.signs(n - edge.place)
            if attained and (problem.effort or problem.evidence.vanishes(substitute(problem.term, {n: edge.place}))):
                yield partial(Draft.split, relation=apply("<=", *(n, edge.place)[:: edge.side]))


def induction(problem: Problem) -> Iterator[Script]:
    """Induct on an integer from its least value, where the slack, or its ratio to a term of it, seems to grow."""
    for n in problem.variables:
        for edge in problem.edges(n)[:2] if n.op == "int" else ():
            if edge.side < 0 or not is_integer(edge.place) or edge.strict:
                continue
            following = substitute(problem.term, {n: n + 1})
            for ratio in _growth_ratios(problem, n):
                gain = as_term(problem.normal(following - ratio * problem.term))
                if problem.evidence.allows(sign_fact(gain)) and problem.evidence.is_defined(gain):
                    yield partial(_induct, claim=problem.claim_of(problem.term), n=n, first=edge.place, ratio=ratio)


def _growth_ratios(problem: Problem, n: Term) -> list[Term]:
    sizes = [monomial_term(m) for m in problem.poly if any(a.op == "exp" and n in a.variables for a, _ in m)]
    ratios = [
        as_term(problem.normal(substitute(size, {n: n + 1}) / size))
        for size in sizes[:2]
        if 0 not in problem.box.bounds(size).signs
    ]
    return list(dict.fromkeys([*ratios, number(1)]))


def _induct(draft: Draft, claim: Term, n: Term, first: Term, ratio: Term) -> None:
    m = draft.fresh(n.name, integer=True)
    at_m, ratio = substitute(claim, {n: m}), substitute(ratio, {n: m})
    *_, stepping, using = draft.apply(Step("induction", (at_m, m, first, n)))
    stepping.given = stepping.given_without(at_m)
    gain = as_term(stepping.goal.context.algebra.normal(slack(stepping.goal.relation) - ratio * slack(at_m)))
    stepping.have(sign_fact(ratio, strict=True), sign_fact(gain)).close_as(sum_of(gain, ratio * slack(at_m)))
    using.close_as(slack(claim))
