"""What a plan is made from: its releases and its budget, as given and as checked."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass

from flint import fmpq

from symbounds.budget.inputs import (
    read_amount,
    read_choice,
    read_count,
    read_delta,
    read_influence,
    read_moderate_eps,
    value,
)
from symbounds.budget.rounding import safely
from symbounds.budget.schedules import check_sampling, read_kind, read_rate, read_steps, whole_influence
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ONE, ZERO, Term
from symbounds.support.messages import quoted
from symbounds.syntax.read.decimals import decimal_value

GAUSSIANS = ("gaussian", "discrete-gaussian")
MECHANISMS = ("laplace", *GAUSSIANS, "discrete-laplace", "approximate")
NEIGHBOURS = ("add-remove", "replace-one")
SETTINGS = ("eps", "delta", "neighbours", "N", "Z")
# An irrational amount is rounded down. A release loses more by it than the total, so log(3) still fits in log(3).
_RELEASE_DIGITS, _TOTAL_DIGITS = 20, 40


@dataclass(frozen=True)
class Release:
    """A statistic that is published ``repeats`` times. Each time it gets a fixed ``eps``, or a share by ``weight``.

    ``mechanism`` is "laplace" or "gaussian". A Gaussian release is calibrated at its ``delta``; by default
    the plan's δ is divided evenly among the Gaussian runs. One person makes at most ``contributions``
    contributions, each of which moves the statistic by ``sensitivity``.

    The mechanism may also be "discrete-laplace", "discrete-gaussian", or "approximate" for anything that is
    (``eps``, ``delta``)-DP. Either Gaussian may have a fixed ``sigma`` instead of ``eps`` or ``weight``. For DP-SGD, a
    "gaussian" release has a ``sample_rate`` or a ``batch_size``, and ``epochs`` may stand for ``repeats``.

    >>> Release("visits by region", weight=2, contributions=5, repeats=12).mechanism
    'laplace'
    """

    name: str
    _: KW_ONLY
    mechanism: str = "laplace"
    weight: object = None
    eps: object = None
    delta: object = None
    sensitivity: object = 1
    contributions: object = 1
    repeats: object = 1
    sigma: object = None
    sample_rate: object = None
    batch_size: object = None
    epochs: object = None


@dataclass(frozen=True)
class Budget:
    eps: fmpq
    delta: fmpq
    neighbours: str
    N: int | None
    Z: int | None


@dataclass(frozen=True)
class Request:
    """A checked release. What it leaves open is 0: ``weight`` or ``eps``, and perhaps ``delta``."""

    name: str
    mechanism: str
    weight: fmpq
    eps: fmpq
    delta: fmpq
    influence: Term
    repeats: int
    sigma: Term | None = None
    rate: Term = ONE


def read_budget(settings: Mapping[str, object]) -> Budget:
    if "eps" not in settings:
        raise InputError(
            "the plan has no total: give eps as an option, at the top of a TOML file, "
            "or in a CSV row whose mechanism is 'budget'"
        )
    if "neighbours" not in settings:
        raise InputError("the plan must name its neighbours: 'add-remove' (a person opts out) or 'replace-one'")
    people, values = (read_count(settings[name], name) if name in settings else None for name in ("N", "Z"))
    if values is not None and (people is None or values < 2):
        raise InputError("Z, the number of values that a record can take, must be at least 2 and needs N beside it")
    total = read_moderate_eps(settings["eps"], "plans")
    if total is ZERO:
        raise InputError("eps = 0 is not allowed as the total of a plan: it must be positive")
    spelled = "-".join(str(settings["neighbours"]).replace("/", " ").replace("_", " ").split())
    return Budget(
        _rational_below(total, _TOTAL_DIGITS),
        _rational_below(read_delta(settings.get("delta", 0)), _TOTAL_DIGITS),
        read_choice(spelled, "neighbours", NEIGHBOURS),
        people,
        values,
    )


def read_release(release: Release, budget: Budget) -> Request:
    if not isinstance(release, Release):
        raise InputError(f"expected a Release, not {quoted(release)}")
    if not isinstance(release.name, str) or not release.name.strip():
        raise InputError("a release needs a name, as text")
    if release.sigma is None and (release.weight is None) == (release.eps is None):
        raise InputError("give either a weight or a fixed eps" + ("" if release.eps is None else ", not both"))
    mechanism = read_kind(release.mechanism, "mechanism", MECHANISMS)
    weight = ZERO if release.weight is None else read_amount(release.weight, "weight")
    eps = ZERO if release.eps is None else read_moderate_eps(release.eps, "plans")
    influence, sigma = read_influence(release.sensitivity, release.contributions), _own_sigma(release, mechanism)
    if influence is ZERO or (weight is ZERO and eps is ZERO and sigma is None):
        name = "sensitivity" if influence is ZERO else "weight" if release.eps is None else "eps"
        raise InputError(f"{name} = 0 is not allowed in a plan: it must be positive")
    if mechanism.startswith("discrete"):
        whole_influence(influence)
    if mechanism == "approximate" and influence is not ONE:
        raise InputError("an approximate release has no sensitivity or contributions: give eps and delta for a person")
    rate = _own_rate(release, mechanism, budget)
    repeats = read_count(release.repeats, "repeats")
    return Request(
        " ".join("".join(letter if letter.isprintable() else " " for letter in release.name).split()),
        mechanism,
        _rational_below(weight, _RELEASE_DIGITS),
        _rational_below(eps, _RELEASE_DIGITS) if mechanism != "approximate" else _rational_above(eps),
        _own_delta(release.delta, mechanism, budget),
        influence,
        read_steps(None if repeats == 1 else repeats, release.epochs, rate, "repeats"),
        sigma,
        ONE if rate is None else rate,
    )


def _own_sigma(release: Release, mechanism: str) -> Term | None:
    if release.sigma is None:
        return None
    if mechanism not in GAUSSIANS:
        raise InputError(f"sigma is for Gaussian noise, not {mechanism}: give a weight or a fixed eps")
    if release.weight is not None or release.eps is not None:
        raise InputError("give only one of sigma, weight and eps: each of them settles the noise")
    if (sigma := read_amount(release.sigma, "sigma")) is ZERO:
        raise InputError("sigma = 0 is not allowed in a plan: it must be positive")
    return sigma


def _own_rate(release: Release, mechanism: str, budget: Budget) -> Term | None:
    rate = read_rate(release.sample_rate, release.batch_size, budget.N)
    if rate is not None and rate is not ONE:
        check_sampling(mechanism, release.contributions)
        if budget.neighbours != "add-remove":
            raise InputError("Poisson sampling is accounted for with add-remove neighbours only")
    return rate


def _own_delta(given: object, mechanism: str, budget: Budget) -> fmpq:
    if mechanism == "approximate":
        if given is None:
            raise InputError("an approximate release needs its delta, which may be 0")
        return _rational_above(read_delta(given))
    own = None if given is None else _rational_below(read_delta(given), _RELEASE_DIGITS)
    if mechanism not in GAUSSIANS:
        if own:
            raise InputError("Laplace noise spends no delta: leave delta out, or use the mechanism 'gaussian'")
        return fmpq(0)
    if budget.delta == 0 or own == 0:
        raise InputError("Gaussian noise needs a delta above 0, for the whole plan too; or use the mechanism 'laplace'")
    return own or fmpq(0)


def _rational_above(amount: Term) -> fmpq:
    """For a cost that the plan can't lower by adding noise."""
    return (
        amount.value if amount.op == "num" else decimal_value(str(safely("up", lambda: value(amount), _TOTAL_DIGITS)))
    )


def _rational_below(amount: Term, digits: int) -> fmpq:
    return amount.value if amount.op == "num" else decimal_value(str(safely("down", lambda: value(amount), digits)))
