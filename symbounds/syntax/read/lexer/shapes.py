"""Letters that look different in print, yet are read as one name; and those that look alike, yet are two."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from symbounds.support.messages import quoted
from symbounds.syntax.read.lexer.source import Source, Token

_FONT = re.compile(r"(?:\{\s*)?\\(?:math|text)?(sf|tt|rm|cal|scr)(?![A-Za-z])|\\(?:text|mbox|operatorname)\b")
_LETTER = re.compile(r"\\[A-Za-z]+|.", re.DOTALL)
_EPSILONS = {"ϵ": "ϵ", r"\epsilon": "ϵ", "ε": "ε", r"\varepsilon": "ε"}
# \phi is left out: TeX sets it as ϕ, but people type φ for it.
_SHAPES = {**{letter: letter for letter in "ϕφϑθϱρϰκϐβϴΘ"}, r"\theta": "θ", r"\rho": "ρ", r"\kappa": "κ", r"\beta": "β"}


class Shapes:
    """How each name of one statement was written."""

    def __init__(self) -> None:
        self.first: dict[str, dict[str, tuple[str, str]]] = {}  # by name and aspect: the shape, and its spelling
        self.clashes: dict[str, str] = {}

    def note(self, source: Source, token: Token) -> None:
        """Refuse a second shape of a name, unless authors often mix the two by accident."""
        written = source.text[token.start : token.end]
        starred = token.text.replace("_star", "") + "*" * ("_star" in token.text)  # x^*_n is printed as x_n^* is
        seen = self.first.setdefault(starred, {})
        for aspect, shape in _aspects(written, token.text, latex=source.is_latex):
            first, spelling = seen.setdefault(aspect, (shape, written))
            if first == shape:
                continue
            both = f"{quoted(spelling)} and {quoted(written)}"
            if {first, shape} not in ({"ϵ", "ε"}, {"rm", "italic"}):
                message = f"ambiguous: {both} may be one variable or two; spell them alike, or rename one"
                raise source.error(message, token.start, token.end)
            self.clashes.setdefault(token.text, f"{both} are read as one variable, {token.text}")

    def warnings(self) -> list[str]:
        twins = [name for name in self.first if f"var{name}" in self.first]
        return [*self.clashes.values(), *(f"{name} and var{name} are read as two variables" for name in twins)]


def _aspects(written: str, name: str, *, latex: bool) -> Iterator[tuple[str, str]]:
    """What a spelling says of the font and of each Greek letter. A plain X or theta says nothing."""
    stem, _, subscript = name.rstrip("'").partition("_")
    yield "order of marks", name
    if latex and len(subscript) == 1 and subscript.isalpha():
        yield "font of the subscript", "sf" if "mathsf" in written.partition("_")[2] else "italic"
    if len(stem) == 1 and stem != "e" and latex:
        if "|" in written or "vert" in written:
            yield "script", "scr" if "mathscr" in written else "cal"
        else:
            font = _FONT.match(written)
            yield "font", (font[1] or "rm") if font else "italic"
    elif not written[:1].isascii() or written.startswith("\\"):
        yield "weight", "bold" if "BOLD" in unicodedata.name(written[0], "") else "regular"
    for place, part in enumerate(written.split("_")):
        for letter in map(_without_font, _LETTER.findall(part)):
            if shape := _EPSILONS.get(letter) or _SHAPES.get(letter):
                yield f"letter {place}", shape
                break


def _without_font(letter: str) -> str:
    """ϵ for 𝜖, where Unicode's own normalisation would go on to ε."""
    kind, _, code = unicodedata.decomposition(letter[0]).partition(" ")
    return chr(int(code, 16)) if kind == "<font>" else letter
