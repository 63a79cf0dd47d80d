"""What verifying claims came to: for each part of a claim, for each claim, and for the whole run."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from symbounds.claims.claim import Claim
from symbounds.claims.layout import UNLINKED, ClaimLayout
from symbounds.claims.overview import ledger_blocks, tally
from symbounds.claims.verdict import Verdict
from symbounds.support.messages import unknown_name
from symbounds.syntax.write.documents import blocks as b

# Where a part's certificate came from. A stale one no longer checks against the claim, and was not rebuilt.
Origin = Literal["stored", "built", "stale", "none"]
Role = Literal["statement", "step", "property"]
_STRENGTH = ("tested", "derived", "proved")
_FAILURES = ("refuted", "undefined")


@dataclass(frozen=True)
class PartResult:
    """One statement, step or property of a claim. It is true only if proved or, for a property, tested.

    ``text`` is the statement as it was read, and ``tests`` is the second opinion on a statement or step.
    """

    key: str
    role: Role
    text: str
    verdict: Verdict
    title: str = ""
    tests: Verdict | None = None
    origin: Origin = "none"

    def __bool__(self) -> bool:
        return self.verdict.verdict == ("tested" if self.role == "property" else "proved") and self.origin != "stale"

    @property
    def counted(self) -> Verdict:
        """The verdict that holds this part's counts of cases."""
        return self.verdict if self.tests is None else self.tests

    def details(self, *, tables: bool = True) -> list[tuple[str, str]]:
        """The labelled lines that follow the part's verdict wherever it is shown."""
        lines = replace(self.verdict, cases=0, premises=()).details(tables=tables)
        if self.verdict.verdict == "tested":
            lines = [("not proved" if label == "because" else label, text) for label, text in lines]
        if self.counted.cases and self.verdict.verdict not in _FAILURES:
            undecided = f", and {self.counted.undecided} undecided" if self.counted.undecided else ""
            lines.append(("held on", f"{self.counted.cases} generated cases{undecided}"))
        return lines + [("warning", warning) for warning in self.verdict.warnings]

    def to_json(self) -> dict[str, Any]:
        counts = {"cases": self.counted.cases, "undecided": self.counted.undecided}
        head = {"key": self.key, "role": self.role, "statement": self.text}
        return head | self.verdict.to_json() | counts | {"certificate": self.origin}


@dataclass(frozen=True, repr=False)
class ClaimResult(b.Displayed):
    """A claim, with the results of its parts and of its premises. It is true only if it is ``ok``.

    >>> from symbounds import Claim, verify
    >>> result = verify(Claim("square", "x^2 > 0"), cases=0)["square"]
    >>> result.verdict, result.ok
    ('refuted', False)
    """

    claim: Claim
    parts: tuple[PartResult, ...] = ()
    premises: tuple[ClaimResult, ...] = ()

    @property
    def id(self) -> str:
        return self.claim.id

    @cached_property
    def verdict(self) -> str:
        """One of the six verdicts, or "unchecked" for a remark."""
        if self.claim.unchecked:
            return "unchecked"
        if self.counterexample is not None:
            return self.counterexample.verdict
        if any(part.verdict.verdict == "unknown" for part in self.parts):
            return "unknown"
        closed = [part for part in self.parts if part.role != "property"]
        if self.claim.is_linked and {part.verdict.verdict for part in closed} - {"proved"} == {"derived"}:
            return "derived" if all(premise.verdict in _STRENGTH for premise in self.premises) else "unknown"
        if self.claim.is_unlinked and self._is_derived(closed):
            return "derived"
        if any(part.role == "statement" for part in closed):
            return "proved" if all(part.verdict.verdict == "proved" for part in closed) else "tested"
        return "tested" if len(self.parts) > len(closed) else "unknown"

    @property
    def linked(self) -> bool:
        """Whether the kernel proved the claim's statement from those of its premises."""
        return self.claim.is_linked and self.verdict in ("derived", "proved")

    @cached_property
    def rests_on(self) -> tuple[ClaimResult, ...]:
        """What a derived claim still takes on trust, however far down: unproved premises, and unlinked arguments."""
        found: dict[str, ClaimResult] = {}
        for premise in self._open_premises() if self.verdict == "derived" else ():
            if not (premise.verdict == "derived" and premise.claim.is_linked):
                found[premise.id] = premise
            found |= {each.id: each for each in premise.rests_on}
        return tuple(found.values())

    def _open_premises(self) -> list[ClaimResult]:
        """Those that are not proved. Of a linked derivation, only those that its certificates take as given."""
        unproved = [premise for premise in self.premises if premise.verdict != "proved"]
        if self.claim.is_unlinked:
            return unproved
        used = {given for part in self.parts if part.verdict.checked for given in part.verdict.checked.premises}
        return [each for each in unproved if any(part.verdict.statement in used and not part for part in each.parts)]

    def _is_derived(self, steps: list[PartResult]) -> bool:
        proves_something = steps or any(premise.verdict in ("proved", "derived") for premise in self.premises)
        sound = all(premise.verdict in _STRENGTH for premise in self.premises)
        return bool(proves_something) and sound and all(step.verdict.verdict == "proved" for step in steps)

    @property
    def counterexample(self) -> Verdict | None:
        """The verdict with the witness and both sides. A false step spoils a derivation, but refutes nothing."""
        asserted = (part.verdict for part in self.parts if part.role != "step")
        return next((verdict for verdict in asserted if verdict.verdict in _FAILURES), None)

    @property
    def cases(self) -> int:
        return sum(part.counted.cases for part in self.parts)

    @property
    def undecided(self) -> int:
        return sum(part.counted.undecided for part in self.parts)

    @property
    def ok(self) -> bool:
        """Whether the claim meets its expectation, with no stale certificate. A stronger verdict meets a weaker."""
        found, expected = self.verdict, self.claim.expect
        enough = _STRENGTH[_STRENGTH.index(expected) :] if expected in _STRENGTH else (expected,)
        return found in enough and all(part.origin != "stale" for part in self.parts)

    def __bool__(self) -> bool:
        return self.ok

    @property
    def warnings(self) -> tuple[str, ...]:
        """Those of all its parts."""
        return tuple(dict.fromkeys(warning for part in self.parts for warning in part.verdict.warnings))

    def problems(self) -> list[str]:
        """Why the claim is not as expected: the premises that fail, then each part as read, with what it came to."""
        if self.ok:
            return []
        lines = [f"premise {each.id} is {each.verdict}" for each in self.premises if each.verdict not in _STRENGTH]
        return lines + self._part_lines() or ["it can only be tested, and no case was drawn"] * (not self.cases)

    def _part_lines(self) -> list[str]:
        lines = [UNLINKED] if self.claim.is_unlinked else []
        lines += [f"rests on {', '.join(each.id for each in self.rests_on)}"] if self.rests_on else []
        for part in self.parts:
            lines.append(f"{part.verdict.verdict} {part.role}: {part.text}")
            lines += [f"  {label}: {text}" for label, text in part.details() if not part or label == "warning"]
        return lines

    def to_json(self) -> dict[str, Any]:
        claim = self.claim
        document: dict[str, Any] = {"id": claim.id, "verdict": self.verdict, "expected": claim.expect, "ok": self.ok}
        if claim.statement is not None and self.parts:
            document["statement"] = self.parts[0].text
        if self.warnings:
            document["warnings"] = list(self.warnings)
        if self.counterexample is not None:
            found = self.counterexample.to_json()
            document |= {"witness": {}} | {key: found[key] for key in ("witness", "left", "right") if key in found}
        if claim.is_derivation:
            document["premises"] = [*claim.premises, *claim.citations]
            document["linked"] = self.linked
            document["rests_on"] = [premise.id for premise in self.rests_on]
        texts = ("repair", "title", "source", "assumed", "main")
        document |= {key: text for key in texts if (text := getattr(claim, key))}
        document |= {"cases": self.cases, "undecided": self.undecided}
        return document | {"parts": [part.to_json() for part in self.parts]}

    def __repr__(self) -> str:
        head = f"{self.id}: {self.verdict}" + ("" if self.ok else f", expected {self.claim.expect}")
        return "\n".join([head, *(f"  {line}" for line in self.problems() or self._part_lines())])

    def blocks(self, *, proofs: bool = False, full: bool = False) -> list[b.Block]:
        """With ``proofs``, the steps of each part too; with ``full``, even the routine ones."""
        return [ClaimLayout(proofs=proofs, full=full).entry(self)]


@dataclass(frozen=True, repr=False)
class Verification(b.Displayed):
    """The results of a run, in the ledger's order but with each repair after what it mends. True if all are ``ok``.

    >>> from symbounds import Claim, verify
    >>> run = verify(Claim("square", "x^2 >= x"), Claim("square-repaired", "x^2 >= x", where="x >= 1"))
    >>> run.ok, run["square"].verdict, run["square-repaired"].verdict
    (False, 'refuted', 'proved')
    """

    results: tuple[ClaimResult, ...]
    title: str = ""
    warnings: tuple[str, ...] = ()
    storage_failed: bool = False  # the disk was full or failing, as a warning says

    @property
    def ok(self) -> bool:
        return all(result.ok for result in self.results)

    def __bool__(self) -> bool:
        return self.ok

    def __iter__(self) -> Iterator[ClaimResult]:
        return iter(self.results)

    def __getitem__(self, claim_id: str) -> ClaimResult:
        for result in self.results:
            if result.id == claim_id:
                return result
        raise unknown_name("claim", claim_id, [result.id for result in self.results])

    def summary(self) -> str:
        failed = sum(not result.ok for result in self.results)
        return f"{tally(self.results)}; " + (f"{failed} not as expected" if failed else "all as expected")

    def to_json(self) -> dict[str, Any]:
        claims = [result.to_json() for result in self.results if not result.claim.unchecked]
        remarks = [{"id": each.id, "unchecked": each.claim.unchecked} for each in self.results if each.claim.unchecked]
        warnings = {"warnings": list(self.warnings)} if self.warnings else {}
        return {"claims": claims, "remarks": remarks, "ok": self.ok, **warnings}

    def __repr__(self) -> str:
        return "\n".join([*map(repr, self.results), *(f"warning: {text}" for text in self.warnings), self.summary()])

    def blocks(self, *, abridged: bool = False, folded: bool = False) -> list[b.Block]:
        """What is amiss, what is false, the main results, then the rest, which ``folded`` only counts if they are many.

        ``abridged`` shortens long statements, such as those in which the catalogue's bounds are spelt out.
        """
        return [
            *([b.Paragraph(b.Emphasis(self.title))] if self.title else []),
            *ledger_blocks(self.results, abridged=abridged, folded=folded),
            b.Heading(b.Emphasis(self.summary(), "bold green" if self.ok else "bold red")),
            b.Warnings(self.warnings),
        ]
