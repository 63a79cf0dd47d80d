"""Hypothesis strategies for exact points of a domain: on its edges, near them, and log-uniformly far from them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import arb
from hypothesis import reject, strategies
from hypothesis.strategies import DrawFn, SearchStrategy

from symbounds.kernel.errors import InputError, UndecidedError
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.terms import ZERO, Statement, Term, number, substitute
from symbounds.sampling.charts import Chart, boundaries, charts
from symbounds.support.rationals import as_fraction

REAL_REACH = 300  # powers of ten, either way
INTEGER_REACH = 30
MAX_BITS = 8192  # a sign that needs more precision than this counts as undecided
_EDGE_BITS = 256
_FARTHEST_EDGE = arb(2) ** 30_000


class Edge(NamedTuple):
    """A place where a relation may change: a rational at or very near it, and the place itself."""

    near: Fraction
    exact: Term


def _scaled(lowest: int, highest: int) -> SearchStrategy[Fraction]:
    digits, power = strategies.integers(1, 99), strategies.integers(lowest, highest)
    return strategies.builds(lambda power, digits: digits * Fraction(10) ** power, power, digits)


# Distances from an edge, in ever wider regimes. Hypothesis shrinks towards the earlier ones.
_DISTANCES = {
    "int": (strategies.integers(0, 3).map(Fraction), _scaled(0, 0), _scaled(0, 6), _scaled(0, INTEGER_REACH)),
    "real": (strategies.integers(0, 3).map(Fraction), _scaled(-2, 0), _scaled(-9, 6), _scaled(-REAL_REACH, REAL_REACH)),
}
_SHARES = strategies.integers(-49, 49).map(lambda step: Fraction(50 + step, 100))


def points(statement: Statement) -> SearchStrategy[dict[Term, Term]]:
    """Values for a statement's variables. Each is drawn inside the hypotheses on it and on those drawn before."""
    pieces = charts(statement.hypotheses, statement.variables)
    return strategies.one_of([_chart_points(chart) for chart in pieces])


@strategies.composite
def _chart_points(draw: DrawFn, chart: Chart) -> dict[Term, Term]:
    # Half of the points keep every coordinate moderate, or few would when there are several.
    regimes = draw(strategies.sampled_from((2, 2, 3, 4)))
    point: dict[Term, Term] = {}
    for name, active in _plan(chart.free, chart.hypotheses):
        distance = draw(_DISTANCES[name.op][draw(strategies.integers(0, regimes - 1))])
        for value in _candidates(draw, name, distance, edges(active, name, point) or [Edge(Fraction(0), ZERO)]):
            if all_hold(active, point | {name: value}):
                point[name] = value
                break
        else:
            reject()
    return point | {name: simplest(term, point) for name, term in chart.solved.items()}


@lru_cache(maxsize=64)
def _plan(free: tuple[Term, ...], hypotheses: tuple[Term, ...]) -> list[tuple[Term, list[Term]]]:
    """The variables in the order of drawing, each with the hypotheses that it completes.

    In ``d <= N/t``, some d suits any N and t but not the reverse, so a variable waits for those that bound it.
    """
    bounded_by: dict[Term, set[Term]] = {name: set() for name in free}
    for relation in hypotheses:
        alone = [side for side in relation.args if side in bounded_by]
        if len(alone) == 1:  # in t <= N, either may come first
            bounded_by[alone[0]] |= relation.variables - {alone[0]}
    plan, drawn = [], set[Term]()
    while waiting := [name for name in free if name not in drawn]:
        name = min(waiting, key=lambda name: (len(bounded_by[name] - drawn), name.op != "int", name.name))
        plan.append((name, [relation for relation in hypotheses if relation.variables - drawn == {name}]))
        drawn.add(name)
    return plan


def _candidates(draw: DrawFn, name: Term, distance: Fraction, places: list[Edge]) -> Iterator[Term]:
    """The value drawn, then the nearest things to it, in case that one is outside the domain."""
    several = len(places) > 1
    first, share = (draw(strategies.integers(0, len(places) - 1)), draw(_SHARES)) if several else (0, Fraction(0))
    heading = -1 if draw(strategies.booleans()) else 1
    for step in (distance, Fraction(1), Fraction(0)):
        for index in [*range(first, len(places)), *range(first)]:
            start = places[index].near
            for sign in (heading, -heading):
                room = abs(places[index + sign].near - start) if 0 <= index + sign < len(places) else None
                value = start + sign * (step if room is None or step < room else room * share)
                if name.op == "int":
                    yield number(math.ceil(value) if sign > 0 else math.floor(value))
                else:
                    yield number(value) if step else places[index].exact


def edges(relations: Iterable[Term], name: Term, point: Mapping[Term, Term]) -> list[Edge]:
    """The values of one variable, in order, at which the relations are seen to change, given the other variables."""
    found = {}
    for root in boundaries(relations, name):
        with suppress(InputError, UndecidedError):
            value = evaluate(root, point, _EDGE_BITS)
            size = abs(arb(value).mid())
            if size == 0 or 1 / _FARTHEST_EDGE < size < _FARTHEST_EDGE:
                ratio = value.mid().fmpq() if isinstance(value, arb) else value
                found[as_fraction(ratio)] = number(ratio) if ratio is value else substitute(root, point)
    return [Edge(*pair) for pair in sorted(found.items())]


def simplest(term: Term, point: Mapping[Term, Term]) -> Term:
    """A term at a point: a number if it is seen to be rational."""
    with suppress(InputError, UndecidedError):
        if not isinstance(value := evaluate(term, point, _EDGE_BITS), arb):
            return number(value)
    return substitute(term, point)


def all_hold(relations: Sequence[Term], point: Mapping[Term, Term]) -> bool:
    """Whether the relations are all shown to be defined and true."""
    try:
        return all(holds(relation, point, max_bits=MAX_BITS) for relation in relations)
    except (InputError, UndecidedError):
        return False
