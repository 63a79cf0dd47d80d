"""The leading terms of a formula as one of its variables tends to a limit.

SymPy's series stop at ceilings, minima and powers with a symbolic exponent, which most bounds have.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

from flint import fmpq

from symbounds.kernel.calculus import derivative, smoothed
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
    number,
    rewrite,
    substitute,
    variable,
)
from symbounds.simplify.forms import Simplifier
from symbounds.simplify.series import (
    CONSTANT,
    LOG,
    LOGLOG,
    POWER,
    NoExpansionError,
    Order,
    Series,
    SeriesArithmetic,
    TooShortError,
    choose,
    constant,
    rational,
)
from symbounds.simplify.sums import Sum
from symbounds.syntax.write.text import to_text

_LONGEST_PRODUCT = 12  # a binomial coefficient with more factors is expanded by Stirling's series


@dataclass(frozen=True)
class Approach:
    """A variable on its way to infinity, or to ``target`` from one side."""

    variable: Term
    target: Term | None = None
    side: int = 1

    def position(self, x: Term) -> Term:
        """The variable, in terms of an x that tends to infinity."""
        return x if self.target is None else self.target + number(self.side) / x

    def x_to(self, exponent: Term) -> Term:
        """A power of that x, in terms of the variable."""
        if self.target is None:
            return self.variable**exponent
        return (number(self.side) * (self.variable - self.target)) ** -exponent


class Expansion(SeriesArithmetic):
    """Series for terms, with every other variable held fixed."""

    def __init__(self, approach: Approach, sums: Mapping[Term, Sum], simplify: Simplifier, length: int) -> None:
        super().__init__(simplify, length)
        self.approach, self.sums = approach, sums
        self.moving = {
            approach.variable,
            *(name for name, total in sums.items() if approach.variable in total.variables),
        }
        self.scale: Series | None = None  # the logarithm of the E of Order
        self.known: dict[Term, Series] = {}

    def of(self, term: Term) -> Series:
        if term not in self.known:
            self.known[term] = self._expand(term)
        return self.known[term]

    def settled(self, term: Term) -> Term:
        """A term with each minimum and maximum replaced by the side that it takes in the end, where that is plain."""

        def side(part: Term) -> Term:
            if part.op not in ("min", "max") or self.moving.isdisjoint(part.variables):
                return part
            try:
                return part.args[0 if self.eventually(apply("<=" if part.op == "min" else ">=", *part.args)) else 1]
            except NoExpansionError:
                return part

        return rewrite(term, side)

    def eventually(self, relation: Term) -> bool:
        return self.sign(self.of(difference(relation))) in RELATIONS[relation.op]

    def written(self, order: Order, coefficient: Term = ONE, shift: Term = ZERO) -> Term:
        """One term of a series, in the original variable."""
        logarithm = apply("log", self.simplify(self.approach.x_to(ONE)))
        factors = [coefficient, self.approach.x_to(shift + order.power)]
        factors += [logarithm**order.log, apply("log", logarithm) ** order.loglog]
        if order.scale and self.scale is not None:
            factors.append(apply("exp", self.summed(self.scale) * order.scale))
        return self.simplify(apply("mul", *factors))

    def summed(self, series: Series) -> Term:
        summands = [self.written(order, value, series.shift) for order, value in series.terms.items()]
        return self.simplify(apply("add", ZERO, ZERO, *summands))

    def _expand(self, term: Term) -> Series:
        op, args = term.op, term.args
        if self.moving.isdisjoint(term.variables):
            return self.collect([(CONSTANT, term)], [])
        if term in self.sums:
            return self._sum(self.sums[term])
        if not args:
            target, side = self.approach.target, number(self.approach.side)
            return self.collect(
                [(POWER, ONE)] if target is None else [(CONSTANT, target), (POWER.raised(-1), side)], []
            )
        if op == "add":
            return self.add(*map(self.of, args))
        if op == "mul":
            return reduce(self.multiply, map(self.of, args))
        if op == "pow" and self.moving.isdisjoint(args[1].variables):
            return self.power(self.of(args[0]), self.simplify(args[1]))
        if op in ("min", "max"):
            return self._extreme(term) if self.settled(term) is term else self.of(self.settled(term))
        if op == "if":
            return self.of(args[1] if self.eventually(args[0]) else args[2])
        if op == "log" and args[0].op in ("binomial", "factorial"):
            return self.of(_logarithm(args[0]))
        if op in _IN_SIMPLER_TERMS:
            return self.of(_IN_SIMPLER_TERMS[op](*args))
        rules = {"exp": self._exp, "log": self._log, "floor": self._floor}
        return rules[op](self.of(args[0])) if op in rules else self._smooth(term)

    def _limit(self, series: Series) -> Term | None:
        """The limit of a series; None if that is infinite."""
        if series.shift is not ZERO:
            raise NoExpansionError(f"the exponent {to_text(series.shift)} needs a value")
        if series.terms and max(series.terms) > CONSTANT:
            return None
        if series.error is not None and series.error >= CONSTANT:
            raise TooShortError("too many of its terms cancel, or it oscillates")
        return series.terms.get(CONSTANT, ZERO)

    def _log(self, series: Series) -> Series:
        order, coefficient, rest = self.leading(series)
        if order.loglog or self.sign(series) < 0:
            raise NoExpansionError("it has a logarithm that is negative, or nested too deep")
        logs = [(LOG, series.shift + order.power), (LOGLOG, number(order.log)), (CONSTANT, apply("log", coefficient))]
        return self.add(
            self.scaled(self.scale or Series(), number(order.scale)),
            self.collect(logs, []),
            self.compose(lambda n: number(Fraction((-1) ** (n + 1), n)) if n else ZERO, rest),
        )

    def _exp(self, series: Series) -> Series:
        if self._limit(series) is None and series.error is not None and series.error > CONSTANT:
            raise TooShortError("too many terms of an exponent cancel")
        terms = dict(series.terms)
        power, log_power, level = (terms.pop(order, ZERO) for order in (LOG, LOGLOG, CONSTANT))
        growing = Series({order: value for order, value in terms.items() if order > CONSTANT})
        if (growing.size or LOG) < LOG or log_power.op != "num":
            raise NoExpansionError("it grows between the powers of a logarithm and those of the variable")
        scale = self._in_scale(growing)
        if scale is None:
            return Series(error=POWER.raised(-self.length))
        order = Order(scale, rational(power) or Fraction(0), rational(log_power) or Fraction(0))
        shift = ZERO if power.op == "num" else power
        if series.error == CONSTANT:
            return Series(error=order, shift=shift)
        tail = self.compose(lambda n: number(Fraction(1, math.factorial(n))), series.below(CONSTANT))
        return self.multiply(Series({order: apply("exp", level)}, shift=shift), tail)

    def _in_scale(self, exponent: Series) -> Fraction | None:
        """The power of E that e^exponent is. None if it is none, but smaller than any power of x."""
        sign = self.sign(exponent)
        if exponent.size is None:
            return Fraction(0)
        if self.scale is None:
            self.scale = self.scaled(exponent, number(sign))
        ratio = self.simplify.neatest(exponent.terms[exponent.size] / next(iter(self.scale.terms.values())))
        if ratio.op == "num" and self.add(exponent, self.scaled(self.scale, -ratio)).size is None:
            return rational(ratio)
        if sign > 0:
            raise NoExpansionError("it has exponentials of different rates")
        return None

    def _extreme(self, term: Term) -> Series:
        """A minimum or maximum whose side depends on the other variables. It is continuous, so its limit is known."""
        sides = [self.of(arg) for arg in term.args]
        limits = [limit for limit in map(self._limit, sides) if limit is not None]
        if len(limits) < 2:
            raise NoExpansionError(f"which side {to_text(term)} takes depends on a parameter; give that a value")
        return self.collect([(CONSTANT, apply(term.op, *limits))], [side.below(CONSTANT).size for side in sides])

    def _floor(self, series: Series) -> Series:
        limit = self._limit(series)
        if limit is None:
            return self.add(series, Series(error=CONSTANT))
        whole = self.simplify(apply("floor", limit))
        on_edge = self.simplify.decide(apply("==", whole, limit))
        if on_edge is not False and self.sign(series.below(CONSTANT)) < 0:
            return constant(self.simplify(apply("ceil", limit) - 1))
        return constant(whole)

    def _smooth(self, term: Term) -> Series:
        """Taylor's series for a function of its last argument, or Stirling's."""
        *others, argument = term.args
        series = self.of(argument)
        limit = self._limit(series)
        if limit is None and term.op == "loggamma" and self.sign(series) > 0:
            main = (argument - Fraction(1, 2)) * apply("log", argument) - argument + apply("log", number(2) * PI) / 2
            return self.add(self.of(main), self.compose(_stirling, self.power(series, number(-1))))
        if limit is None or not self._is_inside_domain(apply(term.op, *others, limit)):
            raise NoExpansionError(f"no series is known for {to_text(term)} there")
        u = variable("u")
        derivatives = [smoothed(apply(term.op, *others, u), u)]
        for _ in range(self.length):
            derivatives.append(self.simplify(derivative(smoothed(derivatives[-1], u), u)))
        return self.compose(
            lambda n: substitute(derivatives[n], {u: limit}) / math.factorial(n), series.below(CONSTANT)
        )

    def _is_inside_domain(self, term: Term) -> bool:
        """Off its edge too, where there may be a value but no Taylor series."""
        needs = conditions(term, Context())
        return all(self.simplify.sign(difference(need)) in RELATIONS[need.op] - {0} for need in needs)

    def _sum(self, total: Sum) -> Series:
        """The sum of C(d + m, m) e^(-rate d) over d from 0 to n, as n grows or the rate vanishes."""
        if total.shape is None or not self.moving.isdisjoint(total.shape[0].variables):
            raise NoExpansionError("no series is known for its sum")
        k, ratio, n = total.shape[0] + 1, apply("exp", -total.shape[1]), total.last
        if self.moving.isdisjoint(ratio.variables) and self._limit(self.of(n)) is None:
            if self.simplify.sign(total.shape[1]) == 1:
                return replace(self.of((ONE - ratio) ** -k), error=POWER.raised(-self.length))
        elif self.moving.isdisjoint(n.variables) and self._limit(self.of(ratio)) is ONE:
            relative = self.compose(lambda j: k / (k + j) * choose(n, j), self.of(ratio - 1))
            return self.scaled(relative, apply("binomial", n + k, k))
        elif self.moving.isdisjoint(n.variables) and self._limit(self.of(ratio)) is ZERO:
            return Series({CONSTANT: ONE}, self.of(ratio).size)
        raise NoExpansionError("no series is known for its sum")


def _stirling(n: int) -> Term:
    return number(fmpq.bernoulli(n + 1) / (n * (n + 1))) if n % 2 else ZERO


def _binomial(top: Term, bottom: Term) -> Term:
    if bottom.op == "num" and bottom.value.q == 1 and 0 <= bottom.value <= _LONGEST_PRODUCT:
        return choose(top, int(bottom.value.p))
    return apply("exp", _logarithm(apply("binomial", top, bottom)))


def _logarithm(term: Term) -> Term:
    """The logarithm of a factorial or of a binomial coefficient."""
    if term.op == "factorial":
        return apply("loggamma", term.args[0] + 1)
    top, bottom = term.args
    return apply("loggamma", top + 1) - apply("loggamma", top - bottom + 1) - apply("log", apply("factorial", bottom))


_IN_SIMPLER_TERMS: dict[str, Callable[..., Term]] = {
    **DEFINITIONS,
    "neg": lambda u: u * -1,
    "div": lambda u, v: u * v**-1,
    "pow": lambda u, v: apply("exp", v * apply("log", u)),
    "abs": lambda u: apply("if", apply(">=", u, 0), u, -u),
    "binomial": _binomial,
}
