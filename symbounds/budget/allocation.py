"""Dividing what the fixed releases leave among the weighted ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from flint import fmpq

from symbounds.budget.accounting import Account, Cost
from symbounds.budget.releases import Budget, Request
from symbounds.numerics.decimals import decimal_text
from symbounds.syntax.decimals import decimal_value

SHARE_DIGITS = 4
_MAX_SHRINKS = 12  # by a factor of 10 each


def with_deltas(requests: Sequence[Request], budget: Budget) -> list[Request]:
    """Give each Gaussian run that has no δ of its own an even part of the budget's."""
    runs = sum(request.repeats for request in requests if request.mechanism == "gaussian")
    return [
        replace(request, delta=request.delta or budget.delta / runs) if request.mechanism == "gaussian" else request
        for request in requests
    ]


def allocate(requests: Sequence[Request], budget: Budget) -> list[fmpq]:
    """The ε of one run of each release; 0 for the weighted ones if nothing is left for them."""
    heaviest = max(request.weight for request in requests)

    def shares(largest: fmpq) -> list[fmpq]:
        return [request.eps or largest * request.weight / heaviest for request in requests]

    def fits(largest: fmpq) -> bool:
        return account(requests, shares(largest), budget).fits(budget.eps)

    if heaviest == 0 or not fits(fmpq(0)):
        return [request.eps for request in requests]
    left = budget.eps - sum(request.eps * request.repeats for request in requests)
    weights = sum(request.weight * request.repeats for request in requests) / heaviest
    if budget.delta == 0:
        return shares(left / weights)
    return shares(_largest_fitting(fits, (left if left > 0 else budget.eps) / weights))


def account(requests: Sequence[Request], shares: Sequence[fmpq], budget: Budget) -> Account:
    costs = (Cost(eps, request.delta, request.repeats) for request, eps in zip(requests, shares, strict=True) if eps)
    return Account(costs, budget.delta)


def _largest_fitting(fits: Callable[[fmpq], bool], plain: fmpq) -> fmpq:
    """The share that plain addition allows, or a larger short decimal if one fits. Only tested shares are returned."""
    shrunk = (plain / fmpq(10) ** shrinks for shrinks in range(_MAX_SHRINKS))
    low: fmpq = next(filter(fits, shrunk), fmpq(0))
    if low == 0 or not fits(high := _shortened(low * fmpq(1001, 1000))):
        return low
    low, factor = high, fmpq(2)
    while fits(high := _shortened(low * factor)):
        low, factor = high, factor * factor
    while low < (middle := _between(low, high)) < high:
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low


def _between(low: fmpq, high: fmpq) -> fmpq:
    ratio = (high / low).floor()
    return _shortened(low * ratio.isqrt() if ratio >= 4 else (low + high) / 2)


def _shortened(share: fmpq) -> fmpq:
    return decimal_value(decimal_text(share, SHARE_DIGITS, "up"))
