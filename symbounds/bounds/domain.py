"""Where a bound holds: reading values for its parameters, and refusing those outside."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from flint import fmpq

from symbounds.bounds.tables import read_entries, table_of
from symbounds.kernel.errors import InputError, LimitError, UndecidedError, UndefinedError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import TABLES, ZERO, Term, apply, number, variable
from symbounds.numerics.compiled import Formula, Point, spare_bits_at
from symbounds.numerics.number import certify
from symbounds.numerics.values import describe, value_text
from symbounds.support.messages import unknown_name
from symbounds.syntax.conditionals import mirrored
from symbounds.syntax.names import canonical_name
from symbounds.syntax.probability import ALPHABET, OUTCOMES
from symbounds.syntax.read.numbers import read_integer, read_number
from symbounds.syntax.write.text import to_text

MAX_INTEGER_EXPONENT = 1000
_MAX_INTEGER = 10**MAX_INTEGER_EXPONENT
_N, _Z, EPS = variable("N", integer=True), variable("Z", integer=True), variable("eps")
# A setting may be given whole to any bound, even one that needs only a part of it.
SETTING = {"N": apply(">=", _N, 1), "Z": apply(">=", _Z, 2), "eps": apply(">=", EPS, 0)}
TIE = "it may be an exact tie, which no precision settles"
_POSITIVE_EPS = apply(">", EPS, 0)
_COMPARISONS: dict[str, Callable[[fmpq, fmpq], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


class OutsideDomainError(InputError):
    """Values that are well formed, but at which a bound says nothing."""


class TieError(LimitError):
    """A point at which no precision within the limits settles a floor, a case or a sign that the value turns on."""


@dataclass(frozen=True)
class Domain:
    """The variables of the bound called ``owner``, by name, and the conditions on them."""

    owner: str
    variables: Mapping[str, Term]
    conditions: tuple[Term, ...]
    reaches_zero_eps: bool

    def read(self, values: Mapping[str, object]) -> dict[Term, Term]:
        """Exact values for some of the variables, checked against each condition that they settle. None is no value."""
        point: dict[Term, Term] = {}
        for spelling, value in values.items():
            name = spelling if spelling in self.variables else canonical_name(spelling)
            term = self.variables.get(name)
            if value is None:
                continue
            if term is not None and term.op not in TABLES:
                if term in point:
                    raise InputError(f"{name} is given twice")
                point[term] = read_value(term, value)
            elif (table := table_of(spelling, self.variables)) is not None:
                for entry, given in read_entries(table, spelling, value, read_value):
                    if point.setdefault(entry, given) is not given:
                        raise InputError(f"{to_text(entry)} is given twice")
            elif name in SETTING:
                read_setting(name, value)
            else:
                raise unknown_name(f"parameter of {self.owner}:", spelling, self.variables)
        for size in (ALPHABET, OUTCOMES) if self._scalars.keys() != self.variables.keys() else ():
            if self.variables.get(size.name) is size and size not in point:
                point |= _size_given(size, self.conditions, point)
        self._check(point)
        return point

    def complete(self, point: Point, free: Term | None = None) -> dict[Term, Term]:
        """The point with the values that the domain fixes. Any other variable but ``free`` must have one already."""
        full = {**self._fixed, **point}
        missing = [name for name, term in self._scalars.items() if term not in full and term is not free]
        if missing:
            ranges = f" (its domain: {self})" if self.conditions else ""
            raise InputError(f"{self.owner} needs a value for {', '.join(missing)}{ranges}")
        if len(full) > len(point):
            self._check(full)
        return full

    def _check(self, point: Point) -> None:
        at_limit = self.reaches_zero_eps and point.get(EPS) is ZERO
        given = {name if name.name else name.args[0] for name in point}
        for condition in self.conditions:
            if condition.variables <= given and not (at_limit and condition is _POSITIVE_EPS):
                self._require(condition, point)

    @cached_property
    def _scalars(self) -> dict[str, Term]:
        return {name: term for name, term in self.variables.items() if term.op not in TABLES}

    def span(self, free: Term, point: Point) -> range:
        """The integers that ``free`` may be, the other variables being fixed."""
        lows, highs = [], []
        for condition in self.conditions:
            if free in condition.variables:
                op, limit = self._solved(condition, free)
                if op in (">", ">=", "=="):
                    lows.append(_rounded("floor", limit, point) + 1 if op == ">" else _rounded("ceil", limit, point))
                if op in ("<", "<=", "=="):
                    highs.append(_rounded("ceil", limit, point) - 1 if op == "<" else _rounded("floor", limit, point))
        if not (lows and highs):
            raise InputError(f"{self.owner} needs a value for {free}, since its domain doesn't limit it on both sides")
        if max(lows) > min(highs):
            raise OutsideDomainError(f"no {free} is in the domain of {self.owner} ({self}) at {describe(point)}")
        return range(max(lows), min(highs) + 1)

    def __str__(self) -> str:
        integers = ", ".join(name for name, term in self.variables.items() if term.op == "int")
        conditions = ", ".join(map(to_text, self.conditions))
        return "; ".join(filter(None, [conditions, integers and f"integer {integers}"])) or "all real numbers"

    @cached_property
    def _fixed(self) -> dict[Term, Term]:
        sides = (condition.args for condition in self.conditions if condition.op == "==")
        return {left: right for left, right in sides if left.name and right.op == "num"}

    def _solved(self, condition: Term, free: Term) -> tuple[str, Term]:
        turned = condition if condition.args[0] is free else mirrored(condition)
        op, (side, limit) = turned.op, turned.args
        if side is not free or free in limit.variables or op == "!=":
            raise InputError(
                f"{self.owner} needs a value for {free}: to search over it, write {to_text(condition)} "
                f"as {free} <= … or {free} >= …"
            )
        return op, limit

    def _require(self, condition: Term, point: Point) -> None:
        try:
            if _holds(condition, point):
                return
        except UndefinedError:
            pass
        except UndecidedError:
            raise TieError(f"whether {to_text(condition)} is too close to call at {describe(point)}: {TIE}") from None
        if condition.indexed or not condition.variables:
            raise OutsideDomainError(
                f"the values are outside the domain of {self.owner}, which needs {to_text(condition)}"
            )
        shown = SETTING["eps"] if condition is _POSITIVE_EPS and self.reaches_zero_eps else condition
        # The variable named last is the one whose range depends on the others.
        culprit, *others = (term for term in [*self.variables.values()][::-1] if term in condition.variables)
        context = f" (here {describe({term: point[term] for term in others})})" if others else ""
        raise OutsideDomainError(
            f"{describe({culprit: point[culprit]})} is outside the domain of {self.owner}, "
            f"which needs {to_text(shown)}{context}"
        )


def _size_given(size: Term, conditions: Iterable[Term], point: Point) -> dict[Term, Term]:
    """The size of an alphabet or a probability space is the last entry given of what sums to 1 over it."""
    tables = {part for each in conditions if each.op == "==" and size in each.variables for part in each.variables}
    places = [entry.args[1].value for entry in point if entry.op == "at" and entry.args[0] in tables]
    return {size: number(max(places))} if places else {}


def by_name(*given: Mapping[str, object]) -> dict[str, object]:
    """Values under their variables' own names, whichever way those were spelt. None is no value."""
    values: dict[str, object] = {}
    for spelling, value in (item for mapping in given for item in mapping.items() if item[1] is not None):
        if (name := canonical_name(str(spelling))) in values:
            raise InputError(f"{name} is given twice")
        values[name] = value
    return values


def read_value(name: Term, value: object) -> Term:
    """A value for a variable: an integer if that is one, and plain 0 if it is zero."""
    if type(value) in (int, str):  # the same few come again and again
        return _remembered_value(name, value)
    return _read_value(name, value)


def _read_value(name: Term, value: object) -> Term:
    if isinstance(value, Term) and value.op == "num" and name.op != "int" and value.size == 1:
        return value
    if name.op == "int":
        whole = read_integer(value, name.name)
        if abs(whole) > _MAX_INTEGER:
            raise LimitError(f"{name} = {value_text(number(whole))} is past the limit of 1e{MAX_INTEGER_EXPONENT}")
        return number(whole)
    term = read_number(value, name.name)
    return ZERO if term.op != "num" and holds(apply("==", term, 0), {}) else term


_remembered_value = lru_cache(maxsize=256)(_read_value)


def read_setting(name: str, value: object) -> Term:
    """A value for N, Z or eps, whichever bound it is meant for."""
    condition = SETTING[name]
    point = {condition.args[0]: read_value(condition.args[0], value)}
    if not _holds(condition, point):
        raise OutsideDomainError(f"{describe(point)} is not allowed: it needs {to_text(condition)}")
    return point[condition.args[0]]


def in_order(variables: Iterable[Term], last: str | None) -> dict[str, Term]:
    """Variables by name: the setting first, then the alphabet, and ``last`` last."""
    ranks = {name: place for place, name in enumerate(SETTING)} | {last: len(SETTING) + 1}
    ordered = sorted(variables, key=lambda term: (ranks.get(term.name, len(SETTING)), term.name))
    return {term.name: term for term in ordered}


def _holds(condition: Term, point: Point) -> bool:
    left, right = condition.args
    left, right = point.get(left, left), point.get(right, right)
    if left.op == right.op == "num":
        return _COMPARISONS[condition.op](left.value, right.value)
    return holds(condition, point, max_bits=spare_bits_at(point))


def _rounded(direction: str, limit: Term, point: Point) -> int:
    limit = point.get(limit, limit)
    if limit.op == "num":
        return int(limit.value.floor() if direction == "floor" else limit.value.ceil())
    formula = Formula(apply(direction, limit))
    rounded = certify(partial(_exactly, formula, point), digits=1, spare_bits=spare_bits_at(point))
    return int(rounded.exact or 0)


def _exactly(formula: Formula, point: Point) -> fmpq:
    value = formula.enclose(point)
    if not isinstance(value, fmpq):
        raise UndecidedError("an end of the range is too close to an integer to call")
    return value
