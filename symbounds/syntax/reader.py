"""Claims, conditions and formulas, from text, LaTeX or SymPy, as the kernel's typed terms."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import wraps
from types import MappingProxyType
from typing import Any, ParamSpec, TypeVar

from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import (
    RELATIONS,
    TABLES,
    Statement,
    Term,
    index_count,
    is_integer,
    substitute,
    subterms,
    table,
    variable,
)
from symbounds.support.messages import quoted, unknown_name
from symbounds.syntax.conditionals import integer_subject, integrality
from symbounds.syntax.folding import mixes_units
from symbounds.syntax.indices import put, remember_index
from symbounds.syntax.names import canonical_name
from symbounds.syntax.read.conditions import branch_domains, implies, refuse_leaks, variables_of, without_reversals
from symbounds.syntax.read.grammar.chance import holding_surely
from symbounds.syntax.read.grammar.statements import Clauses, Parser
from symbounds.syntax.read.scope import Definition, RereadError, Scope, WithFindings
from symbounds.syntax.vocabulary import CONSTANTS
from symbounds.syntax.write.text import to_text

__all__ = [
    "Definition",
    "listed_items",
    "listed_names",
    "read_definition",
    "read_relations",
    "read_statement",
    "read_term",
]

_NO_NAMES: Mapping[str, Definition] = MappingProxyType({})
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _rereading(read: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Only when all is read is it known whether Phi(x) is the function, or a variable times x, and what a_1 is."""

    @wraps(read)
    def reread(*args: Any, **options: Any) -> _Result:
        args = tuple(list(arg) if isinstance(arg, Iterator) else arg for arg in args)
        options = {key: list(value) if isinstance(value, Iterator) else value for key, value in options.items()}
        while True:
            try:
                return read(*args, **options)
            except RereadError as error:
                options["names"] = WithFindings(options.get("names", _NO_NAMES), error.findings)

    return reread


@_rereading
def read_statement(
    claim: object,
    *,
    where: object = (),
    integers: object = (),
    exists: object = (),
    names: Mapping[str, Definition] = _NO_NAMES,
    warnings: list[str] | None = None,
) -> Statement:
    """The statement that ``claim`` holds wherever the conditions do. Each argument may be one item or several.

    Where the reading may surprise, a line that names the doubt is added to ``warnings``.

    >>> read_statement("n! >= 2^(n-1)", where="n ≥ 1", integers="n")
    Statement(hypotheses=(n >= 1,), conclusions=(factorial(n) >= pow(2, add(n, neg(1))),), exists=())
    """
    integer_names, bound_names = listed_names(integers), listed_names(exists)
    reading = _Reading(names, [*integer_names, *bound_names])
    reading.declare(integer_names, [*listed_items(claim), *listed_items(where)])
    reading.scope.has_exists = bool(bound_names)
    read = Clauses(exists=bound_names)
    items = [reading.claim(item) for item in listed_items(claim)]
    for item in items:
        read.hypotheses += item.hypotheses
        read.conclusions += item.conclusions
        read.exists = [*read.exists, *item.exists]
    if not read.conclusions:
        raise InputError("the claim is empty; give a relation such as log(x) <= x - 1")
    given = [relation for item in listed_items(where) for relation in reading.relations(item)]
    conditions = reading.finish([*read.hypotheses, *given], read.conclusions)
    if len(items) > 1:
        reading.keep_apart(items, [*given, *(integrality(variable(name)) for name in integer_names)])
    reading.integers |= _integer_variables(read.conclusions) & set(read.exists)
    conclusions = [reading.typed(relation) for relation in read.conclusions]
    if reading.expressions:
        conclusions = [without_reversals(relation, conditions) for relation in conclusions]
        conditions = [without_reversals(relation, conditions) for relation in conditions]
    _check_declarations([*conditions, *conclusions], integer_names, read.exists)
    for name in set(read.exists) & reading.scope.indexing.tables.keys():
        raise InputError(f"only a number can be said to exist, and {name} is a sequence")
    bound = tuple(reading.typed(variable(name)) for name in dict.fromkeys(read.exists))
    hypotheses = [relation for relation in conditions if relation.variables.isdisjoint(bound)]
    leading = [relation for relation in conditions if not relation.variables.isdisjoint(bound)]
    conclusions = [term for term in conclusions if integer_subject(term) not in bound] or conclusions
    brought = [reading.typed(term) for term in reading.scope.domain if term.indexed and term not in given]
    if brought and any(term in brought or term.args[0] is term.args[1] for term in conclusions):
        reading.scope.warn(f"{to_text(brought[0])} is assumed, for a name to have a value; the claim may say no more")
    if reading.scope.indexing.has_probability and mixes_units([*conditions, *conclusions]):
        reading.scope.warn("entropies and divergences are in nats, and here is base 2; for bits, divide each by log(2)")
    if warnings is not None:
        confirmed = tuple(f": {_ends_a_range(name)}" for name in integer_names)  # by the claim, for a definition
        warnings += [warning for warning in reading.scope.warnings if not warning.endswith(confirmed)]
    return Statement(tuple(hypotheses), (*leading, *conclusions), bound)


def read_term(text: object, *, variables: Iterable[Term] = (), names: Mapping[str, Definition] = _NO_NAMES) -> Term:
    r"""A formula without relations. ``variables`` are those whose types are known already.

    >>> read_term(r"\frac{\varepsilon N}{t}")
    div(mul(eps, N), t)
    """
    return read_definition(text, variables=variables, names=names).body


@_rereading
def read_relations(
    text: object, *, variables: Iterable[Term] = (), names: Mapping[str, Definition] = _NO_NAMES
) -> tuple[Term, ...]:
    """The relations of one or several conditions.

    >>> read_relations("p in (0, 1]")
    (0 < p, p <= 1)
    """
    reading = _Reading(names, known=variables)
    reading.declare([], listed_items(text))
    relations = [reading.sure(relation) for item in listed_items(text) for relation in reading.relations(item)]
    reading.finish([], relations)
    return tuple(map(reading.typed, relations))


@_rereading
def read_definition(
    text: object,
    *,
    parameters: Iterable[str] = (),
    where: object = (),
    integers: object = (),
    variables: Iterable[Term] = (),
    names: Mapping[str, Definition] = _NO_NAMES,
    may_presume: bool = False,
) -> Definition:
    """A formula to be given a name. Its domain is ``where``, and the domains of the names that it uses.

    If it ``may_presume``, capitals inside E[…] and the like are random, and what a divergence takes are distributions.

    >>> read_definition("-p log p", parameters=["p"], where="p > 0")
    Definition(parameters=(p,), body=neg(mul(p, log(p))), domain=(p > 0,))
    """
    arguments = listed_names(parameters), listed_names(integers), list(variables), names
    try:
        return _definition(text, listed_items(where), *arguments)
    except RereadError:
        raise
    except InputError:  # a definition is read before the claim that says what is random
        presumed = Scope(names, ()).presumed(text) if isinstance(text, str) and may_presume and not arguments[2] else []
        if not presumed:
            raise
        return _definition(text, [*presumed, *listed_items(where)], *arguments)


def _definition(
    text: object,
    where: list[object],
    parameter_names: list[str],
    integer_names: list[str],
    variables: list[Term],
    names: Mapping[str, Definition],
) -> Definition:
    reading = _Reading(names, [*parameter_names, *integer_names], variables)
    reading.declare(integer_names, listed_items(where))
    body = reading.term(text)
    domain = reading.finish([relation for item in listed_items(where) for relation in reading.relations(item)], [body])
    _check_declarations([reading.typed(body), *domain], integer_names, [])
    tables = {part.name: part for term in (body, *domain) for part in term.variables if part.op in TABLES}
    typed_parameters = tuple(reading.typed(tables.get(name, variable(name))) for name in parameter_names)
    return Definition(typed_parameters, reading.typed(body), tuple(domain), warnings=tuple(reading.scope.warnings))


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
        self.scope.indexing.know(self.known.values())

    def declare(self, integers: list[str], items: list[object]) -> None:
        """Find what is a distribution or a random variable, before any text is read that may use it."""
        self.integers |= set(integers)
        self.scope.indexing.whole |= set(integers)
        self.scope.declare([item for item in items if isinstance(item, str)])

    def sure(self, relation: Term) -> Term:
        return holding_surely(self.expanded(relation)) if self.scope.indexing.random else relation

    def parsed(self, text: str, rule: Callable[[Parser], _Result]) -> _Result:
        try:
            return rule(Parser.of(text, self.scope))
        except InputError:
            self.scope.reread_if_subscripted()  # the fault may lie in what was not yet known
            raise

    def claim(self, item: object) -> Clauses:
        if isinstance(item, str):
            self.has_text_claim = True
            return self.parsed(item, Parser.whole_claim)
        return Clauses(conclusions=self.relations(item))

    def keep_apart(self, items: list[Clauses], given: list[Term]) -> None:
        """What one claim of a list assumes, or says exists, must not change another."""
        shared = [*map(self.expanded, given)]
        parts = []
        for item in items:
            own = [self.expanded(relation) for relation in item.hypotheses if not _is_trivial(relation)]
            parts.append((own, [*map(self.expanded, item.conclusions)]))
        refuse_leaks(parts, shared)
        mentions = [variables_of([*own, *conclusions]) for own, conclusions in parts]
        for name in (name for item in items for name in item.exists):
            if sum(variable(name) in variables for variables in mentions) > 1:
                raise InputError(
                    f"one claim of the list says that {name} exists, and another mentions it; "
                    "join them with 'and' if it is the same, or check each claim alone"
                )
        brought = [self.domains_in([*own, *conclusions, *shared])[0] for own, conclusions in parts]
        everything = dict.fromkeys(map(self.expanded, self.scope.domain))
        for place, (variables, needed, (own, _)) in enumerate(zip(mentions, brought, parts, strict=True), 1):
            foreign = [term for term in everything if term not in needed and not variables.isdisjoint(term.variables)]
            if text := _unstated(foreign, [*own, *shared]):
                self.scope.warn(f"claim {place} of the list is narrowed by the domain of a name in another: {text}")

    def domains_in(self, terms: list[Term]) -> tuple[set[Term], set[Term]]:
        domains = {self.expanded(key): [*map(self.expanded, value)] for key, value in self.scope.domains.items()}
        return branch_domains([*map(self.expanded, terms)], domains) if domains else (set(), set())

    def domain(self, conditions: list[Term], formulas: list[Term]) -> list[Term]:
        """The domains of the names used. One that stands in a branch of an ``if`` must not narrow the others."""
        terms = [*conditions, *formulas]
        if not any(part.op == "if" for part in subterms(*map(self.expanded, terms))):
            return self.scope.domain
        always, sometimes = self.domains_in(terms)
        domain = [*map(self.expanded, self.scope.domain)]
        stated = [*always, *map(self.expanded, conditions), *(integrality(variable(name)) for name in self.integers)]
        stated += [integrality(variable(name)) for name, term in self.known.items() if term.op == "int"]
        owed = [relation for relation in domain if relation in sometimes and relation.variables]
        if text := _unstated([relation for relation in owed if not _is_integer_by(relation, stated)], stated):
            raise InputError(
                "a name in one branch brings a domain that the other branches don't share; "
                f"add it to the conditions, or to that of the branch: {text}"
            )
        return [relation for relation in domain if relation in always or not relation.variables]

    def expanded(self, term: Term) -> Term:
        return self.scope.expanded(term)

    def relations(self, item: object) -> list[Term]:
        if isinstance(item, str):
            return self.parsed(item, Parser.whole_conditions)
        if isinstance(item, Term) and item.op in RELATIONS:
            return [self.untyped(item)]
        if not isinstance(item, bool) and not hasattr(item, "free_symbols"):
            raise InputError(f"expected text or a SymPy relation, not {quoted(item)}")
        from symbounds.syntax.symbolic import relations_from_sympy

        self.expressions.append(item)
        return [self.untyped(relation) for relation in relations_from_sympy(item)]

    def term(self, item: object) -> Term:
        if isinstance(item, str):
            return self.parsed(item, Parser.whole_term)
        if hasattr(item, "free_symbols"):
            from symbounds.syntax.symbolic import from_sympy

            self.expressions.append(item)
            item = from_sympy(item)
        if not isinstance(item, Term) or item.op in RELATIONS:
            raise InputError(f"expected a formula, as text or a SymPy expression, not {quoted(item)}")
        return self.untyped(item)

    def untyped(self, term: Term) -> Term:
        self.scope.implied |= {part.name for part in term.variables if part.op not in TABLES}
        self.scope.indexing.tables |= {part.name: part for part in term.variables if part.op in TABLES}
        self.integers |= {part.name for part in term.variables if part.op == "int"}
        return put(term, {part: variable(part.name) for part in term.variables if part.op not in TABLES})

    def finish(self, conditions: list[Term], formulas: list[Term]) -> list[Term]:
        """Settle the types, and return the conditions with those that symbols and definitions bring."""
        self.scope.refuse_guesses()
        self.scope.refuse_ranged_constants(conditions)
        conditions = [*conditions, *self.domain(conditions, formulas)]
        conditions = [*map(self.sure, conditions)]
        self.scope.refuse_doubtful_naturals(conditions)
        if self.expressions:
            from symbounds.syntax.symbolic import assumptions_of, numbers_of

            assumptions = assumptions_of(*self.expressions)
            conditions += map(self.untyped, assumptions)
            if self.has_text_claim:
                symbols = {symbol for expression in self.expressions for symbol in numbers_of(expression)}
                whole = sorted({canonical_name(symbol.name) for symbol in symbols if symbol.is_integer})
                undeclared = [integrality(variable(name)) for name in whole if name not in self.scope.declared]
                self.scope.warn_of_assumptions([*assumptions, *undeclared])
        self.integers |= _integer_variables(conditions)
        if any(term.indexed for term in map(self.expanded, (*conditions, *formulas))):
            conditions = self.settle_indices([*map(self.expanded, conditions)], [*map(self.expanded, formulas)])
        return [relation for relation in dict.fromkeys(map(self.typed, conditions)) if not _says_nothing(relation)]

    def settle_indices(self, conditions: list[Term], formulas: list[Term]) -> list[Term]:
        """A variable that ends a range is an integer. One that is only an index must be declared."""
        indexing, terms = self.scope.indexing, [*conditions, *formulas]
        indexing.refuse_clashes(terms, (short.name for short in self.scope.abbreviations))
        self.integers |= {size.name for size in indexing.hidden_sizes()}
        self.integers |= _integer_variables(term for term in formulas if term.op in RELATIONS) & self.scope.declared
        for name in sorted({part.name for term in terms for part in term.variables if part.op == "int"}):
            if name in self.known and self.known[name].op != "int":
                raise InputError(f"{name} is not an integer, so it can't be an index or end a range; use floor({name})")
            if name in self.known or name in self.integers:
                continue
            if name in indexing.loose and name not in indexing.ends:
                raise indexing.loose[name]
            if any(_is_trivial(relation) and relation.args[0].name == name for relation in conditions):
                raise InputError(f"{name} ends a range, so declare it an integer; if it is real, use floor({name})")
            self.integers.add(name)
            if name not in self.scope.declared:
                self.scope.warn(_ends_a_range(name))
        conditions = indexing.completed([*map(self.typed, conditions)])
        indexing.refuse_entries_outside(conditions, self.typed)
        for binder, name in indexing.binders:
            remember_index(self.typed(binder, also=indexing.bound), name)
        return conditions

    def typed(self, term: Term, also: Container[str] = ()) -> Term:
        """``also`` names the indices that are integers too."""
        term = self.expanded(term)
        types = {}
        for part in term.variables:
            is_whole = part.name in self.integers or part.name in also or part.op in ("int", "ints")
            if part.op in TABLES:
                types[part] = table(part.name, index_count(part), integer=is_whole)
            else:
                types[part] = self.known.get(part.name, variable(part.name, integer=is_whole))
        return substitute(term, types)


def _ends_a_range(name: str) -> str:
    return f"{name} is read as an integer, since it ends a range; declare it one to confirm that"


def _says_nothing(relation: Term) -> bool:
    """Whether a condition only repeats what the types say."""
    subject = integer_subject(relation)
    if subject is not None:
        return is_integer(subject) and _is_polynomial(subject)
    return _is_trivial(relation)


def _is_trivial(relation: Term) -> bool:
    return relation.op == "==" and relation.args[0] is relation.args[1] and bool(relation.args[0].name)


def _is_integer_by(relation: Term, stated: list[Term]) -> bool:
    """Whether a relation says that a polynomial is an integer, which its variables' being integers settles."""
    subject, integers = integer_subject(relation), _integer_variables(stated)
    if subject is None:
        return False
    types = {part: variable(part.name, integer=part.name in integers) for part in relation.variables}
    return not relation.indexed and _says_nothing(substitute(relation, types))


def _unstated(relations: list[Term], stated: list[Term]) -> str:
    """Those of the relations that don't plainly follow from what is stated, as text."""
    missing = [term for term in dict.fromkeys(relations) if not any(implies(given, term) for given in stated)]
    return " and ".join(map(to_text, missing))


def _is_polynomial(term: Term) -> bool:
    """Such a term has a value everywhere, so a condition on it can't be narrowing the domain to where it has one."""
    return not term.args or (term.op in ("add", "mul", "neg") and all(map(_is_polynomial, term.args)))


def _integer_variables(relations: Iterable[Term]) -> set[str]:
    subjects = (integer_subject(relation) for relation in relations)
    return {subject.name for subject in subjects if subject is not None and subject.name}


def listed_items(value: object) -> list[object]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, (str, bytes)) else [value]


def listed_names(value: object) -> list[str]:
    """Variables' names from text ("n, k"), symbols or terms."""
    names = []
    for item in listed_items(value):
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
