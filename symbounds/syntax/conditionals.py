"""Terms defined by cases, built from the kernel's two-way ``if``."""

from __future__ import annotations

from collections.abc import Sequence

from symbounds.kernel.terms import ONE, ZERO, Term, apply, negation

# The value of a definition by cases where none of its cases applies.
NO_VALUE = ZERO / ZERO

Case = tuple[Sequence[Term], Term]  # relations that must all hold, and the value there


def by_cases(cases: Sequence[Case]) -> Term:
    """The value of the first case whose relations all hold.

    >>> from symbounds.kernel.terms import variable
    >>> x = variable("x")
    >>> by_cases([([apply("<", x, 0)], -x), ([apply(">=", x, 0)], x)])
    if(x < 0, neg(x), x)
    """
    excluded: set[Term] = set()  # relations known to hold once the earlier cases have failed
    remaining = []
    for relations, value in cases:
        open_relations = [relation for relation in relations if relation not in excluded]
        remaining.append((open_relations, value))
        if len(open_relations) == 1:
            opposite = negation(open_relations[0])
            excluded |= {opposite, mirrored(opposite)}
    result = NO_VALUE
    for open_relations, value in reversed(remaining):
        for relation in reversed(open_relations):
            value = apply("if", relation, value, result)
        result = value
    return result


def indicator(relations: Sequence[Term]) -> Term:
    return by_cases([(relations, ONE), ((), ZERO)])


def is_indicator(term: Term) -> bool:
    return term.op == "if" and term.args[1] is ONE and term.args[2] is ZERO


def mirrored(relation: Term) -> Term:
    """The same relation with its sides swapped."""
    return apply(relation.op.translate(str.maketrans("<>", "><")), *reversed(relation.args))


def chained(relations: Sequence[Term]) -> list[list[Term]]:
    """The relations in runs that can be written as chains, as 0 < p and p < 1 can."""
    chains: list[list[Term]] = []
    for relation in relations:
        earlier = chains[-1][-1] if chains else None
        if earlier is not None and earlier.args[1] is relation.args[0] and earlier.op[0] == relation.op[0] in "<>":
            chains[-1].append(relation)
        else:
            chains.append([relation])
    return chains


def integrality(term: Term) -> Term:
    """The relation that says that a term is an integer."""
    return apply("==", term, apply("floor", term))


def integer_subject(relation: Term) -> Term | None:
    """The term that a relation says is an integer, if that is what it says."""
    left, right = relation.args
    return left if relation.op == "==" and right.op == "floor" and right.args[0] is left else None
