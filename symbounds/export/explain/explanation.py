"""A certificate as readable steps: in text, in LaTeX, or as lines for others to render."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from symbounds.export.explain.abbreviations import abbreviated
from symbounds.export.explain.appendix import appendix
from symbounds.export.explain.lines import Line, with_terms
from symbounds.export.explain.sentences import Narrator, assigned
from symbounds.export.explain.shortening import shorten
from symbounds.export.explain.tidying import Tidier
from symbounds.export.tree import unfold
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.certificates import PREMISE, Certificate, denial, replay
from symbounds.kernel.errors import InputError
from symbounds.kernel.rules import Proof
from symbounds.kernel.terms import Statement, Term
from symbounds.support.messages import quoted
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.text import to_text

__all__ = ["Explanation", "Line", "explain"]

MAX_INDENT = 12  # deeper lines are set at this depth, so that they stay on the page

AS_GIVEN = ", taken as given: "


@dataclass(frozen=True, repr=False)
class Explanation(b.Displayed):
    """The steps of a replayed certificate, and the axioms that they rest on.

    >>> from symbounds import check
    >>> explanation = explain(check("x^2 >= x", where="x > 0").certificate)
    >>> explanation.verdict, explanation.axioms
    ('refuted', {})
    """

    statement: Statement
    verdict: str
    lines: tuple[Line, ...]
    axioms: Mapping[str, Statement]

    def text(self) -> str:
        return "\n".join("  " * line.depth + "".join(map(_plain, line.parts)) for line in self._with_axioms())

    def latex(self) -> str:
        """The claim and its proof, for the body of a document that loads amsmath and amssymb."""
        lines = self._with_axioms()
        return appendix(
            self.statement, self.verdict, lines[: len(self.lines)], lines[len(self.lines) :] if self.axioms else []
        )

    def blocks(self) -> list[b.Paragraph]:
        """A paragraph for each line, and then one for each axiom."""
        return [b.Paragraph(line.parts, line.depth) for line in self._with_axioms()]

    def __repr__(self) -> str:
        return self.text()

    def _repr_latex_(self) -> str:
        return self.latex()

    def _with_axioms(self) -> list[Line]:
        axioms = [Line(0, (f"Axiom {name}: ", statement, ".")) for name, statement in self.axioms.items()]
        lines = (*self.lines, *(axioms or [Line(0, ("No axiom is used.",))]))
        return [Line(min(line.depth, MAX_INDENT), line.parts) for line in lines]


def explain(certificate: Certificate, *, full: bool = False) -> Explanation:
    """Replay a certificate, and tell it. Routine stretches and earlier results are folded, unless ``full``.

    >>> from symbounds import check
    >>> print(explain(check("x^2 > 0").certificate))
    At x == 0 the hypotheses hold, and the claim is false.
    No axiom is used.
    """
    if not isinstance(certificate, Certificate):
        raise InputError(
            f"certificate is {quoted(certificate)}, and must be a Certificate, such as a verdict's .certificate"
        )
    axioms = {name: AXIOMS[name] for name in replay(certificate).axioms}
    statement, point = certificate.statement, certificate.point
    tidier = Tidier(statement)
    place = ["At ", *assigned(point), " the hypotheses hold, and the claim"] if point else ["The claim"]
    if certificate.verdict in ("proved", "derived"):
        lines = _told(statement, certificate.proof, tidier, full=full)
    elif statement.exists:
        denied = denial(statement, point)
        lines = [Line(0, (*place, " is false, for no value will do: ", denied, "."))]
        lines += _told(denied, certificate.proof, tidier, full=full)
    else:
        lines = [Line(0, (*place, " is false." if certificate.verdict == "refuted" else " has no value."))]
    if certificate.proof:
        lines = list(abbreviated([_tidied(line, tidier) for line in lines], statement))
    return Explanation(statement, certificate.verdict, (*lines, *_premises(certificate)), axioms)


def _told(statement: Statement, proof: Proof, tidier: Tidier, *, full: bool) -> list[Line]:
    root = unfold(statement, proof)
    if not full:
        shorten(root)
    return Narrator(root, tidier, full=full).lines()


def _tidied(line: Line, tidier: Tidier) -> Line:
    parts = (tidier.statement(part) if isinstance(part, Statement) else part for part in line.parts)
    return with_terms(Line(line.depth, tuple(parts)), tidier.tidy)


def _premises(certificate: Certificate) -> Iterator[Line]:
    """Each with the name under which the step before it uses it."""
    steps = certificate.proof
    names = {step.statement: "" for step in steps if step.rule == PREMISE}
    names |= {step.statement: before.name for before, step in pairwise(steps) if step.rule == PREMISE}
    for premise, name in names.items():
        if premise is not None:
            yield Line(0, (f"Premise {quoted(name)}" if name else "Premise", AS_GIVEN, premise, "."))


def _plain(part: str | Term | Statement) -> str:
    return part if isinstance(part, str) else to_text(part)
