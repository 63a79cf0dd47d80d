"""A step with what is known where it stands, and the theorem, proof or text that holds it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from symbounds.papers.formulas.chains import Chain
from symbounds.papers.formulas.facts import Fact, facts_of, link_fact
from symbounds.papers.prose.knowledge import Knowledge
from symbounds.papers.source.tokens import Token


@dataclass(eq=False)
class Step:
    """One link of a chain. ``role`` is claim, definition, assumption or silenced."""

    chain: Chain
    place: int
    role: str = "claim"
    section: int = 0
    facts: list[Fact] = field(default_factory=list)  # that may be assumed
    soft: list[Fact] = field(default_factory=list)  # that may have been meant to hold
    earlier: list[Step] = field(default_factory=list)  # on which it may lean

    @property
    def sign(self) -> Token:
        return self.chain.signs[self.place]

    @property
    def link(self) -> Fact:
        return link_fact(self.chain, self.place)


@dataclass
class Scope:
    kind: str
    knowledge: Knowledge
    steps: list[Step] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    is_proved: bool = False
    heading: str = ""  # the kind of heading that opened it, if it is a proof with no environment

    def settle(self) -> None:
        """A theorem's proof may assume what all of its claims assume, and none of those claims."""
        claims = [step for step in self.steps if step.role == "claim"]
        stated = {fact.meaning for step in self.steps for fact in facts_of(step.chain) if step.role == "claim"}
        knowledge = self.knowledge
        knowledge.held = [held for held in knowledge.held if held.is_firm or held.fact.meaning not in stated]
        if claims:
            common = set.intersection(*({fact.meaning for fact in step.facts} for step in claims))
            knowledge.held = [
                replace(held, is_firm=held.fact.meaning in common or (held.is_firm and held.fact.kind != "relation"))
                for held in knowledge.held
            ]
