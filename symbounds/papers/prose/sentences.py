"""One sentence: which of its formulas are claimed, which are assumed, and which claims each assumption is for."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from symbounds.papers.formulas.chains import DEFINING, STEPS, Chain, Phrase
from symbounds.papers.formulas.facts import (
    definition_fact,
    doubt,
    facts_of,
    head_of,
    is_range,
    is_symbol,
    markov_facts,
    name_of,
    subjects_of,
)
from symbounds.papers.formulas.groups import letters_in, spell, tokens_in
from symbounds.papers.formulas.nodes import EXPECTATIONS
from symbounds.papers.prose.descriptions import is_plain
from symbounds.papers.prose.entries import generalised
from symbounds.papers.prose.paraphrases import paraphrased
from symbounds.papers.prose.qualms import Stance, qualify, stance_of
from symbounds.papers.prose.said import Sentence
from symbounds.papers.prose.scopes import Scope
from symbounds.papers.prose.symbols import SymbolReader
from symbounds.papers.prose.wording import (
    ASSERTING,
    ASSUMING,
    BEFORE_ASSUMED_DISPLAY,
    CONCLUDING,
    FILLERS,
    MOOD,
    NEGATING,
    NEW_CLAUSE,
    NOUNS,
    OPENING,
    PLACING,
    WORDY_CONDITION,
)


def read_sentence(
    phrases: Sequence[Phrase], is_known: Callable[[str], bool], mood: str = "claim", *, scope: Scope | None = None
) -> Sentence:
    """``is_known`` says whether a name has a meaning already, and ``mood`` is that at the start."""
    sentence = _Reader(paraphrased(phrases), is_known, mood, scope).read()
    words = [phrase for phrase in phrases if isinstance(phrase, str)]
    if len(words) == len(phrases) and (wordy := WORDY_CONDITION.search(" ".join(words))):
        sentence.lasting_hedge = wordy[0]
    return sentence


class _Reader(SymbolReader):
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
        is_supposing = self.mood in ("let", "assume", "if") or self.words[0] in ("suppose", "let")
        if words == "for some" and is_supposing and not self.sentence.claims:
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
        is_operation = len(chain.sides[0]) == 3 and chain.sides[0][1].text == "*" and chain.signs[0].text == "="
        if chain.signs[0].text in DEFINING or (is_operation and self.mood in ("choose", "define", "let")):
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
        """As in "The entropy h(p) = … satisfies", and "The error is ε = …"."""
        head = head_of(chain.sides[0])
        is_new = head is not None and chain.signs[0].text == "=" and not self.is_known(name_of(head[0].items))
        is_given = self.words[max(place - 3, 0) : place] == ["is", "given", "by"]
        is_told = (is_given or self.gap[-1:] == ["is"]) and self.words[place + 1 : place + 3] in ([], [",", "and"])
        is_told &= not (self.opens_theorem or chain.is_display or chain.signs[1:] or spell(chain.sides[0]) == "e")
        is_subject = self.words[place + 1 : place + 2] in (["satisfies"], ["obeys"], ["is"])
        return is_new and (is_told or (is_subject and "the" in self.gap))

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
                self.mood = "each" if self.is_in_theorem or place < self.last_chain else "where"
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
            gap = [word for word in self.gap if word not in FILLERS]
            return is_range(chain) if not is_plain(gap) or "," in gap else True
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
        is_usual = chain.signs[1:] or chain.signs[0].text == r"\in" or str(chain).endswith(("> 0", r"\ge 0"))
        is_asserted = CONCLUDING.search(before) or NEGATING.search(self.sentence.words) or place < 2
        is_parameter = is_usual and are_new and not is_asserted and not self.is_in_theorem
        return is_preamble or bool(is_parameter) or bool(OPENING.match(before) and place < self.last_chain)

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
        if self.gap in (["mean"], ["variance"]) and any(item.text in EXPECTATIONS for item in chain.items):
            self.gap = []  # the formula says it again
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
