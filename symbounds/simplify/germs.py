"""How each operator behaves near a limit: by Taylor's series from the kernel's derivatives, or by a rule of its own."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import fmpq

from symbounds.extremes.expansions import gaussian_tail, mills_weight, stirling_start, stirling_weight
from symbounds.kernel.contexts import Context
from symbounds.kernel.definitions import DEFINITIONS
from symbounds.kernel.domains import conditions
from symbounds.kernel.terms import (
    ONE,
    PI,
    RELATIONS,
    ZERO,
    Term,
    apply,
    difference,
    is_integer,
    number,
    substitute,
    subterms,
    variable,
)
from symbounds.numerics.folding import rate_of
from symbounds.simplify.forms import Simplifier
from symbounds.simplify.scales import Scales
from symbounds.simplify.series import NoExpansionError, NoValueError, OpenSignError, Series, choose
from symbounds.simplify.sums import Sum
from symbounds.syntax.write.text import to_text

_LONGEST_PRODUCT = 12  # a binomial coefficient with more factors is expanded by Stirling's series
_U = variable("(u)")


@dataclass(frozen=True)
class Approach:
    """A variable on its way to ``target`` from above (side 1) or below, or else to infinity of that sign."""

    variable: Term
    target: Term | None = None
    side: int = 1

    def position(self, x: Term) -> Term:
        """The variable, in terms of an x that tends to infinity."""
        if self.target is None:
            return x if self.side > 0 else -x
        return self.target + number(self.side) / x

    @property
    def x(self) -> Term:
        """That x, in terms of the variable."""
        if self.target is None:
            return self.position(self.variable)
        return ONE / (self.variable - self.target if self.side > 0 else self.target - self.variable)


class Germs(Scales):
    """Terms as germs, with every other variable held fixed."""

    def __init__(self, approach: Approach, sums: Mapping[Term, Sum], simplify: Simplifier, length: int) -> None:
        super().__init__(simplify, length, integer=approach.variable.op == "int")
        self.approach = approach
        self.sums = {name: total for name, total in sums.items() if approach.variable in total.variables}
        self.parities: set[Term] = set()  # the wobbles that are 1 or -1
        self._germs = {approach.variable: self.simplify(approach.position(self.x))}

    def of(self, term: Term) -> Term:
        """The germ of a term, which may itself hold germs."""
        if term not in self._germs:
            self._germs[term] = self._convert(term)
        return self._germs[term]

    def eventually(self, relation: Term) -> bool:
        return self.sign(self.of(difference(relation))) in RELATIONS[relation.op]

    def _moves(self, term: Term) -> bool:
        return self.top(term) is not None or not term.variables.isdisjoint([self.approach.variable, *self.sums])

    def _convert(self, term: Term) -> Term:
        op, args = term.op, term.args
        if term in self.sums:
            return self._sum(term, self.sums[term])
        if not (args and self._moves(term)):
            return term
        if op in ("add", "mul", "neg", "div"):
            return self.simplify(apply(op, *map(self.of, args)))
        if op == "if":
            return self.of(args[1] if self.eventually(args[0]) else args[2])
        if op == "log" and args[0].op in ("binomial", "factorial", "exp"):
            inner = apply(args[0].op, *map(self.of, args[0].args))
            return self.of(_logarithm(inner)) if self._moves(inner) else self.simplify(apply("log", inner))
        if term.body is not None or op == "at":
            raise NoExpansionError("no closed form or series is known for its sum")
        germs = [self.of(arg) for arg in args]
        if op == "pow":
            return self._pow(germs[0], germs[1], is_whole=is_integer(args[1]))
        if all(self.top(germ) is None for germ in germs):
            return self.simplify(apply(op, *germs))
        if op in _IN_SIMPLER_TERMS:
            return self.of(_IN_SIMPLER_TERMS[op](*germs))
        if op in ("min", "max"):
            return self._extreme(op, *germs)
        rules = {"exp": self.exp, "log": self.log, "floor": self._floor, "abs": self._abs}
        return rules[op](germs[0]) if op in rules else self._smooth(apply(op, *germs[:-1], _U), germs[-1])

    def _pow(self, base: Term, exponent: Term, *, is_whole: bool) -> Term:
        is_fixed = self.top(exponent) is None and self.wobbles.isdisjoint(exponent.variables)
        if is_fixed and (is_whole or is_integer(exponent)):
            return self.simplify(base**exponent)
        if is_fixed and exponent.value > 0 and self.simplify.decide(apply(">=", self.leading(base)[0], 0)):
            return self.simplify(base**exponent)
        sign = self.sign(base)
        if sign == 0 and self.sign(exponent) > 0:
            return ZERO
        if sign < 0 and is_whole:
            return self._parity(exponent) * self._pow(-base, exponent, is_whole=True)
        if sign <= 0:
            raise NoValueError("it has a power of what is not positive; if the exponent is an integer, say so")
        return self.simplify(base**exponent) if is_fixed else self.exp(self.simplify(exponent * self.log(base)))

    def _parity(self, exponent: Term) -> Term:
        """-1 to a whole power."""
        for remainder in (0, 1):
            if is_integer(self.simplify.normal((exponent - remainder) / 2)):
                return number((-1) ** remainder)
        symbol = self.wobble(number(-1) ** exponent, -1)
        self.parities.add(symbol)
        return symbol

    def _abs(self, germ: Term) -> Term:
        coefficient = self.leading(germ)[0]
        if not self.wobbles.isdisjoint(coefficient.variables) and self.simplify.sign(coefficient) is None:
            if self.is_zero(substitute(coefficient, dict.fromkeys(self.parities, ZERO))):
                for parity in self.parities & coefficient.variables:
                    if self.parities.isdisjoint((steady := self.simplify(germ / parity)).variables):
                        return self.of(apply("abs", steady))
            return self.wobble(apply("abs", germ) / germ, -1) * germ
        return self.simplify(germ * self.sign(germ))

    def _extreme(self, op: str, left: Term, right: Term) -> Term:
        try:
            return left if self.sign(left - right) * (1 if op == "max" else -1) >= 0 else right
        except OpenSignError:
            first, second = self.limit(left), self.limit(right)
            if first is None or second is None:
                raise
        # Whichever side it takes, it moves from its limit by no more than they do from theirs.
        gaps = [left - first, right - second]
        shares = [self.wobble(apply(op, left, right) - gap, 0) * gap for gap in gaps]
        return self.simplify(apply("add", apply(op, first, second), *shares))

    def _floor(self, germ: Term) -> Term:
        limit = self.limit(germ)
        if limit is None or not self.wobbles.isdisjoint(limit.variables):
            return germ - self.wobble(germ - apply("floor", germ), 0)
        whole = self.simplify(apply("floor", limit))
        on_edge = self.simplify.decide(apply("==", whole, limit))
        if on_edge is not False and self.sign(germ - limit) < 0:
            return self.simplify(apply("ceil", limit) - 1)
        return whole

    def _smooth(self, function: Term, germ: Term) -> Term:
        """A function of u, at a germ."""
        limit = self.limit(germ)
        if limit is None:
            return self._at_infinity(function, germ)
        if function.op in ("loggamma", "polygamma") and self.constant_sign(limit) == 0 and self.sign(germ) > 0:
            shifted = substitute(function, {_U: _U + 1}) - _derivative(apply("log", _U), _gamma_order(function))
            return self._at(shifted, germ)
        for need in conditions(substitute(function, {_U: limit}), Context()):
            if (sign := self.constant_sign(difference(need))) not in RELATIONS[need.op]:
                raise NoValueError(f"{function.op} is outside its domain")
            if sign == 0:  # on the edge there may be a value, but no Taylor series
                raise NoExpansionError(f"no series is known for {function.op} at {to_text(limit)}")
        meaning = substitute(function, {_U: germ})
        return self.function(meaning, germ, lambda scale: self._taylor(function, germ, scale))

    def _at(self, function: Term, germ: Term) -> Term:
        return self.of(substitute(function, {_U: germ}))

    def _taylor(self, function: Term, germ: Term, scale: Term) -> Series:
        level, small = self.split(self.series(germ, scale))
        return self.compose(lambda n: self._at(_derivative(function, n), level) / math.factorial(n), small)

    def _at_infinity(self, function: Term, germ: Term) -> Term:
        op = function.op
        if op in ("sin", "cos"):
            return self._wave(op, germ)
        sign = self.sign(germ)
        if op == "atan":
            return self._at(PI * Fraction(sign, 2) - apply("atan", ONE / _U), germ)
        if op == "erfc" and sign < 0:
            return self._at(number(2) - apply("erfc", -_U), germ)
        if op == "erfc":
            tail = gaussian_tail(_U)
            return self._at(tail, germ) * self._asymptotic(function / tail, germ, lambda n: number(mills_weight(n)))
        if op not in ("loggamma", "polygamma"):
            raise NoExpansionError(f"no series is known for {op} at infinity")
        if sign < 0:
            raise NoValueError(f"{op} is outside its domain")
        order = _gamma_order(function)

        def coefficient(n: int) -> Term:  # of Stirling's series, differentiated
            weight = stirling_weight(n - order) if n > order else fmpq(0)
            return number(weight * (-1) ** order * math.prod(range(n - order, n)))

        main = _derivative(stirling_start(_U), order)
        return self._at(main, germ) + self._asymptotic(function - main, germ, coefficient)

    def _asymptotic(self, function: Term, germ: Term, coefficient: Callable[[int], Term]) -> Term:
        """A function at a growing germ, given its series in 1/u."""

        def recipe(scale: Term) -> Series:
            if self.compare(self.factored(self.series(germ, scale))[0], ZERO) > 0:
                return self.compose(coefficient, self.series(germ**-1, scale))
            level, small = self.split(self.series(germ, scale))  # it grows only with a lower scale
            value = self._asymptotic(function, level, coefficient)
            return self.compose(
                lambda n: self._at(_derivative(function, n), level) / math.factorial(n) if n else value, small
            )

        return self.function(substitute(function, {_U: germ}), germ, recipe)

    def _wave(self, op: str, germ: Term) -> Term:
        """By the addition formulas, with the part of the angle that grows set apart."""
        phase = ZERO
        for coefficient, monomial in self.terms(germ):
            if self.order(monomial) <= 0:
                break
            if coefficient is None:
                return self.wobble(apply(op, germ), -1)
            phase = self.simplify(phase + coefficient * self.product(monomial))
        half_turns = self.simplify.normal(phase / PI)
        if is_integer(half_turns):
            sine, cosine = ZERO, self._parity(half_turns)
        else:
            sine, cosine = (self.wobble(apply(name, phase), -1) for name in ("sin", "cos"))
        rest = ZERO if self.is_zero(germ - phase) else germ - phase
        along, across = (sine, cosine) if op == "sin" else (cosine, -sine)
        return self.simplify(along * self.of(apply("cos", rest)) + across * self.of(apply("sin", rest)))

    def _sum(self, name: Term, total: Sum) -> Term:
        """The sum of C(d + m, m) e^(-rate d) over d from 0 to n, as n grows or the rate vanishes."""
        if total.shape is not None and not self._moves(total.shape[0]):
            m, rate, n = *total.shape, total.last
            k, ratio = m + 1, apply("exp", -rate)
            if not self._moves(rate) and self.limit(self.of(n)) is None and self.constant_sign(rate) == 1:
                return (ONE - ratio) ** -k + self.wobble(name) * self.of(n**m * apply("exp", -rate * n))
            if not self._moves(n) and self.limit(self.of(ratio)) is ZERO:
                return ONE + self.wobble(name) * self.of(ratio)
            if not self._moves(n) and self.limit(self.of(ratio)) is ONE:
                small, count = self.of(ratio - 1), apply("binomial", n + k, k)

                def recipe(scale: Term) -> Series:
                    return self.compose(lambda j: k / (k + j) * choose(n, j), self.series(small, scale))

                return count * self.function(name / count, small, recipe)
        raise NoExpansionError("no series is known for its sum")


@lru_cache(maxsize=256)
def _derivative(function: Term, order: int) -> Term:
    if order == 0:
        return function
    is_gamma = any(part.op in ("log", "loggamma", "polygamma") for part in subterms(function))
    return Simplifier([apply(">", _U, 0)] * is_gamma).normal(rate_of(_derivative(function, order - 1), _U))


def _gamma_order(function: Term) -> int:
    """How many times log Γ is differentiated."""
    return 0 if function.op == "loggamma" else int(function.args[0].value.p) + 1


def _binomial(top: Term, bottom: Term) -> Term:
    if bottom.op == "num" and bottom.value.q == 1 and 0 <= bottom.value <= _LONGEST_PRODUCT:
        return choose(top, int(bottom.value.p))
    return apply("exp", _logarithm(apply("binomial", top, bottom)))


def _logarithm(term: Term) -> Term:
    """The logarithm of an exponential, a factorial or a binomial coefficient."""
    if term.op != "binomial":
        return term.args[0] if term.op == "exp" else apply("loggamma", term.args[0] + 1)
    top, bottom = term.args
    return apply("loggamma", top + 1) - apply("loggamma", top - bottom + 1) - apply("log", apply("factorial", bottom))


_IN_SIMPLER_TERMS: dict[str, Callable[..., Term]] = {
    **DEFINITIONS,
    "binomial": _binomial,
    "asin": lambda u: apply("atan", u / (ONE + apply("sqrt", ONE - u**2))) * 2,  # this holds at the ends too
    "acos": lambda u: PI / 2 - apply("asin", u),
}
