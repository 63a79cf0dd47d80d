"""Inequalities between entropies, by a linear program over Shannon's basic inequalities.

The program only chooses which of them to prove. That it finds none says nothing: not every true inequality is theirs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations, permutations

from flint import fmpq

from symbounds.export.forms import slack
from symbounds.export.tree import Draft, Script
from symbounds.kernel.polynomials import UNIT
from symbounds.kernel.terms import ZERO, Term, apply, body_at, fresh_index, subterms
from symbounds.prover.scalar import Stuck
from symbounds.prover.simplex import vanishing_combination
from symbounds.prover.sums import steps
from symbounds.prover.sums.abstraction import atoms_of, plain
from symbounds.prover.sums.joint import information
from symbounds.prover.sums.joint.information import Group
from symbounds.prover.sums.joint.masses import (
    CERTAINTY,
    SPACE,
    agreements_of,
    own_mass,
    with_equal_masses,
    with_mass_above_chance,
)
from symbounds.prover.sums.search import SumSearch
from symbounds.syntax.probability import OUTCOME, entropy, joined, mutual_information

_MAX_QUANTITIES = 8
_MAX_FOR_GROUPS = 4  # with more quantities, only single ones face each other: such inequalities give all the rest
_MAX_COMPARED = 6
_NOTHING: Group = frozenset()

Column = dict[object, fmpq]  # the weight of each group's entropy, and of any other monomial


@dataclass(frozen=True)
class _Fact:
    """A relation that can be proved when it is needed. Building the terms of them all would take long."""

    weights: tuple[tuple[Group, int], ...]
    relation: Callable[[], Term]
    show: Script
    is_equation: bool = False

    @cached_property
    def column(self) -> Column:
        total: Column = {}
        for group, weight in self.weights:
            total[group] = total.get(group, fmpq(0)) + weight
        return {group: weight for group, weight in total.items() if weight and group}


def group_of(atom: Term) -> Group | None:
    """The quantities, if an atom is the sum whose negative is their entropy."""
    if atom.op == "sum" and atom.args == SPACE and atom.nesting > 1:
        for inner in atoms_of(body_at(atom, fresh_index(atom))):
            group = [quantity for quantity, _ in agreements_of(inner) or ()]
            if group and entropy(group).args[0] is atom:
                return frozenset(group)
    return None


def shannon(search: SumSearch, draft: Draft) -> Iterator[Script]:
    relation, known = draft.goal.relation, plain(draft.goal.context.hypotheses)
    groups = {atom: group for atom in atoms_of(relation, *known) if (group := group_of(atom))}
    if not groups:
        return
    program = _Program(search, draft, groups)
    if len(program.quantities) > _MAX_QUANTITIES:
        return
    whole = [program.facts_for(side) for side in _sides(relation)]
    if all(facts is not None for facts in whole):
        yield partial(_finish, search, [fact for facts in whole for fact in facts or ()])
    parts = list(dict.fromkeys(_linear_parts(relation, groups)))[:_MAX_COMPARED]
    wishes = [*parts, *(first - second for first, second in permutations(parts, 2))]
    if helpful := [fact for wish in wishes for fact in program.facts_for(wish) or ()]:
        yield partial(_finish, search, helpful)


def _sides(relation: Term) -> list[Term]:
    return [slack(relation), -slack(relation)] if relation.op == "==" else [slack(relation)]


def _is_linear(term: Term, groups: dict[Term, Group]) -> bool:
    varying = [arg for arg in term.args if arg.op != "num"]
    is_multiple = len(varying) == 1 and (term.op == "mul" or (term.op == "div" and varying[0] is term.args[0]))
    return term in groups or (
        (term.op in ("add", "neg") or is_multiple) and all(_is_linear(a, groups) for a in varying)
    )


def _linear_parts(term: Term, groups: dict[Term, Group]) -> Iterator[Term]:
    """The largest parts of a term that are combinations of entropies."""
    if term.indexed and _is_linear(term, groups):
        yield term
    elif term.indexed and term.op != "at" and term.body is None:
        for arg in term.args:
            yield from _linear_parts(arg, groups)


def _finish(search: SumSearch, facts: Sequence[_Fact], draft: Draft) -> None:
    for group in dict.fromkeys(group for fact in facts for group, _ in fact.weights):
        draft = with_mass_above_chance(draft, group)
    for fact in dict.fromkeys(facts):
        if fact.relation() not in draft.goal.context.hypotheses:
            proving, draft = draft.claim(fact.relation())
            fact.show(proving)
    search.by_scalars(draft)


class _Program:
    def __init__(self, search: SumSearch, draft: Draft, groups: dict[Term, Group]) -> None:
        self._search, self._draft, self._groups = search, draft, groups
        self._laws = list(self._stated_laws())
        named = {*groups.values(), *(group for law in self._laws for group, _ in law.weights)}
        quantities = {quantity for group in named for quantity in group}
        self._sources = {part for q in quantities for part in subterms(q) if part.op == "at" and OUTCOME in part.args}
        self.quantities = joined(quantities | self._sources)
        self._named = {*named, _NOTHING}

    def facts_for(self, term: Term) -> list[_Fact] | None:
        """Facts that, with the hypotheses, show a term not to be negative. Those about groups in play come first."""
        for facts in self._stages:
            signed = [(fact, sign) for fact in facts for sign in ((1, -1) if fact.is_equation else (1,))]
            columns = [self._column(-term), *self._given]
            start = len(columns)
            columns += [{group: weight * sign for group, weight in fact.column.items()} for fact, sign in signed]
            if weights := vanishing_combination(columns, {0}, self._search.check_time):
                return [signed[place - start][0] for place in sorted(weights) if place >= start and weights[place]]
        return None

    @cached_property
    def _stages(self) -> list[list[_Fact]]:
        special = [*self._laws, *self._dependences()]
        basic = list(self._basic_inequalities())
        near = [fact for fact in basic if all(group in self._named for group, _ in fact.weights)]
        return [special + near, special + basic]

    @cached_property
    def _given(self) -> list[Column]:
        known = [h for h in plain(self._draft.goal.context.hypotheses) if h.op != "!=" and CERTAINTY not in h.args]
        return [{UNIT: fmpq(1)}, *(self._column(side) for hypothesis in known for side in _sides(hypothesis))]

    def _column(self, term: Term) -> Column:
        column: Column = {}
        for monomial, weight in self._draft.goal.context.algebra.normal(term).items():
            group = next((self._groups.get(atom) for atom, power in monomial if power == len(monomial) == 1), None)
            column[group or monomial] = -weight if group else weight
        return column

    def _stated_laws(self) -> Iterator[_Fact]:
        outcome = steps.new_index(self._draft)
        for hypothesis in self._draft.goal.context.hypotheses:
            if sides := information.law_of_entropies(hypothesis, outcome):
                left, right = sides
                yield _Fact(
                    (*((group, 1) for group in left), *((group, -1) for group in right)),
                    partial(apply, "==", *map(information.sum_of_entropies, sides)),
                    partial(information.show_law, hypothesis=hypothesis, left=left, right=right),
                    is_equation=True,
                )

    def _dependences(self) -> Iterator[_Fact]:
        """That some quantities determine another, as X and Y do X + Y, and as X + Y and Y do X."""
        outcome = steps.new_index(self._draft)
        for quantity in self.quantities if self._sources != set(self.quantities) else ():
            found: list[Group] = []
            for given in _subsets([other for other in self.quantities if other is not quantity], 3)[1:]:
                both = given | {quantity}
                if both <= self._sources or any(smaller <= given for smaller in found):
                    continue
                with suppress(Stuck):
                    with_equal_masses(Draft(self._draft.goal), own_mass(both, outcome), own_mass(given, outcome))
                    found.append(given)
                    yield _uncertainty(frozenset([quantity]), given, is_none=True)

    def _basic_inequalities(self) -> Iterator[_Fact]:
        everything = self.quantities
        most = len(everything) if len(everything) <= _MAX_FOR_GROUPS else 1
        for first in _subsets(everything, most)[1:]:
            others = [quantity for quantity in everything if quantity not in first]
            for given in _subsets(others, len(others)):
                yield _uncertainty(first, given)
                for second in _subsets([quantity for quantity in others if quantity not in given], most)[1:]:
                    if min(map(everything.index, first)) < min(map(everything.index, second)):
                        yield _information(first, second, given)


def _subsets(quantities: Sequence[Term], most: int) -> list[Group]:
    return [frozenset(chosen) for size in range(most + 1) for chosen in combinations(quantities, size)]


def _uncertainty(group: Group, given: Group, *, is_none: bool = False) -> _Fact:
    show = information.show_determined if is_none else information.show_uncertainty
    return _Fact(
        ((group | given, 1), (given, -1)),
        lambda: apply("==" if is_none else ">=", entropy(list(group), list(given)), ZERO),
        partial(show, group=group, given=given),
        is_none,
    )


def _information(first: Group, second: Group, given: Group) -> _Fact:
    return _Fact(
        ((first | given, 1), (second | given, 1), (first | second | given, -1), (given, -1)),
        lambda: apply(">=", mutual_information(list(first), list(second), list(given)), ZERO),
        partial(information.show_information, first=first, second=second, given=given),
    )
