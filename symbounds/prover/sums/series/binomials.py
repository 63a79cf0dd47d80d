"""Sums of binomial coefficients, from the binomial theorem, which is proved by Pascal's rule."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from symbounds.export.forms import sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.contexts import Context
from symbounds.kernel.indices import in_range
from symbounds.kernel.polynomials import as_term, minus
from symbounds.kernel.terms import ONE, ZERO, Term, apply, bind, body_at, difference, substitute, subterms, variable
from symbounds.prover.problems import by_shape
from symbounds.prover.sums import steps
from symbounds.prover.sums.lemmas import Lemma, i, lemma, m
from symbounds.prover.sums.search import SumSearch
from symbounds.prover.sums.series import moves, ranges

_n, _d, _x = variable("n", integer=True), variable("d", integer=True), variable("x")


def _term(n: Term, k: Term, x: Term = _x) -> Term:
    return apply("binomial", n, k) * x**k


def _row(n: Term, end: Term, x: Term = _x) -> Term:
    return bind("sum", i, _term(n, i, x), ZERO, end)


def _pascal(n: Term, end: Term) -> Term:
    return apply("==", _row(n + 1, end), (_x + 1) * _row(n, end) - _x * _term(n, end))


@lemma(apply(">", _x, 0), apply(">=", _n, 0), shows=apply("==", _row(_n, _n), (_x + 1) ** _n))
def binomial_theorem(draft: Draft) -> None:
    known = apply("==", _row(m, m), (_x + 1) ** m)
    base, step, _ = steps.induct(draft, known, m, ZERO, _n)
    steps.replacing(moves.valued(base, _row(ZERO, ZERO), 1)[0], _row(ZERO, ZERO), ONE)
    first, further, step = steps.induct(step, _pascal(m, _d), _d, ZERO, m)
    for row in (_row(m + 1, ZERO), _row(m, ZERO)):
        first = steps.replacing(moves.valued(first, row, 1)[0], row, ONE)
    for row in (_row(m + 1, _d + 1), _row(m, _d + 1)):
        further = ranges.with_last_term(further, row)
    moves.add_up(further, _pascal(m, _d))
    step = ranges.with_last_term(step, _row(m + 1, m + 1))
    step.close_as(sum_of(difference(_pascal(m, m)), (_x + 1) * difference(known)))


def _power(n: Term, k: Term, *, ordered: bool) -> Term:
    return n**k if ordered else n**k / apply("factorial", k)


def _below_power(*, ordered: bool) -> Lemma:
    shows = apply("<=", apply("binomial", _n, _d), _power(_n, _d, ordered=ordered))

    @lemma(apply(">=", _n, 1), apply("<=", 0, _d), apply("<=", _d, _n), shows=shows)
    def choices_below_power(draft: Draft) -> None:
        claim = substitute(shows, {_d: m})
        fewer, power = claim.args
        spare = m / (m + 1) * power * (_n + 1 if ordered else ONE)
        steps.induct(draft, claim, m, ZERO, _d).step.close_as(sum_of((_n - m) / (m + 1) * (power - fewer), spare))
        for side in draft.children:
            if side.goal.conclusion is apply(">", _n - (m + 1), -1):
                side.close_as(sum_of(_n - _d, _d - (m + 1), ONE))

    return choices_below_power


_BELOW_POWER = {ordered: _below_power(ordered=ordered) for ordered in (True, False)}


class _Row(NamedTuple):
    """A sum whose term at k is weight(k) * binomial(n, k) * x^k."""

    total: Term
    k: Term
    n: Term
    x: Term
    weight: Term


def _rows(draft: Draft) -> Iterator[_Row]:
    k = steps.new_index(draft)
    for total in moves.binders_of(draft.goal.relation, ops=["sum"]):
        term = body_at(total, k)
        for part in (part for part in subterms(term) if part.op == "binomial" and part.args[1] is k):
            normal = in_range(draft.goal.context, k, total.args).algebra.normal
            rest = normal(substitute(term, {part: ONE}))
            growth = {frozenset(p for p in shape if p[0] is not k) for shape in by_shape(rest, k)}
            if len(growth) == 1 and not term.indexed and k not in part.args[0].variables:
                power = as_term({growth.pop(): ONE.value})
                x = as_term(normal(substitute(power, {k: k + 1}) / power))
                if k not in x.variables:
                    yield _Row(total, k, part.args[0], x, as_term(normal(as_term(rest) / power)))


def binomial_sums(search: SumSearch, draft: Draft) -> Iterator[Script]:
    """Sum a whole row of the binomial theorem, times any polynomial; bound a part of one by tilting the whole."""
    for row in _rows(draft):
        low, high = row.total.args
        if high is row.n and low in (ZERO, ONE):
            yield partial(_whole_row, search=search, row=row)
        if row.k not in row.weight.variables and draft.goal.relation.op != "==":
            edge = high if low in (ZERO, ONE) else low
            for tilted in (edge / row.n, edge / (row.n - edge), row.x):
                yield partial(_tilt, search=search, row=row, edge=edge, tilted=tilted)
            for ordered in (
                (True, False) if row.total is draft.goal.relation.args[draft.goal.relation.op[0] == ">"] else ()
            ):
                yield partial(_by_powers, search=search, row=row, ordered=ordered)


def _reduced(context: Context, row: _Row) -> tuple[Term, Term]:
    """A constant c and a polynomial r, for which weight(k) = c + x(n - k)r(k) - k r(k - 1)."""
    k, normal = row.k, context.algebra.normal
    left, found = normal(row.weight), ZERO
    for degree in range(int(max(dict(monomial).get(k, 0) for monomial in left)), 0, -1):
        leading = by_shape(left, k).get(frozenset({(k, degree)}), {})
        part = -as_term(leading) / (row.x + 1) * k ** (degree - 1)
        left = minus(left, normal(row.x * (row.n - k) * part - k * substitute(part, {k: k - 1})))
        found += part
    return as_term(context.algebra.reduced(by_shape(left, k).get(frozenset(), {}))), as_term(normal(found))


def _whole_row(draft: Draft, search: SumSearch, row: _Row) -> None:
    total, k, n, x, weight = row
    constant, polynomial = _reduced(draft.goal.context, row)
    skipped = substitute(weight, {k: ZERO}) if total.args[0] is ONE else ZERO
    edge = x * (n - k) * polynomial * _term(n, k, x)
    claim = apply("==", moves.up_to(total, k), constant * _row(n, k, x) + edge - skipped)
    proving, using = draft.claim(
        apply("==", total, as_term(draft.goal.context.algebra.normal(constant * (x + 1) ** n - skipped)))
    )
    base, step, rest = steps.induct(proving, claim, k, ZERO, n)
    for binder in moves.binders_of(base.goal.relation):
        base, value = moves.valued(base, binder, 1 - int(binder.args[0].value))
        base = steps.replacing(base, binder, value)
    for binder in moves.binders_of(step.goal.relation):
        step = ranges.with_last_term(step, binder)
    moves.add_up(step, claim)
    rest = binomial_theorem.use(rest, n=n, x=x)
    whole = moves.equation_for(rest, _row(n, n, x))
    rest.close_as(sum_of(difference(substitute(claim, {k: n})), constant * difference(whole)))
    search.require(ranges.rewritten(using, total), fully=True)


def _by_powers(draft: Draft, search: SumSearch, row: _Row, *, ordered: bool) -> None:
    """Put n^k for binomial(n, k), or n^k/k! if the choices are not ``ordered``."""
    total, k, n, *_ = row
    power = _power(n, k, ordered=ordered)
    known = apply(
        "<=", total, bind("sum", k, substitute(body_at(total, k), {apply("binomial", n, k): power}), *total.args)
    )
    pointwise, using = steps.summed(draft, known, total.args, k)
    search.require(moves.by_bound(using, known), fully=True)
    weight = substitute(body_at(total, k), {apply("binomial", n, k): ONE})
    pointwise = _BELOW_POWER[ordered].use(pointwise, n=n, d=k).have(apply(">=", weight, 0))
    pointwise.close_as(weight * (power - apply("binomial", n, k)))


def _tilt(draft: Draft, search: SumSearch, row: _Row, edge: Term, tilted: Term) -> None:
    """Chernoff's argument: with ``tilted`` put for x, the terms on one side of the edge only grow."""
    total, k, n, x, weight = row
    scale = weight if tilted is x else weight * (x / tilted) ** edge
    bound = apply("<=", total, scale * (tilted + 1) ** n)
    draft = draft.have(apply(">", tilted, 0))
    proving, using = draft.claim(bound)
    moves.settle_alone(search, moves.by_bound(using, bound))
    whole = _row(n, n, tilted)
    part = bind("sum", k, _term(n, k, tilted), *total.args)
    pointwise, proving = steps.summed(proving, apply("<=", total, scale * part), total.args, k)
    if tilted is not x:
        pointwise.have(apply("<=", (k - edge) * apply("log", x / tilted), 0)).close_as(
            scale * _term(n, k, tilted) * (ONE - apply("exp", (k - edge) * apply("log", x / tilted)))
        )
    proving = ranges.part_below_sum.use_on(proving, whole, first=total.args[0], last=total.args[1])
    binomial_theorem.use(proving, n=n, x=tilted).close_as(
        sum_of(scale * part - total, scale * (whole - part), scale * ((tilted + 1) ** n - whole))
    )
