"""What goes without saying of a symbol, by the words around it: the β of "β-smooth" is positive."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symbounds.papers.formulas.chains import Chain, Phrase
from symbounds.papers.formulas.facts import Fact, is_symbol, subjects_of, written
from symbounds.papers.formulas.groups import Group, split_at
from symbounds.papers.prose.wording import DEPENDING
from symbounds.papers.source.tokens import Token

_POSITIVE = re.compile(r"-(?:smooth|lipschitz|strongly|differential|dp|private|zcdp|sub-?gaussian|cover|net)")
_DRAWN = re.compile(r"(?:uniformly|randomly|at random)\b")


def implied(phrases: Sequence[Phrase], words: Sequence[str], place: int, token: Token) -> Iterator[Fact]:
    """Of the formula at this place, which has no sign. None of its relations is to be assumed outright."""
    chain = phrases[place]
    assert isinstance(chain, Chain)
    side, after = chain.sides[0], " ".join(words[place + 1 :]).partition("$")[0]
    if is_symbol(side) and _POSITIVE.match(after):
        yield Fact("relation", token, side, ">", written("0"), is_convention=True, is_tacit=True)
    if is_symbol(side) and after.startswith("-strongly"):
        smooth = (each for each, word in zip(phrases, words[1:], strict=False) if word.startswith("-smooth"))
        yield from (Fact("relation", token, side, r"\le", each.items) for each in smooth if isinstance(each, Chain))
    pair = split_at(side[0].items, ",") if len(side) == 1 and isinstance(side[0], Group) else []
    if len(pair) == 2 and is_symbol(pair[0]) and re.match(r"-(?:rdp|r\S*nyi)", after):
        yield Fact("relation", token, pair[0], ">", written("1"))
    if len(pair) == 2 and is_symbol(pair[1]) and re.match(r"-(?:dp|differential)", after):
        yield Fact("relation", token, pair[1], "<", written("1"))
    is_drawn = words[place - 2 : place - 1] == ["random"] or _DRAWN.match(after)
    if is_drawn or (after.startswith(("be ", "is ", "are ", "denote")) and DEPENDING.search(after)):
        yield from (Fact("chance", token, symbol) for symbol, _ in subjects_of(chain))
