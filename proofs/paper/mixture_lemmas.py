"""Lemmas 2 and 3: the divergence to a mixture."""

import math
from fractions import Fraction

from symbounds import Claim, GuidedProof, Mixture, Property

from ..derivations import Step, Summation, derivation
from ..specimens import CASES, Comparisons
from .lemma3_comparisons import Case, cases

COIN, FAIR = (Fraction(3, 4), Fraction(1, 4)), (Fraction(1, 2), Fraction(1, 2))
ALONE = Case(COIN, (FAIR,), (Fraction(1),), 1)
TWINS = Case(COIN, (FAIR, FAIR), (Fraction(1, 3), Fraction(2, 3)), 2)


def truth(case: Case) -> object:
    divergence = Mixture(P=case.P, Q=case.Q, weights=case.weights).divergence()
    return math.inf if divergence is None else divergence


def both_inequalities(case: Case) -> Comparisons:
    yield truth(case), "==" if len(set(case.Q)) == 1 else "<=", case.bound("eq7")
    yield case.bound("eq7"), "==" if len(case.Q) == 1 else "<=", case.bound("eq8")


def seven_against_lemma3(case: Case) -> Comparisons:
    yield case.bound("eq7"), "==" if len(set(case.Q)) == 1 else "<=", case.bound("lemma3", i=case.i)


def lemma3_itself(case: Case) -> Comparisons:
    yield truth(case), "<=", case.bound("lemma3", i=case.i)


def domination(case: Case) -> Comparisons:
    base = case.Q[case.i - 1]
    constants = [min(q / own for q, own in zip(row, base, strict=True) if own) for row in case.Q]
    c = sum(weight * alpha for weight, alpha in zip(case.weights, constants, strict=True))
    yield c, ">=", case.weights[case.i - 1]
    for column, own in zip(zip(*case.Q, strict=True), base, strict=True):
        yield sum(weight * q for weight, q in zip(case.weights, column, strict=True)), ">=", c * own


def in_logs(p: GuidedProof) -> None:
    p.logs("q >= c*q_i")


CLAIMS = [
    Claim(
        "lemma2",
        tests=[Property("KL ≤ (7) ≤ (8)", both_inequalities, strategy=cases, examples=[ALONE, TWINS], cases=CASES)],
        title="The divergence to a mixture is at most (7), and that at most (8)",
        source="Lemma 2",
        note="(7) is exact if the components are all equal, and (8) if there is only one.",
    ),
    Claim(
        "eq7-le-lemma3",
        tests=[Property("(7) ≤ Lemma 3", seven_against_lemma3, strategy=cases, examples=[ALONE, TWINS], cases=CASES)],
        title="(7) is at most Lemma 3, at every index",
        source="the sentence before Lemma 3, repaired",
        note="They are equal if the components are. Lemma 3's merit is that privacy bounds its constants.",
    ),
    Claim(
        "mixture-dominates",
        tests=[Property("Q ≥ c Q_i, for c = Σ ω_b α_b ≥ ω_i", domination, strategy=cases, cases=CASES)],
        title="A mixture is at least c times any one component",
        source="Appendix B",
    ),
    derivation(
        "lemma3",
        setting=["p > 0", "q_i > 0"],
        integers=(),
        premises={"mixture-dominates": ["c > 0", "q >= c*q_i"]},
        steps=[
            Step("pointwise", "At one output", "log(p/q) <= log(p/q_i) - log(c)", ["mixture-dominates"], in_logs),
            Summation(
                "summed",
                "One more output keeps the inequality",
                "{D} <= {D_i} - {m}*log(c)",
                {"D": "p*log(p/q)", "D_i": "p*log(p/q_i)", "m": "p"},
                ["mixture-dominates", "pointwise"],
            ),
            Step(
                "whole",
                "Over all outputs, where m = 1",
                "D <= D_i - log(c)",
                ["mixture-dominates", "summed"],
                case="m == 1",
            ),
        ],
        tests=[Property("KL ≤ Lemma 3", lemma3_itself, strategy=cases, examples=[ALONE, TWINS], cases=CASES)],
        define={},
        title="The divergence to a mixture, by one component and its overlaps",
        source="Lemma 3 and Appendix B",
        note="p, q and q_i are the chances of one output under P, Q and Q_i, and c is Σ ω_b α_b. Summed over the "
        "outputs with p > 0, D is KL(P‖Q), D_i is KL(P‖Q_i), and m is P's whole mass.",
    ),
]
