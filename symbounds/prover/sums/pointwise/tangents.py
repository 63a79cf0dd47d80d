"""Close a scalar goal by tangents to the logarithm: weighted AM–GM, and its kin with logarithms and exponentials."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import partial
from typing import TYPE_CHECKING

from symbounds.export.forms import product_of, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.contexts import Context
from symbounds.kernel.polynomials import UNIT, Monomial, merged, monomial_term, product_term
from symbounds.kernel.terms import ONE, ZERO, Statement, Term, apply, variable
from symbounds.prover.scalar import Stuck
from symbounds.prover.sums import steps
from symbounds.prover.sums.pointwise.forms import factored, grouped, plainest, solution

if TYPE_CHECKING:
    from symbounds.prover.sums.search import SumSearch

_y = variable("y")
_BELOW_TANGENT = Statement((apply(">", _y, 0),), (apply("<=", apply("log", _y), _y - 1),))
_MAX_MONOMIALS = 8


def scripts(search: SumSearch, draft: Draft, entries: Collection[Term]) -> Iterator[Script]:
    """Divide by one monomial, and bound each positive term c·y below by θ·(1 + log(c·y/θ)), so that the logs cancel."""
    context = draft.goal.context
    groups = grouped(context.algebra.normal(slack(draft.goal.relation)), entries)
    bases = dict.fromkeys(frozenset(pair for pair in monomial if pair[0].op != "log") for monomial in groups)
    for base in bases if len(groups) <= _MAX_MONOMIALS else ():
        if _is_positive(monomial_term(base), context):
            inverse = [(atom, -exponent) for atom, exponent in base]
            divided = {frozenset(merged(monomial, inverse).items()): c for monomial, c in groups.items()}
            if shares := _shares(divided, entries, context):
                yield partial(_by_tangents, search=search, base=_apart(base), shares=shares)


def _is_positive(term: Term, context: Context) -> bool:
    return context.box.bounds(term).signs == {1}


def _shares(groups: dict[Monomial, Term], entries: Collection[Term], context: Context) -> dict[Term, Term]:
    """The θ of each term that is to be bounded."""
    logs = {
        monomial: grouped(context.algebra.normal(apply("log", monomial_term(monomial))), entries)
        for monomial in groups
        if monomial and _is_positive(monomial_term(monomial), context) and all(a.op != "log" for a, _ in monomial)
    }
    features = dict.fromkeys(feature for log in logs.values() for feature in log if feature)
    curved = [monomial for monomial in logs if monomial not in features]
    if not curved or any(monomial and monomial not in curved and monomial not in features for monomial in groups):
        return {}
    equations = [[*(logs[m].get(feature, ZERO) for m in curved), -groups.get(feature, ZERO)] for feature in features]
    found = solution([*equations, [*(ONE for _ in curved), -groups.get(UNIT, ZERO)]], context)
    if found is None or any(1 not in context.algebra.signs(t) for t in (*found, *(groups[m] for m in curved))):
        return {}
    return {
        factored(groups[m], context) * _apart(m): factored(share, context)
        for m, share in zip(curved, found, strict=True)
    }


def _apart(monomial: Monomial) -> Term:
    """A product whose exponentials are not joined: their exponents might then get another normal form."""
    return product_of(*(product_term({atom: e}) for atom, e in sorted(monomial, key=lambda pair: pair[0].order)))


def _ratio(term: Term, share: Term, context: Context) -> Term:
    short = plainest(term / share, context)
    return short if context.algebra.is_zero(context.algebra.normal(short * share - term)) else term / share


def _by_tangents(draft: Draft, search: SumSearch, base: Term, shares: dict[Term, Term]) -> None:
    context, proof = draft.goal.context, search.scalar_proof(_BELOW_TANGENT)
    ratios = {_ratio(term, share, context): share for term, share in shares.items()}
    parts = [share * slack(apply("<=", apply("log", ratio), ratio - 1)) for ratio, share in ratios.items()]
    rest = plainest(slack(draft.goal.relation) / base - apply("add", *parts, 0), context)
    if proof is None:
        raise Stuck(draft.goal)
    draft = draft.have(*(apply(">", share, 0) for share in shares.values()))
    for ratio in ratios:
        draft = steps.use(draft, _BELOW_TANGENT, proof, {_y: ratio})
    if rest is not ZERO or draft.goal.relation.op in ("<", ">"):
        draft = draft.have(apply(">" if draft.goal.relation.op in ("<", ">") else ">=", rest, 0))
        parts.append(rest)
    draft.close_as(base * sum_of(*parts))
