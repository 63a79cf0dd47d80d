"""The sections of a report that tell of claims: the summary, each claim in full, and the axioms used."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from symbounds.claims.claim import listed
from symbounds.claims.results import ClaimResult, PartResult, Verification
from symbounds.claims.wording import broken_conclusion
from symbounds.export.explain.explanation import MAX_INDENT, explain
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.certificates import Certificate
from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.terms import apply
from symbounds.plots.refutations import refutation
from symbounds.report.blocks import (
    Badge,
    Block,
    Code,
    Entry,
    Facts,
    Inline,
    Math,
    Paragraph,
    Picture,
    Proof,
    Section,
    Strong,
    Table,
    Words,
    joined,
)
from symbounds.report.formulas import MAX_PLAIN_LENGTH, displayed, shortened, typeset
from symbounds.syntax.write.latex import decimal_latex

MAX_PICTURES = 40
MAX_PROOF_LINES = 1_000
_SUMMARY_LENGTH = 240
_MEANINGS = {
    "proved": "The kernel accepted a certificate for the whole domain, definedness included.",
    "derived": "Follows, by steps that the kernel proved, from named premises that are only tested or cited.",
    "tested": "Held on generated cases, each decided rigorously. This is not a proof.",
    "refuted": "A point of the domain breaks the claim, confirmed in exact or ball arithmetic.",
    "undefined": "A side has no real value at a point of the domain.",
    "unknown": "Not settled in the time given.",
    "unchecked": "Can't be checked here, for the reason given.",
}


class LedgerSections:
    """Tells a verification. ``certificates`` gathers, by file name, those that its entries refer to."""

    def __init__(self, verification: Verification, symbols: Mapping[str, str], *, full: bool) -> None:
        self.certificates: dict[str, Certificate] = {}
        self._results, self._symbols, self._full = verification.results, symbols, full
        self._names = dict(zip((id(result.claim) for result in self._results), _names(self._results), strict=True))
        self._axioms: set[str] = set()
        self._pictures = 0

    def summary(self) -> Section:
        counts = Counter(result.verdict for result in self._results)
        tally: list[list[Words]] = [
            [[Badge(verdict)], [str(counts[verdict])], [text]] for verdict, text in _MEANINGS.items() if counts[verdict]
        ]
        surprises = [[self._link(result)] for result in self._results if not result.ok]
        outcome = [Strong("Not as expected: "), *joined(surprises), "."]
        doubted = [[self._link(result)] for result in self._results if result.warnings]
        rows: list[list[Words]] = [[[self._link(result)], _verdict(result), _gist(result)] for result in self._results]
        blocks: list[Block] = [
            Table([[["verdict"], ["claims"], ["meaning"]]], tally, (0.14, 0.08, 0.79)),
            Paragraph(outcome if surprises else ["Every claim has the verdict that its ledger expects."]),
            *([Paragraph([Strong("With warnings: "), *joined(doubted), "."])] if doubted else []),
            Table([[["claim"], ["verdict"], ["what it says"]]], rows, (0.31, 0.13, 0.57)),
        ]
        return Section("Summary", blocks)

    def entry(self, result: ClaimResult) -> Entry:
        claim = result.claim
        heading = [Code(claim.id), " ", *_verdict(result), " ", Strong(shortened(claim.title, MAX_PLAIN_LENGTH))]
        blocks: list[Block] = [Paragraph([text]) for text in (claim.note, claim.unchecked) if text]
        blocks += _facts(self._record(result))
        for place, part in enumerate(result.parts, 1):
            blocks += self._part(result, part, place)
        if claim.repair:
            blocks.append(Facts([("repaired by", self._repair(result))]))
        return Entry(f"claim-{self._names[id(claim)]}", heading, [*blocks, *self._picture(result)])

    def checking(self) -> Section:
        """The last section. It lists the axioms of the entries told so far."""
        replay = Code("symbounds replay certificates/NAME.json")
        advice: Words = ["Each certificate lies in the folder beside this report, and ", replay, " checks it again."]
        axioms = [Paragraph([Code(name), ": ", typeset(AXIOMS[name], {})], 1) for name in sorted(self._axioms)]
        trusted = "Besides the kernel's rules, the proofs rest on " + ("these axioms." if axioms else "no axiom.")
        return Section("Checking this report", [Paragraph(advice), Paragraph([trusted]), *axioms])

    def _link(self, result: ClaimResult) -> Code:
        name = self._names.get(id(result.claim))
        return Code(result.id, anchor=f"claim-{name}" if name else "")

    def _record(self, result: ClaimResult) -> Iterator[tuple[str, Words]]:
        claim = result.claim
        yield "source", [claim.source]
        for premise in result.premises:
            yield "premise", [self._link(premise), " ", Badge(premise.verdict), " ", premise.claim.title]
        yield from (("cited", [citation]) for citation in claim.citations)

    def _repair(self, result: ClaimResult) -> Words:
        """Several ledgers may share an id; a claim's own repair is the one placed nearest to it."""
        places = {id(each): place for place, each in enumerate(self._results)}
        namesakes = [each for each in self._results if each.id == result.claim.repair]
        if not namesakes:
            return [Code(result.claim.repair)]
        repair = min(namesakes, key=lambda each: abs(places[id(each)] - places[id(result)] - 1))
        return [self._link(repair), " ", Badge(repair.verdict), " ", repair.claim.title]

    def _part(self, result: ClaimResult, part: PartResult, place: int) -> Iterator[Block]:
        verdict = part.verdict
        label = f"{place}. {part.role.capitalize()} " if len(result.parts) > 1 else ""
        lead: list[Inline] = [Strong(label), Badge(verdict.verdict), " "] if label else []
        if verdict.statement is None:
            yield Paragraph([*lead, part.text])
        else:
            if lead or part.title:
                yield Paragraph([*lead, part.title])
            yield displayed(typeset(verdict.statement, self._symbols))
        rows = [*_as_written(result, part), *self._details(part)]
        if verdict.certificate is not None and verdict.checked is not None:
            file = f"certificates/{self._names[id(result.claim)]}{part.key.removeprefix(result.id)}.json"
            self.certificates[file] = verdict.certificate
            self._axioms.update(verdict.checked.axioms)
            rows.append(("axioms", joined([[Code(name)] for name in sorted(verdict.checked.axioms)])))
            rows.append(("certificate", [Code(file, file=file)]))
        yield from _facts(rows)
        if verdict.certificate is not None and verdict.certificate.proof:
            yield self._proof(verdict.certificate)

    def _details(self, part: PartResult) -> Iterator[tuple[str, Words]]:
        """The part's labelled lines, with mathematics in place of text wherever the kernel has the terms."""
        certificate, typeset_lines = part.verdict.certificate, {}
        if certificate is not None and certificate.point:
            values = sorted(certificate.point.items(), key=lambda pair: pair[0].name)
            typeset_lines["at"] = joined([[typeset(apply("==", *pair), self._symbols)] for pair in values])
        if certificate is not None and part.verdict.sides is not None:
            typeset_lines["fails"] = [typeset(broken_conclusion(certificate), self._symbols)]
        for label, text in part.details():
            is_number = label in ("left", "right", "left - right") and text[-1].isdigit() and len(text) < 60
            plain: Inline = Math(decimal_latex(text)) if is_number else shortened(text, MAX_PLAIN_LENGTH)
            yield label.replace("-", "−"), typeset_lines.get(label, [plain])

    def _proof(self, certificate: Certificate) -> Proof:
        lines = explain(certificate, full=self._full).lines
        told = [
            Paragraph(
                [part if isinstance(part, str) else typeset(part, self._symbols) for part in line.parts],
                min(line.depth, MAX_INDENT),
            )
            for line in lines[:MAX_PROOF_LINES]
        ]
        rest = Paragraph([f"The other {len(lines) - len(told)} lines are in the certificate."])
        return Proof(told if len(told) == len(lines) else [*told, rest])

    def _picture(self, result: ClaimResult) -> list[Picture]:
        if result.counterexample is None or self._pictures >= MAX_PICTURES:
            return []
        try:
            chart = refutation(result, symbols=self._symbols)
        except SymboundsError:  # a generated case, or a claim with no variable that can move
            return []
        self._pictures += 1
        caption: Words = ["The two sides of ", Code(result.id), " around its witness."]
        return [Picture(f"claim-{self._names[id(result.claim)]}", chart, caption, width=0.78)]


def _names(results: Sequence[ClaimResult]) -> Iterator[str]:
    """Each claim's id; with a number after it, where another ledger has used that id."""
    seen: Counter[str] = Counter()
    for result in results:
        seen[result.id.casefold()] += 1
        count = seen[result.id.casefold()]
        yield result.id if count == 1 else f"{result.id}+{count}"


def _verdict(result: ClaimResult) -> list[Inline]:
    if result.ok:
        return [Badge(result.verdict)]
    is_stale = any(part.origin == "stale" for part in result.parts)
    return [Badge(result.verdict), " (stale certificate)" if is_stale else f" (expected {result.claim.expect})"]


def _gist(result: ClaimResult) -> Words:
    text = result.claim.title or result.claim.unchecked or next((part.text for part in result.parts), "")
    is_formula = not result.claim.title and bool(result.claim.inequalities)
    return [(Code if is_formula else str)(shortened(text, _SUMMARY_LENGTH))]


def _as_written(result: ClaimResult, part: PartResult) -> list[tuple[str, Words]]:
    """The author's own text, which may have names that the typeset statement spells out."""
    inequality = result.claim.inequalities.get(part.key)
    texts = [] if inequality is None else listed(inequality.statement)
    return [("as written", [Code(shortened(text, MAX_PLAIN_LENGTH))]) for text in texts if isinstance(text, str)]


def _facts(rows: Iterable[tuple[str, Words]]) -> list[Facts]:
    kept = [(label, words) for label, words in rows if any(words)]
    return [Facts(kept)] if kept else []
