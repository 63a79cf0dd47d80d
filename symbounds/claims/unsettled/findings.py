"""What the searches learnt about a claim that they left open."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from symbounds.syntax.write.documents import blocks as b

if TYPE_CHECKING:
    from symbounds.numerics.number import Number

_MARGIN_DIGITS = 3


@dataclass(frozen=True)
class Findings:
    """Leads towards settling an ``unknown`` claim. None of them says that the claim is true.

    No counterexample was confirmed at ``points`` points of the domain. Of those, the claim came nearest to failing at
    ``closest``, where it holds by ``margin``. The kernel accepted a proof under each further condition of
    ``proved_where``, and the claim is open under each of ``open_where``. ``script`` is a Python program that starts a
    guided proof.

    >>> from symbounds import check
    >>> check("(exp(x) - x - 2)^2 > 0", timeout=0.5).findings.script.splitlines()[0]
    'from symbounds import Claim, verify'
    """

    points: int = 0
    closest: Mapping[str, str] | None = None
    margin: Number | None = None
    proved_where: tuple[str, ...] = ()
    open_where: tuple[str, ...] = ()
    script: str = ""
    near: str = ""  # the closest point for people, with long numbers rounded

    def details(self) -> list[tuple[str, str]]:
        """The labelled lines that follow the verdict."""
        tried = f"{self.points:,} point{'s' * (self.points > 1)}, with no counterexample found; that is no proof"
        margin = "" if self.margin is None else self.margin.text(digits=_MARGIN_DIGITS)
        lines = [
            ("holds where", "; or ".join(self.proved_where) + "  (the kernel checked this part only)"),
            ("open where", "; or ".join(self.open_where)),
        ]
        return [
            *(lines if self.proved_where else []),
            *([("tried", tried)] if self.points else []),
            *([("least margin", f"{margin} among those, at {self.near}")] if margin and self.near else []),
        ]

    def blocks(self) -> list[b.Block]:
        advice = b.Heading(b.Emphasis("To go on by hand, run this, and add steps to the proof:\n", "dim"))
        return [advice, b.Listing(self.script)] if self.script else []

    def to_json(self) -> dict[str, Any]:
        document: dict[str, Any] = {"points": self.points}
        if self.closest is not None and self.margin is not None:
            document |= {"closest": dict(self.closest), "margin": self.margin.to_json()}
        document |= {"proved_where": list(self.proved_where), "open_where": list(self.open_where)}
        return document | ({"script": self.script} if self.script else {})
