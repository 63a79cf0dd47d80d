"""Blocks for a terminal, as Rich lays them out. No text is read as markup."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, JustifyMethod, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from symbounds.kernel.terms import Statement, Term
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.text import to_text


@dataclass(frozen=True)
class Terminal:
    """``spell`` rewrites text before it is laid out, so that tables line up in any encoding.

    Without ``wrap``, paragraphs and facts keep to one line each, so that long values can be copied.
    """

    blocks: Sequence[b.Block]
    spell: Callable[[str], str] = str
    wrap: bool = True

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        for block in self.blocks:
            yield from self._block(block, options.max_width)

    def _block(self, block: b.Block, width: int) -> Iterator[RenderableType]:
        match block:
            case b.Paragraph(words, depth, hangs=True):
                yield _Hanging(self._text(words), depth)
            case b.Listing(text):
                yield Text(self.spell(text), no_wrap=True, overflow="ignore")
            case b.Paragraph(words, depth):
                yield _indented(self._text(words), depth) if depth else self._text(words)
            case b.Heading(words):
                yield self._text(["\n", words])
            case b.Display(formula):
                yield _indented(self._text(formula), 1)
            case b.Facts() if block.filled:
                yield from self._facts([(self._text(label), self._text(words)) for label, words in block.filled])
            case b.Warnings():
                yield from self._block(block.facts, width)
            case b.Proof(steps):
                lines = (_hanging(self._text(step.words).plain, step.depth + 1, width) for step in steps)
                yield Text("\n".join(["", *lines]))
            case b.Table():
                yield self._table(block)
            case b.Picture():
                yield self._text(block.caption)
            case b.Entry(_, heading, inner):
                for each in (b.Heading(b.Emphasis(heading)), *inner):
                    yield from self._block(each, width)

    def _facts(self, rows: list[tuple[Text, Text]]) -> Iterator[RenderableType]:
        if not self.wrap:
            width = max(len(label) for label, _ in rows)
            yield from (Text.assemble((f"  {label.plain:<{width}}  ", "dim"), text) for label, text in rows)
            return
        grid = Table.grid(Column(style="dim", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
        for row in rows:
            grid.add_row(*row)
        yield _indented(grid, 1)

    def _table(self, table: b.Table) -> RenderableType:
        shown = Table(box=box.SIMPLE_HEAD, show_header=bool(table.headers), pad_edge=False, collapse_padding=True)
        for at in range(table.columns):
            header = self._text(b.Lines([cells[at] for cells in table.headers]))
            justify: JustifyMethod = "right" if at in table.numeric else "left"
            is_key = at == table.key
            shown.add_column(header, justify=justify, no_wrap=is_key, overflow="ellipsis" if is_key else "fold")
        for cells in table.rows:
            shown.add_row(*map(self._text, cells))
        return shown

    def _text(self, words: b.Words) -> Text:
        match words:
            case str(text) | b.Code(text) | b.Math(text):
                return Text(self.spell(text))
            case Term() | Statement():
                return self._text(to_text(words))
            case b.Badge(verdict):
                return self._text(b.Emphasis(verdict, b.colour_of(words)))
            case b.Emphasis(inner, style):
                return Text.assemble(self._text(inner), style=style)
            case b.Link(inner):
                return self._text(inner)
            case b.Lines(lines):
                return self._text(b.joined(lines, "\n"))
            case _:
                return Text.assemble(*map(self._text, words))


@dataclass(frozen=True)
class _Hanging:
    text: Text
    depth: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        first = self.text.wrap(console, max(options.max_width - 2 * self.depth, 1), overflow="fold")[0]
        rest = self.text[len(first) :]
        yield _indented(first, self.depth)
        if words := rest.plain.lstrip():
            yield _indented(rest[len(rest) - len(words) :], self.depth + 2)


def _indented(shown: RenderableType, depth: int) -> Padding:
    return Padding(shown, (0, 0, 0, 2 * depth), expand=False)


def _hanging(line: str, depth: int, width: int) -> str:
    """A line of a proof, wrapped so that its depth can still be seen."""
    return textwrap.fill(line, width, initial_indent="  " * depth, subsequent_indent="  " * (depth + 2))
