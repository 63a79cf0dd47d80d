"""Section II: types, their distance, and what privacy says of data sets that are far apart."""

from typing import Any

from symbounds import Claim, Property
from symbounds.mechanisms import truncated_geometric

from ..specimens import CASES, SMALL, Comparisons, Specimen, private, with_prior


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
