"""Markdown as the TeX that says the same, line for line."""

from __future__ import annotations

import html
import re

_PART = re.compile(
    r"(?P<fenced>^[ \t]*```math[ \t]*\n(?P<formula>.*?)^[ \t]*```)"
    r"|(?P<code>^[ \t]*(?P<fence>```|~~~).*?(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]+`)"
    r"|<!--(?P<comment>.*?)(?:-->|\Z)"
    r"|(?P<math>\$\$.*?\$\$|\$(?=\S)(?:[^$\n]|\n(?!\s*\n))+?(?<=\S)\$(?!\d))"
    r"|(?:^\#+[ \t]*|^(?:>[ \t]*)?(?:\*\*?|__?))(?P<kind>Theorem|Lemma|Proposition|Corollary|Claim|Definition|Proof)"
    r"\b[^\n*_$]*[*_]*[.:]?"
    r"|(?P<heading>^\#+[ \t][^\n]*)"
    r"|(?P<item>^[ \t]*(?:[-*+]|\d+\.)[ \t])"
    r"|(?P<next>\n[ \t]*\n(?=[A-Z])(?!Then|Moreover|Furthermore|In particular|Here|Also|Proof))"
    r"|</?(?:a|b|i|p|br|em|strong|span|div|img|details|summary|center)\b[^<>$\n]*>"
    r"|(?P<end>∎|□|\bQ\.?E\.?D\b\.?|^---+$)"
    r"|(?<!\\)(?P<special>[%$])",
    re.MULTILINE | re.DOTALL,
)


def _in_formula(comment: re.Match[str]) -> str:
    """A comment for the scan counts only at the end of its line, since TeX's would swallow the rest."""
    is_last = not comment.string[comment.end() :].partition("\n")[0].strip()
    return f"%{comment[0][4:-3]}" if is_last else ""


def as_tex(text: str) -> str:
    r"""A theorem or proof that a bold word opens lasts until the next one, or a heading. A theorem also ends
    at a paragraph that begins a new thought.

    >>> print(as_tex("**Lemma 1.** Up 5%: $x > 0$"))
    \begin{lemma} Up 5\%: $x > 0$
    """
    opened = ""
    if r"\\(" in text and "$$" not in text:  # Jekyll's way, with Markdown's escapes inside the formulas
        text = re.sub(r"(?m)^>(?! *[*_])", " ", re.sub(r"\\([][\\()_*|])", r"\1", text))
    text = re.sub(r"&(?:[lg][te]|amp);", lambda entity: html.unescape(entity[0]), text)

    def closing(then: str = "") -> str:
        nonlocal opened
        end, opened = rf"\end{{{opened}}}" if opened else "", then
        return end + (rf"\begin{{{then}}}" if then else "")

    def respelled(match: re.Match[str]) -> str:
        lines = "%\n" * match[0].count("\n")
        if match["fenced"]:
            return f"\\[\n{match['formula']}\\]"
        if match["math"]:
            return re.sub(r"<!--[^\n]*?-->", _in_formula, re.sub(r"(?m)^>", " ", match[0]))
        if match["next"]:
            return ("" if opened == "proof" else closing()) + match[0]
        if match["kind"]:
            return closing(match["kind"].lower())
        if match["heading"] or match["end"]:
            return closing() + ("" if match["end"] else r"\subsection{}" if match[0][:3] == "###" else r"\section{}")
        if (match["comment"] or "").strip().startswith("symbounds") and not lines:
            is_last = not match.string[match.end() : match.end() + 80].partition("\n")[0].strip()
            return f"%{match['comment']}" if is_last else ""
        return r"\item " if match["item"] else "\\" + match[0] if match["special"] else lines

    return _PART.sub(respelled, text)
