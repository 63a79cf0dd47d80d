"""Normal forms of sin, cos, asin and atan. Angles are kept whole: only the test for zero uses the addition formulas."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, TypeAlias

from flint import fmpq

from symbounds.kernel.effort import spend
from symbounds.kernel.polynomials import (
    Monomial,
    Poly,
    as_term,
    leading_weight,
    merged,
    minus,
    monomial_term,
    of_atom,
    scaled,
    total,
)
from symbounds.kernel.terms import ONE, PI, ZERO, apply, is_integer, number

if TYPE_CHECKING:
    from symbounds.kernel.algebra import Algebra

_Cosines: TypeAlias = dict[frozenset[tuple[Monomial, fmpq]], fmpq]  # a sum of cosines: the weight for each angle

_MAX_FACTORS, _MAX_WAVES = 64, 2000  # of one product, and of the sum that it is written as
_HALF, HALF_TURN = fmpq(1, 2), frozenset([(PI, 1)])
_ROOT2, _ROOT3, _ROOT6 = (apply("sqrt", n) for n in (2, 3, 6))
# cos(kπ/12), for k from 0 to 6.
_COSINES = (ONE, (_ROOT6 + _ROOT2) / 4, _ROOT3 / 2, _ROOT2 / 2, ONE / 2, (_ROOT6 - _ROOT2) / 4, ZERO)


def wave(algebra: Algebra, op: str, angle: Poly) -> Poly:
    """sin or cos, with whole multiples of π taken out of the angle."""
    cofactors = {m: monomial_term(frozenset(merged(m, [(PI, -1)]).items())) for m in angle if m != HALF_TURN}
    whole = {m: angle[m] for m, cofactor in cofactors.items() if angle[m].q == 1 and is_integer(cofactor)}
    odd = total(algebra.normal(cofactors[m]) for m, weight in whole.items() if weight.p % 2)
    found = _cosine(algebra, _phased(op, minus(angle, whole)))
    return algebra.times(algebra.normal(number(-1) ** as_term(odd)), found) if odd else found


def _phased(op: str, angle: Poly) -> Poly:
    """The angle whose cosine this is."""
    return total([angle, {HALF_TURN: -_HALF}]) if op == "sin" else angle


def parted(angle: Poly) -> tuple[Poly, fmpq]:
    """An angle as the rest, plus a rational multiple of π."""
    return {m: weight for m, weight in angle.items() if m != HALF_TURN}, angle.get(HALF_TURN, fmpq(0))


def _cosine(algebra: Algebra, angle: Poly) -> Poly:
    """As ± the sine or cosine of an angle that leads with a positive weight, and has from 0 to π/2 added."""
    rest, turns = parted(angle)
    if rest and leading_weight(rest) < 0:
        rest, turns = scaled(rest, -1), -turns
    quarters = int((2 * turns).floor())
    op, way = (("cos", 1), ("sin", -1), ("cos", -1), ("sin", 1))[quarters % 4]
    turns -= quarters * _HALF
    if not rest and op == "cos":
        op, turns = "sin", _HALF - turns
    inner = as_term(total([rest, {HALF_TURN: turns}]))
    found = apply(op, inner)
    if not rest and (12 * turns).q == 1:
        found = _COSINES[6 - int(12 * turns)]
    elif inner.op == "asin":
        found = inner.args[0] if op == "sin" else apply("sqrt", ONE - inner.args[0] ** 2)
    elif inner.op == "atan":
        found = (inner.args[0] if op == "sin" else ONE) / apply("sqrt", ONE + inner.args[0] ** 2)
    else:
        return scaled(of_atom(found), way)
    return scaled(algebra.normal(found), way)


def inverse(algebra: Algebra, op: str, value: Poly) -> Poly:
    """asin or atan: both are odd, and some of their values are known."""
    way = -1 if value and leading_weight(value) < 0 else 1
    argument = as_term(scaled(value, way))
    for k in range(-6, 7) if not argument.variables else ():
        sine, cosine = _COSINES[6 - abs(k)] * (-1 if k < 0 else 1), _COSINES[abs(k)]
        if not algebra.normal(sine - (argument if op == "asin" else argument * cosine)):
            return scaled({HALF_TURN: fmpq(1, 12)}, k * way)
    return scaled(of_atom(apply(op, argument)), way)


def linearised(algebra: Algebra, poly: Poly) -> Poly:
    """The same value, with products of sines and cosines as sums, by 2 cos a cos b = cos(a + b) + cos(a - b)."""
    parts = []
    for monomial, weight in poly.items():
        waves = {atom: math.floor(power) for atom, power in monomial if atom.op in ("sin", "cos") and power >= 1}
        if sum(waves.values()) > _MAX_FACTORS or math.prod(times + 1 for times in waves.values()) > _MAX_WAVES:
            return poly
        angles: _Cosines = {frozenset(): fmpq(1)}
        for atom, times in waves.items():
            for _ in range(times):
                angles = _times_cosine(angles, _phased(atom.op, algebra.normal(atom.args[0])))
        others = algebra.product(merged(monomial, [(atom, -times) for atom, times in waves.items()]), weight)
        parts += [algebra.times(scaled(others, share), _opened(algebra, dict(each))) for each, share in angles.items()]
    return total(parts)


def _times_cosine(angles: _Cosines, other: Poly) -> _Cosines:
    found: _Cosines = {}
    for angle, share in angles.items():
        spend(40 + 10 * (len(angle) + len(other)) + share.height_bits() // 32)
        for way in (1, -1):
            key = frozenset(total([dict(angle), scaled(other, way)]).items())
            found[key] = found.get(key, 0) + share / 2
    return found


def _opened(algebra: Algebra, angle: Poly) -> Poly:
    """cos(a + b) = cos a cos b - sin a sin b, where b is the angle's multiple of π."""
    rest, _ = parted(angle)
    cosines, sines = ([wave(algebra, op, part) for part in (rest, minus(angle, rest))] for op in ("cos", "sin"))
    return minus(algebra.times(*cosines), algebra.times(*sines))
