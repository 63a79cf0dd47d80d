"""Products as sums of logarithms."""

from __future__ import annotations

from collections.abc import Iterator

from symbounds.export.tree import Draft, Script
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import RELATIONS, Term, apply, bind, body_at, difference, fresh_index, variable
from symbounds.prover.sums import routine, steps
from symbounds.prover.sums.abstraction import plain
from symbounds.prover.sums.lemmas import Lemma, lemma
from symbounds.prover.sums.search import SumSearch
from symbounds.prover.sums.series import moves, ranges

_u, _v = variable("u"), variable("v")


def _from_logarithms(op: str) -> Lemma:
    known = apply(op, apply("log", _u), apply("log", _v))

    @lemma(apply(">", _u, 0), apply(">", _v, 0), known, shows=apply(op, _u, _v))
    def exponentiate(draft: Draft) -> None:
        draft.apply(Step("identity", (_v * (apply("exp", difference(known)) - 1),)))

    return exponentiate


_FROM_LOGARITHMS = {op: _from_logarithms(op) for op in RELATIONS}


def logarithms(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Write products of positive terms as exponentials, and compare the logarithms of the two sides."""
    goal = draft.goal

    def script(root: Draft) -> None:
        for product in products:
            if routine.term_sign(search, root, product) != ">":
                root = _without_zero_factor(search, root, product)
            root = ranges.rewritten(ranges.product_by_logarithms.use_on(root, product), product)
        root = routine.with_signs(search, root, root.goal.relation)
        for known in plain(root.goal.context.hypotheses)[len(plain(goal.context.hypotheses)) :]:
            if _has_exponential_sum(known) and not moves.binders_of(known, ops=["prod"]):
                root = search.extend(root, lambda d, known=known: d.have(_in_logarithms(d, known)))  # type: ignore[misc]
        relation = root.goal.relation
        if any(_has_exponential_sum(side) for side in relation.args):
            root = _by_logarithms(search, root)
        search.require(root, fully=True)

    products = moves.binders_of(goal.relation, *plain(goal.context.hypotheses), ops=["prod"])
    products = [
        p
        for p in products
        if not any(h.op == "==" and h.args[0] is p and _has_exponential_sum(h) for h in goal.context.hypotheses)
    ]
    if products:
        yield script


def _has_exponential_sum(term: Term) -> bool:
    if term.op == "exp" and term.args[0].op == "sum":
        return True
    return term.indexed and term.op != "log" and term.body is None and any(map(_has_exponential_sum, term.args))


def _in_logarithms(draft: Draft, relation: Term) -> Term:
    normal = draft.goal.context.algebra.normal
    return apply(relation.op, *(as_term(normal(apply("log", side))) for side in relation.args))


def _by_logarithms(search: SumSearch, draft: Draft) -> Draft:
    """The goal between the logarithms of its sides. Where a side is not positive, routine must settle it."""
    for side in draft.goal.relation.args:
        positive = apply(">", side, 0)
        if not draft.goal.context.shows(positive):
            known = search.extend(draft, lambda root, positive=positive: root.have(positive))  # type: ignore[misc]
            draft = draft.split(positive)[0] if known is draft else known
    relation = _in_logarithms(draft, draft.goal.relation)
    proving, using = draft.claim(relation)
    _FROM_LOGARITHMS[relation.op].use(using, u=draft.goal.relation.args[0], v=draft.goal.relation.args[1])
    return proving


def _without_zero_factor(search: SumSearch, draft: Draft, product: Term) -> Draft:
    """Settle the case that the least factor is 0, and go on with them all positive."""
    k = steps.new_index(draft)
    least = bind("least", k, body_at(product, k), *product.args)
    zero, positive = steps.extreme(draft, least, k).split(apply("<=", body_at(product, k), 0))
    search.require(ranges.rewritten(ranges.zero_factor.use_on(zero, product, k=k), product))
    return positive


def exponential_bound(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """A product of terms 1 + x is at most exp(Σx), and at least 1 + Σx if the x have one sign."""
    relation = draft.goal.relation
    products = moves.binders_of(relation, ops=["prod"])
    if len(products) != 1 or relation.op == "==" or products[0] not in relation.args:
        return
    (product,) = products
    k = fresh_index(product)
    excess = bind("sum", k, moves.tidy(body_at(product, k) - 1), *product.args)
    (other,) = (side for side in relation.args if side is not product)
    is_below = (relation.args[0] is product) == (relation.op[0] == "<")
    strictly = "<" if relation.op in "<>" else "<="
    if is_below:
        links = apply("<=", product, apply("exp", excess)), apply(strictly, excess, apply("log", other))
    else:
        links = apply(">=", product, excess + 1), apply(strictly, other, excess + 1)

    def script(root: Draft) -> None:
        for link in reversed(links):
            proving, root = root.claim(link)
            search.require(proving, fully=True)

    if relation not in links and excess not in moves.binders_of(other):
        yield script
