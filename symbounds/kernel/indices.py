"""Ranges of an index, and "for all i", which is a relation like any other: the number of failures is 0."""

from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import with_defined
from symbounds.kernel.terms import ONE, ZERO, Term, apply, bind, body_at


def for_all(index: Term, relation: Term, low: Term, high: Term) -> Term:
    """That a relation is defined and true at every index from low to high."""
    return apply("==", bind("sum", index, apply("if", relation, ZERO, ONE), low, high), ZERO)


def universal_range(relation: Term) -> tuple[Term, ...] | None:
    """The ends of the range, if the relation is one that ``for_all`` builds."""
    if relation.op != "==" or relation.args[1] is not ZERO or relation.args[0].op != "sum":
        return None
    body = relation.args[0].body
    return relation.args[0].args if body is not None and body.op == "if" and body.args[1:] == (ZERO, ONE) else None


def instance_of(universal: Term, index: Term) -> Term:
    """What a relation built by ``for_all`` says at an index."""
    return body_at(universal.args[0], index).args[0]


def in_range(context: Context, index: Term, ends: tuple[Term, ...]) -> Context:
    """The points at which an integer lies between the ends, with what the hypotheses say of all that range."""
    bounds = [apply("<=", low, high) for low, high in ((ends[0], index), (index, ends[1])) if low is not high]
    instances = [instance_of(known, index) for known in context.hypotheses if universal_range(known) == ends]
    return with_defined(context.assume(*bounds, *instances), *instances)
