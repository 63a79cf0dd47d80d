"""What a figure is of: its bounds, the parameters that are fixed, and those that vary."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from symbounds.bounds.bound import Bound
from symbounds.bounds.domain import SETTING, by_name, read_setting, read_value
from symbounds.bounds.privacy import RELAXED, check_kinds, read_privacy, takes_mu_as_rho
from symbounds.bounds.reading import read_bound
from symbounds.bounds.sweeps import grid, read_axis
from symbounds.bounds.tables import read_entries, table_of
from symbounds.bounds.written import is_own
from symbounds.claims.claim import listed
from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.terms import Term, number, substitute, variable
from symbounds.plots.scales import Scale, positions
from symbounds.support.messages import quoted, unknown_name
from symbounds.syntax.conditionals import mirrored
from symbounds.syntax.read.numbers import read_integer
from symbounds.syntax.write.text import to_text

MAX_POINTS = 5_000
MAX_CURVES = 30


@dataclass(frozen=True)
class Setting:
    """Exact values by name: one for each parameter of ``fixed``, and a row of them for each of ``varied``."""

    variables: Mapping[str, Term]
    fixed: Mapping[str, Term]
    varied: Mapping[str, Sequence[Term]]
    conditions: Sequence[Term] = ()  # those that users gave with their formulas

    @classmethod
    def read(cls, bounds: Sequence[Bound], parameters: Mapping[str, object], points: int) -> Setting:
        variables = {name: condition.args[0] for name, condition in SETTING.items()}
        variables |= {name: term for each in bounds for name, term in each.variables.items()}
        if any(map(takes_mu_as_rho, bounds)) and "mu" not in variables:
            variables["mu"] = variable("mu")
            check_kinds(named(parameters).keys() - {"delta"})
        own = [each for each in bounds if is_own(each)]
        rows: dict[str, list[Term]] = {}
        for name, given in named(parameters).items():
            if (table := table_of(name, variables)) is not None:
                entries = (
                    [(name, given)]
                    if "[" in name
                    else [(to_text(entry), value) for entry, value in read_entries(table, name, given, read_value)]
                )
                variables |= {key: variable(key, integer=table.op == "ints") for key, _ in entries}
                rows |= {key: read_range(variables[key], value, points) for key, value in entries}
                continue
            if name not in variables:
                raise unknown_name("parameter", name, variables)
            rows[name] = read_range(variables[name], given, points)
            if name in SETTING and not any(name in each.variables for each in own):
                read_setting(name, rows[name][0])
            if name in RELAXED and not own:
                read_privacy(name, rows[name][0])
                read_privacy(name, rows[name][-1])
        ordered = {name: rows[name] for name in variables if name in rows}
        fixed = {name: row[0] for name, row in ordered.items() if len(row) == 1}
        varied = {name: row for name, row in ordered.items() if len(row) > 1}
        return cls(variables, fixed, varied, [condition for each in own for condition in each.conditions])

    def varying(self, name: str, points: int) -> Setting:
        """The setting in which one more parameter varies, over its usual range."""
        if name not in self.variables:
            raise unknown_name("parameter", name, self.variables)
        fixed = {other: value for other, value in self.fixed.items() if other != name}
        row = read_range(self.variables[name], self._usual_range(name), points)
        if len(row) < 2:
            raise InputError(f"{name} has only one value here, so it can't be an axis")
        return Setting(self.variables, fixed, {**self.varied, name: row}, self.conditions)

    def _usual_range(self, name: str) -> tuple[object, object]:
        point = {self.variables[other]: value for other, value in self.fixed.items()}
        sides = (form for condition in self.conditions for form in (condition, mirrored(condition)))
        ends = {form.op[0]: substitute(form.args[1], point) for form in sides if form.args[0] is self.variables[name]}
        if {"<", ">"} <= ends.keys() and not (ends["<"].variables or ends[">"].variables):
            return ends[">"], ends["<"]
        records = self.fixed.get("N")
        if name == "eps":  # the bounds turn near eps = 1/N
            return ("1e-6" if records is None else number(1 / (10 * records.value)), 1)
        if name in RELAXED:
            return {"delta": ("1e-12", "1e-2"), "rho": ("1e-10", 1), "mu": ("1e-5", 1)}[name]
        if name in ("t", "r") and records is not None:
            return (1, records)
        if name in ("N", "Z"):
            return (1, 10**8) if name == "N" else (2, 10**6)
        raise InputError(f"{name} needs a range to be plotted over, such as {name}=1:100")


def named(parameters: Mapping[str, object]) -> dict[str, object]:
    return by_name(parameters)


def parameters_in_play(given: Collection[str]) -> list[str]:
    """N, Z and the kinds of privacy that are given. That is eps, unless rho or mu is given in its place."""
    is_concentrated = ("rho" in given or "mu" in given) and "eps" not in given and "delta" not in given
    return ["N", "Z", *["eps"] * (not is_concentrated), *(name for name in RELAXED if name in given)]


def read_range(variable: Term, given: object, points: int) -> list[Term]:
    """One value, the two ends of a range as "a:b" or (a, b), or any grid that a sweep takes; in rising order."""
    ends = tuple(given.split(":")) if isinstance(given, str) else given
    if isinstance(ends, tuple) and len(ends) == 2:
        first, last = (read_value(variable, end) for end in ends)
        row = grid(first, last, points, log=Scale.fitting(positions([first, last])).log, integer=variable.op == "int")
    else:
        row = read_axis(variable, given)
    if len(row) > MAX_POINTS:
        raise LimitError(f"{variable} has {len(row)} values, which is past the limit of {MAX_POINTS} for an axis")
    places = dict(zip(row, positions(row), strict=True))
    return sorted(places, key=lambda term: places[term] or 0)


def read_points(points: object, most: int = MAX_POINTS) -> int:
    count = read_integer(points, "points")
    if not 2 <= count <= most:
        error = LimitError if count > most else InputError
        raise error(f"points = {quoted(points)} is not allowed: it must be from 2 to {most}")
    return count


def read_bounds(given: Iterable[object]) -> list[Bound]:
    """Bounds, from records, names, formulas, or lists of those."""
    items = [item for each in given for item in listed(each)]
    bounds = list(map(read_bound, dict.fromkeys(items)))
    if len(bounds) > MAX_CURVES:
        raise LimitError(f"{len(bounds)} bounds are past the limit of {MAX_CURVES} for one figure")
    return bounds
