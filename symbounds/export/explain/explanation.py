"""A certificate as readable steps: in text, in LaTeX, or as lines for others to render."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from symbounds.export.explain.abbreviations import abbreviated
from symbounds.export.explain.sentences import Line, Narrator, assigned
from symbounds.export.tree import unfold
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.certificates import Certificate, denial, replay
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import Statement, Term
from symbounds.support.messages import quoted
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.documents.latex import latex_body
from symbounds.syntax.write.text import to_text

__all__ = ["Explanation", "Line", "explain"]

MAX_INDENT = 12  # deeper lines are set at this depth, so that they stay on the page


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
        """Paragraphs for the body of a document that loads amsmath and amssymb."""
        return latex_body([b.Proof(self.blocks())])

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
    place = ["At ", *assigned(point), " the hypotheses hold, and the claim"] if point else ["The claim"]
    if certificate.verdict in ("proved", "derived"):
        lines = Narrator(unfold(statement, certificate.proof), full=full).lines()
    elif statement.exists:
        denied = denial(statement, point)
        lines = [Line(0, (*place, " is false, for no value will do: ", denied, "."))]
        lines += Narrator(unfold(denied, certificate.proof), full=full).lines()
    else:
        lines = [Line(0, (*place, " is false." if certificate.verdict == "refuted" else " has no value."))]
    return Explanation(statement, certificate.verdict, tuple(abbreviated(lines, statement)), axioms)


def _plain(part: str | Term | Statement) -> str:
    return part if isinstance(part, str) else to_text(part)
