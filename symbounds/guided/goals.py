"""A proof under construction: a tree of goals, whose open leaves are left to the automatic prover."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from symbounds.kernel.certificates import Checked
from symbounds.kernel.errors import InputError, LimitError, ProofError
from symbounds.kernel.rules import Goal, Proof, Step, reduce
from symbounds.kernel.terms import Statement, Term
from symbounds.syntax.write.text import to_text

_REFUTING_SECONDS = 1.0


class StepError(ProofError):
    """A step of a guided proof that fails: the ``goal`` that is left, its ``hypotheses``, and any ``counterexample``.

    >>> print(StepError("have x > 1", "it is false", goal="x > 1", hypotheses=["x > 0"], counterexample={"x": "1"}))
    have x > 1: it is false
      goal: x > 1
      given: x > 0
      counterexample: x = 1
    """

    def __init__(
        self,
        step: str,
        reason: str = "",
        *,
        goal: str = "",
        hypotheses: Sequence[str] = (),
        counterexample: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(step, reason)
        self.step, self.reason, self.goal, self.hypotheses = step, reason, goal, tuple(hypotheses)
        self.counterexample = dict(counterexample or {})

    def __str__(self) -> str:
        lines = [f"{self.step}: {self.reason}", f"  goal: {self.goal}"]
        lines += [f"  given: {hypothesis}" for hypothesis in self.hypotheses]
        if self.counterexample:
            lines.append("  counterexample: " + ", ".join(map(" = ".join, self.counterexample.items())))
        return "\n".join(lines)


@dataclass
class Node:
    """A goal, and the step of the script that raised it. It is open until it has a step or a proof."""

    goal: Goal
    origin: str
    taken: Mapping[Term, Term] = field(default_factory=dict)  # values chosen for a statement's ``exists``
    step: Step | None = None
    children: list[Node] = field(default_factory=list)
    proof: Proof | None = None

    def require_open(self, origin: str) -> None:
        if self.step is not None or self.proof is not None:
            raise InputError(f"{origin}: this goal is already closed, or divided into others; go on with those")

    def apply(self, step: Step, origin: str) -> list[Node]:
        self.require_open(origin)
        try:
            goals = reduce(self.goal, step)
        except ProofError as error:
            raise self.failure(origin, str(error)) from None
        self.step = step
        self.children = [
            Node(goal, origin, self.taken if goal.conclusion is self.goal.conclusion else {}) for goal in goals
        ]
        return self.children

    def witness(self, origin: str) -> list[Node]:
        """Open a statement's conclusions, at the values taken."""
        statement = self.goal.conclusion
        exists = statement.exists if isinstance(statement, Statement) else ()
        if missing := [bound.name for bound in exists if bound not in self.taken]:
            raise InputError(f"{origin}: first take a value for {', '.join(missing)}")
        return self.apply(Step("witness", tuple(self.taken[bound] for bound in exists)), origin)

    def close(self, timeout: float) -> Proof:
        """The whole proof. Open goals are searched in order, each for ``timeout`` seconds at most."""
        steps: list[Step] = []
        waiting = [self]
        while waiting:
            node = waiting.pop()
            if node.step is None and node.proof is None:
                node.settle(timeout)
            if node.proof is not None:
                steps += node.proof
            elif node.step is not None:
                steps.append(node.step)
                waiting += reversed(node.children)
        return tuple(steps)

    def settle(self, timeout: float) -> None:
        conclusion = self.goal.conclusion
        if isinstance(conclusion, Statement) and (self.taken or not conclusion.exists):
            self.witness(self.origin)
        elif isinstance(conclusion, Term) and self.goal.context.shows(conclusion):
            self.proof = (Step("enclose"),)
        else:
            self.search(timeout)

    def failure(self, origin: str, reason: str, refutation: Checked | None = None) -> StepError:
        point = refutation.certificate.point if refutation else {}
        return StepError(
            origin,
            reason,
            goal=describe(self.goal.conclusion),
            hypotheses=[to_text(hypothesis) for hypothesis in self.goal.context.hypotheses],
            counterexample={name.name: to_text(value) for name, value in point.items()},
        )

    def search(self, timeout: float, tactic: str | None = None) -> None:
        # Ledgers import this module for their annotations, and replaying them needs no search.
        from symbounds.prover.search import Stuck, prove_goal
        from symbounds.refuter.search import Refuter

        conclusion, refuter = self.goal.conclusion, None
        if isinstance(conclusion, Term):
            deadline = time.monotonic() + timeout + 10 * _REFUTING_SECONDS
            refuter = Refuter(Statement(self.goal.context.hypotheses, (conclusion,)), deadline)
        refutation = refuter.glance() if refuter else None
        if refutation is None:
            try:
                self.proof = prove_goal(self.goal, timeout=timeout, tactic=tactic)
                return
            except (Stuck, LimitError):
                refutation = refuter.search(_REFUTING_SECONDS) if refuter else None
        if refutation is None:
            raise self.failure(self.origin, "the automatic prover could not close this goal")
        fault = "is false" if refutation.verdict == "refuted" else "has no value at some point"
        raise self.failure(self.origin, f"this goal {fault}", refutation)


def describe(conclusion: Term | Statement) -> str:
    """A goal's conclusion as text, without the hypotheses that a statement carries."""
    if isinstance(conclusion, Term):
        return to_text(conclusion)
    relations = " and ".join(map(to_text, conclusion.conclusions))
    return f"exists {', '.join(map(to_text, conclusion.exists))}: {relations}" if conclusion.exists else relations
