"""Sections, lists, theorems and proofs: what each inherits, and what it leaves behind."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from dataclasses import replace

from symbounds.papers.formulas.chains import Chain, Phrase, read_chains
from symbounds.papers.formulas.conventions import Conventions
from symbounds.papers.formulas.facts import (
    doubt,
    facts_of,
    is_range,
)
from symbounds.papers.prose.knowledge import Held, Knowledge, Span
from symbounds.papers.prose.said import Said, Sentence, words_of
from symbounds.papers.prose.scopes import Scope, Step
from symbounds.papers.prose.wording import INVOKING
from symbounds.papers.source.pieces import Formula, Mark, Reference, read_pieces
from symbounds.papers.source.tokens import Token, text_of

_RANKS = ("part", "chapter", "section", "subsection", "subsubsection", "bold")


class Structure(ABC):
    def __init__(self) -> None:
        self.conventions = Conventions()
        self.scopes = [Scope("text", Knowledge())]
        self.labelled: dict[str, Scope] = {}
        self.unproved: Scope | None = None
        self.recent: list[Step] = []  # of the sentence before
        self.case: Said | None = None  # the one condition of the case at hand, which "otherwise" denies
        self.inherited_mood = ""
        self.lists: list[Knowledge] = []

    @abstractmethod
    def end_sentence(self) -> Sentence | None: ...

    @property
    def scope(self) -> Scope:
        return self.scopes[-1]

    @property
    def depth(self) -> int:
        return len(self.scopes) - 1

    def mark(self, mark: Mark) -> None:
        if mark.kind == "label":
            self.scope.labels.append(mark.name)
            return
        lead = self.end_sentence()
        knowledge = self.scope.knowledge
        if mark.kind == "paragraph":
            knowledge.expire(Span.PARAGRAPH, self.depth)
        elif mark.kind == "item":
            if self.lists:
                self.next_item()
        elif mark.kind == "section":
            self.heading(mark)
        elif mark.kind == "restated":
            self.unproved = self.labelled.get(mark.name)
        elif mark.kind == "qed":
            if self.scope.heading == "bold":
                self.end()
        elif mark.name == "list":
            self.list_mark(mark, lead)
        elif mark.kind == "begin":
            if self.scope.heading == "bold":
                self.end()
            self.begin(mark)
        elif self.depth and not self.scope.heading:
            self.end()
        self.recent = []

    def heading(self, mark: Mark) -> None:
        """A heading such as "Proof of Lemma 2" opens a proof, which lasts until the next heading of its rank."""
        while self.scope.heading and _RANKS.index(mark.name) <= _RANKS.index(self.scope.heading):
            self.end()
        if mark.name != "bold":
            self.scopes, self.unproved = self.scopes if self.scope.kind == "proof" else self.scopes[:1], None
        if mark.name != "bold" and not self.depth:
            if not mark.name.startswith("sub"):
                self.scope.knowledge.end_section()
                self.conventions.end_section()
            self.scope.knowledge.expire(Span.SCOPE, 0)
            self.scope.knowledge.drop_doubts()
            self.scope.steps = []
        proves = re.fullmatch(r"Proof of [^\\]*\\\w*ref\*?\{([^}]*)\}[^\\]*", text_of(mark.title))
        if (proves and proves[1] in self.labelled) or (mark.name == "bold" and not self.depth):
            self.begin(replace(mark, name="proof"))
            self.scope.heading = mark.name
        else:
            self.heed(mark.title)

    def heed(self, title: tuple[Token, ...]) -> None:
        """A condition in a title, as in "The case x < 1", is not assumed, but a counterexample must meet it."""
        formulas = (piece for piece in read_pieces([*title]) if isinstance(piece, Formula))
        for chain in (each for formula in formulas for each in read_chains(formula) if isinstance(each, Chain)):
            for fact in facts_of(chain) if is_range(chain) else ():
                span = Span.SCOPE if self.depth else Span.PARAGRAPH
                self.scope.knowledge.add(Held(fact, span, self.depth, is_firm=False))

    def invoke(self, phrases: list[Phrase]) -> list[Phrase]:
        """Take in what "Under Assumption 2" or "Under the conditions of Lemma 1" brings, and give the other words."""
        found = INVOKING.match(words_of(phrases))
        count = len(found[0].split()) if found else 0
        cited = [self.labelled.get(each.label) for each in phrases[:count] if isinstance(each, Reference)]
        if not cited or None in cited:
            return phrases
        for held in (held for scope in cited if scope for held in scope.knowledge.held if held.depth):
            self.scope.knowledge.add(replace(held, span=Span.SCOPE, depth=self.depth))
        return phrases[count:]

    def list_mark(self, mark: Mark, lead: Sentence | None) -> None:
        """The items after "Suppose that" are conditions. Any others keep theirs to themselves."""
        if mark.kind == "begin":
            assumes = lead is not None and re.search(
                r"\b(?:assume|suppose|such that|satisf\w+)\b(?!.*\bthen\b)", lead.words
            )
            self.inherited_mood = "assume" if assumes else ""
            if lead is not None and (hedge := re.search(r"equivalent|(?:one|either) of the", lead.words)):
                why = doubt(Token(""), (), f'the list is opened by "{hedge[0]}"')
                self.scope.knowledge.add(Held(why, Span.SCOPE if self.depth else Span.PARAGRAPH, self.depth))
            self.lists.append(self.scope.knowledge.copy())
        elif self.lists:
            self.next_item()
            self.lists.pop()
            self.inherited_mood = ""

    def next_item(self) -> None:
        if not self.inherited_mood:
            before, knowledge = self.lists[-1].held, self.scope.knowledge
            facts = {held.fact for held in before}
            new = [held for held in knowledge.held if held.fact not in facts]
            knowledge.held = [
                *before,
                *(held if held.fact.kind == "definition" else replace(held, is_firm=False) for held in new),
            ]

    def begin(self, mark: Mark) -> None:
        knowledge = self.scope.knowledge
        if mark.name == "proof":
            title = text_of(mark.title)
            named = [self.labelled.get(label) for label in re.findall(r"ref\*?\{([^}]*)\}", title)]
            is_of_another = bool(re.search(r"(?i)(?:theorem|lemma|proposition|corollary|claim)\W*\d", title))
            enclosing = self.scope if self.scope.heading else None
            theorem = named[0] if named else None if is_of_another else self.unproved or enclosing
            knowledge = (knowledge if theorem is None else theorem.knowledge).copy()
            if theorem is not None:
                theorem.is_proved = True
            else:
                knowledge.add(Held(doubt(Token(""), (), "it is not plain which statement this proves"), Span.SCOPE, 1))
            knowledge.held = [replace(held, span=max(held.span, Span.SCOPE)) for held in knowledge.held]
        else:
            knowledge = knowledge.copy()
            knowledge.expire(Span.PARAGRAPH, 0)
        self.scopes.append(Scope(mark.name, knowledge))
        self.heed(mark.title)
        self.case = None

    def end(self) -> None:
        ended = self.scopes.pop()
        if ended.kind == "aside" and self.unproved is not None and self.unproved.is_proved:
            self.unproved = None
        self.case = None
        if ended.kind in ("theorem", "assumption"):
            self.labelled |= dict.fromkeys(ended.labels, ended)
        if ended.kind == "theorem":
            self.unproved = ended
            ended.settle()
        for held in ended.knowledge.held:
            is_carried = held.fact.kind in ("definition", "own") and held.span == Span.PAPER and ended.kind != "proof"
            if held.depth > self.depth and (is_carried or ended.kind == "assumption"):
                if is_carried:
                    self.scope.knowledge.forget([held.fact.subject], 0, wholly=True)
                kept = Held(held.fact, Span.PAPER, self.depth, held.is_firm and is_carried)
                self.scope.knowledge.add(replace(kept, is_carried=ended.kind == "theorem"))
