"""What checking a claim came to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from symbounds.claims.unsettled.findings import Findings
from symbounds.claims.witnesses import point_tables, point_text
from symbounds.export.explain.explanation import explain
from symbounds.kernel.certificates import Certificate, Checked
from symbounds.kernel.errors import ProofError
from symbounds.kernel.indices import universal_range
from symbounds.kernel.terms import Statement
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.notation import setting_of
from symbounds.syntax.write.text import to_text

if TYPE_CHECKING:
    from symbounds.numerics.number import Number

Kind = Literal["proved", "refuted", "undefined", "derived", "tested", "unknown"]
_ONLY_DERIVED = "this shows only that the claim follows from what is assumed, not that either is true"


@dataclass(frozen=True)
class Sides:
    """A relation that fails at a witness, with its two sides' values and their difference there."""

    relation: str
    left: Number
    right: Number
    difference: Number


@dataclass(frozen=True)
class Stretch:
    """A closed interval of one variable, at every point of which the claim is certified to fail."""

    variable: str
    lower: str
    upper: str

    def __str__(self) -> str:
        return f"{self.lower} <= {self.variable} <= {self.upper}"


@dataclass(frozen=True, repr=False)
class Verdict(b.Displayed):
    """The outcome of checking a claim. It is true in an ``if`` or an ``assert`` only when the claim is proved.

    ``witness`` gives each variable's exact value as text, and ``reason`` says what has no value there, or what was
    left open. ``cases`` and ``undecided`` count the generated cases of a tested claim. ``findings`` has what the
    searches learnt about a claim that they left open.

    >>> from symbounds import check
    >>> result = check("n^2 <= 2^n", where="n >= 1", integers="n")
    >>> result.verdict, result.witness, str(result.sides.left), str(result.sides.right)
    ('refuted', {'n': '3'}, '9', '8')
    """

    verdict: Kind
    statement: Statement | None = None
    checked: Checked | None = field(default=None, compare=False)
    witness: Mapping[str, str] | None = None
    sides: Sides | None = None
    stretch: Stretch | None = None
    reason: str = ""
    warnings: tuple[str, ...] = ()
    premises: tuple[str, ...] = ()
    cases: int = 0
    undecided: int = 0
    seconds: float = field(default=0.0, compare=False)
    findings: Findings | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.verdict == "proved" or (self.checked is not None and self.verdict != "derived"):
            backed = isinstance(self.checked, Checked) and self.checked.statement == self.statement
            if not (backed and self.checked is not None and self.checked.verdict == self.verdict):
                raise ProofError(f"the verdict {self.verdict!r} needs the kernel's word for this very statement")

    @property
    def certificate(self) -> Certificate | None:
        """What the kernel checked; ``certificate.to_json()`` can be stored and replayed."""
        return None if self.checked is None else self.checked.certificate

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def warned(self, warnings: Iterable[str]) -> Verdict:
        """The same verdict, with these warnings before its own."""
        return replace(self, warnings=tuple(dict.fromkeys([*warnings, *self.warnings])))

    def written_out(self) -> str:
        """The statement with each notation of probability replaced by the sum that defines it."""
        return "" if self.statement is None else to_text(self.statement, written_out=True)

    def to_json(self) -> dict[str, Any]:
        document: dict[str, Any] = {"verdict": self.verdict}
        if self.statement is not None:
            document["statement"] = to_text(self.statement)
            document |= {"about": about} if (about := setting_of(self.statement)) else {}
        if self.witness is not None:
            document["witness"] = dict(self.witness)
        if self.sides is not None:
            document |= {name: getattr(self.sides, name).to_json() for name in ("left", "right", "difference")}
        if self.stretch is not None:
            document["stretch"] = dict(vars(self.stretch))
        if self.findings is not None:
            document["findings"] = self.findings.to_json()
        document |= {name: list(value) for name in ("warnings", "premises") if (value := getattr(self, name))}
        return document | {name: value for name in ("reason", "cases", "undecided") if (value := getattr(self, name))}

    def tables(self) -> list[b.Block]:
        """The sequences, distributions and random variables of the witness, laid out for people."""
        return [] if self.certificate is None else point_tables(self.certificate.point)

    def details(self, *, tables: bool = True) -> list[tuple[str, str]]:
        """The labelled lines that follow the verdict wherever it is shown, with or without the witness's tables."""
        if self.certificate is not None and (point := self.certificate.point):
            lines = [("at", point_text(point, tables=tables))]
        else:
            lines = [("at", ", ".join(f"{name} = {value}" for name, value in (self.witness or {}).items()))]
        if self.sides is not None:
            claimed = () if self.statement is None else self.statement.conclusions
            several = len(claimed) > 1 or any(map(universal_range, claimed))
            lines.append(("fails", self.sides.relation if several else ""))
            lines += [("left", str(self.sides.left)), ("right", str(self.sides.right))]
            lines.append(("left - right", str(self.sides.difference)))
        lines.append(("fails on", str(self.stretch or "")))
        lines.append(("left open" if self.verdict == "unknown" else "because", self.reason))
        lines += [] if self.findings is None else self.findings.details()
        lines.append(("about", "" if self.statement is None else setting_of(self.statement)))
        lines += [("assuming", premise) for premise in self.premises]
        lines += [("caution", _ONLY_DERIVED)] if self.premises else []
        if self.cases:
            lines.append(("cases", f"{self.cases}" + (f", and {self.undecided} undecided" if self.undecided else "")))
        return [(label, text) for label, text in lines if text]

    def __repr__(self) -> str:
        head = self.verdict if self.statement is None else f"{self.verdict}: {to_text(self.statement)}"
        lines = self.details() + [("warning", warning) for warning in self.warnings]
        return "\n".join([head, *(f"  {label}: {text}" for label, text in lines)])

    def blocks(self, *, proof: bool = False, replayed: bool = False, written_out: bool = False) -> list[b.Block]:
        """With ``proof``, the steps behind the verdict too. ``replayed`` adds that its certificate is valid."""
        facts, steps = self.details(tables=False), []
        if self.checked is not None and (count := len(self.checked.certificate.proof)):
            facts += [("proof", f"{count} steps, each checked by the kernel")]
            facts += [("axioms", ", ".join(self.checked.axioms))]
            steps = [b.Proof(explain(self.checked.certificate).blocks())] if proof else []
        facts.append(("written out", self.written_out() if written_out else ""))
        facts.append(("certificate", "valid" if replayed else ""))
        head = b.verdict_line(self.verdict, "" if self.statement is None else self.statement)
        start = [] if self.findings is None else self.findings.blocks()
        return [head, b.Facts(facts), *self.tables(), b.Warnings(self.warnings), *steps, *start]
