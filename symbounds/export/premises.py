"""Certificates that rest on premises."""

from collections.abc import Mapping

from symbounds.kernel.certificates import PREMISE, Certificate
from symbounds.kernel.rules import Proof, Step
from symbounds.kernel.terms import Statement


def taken_as_given(statement: Statement) -> Certificate:
    """A premise, as a result that proofs can use. A proof that holds it is ``derived``, never ``proved``."""
    return Certificate(statement, "derived", (Step(PREMISE, statement=statement),))


def concluded(steps: Proof, statement: Statement) -> Certificate:
    return Certificate(statement, "derived" if any(step.rule == PREMISE for step in steps) else "proved", steps)


def with_proofs_put_in(certificate: Certificate, proofs: Mapping[Statement, Proof]) -> Certificate:
    """The certificate with each premise that has a proof replaced by that proof."""
    parts = (
        proofs.get(step.statement, (step,)) if step.rule == PREMISE and step.statement else (step,)
        for step in certificate.proof
    )
    return concluded(tuple(step for part in parts for step in part), certificate.statement)
