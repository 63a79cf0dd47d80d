"""A mechanism's true ε, leakage and information, beside every bound of the catalogue that applies to it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

from flint import arb

from symbounds.bounds.domain import OutsideDomainError
from symbounds.kernel.balls import working_precision
from symbounds.kernel.terms import Term, apply, number
from symbounds.mechanisms.datasets import read_prior
from symbounds.mechanisms.mechanism import Mechanism
from symbounds.mechanisms.spreadsheets import read_mechanism
from symbounds.numerics.decimals import SHOWN_DIGITS
from symbounds.numerics.minimum import Minimum
from symbounds.numerics.number import DEFAULT_DIGITS, Number, bits_for
from symbounds.numerics.values import upper_text
from symbounds.support.files import FilePath
from symbounds.support.progress import Progress, unwatched
from symbounds.support.rationals import as_fraction
from symbounds.syntax.write.documents import blocks as b

if TYPE_CHECKING:
    from symbounds.bounds.bound import Bound


@dataclass(frozen=True)
class Slack:
    """A bound's ``value`` at its best t, and the ``slack`` by which it exceeds the ``measure`` that it bounds.

    >>> from symbounds.mechanisms import randomised_response
    >>> row = audit(randomised_response(N=1, eps="log(3)"), digits=4).bounds["theorem8"]
    >>> row.measure, row.value, row.slack
    ('leakage', Number(0.6931), Number(0.2877))
    """

    bound: Bound
    measure: str
    value: Number
    slack: Number

    def cells(self) -> list[str]:
        place = self.value.place if isinstance(self.value, Minimum) else ""
        attained = self.slack.lower <= 0 <= self.slack.upper
        remarks = ["attained"] * attained + ["flagged"] * self.bound.flagged + ["EXCEEDED"] * (self.slack.upper < 0)
        slack = "0" if attained else self.slack.text(digits=min(SHOWN_DIGITS, self.value.digits))
        return [self.bound.name, self.measure, upper_text(self.value), slack, place, ", ".join(remarks)]

    def to_json(self) -> dict[str, Any]:
        place = {self.value.over: self.value.at} if isinstance(self.value, Minimum) else {}
        about = {"bound": self.bound.name, "measure": self.measure, "flagged": self.bound.flagged}
        return {**about, **self.value.to_json(), **place, "slack": self.slack.to_json()}


@dataclass(frozen=True, repr=False)
class Audit(b.Displayed):
    """What ``audit`` found, in nats. ``bounds`` has those on leakage first, and within each kind the least first.

    >>> from symbounds.mechanisms import release_type
    >>> audit(release_type(N=1, Z=2), digits=4)
    <Audit: eps inf, leakage 0.6931, information 0.6931>
    """

    COLUMNS: ClassVar = ("bound", "on", "nats, at most", "slack", "at", "")

    mechanism: Mechanism
    prior: tuple[Fraction, ...]
    eps: Number
    leakage: Number
    information: Number
    bounds: Mapping[str, Slack]

    @property
    def heading(self) -> str:
        m = self.mechanism
        return f"N = {m.N}, Z = {m.Z}: {len(m.types):,} types, {len(m.outputs):,} outputs"

    @property
    def measures(self) -> dict[str, Number]:
        return {"eps": self.eps, "leakage": self.leakage, "information": self.information}

    def to_json(self) -> dict[str, Any]:
        return {
            "N": self.mechanism.N,
            "Z": self.mechanism.Z,
            **{name: value.to_json() for name, value in self.measures.items()},
            "bounds": [row.to_json() for row in self.bounds.values()],
        }

    def __repr__(self) -> str:
        return f"<Audit: {', '.join(f'{name} {value}' for name, value in self.measures.items())}>"

    def blocks(self) -> list[b.Block]:
        rows, unbeaten = [], {"leakage", "information"}
        for row in self.bounds.values():
            style = "yellow" if row.bound.flagged else "bold green" if row.measure in unbeaten else ""
            if not row.bound.flagged:
                unbeaten.discard(row.measure)
            rows.append(b.styled(row.cells(), style))
        notes = ["Bounds on leakage bound information too. Slack is the bound less the true value."]
        if any(row.bound.flagged for row in self.bounds.values()):
            notes.append("A flagged bound is reconstructed, or its proof has a gap.")
        table = b.Table([self.COLUMNS], rows, numeric=[2, 3])
        return [b.Paragraph(b.Emphasis(self.heading)), b.readings(self._truths()), table, *b.remarks(notes)]

    def _truths(self) -> list[tuple[str, str, str]]:
        likelier, rarer, output = self.mechanism.least_private()
        place = f"at output {str(output)!r}, between the types {likelier} and {rarer}"
        support = "" if all(self.prior) else ", over the types that the prior can give"
        prior = "the uniform" if len(set(self.prior)) == 1 else "this"
        return [
            ("ε", str(self.eps), "" if self.eps.upper == 0 else place),
            ("leakage", str(self.leakage), f"nats{support}"),
            ("information", str(self.information), f"nats, for i.i.d. records from {prior} prior"),
        ]


def audit(
    mechanism: Mechanism | FilePath,
    *,
    prior: object = None,
    digits: int = DEFAULT_DIGITS,
    progress: Progress = unwatched,
) -> Audit:
    """Measure a mechanism, or the CSV file of one, for records drawn from ``prior`` (uniform by default).

    >>> from symbounds.mechanisms import truncated_geometric
    >>> found = audit(truncated_geometric(N=8, eps="log(3)"), digits=5)
    >>> found, next(iter(found.bounds))
    (<Audit: eps 1.0986, leakage 1.6094, information 0.52397>, 'binary_exact')
    """
    bits_for(digits)
    if not isinstance(mechanism, Mechanism):
        mechanism = read_mechanism(mechanism, progress=lambda done, total: progress(done, 2 * total))
    shares = read_prior(prior, mechanism.Z)
    eps, leakage = mechanism.eps(digits=digits), mechanism.leakage(prior=shares, digits=digits)
    information = mechanism.information(
        prior=shares, digits=digits, progress=lambda done, total: progress(total + done, 2 * total)
    )
    rows = sorted(_slacks(mechanism, leakage, information), key=lambda row: (row.measure != "leakage", row.value.value))
    bounds = {row.bound.name: row for row in rows}
    return Audit(mechanism, tuple(map(as_fraction, shares)), eps, leakage, information, bounds)


def _setting(mechanism: Mechanism) -> dict[str, Term]:
    setting = {"N": number(mechanism.N), "Z": number(mechanism.Z), "W": number(len(mechanism.outputs))}
    ratio = mechanism.exp_eps()
    return setting if isinstance(ratio, float) else {**setting, "eps": apply("log", ratio)}


def _slacks(mechanism: Mechanism, leakage: Number, information: Number) -> Iterator[Slack]:
    from symbounds.bounds.privacy import own_values
    from symbounds.bounds.ranking import contenders  # the catalogue loads SymPy

    setting, digits = _setting(mechanism), leakage.digits
    for bound in contenders("information", setting):
        try:
            value = bound.evaluate(digits=digits, **own_values(bound, setting))
        except OutsideDomainError:
            continue
        measure, truth = ("leakage", leakage) if bound.quantity == "leakage" else ("information", information)
        with working_precision(bits_for(digits) + 128):
            slack = Number.enclosing(arb(value.enclosure()) - truth.enclosure(), digits)
        yield Slack(bound, measure, value, slack)
