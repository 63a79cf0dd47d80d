"""Formulas and their values, with the catalogue's names in scope."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from symbounds.bounds.names import NAMES
from symbounds.claims.definitions import Vocabulary, vocabulary
from symbounds.kernel.errors import InputError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Term, number, substitute
from symbounds.support.files import FilePath
from symbounds.support.messages import nearest_name, quoted
from symbounds.syntax.names import GREEK, canonical_name
from symbounds.syntax.read.numbers import read_integer, read_number
from symbounds.syntax.reader import Definition, listed_items, listed_names, read_definition
from symbounds.syntax.vocabulary import CONSTANTS, FUNCTIONS
from symbounds.syntax.write.text import to_text

if TYPE_CHECKING:
    from symbounds.bounds.bound import Bound

_LONGEST_NAME = 60  # characters of a formula that stand for it in messages


def formula(
    text: object, /, *, where: object = (), integers: object = (), define: object = (), file: FilePath | None = None
) -> Bound:
    """A formula in text, LaTeX or SymPy, or the catalogue's bound of that name, ready to evaluate, print or draw.

    ``where`` holds its conditions, and ``integers`` names the variables that are integers. ``define`` gives names to
    formulas, as texts "h(u) := …" or as a mapping, and a claim ``file`` lends its definitions and variables.

    >>> formula("log(1+exp(-x))").evaluate(x=100, digits=5)
    Number(3.7201e-44)
    >>> formula("h(2)", define="h(u) := (1+u)*log(1+u) - u").evaluate(digits=5)
    Number(1.2958)
    """
    from symbounds.bounds.bound import Bound
    from symbounds.bounds.written import Written

    known, conditions, whole = vocabulary(NAMES, define, file), listed_items(where), listed_names(integers)
    if isinstance(text, str) and _is_meant_as_name(text.strip(), known.names, [*whole, *known.variables]):
        from symbounds.bounds.catalogue import bound

        text = bound(text.strip())
    if isinstance(text, Bound):
        if not conditions and set(whole) <= {name for name, part in text.variables.items() if part.op == "int"}:
            return text
        if not (whole or define or file or isinstance(text, Written)):
            return text.narrowed(conditions)
        text, conditions = text.term, [*text.conditions, *conditions]
    read = _declared(text, conditions, whole, known)
    name = " ".join(text.split()) if isinstance(text, str) else to_text(read.body)
    return Written(read.body, read.domain, name if len(name) <= _LONGEST_NAME else "the formula", read.warnings)


def _is_meant_as_name(text: str, names: Mapping[str, Definition], declared: list[str]) -> bool:
    """Whether the text is a name of the catalogue, or more likely a slip for one than a formula."""
    if not re.fullmatch(r"[A-Za-z][\w -]*", text, re.ASCII):
        return False
    joined = re.sub("[ -]", "_", text)
    if joined in names:
        return joined in NAMES and (names is NAMES or names[joined].is_built_in)
    meaningful = {*GREEK, "eps", "epsilon", *CONSTANTS, *FUNCTIONS, *names, *declared}
    words = [word for word in re.findall(r"\w+", text) if re.match("[A-Za-z]{3}|eq", word)]
    if all(word in meaningful or word.partition("_")[0] in (*GREEK, "eps") for word in words):
        return False
    return joined == text or nearest_name(joined, NAMES, likeness=0.8) is not None


def _declared(text: object, where: list[object], integers: list[str], known: Vocabulary) -> Definition:
    """Read again until each variable that the claim file declares has brought its conditions."""
    used: list[str] = []
    while True:
        declared = [condition for name in used for condition in known.variables[name].where]
        whole = [*integers, *(name for name in used if known.variables[name].integer)]
        read = read_definition(text, where=[*declared, *where], integers=whole, names=known.names)
        occurring = {part.name for term in (read.body, *read.domain) for part in term.variables}
        if occurring & known.variables.keys() <= set(used):
            return read
        used = sorted(occurring & known.variables.keys() | set(used))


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
