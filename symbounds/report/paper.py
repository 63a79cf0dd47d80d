"""The sections of a report that tell of the paper's bounds: simplified, in extreme regimes, and drawn."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from symbounds.bounds.bound import STANDINGS, Bound
from symbounds.bounds.catalogue import bound
from symbounds.bounds.domain import SETTING, OutsideDomainError
from symbounds.bounds.privacy import own_values
from symbounds.bounds.ranking import contenders, read_full_setting
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import Term
from symbounds.numerics.decimals import without_trailing_zeros
from symbounds.plots.curves import PRESETS, preset_curves
from symbounds.plots.labels import symbol, value_latex
from symbounds.plots.winners import least, trusted_bounds, winner_map
from symbounds.syntax.write.documents import blocks as b
from symbounds.syntax.write.latex import ALPHABET_SIZE, decimal_latex

_SPECIAL_CASES: dict[str, dict[str, Any]] = {
    r"|\mathcal{Z}| = 2": {"Z": 2},
    "t = 1": {"t": 1},
    r"\varepsilon \to 0": {"limit": "eps=0"},
    r"\varepsilon \to \infty": {"limit": "eps=oo"},
    r"N \to \infty": {"limit": "N=oo"},
    r"|\mathcal{Z}| \to \infty": {"limit": "Z=oo"},
}
# Each is N, Z and eps.
_REGIMES = [
    ("1", "2", "1"),
    ("1e3", "2", "0.1"),
    ("1e7", "1e6", "0.1"),
    ("1e7", "1e6", "1e-30"),
    ("1e3", "10", "1e3"),
    ("1e30", "10", "0.1"),
    ("10", "1e30", "0.1"),
]
_TABLE_DIGITS = 3
_MAPPED = ("prop1", "prop2", "theorem4", "theorem5", "theorem6", "group_privacy")
_DAGGER = "A dagger marks a flagged bound: a reconstruction, or one whose proof has a gap."


def simplified_bounds() -> b.Section:
    advice = "Each bound on leakage or information, then its special cases and its limits, with the other parameters "
    advice += "and t held fixed. A limit is left out where it lies outside the domain, or depends on those parameters."
    return b.Section("The bounds, simplified", [b.Paragraph([advice]), *map(_bound_entry, _bounds())])


def _bounds() -> list[Bound]:
    return contenders("information", SETTING)


def _bound_entry(record: Bound) -> b.Entry:
    flag = "; flagged, so no guarantee rests on it unless that is asked for" * record.flagged
    rows: list[tuple[b.Words, b.Words]] = [
        ("domain", _domain(record)),
        ("bounds", [record.quantity]),
        ("source", [record.source]),
        ("standing", [STANDINGS[record.standing] + flag]),
        ("note", record.note),
        *_special_cases(record),
    ]
    heading: b.Words = [b.Code(record.name), " ", b.Emphasis(record.title)]
    return b.Entry(f"bound-{record.name}", heading, [b.Display(b.Math(record.latex())), b.Facts(rows)])


def _domain(record: Bound) -> b.Words:
    integers = [term for term in record.variables.values() if term.op == "int"]
    return [*b.joined(record.conditions), "; integer ", *b.joined(integers)]


def _special_cases(record: Bound) -> Iterator[tuple[b.Words, b.Words]]:
    for case, options in _SPECIAL_CASES.items():
        name = options["limit"].partition("=")[0] if "limit" in options else next(iter(options))
        with suppress(InputError):
            if name in record.variables and (latex := record.latex(**options)) != record.latex():
                yield b.Math(case), [b.Math(latex)]


def extreme_regimes() -> b.Section:
    settings = [read_full_setting(N=N, Z=Z, eps=eps, outputs=None) for N, Z, eps in _REGIMES]
    header: list[list[b.Words]] = [
        [[b.Math(symbol(name, ALPHABET_SIZE))], *([b.Math(value_latex(each[name]))] for each in settings)]
        for name in SETTING
    ]
    rows: list[list[b.Words]] = [[_name(record), *(_cell(record, each) for each in settings)] for record in _bounds()]
    for measure in ("leakage", "information"):
        winners = [least(trusted_bounds(measure), each) for each in settings]
        rows.append([[b.Emphasis(f"best for {measure}")], *([winner.name if winner else "–"] for winner in winners)])
    advice = f"In nats, to three digits, each at its best t. A dash lies outside the bound's domain. {_DAGGER} "
    advice += "Of bounds that agree to 40 digits, the first is named as best."
    table = b.Table(header, rows, range(1, len(settings) + 1), (0.162, *[0.121] * len(settings)))
    return b.Section("Extreme regimes", [b.Paragraph([advice]), table])


def _name(record: Bound) -> b.Words:
    return [b.Code(record.name, anchor=f"bound-{record.name}"), " †" * record.flagged]


def _cell(record: Bound, setting: Mapping[str, Term]) -> b.Words:
    try:
        value = record.estimate(digits=2 * _TABLE_DIGITS, **own_values(record, setting))
    except OutsideDomainError:
        return ["–"]
    return [b.Math(decimal_latex(without_trailing_zeros(value.text(digits=_TABLE_DIGITS))))]


def figures() -> b.Section:
    advice = "Each bound is at its best t. The worst case is that of leakage, so a bound on information alone may lie "
    advice += f"below it. {_DAGGER}"
    settings = [
        b.Picture(preset, preset_curves(preset), [f"The setting of the paper's Figure {place}."])
        for place, preset in enumerate(PRESETS, 1)
    ]
    theirs = winner_map([bound(name) for name in _MAPPED], {"N": "2:1e8", "Z": 10, "eps": "1e-6:1"})
    caption = ["The least of ", *b.joined([[b.Code(name)] for name in _MAPPED]), "."]
    return b.Section("Figures", [b.Paragraph([advice]), *settings, b.Picture("winners", theirs, caption)])
