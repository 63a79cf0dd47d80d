"""Branch and bound for a polynomial on a block, by centred forms, and by moving to a face wherever it is monotone.

Roots and functions are coordinates too. A function of one variable is its Taylor polynomial plus a small coordinate.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from symbounds.export.forms import sign_fact, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.calculus import derivative, smoothed
from symbounds.kernel.polynomials import as_term, constant_value
from symbounds.kernel.terms import ZERO, Statement, Term, apply, number, substitute
from symbounds.prover.problems import Problem, is_algebraic
from symbounds.prover.tactics.polynomials.orderings import open_lemma
from symbounds.prover.tactics.polynomials.systems import System, coefficients, written
from symbounds.sampling.signs import simplest_between

Block = Sequence[tuple[fmpq, fmpq]]
_PIECES = 300
_FEW_TERMS = 5  # a shorter sum is left to methods whose proofs read better
_ORDERS = (3, 7, 11)  # odd, so that the remainder keeps its sign


class _Piece(NamedTuple):
    """With no ``parts`` it is closed. With one, it moves to the face ``place``. With two, it is cut there."""

    poly: fmpq_mpoly
    block: Block
    axis: int = 0
    place: fmpq = fmpq(0)
    parts: Sequence[_Piece] = ()


class _Expansion(NamedTuple):
    """A function is ``polynomial`` in its variable, plus from 0 to ``reach``, or from ``reach`` to 0."""

    polynomial: Term
    reach: fmpq
    lemmas: Sequence[Statement]
    spare: Term  # what the remainder falls short of its reach by, evidently not negative after the lemmas


def centred_forms(problem: Problem) -> Iterator[Script]:
    """Bound a polynomial on a block, cutting where its centred form is loosest."""
    if any(end[0] for x in problem.variables for end in problem.box.bounds(x)):
        return
    if len(problem.poly) < _FEW_TERMS or problem.evidence.signs(problem.term) != {1}:
        return
    system = System(problem)
    chart = system.affine()
    functions = [term for term in chart.coordinates if not is_algebraic(term)]
    for order in _ORDERS if functions else (0,):
        expansions = {term: _expanded(problem, term, order) for term in functions}
        if any(each is None or not term.variables <= set(chart.coordinates) for term, each in expansions.items()):
            return
        images, values, block = list(chart.target.context().gens()), list(chart.coordinates), []
        for k, term in enumerate(chart.coordinates):
            if (expansion := expansions.get(term)) is not None:
                (x,) = term.variables
                gen = chart.target.context().gen(chart.coordinates.index(x))
                images[k] += sum(
                    w * gen ** int(dict(m).get(x, 0)) for m, w in problem.normal(expansion.polynomial).items()
                )
                values[k] = term - expansion.polynomial
                block.append((min(fmpq(0), expansion.reach), max(fmpq(0), expansion.reach)))
            elif len(edges := problem.range_edges(term)) == 2:
                block.append((edges[0].place.value, edges[1].place.value))
            else:
                return
        planner = _Planner(_PIECES * min(1 + problem.effort, 4), problem.check_time)
        if (plan := planner.plan(chart.target.compose(*images), block)) is not None:
            used = {values[chart.coordinates.index(term)]: each for term, each in expansions.items() if each}
            yield partial(_prove, problem=problem, system=system, plan=plan, values=values, expansions=used)
            return


def _expanded(problem: Problem, function: Term, order: int) -> _Expansion | None:
    """Taylor's polynomial about the range's plainest point, if it is rational and the next derivative has a sign."""
    if len(function.variables) != 1 or function.size > 8:
        return None
    (x,) = function.variables
    edges = problem.range_edges(x)
    low, high = (edge.place.value for edge in edges)
    centre, rate, parts = simplest_between(low, high), smoothed(function, x), []
    for k in range(order + 1):
        if (value := constant_value(problem.normal(substitute(rate, {x: number(centre)})))) is None:
            return None
        parts.append(number(value / math.factorial(k)) * (x - centre) ** k if k else number(value))
        rate = as_term(problem.normal(derivative(rate, x)))
    bounds = problem.box.bounds(rate)
    if {-1, 1} <= bounds.signs or any(end[0] for end in bounds):
        return None
    side = -1 if -1 in bounds.signs else 1
    size = fmpq(side * (max(abs(end[1]) for end in bounds).floor() + 1), math.factorial(order + 1))
    polynomial = as_term(problem.normal(apply("add", *parts)))
    error, most = function - polynomial, number(size) * (x - centre if centre else x) ** (order + 1)
    domain, relation = tuple(edge.relation(x) for edge in edges), ">=" if side > 0 else "<="
    lemmas = [Statement(domain, (apply(relation, *sides),)) for sides in ((error, ZERO), (most, error))]
    reach = size * max(high - centre, centre - low) ** (order + 1)
    spare = sum_of(slack(lemmas[1].conclusions[0]), slack(apply(relation, reach, most)))
    return _Expansion(polynomial, reach, lemmas, spare)


def _centred(poly: fmpq_mpoly, block: Block) -> fmpq_mpoly:
    gens = poly.context().gens()
    return poly.compose(*(gen + (low + high) / 2 for gen, (low, high) in zip(gens, block, strict=True)))


def _enclosure(poly: fmpq_mpoly, block: Block) -> tuple[fmpq, list[fmpq]]:
    """A lower bound, and how much each coordinate has to do with its being low."""
    radii, least, blame = [(high - low) / 2 for low, high in block], fmpq(0), [fmpq(0)] * len(block)
    for powers, weight in coefficients(_centred(poly, block)).items():
        size = abs(weight) * math.prod(radius**power for radius, power in zip(radii, powers, strict=True) if power)
        if not any(powers):
            least += weight
        elif weight < 0 or any(power % 2 for power in powers):
            least -= size
        if sum(powers) > 1:
            blame = [share + size * power for share, power in zip(blame, powers, strict=True)]
    return least, blame


def _towards(poly: fmpq_mpoly, block: Block, axis: int, place: fmpq) -> tuple[fmpq_mpoly, fmpq_mpoly]:
    """The polynomial on a face, and its rate of rise from there."""
    face = poly.subs({axis: place})
    distance = (poly.context().gen(axis) - place) * (1 if place == block[axis][0] else -1)
    return face, (poly - face) / distance


class _Planner:
    def __init__(self, pieces: int, tick: Callable[[], None]) -> None:
        self._pieces, self._tick = pieces, tick

    def plan(self, poly: fmpq_mpoly, block: Block, depth: int = 0) -> _Piece | None:
        self._tick()
        self._pieces -= 1
        least, blame = _enclosure(poly, block)
        if least > 0:
            return _Piece(poly, block)
        middle = [(low + high) / 2 for low, high in block]
        if self._pieces < 0 or depth > 60 or poly(*middle) <= 0:
            return None
        for axis in (k for k, degree in enumerate(poly.degrees()) if degree > 0):
            place = block[axis][int(poly.derivative(axis)(*middle) < 0)]
            face, rate = _towards(poly, block, axis, place)
            if _enclosure(rate, block)[0] >= 0:
                inner = self.plan(face, block, depth)
                return None if inner is None else _Piece(poly, block, axis, place, [inner])
        axis = blame.index(max(blame))
        low, high = block[axis]
        place, parts = simplest_between(low + (high - low) * 7 / 16, low + (high - low) * 9 / 16), []
        for half in ((low, place), (place, high)):
            if (inner := self.plan(poly, [*block[:axis], half, *block[axis + 1 :]], depth + 1)) is None:
                return None
            parts.append(inner)
        return _Piece(poly, block, axis, place, parts)


def _prove(
    draft: Draft, problem: Problem, system: System, plan: _Piece, values: list[Term], expansions: dict[Term, _Expansion]
) -> None:
    for lemma in (lemma for each in expansions.values() for lemma in each.lemmas):
        draft = draft.lemma(lemma, {})
    names = [term if term.op == "real" else draft.fresh(f"u{k + 1}") for k, term in enumerate(values)]
    limits = [
        apply("<=", *pair) for x, (low, high) in zip(names, plan.block, strict=True) for pair in ((low, x), (x, high))
    ]
    form, instance = written(plan.poly, names), dict(zip(names, values, strict=True))
    statement = Statement(tuple(limits), (sign_fact(form, strict=True),))
    proving, sides, using = open_lemma(draft.have(*system.needs), statement, instance)
    for side in sides:
        for remainder in expansions.keys() & side.goal.relation.args:
            side.close_as(expansions[remainder].spare)
    _follow(proving, plan, names, problem)
    system.close(using, substitute(form, instance))


def _follow(draft: Draft, piece: _Piece, names: list[Term], problem: Problem) -> None:
    problem.check_time()
    offsets = [x - (low + high) / 2 if low + high else x for x, (low, high) in zip(names, piece.block, strict=True)]
    x = names[piece.axis]
    if not piece.parts:
        draft.close_as(written(_centred(piece.poly, piece.block), offsets))
    elif len(piece.parts) == 2:
        for half, part in zip(draft.split(apply("<=", x, piece.place)), piece.parts, strict=True):
            _follow(half, part, names, problem)
    else:
        face, rate = _towards(piece.poly, piece.block, piece.axis, piece.place)
        distance = x - piece.place if piece.place == piece.block[piece.axis][0] else number(piece.place) - x
        proving, using = draft.claim(sign_fact(written(face, names), strict=True))
        _follow(proving, piece.parts[0], names, problem)
        using.close_as(sum_of(written(face, names), distance * written(_centred(rate, piece.block), offsets)))
