"""The tactics, and the order in which the search tries them.

A tactic looks at a problem and yields scripts. A script takes kernel steps, and leaves the rest to the search.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from symbounds.kernel.terms import subterms
from symbounds.prover import cases, combining, factoring, integers, monotonicity, relaxing, restating, subdividing
from symbounds.prover.drafts import Script
from symbounds.prover.problems import Problem
from symbounds.syntax.names import unknown_name

Tactic: TypeAlias = Callable[[Problem], Iterator[Script]]

# These lose nothing, so the first that applies is kept. The first group needs no sample points.
TIDYING: tuple[Tactic, ...] = (restating.equals, combining.linear, restating.focus, integers.rounding)
REDUCING: tuple[Tactic, ...] = (subdividing.precision, cases.branches, cases.unequal, restating.equation)

_FLOORS = (subdividing.few_pieces, integers.floors)
_ONE_VARIABLE = (
    factoring.factors,
    factoring.expansion,
    factoring.dominant_term,
    factoring.exponentials,
    subdividing.few_pieces,
    factoring.roots_squared,
    relaxing.stirling,
    subdividing.touching_point,
    monotonicity.monotone,
    factoring.logarithms,
    subdividing.many_pieces,
    subdividing.end_piece,
    restating.abstract,
    integers.induction,
    integers.first_value,
    cases.boundary,
    restating.contrapose,
)
_SEVERAL_VARIABLES = (
    factoring.factors,
    factoring.expansion,
    factoring.dominant_term,
    combining.products,
    cases.hidden_branches,
    integers.few_values,
    factoring.exponentials,
    factoring.separate,
    restating.forget,
    restating.abstract,
    factoring.square,
    factoring.roots_squared,
    relaxing.stirling,
    monotonicity.monotone,
    factoring.logarithms,
    combining.comparisons,
    monotonicity.concave,
    restating.change_variable,
    integers.floors,
    cases.order,
    monotonicity.nearer_bound,
    subdividing.many_pieces,
    integers.induction,
    integers.first_value,
    restating.contrapose,
    cases.boundary,
)
_NO_POINTS = (combining.products, cases.hidden_branches, integers.floors, integers.few_values, restating.contrapose)

TACTICS = {
    tactic.__name__: tactic
    for group in (TIDYING, REDUCING, _FLOORS, (factoring.plain_logarithms,), _ONE_VARIABLE, _SEVERAL_VARIABLES)
    for tactic in group
}


def named(name: str) -> Tactic:
    if name not in TACTICS:
        raise unknown_name("tactic", name, TACTICS)
    return TACTICS[name]


def seems_false(problem: Problem) -> bool:
    # Points only come near an equality, so they can't be held against the goal.
    exact = all(hypothesis.op != "==" for hypothesis in problem.given)
    return (
        exact
        and not problem.evidence.allows(problem.relation)
        and bool(problem.evidence.variables or not problem.given)
    )


def choices(problem: Problem) -> tuple[Tactic, ...]:
    """The tactics that may turn out wrong, the most promising for this problem first."""
    if not problem.evidence.points or not problem.variables:
        return _NO_POINTS
    general = _ONE_VARIABLE if problem.is_univariate else _SEVERAL_VARIABLES
    first: tuple[Tactic, ...] = ()
    if any(part.op == "floor" and part.variables for part in subterms(problem.term)):
        first = _FLOORS
    elif any(atom.op == "exp" and atom.args[0].size > 1 for atom in problem.atoms):
        first = (*general[:3], factoring.plain_logarithms)
    return tuple(dict.fromkeys((*first, *general)))
