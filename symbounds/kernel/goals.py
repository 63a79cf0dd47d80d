"""Goals, the steps that are taken on them, and what a step owes: the right kinds of term, and side conditions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions
from symbounds.kernel.effort import spend
from symbounds.kernel.errors import ProofError
from symbounds.kernel.indices import in_range
from symbounds.kernel.terms import BINDERS, Statement, Term, body_at, evaluated_parts, fresh_index, kind, negation


@dataclass(frozen=True)
class Goal:
    """The conclusion holds at every point of the context.

    A conclusion that is a relation is known to be defined there. A statement's conclusions are not, yet.
    """

    context: Context
    conclusion: Term | Statement

    @property
    def relation(self) -> Term:
        if isinstance(self.conclusion, Statement):
            raise ProofError("the goal's conclusions have not been opened by 'witness'")
        return self.conclusion

    def assume(self, *hypotheses: Term) -> Goal:
        return Goal(self.context.assume(*hypotheses), self.conclusion)

    def mentions(self, variable: Term) -> bool:
        claimed = self.conclusion.conclusions if isinstance(self.conclusion, Statement) else (self.conclusion,)
        return any(variable in relation.variables for relation in (*self.context.hypotheses, *claimed))


@dataclass(frozen=True)
class Step:
    """``owed`` numbers the side conditions that become subgoals, from 0 in the order met. The rest must be evident.

    If it is None, as in format 1 and while a proof is being found, they are those that a glance doesn't show.
    """

    rule: str
    terms: tuple[Term, ...] = ()
    name: str = ""
    statement: Statement | None = None
    owed: tuple[int, ...] | None = field(default=None, compare=False, repr=False)


# A tree of steps, written out with each step before the proofs of its subgoals.
Proof: TypeAlias = tuple[Step, ...]


def require(condition: bool, reason: str) -> None:
    if not condition:
        raise ProofError(reason)


def terms_of(step: Step, kinds: str) -> tuple[Term, ...]:
    """The step's terms, which must be of the given kinds."""
    given = "".join(map(kind, step.terms))
    require(
        given == kinds, f"its terms must be of the kinds '{kinds}' (r: relation, v: value, t: table), not '{given}'"
    )
    return step.terms


def require_fresh(goal: Goal, variable: Term, op: str, others: Sequence[Term]) -> None:
    spend(len(others))
    taken = goal.mentions(variable) or any(variable in term.variables for term in others)
    require(variable.op == op and not taken, f"{variable} must be a new variable of type {op}")


class Obligations:
    """Each side condition either is evident, or becomes a subgoal and has its number listed in ``owed``."""

    def __init__(self, recorded: tuple[int, ...] | None = None) -> None:
        self.owed: list[int] = []
        self._recorded, self._met = None if recorded is None else frozenset(recorded), 0

    def define(self, context: Context, *terms: Term) -> tuple[list[Goal], Context]:
        """The subgoals that show terms to be defined, and the context with those facts added."""
        subgoals, seen = [], set[Term]()
        for part in (part for term in terms for part in evaluated_parts(term, seen)):
            if part in context.defined:
                continue
            if part.op == "if":
                condition, then, otherwise = part.args
                for guard, branch in ((condition, then), (negation(condition), otherwise)):
                    subgoals += self.define(context.assume(guard), branch)[0] if branch.args else []
            for condition in conditions(part, context):
                if self._is_owed(context, condition):
                    subgoals.append(Goal(context, condition))
                    context = context.assume(condition)
            if part.op in BINDERS:
                index = fresh_index(part, *context.hypotheses)
                subgoals += self.define(in_range(context, index, part.args), body_at(part, index))[0]
                context = context.knowing(part)
        return subgoals, context

    def establish(self, context: Context, *relations: Term, unless_evident: bool = False) -> list[Goal]:
        """The subgoals that show relations to be defined and true. Each may use those before it."""
        subgoals = []
        for place, relation in enumerate(relations):
            side, context = self.define(context.assume(*relations[place - 1 : place]), relation)
            subgoals += side
            if not unless_evident or self._is_owed(context, relation):
                subgoals.append(Goal(context, relation))
        return subgoals

    def rely_on(self, context: Context, *relations: Term) -> list[Goal]:
        return self.establish(context, *relations, unless_evident=True)

    def _is_owed(self, context: Context, relation: Term) -> bool:
        place, self._met = self._met, self._met + 1
        if not context.glance(relation) if self._recorded is None else place in self._recorded:
            self.owed.append(place)
            return True
        if self._recorded is not None and not context.shows(relation):
            raise ProofError(f"side condition {place} is not listed as open, and is not evident: {relation}")
        return False
