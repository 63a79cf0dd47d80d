"""What a scan came to: for a terminal, for scripts, as a page and as a claim file."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import Statement
from symbounds.support.files import FilePath, write_atomically
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.text import to_text

WORST_FIRST = ("refuted", "undefined", "suspect", "unknown", "skipped", "proved", "definition")
_ALARMING = WORST_FIRST[:3]
_LONGEST_LINE = 300


@dataclass(frozen=True)
class ScannedStep(b.Displayed):
    """One link of a chain, at the line of its sign. ``source`` is its LaTeX, with the macros expanded.

    ``conditions`` are those that were used, each with its line. ``unknowns`` has the LaTeX that each unknown quantity
    of the statement stands for. ``holds_if`` is a further condition under which a failing step was proved.

    >>> import pathlib, tempfile
    >>> from symbounds import scan
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "a.md").write_text("Let $x > 0$. Then $$x < 2x \\\\le 1.$$")
    ...     result = scan(f"{folder}/a.md")
    >>> result.steps[0].line, result.steps[0].verdict
    (1, 'proved')
    """

    file: str
    line: int
    verdict: str
    source: str
    statement: Statement | None = None
    witness: Mapping[str, str] | None = None
    reason: str = ""
    holds_if: str = ""
    conditions: tuple[tuple[str, int], ...] = ()
    unknowns: Mapping[str, str] = field(default_factory=dict)
    details: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    def to_json(self) -> dict[str, Any]:
        document: dict[str, Any] = {
            "file": self.file,
            "line": self.line,
            "verdict": self.verdict,
            "source": self.source,
        }
        if self.statement is not None:
            document["statement"] = to_text(self.statement)
            document["conditions"] = [{"source": text, "line": line} for text, line in self.conditions]
        if self.witness is not None:
            document["witness"] = dict(self.witness)
        optional = {"reason": self.reason, "holds_if": self.holds_if, "unknowns": dict(self.unknowns)}
        return document | {key: value for key, value in optional.items() if value}

    def blocks(self) -> list[b.Block]:
        text = self.source if self.statement is None else to_text(self.statement)
        subject: b.Words = text if self.statement is None else self.statement
        if self.verdict == "skipped":
            subject = b.shortened(f"{self.reason}: {text}".removesuffix(": "), _LONGEST_LINE)
        elif self.verdict not in (*_ALARMING, "proved") and len(text) > _LONGEST_LINE:
            subject = b.shortened(text, _LONGEST_LINE)
        place = b.Emphasis(f"{self.file}:{self.line}: ")
        head = b.Paragraph([place, b.Emphasis(b.Badge(self.verdict)), ": ", subject], hangs=True)
        is_evident = self.verdict == "skipped" or self.reason.startswith("it depends on $")
        why = [] if is_evident else [("because", _quoting(self.reason))]
        return [head, _facts(self) if self.verdict in _ALARMING else b.Facts([*why, *_legend(self)])]


def _facts(step: ScannedStep) -> b.Facts:
    rows: list[tuple[b.Words, b.Words]] = [row for row in step.details if row[0] not in ("because", "left - right")]
    rows += [("because", _quoting("" if step.verdict == "undefined" else step.reason))]
    rows += [("holds if", _quoting(step.holds_if)), *_legend(step)]
    lines: dict[int, list[b.Words]] = {}
    for text, line in sorted(step.conditions, key=lambda condition: condition[1]):
        lines.setdefault(line, []).append(b.Code(b.shortened(text, _LONGEST_LINE)))
    given = [[*b.joined(texts), b.Emphasis(f" (line {line})", "dim")] for line, texts in lines.items()]
    return b.Facts([*rows, ("given", b.Lines(given) if given else "")])


def _legend(step: ScannedStep) -> list[tuple[b.Words, b.Words]]:
    return [(name, b.Code(b.shortened(latex, _LONGEST_LINE))) for name, latex in step.unknowns.items()]


def _quoting(text: str) -> b.Words:
    """What stands between dollars is the paper's LaTeX, which is shown and never set."""
    parts = re.split(r"\$(?! )([^$]+)\$", text)
    return text and [b.Code(b.shortened(part, _LONGEST_LINE)) if k % 2 else part for k, part in enumerate(parts)]


@dataclass(frozen=True, repr=False)
class Scan(b.Displayed):
    """The steps of a paper in their order, each with its verdict. It is ``ok`` unless one is refuted or undefined.

    >>> import pathlib, tempfile
    >>> from symbounds import scan
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "a.md").write_text("Let $x > 0$. Then $$x < 2x \\\\le 1.$$")
    ...     result = scan(f"{folder}/a.md")
    >>> [step.verdict for step in result.steps], result.ok
    (['proved', 'refuted'], False)
    """

    file: str
    steps: tuple[ScannedStep, ...]
    warnings: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return all(step.verdict not in ("refuted", "undefined") for step in self.steps)

    @property
    def counts(self) -> dict[str, int]:
        """How many steps have each verdict, worst first."""
        counts = Counter(step.verdict for step in self.steps)
        return {verdict: counts[verdict] for verdict in WORST_FIRST}

    def to_json(self) -> dict[str, Any]:
        return {"steps": [step.to_json() for step in self.steps], "counts": self.counts, "warnings": [*self.warnings]}

    def __repr__(self) -> str:
        return f"{self.file}: {self._summary()}"

    def _summary(self) -> str:
        counts, total = self.counts, len(self.steps)
        read = ", ".join(f"{count} {verdict}" for verdict, count in counts.items() if count and verdict != "skipped")
        head = f"{total} step{'s' * (total != 1)}: {total - counts['skipped']} read"
        return f"{head}{f' ({read})' if read else ''}, {counts['skipped']} skipped"

    def _worst_first(self) -> list[ScannedStep]:
        """Of the suspects, those come last that want only a sign, and before them those that lack a range."""

        def rank(step: ScannedStep) -> tuple[int, bool, bool, bool]:
            is_suspect = step.verdict == "suspect"
            return (
                WORST_FIRST.index(step.verdict),
                is_suspect
                and all(
                    re.search(r"(?:>|>=|!=) 0$|integer$|^no prob|^each term", each)
                    for each in step.holds_if.split(" and ")
                ),
                is_suspect and "no range" in step.reason,
                is_suspect and bool(step.unknowns),
            )

        return sorted(self.steps, key=rank)

    def blocks(self, *, brief: bool = False) -> list[b.Block]:
        """A line for each step, as compilers print them. ``brief`` keeps to the steps that fail."""
        steps = [step for step in self._worst_first() if step.verdict in _ALARMING or not brief]
        blocks = [block for step in steps for block in step.blocks()]
        return [
            *blocks,
            b.Warnings(self.warnings),
            b.Heading(b.Emphasis(self._summary())) if blocks else b.Paragraph(self._summary()),
        ]

    def write_html(self, path: FilePath) -> None:
        """One page that needs no script and no network, with each step as it was written and as it was read."""
        from symbounds.syntax.write.documents.html import html_document

        entries: dict[str, list[b.Block]] = {}
        for place, step in enumerate(self._worst_first(), 1):
            formula = [] if step.statement is None else [b.Display(step.statement)]
            heading: list[b.Words] = [b.Badge(step.verdict), " ", b.Code(f"{step.file}:{step.line}")]
            entry = b.Entry(
                f"step-{place}", heading, [*formula, b.Facts([("written", b.Code(step.source)), *_facts(step).rows])]
            )
            entries.setdefault(step.verdict, []).append(entry)
        sections = [b.Section(f"{verdict.capitalize()} ({len(each)})", each) for verdict, each in entries.items()]
        if self.warnings:
            sections.insert(0, b.Section(f"Warnings ({len(self.warnings)})", [*map(b.Paragraph, self.warnings)]))
        symbols = {name: f"u_{{{name[1:]}}}" for step in self.steps for name in step.unknowns if name[1:].isdigit()}
        document = b.Document(f"Scan of {Path(self.file).name}", self._summary(), sections, symbols)
        write_atomically(path, html_document(document, {}))

    def write_claims(self, path: FilePath) -> None:
        """A claim file for ``verify``, with each step that was proved, refuted or undefined, and that expectation."""
        lines, ids = ["version = 1", f"title = {_quoted(f'Steps of {Path(self.file).name}')}"], Counter[str]()
        for step in self.steps:
            if step.statement is not None and step.verdict in ("proved", "refuted", "undefined"):
                name = f"{re.sub(r'[^A-Za-z0-9_]+', '-', Path(step.file).stem).strip('-')[:40] or 'line'}-{step.line}"
                ids[name] += 1
                keys = {
                    "id": name + (f"-{ids[name]}" if ids[name] > 1 else ""),
                    "source": f"{Path(step.file).name}:{step.line}",
                    "claim": to_text(step.statement),
                    "expect": step.verdict,
                }
                lines += ["", "[[claims]]", *(f"{key} = {_quoted(value)}" for key, value in keys.items())]
        if not ids:
            raise InputError(f"no step was proved or refuted, so there is nothing to write to {path}")
        write_atomically(path, "\n".join(lines) + "\n")


def _quoted(text: str) -> str:
    return json.dumps("".join(filter(str.isprintable, text)), ensure_ascii=False)
