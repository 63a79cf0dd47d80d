"""From a bound on leakage or information to a bound on the generalization gap."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, TypeAlias

from flint import arb

from symbounds.bounds.bound import Bound
from symbounds.bounds.catalogue import BOUNDED_LOSS, CATALOGUE
from symbounds.bounds.domain import read_value
from symbounds.bounds.privacy import can_use, own_values
from symbounds.bounds.sweeps import number_json
from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import ONE, ZERO, Term, variable
from symbounds.numerics.compiled import Formula, size_in_bits
from symbounds.numerics.decimals import without_trailing_zeros
from symbounds.numerics.minimum import Minimum
from symbounds.numerics.number import Number, bits_for
from symbounds.numerics.values import upper_text, value_text
from symbounds.support.messages import quoted
from symbounds.syntax.read.numbers import less, read_number

Kind: TypeAlias = Literal["expected", "absolute", "tail"]

DEFAULT_CONFIDENCE = "0.95"
# For each kind of gap: the step that gives it, and the parameter of that step which a bound supplies.
_STEPS: Mapping[Kind, tuple[str, str]] = {
    "expected": ("gen_expected", "I"),
    "absolute": ("gen_absolute", "I"),
    "tail": ("gen_tail", "L"),
}
_BY_VARIATION = ("gen_bounded_loss", "gen_bounded_approx", "gen_bounded_gdp")
# What stands for the winner where privacy alone bounds nothing.
NO_BOUND = Bound("none", "0", quantity="leakage", title="Without Z or a number of outputs, there is no finite bound")


@dataclass(frozen=True)
class Entry:
    """A bound, and its value at its best t."""

    bound: Bound
    value: Number

    @property
    def place(self) -> str:
        """Where the minimum is taken, such as "t = 100"; empty for a bound with no such parameter."""
        return self.value.place if isinstance(self.value, Minimum) else ""

    def to_json(self) -> dict[str, Any]:
        record = {"bound": self.bound.name, "quantity": self.bound.quantity, "flagged": self.bound.flagged}
        return {**number_json(self.value), **record, "assumptions": list(self.bound.assumptions)}


@dataclass(frozen=True)
class Guarantee:
    """``statement`` is at most ``gap``, by ``bound``. It is ``vacuous`` if it reaches the loss's whole range."""

    statement: str
    gap: Number
    bound: Bound
    assumptions: tuple[str, ...]
    vacuous: bool

    def cells(self) -> list[str]:
        return [self.statement, shown(self.gap), self.bound.name, "vacuous" if self.vacuous else ""]

    def to_json(self) -> dict[str, Any]:
        about = {"bound": self.bound.name, "flagged": self.bound.flagged, "assumptions": list(self.assumptions)}
        return {**self.gap.to_json(), "statement": self.statement, **about, "vacuous": self.vacuous}


@dataclass(frozen=True)
class Loss:
    """What is known of the loss, and the confidence wanted. ``ends`` is its range, if it has one."""

    sigma: Term
    ends: tuple[Term, Term] | None
    confidence: Term

    @classmethod
    def read(cls, sigma: object, loss_range: object, confidence: object) -> Loss:
        """With neither sigma nor a range, the loss lies in [0, 1]."""
        level = read_number(confidence, "confidence")
        if not (less(ZERO, level) and less(level, ONE)):
            raise InputError(
                f"confidence = {value_text(level)} is not allowed: it needs 0 < confidence < 1, as 0.95 has"
            )
        if sigma is None:
            low, high = _read_range((0, 1) if loss_range is None else loss_range)
            return cls(read_number((high - low) / 2, "sigma"), (low, high), level)
        if loss_range is not None:
            raise InputError("give sigma or a loss range, not both: a loss in [a, b] has sigma = (b - a)/2")
        return cls(read_positive(sigma, "sigma"), None, level)

    def __str__(self) -> str:
        if self.ends is None:
            return f"the loss is σ-sub-Gaussian, with σ = {value_text(self.sigma)}"
        return f"the loss lies in [{value_text(self.ends[0])}, {value_text(self.ends[1])}]"

    @property
    def vacuity(self) -> str:
        """What it means that a gap is vacuous."""
        width = value_text(read_number(self.sigma * 2, "sigma"))
        if self.ends is None:
            return f"it is at least 2σ = {width}, the whole range of a bounded loss with this σ"
        return f"no algorithm's gap exceeds {width}, the range of the loss"

    def guarantee(self, kind: Kind, entry: Entry, records: Term) -> Guarantee:
        """The gap that a bound on leakage (for a tail) or on information gives, for so many records."""
        name, supplied = _STEPS[kind]
        step = CATALOGUE[name]
        if entry.bound is NO_BOUND:
            return self._worded(kind, entry.value, entry.bound, ())
        formula = Formula(step.term, {variable(supplied): lambda _: entry.value.enclosure()})
        point = {step.variables["N"]: records, variable("sigma"): self.sigma, variable("beta"): ONE - self.confidence}
        with working_precision(bits_for(entry.value.digits) + 64 + size_in_bits({ONE: self.confidence})):
            gap = Number.enclosing(formula.enclose(point), entry.value.digits)
        return self._worded(kind, gap, entry.bound, step.assumptions[:1])

    def from_privacy(self, setting: Mapping[str, Term], digits: int) -> Guarantee | None:
        """The least expected gap that privacy gives directly, if the loss has a range."""
        if self.ends is None:
            return None
        given = {**setting, "a": self.ends[0], "b": self.ends[1]}
        direct = (CATALOGUE[name] for name in _BY_VARIATION if can_use(CATALOGUE[name], given))
        gaps = [self._worded("expected", b.evaluate(digits=digits, **own_values(b, given)), b, ()) for b in direct]
        return min(gaps, key=lambda guarantee: guarantee.gap.upper, default=None)

    def _worded(self, kind: Kind, gap: Number, bound: Bound, more: Iterable[str]) -> Guarantee:
        tail = f"|gen|, with probability {value_text(self.confidence)}"
        statement = {"expected": "|E gen|", "absolute": "E|gen|", "tail": tail}[kind]
        needed = [assumption for assumption in (*bound.assumptions, *more) if assumption != BOUNDED_LOSS]
        with working_precision(bits_for(gap.digits) + 64):
            informative = bound is not NO_BOUND and arb(gap.enclosure()) < Formula(self.sigma * 2).enclose({})
        return Guarantee(statement, gap, bound, tuple(dict.fromkeys([*needed, str(self)])), not informative)


def shown(value: Number) -> str:
    """A bound for a table: short, and rounded up so that it stays a bound."""
    text = without_trailing_zeros(upper_text(value))
    return f"{Decimal(text):f}" if 1 <= value.upper < 10**10 else text


def notes_on(guarantees: Collection[Guarantee], loss: Loss) -> list[str]:
    """What some gaps rest on, and what it means if one says nothing."""
    lines = []
    for guarantee in {guarantee.bound: guarantee for guarantee in guarantees}.values():
        if guarantee.bound is NO_BOUND:
            lines.append(
                "Where none applies, give Z or the number of outputs: this kind of privacy is not enough alone."
            )
            continue
        doubt = " It is flagged, so this is no firm guarantee." if guarantee.bound.flagged else ""
        lines.append(f"By {guarantee.bound.name}, assuming: {'; '.join(guarantee.assumptions)}.{doubt}")
    if any(guarantee.vacuous for guarantee in guarantees):
        lines.append(f"A vacuous gap guarantees nothing: {loss.vacuity}.")
    return lines


def read_positive(value: object, name: str) -> Term:
    term = read_value(variable(name), value)
    if not less(ZERO, term):
        raise InputError(f"{name} = {value_text(term)} is not allowed: it needs {name} > 0")
    return term


def _read_range(given: object) -> tuple[Term, Term]:
    ends = given.strip("[] ").replace(":", ",").split(",") if isinstance(given, str) else given
    if not isinstance(ends, (list, tuple)) or len(ends) != 2:
        raise InputError(f"loss range = {quoted(given)} is not allowed: give its two ends, as in 0,1")
    low, high = (read_number(end, "an end of the loss range") for end in ends)
    if not less(low, high):
        raise InputError(f"loss range = {quoted(given)} is not allowed: the first end must be below the second")
    return low, high
