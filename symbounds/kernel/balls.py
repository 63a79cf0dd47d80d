"""The value of each operator: an exact rational where that is cheap, else an Arb ball that contains the truth."""

import math
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from flint import arb, ctx, fmpq, fmpz

from symbounds.kernel import terms  # noqa: F401  # so that a fork takes its lock after ours, as all code does
from symbounds.kernel.effort import spend
from symbounds.kernel.errors import LimitError, UndecidedError, UndefinedError

Value: TypeAlias = fmpq | arb

EXACT_BITS = 1 << 17  # longer rationals become balls
_SQUARED_BITS_PER_UNIT = {"polygamma": 500, **dict.fromkeys(["loggamma", "factorial", "binomial", "erf", "erfc"], 5000)}
_precision_lock = threading.RLock()
if hasattr(os, "register_at_fork"):  # a child must not inherit a lock that another thread holds
    os.register_at_fork(
        before=_precision_lock.acquire, after_in_parent=_precision_lock.release, after_in_child=_precision_lock.release
    )


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Set flint's precision, which is global, while keeping other threads out."""
    with _precision_lock:
        previous, ctx.prec = ctx.prec, bits
        try:
            yield
        except RecursionError:  # all the kernel's recursion runs in here
            raise LimitError("a term is nested too deeply to work with") from None
        finally:
            ctx.prec = previous


def sign(value: Value) -> int | None:
    """-1, 0 or 1, or None where a ball leaves it open."""
    return 1 if value > 0 else -1 if value < 0 else 0 if value == 0 else None


def magnitude(ball: arb) -> int:
    """An integer m such that every point of a finite ball lies within 2^m of zero."""
    mantissa, exponent = ball.abs_upper().man_exp()
    return int(exponent + mantissa.bit_length())


def compute(op: str, *values: Value) -> Value:
    """Apply an operator at the working precision, after checking its domain."""
    spend(10 + ctx.prec**2 // _SQUARED_BITS_PER_UNIT.get(op, 1_000_000))
    result = _OPERATORS[op](*values)
    if isinstance(result, fmpq):
        spend(len(values) * (1 + result.height_bits() // 32))
        return result if result.height_bits() <= EXACT_BITS else arb(result)
    if not result.is_finite() or magnitude(result).bit_length() > EXACT_BITS:
        raise UndecidedError(f"{op} is beyond the working precision")
    return result.mid().fmpq() if result.is_exact() and abs(magnitude(result)) < ctx.prec else result


def erfc(x: arb) -> arb:
    # Arb's own erfc loses every digit in the far tail.
    if x > 1000:
        return (-x * x).exp() * (x * x).hypgeom_u(arb(1) / 2, arb(1) / 2) / arb.const_sqrt_pi()
    return x.erfc()


def _known_sign(value: Value) -> int:
    found = sign(value)
    if found is None:
        raise UndecidedError("a sign is not settled at the working precision")
    return found


def _positive(value: Value, function: str) -> arb:
    if value <= 0:
        raise UndefinedError(f"{function} is outside its domain")
    _known_sign(value)
    return arb(value)


def _divide(top: Value, bottom: Value) -> Value:
    if _known_sign(bottom) == 0:
        raise UndefinedError("division by zero")
    return top / bottom


def _power(base: Value, exponent: Value) -> Value:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return _whole_power(base, exponent.p)
    base_sign = _known_sign(base)
    if base_sign == 0:
        return _whole_power(fmpq(0), fmpz(_known_sign(exponent)))
    if base_sign < 0:
        if isinstance(exponent, arb) and exponent.contains_integer():
            raise UndecidedError("the exponent of a negative base may be an integer")
        raise UndefinedError("a negative base has an exponent that is not an integer")
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= base.height_bits():
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return _whole_power(root, exponent.p)
    return (arb(base).log() * exponent).exp()


def _whole_power(base: Value, n: fmpz) -> Value:
    if n <= 0:
        return fmpq(1) if n == 0 else _whole_power(_divide(fmpq(1), base), -n)
    if isinstance(base, fmpq) and base in (-1, 0, 1):
        return base if n % 2 else abs(base)
    if isinstance(base, fmpq) and base.height_bits() * n <= EXACT_BITS:
        return base ** int(n)
    if sign(base) is None:  # Arb's power of a ball around zero is NaN
        return arb(0, (arb(base).abs_upper().log() * n).exp().abs_upper())
    size = (abs(arb(base)).log() * n).exp()
    return -size if base < 0 and n % 2 else size


def _floor(x: Value) -> Value:
    if isinstance(x, fmpq):
        return fmpq(x.floor())
    whole = x.floor().unique_fmpz() if magnitude(x) <= min(ctx.prec, EXACT_BITS) else None
    if whole is None:
        raise UndecidedError("a floor is not settled at the working precision")
    return fmpq(whole)


def _least(x: Value, y: Value) -> Value:
    return x if x <= y else y if y <= x else arb(x).min(arb(y))


def _factorial(x: Value) -> Value:
    shifted = _positive(x + 1, "factorial")
    if isinstance(x, fmpq) and x.q == 1 and x.p * x.p.bit_length() <= EXACT_BITS:
        return fmpq(math.factorial(int(x.p)))
    return shifted.lgamma().exp()


def _binomial(n: Value, k: Value) -> Value:
    top, left, right = (_positive(x + 1, "binomial") for x in (n, k, n - k))
    if isinstance(n, fmpq) and isinstance(k, fmpq) and n.q == k.q == 1:
        fewer = int(min(k.p, n.p - k.p))
        if fewer * n.p.bit_length() <= EXACT_BITS:
            return fmpq(math.comb(int(n.p), fewer))
    return (top.lgamma() - left.lgamma() - right.lgamma()).exp()


def _polygamma(order: Value, x: Value) -> Value:
    n, ball = int(arb(order).fmpz()), _positive(x, "polygamma")
    if n == 0:
        return ball.digamma()
    return arb(n + 1).zeta(ball) * math.factorial(n) * (1 if n % 2 else -1)


def _within_one(x: Value, function: str) -> arb:
    if min(_known_sign(1 - x), _known_sign(1 + x)) < 0:
        raise UndefinedError(f"{function} is outside its domain")
    return arb(x)


def _fold(op: Callable[[Value, Value], Value]) -> Callable[..., Value]:
    def folded(total: Value, *others: Value) -> Value:
        for other in others:
            total = op(arb(total) if isinstance(total, fmpq) and total.height_bits() > EXACT_BITS else total, other)
        return total

    return folded


_OPERATORS: dict[str, Callable[..., Value]] = {
    "e": arb.const_e,
    "pi": arb.pi,
    "add": _fold(lambda x, y: x + y),
    "mul": _fold(lambda x, y: x * y),
    "neg": lambda x: -x,
    "div": _divide,
    "pow": _power,
    "sqrt": lambda x: _power(x, fmpq(1, 2)),
    "exp": lambda x: arb(x).exp(),
    "log": lambda x: _positive(x, "log").log(),
    "sinh": lambda x: arb(x).sinh(),
    "cosh": lambda x: arb(x).cosh(),
    "tanh": lambda x: arb(x).tanh(),
    "sin": lambda x: arb(x).sin(),
    "cos": lambda x: arb(x).cos(),
    "tan": lambda x: _divide(arb(x).sin(), arb(x).cos()),
    "asin": lambda x: _within_one(x, "asin").asin(),
    "acos": lambda x: _within_one(x, "acos").acos(),
    "atan": lambda x: arb(x).atan(),
    "abs": abs,
    "min": _least,
    "max": lambda x, y: -_least(-x, -y),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "factorial": _factorial,
    "binomial": _binomial,
    "loggamma": lambda x: _positive(x, "loggamma").lgamma(),
    "polygamma": _polygamma,
    "erf": lambda x: arb(x).erf(),
    "erfc": lambda x: erfc(arb(x)),
}
