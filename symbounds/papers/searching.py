"""The work of one worker: a verdict on a claim, and the condition under which a false one would hold."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from symbounds.claims.verdict import Verdict
from symbounds.claims.wording import verdict_of
from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.errors import InputError, SymboundsError
from symbounds.kernel.terms import ZERO, Statement, Term, apply, evaluated_parts
from symbounds.syntax.reader import read_statement
from symbounds.syntax.write.text import to_text

_BOUNDS = ("<= 1", ">= 1", "<= 1/2", ">= 2", ">= 3", "<= 1/4", ">= 4", ">= 10", "<= 1/10")


@dataclass(frozen=True)
class Question:
    """``variables`` may be given a bound if the claim fails; those that are ``unranged`` are first made positive."""

    claim: str
    where: tuple[str, ...]
    variables: tuple[str, ...] = ()
    unranged: tuple[str, ...] = ()
    is_lopsided: bool = False  # so that a counterexample would show nothing

    def statement(self, *more: str) -> Statement:
        return read_statement(self.claim, where=[*self.where, *more])


@dataclass(frozen=True)
class Answer:
    """``verdict`` is one of check's, or else "unread", "empty" (no point meets the conditions) or "open".

    A lopsided step is "open" once it has failed somewhere, so that no longer search is made for it.
    """

    verdict: str
    statement: Statement | None = None
    witness: dict[str, str] | None = None
    details: tuple[tuple[str, str], ...] = ()
    reason: str = ""
    repair: str = ""
    record: dict[str, Any] = field(default_factory=dict)  # from which ``recall`` gets it again


def answer(question: Question, statement: Statement, timeout: float) -> Answer:
    from symbounds.claims.checking import NO_DOMAIN_POINT, check_statement

    try:
        verdict = check_statement(statement, timeout=timeout, stretch=False)
    except SymboundsError as error:
        is_empty = isinstance(error, InputError) and "no solution" in str(error)
        return unsettled("empty" if is_empty else "unknown", statement, str(error))
    if verdict.certificate is None:
        return unsettled("unknown", statement, "neither a proof nor a counterexample was found")
    if NO_DOMAIN_POINT in verdict.warnings:
        return unsettled("unknown", statement, NO_DOMAIN_POINT)
    if question.is_lopsided and not verdict:
        return unsettled("open", statement, "")
    repair = "" if verdict else _repair(question, statement, timeout / 2)
    return _from_verdict(verdict, {"certificate": verdict.certificate.to_json(), "repair": repair})


def unsettled(verdict: str, statement: Statement, reason: str) -> Answer:
    return Answer(verdict, statement, reason=reason, record={"verdict": verdict, "reason": reason})


def _from_verdict(verdict: Verdict, record: dict[str, Any]) -> Answer:
    witness = None if verdict.witness is None else dict(verdict.witness)
    repair = str(record.get("repair", ""))
    details = [] if verdict else [*verdict.details(), ("no value", verdict.reason)]
    return Answer(verdict.verdict, verdict.statement, witness, tuple(details), verdict.reason, repair, record)


def recall(statement: Statement, record: dict[str, Any]) -> Answer | None:
    """A stored answer. The kernel replays its certificate, so a stale or forged one counts for nothing."""
    if record.get("verdict") in ("unknown", "empty", "open"):
        return unsettled(record["verdict"], statement, str(record.get("reason")))
    try:
        certificate = Certificate.from_json(str(record.get("certificate")))
        if certificate.statement != statement or certificate.verdict == "derived":
            return None
        return _from_verdict(verdict_of(replay(certificate)), record)
    except SymboundsError:
        return None


def _repair(question: Question, statement: Statement, seconds: float) -> str:
    """The first of some simple conditions under which the claim is proved."""
    from symbounds.claims.checking import check_statement

    deadline = time.monotonic() + seconds

    def is_proved(conditions: list[str]) -> bool:
        try:
            left = min(deadline - time.monotonic(), seconds / 2)
            verdict = left > 0 and check_statement(question.statement(*conditions), timeout=left, stretch=False)
            return bool(verdict and not verdict.warnings)
        except SymboundsError:
            return False

    is_a_bound = not any(side.args for side in statement.conclusions[0].args)  # which would be its own repair
    for conditions in _candidates(question, statement) if question.variables and not is_a_bound else ():
        # A strict bound can't leave just one end of a range, at which anything may hold.
        strict = [condition.replace("<= ", "< ").replace(">= ", "> ") for condition in conditions]
        if is_proved(strict):
            return " and ".join(conditions if conditions == strict or is_proved(conditions) else strict)
    return ""


def _candidates(question: Question, statement: Statement) -> Iterator[list[str]]:
    unranged = [name for name in question.variables if name in question.unranged]
    needs = [need for need in dict.fromkeys(_definedness(statement)) if any(x.name in unranged for x in need.variables)]
    defined, positive = [*map(to_text, needs)], [f"{name} > 0" for name in unranged]
    if len(unranged) <= 3:
        yield from ([f"{name} >= 0"] for name in unranged)
    if len(defined) == 1:
        yield defined
    if len(positive) > 1 or len(defined) > 1:
        yield positive
    if 1 < len(defined) <= 3:
        yield defined
    for bound in _BOUNDS:
        for name in (name for name in question.variables[:4] if not _is_idle(statement, name, bound)):
            yield [
                *(text for text in positive if bound[0] == "<" or not text.startswith(name + " ")),
                f"{name} {bound}",
            ]


def _is_idle(statement: Statement, name: str, bound: str) -> bool:
    """Whether a stated bound on the variable implies this one, or leaves no room for it."""
    limit = Fraction(bound[3:])
    for relation in statement.hypotheses:
        if relation.op not in ("<", "<=", ">", ">="):
            continue
        low, high = relation.args if "<" in relation.op else relation.args[::-1]
        if low.name == name and high.op == "num" and Fraction(str(high.value)) <= limit:
            return True
        if high.name == name and low.op == "num" and Fraction(str(low.value)) >= limit:
            return True
    return False


def off_edges(statement: Statement) -> list[str]:
    """That no denominator is 0, nor the argument of a logarithm."""
    return [to_text(apply("!=", *need.args)) for need in _definedness(statement) if need.op != ">="]


def where_defined(statement: Statement) -> list[str]:
    """That each term outside a sum has a value."""
    return [*dict.fromkeys(map(to_text, _definedness(statement)))]


def _definedness(statement: Statement) -> Iterator[Term]:
    for part in evaluated_parts(statement.conclusions[0], set()):
        operand = part.args[-1] if part.args else ZERO
        if (operand.op != "num" or operand is ZERO) and not operand.indexed and part.op in ("log", "sqrt", "div"):
            yield apply({"log": ">", "sqrt": ">=", "div": "!="}[part.op], operand, ZERO)
