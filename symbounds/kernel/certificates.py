"""Certificates, and their replay: the only source of a ``Checked``."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from flint import fmpq

from symbounds.kernel.effort import STEP_EFFORT, TOTAL_EFFORT, at_most
from symbounds.kernel.encoding import Reader, Writer, expect, fields
from symbounds.kernel.errors import InputError, LimitError, ProofError, UndecidedError, UndefinedError
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.rules import BITS, RULES, Proof, opening, take
from symbounds.kernel.terms import Statement, Term, apply, is_integer, kind, negation, substitute

FORMAT = "symbounds-certificate"
VERSION = 2
MAX_CHARACTERS = 32_000_000
MAX_STEPS = 200_000
PREMISE = "premise"  # no rule, but the step by which a derivation takes a statement as given
_SEAL = object()


@dataclass(frozen=True)
class Certificate:
    """A statement with its proof, or with a point at which it is false or undefined. Only ``replay`` vouches for it.

    To refute "there are values such that…" takes a point and a proof of the statement's ``denial`` there.
    One that is "derived" shows only that the statement follows from those of its "premise" steps.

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
        if self.verdict not in ("proved", "derived", "refuted", "undefined"):
            raise InputError(
                f"a certificate's verdict is proved, derived, refuted or undefined, not {self.verdict[:40]!r}"
            )
        if len(self.proof) > MAX_STEPS:
            raise LimitError(f"a certificate may have {MAX_STEPS} steps at most")

    def to_json(self) -> str:
        """Format 2 if the steps record their open side conditions, as they do after a replay; else format 1."""
        writer, version = Writer(), 1 if any(step.owed is None for step in self.proof) else VERSION
        head = {"format": FORMAT, "version": version, "verdict": self.verdict}
        body = {
            "statement": writer.statement(self.statement),
            "point": [writer.terms(*pair) for pair in self.point.items()],
            "steps": [writer.step(step, version) for step in self.proof],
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
        if data.get("format") != FORMAT or expect(data.get("version"), int, "'version'") not in (1, VERSION):
            raise InputError(f"not a certificate of format {FORMAT!r}, version 1 or {VERSION}")
        fields(data, ("format", "version", "verdict", "statement", "point", "steps", "terms"), "the certificate")
        with at_most(STEP_EFFORT):
            reader = Reader(data.get("terms"), data["version"])
            statement = reader.main_statement(data.get("statement"))
            verdict = expect(data.get("verdict"), str, "'verdict'")
            return Certificate(statement, verdict, reader.proof(data.get("steps")), reader.point(data.get("point")))


@dataclass(frozen=True)
class Checked:
    """A certificate that the kernel has replayed, and whose steps now record their open side conditions."""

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

    @property
    def premises(self) -> tuple[Statement, ...]:
        given = (step.statement for step in self.certificate.proof if step.rule == PREMISE)
        return tuple(dict.fromkeys(statement for statement in given if statement is not None))


def denial(statement: Statement, point: Mapping[Term, Term]) -> Statement:
    """At this point, no values of the variables said to exist make every conclusion true."""
    *others, last = (substitute(conclusion, point) for conclusion in statement.conclusions)
    entries = [apply("==", key, value) for key, value in point.items() if key.op == "at"]
    return Statement((*entries, *others), (negation(last),))


def replay(certificate: Certificate) -> Checked:
    certificate = replace(certificate, point=dict(certificate.point))  # the caller may go on to change its own
    with at_most(TOTAL_EFFORT):
        if certificate.verdict not in ("proved", "derived"):
            proof = _check_counterexample(certificate)
        elif certificate.point:
            raise ProofError("a proof has no use for a point")
        else:
            proof = _check_proof(certificate.statement, certificate.proof, may_assume=certificate.verdict == "derived")
    return Checked(replace(certificate, proof=proof), _SEAL)


def _check_counterexample(certificate: Certificate) -> Proof:
    statement, point = certificate.statement, certificate.point
    try:
        _check_domain(statement, point)
        if statement.exists and certificate.verdict == "refuted":
            return _check_proof(denial(statement, point), certificate.proof)
        if certificate.proof:  # or steps that nobody checked would be shown as part of the evidence
            raise ProofError("step 1: no goal is left for it")
        if statement.exists or certificate.verdict not in {_verdict_at(c, point) for c in statement.conclusions}:
            raise ProofError(f"the statement is not {certificate.verdict} at the point")
    except LimitError:
        raise
    except (UndecidedError, InputError) as error:
        raise ProofError(f"the point can't be confirmed: {error}") from None
    return ()


def _check_proof(statement: Statement, proof: Proof, *, may_assume: bool = False) -> Proof:
    goals, taken = [opening(statement)], []
    for place, step in enumerate(proof, 1):
        try:
            if not goals:
                raise ProofError("no goal is left for it")
            if may_assume and step.rule == PREMISE:
                if goals.pop().conclusion != step.statement:
                    raise ProofError("the goal is not the statement that it takes as given")
                taken.append(replace(step, owed=()))
                continue
            subgoals, recorded = take(goals.pop(), step)
            goals += reversed(subgoals)
            taken.append(recorded)
        except (ProofError, InputError) as error:
            fault = LimitError if isinstance(error, LimitError) else ProofError
            raise fault(f"step {place} ({step.rule if step.rule in RULES else '?'}): {str(error)[:500]}") from None
    if goals:
        raise ProofError(f"the proof ends after step {len(proof)} with {len(goals)} goal(s) still open")
    return tuple(taken)


def _check_domain(statement: Statement, point: Mapping[Term, Term]) -> None:
    entries = {key for key in point if key.op == "at" and all(index.op == "num" for index in key.args[1:])}
    scalars = {variable for variable in statement.variables if kind(variable) == "v"}
    if set(point) - entries != scalars or any(value.variables or kind(value) != "v" for value in point.values()):
        raise ProofError("the point must give each variable of the statement a constant value")
    if not {entry.args[0] for entry in entries} <= set(statement.variables):
        raise ProofError("the point has an entry of a table that is not the statement's to choose")
    for key, value in point.items():
        found = evaluate(value, {}, 8 * BITS)
        if is_integer(key) and not (is_integer(value) or (isinstance(found, fmpq) and found.q == 1)):
            raise ProofError(f"{key} is an integer, and {value} is not")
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
