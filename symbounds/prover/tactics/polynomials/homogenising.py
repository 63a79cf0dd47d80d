"""Tactics that change the scale of the variables: to make a goal homogeneous, or its point of equality rational."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from symbounds.export.forms import sign_fact, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.contexts import Context
from symbounds.kernel.polynomials import Monomial, Poly, as_term, scaled
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import ONE, ZERO, Statement, Term, apply, difference, substitute
from symbounds.prover.problems import Problem, is_algebraic, sampled, variables_of
from symbounds.prover.tactics.polynomials.touching import landscape
from symbounds.prover.tactics.restating import irredundant


def homogenise(problem: Problem) -> Iterator[Script]:
    """Divide every variable by a term of degree 1 that an equation makes 1, and drop the equation.

    Under abc = 1 that term is a cube root, so the goal becomes one about the cube roots of the variables.
    """
    for equation in (h for h in problem.given if h.op == "==" and problem.term.variables <= h.variables):
        parts = _by_degree(problem, problem.normal(difference(equation)))
        if len(parts) != 2 or not is_algebraic(problem.term):
            continue
        low, high = sorted(parts)
        side = -1 if 1 not in problem.box.bounds(as_term(parts[high])).signs else 1
        above, below = as_term(scaled(parts[high], side)), as_term(scaled(parts[low], -side))
        ratio = above if below is ONE else above / below
        unit = ratio if high - low == 1 else ratio ** (1 / (high - low))
        kept = tuple(h for h in problem.given if len(_by_degree(problem, problem.normal(difference(h)))) == 1)
        signs = [apply(">", term, 0) for term in (above, below) if term.variables]
        firm = [x for x in variables_of([equation]) if _cannot_vanish(problem, equation, x)]
        kept = irredundant([*kept, *(sign_fact(x, strict=True) for x in firm)])
        hypotheses = (*kept, *(fact for fact in signs if not Context(*kept).shows(fact)))
        general = problem.relation
        if len(_by_degree(problem, problem.poly)) != 1:
            general = substitute(general, {x: x / unit for x in general.variables})
        if problem.box.bounds(below).signs == {1} and sampled(hypotheses, variables_of([equation])).allows(general):
            excess = problem.algebra.normal(above - below) == problem.normal(difference(equation))
            gap = difference(equation) if excess else -difference(equation)
            statement = Statement(hypotheses, (general,))
            yield partial(_instantiate, statement=statement, ratio=ratio, one=sum_of(gap / below, ONE), firm=firm)


def _cannot_vanish(problem: Problem, equation: Term, x: Term) -> bool:
    """Whether only the equation keeps a variable that is not negative from being zero."""
    is_product = len(problem.normal(difference(equation))) == 2
    return (
        is_product and problem.box.bounds(x).signs == {0, 1} and Context(substitute(equation, {x: ZERO})).box.is_empty
    )


def _instantiate(draft: Draft, statement: Statement, ratio: Term, one: Term, firm: list[Term]) -> None:
    """``one`` is evidently 1, and equals the ratio. The variables in ``firm`` are first shown to be positive."""
    for x in firm:
        draft, vanishing = draft.split(sign_fact(x, strict=True))
        vanishing.apply(Step("substitute", (x, ZERO)))[-1].close()
    draft = draft.lemma(statement, {})
    (general,) = statement.conclusions
    if general is draft.goal.relation:
        draft.close()
        return
    stand_in = apply("==", ratio, 1)
    proving, draft = draft.claim(stand_in)
    proving.apply(Step("identity", (one - 1,)))[-1].close()
    *_, draft = draft.apply(Step("substitute", (ratio, ONE)))
    draft.close_as(slack(substitute(general, {ratio: ONE})))


def _by_degree(problem: Problem, poly: Poly) -> dict[Fraction, Poly]:
    """The homogeneous parts of a normal form, or none if an atom has no degree."""
    parts: dict[Fraction, Poly] = {}
    for monomial, weight in poly.items():
        if (degree := _degree(problem, monomial)) is None:
            return {}
        parts.setdefault(degree, {})[monomial] = weight
    return parts


def _degree(problem: Problem, monomial: Monomial) -> Fraction | None:
    total = Fraction(0)
    for atom, exponent in monomial:
        if atom.op == "real":
            total += exponent
        elif atom.variables:
            inner = _by_degree(problem, problem.normal(atom)) if atom.op in ("add", "neg") else {}
            if len(inner) != 1:
                return None
            total += exponent * min(inner)
    return total


def rescale(problem: Problem) -> Iterator[Script]:
    """Where the sides touch at irrational values, measure the variables in those, so that the point is rational."""
    if not is_algebraic(problem.term) or any(x.op == "int" for x in problem.variables):
        return
    point = landscape(problem).touching_point(problem.term) or {}
    units = {x: value for x, value in point.items() if value.op == "pow"}
    if units and problem.algebra.is_zero(problem.normal(substitute(problem.term, point))):
        stretched = {x: unit * x for x, unit in units.items()}
        *hypotheses, general = (substitute(relation, stretched) for relation in (*problem.given, problem.relation))
        signs = [sign_fact(x, strict=0 not in s) for x in units if -1 not in (s := problem.box.bounds(x).signs)]
        statement = Statement(irredundant([*signs, *hypotheses]), (general,))
        yield partial(Draft.follow_from, statement=statement, values={x: x / unit for x, unit in units.items()})
