"""The search for a proof with sums.

A *method* looks at a goal and yields scripts, as a tactic does. What a script leaves open is *settled*: given the
instances and signs that it plainly needs, and passed to the scalar prover. A script may also ``prove`` a subgoal.
The whole is tried at rising ``level``s, each of which allows the methods and the scalar prover more.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

from symbounds.export.tree import Draft, Script
from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import InputError, ProofError
from symbounds.kernel.indices import universal_range
from symbounds.kernel.rules import BITS, Goal, Proof, Step, opening
from symbounds.kernel.terms import Statement, Term
from symbounds.prover.problems import OutOfTimeError
from symbounds.prover.scalar import ScalarSearch, Stuck
from symbounds.prover.sums import routine, steps
from symbounds.prover.sums.abstraction import abstracted, connected, plain
from symbounds.prover.witnesses import guess_witnesses
from symbounds.support.messages import unknown_name

Method: TypeAlias = Callable[["SumSearch", Draft], Iterator[Script]]

# At each level: the scalar prover's effort, and the seconds that it may spend on one goal.
_LEVELS = ((1, 0.5), (3, 2.0), (7, 8.0), (7, 1000.0))
_MAX_DEPTH = 12  # of goals being settled
_MAX_METHOD_DEPTH = 3


class SumSearch:
    def __init__(self, goal: Goal, methods: Sequence[Method], first: str | None = None) -> None:
        named = {method.__name__: method for method in methods}
        if first is not None and first not in named:
            raise unknown_name("tactic for sums", first, named)
        self._goal, self._left, self._methods = goal, goal, methods
        self._first = methods if first is None else [named[first]]
        self.level, self.deadline = 0, 0.0
        self.depth = 0  # how many methods' scripts are waiting on the goal at hand
        self.is_finding_signs = False  # then the sums of hypotheses are left alone, or each would wait on the others
        self._proofs: dict[object, Proof] = {}
        self._failures: dict[object, int] = {}  # the highest level at which each was tried
        self._open: set[object] = set()
        self._scalar_searches: dict[Statement, ScalarSearch] = {}  # unfinished, to be taken up at the next level

    def run(self, timeout: float) -> Proof:
        self.deadline = time.monotonic() + timeout
        while self.level < len(_LEVELS):
            root = Draft(self._goal)
            try:
                with working_precision(BITS):
                    if self.prove(root):
                        return root.proof()
            except OutOfTimeError:
                raise Stuck(self._left, out_of_time=True) from None
            self.level += 1
        raise Stuck(self._left)

    def follow(self, script: Script) -> Proof:
        """The proof that a script gives, with no limit on time. It is for scripts that are known to work."""
        self.level, self.deadline, root = len(_LEVELS) - 1, math.inf, Draft(self._goal)
        with working_precision(BITS):
            script(root)
            for node in root.walk():
                if node.is_open:
                    self.require(node)
        return root.proof()

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTimeError

    def prove(self, draft: Draft) -> bool:
        """Close a goal by any means."""
        goal = draft.goal
        if isinstance(goal.conclusion, Statement):
            scripts = guess_witnesses(goal) if goal.conclusion.exists else [lambda root: root.apply(Step("witness"))]
            return any(self.attempt(draft, script, self.prove) for script in scripts)
        if universal_range(goal.relation) and not goal.context.shows(goal.relation):
            return self.attempt(draft, steps.every, self.prove) or self._by_methods(draft)
        if not self.depth:
            self._left = goal
        return self._by_method(routine.linearity, draft) or self.settle(draft) or self._by_methods(draft)

    def settle(self, draft: Draft) -> bool:
        """Close a goal by routine: no idea is needed but the scalar prover's."""
        goal = draft.goal
        if isinstance(goal.conclusion, Statement):
            return not goal.conclusion.exists and self.attempt(draft, lambda root: root.apply(Step("witness")))
        if goal.context.shows(goal.relation):
            draft.close()
            return True
        return self._remembering(
            "settle", draft, lambda: any(self.attempt(draft, s) for s in routine.scripts(self, draft))
        )

    def attempt(self, draft: Draft, script: Script, finish: Callable[[Draft], bool] | None = None) -> bool:
        """Follow a script, and settle what it leaves open. If either fails, the draft is left as it was."""
        self.check_time()
        trial = Draft(draft.goal, draft.given)
        try:
            script(trial)
            if not all((finish or self.settle)(node) for node in trial.walk() if node.is_open):
                return False
        except (ProofError, InputError):
            return False
        draft.subproof = trial.proof()
        return True

    def extend(self, draft: Draft, script: Callable[[Draft], Draft]) -> Draft:
        """Go on to the subgoal that a script returns, if all its others can be settled; else stay at the draft."""
        self.check_time()
        trial = Draft(draft.goal, draft.given)
        with suppress(ProofError, InputError):
            rest = script(trial)
            if rest is not trial and all(
                self.settle(node) for node in trial.walk() if node.is_open and node is not rest
            ):
                draft.step, draft.children = trial.step, trial.children
                return rest
        return draft

    def require(self, draft: Draft, *, fully: bool = False) -> None:
        """Settle a goal now, or prove it ``fully``; or else abandon the script."""
        if not (self.prove if fully else self.settle)(draft):
            raise Stuck(draft.goal)

    def by_scalars(self, draft: Draft, using: Sequence[Term] | None = None, *, patient: bool = False) -> None:
        """Close a goal with its atoms as variables, from the hypotheses given or else all that bear on it."""
        if using is None:
            draft = steps.with_equal_atoms_merged(draft)
            using = connected(plain(draft.goal.context.hypotheses), draft.goal.relation)
        statement, values = abstracted(using, draft.goal.relation)
        proof = self.scalar_proof(statement, patient=patient)
        if proof is None:
            raise Stuck(draft.goal)
        steps.use(draft, statement, proof, values).close()

    def scalar_proof(self, statement: Statement, *, patient: bool = False) -> Proof | None:
        """One who is ``patient``, because much speaks for the statement, gets the next level's allowance."""
        level = min(self.level + patient, len(_LEVELS) - 1)
        if statement not in self._proofs and self._failures.get(statement, -1) < level:
            effort, seconds = _LEVELS[level]
            search = self._scalar_searches.pop(statement, None) or ScalarSearch(opening(statement))
            try:
                self._proofs[statement] = search.run(min(seconds, self.deadline - time.monotonic()), effort)
            except Stuck:
                self.check_time()
                self._failures[statement], self._scalar_searches[statement] = level, search
        return self._proofs.get(statement)

    def _by_methods(self, draft: Draft) -> bool:
        methods = self._methods if self.depth else self._first
        if self.depth >= _MAX_METHOD_DEPTH:
            return False
        self.depth += 1
        try:
            return self._remembering(self.depth, draft, lambda: any(self._by_method(m, draft) for m in methods))
        finally:
            self.depth -= 1

    def _by_method(self, method: Method, draft: Draft) -> bool:
        with suppress(ProofError, InputError):
            return any(self.attempt(draft, script) for script in method(self, draft))
        return False

    def _remembering(self, way: object, draft: Draft, close: Callable[[], bool]) -> bool:
        context = draft.goal.context
        key = (way, self.is_finding_signs, context.hypotheses, context.defined, draft.goal.conclusion)
        if key in self._proofs:
            draft.subproof = self._proofs[key]
            return True
        if self._failures.get(key, -1) >= self.level or key in self._open or len(self._open) > _MAX_DEPTH:
            return False
        self._open.add(key)
        try:
            if close():
                self._proofs[key] = draft.proof()
                return True
        finally:
            self._open.remove(key)
        self._failures[key] = self.level
        return False
