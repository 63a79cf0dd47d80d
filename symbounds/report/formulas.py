"""Formulas as parts of a document."""

from __future__ import annotations

from collections.abc import Mapping

from symbounds.kernel.terms import Statement, Term
from symbounds.report.blocks import Code, Display, Math
from symbounds.syntax.write.breaks import fitting_latex, flattened
from symbounds.syntax.write.text import to_text

MAX_PLAIN_LENGTH = 20_000
_ONE_LINE = 150  # characters of LaTeX


def typeset(formula: Term | Statement, symbols: Mapping[str, str]) -> Math | Code:
    """A formula as mathematics; or as plain text, if it is too large for that."""
    latex = fitting_latex(formula, symbols)
    return Code(shortened(to_text(formula), MAX_PLAIN_LENGTH)) if latex is None else Math(latex)


def displayed(formula: Math | Code) -> Display:
    """A formula on a line of its own. If it is long, its conditions get another."""
    if isinstance(formula, Code):
        return Display([formula])
    lines = [formula.latex] if len(formula.latex) <= _ONE_LINE else flattened(formula.latex).split(r"\quad")
    return Display([Math(line, display=True) for line in lines])


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rstrip() + "…"
