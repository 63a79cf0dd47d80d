"""What the evaluators and the searches know of each of the kernel's operators, one row each.

Values, ranges, derivatives, domains and definitions are the kernel's. A row adds what is quicker, or only a hint.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from flint import arb, ctx, fmpq

from symbounds.kernel.balls import EXACT_BITS, Value, compute, sign, working_precision
from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.terms import ONE, PI, RELATIONS, ZERO, Term, apply, number
from symbounds.numerics import folding, jets
from symbounds.syntax.vocabulary import require_rows

_NAN = arb("nan")
_ORDINARY_EXPONENT, _ZERO, _ONE, _TWO = arb(2**64), arb(0), arb(1), arb(2)


@dataclass(frozen=True)
class Operation:
    """Only ``on_floats`` is needed. Where another arithmetic is left out, the kernel's slower one serves."""

    on_floats: Callable[..., float]  # raises ValueError or ArithmeticError where there is no value
    on_balls: Callable[..., Any] | None = None  # for sampling: not finite where there is no value
    on_values: Callable[..., Value] | None = None  # certified: leaves to ``compute`` any case that needs care
    on_jets: Callable[[jets.Jet], jets.Jet] | None = None  # certified
    inverse: Callable[[Term], list[Term]] = lambda _: []  # guesses at the arguments that give a value; not all
    direction: int = 0  # 1 or -1 if a function rises or falls over its whole domain, which no pole may divide
    cost: int = 1  # of a value in balls, in about microseconds
    weight: int = 0  # how much harder it makes a goal, if it is transcendental and stays in normal forms


def _loggamma(x: float) -> float:
    if x <= 0:
        raise ValueError
    return math.lgamma(x)


def _factorial(x: float) -> float:
    if x <= -1:
        raise ValueError
    return math.gamma(x + 1)


def _binomial(n: float, k: float) -> float:
    if 0 <= k <= n and n % 1 == k % 1 == 0 and min(k, n - k) <= 200:
        return float(math.comb(int(n), int(k)))
    return math.exp(_loggamma(n + 1) - _loggamma(k + 1) - _loggamma(n - k + 1))


def _polygamma(order: float, x: float) -> float:
    if not 0 < x < math.inf:
        raise ValueError
    with working_precision(64):
        if order == 0:
            return float(arb(x).digamma())
        return float((-1) ** int(order + 1) * math.factorial(int(order)) * arb(order + 1).zeta(arb(x)))


def _floor(x: Value) -> Value:
    if isinstance(x, fmpq):
        return fmpq(x.floor())
    # No integer is singled out this far from zero, but to know the floor within 1 is often enough.
    return x + arb(-0.5, 0.5) if abs(x) > arb(2) ** min(ctx.prec, EXACT_BITS) else compute("floor", x)


def _divide(x: Value, y: Value) -> Value:
    return x / y if (y if isinstance(y, fmpq) else y != 0) else compute("div", x, y)


def _exp(x: Value) -> Value:
    ball = arb(x)
    return ball.exp() if abs(ball) < _ORDINARY_EXPONENT and not ball.is_zero() else compute("exp", x)


def _log(x: Value) -> Value:
    ball = arb(x)
    return ball.log() if ball > _ONE or _ZERO < ball < _ONE else compute("log", x)


def _by_kernel(op: str, *args: arb) -> arb:
    if not all(arg.is_finite() for arg in args):
        return _NAN
    try:
        return arb(compute(op, *(arg.fmpq() if arg.is_integer() and abs(arg) < 100 else arg for arg in args)))
    except SymboundsError:
        return _NAN


def _power(base: arb, exponent: arb) -> arb:
    return base**exponent if base > 0 and exponent.is_finite() else _by_kernel("pow", base, exponent)


def _arcosh(y: Term) -> Term:
    return folding.log(y + apply("sqrt", y * y - 1))


def _relation(signs: set[int]) -> Operation:
    def on_floats(left: float, right: float) -> float:
        return math.nan if math.isnan(left - right) else float((left > right) - (left < right) in signs)

    def on_balls(left: arb, right: arb) -> bool | None:
        return (sign(left - right) or 0) in signs if (left - right).is_finite() else None

    return Operation(on_floats, on_balls)


OPERATIONS = {
    **{op: _relation(signs) for op, signs in RELATIONS.items()},
    "if": Operation(
        lambda holds, then, otherwise: then if holds == 1 else otherwise if holds == 0 else math.nan,
        lambda holds, then, otherwise: _NAN if holds is None else then if holds else otherwise,
    ),
    "e": Operation(lambda: math.e, arb.const_e),
    "pi": Operation(lambda: math.pi, arb.pi),
    "add": Operation(operator.add, operator.add, operator.add),
    "mul": Operation(operator.mul, operator.mul, operator.mul),
    "neg": Operation(operator.neg, operator.neg, operator.neg, jets.neg, inverse=lambda y: [folding.negate(y)]),
    "div": Operation(operator.truediv, operator.truediv, _divide),
    "pow": Operation(math.pow, _power, cost=5),
    "min": Operation(lambda a, b: a if a <= b else b if b < a else math.nan, arb.min),
    "max": Operation(lambda a, b: a if a >= b else b if b > a else math.nan, arb.max),
    "abs": Operation(math.fabs, abs, inverse=lambda y: [y, folding.negate(y)]),
    "floor": Operation(
        lambda x: float(math.floor(x)), on_values=_floor, inverse=lambda y: [y, folding.add(y, ONE)], direction=1
    ),
    "ceil": Operation(
        lambda x: float(math.ceil(x)),
        on_values=lambda x: fmpq(x.ceil()) if isinstance(x, fmpq) else -_floor(-x),
        inverse=lambda y: [y, folding.add(y, number(-1))],
        direction=1,
    ),
    "sqrt": Operation(
        math.sqrt,
        lambda x: _NAN if x < 0 or not x.is_finite() else x.nonnegative_part().sqrt(),
        inverse=lambda y: [folding.multiply(y, y)],
        direction=1,
    ),
    "exp": Operation(
        math.exp,
        arb.exp,
        _exp,
        jets.exp,
        inverse=lambda y: [] if y is ZERO else [folding.log(y)],
        direction=1,
        cost=3,
        weight=3,
    ),
    "log": Operation(
        math.log,
        arb.log,
        _log,
        jets.log,
        inverse=lambda y: [folding.exp(y)],
        direction=1,
        cost=3,
        weight=6,
    ),
    "sinh": Operation(math.sinh, arb.sinh, inverse=lambda y: [folding.log(y + apply("sqrt", y * y + 1))], direction=1),
    "cosh": Operation(math.cosh, arb.cosh, inverse=lambda y: [_arcosh(y), -_arcosh(y)]),
    "tanh": Operation(math.tanh, arb.tanh, inverse=lambda y: [folding.log((y + 1) / (-y + 1)) / 2], direction=1),
    "sin": Operation(math.sin, arb.sin, inverse=lambda y: [apply("asin", y), PI - apply("asin", y)], cost=3, weight=5),
    "cos": Operation(math.cos, arb.cos, inverse=lambda y: [apply("acos", y), -apply("acos", y)], cost=3, weight=5),
    "tan": Operation(math.tan, arb.tan, inverse=lambda y: [apply("atan", y)], cost=5),
    "asin": Operation(math.asin, arb.asin, inverse=lambda y: [apply("sin", y)], direction=1, cost=5, weight=7),
    "acos": Operation(math.acos, arb.acos, inverse=lambda y: [apply("cos", y)], direction=-1, cost=5),
    "atan": Operation(math.atan, arb.atan, inverse=lambda y: [apply("tan", y)], direction=1, cost=3, weight=7),
    "erf": Operation(math.erf, inverse=lambda y: [ZERO] if y is ZERO else [], direction=1, cost=30),
    "erfc": Operation(math.erfc, on_jets=jets.erfc, direction=-1, cost=40, weight=9),
    "factorial": Operation(_factorial, cost=30),
    "binomial": Operation(_binomial, cost=80),
    "loggamma": Operation(
        _loggamma,
        on_values=lambda x: ball.lgamma() if (ball := arb(x)) > _TWO else compute("loggamma", x),
        on_jets=jets.loggamma,
        inverse=lambda y: [ONE, number(2)] if y is ZERO else [],
        cost=30,
        weight=9,
    ),
    "polygamma": Operation(_polygamma, weight=8),
}
require_rows(OPERATIONS, "numerics/operations.py")

BALL_OPERATIONS = {op: row.on_balls or partial(_by_kernel, op) for op, row in OPERATIONS.items()}
COSTS = {op: row.cost for op, row in OPERATIONS.items()}
WEIGHTS = {op: row.weight for op, row in OPERATIONS.items() if row.weight}
TRANSCENDENTAL = frozenset(WEIGHTS)
MONOTONE = frozenset(op for op, row in OPERATIONS.items() if row.direction)
