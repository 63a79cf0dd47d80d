"""A goal's sums over one range, seen as scalars: each sum is a variable, and its term a function of the entries."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from functools import cached_property

from symbounds.export.tree import Draft
from symbounds.kernel.contexts import Context
from symbounds.kernel.indices import in_range, instance_of, universal_range
from symbounds.kernel.sums import Summands
from symbounds.kernel.terms import ONE, ZERO, Term, apply, bind, body_at, difference, substitute, subterms, variable
from symbounds.prover.problems import sampled, variables_of
from symbounds.prover.sums import steps
from symbounds.prover.sums.abstraction import abstracted, atoms_of, connected, plain
from symbounds.prover.sums.pointwise.forms import branch_gap, resolved
from symbounds.sampling.roots import roots
from symbounds.sampling.signs import Evidence

_FEW_POINTS = 14


def tables_of(term: Term) -> set[Term]:
    return {part for part in term.variables if part.indexed}


def inner_sums(total: Term, index: Term) -> list[Term]:
    """The sums within a sum's term that don't depend on its index, as the mean is within a variance."""
    return [atom for atom in atoms_of(body_at(total, index)) if atom.op == "sum" and index not in atom.variables]


def sums_in_play(draft: Draft) -> list[Term]:
    """The sums of the goal, those within them, and those of hypotheses that may bear on them."""
    relation, index = draft.goal.relation, steps.new_index(draft)
    hypotheses = plain(draft.goal.context.hypotheses)
    found = [atom for atom in atoms_of(relation, *connected(hypotheses, relation)) if atom.op == "sum"]
    tables = tables_of(relation).union(*map(tables_of, found))
    found += [atom for atom in atoms_of(*hypotheses) if atom.op == "sum" and tables_of(atom) <= tables]
    if not found and not relation.indexed:  # a sum that is not 0 has a term
        found = [a for a in atoms_of(*hypotheses) if a.op == "sum" and a.args[1].variables & relation.variables]
    for total in found:
        found += inner_sums(total, index)
    return list(dict.fromkeys(found))


def ranges_of(draft: Draft) -> list[tuple[Term, ...]]:
    return list(dict.fromkeys(total.args for total in sums_in_play(draft)))


class Frame:
    """``down`` takes a term to scalars, and ``up`` brings it back.

    ``terms`` holds each sum's term. ``values`` holds what stands for each sum in a multiplier: the value that a
    hypothesis gives it, or else its own variable. ``count`` is the sum of 1, in ``terms`` if there is no weight.
    """

    def __init__(self, draft: Draft, ends: tuple[Term, ...]) -> None:
        context, relation = draft.goal.context, draft.goal.relation
        self.ends, self.index = ends, steps.new_index(draft)
        count = bind("sum", self.index, ONE, *ends)
        totals = [total for total in sums_in_play(draft) if total.args == ends]
        bodies = [body_at(total, self.index) for total in totals]
        at_index = [instance_of(h, self.index) for h in context.hypotheses if universal_range(h) == ends]
        whole = apply("==", apply("add", count, *totals, *bodies, *relation.args), 0)
        given = connected(plain([*context.hypotheses, *at_index]), whole)
        self._atoms = abstracted(given, whole)[1]
        self._names = {atom: name for name, atom in self._atoms.items()}
        self.entries = [name for name, atom in self._atoms.items() if self.index in atom.variables]
        self.count = self._names[count]
        sums = [self._names[total] for total in totals]
        self._fixed = _fixed([substitute(h, self._names) for h in given], sums, self.entries)
        self.terms = {name: self.down(body) for name, body in zip(sums, bodies, strict=True)}
        self.values = {name: self._fixed.get(name, name) for name in sums}
        self.inner = [self._names[inner] for total in totals for inner in inner_sums(total, self.index)]
        self.goal = self.down(relation)
        self.given = tuple(h for h in map(self.down, given) if h.op != "==" and h.variables)
        self._within = in_range(context, self.index, ends)
        if not any(self.is_weighted_by(self.terms[unit]) for unit in self.units):
            self.terms[self.count], self.values[self.count] = ONE, Summands(self.index, *ends).length

    def down(self, term: Term) -> Term:
        return substitute(substitute(term, self._names), self._fixed)

    def up(self, term: Term) -> Term:
        return substitute(term, self._atoms)

    def name(self, total: Term) -> Term:
        """The variable for a sum, which is new if the sum is."""
        if total not in self._names:
            name = variable(f"sum {len(self._names)}")
            self._names[total], self._atoms[name], self.values[name] = name, total, name
        return self._names[total]

    def fixing(self, values: Mapping[Term, Term]) -> Frame:
        known = copy(self)
        known.values = {**self.values, **values}
        return known

    def assuming(self, *facts: Term) -> Frame:
        known = copy(self)
        known.given += facts
        for name in ("context", "evidence", "few_points"):
            known.__dict__.pop(name, None)
        return known

    @property
    def free(self) -> list[Term]:
        """The sums whose values are not given."""
        return [name for name, value in self.values.items() if value is name and name in self.terms]

    @property
    def units(self) -> list[Term]:
        """The sums of a known value other than 0, by which a constant can be written as a sum."""
        return [name for name, value in self.values.items() if value is not name and value is not ZERO]

    def entries_of(self, term: Term) -> list[Term]:
        return [entry for entry in self.entries if entry in term.variables]

    def is_weighted_by(self, weight: Term) -> bool:
        """Whether every term is a multiple of this one, and some has another entry."""
        algebra = Context().algebra
        return (
            weight in self.entries
            and any(set(self.entries_of(term)) - {weight} for term in self.terms.values())
            and all(
                algebra.is_zero(algebra.normal(term - weight * substitute(term, {weight: ONE})))
                for term in self.terms.values()
            )
        )

    @cached_property
    def context(self) -> Context:
        """The hypotheses, where an entry that is not negative is not 0 either, unless an event asks just that."""
        box = self._within.box
        parts = subterms(*self.terms.values())
        tested = [branch_gap(part) for part in parts if part.op == "if" and not part.args[1].variables]
        positive = [
            apply(">", x, 0) for x in self.entries if box.bounds(self._atoms[x]).signs == {0, 1} and x not in tested
        ]
        return Context(*positive, *self.given)

    def generic(self, term: Term) -> Term:
        """A term without the branches that guard against zero entries."""
        return resolved(term, self.context.algebra.signs)

    @cached_property
    def evidence(self) -> Evidence:
        shown = (self.goal, *self.given, *self.terms, *self.terms.values(), *self.values.values())
        return sampled(self.context.hypotheses, variables_of(shown))

    @cached_property
    def few_points(self) -> Evidence:
        return Evidence(self.evidence.variables, self.evidence.points[:_FEW_POINTS])

    def seems(self, relation: Term) -> bool:
        return all(
            evidence.allows(relation) and evidence.is_defined(difference(relation), share=0.5)
            for evidence in (self.few_points, self.evidence)
        )

    def combination(self, multipliers: Mapping[Term, Term]) -> Term:
        """The term of a linear combination of the sums."""
        return apply("add", *(multiplier * self.terms[name] for name, multiplier in multipliers.items()), 0, 0)


def _fixed(hypotheses: list[Term], sums: list[Term], entries: list[Term]) -> dict[Term, Term]:
    """The values that equations give to sums."""
    values: dict[Term, Term] = {}
    for hypothesis in hypotheses:
        if hypothesis.op == "==" and hypothesis.variables.isdisjoint(entries):
            gap = substitute(difference(hypothesis), values)
            if Context().shows(apply("==", gap, 0)):  # it says nothing new
                continue
            for name in sorted((n for n in sums if n in gap.variables), key=lambda n: n is not hypothesis.args[0]):
                if len(found := roots(gap, name)) == 1:
                    value = next((side for side in hypothesis.args if hypothesis.args == (name, side)), found[0])
                    value = substitute(value, values)
                    values = {old: substitute(new, {name: value}) for old, new in values.items()} | {name: value}
                    break
    return values
