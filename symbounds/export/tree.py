"""A proof as a tree of goals. The prover and guided proofs grow one, and a certificate unfolds into one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TypeAlias

from symbounds.export.forms import negated, sign_fact, slack
from symbounds.kernel.certificates import PREMISE
from symbounds.kernel.rules import Goal, Proof, Step, opening, reduce
from symbounds.kernel.terms import RELATIONS, Statement, Term, apply, difference, substitute, variable

_NO_STEP = Step("")


class Draft:
    """A goal, the step taken on it, and the subgoals that the kernel left. Nothing here recurses: proofs can be deep.

    ``given`` is the goal's hypotheses without those known to follow from the others.
    """

    step = _NO_STEP
    children: Sequence[Draft] = ()
    subproof: Proof = ()  # a finished proof of the goal, in place of a step
    origin = ""  # the step of a guided proof that raised the goal, in its author's words
    witnesses: Mapping[Term, Term] = MappingProxyType({})  # the values chosen so far for a statement's ``exists``

    def __init__(self, goal: Goal, given: tuple[Term, ...] | None = None) -> None:
        self.goal = goal
        self.given = goal.context.hypotheses if given is None else given

    @property
    def is_open(self) -> bool:
        return self.step is _NO_STEP and not self.subproof

    def proof(self) -> Proof:
        """The steps of a tree with no open goal, as a certificate lists them."""
        return tuple(step for draft in self.walk() for step in draft.subproof or (draft.step,))

    def walk(self) -> Iterator[Draft]:
        """Each goal before its subgoals, including those that it gains while the walk is at it."""
        pending = [self]
        while pending:
            draft = pending.pop()
            yield draft
            pending += reversed(draft.children)

    def apply(self, step: Step, *, adds_given: bool = True) -> list[Draft]:
        """Take a step. Without ``adds_given``, what the last subgoal gains is not counted as given."""
        subgoals = reduce(self.goal, step)
        count = len(self.goal.context.hypotheses)
        children = []
        for place, goal in enumerate(subgoals):
            proved = [earlier.conclusion for earlier in subgoals[:place]]
            gained = tuple(h for h in goal.context.hypotheses[count:] if h not in proved)
            children.append(Draft(goal, self.given + gained))
        if step.rule == "lemma":
            children[0] = Draft(subgoals[0])
        if not adds_given:
            children[-1].given = self.given
        self.step, self.children = step, children
        return children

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
        return self.apply(Step("identity", (oriented,)), adds_given=False)[-1]

    def have(self, *relations: Term, as_given: bool = False) -> Draft:
        """Leave each relation to the search, and go on with them all known."""
        draft = self
        for relation in relations:
            if not draft.goal.context.box.bounds(difference(relation)).signs <= RELATIONS[relation.op]:
                draft = draft.claim(relation)[1]
                draft.given += (relation,) if as_given else ()
        return draft

    def claim(self, relation: Term) -> tuple[Draft, Draft]:
        """The goal of proving a relation, and this goal with the relation known."""
        *_, proving, using = self.apply(Step("have", (relation,)), adds_given=False)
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
        return self.apply(Step("lemma", terms, statement=statement), adds_given=False)[-1]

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


def unfold(statement: Statement, proof: Proof) -> Draft:
    """The tree of a proof that has been replayed."""
    root = Draft(opening(statement))
    for draft, step in zip(root.walk(), proof, strict=True):
        if step.rule == PREMISE:
            draft.step = step
        else:
            draft.apply(step)
    return root
