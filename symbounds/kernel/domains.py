"""Where terms are defined."""

from symbounds.kernel.contexts import Context
from symbounds.kernel.terms import Term, apply, evaluated_parts, is_integer


def conditions(term: Term, context: Context) -> list[Term]:
    """Relations under which a term is defined, if its arguments are, and its body at each index.

    They are also necessary, but for a power with a varying exponent: (-1)^x is defined wherever x is whole.
    """
    op, args = term.op, term.args
    if op in ("log", "loggamma", "polygamma"):
        return [apply(">", args[-1], 0)]
    if op in ("factorial", "binomial"):
        return [apply(">", x, -1) for x in (args if op == "factorial" else (*args, args[0] - args[1]))]
    if op == "sqrt":
        return [apply(">=", args[0], 0)]
    if op in ("asin", "acos"):
        return [apply(">=", args[0], -1), apply("<=", args[0], 1)]
    if op == "tan":
        return [apply("!=", apply("cos", *args), 0)]
    if op == "div":
        return _nonzero(args[1])
    if op in ("greatest", "least"):
        return [apply("<=", *args)]
    if op != "pow":
        return []
    base, exponent = args
    value = context.box.bounds(exponent).only_value
    if value is None:  # a base of zero needs an exponent that is not negative
        zero_base = apply(">=", apply("if", apply("!=", base, 0), 0, exponent), 0)
        return [zero_base] if is_integer(exponent) else [apply(">=", base, 0), zero_base]
    if value.q == 1:
        return [apply("!=", base, 0)] if value < 0 else []
    return [apply(">" if value < 0 else ">=", base, 0)]


def _nonzero(term: Term) -> list[Term]:
    """Factor by factor, since the factors are often known not to vanish."""
    if term.op == "mul" or (term.op == "pow" and term.args[1].op == "num" and term.args[1].value > 0):
        return list(dict.fromkeys(each for factor in dict.fromkeys(term.args) for each in _nonzero(factor)))
    return [apply("!=", term, 0)]


def implied_by(context: Context, terms: tuple[Term, ...]) -> list[Term]:
    """What follows from terms being defined, and is not yet plain."""
    seen = set[Term]()
    return [
        condition
        for term in terms
        for part in evaluated_parts(term, seen)
        if part.op != "pow" or context.box.bounds(part.args[1]).only_value is not None
        for condition in conditions(part, context)
        if not context.glance(condition)
    ]


def context_of(hypotheses: tuple[Term, ...]) -> Context:
    """The hypotheses, with the facts that follow from their being defined."""
    context = Context(*hypotheses)
    implied = implied_by(context, hypotheses)
    return Context(*implied, *hypotheses) if implied else context


def with_defined(context: Context, *terms: Term) -> Context:
    """A context at all of whose points the terms are known to be defined, with the facts that follow from that."""
    return context.assume(*implied_by(context, terms)).knowing(*terms)
