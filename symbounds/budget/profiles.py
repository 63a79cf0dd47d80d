"""The whole (ε, δ) curve of some releases, and what it leaves an attacker."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from flint import arb, fmpq

from symbounds.budget.accountants.interface import Accountant
from symbounds.budget.inputs import ball, read_probability
from symbounds.budget.plans.accounting import Account
from symbounds.budget.plans.planning import Plan
from symbounds.budget.rounding import SafeNumber, safely
from symbounds.budget.schedules import POISSON, read_noise
from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.terms import number
from symbounds.numerics.decimals import exact_text
from symbounds.support.messages import quoted
from symbounds.support.rationals import as_fraction
from symbounds.syntax.read.decimals import decimal_value
from symbounds.syntax.write.documents import blocks as b

MAX_PROFILE_EPS = 10**12
_STEPS = 100
_DIGITS = 4
_DEPTH = fmpq(1, 10**12)  # how far below the δ that no ε removes the curve is followed
_FALSE_ALARMS = ("0.001", "0.01", "0.05", "0.1", "0.5")


@dataclass(frozen=True)
class Profile(b.Displayed):
    """Guarantees (ε, δ) that all hold at once, from ε = 0 on. ``symbounds.plot_privacy`` draws them.

    >>> found = profile(mu=1)
    >>> found.points[0], found.misses(false_alarms=0.05)
    ((Fraction(0, 1), Number(0.3830)), Number(0.7404))
    """

    points: Sequence[tuple[Fraction, SafeNumber]]
    notes: tuple[str, ...] = ()

    def misses(self, *, false_alarms: object) -> SafeNumber:
        """The least share of the time that a test for one person misses, if it has so many false alarms."""
        level = read_probability(false_alarms, "false_alarms")
        with working_precision(128):
            bounds = [arb(0)]
            for eps, delta in self.points:
                odds, sure = arb(fmpq(eps.numerator, eps.denominator)).exp(), 1 - arb(delta.enclosure()).upper()
                bounds += [(sure - odds * ball(level)).lower(), ((sure - ball(level)) / odds).lower()]
            least = reduce(arb.max, bounds).lower()
        return safely("down", lambda: least if least > 0 else fmpq(0), _DIGITS)

    def to_json(self) -> dict[str, object]:
        return {
            "points": [{"eps": exact_text(eps), "delta": str(delta)} for eps, delta in self.points],
            "misses": {level: str(self.misses(false_alarms=level)) for level in _FALSE_ALARMS},
            "notes": self.notes,
        }

    def blocks(self) -> list[b.Block]:
        curve = [(exact_text(eps), str(delta)) for eps, delta in self.points[:: _STEPS // 10]]
        tests = [(level, str(self.misses(false_alarms=level))) for level in _FALSE_ALARMS]
        return [
            b.Table([("ε", "δ at most")], curve, numeric=[0, 1]),
            b.Heading(b.Emphasis("Any test for one person")),
            b.Table([("false alarms", "misses at least")], tests, numeric=[0, 1]),
            *b.remarks(self.notes),
        ]


def profile(
    plan: Plan | None = None,
    *,
    sigma: object = None,
    sensitivity: object = 1,
    contributions: object = 1,
    count: object = None,
    sample_rate: object = None,
    batch_size: object = None,
    epochs: object = None,
    N: object = None,
    noise: str = "gaussian",
    mu: object = None,
    scale: object = None,
) -> Profile:
    """The whole privacy curve of a plan, or of releases that are described as for ``epsilon``.

    >>> profile(sigma=2, count=4).points[50]
    (Fraction(73, 20), Number(0.0001768))
    """
    sizes = {"sigma": sigma, "mu": mu, "scale": scale}
    steps = {"count": count, "sample_rate": sample_rate, "batch_size": batch_size, "epochs": epochs, "N": N}
    if plan is None:
        schedule, size = read_noise(noise=noise, sensitivity=sensitivity, contributions=contributions, **sizes, **steps)
        return _traced(schedule.accountant(size), (POISSON,) if schedule.sampled else ())
    if not isinstance(plan, Plan):
        raise InputError(f"plan = {quoted(plan)} is not allowed: expected what budget.plan returns")
    described = any(given is not None for given in (*sizes.values(), *steps.values()))
    if described or (noise, str(sensitivity), str(contributions)) != ("gaussian", "1", "1"):
        raise InputError("give a plan or the noise, not both: a plan already describes its releases")
    if not plan._costs:
        raise InputError("the plan has no curve to show: nothing is left for any of its releases")
    return _traced(Account(plan._costs, fmpq(0)).accountant(), plan.notes)


def _traced(accountant: Accountant, notes: tuple[str, ...]) -> Profile:
    floor = decimal_value(accountant.floor().rounded(_DIGITS))
    if floor >= 1 - _DEPTH:
        raise InputError("these releases have no curve to show: every ε needs δ = 1")
    end = accountant.epsilon(number(floor + (1 - floor) * max(_DEPTH, floor / 100)), 2)
    if end.upper > MAX_PROFILE_EPS:
        raise LimitError(f"the curve runs past the limit of ε = {MAX_PROFILE_EPS:,}")
    last = decimal_value(str(end)) or fmpq(1)
    sizes = [last * step / _STEPS for step in range(_STEPS + 1)]
    return Profile(tuple((as_fraction(eps), accountant.delta(number(eps), _DIGITS)) for eps in sizes), notes)
