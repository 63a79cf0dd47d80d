"""Scanning a whole paper."""

from __future__ import annotations

import os
from pathlib import Path

from symbounds.kernel.errors import InputError
from symbounds.papers.answers import Answers
from symbounds.papers.judging import judge
from symbounds.papers.prose.steps import read_steps
from symbounds.papers.results import Scan
from symbounds.papers.source.expansion import read_source
from symbounds.support.files import FilePath
from symbounds.support.progress import Progress, unwatched
from symbounds.support.workers import DEFAULT_TIMEOUT
from symbounds.syntax.read.timeouts import read_timeout


def scan(
    path: FilePath,
    *,
    timeout: float | str = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    cache: bool = True,
    progress: Progress = unwatched,
) -> Scan:
    r"""Check each step of a paper in LaTeX or Markdown, for ``timeout`` seconds at most, on ``jobs`` cores.

    With ``cache``, the certificates are kept in a hidden file beside the paper, and a second run only replays them.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = (path := pathlib.Path(folder, "note.tex")).write_text(r"Let $x > 0$. Then \[ \ln x < x \le x^2. \]")
    ...     [step.verdict for step in scan(path, timeout=60).steps]
    ['proved', 'refuted']
    """
    if not isinstance(path, (str, os.PathLike)):
        raise InputError(f"expected the path of a file, not {type(path).__name__}")
    file, seconds = Path(path), read_timeout(timeout)
    source = read_source(file)
    steps, conventions = read_steps(source)
    answers = Answers(file.with_name(f".{file.name}.scan") if cache else None, seconds, jobs, progress)
    try:
        verdicts = judge(steps, conventions, answers)
    except BaseException:  # such as Ctrl-C
        answers.store(is_whole=False)
        raise
    empty = [] if steps else [f"{file} has no relation in a display, or in the statement of a theorem"]
    return Scan(str(file), tuple(verdicts), (*source.warnings, *empty, *answers.store(is_whole=True)))
