"""What a guarantee lets an attacker learn."""

from dataclasses import dataclass

from flint import arb, fmpq

from symbounds.budget.inputs import ball, read_amount, read_count, read_delta, read_probability, value
from symbounds.budget.rounding import SafeNumber, chance, safely, unbounded, zero
from symbounds.kernel.balls import Value
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ONE, ZERO, Term, number
from symbounds.numerics.number import DEFAULT_DIGITS
from symbounds.support.messages import quoted
from symbounds.syntax.read.numbers import less

FAR_BELOW = 100  # δ counts as far below 1/N when it is smaller by this factor


@dataclass(frozen=True)
class DeltaCheck:
    """``chance`` is that of exposing someone, if each record is exposed independently with probability δ.

    That algorithm is (0, δ)-DP. ``warning`` is None, and the check is true, where δ is far below 1/N.

    >>> check_delta(delta=1e-9, N=10**6, digits=3)
    DeltaCheck(chance=Number(0.00100), warning=None)
    """

    chance: SafeNumber
    warning: str | None

    def __bool__(self) -> bool:
        return self.warning is None

    def to_json(self) -> dict[str, object]:
        return {"chance": self.chance.to_json(), "warning": self.warning}


def posterior(*, eps: object, prior: object = 0.5, digits: int = DEFAULT_DIGITS) -> SafeNumber:
    """The most that an ε-DP output can raise an attacker's belief about one person, from ``prior``.

    >>> posterior(eps=1.1, prior=0.5, digits=5), posterior(eps="log(3)")
    (Number(0.75027), Number(0.75))
    """
    loss, belief = read_amount(eps, "eps"), read_probability(prior, "prior")
    if loss is ZERO or belief is ZERO or belief is ONE:
        return chance(lambda: value(belief), digits)
    return chance(lambda: value(belief) / (value(belief) + (1 - value(belief)) * _inverse_odds(loss)), digits)


def eps_for_posterior(*, target: object, prior: object = 0.5, digits: int = DEFAULT_DIGITS) -> SafeNumber:
    """The largest ε that keeps an attacker's belief at or under ``target``.

    >>> eps_for_posterior(target=0.75, prior=0.5, digits=6)
    Number(1.09861)
    """
    ceiling, belief = read_probability(target, "target"), read_probability(prior, "prior")
    if less(ceiling, belief):
        raise InputError(f"target = {quoted(target)} is not allowed: it must be at least the prior, {quoted(prior)}")
    if belief is ZERO or ceiling is ONE:
        return unbounded("down", digits)
    if not less(belief, ceiling):
        return zero("down", digits)
    return safely("down", lambda: _odds_gain(value(belief), value(ceiling)).log1p(), digits)


def check_delta(*, delta: object, N: object, digits: int = DEFAULT_DIGITS) -> DeltaCheck:
    """Whether δ is far below 1/N, as it should be for N people.

    >>> check_delta(delta=1e-5, N=10**6).warning[:39]
    'delta = 0.00001 is not far below 1/N: r'
    """
    slack, people = read_delta(delta), read_count(N, "N")
    if slack is ZERO:
        return DeltaCheck(zero("up", digits), None)
    exposure = chance(lambda: -(people * (-ball(slack)).log1p()).expm1(), digits)
    advised = number(fmpq(1, FAR_BELOW * people))
    if not less(advised, slack):
        return DeltaCheck(exposure, None)
    given, limit = safely("up", lambda: value(slack), 3), safely("down", lambda: advised.value, 3)
    return DeltaCheck(
        exposure,
        f"delta = {given} is not far below 1/N: releasing each record in full with probability delta meets this "
        f"guarantee, yet exposes someone with probability {exposure.rounded(3)}; take delta at most {limit}",
    )


def _inverse_odds(eps: Term) -> Value:
    """e^−ε, exact where ε is the log of a rational."""
    return 1 / value(eps.args[0]) if eps.op == "log" else (-ball(eps)).exp()


def _odds_gain(prior: Value, target: Value) -> arb:
    """The ratio of the odds, less 1."""
    return arb((target - prior) / (prior * (1 - target)))
