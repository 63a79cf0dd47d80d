"""The facts that proofs may use without proof."""

import math
from types import MappingProxyType

from flint import fmpq

from symbounds.kernel.terms import ONE, PI, Statement, Term, apply, number, variable

_x, _n = variable("x"), variable("n", integer=True)
_floor, _log = apply("floor", _x), apply("log", _x)

# Each function, with the start of its Stirling series.
_GAMMA_FUNCTIONS = {
    "loggamma": (apply("loggamma", _x), ((_x - fmpq(1, 2)) * _log, -_x, apply("log", number(2) * PI) / 2)),
    "digamma": (apply("polygamma", 0, _x), (_log, -(ONE / (number(2) * _x)))),
    "trigamma": (apply("polygamma", 1, _x), (ONE / _x, ONE / (number(2) * _x**2))),
}


def _stirling(function: Term, start: tuple[Term, ...], derivatives: int, length: int) -> Statement:
    """Stirling's series for log Γ, and its derivatives, lie below and above their function by turns (Binet)."""
    parts = list(start)
    for k in range(1, length + 1):
        weight = fmpq.bernoulli(2 * k) * math.factorial(2 * k - 2 + derivatives) / math.factorial(2 * k)
        degree = 2 * k - 1 + derivatives
        part = ONE / (number(1 / abs(weight)) * (_x**degree if degree > 1 else _x))
        parts.append(part if weight * (-1) ** derivatives > 0 else -part)
    series = apply("add", *parts)
    return Statement((apply(">", _x, 0),), (apply("<" if (derivatives + length) % 2 else ">", function, series),))


AXIOMS = MappingProxyType(
    {
        "floor": Statement((), (apply("<=", _floor, _x), apply("<", _x, _floor + 1))),
        "round": Statement((apply(">", _n, -1),), (apply(">=", _n, 0),)),
        **{
            f"{name}-{length}": _stirling(function, start, derivatives, length)
            for derivatives, (name, (function, start)) in enumerate(_GAMMA_FUNCTIONS.items())
            for length in range(4)
        },
    }
)
