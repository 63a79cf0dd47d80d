"""Arithmetic on series in falling powers of one large quantity. Exponents and coefficients are terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cmp_to_key

from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ONE, ZERO, Term, apply, number
from symbounds.simplify.forms import Simplifier
from symbounds.syntax.write.text import to_text


class NoExpansionError(InputError):
    """A formula behaves in a way that these series can't express."""


class TooShortError(NoExpansionError):
    """Every known term of a series has cancelled; a longer one may do."""

    def __init__(self, message: str = "too many of its terms cancel") -> None:
        super().__init__(message)


class NoValueError(NoExpansionError):
    """A formula is not defined on the way to the limit."""


class OpenSignError(NoExpansionError):
    """The conditions leave open a sign that the answer may turn on."""

    def __init__(self, term: Term) -> None:
        super().__init__(f"it depends on the sign of {to_text(term)}; give more parameters a value")
        self.term = term


@dataclass(frozen=True)
class Series:
    """Coefficients by exponent, largest first. ``error`` is the exponent from which on they are unknown, if any."""

    terms: dict[Term, Term] = field(default_factory=dict)
    error: Term | None = None

    @property
    def size(self) -> Term | None:
        """An exponent that the series doesn't exceed; None if it is zero."""
        return next(iter(self.terms), self.error)


def constant(value: Term) -> Series:
    return Series({} if value is ZERO else {ZERO: value})


def choose(top: Term, count: int) -> Term:
    """A binomial coefficient, as a polynomial in its top."""
    return apply("mul", ONE, ONE, *((top - k) / (k + 1) for k in range(count)))


class SeriesArithmetic:
    """Each result keeps ``length`` terms."""

    def __init__(self, simplify: Simplifier, length: int) -> None:
        self.simplify, self.length = simplify, length

    def is_zero(self, term: Term) -> bool:
        return term is ZERO if term.op == "num" else bool(self.simplify.decide(apply("==", term, 0)))

    def constant_sign(self, term: Term) -> int:
        sign = self.simplify.proved_sign(term)
        if sign is None:
            raise OpenSignError(self.simplify.neatest(term))
        return sign

    def compare(self, left: Term, right: Term) -> int:
        if left.op == right.op == "num":
            return (left.value > right.value) - (left.value < right.value)
        return 0 if left is right else self.constant_sign(left - right)

    def plus(self, left: Term, right: Term) -> Term:
        if left is ZERO or right is ZERO:
            return left if right is ZERO else right
        return number(left.value + right.value) if left.op == right.op == "num" else self.simplify.neatest(left + right)

    def collect(self, terms: Iterable[tuple[Term, Term]], errors: Iterable[Term | None]) -> Series:
        by_size = cmp_to_key(self.compare)
        error = max((exponent for exponent in errors if exponent is not None), key=by_size, default=None)
        like: list[tuple[Term, list[Term]]] = []
        known = [pair for pair in terms if error is None or self.compare(pair[0], error) > 0]
        for exponent, coefficient in sorted(known, key=lambda pair: by_size(pair[0]), reverse=True):
            if not like or self.compare(like[-1][0], exponent):
                like.append((exponent, []))
            like[-1][1].append(coefficient)
        kept: dict[Term, Term] = {}
        for exponent, parts in like:
            if len(kept) == self.length:
                return Series(kept, exponent)
            total = self.simplify(parts[0]) if len(parts) == 1 else self.simplify.neatest(apply("add", *parts))
            if not self.is_zero(total):
                kept[exponent] = total
        return Series(kept, error)

    def add(self, *summands: Series) -> Series:
        terms = [pair for series in summands for pair in series.terms.items()]
        return self.collect(terms, [series.error for series in summands])

    def multiply(self, left: Series, right: Series) -> Series:
        if left.size is None or right.size is None:
            return Series()
        terms = [(self.plus(a, b), u * v) for a, u in left.terms.items() for b, v in right.terms.items()]
        pairs = ((left.error, right.size), (right.error, left.size))
        return self.collect(terms, [self.plus(error, size) for error, size in pairs if error is not None])

    def compose(self, coefficient: Callable[[int], Term], small: Series) -> Series:
        """The sum of coefficient(n) small^n, for a series of negative powers."""
        if small.size is None:
            return constant(self.simplify(coefficient(0)))
        summands, power = [], constant(ONE)
        horizon = self.simplify(small.size * self.length)
        for n in range(self.length):
            summands.append(self.multiply(constant(self.simplify(coefficient(n))), power))
            power = self.multiply(power, small)
            power = self.collect(power.terms.items(), [power.error, horizon])
        return self.add(*summands, Series(error=power.size))

    def split(self, series: Series) -> tuple[Term, Series]:
        """The constant term, and the smaller ones, of a series that has no larger."""
        if series.error is not None and self.compare(series.error, ZERO) >= 0:
            raise TooShortError
        sides = {exponent: self.compare(exponent, ZERO) for exponent in series.terms}
        if 1 in sides.values():
            raise TooShortError
        level = next((value for exponent, value in series.terms.items() if not sides[exponent]), ZERO)
        return level, Series({key: value for key, value in series.terms.items() if sides[key]}, series.error)

    def factored(self, series: Series) -> tuple[Term, Term, Series]:
        """The exponent and the coefficient of the first term, and the rest relative to that."""
        if not series.terms:
            raise NoValueError("it divides by zero") if series.error is None else TooShortError()
        (exponent, coefficient), *others = series.terms.items()
        reciprocal = Series({self.simplify(-exponent): ONE / coefficient})
        return exponent, coefficient, self.multiply(Series(dict(others), series.error), reciprocal)
