"""A document as LaTeX and as HTML. Every value that a template prints is escaped, unless it is marked as markup."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Mapping
from functools import singledispatch
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from symbounds.report.blocks import Badge, Code, Document, Math, Strong, slug
from symbounds.syntax.write.breaks import pieces
from symbounds.syntax.write.mathml import to_mathml
from symbounds.syntax.write.prose import prose_latex

# Dark enough to read in print. The word itself tells verdicts apart in greyscale.
VERDICT_COLOURS = {
    "proved": "1A7037",
    "derived": "0B6B72",
    "tested": "1F5AA6",
    "refuted": "B3261E",
    "undefined": "B3261E",
    "unknown": "8A6100",
    "unchecked": "5F6368",
}
_LONGEST_WORD = 24  # in print, a longer one may be broken
_MAY_BREAK = "\\allowbreak%\n"
_WORDS_A_LINE = 200  # of the .tex file, since TeX reads only lines of a limited length


def latex_document(document: Document) -> str:
    syntax: dict[str, Any] = {"variable_start_string": "<<", "variable_end_string": ">>", "block_start_string": "<%"}
    return _rendered("report.tex", document, _latex, **syntax, block_end_string="%>", comment_start_string="<#")


def html_document(document: Document, pictures: Mapping[str, bytes]) -> str:
    """``pictures`` has each picture's SVG by its name, to be embedded."""
    addresses = {name: "data:image/svg+xml;base64," + base64.b64encode(svg).decode() for name, svg in pictures.items()}
    return _rendered("report.html", document, _html, {"embedded": addresses})


def _rendered(
    name: str, document: Document, escaped: Callable[[Any], str], names: dict[str, Any] | None = None, **syntax: Any
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("symbounds.report"),
        autoescape=True,  # which marks what a macro has already escaped
        finalize=lambda value: value if isinstance(value, Markup) else Markup(escaped(value)),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **syntax,
    )
    environment.filters |= {"slug": lambda name: Markup(slug(name)), "kind": lambda block: type(block).__name__}
    return environment.get_template(name).render(document=document, colours=VERDICT_COLOURS, **names or {})


@singledispatch
def _latex(value: object) -> str:
    if isinstance(value, list | tuple):
        return "".join(map(_latex, value))
    words = [_latex_word(word) for word in re.split(r"\s+", str(value))]
    return "\n".join(" ".join(words[at : at + _WORDS_A_LINE]) for at in range(0, len(words), _WORDS_A_LINE))


def _latex_word(word: str) -> str:
    word = re.sub(r"^'(?=\w)", "‘", word)
    parts = [word] if len(word) <= _LONGEST_WORD else re.findall(r".{1,8}[\u0300-\u036f]*", word)
    # Or "--" would become a dash, and "?`" a Spanish question mark.
    return _MAY_BREAK.join(re.sub(r"(?<=-)(?=-)|(?<=[?!])(?=`)", "{}", prose_latex(part)) for part in parts)


@_latex.register
def _(value: Math) -> str:
    style = r"\displaystyle " if value.display else ""
    first, *rest = pieces(value.latex)
    # An empty group before a leading sign, or after a last comma, has it spaced as in the middle of a formula.
    return _MAY_BREAK.join(rf"\piece{{{style}{piece}{{}}}}" for piece in (first, *("{}" + each for each in rest)))


@_latex.register
def _(value: Code) -> str:
    text = rf"\texttt{{{_typewritten(value.text)}}}"
    return rf"\hyperlink{{{slug(value.anchor)}}}{{{text}}}" if value.anchor else text


def _typewritten(text: str) -> str:
    """The typewriter face has all of ASCII, in its own places."""
    characters = [
        rf"\char{ord(each)}{{}}" if each in '\\{}^~_<>|"#$%&[]`' else " " if each.isspace() else prose_latex(each)
        for each in text
    ]
    is_long = any(len(word) > _LONGEST_WORD for word in text.split()) or len(text) > _WORDS_A_LINE
    breaks = [
        _MAY_BREAK if each in "-/" or (is_long and place % 12 == 11 and not each.isspace()) else ""
        for place, each in enumerate(text)
    ]
    return "".join(("\\ " if shown == " " else shown) + after for shown, after in zip(characters, breaks, strict=True))


@_latex.register
def _(value: Badge) -> str:
    return rf"\verdict{{{value.verdict}}}"


@_latex.register
def _(value: Strong) -> str:
    return rf"\textbf{{{_latex(value.text)}}}"


@singledispatch
def _html(value: object) -> str:
    return "".join(map(_html, value)) if isinstance(value, list | tuple) else str(escape(value))


@_html.register
def _(value: Math) -> str:
    return to_mathml(value.latex, display=value.display)


@_html.register
def _(value: Code) -> str:
    text = f"<code>{escape(value.text)}</code>"
    address = f"#{slug(value.anchor)}" if value.anchor else quote(value.file)
    return f'<a href="{address}">{text}</a>' if address else text


@_html.register
def _(value: Badge) -> str:
    return f'<span class="verdict {value.verdict}">{value.verdict}</span>'


@_html.register
def _(value: Strong) -> str:
    return f"<strong>{escape(value.text)}</strong>"
