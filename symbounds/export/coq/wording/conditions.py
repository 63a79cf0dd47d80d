"""What it takes for a term to be defined. Coq's division, logarithm and root are total, so theorems must say it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from symbounds.export.coq.facts import Phrase
from symbounds.export.coq.wording.notation import Naming, inner_name, written
from symbounds.kernel.boxes import Box
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions
from symbounds.kernel.terms import (
    BINDERS,
    RELATIONS,
    Term,
    apply,
    body_at,
    difference,
    evaluated_parts,
    fresh_index,
    is_integer,
    negation,
    substitute,
)


class Span(NamedTuple):
    """For every integer from low to high."""

    variable: Term
    low: Term
    high: Term

    @property
    def bounds(self) -> tuple[Term, Term]:
        return apply("<=", self.low, self.variable), apply("<=", self.variable, self.high)


@dataclass(frozen=True)
class Condition:
    """A relation that holds under guards and over ranges, the outermost first."""

    relation: Term
    within: tuple[Term | Span, ...] = ()

    @property
    def variables(self) -> frozenset[Term]:
        free = self.relation.variables
        for layer in reversed(self.within):
            if isinstance(layer, Span):
                free = (free - {layer.variable}) | layer.low.variables | layer.high.variables
            else:
                free |= layer.variables
        return free

    @property
    def inner(self) -> Condition:
        return Condition(self.relation, self.within[1:])

    def under(self, layer: Term | Span) -> Condition:
        return Condition(self.relation, (layer, *self.within))

    def at(self, values: Mapping[Term, Term]) -> Condition:
        if not self.within:
            return Condition(substitute(self.relation, values))
        layer = self.within[0]
        if not isinstance(layer, Span):
            return self.inner.at(values).under(substitute(layer, values))
        index = fresh_index(*self.variables, *values.values())
        span = Span(index, substitute(layer.low, values), substitute(layer.high, values))
        return self.inner.at({**values, layer.variable: index}).under(span)

    def text(self, naming: Naming = inner_name) -> str:
        if not self.within:
            return written(self.relation, naming)
        layer, rest = self.within[0], self.inner.text(naming)
        if not isinstance(layer, Span):
            return f"({written(layer, naming)} -> {rest})"
        low, high = (written(bound, naming) for bound in layer.bounds)
        index = naming(layer.variable)
        return f"(forall {index} : R, is_integer {index} -> {low} -> {high} -> {rest})"

    @property
    def phrase(self) -> Phrase:
        return Phrase(f"({self.text()})", self.variables)


def domain_of(*terms: Term) -> list[Condition]:
    """Conditions that all hold just where the terms are defined. Those of parts come before those of the whole."""
    return list(dict.fromkeys(_domain(terms, terms)))


def _domain(terms: tuple[Term, ...], around: tuple[Term, ...]) -> Iterator[Condition]:
    seen = set[Term]()
    for part in (part for term in terms for part in evaluated_parts(term, seen)):
        yield from (each for each in _own_conditions(part) if not _is_plain(each.relation))
        if part.op == "if":
            for guard, branch in ((part.args[0], part.args[1]), (negation(part.args[0]), part.args[2])):
                yield from (each.under(guard) for each in _domain((branch,), around))
        if part.op in BINDERS:
            span = Span(fresh_index(*around), *part.args)
            yield from (each.under(span) for each in _domain((body_at(part, span.variable),), (*around, span.variable)))


def _own_conditions(part: Term) -> list[Condition]:
    if part.op != "pow" or Box().bounds(part.args[1]).only_value is not None:
        return [Condition(relation) for relation in conditions(part, Context())]
    base, exponent = part.args
    if _is_plain(apply(">", base, 0)) or base.op in ("e", "exp"):
        return []
    at_zero = Condition(apply(">=", exponent, 0), (apply("==", base, 0),))
    below_zero = Condition(apply("==", apply("floor", exponent), exponent), (apply("<", base, 0),))
    if _is_plain(apply("<", base, 0)):
        return [] if is_integer(exponent) else [below_zero]
    return [at_zero] if is_integer(exponent) else [at_zero, below_zero]


def _is_plain(relation: Term) -> bool:
    """A true comparison of two numerals, which no reader wants to see."""
    numerals = (side.args[0] if side.op == "neg" else side for side in relation.args)
    return all(n.op == "num" for n in numerals) and Box().bounds(difference(relation)).signs <= RELATIONS[relation.op]
