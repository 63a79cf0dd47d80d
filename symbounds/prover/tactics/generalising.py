"""Tactics that give a subterm a name of its own."""

from collections.abc import Iterator
from functools import partial

from symbounds.export.forms import slack
from symbounds.export.tree import Draft, Script
from symbounds.kernel.contexts import Context
from symbounds.kernel.polynomials import as_term, atoms
from symbounds.kernel.terms import (
    RELATIONS,
    Statement,
    Term,
    substitute,
    subterms,
)
from symbounds.prover.problems import Problem, is_algebraic, sampled, variables_of
from symbounds.prover.tactics.restating import irredundant, ranges
from symbounds.sampling.roots import roots


def abstract(problem: Problem) -> Iterator[Script]:
    """Name a subterm that holds every occurrence of some variable, and keep only its range."""
    parts = [part for part in subterms(problem.relation) if part.args and part.variables and part.op not in RELATIONS]
    options: list[tuple[int, int, int, Term, Term, Term]] = []
    for part in parts:
        name = problem.draft.fresh("u")
        general = substitute(problem.relation, {part: name})
        gone = problem.relation.variables - general.variables
        if gone and general.size > 3 and (len(gone) > 1 or part.op not in ("add", "neg", "mul")):
            options.append((len(general.variables), general.size, len(options), part, name, general))
    for *_, part, name, general in sorted(options)[:3]:
        known = (*ranges(problem, [part, *variables_of([general])]), *problem.given)
        hypotheses = [h for h in (substitute(h, {part: name}) for h in known) if h.variables <= general.variables]
        if sampled(tuple(hypotheses), variables_of([general])).allows(general):
            statement = Statement(irredundant(hypotheses), (general,))
            yield partial(Draft.follow_from, statement=statement, values={name: part})


def change_variable(problem: Problem) -> Iterator[Script]:
    """Make a ratio, a product or a function of variables a variable, where that leaves fewer inside functions."""
    name = problem.draft.fresh("u")
    before = _variable_count(problem.context, problem.relation)
    parts = (part for part in subterms(problem.relation) if part.args and part.variables and part.op not in RELATIONS)
    for part in [part for part in parts if part.size <= 24][:24]:
        for x in variables_of([part]):
            problem.check_time()
            for value in roots(part - name, x)[:1] if x.op == "real" else ():
                if not problem.algebra.is_zero(problem.normal(substitute(value, {name: part}) - x)):
                    continue
                own = [substitute(h, {part: name}) for h in ranges(problem, [part])]
                *hypotheses, general = (
                    substitute(substitute(r, {part: name}), {x: value}) for r in (*problem.given, problem.relation)
                )
                if not is_algebraic(problem.term) and _variable_count(Context(*own, *hypotheses), general) < before:
                    statement = Statement(irredundant([*own, *hypotheses]), (general,))
                    yield partial(Draft.follow_from, statement=statement, values={name: part})


def _variable_count(context: Context, relation: Term) -> int:
    """How many variables stand inside functions or under roots, in the factors whose sign is open."""
    factors = context.algebra.factor(context.algebra.normal(slack(relation)))[1]
    polys = [context.algebra.normal(atom) for atom in factors if len(context.box.bounds(atom).signs) > 1]
    inside = {x for poly in polys for atom in atoms(poly) if atom.args for x in atom.variables}
    return len(inside) + len(variables_of(map(as_term, polys)))
