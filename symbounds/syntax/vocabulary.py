"""The functions that a claim may name, one row each: its term, its spellings, its LaTeX and its name in SymPy."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial, reduce

from flint import fmpq

from symbounds.kernel.terms import ARITY, ONE, PI, RELATIONS, ZERO, E, Term, apply, number

CONSTANTS = {"e": E, "pi": PI}


@dataclass(frozen=True)
class Function:
    """How a function is read and written. With no ``definition`` it is the kernel's operator of that name."""

    name: str
    definition: Callable[..., Term] | None = None
    fewest: int = 1
    most: int | None = 1  # arguments; None for any number
    spellings: str = ""  # its other names
    sympy: str = ""  # its name in that module
    latex: str = ""  # what stands before an operator's arguments, unless it has a layout of its own
    brackets: tuple[str, str] | None = None  # what stands around them instead

    def build(self, *arguments: Term) -> Term:
        return self.definition(*arguments) if self.definition else apply(self.name, *arguments)


def require_rows(operators: Iterable[str], file: str) -> None:
    """Stop at import, and not midway through some search, if a table lacks one of the kernel's operators."""
    if missing := ARITY.keys() - operators:
        raise NotImplementedError(f"{file} needs a row for {', '.join(sorted(missing))}")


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


def _atanh(x: Term) -> Term:
    return number(fmpq(1, 2)) * logarithm((ONE + x) / (ONE - x))


def _sign(x: Term) -> Term:
    return apply("if", apply(">", x, 0), 1, apply("if", apply("<", x, 0), -1, 0))


_ROWS = [
    Function("exp", spellings="Exp", sympy="exp", latex=r"\exp"),
    Function("log", logarithm, 1, 2, sympy="log", latex=r"\log"),
    Function("pow", power, 2, 2, spellings="power", sympy="Pow"),
    Function("sqrt", spellings="Sqrt", sympy="sqrt"),
    Function("sinh", sympy="sinh", latex=r"\sinh"),
    Function("cosh", sympy="cosh", latex=r"\cosh"),
    Function("tanh", sympy="tanh", latex=r"\tanh"),
    Function("sin", sympy="sin", latex=r"\sin"),
    Function("cos", sympy="cos", latex=r"\cos"),
    Function("tan", sympy="tan", latex=r"\tan"),
    Function("asin", spellings="arcsin", sympy="asin", latex=r"\arcsin"),
    Function("acos", spellings="arccos", sympy="acos", latex=r"\arccos"),
    Function("atan", spellings="arctan", sympy="atan", latex=r"\arctan"),
    Function("abs", spellings="Abs fabs", sympy="Abs", brackets=(r"\lvert ", r"\rvert")),
    Function("floor", spellings="Floor", sympy="floor", brackets=(r"\lfloor ", r"\rfloor")),
    Function("ceil", spellings="ceiling Ceiling", sympy="ceiling", brackets=(r"\lceil ", r"\rceil")),
    Function("min", partial(_extreme, "min"), 2, None, spellings="Min minimum", sympy="Min", latex=r"\min"),
    Function("max", partial(_extreme, "max"), 2, None, spellings="Max maximum", sympy="Max", latex=r"\max"),
    Function("factorial", sympy="factorial"),
    Function("binomial", fewest=2, most=2, spellings="binom comb choose Binomial", sympy="binomial"),
    Function("loggamma", spellings="lgamma gammaln", sympy="loggamma", latex=r"\log\Gamma"),
    Function("polygamma", fewest=2, most=2, sympy="polygamma", latex=r"\operatorname{polygamma}"),
    Function("erf", sympy="erf", latex=r"\operatorname{erf}"),
    Function("erfc", sympy="erfc", latex=r"\operatorname{erfc}"),
    # The rest are not the kernel's, and so are read but never written.
    Function("ln", logarithm, spellings="Log Ln"),  # with no base, since Mathematica's Log[b, x] puts it first
    Function("log2", lambda x: logarithm(x, number(2)), sympy="codegen.cfunctions.log2"),
    Function("log10", lambda x: logarithm(x, number(10)), sympy="codegen.cfunctions.log10"),
    Function("log1p", lambda x: logarithm(ONE + x), sympy="codegen.cfunctions.log1p"),
    Function("expm1", lambda x: apply("exp", x) - 1, sympy="codegen.cfunctions.expm1"),
    Function("exp2", lambda x: number(2) ** x, sympy="codegen.cfunctions.exp2"),
    Function("square", lambda x: x**2),
    Function("cbrt", lambda x: root(x, number(3))),
    Function("cot", lambda x: apply("cos", x) / apply("sin", x), sympy="cot"),
    Function("sec", lambda x: ONE / apply("cos", x), sympy="sec"),
    Function("csc", lambda x: ONE / apply("sin", x), sympy="csc"),
    Function("coth", lambda x: apply("cosh", x) / apply("sinh", x), sympy="coth"),
    Function("sech", lambda x: ONE / apply("cosh", x), sympy="sech"),
    Function("csch", lambda x: ONE / apply("sinh", x), sympy="csch"),
    Function("asinh", lambda x: logarithm(x + apply("sqrt", x**2 + 1)), spellings="arsinh arcsinh", sympy="asinh"),
    Function("acosh", lambda x: logarithm(x + apply("sqrt", x**2 - 1)), spellings="arcosh arccosh", sympy="acosh"),
    Function("atanh", _atanh, spellings="artanh arctanh", sympy="atanh"),
    Function("sign", _sign, spellings="sgn", sympy="sign"),
    Function("digamma", lambda x: apply("polygamma", 0, x), sympy="digamma"),
    Function("Gamma", lambda x: apply("factorial", x - 1), sympy="gamma"),
]
FUNCTIONS = {name: row for row in _ROWS for name in (row.name, *row.spellings.split())}
_GRAMMAR = ("add", "mul", "neg", "div", "if", *RELATIONS)  # read and written by rules of their own
require_rows([*FUNCTIONS, *CONSTANTS, *_GRAMMAR], "syntax/vocabulary.py")

# These name a function before a bracket, and a variable elsewhere.
ALSO_VARIABLES = frozenset(["Gamma", "sign", "square", "power", "minimum", "maximum", "comb", "choose", "digamma"])

# Users could declare or define these before they were built in, so a user's own meaning comes first.
OVERRIDABLE = frozenset("sin cos tan cot sec csc arcsin arccos arctan asin acos atan".split())  # noqa: SIM905

# Refused by name, so that "sin x" is never taken for a product.
_UNSUPPORTED = "sum prod int lim sup det mod lg nan NaN"
UNSUPPORTED = frozenset(_UNSUPPORTED.split()).difference(FUNCTIONS)
