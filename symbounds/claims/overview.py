"""A ledger's results in a reader's order: what is amiss, what is false and its repair, the main results, the rest."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from symbounds.claims.layout import UNLINKED, footing, in_brief, outcome
from symbounds.syntax.write.documents import blocks as b

if TYPE_CHECKING:
    from symbounds.claims.results import ClaimResult

MAX_UNFOLDED = 30
VERDICTS = ("proved", "derived", "tested", "refuted", "undefined", "unknown", "unchecked")
_STATEMENT_CHARACTERS = 140


class Overview:
    """Several ledgers may share an id, so results are told apart by identity."""

    def __init__(self, results: Sequence[ClaimResult]) -> None:
        self.results = results
        self._places = {id(result): place for place, result in enumerate(results)}
        self.surprises = [result for result in results if not result.ok]
        self.false = [result for result in results if result.ok and result.counterexample is not None]
        self.main = _main_results(results)
        repairs = [repair for result in self.false if (repair := self.repair(result)) is not None]
        told = {id(result) for result in (*self.surprises, *self.false, *repairs, *self.main)}
        self.rest = [result for result in results if id(result) not in told]

    def repair(self, result: ClaimResult) -> ClaimResult | None:
        """Of the claims with its repair's id, the one that is placed nearest after it."""
        namesakes = [each for each in self.results if each.id == result.claim.repair] if result.claim.repair else []
        after = self._places[id(result)] + 1
        return min(namesakes, key=lambda each: abs(self._places[id(each)] - after), default=None)

    @property
    def false_title(self) -> str:
        is_mended = all(result.claim.repair for result in self.false)
        return "False, each with its repair" if is_mended else "False, as expected"

    @property
    def trusted(self) -> list[ClaimResult]:
        """All that the main results rest on."""
        return list({id(each): each for result in self.main for each in result.rests_on}.values())


def _main_results(results: Sequence[ClaimResult]) -> list[ClaimResult]:
    """Those that are marked, by their numbers. If none is, the derivations on which no other claim rests."""
    if marked := [result for result in results if result.claim.main]:
        return sorted(marked, key=lambda result: _numbering(result.claim.main))
    premises = {id(premise) for result in results for premise in result.premises}
    roots = (result for result in results if result.claim.is_derivation and id(result) not in premises)
    return [result for result in roots if result.counterexample is None]


def _numbering(name: str) -> tuple[bool, str, list[int]]:
    """Theorem 2.9, Lemma 2.10, Lemma A.1, and then whatever has no number."""
    found = re.search(r"(?:\b([A-Z])\.?)?(\d{1,9}(?:\.\d{1,9})*)", name)
    return (False, found[1] or "", [*map(int, found[2].split("."))]) if found else (True, "", [])


def tally(results: Iterable[ClaimResult]) -> str:
    counts = Counter(result.verdict for result in results)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])


def gist(result: ClaimResult) -> b.Words:
    """Its title, or else its statement as read."""
    statement = next((part.text for part in result.parts), "")
    return result.claim.title or result.claim.unchecked or b.Code(_abridged(statement))


def citations(result: ClaimResult) -> list[str]:
    """What the unlinked arguments beneath a claim, and its own, cite."""
    arguments = (each.claim for each in (result, *result.rests_on) if each.claim.is_unlinked)
    return list(dict.fromkeys(citation for claim in arguments for citation in claim.citations))


def ledger_blocks(results: Sequence[ClaimResult], *, abridged: bool, folded: bool) -> list[b.Block]:
    overview = Overview(results)
    listing = _Listing(overview, abridged=abridged, brief=folded and len(results) > MAX_UNFOLDED)
    groups = {
        "Not as expected": [block for result in overview.surprises for block in listing.claim(result)],
        overview.false_title: [block for result in overview.false for block in listing.mended(result)],
        "Main results": [block for result in overview.main for block in listing.claim(result, result.claim.main)],
        **listing.remainder(),
    }
    filled = {title: blocks for title, blocks in groups.items() if blocks}
    blocks: list[b.Block] = []
    for title, group in filled.items():
        blocks += group if list(filled) == ["The rest"] else [b.Heading(b.Emphasis(title)), *group]
    return blocks


class _Listing:
    """Each claim is a line with its verdict, and indented lines about it. In ``brief``, statements are left out."""

    def __init__(self, overview: Overview, *, abridged: bool, brief: bool) -> None:
        self._overview, self._abridged, self._brief = overview, abridged, brief
        self._told: set[int] = set()

    def claim(self, result: ClaimResult, name: str = "", *, depth: int = 1) -> Iterator[b.Block]:
        """One that has been told already gets only its first line, and what it rests on."""
        is_new = id(result) not in self._told
        self._told.add(id(result))
        mark = b.Emphasis("✗ ", "bold red") if not result.ok else "↳ " if depth > 1 else ""
        lead: b.Words = [mark, b.Emphasis(name and f"{name}  ")]
        if self._brief and result.ok:
            place = "" if name or depth > 1 else result.claim.source
            verdict: b.Words = [b.Badge(result.verdict), ", not linked" * (depth > 1 and result.claim.is_unlinked)]
            where = b.Emphasis(f"  [{place and f'{place}; '}{result.id}]", "dim")
            yield b.Paragraph([lead, verdict, "  ", gist(result), where], depth, hangs=True)
            lines = [*_foundations(result), *_doubts(result)] if depth == 1 else _doubts(result)
        else:
            head: b.Words = [lead, b.Emphasis(result.id), "  ", outcome(result), b.Emphasis(_cases(result), "dim")]
            yield b.Paragraph(head, depth, hangs=True)
            lines = [*self._details(result)] if is_new else [*_foundations(result)]
        yield from (b.Paragraph(line, depth + 2) for line in lines)

    def mended(self, result: ClaimResult) -> Iterator[b.Block]:
        yield from self.claim(result)
        if (repair := self._overview.repair(result)) is not None:
            yield from self.claim(repair, depth=2)
        elif result.claim.repair:
            yield b.Paragraph(b.Emphasis(f"repaired by {result.claim.repair}", "dim"), 3)

    def remainder(self) -> dict[str, list[b.Block]]:
        rest = self._overview.rest
        if not self._brief:
            return {"The rest": [block for result in rest for block in self.claim(result)]}
        trusted = [block for result in self._overview.trusted for block in self._premise(result)]
        doubted = [result for result in rest if id(result) not in self._told and result.warnings]
        warned = [block for result in doubted for block in self.claim(result)]
        rest = [result for result in rest if id(result) not in self._told]
        unlinked = sum(result.claim.is_unlinked for result in rest)
        count = tally(rest) + (f"; {unlinked} of them not linked, and for the reader to judge" if unlinked else "")
        advice = b.Emphasis("--all lists every claim as it was read; `symbounds show ID` gives one in full.", "dim")
        return {
            "What they rest on, which is not proved": trusted,
            "With warnings": warned,
            "The rest": [b.Paragraph(words, 1) for words in (count, advice) if words],
        }

    def _premise(self, result: ClaimResult) -> Iterator[b.Block]:
        self._told.add(id(result))
        word = b.Emphasis(footing(result), b.colour_of(b.Badge(result.verdict)))
        yield b.Paragraph([b.Emphasis(result.id), "  ", word, "  ", gist(result)], 1, hangs=True)
        yield from (b.Paragraph(line, 3) for line in _doubts(result))

    def _details(self, result: ClaimResult) -> Iterator[b.Words]:
        claim = result.claim
        yield from [claim.title] if claim.title else []
        if not result.ok:
            yield from b.styled(result.problems(), "red")
            return
        for part in result.parts:
            text = _abridged(part.text) if self._abridged else part.text
            yield b.Emphasis(["step: " if part.role == "step" else "", b.Code(text)], "dim" if claim.title else "")
        yield from [b.Emphasis(claim.unchecked, "dim" if claim.title else "")] if claim.unchecked else []
        if result.counterexample is not None:
            yield b.Emphasis(in_brief(result.counterexample), "red")
        if list(claim.premises) != [each.id for each in result.rests_on]:
            yield b.Emphasis(f"from {', '.join(claim.premises)}", "dim")
        yield from _foundations(result)
        yield from _doubts(result)


def _cases(result: ClaimResult) -> str:
    if result.counterexample is not None or not result.cases:
        return ""
    undecided = f", {result.undecided} undecided" if result.undecided else ""
    return f"  {result.cases} case{'s' * (result.cases > 1)}{undecided}"


def _foundations(result: ClaimResult) -> Iterator[b.Words]:
    if result.claim.assumed:
        yield b.Emphasis(f"assumed: {result.claim.assumed}", "yellow")
    if result.claim.is_unlinked:
        yield b.Emphasis(UNLINKED, "yellow")
    names = [each.id + " (not linked)" * each.claim.is_unlinked for each in result.rests_on]
    if names:
        yield b.Emphasis(f"rests on {', '.join(names)}", "cyan")
    if cited := citations(result):
        yield b.Emphasis(f"cites {'; '.join(cited)}", "cyan")


def _doubts(result: ClaimResult) -> list[b.Words]:
    return [b.Emphasis(f"warning: {text}", "yellow") for text in result.warnings]


def _abridged(statement: str) -> str:
    """The middle goes, since the conditions come last."""
    half = _STATEMENT_CHARACTERS // 2
    return statement if len(statement) <= 2 * half else f"{statement[: half - 2]} … {statement[2 - half :]}"
