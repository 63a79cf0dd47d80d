"""The goals of a guided proof: steps that name their author's line when they fail, and the search for the rest."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.export.labels import Label
from symbounds.export.tree import Draft
from symbounds.kernel.certificates import Checked
from symbounds.kernel.errors import InputError, LimitError, ProofError
from symbounds.kernel.rules import Proof, Step
from symbounds.kernel.terms import Statement, Term
from symbounds.sampling.models.grounding import entry_name
from symbounds.syntax.write.text import to_text

_REFUTING_SECONDS = 1.0
_ROUTINE_SECONDS = 1.0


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


def require_open(draft: Draft, origin: str) -> None:
    if not draft.is_open:
        raise InputError(f"{origin}: this goal is already closed, or divided into others; go on with those")


def take_step(draft: Draft, step: Step, origin: str) -> list[Draft]:
    """Take an author's step, which is to blame if the kernel refuses it or one of its subgoals fails."""
    require_open(draft, origin)
    try:
        children = draft.apply(step)
    except ProofError as error:
        raise _failure(draft, origin, str(error)) from None
    for child in children:
        child.origin = origin
        if child.goal.conclusion is draft.goal.conclusion:
            child.witnesses = draft.witnesses
    return children


def take_steps(draft: Draft, script: Callable[[Draft], Draft], origin: str) -> Draft:
    """The same for a step that takes several of the kernel's. Returns the subgoal that the script does."""
    require_open(draft, origin)
    trial = Draft(draft.goal, draft.given)
    try:
        rest = script(trial)
    except ProofError as error:
        raise _failure(draft, origin, str(error)) from None
    if rest is trial:
        return draft
    for node in trial.walk():
        node.origin = origin
    label = {Label.STANDARD.value: Label.CITED, "": Label.SUMS}.get(trial.step.name, trial.step.name)
    draft.step, draft.children = replace(trial.step, name=label), trial.children
    return rest


def open_conclusions(draft: Draft, origin: str) -> list[Draft]:
    """A statement's conclusions as goals, at the values taken."""
    statement = draft.goal.conclusion
    exists = statement.exists if isinstance(statement, Statement) else ()
    if missing := [bound.name for bound in exists if bound not in draft.witnesses]:
        raise InputError(f"{origin}: first take a value for {', '.join(missing)}")
    return take_step(draft, Step("witness", tuple(draft.witnesses[bound] for bound in exists)), origin)


def complete(root: Draft, timeout: float) -> Proof:
    """The whole proof. Open goals are searched in order, each for ``timeout`` seconds at most."""
    for draft in (each for each in root.walk() if each.is_open):
        conclusion = draft.goal.conclusion
        if isinstance(conclusion, Statement) and (draft.witnesses or not conclusion.exists):
            open_conclusions(draft, draft.origin)
        elif isinstance(conclusion, Term) and draft.goal.context.shows(conclusion):
            draft.subproof = (Step("enclose"),)
        else:
            search(draft, timeout)
    return root.proof()


def _failure(draft: Draft, origin: str, reason: str, refutation: Checked | None = None) -> StepError:
    point = refutation.certificate.point if refutation else {}
    return StepError(
        origin,
        reason,
        goal=describe(draft.goal.conclusion),
        hypotheses=[to_text(hypothesis) for hypothesis in draft.goal.context.hypotheses],
        counterexample={entry_name(name): to_text(value) for name, value in point.items()},
    )


def search(draft: Draft, timeout: float, tactic: str | None = None) -> None:
    # Ledgers import this module for their annotations, and replaying them needs no search.
    from symbounds.prover.search import Search, Stuck
    from symbounds.prover.sums.abstraction import is_indexed
    from symbounds.refuter.choice import refuter_for

    conclusion, refuter, prover = draft.goal.conclusion, None, Search(draft.goal, tactic)
    if is_indexed(draft.goal):  # most such goals are routine, and finite models are slow to draw
        with suppress(Stuck, LimitError):
            draft.subproof = prover.run(min(timeout, _ROUTINE_SECONDS))
            return
    if isinstance(conclusion, Term):
        deadline = time.monotonic() + timeout + 10 * _REFUTING_SECONDS
        refuter = refuter_for(Statement(draft.goal.context.hypotheses, (conclusion,)), deadline)
    refutation = refuter.quick_search() if refuter else None
    if refutation is None:
        try:
            draft.subproof = prover.run(timeout)
            return
        except (Stuck, LimitError):
            refutation = refuter.search(_REFUTING_SECONDS) if refuter else None
    if refutation is None:
        raise _failure(draft, draft.origin, "the automatic prover could not close this goal")
    fault = "is false" if refutation.verdict == "refuted" else "has no value at some point"
    raise _failure(draft, draft.origin, f"this goal {fault}", refutation)


def describe(conclusion: Term | Statement) -> str:
    """A goal's conclusion as text, without the hypotheses that a statement carries."""
    if isinstance(conclusion, Term):
        return to_text(conclusion)
    relations = " and ".join(map(to_text, conclusion.conclusions))
    return f"exists {', '.join(map(to_text, conclusion.exists))}: {relations}" if conclusion.exists else relations
