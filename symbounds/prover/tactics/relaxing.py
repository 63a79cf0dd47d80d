"""Tactics that replace a function by a simpler bound on it."""

from collections.abc import Iterator
from functools import partial

from symbounds.export.forms import sign_fact, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import Term, apply, substitute
from symbounds.prover.problems import Problem, by_power

_GAMMA_NAMES = ("loggamma", "digamma", "trigamma")
_CUTS = (1, 2, 4, 8, 16)


def stirling(problem: Problem) -> Iterator[Script]:
    """Replace log Γ and its derivatives by Stirling's series, which bound them from either side."""
    weights = _gamma_weights(problem)
    rests = []
    for length, shift in ((0, 0), (2, 0), (0, 1), (2, 1), (2, 2)) if weights else ():
        steps, parts = [], []
        for atom, weight in weights.items():
            order = 0 if atom.op == "loggamma" else int(atom.args[0].value) + 1
            side = problem.direction(weight)
            name = f"{_GAMMA_NAMES[order]}-{length + (order + (side < 0)) % 2}"
            argument = atom.args[-1] + shift if shift else atom.args[-1]
            gap = slack(substitute(AXIOMS[name].conclusions[0], {AXIOMS[name].variables[0]: argument}))
            steps.append(Step("axiom", (argument,), name))
            parts.append((weight if side > 0 else -weight, gap))
        rest = as_term(problem.normal(problem.term - apply("add", *(w * gap for w, gap in parts), 0)))
        rests.append(rest)
        if problem.evidence.allows(sign_fact(rest)):
            yield partial(_relax, steps=steps, parts=parts, rest=rest)
    yield from _far_enough(problem, rests[:2])


def _gamma_weights(problem: Problem) -> dict[Term, Term]:
    weights = {}
    for atom in problem.atoms:
        if atom.op == "loggamma" or (atom.op == "polygamma" and atom.args[0].value <= 1):
            groups = by_power(problem.poly, atom)
            if not groups.keys() <= {0, 1} or not problem.direction(as_term(groups[1])):
                return {}
            weights[atom] = as_term(groups[1])
    return weights


def _far_enough(problem: Problem, rests: list[Term]) -> Iterator[Script]:
    """Split off the small arguments, for which the series is not close enough."""
    for cut in _CUTS if rests and problem.is_univariate else ():
        beyond = apply(">", problem.variables[0], cut)
        far = problem.evidence.where(beyond)
        if 0 < len(far.points) < len(problem.evidence.points) and any(far.direction(rest) > 0 for rest in rests):
            yield partial(Draft.split, relation=beyond)
            return


def _relax(draft: Draft, steps: list[Step], parts: list[tuple[Term, Term]], rest: Term) -> None:
    draft = draft.have(*(sign_fact(weight) for weight, _ in parts), sign_fact(rest))
    for step in steps:
        draft = draft.apply(step, adds_given=False)[-1]
    draft.close_as(sum_of(rest, *(weight * gap for weight, gap in parts)))
