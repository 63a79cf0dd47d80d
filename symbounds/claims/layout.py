"""Verified claims as document blocks: the table of a ledger, and one claim in full."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from symbounds.export.explain.explanation import explain
from symbounds.kernel.certificates import Certificate
from symbounds.syntax.write.documents import blocks as b

if TYPE_CHECKING:
    from symbounds.claims.results import ClaimResult, PartResult, Verification
    from symbounds.claims.verdict import Verdict

UNLINKED = "not linked: an argument for the reader to judge. Nothing has checked that it follows from its premises"
_MAX_STATEMENT_CHARACTERS = 140
_MAX_WITNESS_CHARACTERS = 300  # in the table; the claim in full has it all
Fact = tuple[b.Words, b.Words]


class ClaimLayout:
    """A claim's record, then each part with its proof or its counterexample. A report adds links and files to it."""

    def __init__(self, *, proofs: bool, full: bool) -> None:
        self._proofs, self._full = proofs, full

    def entry(self, result: ClaimResult) -> b.Entry:
        claim = result.claim
        record: list[Fact] = [("source", claim.source), ("note", claim.note), ("because", claim.unchecked)]
        record += [("premise", self._mention(premise)) for premise in result.premises]
        record += [("cited", citation) for citation in claim.citations]
        record += [("caution", UNLINKED)] if claim.is_derivation and not claim.is_linked else []
        blocks: list[b.Block] = [b.Facts([*record, ("repaired by", claim.repair and self._repair(result))])]
        for place, part in enumerate(result.parts, 1):
            blocks += self._part(result, part, place)
        title: b.Words = claim.title and ["  ", b.Emphasis(self._title(result))]
        return b.Entry(f"claim-{self._name(result)}", [b.Code(claim.id), "  ", outcome(result), title], blocks)

    def _part(self, result: ClaimResult, part: PartResult, place: int) -> Iterator[b.Block]:
        verdict = part.verdict
        yield from self._label(result, part, place)
        yield b.Paragraph(part.text, 1) if verdict.statement is None else b.Display(verdict.statement)
        facts = self._facts(result, part)
        if part.tests is not None and part.tests.witness not in (None, verdict.witness):
            facts.append(("tests found", _in_brief(part.tests)))
        yield b.Facts(facts)
        yield from verdict.tables()
        if self._proofs and verdict.certificate is not None and verdict.certificate.proof:
            yield self._proof(verdict.certificate)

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

    def _proof(self, certificate: Certificate) -> b.Proof:
        return b.Proof(explain(certificate, full=self._full).blocks())


def outcome(result: ClaimResult) -> b.Words:
    """A claim's verdict, and what is amiss with it."""
    if result.ok:
        return b.Badge(result.verdict)
    stale = " (stale certificate)" if any(part.origin == "stale" for part in result.parts) else ""
    return [b.Badge(result.verdict), b.Emphasis(f", but expected {result.claim.expect}{stale}", "red")]


def ledger_table(verification: Verification, *, abridged: bool) -> b.Table:
    rows: list[list[b.Words]] = []
    repair, ids = "", [result.id for result in verification]
    for result, following in zip(verification, [*ids[1:], ""], strict=False):
        mark = b.Emphasis("·" if result.claim.unchecked else "✓", "green") if result.ok else b.Emphasis("✗", "bold red")
        name = b.Emphasis(("↳ " if result.id == repair else "") + result.id)
        cases = str(result.cases or "") + (f" +{result.undecided}?" if result.undecided else "")
        counted = b.Emphasis(cases if result.counterexample is None else "", "dim")
        rows.append([mark, name, b.Badge(result.verdict), counted, b.Lines([*_summary(result, following, abridged)])])
        repair = result.claim.repair
    return b.Table([("", "claim", "verdict", "cases", "")], rows, numeric=[3], key=1)


def _summary(result: ClaimResult, following: str, abridged: bool) -> Iterator[b.Words]:
    claim = result.claim
    if heading := claim.title or claim.unchecked:
        yield heading
    if not result.ok:
        yield from b.styled([f"expected {claim.expect}", *result.problems()], "red")
        return
    for part in result.parts:
        text = _abridged(part.text) if abridged else part.text
        yield b.Emphasis(["step: " if part.role == "step" else "", b.Code(text)], "dim" if claim.title else "")
    if claim.title and claim.unchecked:
        yield b.Emphasis(claim.unchecked, "dim")
    if result.counterexample is not None:
        yield b.Emphasis(_in_brief(result.counterexample), "red")
    if claim.repair not in ("", following):
        yield b.Emphasis(f"repaired by {claim.repair}", "dim")
    if claim.is_derivation:
        yield b.Emphasis(f"from {'; '.join([*claim.premises, *claim.citations])}", "dim")
        yield from [] if claim.is_linked else [b.Emphasis(UNLINKED, "yellow")]
    yield from (b.Emphasis(f"warning: {text}", "yellow") for text in result.warnings)


def _abridged(statement: str) -> str:
    """The middle goes, since the conditions come last."""
    half = _MAX_STATEMENT_CHARACTERS // 2
    return statement if len(statement) <= 2 * half else f"{statement[: half - 2]} … {statement[2 - half :]}"


def _in_brief(verdict: Verdict) -> str:
    lines = dict(verdict.details())
    place = b.shortened(lines.get("at", ""), _MAX_WITNESS_CHARACTERS)
    why = verdict.reason if verdict.sides is None else f"left {lines['left']}, right {lines['right']}"
    return ": ".join(filter(None, (place and f"at {place}", why)))
