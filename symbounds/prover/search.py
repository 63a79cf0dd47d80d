"""The automatic prover. A goal with sums or sequences has a search of its own, which ends in scalar goals."""

from collections.abc import Iterable
from contextlib import suppress

from symbounds.export.tree import Draft
from symbounds.kernel.certificates import Certificate, Checked, replay
from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.rules import Goal, Proof, Step, opening
from symbounds.kernel.terms import Statement, Term
from symbounds.prover.scalar import ScalarSearch
from symbounds.prover.scalar import Stuck as Stuck
from symbounds.prover.sums.abstraction import is_indexed
from symbounds.prover.sums.search import SumSearch
from symbounds.prover.sums.strategy import METHODS


def prove_statement(statement: Statement, *, timeout: float = 10) -> Certificate:
    """A certificate for the kernel to replay, or ``Stuck``."""
    return Certificate(statement, "proved", prove_goal(opening(statement), timeout=timeout))


def proof_within(statement: Statement, seconds: float) -> Checked | None:
    """The kernel's word on a statement, if a proof is found in time."""
    with suppress(SymboundsError):
        return replay(prove_statement(statement, timeout=seconds))
    return None


def prove_goal(goal: Goal, *, timeout: float = 10, tactic: str | None = None) -> Proof:
    """The steps that close a goal, or ``Stuck``. Given the name of a tactic, the proof starts with that one."""
    return Search(goal, tactic).run(timeout)


def prove_by_taking(goal: Goal, values: Iterable[Term], *, timeout: float) -> Proof:
    """A proof of a statement at the given values of what it says exists. Each subgoal gets the timeout."""
    root = Draft(goal)
    for part in root.apply(Step("witness", tuple(values))):
        part.subproof = prove_goal(part.goal, timeout=timeout)
    return root.proof()


class Search:
    """A search for one goal's proof, which can be taken up again where its time ran out."""

    def __init__(self, goal: Goal, tactic: str | None = None) -> None:
        self._search = SumSearch(goal, METHODS, tactic) if is_indexed(goal) else ScalarSearch(goal, tactic)

    def run(self, timeout: float) -> Proof:
        return self._search.run(timeout)
