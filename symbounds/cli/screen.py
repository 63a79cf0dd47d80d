"""Rich's console, with signs respelled before they are laid out, so that tables line up in any encoding."""

from __future__ import annotations

from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Span, Text

from symbounds.cli.respelling import respelled


class Screen(Console):
    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(respelled(text, self.encoding), **options)

    def print(self, *objects: Any, **options: Any) -> None:
        for shown in objects:
            self._respell(shown)
        super().print(*objects, **options)

    def _respell(self, shown: object) -> None:
        if isinstance(shown, Padding):
            self._respell(shown.renderable)
        elif isinstance(shown, Table):
            for cell in (cell for column in shown.columns for cell in (column.header, *column.cells)):
                self._respell(cell)
        elif isinstance(shown, Text) and (plain := respelled(shown.plain, self.encoding)) != shown.plain:
            moved = {end: len(respelled(shown.plain[:end], self.encoding)) for span in shown.spans for end in span[:2]}
            spans = [Span(moved[span.start], moved[span.end], span.style) for span in shown.spans]
            shown.plain, shown.spans = plain, spans
