"""Expansions towards an end of a range, with a remainder that is enclosed over the whole of a stated tail.

Coefficients are exact, so what cancels is seen to. An expansion gives both a limit and bounds, and nothing in it is a
guess: Taylor's remainder, and the first omitted term of the series of Stirling and of erfc, bound what is left out.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cmp_to_key, lru_cache, reduce
from typing import NamedTuple, TypeAlias

from flint import ctx, fmpq

from symbounds.extremes import scales
from symbounds.extremes.scales import MINUS_ONE, UNIT, Scale, compare, plus, sign_of, tidy, times
from symbounds.kernel import intervals
from symbounds.kernel.boxes import Box
from symbounds.kernel.calculus import derivative, smoothed
from symbounds.kernel.contexts import Context
from symbounds.kernel.definitions import DEFINITIONS
from symbounds.kernel.domains import conditions
from symbounds.kernel.errors import LimitError, ProofError, UndecidedError, UndefinedError
from symbounds.kernel.intervals import ORIGIN, Interval
from symbounds.kernel.points import evaluate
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

EFFORT = 1_500_000  # for one expansion, in the kernel's units
ORDERS = (5, 11)  # how many terms are kept: the second where the first all cancel
FAILURES = (UndecidedError, UndefinedError, LimitError, ProofError)  # the ways in which there may be no expansion

Part: TypeAlias = tuple[Scale, Term]
Rest: TypeAlias = tuple[Scale, Interval]
Limit: TypeAlias = Term | float  # a float is an infinity

_Y = variable("y")
_SHARE = Interval(ORIGIN, (0, fmpq(1), 0))
_SERIES_TERMS = 3
_SMALL_POWER = 8
_LARGEST_WEIGHT = 50  # parts of a coefficient; a longer one goes into the remainder
_GREATEST_FIRST = cmp_to_key(lambda a, b: compare(b, a))


class Expansion(NamedTuple):
    """The sum of the parts, the greatest first, and of a still smaller scale times some number of a finite interval."""

    parts: tuple[Part, ...] = ()
    rest: Rest | None = None

    @property
    def growth(self) -> int:
        """1 if the leading scale grows, -1 if it dies away or there is none."""
        lead = self.parts[0] if self.parts else self.rest
        return -1 if lead is None else compare(lead[0], UNIT)

    @property
    def limit(self) -> Limit | None:
        if self.growth < 0:
            return ZERO
        if self.parts:
            return self.parts[0][1] if self.growth == 0 else sign_of(self.parts[0][1]) * math.inf
        if self.rest is None or self.growth == 0:
            return None
        low, high = self.rest[1].low[1], self.rest[1].high[1]
        return math.inf if low > 0 else -math.inf if high < 0 else None


class Expander:
    """Expands terms in ``u`` over u >= start or, with ``to_zero``, over 0 < u <= 1/start.

    It raises one of ``FAILURES`` unless a term is certainly defined on all of that tail. A later start may then serve.

    >>> u = variable("u")
    >>> Expander(u, fmpq(4), to_zero=True).of((apply("exp", u) - 1 - u) / u**2).limit
    1/2
    """

    def __init__(self, u: Term, start: fmpq, *, to_zero: bool, order: int = ORDERS[0]) -> None:
        self._tail, self._order = scales.Tail(start), order
        self._known = {u: Expansion(((frozenset([(1, MINUS_ONE if to_zero else ONE)]), ONE),))}

    def of(self, term: Term) -> Expansion:
        if term not in self._known:
            self._known[term] = self._expand(term)
        return self._known[term]

    def bounds(self, expansion: Expansion) -> Interval:
        """Horner's scheme, so that the leading term's sign shows."""
        parts = [*map(self._enclosed, expansion.parts), *([expansion.rest] if expansion.rest else [])]
        if not parts:
            return intervals.point(0)
        scale, total = parts.pop()
        for greater, weight in reversed(parts):
            scale, total = greater, intervals.add(weight, self._against((scale, total), greater))
        return self._against((scale, total), UNIT)

    def truth(self, relation: Term) -> bool:
        """Whether a relation holds on the whole tail, or fails on the whole of it."""
        signs, wanted = self.bounds(self.of(difference(relation))).signs, RELATIONS[relation.op]
        if signs & wanted and signs - wanted:
            raise UndecidedError("a relation may change along the tail")
        return bool(signs & wanted)

    def _enclosed(self, part: Part) -> Rest:
        return part[0], self._tail.constants.bounds(part[1])

    def _against(self, rest: Rest, scale: Scale) -> Interval:
        return intervals.multiply(rest[1], self._tail.bounds(scales.ratio(rest[0], scale)))

    def _collected(self, parts: Iterable[Part], rests: Iterable[Rest | None] = ()) -> Expansion:
        weights: dict[Scale, Term] = {}
        for scale, weight in parts:
            weights[scale] = plus(weights[scale], weight) if scale in weights else weight
        ranked = [
            (scale, weights[scale]) for scale in sorted(weights, key=_GREATEST_FIRST) if weights[scale] is not ZERO
        ]
        unwieldy = (place for place, part in enumerate(ranked) if place and part[1].size > _LARGEST_WEIGHT)
        most = min(self._order, next(unwieldy, self._order))
        loose = [*filter(None, rests), *map(self._enclosed, ranked[most:])]
        if not loose:
            return Expansion(tuple(ranked))
        edge = min((scale for scale, _ in loose), key=_GREATEST_FIRST)
        kept = tuple(part for part in ranked[:most] if compare(part[0], edge) > 0)
        loose += map(self._enclosed, ranked[len(kept) : most])
        total = reduce(intervals.add, (self._against(rest, edge) for rest in loose))
        if total.low[0] or total.high[0]:
            raise UndecidedError("the remainder is not bounded")
        return Expansion(kept, (edge, total))

    def _sum(self, *summands: Expansion) -> Expansion:
        return self._collected((part for each in summands for part in each.parts), (each.rest for each in summands))

    def _product(self, a: Expansion, b: Expansion) -> Expansion:
        parts = [(scales.product(s, t), times(v, w)) for s, v in a.parts for t, w in b.parts]
        rests = [_rest_times(rest, self._whole(other)) for rest, other in ((a.rest, b), (b.rest, Expansion(a.parts)))]
        return self._collected(parts, rests)

    def _whole(self, expansion: Expansion) -> Rest | None:
        """An expansion as its leading scale times an interval."""
        if not expansion.parts:
            return expansion.rest
        scale = expansion.parts[0][0]
        return scale, self.bounds(_rescaled(expansion, scales.ratio(UNIT, scale)))

    def _some_of(self, expansion: Expansion, factor: Interval) -> Expansion:
        return self._collected((), [_rest_times(self._whole(expansion), (UNIT, factor))])

    def _expand(self, term: Term) -> Expansion:
        op, args = term.op, term.args
        if not term.variables:
            evaluate(term, {}, ctx.prec)  # to know that it has a value
            return _constant(term if op == "num" else tidy(term))
        if term.name or term.body is not None or op == "at":
            raise UndecidedError(f"no expansion of {term} is known")
        if op == "if":
            return self.of(args[1] if self.truth(args[0]) else args[2])
        operands = [self.of(arg) for arg in args]
        if not all(map(self.truth, conditions(term, Context()))):
            raise UndefinedError("the tail is outside the domain", term)
        if op in DEFINITIONS:
            return self.of(DEFINITIONS[op](*args))
        if op == "add":
            return self._sum(*operands)
        if op in ("mul", "neg"):
            return reduce(self._product, operands, _constant(MINUS_ONE if op == "neg" else ONE))
        if op == "div":
            return self._product(operands[0], self._power(operands[1], MINUS_ONE))
        return self._function(term, operands) or self._roughly(op, operands)

    def _roughly(self, op: str, operands: list[Expansion]) -> Expansion:
        found = intervals.OPERATORS[op](*map(self.bounds, operands))
        return self._collected((), [(UNIT, found)]) if found.only_value is None else _constant(number(found.only_value))

    def _function(self, term: Term, operands: list[Expansion]) -> Expansion | None:
        op, args, x = term.op, term.args, operands[-1]
        if op == "pow" and not args[1].variables:
            return self._power(operands[0], tidy(args[1]))
        if op == "pow":
            is_positive = self.bounds(operands[0]).signs == {1}
            return self.of(apply("exp", args[1] * apply("log", args[0]))) if is_positive else None
        if op in ("abs", "min", "max"):
            first, second = (args[0], -args[0]) if op == "abs" else args
            signs = self.bounds(self.of(second - first if op == "min" else first - second)).signs
            return None if {-1, 1} <= signs else self.of(second if -1 in signs else first)
        if op == "floor":
            if is_integer(args[0]):
                return x
            return self._sum(x, Expansion((), (UNIT, intervals.negate(_SHARE)))) if x.growth > 0 else None
        if op in ("exp", "log"):
            return self._exp(x) if op == "exp" else self._log(x)
        if x.growth > 0:
            return self._far_out(term)
        if x.growth < 0 and op in ("loggamma", "polygamma"):
            return self.of(apply(op, *args[:-1], args[-1] + 1) - _like(term, apply("log", _Y)))
        return self._taylor(apply(op, *args[:-1], _Y), x) if x.parts or x.growth < 0 else None

    def _taylor(self, function: Term, x: Expansion) -> Expansion:
        """A smooth function of y, at an expansion that has a finite limit."""
        centre = x.parts[0][1] if x.growth == 0 else ZERO
        step = Expansion(x.parts[x.growth == 0 :], x.rest)
        span = intervals.add(self._tail.constants.bounds(centre), intervals.hull(self.bounds(step), intervals.point(0)))
        box = Box([(_Y, span)])
        *series, last = _taylor_series(function, self._order)
        for need in (need for part in subterms(function, last) for need in conditions(part, Context())):
            if not box.bounds(difference(need)).signs <= RELATIONS[need.op]:
                raise UndecidedError("the tail may leave the domain of a series")
        summands, raised = [], _constant(ONE)
        for weight in series:
            summands.append(self._product(_constant(tidy(substitute(weight, {_Y: centre}))), raised))
            raised = self._product(raised, step)
        return self._sum(*summands, self._some_of(raised, box.bounds(last)))

    def _relative(self, x: Expansion) -> Expansion:
        """Divided by its leading part."""
        scale, weight = x.parts[0]
        sign_of(weight)
        return self._product(x, Expansion(((scales.ratio(UNIT, scale), tidy(ONE / weight)),)))

    def _power(self, x: Expansion, exponent: Term) -> Expansion:
        if exponent.op == "num" and exponent.value.q == 1 and 0 <= exponent.value <= _SMALL_POWER:
            return reduce(self._product, [x] * int(exponent.value), _constant(ONE))
        if not x.parts:
            rate = self._tail.constants.bounds(exponent)
            return self._collected(
                (), [x.rest and (scales.power(x.rest[0], exponent), intervals.power(x.rest[1], rate))]
            )
        scale, weight = x.parts[0]
        if sign_of(weight) < 0 and not is_integer(exponent):
            raise UndecidedError("the base may turn negative")
        lead = Expansion(((scales.power(scale, exponent), tidy(weight**exponent)),))
        return self._product(lead, self._taylor(_Y**exponent, self._relative(x)))

    def _log(self, x: Expansion) -> Expansion:
        if x.parts:
            scale, weight = x.parts[0]
            if sign_of(weight) < 0:
                raise UndecidedError("the argument may turn negative")
            bounded = [_constant(tidy(apply("log", weight))), self._taylor(apply("log", _Y), self._relative(x))]
        else:
            assert x.rest is not None
            scale, bounded = x.rest[0], [self._collected((), [(UNIT, intervals.log(x.rest[1]))])]
        return self._sum(self._collected((scales.of_key(key), rate) for key, rate in scale), *bounded)

    def _exp(self, x: Expansion) -> Expansion:
        large = [part for part in x.parts if compare(part[0], UNIT) > 0]
        bounded = Expansion(x.parts[len(large) :], x.rest)
        if bounded.rest is None or compare(bounded.rest[0], UNIT) < 0:
            factor = self._taylor(apply("exp", _Y), bounded)
        elif bounded.rest[0] == UNIT:
            factor = self._collected((), [(UNIT, intervals.exp(bounded.rest[1]))])
        else:  # only a bound from above is left
            large.append((bounded.rest[0], number(bounded.rest[1].high[1])))
            factor = Expansion((), (UNIT, intervals.meet(_SHARE, intervals.POSITIVE)))
        return _rescaled(factor, frozenset((scales.as_key(scale), rate) for scale, rate in large if rate is not ZERO))

    def _far_out(self, term: Term) -> Expansion | None:
        """Each of these series errs by less than its next term, and on that term's side."""
        z = term.args[-1]
        if term.op == "atan":
            return self.of(PI / (2 if self.truth(apply(">", z, 0)) else -2) - apply("atan", ONE / z))
        if term.op == "erfc" and self.truth(apply("<", z, 0)):
            return self.of(number(2) - apply("erfc", -z))
        if term.op == "erfc":
            *series, last = (gaussian_tail(z) * mills_weight(n) / z**n for n in range(0, 2 * _SERIES_TERMS + 1, 2))
        elif term.op in ("loggamma", "polygamma"):
            later = [_Y**-n * stirling_weight(n) for n in range(1, 2 * _SERIES_TERMS + 2, 2)]
            *series, last = (_like(term, part) for part in (stirling_start(_Y), *later))
        else:
            return None
        return self._sum(*map(self.of, series), self._some_of(self.of(last), _SHARE))


def stirling_start(u: Term) -> Term:
    return (u - fmpq(1, 2)) * apply("log", u) - u + apply("log", number(2) * PI) / 2


def stirling_weight(n: int) -> fmpq:
    """That of u^-n in log Γ(u), beyond the start."""
    return fmpq.bernoulli(n + 1) / (n * (n + 1)) if n % 2 else fmpq(0)


def gaussian_tail(u: Term) -> Term:
    return apply("exp", -(u**2)) / (u * apply("sqrt", PI))


def mills_weight(n: int) -> fmpq:
    """That of u^-n in erfc(u) over the Gaussian tail."""
    return fmpq(0) if n % 2 else fmpq(math.prod(range(1, n, 2)), (-2) ** (n // 2))


def _like(gamma: Term, part: Term) -> Term:
    """What a part, in y, of log Γ(y) adds to this loggamma or polygamma."""
    for _ in range(int(gamma.args[0].value) + 1 if gamma.op == "polygamma" else 0):
        part = derivative(part, _Y)
    return substitute(part, {_Y: gamma.args[-1]})


@lru_cache(maxsize=256)
def _taylor_series(function: Term, order: int) -> list[Term]:
    """Each derivative up to this order, over its factorial."""
    series = [smoothed(function, _Y)]
    for k in range(1, order + 1):
        if function.op == "pow":  # a normal form would put |y| under a root
            rate = function.args[1]
            weight = reduce(times, (tidy((rate - j) / (j + 1)) for j in range(k)))
            series.append(weight * _Y ** tidy(rate - k))
        else:
            series.append(tidy(rate_of(series[-1], _Y) / k))
    return series


def _constant(value: Term) -> Expansion:
    return Expansion(() if value is ZERO else ((UNIT, value),))


def _rescaled(expansion: Expansion, factor: Scale) -> Expansion:
    parts = tuple((scales.product(scale, factor), weight) for scale, weight in expansion.parts)
    return Expansion(parts, _rest_times(expansion.rest, (factor, intervals.point(1))))


def _rest_times(a: Rest | None, b: Rest | None) -> Rest | None:
    return None if a is None or b is None else (scales.product(a[0], b[0]), intervals.multiply(a[1], b[1]))
