"""The inverse of ``best``: the least N, or the largest eps, rho or mu, at which a target gap is certified.

Both are found by bisection. That is sound because the least of the catalogue's unflagged bounds rises with each of
those, and is concave in N, so that the gap falls as N grows. The ball bounds for δ and ρ rise with N but are not
concave, so N climbs from below for them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import sympy
from flint import arb, fmpq

from symbounds.bounds.bound import ESTIMATE_DIGITS, Bound
from symbounds.bounds.catalogue import CATALOGUE, INVARIANT
from symbounds.bounds.domain import OutsideDomainError
from symbounds.bounds.guarantees import DEFAULT_CONFIDENCE, Entry, Guarantee, Kind, Loss, notes_on, read_positive, shown
from symbounds.bounds.privacy import LETTERS, RELAXED, check_kinds, own_values
from symbounds.bounds.ranking import NOTHING_APPLIES, PARAMETERS, Ranking, contenders, rank, read_full_setting
from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Term, apply, number
from symbounds.numerics.compiled import Formula
from symbounds.numerics.number import DEFAULT_DIGITS, Number, allowed_digits, bits_for
from symbounds.numerics.values import value_text
from symbounds.support.messages import unknown_name
from symbounds.syntax.write.documents import blocks as b

MAX_PLAN_EXPONENT = 300  # answers are sought from 10^-this to 10^this
MAX_PLAN_DIGITS = 100
_LEVELS = ("eps", "rho", "mu")
_MOST_CLIMBS = 300
_TYPES = CATALOGUE["types"]
# What the bounds for private algorithms rise towards as eps grows.
_LOG_TYPES = Bound(
    "log(types)", sympy.log(_TYPES.expression), domain=_TYPES.domain, quantity="leakage", assumptions=[INVARIANT]
)
_COMPARING_DIGITS = (ESTIMATE_DIGITS, 20, 100, 2 * MAX_PLAN_EXPONENT)


@dataclass(frozen=True, repr=False)
class Requirement(b.Displayed):
    """The answer of ``plan``: what ``unknown`` ("N", "eps", "rho" or "mu") must be, under that name.

    If nothing will do, it is not ``feasible``. A level of privacy is rounded down, and is infinite if any will do.
    ``ranking`` is ``best`` at the answer: at the utmost value if there is none, and without that level if any will do.
    ``guarantee`` is the gap there.

    >>> print(plan(gap=0.01, N=100, Z=2))
    No ε certifies |gen| ≤ 0.01 with probability 0.95: even ε = 0 gives only 0.135811.
    """

    unknown: str
    target: Term
    N: int | None
    eps: Number | None
    guarantee: Guarantee
    ranking: Ranking
    rho: Number | None = None
    mu: Number | None = None

    @property
    def feasible(self) -> bool:
        return getattr(self, self.unknown) is not None

    def __bool__(self) -> bool:
        return self.feasible

    def to_json(self) -> dict[str, Any]:
        found = getattr(self, self.unknown)
        answer = found.to_json() if isinstance(found, Number) else found
        return {self.unknown: answer, "feasible": self.feasible, "gap": self.guarantee.to_json()}

    def notes(self) -> list[str]:
        return notes_on([self.guarantee], self.ranking.loss)

    def __str__(self) -> str:
        measure, _, chance = self.guarantee.statement.partition(",")
        aim = f"{measure} ≤ {value_text(self.target)}{chance}"
        if self.unknown == "N" and self.N is None:
            return (
                f"No N up to 1e{MAX_PLAN_EXPONENT} certifies {aim}: even that gives only {shown(self.guarantee.gap)}."
            )
        if self.unknown == "N":
            return f"N = {self.N} is the least number of records that certifies {aim}."
        letter, level = LETTERS[self.unknown], getattr(self, self.unknown)
        if level is None:
            return f"No {letter} certifies {aim}: even {letter} = 0 gives only {shown(self.guarantee.gap)}."
        if level.exact is None:
            return f"Any {letter} certifies {aim}: so many records need no privacy."
        return f"{letter} = {level} is the largest that certifies {aim}."

    def __repr__(self) -> str:
        return f"<Requirement: {self.unknown} = {getattr(self, self.unknown)}>"

    def blocks(self, *, ranked: bool = True) -> list[b.Block]:
        """The answer, and if ``ranked`` the bounds there."""
        answer = b.Paragraph(b.Emphasis(str(self), "bold" if self.feasible else "bold red"))
        return [answer, *(self.ranking.blocks() if ranked else b.remarks(self.notes()))]


def plan(
    *,
    gap: object,
    N: object = None,
    Z: object = None,
    eps: object = None,
    sigma: object = None,
    loss_range: object = None,
    confidence: object = DEFAULT_CONFIDENCE,
    expected: bool = False,
    outputs: object = None,
    include_flagged: bool = False,
    bounds: Iterable[Bound] = (),
    digits: int = DEFAULT_DIGITS,
    delta: object = None,
    rho: object = None,
    mu: object = None,
    find: str | None = None,
) -> Requirement:
    """The least N, or given N the largest eps, that certifies |gen| <= ``gap`` with the confidence asked for.

    With ``expected``, the target is for |E gen| instead. Given N, ``find`` may ask for the largest "rho" or "mu".
    The other arguments are those of ``best``.

    >>> plan(gap=0.05, Z=2, eps=0.1).N, plan(gap=0.05, N=1000, Z=2, digits=3).eps
    (1619, Number(0.00542))
    """
    allowed_digits(digits, MAX_PLAN_DIGITS, "a plan")
    setting = read_full_setting(N=N, Z=Z, eps=eps, outputs=outputs, delta=delta, rho=rho, mu=mu)
    loss, unknown = Loss.read(sigma, loss_range, confidence), _unknown(setting, find)
    check_kinds([*setting, unknown, *["delta"] * (delta is not None)])
    known = contenders("information", [*setting, unknown], bounds)
    usable = [b for b in known if (include_flagged or not b.flagged) and (expected or b.quantity == "leakage")]
    if not usable and {*setting, unknown}.isdisjoint(LETTERS):
        raise InputError(NOTHING_APPLIES)
    if not (usable or (expected and loss.ends)):
        raise InputError("no bound applies: with delta, rho or mu, this gap needs Z or the number of outputs")
    target = _Target(_read_gap(gap, loss), "expected" if expected else "tail", loss, setting, usable)
    least = target.least_records() if N is None else None
    largest = None if N is None else target.largest(unknown, digits)
    if largest is not None and largest.exact is None:
        known = _without_privacy(known, setting)
        setting.pop("delta", None)
    else:
        utmost = 10**MAX_PLAN_EXPONENT if N is None else 0
        setting[unknown] = number(least or (largest and largest.exact) or utmost)
    ranking = rank(
        {name: setting[name] for name in PARAMETERS if name in setting}, loss, known, include_flagged, digits
    )
    found = {name: largest if name == unknown else None for name in _LEVELS}
    return Requirement(unknown, target.gap, least, guarantee=ranking.guarantees[target.kind], ranking=ranking, **found)


def _unknown(setting: Mapping[str, Term], find: str | None) -> str:
    if find is not None and find not in ("N", *_LEVELS):
        raise unknown_name("unknown", find, ("N", *_LEVELS))
    unknown = find or ("eps" if "N" in setting else "N")
    if unknown != "N" and "N" not in setting:
        raise InputError(f"the largest {unknown} depends on N, the number of records: give that too")
    for level in (name for name in _LEVELS if name in setting and "N" in setting):
        wanted = level if level == "eps" else f"{level}, with find = {level},"
        raise InputError(
            f"leave out N to find the least N, or {wanted} to find the largest {level}; with both, use best"
        )
    if unknown in setting:
        raise InputError("leave out N to find the least N")
    return unknown


def _read_gap(gap: object, loss: Loss) -> Term:
    target = read_positive(gap, "gap")
    if loss.ends is not None and holds(apply(">=", target, loss.sigma * 2), {}):
        raise InputError(f"gap = {value_text(target)} asks for nothing, and must be less: {loss.vacuity}")
    return target


def _without_privacy(bounds: Iterable[Bound], setting: Mapping[str, Term]) -> list[Bound]:
    return [bound for bound in bounds if LETTERS.keys().isdisjoint(bound.parameters)] + [_LOG_TYPES] * ("Z" in setting)


@dataclass
class _Target:
    gap: Term
    kind: Kind
    loss: Loss
    setting: Mapping[str, Term]
    bounds: list[Bound]

    def least_records(self) -> int | None:
        uneven = [bound for bound in self.bounds if bound.over and not set(RELAXED).isdisjoint(bound.parameters)]
        least = replace(self, bounds=[bound for bound in self.bounds if bound not in uneven])._by_bisection()
        for bound in uneven:
            least = self._by_climbing(bound, least or 10**MAX_PLAN_EXPONENT) or least
        return least

    def _by_bisection(self) -> int | None:
        def fails(records: int) -> bool:
            return not self._is_met({"N": number(records)})

        if not fails(1):
            return 1
        if fails(10**MAX_PLAN_EXPONENT):
            return None
        decade = _last(lambda exponent: fails(10**exponent), 0, MAX_PLAN_EXPONENT)
        return _last(fails, 10**decade, 10 ** (decade + 1)) + 1

    def _by_climbing(self, bound: Bound, enough: int) -> int | None:
        """The least N below ``enough``. A bound that rises with N, and gives the gap g, needs N (g/target)² records."""

        def fails(records: int) -> bool:
            return not self._is_met_by(bound, {**self.setting, "N": number(records)})

        records = 1
        for _ in range(_MOST_CLIMBS):
            digits = len(str(records)) + 3
            try:
                gap = self._guarantee(bound, {**self.setting, "N": number(records)}, digits).gap
            except OutsideDomainError:
                break
            with working_precision(bits_for(digits) + 128):
                needed = (records * (arb(gap.enclosure()) / Formula(self.gap).enclose({})) ** 2).lower()
                if needed >= enough:
                    return None
                if needed <= records and not fails(records):
                    return records if records < enough else None
                records = max(records + 1, int(needed.ceil().unique_fmpz() or 0))
        return None if records >= enough or fails(enough) else _last(fails, records - 1, enough) + 1

    def largest(self, level: str, digits: int) -> Number | None:
        def meets(figures: int, exponent: int) -> bool:
            return self._is_met({level: number(figures * fmpq(10) ** exponent)})

        if not meets(0, 0):
            return None
        if any(self._is_met_by(bound, self.setting) for bound in _without_privacy(self.bounds, self.setting)):
            return Number.infinity(digits)
        if not meets(1, -MAX_PLAN_EXPONENT) or meets(1, MAX_PLAN_EXPONENT):
            raise LimitError(
                f"the largest {level} lies outside the limits of 1e-{MAX_PLAN_EXPONENT} and 1e{MAX_PLAN_EXPONENT}"
            )
        shift = _last(lambda exponent: meets(1, exponent), -MAX_PLAN_EXPONENT, MAX_PLAN_EXPONENT) - (digits - 1)
        figures = _last(lambda figures: meets(figures, shift), 10 ** (digits - 1), 10**digits)
        return Number.enclosing(figures * fmpq(10) ** shift, digits)

    def _is_met(self, trial: Mapping[str, Term]) -> bool:
        setting = {**self.setting, **trial}
        if self.kind == "expected" and self._suffices(lambda digits: self.loss.from_privacy(setting, digits)):
            return True
        for bound in self.bounds:
            if self._is_met_by(bound, setting):
                self.bounds.sort(key=lambda other: other is not bound)  # it is likely to do so next time too
                return True
        return False

    def _guarantee(self, bound: Bound, setting: Mapping[str, Term], digits: int) -> Guarantee:
        entry = Entry(bound, bound.estimate(digits=digits, **own_values(bound, setting)))
        return self.loss.guarantee(self.kind, entry, setting["N"])

    def _is_met_by(self, bound: Bound, setting: Mapping[str, Term]) -> bool:
        try:
            return self._suffices(lambda digits: self._guarantee(bound, setting, digits))
        except OutsideDomainError:
            return False

    def _suffices(self, guarantee: Callable[[int], Guarantee | None]) -> bool:
        """Whether a gap is certainly within the target, looking more closely while that is in doubt."""
        for digits in _COMPARING_DIGITS:
            found = guarantee(digits)
            if found is None:
                break
            with working_precision(bits_for(digits) + 128):
                slack = Formula(self.gap).enclose({}) - found.gap.enclosure()
            if slack >= 0 or slack < 0 or not found.gap.certified:
                return bool(slack >= 0)
        return False


def _last(passes: Callable[[int], bool], low: int, high: int) -> int:
    """The last integer that passes, given that ``low`` does and ``high`` doesn't."""
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if passes(middle) else (low, middle)
    return low
