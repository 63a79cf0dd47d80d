"""The theorem that a certificate amounts to, with its proof."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from symbounds.export.coq.facts import FALSE, Assumption, Fact, Function, Phrase, linear, now
from symbounds.export.coq.instances import every_part
from symbounds.export.coq.scopes import Scope
from symbounds.export.coq.steps.points import confirmed, whole_value, with_tables
from symbounds.export.coq.steps.rules import Translation
from symbounds.export.coq.wording.conditions import Condition, Span, domain_of
from symbounds.export.coq.wording.notation import Naming, Uncovered, readable_names, written
from symbounds.export.coq.wording.statements import Proposition
from symbounds.export.tree import unfold
from symbounds.kernel.balls import working_precision
from symbounds.kernel.certificates import PREMISE, Certificate, denial
from symbounds.kernel.errors import UndecidedError, UndefinedError
from symbounds.kernel.points import holds
from symbounds.kernel.rules import BITS
from symbounds.kernel.terms import Statement, Term, fresh_index, is_integer, negation, number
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
        conditions = [Condition(each) for each in statement.conclusions]
        meaning = "There is a point at which the hypotheses hold, and the claim is defined and false"
    else:
        conditions = domain_of(*statement.conclusions)
        meaning = "There is a point at which the hypotheses hold, and a term of the claim is undefined"
    failures = (found for each in conditions for found in _failures(each, point, statement.variables))
    failure, point = next(failures, ((), point))
    if not failure:
        raise Uncovered("the failure of the claim at this point")
    variables = (*statement.variables, *(key for key in point if key.name and key not in statement.variables))
    found = Proposition.of(Statement((), (*statement.hypotheses, *failure), variables))
    for bits in _PRECISIONS:
        try:
            with working_precision(bits):
                proof = found.introduced(Scope.empty(), with_tables(variables, point), confirmed)
            break
        except Uncovered:
            if bits == _PRECISIONS[-1]:
                raise
    where = ", ".join(f"{to_text(key)} = {to_text(value)}" for key, value in point.items())
    lines = found.lines(readable_names([*variables]))
    if certificate.verdict == "undefined":
        lines.insert(-1, "(* but a term of the claim is undefined, since *)")
    return Theorem("refutation", f"{meaning}{f': {where}' * bool(where)}", lines, proof)


def _failures(
    condition: Condition, point: Mapping[Term, Term], taken: tuple[Term, ...]
) -> Iterator[tuple[tuple[Term, ...], Mapping[Term, Term]]]:
    """Relations that together deny a condition, and the point where they hold, with a value for each index."""
    if not condition.within:
        if _is_true(negation(condition.relation), point):
            yield (negation(condition.relation),), point
        return
    layer, inner = condition.within[0], condition.inner
    if not isinstance(layer, Span):
        if _is_true(layer, point):
            yield from (((layer, *rest), there) for rest, there in _failures(inner, point, taken))
        return
    span = layer._replace(variable=fresh_index(*taken))
    inner = inner.at({layer.variable: span.variable})
    with suppress(UndecidedError, UndefinedError):
        for place in range(whole_value(span.low, point), whole_value(span.high, point) + 1):
            found = _failures(inner, {**point, span.variable: number(place)}, (*taken, span.variable))
            yield from (((*span.bounds, *rest), there) for rest, there in found)


def _is_true(relation: Term, point: Mapping[Term, Term]) -> bool:
    try:
        return holds(relation, point)
    except (UndecidedError, UndefinedError):
        return False
