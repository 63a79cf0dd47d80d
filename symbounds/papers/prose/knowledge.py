"""What is known at one place in a paper, and how long each part of it lasts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum

from symbounds.papers.formulas.facts import Fact
from symbounds.papers.formulas.meanings import free_letters

MAX_FACTS = 300  # in force at once; the oldest give way


class Span(IntEnum):
    SENTENCE = 0
    PARAGRAPH = 1
    SCOPE = 2  # a theorem with its proof, or the running text of a section
    PAPER = 3


@dataclass(frozen=True)
class Held:
    """A fact that is not ``firm`` is never assumed in a proof, but a counterexample must meet it."""

    fact: Fact
    span: Span
    depth: int  # of the environment in which it was said
    is_firm: bool = True
    is_for_section: bool = False  # so that it outlasts subsections, but not the section
    is_carried: bool = False  # a definition that comes out of another theorem


@dataclass
class Knowledge:
    held: list[Held] = field(default_factory=list)

    def copy(self) -> Knowledge:
        return Knowledge(self.held[:])

    def knows(self, name: str) -> bool:
        return any(each.is_firm and each.fact.kind != "doubt" and name in _subjects(each.fact) for each in self.held)

    def add(self, held: Held) -> None:
        fact = held.fact
        if fact.kind == "definition" and fact.head is not None:
            name = fact.subject
            self.held = [
                old
                for old in self.held
                if old.fact.kind != "definition" or name not in _subjects(old.fact) or not held.is_firm
            ]
        same = (fact.meaning, fact.is_convention)
        self.held = [
            old
            for old in self.held[-MAX_FACTS:]
            if (old.fact.meaning, old.fact.is_convention) != same or (old.is_firm, old.span) > (held.is_firm, held.span)
        ]
        self.held.append(held)

    def forget(self, names: Iterable[str], depth: int, *, wholly: bool = False) -> None:
        """The names are introduced anew. What a theorem, or a standing assumption, said of them may still be meant."""
        names, kept = set(names), []
        reused = {name for name in names if self.knows(name)}  # what was set by its old value is in doubt
        self.soften(
            lambda old: (
                old.fact.kind == "definition"
                and (old.span, old.depth) == (Span.SCOPE, depth)
                and not reused.isdisjoint(free_letters(old.fact))
            )
        )
        for old in self.held:
            if names.isdisjoint(_subjects(old.fact) if old.fact.kind == "definition" else old.fact.names):
                kept.append(old)
            elif (
                not wholly
                and old.fact.kind != "definition"
                and (old.span == Span.PAPER or old.depth > 0)
                and depth >= old.depth
            ):
                kept.append(replace(old, is_firm=False))
        self.held = kept

    def soften(self, is_over: Callable[[Held], bool]) -> None:
        self.held = [replace(old, is_firm=False) if old.is_firm and is_over(old) else old for old in self.held]

    def expire(self, span: Span, depth: int) -> None:
        """What was said here for no longer than this is no longer assumed."""
        self.soften(lambda old: old.span <= span and old.depth >= depth)
        self.held = [old for old in self.held if old.fact.kind != "doubt" or old.span > span or old.depth < depth]

    def end_section(self) -> None:
        self.held = [replace(old, span=min(old.span, Span.SCOPE)) if old.is_for_section else old for old in self.held]

    def outlived(self, facts: Iterable[Fact]) -> list[str]:
        """Symbols of another theorem that these facts bound, though what defined them is not in play."""
        facts = list(facts)
        bounded = {name for fact in facts if fact.kind == "relation" for name in fact.bounded}
        firm = (old.fact for old in self.held if old.is_firm and old.fact.kind == "relation")
        spoken_of = frozenset(["e", r"\pi"]).union(*(fact.letters for fact in (*facts, *firm)))
        definitions = (old.fact for old in self.held if old.fact.kind == "definition" and old.is_carried)
        return [fact.subject for fact in definitions if fact.subject in bounded and not free_letters(fact) <= spoken_of]

    def drop_doubts(self) -> None:
        self.held = [
            old for old in self.held if old.span == Span.PAPER or (old.fact.kind != "doubt" and old.span == Span.SCOPE)
        ]


def _subjects(fact: Fact) -> frozenset[str]:
    if fact.kind == "definition":
        return frozenset([fact.subject] if fact.head else [])
    return fact.names
