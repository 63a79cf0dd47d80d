"""Sum what a hypothesis says of each index: a recurrence telescopes, and a bound on each term bounds the sum."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from symbounds.export.forms import slack
from symbounds.export.tree import Draft, Script
from symbounds.kernel.algebra import Algebra
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.polynomials import as_term, monomial_term
from symbounds.kernel.terms import ZERO, Term, apply, bind, body_at, substitute
from symbounds.prover.problems import by_shape
from symbounds.prover.sums import steps
from symbounds.prover.sums.abstraction import atoms_of
from symbounds.prover.sums.search import SumSearch
from symbounds.prover.sums.series import moves, ranges
from symbounds.prover.sums.series.antidifferences import antiderivative
from symbounds.prover.sums.series.telescoping import Comparison, telescoped


def _rules(draft: Draft, k: Term) -> list[Term]:
    """What the hypotheses say at an index."""
    rules = [instance_of(known, k) for known in draft.goal.context.hypotheses if universal_range(known)]
    return [rule for rule in rules if universal_range(rule) is None and rule.op != "!="]


def potential(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """A rule such as g[k] <= a[k] - q*a[k + 1] makes a multiple of a[k + 1] a potential for a sum of g or of a."""
    k, relation = steps.new_index(draft), draft.goal.relation
    for rule in _rules(draft, k):
        for total in moves.binders_of(relation, ops=["sum"]):
            for own, rest in _potentials(draft.goal.context.algebra, slack(rule), body_at(total, k), k):
                comparison = Comparison(total, _bound_needed(relation, total), own, k)
                for last_apart in (False, True):
                    yield partial(_by_potential, search=search, comparison=comparison, rest=rest, last_apart=last_apart)


def _bound_needed(relation: Term, total: Term) -> str:
    is_left = total in atoms_of(relation.args[0])
    return "==" if relation.op == "==" else "<=" if is_left == (relation.op[0] == "<") else ">="


def _potentials(algebra: Algebra, margin: Term, term: Term, k: Term) -> Iterator[tuple[Term, Term]]:
    """G and a rest, such that the term is G(k) - G(k - 1) + rest, but for a multiple of a rule's margin."""

    def earlier(part: Term, by: int = 1) -> Term:
        return substitute(part, {k: moves.shifted(k, -by)})

    entries = {moves.tidy(atom) for atom in atoms_of(margin) if atom.op == "at" and k in atom.variables}
    newest = {entry for entry in entries if moves.tidy(earlier(entry)) in entries}
    ahead = as_term({m: w for m, w in algebra.normal(margin).items() if newest & set(atoms_of(monomial_term(m)))})
    level = margin - ahead + earlier(ahead)
    shapes = by_shape(algebra.normal(level), k)
    for back in (0, 1) if newest else ():
        for shape, weight in by_shape(algebra.normal(earlier(term, back)), k).items():
            if shape in shapes and monomial_term(shape).indexed:
                rate = as_term(weight) / as_term(shapes[shape])
                parts = (-rate * ahead, earlier(term, back) - rate * level)
                own, rest = (earlier(as_term(algebra.reduced(algebra.normal(part))), -back) for part in parts)
                yield own, rest
                break


def _by_potential(draft: Draft, search: SumSearch, comparison: Comparison, rest: Term, *, last_apart: bool) -> None:
    """With ``last_apart`` the last term is kept, for a rule that stops one index short of the sum."""
    total, k = comparison.total, comparison.k
    if last_apart:
        draft, total = ranges.with_last_term(draft, total), moves.unrolled(total).args[0]
    if k not in rest.variables:
        own = comparison.potential if rest is ZERO else comparison.potential + k * rest
        draft, known = telescoped(search, draft, comparison._replace(total=total, potential=own))
        moves.settle_alone(search, moves.by_bound(draft, known))
        return
    reduced, others = (bind("sum", k, term, *total.args) for term in (body_at(total, k) - rest, rest))
    draft, known = telescoped(search, draft, comparison._replace(total=reduced))
    proving, using = draft.claim(bound := apply(known.op, total, others + known.args[1]))
    parted = apply("==", total, reduced + others)
    moves.add_up(steps.summed(proving, parted, total.args)[1], parted, known)
    goal = moves.by_bound(using, bound)
    moves.settle_alone(search, steps.termwise(goal, total.args))


def partial_sums(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """With A the partial sums of a, compare the sum of a[k]*g(A[k]) with the integral of g."""
    relation, k = draft.goal.relation, steps.new_index(draft)
    x = steps.new_index(draft, k)
    for total in moves.binders_of(relation, ops=["sum"]) if relation.op != "==" else ():
        term, (low, high) = body_at(total, k), total.args
        for inner in (inner for inner in moves.binders_of(term, ops=["sum"]) if inner.args == (low, k)):
            positive = draft.goal.context.assume(apply(">", x, 0)).algebra
            density = as_term(positive.normal(substitute(term, {inner: x}) / body_at(inner, k)))
            integral = None if k in density.variables else antiderivative(positive, density, x)
            if integral is None:
                continue
            first = body_at(inner, low)
            exact = substitute(term, {inner: first, k: low}) - substitute(integral, {x: first})
            for start in (-substitute(integral, {x: ZERO}), exact):
                bound = substitute(integral, {x: moves.up_to(inner, high)}) + start
                known = apply(_bound_needed(relation, total), total, bound)
                if search.depth == 1:
                    yield partial(_by_stronger, search=search, known=known)


def _by_stronger(draft: Draft, search: SumSearch, known: Term) -> None:
    proving, using = draft.claim(known)
    for side in draft.children[:-2]:
        search.require(side)
    moves.settle_alone(search, moves.by_bound(using, known))
    search.require(proving, fully=True)


def bounded_terms(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Put for the entries in a sum the bounds that the hypotheses give them, which leaves a series of numbers."""
    relation, k = draft.goal.relation, steps.new_index(draft)
    totals = [total for total in moves.binders_of(relation, ops=["sum"]) if moves.has_tables(total)]
    if len(totals) != 1 or totals[0] not in relation.args or totals[0].nesting > 1 or relation.op == "==":
        return
    (total,) = totals
    term, op = body_at(total, k), "<=" if (relation.args[0] is total) == (relation.op[0] == "<") else ">="
    bounds = [(side, other) for rule in _rules(draft, k) for side, other in (rule.args, rule.args[::-1])]
    for side, bound in bounds:
        plainer = substitute(term, {side: bound})
        if side.indexed and not plainer.indexed and k in plainer.variables:
            yield partial(_by_bound, search=search, known=apply(op, total, bind("sum", k, plainer, *total.args)))


def _by_bound(draft: Draft, search: SumSearch, known: Term) -> None:
    pointwise, using = steps.summed(draft, known, known.args[0].args)
    search.require(pointwise)
    search.require(moves.by_bound(using, known), fully=True)
