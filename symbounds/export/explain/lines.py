"""Sentences, as words and formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from symbounds.export.tree import Draft
from symbounds.kernel.terms import Statement, Term
from symbounds.syntax.write.documents.blocks import Spliced
from symbounds.syntax.write.text import to_text

Part: TypeAlias = str | Term | Statement


@dataclass(frozen=True)
class Line:
    """A sentence, as words and formulas that are to be joined without spaces, and how far it is indented."""

    depth: int
    parts: tuple[Part, ...]


# What is still to be told, in order: finished lines, and proofs with their depths.
Pending: TypeAlias = Iterator[Line | tuple[Draft, int]]


def listed(formulas: Iterable[Part], separator: str = ", ") -> list[Part]:
    parts: list[Part] = [part for formula in formulas for part in (separator, formula)]
    return parts[1:]


def spliced(*pieces: str | Term) -> Spliced:
    formula = Spliced("".join(piece if isinstance(piece, str) else to_text(piece) for piece in pieces))
    formula.pieces = pieces
    return formula


def terms_in(line: Line) -> Iterator[Term]:
    """The formulas of a line, but for statements, which have variables of their own."""
    for part in line.parts:
        yield from (each for each in (part.pieces if isinstance(part, Spliced) else [part]) if isinstance(each, Term))


def with_terms(line: Line, change: Callable[[Term], Term]) -> Line:
    def changed(part: Part) -> Part:
        if isinstance(part, Spliced):
            return spliced(*(change(piece) if isinstance(piece, Term) else piece for piece in part.pieces))
        return change(part) if isinstance(part, Term) else part

    return Line(line.depth, tuple(map(changed, line.parts)))
