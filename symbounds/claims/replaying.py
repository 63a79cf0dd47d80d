"""Checking a stored certificate again, with the kernel alone."""

from __future__ import annotations

from symbounds.claims.verdict import Verdict
from symbounds.claims.wording import verdict_of
from symbounds.kernel.certificates import MAX_CHARACTERS, Certificate, replay
from symbounds.kernel.errors import ProofError
from symbounds.kernel.terms import Statement, Term
from symbounds.support.files import FilePath, read_text
from symbounds.support.records import within
from symbounds.support.workers import Failure, result_of
from symbounds.syntax.conditionals import mirrored
from symbounds.syntax.write.text import to_text

REPLAY_TIMEOUT = 120


def read_certificate(path: FilePath) -> Certificate:
    text = read_text(path, limit=MAX_CHARACTERS)
    with within(str(path)):
        return Certificate.from_json(text)


def replay_certificate(certificate: Certificate, claimed: Statement | None = None) -> Verdict:
    """The certificate's verdict. Raises ProofError if it doesn't check, or is no proof of the statement claimed."""
    checked = replay(certificate)
    if claimed is not None and _meaning(claimed) != _meaning(checked.statement):
        raise ProofError(f"it is about another claim: {to_text(checked.statement)}")
    if claimed is not None and checked.verdict != "proved":
        shown = "only that it follows from premises" if checked.premises else f"the claim to be {checked.verdict}"
        raise ProofError(f"it is no proof of the claim: it shows {shown}")
    return verdict_of(checked)


def replayed(outcome: Verdict | Failure) -> Verdict:
    """What a worker made of ``replay_certificate``."""
    return result_of(outcome, "the certificate could not be replayed")


def _meaning(statement: Statement) -> tuple[frozenset[Term], ...]:
    """The order of relations, and which way round each is written, make no difference."""

    def upright(relation: Term) -> Term:
        return mirrored(relation) if relation.op in (">", ">=") else relation

    relations = (frozenset(map(upright, part)) for part in (statement.hypotheses, statement.conclusions))
    return (*relations, frozenset(statement.exists))
