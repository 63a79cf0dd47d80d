"""The laws and the bounds of sin, cos, asin and atan."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from flint import arb, fmpq

from symbounds.export.coq.facts import Fact, Phrase, chained, congruent, linear
from symbounds.export.coq.functions.constants import by_computation
from symbounds.export.coq.instances import from_instance
from symbounds.export.coq.wording.conditions import Condition
from symbounds.export.coq.wording.notation import Uncovered
from symbounds.kernel.polynomials import (
    UNIT,
    Poly,
    as_term,
    leading_weight,
    merged,
    minus,
    monomial_term,
    scaled,
    total,
)
from symbounds.kernel.terms import ONE, PI, ZERO, Term, apply, is_integer, negation, number, variable
from symbounds.kernel.trigonometry import HALF_TURN, parted
from symbounds.syntax.write.text import to_text

if TYPE_CHECKING:
    from symbounds.export.coq.scopes import Scope

_QUARTER = PI / 2
_VALUES = {
    apply(op, argument): (value, lemma)
    for op, argument, value, lemma in [
        ("sin", ZERO, ZERO, "sin_0"),
        ("cos", ZERO, ONE, "cos_0"),
        ("asin", ZERO, ZERO, "asin_0"),
        ("asin", ONE, _QUARTER, "asin_1"),
        ("atan", ZERO, ZERO, "atan_0"),
        ("atan", ONE, PI / 4, "atan_1"),
    ]
}
_SHARES = {  # of π
    ("sin", 6): ONE / 2,
    ("sin", 4): ONE / apply("sqrt", 2),
    ("sin", 3): apply("sqrt", 3) / 2,
    ("cos", 6): apply("sqrt", 3) / 2,
    ("cos", 4): ONE / apply("sqrt", 2),
    ("cos", 3): ONE / 2,
}


def law(scope: Scope, term: Term) -> Fact:
    op, (inner,) = term.op, term.args
    poly = scope.algebra.reduced(scope.algebra.normal(inner))
    if term in _VALUES:
        return Fact(apply("==", term, _VALUES[term][0]), _VALUES[term][1])
    if as_term(poly) is not inner:
        return congruent(term, scope.equal(inner, as_term(poly)))
    if op in ("sin", "cos") and (turned := _without_turns(scope, term, poly)) is not None:
        return turned
    rest, turns = parted(poly) if op in ("sin", "cos") else (poly, fmpq(0))
    if rest and leading_weight(rest) < 0:
        opposite = as_term(scaled(poly, -1))
        value = apply(op, opposite) if op == "cos" else -apply(op, opposite)
        mirrored = Fact(apply("==", apply(op, -opposite), value), f"{op}_{'opp' if op[0] == 'a' else 'neg'}", opposite)
        return chained(congruent(term, scope.equal(inner, -opposite)), mirrored)
    other = "cos" if op == "sin" else "sin"
    if not 0 <= turns < fmpq(1, 2):
        moved = as_term(total([poly, {HALF_TURN: fmpq(-1 if turns > 0 else 1, 2)}]))
        high, low = (inner, moved) if turns > 0 else (moved, inner)
        value = apply(other, moved) if (op == "sin") == (turns > 0) else -apply(other, moved)
        lemma = f"{op}_quarter" if turns > 0 else f"{op}_quarter_back"
        return Fact(apply("==", term, value), lemma, inner, moved, scope.equal(high, low + _QUARTER))
    if not rest and turns.p == 1 and (known := _SHARES.get((op, int(turns.q)))) is not None:
        angle = PI / int(turns.q)
        exact = Fact(apply("==", apply(op, angle), known), f"{op}_PI{turns.q}")
        return chained(congruent(term, scope.equal(inner, angle)), exact)
    if not rest and turns.q == 12:
        return by_addition(scope, term, number(turns - fmpq(1, 4)) * PI, number(fmpq(1, 4)) * PI)
    if op in ("sin", "cos") and inner.op in ("asin", "atan"):
        return _of_inverse(scope, term)
    if op in ("asin", "atan") and scope.algebra.normal(term).keys() == {HALF_TURN}:
        return _known_angle(scope, term)
    raise Uncovered(f"the value of {to_text(term)[:200]}")


def _without_turns(scope: Scope, term: Term, angle: Poly) -> Fact | None:
    """With the multiples of π that are whole and vary, and any number of full turns, taken out of the angle."""
    counts = {part: frozenset(merged(part, [(PI, -1)]).items()) for part in angle if part != HALF_TURN}
    whole = {part: angle[part] for part in counts if angle[part].q == 1 and is_integer(monomial_term(counts[part]))}
    if abs(turns := angle.get(HALF_TURN, fmpq(0))) > 2:
        counts[HALF_TURN], whole[HALF_TURN] = UNIT, 2 * fmpq((turns / 2).floor())
    if not whole:
        return None
    odd = as_term({counts[part]: fmpq(1) for part, weight in whole.items() if weight.p % 2})
    pairs = as_term({counts[part]: fmpq(weight.p // 2) for part, weight in whole.items() if weight != 1})
    (inner,), rest = term.args, as_term(minus(angle, whole))
    facts = scope.integer(odd), scope.integer(pairs), scope.equal(inner, rest + (odd + number(2) * pairs) * PI)
    found = Fact(None, f"{term.op}_turned", inner, rest, odd, pairs, *facts)
    count = variable("the count", integer=True)
    equation = apply("==", term, number(-1) ** count * apply(term.op, rest))
    return from_instance(Condition(equation), {count: odd}, found)


def _known_angle(scope: Scope, term: Term) -> Fact:
    (x,), share = term.args, number(scope.algebra.normal(term)[HALF_TURN])
    angle = share * PI
    same = scope.equal(apply("sin", angle), x if term.op == "asin" else x * apply("cos", angle))
    within = linear(apply(">", share, fmpq(-1, 2))), linear(apply("<", share, fmpq(1, 2)))
    return Fact(apply("==", term, angle), f"{term.op}_is", x, share, *within, same)


def _of_inverse(scope: Scope, term: Term) -> Fact:
    inverse, x = term.args[0].op, term.args[0].args[0]
    if inverse == "atan":
        value, domain = (x if term.op == "sin" else ONE) / apply("sqrt", ONE + x**2), []
    else:
        value = x if term.op == "sin" else apply("sqrt", ONE - x**2)
        domain = [scope.show(apply(">=", x, -1)), scope.show(apply("<=", x, 1))]
    return Fact(apply("==", term, value), f"{term.op}_of_{inverse}", x, *domain)


def by_addition(scope: Scope, term: Term, first: Term, second: Term) -> Fact:
    """The sine or cosine of an angle that is the sum of two others."""
    (sin_a, cos_a), (sin_b, cos_b) = ((apply("sin", each), apply("cos", each)) for each in (first, second))
    value = sin_a * cos_b + cos_a * sin_b if term.op == "sin" else cos_a * cos_b - sin_a * sin_b
    added = Fact(apply("==", apply(term.op, first + second), value), f"{term.op}_plus", first, second)
    return chained(congruent(term, scope.equal(term.args[0], first + second)), added)


def wave_bound(scope: Scope, relation: Term) -> Fact:
    """A bound on a sine or cosine: by its range, or as a lower bound on a sine between two troughs."""
    (term, limit), is_low = relation.args, relation.op[0] == ">"
    angle, least = term.args[0], limit.value if is_low else -limit.value
    if least < -1 or (least == -1 and relation.op[-1] == "="):
        whole = Fact(None, f"{term.op.upper()}_bound", angle)
        sides = (number(-1), term) if is_low else (term, ONE)
        return linear(relation, Fact(apply("<=", *sides), "proj1" if is_low else "proj2", whole))
    low, high = scope.box.bounds(angle)
    if low[0] or high[0]:
        raise Uncovered(f"a bound on {term.op} over an unbounded range")
    phase = (term.op == "cos") + 2 * (not is_low)
    turns = int(((_quarters((low[1] + high[1]) / 2) + phase + 1) / 4).floor())
    arch = _Arch(scope, angle, phase - 4 * turns, apply(relation.op.replace("<", ">"), ZERO, least))
    value = apply("sin", arch.angle)
    return linear(relation, arch.bound(), scope.equal(term, value if is_low else -value), whole=[term, value])


def _quarters(radians: fmpq) -> fmpq:
    return (2 * arb(radians) / arb.pi()).mid().fmpq()


def _turned(angle: Term, quarters: int) -> Term:
    return angle + number(fmpq(quarters, 2)) * PI if quarters else angle


class _Arch:
    """The sine of an angle, turned by some quarters to lie between -π/2 and 3π/2, is least at an end of its range."""

    def __init__(self, scope: Scope, angle: Term, quarters: int, wanted: Term) -> None:
        self.scope, self.original, self.quarters = scope, angle, quarters
        self.angle, self.op, self.least = _turned(angle, quarters), wanted.op, wanted.args[1]
        self.claim = apply(self.op, apply("sin", self.angle), self.least)

    def bound(self) -> Fact:
        rising = apply("<=", self.angle, _QUARTER)
        for side, guard in enumerate((rising, negation(rising))):
            if (fact := self.scope.shown(guard)) is not None:
                return self._from_end(side, fact)
        return self.scope.by_cases(rising, self.claim, partial(self._from_end, 0), partial(self._from_end, 1))

    def _from_end(self, side: int, half: Fact) -> Fact:
        """The kernel measures an end from the nearest multiple of π/2, of which a hypothesis may speak."""
        nearest = int((_quarters(self.scope.box.bounds(self.original)[side][1]) + fmpq(1, 2)).floor())
        with suppress(Uncovered):
            return self._measured(side, half, -nearest)
        return self._measured(side, half, 0)

    def _measured(self, side: int, half: Fact, quarters: int) -> Fact:
        scope, offset = self.scope, _turned(self.original, quarters)
        end = scope.box.bounds(offset)[side]
        edge, order = _turned(number(end[1]), self.quarters - quarters), "<" if end[2] else "<="
        there = self._at(edge, end[1] == 0, is_attained=not end[2])
        x, y = (self.angle, edge) if side else (edge, self.angle)
        trough = apply("<=", edge, number(3) * _QUARTER) if side else apply(">=", edge, -_QUARTER)
        is_within = scope.show(trough)
        ends = (linear(apply(">=", x, _QUARTER), half), is_within) if side else (is_within, half)
        rise = Fact(None, "sin_falls" if side else "sin_rises", x, y, *ends)
        if order == "<=":
            rise = Fact(None, "rises_weakly", Phrase("(fun t => - sin t)" if side else "sin"), x, y, rise)
        values = (-apply("sin", each) if side else apply("sin", each) for each in (x, y))
        ordered = linear(apply(order, x, y), scope.enclosures.bound(offset, side, end))
        return linear(self.claim, Fact(apply(order, *values), rise, ordered), there)

    def _at(self, edge: Term, is_exact: bool, *, is_attained: bool) -> Fact:
        value = apply("sin", edge)
        if not is_exact:
            return by_computation(apply(">", value, self.least))
        exact = as_term(self.scope.algebra.normal(value))
        if exact.value < self.least.value or (exact is self.least and is_attained and self.op == ">"):
            raise Uncovered("a bound on a sine or a cosine")
        return self.scope.equal(value, exact)
