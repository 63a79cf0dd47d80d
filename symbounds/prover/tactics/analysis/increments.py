"""Tactics for a function at two arguments: the mean value theorem, and the step from x to x + 1."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from symbounds.export.forms import sign_fact, slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import ONE, Statement, Term, apply, difference, number, substitute, subterms
from symbounds.numerics.folding import rate_of
from symbounds.prover.problems import Problem, by_power, is_algebraic
from symbounds.prover.tactics.monotonicity import by_monotonicity

_GAMMAS = ("loggamma", "polygamma")


def mean_value(problem: Problem) -> Iterator[Script]:
    """Bound f(a) - f(b) by a bound on f' between a and b."""
    functions = [atom for atom in problem.atoms if not is_algebraic(atom)]
    if len(functions) != 2 or problem.strict:
        return
    for f, g in combinations(functions, 2):
        groups = by_power(problem.poly, f)
        if f.op != g.op or f.args[:-1] != g.args[:-1] or not groups.keys() <= {0, 1}:
            return
        weight, a, b = as_term(groups[1]), f.args[-1], g.args[-1]
        rest = as_term(problem.normal(problem.term - weight * (f - g)))
        if not is_algebraic(rest) or not is_algebraic(weight):
            return
        if not (side := problem.direction(a - b)):
            yield partial(Draft.split, relation=apply(">=", a, b))
            return
        s = problem.draft.fresh("s")
        gradient = as_term(problem.algebra.reduced(problem.normal(rest / (a - b))))
        function = (weight * apply(f.op, *f.args[:-1], s) + gradient * s) * side
        rate = rate_of(function, s)
        if all(problem.evidence.direction(substitute(rate, {s: place})) > 0 for place in (a, b, (a + b) / 2)):
            if problem.evidence.is_defined(gradient, share=1):
                yield partial(_between, function=function, s=s, ends=(b, a)[::side])
            else:
                yield partial(Draft.split, relation=apply(">", *(a, b)[::side]))


def _between(draft: Draft, function: Term, s: Term, ends: tuple[Term, ...]) -> None:
    _, using = by_monotonicity(draft, function, s, ends)
    using.close_as(difference(using.goal.context.hypotheses[-1]))


def recurrence(problem: Problem) -> Iterator[Script]:
    """If f(x) >= f(x + 1), where Γ cancels, and f(x) >= -1/x far out, then f is not negative."""
    if not problem.is_univariate or not _has_gamma(problem.term):
        return
    x, function = problem.variables[0], problem.term
    low, high = problem.span(x)
    if low is None or high is not None or problem.direction(x) < 1:
        return
    step = problem.normal(function - substitute(function, {x: x + 1}))
    fall = as_term({} if problem.algebra.is_zero(step) else step)
    far = problem.evidence.where(apply(">=", x, 1))
    if (
        not _has_gamma(fall)
        and problem.evidence.allows(problem.claim_of(fall))
        and far.direction(ONE / x - apply("abs", function)) > 0
        and far.direction(function) > 0
    ):
        if problem.strict:
            following = substitute(function, {x: x + 1})
            weak = Statement(problem.given, (sign_fact(function),))
            yield (
                lambda draft: (
                    draft.have(problem.claim_of(fall)).lemma(weak, {x: x + 1}).close_as(sum_of(fall, following))
                )
            )
        else:
            yield partial(_to_infinity, x=x, function=function, fall=fall)


def _has_gamma(term: Term) -> bool:
    return any(part.op in _GAMMAS and part.variables for part in subterms(term))


def _to_infinity(draft: Draft, x: Term, function: Term, fall: Term) -> None:
    """Were f(x) = -d < 0, then f(x + n) <= -d by induction; but f(x + n) >= -1/(x + n) > -d for n > 1/d."""
    falls = Statement(draft.given, (sign_fact(fall),))
    fades = Statement((apply(">=", x, 1),), (sign_fact(function + ONE / x),))
    holds, denied = draft.split(sign_fact(function))
    holds.close_as(function)
    m, deficit = denied.fresh("m", integer=True), -function
    whole = apply("floor", ONE / deficit)
    n = whole + 1
    denied = denied.apply(Step("axiom", (ONE / deficit,), "floor"))[-1]
    gain = function - substitute(function, {x: x + m})
    *_, stepping, using = denied.apply(Step("induction", (sign_fact(gain), m, number(0), n)))
    stepping.lemma(falls, {x: x + m}).close_as(sum_of(gain, substitute(fall, {x: x + m})))
    margin = slack(substitute(fades.conclusions[0], {x: x + n}))
    excess = sum_of(slack(apply("<", ONE / deficit, n)), x)
    using.lemma(fades, {x: x + n}).contradict(sum_of(substitute(gain, {m: n}), margin, deficit * excess / (x + n)))
