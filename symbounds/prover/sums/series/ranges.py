"""Lemmas that cut a range or move it, and that turn a product into a sum. Each is proved by induction."""

from __future__ import annotations

from collections.abc import Callable

from symbounds.export.tree import Draft
from symbounds.kernel.terms import Term, apply, bind, body_at, rewrite, variable, with_args
from symbounds.prover.sums import steps
from symbounds.prover.sums.lemmas import Lemma, a, at, each, first, high, i, j, k, last, lemma, low, m, total
from symbounds.prover.sums.series import moves
from symbounds.syntax.indices import JOINED_BY, NEUTRAL

by = variable("by", integer=True)


def _over(op: str, index: Term, first: Term, last: Term) -> Term:
    """a at an index that depends on i, over a range of i."""
    return bind(op, i, at(a, index), first, last)


def _by_induction(draft: Draft, claim: Callable[[Term], Term], start: Term) -> None:
    """Induct on the upper end, where each binder that ends at m gains one term, or starts out empty."""
    base, step, _ = steps.induct(draft, claim(m), m, start, high)
    for binder in moves.binders_of(claim(start)):
        if moves.distance(*binder.args) == -1:
            base = steps.unroll(base, binder, empty=True)
    for binder in moves.binders_of(claim(m + 1)):
        if m in binder.args[1].variables:
            step = steps.unroll(step, binder)


def _cut(op: str) -> Lemma:
    def claim(end: Term) -> Term:
        return apply("==", total(end, op), apply(JOINED_BY[op], total(k, op), _over(op, i, k + 1, end)))

    @lemma(apply("<=", low - 1, k), apply("<=", k, high), shows=claim(high))
    def cut(draft: Draft) -> None:
        _by_induction(draft, claim, k)

    return cut


def _shift(op: str) -> Lemma:
    def claim(end: Term) -> Term:
        return apply("==", total(end, op), _over(op, i - by, low + by, end + by))

    @lemma(apply("<=", low - 1, high), shows=claim(high))
    def shift(draft: Draft) -> None:
        _by_induction(draft, claim, low - 1)

    return shift


CUT = {op: _cut(op) for op in ("sum", "prod")}
SHIFT = {op: _shift(op) for op in ("sum", "prod")}


def _mirrored(end: Term) -> Term:
    return _over("sum", low + high - i, low, end)


@lemma(apply("<=", low - 1, high), shows=apply("==", total(high), _mirrored(high)))
def reverse(draft: Draft) -> None:
    claim = apply("==", total(high), _mirrored(m) + total(low + high - m - 1))
    base, step, rest = steps.induct(draft, claim, m, low - 1, high)
    steps.unroll(base, _mirrored(low - 1), empty=True)
    steps.unroll(steps.unroll(step, _mirrored(m + 1)), total(low + high - m - 1))
    steps.unroll(rest, total(low + high - high - 1), empty=True)


def _logs(end: Term) -> Term:
    return apply("==", total(end, "prod"), apply("exp", bind("sum", i, apply("log", at(a, i)), low, end)))


@lemma(each(">"), shows=_logs(high))
def product_by_logarithms(draft: Draft) -> None:
    empty, some = draft.split(apply("<", high, low))
    for binder in moves.binders_of(_logs(high)):
        empty = steps.replacing(steps.unroll(empty, binder, empty=True), binder, NEUTRAL[binder.op])
    _by_induction(some, _logs, low - 1)


@lemma(apply("<=", low, k), apply("<=", k, high), apply("==", at(a, k), 0), shows=apply("==", total(high, "prod"), 0))
def zero_factor(draft: Draft) -> None:
    base, step, _ = steps.induct(draft, apply("==", total(m, "prod"), 0), m, k, high)
    steps.unroll(base, total(k, "prod"))
    steps.unroll(step, total(m + 1, "prod"))


_part = _over("sum", i, first, last)


@lemma(each(">="), apply("<=", low, first), apply("<=", last, high), shows=apply("<=", _part, total(high)))
def part_below_sum(draft: Draft) -> None:
    empty, some = draft.split(apply("<", last, first))
    steps.unroll(empty, _part, empty=True)
    some = CUT["sum"].use_on(CUT["sum"].use_on(some, total(high), k=last), total(last), k=first - 1)
    for outside in (total(first - 1), _over("sum", i, last + 1, high)):
        _, some = steps.summed(some, apply(">=", outside, 0), outside.args)


def _last_of(op: str) -> Lemma:
    whole, rest = total(high, op), total(high - 1, op)

    @lemma(apply("<", low, high), shows=apply("==", whole, apply(JOINED_BY[op], rest, at(a, high))))
    def last_of_extremum(draft: Draft) -> None:
        draft = steps.extreme(steps.extreme(draft, rest, j), whole, k)
        steps.replacing(draft.split(apply("<", k, high))[1], k, high)

    return last_of_extremum


def _only_of(op: str) -> Lemma:
    @lemma(shows=apply("==", total(low, op), at(a, low)))
    def only_of_extremum(draft: Draft) -> None:
        steps.replacing(steps.extreme(draft, total(low, op), k), k, low)

    return only_of_extremum


LAST_OF = {op: _last_of(op) for op in ("greatest", "least")}
ONLY_OF = {op: _only_of(op) for op in ("greatest", "least")}


def rewritten(draft: Draft, binder: Term) -> Draft:
    """Put for a binder what the latest hypothesis says that it equals."""
    return steps.replacing(draft, *moves.equation_for(draft, binder).args)


def restated(draft: Draft, fact: Lemma, binder: Term, **others: Term) -> Draft:
    """Put for a binder what a lemma says that it equals, with its indices and ends plainly written."""
    draft = fact.use_on(draft, binder, **others)
    value = moves.equation_for(draft, binder).args[1]
    draft = steps.replacing(draft, binder, value)
    for part in moves.binders_of(value):
        ends = [moves.plain_index(end) for end in part.args]
        draft, part = steps.replacing(draft, part, with_args(part, *ends)), with_args(part, *ends)
        index = steps.new_index(draft, part)
        term = body_at(part, index)
        plainer = bind(part.op, index, rewrite(term, _with_plain_indices), *ends)
        if part.op == "sum" and plainer is not part:
            draft = steps.replacing(steps.summed(draft, apply("==", part, plainer), part.args)[1], part, plainer)
    return draft


def _with_plain_indices(term: Term) -> Term:
    return apply("at", term.args[0], *map(moves.plain_index, term.args[1:])) if term.op == "at" else term


def with_last_term(draft: Draft, binder: Term) -> Draft:
    known = LAST_OF[binder.op].use_on(draft, binder) if binder.op in LAST_OF else steps.unroll(draft, binder)
    return (
        steps.replacing(known, binder, moves.unrolled(binder))
        if known.goal.context.shows(apply("==", binder, moves.unrolled(binder)))
        else rewritten(known, binder)
    )


def extremum_written_out(draft: Draft, binder: Term, count: int) -> Draft:
    if count > 1:
        return with_last_term(draft, binder)
    single = moves.up_to(binder, binder.args[0])
    return steps.replacing(
        steps.replacing(ONLY_OF[binder.op].use_on(draft, binder), binder, single),
        single,
        body_at(binder, binder.args[0]),
    )
