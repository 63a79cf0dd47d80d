"""A document as plain data, which the LaTeX and HTML templates both lay out. A ``str`` in it is only ever text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from symbounds.plots.canvas import Chart


@dataclass(frozen=True)
class Math:
    """Math-mode LaTeX that this library wrote. A ``display`` formula has full-size fractions."""

    latex: str
    display: bool = False


@dataclass(frozen=True)
class Code:
    """Text in a typewriter face, which may link to an ``anchor`` of the document, or to a ``file`` beside it."""

    text: str
    anchor: str = ""
    file: str = ""


@dataclass(frozen=True)
class Badge:
    """A verdict, in its colour."""

    verdict: str


@dataclass(frozen=True)
class Strong:
    text: str


Inline: TypeAlias = str | Math | Code | Badge | Strong
Words: TypeAlias = Sequence[Inline]


@dataclass(frozen=True)
class Paragraph:
    words: Words
    depth: int = 0


@dataclass(frozen=True)
class Display:
    lines: Sequence[Math | Code]


@dataclass(frozen=True)
class Facts:
    """Labelled lines."""

    rows: Sequence[tuple[Inline, Words]]


@dataclass(frozen=True)
class Proof:
    lines: Sequence[Paragraph]


@dataclass(frozen=True)
class Table:
    """``widths`` are the columns' shares of a line of print. In a ``numeric`` table all but the first align right."""

    header: Sequence[Sequence[Words]]
    rows: Sequence[Sequence[Words]]
    widths: Sequence[float]
    numeric: bool = False


@dataclass(frozen=True)
class Picture:
    name: str
    chart: Chart
    caption: Words
    width: float = 1.0  # its share of a line

    @property
    def file(self) -> str:
        return f"figures/{slug(self.name)}.pdf"


@dataclass(frozen=True)
class Entry:
    """A claim or a bound, under a heading of its own."""

    anchor: str
    heading: Words
    blocks: Sequence[Block]


Block: TypeAlias = Paragraph | Display | Facts | Proof | Table | Picture | Entry


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sections: Sequence[Section]

    @property
    def pictures(self) -> list[Picture]:
        outer = [block for section in self.sections for block in section.blocks]
        inner = [block for entry in outer if isinstance(entry, Entry) for block in entry.blocks]
        return [block for block in (*outer, *inner) if isinstance(block, Picture)]


def slug(name: str) -> str:
    """A name that is safe in LaTeX and in an address.

    >>> slug("lemma_ε 2")
    'lemma+5f++3b5++20+2'
    """
    return re.sub(r"[^A-Za-z0-9-]", lambda found: f"+{ord(found[0]):x}+", name)


def joined(items: Sequence[Words], separator: str = ", ") -> list[Inline]:
    return [word for place, item in enumerate(items) for word in (*[separator] * bool(place), *item)]
