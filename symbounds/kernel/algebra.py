"""Normal forms, by the laws of fields, powers, exp, log, Γ and trigonometry.

``normal(term)`` is defined, and equals the term, at every point of the box where the term is defined. A law that needs
a sign is used only where the box shows that sign. Equal terms may still have different normal forms.
"""

import math
from collections.abc import Mapping
from functools import reduce

from flint import fmpq

from symbounds.kernel import trigonometry
from symbounds.kernel.balls import EXACT_BITS
from symbounds.kernel.boxes import Box
from symbounds.kernel.definitions import DEFINITIONS
from symbounds.kernel.effort import spend
from symbounds.kernel.errors import LimitError, UndefinedError
from symbounds.kernel.polynomials import (
    UNIT,
    Exponent,
    Monomial,
    Poly,
    as_exponent,
    as_term,
    constant,
    constant_value,
    irreducible_factors,
    leading_weight,
    least_exponents,
    merged,
    minus,
    monomial_term,
    of_atom,
    scaled,
    total,
)
from symbounds.kernel.terms import BINDERS, PI, RELATIONS, Term, apply, difference, is_integer, number, with_args

MAX_PRODUCT = 100_000  # pairs of monomials in one multiplication
_MAX_EXPANSION = 1000
_MAX_GAMMA_SHIFT = 200


class Algebra:
    """Besides variables and applied functions, atoms are primes (under roots) and sums (under roots or below a bar)."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self._normal: dict[Term, Poly] = {}

    def normal(self, term: Term) -> Poly:
        if term not in self._normal:
            self._normal[term] = self._normalise(term)
        return self._normal[term]

    def signs(self, term: Term) -> set[int]:
        """The signs that a term may have."""
        found = self.box.bounds(term).signs
        return found if len(found) == 1 else found & self.box.bounds(as_term(self.normal(term))).signs

    def is_zero(self, poly: Poly) -> bool:
        cleared = self.cleared(poly)[0]
        if len(cleared) > 1 and any(atom.op in ("sin", "cos") for monomial in cleared for atom, _ in monomial):
            cleared = self.cleared(trigonometry.linearised(self, cleared))[0]
        return not cleared

    def times(self, left: Poly, right: Poly) -> Poly:
        if len(left) * len(right) > MAX_PRODUCT:
            raise LimitError(f"a product would have more than {MAX_PRODUCT} terms")
        return total(self.product(merged(a, b), v * w) for a, v in left.items() for b, w in right.items())

    def product(self, powers: Mapping[Term, Exponent], weight: fmpq) -> Poly:
        """weight * Π atom^exponent, with whole powers of primes and sums multiplied out."""
        if weight.height_bits() > EXACT_BITS:
            raise LimitError(f"a coefficient would have more than {EXACT_BITS} bits")
        spend(10 + 3 * len(powers) + weight.height_bits() // 32)
        for atom, exponent in powers.items():
            spend((exponent.numerator.bit_length() + exponent.denominator.bit_length()) ** 2 // 10_000)
            if (atom.op in ("add", "neg") and exponent >= 1) or (atom.op == "num" and not 0 < exponent < 1):
                base, whole = atom, math.floor(exponent)
            elif atom.op == "abs" and exponent >= 2:
                base, whole = atom.args[0], 2 * (exponent // 2)
            else:
                continue
            rest = self.product(merged(powers.items(), [(atom, -whole)]), weight)
            return self.times(rest, self.power(self.normal(base), whole))
        return {frozenset(powers.items()): weight}

    def power(self, base: Poly, exponent: Exponent) -> Poly:
        if exponent == 0:
            return constant(1)
        if exponent.denominator == 1 and exponent > 0 and len(base) > 1:
            if exponent > _MAX_EXPANSION:
                raise LimitError(f"a sum is multiplied out to the power {_MAX_EXPANSION} at most")
            half = self.power(base, exponent // 2)
            return self.times(self.times(half, half), base if exponent % 2 else constant(1))
        if exponent > 0 and self.is_zero(base):
            return {}
        weight, factors = self.factor(base)
        if exponent.denominator != 1:  # the base is not negative, so it equals its absolute value
            return self.product({atom: e * exponent for atom, e in self.sizes(weight, factors).items()}, fmpq(1))
        if abs(weight) != 1 and weight.height_bits() * abs(int(exponent)) > EXACT_BITS:
            raise LimitError(f"a coefficient would have more than {EXACT_BITS} bits")
        whole = int(exponent) % 2 if abs(weight) == 1 else int(exponent)
        return self.product({atom: e * exponent for atom, e in factors.items()}, weight**whole)

    def factor(self, poly: Poly) -> tuple[fmpq, dict[Term, Exponent]]:
        """A weight and powers of atoms whose product is ``poly``, which must not vanish identically."""
        cleared, powers = self.cleared(poly)
        if not cleared:
            raise UndefinedError("zero has no reciprocal and no logarithm")
        common = least_exponents(cleared)
        powers, weight = merged(powers.items(), common.items()), fmpq(1)
        inverse = [(atom, -exponent) for atom, exponent in common.items()]
        for part, times in irreducible_factors({frozenset(merged(m, inverse).items()): w for m, w in cleared.items()}):
            scale, found = self._as_product(part)
            weight, powers = weight * scale**times, merged(powers.items(), [(a, e * times) for a, e in found.items()])
        return weight, dict(sorted(powers.items(), key=lambda pair: pair[0].order))

    def reduced(self, poly: Poly) -> Poly:
        """The same value with common factors cancelled."""
        if not any(atom.op == "add" and exponent < 0 for monomial in poly for atom, exponent in monomial):
            return poly
        if self.is_zero(poly):
            return {}
        weight, factors = self.factor(poly)
        return self.product(factors, weight)

    def cleared(self, poly: Poly) -> tuple[Poly, dict[Term, Exponent]]:
        """A numerator, and the negative powers that give ``poly`` when multiplied by it."""
        below = {atom: exponent for atom, exponent in least_exponents(poly).items() if exponent < 0}
        inverse = [(atom, -exponent) for atom, exponent in below.items()]
        return (total(self.product(merged(m, inverse), w) for m, w in poly.items()) if below else poly), below

    def _as_product(self, poly: Poly) -> tuple[fmpq, dict[Term, Exponent]]:
        """A sum becomes an atom, scaled to be the same for all its multiples, and not negative if its sign is known."""
        if len(poly) == 1:
            ((monomial, weight),) = poly.items()
            return weight, dict(monomial)
        scale = abs(reduce(fmpq.gcd, poly.values())) * (1 if leading_weight(poly) > 0 else -1)
        if 1 not in self.box.bounds(as_term(scaled(poly, 1 / scale))).signs:
            scale = -scale
        atom = as_term(scaled(poly, 1 / scale))
        self._normal.setdefault(atom, scaled(poly, 1 / scale))
        return scale, {atom: 1}

    def sizes(self, weight: fmpq, factors: Mapping[Term, Exponent]) -> dict[Term, Exponent]:
        """Powers of atoms, none of them negative, whose product is the absolute value of the given one."""
        pairs: list[tuple[Term, Exponent]] = []
        for whole, direction in ((abs(weight.p), 1), (weight.q, -1)):
            spend(whole.bit_length() ** 2 // 10_000)
            pairs += [(number(int(prime)), direction * int(times)) for prime, times in whole.factor_smooth(16)]
        for atom, exponent in factors.items():
            signs = {1} if exponent.denominator != 1 else self.box.bounds(atom).signs  # under a root, so not negative
            pairs.append((atom if -1 not in signs else -atom if 1 not in signs else apply("abs", atom), exponent))
        return merged([], pairs)

    def _normalise(self, term: Term) -> Poly:
        op = term.op
        if op == "num":
            return constant(term.value)
        if op in DEFINITIONS:
            return self.normal(DEFINITIONS[op](*term.args))
        if not term.args:
            return of_atom(term)
        if op == "at" or op in BINDERS:
            return of_atom(with_args(term, *map(self.normal_index, term.args)))
        if op == "if":
            condition, then, otherwise = term.args
            signs, wanted = self.signs(difference(condition)), RELATIONS[condition.op]
            if signs & wanted and signs - wanted:
                return of_atom(term)
            return self.normal(then if signs & wanted else otherwise)
        if op == "div":
            return self.times(self.normal(term.args[0]), self._reciprocal(term.args[1]))
        if op == "pow":
            return self._pow(*term.args)
        if op in ("min", "max"):
            spread = self._abs(term.args[0] - term.args[1])
            return scaled(total([*map(self.normal, term.args), scaled(spread, 1 if op == "max" else -1)]), fmpq(1, 2))
        if op == "abs":
            return self._abs(term.args[0])
        return self._function(op, [self.normal(arg) for arg in term.args])

    def normal_index(self, term: Term) -> Term:
        plain = as_term(self.normal(term)) if term.args else term
        return plain if is_integer(plain) else term

    def _function(self, op: str, args: list[Poly]) -> Poly:
        if op == "add":
            return total(args)
        if op == "mul":
            return reduce(self.times, args)
        if op == "neg":
            return scaled(args[0], -1)
        if op == "log":
            return self._log(args[0])
        if op in ("loggamma", "polygamma"):
            order = -1 if op == "loggamma" else int(args[0].get(UNIT, 0))
            return self._gamma(order, self.reduced(args[-1]))
        if op in ("sin", "cos"):
            return trigonometry.wave(self, op, self.reduced(args[0]))
        if op in ("asin", "atan"):
            return trigonometry.inverse(self, op, self.reduced(args[0]))
        return {"exp": self._exp, "floor": self._floor, "erfc": self._erfc}[op](self.reduced(args[0]))

    def _reciprocal(self, term: Term) -> Poly:
        # Factor by factor, which saves multiplying a denominator out only to factor it again.
        if term.op == "mul":
            return reduce(self.times, map(self._reciprocal, term.args))
        if term.op == "pow" and term.args[1].op == "num":
            return self.power(self.normal(term.args[0]), -as_exponent(term.args[1].value))
        return self.normal(term**-1)

    def _pow(self, base: Term, exponent: Term) -> Poly:
        rate = self.reduced(self.normal(exponent))
        if (value := constant_value(rate)) is not None:
            return self.power(self.normal(base), as_exponent(value))
        if self.signs(base) == {1}:
            return self._exp(self.reduced(self.times(rate, self._log(self.normal(base)))))
        is_even = is_integer(as_term(scaled(rate, fmpq(1, 2))))
        return of_atom(as_term(self._abs(base) if is_even else self.normal(base)) ** as_term(rate))

    def _abs(self, term: Term) -> Poly:
        signs, poly = self.signs(term), self.normal(term)
        if not {-1, 1} <= signs or self.is_zero(poly):
            return scaled(poly, -1 if -1 in signs else 1)
        weight, factors = self.factor(poly)
        return self.product(self.sizes(fmpq(1), factors), abs(weight))

    def _exp(self, poly: Poly) -> Poly:
        pairs = []
        for monomial, weight in total(self.proper(*pair) for pair in poly.items()).items():
            rate = monomial_term(monomial)
            pairs.append((rate.args[0] if rate.op == "log" else apply("exp", rate), as_exponent(weight)))
        return self.product(merged([], pairs), fmpq(1))

    def proper(self, monomial: Monomial, weight: fmpq) -> Poly:
        """Divide out, as in x/(1+x) = 1 - 1/(1+x), so that exponents which differ by a constant are seen to."""
        for atom, exponent in sorted(monomial, key=lambda pair: pair[0].order):
            if atom.op == "add" and exponent <= -1:
                divisor = self.normal(atom)
                varying = [part for part in divisor if part]
                if len(varying) == 1 and all(0 < e <= dict(monomial).get(a, 0) for a, e in varying[0]):
                    # The atom is c*v + d, so q*v = q*atom/c - q*d/c.
                    quotient = merged(monomial, [(a, -e) for a, e in varying[0]])
                    scale = weight / divisor[varying[0]]
                    whole = self.product(merged(quotient.items(), [(atom, 1)]), scale)
                    rest = self.product(quotient, -scale * divisor.get(UNIT, 0))
                    return total(self.proper(*pair) for pair in total([whole, rest]).items())
        return {monomial: weight}

    def _log(self, poly: Poly) -> Poly:
        # The argument is positive, so it equals its absolute value, and none of its factors is zero.
        return total(
            scaled(self.normal(atom.args[0]) if atom.op == "exp" else of_atom(apply("log", atom)), exponent)
            for atom, exponent in self.sizes(*self.factor(poly)).items()
        )

    def _floor(self, poly: Poly) -> Poly:
        whole = {m: w for m, w in poly.items() if w.q == 1 and is_integer(monomial_term(m))}
        rest = apply("floor", as_term(minus(poly, whole)))
        value = self.box.bounds(rest).only_value
        return total([whole, of_atom(rest) if value is None else constant(value)])

    def _erfc(self, poly: Poly) -> Poly:
        if not poly:
            return constant(1)
        signs = self.box.bounds(as_term(poly)).signs
        if 1 not in signs or (-1 in signs and leading_weight(poly) < 0):
            return minus(constant(2), of_atom(apply("erfc", as_term(scaled(poly, -1)))))
        return of_atom(apply("erfc", as_term(poly)))

    def _gamma(self, order: int, poly: Poly) -> Poly:
        """loggamma (order -1) or polygamma, its argument's constant part brought towards [0, 1) by Γ(x+1) = xΓ(x)."""

        def rise(x: Poly) -> Poly:
            if order < 0:
                return self._log(x)
            return scaled(self.power(x, -order - 1), (-1) ** order * math.factorial(order))

        parts, one = [], constant(1)
        while -_MAX_GAMMA_SHIFT < poly.get(UNIT, 0) < 0:
            parts.append(scaled(rise(poly), -1))
            poly = total([poly, one])
        while 1 <= poly.get(UNIT, 0) < _MAX_GAMMA_SHIFT and self.box.bounds(as_term(minus(poly, one))).signs == {1}:
            poly = minus(poly, one)
            parts.append(rise(poly))
        if order >= 0:
            parts.append(of_atom(apply("polygamma", order, as_term(poly))))
        elif poly == constant(fmpq(1, 2)):
            parts.append(scaled(self._log(of_atom(PI)), fmpq(1, 2)))
        elif poly != one:
            parts.append(of_atom(apply("loggamma", as_term(poly))))
        return total(parts)
