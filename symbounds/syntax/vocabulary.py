"""The functions that a claim may name, each as a term of the kernel's own operators."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

from flint import fmpq

from symbounds.kernel.terms import ONE, PI, ZERO, E, Term, apply, number

CONSTANTS = {"e": E, "pi": PI}


@dataclass(frozen=True)
class Function:
    build: Callable[..., Term]
    fewest: int = 1
    most: int | None = 1  # arguments; None for any number


def negative(term: Term) -> Term:
    """A minus sign, which is part of a number that it stands before."""
    return number(-term.value) if term.op == "num" and term.value > 0 else -term


def quotient(above: Term, below: Term) -> Term:
    """A division, which between two integers is how a rational number is written."""
    if above.op == below.op == "num" and above.value.q == below.value.q == 1 and below.value > 0:
        return number(above.value / below.value)
    return above / below


def power(base: Term, exponent: Term) -> Term:
    return apply("exp", exponent) if base is E else base**exponent


def root(radicand: Term, index: Term) -> Term:
    """The real root: an odd one is also defined for a negative radicand."""
    if index is number(2):
        return apply("sqrt", radicand)
    exponent = quotient(ONE, index)
    if index.op == "num" and index.value.q == 1 and index.value.p % 2 == 1 and radicand.value <= 0:
        return apply("if", apply(">=", radicand, 0), radicand**exponent, -((-radicand) ** exponent))
    return radicand**exponent


def logarithm(value: Term, base: Term = E) -> Term:
    return apply("log", value) if base is E else apply("log", value) / apply("log", base)


def positive_part(term: Term) -> Term:
    return apply("max", term, ZERO)


def _extreme(op: str, *terms: Term) -> Term:
    return reduce(partial(apply, op), terms)


def _sign(x: Term) -> Term:
    return apply("if", apply(">", x, 0), 1, apply("if", apply("<", x, 0), -1, 0))


_KERNEL_FUNCTIONS = "exp sqrt sinh cosh tanh abs floor ceil factorial loggamma erf erfc"
FUNCTIONS = {
    **{name: Function(partial(apply, name)) for name in _KERNEL_FUNCTIONS.split()},
    **{name: Function(partial(apply, name), 2, 2) for name in ("binomial", "polygamma")},
    **{name: Function(partial(_extreme, name), 2, None) for name in ("min", "max")},
    "log": Function(logarithm, 1, 2),
    "ln": Function(logarithm),
    "log2": Function(lambda x: logarithm(x, number(2))),
    "log10": Function(lambda x: logarithm(x, number(10))),
    "log1p": Function(lambda x: logarithm(ONE + x)),
    "expm1": Function(lambda x: apply("exp", x) - 1),
    "exp2": Function(lambda x: number(2) ** x),
    "pow": Function(power, 2, 2),
    "square": Function(lambda x: x**2),
    "cbrt": Function(lambda x: root(x, number(3))),
    "coth": Function(lambda x: apply("cosh", x) / apply("sinh", x)),
    "sech": Function(lambda x: ONE / apply("cosh", x)),
    "csch": Function(lambda x: ONE / apply("sinh", x)),
    "asinh": Function(lambda x: logarithm(x + apply("sqrt", x**2 + 1))),
    "acosh": Function(lambda x: logarithm(x + apply("sqrt", x**2 - 1))),
    "atanh": Function(lambda x: number(fmpq(1, 2)) * logarithm((ONE + x) / (ONE - x))),
    "sign": Function(_sign),
    "digamma": Function(lambda x: apply("polygamma", 0, x)),
    "Gamma": Function(lambda x: apply("factorial", x - 1)),
}
_OTHER_SPELLINGS = {
    "ln": "Log Ln",  # with no base, since Mathematica's Log[b, x] puts it first
    "exp": "Exp",
    "sqrt": "Sqrt",
    "abs": "Abs fabs",
    "floor": "Floor",
    "ceil": "ceiling Ceiling",
    "min": "Min minimum",
    "max": "Max maximum",
    "binomial": "binom comb choose Binomial",
    "loggamma": "lgamma gammaln",
    "pow": "power",
    "sign": "sgn",
    "asinh": "arsinh arcsinh",
    "acosh": "arcosh arccosh",
    "atanh": "artanh arctanh",
}
FUNCTIONS |= {other: FUNCTIONS[name] for name, others in _OTHER_SPELLINGS.items() for other in others.split()}
# These name a function before a bracket, and a variable elsewhere.
ALSO_VARIABLES = frozenset(["Gamma", "sign", "square", "power", "minimum", "maximum", "comb", "choose", "digamma"])

# Refused by name, so that "sin x" is never taken for a product.
_UNSUPPORTED = "sin cos tan cot sec csc arcsin arccos arctan asin acos atan sum prod int lim sup det mod lg nan NaN"
UNSUPPORTED = frozenset(_UNSUPPORTED.split())
