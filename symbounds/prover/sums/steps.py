"""The kernel's rules for sums, as moves on a draft. Each returns the subgoal to go on with; side goals stay open."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from symbounds.export.tree import Draft
from symbounds.kernel.indices import for_all
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.rules import Proof, Step
from symbounds.kernel.terms import Statement, Term, apply, bind, body_at, fresh_index, substitute
from symbounds.prover.sums.abstraction import atoms_of, plain


def new_index(draft: Draft, *avoid: Term) -> Term:
    return fresh_index(draft.goal.relation, *draft.goal.context.hypotheses, *avoid)


def formula_of(binder: Term) -> Term:
    """A binder's body, to put for the table of a lemma."""
    index = fresh_index(binder)
    return bind("formula", index, body_at(binder, index))


def bound_on_terms(binder: Term, limit: Term) -> Term:
    """That no term lies above a limit; or, for a least value, below it."""
    index = fresh_index(binder, limit)
    return for_all(index, apply(">=" if binder.op == "least" else "<=", body_at(binder, index), limit), *binder.args)


def every(draft: Draft, index: Term | None = None) -> Draft:
    return draft.apply(Step("every", (new_index(draft) if index is None else index,)))[-1]


def termwise(draft: Draft, ends: tuple[Term, ...], index: Term | None = None) -> Draft:
    return draft.apply(Step("termwise", (new_index(draft) if index is None else index, *ends)))[-1]


def instance(draft: Draft, universal: Term, index: Term) -> Draft:
    return draft.apply(Step("instance", (universal, index)))[-1]


def unroll(draft: Draft, total: Term, *, empty: bool = False) -> Draft:
    return draft.apply(Step("unroll", (total,), "empty" if empty else ""))[-1]


def extreme(draft: Draft, extremum: Term, index: Term | None = None) -> Draft:
    return draft.apply(Step("extreme", (extremum, new_index(draft, extremum) if index is None else index)))[-1]


def summed(draft: Draft, relation: Term, ends: tuple[Term, ...], index: Term | None = None) -> tuple[Draft, Draft]:
    """The goal at one index that gives a relation between sums, and the draft's goal with that relation known."""
    proving, using = draft.claim(relation)
    return termwise(proving, ends, index), using


class Induction(NamedTuple):
    base: Draft
    step: Draft
    rest: Draft


def induct(draft: Draft, claim: Term, m: Term, first: Term, last: Term) -> Induction:
    *others, step, rest = draft.apply(Step("induction", (claim, m, first, last)))
    start = substitute(claim, {m: first})
    return Induction([child for child in others if child.goal.conclusion is start][-1], step, rest)


def use(draft: Draft, statement: Statement, proof: Proof, values: Mapping[Term, Term], label: str = "") -> Draft:
    """Go on with an instance of a proved statement known. A variable without a value stands for itself."""
    terms = tuple(values.get(name, name) for name in (*statement.variables, *statement.exists))
    proving, *_, using = draft.apply(Step("lemma", terms, label, statement))
    proving.subproof = proof
    return using


def replacing(draft: Draft, old: Term, new: Term) -> Draft:
    return draft if old is new else draft.apply(Step("substitute", (old, new)))[-1]


def with_equal_atoms_merged(draft: Draft) -> Draft:
    """One spelling for atoms such as a[m + 1 - 1] and a[m], so that one variable can stand for both."""
    spellings: dict[Term, Term] = {}
    normal = draft.goal.context.algebra.normal
    for atom in atoms_of(draft.goal.relation, *plain(draft.goal.context.hypotheses)):
        if (first := spellings.setdefault(as_term(normal(atom)), atom)) is not atom:
            draft = replacing(draft, atom, first)
    return draft
