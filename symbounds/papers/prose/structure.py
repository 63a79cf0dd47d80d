"""Sections, lists, theorems and proofs: what each inherits, and what it leaves behind."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from dataclasses import replace

from symbounds.papers.formulas.conventions import Conventions
from symbounds.papers.formulas.facts import (
    doubt,
)
from symbounds.papers.prose.knowledge import Held, Knowledge, Span
from symbounds.papers.prose.said import Sentence
from symbounds.papers.prose.scopes import Scope, Step
from symbounds.papers.source.pieces import Mark
from symbounds.papers.source.tokens import Token, text_of


class Structure(ABC):
    def __init__(self) -> None:
        self.conventions = Conventions()
        self.scopes = [Scope("text", Knowledge())]
        self.labelled: dict[str, Scope] = {}
        self.unproved: Scope | None = None
        self.recent: list[Step] = []  # of the sentence before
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
            self.scopes, self.unproved = self.scopes if self.scope.kind == "proof" else self.scopes[:1], None
            if not self.depth:
                if not mark.name.startswith("sub"):
                    self.scope.knowledge.end_section()
                    self.conventions.end_section()
                self.scope.knowledge.expire(Span.SCOPE, 0)
                self.scope.knowledge.drop_doubts()
                self.scope.steps = []
        elif mark.name == "list":
            self.list_mark(mark, lead)
        elif mark.kind == "begin":
            self.begin(mark)
        elif self.depth:
            self.end()
        self.recent = []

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
            theorem = named[0] if named else None if is_of_another else self.unproved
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

    def end(self) -> None:
        ended = self.scopes.pop()
        if ended.kind == "aside" and self.unproved is not None and self.unproved.is_proved:
            self.unproved = None
        if ended.kind == "theorem":
            self.unproved = ended
            self.labelled |= dict.fromkeys(ended.labels, ended)
            ended.settle()
        for held in ended.knowledge.held:
            is_carried = held.fact.kind in ("definition", "own") and held.span == Span.PAPER and ended.kind != "proof"
            if held.depth > self.depth and (is_carried or ended.kind == "assumption"):
                if is_carried:
                    self.scope.knowledge.forget([held.fact.subject], 0, wholly=True)
                kept = Held(held.fact, Span.PAPER, self.depth, held.is_firm and is_carried)
                self.scope.knowledge.add(replace(kept, is_carried=ended.kind == "theorem"))
