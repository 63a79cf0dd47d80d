"""Divergences as papers name them, and the definitions of theirs that are also ours."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from symbounds.papers.formulas.facts import Fact, is_symbol
from symbounds.papers.formulas.groups import Items, spell, split_at
from symbounds.papers.formulas.nodes import Node, readable

DIVERGENCES = {
    "KL": r"(?:[Dd]_)?KL|D_kl|D",
    "TV": r"(?:(?:[Dd]|delta)_)?(?:TV|tv)",
    "chi2": r"chi\^2",
    "Dmax": r"D_(?:infty|max)",
}
# Here ① and ② are the arguments, or their entries, and Σ is over the alphabet.
_USUAL = {
    "TV": r"\\frac\{1\}\{2\}(?:Σ\\lvert①-②\\rvert|\\lVert①-②\\rVert_\{1\})|∨(?:①-②|\(①-②\)|\\lvert①-②\\rvert)",
    "KL": r"Σ①\\log\(?(?:\\frac\{①\}\{②\}|(?<=\()①/②)\)?",
    "chi^2": r"Σ\\frac\{\(①-②\)\^\{2\}\}\{②\}",
    "H": r"-Σ①\\log①|Σ①\\log\(?(?:\\frac\{1\}\{①\}|(?<=\()1/①)\)?",
}


def plain_name(head: Node) -> str:
    return re.sub(r"\\(?:operatorname|mathbb|mathcal)|[\\{}]", "", head.spelling)


def arguments_of(operand: Items) -> list[Items]:
    return [part for part in split_at(operand, ",", r"\|", "|", r"\mid", ";") if part]


def is_divergence(name: str) -> bool:
    return name != "D" and any(re.fullmatch(pattern, name) for pattern in DIVERGENCES.values())


def compared(side: Items) -> Iterator[Items]:
    """The symbols that a divergence is taken of, which must be distributions."""
    node = readable(side)
    for call in node.parts() if node else ():
        pair = arguments_of(call.lower) if call.op == "apply" and is_divergence(plain_name(call.args[0])) else []
        yield from (each for each in pair if len(pair) == 2 and is_symbol(each))


@lru_cache(maxsize=256)
def usual_name(definition: Fact, base: str) -> str:
    """Our name for what this defines, if it does so in a usual way. Ours has the convention that 0 log 0 = 0."""
    body = spell(definition.right).replace(r"\ln", r"\log" if base == "e" else r"\ln")
    opening = re.search(
        r"\\(sum|sup|max)_\{(\\?[A-Za-z]+)(?:[ =]?(?:\\in|\\subset|1)(?:[^{}]|\{[^{}]*\})*)?\}(?:\^\{\w\})?", body
    )
    index = re.escape(opening[2]) if opening else ""
    body = body.replace(opening[0], "Σ" if opening[1] == "sum" else "∨") if opening else body
    is_of_events = opening is not None and opening[1] != "sum"
    if is_of_events and not re.fullmatch(r"[A-Z]", index):
        return ""
    for mark, parameter in zip("①②", (definition.head and definition.head[1]) or [], strict=False):
        entry = rf"(?:\({index}\)|_\{{{index}\}})" if index else ""
        body = re.sub(rf" ?(?<![A-Za-z]){re.escape(spell(parameter))}{entry}", mark, body)
    return next((name for name, pattern in _USUAL.items() if re.fullmatch(pattern, body)), "")
