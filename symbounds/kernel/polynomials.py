"""Sums of rational multiples of monomials. A monomial is a product of atoms, which are terms, to rational powers.

An atom has a negative exponent only where it is not zero, and a fractional one only where it is not negative.
"""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from symbounds.kernel.effort import spend
from symbounds.kernel.terms import ONE, ZERO, Term, apply, number

Exponent: TypeAlias = int | Fraction
Monomial: TypeAlias = frozenset[tuple[Term, Exponent]]
Poly: TypeAlias = dict[Monomial, fmpq]  # never changed once it is built

UNIT: Monomial = frozenset()
_MAX_FACTOR_DEGREE = 120
_MAX_FACTOR_SIZE = 1500


def constant(value: fmpq | int) -> Poly:
    return {UNIT: fmpq(value)} if value else {}


def constant_value(poly: Poly) -> fmpq | None:
    return poly.get(UNIT, fmpq(0)) if poly.keys() <= {UNIT} else None


def of_atom(atom: Term) -> Poly:
    return {frozenset([(atom, 1)]): fmpq(1)}


def as_exponent(value: fmpq) -> Exponent:
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def total(polys: Iterable[Poly]) -> Poly:
    result: Poly = {}
    for poly in polys:
        spend(len(poly))
        for monomial, weight in poly.items():
            result[monomial] = result[monomial] + weight if monomial in result else weight
    return {monomial: weight for monomial, weight in result.items() if weight}


def scaled(poly: Poly, scale: fmpq | Exponent) -> Poly:
    spend(len(poly) * (2 + (scale.numerator.bit_length() + scale.denominator.bit_length()) // 32))
    factor = fmpq(scale.numerator, scale.denominator)
    return {monomial: weight * factor for monomial, weight in poly.items()} if factor else {}


def minus(left: Poly, right: Poly) -> Poly:
    return total([left, scaled(right, -1)])


def merged(first: Iterable[tuple[Term, Exponent]], second: Iterable[tuple[Term, Exponent]]) -> dict[Term, Exponent]:
    """The exponents of a product."""
    powers = dict(first)
    for atom, exponent in second:
        powers[atom] = powers.get(atom, 0) + exponent
        if not powers[atom]:
            del powers[atom]
    return powers


def atoms(poly: Poly) -> list[Term]:
    return sorted({atom for monomial in poly for atom, _ in monomial}, key=lambda atom: atom.order)


def least_exponents(poly: Poly) -> dict[Term, Exponent]:
    generators, rows = atoms(poly), [dict(monomial) for monomial in poly]
    spend(len(generators) * len(rows) // 4)
    return {atom: least for atom in generators if (least := min(row.get(atom, 0) for row in rows))}


def leading_weight(poly: Poly) -> fmpq:
    return poly[max(poly, key=_rank)]


def irreducible_factors(poly: Poly) -> list[tuple[Poly, int]]:
    """Factors whose product is a polynomial that has no negative exponent. A large one is left whole."""
    generators, rows = atoms(poly), [dict(monomial) for monomial in poly]
    roots = [math.lcm(*(row.get(atom, 0).denominator for row in rows)) for atom in generators]
    degrees = [tuple(int(row.get(a, 0) * root) for a, root in zip(generators, roots, strict=True)) for row in rows]
    degree = max(map(sum, degrees))
    if not 1 < degree <= _MAX_FACTOR_DEGREE or len(poly) > _MAX_FACTOR_SIZE:
        return [(poly, 1)]
    spend(degree * len(poly) * len(generators) + degree**2 * max(w.height_bits() for w in poly.values()) // 100)
    ring = fmpq_mpoly_ctx.get(("x", len(generators)))
    content, factors = ring.from_dict(dict(zip(degrees, poly.values(), strict=True))).factor()

    def monomial(row: Iterable[int]) -> Monomial:
        return frozenset((a, as_exponent(fmpq(d, r))) for a, d, r in zip(generators, row, roots, strict=True) if d)

    found = [({monomial(d): w for d, w in factor.to_dict().items()}, int(times)) for factor, times in factors]
    return [(constant(content), 1), *found]


def _rank(monomial: Monomial) -> tuple[Exponent, int]:
    return sum(exponent for _, exponent in monomial), monomial_term(monomial).order


def _joined(op: str, parts: list[Term], empty: Term) -> Term:
    return apply(op, *parts) if len(parts) > 1 else parts[0] if parts else empty


def _weighted(term: Term, weight: fmpq | Exponent) -> Term:
    if term is ONE:
        return number(weight)
    if weight < 0:
        return -_weighted(term, -weight)
    return term if weight == 1 else number(weight) * term


def product_term(powers: Mapping[Term, Exponent]) -> Term:
    pairs = sorted(powers.items(), key=lambda pair: (pair[0].size, pair[0].order))
    rates = [_weighted(atom.args[0], exponent) for atom, exponent in pairs if atom.op == "exp"]
    above = [atom if e == 1 else atom**e for atom, e in pairs if atom.op != "exp" and e > 0]
    below = [atom if e == -1 else atom**-e for atom, e in pairs if atom.op != "exp" and e < 0]
    top = _joined("mul", [*above, apply("exp", _joined("add", rates, ZERO))] if rates else above, ONE)
    return top / _joined("mul", below, ONE) if below else top


@lru_cache(maxsize=1 << 15)
def monomial_term(monomial: Monomial) -> Term:
    return product_term(dict(monomial))


def as_term(poly: Poly) -> Term:
    spend(10 * len(poly))
    ordered = sorted(poly, key=lambda monomial: (poly[monomial] < 0, _rank(monomial)))
    return _joined("add", [_weighted(monomial_term(monomial), poly[monomial]) for monomial in ordered], ZERO)
