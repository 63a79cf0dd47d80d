"""The prover for scalar goals: tactics propose, the kernel checks each step, and sample points prune what is false.

The search follows its first choices to the end, then allows itself more and more second thoughts. The order depends on
the goal alone, so the clock can cut a search short but never changes its course.
"""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from symbounds.export.tree import Draft, Script
from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.rules import BITS, Goal, Proof, Step
from symbounds.kernel.terms import Statement
from symbounds.prover import strategy
from symbounds.prover.problems import OutOfTimeError, Problem
from symbounds.prover.strategy import Tactic
from symbounds.prover.witnesses import guess_witnesses

_MAX_EFFORT = 7
_MAX_DEPTH = 60
_MAX_CHOICES = 13  # tactics that may be wrong, along one branch; more with more effort
_REFUSALS = (ProofError, InputError)


class Stuck(ProofError):
    """The search found no proof. ``goal`` is what it had left to show."""

    def __init__(self, goal: Goal, *, out_of_time: bool = False) -> None:
        super().__init__("the search ran out of time" if out_of_time else "the search found no proof")
        self.goal, self.out_of_time = goal, out_of_time


@dataclass(frozen=True)
class _Failure:
    goal: Goal
    is_false: bool = False


class ScalarSearch:
    """A search for one goal's proof, which can be taken up again where its time ran out."""

    def __init__(self, goal: Goal, tactic: str | None = None) -> None:
        self._goal, self._left = goal, goal
        self._first = None if tactic is None else strategy.named(tactic)
        self._efforts = list(range(_MAX_EFFORT + 1))
        self._deadline = 0.0
        self._proofs: dict[object, Proof] = {}
        self._failures: dict[object, tuple[int, _Failure]] = {}
        self._open: set[object] = set()
        self._choices = 0

    def run(self, timeout: float, most_effort: int = _MAX_EFFORT) -> Proof:
        self._deadline = time.monotonic() + timeout
        while self._efforts and self._efforts[0] <= most_effort:
            try:
                with working_precision(BITS):
                    outcome = self._start(self._efforts[0])
            except OutOfTimeError:
                raise Stuck(self._left, out_of_time=True) from None
            if not isinstance(outcome, _Failure):
                return outcome
            self._left, self._efforts = outcome.goal, [] if outcome.is_false else self._efforts[1:]
        raise Stuck(self._left)

    def _start(self, effort: int) -> Proof | _Failure:
        draft = Draft(self._goal)
        if self._first is None:
            return self._prove(draft, effort)
        return self._choose(draft, _proposals(self._first, Problem(draft, effort, self._deadline)), effort)

    def _prove(self, draft: Draft, effort: int) -> Proof | _Failure:
        goal = draft.goal
        key = (goal.context.hypotheses, goal.conclusion)
        if key in self._proofs:
            return self._proofs[key]
        if key in self._failures and (self._failures[key][0] >= effort or self._failures[key][1].is_false):
            return self._failures[key][1]
        if key in self._open or len(self._open) > _MAX_DEPTH:
            return _Failure(goal)
        self._open.add(key)
        try:
            outcome = self._attempt(draft, effort)
        except _REFUSALS:
            outcome = _Failure(goal)
        finally:
            self._open.remove(key)
        if isinstance(outcome, _Failure):
            self._failures[key] = (effort, outcome)
        else:
            self._proofs[key] = outcome
        return outcome

    def _attempt(self, draft: Draft, effort: int) -> Proof | _Failure:
        goal = draft.goal
        if goal.context.box.is_empty:
            return (Step("enclose"),)
        if isinstance(goal.conclusion, Statement):
            if goal.conclusion.exists:
                return self._choose(draft, guess_witnesses(goal), effort)
            return self._run(draft, lambda root: root.apply(Step("witness")), effort) or _Failure(goal)
        if goal.context.shows(goal.conclusion):
            return (Step("enclose"),)
        problem = Problem(draft, effort, self._deadline)
        problem.check_time()
        scripts = (script for each in strategy.openings(problem) for script in _proposals(each, problem))
        if isinstance(proof := self._choose(draft, scripts, effort), tuple):
            return proof
        if (outcome := self._commit(problem, strategy.NORMALISING)) is not None:
            return outcome
        if isinstance(outcome := self._commit(problem, strategy.without_samples(problem)), tuple):
            return outcome
        if strategy.seems_false(problem):
            return _Failure(goal, is_false=True)
        if (outcome := self._commit(problem, strategy.REDUCING)) is not None:
            return outcome
        return self._choose(draft, (s for each in strategy.choices(problem) for s in _proposals(each, problem)), effort)

    def _commit(self, problem: Problem, candidates: Iterable[Tactic]) -> Proof | _Failure | None:
        """The outcome of the first of these tactics that applies. They lose nothing, so no other is tried."""
        for tactic in candidates:
            for script in _proposals(tactic, problem):
                if (outcome := self._run(problem.draft, script, problem.effort)) is not None:
                    return outcome
        return None

    def _choose(self, draft: Draft, scripts: Iterable[Script], effort: int) -> Proof | _Failure:
        if self._choices > _MAX_CHOICES + 2 * effort:
            return _Failure(draft.goal)
        self._choices += 1
        try:
            tried, left = 0, draft.goal
            seen: set[tuple[Step, ...]] = set()
            for script in scripts:
                outcome = self._run(draft, script, effort - tried.bit_length(), seen)
                if isinstance(outcome, tuple):
                    return outcome
                if outcome is not None and not outcome.is_false:
                    if not tried and outcome.goal.conclusion is draft.goal.conclusion:  # one case of this goal
                        left = outcome.goal
                    tried += 1
                if tried.bit_length() > effort:
                    break
            return _Failure(left)
        finally:
            self._choices -= 1

    def _run(
        self, draft: Draft, script: Script, effort: int, seen: set[tuple[Step, ...]] | None = None
    ) -> Proof | _Failure | None:
        """Follow a script and prove what it leaves open. None if the kernel refuses a step, or the steps were seen."""
        if time.monotonic() > self._deadline:
            raise OutOfTimeError
        root = Draft(draft.goal, draft.given)
        try:
            script(root)
        except _REFUSALS:
            return None
        if seen is not None:
            if (outline := tuple(node.step for node in root.walk())) in seen:
                return None
            seen.add(outline)
        steps: list[Step] = []
        for node in root.walk():
            outcome = self._prove(node, effort) if node.is_open else (node.step,)
            if isinstance(outcome, _Failure):
                return outcome
            steps += outcome
        return tuple(steps)


def _proposals(tactic: Tactic, problem: Problem) -> Iterator[Script]:
    """A tactic's scripts, until it meets a term that is too large or undefined."""
    problem.check_time()
    try:
        if not strategy.is_hopeless(tactic, problem):
            yield from tactic(problem)
    except _REFUSALS:
        return
