"""Proofs under construction: a tree of goals, grown by kernel steps. Its leaves are left to the search."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

from flint import fmpq

from symbounds.kernel.rules import Goal, Step, reduce
from symbounds.kernel.terms import ONE, RELATIONS, Statement, Term, apply, difference, number, substitute, variable


def sign_fact(term: Term, *, strict: bool = False) -> Term:
    return apply(">" if strict else ">=", term, 0)


def slack(relation: Term) -> Term:
    """The term that an inequality says is positive, or not negative."""
    return -difference(relation) if relation.op in ("<", "<=") else difference(relation)


def sum_of(*parts: Term) -> Term:
    """A sum whose parts the kernel encloses one by one, so that what is known of each is not lost by merging them."""
    return apply("add", *(part * ONE for part in parts)) if len(parts) > 1 else parts[0]


def negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else -term


def multiple(weight: fmpq, term: Term) -> Term:
    """weight * term, written as a reader would."""
    size = term if abs(weight) == 1 else number(abs(weight)) * term
    return negated(size) if weight < 0 else size


def product_of(*parts: Term) -> Term:
    kept = [part for part in parts if part is not ONE] or [ONE]
    return apply("mul", *kept) if len(kept) > 1 else kept[0]


class Draft:
    """A goal, and the step taken on it. ``given`` is its hypotheses without those known to follow from the others."""

    def __init__(self, goal: Goal, given: tuple[Term, ...] | None = None) -> None:
        self.goal = goal
        self.given = goal.context.hypotheses if given is None else given
        self.step: Step | None = None
        self.children: list[Draft] = []

    def walk(self) -> Iterator[Draft]:
        pending = [self]
        while pending:
            draft = pending.pop()
            yield draft
            pending += reversed(draft.children)

    def apply(self, step: Step, *, adds_news: bool = True) -> list[Draft]:
        """Take a step. Without ``adds_news``, what the last subgoal gains is not counted as given."""
        subgoals = reduce(self.goal, step)
        count = len(self.goal.context.hypotheses)
        self.step = step
        self.children = []
        for place, goal in enumerate(subgoals):
            proved = [earlier.conclusion for earlier in subgoals[:place]]
            news = tuple(h for h in goal.context.hypotheses[count:] if h not in proved)
            self.children.append(Draft(goal, self.given + news))
        if step.rule == "lemma":
            self.children[0] = Draft(subgoals[0])
        if not adds_news:
            self.children[-1].given = self.given
        return self.children

    def given_without(self, hypothesis: Term) -> tuple[Term, ...]:
        return tuple(other for other in self.given if other is not hypothesis)

    def close(self) -> None:
        self.apply(Step("enclose"))

    def close_as(self, term: Term) -> None:
        """Close an inequality whose slack equals a term that is evidently of the right sign."""
        self.rewrite(term).close()

    def close_from(self, needs: Sequence[Term], form: Term) -> None:
        """The same, with some relations left to the search first."""
        self.have(*needs).close_as(form)

    def rewrite(self, term: Term) -> Draft:
        oriented = negated(term) if self.goal.relation.op in ("<", "<=") else term
        return self.apply(Step("identity", (oriented,)), adds_news=False)[-1]

    def have(self, *relations: Term, news: bool = False) -> Draft:
        """Leave each relation to the search, and go on with them all known."""
        draft = self
        for relation in relations:
            if not draft.goal.context.box.bounds(difference(relation)).signs <= RELATIONS[relation.op]:
                draft = draft.claim(relation)[1]
                draft.given += (relation,) if news else ()
        return draft

    def claim(self, relation: Term) -> tuple[Draft, Draft]:
        """The goal of proving a relation, and this goal with the relation known."""
        *_, proving, using = self.apply(Step("have", (relation,)), adds_news=False)
        return proving, using

    def split(self, relation: Term) -> tuple[Draft, Draft]:
        *_, holds, fails = self.apply(Step("split", (relation,)))
        return holds, fails

    def deny(self) -> Draft:
        """Argue by contradiction: the same goal, with its negation as the last hypothesis."""
        holds, fails = self.split(self.goal.relation)
        holds.close()
        return fails

    def contradict(self, positive_zero: Term) -> None:
        """Close a goal by a term that is evidently positive, and identically zero."""
        proving, using = self.claim(sign_fact(positive_zero, strict=True))
        proving.close()
        if not using.goal.context.box.is_empty:
            proving, using = using.claim(apply("<=", positive_zero, 0))
            proving.close()
        using.close()

    def lemma(self, statement: Statement, values: Mapping[Term, Term]) -> Draft:
        """Leave a statement to the search, and go on with an instance of it known."""
        terms = tuple(values.get(name, name) for name in statement.variables)
        return self.apply(Step("lemma", terms, statement=statement), adds_news=False)[-1]

    def follow_from(self, statement: Statement, values: Mapping[Term, Term]) -> None:
        """Close this goal as an instance of a more general one."""
        using = self.lemma(statement, values)
        if using.goal.context.shows(self.goal.relation):
            using.close()
        else:
            using.close_as(slack(substitute(statement.conclusions[0], values)))

    def fresh(self, name: str, *avoid: Term, integer: bool = False) -> Term:
        relations = (*self.goal.context.hypotheses, self.goal.relation, *avoid)
        taken = {each.name for relation in relations for each in relation.variables}
        while name in taken:
            name += "'"
        return variable(name, integer=integer)


Script: TypeAlias = Callable[[Draft], object]
