"""Blocks as LaTeX: for the body of someone's paper, or as a document of its own. All text is escaped in ``words``."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files

from symbounds.kernel.terms import Statement, Term
from symbounds.syntax.write.breaks import pieces
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.documents.typesetting import COLOURS, display_lines, spliced_latex, typeset
from symbounds.syntax.write.latex import to_latex
from symbounds.syntax.write.prose import prose_latex

_LONGEST_WORD = 24  # in print, a longer one may be broken
_MAY_BREAK = "\\allowbreak%\n"
_WORDS_A_LINE = 200  # of the .tex file, since TeX reads only lines of a limited length


def latex_body(blocks: Iterable[b.Block]) -> str:
    r"""For a document that loads amsmath and amssymb.

    >>> print(latex_body([b.Facts([("share", "100%")])]))
    \noindent\emph{share:} 100\%\par
    """
    return _Body().blocks(blocks)


def latex_words(words: b.Words) -> str:
    return _Body().words(words)


def latex_document(document: b.Document) -> str:
    """A whole file. Each picture is looked for at its ``file``."""
    page, links, sections = _Page(document.symbols), [], []
    for place, section in enumerate(document.sections, 1):
        title, room = page.words(section.title), 8 if place == len(document.sections) else 24
        number = str(place)
        if section.is_appendix:
            number = chr(ord("A") + sum(each.is_appendix for each in document.sections[: place - 1]))
            sections += [r"\clearpage\appendix"] if number == "A" else []
            title = f"Appendix: {title}"
        elif section.blocks and isinstance(section.blocks[0], b.Picture):
            room = 44
        links.append(rf"\hyperlink{{section-{place}}}{{\mbox{{\small {number}\ {title}}}}}\quad")
        sections += ["", rf"\keep{{{room}}}\section{{{title}}}\hypertarget{{section-{place}}}{{}}"]
        sections.append(page.blocks(section.blocks))
    preamble = files(__package__).joinpath("preamble.tex").read_text(encoding="utf-8")
    colours = [rf"\definecolor{{{name}}}{{HTML}}{{{colour}}}" for name, colour in COLOURS.items()]
    heading = _command("masthead", page.words(document.title), page.words(document.subtitle), "\n".join(links))
    return "\n".join([preamble, *colours, r"\begin{document}", heading, *sections, r"\end{document}", ""])


class _Body:
    """Uses no command of our own, and no colour."""

    def blocks(self, blocks: Iterable[b.Block]) -> str:
        return "\n".join(filter(None, map(self.block, blocks)))

    def block(self, block: b.Block) -> str:
        match block:
            case b.Paragraph(words, depth):
                return rf"{{\raggedright\leftskip={2 * depth + 1}em \noindent\hskip-1em {self.words(words)}\par}}"
            case b.Heading(words):
                return rf"\par\medskip{{\raggedright\noindent {self.words(words)}\par}}\nopagebreak"
            case b.Display(formula):
                return self.block(b.Paragraph(formula))
            case b.Facts():
                return "\n".join(self.fact(self.words(label), self.words(words)) for label, words in block.filled)
            case b.Proof(lines):
                return "\n".join([r"\par\begingroup\parskip=0.6ex", self.blocks(lines), r"\endgroup"])
            case b.Table():
                columns = "".join("r" if place in block.numeric else "l" for place in range(block.columns))
                rows = [*map(self.row, block.headers), r"\hline", *map(self.row, block.rows)]
                return "\n".join([rf"\par\noindent\begin{{tabular}}{{{columns}}}", *rows, r"\end{tabular}\par"])
            case b.Listing(text):
                source = ((line.lstrip(), len(line) - len(line.lstrip())) for line in text.splitlines())
                return self.blocks(b.Paragraph(b.Code(line), 1 + indent // 2) for line, indent in source if line)
            case b.Warnings():
                return self.block(block.facts)
            case b.Picture():
                return self.block(b.Paragraph(block.caption))
            case b.Entry(_, heading, inner):
                return rf"\paragraph{{{self.words(heading)}}}\leavevmode\par" + "\n" + self.blocks(inner)

    def fact(self, label: str, text: str) -> str:
        return rf"\noindent\emph{{{label}:}} {text}\par"

    def row(self, cells: Sequence[b.Words]) -> str:
        return " & ".join(f"{{{self.words(cell)}}}" for cell in cells) + r" \\"

    def words(self, words: b.Words) -> str:
        match words:
            case b.Spliced():
                return f"${spliced_latex(words, {})}$"
            case str():
                return _prose(words)
            case Term() | Statement():
                return f"${to_latex(words)}$"
            case b.Math(latex):
                return f"${latex}$"
            case b.Code(text):
                return _command("texttt", prose_latex(text))
            case b.Badge(verdict):
                return _command("textsf", _command("textbf", _prose(verdict)))
            case b.Emphasis(inner, style):
                return _command("textbf", self.words(inner)) if "bold" in style else self.words(inner)
            case b.Link(inner):
                return self.words(inner)
            case b.Lines(lines):
                return r" \newline ".join(map(self.words, lines))
            case _:
                return "".join(map(self.words, words))


class _Page(_Body):
    """Uses the commands of preamble.tex, with which nothing runs off the page."""

    def __init__(self, symbols: Mapping[str, str]) -> None:
        self._symbols = symbols

    def block(self, block: b.Block) -> str:
        match block:
            case b.Paragraph(words, depth):
                return _command("statement", depth, self.words(words))
            case b.Display(formula):
                lines = display_lines(formula, self._symbols)
                return "\n".join(_command("formula", self.words(line)) for line in lines)
            case b.Proof(steps):
                told = [_command("step", step.depth, self.words(step.words)) for step in steps]
                return "\n".join([r"\begin{steps}", *told, r"\end{steps}"])
            case b.Table():
                return self._table(block)
            case b.Picture():
                return _command("plate", block.width, block.file, self.words(block.caption))
            case b.Entry(anchor, heading, inner):
                return "\n".join(["", _command("entry", b.slug(anchor), self.words(heading)), self.blocks(inner)])
        return super().block(block)

    def _table(self, table: b.Table) -> str:
        widths = table.widths or [round(1 / table.columns, 3)] * table.columns
        columns = "".join(f"{'R' if at in table.numeric else 'L'}{{{width}}}" for at, width in enumerate(widths))
        size = r"\footnotesize" if table.numeric or table.dense else r"\small"
        head = [r"\toprule", *map(self.row, table.headers), r"\midrule\endhead"] if table.headers else []
        rows = [*head, r"\bottomrule\endfoot", *map(self.row, table.rows)]
        return "\n".join([f"{{{size}", rf"\begin{{longtable}}{{@{{}}{columns}@{{}}}}", *rows, r"\end{longtable}}"])

    def fact(self, label: str, text: str) -> str:
        return _command("fact", label, text)

    def words(self, words: b.Words) -> str:
        match words:
            case Term() | Statement() | b.Spliced():
                return self.words(typeset(words, self._symbols))
            case b.Math():
                return _breakable(words)
            case b.Code(text, anchor):
                code = _command("texttt", _typewritten(text))
                return _command("hyperlink", b.slug(anchor), code) if anchor else code
            case b.Link(inner, anchor) if anchor:
                return _command("hyperlink", b.slug(anchor), self.words(inner))
            case b.Badge() | b.Emphasis() if colour := b.colour_of(words):
                return _command("textcolor", colour, super().words(words))
        return super().words(words)


def _command(name: str, *arguments: object) -> str:
    return f"\\{name}" + "".join(f"{{{argument}}}" for argument in arguments)


def _prose(text: str) -> str:
    words = [_word(word) for word in re.split(r"\s+", text)]
    return "\n".join(" ".join(words[at : at + _WORDS_A_LINE]) for at in range(0, len(words), _WORDS_A_LINE))


def _word(word: str) -> str:
    word = re.sub(r"^'(?=\w)", "‘", word)
    parts = [word] if len(word) <= _LONGEST_WORD else re.findall(r".{1,8}[\u0300-\u036f]*", word)
    # Or "--" would become a dash, and "?`" a Spanish question mark.
    return _MAY_BREAK.join(re.sub(r"(?<=-)(?=-)|(?<=[?!])(?=`)", "{}", prose_latex(part)) for part in parts)


def _breakable(formula: b.Math) -> str:
    style = r"\displaystyle " if formula.display else ""
    first, *rest = pieces(formula.latex)
    # An empty group before a leading sign, or after a last comma, has it spaced as in the middle of a formula.
    return _MAY_BREAK.join(rf"\piece{{{style}{piece}{{}}}}" for piece in (first, *("{}" + each for each in rest)))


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
