"""A certificate's flat list of steps as a tree, with a summary of what lies under each goal."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import cast

from symbounds.export.labels import Label
from symbounds.kernel.rules import Goal, Proof, Step, opening, reduce
from symbounds.kernel.terms import Statement

_LABELS = frozenset(Label)
_MOST_CASES = 4  # more than this are called a bisection


@dataclass(eq=False)
class Branch:
    goal: Goal
    step: Step
    children: list[Branch] = field(default_factory=list)
    rules: Counter[str] = field(default_factory=Counter)  # of this step and all below it
    axioms: frozenset[str] = frozenset()
    is_guided: bool = False  # whether an author chose a step here or below

    @property
    def statement(self) -> Statement:
        """The conclusion of a goal that replay has shown to be a whole statement."""
        return cast("Statement", self.goal.conclusion)

    @property
    def rule(self) -> str:
        """The step's rule, except that a split on the goal itself is no division into cases."""
        is_denial = self.step.rule == "split" and self.step.terms[0] is self.goal.conclusion
        return "contradiction" if is_denial and not self.children[-2].children else self.step.rule

    @property
    def has_idea(self) -> bool:
        """Whether the proof is more than algebra, intervals and cases."""
        return self.is_guided or any(self.rules[rule] for rule in ("monotone", "induction", "axiom"))

    @property
    def method(self) -> str:
        """How the goal is proved, in a few words."""
        if self.goal.context.box.is_empty:
            return "as the hypotheses contradict each other"
        if not self.children and self.goal.conclusion in self.goal.context.hypotheses:
            return "as is known"
        pieces, size = self.rules["split"] + 1, self.rules.total()
        means = {
            "induction": self.rules["induction"],
            "monotonicity": self.rules["monotone"],
            f"{pieces} cases" if pieces <= _MOST_CASES else f"bisection into {pieces} pieces": pieces > 1,
            "the mean value theorem": self.rules["slope"],
            **{f"the axiom {name}": True for name in sorted(self.axioms)},
            "algebra": self.rules["identity"] or self.rules["substitute"],
            "combining what is known": self.rules["contradiction"],
        }
        *others, last = [name for name, used in means.items() if used] or ["normal forms and intervals"]
        listed = f"{', '.join(others)} and {last}" if others else last
        return f"by {listed}" + (f" ({size} steps)" if size > 9 else "")


def grow(statement: Statement, proof: Proof) -> Branch:
    """The tree of a proof that has been replayed. It is built without recursion, for proofs may be very deep."""
    branches: list[Branch] = []
    waiting: list[tuple[Goal, Branch | None]] = [(opening(statement), None)]
    for step in proof:
        goal, parent = waiting.pop()
        branches.append(Branch(goal, step))
        if parent is not None:
            parent.children.append(branches[-1])
        waiting += [(subgoal, branches[-1]) for subgoal in reversed(reduce(goal, step))]
    for branch in reversed(branches):
        _summarise(branch)
    return branches[0]


def is_earlier_result(step: Step) -> bool:
    return step.rule == "lemma" and step.name not in ("", Label.LOCAL)


def _summarise(branch: Branch) -> None:
    step, children = branch.step, branch.children
    branch.rules = sum((child.rules for child in children), Counter([branch.rule]))
    branch.axioms = frozenset([step.name] if step.rule == "axiom" else []).union(*(child.axioms for child in children))
    chosen = step.name in _LABELS or is_earlier_result(step)
    branch.is_guided = chosen or any(child.is_guided for child in children)
