"""Facts about every sum. None is an axiom: a certificate that uses one holds its proof, and the kernel replays it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from symbounds.export.labels import Label
from symbounds.export.tree import Draft
from symbounds.kernel.indices import for_all
from symbounds.kernel.rules import Proof, Step, opening
from symbounds.kernel.terms import Statement, Term, apply, bind, table, variable
from symbounds.prover.sums import steps

a, c = table("a"), table("c", 2)
i, j, k, m, low, high, first, last = (
    variable(name, integer=True) for name in ("i", "j", "k", "m", "low", "high", "first", "last")
)


class Lemma:
    """A statement, and a script for its one conclusion. What the script leaves open is settled by routine."""

    def __init__(self, statement: Statement, script: Callable[[Draft], object]) -> None:
        self.statement, self._script = statement, script

    @cached_property
    def proof(self) -> Proof:
        from symbounds.prover.sums.search import SumSearch  # whose routine uses lemmas

        return SumSearch(opening(self.statement), ()).follow(lambda root: self._script(root.apply(Step("witness"))[-1]))

    def use(self, draft: Draft, **values: Term) -> Draft:
        """Go on with the lemma known at these values, by name. A table takes a table or a formula."""
        named = {name: values[name.name] for name in (*self.statement.variables, *self.statement.exists)}
        return steps.use(draft, self.statement, self.proof, named, Label.STANDARD)

    def use_on(self, draft: Draft, binder: Term, **others: Term) -> Draft:
        """The same, for a binder's terms and ends."""
        return self.use(draft, a=steps.formula_of(binder), low=binder.args[0], high=binder.args[1], **others)


def lemma(*hypotheses: Term, shows: Term) -> Callable[[Callable[[Draft], object]], Lemma]:
    return lambda script: Lemma(Statement(hypotheses, (shows,)), script)


def at(*args: Term) -> Term:
    return apply("at", *args)


def total(end: Term, op: str = "sum") -> Term:
    return bind(op, i, at(a, i), low, end)


def each(sign: str, level: int = 0) -> Term:
    return for_all(i, apply(sign, at(a, i), level), low, high)


@lemma(each(">="), apply("<=", low, k), apply("<=", k, high), shows=apply("<=", at(a, k), total(high)))
def term_below_sum(draft: Draft) -> None:
    base, step, _ = steps.induct(draft, apply("<=", at(a, k), total(m)), m, k, high)
    steps.unroll(base, total(k))
    steps.unroll(step, total(m + 1))


def _product_keeps(*bounds: tuple[str, int]) -> Lemma:
    """A product keeps the first of the bounds that all its factors have."""

    def claim(end: Term) -> Term:
        return apply(bounds[0][0], total(end, "prod"), bounds[0][1])

    @lemma(*(each(*bound) for bound in bounds), shows=claim(high))
    def product_bound(draft: Draft) -> None:
        empty, some = draft.split(apply("<", high, low))
        steps.unroll(empty, total(high, "prod"), empty=True)
        base, step, _ = steps.induct(some, claim(m), m, low - 1, high)
        steps.unroll(base, total(low - 1, "prod"), empty=True)
        steps.unroll(step, total(m + 1, "prod"))

    return product_bound


PRODUCT_SIGNS = {sign: _product_keeps((sign, 0)) for sign in (">", ">=")}
PRODUCTS_AND_ONE = (_product_keeps(("<=", 1), (">=", 0)), _product_keeps((">=", 1)))


def _by_rows(end: Term) -> Term:
    return bind("sum", i, bind("sum", j, at(c, i, j), first, last), low, end)


def _by_columns(end: Term) -> Term:
    return bind("sum", j, bind("sum", i, at(c, i, j), low, end), first, last)


@lemma(shows=apply("==", _by_rows(high), _by_columns(high)))
def swap(draft: Draft) -> None:
    def column(end: Term) -> Term:
        return bind("sum", i, at(c, i, j), low, end)

    def with_no_rows(goal: Draft, end: Term) -> None:
        pointwise, using = steps.summed(goal, apply("==", _by_columns(end), 0), (first, last), j)
        steps.unroll(pointwise, column(end), empty=True)
        steps.unroll(using, _by_rows(end), empty=True)

    empty, some = draft.split(apply("<", high, low))
    with_no_rows(empty, high)
    base, step, _ = steps.induct(some, apply("==", _by_rows(m), _by_columns(m)), m, low - 1, high)
    with_no_rows(base, low - 1)
    row = bind("sum", j, at(c, m + 1, j), first, last)
    pointwise, using = steps.summed(step, apply("==", _by_columns(m + 1), _by_columns(m) + row), (first, last), j)
    steps.unroll(pointwise, column(m + 1))
    steps.unroll(using, _by_rows(m + 1))
