"""Checking one claim or a batch, with the catalogue's names in scope."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing
from typing import Any

from symbounds.bounds.names import NAMES
from symbounds.claims.definitions import vocabulary
from symbounds.claims.verdict import Verdict
from symbounds.support.files import FilePath
from symbounds.support.progress import Progress, unwatched
from symbounds.support.workers import DEFAULT_TIMEOUT
from symbounds.syntax.read.timeouts import read_timeout
from symbounds.syntax.reader import read_statement


def check(
    claim: object,
    *,
    where: object = (),
    integers: object = (),
    exists: object = (),
    define: object = (),
    timeout: float | str = DEFAULT_TIMEOUT,
    fork: bool = False,
) -> Verdict:
    """Prove a claim or find where it fails, within ``timeout`` seconds. It may be text, LaTeX or a SymPy relation.

    ``where`` holds its conditions, ``integers`` names the variables that are integers, and ``exists`` those that need
    only have some value. ``define`` gives names to formulas, as in "h(u) := u*log(u)". The search runs in a worker
    process; calls from several threads run side by side. ``fork`` makes the worker a fork of this process, which
    starts sooner but is safe only in a program with one thread.

    >>> check("log(1+x) <= x", where="x > -1").verdict
    'proved'
    >>> check("log(1+x) < x", where="x > -1").witness
    {'x': '0'}
    """
    doubts: list[str] = []
    names = vocabulary(NAMES, define).names
    statement = read_statement(claim, where=where, integers=integers, exists=exists, names=names, warnings=doubts)
    from symbounds.claims.checking import check_in_worker  # bad input is refused before the prover loads

    return check_in_worker(statement, timeout=read_timeout(timeout), fork=fork).warned(doubts)


def check_batch(
    path: FilePath,
    *,
    define: object = (),
    timeout: float | str = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> Generator[dict[str, Any], None, None]:
    """Check each line of a JSON Lines file on ``jobs`` cores, and yield its row of ``check --batch``, in order.

    A bad line gets the verdict "error", and the rest go on. Closing the generator ends the workers. ``define`` holds
    for every line, beside a line's own "define".

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (path := pathlib.Path(folder, "claims.jsonl")).write_text('{"claim": "x^2 >= 0"}')
    ...     [row["verdict"] for row in check_batch(path)]
    ['proved']
    """
    from symbounds.claims import batch

    seconds, rows = read_timeout(timeout), batch.read_batch(path)
    progress(0, len(rows))
    with closing(batch.check_batch(rows, vocabulary(NAMES, define).names, timeout=seconds, jobs=jobs)) as results:
        for done, result in enumerate(results, 1):
            progress(done, len(rows))
            yield result
