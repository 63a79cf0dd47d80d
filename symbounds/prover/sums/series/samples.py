"""What sample points say of relations in an index. They choose between arguments, and prove nothing."""

from __future__ import annotations

import math
from collections.abc import Iterable

from flint import arb

from symbounds.export.forms import slack
from symbounds.export.tree import Draft
from symbounds.kernel.balls import sign
from symbounds.kernel.contexts import Context
from symbounds.kernel.rules import Goal
from symbounds.kernel.terms import ZERO, Term, apply
from symbounds.prover.problems import Problem, variables_of
from symbounds.sampling.signs import Evidence

_OFFSETS = (*range(10), 12, 16, 24, 40, 70, 200, 1000, 10**5)
_MOST_POINTS = 16


def parameters(context: Context, *terms: Term) -> Evidence:
    """Values of the scalar variables."""
    hypotheses = [known for known in context.hypotheses if not known.indexed]
    names = [name for name in variables_of(terms) if name.op in ("int", "real")]
    mention = apply(">=", apply("add", ZERO, ZERO, *names), 0)
    return Problem(Draft(Goal(Context(*hypotheses), mention)), 0, math.inf).evidence


class Run:
    """An index that runs from ``low``, as far as ``high``, at some values of the parameters."""

    def __init__(self, evidence: Evidence, index: Term, low: Term, high: Term) -> None:
        self.offsets: list[int] = []
        points = []
        columns = list(zip(evidence.points, evidence.values(low), evidence.values(high), strict=True))
        if not any(point_high - point_low > 20 for _, point_low, point_high in columns[:_MOST_POINTS]):
            columns = columns[:: max(len(columns) // _MOST_POINTS, 1)]
        for point, first, last in columns[: 2 * _MOST_POINTS]:
            for offset in (offset for offset in _OFFSETS if first + offset <= last):
                self.offsets.append(offset)
                points.append((*point, first + offset))
        self.evidence = Evidence((*evidence.variables, index), points)

    def holds_from(self, relation: Term) -> int:
        """How many of the first indices must be left out for an inequality to hold at the rest."""
        values = self.evidence.values(slack(relation))
        return max((offset + 1 for offset in _failures(values, self.offsets)), default=0)


def _failures(values: Iterable[arb], offsets: Iterable[int]) -> Iterable[int]:
    # Far out, a value that is not finite is likelier to be an overflow than a pole.
    for value, offset in zip(values, offsets, strict=True):
        if sign(value) == -1 if value.is_finite() else offset < 4:
            yield offset
