"""Values for the sequences and tables of a formula, given entry by entry or as a list."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from symbounds.kernel.errors import InputError, LimitError, SymboundsError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import TABLES, Term, apply, body_at, number, rewrite, substitute, variable
from symbounds.numerics.binders import whole
from symbounds.support.messages import quoted
from symbounds.syntax.indices import joined
from symbounds.syntax.names import canonical_name

MAX_WRITTEN_TERMS = 1000  # of a sum that is searched over
_ENTRY = re.compile(r"([^\[\]]+)\[\s*(-?\d{1,18}(?:\s*,\s*-?\d{1,18})*)\s*\]")


def table_of(name: str, variables: Mapping[str, Term]) -> Term | None:
    """The table that a name such as a or a[1] belongs to."""
    found = variables.get(canonical_name(name.partition("[")[0]))
    return found if found is not None and found.op in TABLES else None


def read_entries(
    table: Term, name: str, value: object, read: Callable[[Term, object], Term]
) -> Iterator[tuple[Term, Term]]:
    """From a[1] and a number, or from a and a list, whose first item is a[1]. A table is a list of lists."""
    match = _ENTRY.fullmatch(name.strip())
    if "[" in name and match is None:
        raise InputError(f"{quoted(name)} is not an entry: write its indices as integers, as in {table.name}[1]")
    for indices, item in _flattened(tuple(map(int, match[2].split(","))) if match else (), value, table):
        label = variable(f"{table.name}[{','.join(map(str, indices))}]", integer=table.op == "ints")
        yield apply("at", table, *indices), read(label, item)


def _flattened(indices: tuple[int, ...], value: object, table: Term) -> Iterator[tuple[tuple[int, ...], object]]:
    if len(indices) == table.value:
        yield indices, value
        return
    items = split_list(re.sub(r"^\[(.*)\]$", r"\1", value.strip())) if isinstance(value, str) else value
    if len(indices) > table.value or not isinstance(items, Iterable) or isinstance(items, (Mapping, set)):
        example = f"{table.name}[{','.join('1' * int(table.value))}]=1/2"
        raise InputError(f"give {table.name} as a list, or entry by entry, as in {example}")
    for place, item in enumerate(items, 1):
        yield from _flattened((*indices, place), item, table)


def split_list(text: str) -> list[str]:
    """The items between the commas that no bracket holds."""
    items = [""]
    for piece in text.split(","):
        items[-1] += piece
        if sum(map(items[-1].count, "([{")) > sum(map(items[-1].count, ")]}")):
            items[-1] += ","
        else:
            items.append("")
    return items[:-1] if not items[-1] else items


def written_out(term: Term, point: Mapping[Term, Term]) -> Term:
    """The term at a point, with its entries put in, and each sum whose ends are then known written term by term."""

    def change(part: Term) -> Term:
        ends = part.args[1:] if part.op == "at" else part.args
        if (part.op != "at" and part.body is None) or any(end.variables for end in ends):
            return part
        try:
            places = [whole(evaluate(end, {}, 64)) for end in ends]
        except SymboundsError:
            return part
        if part.op == "at":
            return point.get(apply("at", part.args[0], *places), part)
        if places[1] - places[0] >= MAX_WRITTEN_TERMS:
            if part.variables:
                raise LimitError(f"a sum that is searched over may have {MAX_WRITTEN_TERMS} terms, at most")
            return part
        terms = [rewrite(body_at(part, number(k)), change) for k in range(places[0], places[1] + 1)]
        return joined(part.op, terms, part)

    return rewrite(substitute(term, {name: value for name, value in point.items() if name.name}), change)
