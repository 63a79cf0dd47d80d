"""What HTML and LaTeX share: their colours, and formulas that fit a page."""

from __future__ import annotations

import re
from collections.abc import Mapping

from symbounds.kernel.terms import Statement, Term
from symbounds.syntax.write.breaks import fitting_latex, flattened
from symbounds.syntax.write.documents.blocks import Code, Math, Spliced, shortened
from symbounds.syntax.write.latex import RELATION_SIGNS, to_latex
from symbounds.syntax.write.text import to_text

MAX_PLAIN_LENGTH = 20_000
_ONE_LINE = 150  # characters of LaTeX
# Dark enough to read in print. The word itself tells verdicts apart in greyscale.
COLOURS = {
    "green": "1A7037",
    "cyan": "0B6B72",
    "blue": "1F5AA6",
    "red": "B3261E",
    "yellow": "8A6100",
    "magenta": "7B3294",
    "dim": "5F6368",
}


def spliced_latex(formula: Spliced, symbols: Mapping[str, str]) -> str:
    def signs(text: str) -> str:
        text = re.sub(r"\^\((\d+)\)", r"^{(\1)}", re.sub(r"_(\d+)", r"_{\1}", text)).replace("*", r"\,")
        return re.sub(r"[<>=]=", lambda sign: RELATION_SIGNS[sign[0]], text)

    return "".join(signs(each) if isinstance(each, str) else to_latex(each, symbols=symbols) for each in formula.pieces)


def typeset(formula: Term | Statement | Spliced, symbols: Mapping[str, str]) -> Math | Code:
    """A formula as mathematics; or as plain text, if it is too large for that."""
    if isinstance(formula, Spliced):
        fits = all(isinstance(each, str) or fitting_latex(each, symbols) for each in formula.pieces)
        return Math(spliced_latex(formula, symbols)) if fits else Code(shortened(formula, MAX_PLAIN_LENGTH))
    latex = fitting_latex(formula, symbols)
    return Code(shortened(to_text(formula), MAX_PLAIN_LENGTH)) if latex is None else Math(latex)


def display_lines(formula: Term | Statement | Math, symbols: Mapping[str, str]) -> list[Math | Code]:
    """If a formula is long, its conditions get another line."""
    shown = formula if isinstance(formula, Math) else typeset(formula, symbols)
    if isinstance(shown, Code):
        return [shown]
    lines = [shown.latex] if len(shown.latex) <= _ONE_LINE else flattened(shown.latex).split(r"\quad")
    return [Math(line, display=True) for line in lines]
