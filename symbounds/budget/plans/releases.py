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
from symbounds.budget.noise import MECHANISMS
from symbounds.budget.rounding import safely
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ZERO, Term
from symbounds.support.messages import quoted
from symbounds.syntax.read.decimals import decimal_value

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
    if (release.weight is None) == (release.eps is None):
        raise InputError("give either a weight or a fixed eps" + ("" if release.eps is None else ", not both"))
    mechanism = read_choice(release.mechanism, "mechanism", MECHANISMS)
    weight = ZERO if release.weight is None else read_amount(release.weight, "weight")
    eps = ZERO if release.eps is None else read_moderate_eps(release.eps, "plans")
    influence = read_influence(release.sensitivity, release.contributions)
    if influence is ZERO or (weight is ZERO and eps is ZERO):
        name = "sensitivity" if influence is ZERO else "weight" if release.eps is None else "eps"
        raise InputError(f"{name} = 0 is not allowed in a plan: it must be positive")
    return Request(
        " ".join("".join(letter if letter.isprintable() else " " for letter in release.name).split()),
        mechanism,
        _rational_below(weight, _RELEASE_DIGITS),
        _rational_below(eps, _RELEASE_DIGITS),
        _own_delta(release.delta, mechanism, budget),
        influence,
        read_count(release.repeats, "repeats"),
    )


def _own_delta(given: object, mechanism: str, budget: Budget) -> fmpq:
    own = None if given is None else _rational_below(read_delta(given), _RELEASE_DIGITS)
    if mechanism == "laplace":
        if own:
            raise InputError("Laplace noise spends no delta: leave delta out, or use the mechanism 'gaussian'")
        return fmpq(0)
    if budget.delta == 0 or own == 0:
        raise InputError("Gaussian noise needs a delta above 0, for the whole plan too; or use the mechanism 'laplace'")
    return own or fmpq(0)


def _rational_below(amount: Term, digits: int) -> fmpq:
    return amount.value if amount.op == "num" else decimal_value(str(safely("down", lambda: value(amount), digits)))
