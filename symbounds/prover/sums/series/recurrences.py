"""Sum what a hypothesis says of each index: a recurrence telescopes, and a bound on each term bounds the sum."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from symbounds.export.forms import slack
from symbounds.export.tree import Draft, Script
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.polynomials import as_term, monomial_term
from symbounds.kernel.terms import ZERO, Term, apply, bind, body_at, substitute
from symbounds.prover.sums import steps
from symbounds.prover.sums.abstraction import atoms_of
from symbounds.prover.sums.search import SumSearch
from symbounds.prover.sums.series import moves
from symbounds.prover.sums.series.antidifferences import by_shape
from symbounds.prover.sums.series.telescoping import Comparison, telescoped


def _rules(draft: Draft, k: Term) -> list[Term]:
    """What the hypotheses say at an index."""
    rules = [instance_of(known, k) for known in draft.goal.context.hypotheses if universal_range(known)]
    return [rule for rule in rules if universal_range(rule) is None and rule.op != "!="]


def potential(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """A rule such as g[k] <= a[k] - q*a[k + 1] makes a multiple of a[k + 1] a potential for a sum of g or of a."""
    k, algebra = steps.new_index(draft), draft.goal.context.algebra
    for rule in _rules(draft, k):
        entries = [atom for atom in atoms_of(rule) if atom.op == "at" and k in atom.variables]
        spellings = {moves.tidy(entry) for entry in entries}
        later = [entry for entry in entries if moves.tidy(substitute(entry, {k: k - 1})) in spellings]
        if not later:
            continue
        newest = {moves.tidy(entry) for entry in later}
        margin = algebra.normal(slack(rule))
        ahead = as_term({m: w for m, w in margin.items() if newest & set(atoms_of(monomial_term(m)))})
        level = by_shape(algebra.normal(slack(rule) - ahead + substitute(ahead, {k: k - 1})), k)
        for total in moves.binders_of(draft.goal.relation, ops=["sum"]):
            term = body_at(total, k)
            for back in (0, 1):
                for shape, weight in by_shape(algebra.normal(substitute(term, {k: k - back})), k).items():
                    if shape in level and monomial_term(shape).indexed:
                        # The term is this multiple of the rule's margin, but for a difference and what is left over.
                        rate = as_term(algebra.normal(as_term(weight) / as_term(level[shape])))
                        rest = substitute(term, {k: k - back}) - rate * (
                            slack(rule) - ahead + substitute(ahead, {k: k - 1})
                        )
                        shift = {k: k + back} if back else {}
                        own, rest = (substitute(as_term(algebra.normal(t)), shift) for t in (-rate * ahead, rest))
                        yield partial(_by_potential, search=search, total=total, k=k, own=own, rest=rest)
                        break


def _by_potential(draft: Draft, search: SumSearch, total: Term, k: Term, own: Term, rest: Term) -> None:
    """Term k is at most (or least) rest + own(k) - own(k - 1)."""
    is_constant = k not in rest.variables
    others = [] if is_constant else [bind("sum", k, rest, *total.args)]
    combined = total if is_constant else bind("sum", k, body_at(total, k) - rest, *total.args)
    for op in ("<=", ">=", "==")[2 if draft.goal.relation.op == "==" else 0 :]:
        for last_apart in (False, True):

            def script(root: Draft, op: str = op, last_apart: bool = last_apart) -> None:
                whole = combined
                for other in others:
                    _, root = steps.summed(root, apply("==", total, combined + other), total.args)
                if last_apart:
                    root = steps.unroll(root, whole)
                    whole = moves.unrolled(whole).args[0]
                root, known = telescoped(search, root, Comparison(whole, op, own + k * rest if is_constant and rest is not ZERO else own, k))
                if others or last_apart:
                    search.require(root, fully=bool(others))
                else:
                    moves.settle_alone(search, moves.by_bound(root, known))

            if search.attempt(draft, script):
                return
    search.require(draft)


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
