"""The ways in which a finite model can move, for a picture of a false claim with sums."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ONE, Statement, Term, apply, number, variable
from symbounds.sampling.models.grounding import all_parts, entry_name
from symbounds.sampling.models.outlines import Outline
from symbounds.syntax.indices import innermost

Point = Mapping[Term, Term]
_MOST_VALUES = 200  # in a model that is drawn, where each place on the curve is a model to work out
_LONGEST_RANGE = 1000
_MOST_MOVES = 3


def moves(statement: Statement, point: Point, against: str | None) -> Iterator[tuple[Term, Point, Point]]:
    """Each variable or entry that can move: its name, the point with that name in it, and the entries that follow it.

    Where an entry is one of several with a fixed total, the largest of the others gives way.
    """
    if len(point) > _MOST_VALUES:
        raise InputError(f"this counterexample has {len(point)} values, and {_MOST_VALUES} at most can be drawn")
    outline = Outline(statement)
    if any(point[size].op == "num" and point[size].value > _LONGEST_RANGE for size in outline.sizes):
        raise InputError(f"this counterexample has a sum of over {_LONGEST_RANGE} terms, which is too long to draw")
    fixed = {*outline.labels, *(outline.sizes if outline.tables else ())}
    keys = [key for key in point if (key.args[0] if key.args else key) not in fixed]
    keys = sorted(keys, key=lambda key: (entry_name(key) != against, bool(key.args)))[:_MOST_MOVES]
    totals = [innermost(each) for each in statement.hypotheses if innermost(each).op == "=="]
    summed = {part.body.args[0] for part in all_parts(*totals) if part.body is not None and part.body.op == "at"}
    for key in keys:
        if not key.args:
            yield key, point, {}
            continue
        name = variable(entry_name(key), integer=key.args[0].op == "ints")
        following = {key: name}
        others = [other for other in point if other.args[:-1] == key.args[:-1] and other is not key]
        if key.args[0] in summed and others:
            largest = max(others, key=lambda other: (point[other] if point[other].op == "num" else ONE).value)
            total = number(point[largest].value + point[key].value)
            following[largest] = apply("add", total, -name)
        yield name, {**point, name: point[key]}, following
