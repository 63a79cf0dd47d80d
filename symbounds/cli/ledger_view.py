"""Verified claims, laid out for people: the table of a ledger, and one claim in full."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from rich import box
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from symbounds.claims.results import ClaimResult, PartResult, Verification
from symbounds.claims.verdict import Verdict
from symbounds.cli.output import console
from symbounds.export.explain.explanation import explain
from symbounds.syntax.write.latex import to_latex
from symbounds.syntax.write.prose import prose_latex

_STYLES = {"proved": "green", "derived": "cyan", "tested": "blue", "unknown": "yellow", "unchecked": "dim"}
_MAX_STATEMENT_CHARACTERS = 140
_MAX_WITNESS_CHARACTERS = 300  # in the table; `show` prints it all


def print_verification(verification: Verification, *, abridged: bool = False) -> None:
    """``abridged`` shortens long statements, such as those in which the catalogue's bounds are spelt out."""
    table = Table("", "claim", "verdict", "cases", "", box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.columns[1].no_wrap, table.columns[3].justify, table.columns[4].overflow = True, "right", "fold"
    repair = ""
    ids = [result.id for result in verification]
    for result, following in zip(verification, [*ids[1:], ""], strict=False):
        mark = Text("✗", "bold red") if not result.ok else Text("·" if result.claim.unchecked else "✓", "green")
        name = Text(("↳ " if result.id == repair else "") + result.id, "bold")
        cases = str(result.cases or "") + (f" +{result.undecided}?" if result.undecided else "")
        cases = cases if result.counterexample is None else ""
        summary = Text("\n").join(_summary(result, following, abridged))
        table.add_row(mark, name, _verdict(result.verdict), Text(cases, "dim"), summary)
        repair = result.claim.repair
    out = console()
    if verification.title:
        out.print(Text(verification.title, "bold"))
    out.print(table)
    out.print(Text(verification.summary(), "bold green" if verification.ok else "bold red"))
    if any(result.undecided for result in verification):
        out.print("+n? counts the generated cases that were left undecided.", style="dim")


def _verdict(kind: str) -> Text:
    return Text(kind, _STYLES.get(kind, "red"))


def _summary(result: ClaimResult, following: str, abridged: bool) -> Iterator[Text]:
    claim = result.claim
    if heading := claim.title or claim.unchecked:
        yield Text(heading)
    if not result.ok:
        yield Text("\n".join([f"expected {claim.expect}", *result.problems()]), "red")
        return
    for part in result.parts:
        text = _abridged(part.text) if abridged else part.text
        yield Text(("step: " if part.role == "step" else "") + text, "dim" if claim.title else "")
    if claim.title and claim.unchecked:
        yield Text(claim.unchecked, "dim")
    if result.counterexample is not None:
        yield Text(_in_brief(result.counterexample), "red")
    if claim.repair not in ("", following):
        yield Text(f"repaired by {claim.repair}", "dim")
    if claim.is_derivation:
        yield Text(f"from {'; '.join([*claim.premises, *claim.citations])}", "dim")
    yield from (Text(f"warning: {text}", "yellow") for text in result.warnings)


def _abridged(statement: str) -> str:
    """The middle goes, since the conditions come last."""
    half = _MAX_STATEMENT_CHARACTERS // 2
    return statement if len(statement) <= 2 * half else f"{statement[: half - 2]} … {statement[2 - half :]}"


def _in_brief(verdict: Verdict) -> str:
    lines = dict(verdict.details())
    place = lines.get("at", "")
    place = place if len(place) <= _MAX_WITNESS_CHARACTERS else place[:_MAX_WITNESS_CHARACTERS] + "…"
    why = verdict.reason if verdict.sides is None else f"left {lines['left']}, right {lines['right']}"
    return ": ".join(filter(None, (place and f"at {place}", why)))


def print_claim(result: ClaimResult, *, full: bool) -> None:
    """A claim's record, then each part with its proof or its counterexample."""
    claim, out = result.claim, console()
    expected = "" if result.ok else f", but expected {claim.expect}"
    out.print(Text.assemble("\n", (claim.id, "bold"), "  ", _verdict(result.verdict), (expected, "red")))
    out.print(_grid(_record_rows(result)))
    for part in result.parts:
        out.print(Text.assemble("\n", (f"{part.role}  ", "bold"), _verdict(part.verdict.verdict), f"  {part.title}"))
        out.print(_grid(_part_rows(part)))
        print_proof(part.verdict, full=full)


def print_proof(verdict: Verdict, *, full: bool = False) -> None:
    """The steps behind a verdict, if it has any."""
    if (certificate := verdict.certificate) is not None and certificate.proof:
        out, steps = console(), explain(certificate, full=full).text().splitlines()
        out.print("\n".join(["", *(_hanging(step, out.width) for step in steps)]), soft_wrap=True)


def _hanging(line: str, width: int) -> str:
    """A line of a proof, wrapped so that its depth can still be seen."""
    indent = "  " + line.removesuffix(line.lstrip())
    return textwrap.fill(line.lstrip(), width, initial_indent=indent, subsequent_indent=indent + "    ")


def _record_rows(result: ClaimResult) -> list[tuple[str, str]]:
    claim = result.claim
    rows = [("claim", claim.title), ("source", claim.source), ("note", claim.note), ("because", claim.unchecked)]
    rows += [("premise", f"{premise.id} ({premise.verdict})  {premise.claim.title}") for premise in result.premises]
    return [*rows, *(("cited", citation) for citation in claim.citations), ("repaired by", claim.repair)]


def _part_rows(part: PartResult) -> list[tuple[str, str]]:
    rows = [("says", part.text), *part.details()]
    if part.tests is not None and part.tests.witness not in (None, part.verdict.witness):
        rows.append(("tests found", _in_brief(part.tests)))
    return rows


def _grid(rows: list[tuple[str, str]]) -> Padding:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for label, text in rows:
        if text:
            table.add_row(label, Text(text))
    return Padding(table, (0, 0, 0, 2), expand=False)


def claim_latex(result: ClaimResult, *, full: bool) -> str:
    """What ``print_claim`` shows, for the body of a document that loads amsmath and amssymb."""
    lines = [rf"\paragraph{{{prose_latex(result.id)} ({result.verdict}).}}", *_latex_rows(_record_rows(result))]
    for part in result.parts:
        statement, certificate = part.verdict.statement, part.verdict.certificate
        says = prose_latex(part.text) if statement is None else f"${to_latex(statement)}$"
        lines.append(rf"\par\medskip\noindent\textbf{{{part.role.capitalize()} ({part.verdict.verdict}).}}")
        lines += [rf"{{\raggedright {prose_latex(part.title)} {says}\par}}", *_latex_rows(part.details())]
        if certificate is not None and certificate.proof:
            lines.append(explain(certificate, full=full).latex())
    return "\n".join(lines)


def _latex_rows(rows: list[tuple[str, str]]) -> list[str]:
    return [rf"\noindent\emph{{{label}:}} {prose_latex(text)}\par" for label, text in rows if text]
