"""Work done in other processes, under hard limits on time and memory. A crash costs only its own task."""

from __future__ import annotations

import atexit
import operator
import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import cached_property, partial
from multiprocessing.connection import wait
from typing import Any, TypeVar

from symbounds.kernel.errors import InputError, LimitError
from symbounds.support.processes import Forked, NoWorkerError, Spawned, Worker, ending_together
from symbounds.support.progress import Progress
from symbounds.support.serving import Assignment
from symbounds.support.serving import Failure as Failure

MAX_JOBS = 256
DEFAULT_TIMEOUT = 10
MAX_TIMEOUT = 1_000_000
_MAX_SPAWNED = 60  # Windows waits on no more connections than about this
_STARTUP_SECONDS = 60
_STARTING = -1  # in place of an item's place, for a spawned worker that is not yet ready

Item = TypeVar("Item")
Result = TypeVar("Result")


def hard_limit(timeout: float) -> float:
    """When to end a worker that was asked to stop by itself after ``timeout``: it needs a moment to write up."""
    return timeout + 0.5 + timeout / 20


def run_each(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    timeout: float,
    jobs: int | None = None,
    chores: deque[Callable[[], None]] | None = None,
) -> Generator[tuple[Result | Failure, float], None, None]:
    """The function's result and the seconds it took for each item, in order, on ``jobs`` cores (default: all).

    The workers are forks; without ``fork`` they are spawned, and cloudpickle sends them the function and the items.
    Closing the generator ends them. While it waits, this process works through ``chores``, and may leave some.
    """
    pool = _Pool(lambda place: function(items[place]), len(items), timeout, _checked_jobs(jobs), chores or deque())
    with ending_together(), closing(pool):
        yield from map(pool.result, range(len(items)))


def run_all(
    function: Callable[[Item], Result], items: Sequence[Item], *, timeout: float, failing: str, progress: Progress
) -> Iterator[Result]:
    """As ``run_each``, for work that is of no use unless it is whole: the first failure is raised."""
    with closing(run_each(function, items, timeout=timeout)) as outcomes:
        for done, (outcome, _) in enumerate(outcomes, 1):
            result = result_of(outcome, failing)
            progress(done, len(items))
            yield result


def result_of(outcome: Result | Failure, failing: str) -> Result:
    """Raise a failure: as the task's own error, or else as a limit whose message begins with ``failing``."""
    if isinstance(outcome, Failure):
        raise outcome.error or LimitError(f"{failing}: {outcome.message}")
    return outcome


class _Pool:
    """Workers that answer the places from 0 to ``count``, each started only when there is work for it."""

    def __init__(
        self, answer: Callable[[int], object], count: int, timeout: float, jobs: int, chores: deque[Callable[[], None]]
    ) -> None:
        self._chores = chores
        self._answer, self._timeout, self._forks = answer, timeout, hasattr(os, "fork")
        self._jobs = jobs if self._forks else min(jobs, _MAX_SPAWNED)
        self._waiting = deque(range(count))
        self._workers: dict[Worker, int | None] = {}
        self._done: dict[int, tuple[Any, float]] = {}

    def result(self, place: int) -> tuple[Any, float]:
        while place not in self._done:
            self._hand_out()
            self._collect()
        return self._done.pop(place)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()

    def _hand_out(self) -> None:
        while self._waiting:
            if idle := next((worker for worker, task in self._workers.items() if task is None), None):
                self._workers[idle] = self._waiting.popleft()
                idle.begin(pickle.dumps(self._workers[idle]), self._timeout)
            elif len(self._workers) < self._jobs and [*self._workers.values()].count(_STARTING) < len(self._waiting):
                self._add_worker()
            else:
                return

    def _add_worker(self) -> None:
        try:
            worker = Forked(self._answer) if self._forks else Spawned()
        except NoWorkerError:
            if not self._workers:
                raise
            self._jobs = len(self._workers)  # those that the system allowed do it all
            return
        self._workers[worker] = None if self._forks else _STARTING
        if not self._forks:
            worker.begin(self._assignment, _STARTUP_SECONDS)

    @cached_property
    def _assignment(self) -> bytes:
        from symbounds.support.pickling import pickled

        try:
            return pickled(Assignment(self._answer))
        except (pickle.PicklingError, TypeError, ValueError) as error:
            raise InputError(
                f"this system has no fork, and the work can't be sent to a worker process: {error}; "
                "put claims that hold Python code in a module, and verify its file"
            ) from None

    def _collect(self) -> None:
        busy = {worker: task for worker, task in self._workers.items() if task is not None}
        connections = [worker.connection for worker in busy]
        while self._chores and not wait(connections, 0):
            self._chores.popleft()()
        ready = wait(connections, min(worker.seconds_left() for worker in busy))
        for worker, task in busy.items():
            if worker.connection in ready or worker.seconds_left() == 0:
                if task == _STARTING:
                    _await_start(worker)
                else:
                    self._done[task] = worker.finish()
                self._workers[worker] = None
                if worker.connection.closed:
                    del self._workers[worker]


def _await_start(worker: Worker) -> None:
    if isinstance(failure := worker.finish()[0], Failure):
        raise failure.error or NoWorkerError(f"no worker could be started with {sys.executable}: {failure.message}")


def _checked_jobs(jobs: int | None) -> int:
    if jobs is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs = {jobs!r} is not allowed: it must be a whole number from 1 to {MAX_JOBS}")
    return jobs


_idle: list[Spawned] = []


def run_one(task: Callable[[], Result], *, timeout: float, fork: bool = False) -> Result | Failure:
    """The result of a picklable task, from a fresh interpreter that is kept for later calls.

    The caller's script is not imported again, so any thread or notebook may call this, unless it asks for a ``fork``.
    """
    if fork:
        ((outcome, _),) = run_each(operator.call, [task], timeout=timeout)
        return outcome
    request, kept = pickle.dumps(task), _idle_worker()
    with ending_together():
        worker = kept or Spawned()
        try:
            if kept is None:
                for preparation in (Assignment(operator.call), partial(id, task)):  # the imports are off its clock
                    worker.begin(pickle.dumps(preparation), _STARTUP_SECONDS)
                    _await_start(worker)
            worker.begin(request, timeout)
            result: Result | Failure = worker.finish()[0]
        except BaseException:
            worker.stop()
            raise
    if not worker.connection.closed:
        _idle.append(worker)
    return result


def _idle_worker() -> Spawned | None:
    with suppress(IndexError):
        while (worker := _idle.pop()).has_ended():
            worker.stop()
        return worker
    return None


@atexit.register
def _stop_idle_workers() -> None:
    while worker := _idle_worker():
        worker.stop()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
