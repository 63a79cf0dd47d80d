"""Section II: types, their distance, and what privacy says of data sets that are far apart."""

from fractions import Fraction
from itertools import product
from typing import Any

from symbounds import Claim, Property
from symbounds.mechanisms import distance, randomised_response, truncated_geometric

from ..specimens import CASES, SMALL, Comparisons, Specimen, divergence, private, with_prior


def from_the_ends(case: Specimen) -> Comparisons:
    m = case.mechanism
    for first, second in product(m.types[:: len(m.types) - 1], m.types):
        yield divergence(m[first], m[second]), "<=", case.formula("eq4", d=distance(first, second))


def attained_by_a_coin(ratio: Fraction) -> Comparisons:
    case = Specimen(randomised_response(N=1, eps=f"log({ratio})"))
    yield divergence(case.mechanism[0, 1], case.mechanism[1, 0]), "==", case.formula("eq4", d=1)


def against_min_eps(setting: dict[str, Any]) -> Comparisons:
    case = Specimen(truncated_geometric(**setting))
    yield case.mechanism.information(), "<=", case.formula("min(eps, eps^2)")


def record_by_record(case: Specimen) -> Comparisons:
    yield case.mechanism.information(prior=case.prior), "<=", case.formula("per_record")
    yield case.formula("per_record"), "<=", case.formula("N * min(eps, eps^2)")


def within_the_range(case: Specimen) -> Comparisons:
    yield case.leakage(), "<=", case.formula("finite_output", W=len(case.mechanism.outputs))


CLAIMS = [
    Claim(
        "eq4",
        tests=[
            Property("KL ≤ dε tanh(dε/2)", from_the_ends, strategy=private(max_types=6), cases=CASES // 2),
            Property("Randomised response attains it", attained_by_a_coin, examples=[Fraction(11, 10), Fraction(3)]),
        ],
        title="The divergence between outputs at distance d",
        source="equation (4)",
    ),
    Claim(
        "mi-le-min-eps",
        tests=[
            Property(
                "I(S;W) ≤ min(ε, ε²), for the truncated geometric mechanism on fair bits",
                against_min_eps,
                examples=[{"N": 9, "Z": 2, "eps": "log(10/9)"}],
            )
        ],
        expect="refuted",
        repair="per-record",
        title="An ε-DP algorithm has I(S;W) ≤ min(ε, ε²)",
        source="the display after equation (4)",
        note="That holds for each record, not for the data set. The witness is the truncated geometric mechanism.",
    ),
    Claim(
        "per-record",
        tests=[
            Property("I ≤ Nε tanh(ε/2) ≤ N min(ε, ε²)", record_by_record, strategy=with_prior(private()), cases=CASES)
        ],
        title="For i.i.d. records, I(S;W) ≤ Nε tanh(ε/2)",
        source="the display after equation (4), repaired",
    ),
    Claim(
        "leakage-le-min",
        tests=[Property("L ≤ min(Nε, log|W|)", within_the_range, strategy=private(max_types=SMALL), cases=CASES)],
        title="An ε-DP algorithm leaks at most min(Nε, log|W|)",
        source="the display after Definition 4",
    ),
]
