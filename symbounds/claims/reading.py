"""From a claim's texts to the kernel's statement, with the names and variables that its ledger gives."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from symbounds.claims.claim import Inequality, listed
from symbounds.claims.files import Variable
from symbounds.claims.witnesses import hidden_sizes
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import TABLES, Statement, Term
from symbounds.support.messages import quoted, unknown_name
from symbounds.support.records import within
from symbounds.syntax.names import canonical_name
from symbounds.syntax.read.numbers import read_number
from symbounds.syntax.reader import Definition, read_definition, read_statement, read_term
from symbounds.syntax.vocabulary import CONSTANTS, FUNCTIONS, OVERRIDABLE
from symbounds.syntax.write.text import to_text

_HEAD = re.compile(r"\s*(\\?[^\W\d][\w{}]*)\s*(?:\(([^()]+)\))?\s*")


@dataclass(frozen=True)
class Reading:
    """An ``Inequality`` with every text read."""

    statement: Statement
    names: Mapping[str, Definition]
    take: Mapping[Term, Term]
    witness: Mapping[Term, Term]
    proof: Callable[[Any], object] | None
    warnings: tuple[str, ...]


def read_inequality(
    inequality: Inequality, names: Mapping[str, Definition], declared: Mapping[str, Variable]
) -> Reading:
    for name in declared:
        if name in names:
            raise InputError(f"{name} is declared as a variable, but is the name of a formula")
    statement, warnings = _read_declared(inequality, names, declared)
    take = {
        name: read_term(value, variables=statement.variables, names=names)
        if isinstance(value, str)
        else read_number(value, name.name)
        for name, value in _by_variable("take", inequality.take, statement.exists).items()
    }
    for stray in (name for value in take.values() for name in value.variables - set(statement.variables)):
        raise InputError(f"take: {unknown_name('variable', stray.name, [name.name for name in statement.variables])}")
    given = _by_variable("witness", inequality.witness, statement.variables, entries=True)
    given = {**hidden_sizes(given, statement), **given}
    numbers = [name for name in statement.variables if name.op not in TABLES]
    if given and (missing := [name.name for name in numbers if name not in given]):
        raise InputError(f"the witness gives no value to {', '.join(missing)}")
    witness = {name: read_number(value, to_text(name)) for name, value in given.items()}
    return Reading(statement, names, take, witness, inequality.proof, warnings)


def with_definitions(define: Mapping[str, object], names: Mapping[str, Definition]) -> Mapping[str, Definition]:
    """The names, and those of ``define``: "k" or "H(p)" for a formula or a bound. Each may use the ones before it."""
    own: dict[str, Definition] = {}
    scope = ChainMap(own, names)  # type: ignore[arg-type]
    for head, formula in define.items():
        with within(f"definition {quoted(head)}"):
            name, parameters = _read_head(head)
            if name in own:
                raise InputError(f"{name} is defined twice")
            if hasattr(formula, "definition"):
                own[name] = formula.definition()
            elif isinstance(formula, str) or hasattr(formula, "free_symbols"):
                own[name] = read_definition(formula, parameters=parameters, names=scope, may_presume=True)
            else:
                own[name] = Definition((), read_number(formula, name))
    for name, definition in own.items():
        for early in sorted(part.name for part in definition.body.variables - set(definition.parameters)):
            if early in own:
                raise InputError(f"the definition of {name} uses {early} before that is defined")
    return scope


def _read_head(head: str) -> tuple[str, list[str]]:
    match = _HEAD.fullmatch(str(head))
    if match is None:
        raise InputError("expected a name such as k, or a name with parameters such as kl(p, q)")
    name, parameters = (
        canonical_name(match[1]),
        [canonical_name(part) for part in re.findall(r"[^\s,]+", match[2] or "")],
    )
    if name in FUNCTIONS.keys() - OVERRIDABLE or name in CONSTANTS:
        raise InputError(f"{name} is built in, and can't be defined again")
    if len(set(parameters)) < len(parameters):
        raise InputError("two parameters share a name")
    return name, parameters


def _read_declared(
    inequality: Inequality, names: Mapping[str, Definition], declared: Mapping[str, Variable]
) -> tuple[Statement, tuple[str, ...]]:
    """Read again until each declared variable that occurs, if only in another's condition, has brought its own."""
    try:
        return _read_from({}, inequality, names, declared)
    except InputError:  # some claims can't be read at all until X is known to be random, or k an integer
        words = set(re.findall(r"[^\W_]\w*|[A-Za-z]", f"{inequality.statement} {inequality.where}"))
        words |= {part.name for name in words if name in names for part in names[name].body.variables}
        mentioned = {name: declared[name] for name in sorted(words & declared.keys())}
        if not mentioned:
            raise
        return _read_from(mentioned, inequality, names, declared)


def _read_from(
    used: dict[str, Variable], inequality: Inequality, names: Mapping[str, Definition], declared: Mapping[str, Variable]
) -> tuple[Statement, tuple[str, ...]]:
    while True:
        warnings: list[str] = []
        statement = read_statement(
            inequality.statement,
            where=[*(text for variable in used.values() for text in variable.where), *listed(inequality.where)],
            integers=[*(name for name, variable in used.items() if variable.integer), *listed(inequality.integers)],
            exists=inequality.exists,
            names=names,
            warnings=warnings,
        )
        occurring = {name.name for name in (*statement.variables, *statement.exists)} | used.keys()
        if occurring & declared.keys() == used.keys():
            return statement, tuple(warnings)
        # By name, so that reordering the file leaves its certificates good.
        used = {name: declared[name] for name in sorted(occurring & declared.keys())}


def _by_variable(
    option: str, values: Mapping[str, object], variables: Iterable[Term], *, entries: bool = False
) -> dict[Term, object]:
    """With ``entries``, a key may also be one such as a[1]."""
    known = {name.name: name for name in variables}
    if not isinstance(values, Mapping):
        raise InputError(f"{option} = {quoted(values)}: expected a mapping from variables to values")
    for name in map(str, values):
        if entries and re.fullmatch(r"[^\[]+\[[-0-9, ]+\]", name):
            entry = read_term(name, variables=known.values())
            if entry.op == "at" and entry.args[0] in known.values():
                known[canonical_name(name)] = entry
        elif entries and name in known and known[name].op in TABLES:
            raise InputError(f"{option}: {name} is a sequence; give each of its entries, as in '{name}[1]'")
        if canonical_name(str(name)) not in known:
            raise InputError(f"{option}: {unknown_name('variable', str(name), known)}")
    return {known[canonical_name(str(name))]: value for name, value in values.items()}
