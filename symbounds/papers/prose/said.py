"""What one sentence has said."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from symbounds.papers.formulas.chains import Chain, Phrase
from symbounds.papers.formulas.facts import Fact


def words_of(phrases: Iterable[Phrase]) -> str:
    """With a $ for each formula."""
    return " ".join(phrase if isinstance(phrase, str) else "$" for phrase in phrases)


@dataclass
class Said:
    """A fact, with the mood in which it was said. Only a ``firm`` one may be assumed."""

    fact: Fact
    mood: str
    claims_before: int
    is_trailing: bool
    is_firm: bool = True


@dataclass
class Sentence:
    """``claims`` are in order. ``assumed`` are the displays that state a condition, and so are no steps."""

    words: str
    claims: list[Chain] = field(default_factory=list)
    assumed: list[Chain] = field(default_factory=list)
    said: list[Said] = field(default_factory=list)
    introduced: list[tuple[str, str, int]] = field(default_factory=list)  # name, mood, and claims before it
    defining: set[Chain] = field(default_factory=set)  # the claims whose first sign makes a definition
    hedge: str = ""
    lasting_hedge: str = ""
    cites: bool = False
