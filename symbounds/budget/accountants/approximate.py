"""Releases that have a δ₀ of their own, beside any others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flint import arb, fmpq

from symbounds.budget.accountants.composed import PAIR_BITS
from symbounds.budget.accountants.interface import Accountant
from symbounds.budget.accountants.responses import spare_delta
from symbounds.budget.inputs import value
from symbounds.budget.rounding import SafeNumber, between, chance, unbounded
from symbounds.kernel.balls import working_precision
from symbounds.kernel.terms import ZERO, Term, number
from symbounds.numerics.number import DEFAULT_DIGITS, certify
from symbounds.syntax.read.decimals import decimal_value


@dataclass(frozen=True)
class Approximate(Accountant):
    """``rest`` counts those releases as ε-DP, and ``own`` has each δ₀ with its count. Lower ends are given up."""

    rest: Accountant
    own: Sequence[tuple[fmpq, int]]

    def epsilon(self, delta: Term, digits: int) -> SafeNumber:
        spare = certify(lambda: spare_delta(value(delta), self.own), digits=30)
        if spare.lower < 0:
            return unbounded("up", digits)
        found = self.rest.epsilon(number(decimal_value(spare.text("down"))) if spare.lower else ZERO, digits)
        return replace(found, lower=0 * spare.lower, value=found.upper, exact=None, certified=False)

    def delta(self, eps: Term, digits: int) -> SafeNumber:
        found = self.rest.delta(eps, digits)
        with working_precision(PAIR_BITS):
            taken = self._taken()
            upper = (taken + (1 - taken) * arb(found.enclosure()).upper()).upper().min(1)
            return replace(between(fmpq(0), upper, digits), method=found.method, notes=found.notes)

    def floor(self) -> SafeNumber:
        return chance(self._taken, DEFAULT_DIGITS)

    def _taken(self) -> arb:
        return -sum((count * arb(-each).log1p() for each, count in self.own), arb(0)).expm1()
