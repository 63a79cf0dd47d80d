"""Values of formulas, with the catalogue's names in scope."""

from __future__ import annotations

from functools import lru_cache

from symbounds.bounds.names import NAMES
from symbounds.kernel.errors import InputError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Term, number, substitute
from symbounds.support.messages import quoted
from symbounds.syntax.names import canonical_name
from symbounds.syntax.read.numbers import read_integer, read_number
from symbounds.syntax.reader import Definition, read_definition
from symbounds.syntax.write.text import to_text


def exact(formula: str, /, **values: object) -> Term:
    """A formula's exact value at a point, as a side of a ``Property``. Such values take ``+ - * / **``.

    >>> exact("p * log(2/p)", p="1/3")
    mul(1/3, log(div(2, 1/3)))
    """
    given = {canonical_name(name): value for name, value in values.items()}
    definition = _formula(formula, tuple(given))
    names = {name for term in (definition.body, *definition.domain) for name in term.variables}
    if missing := sorted(name.name for name in names if name.name not in given):
        raise InputError(f"{quoted(formula)} needs a value for {', '.join(missing)}")
    point = {name: _exact_value(name, given[name.name]) for name in names}
    for condition in definition.domain:
        if not holds(condition, point):
            at = ", ".join(sorted(f"{name.name} = {to_text(point[name])}" for name in condition.variables))
            raise InputError(f"{quoted(formula)} needs {to_text(condition)}, which fails at {at}")
    return substitute(definition.body, point)


@lru_cache(maxsize=1024)
def _formula(formula: str, parameters: tuple[str, ...]) -> Definition:
    return read_definition(formula, parameters=parameters, names=NAMES)


def _exact_value(name: Term, value: object) -> Term:
    return number(read_integer(value, name.name)) if name.op == "int" else read_number(value, name.name)
