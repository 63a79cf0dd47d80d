"""The Laplace or Gaussian noise that one release needs."""

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb, fmpq

from symbounds.budget.accountants.gaussian import calibrated_mu, largest_mu
from symbounds.budget.inputs import ball, read_amount, read_influence, value
from symbounds.budget.rounding import SafeNumber, root_bits, safely, unbounded, zero
from symbounds.kernel.balls import Value
from symbounds.kernel.terms import ZERO, Term
from symbounds.numerics.number import DEFAULT_DIGITS

MECHANISMS = ("laplace", "gaussian")


@dataclass(frozen=True)
class Noise:
    """The least noise of one kind that makes a statistic (ε, δ)-DP, where one person can move it by ``influence``."""

    mechanism: str
    eps: Term
    delta: Term
    influence: Term

    def scale(self, digits: int) -> SafeNumber:
        return self._scale_times(lambda: fmpq(1), digits)

    def deviation(self, digits: int) -> SafeNumber:
        return self._scale_times(lambda: arb(2 if self.mechanism == "laplace" else 1).sqrt(), digits)

    def error_bar(self, confidence: Term, digits: int) -> SafeNumber:
        return self._scale_times(lambda: unit_error_bar(self.mechanism, confidence), digits)

    def _scale_times(self, factor: Callable[[], Value], digits: int) -> SafeNumber:
        if self.influence is ZERO:
            return zero("up", digits)
        if (self.eps if self.mechanism == "laplace" else self.delta) is ZERO:
            return unbounded("up", digits)
        return safely("up", lambda: factor() * value(self.influence) / self._influence_per_scale(digits), digits)

    def _influence_per_scale(self, digits: int) -> Value:
        if self.mechanism == "laplace":
            return value(self.eps)
        if self.eps.op == self.delta.op == "num":
            return calibrated_mu(self.eps.value, self.delta.value, root_bits(digits))
        return largest_mu(ball(self.eps), ball(self.delta), root_bits(digits))


def unit_error_bar(mechanism: str, confidence: Term) -> arb:
    """The size that noise of scale 1 stays within, with this probability."""
    level = ball(confidence)
    return -(-level).log1p() if mechanism == "laplace" else arb(2).sqrt() * level.erfinv()


def laplace(
    *, eps: object, sensitivity: object = 1, contributions: object = 1, digits: int = DEFAULT_DIGITS
) -> SafeNumber:
    """The scale of Laplace noise that is ε-DP. ``sensitivity`` is that of one contribution, in the L1 norm.

    >>> laplace(eps=1.1, contributions=5, digits=6)
    Number(4.54546)
    """
    return Noise("laplace", read_amount(eps, "eps"), ZERO, read_influence(sensitivity, contributions)).scale(digits)
