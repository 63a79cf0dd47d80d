"""The laws and the bounds of sin, cos, asin and atan."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq

from symbounds.export.coq.constants import by_computation
from symbounds.export.coq.facts import Fact, Phrase, chained, congruent, linear
from symbounds.export.coq.notation import Uncovered
from symbounds.kernel.polynomials import as_term, leading_weight, scaled, total
from symbounds.kernel.terms import ONE, PI, ZERO, Term, apply, number
from symbounds.kernel.trigonometry import HALF_TURN, parted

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
    rest, turns = parted(poly) if op in ("sin", "cos") else (poly, fmpq(0))
    if rest and leading_weight(rest) < 0:
        opposite = as_term(scaled(poly, -1))
        value = apply(op, opposite) if op == "cos" else -apply(op, opposite)
        mirrored = Fact(apply("==", apply(op, -opposite), value), f"{op}_{'opp' if op[0] == 'a' else 'neg'}", opposite)
        return chained(congruent(term, scope.equal(inner, -opposite)), mirrored)
    other = "cos" if op == "sin" else "sin"
    if not 0 <= turns < fmpq(1, 2) and abs(turns) < 20:
        moved = as_term(total([poly, {HALF_TURN: fmpq(-1 if turns > 0 else 1, 2)}]))
        high, low = (inner, moved) if turns > 0 else (moved, inner)
        value = apply(other, moved) if (op == "sin") == (turns > 0) else -apply(other, moved)
        lemma = f"{op}_quarter" if turns > 0 else f"{op}_quarter_back"
        return Fact(apply("==", term, value), lemma, inner, moved, scope.equal(high, low + _QUARTER))
    if not rest and turns.p == 1 and (known := _SHARES.get((op, int(turns.q)))) is not None:
        angle = PI / int(turns.q)
        exact = Fact(apply("==", apply(op, angle), known), f"{op}_PI{turns.q}")
        return chained(congruent(term, scope.equal(inner, angle)), exact)
    if op in ("sin", "cos") and inner.op in ("asin", "atan"):
        return _of_inverse(scope, term)
    raise Uncovered(f"the value of {term}")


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
    """A bound on a sine or cosine: by its range, by its sign, or by its value at an end of a monotone stretch."""
    (term, limit), is_low = relation.args, relation.op[0] == ">"
    angle, reach = term.args[0], -limit.value if is_low else limit.value
    if reach > 1 or (reach == 1 and relation.op[-1] == "="):
        whole = Fact(None, f"{term.op.upper()}_bound", angle)
        return linear(
            relation,
            Fact(apply("<=", *((number(-1), term) if is_low else (term, ONE))), "proj1" if is_low else "proj2", whole),
        )
    if not angle.variables:
        return by_computation(relation)
    if limit is ZERO and (signed := _by_sign(scope, relation)) is not None:
        return signed
    if term.op == "cos" and -1 in scope.box.bounds(angle).signs:
        even = apply("cos", apply("abs", angle))
        return linear(
            relation,
            Fact(apply("==", term, even), "cos_even", angle),
            wave_bound(scope, apply(relation.op, even, limit)),
        )
    return _by_end(scope, relation)


def _by_sign(scope: Scope, relation: Term) -> Fact | None:
    """It is plus or minus the sine of an angle between 0 and π."""
    term, is_low = relation.args[0], relation.op[0] == ">"
    quarters = {("sin", True): (0,), ("sin", False): (2, -2), ("cos", True): (1, -3), ("cos", False): (-1, 3)}
    for count in quarters[term.op, is_low]:
        angle = term.args[0] + number(fmpq(count, 2)) * PI if count else term.args[0]
        sine, bounds = apply("sin", angle), [(">=", ZERO), ("<=", PI), (">", ZERO), ("<", PI)]
        shown = [scope.shown(apply(op, angle, end)) for op, end in bounds[: 2 if relation.op[-1] == "=" else 4]]
        facts = [fact for fact in shown if fact is not None]
        if len(facts) == len(shown):
            signs = Fact(None, "sin_sign", angle, *facts[:2])
            sign = Fact(
                apply(">" if facts[2:] else ">=", sine, 0), "proj2" if facts[2:] else "proj1", signs, *facts[2:]
            )
            return linear(relation, sign, scope.equal(term, sine if is_low else -sine))
    return None


def _by_end(scope: Scope, relation: Term) -> Fact:
    (term, limit), is_low = relation.args, relation.op[0] == ">"
    angle, side = term.args[0], int(is_low == (term.op == "cos"))
    end = scope.box.bounds(angle)[side]
    if end[0]:
        raise Uncovered(f"a bound on {term.op} over an unbounded range")
    edge, order = number(end[1]), "<" if end[2] else "<="
    x, y = (angle, edge) if side else (edge, angle)
    start, stop = (-_QUARTER, _QUARTER) if term.op == "sin" else (ZERO, PI)
    domain = scope.show(apply(">=", x, start)), scope.show(apply("<=", y, stop))
    rise = Fact(None, "sin_rises" if term.op == "sin" else "cos_falls", x, y, *domain)
    if not end[2]:
        rise = Fact(None, "rises_weakly", Phrase("sin" if term.op == "sin" else "(fun t => - cos t)"), x, y, rise)
    values = (apply("sin", each) if term.op == "sin" else -apply("cos", each) for each in (x, y))
    ordered = linear(apply(order, x, y), scope.enclosures.bound(angle, side, end), whole=[angle])
    at_edge = apply(term.op, edge)
    there = law(scope, at_edge) if edge is ZERO else by_computation(apply(relation.op[0], at_edge, limit))
    if (
        edge is ZERO
        and _VALUES[at_edge][0].value != limit.value
        and (_VALUES[at_edge][0].value > limit.value) != is_low
    ):
        raise Uncovered(f"a bound on {term.op}")
    return linear(relation, Fact(apply(order, *values), rise, ordered), there)
