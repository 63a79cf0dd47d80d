"""Terms built with their arithmetic on numbers done. The domain may grow, so these are for guesses only."""

from flint import fmpq

from symbounds.kernel.calculus import derivative, smoothed
from symbounds.kernel.terms import ONE, ZERO, E, Term, apply, number, substitute, variable


def add(*terms: Term) -> Term:
    constant = sum((term.value for term in terms if term.op == "num"), fmpq(0))
    kept = [term for term in terms if term.op != "num"]
    kept += [number(constant)] if constant != 0 or not kept else []
    return kept[0] if len(kept) == 1 else apply("add", *kept)


def multiply(*terms: Term) -> Term:
    constant = fmpq(1)
    for term in terms:
        constant *= term.value if term.op == "num" else 1
    kept = [term for term in terms if term.op != "num" and constant != 0]
    kept = [number(constant), *kept] if constant != 1 or not kept else kept
    return kept[0] if len(kept) == 1 else apply("mul", *kept)


def negate(term: Term) -> Term:
    return number(-term.value) if term.op == "num" else term.args[0] if term.op == "neg" else -term


def divide(top: Term, bottom: Term) -> Term:
    if bottom is ONE or (top is ZERO and bottom is not ZERO):
        return top
    return number(top.value / bottom.value) if top.op == bottom.op == "num" and bottom is not ZERO else top / bottom


def log(term: Term) -> Term:
    return ZERO if term is ONE else ONE if term is E else term.args[0] if term.op == "exp" else apply("log", term)


def exp(term: Term) -> Term:
    return ONE if term is ZERO else E if term is ONE else term.args[0] if term.op == "log" else apply("exp", term)


def rate_of(term: Term, x: Term) -> Term:
    """The derivative, with an integer variable taken as real."""
    if x.op == "real":
        return derivative(smoothed(term, x), x)
    real = variable(f"real {x.name}")
    return substitute(rate_of(substitute(term, {x: real}), real), {real: x})
