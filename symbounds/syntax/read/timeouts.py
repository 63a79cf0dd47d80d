"""Time limits, as users give them."""

from symbounds.kernel.errors import InputError
from symbounds.support.messages import quoted
from symbounds.support.workers import MAX_TIMEOUT
from symbounds.syntax.read.numbers import read_rational


def read_timeout(timeout: object) -> float:
    seconds = read_rational(timeout, "timeout")
    if not 0 < seconds <= MAX_TIMEOUT:
        raise InputError(
            f"timeout = {quoted(timeout)} is not allowed: it must be over 0 and at most {MAX_TIMEOUT} seconds"
        )
    return max(float(seconds), 1e-9)
