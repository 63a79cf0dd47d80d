"""The exact privacy curve of Gaussian noise, in ball arithmetic. ``mu`` is the sensitivity divided by sigma."""

from collections.abc import Callable
from functools import lru_cache

from flint import arb, ctx, fmpq

from symbounds.kernel.balls import Value, erfc
from symbounds.kernel.errors import UndecidedError
from symbounds.numerics.roots import enclose_root


def least_delta(eps: arb, mu: arb) -> arb:
    """Φ(μ/2 − ε/μ) − e^ε Φ(−μ/2 − ε/μ). It rises with μ and falls with ε, which may be negative."""
    root_eight = arb(8).sqrt()
    if eps.is_zero():
        return (mu / root_eight).erf()
    centre = 2 * eps / mu
    return (erfc((centre - mu) / root_eight) - eps.exp() * erfc((centre + mu) / root_eight)) / 2


def largest_mu(eps: arb, delta: arb, bits: int | None = None) -> arb:
    """The largest μ that is (ε, δ)-DP, for δ > 0."""
    tail = _tail(delta)
    guess = 2 * eps / ((tail + 2 * eps).sqrt() + tail.sqrt()) + 2 * delta
    return enclose_root(lambda mu: -excess(least_delta(eps, mu), delta), guess, bits=bits)


def calibrated_mu(eps: fmpq, delta: fmpq, bits: int | None = None) -> arb:
    """``largest_mu``, remembered: a plan asks for that of each release again and again."""
    return _remembered_mu(eps, delta, bits, ctx.prec)


@lru_cache(maxsize=4096)
def _remembered_mu(eps: fmpq, delta: fmpq, bits: int | None, _precision: int) -> arb:
    return largest_mu(arb(eps), arb(delta), bits)


def least_eps(mu: arb, delta: arb, bits: int) -> Value:
    """The least ε ≥ 0 with which μ is (ε, δ)-DP, for δ > 0."""
    guess = mu * (mu / 2 + _tail(delta).sqrt())
    return invert_curve(lambda eps: least_delta(eps, mu), delta, guess, bits)


def invert_curve(delta_at: Callable[[arb], arb], delta: arb, guess: arb, bits: int) -> Value:
    """The least ε ≥ 0 at which a falling privacy curve is at most δ."""
    at_zero = delta_at(arb(0))
    if at_zero <= delta:
        return fmpq(0)
    if not at_zero > delta:
        raise UndecidedError("delta is too close to the value at which eps becomes 0")
    return enclose_root(lambda eps: excess(delta_at(eps), delta), guess, bits=bits)


def _tail(delta: arb) -> arb:
    """Roughly the square of the normal quantile of δ, for first guesses."""
    return 2 * abs(delta.log()).upper()


def excess(needed: arb, allowed: arb) -> arb:
    """Something with the sign of needed − allowed. In log-odds the curves are smooth enough for the secant."""
    if needed > 0 and needed < 1:
        return (needed * (1 - allowed) / (allowed * (1 - needed))).log()
    return needed - allowed
