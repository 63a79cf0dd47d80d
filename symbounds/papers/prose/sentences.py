"""One sentence: which of its formulas are claimed, which are assumed, and which claims each assumption is for."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from symbounds.papers.formulas.chains import DEFINING, STEPS, Chain, Phrase
from symbounds.papers.formulas.facts import (
    Fact,
    definition_fact,
    doubt,
    facts_of,
    head_of,
    is_range,
    is_symbol,
    markov_facts,
    name_of,
    subjects_of,
    written,
)
from symbounds.papers.formulas.groups import Group, letters_in, spell, tokens_in
from symbounds.papers.prose.descriptions import Subject, describe, is_plain, is_plural, is_restricting
from symbounds.papers.prose.entries import generalised
from symbounds.papers.prose.implied import implied
from symbounds.papers.prose.paraphrases import paraphrased
from symbounds.papers.prose.qualms import Stance, opposite, qualify, stance_of
from symbounds.papers.prose.said import Said, Sentence
from symbounds.papers.prose.wording import (
    ASSERTING,
    ASSUMING,
    BEFORE_ASSUMED_DISPLAY,
    CHANCE,
    FILLERS,
    INTEGER_LETTERS,
    INTRODUCING,
    MERE_MENTION,
    MOOD,
    NEGATING,
    NEW_CLAUSE,
    NOUNS,
    OPENING,
    OWN_NOUNS,
    PLACING,
    PREDICATES,
    QUALITIES,
    SHAPES_OF_GRAPHS,
)
from symbounds.papers.source.pieces import REFERENCE
from symbounds.papers.source.tokens import Token


def read_sentence(
    phrases: Sequence[Phrase], is_known: Callable[[str], bool], mood: str = "claim", *, opens_theorem: bool = False
) -> Sentence:
    """``is_known`` says whether a name has a meaning already, and ``mood`` is that at the start."""
    return _Reader(paraphrased(phrases), is_known, mood, opens_theorem).read()


class _Reader:
    def __init__(
        self, phrases: Sequence[Phrase], is_known: Callable[[str], bool], mood: str, opens_theorem: bool
    ) -> None:
        self.opens_theorem = opens_theorem  # nothing has been claimed in it yet
        self.phrases, self.is_known, self.mood, self.plain_mood = phrases, is_known, mood, mood
        self.words = [phrase if isinstance(phrase, str) else "$" for phrase in phrases]
        self.sentence = Sentence(" ".join(self.words))
        self.gap: list[str] = []  # the words since the last formula or change of mood
        self.group: list[list[Subject]] = []  # the symbols of the formulas just listed
        self.shared: list[str] = []  # the words before the first of those
        self.is_fresh, self.is_trailing, self.is_continued = True, False, False
        self.last_chain = max(
            (k for k, phrase in enumerate(phrases) if isinstance(phrase, Chain) and phrase.signs), default=0
        )
        self.token = Token("")
        self.stance = Stance.MEANT
        if self.words[:1] in (["every"], ["each"], ["any"], ["all"]):
            self.mood = "each"

    def read(self) -> Sentence:
        place, sentence = 0, self.sentence
        while place < len(self.phrases):
            phrase = self.phrases[place]
            if isinstance(phrase, Chain):
                place = self.formula(phrase, place)
            elif not self.is_noun(place) and (mood := MOOD.match(" ".join(self.words[place : place + 5]) + " ")):
                self.change_mood((mood.lastgroup or "")[:-1], mood[0])
                place += len(mood[0].split())
            else:
                self.gap.append(phrase)
                self.is_trailing &= not (phrase in NEW_CLAUSE and self.opens_clause(place))
                place += 1
        self.loose_words()
        qualify(sentence, self.phrases, self.is_known)
        for said in sentence.said:
            said.fact = generalised(
                said.fact, [each.fact for each in sentence.said], sentence.introduced, self.is_known
            )
        return sentence

    def is_noun(self, place: int) -> bool:
        return self.words[place] == "set" and bool(PLACING.search(" ".join(self.words[:place])))

    def opens_clause(self, place: int) -> bool:
        """After a claim, "and for x < 0" begins another, while "and y > 0" goes on with its conditions."""
        following = [word for word in self.words[place + 1 : place + 3] if word != ","]
        return self.last_chain > place and (
            self.words[place] != "and" or following[:1] != ["$"] or self.mood == "claim"
        )

    def change_mood(self, mood: str, words: str) -> None:
        self.loose_words()
        is_verb = words in ("satisfies", "satisfy", "obeys", "obey")
        is_main_verb = is_verb and (
            ("," in self.gap and "and" not in self.gap)
            or self.mood in ("each", "for")
            or (words in ("satisfies", "obeys") and self.mood not in ("assume", "if", "where"))
        )
        if words == "for some" and self.mood in ("let", "assume", "if") and not self.sentence.claims:
            mood, self.group, self.is_continued = "let", [], False
        elif mood == "with" and self.mood in (*ASSUMING, "exists") and (not is_main_verb or self.gap[-1:] == ["that"]):
            mood, self.is_continued = self.mood, True
        elif mood == "with":
            mood, self.is_continued = (
                ("where", True) if words in ("with", "satisfying", "subject to") else ("claim", False)
            )
        elif (
            mood == "since"
            and words in ("as", "by")
            and self.mood in ("define", "let", "where", "assume")
            and "," not in self.gap
        ):
            mood = self.mood
        else:
            self.is_continued = False
            self.group = []
        is_new_thought = mood == "claim" and self.mood != "where" and words not in ("holds", "hold", "which")
        if words in NEW_CLAUSE or is_new_thought:
            self.is_trailing = False
        self.mood = self.plain_mood if mood == "claim" and self.plain_mood in ASSUMING else mood
        self.gap, self.is_fresh = [], True

    def loose_words(self) -> None:
        """As in "with mean zero", which says something of the symbols before it."""
        words = [word for word in self.gap if word.isalpha()]
        is_predicate = (
            self.mood in ("let", "assume", "each") and not self.is_fresh and self.gap[:1] == words[:1] != ["and"]
        )
        if (self.is_continued and self.is_fresh and not is_plain(words)) or (
            is_predicate and is_restricting(words[:1])
        ):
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

    def formula(self, chain: Chain, place: int) -> int:
        """Read a formula and the words that describe it, and give the place after them."""
        self.token = next(tokens_in(chain.items), self.token)
        self.stance = stance_of(self.words, place, self.stance, self.mood, is_trailing=self.is_trailing)
        if not chain.signs and chain.is_display:
            pass
        elif not chain.signs:
            return self.mention(chain, place)
        elif self.is_definition(chain) or self.is_apposition(chain, place):
            self.definition(chain)
        elif "markov" in self.words and (chained := markov_facts(chain)) and self.mood in ASSUMING:
            for fact in chained:
                self.say(fact)
        elif chain.signs[0].text == r"\sim" or self.is_condition(chain, place):
            return self.condition(chain, place)
        else:
            self.claim(chain)
        self.gap, self.is_fresh = [], False
        return place + 1

    def claim(self, chain: Chain) -> None:
        if self.mood == "exists":
            self.sentence.introduced += [
                (name_of(symbol), "exists", 0)
                for symbol, _ in subjects_of(chain)
                if self.is_fresh and not self.is_continued
            ]
        self.sentence.claims.append(chain)
        self.group, self.is_trailing, self.stance = [], True, Stance.MEANT
        self.mood = "claim" if self.mood != "since" or chain.is_display else "since"

    def is_definition(self, chain: Chain) -> bool:
        if chain.signs[0].text in DEFINING:
            return self.mood not in ("assume", "if") or len(chain.signs) == 1
        if (
            chain.signs[0].text != "="
            or (head := head_of(chain.sides[0])) is None
            or (r"\dots" in (item.text for item in chain.sides[1]) and "," in spell(chain.sides[1][:2]))
        ):
            return False
        if self.plain_mood == "define" and chain.is_display and self.mood != "if":
            return True
        if self.mood not in ("define", "let", "where", "choose") or ("," in self.gap and chain.is_display):
            return False
        is_new = not self.is_known(name_of(head[0].items))
        return (
            (is_new or not self.gap or self.gap == ["and"])
            and (is_new or not self.is_continued)
            and (is_new or not chain.is_display or self.mood != "define" or "writ" not in self.sentence.words)
        )

    def is_apposition(self, chain: Chain, place: int) -> bool:
        """As in "The entropy h(p) = … satisfies"."""
        head = head_of(chain.sides[0])
        is_new = head is not None and chain.signs[0].text == "=" and not self.is_known(name_of(head[0].items))
        return is_new and "the" in self.gap and self.words[place + 1 : place + 2] in (["satisfies"], ["obeys"], ["is"])

    def definition(self, chain: Chain) -> None:
        self.mood = (
            "define"
            if self.mood in ("claim", "since", "each", "for", "if") or self.plain_mood == "define"
            else self.mood
        )
        self.say(definition_fact(chain, 0))
        if chain.is_display or len(chain.signs) > 1:
            self.sentence.defining.add(chain)
            self.sentence.claims.append(chain)
            self.is_trailing = True
        self.group = []

    def is_condition(self, chain: Chain, place: int) -> bool:
        if self.mood == "claim":
            follows = bool(self.sentence.claims) and set(self.gap) <= {",", "("} and is_range(chain)
            if follows and (chain.is_aside or not chain.is_display) and self.restricts(chain):
                self.mood = "for"
            is_glossed = re.match(
                r"(?:is|denotes) (?:an?|the) |are (?:the |\w+ )?\w+s\b", " ".join(self.words[place + 1 :])
            )
            is_named = bool(is_glossed or (self.gap and self.gap[-1] in NOUNS)) and not self.sentence.claims
            if is_named and is_range(chain) and not chain.is_display and chain.signs[0].text != "=":
                self.mood = "where"
            if self.sets_scene(chain, place):
                self.mood = "each"
            return self.mood != "claim"
        if chain.is_display and not chain.is_aside:
            opening = " ".join(self.words[max(place - 5, 0) : place])
            is_next = bool(self.sentence.assumed) and not self.sentence.claims and set(self.gap) <= {",", ";", "and"}
            is_next |= self.mood in ("assume", "if") and self.gap[-1:] == ["and"] and not self.sentence.claims
            is_stated = self.is_fresh and bool(BEFORE_ASSUMED_DISPLAY.search(opening))
            return self.mood in ASSUMING and (is_next or is_stated or self.plain_mood in ASSUMING)
        if self.mood in ("since", "exists"):
            return is_range(chain) and not (self.is_continued and self.mood == "exists") and "," not in self.gap[-1:]
        if self.is_fresh:
            return is_range(chain) if not is_plain(self.gap) or "," in self.gap else True
        if "and" in self.gap:
            return is_plain(self.gap) or is_range(chain)
        is_listed = place < self.last_chain and (self.words[place + 1] != "and" or self.has_claim_after(place))
        goes_on = self.mood not in ("if", "each", "for") or is_listed or self.is_trailing
        if self.words[0] in ("assuming", "supposing", "given") and place == self.last_chain and not self.is_trailing:
            return False
        is_next = self.gap == [","] and self.mood in ("let", "assume")
        return bool(self.gap) and goes_on and (is_range(chain) or is_next)

    def sets_scene(self, chain: Chain, place: int) -> bool:
        """Whether a range that no known word brings in is a condition all the same."""
        before = " ".join(self.words[:place])
        if chain.is_display or not is_range(chain) or chain.signs[0].text == "=" or self.sentence.claims:
            return False
        are_new = not any(self.is_known(name_of(symbol)) for symbol, _ in subjects_of(chain))
        is_preamble = self.opens_theorem and are_new and place > 1 and not ASSERTING.search(before)
        return is_preamble or bool(OPENING.match(before) and place < self.last_chain)

    def has_claim_after(self, place: int) -> bool:
        is_shown = any(isinstance(phrase, Chain) and phrase.is_display for phrase in self.phrases[place + 1 :])
        return is_shown or not {"then", "we", "it", "one", ","}.isdisjoint(self.words[place + 1 : self.last_chain])

    def restricts(self, chain: Chain) -> bool:
        """Whether a range after a claim is of the claim's variables, and so is no second claim."""
        claim = self.sentence.claims[-1]
        mentioned = letters_in(claim.items)
        is_bound = chain.signs[0].text in ("<", ">", r"\le", r"\ge", r"\ne", r"\in") or r"\dots" in spell(chain.items)
        is_simple = all(len(side) <= 3 or not letters_in(side) for side in chain.sides) or chain.signs[0].text in (
            r"\in",
            "=",
        )
        return (
            is_bound
            and is_simple
            and all(symbol[0].text in mentioned or symbol[0].text in "ijt" for symbol, _ in subjects_of(chain))
            and not (is_range(claim) and len(claim.sides[-1]) <= 3)
        )

    def condition(self, chain: Chain, place: int) -> int:
        is_denied = bool(NEGATING.search(" ".join([*self.gap, *self.words[place + 1 : place + 4]]).partition("$")[0]))
        is_denied |= self.words[place + 1 : place + 3] == [",", "or"]
        for fact in facts_of(chain):
            self.say(
                doubt(fact.place, chain.items, f"${chain}$ is denied, or one of several cases") if is_denied else fact
            )
        if chain.is_display and any(sign.text in STEPS for sign in chain.signs) and not chain.is_aside:
            self.sentence.assumed.append(chain)
        if self.gap[-1:] == ["integers"] and len(chain.signs) > 1:  # as the n of 1 <= k <= n
            ends = (chain.sides[0], chain.sides[-1])
            self.share([(end, ()) for end in ends if is_symbol(end)], ["integers"], is_bare=False)
        return self.described(subjects_of(chain), place, is_bare=False)

    def mention(self, chain: Chain, place: int) -> int:
        side, before = chain.sides[0], self.words[place - 1] if place else ""
        subjects = subjects_of(chain)
        if self.mood not in ASSUMING and self.stance == Stance.MEANT:
            self.stance = Stance.MENTIONED
        if self.group and (self.mood in ASSUMING or before == "in") and self.completes(chain, place):
            self.gap, self.is_fresh = [], False
            return place + 1
        if spell(side) in ("e", r"\pi") and OWN_NOUNS.fullmatch(before):
            self.say(Fact("own", self.token, side))
        if subjects and self.words[max(place - 2, 0) : place] in (["choice", "of"], ["definition", "of"]):
            self.say(replace(doubt(self.token, side, f"how ${spell(side)}$ was chosen is not plain"), sign=":="))
        if not subjects and (head := head_of(side)) is not None and self.mood in ("let", "define", "where"):
            self.say(Fact("own", self.token, head[0].items, text=self.sentence.words))
        is_described = self.words[place + 1 : place + 2] in (["is"], ["are"], ["be"])
        for fact in implied(self.phrases, place, self.token):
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
        if letters_in(side) and is_qualified and not following.startswith("-") and not is_of_graph:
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
        before = [word for word in before if word not in FILLERS]
        if self.is_continued and self.is_fresh and before:
            self.loose_words()
        is_listed = bool(self.group) and not before and not self.is_fresh
        if not is_listed and not (self.is_continued and not before):
            self.group, self.shared = [], before
        if self.mood in INTRODUCING and not self.is_continued:
            sentence.introduced += [
                (name_of(symbol), self.mood, len(sentence.claims) - self.is_trailing) for symbol, _ in subjects
            ]
        firm = self.mood != "claim" or is_bare
        is_named = not is_bare and self.words[stop : stop + 1] not in (["$"], [REFERENCE])
        for fact in describe(subjects, before, self.token, before=True, is_named=not is_bare or before[:1] == ["the"]):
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
            if self.mood == "exists":
                self.say(doubt(self.token, symbol, f"${spell(symbol)}$ is only said to exist"))
            if CHANCE.search(" ".join([*before, *after])) and "number" not in after and "size" not in after:
                self.say(Fact("chance", self.token, symbol))
            if over[2:] and len(over[2]) == 1 and letters_in(over[2]):
                self.say(Fact("list", self.token, symbol, over=over))
                self.say(Fact("integer", self.token, over[2]))
                self.say(Fact("relation", self.token, over[2], r"\ge", over[1]))
        self.group.append(subjects)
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
