"""Discrete Gaussian and discrete Laplace noise Y on an integer statistic, which a neighbour moves by ``shift``.

Both have log-concave masses, so the loss falls as Y rises, the best tests are thresholds on Y, and no smaller shift is
worse. The loss passes a level just when Y is below some ``_threshold``.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from flint import arb, ctx, fmpq

from symbounds.budget.accountants.gaussian import invert_curve
from symbounds.budget.accountants.gaussian_sums import tail_sum, whole_sum
from symbounds.budget.accountants.interface import ExactCurve, Pair
from symbounds.budget.accountants.lattice import lattice_bits, reach_of, repeated_losses, require_room
from symbounds.budget.accountants.losses import Losses
from symbounds.budget.accountants.responses import optimal_eps
from symbounds.budget.inputs import ball, value
from symbounds.budget.rounding import SafeNumber, safely, zero
from symbounds.kernel.balls import Value, working_precision
from symbounds.kernel.errors import UndecidedError
from symbounds.kernel.terms import ZERO, Term, number
from symbounds.numerics.decimals import floor_of
from symbounds.syntax.read.numbers import less

_OUTLINE_POINTS = 800
_SLACK_BITS = 48  # the working precision is at least this far above what the digits need


class IntegerNoise(Pair):
    shift: int

    @abstractmethod
    def below(self, point: int) -> arb:
        """The chance that Y < ``point``."""

    @abstractmethod
    def _threshold(self, loss: Value) -> Value: ...

    def tails(self, loss: fmpq) -> tuple[arb, arb]:
        first, last = _ceilings(self._threshold(loss))
        if first != last:
            raise UndecidedError("a point of the grid is too near a loss")
        return self.below(first), self.below(first - self.shift)

    def least_delta(self, eps: arb) -> arb:
        """Of one release. Every threshold gives at most δ, and the right one gives δ."""
        first, last = _ceilings(self._threshold(eps))
        if last > first + 1:
            raise UndecidedError("the working precision doesn't find the best test")
        found = [self.below(point) - eps.exp() * self.below(point - self.shift) for point in {first, last}]
        return found[0].max(found[-1])


@dataclass(frozen=True, eq=False)
class DiscreteGaussian(IntegerNoise):
    """Masses in proportion to e^(−y²/2σ²). At Y = y the loss is (Δ² − 2Δy)/2σ²."""

    variance: Value
    shift: int
    _known: dict[tuple[int, int], arb] = field(default_factory=dict)  # several points of a grid share each tail

    def below(self, point: int) -> arb:
        if (key := (point, ctx.prec)) not in self._known:
            self._known[key] = tail_sum(1 - point, arb(self.variance)) / whole_sum(arb(self.variance))
        return self._known[key]

    def _threshold(self, loss: Value) -> Value:
        return fmpq(self.shift, 2) - loss * self.variance / self.shift

    def outline(self, fineness: int) -> tuple[Sequence[float], Sequence[float]]:
        scale = arb(self.variance).sqrt()
        reach = floor_of((25 * scale).upper()) + 1
        points = range(-reach, reach // 2 + 1, 1 + reach // (fineness * _OUTLINE_POINTS // 2))
        losses = [float(self.shift * (self.shift - 2 * point) / (2 * scale**2)) for point in points]
        return losses, [float((-((point / scale) ** 2) / 2).exp()) for point in points]

    def renyi(self, order: fmpq) -> arb:
        """At most the continuous Gaussian's (Canonne, Kamath and Steinke, 2020)."""
        return order * self.shift**2 / (2 * arb(self.variance))


@dataclass(frozen=True, eq=False)
class DiscreteLaplace(IntegerNoise):
    """Masses in proportion to e^(−``decay`` |y|). The loss is (Δ − 2y) ``decay``, with y held between 0 and Δ.

    With Δ = 1 that is randomised response, the worst that any release with ε = ``decay`` can be.
    """

    decay: Value
    shift: int

    def below(self, point: int) -> arb:
        if point > 0:
            return 1 - self.below(1 - point)
        return arb((point - 1) * self.decay).exp() / (1 + arb(-self.decay).exp())

    def _threshold(self, loss: Value) -> Value:
        return (self.shift - loss / self.decay) / 2

    def tails(self, loss: fmpq) -> tuple[arb, arb]:
        if loss >= self.shift * self.decay or loss < -self.shift * self.decay:
            return (arb(0), arb(0)) if loss > 0 else (arb(1), arb(1))
        return super().tails(loss)

    def least_delta(self, eps: arb) -> arb:
        """Past the greatest loss a threshold gives less than 0, which the empty test gives."""
        return arb(0) if eps >= self.shift * self.decay else super().least_delta(eps).max(0)

    def chance(self, point: int) -> arb:
        """That y, held between 0 and Δ, is ``point``."""
        inner = -arb(-self.decay).expm1() if 0 < point < self.shift else 1
        return inner * arb(-point * self.decay).exp() / (1 + arb(-self.decay).exp())

    def outline(self, fineness: int) -> tuple[Sequence[float], Sequence[float]]:
        stride = 1 + self.shift // (fineness * _OUTLINE_POINTS)
        points = sorted({*range(0, self.shift, stride), self.shift})
        weights = [float(self.chance(point) * (stride if 0 < point < self.shift else 1)) for point in points]
        return [float(arb((self.shift - 2 * point) * self.decay)) for point in points], weights

    def renyi(self, order: fmpq) -> arb:
        """That of randomised response with the same ε."""
        eps = arb(self.shift * self.decay)
        return (((order - fmpq(1, 2)) * eps).cosh() / (eps / 2).cosh()).log() / (order - 1)


@dataclass(frozen=True)
class _Repeated(ExactCurve):
    scale: Term
    shift: int
    count: int
    _sums: dict[int, Losses] = field(default_factory=dict, compare=False)

    @abstractmethod
    def _closed_form(self, eps: arb) -> arb | None: ...

    @abstractmethod
    def _summed(self) -> Losses: ...

    def _losses(self) -> Losses:
        if (bits := ctx.prec) not in self._sums:
            with working_precision(lattice_bits(self.count)):
                self._sums[bits] = self._summed()
        return self._sums[bits]

    def delta_at(self, eps: arb) -> arb:
        found = self._closed_form(eps)
        return self._losses().delta_at(eps) if found is None else found

    def eps_at(self, delta: arb, bits: int) -> Value:
        if self._closed_form(arb(0)) is None:
            return self._losses().least_eps(delta, arb(1), bits)
        return invert_curve(self.delta_at, delta, self.shift * arb(self.count).sqrt() / ball(self.scale), bits)


class RepeatedDiscreteGaussian(_Repeated):
    def _closed_form(self, eps: arb) -> arb | None:
        """The loss depends only on the sum of the noises, which for σ above 3 or so is a discrete Gaussian again.

        Adding two of variance at least σ² gives the right shape times Σ e^(−(x − c)²/2τ²) with τ² ≥ σ²/2. By Poisson
        summation that is constant in c to within 1 ± η, for η = 2/(e^(π²σ²) − 1). So each mass, and δ with them, is
        within a factor (1 + η)/(1 − η) for each addition.
        """
        variance = value(self.scale) ** 2
        if self.count == 1:
            return DiscreteGaussian(variance, self.shift).least_delta(eps)
        ripple = 2 / (arb.pi() ** 2 * arb(variance).min(10 * ctx.prec)).expm1()
        drift = 2 * self.count * ripple.atanh()
        if not drift < arb(2) ** (_SLACK_BITS - 8 - ctx.prec):
            return None
        merged = DiscreteGaussian(self.count * variance, self.count * self.shift)
        return merged.least_delta(eps) * arb(0, drift.abs_upper()).exp()

    def _summed(self) -> Losses:
        variance = ball(self.scale) ** 2
        require_room(2 * reach_of((self.count * variance).sqrt(), ctx.prec), ctx.prec)
        reach, whole = reach_of(variance.sqrt(), ctx.prec), whole_sum(variance)
        chances = ((-(point**2) / (2 * variance)).exp() / whole for point in range(-reach, reach + 1))
        return repeated_losses(
            chances, self.count, self.shift * (self.shift + 2 * reach) / (2 * variance), self.shift / variance
        )


class RepeatedDiscreteLaplace(_Repeated):
    def epsilon(self, delta: Term, digits: int) -> SafeNumber:
        if delta is ZERO:
            return replace(
                safely("up", lambda: self.count * self.shift / value(self.scale), digits), method=self.method
            )
        return super().epsilon(delta, digits)

    def delta(self, eps: Term, digits: int) -> SafeNumber:
        if not less(eps * self.scale, number(self.count * self.shift)):
            return replace(zero("up", digits), method=self.method)
        return super().delta(eps, digits)

    def eps_at(self, delta: arb, bits: int) -> Value:
        if self.shift == 1:
            return optimal_eps(1 / ball(self.scale), self.count, delta)
        return super().eps_at(delta, bits)

    def _closed_form(self, eps: arb) -> arb | None:
        return DiscreteLaplace(1 / value(self.scale), self.shift).least_delta(eps) if self.count == 1 else None

    def _summed(self) -> Losses:
        noise = DiscreteLaplace(1 / ball(self.scale), self.shift)
        deviation = ball(self.scale).min(fmpq(self.shift, 2)) * arb(self.count).sqrt()
        require_room(max(self.shift, min(self.count * self.shift, 2 * reach_of(deviation, ctx.prec))), ctx.prec)
        chances = map(noise.chance, range(self.shift + 1))
        return repeated_losses(chances, self.count, arb(self.shift * noise.decay), arb(2 * noise.decay))


def _ceilings(threshold: Value) -> tuple[int, int]:
    """The least and the greatest that the ceiling can be."""
    if isinstance(threshold, fmpq):
        return int(threshold.ceil()), int(threshold.ceil())
    if not abs(threshold) < arb(2) ** ctx.prec:
        raise UndecidedError("the working precision doesn't find the best test")
    if abs(threshold) < fmpq(1, 2):
        return int(threshold > 0), int(not threshold <= 0)
    return -floor_of(-threshold.lower()), -floor_of(-threshold.upper())
