"""Indices: making a term fit to be one, and remembering what the user called them."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Mapping

from symbounds.kernel.terms import RELATIONS, Term, apply, is_integer, substitute, variable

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


def put(term: Term, values: Mapping[Term, Term]) -> Term:
    """Substitute while types are not yet settled, and so keep every index an integer."""
    if term.indexed:
        values = {old: as_integer(new) if old.op == "int" else new for old, new in values.items()}
    return substitute(term, values)
