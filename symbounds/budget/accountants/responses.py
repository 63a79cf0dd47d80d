"""Repeated randomised response, which is the worst that repeated ε-DP releases can be.

Of n answers, l are lies with a binomial probability, and the privacy loss is then (n − 2l)ε.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import mul

from flint import arb, ctx, fmpq

from symbounds.kernel.balls import Value
from symbounds.kernel.errors import LimitError

MAX_COUNT = 10**9
_EXACT_BITS = 10_000
_MAX_WORK = 3 * 10**14  # of count × bits²: the number of terms grows as √(count × bits), and their cost with bits


def chance_of_lies(eps: arb, count: int, lies: int) -> arb:
    log_ways = arb(count + 1).lgamma() - arb(lies + 1).lgamma() - arb(count - lies + 1).lgamma()
    return (log_ways - lies * eps - count * (-eps).exp().log1p()).exp()


def chances(eps: arb, count: int, lies: range) -> Iterator[tuple[int, arb]]:
    """Each number of lies in a range, with its probability."""
    odds, chance = (-eps).exp(), chance_of_lies(eps, count, lies.start)
    for told in lies:
        yield told, chance
        chance = chance * odds * (count - told) / (told + 1)


def usual_lies(eps: Value, count: int) -> int:
    """The mean number of lies, to within 1 or so."""
    return math.floor(count / (1 + math.exp(min(float(eps), 100))))


def optimal_eps(eps: arb, count: int, delta: arb) -> Value:
    """The least total E with which so many ε-DP releases are (E, δ)-DP, for ε > 0 and δ > 0.

    Walks down the possible losses. Just below the loss v, the δ that E needs is ``needed + slope × (1 − e^(E − v))``.
    Each such line lies under the whole curve, so the answer is the largest E at which one of them meets δ.
    """
    _require_feasible(count)
    first, skipped = _negligible_lies(eps, count, delta)
    last = (count - 1) // 2  # any more lies, and the loss is not positive
    kept, lost = (-2 * eps).exp(), -(-2 * eps).expm1()
    needed, slope, total = skipped, skipped, arb(0)
    for lies, chance in chances(eps, count, range(first, last + 1)):
        slope = slope * kept + chance
        needed_next = needed + slope * lost
        if lies == last or not needed_next < delta:
            total = total.max(_meeting_point((count - 2 * lies) * eps, (delta - needed) / slope))
            if needed_next > delta:
                break
        needed = needed_next
    return fmpq(0) if total.is_zero() else total


def spare_delta(delta: Value, own: Iterable[tuple[Value, int]]) -> Value:
    """The δ that is left for the ε of releases that have a δ₀ of their own; it is negative if they take more than all.

    At worst such a release tells everything with chance δ₀, and is otherwise randomised response (Kairouz, Oh and
    Viswanath, 2015). So the total needs 1 − Π(1 − δ₀) × (1 − the δ of the rest).
    """
    pairs = [(each, count) for each, count in own if each != 0]
    exact = [(each, count) for each, count in pairs if isinstance(each, fmpq)]
    if len(exact) == len(pairs) and sum(count * each.height_bits() for each, count in exact) <= _EXACT_BITS:
        kept = reduce(mul, ((1 - each) ** count for each, count in exact), fmpq(1))
        return (delta - (1 - kept)) / kept
    log_kept = sum((count * arb(-each).log1p() for each, count in pairs), arb(0))
    return -(arb(-delta).log1p() - log_kept).expm1()


def _meeting_point(loss: arb, spare: arb) -> arb:
    """max(0, E), where 1 − e^(E − loss) = spare."""
    if spare < 1:
        point = loss + (-spare).log1p()
    else:
        room = (1 - spare).upper()
        point = arb(0).union((loss + room.log()).max(0)) if room > 0 else arb(0)
    return arb(0) if point <= 0 else point


def _negligible_lies(eps: arb, count: int, delta: arb) -> tuple[int, arb]:
    """Where the sum may start, and a ball around the probability of fewer lies, which is far below δ."""
    negligible = delta * arb(2) ** -ctx.prec / count
    rising = range(usual_lies(eps, count) - 2)
    first = max(0, bisect_left(rising, True, key=lambda lies: not chance_of_lies(eps, count, lies) < negligible) - 1)
    return first, arb(0).union(first * chance_of_lies(eps, count, first))


def _require_feasible(count: int) -> None:
    if count > MAX_COUNT:
        raise LimitError(f"count is past the limit of {MAX_COUNT:,} for optimal composition; use the method 'zcdp'")
    if count * ctx.prec**2 > _MAX_WORK:
        raise LimitError(
            f"count = {count} at {ctx.prec} bits is past the limit for optimal composition; use fewer digits"
        )
