"""A bound on work, so that no certificate can hang the kernel or fill memory. It counts operations, not seconds."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from symbounds.kernel.errors import LimitError

# A unit is roughly a microsecond, and keeps some tens of bytes at most.
STEP_EFFORT = 15_000_000
TOTAL_EFFORT = 60_000_000


@dataclass
class _Allowance:
    limit: int
    spent: int = 0


_allowances: ContextVar[tuple[_Allowance, ...]] = ContextVar("allowances", default=())


def spend(units: int) -> None:
    for allowance in _allowances.get():
        allowance.spent += units
        if allowance.spent > allowance.limit:
            raise LimitError(f"checking it would take more than {allowance.limit:,} units of work")


@contextmanager
def at_most(units: int) -> Iterator[None]:
    token = _allowances.set((*_allowances.get(), _Allowance(units)))
    try:
        yield
        spend(0)  # the work may have taken the error for "not evident", and gone on
    finally:
        _allowances.reset(token)
