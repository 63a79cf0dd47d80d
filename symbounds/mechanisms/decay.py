"""The rational q ≥ e^−ε that exact mechanisms are built from."""

from __future__ import annotations

from functools import partial

from flint import arb, fmpq

from symbounds.kernel.algebra import Algebra
from symbounds.kernel.balls import working_precision
from symbounds.kernel.boxes import Box
from symbounds.kernel.errors import LimitError
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import Term, apply
from symbounds.numerics.compiled import Formula, spare_bits_at
from symbounds.numerics.number import Number, certify

MAX_EPS = 10_000
MIN_EPS = fmpq(1, 10**1000)
_DECAY_BITS = 64


def certified(term: Term, digits: int) -> Number:
    return certify(partial(Formula(term).enclose, {}), digits=digits, spare_bits=spare_bits_at({term: term}))


def require_buildable(eps: Term) -> None:
    if holds(apply(">", eps, MAX_EPS), {}) or (holds(apply(">", eps, 0), {}) and holds(apply("<", eps, MIN_EPS), {})):
        raise LimitError(f"a mechanism can be built only for eps = 0, or from 1e-1000 to the limit of {MAX_EPS:,}")


def decay(eps: Term) -> fmpq:
    """e^−ε if that is rational. Otherwise a rational just above it, whose own ε is the same to 18 digits."""
    require_buildable(eps)
    q = apply("exp", -eps)
    if isinstance(exactly := evaluate(as_term(Algebra(Box()).normal(q)), {}, _DECAY_BITS), fmpq):
        return exactly
    growth = certified(apply("exp", eps) - 1, 25)
    with working_precision(_DECAY_BITS + 8):
        return 1 / (1 + arb(growth.enclosure()).lower().fmpq())
