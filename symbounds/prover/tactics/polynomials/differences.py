"""Successive difference substitution (Yang): order the coordinates of a cone until no coefficient is negative."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from flint import fmpq, fmpq_mpoly

from symbounds.export.forms import product_of, sign_fact, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.terms import ZERO, Statement, Term, number, substitute, variable
from symbounds.prover.problems import Problem
from symbounds.prover.tactics.polynomials.orderings import in_order, least_cases, open_lemma, symmetries
from symbounds.prover.tactics.polynomials.squares import sum_of_squares
from symbounds.prover.tactics.polynomials.systems import Chart, System, coefficients, power_term, written
from symbounds.prover.tactics.polynomials.touching import inner_zero

_MAX_COORDINATES = 6
_MAX_ROUNDS = 5
_WORK = 40_000  # monomials times their degree, in all the cases together, at the least effort
_WORTH_A_LEMMA = 200  # below this many, mirrored cases cost less than the appeal to symmetry
_WORTH_SQUARES = 1000  # above this many, a sum of squares is likely to be the shorter proof
_WORTH_NESTING = 24


@dataclass
class _Case:
    """A form in coordinates that are first multiplied by ``scales``. It has a case for each of ``compared``."""

    poly: fmpq_mpoly
    scales: Sequence[fmpq]
    compared: Sequence[int] = ()
    cases: list[_Case] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(case.size for case in self.cases) or len(self.poly)


class _Planner:
    def __init__(self, work: int, tick: Callable[[], None], *, weighted: bool) -> None:
        self._work, self._tick, self._weighted = work, tick, weighted
        self.is_false = False

    def plan(self, poly: fmpq_mpoly, scales: Sequence[fmpq], compared: Sequence[int], rounds: int) -> _Case | None:
        """Subtract the least coordinate from the others, and go on with those. A new round starts with them all."""
        case, gens = _Case(poly, scales), poly.context().gens()
        if min(poly.coeffs(), default=fmpq(0)) >= 0:
            self._work -= len(poly) * (2 + int(poly.total_degree()))
            return case if self._work >= 0 else None
        self._tick()
        corners = [[int(j == k) for j in range(len(gens))] for k in range(len(gens))]
        self.is_false = any(poly(*point) < 0 for point in (*corners, [1] * len(gens)))
        if self.is_false or rounds == 0:
            return None
        case.compared = compared
        for least in compared:
            rest = [k for k in compared if k != least]
            # With weights, each round is the barycentric subdivision, whose pieces shrink.
            weight = fmpq(len(compared) if self._weighted else 1)
            base = gens[least] / weight
            moved = poly.compose(*(base if k == least else g + base if k in rest else g for k, g in enumerate(gens)))
            weights = [weight if k == least else fmpq(1) for k in range(len(gens))]
            following = (rest, rounds) if len(rest) > 1 else (range(len(gens)), rounds - 1)
            if (inner := self.plan(moved, weights, *following)) is None:
                return None
            case.cases.append(inner)
        return case


def differences(problem: Problem) -> Iterator[Script]:
    """Clear denominators, make the domain a cone, and substitute differences of its coordinates."""
    system = System(problem)
    for cone in system.cones():
        margin = cone.margin() if problem.strict else cone.target * 0
        if margin is None or len(cone.coordinates) > _MAX_COORDINATES:
            continue
        if (plan := _planned(cone.target - margin, problem)) is not None:
            if plan.size > _WORTH_SQUARES:
                yield from sum_of_squares(problem)
            yield partial(_prove, problem=problem, system=system, cone=cone, plan=plan, margin=margin)
            return


def _planned(poly: fmpq_mpoly, problem: Problem) -> _Case | None:
    gens = poly.context().gens()
    centre = inner_zero(poly) or [fmpq(1)] * len(gens)
    poly = poly.compose(*(gen * place for gen, place in zip(gens, centre, strict=True)))
    work = _WORK * min(1 + problem.effort, 3) * len(symmetries(poly))
    for weighted in (False, True):
        planner = _Planner(work, problem.check_time, weighted=weighted)
        plan = planner.plan(poly, [1 / place for place in centre], range(len(gens)), _MAX_ROUNDS)
        if plan is not None or planner.is_false:
            return plan
    return None


def _prove(draft: Draft, problem: Problem, system: System, cone: Chart, plan: _Case, margin: fmpq_mpoly) -> None:
    draft = draft.have(*system.needs)
    values = [
        term if scale == 1 else number(scale) * term for term, scale in zip(cone.coordinates, plan.scales, strict=True)
    ]
    if not plan.cases:
        shown = written(plan.poly, values)
    else:
        taken = {term.name for term in values}
        spare = (variable(name) for name in "uvwxyzpqrstab" if name not in taken)
        names = [term if term.op == "real" else next(spare) for term in values]
        form, instance = written(plan.poly, names), dict(zip(names, values, strict=True))
        proving, _, draft = open_lemma(draft, Statement(tuple(map(sign_fact, names)), (sign_fact(form),)), instance)
        if plan.size > _WORTH_A_LEMMA:
            proving = in_order(proving, names, symmetries(plan.poly))
        _by_cases(proving, plan, list(plan.poly.context().gens()), names, problem)
        shown = substitute(form, instance)
    system.close(draft, shown if margin.is_zero() else sum_of(shown, written(margin, cone.coordinates)))


def _by_cases(draft: Draft, plan: _Case, forms: list[fmpq_mpoly], names: list[Term], problem: Problem) -> None:
    """``forms`` gives the plan's coordinates in the named variables."""
    problem.check_time()
    terms = [written(form, names) for form in forms]
    if not plan.cases:
        is_long = len(plan.poly) > _WORTH_NESTING
        draft.close_as(_nested(coefficients(plan.poly), terms) if is_long else written(plan.poly, terms))
        return
    for case, place in least_cases(draft, [terms[k] for k in plan.compared]):
        least, inner = plan.compared[place], plan.cases[place]
        moved = [form - forms[least] if k in plan.compared and k != least else form for k, form in enumerate(forms)]
        _by_cases(case, inner, [form * scale for form, scale in zip(moved, inner.scales, strict=True)], names, problem)


def _nested(weights: dict[tuple[int, ...], fmpq], terms: Sequence[Term]) -> Term:
    """Horner's form, which the kernel multiplies out far sooner than a sum of products of powers."""
    if not terms:
        return number(weights[()])
    groups: dict[int, dict[tuple[int, ...], fmpq]] = {}
    for (first, *rest), weight in weights.items():
        groups.setdefault(first, {})[tuple(rest)] = weight
    form, above = ZERO, 0
    for power in sorted(groups, reverse=True):
        inner = _nested(groups[power], terms[1:])
        form = inner if form is ZERO else sum_of(inner, product_of(power_term(terms[0], above - power), form))
        above = power
    return product_of(power_term(terms[0], above), form)
