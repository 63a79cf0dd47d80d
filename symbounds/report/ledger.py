"""The sections of a report that tell of claims: each claim in full, the axioms used, and the proofs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from symbounds.claims.claim import listed
from symbounds.claims.layout import ClaimLayout, Fact
from symbounds.claims.overview import Overview
from symbounds.claims.results import ClaimResult, PartResult, Verification
from symbounds.claims.witnesses import plain_values
from symbounds.claims.wording import broken_conclusion, failing_instance
from symbounds.export.explain.explanation import explain
from symbounds.kernel.axioms import AXIOMS
from symbounds.kernel.certificates import Certificate
from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.terms import apply
from symbounds.plots.refutations import refutation
from symbounds.report.summary import Summary
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.documents.typesetting import MAX_PLAIN_LENGTH
from symbounds.syntax.write.latex import decimal_latex

MAX_PICTURES = 40
MAX_PROOF_LINES = 1_000


class LedgerSections(ClaimLayout):
    """Tells a verification. ``certificates`` gathers, by file name, those that its entries refer to."""

    def __init__(self, verification: Verification, symbols: Mapping[str, str], *, full: bool) -> None:
        super().__init__(proofs=True, full=full)
        self.certificates: dict[str, Certificate] = {}
        self._results, self._symbols = verification.results, symbols
        self._names = dict(zip((id(result.claim) for result in self._results), _names(self._results), strict=True))
        self._axioms: set[str] = set()
        self._overview = Overview(self._results)
        self._appendix: list[b.Block] = []
        self._pictures = 0

    def opening(self) -> list[b.Section]:
        return Summary(self._overview, self._link).sections()

    def appendix(self) -> list[b.Section]:
        """The proofs of the entries told so far."""
        return [b.Section("Proofs", self._appendix, is_appendix=True)] if self._appendix else []

    def entry(self, result: ClaimResult) -> b.Entry:
        entry = super().entry(result)
        return replace(entry, blocks=[*entry.blocks, *self._picture(result)])

    def checking(self) -> b.Section:
        """It lists the axioms of the entries told so far."""
        replay = b.Code("symbounds replay certificates/NAME.json")
        advice: b.Words = ["Each certificate lies in the folder beside this report, and ", replay, " checks it again."]
        axioms = [b.Paragraph([b.Code(name), ": ", AXIOMS[name]], 1) for name in sorted(self._axioms)]
        trusted = "Besides the kernel's rules, the proofs rest on " + ("these axioms." if axioms else "no axiom.")
        return b.Section("Checking this report", [b.Paragraph(advice), b.Paragraph([trusted]), *axioms])

    def _name(self, result: ClaimResult) -> str:
        return self._names[id(result.claim)]

    def _label(self, result: ClaimResult, part: PartResult, place: int) -> list[b.Block]:
        return super()._label(result, part, place) if len(result.parts) > 1 or part.title else []

    def _title(self, result: ClaimResult) -> str:
        return b.shortened(result.claim.title, MAX_PLAIN_LENGTH)

    def _link(self, result: ClaimResult) -> b.Code:
        name = self._names.get(id(result.claim))
        return b.Code(result.id, anchor=f"claim-{name}" if name else "")

    def _repair(self, result: ClaimResult) -> b.Words:
        repair = self._overview.repair(result)
        return super()._repair(result) if repair is None else self._mention(repair)

    def _facts(self, result: ClaimResult, part: PartResult) -> list[Fact]:
        verdict, rows = part.verdict, [*_as_written(result, part), *self._details(part)]
        if verdict.certificate is not None and verdict.checked is not None:
            file = f"certificates/{self._name(result)}{part.key.removeprefix(result.id)}.json"
            self.certificates[file] = verdict.certificate
            self._axioms.update(verdict.checked.axioms)
            rows.append(("axioms", b.joined([[b.Code(name)] for name in sorted(verdict.checked.axioms)])))
            rows.append(("certificate", [b.Code(file, file=file)]))
        return rows

    def _details(self, part: PartResult) -> Iterator[Fact]:
        """The part's labelled lines, with mathematics in place of text wherever the kernel has the terms."""
        certificate, typeset_lines = part.verdict.certificate, {}
        if certificate is not None and certificate.point:
            values = plain_values(certificate.point).items()
            typeset_lines["at"] = b.joined(apply("==", *pair) for pair in values)
        if certificate is not None and part.verdict.sides is not None:
            typeset_lines["fails"] = [failing_instance(broken_conclusion(certificate), certificate.point)]
        for label, text in part.details(tables=False):
            is_number = label in ("left", "right", "left - right") and text[-1].isdigit() and len(text) < 60
            plain: b.Words = b.Math(decimal_latex(text)) if is_number else b.shortened(text, MAX_PLAIN_LENGTH)
            yield label.replace("-", "−"), typeset_lines.get(label, plain)

    def _proof(self, result: ClaimResult, part: PartResult, certificate: Certificate) -> list[b.Block]:
        """It goes to the appendix. Its axioms are left to the claim's facts, and to the section on checking."""
        explanation = explain(certificate, full=self._full)
        told = explanation.blocks()[: min(len(explanation.lines), MAX_PROOF_LINES)]
        if rest := len(explanation.lines) - len(told):
            told = [*told, b.Paragraph(f"The other {rest} lines are in the certificate.")]
        number = f"A.{len(self._appendix) + 1}"
        anchor, title = f"proof-{len(self._appendix) + 1}", part.title or self._title(result)
        name = replace(self._link(result), text=part.key)
        heading: b.Words = [b.Emphasis(number), "  ", name, "  ", b.Badge(part.verdict.verdict), "  ", title]
        self._appendix.append(b.Entry(anchor, heading, [b.Display(certificate.statement), b.Proof(told)]))
        return [b.Facts([("proof", b.Link(f"Appendix {number}", anchor))])]

    def _picture(self, result: ClaimResult) -> list[b.Picture]:
        if result.counterexample is None or self._pictures >= MAX_PICTURES:
            return []
        try:
            chart = refutation(result, symbols=self._symbols)
        except SymboundsError:  # a generated case, or a claim with no variable that can move
            return []
        self._pictures += 1
        caption: b.Words = ["The two sides of ", b.Code(result.id), " around its witness."]
        return [b.Picture(f"claim-{self._name(result)}", chart, caption, width=0.78)]


def _names(results: Sequence[ClaimResult]) -> Iterator[str]:
    """Each claim's id; with a number after it, where another ledger has used that id."""
    seen: Counter[str] = Counter()
    for result in results:
        seen[result.id.casefold()] += 1
        count = seen[result.id.casefold()]
        yield result.id if count == 1 else f"{result.id}+{count}"


def _as_written(result: ClaimResult, part: PartResult) -> list[Fact]:
    """The author's own text, which may have names that the typeset statement spells out."""
    inequality = result.claim.inequalities.get(part.key)
    texts = [] if inequality is None else listed(inequality.statement)
    return [("as written", [b.Code(b.shortened(text, MAX_PLAIN_LENGTH))]) for text in texts if isinstance(text, str)]
