"""The theorem that a certificate amounts to, with its proof."""

from __future__ import annotations

from dataclasses import dataclass

from symbounds.export.coq.conditions import Condition, Span, domain_of
from symbounds.export.coq.facts import FALSE, Assumption, Fact, Function, Phrase, linear, now
from symbounds.export.coq.notation import Naming, Uncovered, readable_names, written
from symbounds.export.coq.points import confirmed, with_tables
from symbounds.export.coq.rules import Translation
from symbounds.export.coq.scopes import Scope
from symbounds.export.coq.statements import Proposition, every_part
from symbounds.export.tree import unfold
from symbounds.kernel.balls import working_precision
from symbounds.kernel.certificates import PREMISE, Certificate, denial
from symbounds.kernel.errors import UndecidedError, UndefinedError
from symbounds.kernel.points import holds
from symbounds.kernel.rules import BITS
from symbounds.kernel.terms import Statement, Term, is_integer, negation
from symbounds.syntax.write.text import to_text

_PRECISIONS = (BITS, 4 * BITS, 16 * BITS)


@dataclass(frozen=True)
class Theorem:
    name: str
    meaning: str
    lines: list[str]
    proof: Fact


def theorem_of(certificate: Certificate) -> Theorem:
    statement = certificate.statement
    premises = list(dict.fromkeys(s.statement for s in certificate.proof if s.rule == PREMISE and s.statement))
    for each in (statement, *premises):
        _require_faithful(each)
    with working_precision(BITS):
        if certificate.verdict in ("proved", "derived"):
            return _proved(certificate, premises)
        return _denied(certificate) if statement.exists else _counterexample(certificate)


def _require_faithful(statement: Statement) -> None:
    """The prelude's Γ is Euler's at the integers alone, so a theorem may speak of it nowhere else."""
    for part in every_part(*statement.hypotheses, *statement.conclusions):
        written(part)
        if part.op in ("loggamma", "factorial", "binomial") and not all(map(is_integer, part.args)):
            raise Uncovered(f"Γ at real arguments, as in {to_text(part)[:100]}, which Coq's libraries don't have")


def _naming(statement: Statement) -> Naming:
    return readable_names([*statement.variables, *statement.exists])


def _bracketed(lines: list[str], before: str, after: str) -> list[str]:
    lines = [f"{before}({lines[0]}", *(" " * (len(before) + 1) + line for line in lines[1:])]
    return [*lines[:-1], f"{lines[-1]}){after}"]


def _proved(certificate: Certificate, premises: list[Statement]) -> Theorem:
    statement = certificate.statement
    given = {premise: Assumption(Proposition.of(premise).whole) for premise in premises}
    proof = Translation(given).statement(unfold(statement, certificate.proof))
    lines = [line for each in premises for line in _bracketed(Proposition.of(each).lines(_naming(each)), "", " ->")]
    lines += Proposition.of(statement).lines(_naming(statement))
    meaning = "The claim follows from its premises, which come first" if premises else "The claim holds"
    return Theorem("claim", meaning, lines, Function([], list(given.values()), proof))


def _denied(certificate: Certificate) -> Theorem:
    """At the point, whatever values are said to exist contradict the denial."""
    statement, point = certificate.statement, certificate.point
    if any(key.op == "at" for key in point):
        raise Uncovered("a table in the refutation of a claim that values exist")
    claim, denied = Proposition.of(statement), denial(statement, point)
    proof = Translation({}).statement(unfold(denied, certificate.proof))
    values = {**point, **{each: each for each in statement.exists}}
    supposed, goal = Assumption(claim.whole), Phrase(f"({written(FALSE)})")

    def contradict(facts: dict[Condition, Fact]) -> Fact:
        def clash(opposite: dict[Condition, Fact]) -> Fact:
            (last,) = denied.conclusions
            return linear(FALSE, opposite[Condition(last)], facts[Condition(negation(last))], whole=last.args)

        scope = Scope.empty().knowing({condition: now(fact) for condition, fact in facts.items()})
        return Proposition.of(denied).used(proof, scope, values, goal, clash)

    absurd = Fact(None, "Rlt_irrefl 0", claim.used(supposed, Scope.empty(), values, goal, contradict))
    lines = _bracketed(claim.lines(_naming(statement)), "~ ", "")
    return Theorem("refutation", "The claim is false", lines, Function([], [supposed], absurd))


def _counterexample(certificate: Certificate) -> Theorem:
    statement, point = certificate.statement, certificate.point
    if certificate.verdict == "refuted":
        failures = [[negation(each)] for each in statement.conclusions]
        meaning = "There is a point at which the hypotheses hold, and the claim is defined and false"
    else:
        domain = [
            each
            for each in domain_of(*statement.conclusions)
            if not any(isinstance(layer, Span) for layer in each.within)
        ]
        failures = [[*(g for g in each.within if isinstance(g, Term)), negation(each.relation)] for each in domain]
        meaning = "There is a point at which the hypotheses hold, and a term of the claim is undefined"
    failure = next((each for each in failures if all(_is_true(part, certificate) for part in each)), None)
    if failure is None:
        raise Uncovered("the failure of the claim at this point")
    found = Proposition.of(Statement((), (*statement.hypotheses, *failure), statement.variables))
    for bits in _PRECISIONS:
        try:
            with working_precision(bits):
                proof = found.introduced(Scope.empty(), with_tables(statement.variables, point), confirmed)
            break
        except Uncovered:
            if bits == _PRECISIONS[-1]:
                raise
    where = ", ".join(f"{to_text(key)} = {to_text(value)}" for key, value in point.items())
    return Theorem("refutation", f"{meaning}{f': {where}' * bool(where)}", found.lines(_naming(statement)), proof)


def _is_true(relation: Term, certificate: Certificate) -> bool:
    try:
        return holds(relation, certificate.point)
    except (UndecidedError, UndefinedError):
        return False
