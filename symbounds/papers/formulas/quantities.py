"""The quantities of one step: when two are the same, which are sequences, and what each is called."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from symbounds.syntax.names import GREEK, canonical_name

_PLACEHOLDER = re.compile("⟦([0-9]+)⟧")


@dataclass
class Quantity:
    """A variable of the claim. It is ``exact`` if it is just a symbol of the paper, and else it is unknown."""

    number: int
    latex: str
    letters: frozenset[str]
    is_exact: bool
    indices: int = 0
    name: str = ""
    symbol: str = ""  # the paper's name for it, as facts have it

    def __str__(self) -> str:
        return f"⟦{self.number}⟧"


class Quantities:
    """Text holds placeholders until all the quantities are known, so that no name is taken twice."""

    def __init__(self) -> None:
        self.by_key: dict[str, Quantity] = {}
        self.all: list[Quantity] = []

    def get(self, key: str, latex: str, letters: frozenset[str], *, exact: bool, indices: int = 0) -> Quantity:
        if key not in self.by_key:
            self.by_key[key] = Quantity(len(self.all), latex, letters, exact, indices)
            self.all.append(self.by_key[key])
        return self.by_key[key]

    def within(self, *texts: str) -> list[Quantity]:
        return [self.all[int(number)] for number in dict.fromkeys(_PLACEHOLDER.findall(" ".join(texts)))]

    def christen(self, quantities: list[Quantity]) -> None:
        """The reader takes a_1 for an entry if a is a sequence, and a_i for one if i is an index."""
        taken = {"e", "pi", "E", "H", "I", "d"} if any(each.indices for each in quantities) else {"e", "pi"}
        spare = (name for k in count(1) if (name := f"u{k}") not in taken)
        sequences: set[str] = set()
        for quantity in sorted(quantities, key=lambda each: (not each.indices, each.number)):
            name = _plain_name(quantity.latex.partition("_")[0] if quantity.indices > 0 else quantity.latex)
            if not quantity.is_exact or not name or not sequences.isdisjoint(name.split("_")):
                name = next(spare)
            while name in taken:
                name += "'"
            quantity.name = name
            taken.add(name)
            if quantity.indices:
                sequences.add(name)

    def named(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self.all[int(match[1])].name, text)


def _plain_name(latex: str) -> str:
    latex = re.sub(r"^\\(?:math[a-z]+|operatorname)\{(.)\}", r"\1", latex)
    match = re.fullmatch(
        r"(?:\\(hat|bar|tilde)\{)?(\\?[A-Za-z]+)\}?(?:_\{(?:\\operatorname\{|\\)?([A-Za-z0-9]+)\}+)?(\^\{\*\})?('*)",
        latex,
    )
    if match is None or (len(match[2]) > 1 and match[2][1:] not in GREEK) or match[2] in (r"\Gamma", r"\Phi"):
        return ""
    return "_".join(_present(canonical_name(match[2]), match[1], match[3], match[4] and "star")) + match[5]


def _present(*parts: str | None) -> Iterator[str]:
    return (part for part in parts if part)
