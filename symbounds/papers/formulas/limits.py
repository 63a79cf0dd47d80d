"""Sums and suprema over sets that may be infinite. The kernel knows only finite ones."""

from __future__ import annotations

import re
from collections.abc import Iterable

from symbounds.papers.formulas.conventions import Conventions
from symbounds.papers.formulas.facts import Fact
from symbounds.papers.formulas.groups import Items, letters_in, spell, tokens_in
from symbounds.papers.formulas.nodes import Node, parse

_DIRECTIONS = {r"\sup": 1, r"\inf": -1}
_BINDERS = frozenset([*_DIRECTIONS, r"\max", r"\min"])
_ENDLESS = re.compile(r"\\infty|\\mathb[bf]\{[NZQR]\}|\\in\\[NZ]\b|\\dots\\\}|^[^<]*(?:>|\\ge)[^>]*$")


def is_series(lower: Items, conventions: Conventions) -> bool:
    """A series may diverge, or change its value when it is rearranged, so it is an unknown quantity."""
    return bool(_ENDLESS.search(spell(lower))) or not conventions.infinite.isdisjoint(letters_in(lower[1:]))


def is_supremum(node: Node) -> bool:
    return node.op == "binder" and node.items[0].text in _DIRECTIONS


def passes_to_limits(link: Fact, facts: Iterable[Fact]) -> bool:
    """Whether the step holds for its suprema and infima, if it holds for maxima and minima over all finite sets.

    That is so if it is not strict, nothing is assumed or defined by a supremum, and each side moves one way as the sets
    grow. The sides then have their limits in the extended reals, and no ∞ − ∞ arises.
    """
    if link.sign not in (r"\le", "=", r"\ge") or not _has_supremum((*link.left, *link.right)):
        return False
    if any(_has_supremum((*fact.left, *fact.right)) for fact in facts if fact.kind in ("relation", "definition")):
        return False
    sides = (_directions(parse(side)) for side in (link.left, link.right))
    return all(found is not None and (len(found) < 2 or {*found} in ({1}, {-1})) for found in sides)


def _has_supremum(items: Items) -> bool:
    return any(token.text in _DIRECTIONS for token in tokens_in(items))


def _directions(node: Node) -> list[int] | None:
    """For each supremum in a linear form, 1 if it makes that grow, -1 if fall, or 0 if that depends on a factor."""
    if not _has_supremum(node.items):
        return []
    if is_supremum(node):
        is_nested = any(token.text in _BINDERS for token in tokens_in(node.items[1:]))
        return None if is_nested else [_DIRECTIONS[node.items[0].text]]
    inner = [arg for arg in node.args if _has_supremum(arg.items)]
    is_scaled = node.op in ("mul", "div") and len(inner) == 1 and (node.op == "mul" or inner[0] is node.args[0])
    if not is_scaled and node.op not in ("add", "neg", "bracket"):
        return None
    is_unsigned = is_scaled and any(arg.letters or "-" in arg.spelling for arg in node.args if arg not in inner)
    sign = -1 if node.op == "neg" else 0 if is_unsigned else 1
    directions = []
    for found in map(_directions, inner):
        if found is None:
            return None
        directions += [sign * each for each in found]
    return directions
