"""Tokens as what a reader sees: words, formulas, and the marks of the paper's structure."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from symbounds.papers.source.tokens import DIRECTIVE, PARAGRAPH, Stream, Token, text_of

REFERENCE = "(ref)"  # the word that stands for a reference to an equation or a theorem

_DISPLAY = re.compile(
    r"begin ((?:equation|align|alignat|flalign|gather|multline|eqnarray|IEEEeqnarray|dmath)\*?|displaymath)"
)
_UNREAD = re.compile(r"begin (?:tikzpicture|picture|algorithmic|algorithm2e|thebibliography|tabular[x*]?|axis)")
_REFERENCES = re.compile(r"\\(?:eq|auto|[cC]|name|v)?ref")
_WITH_UNREAD_ARGUMENT = re.compile(
    r"\\(?:cite\w*|todo|caption|index|[hv]space|color|textcolor|includegraphics|bibliography\w*|title|author|date|thanks)"
)
_EMPHASES = (r"\textbf", r"\emph", r"\textit", r"\textsc", r"\paragraph")
_SECTIONS = re.compile(r"\\(?:(?:sub){0,2}section|chapter|part)")
_KINDS = {
    "proof": r"proof|^pf$",
    "definition": r"defin|^defn?$|^dfn$|notation",
    "assumption": r"assum|^ass?m?p?$|^condition|hypothes|setting",
    "theorem": r"theorem|lemma|prop|corollar|claim|fact|observation|^thm|^lem|^cor|^clm",
    "aside": r"remark|example|exercise|conjecture|question|problem|^rem|^note|abstract|figure|table|algorithm|solution",
}
_ABBREVIATIONS = re.compile(r"(?:\w\.)+\w|cf|eqs?|eqn|resp|vs|thm|lem|sec|fig|al|prop|def|ineq")


class Reference(str):
    """The word for a reference, which knows its label."""

    label = ""


@dataclass(frozen=True)
class Formula:
    tokens: tuple[Token, ...]
    is_display: bool
    problem: str = ""


@dataclass(frozen=True)
class Mark:
    """``kind`` is begin, end, section, paragraph, item, qed, restated or label.

    ``name`` is the label, or says of what kind.
    """

    kind: str
    name: str = ""
    title: tuple[Token, ...] = ()


@dataclass(frozen=True)
class Directive:
    """A comment such as ``% symbounds: assume x > 0``."""

    place: Token
    rest: tuple[Token, ...]

    @property
    def verb(self) -> str:
        return self.place.text[1:].lower()


@dataclass(frozen=True)
class Footnote:
    tokens: tuple[Token, ...]


Piece: TypeAlias = str | Formula | Mark | Directive | Footnote  # a str is a word in lower case, or punctuation


def body_of(tokens: list[Token]) -> list[Token]:
    """All but the preamble, of which only the directives are kept."""
    start = next((place for place, token in enumerate(tokens) if token.text == "begin document"), 0)
    preamble, kept = Stream(tokens[:start]), []
    while preamble:
        if (token := preamble.take()).text.startswith(DIRECTIVE):
            kept += [token, Token("{"), *preamble.argument(), Token("}"), Token(PARAGRAPH)]
    return kept + tokens[start:]


def read_pieces(tokens: list[Token], theorems: Mapping[str, str] | None = None) -> Iterator[Piece]:
    stream = Stream(tokens)
    text, follows_display, restatable = "", False, set[str]()
    while stream:
        token, follows_formula = stream.take(), text in ("$", r"\(", r"\ensuremath")
        text = token.text
        if text.isalnum() or (text == "-" and stream.peek().isalpha() and follows_formula):
            if follows_display and text.isupper():  # the display has ended its sentence
                yield "."
            follows_display = False
            yield _word(text, stream)
        elif text in ",;:()" or text in ".?!":
            yield "." if text in "?!" else text
        elif text in ("$", r"\(", r"\[", "begin math") or _DISPLAY.fullmatch(text):
            *comments, formula = _formula(token, stream)
            yield from (*comments, formula)
            follows_display = isinstance(formula, Formula) and formula.is_display
        elif text.startswith(DIRECTIVE):
            yield Directive(token, tuple(stream.argument()))
        elif text.startswith(("begin ", "end ")):
            marks = [*_environment(text, stream, theorems or {})]
            restatable |= {mark.name for mark in marks if mark.kind == "label"}
            yield from marks
        elif text in restatable:
            yield Mark("restated", text)
        elif text.startswith("\\") and not (text == PARAGRAPH and _goes_on(stream, follows_display)):
            yield from _command(text, stream)


def _goes_on(stream: Stream, follows_display: bool) -> bool:
    """Blank lines around a display don't end its sentence."""
    following = [token.text for token in stream.waiting[:-6:-1] if token.text not in (" ", PARAGRAPH)] + [""]
    is_display = following[0] == r"\[" or following[:2] == ["$", "$"] or bool(_DISPLAY.fullmatch(following[0]))
    return is_display or (follows_display and len(following[0]) == 1 and following[0].islower())


def _word(word: str, stream: Stream) -> str:
    while True:
        while stream.peek().isalnum():
            word += stream.take().text
        joins = stream.peek() in ("-", ".", "'") and len(stream.waiting) > 1 and stream.waiting[-2].text.isalnum()
        if not joins or (stream.peek() == "." and len(word.rpartition(".")[2]) > 1 and not word.isdigit()):
            break
        word += stream.take().text
    if stream.peek() == "." and _ABBREVIATIONS.fullmatch(word.lower()) and not word[0].isdigit():
        stream.take()
    return word.lower()


def _command(name: str, stream: Stream) -> Iterator[Piece]:
    if name == PARAGRAPH:
        yield Mark("paragraph")
    elif name == r"\item":
        yield Mark("item")
        label = stream.optional() or []
        stream.push(label)
        yield from ["case"] * text_of(label).startswith("$")
    elif name in _EMPHASES and re.match(r"\{Proof\b", text_of(stream.waiting[:-8:-1])):
        yield Mark("section", "bold", tuple(stream.argument()))
    elif name in (r"\qed", r"\qedsymbol"):
        yield Mark("qed")
    elif name == r"\paragraph":
        yield Mark("paragraph")
    elif _SECTIONS.fullmatch(name):
        stream.accept("*")
        stream.optional()
        yield Mark("section", name[1:], tuple(stream.argument()))
    elif name == r"\label":
        yield Mark("label", text_of(stream.argument()))
    elif _REFERENCES.fullmatch(name):
        stream.accept("*")
        (word := Reference(REFERENCE)).label = text_of(stream.argument())
        yield word
    elif name == r"\ensuremath":
        yield Formula(tuple(stream.argument()), is_display=False)
    elif name == r"\footnote":
        yield Footnote(tuple(stream.argument()))
    elif _WITH_UNREAD_ARGUMENT.fullmatch(name):
        stream.accept("*")
        while stream.optional() is not None:
            pass
        stream.argument()


def _environment(marker: str, stream: Stream, theorems: Mapping[str, str]) -> Iterator[Mark]:
    side, name = marker.split(" ", 1)
    if _UNREAD.fullmatch(marker):
        while stream and stream.take().text != f"end {name}":
            pass
        return
    title = theorems.get(name, name).lower().rstrip("*")
    if name.startswith("restatable"):
        title = "theorem"
    kind = next((kind for kind, pattern in _KINDS.items() if re.search(pattern, title)), "")
    if kind or name in theorems:
        yield Mark(side, kind or "theorem", tuple(stream.optional() or ()) if side == "begin" else ())
        if side == "begin" and name.startswith("restatable"):
            stream.argument()
            yield Mark("label", "\\" + text_of(stream.argument()))
    elif name in ("itemize", "enumerate", "description"):
        stream.optional()
        yield Mark(side, "list")


def _formula(opening: Token, stream: Stream) -> Iterator[Piece]:
    """One that is never closed ends with its paragraph."""
    doubled = opening.text == "$" and stream.peek() == "$"
    if doubled:
        stream.take()
    is_display = doubled or opening.text not in ("$", r"\(", "begin math")
    closing = {"$": "$", r"\(": r"\)", r"\[": r"\]"}.get(opening.text, opening.text.replace("begin", "end", 1))
    if re.search("alignat|IEEE", opening.text):
        stream.argument()
    tokens, depth, problem = [], 0, "it is never closed"
    stream.skip_spaces()
    if opening.text in ("$", r"\[") and is_display and _DISPLAY.fullmatch(stream.peek()):  # as MathJax allows
        inner = [*_formula(stream.take(), stream)]
        if stream.accept(closing) and doubled:
            stream.accept("$")
        yield from inner
        return
    while stream and not _ends_formula(stream.peek(), closing):
        token = stream.take()
        if token.text == closing and (depth <= 0 or closing != "$"):
            problem = "" if depth == 0 else "its braces don't match"
            if doubled:
                stream.accept("$")
            break
        if token.text.startswith(DIRECTIVE):
            yield Directive(token, tuple(stream.argument()))
        else:
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
    yield Formula(tuple(tokens or [opening.respelled(" ")]), is_display, problem)


def _ends_formula(text: str, closing: str) -> bool:
    if text == PARAGRAPH:
        return not closing.startswith("end ")
    return text in (r"\[", r"\section", "end proof", "end document") or (
        text[0] == "b" and bool(_DISPLAY.fullmatch(text))
    )
