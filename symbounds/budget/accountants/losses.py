"""Optimal composition of unequal releases, from the exact distribution of their summed privacy loss."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product, takewhile
from typing import TypeAlias

from flint import arb, arb_poly, fmpq

from symbounds.budget.accountants.gaussian import invert_curve, least_delta
from symbounds.budget.accountants.responses import MAX_COUNT, chances, usual_lies
from symbounds.kernel.balls import Value
from symbounds.kernel.errors import UndecidedError

MAX_LOSSES = 4096
Atoms: TypeAlias = list[tuple[fmpq, arb]]  # losses, with their probabilities


@dataclass(frozen=True)
class Losses:
    """The loss is one of ``atoms``, plus that of Gaussian noise ``mu``; with probability ``omitted`` it is anything."""

    atoms: Sequence[tuple[Value, arb]]  # from the highest loss down
    mu: arb
    omitted: arb

    def delta_at(self, eps: arb) -> arb:
        if self.mu.is_zero():
            parts = (-chance * (eps - loss).min(0).expm1() for loss, chance in self.atoms if not loss < eps)
        else:
            parts = (chance * least_delta(eps - loss, self.mu) for loss, chance in self.atoms)
        return sum(parts, self.omitted)

    def least_eps(self, delta: arb, guess: arb, bits: int) -> Value:
        if not self.mu.is_zero():
            return invert_curve(self.delta_at, delta, guess, bits)
        if not self.omitted < delta:
            raise UndecidedError("the losses that were left out may need more than delta")
        # The curve is the highest of the lines mass − e^E weight, one for each set of the largest losses.
        mass, weight, growth = self.omitted, arb(0), arb(1)
        for loss, chance in takewhile(lambda atom: not atom[0] < 0, self.atoms):
            mass, weight = mass + chance, weight + chance * arb(-loss).exp()
            if not mass <= delta:
                growth = growth.max((mass - delta) / weight)
        return fmpq(0) if growth == 1 else growth.log()


@dataclass(frozen=True)
class Layout:
    """Which losses to keep. Nothing here depends on the working precision.

    ``counts`` maps each ε to its number of releases. What is less likely than e^−``rarity`` is only bounded.
    """

    counts: Mapping[fmpq, int]
    rarity: int

    @property
    def feasible(self) -> bool:
        """Whether the summed loss takes few enough values to list them."""
        if len(self.counts) > MAX_LOSSES or sum(self.counts.values()) > MAX_COUNT:
            return False
        span = sum((2 * eps * (len(window) - 1) for eps, window in self._windows.items()), fmpq(0))
        return self._few or span <= MAX_LOSSES * self._step

    def losses(self, mu: arb) -> Losses:
        groups = [self._atoms(eps) for eps in self.counts]
        atoms = reduce(_convolve, groups, [(fmpq(0), arb(1))]) if self._few else _convolve_on_grid(groups, self._step)
        rare = arb(-self.rarity).exp()
        kept = sorted((atom for atom in atoms if not atom[1] < rare), key=lambda atom: -atom[0])
        cut_tails = 2 * sum(len(self._windows[eps]) <= count for eps, count in self.counts.items())
        return Losses(kept, mu, arb(0).union((cut_tails + len(atoms) - len(kept)) * rare))

    def _atoms(self, eps: fmpq) -> Atoms:
        count = self.counts[eps]
        return [((count - 2 * lies) * eps, chance) for lies, chance in chances(arb(eps), count, self._windows[eps])]

    @cached_property
    def _windows(self) -> dict[fmpq, range]:
        """By Hoeffding's inequality, the lies fall beyond either end with probability at most e^−rarity."""
        windows = {}
        for eps, count in self.counts.items():
            centre, reach = usual_lies(eps, count), math.isqrt(count * self.rarity // 2) + 3
            windows[eps] = range(max(0, centre - reach), min(count, centre + reach) + 1)
        return windows

    @cached_property
    def _few(self) -> bool:
        return math.prod(map(len, self._windows.values())) <= MAX_LOSSES

    @cached_property
    def _step(self) -> fmpq:
        return 2 * reduce(fmpq.gcd, self.counts)


def _convolve(left: Atoms, right: Atoms) -> Atoms:
    sums: dict[fmpq, arb] = defaultdict(arb)
    for (loss, chance), (other_loss, other_chance) in product(left, right):
        sums[loss + other_loss] += chance * other_chance
    return list(sums.items())


def _convolve_on_grid(groups: list[Atoms], step: fmpq) -> Atoms:
    """Each loss is a whole number of steps below the largest of its group."""
    factors = [_polynomial(atoms, step) for atoms in groups]
    while len(factors) > 1:
        factors = [*factors[2:], factors[0] * factors[1]]
    largest = sum((atoms[0][0] for atoms in groups), fmpq(0))
    return [(largest - cell * step, chance) for cell, chance in enumerate(factors[0].coeffs())]


def _polynomial(atoms: Atoms, step: fmpq) -> arb_poly:
    cells = [int(((atoms[0][0] - loss) / step).floor()) for loss, _ in atoms]
    coefficients = [arb(0)] * (cells[-1] + 1)
    for cell, (_, chance) in zip(cells, atoms, strict=True):
        coefficients[cell] += chance
    return arb_poly(coefficients)
