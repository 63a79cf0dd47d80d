"""Continuity and derivatives."""

from functools import lru_cache

from flint import fmpq

from symbounds.kernel.definitions import DEFINITIONS
from symbounds.kernel.errors import ProofError
from symbounds.kernel.terms import ONE, PI, ZERO, Term, apply, rewrite

_SMOOTH = {"real", "add", "mul", "neg", "div", "pow", "exp", "log", "erfc", "loggamma", "polygamma"}
_SMOOTH |= {"sin", "cos", "asin", "atan"}


def smoothed(term: Term, x: Term) -> Term:
    """The term in operators that are continuous in x wherever they are defined. It may have a smaller domain."""

    def change(part: Term) -> Term:
        if x not in part.variables:
            return part
        if part.op in DEFINITIONS:
            return smoothed(DEFINITIONS[part.op](*part.args), x)
        if part.op == "pow" and x in part.args[1].variables:  # 0^x jumps
            return apply("exp", part.args[1] * apply("log", part.args[0]))
        if part.op not in _SMOOTH:
            raise ProofError(f"{part} is not a smooth function of a real {x}")
        return part

    return rewrite(term, change)


@lru_cache(maxsize=1 << 12)
def derivative(term: Term, x: Term) -> Term:
    """The derivative of a smoothed term, on any open segment where both it and the term are defined."""
    if term is x or x not in term.variables:
        return ONE if term is x else ZERO
    op, args = term.op, term.args
    parts = []
    for place, arg in enumerate(args):
        if x in arg.variables:
            outer, inner = _partial(term, op, args, place), derivative(arg, x)
            parts.append(inner if outer is ONE else outer if inner is ONE else outer * inner)
    return apply("add", *parts) if len(parts) > 1 else parts[0]


def _partial(term: Term, op: str, args: tuple[Term, ...], place: int) -> Term:
    u = args[place]
    if op == "mul":
        others = args[:place] + args[place + 1 :]
        return apply("mul", *others) if len(others) > 1 else others[0]
    if op == "div":
        return ONE / args[1] if place == 0 else -(args[0] / u**2)
    if op == "pow":
        return args[1] * u ** (args[1].value - 1 if args[1].op == "num" else args[1] - 1)
    if op in ("sin", "cos"):
        return apply("cos", u) if op == "sin" else -apply("sin", u)
    if op in ("asin", "atan"):
        return ONE / ((ONE - u**2) ** fmpq(1, 2) if op == "asin" else ONE + u**2)
    if op == "erfc":
        return apply("mul", -2, PI ** fmpq(-1, 2), apply("exp", -(u**2)))
    if op in ("loggamma", "polygamma"):
        return apply("polygamma", 0 if op == "loggamma" else args[0].value + 1, u)
    return {"add": ONE, "neg": -ONE, "exp": term, "log": ONE / u}[op]
