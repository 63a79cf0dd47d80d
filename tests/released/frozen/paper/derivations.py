"""Derivations whose steps are chained by construction: a step assumes only premises and earlier conclusions."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symbounds import Claim, GuidedProof, Inequality

Script = Callable[[GuidedProof], object]

SIZES = ("N >= 1", "Z >= 2")
PRIVATE = (*SIZES, "eps > 0")
K = {"k": "Z - 1"}


@dataclass(frozen=True)
class Step:
    """``claim`` follows from the premises and steps named in ``by``. A variable that ``exists`` keeps its value.

    With a ``case``, the claim is made for that case only, so no later step may build on it.
    """

    name: str
    title: str
    claim: str
    by: Sequence[str] = ()
    proof: Script | None = None
    exists: Mapping[str, str] | None = None
    case: str = ""

    def conclusion(self) -> str:
        return self.claim

    def inequalities(self, known: list[str], integers: Sequence[str]) -> list[Inequality]:
        take = self.exists or {}
        return [
            Inequality(
                self.claim,
                where=[*known, self.case] if self.case else known,
                integers=integers,
                exists=list(take),
                take=take,
                proof=self.proof,
                name=self.name,
                title=self.title,
            )
        ]


@dataclass(frozen=True)
class Summation:
    """``claim`` holds of some sums, named in braces: when they are empty, and after each gains its next ``term``."""

    name: str
    title: str
    claim: str
    term: Mapping[str, str]
    by: Sequence[str] = ()
    proof: Script | None = None

    def conclusion(self) -> str:
        return self.claim.format(**{name: name for name in self.term})

    def inequalities(self, known: list[str], integers: Sequence[str]) -> list[Inequality]:
        empty = self.claim.format(**dict.fromkeys(self.term, "0"))
        longer = self.claim.format(**{name: f"({name} + {term})" for name, term in self.term.items()})
        return [
            Inequality(empty, where=known, integers=integers, name=f"{self.name}-start", title="Empty sums obey it"),
            Inequality(
                longer,
                where=[*known, self.conclusion()],
                integers=integers,
                proof=self.proof,
                name=self.name,
                title=self.title,
            ),
        ]


def derivation(
    id: str,
    *,
    setting: Sequence[str],
    premises: Mapping[str, Sequence[str]],
    steps: Sequence[Step | Summation],
    integers: Sequence[str] = ("N", "Z"),
    **record: Any,
) -> Claim:
    """``premises`` gives what each claim of the ledger says of the symbols, and ``setting`` is the result's domain."""
    facts = {name: list(relations) for name, relations in premises.items()}
    inequalities = []
    for step in steps:
        known = [*setting, *(relation for name in step.by for relation in facts[name])]
        inequalities += step.inequalities(known, _mentioned(integers, [*known, step.conclusion()]))
        if isinstance(step, Summation) or not step.case:
            facts[step.name] = [step.conclusion()]
    return Claim(id, steps=inequalities, premises=list(premises), **{"define": K, **record})


def _mentioned(names: Sequence[str], relations: Sequence[str]) -> list[str]:
    words = set(re.findall(r"\w+", " ".join(relations)))
    return [name for name in names if name in words]
