"""The parent's end of a worker process, which is forked, or spawned as a fresh interpreter."""

from __future__ import annotations

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Pipe
from typing import TYPE_CHECKING, Any, cast

from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import SymboundsError
from symbounds.support.serving import OUT_OF_MEMORY, Failure, end_with, serve

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from typing import BinaryIO

_START = "import sys; sys.path[:] = sys.argv[2:]; from symbounds.support.serving import main; main(int(sys.argv[1]))"
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_running: set[Worker] = set()


class NoWorkerError(SymboundsError):
    """The system won't start another process or thread."""


class Worker:
    """A process that answers one request at a time. Its answers arrive on ``connection``."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._started = self._timeout = 0.0
        _running.add(self)

    def begin(self, request: bytes, timeout: float) -> None:
        """Send a pickled request."""
        self._started, self._timeout = time.monotonic(), timeout
        self._send(pickle.dumps((request, timeout)))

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
            return OUT_OF_MEMORY, seconds
        return Failure("crash", f"the worker process ended with status {status}"), seconds

    def stop(self) -> int:
        if self.connection.closed:
            return 0
        self.connection.close()
        _running.discard(self)
        with suppress(ProcessLookupError, ChildProcessError):
            return self._kill()
        return 0

    def _send(self, message: bytes) -> None:
        raise NotImplementedError

    def _kill(self) -> int:
        raise NotImplementedError


class Forked(Worker):
    """It starts at once, and knows ``answer`` without any pickling."""

    def __init__(self, answer: Callable[[Any], object]) -> None:
        parent = os.getpid()
        with _starting(), working_precision(53), warnings.catch_warnings():  # no other thread holds flint's lock
            warnings.simplefilter("ignore", DeprecationWarning)
            ours, theirs = Pipe()
            self._pid = os.fork()
        if self._pid == 0:
            try:
                gc.freeze()  # or each full collection would walk, and so copy, all that it inherits
                ours.close()
                end_with(parent)
                serve(theirs.recv_bytes, theirs.send_bytes, answer)
            finally:
                os._exit(1)
        theirs.close()
        super().__init__(ours)

    def _send(self, message: bytes) -> None:
        with suppress(OSError):  # a worker that has died is reported by finish
            self.connection.send_bytes(message)

    def _kill(self) -> int:
        os.kill(self._pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])


class Spawned(Worker):
    """It needs nothing of POSIX, and its first request must be an ``Assignment``."""

    def __init__(self) -> None:
        # A kept worker may outlive the thread that starts it, unless that is the main one.
        parent = os.getpid() if threading.current_thread() is threading.main_thread() else 0
        command = [sys.executable, "-c", _START, str(parent), *map(str, sys.path)]
        with _starting():
            ours, self._relayed = Pipe(duplex=False)
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        self._input, self._output = cast("BinaryIO", self._process.stdin), cast("BinaryIO", self._process.stdout)
        super().__init__(ours)

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def _send(self, message: bytes) -> None:
        with _starting():
            threading.Thread(target=self._exchange, args=[message], daemon=True).start()

    def _exchange(self, message: bytes) -> None:
        """Windows can't wait on a process's streams with a time limit, so a thread relays them to a connection."""
        reply = b""  # which reads as the end of the connection
        with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
            pickle.dump(message, self._input)
            self._input.flush()
            reply = pickle.load(self._output)
        with suppress(OSError):
            self._relayed.send_bytes(reply)

    def _kill(self) -> int:
        self._process.kill()
        status = self._process.wait()
        for stream in (self._input, self._output):
            with suppress(OSError):
                stream.close()
        return status


@contextmanager
def _starting() -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:
        cause = str(getattr(error, "strerror", None) or error).lower()
        raise NoWorkerError(f"the system won't start a worker process: {cause}") from None


@contextmanager
def ending_together() -> Iterator[None]:
    """Meanwhile, a signal that would end this process ends its workers first. The caller's own handlers stay."""
    taken = []
    with suppress(ValueError):  # only the main thread may set a handler
        for number in _ENDINGS:
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, _end_all)
                taken.append(number)
    try:
        yield
    finally:
        with suppress(ValueError):
            for number in taken:
                signal.signal(number, signal.SIG_DFL)


def _end_all(number: int, _frame: object) -> None:
    try:
        for worker in list(_running):
            worker.stop()
    finally:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        os._exit(128 + number)  # the first process of a container is spared the signal's default


def _disown() -> None:
    """In a fork: the workers are the parent's, and must see their connections close when it does."""
    for worker in _running:
        worker.connection.close()
    _running.clear()
    for number in _ENDINGS:
        if signal.getsignal(number) is _end_all:
            signal.signal(number, signal.SIG_DFL)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
