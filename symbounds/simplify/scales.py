"""Expansions over a ladder of scales: … log log x, log x, x, and whatever exponentials a formula brings.

Each scale outgrows every power of those below it. A *germ* is a term made by arithmetic and constant powers from
constants, a symbol for each scale, and symbols for functions of other germs. It is expanded in its top scale, with
exact germs in the lower scales as coefficients, so that exp(1/x + e^-x) - exp(1/x) cancels in one step where a flat
series would cancel for ever. This is the multiseries method of Richardson, Salvy, Shackell and van der Hoeven.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from symbounds.kernel.terms import ONE, ZERO, Term, apply, number, substitute, variable
from symbounds.simplify.forms import Simplifier
from symbounds.simplify.series import (
    NoExpansionError,
    NoValueError,
    Series,
    SeriesArithmetic,
    TooShortError,
    choose,
    constant,
)
from symbounds.syntax.write.text import to_text

Monomial: TypeAlias = dict[Term, Term]  # the exponent of each scale, none of them zero
_HALF = number(Fraction(1, 2))
_LONGEST_POWER = 12  # that is multiplied out, and so stays exact


class Scales(SeriesArithmetic):
    def __init__(self, simplify: Simplifier, length: int, *, integer: bool) -> None:
        super().__init__(simplify, length)
        self.x = variable("(x)", integer=integer)
        self.simplify = simplify.assuming(apply(">", self.x, 100))
        self.ladder = [self.x]  # slowest first
        self.logarithms: dict[Term, Term] = {}  # of each scale but the slowest, as a germ
        self.meanings: dict[Term, Term] = {}  # of each symbol, in terms of x
        self.wobbles: set[Term] = set()  # symbols for what stays bounded but need not settle; they count as constants
        self._tops: dict[Term, Term] = {self.x: self.x}
        self._recipes: dict[Term, Callable[[Term], Series]] = {}
        self._symbols: dict[object, Term] = {}
        self._series: dict[tuple[Term, Term], Series] = {}

    def revealed(self, germ: Term) -> Term:
        return substitute(germ, self.meanings)

    def is_zero(self, term: Term) -> bool:
        if super().is_zero(term):
            return True
        return not term.variables.isdisjoint(self.meanings) and super().is_zero(self.revealed(term))

    def top(self, germ: Term) -> Term | None:
        """The fastest scale in a germ; None if it is a constant."""
        scales = (self._tops[name] for name in germ.variables if name in self._tops)
        return max(scales, key=self.ladder.index, default=None)

    def _symbol(self, meaning: Term) -> Term:
        symbol = variable(f"({len(self.meanings)})")
        self.meanings[symbol] = self.revealed(meaning)
        return symbol

    def function(self, meaning: Term, argument: Term, recipe: Callable[[Term], Series]) -> Term:
        """A symbol for a function of a germ. The recipe gives its series in the germ's top scale."""
        if (top := self.top(argument)) is None:
            return self.simplify(meaning)
        if meaning not in self._symbols:
            symbol = self._symbols[meaning] = self._symbol(meaning)
            self._tops[symbol], self._recipes[symbol] = top, recipe
        return self._symbols[meaning]

    def wobble(self, meaning: Term, least: int | None = None, most: int = 1) -> Term:
        """A symbol for a bounded quantity. Its range is closed, so that what has a sign on it keeps clear of zero."""
        if meaning not in self._symbols:
            symbol = self._symbols[meaning] = self._symbol(meaning)
            self.wobbles.add(symbol)
            if least is not None:
                self.simplify = self.simplify.assuming(apply(">=", symbol, least), apply("<=", symbol, most))
        return self._symbols[meaning]

    def _new_scale(self, meaning: Term, place: int) -> Term:
        scale = self._symbol(meaning)
        self._tops[scale] = scale
        self.ladder.insert(place, scale)
        self.simplify = self.simplify.assuming(apply(">", scale, 1))
        return scale

    def logarithm_of(self, scale: Term) -> Term:
        if scale not in self.logarithms:
            self.logarithms[scale] = self._new_scale(apply("log", scale), 0)
        return self.logarithms[scale]

    def series(self, germ: Term, scale: Term) -> Series:
        """A germ in powers of a scale that none of its own exceeds."""
        if (germ, scale) not in self._series:
            self._series[germ, scale] = self._expand(germ, scale)
        return self._series[germ, scale]

    def _expand(self, germ: Term, scale: Term) -> Series:
        op, args, top = germ.op, germ.args, self.top(germ)
        if top is not scale:
            if top is not None and self.ladder.index(top) > self.ladder.index(scale):
                raise NoExpansionError("its scales are too entangled")
            return self.collect([(ZERO, germ)], [])
        if not args:
            return Series({ONE: ONE}) if germ is scale else self._recipes[germ](scale)
        if op in ("pow", "sqrt"):
            return self._power(args[0], args[1] if op == "pow" else _HALF, scale)
        if op == "div":
            return self.multiply(self.series(args[0], scale), self.series(args[1] ** -1, scale))
        parts = [self.series(arg, scale) for arg in args]
        if op == "add":
            return self.add(*parts)
        return reduce(self.multiply, parts if op == "mul" else [constant(number(-1)), *parts])

    def _power(self, germ: Term, exponent: Term, scale: Term) -> Series:
        base = self.series(germ, scale)
        if exponent.op == "num" and exponent.value > 0 and base.size is None:
            return base
        is_whole = exponent.op == "num" and exponent.value.q == 1
        if is_whole and 0 < exponent.value <= _LONGEST_POWER:
            return reduce(self.multiply, [base] * int(exponent.value.p))
        size, coefficient, rest = self.factored(base)
        if rest.size is not None:
            self.require_nonzero(coefficient)
        front = Series({self.simplify.neatest(size * exponent): coefficient**exponent})
        return self.multiply(front, self.compose(lambda n: choose(exponent, n), rest))

    def require_nonzero(self, germ: Term) -> None:
        if not self.simplify.decide(apply("!=", self.leading(germ)[0], 0)):
            self.sign(germ)

    def terms(self, germ: Term) -> Iterator[tuple[Term | None, Monomial]]:
        """Each constant coefficient with its monomial, largest first. None stands for what is unknown, and ends it."""
        scale = self.top(germ)
        if scale is None:
            if not self.is_zero(germ):
                yield germ, {}
            return
        series = self.series(germ, scale)
        for exponent, inner in series.terms.items():
            for coefficient, monomial in self.terms(inner):
                yield coefficient, monomial if self.is_zero(exponent) else {**monomial, scale: exponent}
                if coefficient is None:
                    return
        known = (value * scale**exponent for exponent, value in series.terms.items())
        if series.error is not None and not self.is_zero(germ - apply("add", ZERO, ZERO, *known)):
            # The unknown coefficient may grow with the lower scales, but more slowly than any power of this one.
            yield None, {scale: series.error if scale is self.ladder[0] else self.plus(series.error, _HALF)}

    def leading(self, germ: Term) -> tuple[Term, Monomial]:
        coefficient, monomial = next(self.terms(germ), (ZERO, {}))
        if coefficient is None:
            raise TooShortError
        return coefficient, monomial

    def order(self, left: Monomial, right: Monomial | None = None) -> int:
        """1 if the left monomial outgrows the right (or else a constant), -1 for the reverse, 0 if they are equal."""
        for scale in reversed(self.ladder):
            if side := self.compare(left.get(scale, ZERO), (right or {}).get(scale, ZERO)):
                return side
        return 0

    def sign(self, germ: Term) -> int:
        """The sign that a germ has for all large x."""
        return self.constant_sign(self.leading(germ)[0])

    def limit(self, germ: Term) -> Term | None:
        """The constant that a germ tends to; None if it grows."""
        coefficient, monomial = next(self.terms(germ), (ZERO, {}))
        growth = self.order(monomial)
        if coefficient is None and growth >= 0:
            raise TooShortError
        return ZERO if growth < 0 else None if growth else coefficient

    def product(self, monomial: Monomial) -> Term:
        return apply("mul", ONE, ONE, *(scale**exponent for scale, exponent in monomial.items()))

    def log(self, germ: Term) -> Term:
        if self.sign(germ) <= 0:
            raise NoValueError("it takes the logarithm of what is not positive")
        if germ in self.ladder:
            return self.logarithm_of(germ)

        def recipe(scale: Term) -> Series:
            exponent, coefficient, rest = self.factored(self.series(germ, scale))
            level = self.log(coefficient)
            if not self.is_zero(exponent):
                level = exponent * self.logarithm_of(scale) + level
            return self.compose(lambda n: number(Fraction((-1) ** (n + 1), n)) if n else level, rest)

        return self.function(apply("log", germ), germ, recipe)

    def exp(self, germ: Term) -> Term:
        """Powers of scales, for the part of the exponent that grows, times a function of the rest."""
        factors = []
        while self.limit(germ) is None:
            coefficient, monomial = self.leading(germ)
            if not self.wobbles.isdisjoint(coefficient.variables):
                raise NoExpansionError(f"an exponent oscillates with {to_text(self.revealed(coefficient))}")
            scale = self._scale_for(germ, monomial)
            exponent = self.simplify.neatest(coefficient / self.leading(self.logarithms[scale])[0])
            factors.append(scale**exponent)
            germ = self.simplify(germ - exponent * self.logarithms[scale])
            if len(factors) > 4 * self.length:
                raise TooShortError("an exponent has too many terms that grow")

        def recipe(scale: Term) -> Series:
            level, small = self.split(self.series(germ, scale))
            tail = self.compose(lambda n: ONE / apply("factorial", n), small)
            return self.multiply(constant(self.exp(level)), tail)

        rest = ONE if self.is_zero(germ) else self.function(apply("exp", germ), germ, recipe)
        return self.simplify(apply("mul", ONE, rest, *factors))

    def _scale_for(self, germ: Term, monomial: Monomial) -> Term:
        """The scale whose logarithm grows as a germ does; a new one if there is none."""
        place = 1
        for scale in self.ladder[1:]:
            side = self.order(monomial, self.leading(self.logarithms[scale])[1])
            if side == 0:
                return scale
            place += side > 0
        logarithm = self.simplify(self._dominant(germ))
        scale = self._new_scale(apply("exp", logarithm), place)
        self.logarithms[scale] = logarithm
        return scale

    def _dominant(self, germ: Term, *, whole: bool = False) -> Term:
        """The leading monomial of a growing germ; with its lower scales left whole, if their series has no end."""
        scale = self.top(germ)
        if scale is None:
            return ONE
        series = self.series(germ, scale)
        if whole and series.error is not None:
            return germ / self.leading(germ)[0]
        exponent, inner = next(iter(series.terms.items()))
        if self.is_zero(exponent):
            return self._dominant(inner, whole=whole)
        return scale**exponent * self._dominant(inner, whole=True)
