"""The guarantee that noise gives: ε at a δ, δ at an ε, and ε by way of Rényi DP."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import reduce

from flint import arb, fmpq

from symbounds.budget.accountants.concentrated import eps_of_rho
from symbounds.budget.accountants.renyi import Renyi, eps_at_order
from symbounds.budget.inputs import ball, read_amount, read_count, read_delta, value
from symbounds.budget.rounding import SafeNumber, between, safely, unbounded, zero
from symbounds.budget.schedules import read_noise
from symbounds.kernel.balls import Value, working_precision
from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.terms import ONE, ZERO, Term
from symbounds.numerics.number import DEFAULT_DIGITS, Number
from symbounds.support.messages import quoted
from symbounds.syntax.read.numbers import less

MAX_CURVE_POINTS = 10_000


def epsilon(
    *,
    sigma: object = None,
    delta: object,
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
    digits: int = DEFAULT_DIGITS,
) -> SafeNumber:
    """The least ε with which ``count`` releases, each with noise of standard deviation ``sigma``, are (ε, δ)-DP.

    ``mu`` stands for sensitivity/sigma. ``noise`` may be "discrete-gaussian", or "discrete-laplace" with its ``scale``.
    For DP-SGD give ``sample_rate``, or ``batch_size`` and ``N``; ``epochs`` may then stand for ``count``. That assumes
    Poisson sampling and add/remove neighbours, and the answer is the safe end of an enclosure.

    >>> epsilon(sigma=1, delta=1e-5, digits=6), epsilon(mu=0.5, delta=1e-5, digits=6)
    (Number(4.37718), Number(1.99310))
    >>> epsilon(sigma=1.1, batch_size=256, N=60_000, epochs=60, delta=1e-5, digits=3)
    Number(2.39)
    """
    influence = {"sensitivity": sensitivity, "contributions": contributions}
    steps = {"count": count, "sample_rate": sample_rate, "batch_size": batch_size, "epochs": epochs, "N": N}
    schedule, size = read_noise(noise=noise, sigma=sigma, mu=mu, scale=scale, **influence, **steps)
    return schedule.noted(schedule.accountant(size).epsilon(read_delta(delta), digits))


def delta(
    *,
    eps: object,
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
    digits: int = DEFAULT_DIGITS,
) -> SafeNumber:
    """The least δ with which the releases are (ε, δ)-DP. They are described as for ``epsilon``.

    >>> delta(eps=1, sigma=20, count=60, digits=4)
    Number(0.0009744)
    """
    influence = {"sensitivity": sensitivity, "contributions": contributions}
    steps = {"count": count, "sample_rate": sample_rate, "batch_size": batch_size, "epochs": epochs, "N": N}
    schedule, size = read_noise(noise=noise, sigma=sigma, mu=mu, scale=scale, **influence, **steps)
    return schedule.noted(schedule.accountant(size).delta(read_amount(eps, "eps"), digits))


def rdp(
    *,
    delta: object,
    curve: Mapping[object, object] | Iterable[tuple[object, object]] | None = None,
    sigma: object = None,
    sensitivity: object = 1,
    count: object = None,
    sample_rate: object = None,
    batch_size: object = None,
    epochs: object = None,
    N: object = None,
    digits: int = DEFAULT_DIGITS,
) -> SafeNumber:
    """The ε that Rényi DP gives at δ, at the best order, for ``count`` releases.

    Each has the ``curve`` given, which maps orders to divergences, or Gaussian noise as for ``epsilon``. That job is
    tighter; this one is for comparison with papers and libraries that use Rényi DP.

    >>> rdp(curve={2: 0.1, 8: 0.4, 32: 1.6}, delta=1e-5, digits=5)
    Number(1.6142)
    """
    slack = read_delta(delta)
    sampling = {"sample_rate": sample_rate, "batch_size": batch_size, "epochs": epochs}
    if curve is not None:
        for name, given in {"sigma": sigma, **sampling}.items():
            if given is not None:
                raise InputError(f"give a curve or {name}, not both: a curve already describes one release")
        if read_amount(sensitivity, "sensitivity") is not ONE:
            raise InputError("give a curve or sensitivity, not both: a curve already describes one release")
        return _from_curve(_read_curve(curve), 1 if count is None else read_count(count, "count"), slack, digits)
    if sigma is None:
        raise InputError("rdp needs sigma, or a curve of orders with their divergences")
    schedule, size = read_noise(sigma=sigma, sensitivity=sensitivity, count=count, N=N, **sampling)
    if ZERO in (size, slack, schedule.influence):
        return zero("up", digits) if schedule.influence is ZERO else unbounded("up", digits)
    if not schedule.sampled:  # the curve is then a line, whose best order is known to every digit
        return safely(
            "up", lambda: eps_of_rho(schedule.count * ball(schedule.influence / size) ** 2 / 2, ball(slack)), digits
        )
    renyi = Renyi([(schedule.pair(size), schedule.count)])
    order = renyi.best_order(slack)
    with working_precision(256 + schedule.count.bit_length()):
        eps = eps_at_order(order, renyi.divergence(order), ball(slack)).max(0)
        return schedule.noted(_at_order(between(eps, eps, digits), order))


def _read_curve(curve: object) -> list[tuple[Term, Term]]:
    """The points that say something: libraries write an infinite divergence where they have none."""
    try:
        pairs = [(order, divergence) for order, divergence in (curve.items() if isinstance(curve, Mapping) else curve)]  # type: ignore[attr-defined]
    except (TypeError, ValueError):
        raise InputError(
            f"curve = {quoted(curve)} is not allowed: expected pairs of an order and a divergence"
        ) from None
    if not pairs:
        raise InputError("the curve has no points: give at least one order with its divergence")
    if len(pairs) > MAX_CURVE_POINTS:
        raise LimitError(f"the curve is past the limit of {MAX_CURVE_POINTS:,} points")
    points = []
    for given, divergence in pairs:
        if not less(ONE, order := read_amount(given, "order")):
            raise InputError(f"order = {quoted(given)} is not allowed: it must be above 1")
        if not isinstance(divergence, str | float) or str(divergence).strip() != "inf":
            points.append((order, read_amount(divergence, "divergence")))
    return points


def _from_curve(points: list[tuple[Term, Term]], count: int, delta: Term, digits: int) -> SafeNumber:
    if any(divergence is ZERO for _, divergence in points):  # then the two outputs have one distribution
        return zero("up", digits)
    if delta is ZERO or not points:
        return unbounded("up", digits)

    def at(point: tuple[Term, Term]) -> arb:
        return eps_at_order(value(point[0]), count * value(point[1]), ball(delta))

    def least() -> Value:
        eps = reduce(arb.min, map(at, points))
        return fmpq(0) if eps <= 0 else eps

    with working_precision(256):
        order = value(min(points, key=lambda point: at(point).mid())[0])
    return _at_order(safely("up", least, digits), order)


def _at_order(eps: SafeNumber, order: Value) -> SafeNumber:
    return replace(eps, method="renyi", notes=(f"By Rényi DP, at the order {Number.enclosing(order, 6)}.",))
