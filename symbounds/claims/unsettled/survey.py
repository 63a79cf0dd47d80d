"""The findings on an open claim, from what the refuter saw and from the pieces that were proved."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from flint import ctx

from symbounds.claims.unsettled.findings import Findings
from symbounds.claims.unsettled.pieces import Piece
from symbounds.claims.unsettled.scripts import starting_script
from symbounds.claims.witnesses import flat_witness, point_text
from symbounds.kernel.errors import SymboundsError, UndecidedError
from symbounds.kernel.indices import universal_range
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import Statement, Term, apply, substitute
from symbounds.numerics.number import Number, certify
from symbounds.refuter.trail import Trail
from symbounds.sampling.deciding import all_hold
from symbounds.sampling.models.grounding import Grounding
from symbounds.sampling.probe import margin_of
from symbounds.syntax.read.numbers import read_number
from symbounds.syntax.write.text import to_text

Point = Mapping[Term, Term]
_SHOWN_DIGITS = 6
_LONGEST_VALUE = 12  # characters; a longer one is shown rounded
_SPARE_BITS = 2048


def findings_of(statement: Statement, trail: Trail, runs: Sequence[tuple[Piece, bool]]) -> Findings:
    findings = Findings(
        trail.points,
        proved_where=tuple(str(piece) for piece, proved in runs if proved),
        open_where=tuple(str(piece) for piece, proved in runs if not proved),
        script=starting_script(statement, runs),
    )
    with suppress(SymboundsError):
        if (point := trail.closest()) and all_hold(statement.hypotheses, point):
            return replace(findings, closest=flat_witness(point), margin=_margin(statement, point), near=_near(point))
    return findings


def _margin(statement: Statement, point: Point) -> Number:
    """By how much the tightest conclusion holds, at its tightest index."""
    grounding = Grounding({name: value for name, value in point.items() if name.op == "int"})
    margins = [
        substitute(margin_of(relation), grounding.keys)
        for claimed in statement.conclusions
        for relation in (grounding.relations(claimed) if universal_range(claimed) else [claimed])
    ]
    if not margins:
        raise UndecidedError("the claim says nothing at this point")
    least = reduce(lambda one, other: apply("min", one, other), margins)
    return certify(lambda: evaluate(least, point, ctx.prec), spare_bits=_SPARE_BITS)


def _near(point: Point) -> str:
    rounded = {name: _rounded(value) for name, value in point.items()}
    return point_text(rounded) + (" (rounded)" if rounded != point else "")


def _rounded(value: Term) -> Term:
    if value.op != "num" or len(to_text(value)) <= _LONGEST_VALUE:
        return value
    return read_number(certify(lambda: value.value).text(digits=_SHOWN_DIGITS), "a value")
