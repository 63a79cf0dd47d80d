"""Words that keep a condition from being assumed, or a claim from being taken at its face."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto

from symbounds.papers.formulas.chains import Chain, Phrase
from symbounds.papers.formulas.facts import Fact, doubt
from symbounds.papers.formulas.groups import spell
from symbounds.papers.prose.paraphrases import FULL_SUPPORT
from symbounds.papers.prose.said import Said, Sentence
from symbounds.papers.prose.wording import (
    CITING,
    COMMENTING,
    CONTINUOUS,
    COURTESIES,
    DISMISSING,
    DISOWNING,
    EXEMPLIFYING,
    HEDGES,
    LASTING_HEDGES,
    NEGATING,
    PARTIAL,
)
from symbounds.papers.source.tokens import Token

_CONDITIONALS = ("if", "when", "whenever", "unless", "provided", "provided that", "as long as")


class Stance(Enum):
    MEANT = auto()
    MENTIONED = auto()  # it is not assumed, but a counterexample should meet it
    DISMISSED = auto()  # what follows may be about the opposite case


def stance_of(words: Sequence[str], place: int, last: Stance, mood: str, *, is_trailing: bool) -> Stance:
    """How the formula at this place is meant, should it be a condition. ``last`` is that of the one before it."""
    before = " ".join(words[:place]).rpartition("$")[2].strip()
    after, is_followed, _ = " ".join(words[place + 1 :]).partition("$")
    if (mood in ("assume", "if", "for") or "case" in before) and not is_trailing and DISMISSING.search(after):
        return Stance.DISMISSED
    is_example = EXEMPLIFYING.search(before) and not (is_followed and not is_trailing and "(" not in before)
    is_comment = is_trailing and mood != "since" and COMMENTING.search(before)
    is_partial = PARTIAL.match(after.strip()) or (PARTIAL.search(before) and mood in ("assume", "if", "with", "let"))
    is_partial = is_partial or (mood in ("assume", "let") and bool(is_followed) and after.strip() in _CONDITIONALS)
    if is_example or is_comment or is_partial or DISOWNING.search(" ".join(words[:place])):
        return Stance.MENTIONED
    return last if before in ("and", ",", ", and") else Stance.MEANT


def qualify(sentence: Sentence, phrases: Sequence[Phrase], is_known: Callable[[str], bool]) -> None:
    """What only the whole sentence shows."""
    words = sentence.words
    sentence.hedge = hedge[0] if (hedge := HEDGES.search(COURTESIES.sub("", words))) else ""
    if any(re.search(r"\\pmod|\{mod\}", str(each)) for each in phrases):
        sentence.hedge = "mod"
    sentence.lasting_hedge = hedge[0] if (hedge := LASTING_HEDGES.search(words)) else ""
    is_stated = {said.fact.kind for said in sentence.said if said.is_firm} == {"relation"} and not sentence.claims
    if is_stated and re.fullmatch(r"by symmetry|without loss|w\.?l\.?o\.?g", sentence.lasting_hedge):
        sentence.lasting_hedge = ""
    sentence.cites = bool(CITING.search(words))
    is_unread = not any(said.fact.kind == "independent" or "independen" in said.fact.text for said in sentence.said)
    if is_unread and re.search(r"\bindependen(?:ce|t(?:ly)?\b(?! of))", words):
        fact = Fact("independent", Token(""), text="the independence that the text speaks of was not used")
        sentence.said.append(Said(fact, "let", 0, is_trailing=False, is_firm=False))
    if CONTINUOUS.search(" ".join(each if isinstance(each, str) else f"${each}$" for each in phrases)):
        laws = [said for said in sentence.said if said.fact.kind in ("random", "distribution")]
        for said in laws:
            fact = Fact("continuous", said.fact.place, said.fact.left)
            sentence.said.append(Said(fact, said.mood, said.claims_before, said.is_trailing))
    _note_support(sentence, phrases)
    if re.search(r"\$ (?:, )?and (?:also )?(?:for|when|if) (?:all )?\$[^$]*$", words):
        _unite_cases(sentence)
    _blank_branches(sentence, is_known)


def _note_support(sentence: Sentence, phrases: Sequence[Phrase]) -> None:
    """Full support is said of the symbol before it, or else of the distributions that were last brought in."""
    if FULL_SUPPORT not in phrases or NEGATING.search(sentence.words):
        return
    earlier = [each for each in phrases[: phrases.index(FULL_SUPPORT)] if isinstance(each, Chain) and each.items]
    laws = [said for said in sentence.said if said.fact.kind == "distribution" and not said.claims_before]
    named = [said for said in laws if earlier and spell(said.fact.left) == spell(earlier[-1].items)]
    last = [said for said in laws if said.fact.place == laws[-1].fact.place]
    is_named = re.search(rf"(?:where|and|that|if) \$ , {FULL_SUPPORT}", sentence.words)
    supported = named if is_named else last
    sentence.said += [replace(said, fact=replace(said.fact, kind="supported")) for said in supported]
    if not supported and earlier:
        why = doubt(Token(""), earlier[-1].items, "its full support was not used")
        sentence.said.append(Said(why, "let", 0, is_trailing=False))


def _blank_branches(sentence: Sentence, is_known: Callable[[str], bool]) -> None:
    """What is defined one way in one case, and another in the next, is an unknown quantity."""
    has_rest = re.search(r"\$.*\b(?:otherwise|else|elsewhere)\b", sentence.words)
    is_case = re.match(r"(?:if|when|otherwise|else|suppose instead)\b", sentence.words)
    definitions = [said for said in sentence.said if said.fact.kind == "definition"]
    subjects = [said.fact.subject for said in definitions]
    has_cases = len(re.findall(r"\$ (?:if|when) ", sentence.words)) > 1
    for said, subject in zip(definitions, subjects, strict=True):
        is_one_of_several = has_cases or subjects.count(subject) > 1
        if is_one_of_several or (not sentence.claims and (has_rest or (is_case and is_known(subject)))):
            said.fact = replace(said.fact, right=())


def opposite(fact: Fact) -> Fact:
    signs = {"<": r"\ge", r"\le": ">", "=": r"\ne", r"\ne": "=", r"\ge": "<", ">": r"\le"}
    return replace(fact, sign=signs[fact.sign])


def _unite_cases(sentence: Sentence) -> None:
    """In "… for x < 0 and for x > 1", neither is the whole condition."""
    last = [said for said in sentence.said if said.claims_before == len(sentence.claims) > 0]
    cases = [said for said in last if said.fact.kind == "relation" and said.mood in ("for", "if", "each")]
    for said in cases:
        if any(other.fact.names == said.fact.names and other.is_trailing != said.is_trailing for other in cases):
            said.is_firm = False
