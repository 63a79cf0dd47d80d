"""The accountant for releases that have no exact curve: the grid, and Rényi DP where the grid gives out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from flint import arb, fmpq

from symbounds.budget.accountants.interface import Accountant, Runs
from symbounds.budget.accountants.renyi import Renyi
from symbounds.budget.inputs import ball
from symbounds.budget.rounding import SafeNumber, between, unbounded
from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import LimitError, UndecidedError
from symbounds.kernel.terms import ZERO, Term, number
from symbounds.syntax.read.numbers import less

if TYPE_CHECKING:
    from symbounds.budget.accountants.grid import Bounds

MAX_DELTA_EXPONENT = 100
PAIR_BITS = 512  # the precision of a pair's parameters
_LEAST_DELTA = number(fmpq(1, 10**MAX_DELTA_EXPONENT))
_DELTA_FINENESS = 4  # a small error in ε is one tens of times larger in δ
_VAST = 1000  # past this ε, Rényi DP can be as tight as the grid
_TOO_SMALL = f"δ is below the grid's limit of 1e-{MAX_DELTA_EXPONENT}"


class Composed(Accountant):
    """Any releases together, in the worse order of the neighbours. The ``outer`` accountants cover them too.

    Each answer is the least of some falling curves that are chosen without a look at the question, so it falls too.
    """

    def __init__(self, runs: Runs, *outer: Accountant) -> None:
        self._runs, self._outer = runs, outer
        self._grids: dict[int, list[Bounds] | str] = {}

    def epsilon(self, delta: Term, digits: int) -> SafeNumber:
        return _least(self._own_epsilon(delta, digits), [outer.epsilon(delta, digits) for outer in self._outer])

    def delta(self, eps: Term, digits: int) -> SafeNumber:
        return _least(self._own_delta(eps, digits), [outer.delta(eps, digits) for outer in self._outer])

    def _own_epsilon(self, delta: Term, digits: int) -> SafeNumber:
        if delta is ZERO:
            return unbounded("up", digits)
        if isinstance(orders := self._orders(1), str):
            return _fallen_back(Renyi(self._runs).epsilon(delta, digits), orders)
        with working_precision(PAIR_BITS):
            lower = reduce(arb.max, [bounds.eps_below(ball(delta)) for bounds in orders])
            upper = reduce(arb.max, [bounds.eps_above(ball(delta)) for bounds in orders])
            found, vast = replace(between(lower, upper, digits), method="grid"), orders[0].eps_above(arb(0.5)) > _VAST
        if less(delta, _LEAST_DELTA):  # never less than the grid's last answer
            edge, other = self._own_epsilon(_LEAST_DELTA, digits), Renyi(self._runs).epsilon(delta, digits)
            return _fallen_back(replace(max(other, edge, key=lambda eps: eps.upper), lower=found.lower), _TOO_SMALL)
        if vast and (other := Renyi(self._runs).epsilon(delta, digits)).upper < found.upper:
            return replace(other, lower=found.lower, notes=("Rényi DP was used, since it is the tighter here.",))
        return found

    def _own_delta(self, eps: Term, digits: int) -> SafeNumber:
        if isinstance(orders := self._orders(_DELTA_FINENESS), str):
            return _fallen_back(Renyi(self._runs).delta(eps, digits), orders)
        with working_precision(PAIR_BITS):
            lower = reduce(arb.max, [bounds.delta_below(ball(eps)) for bounds in orders])
            upper = reduce(arb.max, [bounds.delta_above(ball(eps)) for bounds in orders])
            found = replace(between(lower, upper, digits), method="grid")
            if not upper < ball(_LEAST_DELTA):
                return found
        other = Renyi(self._runs).delta(eps, digits)
        return _fallen_back(replace(other, lower=found.lower), _TOO_SMALL) if other.upper < found.upper else found

    def _orders(self, fineness: int) -> list[Bounds] | str:
        """The grid for each order of the neighbours, or why there is none."""
        from symbounds.budget.accountants.grid import Bounds  # it loads NumPy, which exact curves never need

        if fineness not in self._grids:
            swapped = [(pair.swapped(), count) for pair, count in self._runs]
            orders = [self._runs] if swapped == list(self._runs) else [self._runs, swapped]
            try:
                with working_precision(PAIR_BITS):
                    self._grids[fineness] = [Bounds(runs, fineness) for runs in orders]
            except (LimitError, UndecidedError) as error:
                self._grids[fineness] = str(error)
        return self._grids[fineness]


class Fallback(Accountant):
    """An exact accountant, and a looser one for the jobs that are past its limits."""

    def __init__(self, exact: Accountant, looser: Accountant) -> None:
        self._exact, self._looser = exact, looser

    def epsilon(self, delta: Term, digits: int) -> SafeNumber:
        return self._answer(lambda accountant: accountant.epsilon(delta, digits))

    def delta(self, eps: Term, digits: int) -> SafeNumber:
        return self._answer(lambda accountant: accountant.delta(eps, digits))

    def _answer(self, ask: Callable[[Accountant], SafeNumber]) -> SafeNumber:
        try:
            return ask(self._exact)
        except LimitError:
            found = ask(self._looser)
        return replace(found, notes=("This job is past the limits of the exact curve.", *found.notes))


def _least(found: SafeNumber, caps: list[SafeNumber]) -> SafeNumber:
    cap = min([found, *caps], key=lambda answer: answer.upper)
    if cap is found or cap.upper == 0:
        return cap
    return replace(cap, value=cap.upper, lower=found.lower, exact=None, certified=False, method="bound")


def _fallen_back(found: SafeNumber, reason: str) -> SafeNumber:
    return replace(found, method="renyi", notes=(f"Rényi DP was used, which is safe but looser: {reason}.",))
