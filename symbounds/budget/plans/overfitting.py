"""The bridge to the paper: what a plan's privacy guarantees about generalization."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from flint import fmpq

from symbounds.budget.plans.releases import Budget
from symbounds.budget.rounding import SafeNumber, safely
from symbounds.numerics.decimals import exact_text
from symbounds.numerics.number import Number
from symbounds.numerics.values import upper_text
from symbounds.support.rationals import as_fraction

if TYPE_CHECKING:
    from symbounds.bounds.ranking import Ranking


@dataclass(frozen=True)
class Overfitting:
    """What the releases guarantee together, for independent records and a loss in [0, 1].

    ``eps`` and ``rho`` are for replace-one neighbours, as the paper's are. ``information`` is Nρ, a bound on I(S;W),
    and ``gap`` the bound on |E gen| that follows. ``ranking`` is ``best`` at ``eps``. With Gaussian noise there
    is no ``eps``, and the ranking is at ρ, or at μ if all the noise is Gaussian.

    >>> from symbounds.budget import Release, plan
    >>> bridge = plan([Release("count", eps=0.1)], eps=0.1, neighbours="add-remove", N=1000, Z=2, digits=3).overfitting
    >>> bridge.eps, bridge.information, bridge.ranking.leakage.bound.name
    (Fraction(1, 5), Number(20.0), 'binary_exact')
    """

    eps: Fraction | None
    rho: SafeNumber
    information: SafeNumber
    gap: SafeNumber
    ranking: Ranking | None
    sentences: tuple[str, ...]

    def to_json(self) -> dict[str, object]:
        return {
            "eps": None if self.eps is None else exact_text(self.eps),
            "rho": self.rho.to_json(),
            "information": self.information.to_json(),
            "gap": self.gap.to_json(),
            "best": None if self.ranking is None else self.ranking.to_json(),
            "sentences": self.sentences,
        }


def overfitting(
    budget: Budget, pure_eps: fmpq | None, rho: SafeNumber, mu: SafeNumber | None, digits: int
) -> Overfitting | None:
    records = budget.N
    if records is None:
        return None
    if str(rho) == "inf":
        reason = "A release with a δ of its own has no ρ, and the paper's bounds don't apply to a guarantee with δ > 0."
        return Overfitting(None, rho, rho, rho, None, (reason,))
    steps = 2 if budget.neighbours == "add-remove" else 1  # replacing a record is removing one and adding one
    eps = None if pure_eps is None else steps * pure_eps
    own_rho = safely("up", lambda: steps**2 * rho.enclosure(), digits)
    information = safely("up", lambda: records * steps**2 * rho.enclosure(), digits)
    gap = _expected_gap(information, records)
    if eps is not None:
        ranking = _ranking(budget, digits, eps=eps)
    elif mu is not None:
        ranking = _ranking(budget, digits, mu=safely("up", lambda: steps * mu.enclosure(), digits))
    else:
        ranking = _ranking(budget, digits, rho=own_rho)
    sentences = [
        *_caveats(budget, eps),
        *_from_ranking(ranking),
        f"From ρ = {upper_text(own_rho)}, I(S;W) ≤ Nρ = {upper_text(information)} nats, so |E gen| ≤ {_gap_text(gap)}.",
    ]
    return Overfitting(None if eps is None else as_fraction(eps), own_rho, information, gap, ranking, tuple(sentences))


def _ranking(budget: Budget, digits: int, **privacy: Any) -> Ranking:
    from symbounds.bounds.ranking import best  # the catalogue loads SymPy, which a plan without N never needs

    return best(N=budget.N, Z=budget.Z, digits=digits, **privacy)


def _expected_gap(information: SafeNumber, records: int) -> SafeNumber:
    from symbounds.bounds.catalogue import bound

    gap = bound("gen_expected").evaluate(I=information.upper, N=records, sigma="1/2", digits=information.digits)
    return safely("up", gap.enclosure, information.digits)


def _caveats(budget: Budget, eps: fmpq | None) -> list[str]:
    sentences = ["This covers whatever is learnt from the releases, for i.i.d. records and a loss in [0, 1]."]
    if budget.Z is not None:
        sentences.append("Bounds that use Z also need releases that don't depend on the order of the records.")
    if budget.neighbours == "add-remove":
        sentences.append("The paper's neighbours replace a record, which doubles ε and μ, and multiplies ρ by 4.")
    if budget.delta > 0:
        instead = "with Gaussian noise ρ is used instead" if eps is None else "the plain sum of ε is used instead"
        sentences.append(f"The paper's bounds don't apply to a guarantee with δ > 0; {instead}.")
    return sentences


def _from_ranking(ranking: Ranking) -> list[str]:
    leakage, information = ranking.leakage, ranking.information
    expected, tail = _gap_text(ranking.expected.gap), _gap_text(ranking.tail.gap)
    if leakage.value.upper == math.inf:
        return [f"At {ranking.heading}, |E gen| ≤ {expected}. Give Z for a gap that holds with high probability."]
    return [
        f"At {ranking.heading}, leakage ≤ {upper_text(leakage.value)} nats ({leakage.bound.name}) "
        f"and I(S;W) ≤ {upper_text(information.value)} nats ({information.bound.name}).",
        f"So |E gen| ≤ {expected}, and with probability 95% |gen| ≤ {tail}.",
    ]


def _gap_text(gap: Number) -> str:
    return upper_text(gap) + (" (which says nothing)" if gap.upper >= 1 else "")
