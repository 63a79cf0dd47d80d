"""Remark 2: how Lemma 3 compares with the two inequalities of Lemma 2."""

import math
from fractions import Fraction
from typing import NamedTuple

from hypothesis import strategies

from symbounds import Claim, Inequality, Mixture, Property
from symbounds.mechanisms.strategies import distributions

Distribution = tuple[Fraction, ...]
Comparison = tuple[object, str, object]


class Case(NamedTuple):
    P: Distribution
    Q: tuple[Distribution, ...]
    weights: Distribution
    i: int

    def bound(self, name: str, *, i: int | None = None) -> object:
        term = Mixture(P=self.P, Q=self.Q, weights=self.weights).term(name, i=i)
        return math.inf if term is None else term


@strategies.composite
def cases(draw: strategies.DrawFn) -> Case:
    outcomes, components = draw(strategies.integers(2, 4)), draw(strategies.integers(1, 4))
    target, *rows = (draw(distributions(outcomes)) for _ in range(components + 1))
    weights = draw(distributions(components).filter(all))
    return Case(target, tuple(rows), weights, draw(strategies.integers(1, components)))


def opposite_coins(*, i: int) -> Case:
    coin = (Fraction(3, 4), Fraction(1, 4))
    return Case(coin, (coin, coin[::-1]), (Fraction(1, 2), Fraction(1, 2)), i)


def at_best_index_against_8(case: Case) -> Comparison:
    return case.bound("lemma3"), "<=", case.bound("eq8")


def at_any_index_against_8(case: Case) -> Comparison:
    return case.bound("lemma3", i=case.i), "<=", case.bound("eq8")


def at_any_index_against_7(case: Case) -> Comparison:
    return case.bound("lemma3", i=case.i), "<=", case.bound("eq7")


CLAIMS = [
    Claim(
        "lemma3-le-8",
        "D_i - log(omega_i + R) <= D_i - log(omega_i)",
        where=["D_i >= 0", "0 < omega_i <= 1", "R >= 0"],
        also=[
            Inequality(
                "D_i - log(omega_i + R) < D_i - log(omega_i)",
                where=["D_i >= 0", "0 < omega_i <= 1", "R > 0"],
                name="strict",
            )
        ],
        tests=[
            Property(
                "Lemma 3 at the index that minimises (8) is at most (8)",
                at_best_index_against_8,
                strategy=cases,
                cases=40,
            )
        ],
        title="Lemma 3 is at least as good as (8), at the index that minimises (8)",
        source="Remark 2",
        note="D_i is KL(P‖Q_i), and R is the rest of Lemma 3's sum, over b ≠ i. So M may be any number.",
    ),
    Claim(
        "lemma3-le-8-any-i",
        tests=[Property("Lemma 3 at any index is at most (8)", at_any_index_against_8, examples=[opposite_coins(i=2)])],
        expect="refuted",
        repair="lemma3-le-8",
        title="Lemma 3 is at least as good as (8), at any index",
        source="Remark 2",
    ),
    Claim(
        "lemma3-le-7",
        tests=[Property("Lemma 3 is at most (7)", at_any_index_against_7, examples=[opposite_coins(i=1)])],
        expect="refuted",
        repair="eq7-le-lemma3",
        title="Lemma 3 sharpens (7)",
        source="the sentence before Lemma 3",
        note="It is the other way round: (7) implies Lemma 3.",
    ),
]
