"""Prove an inequality between terms: take out the weight, set zero entries apart, and reduce two entries to a ratio."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from symbounds.export.forms import slack
from symbounds.export.tree import Draft, Script
from symbounds.kernel.contexts import Context
from symbounds.kernel.polynomials import least_exponents
from symbounds.kernel.rules import Proof, Step, opening
from symbounds.kernel.terms import ONE, ZERO, Statement, Term, apply, difference, substitute, subterms
from symbounds.prover.problems import is_algebraic
from symbounds.prover.scalar import Stuck
from symbounds.prover.sums import routine, steps
from symbounds.prover.sums.abstraction import abstracted, atoms_of, connected, plain, unknowns_of
from symbounds.prover.sums.pointwise import tangents
from symbounds.prover.sums.pointwise.forms import branch_gaps, resolved
from symbounds.prover.tactics.restating import irredundant

if TYPE_CHECKING:
    from symbounds.prover.sums.search import SumSearch


def close_term(search: SumSearch, draft: Draft, index: Term) -> None:
    """Close a goal at one index, or abandon the script."""
    for atom in atoms_of(draft.goal.relation):
        for known in draft.goal.context.hypotheses:
            if atom.op == "sum" and known.op == "==" and known.args[0] is atom and not known.args[1].indexed:
                draft = draft.apply(Step("substitute", known.args))[-1]
    if draft.goal.context.shows(draft.goal.relation):
        draft.close()
        return
    draft = routine.with_instances(search, draft)
    relation = draft.goal.relation
    linked = connected([h for h in plain(draft.goal.context.hypotheses) if index not in unknowns_of(h)], relation)
    own = unknowns_of(relation)
    own = own.union(*(unknowns_of(h) for h in linked if index in h.variables and unknowns_of(h) & own))
    for using in dict.fromkeys((tuple(h for h in linked if unknowns_of(h) <= own), tuple(linked))):
        statement, values = abstracted(using, relation)
        entries = [name for name, atom in values.items() if index in atom.variables]
        if (proof := _proof_of(search, statement, entries)) is not None:
            steps.use(draft, statement, proof, values).close()
            return
    raise Stuck(draft.goal)


def _proof_of(search: SumSearch, statement: Statement, entries: Sequence[Term]) -> Proof | None:
    def script(root: Draft) -> None:
        _close(search, root.apply(Step("witness"))[-1], entries)

    root = Draft(opening(statement))
    return root.proof() if search.attempt(root, script) else None


def _close(search: SumSearch, draft: Draft, entries: Sequence[Term]) -> None:
    context, relation = draft.goal.context, draft.goal.relation
    if context.shows(relation):
        draft.close()
        return
    gap = resolved(slack(relation), context.algebra.signs)
    entries = [x for x in entries if x in gap.variables]
    if (weight := _weight(gap, entries, context)) is not None:
        _by_scaling(search, draft, entries, gap, {weight: ONE}, weight)
    elif (x := _doubtful(gap, entries, context)) is not None:
        positive, other = draft.split(apply(">", x, 0))
        _close(search, positive, entries)
        if -1 in context.box.bounds(x).signs:
            negative, other = other.split(apply("<", x, 0))
            _close(search, negative, entries)
        _by_lemma(search, other.apply(Step("substitute", (x, ZERO)))[-1], entries, {x: ZERO})
    elif not any(search.attempt(draft, script) for script in _endings(search, draft, gap, entries)):
        raise Stuck(draft.goal)


def _weight(gap: Term, entries: Sequence[Term], context: Context) -> Term | None:
    """An entry that is not negative, and is a factor of the whole and nothing more."""
    algebra = context.algebra
    for x in entries:
        is_factor = least_exponents(algebra.normal(gap)).get(x) == 1 and -1 not in context.box.bounds(x).signs
        is_loose = all(h.variables == {x} for h in context.hypotheses if x in h.variables)
        if is_factor and is_loose and algebra.is_zero(algebra.normal(gap - x * substitute(gap, {x: ONE}))):
            return x
    return None


def _doubtful(gap: Term, entries: Sequence[Term], context: Context) -> Term | None:
    """An entry whose being 0 keeps a guard, a power or a ratio from being resolved."""
    guards = [*branch_gaps(gap), *(guard for h in context.hypotheses for guard in branch_gaps(h))]
    powers = [part.args[0] for part in subterms(gap) if part.op == "pow" and part.args[1].op != "num"]
    guarded = [part.args[0] for part in subterms(gap) if part.op == "if"]
    for x in entries:
        signs = context.box.bounds(x).signs
        is_base = any(x in base.variables and 0 in context.box.bounds(base).signs for base in powers)
        if signs == {0, 1} and (is_base or (len(entries) > 1 and (x in guards or guarded or not is_algebraic(gap)))):
            return x
        if {-1, 1} <= signs and is_base and x in guards:
            return x
    return None


def _endings(search: SumSearch, draft: Draft, gap: Term, entries: Sequence[Term]) -> Iterator[Script]:
    context = draft.goal.context
    if not is_algebraic(gap) and draft.goal.relation.op != "==":
        yield from tangents.scripts(search, draft, entries)
    if len(entries) > 1 and not branch_gaps(gap)[3:]:
        for weight in (x for x in reversed(entries) if context.box.bounds(x).signs == {1}):
            ratios = {x: x / weight for x in entries if x is not weight}
            scaled = substitute(substitute(gap, {weight: ONE}), ratios)
            if context.algebra.is_zero(context.algebra.normal(gap - weight * scaled)):
                yield partial(_by_ratios, search=search, gap=gap, weight=weight, ratios=ratios)
                break
    yield partial(_by_scalars, search=search, gap=gap)


def _by_scalars(draft: Draft, search: SumSearch, gap: Term) -> None:
    if gap is not slack(draft.goal.relation):
        draft = draft.rewrite(gap)
    search.by_scalars(draft, _bearing_on(draft.goal.relation, draft.goal.context.hypotheses))


def _bearing_on(claim: Term, hypotheses: Sequence[Term]) -> tuple[Term, ...]:
    signs = Context(*hypotheses).algebra.signs
    return irredundant(connected([h if h.size < 4 else resolved(h, signs) for h in hypotheses], claim))


def _claim(draft: Draft, gap: Term) -> Term:
    op = draft.goal.relation.op
    return apply({"<": ">", "<=": ">="}.get(op, op), gap, 0)


def _by_lemma(search: SumSearch, draft: Draft, entries: Sequence[Term], known: dict[Term, Term]) -> None:
    """Go on without a variable that has been given its value."""
    if draft.goal.context.shows(draft.goal.relation):
        draft.close()
        return
    hypotheses = [h for h in draft.goal.context.hypotheses if h.variables.isdisjoint(known)]
    _use(search, draft, Statement(_bearing_on(draft.goal.relation, hypotheses), (draft.goal.relation,)), entries).close()


def _use(
    search: SumSearch, draft: Draft, statement: Statement, entries: Sequence[Term], values: dict[Term, Term] | None = None
) -> Draft:
    proof = _proof_of(search, statement, entries)
    if proof is None:
        raise Stuck(draft.goal)
    return steps.use(draft, statement, proof, values or {})


def _by_scaling(
    search: SumSearch, draft: Draft, entries: Sequence[Term], gap: Term, known: dict[Term, Term], weight: Term
) -> None:
    claim = _claim(draft, substitute(gap, known))
    statement = Statement(_bearing_on(claim, draft.goal.context.hypotheses), (claim,))
    _use(search, draft, statement, entries).close_as(weight * claim.args[0])


def _by_ratios(draft: Draft, search: SumSearch, gap: Term, weight: Term, ratios: dict[Term, Term]) -> None:
    """A homogeneous inequality follows from its case of weight 1, under those hypotheses that are homogeneous too."""
    context = draft.goal.context
    claim = _claim(draft, substitute(gap, {weight: ONE}))
    kept = []
    for hypothesis in _bearing_on(gap, context.hypotheses):
        unscaled = substitute(hypothesis, {weight: ONE})
        own, scaled = difference(hypothesis), difference(substitute(unscaled, ratios))
        if any(context.algebra.is_zero(context.algebra.normal(own - by * scaled)) for by in (ONE, weight)):
            kept.append(unscaled)
    statement = Statement(_bearing_on(claim, kept), (claim,))
    _use(search, draft, statement, list(ratios), ratios).close_as(weight * substitute(claim.args[0], ratios))
