"""Proofs of the bounds that the kernel's intervals give. Each asks of a term's parts no more than it needs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce
from typing import TYPE_CHECKING

from flint import fmpq

from symbounds.export.coq.facts import Fact, Later, about, linear, restated
from symbounds.export.coq.functions.constants import by_computation, rational_value
from symbounds.export.coq.functions.monotony import by_image, from_argument, is_falling
from symbounds.export.coq.functions.table import TRENDS
from symbounds.export.coq.functions.trigonometry import wave_bound
from symbounds.export.coq.functions.unfolding import as_exponential, unfolded
from symbounds.export.coq.integers import rounded
from symbounds.export.coq.wording.notation import Uncovered, natural_exponent
from symbounds.kernel import intervals
from symbounds.kernel.boxes import Summands, is_linear, summands_of, views_of
from symbounds.kernel.intervals import BOTTOM, ORIGIN, TOP, End, Interval, point
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Term,
    apply,
    difference,
    is_integer,
    negation,
    number,
)

if TYPE_CHECKING:
    from symbounds.export.coq.scopes import Scope

LOW, HIGH = 0, 1
_NOTHING = point(0)
_SIZES = (4, 14, 200, 1000, 4000)
# Products of the factors' bounds show a weak bound. A strict one may need to know their signs.
_BY_SIGNS = (
    "first [nra | match goal with |- context [?a * ?b] =>"
    " destruct (Rtotal_order a 0) as [?|[?|?]], (Rtotal_order b 0) as [?|[?|?]]; subst; nra end]"
)


def implies(end: End, wanted: End, side: int) -> bool:
    return end >= wanted if side == LOW else end <= wanted


def bounded(term: Term, side: int, end: End) -> Term:
    return apply("><"[side] + ("" if end[2] else "="), term, end[1])


def _simpler(end: End, side: int) -> Iterator[End]:
    """Ends that might do in place of this one, the simplest first."""
    yield from ((BOTTOM, TOP)[side], ORIGIN, (0, fmpq(0), 1 - 2 * side), (0, fmpq(1), 0), (0, fmpq(1), 1 - 2 * side))
    size = end[1].p.bit_length() - end[1].q.bit_length()
    # Coq runs out of memory on exp(10^20), where exp(2^14) will do.
    yield from ((0, _sign(end[1]) * fmpq(2) ** (_sign(size) * bits), 0) for bits in _SIZES if bits < abs(size))
    yield from shorter(end, side)


def shorter(end: End, side: int) -> Iterator[End]:
    """The end rounded outwards, to more and more bits."""
    size = end[1].p.bit_length() - end[1].q.bit_length()
    for places in sorted({4, 12, 32, 64, *(bits - size for bits in (4, 12, 32, 64))}):
        scaled = end[1] * fmpq(2) ** places
        value = (scaled.floor() if side == LOW else scaled.ceil()) / fmpq(2) ** places
        if value.height_bits() + 20 < end[1].height_bits():
            yield 0, value, 0


class Enclosures:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.box = scope, scope.box
        self._found: dict[tuple[Term, int, End], Later] = {}

    def signs(self, term: Term, wanted: set[int]) -> list[Fact]:
        """Bounds that leave a term only the wanted signs."""
        if wanted == {-1, 1}:
            wanted = self.box.bounds(term).signs
        sides = [side for side in (LOW, HIGH) if 2 * side - 1 not in wanted]
        return [self.bound(term, side, (0, fmpq(0), 0 if 0 in wanted else 1 - 2 * side)) for side in sides]

    def bound(self, term: Term, side: int, end: End) -> Fact:
        if (term, side, end) not in self._found:
            self._found[term, side, end] = Later(partial(self._bound, term, side, end))
        return self._found[term, side, end].get()

    def of_parts(self, parts: Summands, side: int, end: End, start: Interval = _NOTHING) -> list[Fact]:
        """Bounds on the parts of a sum, from which its own follows."""
        start = reduce(intervals.add, (point(weight) for part, weight in parts if part is ONE), start)
        varying = {part: weight for part, weight in parts if part is not ONE}

        def total(*ranges: Interval) -> Interval:
            return reduce(intervals.add, map(intervals.scale, ranges, varying.values()), start)

        sides = [(side if weight > 0 else 1 - side,) for weight in varying.values()]
        return self._enough(list(varying), total, side, end, sides)

    def _enough(
        self,
        terms: Sequence[Term],
        combine: Callable[..., Interval],
        side: int,
        end: End,
        sides: Sequence[Sequence[int]] = (),
    ) -> list[Fact]:
        ranges = [self.box.bounds(term) for term in terms]
        if not implies(combine(*ranges)[side], end, side):
            raise Uncovered("a bound that the kernel's intervals give")
        facts = []
        for place, term in enumerate(terms):
            for edge in sides[place] if sides else (LOW, HIGH):
                own = ranges[place]
                for simpler in (each for each in _simpler(own[edge], edge) if implies(own[edge], each, edge)):
                    ranges[place] = Interval(simpler, own.high) if edge == LOW else Interval(own.low, simpler)
                    if simpler == own[edge] or implies(combine(*ranges)[side], end, side):
                        break
                    ranges[place] = own
                if not ranges[place][edge][0]:
                    facts.append(self.bound(term, edge, ranges[place][edge]))
        return facts

    def _bound(self, term: Term, side: int, end: End) -> Fact:
        relation = bounded(term, side, end)
        if not implies(self.box.bounds(term)[side], end, side):
            raise Uncovered(f"a bound on {term.op} that the kernel's intervals give")
        if rational_value(term) is not None:
            return about((), relation, "lra")
        if term in self.box.ranges and implies(self.box.ranges[term][side], end, side):
            return self.scope.ranges.reasons[term, side].bound(side, end)
        if is_linear(term):
            return self._of_sum(term, side, end)
        try:
            return self._of_function(term, side, end)
        except Uncovered:
            if term.variables or (normal := as_term(self.scope.algebra.normal(term))) is term:
                raise
            return self._through(self.scope.equal(term, normal), side, end)

    def _through(self, equation: Fact, side: int, end: End) -> Fact:
        left, right = equation.relation.args
        return linear(bounded(left, side, end), equation, self.bound(right, side, end), whole=[left, right])

    def _of_sum(self, term: Term, side: int, end: End) -> Fact:
        views = [((key, weight), *rest) for weight, key, rest in views_of(term) if key in self.box.ranges]
        ways = (*(view for view in views if view[0][0] is not term), summands_of(term))
        *others, last = [parts for parts in ways if implies(self.box.bounds_of_sum(parts)[side], end, side)] or ways[
            -1:
        ]
        for parts in others:
            with suppress(Uncovered):
                return linear(bounded(term, side, end), *self.of_parts(parts, side, end))
        return linear(bounded(term, side, end), *self.of_parts(last, side, end))

    def _of_function(self, term: Term, side: int, end: End) -> Fact:
        op, args, relation = term.op, term.args, bounded(term, side, end)
        if op == "mul" and len(args) > 2:
            return restated(relation, self.bound(apply(op, *args[:-1]) * args[-1], side, end))
        if op == "div" and args[0] is ONE:
            return self._of_reciprocal(term, side, end)
        if op == "pi":
            return by_computation(relation)
        if op == "pow":
            return self._of_power(term, side, end)
        if op == "if":
            return self._of_choice(term, side, end)
        if op != "acos" and (equation := unfolded(term)) is not None:
            return self._through(equation, side, end)
        if op == "mul":
            return about(args, relation, _BY_SIGNS, *self._enough(args, intervals.multiply, side, end))
        if op in ("abs", "min", "max"):
            return about(args, relation, "by_cases; lra", *self._enough(args, intervals.OPERATORS[op], side, end))
        if op == "floor":
            return self._of_floor(term, side, end)
        if op == "exp" and side == LOW and end <= intervals.POSITIVE.low:
            return linear(relation, Fact(apply("<", 0, term), "exp_pos", *args))
        if op in ("sin", "cos"):
            return wave_bound(self.scope, relation)
        if op in TRENDS:
            if (image := TRENDS[op].image) and implies(intervals.OPERATORS[op](intervals.WHOLE)[side], end, side):
                return by_image(relation, image)
            return self._of_monotone(term, side, end, intervals.OPERATORS[op])
        if op == "loggamma":
            return self._of_log_gamma(term, side, end)
        raise Uncovered(f"a bound on the function {op}")

    def _of_log_gamma(self, term: Term, side: int, end: End) -> Fact:
        """It never falls from one positive integer to the next."""
        (inner,), scope = term.args, self.scope
        edge = intervals.integers(self.box.bounds(inner))[side]
        if not is_integer(inner) or (side == HIGH and edge[0]):
            raise Uncovered("a bound on Γ at real arguments, which Coq's libraries don't have")
        place = number(1 if edge[0] or (side == LOW and end <= ORIGIN) or edge[1] < 1 else edge[1])
        x, y = (place, inner) if side == LOW else (inner, place)
        positive = rounded(scope, ONE, x, scope.show(apply(">", x, 0)))
        order = scope.show(apply("<=", x, y)) if x is not ONE else rounded(scope, x, y, scope.show(apply(">", y, 0)))
        facts = scope.integer(x), scope.integer(y), linear(apply(">=", x, 1), positive), order
        rise = Fact(apply("<=", apply(term.op, x), apply(term.op, y)), "log_gamma_rises", x, y, *facts)
        value = apply(term.op, place)
        there = scope.equal(value, ZERO) if place.value <= 2 else by_computation(apply("><"[side], value, end[1]))
        return linear(bounded(term, side, end), rise, there)

    def _of_choice(self, term: Term, side: int, end: End) -> Fact:
        condition = term.args[0]
        signs, wanted = self.box.bounds(difference(condition)).signs, RELATIONS[condition.op]
        if signs <= wanted or not signs & wanted:
            guard = self.scope.show(condition if signs <= wanted else negation(condition))
            return self._through(self.scope.branch(term, guard), side, end)

        def case(guard: Fact) -> Fact:
            return self.scope.guarded(guard).enclosures._through(self.scope.branch(term, guard), side, end)

        return self.scope.by_cases(condition, bounded(term, side, end), case, case)

    def _of_reciprocal(self, term: Term, side: int, end: End) -> Fact:
        below = term.args[1]
        facts = self._enough([below], lambda range_: intervals.power(range_, point(-1)), side, end)
        excludes_zero = any(not RELATIONS[f.relation.op] & {_sign(-f.relation.args[1].value)} for f in facts)
        if not excludes_zero and not implies(ORIGIN, end, side):
            facts.append(self.scope.show(apply("!=", below, 0)))
        tactic = "generalize (reciprocal_cases r_0); generalize dependent (1 / r_0); intros r [C|[C|C]]; nra"
        return about([below], bounded(term, side, end), tactic, *facts)

    def _of_floor(self, term: Term, side: int, end: End) -> Fact:
        (inner,) = term.args
        facts = self._enough([inner], intervals.floor, side, end, [(side,)])
        whole = number(intervals.integers(Interval(end, TOP) if side == LOW else Interval(BOTTOM, end))[side][1])
        if side == LOW:
            found = rounded(self.scope, whole, term, *facts, Fact(apply("<", inner, term + 1), "floor_above", inner))
        else:
            found = rounded(self.scope, term, whole, *facts, Fact(apply("<=", term, inner), "floor_below", inner))
        return linear(bounded(term, side, end), found)

    def _of_power(self, term: Term, side: int, end: End) -> Fact:
        (base, exponent), relation, scope = term.args, bounded(term, side, end), self.scope
        if exponent.op != "num":
            if (value := self.box.bounds(exponent).only_value) is not None:
                return self._through(scope.identities.at_exponent(term, value), side, end)
            return self._of_varying_power(term, side, end)
        combine, whole = lambda range_: intervals.power(range_, point(exponent.value)), natural_exponent(term)
        if exponent.value < 0:
            is_by_sign = side == LOW and end <= intervals.POSITIVE.low
            if is_by_sign or self.box.bounds(base).signs != {1}:
                return self._through(scope.identities.inverted(term), side, end)
            return self._of_monotone(term, side, end, combine)
        if whole is not None and whole <= 2:
            return about([base], relation, "nra", *self._enough([base], combine, side, end))
        if whole is not None and whole % 2 == 0 and base.op != "abs":
            same = apply("abs", base) ** whole
            return self._through(Fact(apply("==", term, same), "even_pow", base, whole // 2), side, end)
        if (whole is None or whole % 2 == 0) and side == LOW and end <= ORIGIN:
            if whole is not None:
                size = Fact(None, "Rabs_pos", *base.args)
                return linear(relation, Fact(apply("<=", 0, term), "pow_le", base, whole, size))
            found = Fact(apply(">=", term, 0), "power_nonnegative", base, exponent, scope.show(apply(">=", base, 0)))
            return linear(relation, found)
        return self._of_monotone(term, side, end, combine)

    def _of_varying_power(self, term: Term, side: int, end: End) -> Fact:
        (base, exponent), relation, scope = term.args, bounded(term, side, end), self.scope
        if scope.shown(apply(">", base, 0)) is not None:
            return self._through(as_exponential(scope, term), side, end)
        is_not_negative = scope.shown(apply(">=", base, 0))
        if is_not_negative is not None and side == LOW and end <= ORIGIN:
            return linear(relation, Fact(apply(">=", term, 0), "power_nonnegative", base, exponent, is_not_negative))

        def at_zero(guard: Fact) -> Fact:
            if (apart := scope.shown(apply("!=", base, 0))) is not None:
                return linear(relation, guard, apart, whole=[base])
            if side == LOW:
                found = Fact(
                    apply(">=", term, 0), "power_nonnegative", base, exponent, linear(apply(">=", base, 0), guard)
                )
            elif implies(point(1).high, end, side):
                found = Fact(apply("<=", term, 1), "power_at_zero", base, exponent, guard)
            else:
                found = Fact(
                    apply("==", term, 0), "power_vanishes", base, exponent, guard, scope.show(apply("!=", exponent, 0))
                )
            return linear(relation, found)

        def elsewhere(guard: Fact) -> Fact:
            inner = scope.guarded(guard)
            if is_not_negative is not None:
                return inner.enclosures._through(as_exponential(inner, term), side, end)
            size = apply("exp", exponent * apply("log", apply("abs", base)))
            within = Fact(apply("<=", apply("abs", term), size), "power_size", base, exponent, guard)
            most = inner.enclosures.bound(size, HIGH, end if side == HIGH else (0, -end[1], -end[2]))
            return about([term, size], relation, "revert H; by_cases; lra", within, most)

        if self.box.bounds(base).only_value == 0:
            return at_zero(scope.show(apply("==", base, 0)))
        return scope.by_cases(apply("==", base, 0), relation, at_zero, elsewhere)

    def _of_monotone(self, term: Term, side: int, end: End, combine: Callable[[Interval], Interval]) -> Fact:
        """By the value at an end of the argument's range."""
        inner = term.args[0]
        facts = self._enough([inner], combine, side, end, [(1 - side if is_falling(term) else side,)])
        if not facts:  # only the domain bounds it
            facts.append(self.scope.show(apply(">=" if term.op == "pow" else ">", inner, 0)))
        return from_argument(self.scope, bounded(term, side, end), *facts)


def _sign(value: fmpq | int) -> int:
    return (value > 0) - (value < 0)
