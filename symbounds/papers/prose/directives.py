"""An author's comments to the scan, such as ``% symbounds: assume 0 < x <= 1``."""

from __future__ import annotations

import re

from symbounds.kernel.errors import InputError
from symbounds.papers.formulas.chains import Phrase, read_chains
from symbounds.papers.prose.said import Sentence
from symbounds.papers.prose.sentences import read_sentence
from symbounds.papers.source.pieces import Directive, Formula, read_pieces
from symbounds.papers.source.tokens import tokenize
from symbounds.syntax.names import GREEK
from symbounds.syntax.vocabulary import FUNCTIONS

VERBS = ("assume", "let", "define", "skip", "off", "on")
_WORD = re.compile(r"(?<![\\A-Za-z{])[A-Za-z]{2,}(?:-[a-z]+)?")


def read_directive(directive: Directive) -> Sentence:
    """Its conditions are prose with $…$, or else one formula in which words need no backslash."""
    place = directive.place
    if directive.verb not in VERBS:
        known = ", ".join(VERBS)
        raise InputError(f"{place.file}:{place.line}: a comment for symbounds begins with one of {known}")
    tokens = list(directive.rest)
    if all(token.text != "$" for token in tokens):
        text = "".join(token.text + " " * (len(token.text) > 1) for token in tokens).replace("!=", r"\ne ")
        tokens = tokenize(f"${_WORD.sub(_as_latex, text)}$", place.file, place.line)
    phrases: list[Phrase] = []
    for piece in read_pieces(tokens):
        phrases += read_chains(piece) if isinstance(piece, Formula) else [piece] if isinstance(piece, str) else []
    read = read_sentence([directive.verb, *phrases], lambda _: False)
    if read.claims or not read.said or any(said.fact.kind == "doubt" for said in read.said):
        example = "assume 0 < x <= 1, n integer"
        raise InputError(f"{place.file}:{place.line}: this comment was not understood; write it as in '{example}'")
    return read


def _as_latex(match: re.Match[str]) -> str:
    word = {"eps": "varepsilon", "oo": "infty"}.get(match[0], match[0])
    return f"\\{word} " if word in GREEK or word in FUNCTIONS or word in ("in", "infty") else rf"\text{{ {word} }}"
