"""Arithmetic on asymptotic series in a variable x that tends to infinity, with symbolic coefficients."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ONE, ZERO, Term, apply
from symbounds.simplify.forms import Simplifier
from symbounds.support.rationals import as_fraction
from symbounds.syntax.write.text import to_text


class NoExpansionError(InputError):
    """A formula behaves in a way that these series can't express."""


class TooShortError(NoExpansionError):
    """Every known term of a series has cancelled; a longer one may do."""


class Order(NamedTuple):
    """The powers in E^scale x^power (log x)^log (log log x)^loglog, where E outgrows any power of x.

    Tuples of them compare as the products do.
    """

    scale: Fraction = Fraction(0)
    power: Fraction = Fraction(0)
    log: Fraction = Fraction(0)
    loglog: Fraction = Fraction(0)

    def times(self, other: Order) -> Order:
        return Order(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    def raised(self, exponent: Fraction | int) -> Order:
        return Order(*(part * exponent for part in self))


CONSTANT, POWER, LOG, LOGLOG = Order(), Order(power=Fraction(1)), Order(log=Fraction(1)), Order(loglog=Fraction(1))


@dataclass(frozen=True)
class Series:
    """x^shift (the sum of the terms + O(error)), largest term first. Without an error it is exact."""

    terms: dict[Order, Term] = field(default_factory=dict)
    error: Order | None = None
    shift: Term = ZERO  # a power of x that is not a number

    @property
    def size(self) -> Order | None:
        """An order that the series doesn't exceed; None if it is zero."""
        return next(iter(self.terms), self.error)

    def below(self, order: Order) -> Series:
        return Series({key: value for key, value in self.terms.items() if key < order}, self.error, self.shift)

    def first(self, count: int) -> Series:
        orders = list(self.terms)
        error = orders[count] if len(orders) > count else self.error
        return Series({order: self.terms[order] for order in orders[:count]}, error, self.shift)


def constant(value: Term) -> Series:
    return Series({} if value is ZERO else {CONSTANT: value})


def choose(top: Term, count: int) -> Term:
    """A binomial coefficient, as a polynomial in its top."""
    return apply("mul", ONE, ONE, *((top - k) / (k + 1) for k in range(count)))


def rational(term: Term) -> Fraction | None:
    return as_fraction(term.value) if term.op == "num" else None


class SeriesArithmetic:
    """Each result keeps ``length`` terms."""

    def __init__(self, simplify: Simplifier, length: int) -> None:
        self.simplify, self.length = simplify, length

    def collect(
        self, terms: Iterable[tuple[Order, Term]], errors: Iterable[Order | None], shift: Term = ZERO
    ) -> Series:
        error = max((order for order in errors if order is not None), default=None)
        like: dict[Order, list[Term]] = {}
        for order, coefficient in terms:
            if error is None or order > error:
                like.setdefault(order, []).append(coefficient)
        kept: dict[Order, Term] = {}
        for order in sorted(like, reverse=True):
            if len(kept) == self.length:
                return Series(kept, order, shift)
            parts = like[order]
            total = self.simplify(parts[0]) if len(parts) == 1 else self.simplify.neatest(apply("add", *parts))
            if not self.simplify.decide(apply("==", total, 0)):
                kept[order] = total
        return Series(kept, error, shift)

    def add(self, *summands: Series) -> Series:
        nonzero = [series for series in summands if series.size is not None]
        shift = nonzero[0].shift if nonzero else ZERO
        terms, errors = [], []
        for series in nonzero:
            gap = rational(self.simplify.neatest(series.shift - shift))
            if gap is None:
                raise NoExpansionError("it adds powers whose exponents depend on a parameter; give that a value")
            terms += [(order.times(POWER.raised(gap)), value) for order, value in series.terms.items()]
            errors.append(series.error and series.error.times(POWER.raised(gap)))
        return self.collect(terms, errors, shift)

    def multiply(self, left: Series, right: Series) -> Series:
        if left.size is None or right.size is None:
            return Series()
        terms = [(a.times(b), u * v) for a, u in left.terms.items() for b, v in right.terms.items()]
        errors = [left.error and left.error.times(right.size), right.error and right.error.times(left.size)]
        shift = self.simplify(left.shift + right.shift)
        return self.collect(terms, errors, shift)

    def scaled(self, series: Series, factor: Term) -> Series:
        return self.multiply(constant(factor), series)

    def compose(self, coefficient: Callable[[int], Term], small: Series) -> Series:
        """The sum of coefficient(n) small^n, for a series that tends to zero."""
        summands, power = [], constant(ONE)
        for n in range(self.length):
            summands.append(self.scaled(power, self.simplify(coefficient(n))))
            power = self.multiply(power, small)
            if small.size is None:
                return summands[0]
            power = self.collect(power.terms.items(), [power.error, small.size.raised(self.length)])
        return self.add(*summands, Series(error=power.size))

    def sign(self, series: Series) -> int:
        """The sign that a series has for all large x."""
        if series.size is None:
            return 0
        if not series.terms:
            raise TooShortError("too many of its terms cancel")
        leading = series.terms[series.size]
        sign = self.simplify.sign(leading)
        if sign is None:
            raise NoExpansionError(f"it depends on the sign of {to_text(leading)}; give more parameters a value")
        return sign

    def leading(self, series: Series) -> tuple[Order, Term, Series]:
        """The order and the coefficient of the first term, and the rest relative to that."""
        if self.sign(series) == 0 or series.size is None:
            raise NoExpansionError("it divides by zero, or takes the logarithm of zero")
        order, coefficient = series.size, series.terms[series.size]
        reciprocal = Series({order.raised(-1): ONE / coefficient}, shift=-series.shift)
        return order, coefficient, self.multiply(series.below(order), reciprocal)

    def power(self, base: Series, exponent: Term) -> Series:
        value = rational(exponent)
        if value == 2:
            return self.multiply(base, base)
        if value is not None and value > 0 and base.error is None and len(base.terms) <= 1:  # it may well be zero
            raised = [(order.raised(value), coefficient**exponent) for order, coefficient in base.terms.items()]
            return self.collect(raised, [], self.simplify(base.shift * exponent))
        order, coefficient, rest = self.leading(base)
        if value is not None:
            front = Series({order.raised(value): coefficient**exponent}, shift=base.shift * exponent)
        elif order == POWER.raised(order.power):
            front = Series({CONSTANT: coefficient**exponent}, shift=(base.shift + order.power) * exponent)
        else:
            raise NoExpansionError(f"the exponent {to_text(exponent)} needs a value")
        return self.multiply(front, self.compose(lambda n: choose(exponent, n), rest))
