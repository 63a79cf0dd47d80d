"""How much can an algorithm overfit? Every bound that applies, ranked, and the gaps that the winners give."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symbounds.bounds.bound import Bound
from symbounds.bounds.catalogue import CATALOGUE
from symbounds.bounds.domain import SETTING, OutsideDomainError, read_setting
from symbounds.bounds.guarantees import DEFAULT_CONFIDENCE, NO_BOUND, Entry, Guarantee, Loss, notes_on, shown
from symbounds.bounds.privacy import LETTERS, RELAXED, can_use, check_kinds, own_values, read_privacy
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ZERO, Term
from symbounds.numerics.compiled import size_in_bits
from symbounds.numerics.minimum import Minimum
from symbounds.numerics.number import DEFAULT_DIGITS, Number, bits_for
from symbounds.numerics.values import value_text
from symbounds.support.messages import quoted, unknown_name
from symbounds.syntax.write.documents import blocks as b

# What a bound may bound, to bound each measure. The strongest comes first.
BOUNDED_BY = {"leakage": ("leakage",), "information": ("leakage", "radius", "information")}
_DOUBTS = {"gap": "its proof has a gap", "reconstructed": "reconstructed"}
_MAX_TIE_DIGITS = 1000
PARAMETERS = (*SETTING, *RELAXED, "W")  # all that a setting may have, in order
NOTHING_APPLIES = "no bound applies: give Z, the size of the alphabet, or eps, rho or mu, or both"


@dataclass(frozen=True, repr=False)
class Ranking(b.Displayed):
    """The answer of ``best``. ``entries`` has every bound that applies, least first, flagged ones too.

    ``leakage`` and ``information`` are the winners. ``expected`` bounds |E gen|, ``absolute`` E|gen|, and ``tail``
    |gen| with the confidence asked for.

    >>> best(N=1000, Z=2, eps=0.1, digits=3)
    <Ranking: leakage 3.93 by binary_exact, information 3.93 by binary_exact>
    """

    ENTRY_COLUMNS = ("bound", "bounds", "nats, at most", "at", "")
    GAP_COLUMNS = ("generalization gap", "at most", "by", "")

    setting: Mapping[str, Term]
    loss: Loss
    entries: tuple[Entry, ...]
    leakage: Entry
    information: Entry
    expected: Guarantee
    absolute: Guarantee
    tail: Guarantee

    @property
    def guarantees(self) -> dict[str, Guarantee]:
        return {"expected": self.expected, "absolute": self.absolute, "tail": self.tail}

    @property
    def heading(self) -> str:
        return ", ".join(f"{LETTERS.get(name, name)} = {value_text(value)}" for name, value in self.setting.items())

    def to_json(self) -> dict[str, Any]:
        return {
            "leakage": self.leakage.to_json(),
            "information": self.information.to_json(),
            "gaps": {kind: guarantee.to_json() for kind, guarantee in self.guarantees.items()},
            "ranking": [entry.to_json() for entry in self.entries],
        }

    def cells(self, entry: Entry) -> list[str]:
        won = " and ".join(name for name in BOUNDED_BY if getattr(self, name) is entry)
        remarks = [f"best for {won}"] * bool(won) + [
            f"flagged: {_DOUBTS.get(entry.bound.standing)}"
        ] * entry.bound.flagged
        return [entry.bound.name, entry.bound.quantity, shown(entry.value), entry.place, "; ".join(remarks)]

    def notes(self) -> list[str]:
        conversion = ["μ-GDP is ρ-zCDP with ρ = μ²/2."] * ("mu" in self.setting)
        return [*notes_on(self.guarantees.values(), self.loss), *conversion]

    def __repr__(self) -> str:
        winners = (f"{name} {getattr(self, name).value} by {getattr(self, name).bound.name}" for name in BOUNDED_BY)
        return f"<Ranking: {', '.join(winners)}>"

    def blocks(self) -> list[b.Block]:
        entries = [b.styled(self.cells(entry), self._style(entry)) for entry in self.entries]
        gaps = [b.styled(each.cells(), "red" if each.vacuous else "bold") for each in self.guarantees.values()]
        return [
            b.Paragraph(b.Emphasis(self.heading)),
            *[b.Table([self.ENTRY_COLUMNS], entries, numeric=[2])] * bool(entries),
            b.Table([self.GAP_COLUMNS], gaps, numeric=[1]),
            *b.remarks(self.notes()),
        ]

    def _style(self, entry: Entry) -> str:
        won = entry is self.leakage or entry is self.information
        return "bold green" if won else "yellow" if entry.bound.flagged else ""


def best(
    *,
    N: object,
    Z: object = None,
    eps: object = None,
    sigma: object = None,
    loss_range: object = None,
    confidence: object = DEFAULT_CONFIDENCE,
    outputs: object = None,
    include_flagged: bool = False,
    bounds: Iterable[Bound] = (),
    digits: int = DEFAULT_DIGITS,
    delta: object = None,
    rho: object = None,
    mu: object = None,
) -> Ranking:
    """Rank the bounds for N records from an alphabet of Z, and turn the winners into generalization gaps.

    Privacy is ``eps``, perhaps with ``delta``; ``rho`` for zCDP; or ``mu`` for Gaussian DP. Neighbours replace a
    record. Without any, only bounds that need no privacy apply. The loss is ``sigma``-sub-Gaussian, or lies in
    ``loss_range``: (0, 1) by default. ``outputs`` is how many outputs the algorithm has. ``bounds`` are your own, to
    rank beside the catalogue's. A flagged bound is ranked, but wins only with ``include_flagged``.

    >>> ranking = best(N=10**7, Z=10**6, eps=0.1, digits=3)
    >>> ranking.information.bound.name, ranking.information.value, ranking.tail.gap
    ('per_record', Number(5.00e+4), Number(0.223))
    >>> best(N=60000, Z=10, rho=1e-4, digits=5).leakage.value
    Minimum(66.740, r=81)
    """
    bits_for(digits)
    if N is None:
        raise InputError("best needs N, the number of records")
    setting = read_full_setting(N=N, Z=Z, eps=eps, outputs=outputs, delta=delta, rho=rho, mu=mu)
    check_kinds([*setting, *["delta"] * (delta is not None)])
    loss = Loss.read(sigma, loss_range, confidence)
    return rank(setting, loss, contenders("information", setting, bounds), include_flagged, digits)


def rank(setting: Mapping[str, Term], loss: Loss, bounds: Sequence[Bound], flagged: bool, digits: int) -> Ranking:
    entries = []
    for bound in bounds:
        try:
            entries.append(Entry(bound, bound.evaluate(digits=digits, **own_values(bound, setting))))
        except OutsideDomainError:
            continue
    trusted = [entry for entry in entries if flagged or not entry.bound.flagged]
    leakage, information = (
        _winner([entry for entry in trusted if entry.bound.quantity in quantities], setting, digits)
        for quantities in BOUNDED_BY.values()
    )
    # A winner stands before whatever can't be told from it.
    entries.sort(
        key=lambda entry: (entry.value.lower, 0) if entry in (information, leakage) else (entry.value.upper, 1)
    )
    expected = loss.guarantee("expected", information, setting["N"])
    direct = loss.from_privacy(setting, digits)
    if direct is not None and direct.gap.upper < expected.gap.lower:
        expected = direct
    absolute, tail = (
        loss.guarantee("absolute", information, setting["N"]),
        loss.guarantee("tail", leakage, setting["N"]),
    )
    return Ranking(setting, loss, tuple(entries), leakage, information, expected, absolute, tail)


def contenders(measure: str, given: Iterable[str], more: Iterable[Bound] = ()) -> list[Bound]:
    """The bounds on "leakage" or "information" that need no parameters but those given, and their own t."""
    if measure not in BOUNDED_BY:
        raise unknown_name("measure", measure, BOUNDED_BY)
    own, names = [more] if isinstance(more, (Bound, str)) else list(more), set(given)
    for bound in own:
        if not isinstance(bound, Bound) or bound.quantity not in BOUNDED_BY["information"]:
            raise InputError(f"{quoted(bound)} can't be ranked: it must be a Bound on leakage, radius or information")
        if not {*bound.parameters} <= {*PARAMETERS, bound.over}:
            allowed = ", ".join(PARAMETERS)
            raise InputError(f"{bound.name} can't be ranked: its parameters must be among {allowed} and its own t")
    candidates = dict.fromkeys([*CATALOGUE.values(), *own])
    return [b for b in candidates if b.quantity in BOUNDED_BY[measure] and can_use(b, names)]


def read_full_setting(*, N: object, Z: object, eps: object, outputs: object, **relaxed: object) -> dict[str, Term]:
    """``relaxed`` has delta, rho and mu. With δ = 0 privacy is pure, and δ is left out."""
    setting = {
        name: read_setting(name, value) for name, value in zip(SETTING, (N, Z, eps), strict=True) if value is not None
    }
    setting |= {name: read_privacy(name, value) for name, value in relaxed.items() if value is not None}
    if setting.get("delta") is ZERO:
        del setting["delta"]
    if outputs is not None:
        (setting["W"],) = CATALOGUE["finite_output"].point(partial=True, W=outputs).values()
    return setting


def _winner(entries: list[Entry], setting: Mapping[str, Term], digits: int) -> Entry:
    """The least entry. Those too close to call are looked at again; a true tie goes to the strongest statement."""
    if not entries and setting.keys().isdisjoint(RELAXED):
        raise InputError(NOTHING_APPLIES)
    if not entries:
        return Entry(NO_BOUND, Number.infinity(digits))
    close = _least_few(entries)
    if len(close) > 1:
        extra = min(_MAX_TIE_DIGITS, 30 + size_in_bits(dict(zip(setting.values(), setting.values(), strict=True))))
        kept = {entry.bound for entry in _least_few([_again(entry, setting, extra) for entry in close])}
        close = [entry for entry in close if entry.bound in kept]
    return min(close, key=lambda entry: (entry.bound.flagged, BOUNDED_BY["information"].index(entry.bound.quantity)))


def _least_few(entries: list[Entry]) -> list[Entry]:
    ceiling = min(entry.value.upper for entry in entries)
    return [entry for entry in entries if entry.value.lower <= ceiling]


def _again(entry: Entry, setting: Mapping[str, Term], digits: int) -> Entry:
    place = {entry.value.over: entry.value.at} if isinstance(entry.value, Minimum) else {}
    return Entry(entry.bound, entry.bound.evaluate(digits=digits, **own_values(entry.bound, setting), **place))
