"""Refuting "there are values such that…": a point of the domain, and a proof that no values do there."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from symbounds.kernel.certificates import Certificate, Checked, denial, replay
from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.terms import Statement, Term
from symbounds.numerics.floats import compile_float, to_float
from symbounds.prover.search import prove_statement
from symbounds.refuter.choice import refuter_for
from symbounds.refuter.counterexamples import assignment_at
from symbounds.sampling.charts import charts
from symbounds.sampling.models.grounding import is_indexed
from symbounds.sampling.places import simple_grid
from symbounds.sampling.points import Sampler
from symbounds.sampling.simple_numbers import rational, roundings

_POINTS_A_SECOND = 100
_PROOFS = 4


def refute_existence(statement: Statement, seconds: float, deadline: float) -> Checked | None:
    """Try the simplest points first, and pass over each one at which a search finds values that do."""
    proofs_left = _PROOFS
    for point in _domain_points(statement, 1 + int(seconds * _POINTS_A_SECOND)):
        if proofs_left == 0 or time.monotonic() > deadline:
            break
        with suppress(SymboundsError):
            denied = denial(statement, point)
            refuter = refuter_for(denied, deadline)
            if refuter.quick_search() is None and refuter.search(0.03) is None:
                proofs_left -= 1
                proof = prove_statement(denied, timeout=min(seconds / _PROOFS, deadline - time.monotonic())).proof
                return replay(Certificate(statement, "refuted", proof, point))
    return None


def _domain_points(statement: Statement, count: int) -> Iterator[dict[Term, Term]]:
    if is_indexed(statement):
        from symbounds.sampling.models.families import simple_models

        yield from islice(simple_models(statement), count)
        return
    for chart in charts(statement.hypotheses, statement.variables):
        tests = [compile_float(hypothesis, chart.free) for hypothesis in chart.hypotheses]
        drawn = islice(Sampler(chart).points(), count // 2)
        short = (tuple(roundings(rational(value), 2)[0] for value in point) for point in drawn)
        for point in chain(simple_grid(chart, count - count // 2), short):
            if all(test(*map(to_float, point)) == 1 for test in tests):
                yield assignment_at(chart, point)
