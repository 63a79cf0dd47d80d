"""An interval around a witness, with a proof that a claim in one variable fails on all of it."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from contextlib import suppress

from flint import fmpq

from symbounds.kernel.terms import Statement, Term, apply, negation
from symbounds.prover.search import proof_within
from symbounds.sampling.charts import Chart
from symbounds.sampling.probe import Meter, OutOfWork, Probe, State
from symbounds.sampling.simple_numbers import approximate, complexity, exponent_of

_SHARES = (fmpq(1), fmpq(1, 30), fmpq(1, 10**4), fmpq(1, 10**12), fmpq(1, 10**40))  # of the stretch that seems to fail
_DOUBLINGS = 14


def failing_interval(
    statement: Statement, broken: Term, witness: Term, seconds: float, deadline: float
) -> tuple[fmpq, fmpq] | None:
    """Ends of an interval on which the kernel confirms that the hypotheses hold and the conclusion ``broken`` fails.

    Ever narrower intervals are tried, each for at most ``seconds``.
    """
    (name,), found = statement.variables, approximate(witness, {}, 512)
    if found is None:
        return None
    centre, meter = found[0], Meter()
    meter.allow(math.inf, deadline, 2048)
    with suppress(OutOfWork):
        probe = Probe(Chart((name,), statement.hypotheses), broken, meter)

        def fails(value: fmpq) -> bool:
            return (name.op == "real" or value.q == 1) and probe.read((value,)).state is State.FAILS

        reaches = [_reach(fails, centre, direction, name.op == "int") for direction in (-1, 1)]
        for share in _SHARES:
            least = 2 if name.op == "int" else 0
            narrowed = (reach * max(share, min(least / abs(reach), fmpq(1))) if reach else reach for reach in reaches)
            lower, upper = (_tidy_end(fails, centre, reach) for reach in narrowed)
            inside = (apply(">=", name, lower), apply("<=", name, upper))
            failure = Statement(inside, (*statement.hypotheses, negation(broken)))
            if lower < upper and proof_within(failure, min(seconds, deadline - time.monotonic())):
                return lower, upper
    return None


def _reach(fails: Callable[[fmpq], bool], centre: fmpq, direction: int, integer: bool) -> fmpq:
    """About how far from the centre, in one direction, the claim goes on failing."""
    size = exponent_of(centre)
    step = direction * fmpq(10) ** (max(0, size - 2) if integer else size - 2)
    for _ in range(40):
        if fails(centre + step):
            break
        step /= 1000
    else:
        return fmpq(0)
    for _ in range(_DOUBLINGS):
        if not fails(centre + 2 * step):
            break
        step *= 2
    reach = step
    for _ in range(10):
        step /= 2
        reach += step if fails(centre + reach + step) else 0
    return reach


def _tidy_end(fails: Callable[[fmpq], bool], centre: fmpq, reach: fmpq) -> fmpq:
    """A short decimal near ``centre + reach`` at which the claim fails, or else the centre."""
    end, options = centre + reach, []
    for unit in (fmpq(10) ** (exponent_of(reach) - places) for places in range(-1, 4)):
        options += [(end / unit).floor() * unit, (end / unit).ceil() * unit]
    near = (option for option in sorted(options, key=complexity) if abs(option - end) <= abs(reach) / 10)
    return next((option for option in near if fails(option)), centre)
