"""How long work reports its progress: it calls a function with (done, total)."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    """The progress report that nobody asked for."""
