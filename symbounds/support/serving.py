"""The life of a worker process: it answers one request at a time, within its limits, and ends with its parent."""

from __future__ import annotations

import faulthandler
import gc
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Literal

from symbounds.kernel.errors import SymboundsError

MAX_MEMORY = 1536 << 20  # bytes that a worker may take beyond what it starts with
_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Failure:
    """Why a task gave no result. ``error`` is the library's error, if the task raised one."""

    cause: Literal["time", "memory", "crash", "error"]
    message: str
    error: SymboundsError | None = None


OUT_OF_MEMORY = Failure("memory", f"the work needs more than the limit of {MAX_MEMORY >> 20} MB of memory")


@dataclass(frozen=True)
class Assignment:
    """A spawned worker's first request: the function that answers the later ones."""

    answer: Callable[[Any], object]


def main(parent: int) -> None:
    """A spawned worker, which speaks over its standard streams: the one channel that every system can hand down."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(incoming))
        finally:
            os._exit(1)  # the parent has gone

    def send(reply: bytes) -> None:
        pickle.dump(reply, outgoing)
        outgoing.flush()

    if parent:
        end_with(parent)
    threading.Thread(target=listen, daemon=True).start()
    try:
        serve(requests.get, send, lambda request: None)
    finally:
        os._exit(1)


def end_with(parent: int) -> None:
    """Have Linux kill this process, even inside flint, when the thread that started it ends."""
    if sys.platform == "linux" and hasattr(signal, "SIGKILL"):
        with suppress(ImportError, OSError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
            if os.getppid() != parent:
                os._exit(1)


def serve(receive: Callable[[], bytes], send: Callable[[bytes], object], answer: Callable[[Any], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C ends
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # flint prints before it aborts, which would spoil JSON output
    _limit_memory()
    gc.set_threshold(50_000)  # a search keeps most of what it makes; collecting often would cost it a tenth

    def work(pickled: bytes) -> object:
        nonlocal answer
        request = pickle.loads(pickled)
        if isinstance(request, Assignment):
            answer = request.answer
            return None
        return answer(request)

    with suppress(EOFError, OSError):
        while True:
            pickled, timeout = pickle.loads(receive())
            _set_alarm(timeout + 1)
            reply = _attempt(work, pickled)
            _set_alarm(0)
            send(reply)


def _set_alarm(seconds: float) -> None:
    """End this process after so long, or with 0 never, in case its parent isn't there to. Neither way needs the GIL."""
    if hasattr(signal, "setitimer") and hasattr(signal, "SIGALRM"):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True, file=1)
    else:
        faulthandler.cancel_dump_traceback_later()


def _attempt(work: Callable[[bytes], object], request: bytes) -> bytes:
    started = time.monotonic()
    try:
        return pickle.dumps((work(request), time.monotonic() - started))
    except MemoryError:
        failure = OUT_OF_MEMORY
    except SymboundsError as error:
        failure = Failure("error", str(error), error)
    except Exception as error:
        failure = Failure("crash", f"{type(error).__name__}: {error}")
    return pickle.dumps((failure, time.monotonic() - started))


def _limit_memory() -> None:
    with suppress(ImportError, OSError, ValueError):  # only Linux both reports and limits the address space
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or held + MAX_MEMORY < soft:
            resource.setrlimit(resource.RLIMIT_AS, (held + MAX_MEMORY, hard))
