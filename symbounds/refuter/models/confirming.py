"""Putting a model to the kernel, and leaving out of it what plays no part."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress

from symbounds.kernel.certificates import Certificate, Checked, replay
from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import ZERO, Statement, Term, apply, number
from symbounds.sampling.models.outlines import Outline

Point = Mapping[Term, Term]
_MOST_TIDIED = 200  # values; tidying takes a second replay


def confirmed(statement: Statement, point: Point, verdicts: Iterable[str]) -> Checked | None:
    for verdict in verdicts:
        with suppress(SymboundsError):
            return replay(Certificate(statement, verdict, point=point))
    return None


def tidied(outline: Outline, checked: Checked) -> Checked:
    """Without outcomes that have no chance, and without entries that are never read."""
    point = checked.certificate.point
    if len(point) > _MOST_TIDIED or not outline.tables:
        return checked
    for tidy in (_possible_outcomes, _entries_read):
        point = checked.certificate.point
        if len(smaller := tidy(outline, point)) < len(point):
            checked = confirmed(checked.statement, smaller, [checked.verdict]) or checked
    return checked


def _possible_outcomes(outline: Outline, point: Point) -> Point:
    if outline.chances is None:
        return point
    chances, outcomes = outline.chances
    tables = {chances, *outline.random_variables}
    every = range(1, int(point[outcomes].value) + 1)
    possible = [outcome for outcome in every if point.get(apply("at", chances, outcome)) is not ZERO]
    kept = {key: value for key, value in point.items() if not (key.args and key.args[0] in tables)}
    for new, old in enumerate(possible, 1):
        kept |= {apply("at", table, new): point.get(apply("at", table, old), ZERO) for table in tables}
    return kept | {outcomes: number(len(possible))}


class _Watched(dict[Term, Term]):
    def __init__(self, point: Point) -> None:
        super().__init__(point)
        self.read: set[Term] = set()

    def __getitem__(self, key: Term) -> Term:
        self.read.add(key)
        return super().__getitem__(key)


def _entries_read(outline: Outline, point: Point) -> Point:
    """A random variable is kept whole, even where its value is not needed."""
    if outline.chances is not None or len(point) > _MOST_TIDIED // 4:
        return point
    watched = _Watched(point)
    for relation in outline.statement.hypotheses + outline.statement.conclusions:
        with suppress(SymboundsError):
            holds(relation, watched)
    return {key: value for key, value in point.items() if not key.args or key in watched.read}
