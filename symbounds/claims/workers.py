"""Work done in other processes, under hard limits on time and memory. A crash costs only its own task."""

from __future__ import annotations

import atexit
import os
import pickle
import signal
import subprocess
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any, Literal, TypeVar

from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import InputError, SymboundsError
from symbounds.syntax.names import quoted
from symbounds.syntax.numbers import read_rational

MAX_MEMORY = 1536 << 20  # bytes that a worker may take beyond what it starts with
MAX_JOBS = 256
DEFAULT_TIMEOUT = 10
MAX_TIMEOUT = 1_000_000
_STARTUP_SECONDS = 60
_START = "import sys; sys.path[:] = sys.argv[2:]; from symbounds.claims.workers import main; main(int(sys.argv[1]))"

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Failure:
    """Why a task gave no result. ``error`` is the library's error, if the task raised one."""

    cause: Literal["time", "memory", "crash", "error"]
    message: str
    error: SymboundsError | None = None


def read_timeout(timeout: object) -> float:
    seconds = read_rational(timeout, "timeout")
    if not 0 < seconds <= MAX_TIMEOUT:
        raise InputError(
            f"timeout = {quoted(timeout)} is not allowed: it must be over 0 and at most {MAX_TIMEOUT} seconds"
        )
    return max(float(seconds), 1e-9)


def hard_limit(timeout: float) -> float:
    """When to end a worker that was asked to stop by itself after ``timeout``: it needs a moment to write up."""
    return timeout + 0.5 + timeout / 20


def run_each(
    function: Callable[[Item], Result], items: Sequence[Item], *, timeout: float, jobs: int | None = None
) -> Generator[tuple[Result | Failure, float], None, None]:
    """The function's result and the seconds it took for each item, in order, on ``jobs`` cores (default: all).

    The workers are forks, so only results need to be picklable. Closing the generator ends them.
    """
    jobs = _checked_jobs(jobs)
    waiting = deque(range(len(items)))
    workers: dict[_Worker, int | None] = {}
    done: dict[int, tuple[Result | Failure, float]] = {}
    try:
        for wanted in range(len(items)):
            while wanted not in done:
                while waiting and (None in workers.values() or len(workers) < jobs):
                    idle = next((worker for worker, task in workers.items() if task is None), None)
                    worker = idle or _Worker.fork(lambda place: function(items[place]), list(workers))
                    workers[worker] = waiting.popleft()
                    worker.begin(workers[worker], timeout)
                _collect(workers, done)
            yield done.pop(wanted)
    finally:
        for worker in workers:
            worker.stop()


def _collect(workers: dict[_Worker, int | None], done: dict[int, tuple[Any, float]]) -> None:
    busy = {worker: task for worker, task in workers.items() if task is not None}
    ready = wait([worker.connection for worker in busy], min(worker.seconds_left() for worker in busy))
    for worker, task in busy.items():
        if worker.connection in ready or worker.seconds_left() == 0:
            done[task] = worker.finish()
            workers[worker] = None
            if worker.connection.closed:
                del workers[worker]


def _checked_jobs(jobs: int | None) -> int:
    if jobs is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs = {jobs!r} is not allowed: it must be a whole number from 1 to {MAX_JOBS}")
    return jobs


_idle: list[_Worker] = []


def run_one(task: Callable[[], Result], *, timeout: float) -> Result | Failure:
    """The result of a picklable task, from a fresh interpreter that is kept for later calls.

    Nothing is forked and the caller's script is not imported again, so any thread or notebook may call this.
    """
    worker = _idle_worker() or _Worker.spawn(task)
    try:
        worker.begin(task, timeout)
        result: Result | Failure = worker.finish()[0]
    except BaseException:
        worker.stop()
        raise
    if not worker.connection.closed:
        _idle.append(worker)
    return result


def _idle_worker() -> _Worker | None:
    with suppress(IndexError):
        while (worker := _idle.pop()).connection.poll():  # an idle worker speaks only by dying
            worker.stop()
        return worker
    return None


@atexit.register
def _stop_idle_workers() -> None:
    while worker := _idle_worker():
        worker.stop()


os.register_at_fork(after_in_child=_idle.clear)


class _Worker:
    """The parent's end of a process that answers one request at a time."""

    def __init__(self, connection: Connection, pid: int, reap: Callable[[], int]) -> None:
        self.connection, self._pid, self._reap = connection, pid, reap
        self._started = self._timeout = 0.0

    @classmethod
    def fork(cls, answer: Callable[[Any], object], siblings: Sequence[_Worker]) -> _Worker:
        ours, theirs = Pipe()
        with working_precision(53), warnings.catch_warnings():  # no other thread holds flint's lock over the fork
            warnings.simplefilter("ignore", DeprecationWarning)
            pid = os.fork()
        if pid == 0:
            try:
                for connection in (ours, *(sibling.connection for sibling in siblings)):
                    connection.close()
                _serve(theirs, answer)
            finally:
                os._exit(1)
        theirs.close()
        return cls(ours, pid, lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))

    @classmethod
    def spawn(cls, first_task: object) -> _Worker:
        ours, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-c", _START, str(theirs.fileno()), *map(str, sys.path)]
            quiet = subprocess.DEVNULL
            process = subprocess.Popen(
                command, pass_fds=[theirs.fileno()], stdin=quiet, stdout=quiet, start_new_session=True
            )
        worker = cls(ours, process.pid, process.wait)
        worker.begin(partial(id, first_task), _STARTUP_SECONDS)  # unpickling it does its imports, off its clock
        try:
            failure = worker.finish()[0]
        except BaseException:
            worker.stop()
            raise
        if isinstance(failure, Failure):
            raise SymboundsError(f"no worker could be started with {sys.executable}: {failure.message}")
        return worker

    def begin(self, request: object, timeout: float) -> None:
        self._started, self._timeout = time.monotonic(), timeout
        with suppress(OSError):  # a worker that has died is reported by finish
            self.connection.send((request, timeout))

    def seconds_left(self) -> float:
        return max(0.0, self._started + self._timeout - time.monotonic())

    def finish(self) -> tuple[Any, float]:
        """The answer and the seconds it took. A worker that gave none, or ran out of memory, is stopped."""
        with suppress(EOFError, OSError):
            if self.connection.poll(self.seconds_left()):
                answer, seconds = self.connection.recv()
                if isinstance(answer, Failure) and answer.cause == "memory":
                    self.stop()
                return answer, seconds
        late, seconds = self.seconds_left() == 0, time.monotonic() - self._started
        status = self.stop()
        if late:
            return Failure("time", "the time ran out inside one long computation"), seconds
        if status == -signal.SIGABRT:  # how flint and GMP refuse a number that is too large
            return _OUT_OF_MEMORY, seconds
        return Failure("crash", f"the worker process ended with status {status}"), seconds

    def stop(self) -> int:
        if self.connection.closed:
            return 0
        self.connection.close()
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self._pid, signal.SIGKILL)
            return self._reap()
        return 0


_OUT_OF_MEMORY = Failure("memory", f"the work needs more than the limit of {MAX_MEMORY >> 20} MB of memory")


def main(descriptor: int) -> None:
    """The life of a spawned worker."""
    _serve(Connection(descriptor), lambda task: task())


def _serve(connection: Connection, answer: Callable[[Any], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C ends
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # flint prints before it aborts, which would spoil JSON output
    _limit_memory()
    with suppress(EOFError, OSError):
        while True:
            request, timeout = connection.recv()
            signal.setitimer(signal.ITIMER_REAL, timeout + 1)  # ends a worker whose parent was killed outright
            reply = _attempt(answer, request)
            signal.setitimer(signal.ITIMER_REAL, 0)
            connection.send_bytes(reply)


def _attempt(answer: Callable[[Any], object], request: object) -> bytes:
    started = time.monotonic()
    try:
        return pickle.dumps((answer(request), time.monotonic() - started))
    except MemoryError:
        failure = _OUT_OF_MEMORY
    except SymboundsError as error:
        failure = Failure("error", str(error), error)
    except Exception as error:
        failure = Failure("crash", f"{type(error).__name__}: {error}")
    return pickle.dumps((failure, time.monotonic() - started))


def _limit_memory() -> None:
    import resource

    with suppress(OSError, ValueError):  # only Linux both reports and limits the address space
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or held + MAX_MEMORY < soft:
            resource.setrlimit(resource.RLIMIT_AS, (held + MAX_MEMORY, hard))
