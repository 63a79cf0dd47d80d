"""Text and tables, fitted to a terminal's width without cutting a number or a name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from symbounds.syntax.write.documents import blocks as b

_SIGNS = {"+", "-", "=", "==", "!=", "<", "<=", ">", ">=", "<<", "≤", "≥", "->", ":="}
_FULL_ENOUGH = 0.55  # a line may end this early, to keep a formula together
_LEAST_ROOM = 20
_GAP = 2


def broken(text: Text, width: int | None, lead: Text, margin: int) -> list[Text]:
    """The lines of a text: the first after ``lead``, and the others indented by ``margin``.

    >>> [line.plain for line in broken(Text("log(1 + x) <= x for x > -1"), 24, Text(), 2)]
    ['log(1 + x) <= x for', '  x > -1']
    """
    lines: list[Text] = []
    for paragraph in text.split(allow_blank=True):
        taken = margin if lines else lead.cell_len
        if width is None:
            lines.append(paragraph)
        else:
            rooms = (max(width - used, min(width, _LEAST_ROOM)) for used in (taken, margin))
            lines += paragraph.divide(_breaks(paragraph.plain, *rooms))
    for line in lines:
        line.rstrip()
    return [Text.assemble(" " * margin if place else lead, line) for place, line in enumerate(lines)]


def _breaks(text: str, room: int, later_room: int) -> Iterator[int]:
    """Where later lines start. A break is worst deep within brackets, and next worst beside a sign."""
    start, depth, previous = 0, 0, ""
    choices: list[tuple[int, int]] = []
    for word in re.finditer(r"\S+", text):
        if previous:
            choices.append((2 * depth + (word[0] in _SIGNS or previous in _SIGNS), word.start()))
        while choices and cell_len(text[start : word.end()]) > room:
            late = [choice for choice in choices if choice[1] - start >= _FULL_ENOUGH * room] or choices[-1:]
            _, start = min(reversed(late), key=lambda choice: choice[0])
            yield start
            choices, room = [choice for choice in choices if choice[1] > start], later_room
        depth = max(0, depth + sum(map(word[0].count, "([")) - sum(map(word[0].count, ")]")))
        previous = word[0]


def table_lines(table: b.Table, header: list[Text], rows: list[list[Text]], width: int, rule: str) -> Iterator[Text]:
    """A table that can't fit is set as several, each with the first column."""
    body = [[*cells, *[Text()] * (table.columns - len(cells))] for cells in rows]
    columns = [[title, *(cells[at] for cells in body)] for at, title in enumerate(header)]
    full = [max(cell_len(line) for cell in cells for line in cell.plain.split("\n")) for cells in columns]
    least = [max(cell_len(word) for cell in cells for word in ["", *cell.plain.split()]) for cells in columns]
    for at in (*table.numeric, *([] if table.key is None else [table.key])):
        if at < table.columns:
            least[at] = max([least[at], *(cell.cell_len for cell in columns[at][1:])])
    for group in _groups(least, width - 1):
        widths = _widths([least[at] for at in group], [full[at] for at in group], width - 1)
        is_numeric = [at in table.numeric for at in group]
        yield Text()
        if table.headers:
            yield from _row([Text.assemble(header[at], style="bold") for at in group], widths, is_numeric)
            yield Text(" " + rule * min(sum(widths) + _GAP * (len(widths) - 1), width - 1))
        for cells in body:
            yield from _row([cells[at] for at in group], widths, is_numeric)
        yield Text()


def _groups(least: Sequence[int], room: int) -> list[list[int]]:
    groups = [[0]]
    for at in range(1, len(least)):
        if len(groups[-1]) > 1 and sum(least[each] + _GAP for each in groups[-1]) + least[at] > room:
            groups.append([0])
        groups[-1].append(at)
    return groups


def _widths(least: Sequence[int], full: Sequence[int], room: int) -> list[int]:
    """The spare room is shared equally, and what a column doesn't need goes to the others."""
    widths, spare = list(least), max(0, room - sum(least) - _GAP * (len(least) - 1))
    for served, at in enumerate(sorted(range(len(least)), key=lambda at: full[at] - least[at])):
        extra = max(0, min(full[at] - least[at], spare // (len(least) - served)))
        widths[at], spare = widths[at] + extra, spare - extra
    return widths


def _row(cells: Sequence[Text], widths: Sequence[int], is_numeric: Sequence[bool]) -> Iterator[Text]:
    stacks = [broken(cell, width, Text(), 0) for cell, width in zip(cells, widths, strict=True)]
    for level in range(max(map(len, stacks))):
        line = Text(" ")
        for stack, width, flush_right in zip(stacks, widths, is_numeric, strict=True):
            piece = stack[level] if level < len(stack) else Text()
            padding = " " * (width - piece.cell_len)
            line.append(Text.assemble(*((padding, piece) if flush_right else (piece, padding)), " " * _GAP))
        yield line
