"""The total of unequal releases, by every composition rule that is valid for them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from flint import arb, ctx, fmpq

from symbounds.budget.accountants.approximate import Approximate
from symbounds.budget.accountants.composed import PAIR_BITS, Composed
from symbounds.budget.accountants.concentrated import eps_of_rho, least_rho
from symbounds.budget.accountants.discrete import DiscreteLaplace
from symbounds.budget.accountants.gaussian import calibrated_mu
from symbounds.budget.accountants.interface import Accountant, Pair
from symbounds.budget.accountants.losses import Layout
from symbounds.budget.accountants.responses import MAX_COUNT, optimal_eps, spare_delta
from symbounds.budget.accountants.sampled import SampledGaussian
from symbounds.budget.inputs import ball
from symbounds.budget.plans.costs import Cost
from symbounds.budget.rounding import SafeNumber, root_bits, safely, unbounded
from symbounds.budget.schedules import POISSON, Schedule
from symbounds.kernel.balls import Value, working_precision
from symbounds.kernel.errors import LimitError
from symbounds.kernel.terms import Term, number
from symbounds.numerics.number import certify
from symbounds.syntax.read.decimals import decimal_value

MAX_PLAN_DIGITS = 30
MAX_GAUSSIAN_SIZES = 1000
MAX_OWN_CURVES = 50
_TIE_BITS = 1 << 12  # a comparison that this much more precision leaves open counts as over budget
_UNMERGED_SIZES = 32
_MERGED_EXCESS = 3e-5  # of Σ ε², which one group of sizes may add by being rounded up


class Account:
    """Releases whose sizes are all fixed in advance, to be totalled at one δ."""

    def __init__(self, costs: Iterable[Cost], delta: fmpq) -> None:
        self._delta = delta
        self._pure: Counter[fmpq] = Counter()  # by ε, with the approximate releases among them
        self._own_deltas: Counter[fmpq] = Counter()
        self._calibrated: Counter[tuple[fmpq, fmpq]] = Counter()
        self._gaussian: Counter[Term] = Counter()  # by μ
        self._curves: Counter[tuple[Schedule, Term]] = Counter()  # sampled or discrete noise, by its scale
        self._eps_sum = self._delta_sum = fmpq(0)
        for cost in costs:
            self._enter(cost)
        if len(self._calibrated) + len(self._gaussian) > MAX_GAUSSIAN_SIZES:
            raise LimitError(f"the plan has more than the limit of {MAX_GAUSSIAN_SIZES:,} sizes of Gaussian release")
        if len(self._curves) > MAX_OWN_CURVES:
            raise LimitError(f"the plan has more than the limit of {MAX_OWN_CURVES} sizes of sampled or discrete noise")
        spare = certify(lambda: spare_delta(delta, self._own_deltas.items()), digits=3, spare_bits=_TIE_BITS)
        self._overdrawn, self._has_spare = spare.lower < 0, spare.lower > 0
        least = decimal_value(spare.text("down")) if self._has_spare else fmpq(0)
        self._layout = Layout(self._pure, _rarity(least * min([fmpq(1), *self._pure])))
        self._mu_squares: dict[int, arb] = {}

    def _enter(self, cost: Cost) -> None:
        self._eps_sum += cost.runs * cost.eps
        self._delta_sum += cost.runs * cost.delta
        if cost.noise is not None:
            run, scale = cost.noise
            if run.noise == "gaussian" and not run.sampled:
                self._gaussian[run.influence / scale] += cost.runs
            else:
                self._curves[cost.noise] += cost.runs
        elif cost.delta == 0 or cost.approximate:
            self._pure[cost.eps] += cost.runs
            if cost.delta:
                self._own_deltas[cost.delta] += cost.runs
        else:
            self._calibrated[cost.eps, cost.delta] += cost.runs

    @property
    def pure_eps(self) -> fmpq | None:
        """The total at δ = 0, which Gaussian noise and approximate releases don't have."""
        return None if self._delta_sum else self._eps_sum

    def rho(self, digits: int) -> SafeNumber:
        """Sampling doesn't lower ρ, and a release with a δ of its own has none."""
        return unbounded("up", digits) if self._own_deltas else safely("up", self._rho, digits)

    def mu(self, digits: int) -> SafeNumber | None:
        """The releases are μ-GDP, if all have continuous Gaussian noise. Sampling is left out of it."""
        if self._pure or any(run.noise != "gaussian" for run, _ in self._curves):
            return None
        return safely("up", lambda: (2 * self._rho()).sqrt(), digits)

    @property
    def notes(self) -> tuple[str, ...]:
        return (POISSON,) if any(run.sampled for run, _ in self._curves) else ()

    @property
    def numerical(self) -> bool:
        """Whether the tightest rule is a costly one, which has no closed form."""
        return self._has_spare and (bool(self._curves) or not (self._alike or self._layout.feasible))

    def totals(self, digits: int) -> dict[str, SafeNumber]:
        """The total ε by each valid rule. The simplest rule comes first."""
        rules: dict[str, Callable[[], Value]] = {}
        if self._adds_up:
            rules["basic"] = lambda: self._eps_sum
        if self._has_spare and (self._eps_sum > 0 or self._delta_sum > 0):
            rules["zcdp"] = self._zcdp_eps
            if self._alike:
                rules["optimal"] = self._alike_eps
            elif not self.numerical:
                rules["optimal"] = lambda: self._unlike_eps(root_bits(digits))
            elif (found := self._numerical_eps) is not None:
                rules[found[0]] = lambda: found[1]
        return {name: safely("up", rule, digits) for name, rule in rules.items()} or {"basic": unbounded("up", digits)}

    def fits(self, total: fmpq) -> bool:
        """Whether some rule certainly keeps the releases within ``total``. Quicker than ``totals``."""
        if self._adds_up and self._eps_sum <= total:
            return True
        if not self._has_spare:
            return False
        if _not_positive(lambda: self._zcdp_eps() - total):
            return True
        if self._alike:
            return _not_positive(lambda: self._alike_eps() - total)
        if self.numerical:
            return self._numerical_eps is not None and bool(self._numerical_eps[1] <= total)
        return _not_positive(lambda: self._delta_at(total) - self._spare())

    def accountant(self) -> Accountant:
        """The whole privacy curve, which is within a part in some hundreds of the least."""
        with working_precision(PAIR_BITS):
            runs: list[tuple[Pair, int]] = [(DiscreteLaplace(eps, 1), n) for eps, n in _merged(self._pure).items()]
            if self._calibrated or self._gaussian:
                runs.append((SampledGaussian(self._mu_squared().sqrt(), arb(1)), 1))
        if not runs and len(self._curves) == 1:
            [((run, scale), count)] = self._curves.items()
            return replace(run, count=count).accountant(scale)
        rest = Composed([*runs, *((run.pair(scale), count) for (run, scale), count in self._curves.items())])
        return Approximate(rest, list(self._own_deltas.items())) if self._own_deltas else rest

    @cached_property
    def _numerical_eps(self) -> tuple[str, fmpq] | None:
        """The rule's name, and the total that it shows."""
        found = self.accountant().epsilon(number(self._delta), MAX_PLAN_DIGITS)
        if str(found) == "inf":
            return None
        rule = "renyi" if found.method == "renyi" else "optimal" if found.certified else "near-optimal"
        return rule, decimal_value(str(found))

    @property
    def _adds_up(self) -> bool:
        only_own = not (self._calibrated or self._gaussian or self._curves)
        return bool(self._delta_sum <= self._delta) or (only_own and not self._overdrawn)

    @property
    def _alike(self) -> bool:
        if self._calibrated or self._gaussian or self._curves:
            return False
        return len(self._pure) == 1 and self._pure.total() <= MAX_COUNT

    def _spare(self) -> arb:
        return arb(spare_delta(self._delta, self._own_deltas.items()))

    def _mu_squared(self) -> arb:
        """Gaussian releases compose exactly to one, whose μ² is the sum of theirs."""
        if ctx.prec not in self._mu_squares:
            squares = [runs * calibrated_mu(eps, delta) ** 2 for (eps, delta), runs in self._calibrated.items()]
            squares += [runs * ball(mu) ** 2 for mu, runs in self._gaussian.items()]
            self._mu_squares[ctx.prec] = sum(squares, arb(0))
        return self._mu_squares[ctx.prec]

    def _rho(self) -> arb:
        """With approximate releases counted as ε-DP."""
        parts = [runs * least_rho(arb(eps)) for eps, runs in self._pure.items()]
        for (run, scale), runs in self._curves.items():
            ratio = ball(run.influence) / ball(scale)
            parts.append(runs * (least_rho(ratio) if run.noise == "discrete-laplace" else ratio**2 / 2))
        return sum(parts, self._mu_squared() / 2)

    def _zcdp_eps(self) -> Value:
        return eps_of_rho(self._rho(), self._spare())

    def _alike_eps(self) -> Value:
        [(eps, runs)] = self._pure.items()
        return optimal_eps(arb(eps), runs, self._spare())

    def _delta_at(self, total: fmpq) -> arb:
        return self._layout.losses(self._mu_squared().sqrt()).delta_at(arb(total))

    def _unlike_eps(self, bits: int) -> Value:
        guess = arb(self._zcdp_eps()).min(self._eps_sum).max(self._delta)
        losses = self._layout.losses(self._mu_squared().sqrt())
        return losses.least_eps(self._spare(), guess, bits)


def _merged(counts: Mapping[fmpq, int]) -> Mapping[fmpq, int]:
    """Fewer sizes: each ε is rounded up to the largest of a group of near ones, which only adds to the loss."""
    if len(counts) <= _UNMERGED_SIZES:
        return counts
    allowed = sum((count * eps**2 for eps, count in counts.items()), fmpq(0)) * arb(_MERGED_EXCESS).fmpq()
    merged: Counter[fmpq] = Counter()
    top, excess = max(counts), fmpq(0)
    for eps in sorted(counts, reverse=True):
        excess += counts[eps] * (top**2 - eps**2)
        if excess > allowed:
            top, excess = eps, fmpq(0)
        merged[top] += counts[eps]
    return merged


def _rarity(scale: fmpq) -> int:
    """An r for which events of probability e^−r are too rare beside ``scale`` to change a digit."""
    with working_precision(64):
        return (int(float(-arb(scale).log())) if scale > 0 else 0) + 3 * MAX_PLAN_DIGITS + 10


def _not_positive(compute: Callable[[], Value]) -> bool:
    return bool(certify(compute, digits=1, spare_bits=_TIE_BITS).upper <= 0)
