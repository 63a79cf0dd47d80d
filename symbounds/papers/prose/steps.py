"""A walk through a paper, which gives each step with what is known where it stands."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from symbounds.kernel.errors import LimitError
from symbounds.papers.formulas.chains import DEFINING, EXACT, STEPS, Chain, Phrase, read_chains
from symbounds.papers.formulas.conventions import Conventions
from symbounds.papers.formulas.divergences import compared
from symbounds.papers.formulas.facts import (
    Fact,
    definition_fact,
    doubt,
    facts_of,
    head_of,
    is_symbol,
    link_fact,
    name_of,
    names_in,
)
from symbounds.papers.formulas.groups import spell
from symbounds.papers.prose.directives import read_directive
from symbounds.papers.prose.knowledge import Held, Knowledge, Span
from symbounds.papers.prose.qualms import opposite
from symbounds.papers.prose.said import Said, Sentence, words_of
from symbounds.papers.prose.scopes import Scope, Step
from symbounds.papers.prose.sentences import read_sentence
from symbounds.papers.prose.spans import has_ended, is_for_section, is_standing, is_superseded, only_capped, span_of
from symbounds.papers.prose.structure import Structure
from symbounds.papers.prose.wording import (
    ADDING,
    CLOSING,
    ELSEWHERE,
    ENDING,
    KEEPING,
    LOOKING_BACK,
    NEW_CASE,
    OTHERWISE,
    REVOKING,
)
from symbounds.papers.source.expansion import Source
from symbounds.papers.source.pieces import Directive, Footnote, Formula, Mark, Piece, body_of, read_pieces
from symbounds.papers.source.tokens import Token
from symbounds.syntax.read.lexer.spellings import RELATION_SPELLINGS

MAX_STEPS = 20_000
MAX_SENTENCE = 400  # words and formulas; a longer one is read as several
_RECALLED = 40  # earlier steps that one may lean on

_TOMBSTONES = (r"\square", r"\Box", r"\blacksquare")
_STANDARD = re.compile(r"TV|tv|KL|^[HID](?:_|$)|chi")


def read_steps(source: Source) -> tuple[list[Step], Conventions]:
    pieces = list(read_pieces(body_of(source.tokens), source.theorems))
    displays = (piece for piece in pieces if isinstance(piece, Formula) and piece.is_display)
    walk = _Walk({token[1:3] for display in displays for token in display.tokens if token.text in RELATION_SPELLINGS})
    walk.read(pieces)
    return walk.steps, walk.conventions


class _Walk(Structure):
    def __init__(self, step_lines: set[tuple[str, int]]) -> None:
        super().__init__()
        self.on_line: dict[tuple[str, int], list[Directive]] = {line: [] for line in step_lines}
        self.steps: list[Step] = []
        self.phrases: list[Phrase] = []
        self.directives: list[Directive] = []
        self.footnotes: list[Footnote] = []
        self.seen: set[str] = set()
        self.latest: list[Said] = []
        self.is_off = self.skips_next = self.has_just_supposed = False

    def read(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            if isinstance(piece, Mark):
                self.mark(piece)
            elif isinstance(piece, Directive):
                is_local = piece.verb not in ("off", "on")
                (self.on_line.get(piece.place[1:3], self.directives) if is_local else self.directives).append(piece)
            elif isinstance(piece, Footnote):
                self.footnotes.append(piece)
                if not self.phrases:  # it follows the full stop
                    self.end_sentence()
            else:
                for phrase in read_chains(piece) if isinstance(piece, Formula) else [piece]:
                    if phrase == "." or len(self.phrases) >= MAX_SENTENCE:
                        self.end_sentence()
                    if phrase != ".":
                        self.add(phrase)
        self.end_sentence()

    def add(self, phrase: Phrase) -> None:
        """A display that begins with a sign goes on from the one before it."""
        last = self.phrases[-1] if self.phrases else ""
        goes_on = isinstance(phrase, Chain) and phrase.is_display and phrase.signs and not phrase.sides[0]
        if goes_on and isinstance(phrase, Chain) and isinstance(last, Chain) and last.is_display:
            phrase.sides[0] = last.sides[-1]
        self.phrases.append(phrase)

    def end_sentence(self) -> Sentence | None:
        phrases, self.phrases = self.phrases, []
        directives, self.directives = self.directives, []
        lines = {(sign.file, sign.line) for phrase in phrases if isinstance(phrase, Chain) for sign in phrase.signs}
        beside = [each for each in directives if each.place[1:3] in lines and each.verb not in ("off", "on")]
        sentence = None
        if directives or not {"(", ")"}.issuperset(phrases):
            self.conventions.note(phrases)
            phrases = self.other_case(self.invoke(phrases))
            mood = self.inherited_mood or {"definition": "define", "assumption": "assume"}.get(self.scope.kind, "claim")
            sentence = read_sentence(phrases, self.scope.knowledge.knows, mood, scope=self.scope)
            self.take(sentence, [each for each in directives if each not in beside], beside)
            is_over = ENDING.search(sentence.words) or "".join(map(str, phrases[-1:])) in _TOMBSTONES
            if is_over and self.scope.heading == "bold":
                self.end()
            self.seen |= {name for phrase in phrases if isinstance(phrase, Chain) for name in names_in(phrase.items)}
        footnotes, self.footnotes = self.footnotes, []
        for footnote in footnotes if self.depth < 20 else ():
            recent, outer, aside = self.recent, self.scopes, Scope("aside", self.scope.knowledge.copy())
            self.scopes = [*outer, aside]  # whatever it opens or closes, the text around it goes on
            self.read(read_pieces(list(footnote.tokens)))
            self.scopes = outer
            noted = [held for held in aside.knowledge.held if held.depth > self.depth]
            for held in (held for held in noted if held.fact.kind == "relation" and held.fact.bounded):
                self.scope.knowledge.add(Held(held.fact, Span.PARAGRAPH, self.depth, is_firm=False))
            self.recent = recent
        return sentence

    def other_case(self, phrases: list[Phrase]) -> list[Phrase]:
        """After one case, "Otherwise," supposes its opposite."""
        found = OTHERWISE.match(words_of(phrases))
        if found is None or self.case is None:
            return phrases
        case = opposite(self.case.fact)
        condition = Chain([case.left, case.right], [case.place.respelled(case.sign)], is_display=False)
        return [
            "suppose" if self.case.mood == "assume" else "if",
            "instead",
            condition,
            ",",
            "then",
            *phrases[len(found[0].split()) :],
        ]

    def remember(self, sentence: Sentence) -> None:
        """What the next sentences may refer to: the case at hand, and the symbols last brought in."""
        cases = [said for said in sentence.said if said.mood in ("assume", "if", "for") and not said.claims_before]
        if cases or any(not chain.is_display for chain in sentence.claims) or not sentence.claims:
            is_single = len(cases) == 1 and cases[0].is_firm and cases[0].fact.kind == "relation"
            self.case = cases[0] if is_single and not cases[0].fact.over else None
        self.has_just_supposed = bool(cases) and not sentence.claims
        if KEEPING.search(sentence.words) and is_standing(sentence) and not self.depth:
            for said in self.latest:
                self.scope.knowledge.add(Held(said.fact, Span.PAPER, 0, said.is_firm))
        self.latest = [] if sentence.claims else sentence.said

    def take(self, sentence: Sentence, directives: list[Directive], beside: list[Directive]) -> None:
        knowledge, first = self.scope.knowledge, len(self.steps)
        if NEW_CASE.search(sentence.words.removeprefix("now") if self.has_just_supposed else sentence.words):
            knowledge.expire(Span.PARAGRAPH, self.depth)
        if REVOKING.search(sentence.words):
            knowledge.soften(lambda held: held.fact.kind == "relation")
        if hedge := sentence.lasting_hedge or (found[0] if (found := ELSEWHERE.match(sentence.words)) else ""):
            why = doubt(Token(""), (), f'the text says "{hedge}"')
            is_passing = not self.depth and not re.search("sufficiently|enough", hedge)
            if self.scope.kind == "theorem" or not hedge.startswith("as "):
                knowledge.add(Held(why, Span.PARAGRAPH if is_passing else Span.SCOPE, self.depth))
        self.look_back(sentence)
        for chain in sentence.assumed:
            self.steps += [
                Step(chain, place, "assumption") for place, sign in enumerate(chain.signs) if sign.text in STEPS
            ]
        for count in range(len(sentence.claims) + 1):
            self.learn(sentence, count, directives)
            if count < len(sentence.claims):
                self.claim(sentence, count, beside)
        knowledge.expire(Span.SENTENCE, self.depth)
        new = self.steps[first:]
        for directive in beside:
            if directive.verb != "skip" and all(
                step.sign[1:3] != directive.place[1:3] or step.role != "claim" for step in new
            ):
                self.obey(directive, knowledge)
        self.skips_next &= not new
        self.recent = new
        self.remember(sentence)
        if len(self.steps) > MAX_STEPS:
            raise LimitError(f"a paper may have {MAX_STEPS} steps at most; scan its parts one by one")

    def look_back(self, sentence: Sentence) -> None:
        """A sentence such as "This holds for x < 1" may qualify the steps before it."""
        if not LOOKING_BACK.match(sentence.words) or CLOSING.search(sentence.words):
            return
        for step in self.recent:
            known = {name for fact in step.facts for name in fact.names}
            for said in sentence.said:
                is_gloss = (
                    sentence.words.startswith("here") and said.mood == "where" and known.isdisjoint(said.fact.names)
                )
                (step.facts if is_gloss and said.is_firm else step.soft).append(said.fact)
            step.soft += [fact for chain in sentence.claims if not chain.is_display for fact in facts_of(chain)]
            if sentence.hedge:
                step.soft.append(doubt(step.sign, (), f'the next sentence says "{sentence.hedge}"'))

    def learn(self, sentence: Sentence, count: int, directives: list[Directive]) -> None:
        """Take in what is said before this claim, and what trails it."""
        knowledge = self.scope.knowledge
        here = [said for said in sentence.said if said.claims_before - said.is_trailing == count]
        knowledge.soften(
            lambda held: has_ended(held, sentence, count, self.depth, self.case.fact if self.case else None)
        )
        is_new_part = self.scope.kind == "theorem" and not ADDING.search(sentence.words)
        is_new_part |= bool(re.search(r"\b(?:case|instead)\b", sentence.words))
        knowledge.held = [held for held in knowledge.held if not is_superseded(held, here, wholly=is_new_part)]
        stated = {name for said in here if said.fact.kind != "doubt" for name in said.fact.names}
        introduced = [(name, mood) for name, mood, at in sentence.introduced if at == count]
        names = [name for name, mood in introduced if mood != "where" or (name in stated and not knowledge.knows(name))]
        names += [said.fact.subject for said in here if said.fact.kind == "definition" and said.fact.head]
        if self.scope.kind == "theorem":
            names += knowledge.outlived(said.fact for said in here)
        spans = [span_of(said, sentence, self.scope.kind, knowledge.knows) for said in here]
        capped = only_capped(here) & {*names}
        knowledge.soften(lambda held: held.fact.kind == "relation" and not capped.isdisjoint(held.fact.names))
        knowledge.forget({*names} - capped, self.depth)
        if count == 0 and self.recent and ADDING.search(sentence.words) and self.scope.kind == "theorem":
            kept = [fact for fact in self.recent[-1].facts if fact.names.isdisjoint(names)]
            is_added = re.search(
                r"\b(?:if|assum\w+|suppos\w+),? (?:in addition|also|further|moreover|addit)", sentence.words
            )
            knowledge.held = [
                replace(held, is_firm=True) if is_added and held.fact in kept else held for held in knowledge.held
            ]
        for said, span in zip(here, spans, strict=True):
            is_firm = said.is_firm and not self.is_circular(said, sentence)
            is_local = is_for_section(sentence) and said.fact.kind not in ("definition", "own")
            knowledge.add(Held(said.fact, span, self.depth, is_firm, is_local))
        for directive in directives if count == 0 else ():
            self.obey(directive, knowledge)

    def is_circular(self, said: Said, sentence: Sentence) -> bool:
        """A reason that only repeats a claim, or bounds something that has a definition, is itself to be shown."""
        if said.fact.kind != "relation" or not (said.mood == "since" or said.is_trailing):
            return False
        chains = [*sentence.claims, *(step.chain for step in self.steps[-_RECALLED:] if step.role == "claim")]
        if any(
            link_fact(chain, place).meaning == said.fact.meaning
            for chain in chains
            for place in range(len(chain.signs))
        ):
            return True
        defined = {held.fact.subject for held in self.scope.knowledge.held if held.fact.kind == "definition"}
        return said.mood == "since" and bool(defined & said.fact.names)

    def obey(self, directive: Directive, knowledge: Knowledge) -> None:
        if directive.verb in ("off", "on", "skip"):
            self.is_off = {"off": True, "on": False}.get(directive.verb, self.is_off)
            self.skips_next |= directive.verb == "skip"
            return
        read = read_directive(directive)
        if directive.verb != "assume":
            defined = [said.fact.subject for said in read.said if said.fact.kind == "definition"]
            knowledge.forget([*(name for name, _, _ in read.introduced), *defined], self.depth, wholly=True)
        is_lasting = not self.depth and (directive.verb == "define" or not self.seen)
        for said in read.said:
            knowledge.add(Held(said.fact, Span.PAPER if is_lasting else Span.SCOPE, self.depth, said.is_firm))

    def claim(self, sentence: Sentence, count: int, beside: list[Directive]) -> None:
        chain, knowledge = sentence.claims[count], self.scope.knowledge
        is_checked = chain.is_display or self.scope.kind == "theorem"
        remarks = {place: read_sentence(words, knowledge.knows, "since") for place, words in chain.remarks.items()}
        for symbol in (symbol for side in chain.sides for symbol in compared(side)):
            if not knowledge.knows(name_of(symbol)):
                for kind in ("distribution", "compared"):
                    knowledge.add(
                        Held(
                            Fact(kind, chain.signs[0], symbol),
                            Span.PARAGRAPH if not self.depth else Span.SCOPE,
                            self.depth,
                        )
                    )
        for place, sign in enumerate(chain.signs):
            step = Step(chain, place, section=len(self.conventions.ended))
            if sign.text in DEFINING or (
                place == 0 and (chain in sentence.defining or self.names_anew(chain, sentence))
            ):
                step.role = "definition"
                if place or chain not in sentence.defining:
                    self.define(definition_fact(chain, place))
            elif is_checked and sign.text in STEPS:
                directives = [each for each in beside if each.place[1:3] == sign[1:3]] + self.on_line.get(sign[1:3], [])
                self.inform(step, sentence, count, remarks, directives)
            if is_checked and sign.text in STEPS:
                self.steps.append(step)
                self.scope.steps.append(step)
        unchecked = [
            fact
            for fact in facts_of(chain)
            if fact.kind != "definition" and not (is_checked and fact.place.text in EXACT)
        ]
        for fact in unchecked:
            knowledge.add(Held(fact, Span.PARAGRAPH, self.depth, is_firm=False))

    def names_anew(self, chain: Chain, sentence: Sentence) -> bool:
        """An equation whose left side has not been met before says what that is."""
        head = head_of(chain.sides[0])
        if head is None or chain.signs[0].text != "=" or self.scope.kind == "theorem":
            return False
        name, body = name_of(head[0].items), chain.sides[1]
        if name in names_in(body) or self.scope.knowledge.knows(name):
            return False
        if head[1] and _STANDARD.search(head[0].spelling):  # written out, it may differ from ours by a factor
            is_derived = self.scope.kind == "proof" or re.match(
                r"(?:then|hence|thus|therefore|so)(?: we have)?[ ,]*\$", sentence.words
            )
            return not is_derived and bool(re.search(r"\\sum|\\int|\\lVert", spell(body)))
        return chain.is_display and name not in self.seen and name not in ("e", r"\pi", r"\Gamma")

    def define(self, fact: Fact) -> None:
        knowledge = self.scope.knowledge
        knowledge.forget([fact.subject] if fact.head else [], self.depth)
        knowledge.add(
            Held(
                fact,
                Span.SCOPE if fact.place.text == "=" and not (fact.head and fact.head[1]) else Span.PAPER,
                self.depth,
            )
        )

    def inform(
        self, step: Step, sentence: Sentence, count: int, remarks: dict[int, Sentence], directives: list[Directive]
    ) -> None:
        knowledge = self.scope.knowledge.copy()
        for directive in directives:
            if directive.verb != "skip":
                self.obey(directive, knowledge)
        if self.is_off or self.skips_next or any(directive.verb == "skip" for directive in directives):
            step.role = "silenced"
        for held in knowledge.held:
            (step.facts if held.is_firm else step.soft).append(held.fact)
        for fact, is_firm in self.from_beside(step, sentence, count, remarks):
            (step.facts if is_firm else step.soft).append(fact)
        hedges = [sentence.hedge, remarks[step.place].hedge if step.place in remarks else ""]
        if not (is_symbol(step.link.left) and is_symbol(step.link.right)):  # symmetry may only make two things equal
            hedges = [hedge for hedge in hedges if hedge != "by symmetry"]
        step.soft += [doubt(step.sign, (), f'its sentence says "{hedge}"') for hedge in hedges if hedge]
        step.soft = [fact for fact in step.soft if fact.meaning != step.link.meaning]
        cites = sentence.cites or (step.place in remarks and remarks[step.place].cites)
        before = self.steps[-_RECALLED:] if cites else self.scope.steps[-_RECALLED:]
        step.earlier = [other for other in before if other.role == "claim" and other.chain is not step.chain]

    def from_beside(
        self, step: Step, sentence: Sentence, count: int, remarks: dict[int, Sentence]
    ) -> Iterator[tuple[Fact, bool]]:
        """The facts of remarks, and those that trail a later claim of the sentence, with whether each is firm."""
        for place, remark in remarks.items():
            for said in remark.said:
                is_firm = place == step.place or (said.mood in ("each", "for") and "(" not in remark.words)
                if said.fact.kind != "doubt" or place == step.place:
                    yield said.fact, is_firm and said.is_firm and not self.is_circular(said, sentence)
            yield from ((fact, False) for chain in remark.claims for fact in facts_of(chain) if place == step.place)
        known = {name for fact in step.facts if fact.kind != "doubt" for name in fact.names}
        for said in sentence.said:
            if said.is_trailing and said.claims_before > count + 1:
                is_shared = said.mood in ("each", "for", "where") and known.isdisjoint(said.fact.names)
                yield said.fact, is_shared and said.is_firm and not self.is_circular(said, sentence)
            elif not said.is_trailing and said.claims_before == len(sentence.claims):
                yield said.fact, False
        yield from (
            (fact, False)
            for chain in sentence.claims[count + 1 :]
            if not chain.is_display and self.scope.kind != "theorem"
            for fact in facts_of(chain)
        )
