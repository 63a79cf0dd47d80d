"""Certificates, and their replay: the only source of a ``Checked``."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from flint import fmpq

from symbounds.kernel.effort import STEP_EFFORT, TOTAL_EFFORT, at_most
from symbounds.kernel.encoding import Reader, Writer, expect, fields
from symbounds.kernel.errors import InputError, LimitError, ProofError, UndecidedError, UndefinedError
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.rules import BITS, RULES, Proof, opening, reduce
from symbounds.kernel.terms import RELATIONS, Statement, Term, is_integer, negation, substitute

FORMAT = "symbounds-certificate"
VERSION = 1
MAX_CHARACTERS = 32_000_000
MAX_STEPS = 200_000
_SEAL = object()


@dataclass(frozen=True)
class Certificate:
    """A statement with its proof, or with a point at which it is false or undefined. Only ``replay`` vouches for it.

    To refute "there are values such that…" takes a point and a proof of the statement's ``denial`` there.

    >>> from symbounds.kernel.terms import apply, number, variable
    >>> x = variable("x")
    >>> certificate = Certificate(Statement((), (apply(">", x, 0),)), "refuted", point={x: number(0)})
    >>> replay(Certificate.from_json(certificate.to_json())).verdict
    'refuted'
    """

    statement: Statement
    verdict: str
    proof: Proof = field(default=(), repr=False)
    point: Mapping[Term, Term] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.verdict not in ("proved", "refuted", "undefined"):
            raise InputError(f"a certificate's verdict is proved, refuted or undefined, not {self.verdict[:40]!r}")
        if len(self.proof) > MAX_STEPS:
            raise LimitError(f"a certificate may have {MAX_STEPS} steps at most")

    def to_json(self) -> str:
        writer = Writer()
        head = {"format": FORMAT, "version": VERSION, "verdict": self.verdict}
        body = {
            "statement": writer.statement(self.statement),
            "point": [writer.terms(*pair) for pair in self.point.items()],
            "steps": [writer.step(step) for step in self.proof],
        }
        return json.dumps({**head, **body, "terms": writer.rows}, separators=(",", ":")) + "\n"

    @staticmethod
    def from_json(text: str) -> Certificate:
        if len(text) > MAX_CHARACTERS:
            raise LimitError(f"a certificate may have {MAX_CHARACTERS} characters at most")
        try:
            data = expect(json.loads(text), dict, "a certificate")
        except (ValueError, RecursionError) as error:
            raise InputError(f"not a certificate: {error}") from None
        if data.get("format") != FORMAT or expect(data.get("version"), int, "'version'") != VERSION:
            raise InputError(f"not a certificate of format {FORMAT!r}, version {VERSION}")
        fields(data, ("format", "version", "verdict", "statement", "point", "steps", "terms"), "the certificate")
        with at_most(STEP_EFFORT):
            reader = Reader(data.get("terms"))
            statement = reader.main_statement(data.get("statement"))
            verdict = expect(data.get("verdict"), str, "'verdict'")
            return Certificate(statement, verdict, reader.proof(data.get("steps")), reader.point(data.get("point")))


@dataclass(frozen=True)
class Checked:
    """A certificate that the kernel has replayed."""

    certificate: Certificate
    _seal: object = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self._seal is not _SEAL:
            raise ProofError("only replay makes a Checked")
        object.__setattr__(self, "_seal", None)  # or dataclasses.replace would pass it on

    def __reduce__(self) -> tuple[object, ...]:
        return replay, (self.certificate,)

    @property
    def statement(self) -> Statement:
        return self.certificate.statement

    @property
    def verdict(self) -> str:
        return self.certificate.verdict

    @property
    def axioms(self) -> tuple[str, ...]:
        return tuple(sorted({step.name for step in self.certificate.proof if step.rule == "axiom"}))


def denial(statement: Statement, point: Mapping[Term, Term]) -> Statement:
    """At this point, no values of the variables said to exist make every conclusion true."""
    *others, last = (substitute(conclusion, point) for conclusion in statement.conclusions)
    return Statement(tuple(others), (negation(last),))


def replay(certificate: Certificate) -> Checked:
    with at_most(TOTAL_EFFORT):
        if certificate.verdict != "proved":
            _check_counterexample(certificate)
        elif certificate.point:
            raise ProofError("a proof has no use for a point")
        else:
            _check_proof(certificate.statement, certificate.proof)
    return Checked(certificate, _SEAL)


def _check_counterexample(certificate: Certificate) -> None:
    statement, point = certificate.statement, certificate.point
    try:
        _check_domain(statement, point)
        if statement.exists and certificate.verdict == "refuted":
            _check_proof(denial(statement, point), certificate.proof)
        elif certificate.proof:  # or steps that nobody checked would be shown as part of the evidence
            raise ProofError("step 1: no goal is left for it")
        elif statement.exists or certificate.verdict not in {_verdict_at(c, point) for c in statement.conclusions}:
            raise ProofError(f"the statement is not {certificate.verdict} at the point")
    except (UndecidedError, UndefinedError) as error:
        raise ProofError(f"the point can't be confirmed: {error}") from None


def _check_proof(statement: Statement, proof: Proof) -> None:
    goals = [opening(statement)]
    for place, step in enumerate(proof, 1):
        try:
            if not goals:
                raise ProofError("no goal is left for it")
            goals += reversed(reduce(goals.pop(), step))
        except (ProofError, InputError) as error:
            kind = LimitError if isinstance(error, LimitError) else ProofError
            raise kind(f"step {place} ({step.rule if step.rule in RULES else '?'}): {str(error)[:500]}") from None
    if goals:
        raise ProofError(f"the proof ends after step {len(proof)} with {len(goals)} goal(s) still open")


def _check_domain(statement: Statement, point: Mapping[Term, Term]) -> None:
    if set(point) != set(statement.variables) or any(c.variables or c.op in RELATIONS for c in point.values()):
        raise ProofError("the point must give each variable of the statement a constant value")
    for variable, value in point.items():
        found = evaluate(value, {}, 8 * BITS)
        if variable.op == "int" and not (is_integer(value) or (isinstance(found, fmpq) and found.q == 1)):
            raise ProofError(f"{variable} is an integer, and {value} is not")
    for hypothesis in statement.hypotheses:
        if not holds(hypothesis, point):
            raise ProofError(f"the point breaks the hypothesis {hypothesis}")


def _verdict_at(conclusion: Term, point: Mapping[Term, Term]) -> str:
    try:
        return "holds" if holds(conclusion, point) else "refuted"
    except UndefinedError:
        return "undefined"
    except UndecidedError:
        return "unknown"
