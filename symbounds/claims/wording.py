"""A certificate that the kernel has checked, put into words and numbers."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial

from flint import ctx

from symbounds.claims.verdict import Sides, Verdict
from symbounds.claims.witnesses import flat_witness
from symbounds.kernel.balls import Value, compute, sign
from symbounds.kernel.certificates import Certificate, Checked
from symbounds.kernel.errors import ProofError, SymboundsError, UndecidedError, UndefinedError
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.terms import Term, difference, number
from symbounds.syntax.write.text import to_text


def verdict_of(checked: Checked) -> Verdict:
    """The verdict that the kernel gave, with the witness and both sides' values if it is against the claim."""
    certificate, statement = checked.certificate, checked.statement
    if checked.verdict == "proved":
        return Verdict("proved", statement, checked)
    if checked.verdict == "derived":
        return Verdict("derived", statement, checked, premises=tuple(map(to_text, checked.premises)))
    witness = flat_witness(certificate.point)
    if checked.verdict == "undefined":
        return Verdict("undefined", statement, checked, witness, reason=_why_undefined(certificate))
    if statement.exists:
        names = ", ".join(name.name for name in statement.exists)
        return Verdict("refuted", statement, checked, witness, reason=f"no choice of {names} makes it hold")
    return Verdict("refuted", statement, checked, witness, _sides(certificate))


def broken_conclusion(certificate: Certificate) -> Term:
    """The first conclusion that is false at the point of a refutation."""
    *others, last = certificate.statement.conclusions
    if not others and last.indexed and certificate.verdict == "refuted":  # a long sum is slow to work out again
        return last
    for conclusion in certificate.statement.conclusions:
        with suppress(UndecidedError, UndefinedError):
            if not holds(conclusion, certificate.point):
                return conclusion
    raise ProofError("no conclusion is false at the certificate's point")


def failing_instance(relation: Term, point: Mapping[Term, Term]) -> Term:
    """What a false "for all" says at the first index where it is false. Any other relation is its own instance."""
    if (ends := universal_range(relation)) is None:
        return relation
    low, high = (int(evaluate(end, point, 64)) for end in ends)  # type: ignore[arg-type]
    instances = (instance_of(relation, number(index)) for index in range(low, high + 1))
    return failing_instance(next(each for each in instances if not holds(each, point)), point)


def _sides(certificate: Certificate) -> Sides | None:
    from symbounds.numerics.number import certify

    relation = failing_instance(broken_conclusion(certificate), certificate.point)
    at_precision = cache(partial(evaluate, point=certificate.point))

    def value(term: Term) -> Value:
        if term.indexed and term is difference(relation):  # a long sum is slow to work out again
            left, right = (at_precision(side, bits=ctx.prec) for side in relation.args)
            if sign(gap := compute("add", left, compute("neg", right))) is not None:
                return gap
        return at_precision(term, bits=ctx.prec)

    try:
        return Sides(
            to_text(relation), *(certify(partial(value, term)) for term in (*relation.args, difference(relation)))
        )
    except SymboundsError:
        return None  # the verdict stands, though a side is too large to write down


def _why_undefined(certificate: Certificate) -> str:
    for conclusion in certificate.statement.conclusions:
        try:
            holds(conclusion, certificate.point)
        except UndefinedError as error:
            return f"{to_text(error.term)} has no value: {error}" if isinstance(error.term, Term) else str(error)
        except UndecidedError:
            continue
    raise ProofError("no conclusion is undefined at the certificate's point")
