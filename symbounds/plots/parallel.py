"""Work spread over every core, under a time limit."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import TypeVar

from symbounds.kernel.errors import LimitError
from symbounds.mechanisms.measures import Progress
from symbounds.support.workers import Failure, run_each

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_TASK_SECONDS = 120


def spread(function: Callable[[Item], Result], items: Sequence[Item], progress: Progress) -> Iterator[Result]:
    """The function's results in order. The first failure is raised."""
    with closing(run_each(function, items, timeout=MAX_TASK_SECONDS)) as answers:
        for done, (answer, _) in enumerate(answers, 1):
            if isinstance(answer, Failure):
                raise answer.error or LimitError(f"a figure could not be made: {answer.message}")
            progress(done, len(items))
            yield answer
