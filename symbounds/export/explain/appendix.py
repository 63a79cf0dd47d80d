"""An explanation as LaTeX for a paper: the claim, then the proof in paragraphs, with long formulas displayed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from symbounds.export.explain.lines import Line, Part
from symbounds.kernel.terms import Statement
from symbounds.syntax.probability import ALPHABET, CHANCE, OUTCOMES
from symbounds.syntax.write.breaks import pieces
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.documents.latex import latex_words
from symbounds.syntax.write.documents.typesetting import typeset

_SYMBOLS = {ALPHABET.name: r"|\mathcal{X}|", OUTCOMES.name: r"|\Omega|", CHANCE.name: r"\mathbb{P}"}
_LONGEST_INLINE = 34  # signs of a formula that stays in its sentence
_DISPLAY_END = "\\par}\\noindent\n"
_SQUARE = r"\nobreak\hspace*{1em plus 1filll}$\square$"
_HEADINGS = {"proved": "Proof.", "derived": "Derivation."}


def appendix(statement: Statement, verdict: str, lines: Sequence[Line], notes: Sequence[Line]) -> str:
    paragraphs = [(0, r"\textbf{Claim.} " + _sentence(Line(0, (statement, ".")), may_display=False))]
    proof = list(_paragraphs(lines))
    proof[0] = (proof[0][0], rf"\emph{{{_HEADINGS.get(verdict, 'Counterexample.')}}} {proof[0][1]}")
    depth, last = proof[-1]
    end = _DISPLAY_END if last.endswith(_DISPLAY_END) else ""
    proof[-1] = (depth, last.removesuffix(end) + _SQUARE + end)
    paragraphs += [*proof, *((0, _sentence(note)) for note in notes)]
    written = [_paragraph(depth, text) for depth, text in paragraphs]
    written[0] += r"\nopagebreak"
    return "\n".join(
        [r"\par\begingroup\raggedright\parskip=0.8ex \lineskiplimit=2pt \lineskip=4pt", *written, r"\endgroup"]
    )


def _paragraph(depth: int, text: str) -> str:
    closed = text.removesuffix("\\noindent\n") if text.endswith(_DISPLAY_END) else text + r"\par"
    return rf"{{\leftskip={1.5 * depth:g}em \noindent {closed}}}"


def _paragraphs(lines: Sequence[Line]) -> Iterator[tuple[int, str]]:
    """Sentences of one depth run on, but a case, a fact or a premise starts afresh."""
    for depth, run in groupby(lines, lambda line: line.depth):
        sentences: list[str] = []
        for line in run:
            if sentences and str(line.parts[0]).startswith(("Case ", "Fact ", "Premise", "Step", "Link")):
                yield depth, _joined(sentences)
                sentences = []
            sentences.append(_sentence(line))
        yield depth, _joined(sentences)


def _joined(sentences: Sequence[str]) -> str:
    """One to a line of the file, and no blank line, which would end the paragraph."""
    return "\n".join(sentences).replace("\n\n", "\n")


def _sentence(line: Line, *, may_display: bool = True) -> str:
    written, parts = "", list[Part](line.parts)
    while parts:
        part = parts.pop(0)
        shown = part if isinstance(part, str) and not isinstance(part, b.Spliced) else typeset(part, _SYMBOLS)
        if not isinstance(shown, b.Math):
            written += latex_words(shown)
        elif not may_display or _width(shown.latex) <= _LONGEST_INLINE:
            written += f"${shown.latex}$"
        else:
            following = parts.pop(0) if parts and type(parts[0]) is str else ""
            stop = str(following)[:1] if str(following).startswith((",", ".", ":")) else ""
            parts[:0] = [rest] if (rest := str(following)[len(stop) :]) else []
            # Unlike a display, this breaks where the page is too narrow for it.
            formula = " ".join(pieces(shown.latex))
            written += rf"\par\nopagebreak{{\advance\leftskip2em \noindent$\displaystyle {formula}${stop}{_DISPLAY_END}"
    return written


def _width(latex: str) -> int:
    return len(
        re.sub(r"\\[a-zA-Z]+", "x", re.sub(r"\\(?:left|right|frac)|[{}^_]|(?<![a-z]) ", "", latex)).replace(" ", "")
    )
