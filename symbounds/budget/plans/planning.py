"""Plans: a budget, divided among releases."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from flint import fmpq
from mpmath import mp

from symbounds.budget.plans.accounting import MAX_PLAN_DIGITS, Account
from symbounds.budget.plans.allocation import allocate, costs, with_deltas
from symbounds.budget.plans.attacker import attacker_sentences
from symbounds.budget.plans.costs import Cost, scale_and_error
from symbounds.budget.plans.files import VERSION, Draft, read_plan_file
from symbounds.budget.plans.overfitting import Overfitting, overfitting
from symbounds.budget.plans.releases import Budget, Release, Request, read_budget, read_release
from symbounds.budget.risk import check_delta
from symbounds.budget.rounding import SafeNumber, unbounded
from symbounds.budget.schedules import POISSON
from symbounds.kernel.errors import InputError, LimitError
from symbounds.numerics.decimals import SHOWN_DIGITS, exact_text, short_text
from symbounds.numerics.number import DEFAULT_DIGITS, allowed_digits
from symbounds.support.files import FilePath
from symbounds.support.messages import quoted
from symbounds.support.rationals import as_fraction
from symbounds.support.records import within
from symbounds.syntax.write.documents import blocks as b

MAX_RELEASES = 10_000
COLUMNS = ("release", "noise", "runs", "ε per run", "δ per run", "share", "noise scale", "95% error")
_RULES = {"zcdp": "zCDP", "renyi": "Rényi"}


@dataclass(frozen=True)
class Allocation:
    """What each run of a release gets. ``scale`` is b for Laplace noise and σ for Gaussian; ``error`` holds 95% of it.

    ``share`` is the part of the summed ε that all of its runs take. An approximate release has no scale or error.

    >>> [count] = plan([Release("count", weight=1)], eps=0.5, neighbours="add-remove", digits=3).releases
    >>> count.eps, count.scale, count.error
    (Fraction(1, 2), Number(2), Number(6.00))
    """

    name: str
    mechanism: str
    repeats: int
    eps: Fraction
    delta: Fraction
    share: Fraction
    scale: SafeNumber | None
    error: SafeNumber | None

    def to_json(self) -> dict[str, object]:
        exact = {key: exact_text(getattr(self, key)) for key in ("eps", "delta", "share")}
        noise = {"scale": self.scale and self.scale.to_json(), "error": self.error and self.error.to_json()}
        return {**vars(self), **exact, **noise}

    def cells(self) -> tuple[str, ...]:
        """The release as a row of a table, rounded to the safe side."""
        amounts = short_text(self.eps), short_text(self.delta), f"{float(self.share):.1%}"
        noise = "", ""
        if self.scale is not None and self.error is not None:
            noise = self.scale.rounded(SHOWN_DIGITS), "±" + self.error.rounded(SHOWN_DIGITS)
        return self.name, self.mechanism, str(self.repeats), *amounts, *noise


@dataclass(frozen=True)
class Plan(b.Displayed):
    """A budget (``eps``, ``delta``), what each release gets, and what they spend together. True if within budget.

    ``totals`` holds the total ε by each valid composition rule, and ``method`` names the tightest, which gives
    ``spent``. The releases are also ``rho``-zCDP, and ``pure_eps``-DP unless one is Gaussian or approximate,
    and ``mu``-GDP if all are continuous Gaussian. ``notes`` say what the totals assume.

    >>> over = plan([Release("weekly", eps=0.1, repeats=4)], eps=0.3, neighbours="replace-one")
    >>> over.within_budget, over.spent, over.method
    (False, Number(0.4), 'basic')
    """

    eps: Fraction
    delta: Fraction
    neighbours: str
    releases: tuple[Allocation, ...]
    within_budget: bool
    method: str
    totals: Mapping[str, SafeNumber]
    pure_eps: Fraction | None
    rho: SafeNumber
    attacker: tuple[str, ...]
    overfitting: Overfitting | None
    warnings: tuple[str, ...]
    mu: SafeNumber | None = None
    notes: tuple[str, ...] = ()
    _costs: tuple[Cost, ...] = field(default=(), repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.within_budget

    @property
    def spent(self) -> SafeNumber:
        return self.totals[self.method]

    @property
    def summary(self) -> str:
        """The verdict, in a sentence."""
        verdict = "Within budget" if self.within_budget else "Over budget"
        rule = _RULES.get(self.method, self.method)
        spending = f"ε = {self.spent.rounded(SHOWN_DIGITS)} of {short_text(self.eps)} at δ = {short_text(self.delta)}"
        if str(self.spent) == "inf":
            return f"{verdict}: the releases' own δ leave too little of δ = {short_text(self.delta)}."
        if any(release.eps == 0 for release in self.releases):
            return f"{verdict}: the fixed releases spend {spending}, and leave nothing for the weighted ones."
        return f"{verdict}: the releases spend {spending}, by {rule} composition."

    def to_json(self) -> dict[str, object]:
        return {
            "version": VERSION,
            **{key: entry for key, entry in vars(self).items() if key != "_costs"},
            "eps": exact_text(self.eps),
            "delta": exact_text(self.delta),
            "releases": [release.to_json() for release in self.releases],
            "spent": self.spent.to_json(),
            "totals": {method: total.to_json() for method, total in self.totals.items()},
            "pure_eps": None if self.pure_eps is None else exact_text(self.pure_eps),
            "rho": self.rho.to_json(),
            "mu": self.mu and self.mu.to_json(),
            "overfitting": self.overfitting and self.overfitting.to_json(),
        }

    def blocks(self) -> list[b.Block]:
        heading = f"Budget: ε = {short_text(self.eps)}, δ = {short_text(self.delta)}, for {self.neighbours} neighbours"
        totals = ", ".join(f"{method} {total.rounded(SHOWN_DIGITS)}" for method, total in self.totals.items())
        as_zcdp = "" if mp.isinf(self.rho.value) else f" As zCDP, ρ = {self.rho.rounded(SHOWN_DIGITS)}."
        notes = [
            f"Total ε by each valid rule: {totals}.{as_zcdp}",
            "Noise, errors and totals are rounded up. A Gaussian's noise scale is its σ.",
            *self.notes,
        ]
        rows = [COLUMNS, *(release.cells() for release in self.releases)]
        if POISSON in self.notes:  # a share of the plain sum, which ignores sampling, would mislead
            rows = [tuple(cell for cell, title in zip(row, COLUMNS, strict=True) if title != "share") for row in rows]
            notes.append("A sampled release's ε per run is that of its noise alone; the total counts the sampling.")
        blocks: list[b.Block] = [
            b.Paragraph(b.Emphasis(heading)),
            b.Table(rows[:1], rows[1:], numeric=range(2, len(rows[0]))),
            b.Paragraph(b.Emphasis(self.summary, "bold green" if self.within_budget else "bold red")),
            *b.remarks(notes),
            b.Heading(b.Emphasis("What an attacker can learn")),
            *map(b.Paragraph, self.attacker),
        ]
        if self.overfitting is not None:
            blocks.append(b.Heading(b.Emphasis("What it guarantees about overfitting")))
            blocks += map(b.Paragraph, self.overfitting.sentences)
        return [*blocks, b.Warnings(self.warnings)]


def plan(
    releases: FilePath | Iterable[Release],
    *,
    eps: object = None,
    delta: object = None,
    neighbours: str | None = None,
    N: object = None,
    Z: object = None,
    digits: int = DEFAULT_DIGITS,
) -> Plan:
    """Divide the budget (ε, δ) among releases, given in a list or in a TOML or CSV file. Options override the file.

    ``neighbours`` is "add-remove" or "replace-one". With the number of people ``N``, and the number of values ``Z``
    that a record can take, the plan also says what it guarantees about overfitting.

    >>> releases = [Release("total", eps=0.1), Release("by age", weight=1), Release("by region", weight=2)]
    >>> [str(release.eps) for release in plan(releases, eps=1, neighbours="add-remove").releases]
    ['1/10', '3/10', '3/5']
    """
    draft = _draft(releases)
    options = {"eps": eps, "delta": delta, "neighbours": neighbours, "N": N, "Z": Z}
    with within(draft.source):
        budget = read_budget({**draft.settings, **{key: given for key, given in options.items() if given is not None}})
    if not draft.releases:
        raise InputError("the plan has no releases")
    if len(draft.releases) > MAX_RELEASES:
        raise LimitError(f"the plan has more than the limit of {MAX_RELEASES:,} releases; use repeats")
    allowed_digits(digits, MAX_PLAN_DIGITS, "plans")
    requests = []
    for place, release in draft.releases:
        with within(place):
            requests.append(read_release(release, budget))
    return _planned(with_deltas(requests, budget), budget, digits, draft.warnings)


def _draft(releases: FilePath | Iterable[Release]) -> Draft:
    if isinstance(releases, (str, os.PathLike)):
        return read_plan_file(releases)
    if not isinstance(releases, Iterable):
        raise InputError(f"releases = {quoted(releases)} is not allowed: expected a file, or a list of Release")
    return Draft({}, [(f"release {position}", release) for position, release in enumerate(releases, start=1)])


def _planned(requests: Sequence[Request], budget: Budget, digits: int, warnings: tuple[str, ...]) -> Plan:
    shares = allocate(requests, budget)
    spent = costs(requests, shares)
    spending = Account(spent, budget.delta)
    totals, pure_eps, rho = spending.totals(digits), spending.pure_eps, spending.rho(digits)
    method = _tightest(totals)
    warning = budget.N and check_delta(delta=budget.delta, N=budget.N).warning
    summed = sum((eps * request.repeats for request, eps in zip(requests, shares, strict=True)), fmpq(0))
    return Plan(
        eps=as_fraction(budget.eps),
        delta=as_fraction(budget.delta),
        neighbours=budget.neighbours,
        releases=tuple(_allocation(*pair, summed, digits) for pair in zip(requests, shares, strict=True)),
        within_budget=all(shares) and spending.fits(budget.eps),
        method=method,
        totals=totals,
        pure_eps=None if pure_eps is None else as_fraction(pure_eps),
        rho=rho,
        attacker=attacker_sentences(budget.neighbours, pure_eps, totals[method], budget.delta),
        overfitting=overfitting(budget, pure_eps, rho, spending.mu(digits), digits),
        warnings=(*warnings, warning) if warning else warnings,
        mu=spending.mu(digits),
        notes=spending.notes,
        _costs=spent,
    )


def _tightest(totals: Mapping[str, SafeNumber]) -> str:
    """The first rule that no other certainly beats, so that an exact total wins a tie."""
    least = min(total.upper for total in totals.values())
    return next(method for method, total in totals.items() if total.lower <= least)


def _allocation(request: Request, eps: fmpq, summed: fmpq, digits: int) -> Allocation:
    listed = request.name, request.mechanism, request.repeats
    if eps == 0:
        return Allocation(*listed, Fraction(0), Fraction(0), Fraction(0), *[unbounded("up", digits)] * 2)
    amounts = as_fraction(eps), as_fraction(request.delta), as_fraction(eps * request.repeats / summed)
    return Allocation(*listed, *amounts, *scale_and_error(request, eps, digits))
