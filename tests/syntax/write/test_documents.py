"""Every renderer shows every block, and keeps text as text."""

import io
from html import escape

import pytest
from rich.console import Console

from symbounds import Claim, best, check, explain, verify
from symbounds.syntax.reader import read_term
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.documents.html import html_document, html_fragment
from symbounds.syntax.write.documents.latex import latex_body, latex_document
from symbounds.syntax.write.documents.terminal import Terminal

TEXT = r"[red]<i>&\input{x}%:smile:"
WORDS = [TEXT, b.Code(TEXT), b.Badge(TEXT), b.Emphasis(TEXT, "bold red"), b.Lines([TEXT, TEXT])]
BLOCKS = [
    b.Paragraph(b.joined(WORDS), 1),
    b.Heading(TEXT),
    b.Facts([("label", TEXT), ("nothing", "")]),
    b.Warnings([TEXT]),
    b.Proof([b.Paragraph([TEXT, read_term("x^2")])]),
    b.Table([[TEXT, "n"]], [[TEXT, "1"]], numeric=[1]),
    b.readings([("name", "1", TEXT)]),
    b.Picture(TEXT, None, TEXT),
    b.Entry(TEXT, TEXT, [b.Display(read_term("x^2"))]),
]


def printed(shown, width=80):
    console = Console(file=io.StringIO(), width=width)
    console.print(shown)
    return console.file.getvalue()


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: type(block).__name__)
def test_text_stays_text(block):
    assert TEXT in printed(Terminal([block]), width=200)
    assert escape(TEXT) in html_fragment([block]) and "<i>" not in html_fragment([block])
    assert r"\textbackslash{}" in latex_body([block]) and r"\input" not in latex_body([block])


def test_every_block_compiles_in_a_paper_and_in_a_document(tmp_path, pdflatex):
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    document = b.Document(TEXT, TEXT, [b.Section(TEXT, BLOCKS)])
    texts = {"body": f"{preamble}\n{latex_body(BLOCKS)}\n\\end{{document}}", "whole": latex_document(document)}
    for name, text in texts.items():
        (tmp_path / f"{name}.tex").write_text(text, encoding="utf-8")
        assert "Output written" in pdflatex(tmp_path / f"{name}.tex")
    assert "<i>" not in html_document(document, {TEXT: b"<svg/>"})


def test_a_fact_with_nothing_to_say_is_left_out():
    assert all("nothing" not in text for text in (printed(Terminal(BLOCKS)), html_fragment(BLOCKS), latex_body(BLOCKS)))


def test_rich_prints_results():
    verdict, run = check("x^2 > 0"), verify(Claim("square", "x^2 >= 0"), cases=0)
    assert printed(verdict).startswith("✗ refuted  x^2 > 0\n  at ")
    assert "At x == 0" in printed(explain(verdict.certificate))
    assert "1 proved; all as expected" in printed(run)
    assert "square  proved" in printed(run["square"])
    assert "best for leakage" in printed(best(N=10, Z=2, eps=1), width=120)


def test_a_narrow_terminal_loses_no_digit():
    digits = "1234567890" * 30
    for block in (b.Facts([("left", digits)]), b.Table([], [[digits]], numeric=[0]), b.Paragraph(digits, 2)):
        assert digits in "".join(printed(Terminal([block]), width=40).split())
