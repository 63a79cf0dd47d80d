"""The mechanisms, priors and losses that statements about every algorithm are tried on."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from hypothesis import strategies as st

from symbounds import Mixture, exact
from symbounds.mechanisms import Generalization, Mechanism, type_probability
from symbounds.mechanisms.strategies import distributions, losses, mechanisms, private_mechanisms

Comparisons: TypeAlias = Iterator[tuple[object, str, object]]
Distribution: TypeAlias = tuple[Fraction, ...]

CASES = 40  # drawn for each property, so that the whole ledger stays quick
FEW = 10  # for the cases of equality in a statement that is proved
SMALL = 10  # types, where every logarithm is kept exact


@dataclass(frozen=True)
class Specimen:
    mechanism: Mechanism
    prior: Distribution | None = None

    def formula(self, text: str, **more: object) -> Any:
        """The exact value of a formula in N, Z and eps, which is the least that the mechanism has."""
        ratio = self.mechanism.exp_eps()
        privacy = {"eps": log(ratio)} if isinstance(ratio, Fraction) else {}
        return exact(text, N=self.mechanism.N, Z=self.mechanism.Z, **privacy, **more)

    def leakage(self) -> Any:
        return log(self.mechanism.exp_leakage(prior=self.prior))

    def mean_divergence(self, Q: Distribution) -> Any:
        """E KL(P_S‖Q), exactly. Q must not rule out an output that can occur."""
        chances = {dataset: type_probability(dataset, prior=self.prior) for dataset in self.mechanism.types}
        terms = [divergence(self.mechanism[dataset], Q) * chance for dataset, chance in chances.items() if chance]
        return sum(terms[1:], terms[0])


@dataclass(frozen=True)
class Learner(Specimen):
    loss: object = None

    def gen(self) -> Generalization:
        return self.mechanism.generalization(self.loss, prior=self.prior)


def log(value: object) -> Any:
    return exact("log(x)", x=value)


def divergence(P: Distribution, Q: Distribution) -> Any:
    return Mixture(P=P, Q=[Q]).divergence()


def private(**options: Any) -> st.SearchStrategy[Specimen]:
    """With ε > 0, as the catalogue's domains have it."""
    return private_mechanisms(**options).filter(lambda mechanism: mechanism.exp_eps() > 1).map(Specimen)


def arbitrary(**options: Any) -> st.SearchStrategy[Specimen]:
    return mechanisms(**options).map(Specimen)


@st.composite
def with_prior(draw: st.DrawFn, specimens: st.SearchStrategy[Specimen]) -> Specimen:
    mechanism = draw(specimens).mechanism
    return Specimen(mechanism, draw(distributions(mechanism.Z)))


@st.composite
def learners(draw: st.DrawFn, specimens: st.SearchStrategy[Specimen]) -> Learner:
    """With a loss that isn't constant, so that σ > 0."""
    specimen = draw(with_prior(specimens))
    loss = draw(losses(specimen.mechanism).filter(lambda table: any(len(set(row)) > 1 for row in table)))
    return Learner(specimen.mechanism, specimen.prior, loss)
