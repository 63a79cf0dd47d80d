"""Sums of e^(−k²/2σ²) over the integers, to the working precision, for any σ."""

import math

from flint import arb, ctx

from symbounds.kernel.balls import erfc


def tail_sum(start: int, variance: arb) -> arb:
    """The sum over k ≥ ``start``."""
    if start <= 0:
        return whole_sum(variance) - tail_sum(1 - start, variance)
    order, scale = 2 * (ctx.prec // 4 + 4), variance.sqrt()
    ratio = (start / scale + arb(order).sqrt()) * (arb(1) / 2).exp() / (2 * arb.pi() * scale)
    if not 4 * ratio < 1:
        return _term_by_term(start, variance)
    return _euler_maclaurin(start, scale, ratio, order)


def whole_sum(variance: arb) -> arb:
    """Poisson's summation formula turns a wide sum into a narrow one."""
    if variance > 1:
        return (2 * arb.pi() * variance).sqrt() * whole_sum(1 / (4 * arb.pi() ** 2 * variance))
    return 1 + 2 * _term_by_term(1, variance)


def _term_by_term(start: int, variance: arb) -> arb:
    """Each term is a falling multiple of the one before, so a geometric series bounds the rest."""
    term, fall, faster = ((-power / (2 * variance)).exp() for power in (start**2, 2 * start + 1, 2))
    total, negligible = arb(0), (term * arb(2) ** -ctx.prec).upper()
    if not (fall < 1 and term > 0):
        return arb.nan()
    while term.mid() > negligible:
        total, term, fall = total + term, term * fall, fall * faster
    return total.union(total + term / (1 - fall))


def _euler_maclaurin(start: int, scale: arb, ratio: arb, most: int) -> arb:
    """With z = start/σ, the nth derivative is (−1/σ)^n He_n(z) e^(−z²/2), and |He_n(t)| ≤ (t + √n)^n for t ≥ 0.

    The remainder at an even order n is at most 4 (2π)^−n times the integral of that derivative's size. Since
    t + √n ≤ (z + √n) e^((t − z)/√n), it is at most 4 √(2π) σ e^(−z²/2) ``ratio``^n.
    """
    z, width = start / scale, scale * (2 * arb.pi()).sqrt()
    halvings = max(2, math.floor(float(-ratio.upper().log() / arb(2).log())))
    order = min(most, 2 * (ctx.prec // (2 * halvings) + 2))
    corrections, before, hermite, factor = arb(1) / 2, arb(1), z, 1 / (2 * scale)
    for n in range(2, order + 1, 2):
        corrections += arb.bernoulli(n) * factor * hermite
        before = z * hermite - (n - 1) * before
        hermite = z * before - n * hermite
        factor /= (n + 1) * (n + 2) * scale**2
    remainder = arb(0, (4 * width * ratio**order).abs_upper())
    return width * erfc(z / arb(2).sqrt()) / 2 + (-z * z / 2).exp() * (corrections + remainder)
