"""Guesses at the values that a statement says exist."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, product

from symbounds.export.tree import Draft, Script
from symbounds.kernel.rules import Goal, Step
from symbounds.kernel.terms import Statement, Term, apply, difference, is_integer, number, substitute
from symbounds.prover.problems import sampled, variables_of
from symbounds.sampling.roots import roots

_MAX_GUESSES = 400


def guess_witnesses(goal: Goal) -> Iterator[Script]:
    """Values at which a conclusion is just met, and plain ones, that pass at sample points."""
    statement = goal.conclusion
    if not isinstance(statement, Statement):
        return
    hypotheses = goal.context.hypotheses
    free = tuple(x for x in variables_of((*hypotheses, *statement.conclusions)) if x not in statement.exists)
    evidence = sampled(hypotheses, free)
    for values in islice(product(*(_guesses(statement, x, free) for x in statement.exists)), _MAX_GUESSES):
        claims = [substitute(c, dict(zip(statement.exists, values, strict=True))) for c in statement.conclusions]
        if all(evidence.allows(claim) and evidence.is_defined(difference(claim)) for claim in claims):
            yield partial(Draft.apply, step=Step("witness", values))


def _guesses(statement: Statement, x: Term, free: tuple[Term, ...]) -> list[Term]:
    edges = [root for c in statement.conclusions for root in roots(difference(c), x) if root.variables <= set(free)]
    middles = [(a + b) / 2 for place, a in enumerate(edges) for b in edges[:place]]
    found = [*edges, *map(number, (0, 1, 2)), *free, *middles, *(edge + shift for edge in edges for shift in (1, -1))]
    if x.op == "int":
        rounded = (value if is_integer(value) else apply(op, value) for value in found for op in ("ceil", "floor"))
        return list(dict.fromkeys(rounded))
    return list(dict.fromkeys(found))
