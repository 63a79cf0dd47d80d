"""The names that the steps of a guided proof may use, and the reading of their text."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from symbounds.kernel.certificates import Certificate
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import TABLES, Term, bind, index_count, is_integer, variable
from symbounds.support.messages import quoted, unknown_name
from symbounds.syntax.names import canonical_name
from symbounds.syntax.read.numbers import read_number
from symbounds.syntax.reader import Definition, read_relations, read_term

_MAPS_TO = re.compile(r"->|↦|→")


@dataclass(frozen=True)
class Setting:
    """What the text of a step may mention."""

    lemmas: Mapping[str, Certificate]
    names: Mapping[str, Definition]
    timeout: float
    variables: tuple[Term, ...]
    abbreviations: Mapping[str, Definition]

    @property
    def definitions(self) -> Mapping[str, Definition]:
        return ChainMap(self.abbreviations, self.names)  # type: ignore[arg-type]  # it is only read

    def term(self, formula: object) -> Term:
        if not isinstance(formula, str) and not hasattr(formula, "free_symbols"):
            return read_number(formula, "a value")
        term = read_term(formula, variables=self.variables, names=self.definitions)
        self._require_known([term])
        return term

    def relations(self, text: object) -> tuple[Term, ...]:
        relations = read_relations(text, variables=self.variables, names=self.definitions)
        self._require_known(relations)
        return relations

    def relation(self, text: object) -> Term:
        relations = self.relations(text)
        if len(relations) != 1:
            raise InputError(f"{quoted(text)} must be one relation, such as a <= b")
        return relations[0]

    def index(self, formula: object) -> Term:
        index = self.term(formula)
        if not is_integer(index):
            raise InputError(f"an index is an integer, and {quoted(formula)} may not be")
        return index

    def value_for(self, name: Term, formula: object) -> Term:
        """What is put for a lemma's variable. A sequence takes the name of another, or "i -> formula"."""
        if name.op not in TABLES:
            return self.term(formula)
        *heads, body = _MAPS_TO.split(str(formula), maxsplit=1)
        tables = {each.name: each for each in self.variables if each.op in TABLES}
        if not heads and canonical_name(body.strip()) in tables:
            return tables[canonical_name(body.strip())]
        names = [canonical_name(each) for head in heads for each in re.findall(r"[^\s,()]+", head)]
        if len(set(names)) != len(names) or len(names) != index_count(name):
            example = ", ".join("ijklmnopqrst"[: index_count(name)])
            raise InputError(f"{name.name} is a sequence: give the name of another, or '{example} -> formula'")
        indices = [variable(each, integer=True) for each in names]
        others = tuple(each for each in self.variables if each.name not in names)
        value = replace(self, variables=(*others, *indices)).term(body)
        for index in reversed(indices):
            value = bind("formula", index, value)
        return value

    def variable(self, name: str) -> Term:
        return named(name, self.variables)

    def new_name(self, name: str) -> str:
        name = canonical_name(str(name))
        if name in self.abbreviations or name in [known.name for known in self.variables]:
            raise InputError(f"the name {quoted(name)} is in use already")
        return name

    def knowing(self, *variables: Term) -> Setting:
        return replace(self, variables=(*self.variables, *variables))

    def abbreviating(self, name: str, term: Term) -> Setting:
        definition = Definition(tuple(sorted(term.variables, key=lambda part: part.name)), term)
        return replace(self, abbreviations={**self.abbreviations, self.new_name(name): definition})

    def _require_known(self, terms: Iterable[Term]) -> None:
        for name in sorted({part.name for term in terms for part in term.variables}):
            self.variable(name)


def named(name: str, variables: Iterable[Term], kind: str = "variable") -> Term:
    by_name = {each.name: each for each in variables}
    if canonical_name(str(name)) not in by_name:
        raise unknown_name(kind, name, by_name)
    return by_name[canonical_name(str(name))]
