"""A document as plain data. A ``str`` in it is only ever text; a term or a statement is set as mathematics."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeAlias

from symbounds.kernel.terms import Statement, Term

if TYPE_CHECKING:
    from rich.console import RenderableType

_VERDICT_COLOURS = {
    "proved": "green",
    "derived": "cyan",
    "tested": "blue",
    "unknown": "yellow",
    "suspect": "magenta",
    "definition": "cyan",
    "skipped": "dim",
    "unchecked": "dim",
    "error": "magenta",
}
_MARKS = {"proved": "✓", "refuted": "✗", "undefined": "✗", "unknown": "?", "error": "!"}


class Displayed:
    """A result that notebooks and Rich show by its ``blocks``."""

    def blocks(self) -> Sequence[Block]:
        """The result, laid out for people."""
        raise NotImplementedError

    def _repr_html_(self) -> str:
        from symbounds.syntax.write.documents.html import html_fragment

        return html_fragment(self.blocks())

    def __rich__(self) -> RenderableType:
        from symbounds.syntax.write.documents.terminal import Terminal

        return Terminal(self.blocks())


@dataclass(frozen=True)
class Math:
    """Math-mode LaTeX that this library wrote. A ``display`` formula has full-size fractions."""

    latex: str
    display: bool = False


class Spliced(str):
    """The text of a formula that is no term, such as f'(0) == 0. Its pieces are terms, and our own signs between."""

    pieces: Sequence[str | Term] = ()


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
class Emphasis:
    """``style`` is "bold", a colour (dim, green, cyan, blue, yellow, red or magenta), both, or empty."""

    words: Words
    style: str = "bold"


@dataclass(frozen=True)
class Link:
    """Words that lead to an ``anchor`` of the document."""

    words: Words
    anchor: str


@dataclass(frozen=True)
class Lines:
    lines: Sequence[Words]


Words: TypeAlias = "str | Term | Statement | Math | Code | Badge | Emphasis | Link | Lines | Sequence[Words]"


@dataclass(frozen=True)
class Paragraph:
    """In a terminal, the later lines of one that ``hangs`` are indented further."""

    words: Words
    depth: int = 0
    hangs: bool = False


@dataclass(frozen=True)
class Heading:
    """A line with room above it."""

    words: Words


@dataclass(frozen=True)
class Display:
    """A formula on a line of its own."""

    formula: Term | Statement | Math


@dataclass(frozen=True)
class Facts:
    """Labelled lines. One with nothing to say is left out."""

    rows: Sequence[tuple[Words, Words]]

    @property
    def filled(self) -> list[tuple[Words, Words]]:
        return [(label, words) for label, words in self.rows if words not in ("", [])]


@dataclass(frozen=True)
class Warnings:
    """Commands leave these out, since they print warnings on standard error."""

    texts: Sequence[str]

    @property
    def facts(self) -> Facts:
        return Facts([("warning", text) for text in self.texts])


@dataclass(frozen=True)
class Proof:
    lines: Sequence[Paragraph]


@dataclass(frozen=True)
class Table:
    """``headers`` are the rows above the rule, if any. The ``numeric`` columns align right.

    ``widths`` are the columns' shares of a line of print, and a terminal never wraps the ``key`` column. A ``dense``
    table is printed in smaller type.
    """

    headers: Sequence[Sequence[Words]]
    rows: Sequence[Sequence[Words]]
    numeric: Collection[int] = ()
    widths: Sequence[float] = ()
    key: int | None = None
    dense: bool = False

    @property
    def columns(self) -> int:
        return max(map(len, [*self.headers, *self.rows]), default=1)


class Drawing(Protocol):
    def encoded(self, *kinds: str) -> Sequence[bytes]: ...


@dataclass(frozen=True)
class Picture:
    """Outside a whole document, only its caption is shown."""

    name: str
    chart: Drawing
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


@dataclass(frozen=True)
class Listing:
    """Source code, with its lines and spaces as they are."""

    text: str


Block: TypeAlias = Paragraph | Heading | Display | Facts | Warnings | Proof | Listing | Table | Picture | Entry


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    is_appendix: bool = False  # those come last


@dataclass(frozen=True)
class Document:
    """``symbols`` has the LaTeX of variables that are not written as they are named."""

    title: str
    subtitle: str
    sections: Sequence[Section]
    symbols: Mapping[str, str] = field(default_factory=dict)

    @property
    def pictures(self) -> list[Picture]:
        outer = [block for section in self.sections for block in section.blocks]
        inner = [block for entry in outer if isinstance(entry, Entry) for block in entry.blocks]
        return [block for block in (*outer, *inner) if isinstance(block, Picture)]


def colour_of(words: Badge | Emphasis) -> str:
    if isinstance(words, Badge):
        return _VERDICT_COLOURS.get(words.verdict, "red")
    return words.style.removeprefix("bold").strip()


def verdict_line(verdict: str, subject: Words) -> Paragraph:
    mark = Emphasis(f"{_MARKS[verdict]} " if verdict in _MARKS else "", colour_of(Badge(verdict)))
    return Paragraph(Emphasis([mark, Badge(verdict), "  ", subject]), hangs=True)


def styled(cells: Iterable[Words], style: str) -> list[Words]:
    """A row of a table, all in one style."""
    return [Emphasis(cell, style) for cell in cells]


def readings(rows: Iterable[tuple[str, str, str]]) -> Table:
    """Values, each between its name and a remark."""
    return Table([], [[name, Emphasis(value), Emphasis(remark, "dim")] for name, value, remark in rows])


def remarks(texts: Iterable[str]) -> list[Block]:
    return [Paragraph(Emphasis(text, "dim")) for text in texts if text]


def joined(items: Iterable[Words], separator: str = ", ") -> list[Words]:
    return [words for item in items for words in (separator, item)][1:]


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rstrip() + "…"


def slug(name: str) -> str:
    """A name that is safe in LaTeX and in an address.

    >>> slug("lemma_ε 2")
    'lemma+5f++3b5++20+2'
    """
    return re.sub(r"[^A-Za-z0-9-]", lambda found: f"+{ord(found[0]):x}+", name)
