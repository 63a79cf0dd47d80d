"""Bounds on monotone functions, from their values at numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq

from symbounds.export.coq.facts import Fact, about, in_terms_of, linear, placeholder
from symbounds.export.coq.functions.constants import by_computation, rational_value
from symbounds.export.coq.functions.table import TRENDS
from symbounds.export.coq.wording.notation import MAX_NUMERAL_BITS, natural_exponent
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import Term, apply, number, with_args

if TYPE_CHECKING:
    from symbounds.export.coq.scopes import Scope


def is_falling(term: Term) -> bool:
    return term.args[1].value < 0 if term.op == "pow" else TRENDS[term.op].falls


def by_image(relation: Term, image: tuple[Term, str, Term]) -> Fact:
    """A bound that holds whatever the argument."""
    (term, limit), is_low = relation.args, relation.op[0] == ">"
    low, order, high = image
    edge, sides = (low, (low, term)) if is_low else (high, (term, high))
    within = Fact(apply(order, *sides), "proj1" if is_low else "proj2", Fact(None, f"{term.op}_bound", *term.args))
    return linear(relation, within, *([] if edge.op == "num" else [by_computation(apply(relation.op, edge, limit))]))


def from_argument(scope: Scope, relation: Term, bound: Fact) -> Fact:
    """That a function's value is past a number, since its argument is."""
    term, (inner, edge) = relation.args[0], bound.relation.args

    def at(argument: Term) -> Term:
        return with_args(term, argument, *term.args[1:])

    def rising(argument: Term) -> Term:
        return -at(argument) if is_falling(term) else at(argument)

    x, y = (edge, inner) if bound.relation.op[0] == ">" else (inner, edge)
    rise, order = _rise(scope, term, x, y), bound.relation.op.replace(">", "<")
    if order == "<=":
        rise = Fact(None, "rises_weakly", in_terms_of(placeholder(0), rising(placeholder(0))), x, y, rise)
    ordered = Fact(apply(order, rising(x), rising(y)), rise, linear(apply(order, x, y), bound, whole=[inner]))
    return linear(relation, ordered, *_at_number(scope, apply(relation.op[0], at(edge), relation.args[1])))


def _rise(scope: Scope, term: Term, x: Term, y: Term) -> Fact:
    """That x < y gives f(x) < f(y), or -f(x) < -f(y) if it falls."""
    if term.op != "pow":
        inside = [apply(">=", x, -1), apply("<=", y, 1)]
        domain = {"log": [apply(">", x, 0)], "asin": inside, "acos": inside}.get(term.op, [])
        return Fact(None, TRENDS[term.op].lemma, x, y, *map(scope.show, domain))
    exponent, whole = term.args[1], natural_exponent(term)
    if exponent.value < 0:
        return Fact(None, "power_falls", exponent, x, y, linear(apply("<", exponent, 0)), scope.show(apply(">", x, 0)))
    if whole is not None and whole % 2:
        return Fact(None, "odd_pow_rises", whole // 2, x, y)
    if whole is not None:
        return Fact(None, "pow_rises", whole - 1, x, y, scope.show(apply(">=", x, 0)))
    return Fact(None, "power_rises", exponent, x, y, linear(apply(">", exponent, 0)), scope.show(apply(">=", x, 0)))


def _at_number(scope: Scope, past: Term) -> list[Fact]:
    """The exact value of a function at a number if that is rational, else that it lies strictly past a limit."""
    value, limit = past.args
    if (exact := rational_value(value)) is not None:
        return [about((), apply("==", value, exact), "lra")]
    at, last = value.args[0].value, value.args[-1].value
    if value.op == "pow" and at == 1 and natural_exponent(value) is None:
        return [Fact(apply("==", value, 1), "power_of_one", value.args[1])]
    if value.op == "pow" and at == 0 and natural_exponent(value) is None and last > 0:
        return [Fact(apply("==", value, 0), "power_of_zero", value.args[1], linear(apply(">", last, 0)))]
    if value.op == "pow" and at != 0 and last.q == 1 and at.height_bits() * abs(last) < MAX_NUMERAL_BITS:
        return [scope.equal(value, number(at ** int(last.p)))]
    if at in (-1, 0, 1) or (value.op == "pow" and _is_perfect_power(at, int(last.q))):
        same = as_term(scope.algebra.normal(value))
        if same.op == "num":
            return [scope.equal(value, same)]
        if value.op in ("asin", "acos"):
            return [scope.equal(value, same), by_computation(apply(past.op, same, limit))]
    return [by_computation(past)]


def _is_perfect_power(value: fmpq, order: int) -> bool:
    return 1 < order <= value.height_bits() and all(part.root(order) ** order == part for part in (value.p, value.q))
