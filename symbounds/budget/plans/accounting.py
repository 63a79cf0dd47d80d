"""The total of unequal releases, by every composition rule that is valid for them."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from flint import arb, ctx, fmpq

from symbounds.budget.accountants.concentrated import eps_of_rho, least_rho
from symbounds.budget.accountants.gaussian import calibrated_mu
from symbounds.budget.accountants.losses import Layout
from symbounds.budget.accountants.responses import MAX_COUNT, optimal_eps
from symbounds.budget.rounding import SafeNumber, root_bits, safely
from symbounds.kernel.balls import Value, working_precision
from symbounds.kernel.errors import LimitError
from symbounds.numerics.number import certify

MAX_PLAN_DIGITS = 30
MAX_GAUSSIAN_SIZES = 1000
_TIE_BITS = 1 << 12  # a comparison that this much more precision leaves open counts as over budget


class Cost(NamedTuple):
    """So many ``runs`` of a release: any ε-DP one if δ is 0, or else Gaussian noise calibrated to (ε, δ)."""

    eps: fmpq
    delta: fmpq
    runs: int


class Account:
    """Releases whose sizes are all fixed in advance, to be totalled at one δ."""

    def __init__(self, costs: Iterable[Cost], delta: fmpq) -> None:
        self._delta = delta
        self._pure: Counter[fmpq] = Counter()
        self._gaussian: Counter[tuple[fmpq, fmpq]] = Counter()
        self._eps_sum = self._delta_sum = fmpq(0)
        for eps, own_delta, runs in costs:
            self._eps_sum += runs * eps
            self._delta_sum += runs * own_delta
            if own_delta == 0:
                self._pure[eps] += runs
            else:
                self._gaussian[eps, own_delta] += runs
        if len(self._gaussian) > MAX_GAUSSIAN_SIZES:
            raise LimitError(f"the plan has more than the limit of {MAX_GAUSSIAN_SIZES:,} sizes of Gaussian release")
        self._layout = Layout(self._pure, _rarity(delta * min([fmpq(1), *self._pure])))
        self._mu_squares: dict[int, arb] = {}

    @property
    def pure_eps(self) -> fmpq | None:
        """The total at δ = 0, which Gaussian noise doesn't have."""
        return None if self._gaussian else self._eps_sum

    def rho(self, digits: int) -> SafeNumber:
        return safely("up", self._rho, digits)

    def totals(self, digits: int) -> dict[str, SafeNumber]:
        """The total ε by each valid rule. The simplest rule comes first."""
        rules: dict[str, Callable[[], Value]] = {}
        if self._delta_sum <= self._delta:
            rules["basic"] = lambda: self._eps_sum
        if self._delta > 0 and self._eps_sum > 0:
            rules["zcdp"] = self._zcdp_eps
            if self._alike:
                rules["optimal"] = self._alike_eps
            elif self._layout.feasible:
                rules["optimal" if self._layout.exact else "near-optimal"] = lambda: self._unlike_eps(root_bits(digits))
        return {name: safely("up", rule, digits) for name, rule in rules.items()}

    def fits(self, total: fmpq) -> bool:
        """Whether some rule certainly keeps the releases within ``total``. Much quicker than ``totals``."""
        if self._delta_sum <= self._delta and self._eps_sum <= total:
            return True
        if self._delta == 0:
            return False
        if _not_positive(lambda: self._zcdp_eps() - total):
            return True
        if self._alike:
            return _not_positive(lambda: self._alike_eps() - total)
        return self._layout.feasible and _not_positive(lambda: self._delta_at(total) - self._delta)

    @property
    def _alike(self) -> bool:
        return not self._gaussian and len(self._pure) == 1 and self._pure.total() <= MAX_COUNT

    def _mu_squared(self) -> arb:
        """Gaussian releases compose exactly to one, whose μ² is the sum of theirs."""
        if ctx.prec not in self._mu_squares:
            squares = (runs * calibrated_mu(eps, delta) ** 2 for (eps, delta), runs in self._gaussian.items())
            self._mu_squares[ctx.prec] = sum(squares, arb(0))
        return self._mu_squares[ctx.prec]

    def _rho(self) -> arb:
        return sum((runs * least_rho(arb(eps)) for eps, runs in self._pure.items()), self._mu_squared() / 2)

    def _zcdp_eps(self) -> Value:
        return eps_of_rho(self._rho(), arb(self._delta))

    def _alike_eps(self) -> Value:
        [(eps, runs)] = self._pure.items()
        return optimal_eps(arb(eps), runs, arb(self._delta))

    def _delta_at(self, total: fmpq) -> arb:
        return self._layout.losses(self._mu_squared().sqrt()).delta_at(arb(total))

    def _unlike_eps(self, bits: int) -> Value:
        guess = arb(self._zcdp_eps()).min(self._eps_sum).max(self._delta)
        losses = self._layout.losses(self._mu_squared().sqrt())
        return losses.least_eps(arb(self._delta), guess, bits)


def _rarity(scale: fmpq) -> int:
    """An r for which events of probability e^−r are too rare beside ``scale`` to change a digit."""
    with working_precision(64):
        return (int(float(-arb(scale).log())) if scale > 0 else 0) + 3 * MAX_PLAN_DIGITS + 10


def _not_positive(compute: Callable[[], Value]) -> bool:
    return bool(certify(compute, digits=1, spare_bits=_TIE_BITS).upper <= 0)
