"""What each release of a plan costs, once it has its share."""

from __future__ import annotations

from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from flint import arb, fmpq

from symbounds.budget.accountants.discrete import IntegerNoise
from symbounds.budget.calibration import least_scale
from symbounds.budget.inputs import ball, value
from symbounds.budget.noise import Noise, unit_error_bar
from symbounds.budget.plans.releases import Request
from symbounds.budget.rounding import SafeNumber, safely
from symbounds.budget.schedules import Schedule
from symbounds.kernel.balls import working_precision
from symbounds.kernel.terms import ONE, Term, number
from symbounds.numerics.decimals import SHOWN_DIGITS, floor_of
from symbounds.syntax.read.decimals import decimal_value

_CONFIDENCE = fmpq(95, 100)


class Cost(NamedTuple):
    """So many ``runs`` of a release that is (ε, δ)-DP.

    It is any such release if δ is 0 or it is ``approximate``, and otherwise Gaussian noise calibrated to (ε, δ); unless
    more is known, namely the ``noise`` of one run and its scale.
    """

    eps: fmpq
    delta: fmpq
    runs: int
    approximate: bool = False
    noise: tuple[Schedule, Term] | None = None


def cost_of(request: Request, eps: fmpq) -> Cost:
    plain = Cost(eps, request.delta, request.repeats, request.mechanism == "approximate")
    if request.mechanism in ("laplace", "approximate"):
        return plain
    run = Schedule(request.mechanism, request.influence, 1, request.rate)
    if request.mechanism == "discrete-laplace":
        return plain if run.shift == 1 else plain._replace(noise=(run, number(run.shift / eps)))
    if request.sigma is not None:
        return plain._replace(noise=(run, request.sigma))
    if request.mechanism == "gaussian" and not run.sampled:
        return plain
    return plain._replace(noise=(run, _calibrated(request.mechanism, request.influence, eps, request.delta)))


def scale_and_error(request: Request, eps: fmpq, digits: int) -> tuple[SafeNumber | None, SafeNumber | None]:
    """The noise of one run, and the size that it stays within 95% of the time."""
    if request.mechanism == "approximate":
        return None, None
    known = cost_of(request, eps).noise
    if known is None and request.mechanism != "discrete-laplace":
        noise = Noise(request.mechanism, number(eps), number(request.delta), request.influence)
        return noise.scale(digits), noise.error_bar(number(_CONFIDENCE), digits)
    run, scale = known or (Schedule(request.mechanism, ONE, 1, ONE), number(1 / eps))
    shown, pair = safely("up", lambda: value(scale), digits), run.pair(scale)
    if isinstance(pair, IntegerNoise):
        return shown, safely("up", lambda: _whole_error_bar(pair, ball(scale)), digits)
    return shown, safely("up", lambda: ball(scale) * unit_error_bar("gaussian", number(_CONFIDENCE)), digits)


@lru_cache(maxsize=1024)
def _calibrated(noise: str, influence: Term, eps: fmpq, delta: fmpq) -> Term:
    """A short σ that makes one run (ε, δ)-DP, sampling aside. The plan is totalled for exactly this σ."""
    least = least_scale(Schedule(noise, influence, 1, ONE), number(eps), number(delta), SHOWN_DIGITS)
    return number(decimal_value(str(least)))


def _whole_error_bar(noise: IntegerNoise, scale: arb) -> fmpq:
    """Nearly or exactly the least whole number that will do. Three scales always do, for both kinds."""
    most = floor_of((3 * scale).upper()) + 2
    stride = 1 + (most >> 60)
    with working_precision(most.bit_length() + 96):
        sizes = range(most // stride + 1)
        least = bisect_left(sizes, True, key=lambda size: bool(2 * noise.below(-size * stride) <= 1 - _CONFIDENCE))
    return fmpq(least * stride)
