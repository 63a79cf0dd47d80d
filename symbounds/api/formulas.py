"""Formulas and their values, with the catalogue's names in scope."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from symbounds.bounds.names import NAMES
from symbounds.kernel.errors import InputError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Term, number, substitute
from symbounds.support.files import FilePath
from symbounds.support.messages import quoted
from symbounds.syntax.names import canonical_name
from symbounds.syntax.read.numbers import read_integer, read_number
from symbounds.syntax.reader import Definition, read_definition
from symbounds.syntax.write.text import to_text

if TYPE_CHECKING:
    from symbounds.bounds.bound import Bound


def formula(
    text: object,
    /,
    *,
    where: object = (),
    integers: object = (),
    define: object = (),
    file: FilePath | None = None,
    over: str | None = None,
    maximise: bool = False,
) -> Bound:
    """A formula in text, LaTeX or SymPy, or the catalogue's bound of that name, ready to evaluate, print or draw.

    ``where`` holds its conditions, and ``integers`` names the variables that are integers. ``define`` gives names to
    formulas, as texts "h(u) := …" or as a mapping, and a claim ``file`` lends its definitions and variables. With
    ``over``, each of its values is the infimum over that variable, or with ``maximise`` the supremum.

    >>> formula("log(1+exp(-x))").evaluate(x=100, digits=5)
    Number(3.7201e-44)
    >>> formula("h(2)", define="h(u) := (1+u)*log(1+u) - u").evaluate(digits=5)
    Number(1.2958)
    """
    from symbounds.bounds.reading import read_bound
    from symbounds.bounds.written import Optimised

    if maximise and over is None:
        raise InputError("to maximise, name the variable to search over, as with --over x")
    found = read_bound(text, where, integers, define, file)
    return found if over is None else Optimised(found, over, maximise=maximise)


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
