"""Repeats of a release whose losses are evenly spaced, by exact multiplication of integer polynomials.

Probabilities are kept as whole multiples of 2^−bits, always rounded down, and ends that are too small are dropped. So
each is at most the truth, and all that they lack together is 1 less their sum. That is added to δ as an interval.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from flint import arb, ctx, fmpz_poly

from symbounds.budget.accountants.losses import Losses
from symbounds.kernel.errors import LimitError, UndecidedError
from symbounds.numerics.decimals import floor_of

MAX_LATTICE_BITS = 20_000_000  # in one polynomial
_GUARD_BITS = 16


@dataclass(frozen=True)
class _Masses:
    start: int
    scaled: fmpz_poly
    bits: int

    def __mul__(self, other: "_Masses") -> "_Masses":
        product = (self.scaled * other.scaled).coeffs()
        kept = [at for at, mass in enumerate(product) if mass.bit_length() > self.bits]
        floored = [mass >> self.bits for mass in product[kept[0] : kept[-1] + 1]]
        require_room(len(floored), self.bits)
        return _Masses(self.start + other.start + kept[0], fmpz_poly(floored), self.bits)


def lattice_bits(count: int) -> int:
    """Whatever one release lacks, the sum lacks ``count`` times over."""
    return int(ctx.prec) + count.bit_length() + _GUARD_BITS


def reach_of(deviation: arb, bits: int) -> int:
    """Roughly how far from its mean a bell curve stays above 2^−bits."""
    return floor_of((deviation * math.sqrt(1.4 * bits)).upper().min(2**64)) + 1


def require_room(length: int, bits: int) -> None:
    if length * bits > MAX_LATTICE_BITS:
        raise LimitError("the exact distribution of the loss is past the limit on its size")


def repeated_losses(chances: Iterable[arb], count: int, highest: arb, step: arb) -> Losses:
    """The loss of ``count`` releases, each of which loses ``highest`` − j ``step`` with the jth of these chances."""
    bits = lattice_bits(count)
    scaled = [floor_of((chance * 2**bits).lower()) if chance > arb(2) ** -bits else 0 for chance in chances]
    if 2 * count * (2**bits - sum(scaled)) > 2**bits:
        raise UndecidedError("the working precision leaves the noise's masses open")
    total = one = _Masses(0, fmpz_poly(scaled), bits)
    for digit in f"{count:b}"[1:]:
        total = total * total * one if digit == "1" else total * total
    unit, top = arb(2) ** -bits, count * highest
    atoms = [(top - at * step, mass * unit) for at, mass in enumerate(total.scaled.coeffs(), start=total.start) if mass]
    return Losses(atoms, arb(0), arb(0).union((2**bits - total.scaled(1)) * unit))
