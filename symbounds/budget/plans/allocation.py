"""Dividing what the fixed releases leave among the weighted ones."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from flint import fmpq

from symbounds.budget.plans.accounting import Account, Cost
from symbounds.budget.plans.releases import Budget, Request
from symbounds.numerics.decimals import Rounding, decimal_text
from symbounds.syntax.read.decimals import decimal_value

SHARE_DIGITS = 4
_SKETCH_SIZES = 32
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
    plain = (left if left > 0 else budget.eps) / weights
    guess = _sketched_share(requests, budget) * heaviest
    return shares((guess > 2 * plain and _largest_near(fits, _shortened(guess))) or _largest_fitting(fits, plain))


def account(requests: Sequence[Request], shares: Sequence[fmpq], budget: Budget) -> Account:
    costs = (Cost(eps, request.delta, request.repeats) for request, eps in zip(requests, shares, strict=True) if eps)
    return Account(costs, budget.delta)


def _sketched_share(requests: Sequence[Request], budget: Budget) -> fmpq:
    """Roughly the ε of a unit of weight, from a plan in which Gaussian releases of like weight are merged.

    Each size costs a certified root at every step of the search, so a large plan is best searched from close by.
    It is 0 where merging would save little.
    """
    kept, by_delta = [], defaultdict(list)
    for request in requests:
        if request.mechanism == "gaussian" and request.weight:
            by_delta[request.delta].append(request)
        else:
            kept.append(request)
    merged = []
    for group in by_delta.values():
        group.sort(key=lambda request: request.weight)
        length = -(-len(group) // _SKETCH_SIZES)
        merged += [_merged(group[start : start + length]) for start in range(0, len(group), length)]
    sizes = sum(len({request.weight for request in group}) for group in by_delta.values())
    return allocate([*kept, *merged], budget)[-1] / merged[-1].weight if sizes > 2 * len(merged) else fmpq(0)


def _merged(requests: Sequence[Request]) -> Request:
    """One release for all of these, at the root mean square of their weights, since μ² adds up."""
    runs, heaviest = sum(request.repeats for request in requests), requests[-1].weight
    square = sum((request.repeats * (request.weight / heaviest) ** 2 for request in requests), fmpq(0)) / runs
    root = fmpq((square * 10**16).floor().isqrt() + 1, 10**8)
    return replace(requests[-1], weight=heaviest * root, repeats=runs)


def _largest_near(fits: Callable[[fmpq], bool], guess: fmpq) -> fmpq:
    """The largest short decimal that fits, by widening steps from a guess; 0 if it is less than half of that."""
    step = fmpq(1, 10**SHARE_DIGITS)
    if fits(guess):
        low = guess
        while fits(high := _shortened(low * (1 + step))):
            low, step = high, 4 * step
        return _bisected(fits, low, high)
    high = guess
    while (low := _shortened(high / (1 + step), "down")) > guess / 2:
        if fits(low):
            return _bisected(fits, low, high)
        high, step = low, 4 * step
    return fmpq(0)


def _largest_fitting(fits: Callable[[fmpq], bool], plain: fmpq) -> fmpq:
    """The share that plain addition allows, or a larger short decimal if one fits. Only tested shares are returned."""
    shrunk = (plain / fmpq(10) ** shrinks for shrinks in range(_MAX_SHRINKS))
    low: fmpq = next(filter(fits, shrunk), fmpq(0))
    if low == 0 or not fits(high := _shortened(low * fmpq(1001, 1000))):
        return low
    low, factor = high, fmpq(2)
    while fits(high := _shortened(low * factor)):
        low, factor = high, factor * factor
    return _bisected(fits, low, high)


def _bisected(fits: Callable[[fmpq], bool], low: fmpq, high: fmpq) -> fmpq:
    while low < (middle := _between(low, high)) < high:
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low


def _between(low: fmpq, high: fmpq) -> fmpq:
    ratio = (high / low).floor()
    return _shortened(low * ratio.isqrt() if ratio >= 4 else (low + high) / 2)


def _shortened(share: fmpq, rounding: Rounding = "up") -> fmpq:
    return decimal_value(decimal_text(share, SHARE_DIGITS, rounding))
