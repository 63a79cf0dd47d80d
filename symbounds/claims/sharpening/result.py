"""What the search for the best constant came to."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from symbounds.claims.verdict import Verdict
from symbounds.kernel.terms import Statement
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.text import to_text

Outcome = Literal["exact", "bracketed", "none", "any", "unknown"]


@dataclass(frozen=True)
class Sharpened(b.Displayed):
    """The best value of a claim's ``constant``, which lies from ``lower`` to ``upper``. Both are decimal text.

    ``outcome`` is "exact" if the claim is proved at the closed form ``exact`` and nothing better will do; "bracketed"
    if the ends are within a thousandth; "none" if no constant will do; "any" if every one will; or else "unknown",
    and then an end may be missing. ``best`` is "least" or "greatest". ``proved`` and ``refuted`` are the verdicts on
    either side, with their certificates.

    >>> from symbounds import sharpen
    >>> found = sharpen("exp(x) <= 1 + x + C*x^2", "C", where="0 <= x <= 1")
    >>> found.outcome, found.best, found.exact, found.lower, found.upper
    ('exact', 'least', 'e - 2', '0.71828', '0.71829')
    """

    outcome: Outcome
    statement: Statement
    constant: str
    best: Literal["least", "greatest"] | None = None
    lower: str | None = None
    upper: str | None = None
    exact: str | None = None
    proved: Verdict | None = field(default=None, repr=False)
    refuted: Verdict | None = field(default=None, repr=False)
    reason: str = ""
    warnings: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        document = {name: getattr(self, name) for name in ("lower", "upper", "outcome", "best", "constant")}
        witness = None if self.refuted is None or self.refuted.witness is None else dict(self.refuted.witness)
        more = {"exact": self.exact, "witness": witness, "reason": self.reason, "warnings": list(self.warnings)}
        return document | {"statement": to_text(self.statement)} | {key: value for key, value in more.items() if value}

    def blocks(self) -> list[b.Block]:
        name = self.constant
        heads = {
            "exact": (f"the {self.best} {name} is exactly {self.exact}", "green"),
            "bracketed": (f"the {self.best} {name} lies between {self.lower} and {self.upper}", "green"),
            "none": (f"no {name} will do", "red"),
            "any": (f"every {name} will do", "green"),
            "unknown": (f"the best {name} was not settled", "yellow"),
        }
        good, bad = (self.upper, self.lower) if self.best == "least" else (self.lower, self.upper)
        at = dict(self.refuted.details()).get("at") if self.refuted is not None else ""
        facts: list[tuple[b.Words, b.Words]] = [
            ("claim", self.statement),
            ("proved", f"{name} = {self.exact or good}" if self.proved is not None and good else ""),
            ("refuted", f"{name} = {bad}" + (f", at {at}" if at else "") if self.refuted is not None and bad else ""),
            ("left open" if self.outcome == "unknown" else "because", self.reason),
        ]
        head, colour = heads[self.outcome]
        return [b.Paragraph(b.Emphasis(head, f"bold {colour}")), b.Facts(facts), b.Warnings(self.warnings)]
