"""Rényi DP: from divergences at some orders to (ε, δ)."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from flint import arb, fmpq

from symbounds.budget.accountants.interface import Accountant, Runs
from symbounds.budget.inputs import ball
from symbounds.budget.rounding import SafeNumber, between, unbounded
from symbounds.kernel.balls import Value, working_precision
from symbounds.kernel.errors import LimitError
from symbounds.kernel.terms import ZERO, Term

MAX_ORDER = 10_000
_BITS = 192


def eps_at_order(order: Value, divergence: Value, delta: arb) -> arb:
    """The conversion of Canonne, Kamath and Steinke (2020). It may be negative, and then ε = 0 will do."""
    return divergence + arb(-1 / order).log1p() - (delta * order).log() / (order - 1)


def log_delta_at_order(order: Value, divergence: Value, eps: arb) -> arb:
    return (order - 1) * (divergence - eps + arb(-1 / order).log1p()) - arb(order).log()


@dataclass(frozen=True)
class Renyi(Accountant):
    """Adds up divergences. That bounds the truth from above only, so the lower end of its answers is 0."""

    runs: Runs

    def epsilon(self, delta: Term, digits: int) -> SafeNumber:
        if delta is ZERO:
            return replace(unbounded("up", digits), method="renyi")
        _, eps = self._least(lambda order, divergence: eps_at_order(order, divergence, ball(delta)))
        return replace(between(fmpq(0), eps if eps > 0 else fmpq(0), digits), method="renyi")

    def delta(self, eps: Term, digits: int) -> SafeNumber:
        _, exponent = self._least(lambda order, divergence: log_delta_at_order(order, divergence, ball(eps)))
        with working_precision(_BITS):
            return replace(between(fmpq(0), exponent.exp() if exponent < 0 else fmpq(1), digits), method="renyi")

    def best_order(self, delta: Term) -> fmpq:
        return self._least(lambda order, divergence: eps_at_order(order, divergence, ball(delta)))[0]

    def divergence(self, order: fmpq) -> arb:
        return sum((count * pair.renyi(order) for pair, count in self.runs), arb(0))

    def _least(self, bound: Callable[[fmpq, arb], arb]) -> tuple[fmpq, arb]:
        """Either bound falls and then rises with the order, since (α − 1) times a divergence is convex. So bisect."""
        orders = _orders()

        @cache
        def at(place: int) -> arb:
            found = bound(orders[place], self.divergence(orders[place]))
            return found.upper() if found.is_finite() else arb.pos_inf()

        with working_precision(_BITS + sum(count for _, count in self.runs).bit_length()):
            best = bisect_left(range(len(orders) - 1), True, key=lambda place: bool(at(place) <= at(place + 1)))
            if not at(best).is_finite():
                raise LimitError("the noise is past the limits of every accountant")
            return orders[best], at(best)


@cache
def _orders() -> Sequence[fmpq]:
    """Steps of 1% or less, in α − 1 at first, and whole orders from 100 on."""
    fractional = [1 + fmpq(figures, 10**places) for places in range(5, 0, -1) for figures in range(100, 1000)]
    return [*fractional[:-10], *map(fmpq, [*range(100, 1000), *range(1000, MAX_ORDER + 1, 10)])]
