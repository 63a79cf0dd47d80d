"""Gaussian noise on a Poisson sample, with add/remove neighbours. P = (1 − q) N(0, 1) + q N(μ, 1), and Q = N(0, 1)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from flint import arb, fmpq

from symbounds.budget.accountants.gaussian import least_delta, least_eps
from symbounds.budget.accountants.interface import ExactCurve, Pair
from symbounds.budget.inputs import ball
from symbounds.kernel.balls import Value, erfc, working_precision
from symbounds.kernel.errors import UndecidedError
from symbounds.kernel.terms import Term

_SERIES_TERMS = 400  # past the order, in the series for a fractional one
_SERIES_BITS = 40


@dataclass(frozen=True)
class Gaussian(ExactCurve):
    """μ-GDP. So many Gaussian releases are one, with μ times the root of their number."""

    mu: Term

    def delta_at(self, eps: arb) -> arb:
        return least_delta(eps, ball(self.mu))

    def eps_at(self, delta: arb, bits: int) -> Value:
        return least_eps(ball(self.mu), delta, bits)


@dataclass(frozen=True)
class SampledOnce(ExactCurve):
    """One step needs q times the Gaussian's δ at e^ε′ = 1 + (e^ε − 1)/q.

    The other order needs less: a smaller factor, 1 − (1 − q)e^ε, times the Gaussian's δ at a larger ε′.
    """

    mu: Term
    rate: Term

    def delta_at(self, eps: arb) -> arb:
        rate = ball(self.rate)
        return rate * least_delta((eps.expm1() / rate).log1p(), ball(self.mu))

    def eps_at(self, delta: arb, bits: int) -> Value:
        rate = ball(self.rate)
        inner = fmpq(0) if delta >= rate else least_eps(ball(self.mu), delta / rate, bits)
        if isinstance(inner, fmpq):  # it is 0
            return inner
        return inner + (rate + (1 - rate) * arb(-inner).exp()).log() if inner > 1000 else (rate * inner.expm1()).log1p()


@dataclass(frozen=True, eq=False)
class SampledGaussian(Pair):
    """``mu`` and ``rate`` are narrow balls; the rate may be exactly 1. With ``adding``, P and Q change places."""

    mu: arb
    rate: arb
    adding: bool = False
    atomic = False

    def swapped(self) -> Pair:
        return self if self.rate == 1 else replace(self, adding=not self.adding)

    def tails(self, loss: fmpq) -> tuple[arb, arb]:
        """The mixture's ratio to N(0, 1) at z is 1 − q + q e^(μz − μ²/2), which rises with z."""
        level = arb(-loss if self.adding else loss)
        if self.rate != 1:
            gain = level.expm1() / self.rate
            if not gain > -1:
                if not gain <= -1:
                    raise UndecidedError("a point of the grid is too near the least loss")
                return (arb(0), arb(0)) if self.adding else (arb(1), arb(1))
            level = gain.log1p()
        scale, half = self._scales
        middle = level * scale
        plain, shifted = erfc(middle + half), erfc(middle - half)
        mixed = ((1 - self.rate) * plain + self.rate * shifted) / 2
        return (plain / 2, mixed) if self.adding else (mixed, plain / 2)

    @cached_property
    def _scales(self) -> tuple[arb, arb]:
        """With these, erfc(level × the first ± the second) is twice the chance that each normal passes the level."""
        with working_precision(400):
            root = arb(2).sqrt() * (-1 if self.adding else 1)
            return 1 / (self.mu * root), self.mu / (2 * root)

    def outline(self, fineness: int) -> tuple[Sequence[float], Sequence[float]]:
        import numpy as np

        mu, rate = min(max(float(self.mu), 1e-150), 1e150), max(float(self.rate), 1e-300)
        step = 0.06 / fineness
        side = np.concatenate([np.arange(step / 2, 10, step), np.arange(10, 24.2, 3 * step)])
        offsets = np.concatenate([-side[::-1], side])
        # Where the loss grows as e^(μz), even steps in z are not enough.
        bend = np.arange(-6, 3 - math.log(rate), step) / mu + mu / 2 if mu > 1 and rate < 1 else np.zeros(0)
        spaced = np.concatenate([offsets[offsets < mu / 2], mu + offsets[offsets > -mu / 2]])
        if len(bend):
            spaced = np.concatenate([spaced[(spaced < bend[0]) | (spaced > bend[-1])], bend])
        z = np.unique(spaced[(spaced > -24.2) & (spaced < mu + 24.2)])
        share = 0 if self.adding else rate
        weights = ((1 - share) * np.exp(-z * z / 2) + share * np.exp(-((z - mu) ** 2) / 2)) * np.gradient(z).clip(0, 1)
        exponent = mu * (z - mu / 2)
        with np.errstate(divide="ignore"):
            far = np.logaddexp(np.log1p(-rate), math.log(rate) + exponent)
        losses = np.where(np.abs(exponent) < 1, np.log1p(rate * np.expm1(exponent.clip(-1, 1))), far)
        # Low losses matter little, so they get fewer points.
        depth = z if self.adding else (mu if rate == 1 else 0) - z
        kept = (depth < 3) | ((depth < 11) & (np.arange(len(z)) % 4 == 0))
        return (-losses if self.adding else losses)[kept].tolist(), weights[kept].tolist()

    def renyi(self, order: fmpq) -> arb:
        """From Mironov, Talwar and Zhang (2019), who also prove that this order of the neighbours is the worse."""
        if self.rate == 1:
            return order * self.mu**2 / 2
        return (self._whole_moment(int(order.p)) if order.q == 1 else self._moment(order)).log() / (order - 1)

    def _whole_moment(self, order: int) -> arb:
        """The mean under Q of (P/Q)^α, by the binomial theorem."""
        odds, growth = self.rate / (1 - self.rate), (self.mu**2).exp()
        total = term = (1 - self.rate) ** order
        for taken in range(order):
            term *= odds * (order - taken) / (taken + 1)
            total, odds = total + term, odds * growth
        return total

    def _moment(self, order: fmpq) -> arb:
        """The same by a binomial series on each side of the z where the mixture's two parts are equal.

        Past the power α, the remainder of (1 + t)^α lies between 0 and its first term, for every t ≥ 0.
        """
        log_odds, root = (self.rate / (1 - self.rate)).log(), arb(2).sqrt()
        crossing, rest = self.mu / 2 - log_odds / self.mu, (1 - self.rate) ** order / 2

        def part(power: fmpq, side: int) -> arb:
            size = (power * (log_odds + (power - 1) * self.mu**2 / 2)).exp()
            return size * erfc(side * (power * self.mu - crossing) / root)

        total, ways, taken = arb(0), rest, 0
        while True:
            term = ways * (part(fmpq(taken), 1) + part(order - taken, -1))
            if taken > order and (taken > order + _SERIES_TERMS or abs(term) * 2**_SERIES_BITS < total - 1):
                return total.union(total + term)
            total, ways, taken = total + term, ways * (order - taken) / (taken + 1), taken + 1
