"""From a statement to a verdict: the refuter and the prover take turns, and the kernel judges what they find."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symbounds.claims.unsettled.pieces import Piece, best_division, open_part
from symbounds.claims.verdict import Stretch, Verdict
from symbounds.claims.wording import broken_conclusion, verdict_of
from symbounds.kernel.certificates import Certificate, Checked, replay
from symbounds.kernel.errors import InputError, LimitError, ProofError
from symbounds.kernel.rules import Goal, opening
from symbounds.kernel.terms import ZERO, Statement, apply, number
from symbounds.prover.search import Search, Stuck
from symbounds.refuter.choice import refuter_for
from symbounds.refuter.existence import refute_existence
from symbounds.refuter.neighbourhood import failing_interval
from symbounds.sampling.models.grounding import is_indexed
from symbounds.support.workers import Failure, hard_limit, run_one
from symbounds.syntax.read.timeouts import read_timeout
from symbounds.syntax.write.text import to_text

NO_DOMAIN_POINT = "no point was found at which the conditions hold; if there is none, the claim says nothing"
_MAX_GOAL_CHARACTERS = 1000
# Shares of the timeout for proofs on pieces of the domain: what the other turns must leave, and the most.
_KEPT_FOR_PIECES, _MOST_FOR_PIECES = 0.05, 0.3


def check_statement(statement: Statement, *, timeout: float, stretch: bool = True) -> Verdict:
    """The verdict, found in this process. One long step can outlast ``timeout``; a worker makes the limit hard.

    ``stretch=False`` saves the proof of an interval around the witness of a claim in one variable.
    """
    started = time.monotonic()
    check = _Check(statement, read_timeout(timeout))
    verdict = check.verdict()
    if stretch and verdict.verdict == "refuted":
        verdict = replace(verdict, stretch=check.stretch(verdict))
    return replace(verdict, seconds=time.monotonic() - started)


def check_in_worker(statement: Statement, *, timeout: float, fork: bool = False) -> Verdict:
    """As ``check_statement``, under hard limits on time and memory."""
    seconds = read_timeout(timeout)
    outcome = run_one(partial(check_statement, statement, timeout=seconds), timeout=hard_limit(seconds), fork=fork)
    return verdict_from(outcome, statement)


def verdict_from(outcome: Verdict | Failure, statement: Statement) -> Verdict:
    """Bad input that a worker met is raised; a worker that gave no answer leaves the claim open."""
    if not isinstance(outcome, Failure):
        return outcome
    if outcome.error is not None:
        raise outcome.error
    return Verdict("unknown", statement, reason=f"the whole claim: {outcome.message}")


def domain_warnings(statement: Statement, *, timeout: float) -> tuple[str, ...]:
    """For a statement that was settled without a search: the same refusal of contradictory conditions, or doubt."""
    return () if _Check(statement, timeout).domain_has_a_point() else (NO_DOMAIN_POINT,)


class _Check:
    """Each turn gets a fixed share of the timeout, so that the verdict doesn't depend on the earlier turns' pace."""

    def __init__(self, statement: Statement, timeout: float) -> None:
        self.statement, self.timeout, self.end = statement, timeout, time.monotonic() + timeout
        self.deadline = self.end - timeout * _KEPT_FOR_PIECES
        self.absurdity = Statement(statement.hypotheses, (apply(">", ZERO, ZERO),))
        self.refuter = refuter_for(statement, self.deadline)
        self.searches: dict[Statement, Search] = {}
        self.left_open = "the whole claim: the time ran out"
        self.runs: list[tuple[Piece, bool]] = []

    def verdict(self) -> Verdict:
        checked = None if self.statement.exists else self.refuter.quick_search()
        inhabited = checked is not None or self.domain_has_a_point()
        # With sums, a proof takes longer to find, and there are many sizes of model to look through.
        first, early = (0.3, 0.2) if is_indexed(self.statement) else (0.15, 0.1)
        checked = (
            checked
            or self._prove(self.statement, first)
            or self._refute(early)
            or self._prove(self.statement, 0.8 - early - _KEPT_FOR_PIECES)
            or self._refute(0.4)
            or self._prove_in_pieces()
        )
        if checked is None:
            return self._unknown()
        vacuous = checked.verdict == "proved" and not (inhabited or self.refuter.knows_domain_point())
        return replace(verdict_of(checked), warnings=(NO_DOMAIN_POINT,) if vacuous else ())

    def domain_has_a_point(self) -> bool:
        """Whether a point is known. Only on an empty domain does 0 > 0 hold, and any point refutes it."""
        if not self.statement.hypotheses or self.refuter.knows_domain_point():
            return True
        finder = refuter_for(self.absurdity, self.deadline)
        for share in (0.005, 0.1):
            if finder.search(self.timeout * share / 2):
                return True
            if self._prove(self.absurdity, share):
                conditions = " and ".join(map(to_text, self.statement.hypotheses))
                raise InputError(f"the conditions have no solution: {_shortened(conditions)}")
        return False

    def _refute(self, share: float) -> Checked | None:
        if self.statement.exists:
            return refute_existence(self.statement, self.timeout * share, self.deadline)
        return self.refuter.search(self.timeout * share)

    def _prove_in_pieces(self) -> Checked | None:
        now = time.monotonic()
        seconds = min(self.timeout * _MOST_FOR_PIECES, 0.8 * (self.end - now))
        division = best_division(self.statement, now + seconds)
        if division is None:
            return None
        self.runs = division.runs() if len(division.runs()) > 1 else []
        return division.whole_proof(self.end - time.monotonic())

    def _unknown(self) -> Verdict:
        from symbounds.claims.unsettled.survey import findings_of  # a proof needs no digits

        reason, smaller = self.left_open, open_part(self.statement, self.runs)
        if smaller is not None and reason == _shortened(to_text(self.statement)):
            reason = _shortened(to_text(smaller))
        findings = findings_of(self.statement, self.refuter.trail, self.runs)
        return Verdict("unknown", self.statement, reason=reason, findings=findings)

    def _prove(self, statement: Statement, share: float) -> Checked | None:
        seconds = min(self.timeout * share, self.deadline - time.monotonic())
        if seconds <= 0:
            return None
        try:
            if statement not in self.searches:
                self.searches[statement] = Search(opening(statement))
            return replay(Certificate(statement, "proved", self.searches[statement].run(seconds)))
        except Stuck as stuck:
            left_open = _goal_text(stuck.goal)
        except (LimitError, ProofError) as error:
            left_open = f"the whole claim: {error}"
        if statement is self.statement:
            self.left_open = _shortened(left_open)
        return None

    def stretch(self, verdict: Verdict) -> Stretch | None:
        if len(self.statement.variables) != 1 or self.statement.exists or verdict.certificate is None:
            return None
        if is_indexed(self.statement):
            return None
        ((name, witness),) = verdict.certificate.point.items()
        broken = broken_conclusion(verdict.certificate)
        with suppress(LimitError):
            if ends := failing_interval(self.statement, broken, witness, min(self.timeout / 25, 2), self.end):
                return Stretch(name.name, *(to_text(number(end)) for end in ends))
        return None


def _goal_text(goal: Goal) -> str:
    claimed = goal.conclusion
    if isinstance(claimed, Statement):
        return to_text(claimed)
    return to_text(Statement(tuple(goal.context.hypotheses), (claimed,)))


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_GOAL_CHARACTERS else text[:_MAX_GOAL_CHARACTERS] + "…"
