"""The tactics, and the order in which the search tries them.

A tactic looks at a problem and yields scripts. A script takes kernel steps, and leaves the rest to the search.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from symbounds.export.forms import multiple
from symbounds.export.tree import Script
from symbounds.kernel.polynomials import product_term
from symbounds.kernel.terms import subterms
from symbounds.prover.problems import Problem, by_power, is_algebraic
from symbounds.prover.tactics import (
    cases,
    combining,
    expanding,
    factoring,
    generalising,
    integers,
    inverting,
    monotonicity,
    relaxing,
    restating,
    subdividing,
)
from symbounds.prover.tactics.analysis import convexity, increments, pieces, taylor, trigonometry
from symbounds.prover.tactics.polynomials import (
    blocks,
    differences,
    homogenising,
    radicals,
    separating,
    squares,
    tangents,
)
from symbounds.support.messages import unknown_name

Tactic: TypeAlias = Callable[[Problem], Iterator[Script]]

# These lose nothing, so the first that applies is kept. The first group needs no sample points.
NORMALISING: tuple[Tactic, ...] = (
    subdividing.precision,
    restating.equals,
    combining.linear,
    integers.rounding,
    restating.focus,
)
REDUCING: tuple[Tactic, ...] = (
    cases.null_factor,
    restating.equation,
    cases.unequal,
    pieces.even_sizes,
    cases.opposed_branches,
    combining.triangle,
    cases.branches,
)

_EVIDENT = (factoring.factors, expanding.expansion, factoring.dominant_term, restating.solve_hypothesis)
_FLOORS = (subdividing.few_pieces, integers.floors)
_ONE_VARIABLE = (
    *_EVIDENT,
    inverting.exponentials,
    subdividing.few_pieces,
    trigonometry.pythagoras,
    relaxing.stirling,
    increments.recurrence,
    pieces.mirror,
    taylor.taylor,
    blocks.centred_forms,
    subdividing.touching_point,
    monotonicity.simple_monotone,
    subdividing.many_pieces,
    subdividing.end_piece,
    taylor.taylor_end,
    pieces.tail,
    monotonicity.monotone,
    trigonometry.envelopes,
    inverting.roots_squared,
    inverting.logarithms,
    factoring.termwise,
    generalising.abstract,
    integers.induction,
    integers.first_value,
    cases.boundary,
    restating.contrapose,
)
_SEVERAL_VARIABLES = (
    *_EVIDENT,
    cases.hidden_branches,
    integers.few_values,
    separating.paired_factors,
    inverting.exponentials,
    trigonometry.pythagoras,
    factoring.separate,
    restating.forget,
    convexity.jensen,
    convexity.stationary,
    trigonometry.envelopes,
    generalising.abstract,
    factoring.drop_term,
    taylor.taylor,
    convexity.chord,
    increments.mean_value,
    relaxing.stirling,
    taylor.taylor_polynomial,
    taylor.critical_points,
    monotonicity.monotone,
    inverting.logarithms,
    combining.products,
    factoring.termwise,
    combining.comparisons,
    separating.partition,
    tangents.tangents,
    monotonicity.concave,
    generalising.change_variable,
    factoring.square,
    inverting.roots_squared,
    integers.whole_slack,
    integers.floors,
    cases.order,
    subdividing.many_pieces,
    integers.induction,
    integers.first_value,
    restating.contrapose,
    cases.boundary,
)
_ALGEBRAIC = (
    *_EVIDENT,
    combining.products,
    blocks.centred_forms,
    differences.differences,
    integers.whole_slack,
    cases.hidden_branches,
    integers.few_values,
    restating.forget,
    factoring.separate,
    factoring.square,
    inverting.roots_squared,
    squares.sum_of_squares,
    radicals.holder,
    cases.diagonal,
)
# Long polynomials, and sums of several roots, are beyond the linear programmes, which are slow to find that out.
_LONG = (
    blocks.centred_forms,
    separating.paired_factors,
    factoring.factors,
    differences.differences,
    separating.partition,
    squares.sum_of_squares,
)
_RADICALS = (
    separating.paired_factors,
    differences.differences,
    separating.partition,
    radicals.holder,
    radicals.root_tangents,
    homogenising.rescale,
    squares.sum_of_squares,
)
_ON_EQUATIONS = (
    combining.linear,
    separating.paired_factors,
    differences.differences,
    tangents.tangents,
    separating.partition,
    homogenising.homogenise,
    squares.sum_of_squares,
)
_ON_EXTREMA = (combining.linear, separating.extremum)
_POLYNOMIAL = [_LONG, _RADICALS, _ON_EQUATIONS, _ON_EXTREMA]
_POWERS = (*_EVIDENT, inverting.plain_logarithms)
_CONSTANT = (inverting.roots_squared, combining.products)
_ALGEBRA_ALONE = (combining.linear, combining.triangle, combining.products, expanding.expansion)
_NO_POINTS = (combining.products, cases.hidden_branches, integers.floors, integers.few_values, restating.contrapose)

TACTICS = {
    tactic.__name__: tactic
    for group in (NORMALISING, REDUCING, _FLOORS, _POWERS, _ALGEBRAIC, _ONE_VARIABLE, _SEVERAL_VARIABLES, *_POLYNOMIAL)
    for tactic in group
}


def named(name: str) -> Tactic:
    if name not in TACTICS:
        raise unknown_name("tactic", name, TACTICS)
    return TACTICS[name]


def without_samples(problem: Problem) -> tuple[Tactic, ...]:
    """Many small goals are products of factors with evident signs. Drawing points would be most of their cost."""
    if problem.relation.op in ("==", "!=") or not 1 < len(problem.poly) <= 12 or problem.algebra.is_zero(problem.poly):
        return ()
    weight, powers = problem.algebra.factor(problem.poly)
    signs = problem.box.bounds(multiple(weight, product_term(powers))).signs
    nonzero = all(0 not in problem.box.bounds(atom).signs for atom, exponent in powers.items() if exponent < 0)
    return (factoring.factors,) if nonzero and signs <= ({1} if problem.strict else {0, 1}) else ()


def seems_false(problem: Problem) -> bool:
    # Points only come near an equality, so they can't be held against the goal.
    exact = all(hypothesis.op != "==" for hypothesis in problem.given)
    return (
        exact
        and not problem.evidence.allows(problem.relation)
        and bool(problem.evidence.variables or not problem.given)
    )


def openings(problem: Problem) -> tuple[Tactic, ...]:
    """Tactics to try before solving an equation, or splitting on a min or a max, hides the goal's symmetry."""
    variables = problem.relation.variables
    if len(variables) < 2 or problem.relation.op in ("==", "!=") or any(x.op == "int" for x in variables):
        return ()
    if any(part.op in ("min", "max") for part in subterms(problem.relation)):
        return _ON_EXTREMA if len(variables) > 2 and problem.term.size > 60 else ()
    equations = [h for h in problem.given if h.op == "=="]
    is_definition = any(len(h.variables) < 2 or any(side.name for side in h.args) for h in equations)
    return _ON_EQUATIONS if equations and not is_definition else ()


def _algebraic_choices(problem: Problem) -> tuple[Tactic, ...]:
    if problem.is_univariate:
        return (*_EVIDENT, blocks.centred_forms, inverting.roots_squared)
    roots = {atom for monomial in problem.poly for atom, exponent in monomial if exponent.denominator > 1}
    varying = [atom for atom in roots if atom.variables]
    is_sum_of_roots = len(varying) > 2 or (len(varying) == 2 and all(atom.args for atom in varying))
    if (is_sum_of_roots and len(problem.variables) > 2) or (roots and not varying):
        return (*_RADICALS, *_ALGEBRAIC)
    if roots and len(problem.variables) == 2:  # squaring twice is much quicker than a semidefinite programme
        return (*_EVIDENT, inverting.roots_squared, *_ALGEBRAIC)
    is_long = len(problem.variables) > 2 and problem.term.size > 40 and all(x.op == "real" for x in problem.variables)
    return (*_LONG, *_ALGEBRAIC) if is_long else _ALGEBRAIC


def is_hopeless(tactic: Tactic, problem: Problem) -> bool:
    """Whether the samples show that a costly tactic can't succeed. They are not drawn for a short goal's sake."""
    has_bystanders = any(h.variables - problem.relation.variables for h in problem.given)
    cheap = tactic is combining.linear and (not problem.is_constrained or problem.relation.size < 20 or has_bystanders)
    return tactic in _ALGEBRA_ALONE and not cheap and problem.relation.op not in ("==", "!=") and problem.needs_calculus


def _is_lone_exponential(problem: Problem) -> bool:
    """Whether one exponential of a product stands among plain ones, so that no derivative would remove it."""
    odd = [atom for atom in problem.atoms if atom.args and not (atom.op == "exp" and atom.args[0].name)]
    return len(odd) == 1 < len(odd[0].variables) and len(problem.atoms) > 1 and all(atom.args for atom in problem.atoms)


def choices(problem: Problem) -> tuple[Tactic, ...]:
    """The tactics that may turn out wrong, the most promising for this problem first."""
    if not problem.evidence.variables:
        return _CONSTANT
    if not problem.evidence.points or not problem.variables:
        return _NO_POINTS
    general = _ONE_VARIABLE if problem.is_univariate else _SEVERAL_VARIABLES
    first: tuple[Tactic, ...] = ()
    if any(part.op == "floor" and part.variables for part in subterms(problem.term)):
        first = _FLOORS
    elif is_algebraic(problem.term):
        first = _algebraic_choices(problem)
    elif any(
        atom.op == "add" and not is_algebraic(atom) and max(by_power(problem.poly, atom)) > 0 for atom in problem.atoms
    ):
        first = (*_EVIDENT, inverting.roots_squared)
    elif any(atom.op == "exp" and atom.args[0].size > 1 for atom in problem.atoms):
        first = (*_POWERS, inverting.logarithms) if _is_lone_exponential(problem) else _POWERS
    if any(len(hypothesis.variables) > 1 for hypothesis in problem.given):
        first = (*first, *_EVIDENT, combining.products)
    if not problem.is_univariate and not is_algebraic(problem.term) and problem.term.size > 30:
        first = (convexity.jensen, convexity.chord, *first)  # before clearing denominators spoils the shape
    return tuple(dict.fromkeys((*first, *general)))
