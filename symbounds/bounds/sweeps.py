"""A bound's values over a grid of its parameters, as CSV, JSON or a table."""

from __future__ import annotations

import itertools
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flint import fmpq, fmpz

from symbounds.bounds.domain import SETTING, OutsideDomainError, TieError, by_name, read_value
from symbounds.bounds.tables import split_list, table_of
from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.terms import Term, apply, number, variable
from symbounds.numerics.compiled import Formula
from symbounds.numerics.minimum import Minimum
from symbounds.numerics.number import Number, certify
from symbounds.numerics.values import value_text
from symbounds.support.files import FilePath, write_atomically
from symbounds.support.messages import quoted
from symbounds.support.progress import Progress, unwatched
from symbounds.syntax.read.numbers import read_integer, read_number
from symbounds.syntax.read.tables import as_text, csv_text
from symbounds.syntax.write.documents import blocks as b

if TYPE_CHECKING:
    from symbounds.bounds.bound import Bound

MAX_GRID_POINTS = 100_000
_GRID_DIGITS = 12
_GRID_FORMS = "write a,b,c or START:STOP:COUNT or START:STOP:COUNT:log, or START:STOP for each integer between"


@dataclass(frozen=True, slots=True)
class Row:
    """One point of a sweep, as text, and the value there: None outside the bound's domain, or at a tie."""

    point: Mapping[str, str]
    value: Number | None


@dataclass(frozen=True)
class Sweep(b.Displayed):
    """A bound's values over a grid. ``over`` is the parameter that was minimised over, if any.

    >>> from symbounds import bound
    >>> print(bound("theorem4").sweep(N=1000, Z=2, eps=[0.01, 0.1], digits=4).to_csv(), end="")
    N,Z,eps,t,value,lower,upper
    1000,2,0.01,10,3.303,3.302,3.303
    1000,2,0.1,100,5.605,5.605,5.606
    """

    bound: str
    over: str | None
    rows: tuple[Row, ...]

    def to_json(self) -> dict[str, Any]:
        return {"bound": self.bound, "rows": list(map(_row_json, self.rows))}

    def json_text(self) -> str:
        """``to_json`` as text, made a row at a time to save memory."""
        rows = ", ".join(json.dumps(_row_json(row)) for row in self.rows)
        return f'{{"bound": {json.dumps(self.bound)}, "rows": [{rows}]}}\n'

    def to_csv(self) -> str:
        return csv_text(map(as_text, row) for row in self._cells())

    def write(self, path: FilePath, *, as_json: bool = False) -> None:
        """Write the whole file or leave the old one: CSV, unless ``as_json`` or the name ends in .json."""
        as_json = as_json or Path(path).suffix.lower() == ".json"
        write_atomically(path, self.json_text() if as_json else self.to_csv())

    def _cells(self) -> Iterator[list[str]]:
        chosen = [self.over] if self.over else []
        yield [*self.rows[0].point, *chosen, "value", "lower", "upper"]
        for row in self.rows:
            place = [_place(row.value)] * len(chosen)
            yield [*row.point.values(), *place, *(row.value.to_json().values() if row.value else [""] * 3)]

    def blocks(self) -> list[b.Block]:
        header, *rows = self._cells()
        return [b.Paragraph(b.Emphasis(self.bound)), b.Table([header], rows, numeric=range(len(header)))]


def number_json(value: Number) -> dict[str, Any]:
    """A number as JSON; a minimum also says where it is taken, and whether that place is certain."""
    return value.to_json(place=True) if hasattr(value, "over") else value.to_json()  # type: ignore[call-arg]


def _row_json(row: Row) -> dict[str, Any]:
    return {"point": dict(row.point), **(number_json(row.value) if row.value else {"value": None})}


def _place(value: Number | None) -> str:
    return str(fmpz(value.at)) if isinstance(value, Minimum) else number_json(value).get("at", "") if value else ""


def sweep(bound: Bound, parameters: Mapping[str, object], *, digits: int, progress: Progress = unwatched) -> Sweep:
    """The values at every combination of the parameters. A grid that misses the domain altogether is refused."""
    given = by_name(parameters)
    # A list given for a whole sequence is its entries, and no axis.
    lists = {name: value for name, value in given.items() if "[" not in name and table_of(name, bound.variables)}
    lists = {name: list(value) if isinstance(value, Iterator) else value for name, value in lists.items()}
    axes = {name: _compact(read_axis(_variable(bound, name), given[name])) for name in given if name not in lists}
    total = math.prod(map(len, axes.values()))
    _require_size(total)
    rows, refusal = [], None
    for values in itertools.product(*axes.values()):
        point = {
            name: each if isinstance(each, Term) else number(each) for name, each in zip(axes, values, strict=True)
        }
        try:
            value = bound.evaluate(digits=digits, **lists, **point)
        except (OutsideDomainError, TieError) as error:
            value, refusal = None, refusal or error
        rows.append(Row({name: value_text(term) for name, term in point.items()}, value))
        progress(len(rows), total)
    if refusal and not any(row.value for row in rows):
        raise refusal
    return Sweep(bound.name, None if bound.over in axes else bound.over, tuple(rows))


def _compact(axis: list[Term]) -> list[Term | fmpq]:
    """A bare rational takes a tenth of the memory of its term."""
    return [term.value if term.op == "num" else term for term in axis]


def _variable(bound: Bound, name: str) -> Term:
    if name in bound.variables:
        return bound.variables[name]
    return SETTING[name].args[0] if name in SETTING else variable(name)


def read_axis(name: Term, given: object) -> list[Term]:
    """The values of one variable: a number, several, or text that describes a grid."""
    if isinstance(given, str) and ":" in given:
        return _described_grid(name, given)
    if isinstance(given, str):
        given = _listed(name, given)
    if not isinstance(given, Iterable):
        return [read_value(name, given)]
    values = list(itertools.islice(given, MAX_GRID_POINTS + 1))
    _require_size(len(values))
    return [read_value(name, value) for value in values]


def _listed(name: Term, text: str) -> list[str]:
    items = split_list(text)
    if any(len(item) == 3 and item.isdigit() and item[0] == "0" for item in items[1:]):
        raise InputError(f"{name} = {quoted(text)} is ambiguous: commas part the values, so write 1000 or 1_000")
    return items


def _described_grid(name: Term, text: str) -> list[Term]:
    start, stop, *rest = (piece.strip() for piece in text.split(":"))
    if not rest and name.op == "int":
        first, last = read_integer(start, name.name), read_integer(stop, name.name)
        step = 1 if first <= last else -1
        return read_axis(name, range(first, last + step, step))
    if not rest or rest[1:] not in ([], ["log"]):
        doubt = "" if rest else f"; {name} is not an integer variable"
        raise InputError(f"{name} = {quoted(text)} is not a grid: {_GRID_FORMS}{doubt}")
    count = read_integer(rest[0], f"the count of {name}")
    return grid(read_value(name, start), read_value(name, stop), count, log=bool(rest[1:]), integer=name.op == "int")


def grid(start: object, stop: object, count: int, *, log: bool = False, integer: bool = False) -> list[Term]:
    """Exact points from ``start`` to ``stop``, evenly spaced, by ratio if ``log``. Those between are rounded.

    >>> grid(1, 1000, 4, log=True), grid(1, 2, 5, integer=True)
    ([1, 10, 100, 1000], [1, 2])
    """
    first, last = read_number(start, "start"), read_number(stop, "stop")
    _require_size(count)
    if log and not all(certify(partial(Formula(end).enclose, {}), digits=1).lower > 0 for end in (first, last)):
        raise InputError(f"a grid by ratio needs positive ends, not {value_text(first)} and {value_text(last)}")
    share = variable("share")
    between = Formula(
        first * apply("exp", share * apply("log", last / first)) if log else first + (last - first) * share
    )
    inner = [_grid_point(between, {share: number(fmpq(place, count - 1))}, integer) for place in range(1, count - 1)]
    return list(dict.fromkeys([first, *inner, last][:count]))


def _grid_point(between: Formula, share: Mapping[Term, Term], integer: bool) -> Term:
    found = certify(partial(between.enclose, share), digits=_GRID_DIGITS, spare_bits=256)
    point = read_number(found.text() if found.exact is None else found.exact, "a point of the grid").value
    return number(fmpq((point + fmpq(1, 2)).floor()) if integer else point)


def _require_size(count: int) -> None:
    if count < 1:
        raise InputError("a grid needs at least one point")
    if count > MAX_GRID_POINTS:
        raise LimitError(f"a grid may have {MAX_GRID_POINTS} points, at most")
