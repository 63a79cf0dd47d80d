"""Goals, the steps that are taken on them, and the checks of a step's terms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from symbounds.kernel.contexts import Context
from symbounds.kernel.effort import spend
from symbounds.kernel.errors import ProofError
from symbounds.kernel.terms import Statement, Term, kind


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
