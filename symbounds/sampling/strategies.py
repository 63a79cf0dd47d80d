"""Hypothesis strategies for exact points of a domain: on its edges, near them, and log-uniformly far from them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import arb
from hypothesis import reject, strategies
from hypothesis.strategies import DrawFn, SearchStrategy

from symbounds.kernel.errors import InputError, UndecidedError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import ZERO, Statement, Term, number, substitute
from symbounds.sampling.charts import Chart, boundaries, charts
from symbounds.sampling.deciding import MAX_BITS as MAX_BITS
from symbounds.sampling.deciding import all_hold as all_hold
from symbounds.support.rationals import as_fraction

REAL_REACH = 300  # powers of ten, either way
INTEGER_REACH = 30
_EDGE_BITS = 256
_FARTHEST_EDGE = arb(2) ** 30_000


class Edge(NamedTuple):
    """A place where a relation may change: a rational at or very near it, and the place itself."""

    near: Fraction
    exact: Term


# Distances from an edge, in ever wider regimes: after 0 to 3, two digits times a power of ten in each of these ranges.
# Hypothesis shrinks towards the earlier ones. Only plain integers are drawn, since every wrapper costs as much again.
_POWERS = {"int": ((0, 0), (0, 6), (0, INTEGER_REACH)), "real": ((-2, 0), (-9, 6), (-REAL_REACH, REAL_REACH))}
_integers = lru_cache(maxsize=None)(strategies.integers)
_BOOLEANS, _REGIMES = strategies.booleans(), strategies.sampled_from((2, 2, 3, 4))


def _distance(draw: DrawFn, name: Term, regimes: int) -> Fraction:
    if not (regime := draw(_integers(0, regimes - 1))):
        return Fraction(draw(_integers(0, 3)))
    power = draw(_integers(*_POWERS[name.op][regime - 1]))
    return draw(_integers(1, 99)) * Fraction(10) ** power


def points(statement: Statement) -> SearchStrategy[dict[Term, Term]]:
    """Values for a statement's variables. Each is drawn inside the hypotheses on it and on those drawn before."""
    pieces = charts(statement.hypotheses, statement.variables)
    return strategies.one_of([_chart_points(chart) for chart in pieces])


@strategies.composite
def _chart_points(draw: DrawFn, chart: Chart) -> dict[Term, Term]:
    # Half of the points keep every coordinate moderate, or few would when there are several.
    regimes = draw(_REGIMES)
    point: dict[Term, Term] = {}
    for name, active in _plan(chart.free, chart.hypotheses):
        distance = _distance(draw, name, regimes)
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
    first = draw(_integers(0, len(places) - 1)) if several else 0
    share = Fraction(50 + draw(_integers(-49, 49)), 100) if several else Fraction(0)
    heading = -1 if draw(_BOOLEANS) else 1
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
