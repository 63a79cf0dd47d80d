"""What noise costs in accuracy, and which noise costs less."""

from dataclasses import dataclass

from flint import fmpq

from symbounds.budget.accountants.gaussian import largest_mu, least_eps
from symbounds.budget.inputs import (
    ball,
    read_amount,
    read_choice,
    read_count,
    read_delta,
    read_influence,
    read_moderate_eps,
    read_probability,
)
from symbounds.budget.noise import MECHANISMS, Noise, unit_error_bar
from symbounds.budget.rounding import SafeNumber, root_bits, safely, unbounded, zero
from symbounds.kernel.balls import Value
from symbounds.kernel.errors import InputError, UndecidedError
from symbounds.kernel.terms import ONE, ZERO, Term, apply
from symbounds.numerics.number import DEFAULT_DIGITS, certify


@dataclass(frozen=True)
class NoiseComparison:
    """Each statistic's standard deviation under either noise. Gaussian wins from ``crossover`` statistics on.

    >>> compare_noise(eps=1, delta=1e-5, count=2, digits=3)
    NoiseComparison(laplace=Number(2.83), gaussian=Number(5.28), better='laplace', crossover=7)
    """

    laplace: SafeNumber
    gaussian: SafeNumber
    better: str
    crossover: int

    def to_json(self) -> dict[str, object]:
        return {**vars(self), "laplace": self.laplace.to_json(), "gaussian": self.gaussian.to_json()}


def error_bar(
    *,
    eps: object,
    delta: object = 0,
    mechanism: str = "laplace",
    sensitivity: object = 1,
    contributions: object = 1,
    confidence: object = 0.95,
    digits: int = DEFAULT_DIGITS,
) -> SafeNumber:
    """The distance from the truth that a noisy statistic stays within, with probability ``confidence``.

    >>> error_bar(eps=0.1, digits=5), error_bar(eps=0.1, delta=1e-6, mechanism="gaussian", digits=5)
    (Number(29.958), Number(71.156))
    """
    kind, slack = read_mechanism(mechanism, delta)
    noise = Noise(kind, read_amount(eps, "eps"), slack, read_influence(sensitivity, contributions))
    return noise.error_bar(_read_confidence(confidence), digits)


def eps_for_error(
    *,
    error: object,
    delta: object = 0,
    mechanism: str = "laplace",
    sensitivity: object = 1,
    contributions: object = 1,
    confidence: object = 0.95,
    digits: int = DEFAULT_DIGITS,
) -> SafeNumber:
    """The least ε whose error bar is at most ``error``.

    >>> eps_for_error(error=10, digits=5)
    Number(0.29958)
    """
    kind, slack = read_mechanism(mechanism, delta)
    wanted, level = read_amount(error, "error"), _read_confidence(confidence)
    influence = read_influence(sensitivity, contributions)
    if influence is ZERO:
        return zero("up", digits)
    if wanted is ZERO:
        return unbounded("up", digits)

    def needed() -> Value:
        influence_per_scale = ball(influence) * unit_error_bar(kind, level) / ball(wanted)
        if kind == "laplace":
            return influence_per_scale
        return least_eps(influence_per_scale, ball(slack), root_bits(digits))

    return safely("up", needed, digits)


def compare_noise(
    *,
    eps: object,
    delta: object,
    count: object,
    sensitivity: object = 1,
    contributions: object = 1,
    digits: int = DEFAULT_DIGITS,
) -> NoiseComparison:
    """Laplace or Gaussian noise, by variance, for ``count`` statistics that share (ε, δ) and that one person all moves.

    >>> compare_noise(eps=1, delta="1e-30", count=100).crossover
    62
    """
    total, (_, slack) = read_moderate_eps(eps, "comparing noises"), read_mechanism("gaussian", delta)
    statistics, influence = read_count(count, "count"), read_influence(sensitivity, contributions)
    if influence is ZERO:
        raise InputError("sensitivity = 0 is not allowed: it needs no noise, so there is nothing to compare")
    laplace = Noise("laplace", total, ZERO, influence * statistics).deviation(digits)
    gaussian = Noise("gaussian", total, slack, influence * apply("sqrt", statistics)).deviation(digits)
    crossover = int(certify(lambda: _crossover(total, slack)).exact or 1)
    return NoiseComparison(laplace, gaussian, "gaussian" if statistics >= crossover else "laplace", crossover)


def read_mechanism(mechanism: object, delta: object) -> tuple[str, Term]:
    """A kind of noise, and a δ that suits it."""
    kind, slack = read_choice(mechanism, "mechanism", MECHANISMS), read_delta(delta)
    if kind == "gaussian" and slack is ZERO:
        raise InputError("delta = 0 is not allowed with Gaussian noise: give a delta above 0, or use Laplace noise")
    if kind == "laplace" and slack is not ZERO:
        raise InputError("Laplace noise spends no delta: leave delta out, or use the mechanism 'gaussian'")
    return kind, slack


def _read_confidence(given: object) -> Term:
    level = read_probability(given, "confidence")
    if level is ZERO or level is ONE:
        raise InputError(f"confidence = {level} is not allowed: it must lie strictly between 0 and 1")
    return level


def _crossover(eps: Term, delta: Term) -> fmpq:
    """The least C at which the Gaussian's variance C/μ² is below the Laplace's 2C²/ε²."""
    ratio = ball(eps) / largest_mu(ball(eps), ball(delta))
    below = (ratio * ratio / 2).floor().unique_fmpz()
    if below is None:
        raise UndecidedError("the two variances are too close to compare")
    return fmpq(below + 1)
