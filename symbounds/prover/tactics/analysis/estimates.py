"""Known inequalities, used at given values and taken away from the slack."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from symbounds.export.forms import product_of, sign_fact, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import Statement, Term, apply, substitute, variable
from symbounds.prover.problems import Problem

U, V = variable("u"), variable("v")


class Estimate(NamedTuple):
    """A lemma at some values, times a weight that is not negative."""

    weight: Term
    lemma: Statement
    values: Mapping[Term, Term]

    @property
    def gap(self) -> Term:
        return slack(substitute(self.lemma.conclusions[0], self.values))


def fact(op: str, left: Term, right: Term | int, *hypotheses: Term) -> Statement:
    return Statement(hypotheses, (apply(op, left, right),))


def remainder(problem: Problem, estimates: Sequence[Estimate]) -> Term:
    """What is left of the slack."""
    rest = problem.normal(problem.term - apply("add", *(each.weight * each.gap for each in estimates), 0))
    return as_term({} if problem.algebra.is_zero(rest) else rest)


def by_estimates(problem: Problem, estimates: Sequence[Estimate], rest: Term) -> Iterator[Script]:
    """The script that leaves the lemmas and the remainder to the search, if that seems positive."""
    firm = any(
        each.lemma.conclusions[0].op in ("<", ">") and problem.box.bounds(each.weight).signs == {1}
        for each in estimates
    )
    need = sign_fact(rest, strict=problem.strict and not firm)
    if problem.evidence.allows(need) and problem.evidence.is_defined(rest, share=0.5):
        yield partial(_add_up, estimates=estimates, need=need)


def _add_up(draft: Draft, estimates: Sequence[Estimate], need: Term) -> None:
    draft = draft.have(*(sign_fact(each.weight) for each in estimates), need)
    for each in estimates:
        draft = draft.lemma(each.lemma, each.values)
    draft.close_as(sum_of(need.args[0], *(product_of(each.weight, each.gap) for each in estimates)))
