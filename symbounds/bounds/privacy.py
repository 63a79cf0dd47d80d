"""The kinds of privacy that a setting may state: ε, (ε, δ), ρ-zCDP and μ-GDP, and what each gives a bound."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from symbounds.bounds.bound import Bound
from symbounds.bounds.domain import OutsideDomainError, read_value
from symbounds.bounds.written import is_own
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ONE, ZERO, Term, variable
from symbounds.numerics.values import value_text
from symbounds.syntax.read.numbers import less, read_number

LETTERS = {"eps": "ε", "delta": "δ", "rho": "ρ", "mu": "μ"}
RELAXED = ("delta", "rho", "mu")


def read_privacy(name: str, value: object) -> Term:
    """A value for delta, rho or mu."""
    term = read_value(variable(name), value)
    if less(term, ZERO) or (name == "delta" and less(ONE, term)):
        needed = "0 <= delta <= 1" if name == "delta" else f"{name} >= 0"
        raise OutsideDomainError(f"{name} = {value_text(term)} is not allowed: it needs {needed}")
    return term


def check_kinds(given: Collection[str]) -> None:
    if "rho" in given and "mu" in given:
        raise InputError("give rho or mu, not both: mu-GDP gives rho = mu^2/2")
    if "delta" in given and "eps" not in given:
        raise InputError("delta goes with eps: give both, for (eps, delta)-DP")


def can_use(bound: Bound, given: Collection[str]) -> bool:
    """Whether a bound needs only what is given, and its own t. Beside a δ, ε says nothing to a bound without one."""
    needed = set(bound.parameters)
    if "delta" in given and "eps" in needed and "delta" not in needed:
        return False
    return needed <= {*given, bound.over, *["rho"] * ("mu" in given)}


def takes_mu_as_rho(bound: Bound) -> bool:
    return "rho" in bound.variables and "mu" not in bound.variables and not is_own(bound)


def own_values(bound: Bound, setting: Mapping[str, Term]) -> dict[str, Any]:
    """The part of a setting that a bound takes."""
    values = {name: value for name, value in setting.items() if name.partition("[")[0] in bound.variables}
    if "mu" in setting and takes_mu_as_rho(bound):
        values.setdefault("rho", read_number(setting["mu"] * setting["mu"] / 2, "rho"))
    return values
