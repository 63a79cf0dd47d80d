"""LaTeX as MathML, which browsers set with no script and no network."""

from __future__ import annotations

import re
from functools import lru_cache
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from symbounds.syntax.vocabulary import FUNCTIONS
from symbounds.syntax.write.breaks import pieces

_COMMANDS = [row.latex.removeprefix(r"\operatorname") for row in FUNCTIONS.values() if row.latex]
_FUNCTIONS = {re.findall(r"\w+", command)[0] for command in _COMMANDS} | {"Pr", "Var", "Cov"}
_OPENING, _CLOSING = "({[⌊⌈", ")}]⌋⌉"
_THIN_SPACE = "0.167em"
# What the converter or the browsers get wrong, in terms that they get right.
_RESPELLINGS = {
    r"\\mathbf\{1\}": "𝟏",
    r"\\mathbb\{E\}": "𝔼",
    r"\\Pr(?![A-Za-z])": r"\\operatorname{Pr}",
    r"\\colon": r":",
    r"\\big[lr]": "",
    r"'": "′",
    r":=": "≔",
    r"\\mathrm\{((?:\w|\\_|\?)+)\}": r"\\text{\1}",
}


def to_mathml(latex: str, *, display: bool = False) -> str:
    r"""This library's LaTeX as several ``<math>`` elements, since browsers break no line inside one.

    >>> print(to_mathml(r"\log x"))
    <math><mrow><mi>log</mi><mspace width="0.167em" /><mi>x</mi></mrow></math>
    """
    return "<wbr>".join(_element(piece, display, bool(place)) for place, piece in enumerate(pieces(latex)))


@lru_cache(maxsize=4096)
def _element(latex: str, display: bool, continued: bool) -> str:
    """If it is ``continued`` from another, a leading sign is spaced as between two operands."""
    for pattern, spelling in _RESPELLINGS.items():
        latex = re.sub(pattern, spelling, latex)
    root: Element = convert_to_element(latex)
    root.attrib = {"displaystyle": "true"} if display else {}
    for element in root.iter():
        _mend_leaf(element)
    for row in [element for element in root.iter() if element.tag in ("mrow", "mtd", "msqrt")]:
        _mend_row(row)
    if continued and len(root[0]) and root[0][0].tag == "mo" and root[0][0].text in ("+", "−"):
        root[0][0].attrib = {"form": "infix"}
    return tostring(root, encoding="unicode")


def _mend_leaf(element: Element) -> None:
    element.text = element.text and unescape(element.text).replace(r"\_", "_")
    if element.tag == "mtd":
        element.set("style", "text-align: left")
    if element.tag == "mo" and element.text in {*_FUNCTIONS, "∞"}:
        element.tag, element.attrib = "mi", {}
    if element.tag == "mi" and element.text in (":", "≔"):
        element.tag = "mo"
    if element.tag == "mo" and element.text in ("|", "/", "!"):
        element.attrib = {"stretchy": "false", **element.attrib, "lspace": "0", "rspace": "0"}
        if "fence" in element.attrib:
            element.set("stretchy", "true")


def _mend_row(row: Element) -> None:
    """Space the names of functions, and close up signs, as TeX does."""
    spaced = list(row)[:1]
    for before, element in pairwise(row):
        follows_operand = before.tag != "mo" or (before.text or "") in _CLOSING + "|!"
        is_bracketed = next(element.itertext(), "(") in _OPENING
        if (element.text in _FUNCTIONS and follows_operand) or (before.text in _FUNCTIONS and not is_bracketed):
            spaced.append(Element("mspace", width=_THIN_SPACE))
        if element.text == "−" and not follows_operand:
            element.set("form", "prefix")
        spaced.append(element)
    row[:] = spaced
