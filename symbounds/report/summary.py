"""A report's first page: what is amiss, what is false, the main results and what they rest on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from symbounds.claims.layout import footing, outcome
from symbounds.claims.overview import Overview, citations, gist, tally
from symbounds.claims.results import ClaimResult
from symbounds.report.dependencies import dependency_picture
from symbounds.syntax.write.documents import blocks as b

_GIST_LENGTH = 240
_ROOMY_ROWS = 20
_MEANINGS = {
    "proved": "The kernel accepted a certificate for the whole domain, definedness included. It takes no premise as "
    "given.",
    "derived": "The kernel proved its statement from those of its premises, of which some are not proved. It holds if "
    "they do.",
    "not linked": "Called derived, but an argument for the reader to judge. The kernel proved its steps, if it has "
    "any; nothing has checked that they add up to the claim.",
    "tested": "Held on generated cases, each decided rigorously. This is not a proof.",
    "assumed": "Called tested, as it was. No proof is sought, for the reason given with it.",
    "refuted": "A point of the domain breaks the claim, confirmed in exact or ball arithmetic.",
    "undefined": "A side has no real value at a point of the domain.",
    "unknown": "Not settled in the time given.",
    "unchecked": "Can't be checked here, for the reason given.",
}


class Summary:
    def __init__(self, overview: Overview, link: Callable[[ClaimResult], b.Code]) -> None:
        self._overview, self._link = overview, link

    def sections(self) -> list[b.Section]:
        picture = dependency_picture(self._overview.main)
        return [
            b.Section("Summary", [*self._amiss(), *self._false(), *self._main(), *self._rest()]),
            *([b.Section("What depends on what", [*picture, *self._trusted()])] if picture else []),
            b.Section("Every verdict", [self._legend(), self._index()]),
        ]

    def _amiss(self) -> Iterator[b.Block]:
        surprises = [[self._link(result), " is ", outcome(result)] for result in self._overview.surprises]
        if surprises:
            yield b.Paragraph([b.Emphasis("Not as expected: "), *b.joined(surprises, "; "), "."])
        if doubted := [self._link(result) for result in self._overview.results if result.warnings]:
            yield b.Paragraph([b.Emphasis("With warnings: "), *b.joined(doubted), "."])

    def _false(self) -> Iterator[b.Block]:
        rows: list[list[b.Words]] = [
            [[self._said(result), " ", _place(result)], self._repair(result)] for result in self._overview.false
        ]
        if rows:
            yield b.Table([b.styled(["What is false", "Its repair"], "bold")], rows, widths=(0.49, 0.52), dense=True)

    def _repair(self, result: ClaimResult) -> b.Words:
        repair = self._overview.repair(result)
        if repair is None:
            return b.Code(result.claim.repair) if result.claim.repair else "none is given"
        return [self._said(repair), " (", _standing(repair), ")"]

    def _main(self) -> Iterator[b.Block]:
        """On a crowded page, a result that has a name in the paper goes without its title."""
        main = self._overview.main
        rows: list[list[b.Words]] = [
            [self._named(result), self._said(result), [outcome(result), *self._footing(result)]] for result in main
        ]
        headers = b.styled(["Main result", "What it says", "Verdict, and what it rests on"], "bold")
        if len(main) + len(self._overview.false) > _ROOMY_ROWS and all(result.claim.main for result in main):
            headers, rows = headers[::2], [row[::2] for row in rows]
        if rows:
            widths = (0.15, 0.45, 0.41) if len(headers) == 3 else (0.2, 0.81)
            yield b.Table([headers], rows, widths=widths, dense=True)

    def _named(self, result: ClaimResult) -> b.Words:
        link = self._link(result)
        return b.Link(result.claim.main, link.anchor) if result.claim.main else link

    def _footing(self, result: ClaimResult) -> Iterator[b.Words]:
        if result.claim.is_unlinked:
            yield b.Emphasis(", but not linked: for the reader to judge", "yellow")
        if result.claim.assumed:
            yield f"; assumed: {result.claim.assumed}"
        if result.rests_on:
            links: list[b.Words] = [
                [self._link(each), " (not linked)" * each.claim.is_unlinked] for each in result.rests_on
            ]
            yield ["; rests on " if result.claim.is_unlinked else " from ", *b.joined(links)]
        if cited := citations(result):
            yield f"; cites {'; '.join(cited)}"

    def _rest(self) -> Iterator[b.Block]:
        overview = self._overview
        label = "The rest: " if len(overview.rest) < len(overview.results) else "The claims: "
        counted: b.Words = [b.Emphasis(label), tally(overview.rest), ". "] if overview.rest else ""
        yield b.Paragraph([counted, "" if overview.surprises else "Every verdict is as the ledger expects."])

    def _trusted(self) -> Iterator[b.Block]:
        rows: list[list[b.Words]] = [
            [self._link(each), _standing(each), [_gist(each), each.claim.assumed and f" ({each.claim.assumed})"]]
            for each in self._overview.trusted
        ]
        if rows:
            yield b.Table([("not proved", "standing", "what it says")], rows, widths=(0.26, 0.12, 0.63), dense=True)

    def _legend(self) -> b.Table:
        counts = Counter(map(footing, self._overview.results))
        rows: list[list[b.Words]] = [
            [_badge(word), str(counts[word]), meaning] for word, meaning in _MEANINGS.items() if counts[word]
        ]
        return b.Table([("verdict", "claims", "meaning")], rows, widths=(0.14, 0.08, 0.79))

    def _index(self) -> b.Table:
        rows = [
            [self._link(result), _standing(result) if result.ok else outcome(result), _gist(result)]
            for result in self._overview.results
        ]
        return b.Table([("claim", "verdict", "what it says")], rows, widths=(0.31, 0.13, 0.57), dense=True)

    def _said(self, result: ClaimResult) -> b.Words:
        return b.Link(_gist(result), self._link(result).anchor)


def _gist(result: ClaimResult) -> b.Words:
    words = gist(result)
    return b.shortened(words, _GIST_LENGTH) if isinstance(words, str) else words


def _place(result: ClaimResult) -> b.Words:
    return b.Emphasis(f"({b.shortened(result.claim.source, _GIST_LENGTH) or result.id})", "dim")


def _standing(result: ClaimResult) -> b.Words:
    return _badge(footing(result))


def _badge(word: str) -> b.Words:
    return b.Emphasis(word, "bold yellow") if word in ("not linked", "assumed") else b.Badge(word)
