"""The part of reading a sentence that finds what its words say of the symbols beside them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from symbounds.papers.formulas.chains import Chain, Phrase
from symbounds.papers.formulas.facts import (
    Fact,
    doubt,
    facts_of,
    head_of,
    is_symbol,
    name_of,
    subjects_of,
    written,
)
from symbounds.papers.formulas.groups import Group, letters_in, spell
from symbounds.papers.prose.descriptions import Subject, describe, is_mere_name, is_plain, is_plural, is_restricting
from symbounds.papers.prose.implied import implied
from symbounds.papers.prose.qualms import Stance, opposite
from symbounds.papers.prose.said import Said, Sentence
from symbounds.papers.prose.scopes import Scope
from symbounds.papers.prose.wording import (
    ASSUMING,
    CHANCE,
    COUNTED,
    FILLERS,
    HEDGES,
    INTEGER_LETTERS,
    INTRODUCING,
    MERE_MENTION,
    MOOD,
    NOUNS,
    OWN_NOUNS,
    PLACING,
    PREDICATES,
    QUALITIES,
    SHAPES_OF_GRAPHS,
)
from symbounds.papers.source.pieces import REFERENCE
from symbounds.papers.source.tokens import Token


class SymbolReader:
    def __init__(
        self, phrases: Sequence[Phrase], is_known: Callable[[str], bool], mood: str, scope: Scope | None
    ) -> None:
        self.is_in_theorem = scope is not None and scope.kind == "theorem"
        self.opens_theorem = (
            scope is not None and self.is_in_theorem and not scope.steps
        )  # nothing has been claimed in it yet
        self.phrases, self.is_known, self.mood, self.plain_mood = phrases, is_known, mood, mood
        self.words = [phrase if isinstance(phrase, str) else "$" for phrase in phrases]
        self.sentence = Sentence(" ".join(self.words))
        self.gap: list[str] = []  # the words since the last formula or change of mood
        self.group: list[list[Subject]] = []  # the symbols of the formulas just listed
        self.shared: list[str] = []  # the words before the first of those
        self.was_bare = True  # the last of them, with no range in its formula
        self.is_fresh, self.is_trailing, self.is_continued = True, False, False
        self.last_chain = max(
            (k for k, phrase in enumerate(phrases) if isinstance(phrase, Chain) and phrase.signs), default=0
        )
        self.token = Token("")
        self.stance = Stance.MEANT
        self.is_telling = False  # as "The rate q is positive" does
        if self.words[:1] in (["every"], ["each"], ["any"], ["all"]):
            self.mood = "each"

    def loose_words(self) -> None:
        """As in "with mean zero", which says something of the symbols before it."""
        words = [word for word in self.gap if word.isalpha()]
        is_predicate = (
            self.mood in ("let", "assume", "each") and not self.is_fresh and self.gap[:1] == words[:1] != ["and"]
        )
        is_afterthought = re.search(
            r"(?:and|,) (?:an? )?(?:small|large|even|odd|prime)(?: number| integer)?(?: ,)?$", " ".join(self.gap)
        )
        is_unread = self.is_continued and self.is_fresh and not is_plain(words)
        if is_unread or is_afterthought or (is_predicate and is_restricting(words[:1])):
            for symbol, _ in (subject for subjects in self.group for subject in subjects):
                self.say(
                    doubt(self.token, symbol, f'"{" ".join(words)}", said of ${spell(symbol)}$, was not understood')
                )
        elif self.is_fresh and not is_plain(words) and self.mood in ("assume", "if") and self.words.count("$") < 2:
            self.say(doubt(self.token, (), f'the condition "{" ".join(words)}" was not understood'))

    def say(self, fact: Fact, *, firm: bool = True) -> None:
        if fact.is_convention or self.mood == "exists":
            firm = fact.kind == "doubt"
        if self.stance != Stance.MEANT and fact.kind in ("relation", "definition", "integer"):
            firm = False
            fact = opposite(fact) if self.stance == Stance.DISMISSED and fact.kind == "relation" else fact
        self.sentence.said.append(Said(fact, self.mood, len(self.sentence.claims), self.is_trailing, firm))

    def mention(self, chain: Chain, place: int) -> int:
        side, before = chain.sides[0], self.words[place - 1] if place else ""
        subjects = subjects_of(chain)
        are_new = bool(subjects) and not any(self.is_known(name_of(symbol)) for symbol, _ in subjects)
        if self.mood == "claim" and before in NOUNS and are_new and not self.sentence.claims:
            self.mood = "where"  # as in "We observe real numbers x and y"
        is_told = are_new and self.words[place + 1 : place + 2] in (["is"], ["are"]) and self.mood == "claim"
        is_told = is_told and not HEDGES.search(self.sentence.words)
        self.is_telling = (is_told or (self.is_telling and before == "in")) and not self.sentence.claims
        if self.mood not in ASSUMING and self.stance == Stance.MEANT and not self.is_telling:
            self.stance = Stance.MENTIONED
        if (
            self.group
            and (self.mood in ASSUMING or before == "in" or PLACING.search(" ".join(self.words[:place])))
            and self.completes(chain, place)
        ):
            self.gap, self.is_fresh = [], False
            return place + 1
        if spell(side) in ("e", r"\pi") and OWN_NOUNS.fullmatch(before):
            self.say(Fact("own", self.token, side))
        if subjects and self.words[max(place - 2, 0) : place] in (["choice", "of"], ["definition", "of"]):
            self.say(replace(doubt(self.token, side, f"how ${spell(side)}$ was chosen is not plain"), sign=":="))
        if not subjects and (head := head_of(side)) is not None and self.mood in ("let", "define", "where"):
            self.say(Fact("own", self.token, head[0].items, text=self.sentence.words))
        is_described = self.words[place + 1 : place + 2] in (["is"], ["are"], ["be"])
        for fact in implied(self.phrases, self.words, place, self.token):
            self.say(fact, firm=fact.kind == "chance")
        if self.words[place + 1 :] and self.words[place + 1].startswith("-"):  # as in ε-private
            subjects = []
        if subjects and ((self.mood in (*ASSUMING, "exists") and before not in MERE_MENTION) or is_described):
            return self.described(subjects, place, is_bare=True)
        following = self.words[place + 1] if self.words[place + 1 :] else ""
        if self.group and not self.gap and self.mood in ASSUMING:  # their description goes on with this formula
            for symbol, _ in self.group[-1]:
                self.say(
                    doubt(self.token, symbol, f"how ${spell(symbol)}$ relates to ${spell(side)}$ was not understood")
                )
        is_qualified = PREDICATES.fullmatch(following) or QUALITIES.fullmatch(before) or self.mood in ("assume", "if")
        is_of_graph = not is_symbol(side) and SHAPES_OF_GRAPHS.match(" ".join(self.words[place + 1 : place + 4]))
        rest = " ".join(self.words[place + 1 :]).partition(",")[0].split()
        is_named = rest[:2] in (["is", "the"], ["are", "the"]) and is_mere_name(rest[2:]) and self.mood != "if"
        if letters_in(side) and is_qualified and not following.startswith("-") and not is_of_graph and not is_named:
            self.say(doubt(self.token, side, f"what is said of ${spell(side)}$ was not understood"))
        self.gap.append("$")
        return place + 1

    def completes(self, chain: Chain, place: int) -> bool:
        """Read the end of "numbers in [0, 1]", "distributions on X" or "with mean μ"."""
        side, subjects = chain.sides[0], [subject for subjects in self.group for subject in subjects]
        before, following = self.words[place - 1], self.words[place + 1 : place + 2]
        is_placed = PLACING.search(" ".join(self.words[:place])) and "respectively" not in self.words
        is_interval = isinstance(side[0], Group) or side[0].text.startswith(r"\mathbb")
        kinds = {said.fact.kind for said in self.sentence.said if subjects and said.fact.left == subjects[-1][0]}
        if is_placed and "distribution" in kinds:
            if "size" in self.words[place - 1 : place] or following in (
                ["points"],
                ["elements"],
                ["symbols"],
                ["letters"],
            ):
                side = (Group("[", side, "]"),)
            for said in self.sentence.said:
                said.fact = replace(said.fact, right=side) if said.fact.kind == "distribution" else said.fact
        elif (
            (before == "in" or (before == "on" and "random" in kinds))
            and is_interval
            and "or" not in self.words[:place]
            and not kinds & {"function", "distribution"}
        ):
            for symbol, over in subjects:
                for fact in facts_of(Chain([symbol, side], [self.token.respelled(r"\in")], is_display=False)):
                    self.say(replace(fact, over=over))
                    if chain.is_vague and fact.kind == "relation":
                        self.say(replace(fact, over=over, sign="<", is_convention=True))
        elif before in ("mean", "expectation", "variance") and "random" in kinds and is_plain(self.gap[:-1]):
            operator = written(r"\operatorname{Var}" if before == "variance" else r"\mathbb{E}")
            for symbol, over in subjects:
                self.say(Fact("relation", self.token, (*operator, Group("[", symbol, "]")), "=", side, over=over))
        else:
            return False
        return True

    def described(self, subjects: list[Subject], place: int, *, is_bare: bool) -> int:
        sentence, stop = self.sentence, self.description_end(place + 1)
        after, before = self.words[place + 1 : stop], [word for word in self.gap if word not in (",", "and", "(", ")")]
        is_left_over = self.gap[1:2] == ["and"] and COUNTED.fullmatch(self.gap[0])  # "m ≥ 1 hypotheses and α"
        before = [word for word in before[bool(is_left_over) or before[:2] == ["that", "the"] :] if word not in FILLERS]
        if self.is_continued and self.is_fresh and before:
            self.loose_words()
        is_listed = bool(self.group) and not before and not self.is_fresh and not is_left_over
        if not is_listed and not (self.is_continued and not before):
            self.group, self.shared = [], before
        if self.mood in INTRODUCING and not self.is_continued:
            sentence.introduced += [
                (name_of(symbol), self.mood, len(sentence.claims) - self.is_trailing) for symbol, _ in subjects
            ]
        firm = self.mood != "claim" or is_bare
        is_named = not is_bare and self.words[stop : stop + 1] not in (["$"], [REFERENCE])
        for fact in describe(
            subjects, before, self.token, before=True, is_named=not is_bare or before[:1] in (["the"], ["a"], ["an"])
        ):
            self.say(fact)
        if is_listed and any(word.endswith("s") or word in ("positive", "nonnegative", "real") for word in self.shared):
            self.share(subjects, self.shared, is_bare=is_bare, before=True)
        earlier = [subject for group in self.group for subject in group] if is_listed and is_plural(after) else []
        if earlier and after and is_bare and len(subjects) == 1:
            subjects, earlier, self.group = [*earlier, *subjects], [], []
        if firm:
            for fact in describe(subjects, after, self.token, is_named=is_named):
                self.say(fact)
            self.share(earlier, after, is_bare=False)
        for symbol, over in subjects:
            if not is_bare and COUNTED.fullmatch("".join(self.words[place + 1 : place + 2])):
                self.say(Fact("integer", self.token, symbol))
            if self.mood == "exists":
                self.say(doubt(self.token, symbol, f"${spell(symbol)}$ is only said to exist"))
            if CHANCE.search(" ".join([*before, *after])) and "number" not in after and "size" not in after:
                self.say(Fact("chance", self.token, symbol))
            if over[2:] and len(over[2]) == 1 and letters_in(over[2]):
                self.say(Fact("list", self.token, symbol, over=over))
                self.say(Fact("integer", self.token, over[2]))
                self.say(Fact("relation", self.token, over[2], r"\ge", over[1]))
        if is_bare and not self.was_bare:  # "in (0, 1)" after "x > 0 and y" is not about x
            self.group = []
        self.group.append(subjects)
        self.was_bare = is_bare
        self.gap, self.is_fresh = [], False
        return stop

    def share(self, subjects: list[Subject], words: list[str], *, is_bare: bool, before: bool = False) -> None:
        """In "integers n > 0 and x > 0", x may not be meant."""
        for fact in describe(subjects, words, self.token, before=before, is_named=before and words[:1] == ["the"]):
            self.say(fact, firm=is_bare or fact.kind in ("real", "doubt") or spell(fact.left[:1]) in INTEGER_LETTERS)

    def description_end(self, start: int) -> int:
        words = self.words
        if not (
            words[start : start + 1] in (["be"], ["is"], ["are"], ["denote"], ["denotes"])
            or (words[start:] and words[start] not in (",", "and") and is_plain(words[start : start + 1]))
        ):
            return start
        stop = start + 1
        while stop < len(words) and words[stop] not in ("$", ";", ":", "(", ".", REFERENCE):
            mood = MOOD.match(" ".join(words[stop : stop + 5]) + " ")
            goes_on = (
                words[stop] in ("and", ",")
                and words[stop + 1 : stop + 2] != ["$"]
                and is_plain(words[stop + 1 : stop + 2])
                and words[stop + 1 : stop + 2] not in (["a"], ["an"], ["the"])
            )
            if (mood and mood[0] not in ("set", "given", "taking", "from")) or (
                words[stop] in ("and", ",") and not goes_on
            ):
                break
            stop += 1
        return stop
