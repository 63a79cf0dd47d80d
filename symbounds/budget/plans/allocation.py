"""Dividing what the fixed releases leave among the weighted ones."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from flint import fmpq

from symbounds.budget.inputs import MAX_MODERATE_EPS
from symbounds.budget.plans.accounting import Account
from symbounds.budget.plans.costs import Cost, cost_of
from symbounds.budget.plans.releases import GAUSSIANS, Budget, Request
from symbounds.budget.rounding import safely
from symbounds.budget.schedules import Schedule
from symbounds.budget.search import least_fitting, overshoot, scaled
from symbounds.kernel.errors import LimitError
from symbounds.kernel.terms import ONE, number
from symbounds.numerics.decimals import SHOWN_DIGITS, Rounding, decimal_text
from symbounds.support.messages import quoted
from symbounds.syntax.read.decimals import decimal_value

SHARE_DIGITS = 4
_SKETCH_SIZES = 32
_MAX_SHRINKS = 12  # by a factor of 10 each


def with_deltas(requests: Sequence[Request], budget: Budget) -> list[Request]:
    """Give each Gaussian run that has no δ of its own an even part of what approximate releases leave of the budget's.

    A release with a fixed σ then gets the ε that this noise has there, sampling aside.
    """
    runs = sum(request.repeats for request in requests if request.mechanism in GAUSSIANS)
    taken = sum(request.repeats * request.delta for request in requests if request.mechanism == "approximate")
    left = budget.delta - taken if taken < budget.delta else budget.delta
    return [
        _with_eps(replace(request, delta=request.delta or left / runs)) if request.mechanism in GAUSSIANS else request
        for request in requests
    ]


def _with_eps(request: Request) -> Request:
    if request.sigma is None:
        return request
    accountant = Schedule(request.mechanism, request.influence, 1, ONE).accountant(request.sigma)
    eps = decimal_value(str(accountant.epsilon(number(request.delta), SHOWN_DIGITS)))
    if eps > MAX_MODERATE_EPS:
        raise LimitError(
            f"the sigma of {quoted(request.name)} gives an ε past the limit of {MAX_MODERATE_EPS:,} for plans"
        )
    return replace(request, eps=max(eps, request.delta))  # an ε of 0 would mean that nothing was left for it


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
    plain = (left if left > 0 else budget.eps) / weights
    if budget.delta == 0:
        return shares(left / weights)
    if account(requests, shares(plain), budget).numerical:
        found = _largest_by_secant(lambda largest: account(requests, shares(largest), budget), budget.eps, plain)
        return shares(plain if found < plain and fits(plain) else found)
    guess = _sketched_share(requests, budget) * heaviest
    return shares((guess > 2 * plain and _largest_near(fits, _shortened(guess))) or _largest_fitting(fits, plain))


def account(requests: Sequence[Request], shares: Sequence[fmpq], budget: Budget) -> Account:
    return Account(costs(requests, shares), budget.delta)


def costs(requests: Sequence[Request], shares: Sequence[fmpq]) -> tuple[Cost, ...]:
    return tuple(cost_of(request, eps) for request, eps in zip(requests, shares, strict=True) if eps)


def _largest_by_secant(account_at: Callable[[fmpq], Account], total: fmpq, guess: fmpq) -> fmpq:
    """For plans in which each try costs a convolution."""
    allowed = safely("down", lambda: total, SHARE_DIGITS)

    @cache
    def probe(share: fmpq) -> tuple[bool, float]:
        spending = account_at(share)
        least = min(spending.totals(SHARE_DIGITS).values(), key=lambda spent: spent.upper)
        return spending.fits(total), overshoot(least, allowed)

    point = least_fitting(lambda point: probe(scaled(guess, -point, SHARE_DIGITS)), slope=-1, stride=5)
    return fmpq(0) if point == math.inf else scaled(guess, -point, SHARE_DIGITS)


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
