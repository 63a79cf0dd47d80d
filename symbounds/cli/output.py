"""What the commands share: their common options, and where their output goes."""

from __future__ import annotations

import json
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from symbounds.cli.respelling import respelled
from symbounds.cli.streams import fitted

if TYPE_CHECKING:
    from symbounds.syntax.write.documents.blocks import Block

_PIPE_WIDTH = 120

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Records = Annotated[str | None, typer.Option("-N", metavar="NUMBER", help="The number of records.")]
Alphabet = Annotated[str | None, typer.Option("-Z", metavar="NUMBER", help="The size of the alphabet.")]
Epsilon = Annotated[str | None, typer.Option("--eps", metavar="NUMBER", help="The privacy parameter ε.")]
Jobs = Annotated[int | None, typer.Option("--jobs", metavar="INTEGER", help="Processes; one a core if not given.")]
Digits = Annotated[int, typer.Option("--digits", metavar="INTEGER", help="Certified significant digits.")]


def print_blocks(blocks: Iterable[Block], *, wrap: bool = True) -> None:
    """Standard output for people. Without ``wrap``, long lines stay whole in a pipe, for grep and editors."""
    from rich.console import Console

    from symbounds.syntax.write.documents.blocks import Warnings
    from symbounds.syntax.write.documents.terminal import Terminal

    console = Console(width=shutil.get_terminal_size((_PIPE_WIDTH, 0)).columns)
    shown = [block for block in blocks if not isinstance(block, Warnings)]
    spell = partial(respelled, encoding=console.encoding)
    console.print(Terminal(shown, spell, wrap or sys.stdout.isatty(), fold=False), crop=False)


def print_text(text: str, style: str = "", *, wrap: bool = True) -> None:
    from symbounds.syntax.write.documents.blocks import Emphasis, Paragraph

    print_blocks([Paragraph(Emphasis(text, style))], wrap=wrap)


def print_json(document: object) -> None:
    print(json.dumps(document))


def announce(paths: Iterable[object], as_json: bool = False) -> None:
    """Name the files that were written."""
    if as_json:
        print_json({"files": [str(path) for path in paths]})
    else:
        print_text("wrote " + " and ".join(map(str, paths)), wrap=False)


def warn(message: str) -> None:
    print(fitted(f"warning: {message}"), file=sys.stderr)


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, if that is a terminal. Call what this yields with (done, total)."""
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, disable=not sys.stderr.isatty())
    try:
        with suppress(RuntimeError):  # with no thread to spare, the bar stands still
            bar.start()
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
    finally:
        bar.stop()
