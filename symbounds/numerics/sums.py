"""Sums of variable length: any short one term by term, and a negative binomial one however long it is."""

from __future__ import annotations

import operator
from itertools import accumulate

from flint import acb, arb, ctx, fmpq, fmpz

from symbounds.kernel.balls import Value, compute
from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.terms import Term
from symbounds.numerics.compiled import Compiled, Values, compile_term

MAX_SUM_TERMS = 200_000
_MAX_SERIES_TERMS = 1_000_000
_MAX_INTEGRAL_BITS = 4000
_BLOCK = 32


def term_by_term(summand: Term, index: Term, first: Term, last: Term) -> Compiled:
    each, start, stop = (compile_term(term, {}) for term in (summand, first, last))

    def total(values: Values) -> Value:
        low, high = _whole(start(values)), _whole(stop(values))
        if high - low >= MAX_SUM_TERMS:
            raise LimitError(f"a sum over {index} has more terms than the limit of {MAX_SUM_TERMS}")
        result: Value = fmpq(0)
        for place in range(low, high + 1):
            result = compute("add", result, each({**values, index: fmpq(place)}))
        return result

    return total


def negative_binomial(order: Term, rate: Term, last: Term, otherwise: Compiled) -> Compiled:
    """The sum of C(d + order, order) exp(-rate d) over d = 0..last. It falls back where the rate isn't positive."""
    parts = [compile_term(term, {}) for term in (order, rate, last)]

    def total(values: Values) -> Value:
        m, decay, n = (part(values) for part in parts)
        if isinstance(m, fmpq) and m.q == 1 and m >= 0 and decay > 0 and _whole(n) >= 0:
            return negative_binomial_sum(m.p + 1, fmpz(_whole(n)), arb(decay))
        return otherwise(values)

    return total


def negative_binomial_sum(k: fmpz, n: fmpz, rate: arb) -> arb:
    """The sum of C(d+k-1, k-1) q^d over d = 0..n, where q = exp(-rate).

    With p = 1-q it is p^-k times the chance of k or more successes in n+k trials. The tail that leaves out the mode
    is summed outwards from its edge; where that would take too long, it is integrated instead.

    >>> print(negative_binomial_sum(fmpz(2), fmpz(2), arb(2).log()).str(5, radius=False))  # 1 + 2/2 + 3/4
    2.7500
    """
    q, p = (-rate).exp(), -(-rate).expm1()
    if (k * q).mid() > (n * p).mid():
        return (_log_binomial(n, k) - rate * n).exp() * _tail(n, k + 1, p / q)
    edge = (_log_binomial(n + 1, k - 1) - rate * (n + 1)).exp() / p
    return (-k * (-q).log1p()).exp() - edge * _tail(k - 1, n + 2, q / p)


def _log_binomial(a: fmpz, b: fmpz) -> arb:
    return arb(a + b + 1).lgamma() - arb(a + 1).lgamma() - arb(b + 1).lgamma()


def _tail(falling: fmpz, rising: fmpz, odds: arb) -> arb:
    """The sum over j of the products of odds (falling - i) / (rising + i) over i < j. The ratios fall from about 1."""
    negligible = arb(2) ** -ctx.prec
    # By this many terms an integral is the quicker way, though its cost rises faster with the precision.
    patience = min(_MAX_SERIES_TERMS, ctx.prec**2 // 4)
    if falling > patience and not _log_term(falling, rising, odds, patience) < negligible.log():
        return _tail_by_integral(falling, rising, odds)
    powers = list(accumulate([odds] * _BLOCK, operator.mul, initial=arb(1)))
    total, term = arb(0), arb(1)
    for start in range(0, patience, _BLOCK):
        above, below = falling - start, rising + start
        ratio = odds * above / below
        if above < 0:
            return total
        if term < negligible and ratio < 1:
            return total + arb(0).union(term / (1 - ratio))
        # Within a block only integers multiply, which is far cheaper when there are thousands of digits.
        block = powers[-2]
        for place in range(_BLOCK - 2, -1, -1):
            block = powers[place] + block * (above - place) / (below + place)
        total += term * block
        term *= powers[-1] * (above - _BLOCK + 1).rising(_BLOCK) / below.rising(_BLOCK)
    return _tail_by_integral(falling, rising, odds)


def _log_term(falling: fmpz, rising: fmpz, odds: arb, place: int) -> arb:
    """An estimate from above, by the middle ratio: it only chooses the method."""
    ratio = odds.upper() * (falling - place // 2) / (rising + place // 2)
    return place * ratio.log()


def _tail_by_integral(falling: fmpz, rising: fmpz, odds: arb) -> arb:
    """By Euler, the tail is (rising-1) times the integral of (1 + odds s)^falling (1-s)^(rising-2) on [0, 1].

    The integrand is log-concave, so past any point where it is falling it stays below its value there.
    """
    if ctx.prec > _MAX_INTEGRAL_BITS:
        raise LimitError("so many digits of so long a sum are past the limit: ask for fewer")

    def integrand(s: acb, _: bool) -> acb:
        up, down, middle = 1 + odds * s, 1 - s, s.mid()
        if not (up.real > 0 and down.real > 0):
            return acb("nan")
        # The two logarithms nearly cancel, so over a wide ball only the mean value form says anything.
        centre = falling * (odds * middle).log1p() + (rising - 2) * (-middle).log1p()
        return (centre + (falling * odds / up - (rising - 2) / down) * (s - middle)).exp()

    def rest(s: arb) -> arb:
        return (rising - 1) * integrand(acb(s), False).real

    # The integrand's own rounding takes this many bits, so the quadrature can't be asked for them.
    tolerance = arb(2) ** min(-8, (falling + rising).bit_length() + 8 - ctx.prec)
    end = (1 / arb(falling + rising)).mid()
    while end < 0.5 and not (rest(end) < tolerance and falling * odds / (1 + odds * end) < (rising - 2) / (1 - end)):
        end *= 2
    if not end < 0.5:
        return arb(0, "inf")
    area = acb.integral(lambda s, analytic: integrand(s * end, analytic), 0, 1, abs_tol=tolerance, rel_tol=tolerance)
    return (rising - 1) * end * arb(area.real) + arb(0).union(rest(end))


def _whole(value: Value) -> int:
    if not (isinstance(value, fmpq) and value.q == 1):
        raise InputError(f"the limits of a sum must be integers, and one is {value}")
    return int(value.p)
