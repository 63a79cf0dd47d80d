"""From a guarantee back to the least noise that gives it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from flint import arb, fmpq

from symbounds.budget.accountants.discrete import RepeatedDiscreteGaussian, RepeatedDiscreteLaplace
from symbounds.budget.accountants.gaussian import excess, largest_mu
from symbounds.budget.inputs import ball, read_amount, read_delta, value
from symbounds.budget.noise import Noise
from symbounds.budget.rounding import SafeNumber, between, root_bits, safely, unbounded, zero
from symbounds.budget.schedules import Schedule, read_schedule
from symbounds.budget.search import CLOSE, least_fitting, overshoot, scaled
from symbounds.kernel.errors import LimitError
from symbounds.kernel.terms import ZERO, Term, apply, number
from symbounds.numerics.decimals import floor_of
from symbounds.numerics.number import DEFAULT_DIGITS
from symbounds.numerics.roots import enclose_root
from symbounds.syntax.read.decimals import decimal_value

_SEARCH_DIGITS = 5
_NOT_MONOTONE = "More of this noise is not always more private: check any other σ before using it."


def sigma(
    *,
    eps: object,
    delta: object,
    sensitivity: object = 1,
    contributions: object = 1,
    count: object = None,
    sample_rate: object = None,
    batch_size: object = None,
    epochs: object = None,
    N: object = None,
    noise: str = "gaussian",
    digits: int = DEFAULT_DIGITS,
) -> SafeNumber:
    """The least standard deviation of Gaussian noise that is (ε, δ)-DP. ``sensitivity`` is in the L2 norm.

    The other arguments are those of ``epsilon``. For discrete noise the answer is its parameter: σ, or the scale.

    >>> sigma(eps=1, delta="1e-30", digits=6), sigma(eps=1, delta=1e-5, count=100, digits=6)
    (Number(11.0832), Number(37.3064))
    """
    steps = {"count": count, "sample_rate": sample_rate, "batch_size": batch_size, "epochs": epochs, "N": N}
    schedule = read_schedule(noise=noise, sensitivity=sensitivity, contributions=contributions, **steps)
    return schedule.noted(least_scale(schedule, read_amount(eps, "eps"), read_delta(delta), digits))


def least_scale(schedule: Schedule, eps: Term, delta: Term, digits: int) -> SafeNumber:
    if schedule.noise == "gaussian" and not schedule.sampled:
        influence = schedule.influence
        if schedule.count > 1 and influence is not ZERO:
            influence = influence * apply("sqrt", schedule.count)
        return Noise("gaussian", eps, delta, influence).scale(digits)
    if schedule.accountant(ZERO).epsilon(delta, 1).upper == 0:
        return zero("up", digits)
    if delta is ZERO:
        if schedule.noise != "discrete-laplace":
            return unbounded("up", digits)
        return Noise("laplace", eps, ZERO, schedule.influence * schedule.count).scale(digits)
    if schedule.sampled and schedule.count == 1:
        return safely("up", lambda: _sampled_once(schedule, ball(eps), ball(delta), root_bits(digits)), digits)
    if not schedule.sampled:
        try:
            return _discrete(schedule, eps, delta, digits)
        except LimitError:
            pass  # the search below has accountants without that limit, and its answer says so
    return _searched(schedule, eps, delta, digits)


def _sampled_once(schedule: Schedule, eps: arb, delta: arb, bits: int) -> arb:
    rate = ball(schedule.rate)
    return ball(schedule.influence) / largest_mu((eps.expm1() / rate).log1p(), delta / rate, bits)


def _guess(schedule: Schedule, eps: arb, delta: arb) -> arb:
    """By the central limit theorem, n sampled steps are about μ-GDP with μ² = n q² (e^(1/σ²) − 1)."""
    each = largest_mu(eps, delta, 20) / arb(schedule.count).sqrt()
    if schedule.sampled:
        each = ((each / ball(schedule.rate)) ** 2).log1p().sqrt()
    return (ball(schedule.influence) / each).mid()


def _discrete(schedule: Schedule, eps: Term, delta: Term, digits: int) -> SafeNumber:
    gaussian = schedule.noise == "discrete-gaussian"
    kind, shift, count = (
        RepeatedDiscreteGaussian if gaussian else RepeatedDiscreteLaplace,
        schedule.shift,
        schedule.count,
    )

    def over(scale: arb) -> arb:
        return excess(kind(number(scale.mid().fmpq()), shift, count).delta_at(ball(eps)), ball(delta))

    def root() -> arb:
        found = enclose_root(over, _guess(schedule, ball(eps), ball(delta)), bits=root_bits(digits))
        if not gaussian or eps is ZERO:
            return found
        return _first_crossing(over, found, shift / ball(eps), fmpq(count * shift % 2, 2), root_bits(digits))

    def fits(scale: Term) -> bool:
        needed = kind(scale, shift, count).delta(eps, found.digits + 5)
        return safely("down", lambda: value(delta), found.digits + 5).lower >= needed.upper  # type: ignore[no-any-return]

    found = safely("up", root, digits)
    # Rounding up may carry σ out of a dip of the curve. Then more digits are shown.
    while gaussian and not fits(number(decimal_value(str(found)))):
        found = safely("up", root, found.digits + 1)
    coarse = gaussian and found.upper**2 < 4 * shift**2 * count
    return replace(found, notes=(_NOT_MONOTONE,) if coarse else ())


def _first_crossing(over: Callable[[arb], arb], crossing: arb, spacing: arb, offset: fmpq, bits: int) -> arb:
    """A discrete Gaussian's δ dips where a loss equals ε, at σ² = (j + ``offset``) ``spacing``. One may do."""

    def dip(place: int) -> arb:
        return ((place + offset) * spacing).sqrt().mid()

    place = last = floor_of((crossing**2 / spacing - offset).lower())
    while place + offset > 0 and over(dip(place)) < 0:
        place -= 1
    if place == last:
        return crossing
    low, high = dip(place) if place + offset > 0 else arb(0), dip(place + 1)
    return enclose_root(lambda scale: over(scale.max(low).min(high)), high, bits=bits)


def _searched(schedule: Schedule, eps: Term, delta: Term, digits: int) -> SafeNumber:
    """Tries short decimals. The answer is one whose certified ε fits, and its lower end one that certainly doesn't."""
    target = safely("down", lambda: value(eps), 30)
    start = decimal_value(str(safely("up", lambda: _guess(schedule, ball(eps), ball(delta)), _SEARCH_DIGITS)))
    spent = cache(lambda scale: schedule.accountant(number(scale)).epsilon(delta, 20))

    def probe(point: float) -> tuple[bool, float]:
        found = spent(scaled(start, point, _SEARCH_DIGITS))
        return found.upper <= target.lower, overshoot(found, target)

    fitting = least_fitting(probe, slope=-1.5, stride=0.3)
    if fitting == math.inf:
        raise LimitError("no noise was found that the accountants can show to be enough; allow a larger eps or delta")
    enough, *less = (scaled(start, fitting - gap * CLOSE, _SEARCH_DIGITS) for gap in (0, 4, 9, 30, 300))
    too_little = next((scale for scale in less if spent(scale).lower > target.upper), fmpq(0))
    return replace(between(too_little, enough, digits), method=spent(enough).method, notes=spent(enough).notes)
