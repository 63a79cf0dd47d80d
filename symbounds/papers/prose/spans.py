"""How long a condition lasts, by the words that brought it in."""

from __future__ import annotations

import re
from collections.abc import Callable

from symbounds.papers.formulas.facts import Fact
from symbounds.papers.prose.knowledge import Held, Span
from symbounds.papers.prose.said import Said, Sentence
from symbounds.papers.prose.wording import ADDING, CONCLUDING, REPLACING

_STANDING = re.compile(
    r"throughout|hereafter|henceforth|from now on|in what follows|(?:this|the) (?:paper|note|work)\b"
    r"|once and for all|here and below"
)
_INSTANCE = re.compile(r"\b(?:taking|plugging|substituting|setting|choosing) \$ (?:and \$ )?in")
_CASES = ("assume", "if", "for")


def is_standing(sentence: Sentence) -> bool:
    return bool(_STANDING.search(sentence.words))


def is_for_section(sentence: Sentence) -> bool:
    return bool(re.search(r"\b(?:this|of the) (?:sub)?(?:section|chapter|appendix)\b", sentence.words))


def span_of(said: Said, sentence: Sentence, scope: str, is_known: Callable[[str], bool]) -> Span:
    """``scope`` is the kind of environment in which it is said."""
    fact, mood = said.fact, said.mood
    is_statement = scope in ("theorem", "assumption")
    if scope == "text" and not sentence.claims and (is_standing(sentence) or is_for_section(sentence)):
        return Span.PAPER
    if fact.is_tacit:
        return Span.SCOPE
    if fact.kind == "doubt" and not fact.letters and not is_statement:
        return Span.PARAGRAPH if mood == "if" or scope == "text" else Span.SCOPE
    if fact.kind in ("definition", "own") and mood in ("define", "where", "let"):
        is_setting = mood != "define" and fact.place.text == "=" and not (fact.head and fact.head[1])
        return Span.SCOPE if is_setting and scope != "definition" else Span.PAPER
    if mood in ("let", "define", "where") or fact.kind not in ("relation", "definition"):
        return Span.SCOPE
    if mood == "choose":
        if _INSTANCE.search(sentence.words):
            return Span.SENTENCE
        is_new = not any(map(is_known, [fact.subject] if fact.kind == "definition" else fact.bounded or fact.names))
        return Span.SCOPE if is_statement or (is_new and (scope != "text" or not sentence.claims)) else Span.PARAGRAPH
    if mood == "assume":
        return Span.SCOPE if is_statement else Span.PARAGRAPH
    is_concluded = sentence.claims or CONCLUDING.search(sentence.words)
    if mood == "claim" and not is_concluded and not any(map(is_known, fact.bounded)):  # "The rate q is positive."
        return Span.SCOPE
    if mood == "if" and scope == "theorem" and not said.claims_before and not any(map(is_known, fact.names)):
        return Span.PARAGRAPH  # nothing else gives these symbols a range
    if said.claims_before or mood not in ("each", "for"):
        return Span.SENTENCE
    if mood == "each":
        return Span.SCOPE if is_statement else Span.PARAGRAPH
    return Span.PARAGRAPH if is_statement else Span.SENTENCE


def has_ended(held: Held, sentence: Sentence, count: int, depth: int, case: Fact | None) -> bool:
    """Whether a fact gives way, when the sentence comes to the claim that has ``count`` others before it.

    If there was a ``case`` before, then "instead" sets only that aside.
    """
    fact = held.fact
    here = [said for said in sentence.said if said.claims_before - said.is_trailing == count]
    cases = [said for said in here if said.mood in _CASES and said.fact.kind == "relation"]
    is_rival = any(said.fact.names == fact.names for said in cases) and not ADDING.search(sentence.words)
    if own := next((said for said in sentence.said if said.fact is fact), None):
        is_other_case = is_rival or bool(re.search(r"\b(?:otherwise|else|general|if not)\b", sentence.words))
        return (own.is_trailing and held.span < Span.SCOPE) or (
            own.mood in _CASES and own.mood != "assume" and is_other_case
        )
    if fact.kind != "relation" or not is_rival:
        return False
    if held.depth < depth:  # a theorem's "for x < 1" is not about the x of the text around it
        return held.depth == 0 and held.span < Span.PAPER and any(said.mood == "for" for said in cases)
    return held.span == Span.PARAGRAPH or (bool(REPLACING.search(sentence.words)) and (case is None or case is fact))


def only_capped(news: list[Said]) -> set[str]:
    """The x of "for all x ≤ 1", whose earlier lower bound may still be meant."""
    facts = [said.fact for said in news if said.mood == "each"]
    capped = {fact.meaning[1] for fact in facts if fact.kind == "relation" and fact.meaning[2] in ("<", r"\le")}
    return {name for name in capped if sum(name in fact.names for fact in facts) == 1}


def is_superseded(held: Held, news: list[Said], *, wholly: bool) -> bool:
    """An earlier case's bound on a symbol says nothing, once a new case bounds it on the same side, or ``wholly``."""
    old = held.fact
    if held.is_firm or held.span >= Span.SCOPE or old.kind != "relation":
        return False
    cases = [said.fact for said in news if said.mood in _CASES and said.fact.kind == "relation"]
    return any(
        new.names == old.names and (wholly or new.meaning[k] == old.meaning[k] in old.names)
        for new in cases
        for k in (1, 3)
    )
