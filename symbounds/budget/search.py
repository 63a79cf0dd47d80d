"""The search for where a costly test starts to pass, in few tries."""

import math
from collections.abc import Callable

from flint import arb, fmpq

from symbounds.budget.rounding import SafeNumber
from symbounds.kernel.balls import Value, working_precision
from symbounds.numerics.decimals import decimal_text
from symbounds.syntax.read.decimals import decimal_value

CLOSE = 1e-3  # the search ends when what fits and what doesn't are this near, as a ratio
_MAX_PROBES = 60
_MAX_STRIDE = 200


def least_fitting(probe: Callable[[float], tuple[bool, float]], slope: float, stride: float) -> float:
    """Nearly the least point that was seen to fit, or infinity. Points are logarithms, and the first is 0.

    ``probe`` says whether a point fits, and gives a height that falls through 0 there, at about this ``slope``.
    """
    low, high, point, before = -math.inf, math.inf, 0.0, None
    for _ in range(_MAX_PROBES):
        fits, height = probe(point)
        low, high = (low, point) if fits else (point, high)
        if high - low <= CLOSE:
            break
        if before is not None:
            slope = (height - before[1]) / (point - before[0])
        step = abs(height / slope) if slope < 0 and math.isfinite(height * slope) else math.inf
        step = min(max(step, 0.6 * CLOSE), stride)
        before, point, stride = (point, height), point - step if fits else point + step, min(2 * stride, _MAX_STRIDE)
        if not low < point < high:
            point = (low + high) / 2
    return high


def overshoot(spent: SafeNumber, allowed: SafeNumber) -> float:
    """Roughly the log of their ratio."""
    ratio = float(spent.upper / allowed.upper) if allowed.upper else math.inf
    return math.log(ratio) if ratio else -math.inf


def scaled(start: Value, point: float, digits: int) -> fmpq:
    """A short decimal near ``start`` × e^``point``."""
    with working_precision(64):
        return decimal_value(decimal_text((start * arb(point).exp()).mid(), digits, "up"))
