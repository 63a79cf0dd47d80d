"""Claims, conditions and formulas, from text, LaTeX or SymPy, as the kernel's typed terms."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import RELATIONS, Statement, Term, is_integer, substitute, variable
from symbounds.syntax.clauses import Clauses, Parser
from symbounds.syntax.conditionals import integer_subject, integrality
from symbounds.syntax.names import canonical_name, quoted, unknown_name
from symbounds.syntax.scope import Definition, Scope
from symbounds.syntax.vocabulary import CONSTANTS

__all__ = ["Definition", "read_definition", "read_relations", "read_statement", "read_term"]

_NO_NAMES: Mapping[str, Definition] = MappingProxyType({})


def read_statement(
    claim: object,
    *,
    where: object = (),
    integers: object = (),
    exists: object = (),
    names: Mapping[str, Definition] = _NO_NAMES,
) -> Statement:
    """The statement that ``claim`` holds wherever the conditions do. Each argument may be one item or several.

    >>> read_statement("n! >= 2^(n-1)", where="n ≥ 1", integers="n")
    Statement(hypotheses=(n >= 1,), conclusions=(factorial(n) >= pow(2, add(n, neg(1))),), exists=())
    """
    integer_names, bound_names = _names(integers), _names(exists)
    reading = _Reading(names, [*integer_names, *bound_names])
    reading.integers |= set(integer_names)
    read = Clauses(exists=bound_names)
    for item in _items(claim):
        reading.add_claim(item, read)
    if not read.conclusions:
        raise InputError("the claim is empty; give a relation such as log(x) <= x - 1")
    given = [relation for item in _items(where) for relation in reading.relations(item)]
    conditions = reading.finish([*read.hypotheses, *given])
    reading.integers |= _integer_variables(read.conclusions) & set(read.exists)
    conclusions = [reading.typed(relation) for relation in read.conclusions]
    _check_declarations([*conditions, *conclusions], integer_names, read.exists)
    bound = tuple(reading.typed(variable(name)) for name in dict.fromkeys(read.exists))
    hypotheses = [relation for relation in conditions if relation.variables.isdisjoint(bound)]
    leading = [relation for relation in conditions if not relation.variables.isdisjoint(bound)]
    conclusions = [term for term in conclusions if integer_subject(term) not in bound] or conclusions
    return Statement(tuple(hypotheses), (*leading, *conclusions), bound)


def read_term(text: object, *, variables: Iterable[Term] = (), names: Mapping[str, Definition] = _NO_NAMES) -> Term:
    r"""A formula without relations. ``variables`` are those whose types are known already.

    >>> read_term(r"\frac{\varepsilon N}{t}")
    div(mul(eps, N), t)
    """
    return read_definition(text, variables=variables, names=names).body


def read_relations(
    text: object, *, variables: Iterable[Term] = (), names: Mapping[str, Definition] = _NO_NAMES
) -> tuple[Term, ...]:
    """The relations of one or several conditions.

    >>> read_relations("p in (0, 1]")
    (0 < p, p <= 1)
    """
    reading = _Reading(names, known=variables)
    relations = [relation for item in _items(text) for relation in reading.relations(item)]
    reading.finish([])
    return tuple(map(reading.typed, relations))


def read_definition(
    text: object,
    *,
    parameters: Iterable[str] = (),
    where: object = (),
    variables: Iterable[Term] = (),
    names: Mapping[str, Definition] = _NO_NAMES,
) -> Definition:
    """A formula to be given a name. Its domain is ``where``, and the domains of the names that it uses.

    >>> read_definition("-p log p", parameters=["p"], where="p > 0")
    Definition(parameters=(p,), body=neg(mul(p, log(p))), domain=(p > 0,))
    """
    parameter_names = _names(parameters)
    reading = _Reading(names, parameter_names, variables)
    body = reading.term(text)
    domain = reading.finish([relation for item in _items(where) for relation in reading.relations(item)])
    typed_parameters = tuple(reading.typed(variable(name)) for name in parameter_names)
    return Definition(typed_parameters, reading.typed(body), tuple(domain))


class _Reading:
    """Reads the parts of one statement with real variables, then gives each name its one type."""

    def __init__(
        self, names: Mapping[str, Definition], declared: Iterable[str] = (), known: Iterable[Term] = ()
    ) -> None:
        self.known = {term.name: term for term in known}
        self.scope = Scope(names, [*declared, *self.known])
        self.integers: set[str] = set()
        self.expressions: list[Any] = []  # those from SymPy
        self.has_text_claim = False

    def add_claim(self, item: object, read: Clauses) -> None:
        if not isinstance(item, str):
            read.conclusions += self.relations(item)
            return
        self.has_text_claim = True
        claim = Parser.of(item, self.scope).whole_claim()
        read.hypotheses += claim.hypotheses
        read.conclusions += claim.conclusions
        read.exists = [*read.exists, *claim.exists]

    def relations(self, item: object) -> list[Term]:
        if isinstance(item, str):
            return Parser.of(item, self.scope).whole_conditions()
        if isinstance(item, Term) and item.op in RELATIONS:
            return [self.untyped(item)]
        if not isinstance(item, bool) and not hasattr(item, "free_symbols"):
            raise InputError(f"expected text or a SymPy relation, not {quoted(item)}")
        from symbounds.syntax.symbolic import relations_from_sympy

        self.expressions.append(item)
        return [self.untyped(relation) for relation in relations_from_sympy(item)]

    def term(self, item: object) -> Term:
        if isinstance(item, str):
            return Parser.of(item, self.scope).whole_term()
        if hasattr(item, "free_symbols"):
            from symbounds.syntax.symbolic import from_sympy

            self.expressions.append(item)
            item = from_sympy(item)
        if not isinstance(item, Term) or item.op in RELATIONS:
            raise InputError(f"expected a formula, as text or a SymPy expression, not {quoted(item)}")
        return self.untyped(item)

    def untyped(self, term: Term) -> Term:
        self.scope.implied |= {part.name for part in term.variables}
        self.integers |= {part.name for part in term.variables if part.op == "int"}
        return substitute(term, {part: variable(part.name) for part in term.variables})

    def finish(self, conditions: list[Term]) -> list[Term]:
        """Settle the types, and return the conditions with those that symbols and definitions bring."""
        self.scope.refuse_guesses()
        self.scope.refuse_ranged_constants(conditions)
        conditions = [*conditions, *self.scope.domain]
        self.scope.refuse_doubtful_naturals(conditions)
        if self.expressions:
            from symbounds.syntax.symbolic import assumptions_of

            assumptions = assumptions_of(*self.expressions)
            conditions += map(self.untyped, assumptions)
            if self.has_text_claim:
                symbols = {symbol for expression in self.expressions for symbol in expression.free_symbols}
                whole = sorted({canonical_name(symbol.name) for symbol in symbols if symbol.is_integer})
                undeclared = [integrality(variable(name)) for name in whole if name not in self.scope.declared]
                self.scope.warn_of_assumptions([*assumptions, *undeclared])
        self.integers |= _integer_variables(conditions)
        return [relation for relation in dict.fromkeys(map(self.typed, conditions)) if not _says_nothing(relation)]

    def typed(self, term: Term) -> Term:
        term = substitute(term, self.scope.abbreviations)
        types = {
            part: self.known.get(part.name, variable(part.name, integer=part.name in self.integers))
            for part in term.variables
        }
        return substitute(term, types)


def _says_nothing(relation: Term) -> bool:
    """Whether a condition only repeats what the types say."""
    subject = integer_subject(relation)
    if subject is not None:
        return is_integer(subject) and _is_polynomial(subject)
    return relation.op == "==" and relation.args[0] is relation.args[1] and bool(relation.args[0].name)


def _is_polynomial(term: Term) -> bool:
    """Such a term has a value everywhere, so a condition on it can't be narrowing the domain to where it has one."""
    return not term.args or (term.op in ("add", "mul", "neg") and all(map(_is_polynomial, term.args)))


def _integer_variables(relations: Iterable[Term]) -> set[str]:
    subjects = (integer_subject(relation) for relation in relations)
    return {subject.name for subject in subjects if subject is not None and subject.name}


def _items(value: object) -> list[object]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, (str, bytes)) else [value]


def _names(value: object) -> list[str]:
    """Variables' names from text ("n, k"), symbols or terms."""
    names = []
    for item in _items(value):
        text = item if isinstance(item, str) else getattr(item, "name", None)
        if not isinstance(text, str):
            raise InputError(f"expected the name of a variable, not {quoted(item)}")
        names += [canonical_name(name) for name in re.findall(r"(?:[^\s,{]|\{[^}]*\})+", text)]
    for name in names:
        if name in CONSTANTS:
            raise InputError(f"{name} is a constant, and can't be declared as a variable")
        if not re.fullmatch(r"[^\W\d][\w{}+\-,*']*", name):
            raise InputError(f"{quoted(name)} is not the name of a variable")
    return names


def _check_declarations(relations: list[Term], integers: list[str], exists: list[str]) -> None:
    """A spare integer does no harm, unless it is a slip for a variable that would then be taken as real."""
    variables = {part.name: part for relation in relations for part in relation.variables}
    real = {name.lower() for name, part in variables.items() if part.op == "real"}
    for name in [*exists, *(name for name in integers if name.lower() in real)]:
        if name not in variables:
            raise unknown_name("variable", name, sorted(variables))
