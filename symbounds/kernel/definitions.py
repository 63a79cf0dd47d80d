"""The operators that stand for others."""

from collections.abc import Callable

from flint import fmpq

from symbounds.kernel.terms import ONE, PI, Term, apply, number


def _factorial(x: Term) -> Term:
    return apply("exp", apply("loggamma", x + 1))


DEFINITIONS: dict[str, Callable[..., Term]] = {
    "e": lambda: apply("exp", 1),
    "sqrt": lambda x: x ** fmpq(1, 2),
    "sinh": lambda x: (apply("exp", x) - apply("exp", -x)) / 2,
    "cosh": lambda x: (apply("exp", x) + apply("exp", -x)) / 2,
    "tanh": lambda x: ONE - apply("div", 2, apply("exp", x * 2) + 1),
    "tan": lambda x: apply("sin", x) / apply("cos", x),
    "acos": lambda x: number(fmpq(1, 2)) * PI - apply("asin", x),
    "ceil": lambda x: -apply("floor", -x),
    "erf": lambda x: ONE - apply("erfc", x),
    "factorial": _factorial,
    "binomial": lambda n, k: _factorial(n) / (_factorial(k) * _factorial(n - k)),
}
