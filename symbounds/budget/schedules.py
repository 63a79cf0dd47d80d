"""How noise is used: of what kind, how often, and on what sample. From that follows the accountant."""

from dataclasses import dataclass, replace

from flint import fmpq

from symbounds.budget.accountants.composed import PAIR_BITS, Composed, Fallback
from symbounds.budget.accountants.discrete import (
    DiscreteGaussian,
    DiscreteLaplace,
    RepeatedDiscreteGaussian,
    RepeatedDiscreteLaplace,
)
from symbounds.budget.accountants.interface import Accountant, Pair
from symbounds.budget.accountants.sampled import Gaussian, SampledGaussian, SampledOnce
from symbounds.budget.inputs import ball, read_amount, read_choice, read_count, read_influence, read_probability, value
from symbounds.budget.rounding import SafeNumber, chance, safely, unbounded, zero
from symbounds.kernel.balls import Value, compute, working_precision
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ONE, ZERO, Term, apply, number
from symbounds.numerics.number import DEFAULT_DIGITS, certify
from symbounds.support.messages import quoted
from symbounds.syntax.read.numbers import less, read_number

NOISES = ("gaussian", "discrete-gaussian", "discrete-laplace")
POISSON = "This assumes Poisson sampling and add/remove neighbours; shuffled or fixed-size batches are not covered."
_LOOSE = 1.01


@dataclass(frozen=True)
class Schedule:
    """``count`` releases with one kind of ``noise``, each on a Poisson sample at this ``rate``, which may be 1."""

    noise: str
    influence: Term
    count: int
    rate: Term
    is_scaled: bool = False  # the sensitivity is not 1, so σ is not the noise multiplier

    @property
    def sampled(self) -> bool:
        return self.rate is not ONE

    def accountant(self, scale: Term) -> Accountant:
        """The tightest that there is for noise of this scale."""
        if self.influence is ZERO or scale is ZERO:
            return _Noiseless(ZERO if self.influence is ZERO else self.rate, self.count)
        if self.noise != "gaussian":
            kind = RepeatedDiscreteGaussian if self.noise == "discrete-gaussian" else RepeatedDiscreteLaplace
            return Fallback(kind(scale, self.shift, self.count), Composed([(self.pair(scale), self.count)]))
        unsampled = Gaussian(self.influence * apply("sqrt", self.count) / scale)
        if not self.sampled:
            return unsampled
        if self.count == 1:
            return SampledOnce(self.influence / scale, self.rate)
        return Composed([(self.pair(scale), self.count)], unsampled, _Noiseless(self.rate, self.count))

    def pair(self, scale: Term) -> Pair:
        with working_precision(PAIR_BITS):
            if self.noise == "gaussian":
                return SampledGaussian(ball(self.influence) / ball(scale), ball(self.rate))
            if self.noise == "discrete-gaussian":
                return DiscreteGaussian(value(scale) ** 2, self.shift)
            return DiscreteLaplace(1 / value(scale), self.shift)

    @property
    def shift(self) -> int:
        return whole_influence(self.influence)

    def noted(self, found: SafeNumber) -> SafeNumber:
        """An answer, with what it assumes, and a word if it may be far from the truth."""
        notes = list(found.notes)
        if not found.certified and found.method != "renyi" and found.upper > found.lower * _LOOSE:
            notes.append("The figure is safe, but its enclosure is wider than 1%.")
        if self.sampled:
            steps = (
                f"{self.count:,} steps" if 1 < self.count < 10**15 else "one step" if self.count == 1 else "the steps"
            )
            notes += [f"It is for {steps} at a sampling rate of {safely('up', lambda: value(self.rate), 6)}.", POISSON]
            notes += ["σ is the noise's standard deviation: the noise multiplier is σ/sensitivity."] * self.is_scaled
        return replace(found, notes=tuple(notes))


@dataclass(frozen=True)
class _Noiseless(Accountant):
    """A person is found out if any of the samples holds them, and otherwise nothing is learnt."""

    rate: Term
    count: int

    def epsilon(self, delta: Term, digits: int) -> SafeNumber:
        covered = certify(lambda: value(delta) - self._exposure(), digits=1, spare_bits=4096).lower >= 0
        return zero("up", digits) if covered else unbounded("up", digits)

    def delta(self, eps: Term, digits: int) -> SafeNumber:
        return chance(self._exposure, digits)

    def floor(self) -> SafeNumber:
        return chance(self._exposure, DEFAULT_DIGITS)

    def _exposure(self) -> Value:
        if self.count <= 100 or self.rate in (ZERO, ONE):
            return 1 - compute("pow", 1 - value(self.rate), fmpq(self.count))
        return -(self.count * (-ball(self.rate)).log1p()).expm1()


def read_schedule(
    *,
    noise: object = "gaussian",
    sensitivity: object = 1,
    contributions: object = 1,
    count: object = None,
    sample_rate: object = None,
    batch_size: object = None,
    epochs: object = None,
    N: object = None,
) -> Schedule:
    kind, influence = read_kind(noise, "noise", NOISES), read_influence(sensitivity, contributions)
    rate = read_rate(sample_rate, batch_size, N)
    steps = read_steps(count, epochs, rate)
    schedule = Schedule(kind, influence, steps, ONE if rate is None else rate, is_scaled=influence is not ONE)
    if kind != "gaussian":
        whole_influence(influence)
    if schedule.sampled:
        check_sampling(kind, contributions)
    return schedule


def read_kind(given: object, name: str, choices: tuple[str, ...]) -> str:
    return read_choice("-".join(str(given).replace("_", " ").split()), name, choices)


def read_rate(sample_rate: object, batch_size: object, people: object) -> Term | None:
    if batch_size is not None:
        if sample_rate is not None:
            raise InputError("give sample_rate or batch_size, not both: the rate is batch_size/N")
        if people is None:
            raise InputError("batch_size needs N, the number of records, beside it; or give sample_rate")
        batch, records = read_count(batch_size, "batch_size"), read_count(people, "N")
        if batch > records:
            raise InputError(
                f"batch_size = {quoted(batch_size)} is not allowed: it can't be above N = {quoted(people)}"
            )
        return number(fmpq(batch, records))
    if sample_rate is None:
        return None
    rate = read_number(sample_rate, "sample_rate")
    if not less(ZERO, rate) or less(ONE, rate):
        raise InputError(f"sample_rate = {quoted(sample_rate)} is not allowed: it must be above 0, and at most 1")
    read_amount(sample_rate, "sample_rate")
    return read_probability(sample_rate, "sample_rate")


def read_steps(count: object, epochs: object, rate: Term | None, name: str = "count") -> int:
    """An epoch is 1/rate steps, and a part of a step counts as a whole one."""
    if epochs is None:
        return 1 if count is None else read_count(count, name)
    if count is not None:
        raise InputError(f"give {name} or epochs, not both: the number of steps is epochs/sample_rate")
    if rate is None:
        raise InputError("epochs needs batch_size and N beside it, or sample_rate")
    passes = read_amount(epochs, "epochs")
    if passes is ZERO:
        raise InputError("epochs = 0 is not allowed: it must be positive")
    return read_count(certify(lambda: -compute("floor", -value(passes) / value(rate))).exact, "the number of steps")


def check_sampling(kind: str, contributions: object) -> None:
    if kind != "gaussian":
        raise InputError(f"sampling is accounted for with Gaussian noise only, not {kind}; leave the rate out")
    if read_count(contributions, "contributions") > 1:
        raise InputError(
            "contributions above 1 are not allowed with sampling, since each might be sampled apart; "
            "if whole people are sampled, give a person's total as the sensitivity"
        )


def whole_influence(influence: Term) -> int:
    exact = certify(lambda: value(influence), spare_bits=64).exact
    if exact is None or exact.denominator != 1:
        raise InputError("discrete noise is added to an integer, so sensitivity × contributions must be a whole number")
    return exact.numerator


def read_scale(schedule: Schedule, sigma: object, mu: object, scale: object) -> Term:
    """The noise's scale, by whichever name suits its kind."""
    given = {name: amount for name, amount in {"sigma": sigma, "mu": mu, "scale": scale}.items() if amount is not None}
    wanted = {"gaussian": ("sigma", "mu"), "discrete-gaussian": ("sigma",), "discrete-laplace": ("scale",)}[
        schedule.noise
    ]
    if len(given) > 1:
        raise InputError(f"give {' or '.join(given)}, not {'both' if len(given) == 2 else 'all three'}")
    if not given.keys() & wanted:
        raise InputError(f"{schedule.noise} noise needs {' or '.join(wanted)}" + "".join(f", not {n}" for n in given))
    [(name, amount)] = given.items()
    return read_amount(amount, name)


def read_noise(
    *, sigma: object = None, mu: object = None, scale: object = None, **options: object
) -> tuple[Schedule, Term]:
    """A schedule, and its noise's scale. μ is the influence on noise of scale 1."""
    schedule = read_schedule(**options)
    size = read_scale(schedule, sigma, mu, scale)
    if mu is None:
        return schedule, size
    if schedule.influence is not ONE:
        raise InputError("mu is already sensitivity/sigma: leave sensitivity and contributions out")
    return replace(schedule, influence=size), ONE
