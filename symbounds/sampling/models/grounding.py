"""A statement with sums at fixed sizes, written out as one about plain variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from flint import fmpq

from symbounds.kernel.errors import LimitError
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import Statement, Term, apply, body_at, number, substitute, subterms, variable
from symbounds.syntax.conditionals import NO_VALUE
from symbounds.syntax.indices import joined


def all_parts(*terms: Term) -> Iterator[Term]:
    """The parts of the terms, those in the bodies of binders too."""
    for part in subterms(*terms):
        yield part
        if part.body is not None:
            yield from all_parts(part.body)


def is_indexed(statement: Statement) -> bool:
    return any(relation.indexed for relation in statement.hypotheses + statement.conclusions)


def entry_name(key: Term) -> str:
    """What a witness calls a variable or an entry: ``n``, ``c[1,2]``."""
    return key.name or f"{key.args[0].name}[{','.join(str(index.value) for index in key.args[1:])}]"


class Grounding:
    """Raises LimitError where a range or an index is not fixed by the sizes. ``keys`` maps new variables to entries."""

    def __init__(self, sizes: Mapping[Term, Term]) -> None:
        self.sizes = sizes
        self.keys: dict[Term, Term] = {}
        self._done: dict[Term, Term] = dict(sizes)

    def relations(self, relation: Term) -> Iterator[Term]:
        """What is said of every index becomes one relation for each."""
        if (ends := universal_range(relation)) is None:
            yield self.term(relation)
        else:
            for index in self._range(*ends):
                yield from self.relations(instance_of(relation, index))

    def term(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = self._written_out(term)
        return self._done[term]

    def _written_out(self, term: Term) -> Term:
        if term.op == "at":
            key = apply("at", term.args[0], *map(self._whole, term.args[1:]))
            name = variable(entry_name(key), integer=term.args[0].op == "ints")
            self.keys[name] = key
            return name
        if term.body is None:
            return apply(term.op, *map(self.term, term.args)) if term.args else term
        return joined(term.op, [self.term(body_at(term, index)) for index in self._range(*term.args)], NO_VALUE)

    def _range(self, low: Term, high: Term) -> Iterator[Term]:
        return map(number, range(self._whole(low), self._whole(high) + 1))

    def _whole(self, term: Term) -> int:
        fixed = substitute(term, self.sizes)
        value = None if fixed.variables else evaluate(fixed, {}, 64)
        if not isinstance(value, fmpq):
            raise LimitError("an index is not fixed by the sizes")
        return int(value.p)
