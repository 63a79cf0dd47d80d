"""Close a scalar goal that is tight at both ends of an entry's range: a curve's tangent at the entry passes by both."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from symbounds.export.forms import slack, sum_of
from symbounds.export.tree import Draft, Script
from symbounds.kernel.polynomials import monomial_term
from symbounds.kernel.rules import Proof
from symbounds.kernel.terms import Statement, Term, apply, substitute
from symbounds.numerics.folding import rate_of
from symbounds.prover.problems import Problem
from symbounds.prover.scalar import Stuck
from symbounds.prover.sums import steps
from symbounds.prover.sums.abstraction import connected
from symbounds.prover.sums.pointwise.forms import branch_gaps, grouped

Prover = Callable[[Statement], Proof | None]


def scripts(draft: Draft, x: Term, prove: Prover) -> Iterator[Script]:
    problem = Problem(draft, 0, math.inf)
    curves = [(m, scale) for m, scale in grouped(problem.poly, [x]).items() if m and m != {(x, 1)}]
    if len(curves) != 1 or branch_gaps(problem.term) or not (side := problem.direction(curves[0][1])):
        return
    lows, highs = ([edge.place for edge in problem.edges(x) if edge.side == end] for end in (1, -1))
    for ends in product(lows, highs):
        is_general = any(end.variables for end in ends)
        if is_general and all(problem.evidence.vanishes(substitute(problem.term, {x: end})) for end in ends):
            curve, scale = monomial_term(curves[0][0]), curves[0][1]
            yield partial(_by_chord, prove=prove, x=x, ends=ends, curve=curve, side=side, scale=scale)
            return


def _by_chord(
    draft: Draft, prove: Prover, x: Term, ends: tuple[Term, Term], curve: Term, side: int, scale: Term
) -> None:
    context, u = draft.goal.context, draft.fresh("u")
    claim = apply("<=" if side > 0 else ">=", curve, substitute(curve + rate_of(curve, x) * (u - x), {x: u, u: x}))
    positive = [apply(">", y, 0) for y in (x, u) if context.box.bounds(ends[0]).signs == {1}]
    others = connected([h for h in context.hypotheses if x not in h.variables], claim)
    statement = Statement((*others, *positive), (claim,))
    proof = prove(statement)
    if proof is None:
        raise Stuck(draft.goal)
    (low, high), scale = ends, scale if side > 0 else -scale
    draft = draft.have(*(apply(">=", part, 0) for part in (scale, x - low, high - x)), apply(">", high - low, 0))
    gaps = []
    for end, share in ((low, high - x), (high, x - low)):
        draft = steps.use(draft, statement, proof, {x: end, u: x})
        gaps.append(share * slack(substitute(claim, {x: end, u: x})))
    draft.close_as(scale * sum_of(*gaps) / (high - low))
