"""What an accountant is, and what one needs to know about a kind of release."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, TypeAlias

from flint import arb, fmpq

from symbounds.budget.accountants.gaussian import invert_curve
from symbounds.budget.inputs import ball
from symbounds.budget.rounding import SafeNumber, chance, root_bits, safely, unbounded, zero
from symbounds.kernel.balls import Value
from symbounds.kernel.terms import ZERO, Term
from symbounds.numerics.number import DEFAULT_DIGITS


class Accountant(ABC):
    """The privacy curve of some releases. Either answer encloses the truth; a job past its limits raises LimitError."""

    @abstractmethod
    def epsilon(self, delta: Term, digits: int) -> SafeNumber:
        """The least ε ≥ 0 with which the releases are (ε, δ)-DP."""

    @abstractmethod
    def delta(self, eps: Term, digits: int) -> SafeNumber:
        """The least δ with which they are."""

    def floor(self) -> SafeNumber:
        """The δ that no ε is large enough to remove."""
        return zero("up", DEFAULT_DIGITS)


class ExactCurve(Accountant):
    """An accountant whose curve can be computed to any precision. It needs only ``delta_at``."""

    method: ClassVar[str] = "exact"

    @abstractmethod
    def delta_at(self, eps: arb) -> arb:
        """The least δ, at the working precision."""

    def eps_at(self, delta: arb, bits: int) -> Value:
        """The least ε, for δ > 0."""
        return invert_curve(self.delta_at, delta, arb(1), bits)

    def epsilon(self, delta: Term, digits: int) -> SafeNumber:
        if delta is ZERO:
            return replace(unbounded("up", digits), method=self.method)
        return replace(safely("up", lambda: self.eps_at(ball(delta), root_bits(digits)), digits), method=self.method)

    def delta(self, eps: Term, digits: int) -> SafeNumber:
        return replace(chance(lambda: self.delta_at(ball(eps)), digits), method=self.method)


class Pair(ABC):
    """The outputs P and Q of one release on its worst neighbours. The privacy loss is L = log(P/Q).

    A release that has these three methods composes with any other, on the grid and by Rényi divergences.
    """

    atomic: ClassVar[bool] = True  # whether the loss takes isolated values

    @abstractmethod
    def tails(self, loss: fmpq) -> tuple[arb, arb]:
        """P(L > loss) and Q(L > loss)."""

    @abstractmethod
    def outline(self, fineness: int) -> tuple[Sequence[float], Sequence[float]]:
        """Losses that cover all but 1e-125 of P, and their rough weights. These only suggest where to put cells.

        A continuous loss gives ``fineness`` times as many.
        """

    @abstractmethod
    def renyi(self, order: fmpq) -> arb:
        """A ball whose upper end bounds the Rényi divergence, in both orders of the neighbours."""

    def swapped(self) -> "Pair":
        """The pair with the neighbours in the other order. Most have the same loss either way."""
        return self


Runs: TypeAlias = Sequence[tuple[Pair, int]]  # releases, each with the number of times that it is made
