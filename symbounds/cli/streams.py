"""Standard output and error, guarded so that output which is lost can't pass for a verdict."""

from __future__ import annotations

import io
import os
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast

from symbounds import SymboundsError
from symbounds.cli.respelling import RESPELL


class OutputError(SymboundsError):
    """It is no OSError, since Typer and Rich both answer a broken pipe with exit status 1, which means "refuted"."""


class _Guarded:
    def __init__(self, stream: TextIO, title: str) -> None:
        if isinstance(stream, io.TextIOWrapper):
            if isinstance(stream.buffer, io.FileIO):  # unbuffered, it would drop the rest of a short write unseen
                stream = open(stream.fileno(), "w", 1, stream.encoding, closefd=False)  # noqa: SIM115
            stream.reconfigure(errors=RESPELL)
        self._stream, self._title = stream, title

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._watching():
            return self._stream.write(text)

    def flush(self) -> None:
        with self._watching():
            self._stream.flush()

    @contextmanager
    def _watching(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with suppress(OSError), open(os.devnull, "wb") as nowhere:  # or Python would try again as it exits
                os.dup2(nowhere.fileno(), self._stream.fileno())
            raise OutputError(f"can't write to {self._title}: {(error.strerror or str(error)).lower()}") from None


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Raises OutputError unless all that is printed meanwhile gets written."""
    if sys.stdout is None:
        raise OutputError("can't write to standard output: it is closed")
    out = cast("TextIO", _Guarded(sys.stdout, "standard output"))
    err = cast("TextIO", _Guarded(sys.stderr or io.StringIO(), "standard error"))
    with redirect_stdout(out), redirect_stderr(err):
        try:
            yield
        finally:
            out.flush()
            err.flush()


def fitted(message: str) -> str:
    """For a terminal, its lines are broken between words. Indented ones quote the input, and stay as they are."""
    if not sys.stderr.isatty():
        return message
    width = shutil.get_terminal_size().columns
    wrapper = textwrap.TextWrapper(width, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
    return "\n".join(line if line.startswith(" ") else wrapper.fill(line) for line in message.split("\n"))


def complain(message: str) -> None:
    """The last words of a run, which may have nowhere to go."""
    if sys.stderr is not None:
        with suppress(OutputError):
            err = _Guarded(sys.stderr, "standard error")
            err.write(fitted(message) + "\n")
            err.flush()
