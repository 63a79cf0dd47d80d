"""Where claims tend to fail: at simple points, and at the places that their own parts single out."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations, islice, pairwise

from flint import fmpq

from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions
from symbounds.kernel.terms import ONE, RELATIONS, ZERO, Term, apply, difference, is_integer, number, subterms, variable
from symbounds.numerics.floats import compile_float, to_float
from symbounds.sampling.charts import Chart, boundaries
from symbounds.sampling.probe import Point
from symbounds.sampling.simple_numbers import (
    MAX_WITNESS_DIGITS,
    approximate,
    exponent_of,
    roundings,
    simple_numbers,
    simple_points,
)


def simple_grid(chart: Chart, count: int) -> Iterator[Point]:
    """The simplest points that each variable's own hypotheses seem to allow."""
    length = math.ceil(count ** (1 / max(1, len(chart.free)))) + 1
    return islice(simple_points([list(islice(_simple_values(chart, name), length)) for name in chart.free]), count)


def _simple_values(chart: Chart, name: Term) -> Iterator[fmpq]:
    """Small numbers, then round ones near the edges, which is all there are in a far or a narrow range."""
    tests = [(compile_float(difference(term), [name]), RELATIONS[term.op]) for term in chart.own_hypotheses(name)]
    for value in simple_numbers(name.op == "int"):
        near = to_float(value)
        if all((0 if abs(gap := test(near)) < 1e-13 else math.copysign(1, gap)) in signs for test, signs in tests):
            yield value
    ends = edges(chart, name)
    values = [(low + high) / 2 for low, high in pairwise(ends)]
    values += [near for end in ends for near in (end, end + 1, end - 1, 2 * end, end / 2, 10 * end)]
    yield from (fmpq(value.ceil()) if name.op == "int" else value for value in values or [fmpq(1)])


def edges(chart: Chart, name: Term) -> list[fmpq]:
    """The ends of a variable's range as its own hypotheses give them, or rationals very near."""
    found = (approximate(root, {}, 256) for root in boundaries(chart.own_hypotheses(name), name))
    return sorted({end[0] for end in found if end is not None})


def just_inside(hypothesis: Term, depth: int) -> Term:
    """A term that vanishes on the edge that a hypothesis makes or, where the edge is left out, next to it."""
    gap, signs = difference(hypothesis), RELATIONS[hypothesis.op]
    return gap if 0 in signs else gap - fmpq(max(signs), 10**depth)


def guards(relation: Term) -> list[Term]:
    """Relations that hold wherever the parts of a relation have values."""
    found: list[Term] = []
    anywhere = Context()
    for part in subterms(relation):
        if part.op == "div":
            found.append(apply("!=", part.args[1], 0))
        elif part.op == "pow":
            base, exponent = part.args
            positive = exponent.op == "num" and exponent.value >= 0
            found += [] if is_integer(exponent) else [apply(">=", base, 0)]
            found += [] if positive else [apply("!=", base, 0)]
        else:
            found += conditions(part, anywhere)
    return [guard for guard in dict.fromkeys(found) if guard.variables]


def seams(chart: Chart, relation: Term) -> list[Term]:
    """Terms that vanish at the edges of the domain, and where the relation has a corner or a jump."""
    found = [difference(hypothesis) for hypothesis in chart.hypotheses]
    for part in subterms(*relation.args, *chart.solved.values()):
        if part.op in ("abs", "sqrt"):
            found.append(part.args[0])
        elif part.op in ("min", "max") or part.op in RELATIONS:
            found.append(part.args[0] - part.args[1])
        elif part.op in ("floor", "ceil"):
            found += [part.args[0] - whole for whole in (1, 0, 2, -1, 3)]
    return [term for term in dict.fromkeys(found) if term.variables]


def meeting_places(chart: Chart, relation: Term) -> list[Term]:
    """Terms that vanish where sides often touch: on diagonals and axes, and where a sum is 0 or a logarithm is."""
    parts = list(subterms(*relation.args))
    found = [first - second for first, second in combinations(chart.free, 2)]
    found += [part.args[0] - ONE for part in parts if part.op in ("log", "pow")]
    found += [part for part in parts if part.op in ("add", "real") and part not in relation.args]
    return [term for term in dict.fromkeys(found) if term.variables]


def landmarks(chart: Chart, relation: Term) -> list[Term]:
    """Terms that vanish where the sides may be equal, or a variable is one of the relation's constants."""
    parts = subterms(*relation.args, *chart.hypotheses)
    constants = [part for part in parts if not part.variables and part.op not in RELATIONS and part is not ZERO]
    found = [difference(relation), *relation.args, *meeting_places(chart, relation)]
    found += [
        name - value for constant in constants[:12] for value in (constant, ONE / constant) for name in chart.free
    ]
    return [term for term in dict.fromkeys(found) if term.variables]


def beside(value: fmpq, integer: bool, depths: tuple[int, ...]) -> Iterator[fmpq]:
    """Values on both sides of one, at each depth in decimal places."""
    if integer:
        yield from (fmpq(whole) for whole in range(int(value.ceil()) - 1, int(value.floor()) + 2))
        return
    for depth in depths:
        step = fmpq(10) ** (min(0, exponent_of(value)) - depth)
        centre = value if value.height_bits() < 200 else roundings(value, max(0, exponent_of(value)) + depth + 2)[0]
        yield from (centre + step, centre - step)


def far_charts(chart: Chart, name: Term, edge: fmpq) -> Iterator[Chart]:
    """Charts whose last variable is an exponent, which takes another one far out or very near an edge."""
    k = variable(f"exponent of {name.name}", integer=True)
    ten, tower = number(10), apply("exp", apply("exp", k))
    forms = [(ten**k, MAX_WITNESS_DIGITS - 100, ZERO)]
    if name.op == "real":
        forms = [(ten**k, 10**9, ZERO), (tower, 1200, ZERO), (apply("exp", tower), 7, ZERO)]
        forms += [(ten**-k, 10**9, ZERO), (apply("exp", -apply("exp", k)), 1200, ZERO)]
        forms += [(ten**-k, 2000, number(edge))] if edge != 0 else []
    for form, top, origin in forms:
        wider = Chart((*chart.free, k), (*chart.hypotheses, apply(">=", k, 1), apply("<=", k, top)), chart.solved)
        for signed in (form, -form):
            yield wider.with_solution(name, signed if origin is ZERO else origin + signed)
