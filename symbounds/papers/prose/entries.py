"""When a fact about a_i is about every entry of a."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from symbounds.papers.formulas.facts import Fact, written
from symbounds.papers.formulas.groups import Group, Items, letters_in, spell


def generalised(
    fact: Fact, others: Sequence[Fact], introduced: Sequence[tuple[str, str, int]], is_known: Callable[[str], bool]
) -> Fact:
    """It is for all i if its sentence gives i a range or leaves it free, and doesn't pick one."""
    indices = _subscripts((*fact.left, *fact.right))
    if fact.kind != "relation" or fact.over or len(indices) != 1:
        return fact
    (index,) = indices
    about = [other for other in others if index in (spell(other.left), spell(other.right))]
    moods = {mood for name, mood, _ in introduced if name == index}
    if moods - {"each"} or any(other.kind == "doubt" for other in about):
        return fact
    bounds = [other.meaning for other in about if other.kind == "relation"]
    lows = [written(low) for _, low, sign, high in bounds if high == index and sign == r"\le"]
    highs = [written(high) for _, low, sign, high in bounds if low == index and sign == r"\le"]
    if len(lows) == len(highs) == 1 and len(bounds) == 2:
        return replace(fact, over=(written(index), lows[0], highs[0]))
    is_free = bool(moods) or (index in "ijt" and not is_known(index))
    return replace(fact, over=(written(index),)) if is_free and not bounds else fact


def _subscripts(items: Items) -> set[str]:
    found: set[str] = set()
    for place, item in enumerate(items):
        if isinstance(item, Group):
            is_subscript = (
                place > 0 and items[place - 1].text == "_" and items[place - 2].text not in (r"\sum", r"\prod")
            )
            found |= letters_in(item.items) if is_subscript else _subscripts(item.items)
    return set() if any(item.text in (r"\sum", r"\prod", r"\max", r"\min") for item in items) else found
