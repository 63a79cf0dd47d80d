"""What equal releases add up to, and what a guarantee for one person means for several."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from flint import arb, fmpq

from symbounds.budget.accountants.concentrated import eps_of_rho, rho_of_eps
from symbounds.budget.accountants.responses import optimal_eps, spare_delta
from symbounds.budget.inputs import ball, read_amount, read_choice, read_count, read_delta, read_moderate_eps, value
from symbounds.budget.rounding import SafeNumber, chance, root_bits, safely, unbounded, zero
from symbounds.kernel.balls import Value, compute
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ZERO, Term
from symbounds.numerics.number import DEFAULT_DIGITS, certify
from symbounds.numerics.roots import enclose_root

METHODS = ("optimal", "basic", "advanced", "zcdp")
_OVERDRAWN = "The releases' own δ take more than the total: delta must be at least 1 − (1 − delta_each)^count."


@dataclass(frozen=True)
class Guarantee:
    """An (ε, δ) guarantee.

    >>> group(eps=0.1, size=3)
    Guarantee(eps=Number(0.3), delta=Number(0))
    """

    eps: SafeNumber
    delta: SafeNumber

    def to_json(self) -> dict[str, object]:
        return {"eps": self.eps.to_json(), "delta": self.delta.to_json()}


def compose(
    *,
    eps: object,
    count: object,
    delta: object = 0,
    delta_each: object = 0,
    method: str = "optimal",
    digits: int = DEFAULT_DIGITS,
) -> SafeNumber:
    """The total ε, at this δ, of ``count`` releases that are each (ε, ``delta_each``)-DP.

    ``method`` is "optimal" (the least total that is always valid), "basic", "advanced" or "zcdp". The total is infinite
    where the releases' own δ take more than ``delta``.

    >>> compose(eps=0.1, count=3), compose(eps=0.001, count=10**6, delta=1e-6, digits=6)
    (Number(0.3), Number(4.88655))
    >>> compose(eps=0.1, delta_each=1e-8, count=100, delta=1e-5, digits=6)
    Number(4.32964)
    """
    rule, releases, slack = read_choice(method, "method", METHODS), read_count(count, "count"), read_delta(delta)
    each = read_moderate_eps(eps, "advanced composition") if rule == "advanced" else read_amount(eps, "eps")
    left, spare = _spare(slack, read_delta(delta_each, "delta_each"), releases)
    if left < 0:
        return replace(unbounded("up", digits), notes=(_OVERDRAWN,))
    if each is ZERO or _adds_up(rule, left):
        return safely("up", lambda: releases * value(each), digits)
    if left == 0:
        return unbounded("up", digits)
    return safely("up", lambda: _TOTALS[rule](ball(each), releases, spare()), digits)


def share(
    *,
    total: object,
    count: object,
    delta: object = 0,
    delta_each: object = 0,
    method: str = "optimal",
    digits: int = DEFAULT_DIGITS,
) -> SafeNumber:
    """The largest ε that each of ``count`` releases may have beside ``delta_each``, to compose to at most ``total``.

    >>> share(total=1, count=100), share(total=1, count=100, delta=1e-6, digits=4)
    (Number(0.01), Number(0.02401))
    """
    whole, releases, slack = read_amount(total, "total"), read_count(count, "count"), read_delta(delta)
    rule = read_choice(method, "method", METHODS)
    left, spare = _spare(slack, read_delta(delta_each, "delta_each"), releases)
    if left < 0:
        raise InputError(f"no share is small enough. {_OVERDRAWN}")
    if _adds_up(rule, left):
        return safely("down", lambda: value(whole) / releases, digits)
    if left == 0 or (rule == "advanced" and whole is ZERO):
        return zero("down", digits)
    return safely("down", lambda: _largest_share(rule, ball(whole), releases, spare(), root_bits(digits)), digits)


def group(*, eps: object, size: object, delta: object = 0, digits: int = DEFAULT_DIGITS) -> Guarantee:
    """What (ε, δ)-DP guarantees a group of ``size`` people. With size 2, add/remove becomes replace-one.

    >>> group(eps="log(3)", delta=1e-6, size=2, digits=3).eps
    Number(2.20)
    """
    each, people, slack = read_amount(eps, "eps"), read_count(size, "size"), read_delta(delta)
    total = safely("up", lambda: people * value(each), digits)
    return Guarantee(total, chance(lambda: _group_delta(each, people, slack), digits))


def group_zcdp(*, rho: object, size: object, digits: int = DEFAULT_DIGITS) -> SafeNumber:
    """The ρ that ρ-zCDP guarantees a group of ``size`` people.

    >>> group_zcdp(rho=0.1, size=2)
    Number(0.4)
    """
    each, people = read_amount(rho, "rho"), read_count(size, "size")
    return safely("up", lambda: people**2 * value(each), digits)


def _spare(delta: Term, each: Term, count: int) -> tuple[int, Callable[[], arb]]:
    """The sign of the δ that the releases' own leave over, and that δ at the working precision."""

    def spare() -> Value:
        return spare_delta(value(delta), [(value(each), count)])

    if count == 1 and delta is each:
        return 0, lambda: arb(0)
    found = certify(spare, digits=1)
    return (1 if found.lower > 0 else 0 if found.lower == 0 else -1), lambda: arb(spare())


def _adds_up(rule: str, spare_sign: int) -> bool:
    return rule == "basic" or (rule == "optimal" and spare_sign == 0)


def _advanced_eps(eps: arb, count: int, delta: arb) -> arb:
    return eps * (-2 * count * delta.log()).sqrt() + count * eps * eps.expm1()


def _zcdp_eps(eps: arb, count: int, delta: arb) -> Value:
    return eps_of_rho(count * eps * eps / 2, delta)


_TOTALS = {"optimal": optimal_eps, "advanced": _advanced_eps, "zcdp": _zcdp_eps}


def _largest_share(rule: str, total: arb, count: int, delta: arb, bits: int) -> Value:
    by_zcdp = compute("sqrt", 2 * rho_of_eps(total, delta) / count)
    if rule == "zcdp":
        return by_zcdp

    def room(eps: arb) -> arb:
        spent = _TOTALS[rule](eps, count, delta)
        return total.max(delta) if spent == 0 else total - spent  # spending 0 is within a total of 0 too

    plain = total / count
    guess = (plain.log1p() + 1).min(by_zcdp) if rule == "advanced" else plain.max(by_zcdp)
    return enclose_root(room, guess, bits=bits)


def _group_delta(eps: Term, people: int, delta: Term) -> Value:
    """δ (1 + e^ε + … + e^((k−1)ε)), or 1 if that is less."""
    if people == 1 or eps is ZERO or delta is ZERO:
        plain = people * value(delta)
        return fmpq(1) if plain >= 1 else plain
    loss = ball(eps)
    log_delta = ball(delta).log() + (people - 1) * loss + ((-people * loss).expm1() / (-loss).expm1()).log()
    return fmpq(1) if log_delta >= 0 else log_delta.exp()
