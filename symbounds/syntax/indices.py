"""Indices: making a term fit to be one, and remembering what the user called them."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping, Sequence

from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.terms import (
    ONE,
    RELATIONS,
    ZERO,
    Term,
    apply,
    fresh_index,
    is_integer,
    number,
    substitute,
    variable,
    with_args,
)

MAX_NESTED_SUMS = 6  # with products, maxima, expectations and "for all", inside one another
NEUTRAL = {"sum": ZERO, "prod": ONE}
JOINED_BY = {"sum": "add", "prod": "mul", "greatest": "max", "least": "min"}
_REMEMBERED = 4096
# Equal sums are one term, whatever their indices were called. So the name is kept here, for printing only.
_names: OrderedDict[int, str] = OrderedDict()


def remember_index(binder: Term, name: str) -> None:
    _names.pop(binder.order, None)
    _names[binder.order] = name
    if len(_names) > _REMEMBERED:
        _names.popitem(last=False)


def remembered_index(binder: Term) -> str:
    return _names.get(binder.order, "")


def as_integer(term: Term) -> Term:
    """The term with those variables taken as integers that must be, for it to be one. It may still not be one."""
    if term.op in RELATIONS or is_integer(term):
        return term
    if term.op == "real":
        return variable(term.name, integer=True)
    if term.op == "pow" and term.args[0].op == "num" and is_integer(term.args[0]) and term.args[1].variables:
        exponent = as_integer(term.args[1])
        return apply("floor", term.args[0] ** exponent) if is_integer(exponent) else term
    if term.op in ("add", "mul", "neg", "abs", "min", "max", "factorial", "binomial", "if", "pow"):
        return apply(term.op, *map(as_integer, term.args))
    return term


def shifted(end: Term, step: int) -> Term:
    return number(end.value + step) if end.op == "num" else end + step if step > 0 else end - -step


def signed_range(binder: Term) -> Term:
    """A sum or product by SymPy's convention: over a reversed range it undoes the terms between the ends."""
    low, high = binder.args
    between = with_args(binder, shifted(high, 1), shifted(low, -1))
    undone = -between if binder.op == "sum" else ONE / between
    if low.op == high.op == "num":
        return binder if high.value >= low.value - 1 else undone
    return apply("if", apply(">=", high, shifted(low, -1)), binder, undone)


def put(term: Term, values: Mapping[Term, Term]) -> Term:
    """Substitute while types are not yet settled, and so keep every index an integer."""
    if term.indexed:
        values = {old: as_integer(new) if old.op == "int" else new for old, new in values.items()}
    return substitute(term, values)


def joined(op: str, terms: Sequence[Term], otherwise: Term) -> Term:
    """A binder's terms written out. The greatest or least of none is ``otherwise``."""
    if len(terms) < 2:
        return terms[0] if terms else NEUTRAL.get(op, otherwise)
    if op not in NEUTRAL:  # in halves, so that the term stays shallow
        terms = [joined(op, half, otherwise) for half in (terms[: len(terms) // 2], terms[len(terms) // 2 :])]
    return apply(JOINED_BY[op], *terms)


def innermost(relation: Term) -> Term:
    """What a relation says once every "for all" is taken off."""
    while universal_range(relation):
        relation = instance_of(relation, fresh_index(relation))
    return relation
