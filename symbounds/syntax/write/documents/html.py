"""Blocks as HTML: for a notebook, or as a page that needs no script and no network. ``words`` escapes all text."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from urllib.parse import quote

from symbounds.kernel.terms import Statement, Term
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.documents.typesetting import COLOURS, display_lines, typeset
from symbounds.syntax.write.mathml import to_mathml

_LONGEST_OPEN_PROOF = 12
_NOTEBOOK_STYLE = """
.symbounds p { margin: .3em 0 .3em calc(var(--depth, 0) * 2em); }
.symbounds dl { display: grid; grid-template-columns: max-content 1fr; gap: .2em 1em; margin: .3em 0 .3em 1em; }
.symbounds dl > * { float: none; width: auto; margin: 0; padding: 0; }
.symbounds table { margin-left: 0; }
.symbounds table :is(th, td):not([style]) { text-align: left !important; }
.symbounds :is(h3, h4) { font-size: 1em !important; margin: 1em 0 .3em !important; }
.symbounds pre { font-family: monospace !important; }
.symbounds .verdict { font-weight: bold; }
"""
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header><h1>{title}</h1><p>{subtitle}</p><nav>{links}</nav></header>
<main>
{sections}</main>
</body>
</html>
"""


def html_fragment(blocks: Iterable[b.Block]) -> str:
    return f'<div class="symbounds"><style>{_NOTEBOOK_STYLE}</style>\n{_Html({}, {}).blocks(blocks)}</div>'


def html_document(document: b.Document, pictures: Mapping[str, bytes]) -> str:
    """``pictures`` has each picture's SVG by its name, to be embedded."""
    page, links, sections = _Html(document.symbols, pictures), "", ""
    for place, section in enumerate(document.sections, 1):
        title = escape("Appendix: " * section.is_appendix + section.title)
        links += f'<a href="#section-{place}">{title}</a>'
        sections += f'<section id="section-{place}">\n<h2>{title}</h2>\n{page.blocks(section.blocks)}</section>\n'
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    title, subtitle = escape(document.title), escape(document.subtitle)
    return _PAGE.format(title=title, subtitle=subtitle, style=style, links=links, sections=sections)


@dataclass(frozen=True)
class _Html:
    symbols: Mapping[str, str]
    pictures: Mapping[str, bytes]

    def blocks(self, blocks: Iterable[b.Block]) -> str:
        return "".join(f"{text}\n" for text in map(self.block, blocks) if text)

    def block(self, block: b.Block) -> str:
        match block:
            case b.Paragraph(words, depth):
                return self.tag("p", words, f' style="--depth:{depth}"' if depth else "")
            case b.Heading(words):
                return self.tag("h4", words)
            case b.Display(formula):
                lines = display_lines(formula, self.symbols)
                return "\n".join(self.tag("p", line, ' class="formula"') for line in lines)
            case b.Facts():
                rows = "".join(f"{self.tag('dt', label)}{self.tag('dd', words)}\n" for label, words in block.filled)
                return rows and f"<dl>\n{rows}</dl>"
            case b.Warnings():
                return self.block(block.facts)
            case b.Proof(steps):
                state = " open" if len(steps) <= _LONGEST_OPEN_PROOF else ""
                return f"<details{state}><summary>Proof</summary>\n{self.blocks(steps)}</details>"
            case b.Listing(text):
                return self.tag("pre", text)
            case b.Table():
                head = "".join(self.row(block, cells, "th", ' scope="col"') for cells in block.headers)
                body = "".join(self.row(block, cells, "td") for cells in block.rows)
                table = f"<table>\n<thead>\n{head}</thead>\n<tbody>\n{body}</tbody></table>"
                return f'<div class="scrolls {"numeric" if block.numeric else "worded"}">{table}</div>'
            case b.Picture(name, _, caption, width):
                if name not in self.pictures:
                    return self.tag("p", caption)
                address = "data:image/svg+xml;base64," + b64encode(self.pictures[name]).decode()
                image = f'<img alt="Figure: {escape(name)}" style="--share:{width}" src="{address}">'
                return f"<figure>{image}\n{self.tag('figcaption', caption)}</figure>"
            case b.Entry(anchor, heading, inner):
                return f'<article id="{b.slug(anchor)}">\n{self.tag("h3", heading)}\n{self.blocks(inner)}</article>'

    def row(self, table: b.Table, cells: Sequence[b.Words], tag: str, attributes: str = "") -> str:
        right = attributes + ' style="text-align:right"'
        tags = (self.tag(tag, cell, right if at in table.numeric else attributes) for at, cell in enumerate(cells))
        return f"<tr>{''.join(tags)}</tr>\n"

    def tag(self, name: str, words: b.Words, attributes: str = "") -> str:
        return f"<{name}{attributes}>{self.words(words)}</{name}>"

    def words(self, words: b.Words) -> str:
        match words:
            case Term() | Statement() | b.Spliced():
                return self.words(typeset(words, self.symbols))
            case str():
                return escape(words)
            case b.Math(latex, display):
                return to_mathml(latex, display=display)
            case b.Code(text, anchor, file):
                address = f"#{b.slug(anchor)}" if anchor else quote(file)
                return self.tag("a", b.Code(text), f' href="{address}"') if address else self.tag("code", text)
            case b.Badge(verdict):
                return self.tag("span", verdict, ' class="verdict"' + _coloured(words))
            case b.Emphasis(inner, style):
                return self.tag("strong" if "bold" in style else "span", inner, _coloured(words))
            case b.Link(inner, anchor):
                return self.tag("a", inner, f' href="#{b.slug(anchor)}"') if anchor else self.words(inner)
            case b.Lines(lines):
                return "<br>".join(map(self.words, lines))
            case _:
                return "".join(map(self.words, words))


def _coloured(words: b.Badge | b.Emphasis) -> str:
    colour = b.colour_of(words)
    if colour == "dim":
        return ' style="opacity:.7"'  # a notebook may be dark
    return colour and f' style="color:#{COLOURS[colour]}"'
