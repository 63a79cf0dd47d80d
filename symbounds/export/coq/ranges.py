"""The ranges that the kernel's ``Box`` learns from hypotheses, each end with its reason."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from symbounds.export.coq.enclosures import HIGH, LOW, bounded, implies
from symbounds.export.coq.facts import FALSE, Fact, Later, linear
from symbounds.export.coq.integers import rounded
from symbounds.kernel import intervals
from symbounds.kernel.boxes import Box, View, summands_of, view_of, views_of
from symbounds.kernel.contexts import ALLOWED_GAPS
from symbounds.kernel.intervals import WHOLE, End, Interval, meet
from symbounds.kernel.terms import ONE, RELATIONS, Term, apply, is_integer, number

if TYPE_CHECKING:
    from symbounds.export.coq.scopes import Scope


@dataclass(frozen=True)
class Reason:
    """A fact puts weight * key + rest in an interval, and the scope before it bounds the rest."""

    scope: Scope
    fact: Later
    allowed: Interval
    view: View

    @property
    def implied(self) -> Interval:
        weight, _, rest = self.view
        return intervals.scale(
            intervals.add(self.allowed, intervals.negate(self.scope.box.bounds_of_sum(rest))), 1 / weight
        )

    def bound(self, side: int, wanted: End) -> Fact:
        weight, key, rest = self.view
        end = wanted if implies(self.implied[side], wanted, side) else self.implied[side]
        parts = tuple((part, -share / weight) for part, share in rest)
        facts = self.scope.enclosures.of_parts(parts, side, end, intervals.scale(self.allowed, 1 / weight))
        found = linear(bounded(key, side, end), self.fact.get(), *facts)
        if end == wanted:
            return found
        whole = number(intervals.integers(self.implied)[side][1])
        found = rounded(self.scope, *((whole, key) if side == LOW else (key, whole)), found)
        return linear(bounded(key, side, wanted), found, whole=[key])


@dataclass(frozen=True)
class Ranges:
    box: Box = field(default_factory=Box)
    reasons: Mapping[tuple[Term, int], Reason] = field(default_factory=dict)
    contradiction: Later | None = None

    def learning(self, scope: Scope, op: str, gap: Term, fact: Later) -> Ranges:
        """These ranges, which are the scope's, with those that follow from ``gap op 0``."""
        bounds = self.box.bounds(gap)
        if self.contradiction is not None or (op == "!=" and {-1, 1} <= bounds.signs):
            return self
        if op == "!=":
            op = "<" if -1 in bounds.signs else ">"
            fact = Later(partial(_with_signs, scope, apply(op, gap, 0), fact, gap, RELATIONS[f"{op}="]))
        allowed = ALLOWED_GAPS[op]
        if meet(bounds, allowed).is_empty:
            return Ranges(self.box, self.reasons, Later(partial(_with_signs, scope, FALSE, fact, gap, bounds.signs)))
        parts = summands_of(gap)
        ranges, reasons = dict(self.box.ranges), dict(self.reasons)
        for view in (*views_of(gap), *(view_of(parts, (pair,)) for pair in parts[:12] if pair[0] is not ONE)):
            key, reason = view[1], Reason(scope, fact, allowed, view)
            known, implied = ranges.get(key, WHOLE), reason.implied
            implied = intervals.integers(implied) if is_integer(key) else implied
            reasons |= {(key, side): reason for side in (LOW, HIGH) if not implies(known[side], implied[side], side)}
            narrowed = meet(known, implied)
            if narrowed.is_empty:
                clash = partial(_clash, reasons[key, LOW], reasons[key, HIGH], narrowed)
                return Ranges(self.box, self.reasons, Later(clash))
            if narrowed != known:
                ranges[key] = narrowed
        return self if ranges == self.box.ranges else Ranges(Box(ranges.items()), reasons)


def _with_signs(scope: Scope, relation: Term, fact: Later, gap: Term, signs: set[int]) -> Fact:
    return linear(relation, fact.get(), *scope.enclosures.signs(gap, signs))


def _clash(low: Reason, high: Reason, empty: Interval) -> Fact:
    return linear(FALSE, low.bound(LOW, empty.low), high.bound(HIGH, empty.high))
