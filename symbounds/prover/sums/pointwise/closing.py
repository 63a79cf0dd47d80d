"""Prove an inequality between terms: take out the weight, set zero entries apart, and reduce two entries to a ratio."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from symbounds.export.forms import slack
from symbounds.export.tree import Draft, Script
from symbounds.kernel.contexts import Context
from symbounds.kernel.polynomials import least_exponents, product_term
from symbounds.kernel.rules import Proof, Step, opening
from symbounds.kernel.terms import ONE, ZERO, Statement, Term, apply, difference, number, rewrite, substitute, subterms
from symbounds.numerics.folding import add, divide, multiply, negate
from symbounds.prover.problems import is_algebraic, sampled, variables_of
from symbounds.prover.scalar import Stuck
from symbounds.prover.sums import routine, steps
from symbounds.prover.sums.abstraction import abstracted, atoms_of, connected, plain, unknowns_of
from symbounds.prover.sums.pointwise import chords, tangents
from symbounds.prover.sums.pointwise.forms import branch_gaps, resolved
from symbounds.prover.tactics.restating import irredundant

if TYPE_CHECKING:
    from symbounds.prover.sums.search import SumSearch


_LARGE = 40


def close_term(search: SumSearch, draft: Draft, index: Term, *, patient: bool = True) -> None:
    """Close a goal at one index, or abandon the script."""
    for atom in atoms_of(draft.goal.relation):
        for known in draft.goal.context.hypotheses:
            if atom.op == "sum" and known.op == "==" and known.args[0] is atom and not known.args[1].indexed:
                draft = steps.replacing(draft, *known.args)
    if draft.goal.context.shows(draft.goal.relation):
        draft.close()
        return
    draft = steps.with_equal_atoms_merged(routine.with_instances(search, draft))
    relation, hypotheses = draft.goal.relation, plain(draft.goal.context.hypotheses)
    own = unknowns_of(relation)
    linked = connected([h for h in hypotheses if index in own or index not in unknowns_of(h)], relation)
    moving = [h for h in linked if index in h.variables]
    own = own.union(*map(unknowns_of, connected(moving, relation)))
    for using in dict.fromkeys((tuple(h for h in linked if unknowns_of(h) <= own), tuple(linked))):
        statement, values = abstracted(using, relation)
        entries = [name for name, atom in values.items() if index in atom.variables]
        if _seems_true(statement) and (proof := _Closer(search, entries, patient).proof_of(statement)) is not None:
            steps.use(draft, statement, proof, values).close()
            return
    raise Stuck(draft.goal)


def with_summed(
    draft: Draft, search: SumSearch, relation: Term, ends: tuple[Term, ...], *, patient: bool = True
) -> Draft:
    """Go on with a relation between sums known, which holds of their terms."""
    index = steps.new_index(draft)
    pointwise, using = steps.summed(draft, relation, ends, index)
    close_term(search, pointwise, index, patient=patient)
    return using


def _seems_true(statement: Statement) -> bool:
    if any(hypothesis.op == "==" for hypothesis in statement.hypotheses):
        return True  # points only come near an equation
    return sampled(statement.hypotheses, statement.variables).allows(statement.conclusions[0])


@dataclass
class _Closer:
    search: SumSearch
    entries: Sequence[Term]
    patient: bool

    def proof_of(self, statement: Statement) -> Proof | None:
        root = Draft(opening(statement))
        closed = self.search.attempt(root, lambda draft: self._close(draft.apply(Step("witness"))[-1]))
        return root.proof() if closed else None

    def _close(self, draft: Draft) -> None:
        draft = draft if draft.goal.context.shows(draft.goal.relation) else _reread(draft, self.entries)
        context, relation = draft.goal.context, draft.goal.relation
        if context.shows(relation):
            draft.close()
            return
        gap = resolved(slack(relation), context.algebra.signs)
        entries = [x for x in self.entries if x in gap.variables]
        if (weight := _weight(gap, entries, context)) is not None:
            claim = _claim(draft, _tidy(substitute(gap, {weight: ONE})))
            self._use(draft, claim, context.hypotheses).close_as(weight * claim.args[0])
        elif (x := _doubtful(gap, entries, context)) is not None:
            positive, other = draft.split(apply(">", x, 0))
            self._close(positive)
            if -1 in context.box.bounds(x).signs:
                negative, other = other.split(apply("<", x, 0))
                self._close(negative)
            self._at_zero(other, x)
        elif (_is_curved(gap) or gap.size > _LARGE) and (
            guard := next((p for p in subterms(gap) if p.op == "if"), None)
        ) is not None:
            for case in draft.split(guard.args[0]):
                if (
                    guard in subterms(resolved(gap, case.goal.context.algebra.signs))
                    and not case.goal.context.box.is_empty
                ):
                    self._by_scalars(case, gap)
                else:
                    self._close(case)
        elif not any(self.search.attempt(draft, script) for script in self._endings(draft, gap, entries)):
            raise Stuck(draft.goal)

    def _endings(self, draft: Draft, gap: Term, entries: Sequence[Term]) -> Iterator[Script]:
        context = draft.goal.context
        if _is_curved(gap) and draft.goal.relation.op != "==":
            yield from tangents.scripts(self.search, draft, entries)
            if len(entries) == 1:
                yield from chords.scripts(draft, entries[0], self.proof_of)
        for weight in (x for x in reversed(entries) if entries[1:] and context.box.bounds(x).signs == {1}):
            ratios = {x: x / weight for x in entries if x is not weight}
            scaled = substitute(substitute(gap, {weight: ONE}), ratios)
            if context.algebra.is_zero(context.algebra.normal(gap - weight * scaled)):
                yield partial(self._by_ratios, gap=gap, weight=weight, ratios=ratios)
                break
        if gap.size > _LARGE and not _is_curved(gap) and draft.goal.relation.op in ("<=", ">="):
            yield partial(self._by_factors, gap=gap)
        yield partial(self._by_scalars, gap=gap)

    def _by_factors(self, draft: Draft, gap: Term) -> None:
        """A polynomial that touches 0 has a square for a factor, and the other factors are simple."""
        context = draft.goal.context
        weight, powers = context.algebra.factor(context.algebra.normal(gap))
        evidence = sampled(context.hypotheses, variables_of((gap, *context.hypotheses)))
        if len(powers) < 2 or not all(evidence.direction(factor**power) for factor, power in powers.items()):
            raise Stuck(draft.goal)
        for factor, power in powers.items():
            sign = apply(">=" if evidence.direction(factor) > 0 else "<=", factor, 0)
            if power % 2 and not draft.goal.context.shows(sign):
                proving, draft = draft.claim(sign)
                self._by_scalars(proving, slack(sign))
        draft.close_as(number(weight) * product_term(powers))

    def _by_scalars(self, draft: Draft, gap: Term) -> None:
        if gap is not slack(draft.goal.relation):
            draft = draft.rewrite(gap)
        using = _bearing_on(draft.goal.relation, draft.goal.context.hypotheses)
        self.search.by_scalars(draft, using, patient=self.patient)

    def _at_zero(self, draft: Draft, x: Term) -> None:
        """Go on without an entry that is 0. That may rule out another's being positive, as P << Q does."""
        draft = draft if draft.goal.context.shows(draft.goal.relation) else _reread(draft, self.entries)
        context = draft.goal.context
        if context.shows(draft.goal.relation):
            draft.close()
            return
        guards = (gap for h in context.hypotheses if x in h.variables for gap in branch_gaps(h) if gap in self.entries)
        if (guard := next((y for y in guards if context.box.bounds(y).signs == {0, 1}), None)) is not None:
            for case in draft.split(apply(">", guard, 0)):
                self._at_zero(case, x)
            return
        null = [y for y in self.entries if context.box.bounds(y).signs == {0}]
        for y in null:
            draft = steps.replacing(draft, y, ZERO)
        if draft.goal.context.shows(draft.goal.relation):
            draft.close()
            return
        claim = _claim(draft, resolved(slack(draft.goal.relation), draft.goal.context.algebra.signs))
        others = [h for h in draft.goal.context.hypotheses if h.variables.isdisjoint(null)]
        self._use(draft, claim, others).close_as(claim.args[0])

    def _by_ratios(self, draft: Draft, gap: Term, weight: Term, ratios: dict[Term, Term]) -> None:
        """A homogeneous inequality follows from its case of weight 1, under the hypotheses that are homogeneous too."""
        algebra = draft.goal.context.algebra
        claim = _claim(draft, _tidy(substitute(gap, {weight: ONE})))
        kept = []
        for hypothesis in _bearing_on(gap, draft.goal.context.hypotheses):
            unscaled = _tidy(substitute(hypothesis, {weight: ONE}))
            own, scaled = difference(hypothesis), difference(substitute(unscaled, ratios))
            if any(algebra.is_zero(algebra.normal(own - by * scaled)) for by in (ONE, weight)):
                kept.append(unscaled)
        self._use(draft, claim, kept, ratios).close_as(weight * substitute(claim.args[0], ratios))

    def _use(
        self, draft: Draft, claim: Term, hypotheses: Sequence[Term], values: dict[Term, Term] | None = None
    ) -> Draft:
        statement = Statement(_bearing_on(claim, hypotheses), (claim,))
        proof = self.proof_of(statement)
        if proof is None:
            raise Stuck(draft.goal)
        return steps.use(draft, statement, proof, values or {})


def _reread(draft: Draft, entries: Sequence[Term]) -> Draft:
    """Learn what a guarded hypothesis says of an entry's sign, once its guard is decided."""
    for hypothesis in draft.goal.context.hypotheses:
        context = draft.goal.context
        if hypothesis.args[0].op == "if" and hypothesis.op not in ("==", "!="):
            plainer = resolved(hypothesis, context.algebra.signs)
            if plainer.args[0] in entries and not context.shows(plainer):
                proving, draft = draft.claim(plainer)
                proving.close_as(slack(hypothesis))
    return draft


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
    assumed = [guard for h in context.hypotheses for guard in branch_gaps(h)]
    guards = [*branch_gaps(gap), *assumed]
    powers = [part.args[0] for part in subterms(gap) if part.op == "pow" and part.args[1].op != "num"]
    guarded = [part.args[0] for part in subterms(gap) if part.op == "if"]
    for x in sorted(entries, key=lambda x: x not in assumed):
        signs = context.box.bounds(x).signs
        is_base = any(x in base.variables and 0 in context.box.bounds(base).signs for base in powers)
        if signs == {0, 1} and (is_base or (len(entries) > 1 and (x in guards or guarded or not is_algebraic(gap)))):
            return x
        if {-1, 1} <= signs and is_base and x in guards:
            return x
    return None


def _bearing_on(claim: Term, hypotheses: Sequence[Term]) -> tuple[Term, ...]:
    signs = Context(*hypotheses).algebra.signs
    return irredundant(connected([h if h.size < 4 else resolved(h, signs) for h in hypotheses], claim))


def _claim(draft: Draft, gap: Term) -> Term:
    op = draft.goal.relation.op
    return apply({"<": ">", "<=": ">="}.get(op, op), gap, 0)


def _is_curved(gap: Term) -> bool:
    """Whether it is more than a rational function with branches."""
    return not is_algebraic(gap) or any(
        part.op == "sqrt" or (part.op == "pow" and (part.args[1].op != "num" or part.args[1].value.q > 1))
        for part in subterms(gap)
    )


def _tidy(term: Term) -> Term:
    """Without the factors of 1 and the terms of 0 that giving an entry a value leaves."""
    builders: dict[str, Callable[..., Term]] = {"add": add, "mul": multiply, "neg": negate, "div": divide}
    return rewrite(term, lambda part: builders[part.op](*part.args) if part.op in builders else part)
