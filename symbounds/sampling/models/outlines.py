"""What the variables of a statement with sums are for, and the sizes that its models can have."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice, product

from symbounds.kernel.points import MAX_TERMS
from symbounds.kernel.terms import Statement, Term, body_at, fresh_index, kind, number
from symbounds.sampling.models.grounding import all_parts
from symbounds.sampling.simple_numbers import simple_points
from symbounds.sampling.strategies import all_hold, edges
from symbounds.syntax.probability import CHANCE, OUTCOMES

Sizes = tuple[Fraction, ...]
_SMALL = (1, 2, 3, 0, 4, 5, 6, -1, 7, 8, 9, 10, 11, 12)
_SIZES_TRIED = 3000
LARGEST = MAX_TERMS - 2


class Outline:
    """``sizes`` are the variables that decide a range or an index; the others are ``scalars`` and ``tables``."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self._parts = list(dict.fromkeys(all_parts(*statement.hypotheses, *statement.conclusions)))
        ends = [end for part in self._parts if part.body is not None for end in part.args]
        indices = [index for part in self._parts if part.op == "at" for index in part.args[1:]]
        deciding = {name for term in ends + indices for name in term.variables}
        self.tables = [name for name in statement.variables if kind(name) == "t"]
        self.sizes = [name for name in statement.variables if kind(name) == "v" and name in deciding]
        self.scalars = [name for name in statement.variables if kind(name) == "v" and name not in deciding]
        self._on_sizes = [each for each in statement.hypotheses if not each.indexed and each.variables <= {*self.sizes}]
        self.conditions = [each for each in statement.hypotheses if each not in self._on_sizes]

    @cached_property
    def labels(self) -> set[Term]:
        """The tables of which it matters only which entries are equal, as with the variables of an entropy."""
        measured = set()
        for part in self._parts:
            tables = {arg.args[0] if arg.op == "at" else None for arg in part.args}
            if not (part.op in ("==", "!=") and len(tables) == 1):
                measured |= tables
            if part.body is not None and part.body.op == "at":
                measured.add(part.body.args[0])
        return set(self.tables) - measured

    @cached_property
    def chances(self) -> tuple[Term, Term] | None:
        """The table of the outcomes' chances and their number, if the statement is about random variables."""
        return (CHANCE, OUTCOMES) if CHANCE in self.tables and OUTCOMES in self.sizes else None

    @cached_property
    def random_variables(self) -> list[Term]:
        if self.chances is None:
            return []
        chances, outcomes = self.chances
        over_outcomes = [part for part in self._parts if part.body is not None and part.args[1] is outcomes]
        found = set()
        for binder in over_outcomes:
            index = fresh_index(binder)
            entries = (part for part in all_parts(body_at(binder, index)) if part.op == "at")
            found |= {entry.args[0] for entry in entries if entry.args[1:] == (index,)}
        return [table for table in self.tables if table in found and table is not chances]

    def point(self, sizes: Sizes) -> dict[Term, Term]:
        return dict(zip(self.sizes, map(number, sizes), strict=True))

    def allows(self, sizes: Sizes) -> bool:
        return all_hold(self._on_sizes, self.point(sizes))

    def small_sizes(self, count: int) -> list[Sizes]:
        """The simplest sizes that meet the conditions on sizes alone."""
        axes = [self._small_values(name) for name in self.sizes]
        tried: Iterator[Sizes] = islice(simple_points(axes), _SIZES_TRIED) if all(axes) else iter(())  # type: ignore[arg-type]
        return list(islice(filter(self.allows, tried), count))

    def sizes_near(self, large: int, small: Sizes) -> list[Sizes]:
        """Those in which some sizes are about this large, and the others are as in a small model."""
        axes: list[Sequence[Fraction]] = []
        for name, least in zip(self.sizes, small, strict=True):
            values = [Fraction(large), least, Fraction(large // 2), least + 1]
            values = values if len(self.sizes) > 1 else values[:1]
            axes.append(values + [Fraction(1, large), large - Fraction(1, 100)] * (name.op == "real"))
        grown = (sizes for sizes in islice(product(*axes), 300) if any(abs(_scale(size)) > large - 1 for size in sizes))
        return list(islice(filter(self.allows, dict.fromkeys(grown)), 12))

    def _small_values(self, name: Term) -> list[Fraction]:
        own = [each for each in self._on_sizes if each.variables == {name}]
        values = [Fraction(value) for value in _SMALL]
        if name.op == "real":
            values = [each for value in values for each in (value, value + Fraction(1, 2), 1 / (abs(value) + 1))]
        for edge in edges(own, name, {}):
            values += [Fraction(math.floor(edge.near) + step) for step in (*range(13), -1, -2)]
            if name.op == "real" and edge.exact.op == "num":
                values += [edge.near * share for share in (1, Fraction(1, 2), Fraction(9, 10), Fraction(11, 10))]
        return [value for value in dict.fromkeys(values) if all_hold(own, {name: number(value)})]


def _scale(size: Fraction) -> Fraction:
    return 1 / size if 0 < size < 1 else size
