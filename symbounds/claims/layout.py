"""One verified claim in full, as document blocks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from symbounds.export.explain.explanation import AS_GIVEN, explain
from symbounds.kernel.certificates import Certificate
from symbounds.syntax.write.documents import blocks as b

if TYPE_CHECKING:
    from symbounds.claims.results import ClaimResult, PartResult
    from symbounds.claims.verdict import Verdict

UNLINKED = "not linked: an argument for the reader to judge. Nothing has checked that it follows from its premises"
_MAX_WITNESS_CHARACTERS = 300  # in a list of claims; the claim in full has it all
Fact = tuple[b.Words, b.Words]


class ClaimLayout:
    """A claim's record, then each part with its proof or its counterexample. A report adds links and files to it."""

    def __init__(self, *, proofs: bool, full: bool) -> None:
        self._proofs, self._full = proofs, full

    def entry(self, result: ClaimResult) -> b.Entry:
        claim = result.claim
        record: list[Fact] = [("main result", claim.main), ("source", claim.source), ("note", claim.note)]
        record += [("because", claim.unchecked)]
        record += [("premise", self._mention(premise)) for premise in result.premises]
        record += [("cited", citation) for citation in claim.citations]
        record += [("caution" if claim.is_unlinked else "standing", standing(result))]
        record += [("rests on", b.joined([self._link(each), f" ({footing(each)})"] for each in result.rests_on))]
        blocks: list[b.Block] = [b.Facts([*record, ("repaired by", claim.repair and self._repair(result))])]
        for place, part in enumerate(result.parts, 1):
            blocks += self._part(result, part, place)
        title: b.Words = claim.title and ["  ", b.Emphasis(self._title(result))]
        return b.Entry(f"claim-{self._name(result)}", [b.Code(claim.id), "  ", outcome(result), title], blocks)

    def _part(self, result: ClaimResult, part: PartResult, place: int) -> Iterator[b.Block]:
        verdict = part.verdict
        yield from self._label(result, part, place)
        yield b.Paragraph(part.text, 1) if verdict.statement is None else b.Display(verdict.statement)
        said = ("not proved", f"it is assumed: {result.claim.assumed}")  # the record has it
        facts = [fact for fact in self._facts(result, part) if fact != said]
        if part.tests is not None and part.tests.witness not in (None, verdict.witness):
            facts.append(("tests found", in_brief(part.tests)))
        yield b.Facts(facts)
        yield from verdict.tables()
        if verdict.findings is not None and not result.ok:
            yield from verdict.findings.blocks()
        if self._proofs and verdict.certificate is not None and verdict.certificate.proof:
            yield from self._proof(result, part, verdict.certificate)

    def _label(self, result: ClaimResult, part: PartResult, place: int) -> list[b.Block]:
        label = f"{place}. " * (len(result.parts) > 1) + part.role.capitalize()
        return [b.Heading([b.Emphasis(label), "  ", b.Badge(part.verdict.verdict), part.title and f"  {part.title}"])]

    def _mention(self, result: ClaimResult) -> b.Words:
        return [self._link(result), " ", b.Badge(result.verdict), result.claim.title and f": {result.claim.title}"]

    def _name(self, result: ClaimResult) -> str:
        return result.id

    def _title(self, result: ClaimResult) -> str:
        return result.claim.title

    def _link(self, result: ClaimResult) -> b.Code:
        return b.Code(result.id)

    def _repair(self, result: ClaimResult) -> b.Words:
        return b.Code(result.claim.repair)

    def _facts(self, result: ClaimResult, part: PartResult) -> list[Fact]:
        return [*part.details(tables=False)]

    def _proof(self, result: ClaimResult, part: PartResult, certificate: Certificate) -> list[b.Block]:
        """The record above names the premises, so their statements wait for ``full``."""
        told = explain(certificate, full=self._full)
        lines = [line for line in told.lines if self._full or AS_GIVEN not in line.parts[1:2]]
        return [b.Proof(replace(told, lines=tuple(lines)).blocks())]


def outcome(result: ClaimResult) -> b.Words:
    """A claim's verdict, and what is amiss with it."""
    if result.ok:
        return b.Badge(result.verdict)
    stale = " (stale certificate)" if any(part.origin == "stale" for part in result.parts) else ""
    return [b.Badge(result.verdict), b.Emphasis(f", but expected {result.claim.expect}{stale}", "red")]


def standing(result: ClaimResult) -> str:
    """In plain words, how a claim that has premises or is assumed stands to them."""
    claim = result.claim
    if claim.is_unlinked:
        return UNLINKED
    if claim.assumed:
        return f"assumed, and no proof is sought: {claim.assumed}"
    if not result.linked:
        return ""
    if result.verdict == "proved":
        return "the kernel checked a whole proof, which takes no premise as given"
    return "the kernel proved it from its premises, so it holds if they do"


def footing(premise: ClaimResult) -> str:
    """In a word or two, why one of the things that a claim rests on falls short of proved."""
    if premise.claim.is_unlinked and premise.verdict == "derived":
        return "not linked"
    return "assumed" if premise.claim.assumed and premise.verdict == "tested" else premise.verdict


def in_brief(verdict: Verdict) -> str:
    lines = dict(verdict.details())
    place = b.shortened(lines.get("at", ""), _MAX_WITNESS_CHARACTERS)
    why = verdict.reason if verdict.sides is None else f"left {lines['left']}, right {lines['right']}"
    return ": ".join(filter(None, (place and f"at {place}", why)))
