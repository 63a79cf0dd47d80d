"""Blocks for a terminal, as Rich lays them out. No text is read as markup."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from symbounds.kernel.terms import Statement, Term
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.documents.fitting import broken, table_lines
from symbounds.syntax.write.text import to_text


@dataclass(frozen=True)
class Terminal:
    """``spell`` rewrites text before it is laid out, so that tables line up in any encoding.

    Without ``wrap``, paragraphs and facts keep to one line each. Without ``fold``, a word that is longer than a line
    stays whole, so that a long value can be copied.
    """

    blocks: Sequence[b.Block]
    spell: Callable[[str], str] = str
    wrap: bool = True
    fold: bool = True

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        """Blank lines are single, and stand only between others."""
        has_begun = is_parted = False
        for line in (line for block in self.blocks for line in self._lines(block, options.max_width)):
            line.rstrip()
            if not line:
                is_parted = has_begun
                continue
            line.overflow = "fold" if self.fold else "ignore"
            yield from [Text(), line] if is_parted else [line]
            has_begun, is_parted = True, False

    def _lines(self, block: b.Block, width: int) -> Iterator[Text]:
        match block:
            case b.Paragraph(words, depth, hangs):
                yield from self._filled(words, width, depth, hangs=hangs)
            case b.Listing(text):
                yield from self._text(text).split(allow_blank=True)
            case b.Heading(words):
                yield from (Text(), *self._filled(words, width, 0))
            case b.Display(formula):
                yield from self._filled(formula, width, 1, hangs=True)
            case b.Facts() if block.filled:
                labels = [self._text(label) for label, _ in block.filled]
                margin = max(label.cell_len for label in labels) + 4
                for label, (_, words) in zip(labels, block.filled, strict=True):
                    lead = Text.assemble("  ", (label.plain, "dim"), " " * (margin - 2 - label.cell_len))
                    yield from broken(self._text(words), width if self.wrap else None, lead, margin)
            case b.Warnings():
                yield from self._lines(block.facts, width)
            case b.Proof(steps):
                yield Text()
                for step in steps:
                    indent = 2 * step.depth + 2
                    yield from broken(Text(self._text(step.words).plain), width, Text(" " * indent), indent + 4)
            case b.Table():
                header = [b.Lines([cells[at] for cells in block.headers]) for at in range(block.columns)]
                rows = [[*map(self._text, cells)] for cells in block.rows]
                yield from table_lines(block, [*map(self._text, header)], rows, width, self.spell("─"))
            case b.Picture():
                yield from self._filled(block.caption, width, 0)
            case b.Entry(_, heading, inner):
                for each in (b.Heading(b.Emphasis(heading)), *inner):
                    yield from self._lines(each, width)

    def _filled(self, words: b.Words, width: int, depth: int, *, hangs: bool = False) -> list[Text]:
        margin = 2 * depth + 4 * hangs
        return broken(self._text(words), width if self.wrap else None, Text("  " * depth), margin)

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
