"""What the commands share: their common options, and where their output goes."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.console import Console

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Records = Annotated[str | None, typer.Option("-N", metavar="NUMBER", help="The number of records.")]
Alphabet = Annotated[str | None, typer.Option("-Z", metavar="NUMBER", help="The size of the alphabet.")]
Epsilon = Annotated[str | None, typer.Option("--eps", metavar="NUMBER", help="The privacy parameter ε.")]
Digits = Annotated[int, typer.Option("--digits", help="Significant digits, each one certified.")]


def console() -> Console:
    """Standard output for people. Markup is off, so that users' text stays text."""
    from symbounds.cli.screen import Screen

    return Screen(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 120)


def print_json(document: object) -> None:
    print(json.dumps(document))


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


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
