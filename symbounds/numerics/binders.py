"""Sums, products, maxima and minima over a range of integers, run term by term."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from flint import arb, ctx, fmpq

from symbounds.kernel.balls import Value, compute
from symbounds.kernel.errors import InputError, LimitError, UndecidedError, UndefinedError
from symbounds.kernel.terms import Term

MAX_TERMS_IN_ALL = 2_000_000  # for one value; a term at a high precision counts as several
SPENT = object()  # the key under which the values of a point count those terms
_EXACT_BITS = 4096  # a longer rational costs more than a ball
_JOINS: dict[str, Callable[[Value, Value], Value]] = {
    "sum": operator.add,
    "prod": operator.mul,
    "greatest": lambda a, b: compute("max", a, b),
    "least": lambda a, b: compute("min", a, b),
}


def over_range(op: str, index: Term, body: Callable[[Any], Value], values: Any, low: Value, high: Value) -> Value:
    first, last, join = whole(low), whole(high), _JOINS[op]
    if last < first:
        if op in ("sum", "prod"):
            return fmpq(op == "prod")
        raise UndefinedError("an empty range has no greatest or least value")
    spent = values.setdefault(SPENT, [0])
    spent[0] += (last - first + 1) * (1 + ctx.prec**2 // 2**19)
    if spent[0] > MAX_TERMS_IN_ALL:
        precision = f", with each counted several times at {ctx.prec} bits" if ctx.prec**2 >= 2**19 else ""
        raise LimitError(f"the sums of a formula may have {MAX_TERMS_IN_ALL} terms in all{precision}")
    inner = {**values, index: fmpq(first)}
    total = body(inner)
    for place in range(first + 1, last + 1):
        inner[index] = fmpq(place)
        total = join(total, body(inner))
        if isinstance(total, fmpq) and total.height_bits() > _EXACT_BITS:
            total = arb(total)
    return total


def entry(table: Term, values: Any, *indices: Value) -> Value:
    """The values of a point hold each table as a mapping from tuples of integers."""
    place = tuple(map(whole, indices))
    found: Value | None = values.get(table, {}).get(place)
    if found is None:
        raise InputError(f"{table.name}[{','.join(map(str, place))}] needs a value")
    return found


def whole(value: Value) -> int:
    if not isinstance(value, fmpq):
        raise UndecidedError("an index is too large to be known exactly")
    return int(value.p)


def _power(base: Value, exponent: Value) -> Value:
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q == 1 and base != 0:
        is_short = base.height_bits() * abs(exponent.p) <= _EXACT_BITS
        return base ** int(exponent.p) if is_short else compute("pow", arb(base), exponent)
    return compute("pow", base, exponent)


def _factorial(x: Value) -> Value:
    return arb(x + 1).gamma() if 500 < x < 2**60 else compute("factorial", x)


def _binomial(n: Value, k: Value) -> Value:
    if k > 200 and n - k > 200 and n > _EXACT_BITS // 2:
        return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()
    return compute("binomial", n, k)


# In a body, where they are run many times, these give a ball sooner than the kernel does.
IN_BODIES: dict[str, Callable[..., Value]] = {"pow": _power, "factorial": _factorial, "binomial": _binomial}
