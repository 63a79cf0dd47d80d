"""Statements as Coq's propositions, which say where their terms are defined; and how those are built and used."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from symbounds.export.coq.facts import Assumption, Fact, Function, Later, Lemma, Phrase, quantified
from symbounds.export.coq.instances import as_instance, from_instance, instance_phrase
from symbounds.export.coq.integers import integer_claim
from symbounds.export.coq.scopes import Scope
from symbounds.export.coq.wording.conditions import Condition, domain_of
from symbounds.export.coq.wording.notation import Naming, Uncovered, inner_name, type_of
from symbounds.export.tree import Draft
from symbounds.kernel.indices import universal_range
from symbounds.kernel.terms import (
    Statement,
    Term,
    is_integer,
    variable,
)

HOLE = variable("the hole", integer=True)  # so that it may stand in an index


@dataclass(frozen=True)
class Proposition:
    """For all ``variables`` that meet what is ``given``, some values of ``exists`` meet what is ``claimed``."""

    variables: tuple[Term, ...]
    given: tuple[Condition, ...]
    exists: tuple[Term, ...]
    claimed: tuple[Condition, ...]
    defining: frozenset[Condition]  # those that only say that terms are defined

    @staticmethod
    def of(statement: Statement) -> Proposition:
        hypotheses, conclusions = ([*map(Condition, each)] for each in (statement.hypotheses, statement.conclusions))
        given = [*(each for each in domain_of(*statement.hypotheses) if each not in hypotheses), *hypotheses]
        claimed = [*(each for each in domain_of(*statement.conclusions) if each not in conclusions), *conclusions]
        defining = frozenset([*given, *claimed]) - {*hypotheses, *conclusions}
        return Proposition(statement.variables, tuple(given), statement.exists, tuple(claimed), defining)

    def lines(self, naming: Naming = inner_name) -> list[str]:
        lines = [f"forall {_binders(self.variables, naming)},"] if self.variables else []
        lines += [f"{integer_claim(each, naming(each))} ->" for each in self.variables if is_integer(each)]
        lines += [f"{each.text(naming)} ->{self._remark(each, naming)}" for each in self.given]
        return lines + self._conclusion(naming)

    def _remark(self, condition: Condition, naming: Naming) -> str:
        return "  (* defined *)" if naming is not inner_name and condition in self.defining else ""

    def _conclusion(self, naming: Naming) -> list[str]:
        lines = [f"exists {_binders(self.exists, naming)},"] if self.exists else []
        lines += [f"{integer_claim(each, naming(each))} /\\" for each in self.exists if is_integer(each)]
        lines += [f"{each.text(naming)} /\\{self._remark(each, naming)}" for each in self.claimed[:-1]]
        return [*lines, self.claimed[-1].text(naming)]

    @cached_property
    def whole(self) -> Phrase:
        return Phrase(f"({' '.join(self.lines())})")

    @cached_property
    def conclusion(self) -> Phrase:
        return Phrase(f"({' '.join(self._conclusion(inner_name))})", frozenset(self.variables))

    @property
    def _parts(self) -> str:
        wholes = [integer_claim(each, inner_name(each)) for each in self.exists if is_integer(each)]
        return "".join(f"{claim} -> " for claim in [*wholes, *(each.text() for each in self.claimed)])

    def introduced(
        self, scope: Scope, values: Mapping[Term, Term], prove: Callable[[Scope, Condition], Fact] = Scope.satisfy
    ) -> Fact:
        """The conclusion, at values of what is said to exist. The scope must show each of its parts."""
        everything = (*self.variables, *self.exists)
        facts = [scope.integer(values[each]) for each in self.exists if is_integer(each)]
        facts += [as_instance(each, values, prove(scope, each.at(values))) for each in self.claimed]
        names = [f"H{place}" for place in range(len(facts))]
        proof = "".join(f"(conj {name} " for name in names[:-1]) + names[-1] + ")" * (len(names) - 1)
        choices = "".join(f"exists {inner_name(each)}; " for each in self.exists)
        tactic = f"intros {' '.join([*map(inner_name, everything), *names])}; {choices}exact {proof}"
        lemma = Lemma(quantified(everything, self._parts + self.conclusion.text), tactic)
        return Fact(None, lemma, *self.variables, *(values[each] for each in self.exists), *facts)

    def used(
        self,
        fact: Fact,
        scope: Scope,
        values: Mapping[Term, Term],
        goal: Phrase,
        go_on: Callable[[dict[Condition, Fact]], Fact],
    ) -> Fact:
        """A goal, from the proposition at these values. Those for ``exists`` are new variables."""
        arguments = [values[each] for each in self.variables]
        wholes = [scope.integer(values[each]) for each in self.variables if is_integer(each)]
        given = [as_instance(each, values, scope.satisfy(each.at(values))) for each in self.given]
        gained = [Assumption(instance_phrase(each, values)) for each in self.claimed]
        facts = {each.at(values): from_instance(each, values, gained[place]) for place, each in enumerate(self.claimed)}
        count = len(self.exists) + sum(map(is_integer, self.exists)) + len(self.claimed)
        names = [f"H{place}" for place in range(count)]
        claim = f"forall G : Prop, {self.conclusion.text} -> ({quantified(self.exists, self._parts + 'G')}) -> G"
        pattern = f"({' & '.join(names)})" if count > 1 else names[0]
        tactic = f"intros {' '.join(map(inner_name, self.variables))} G {pattern} K; exact (K {' '.join(names)})"
        rest = Function([values[each] for each in self.exists], gained, go_on(facts))
        instance = Fact(None, fact, *arguments, *wholes, *given)
        return Fact(None, Lemma(quantified(self.variables, claim), tactic), *arguments, goal, instance, rest)


def _binders(variables: Sequence[Term], naming: Naming) -> str:
    groups = [f"{' '.join(map(naming, group))} : {type_}" for type_, group in groupby(variables, type_of)]
    return groups[0] if len(groups) == 1 else " ".join(f"({group})" for group in groups)


def goal_of(draft: Draft) -> Term | Phrase:
    conclusion = draft.goal.conclusion
    return Proposition.of(conclusion).conclusion if isinstance(conclusion, Statement) else conclusion


def rewritten(condition: Condition, equation: Later, fact: Later, *, backwards: bool = False) -> Fact:
    """A condition on the hole holds of one side of an equation if it does of the other."""
    old, new = equation.get().relation.args
    start, end = (new, old) if backwards else (old, new)
    if len({universal_range(condition.at({HOLE: each}).relation) is None for each in (old, new, HOLE)}) > 1:
        raise Uncovered('a substitution that makes or breaks a "for all"')
    shape = Phrase(f"(fun {inner_name(HOLE)} : R => {condition.text()})", condition.variables - {HOLE})
    given = as_instance(condition, {HOLE: start}, fact.get())
    moved = Fact(None, "@eq_ind_r R" if backwards else "@eq_ind R", start, shape, given, end, equation.get())
    return from_instance(condition, {HOLE: end}, moved)
