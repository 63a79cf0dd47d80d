"""Mutual information and maximal leakage of any algorithm: (5), Lemma 7, and how the two measures relate."""

from collections import Counter
from fractions import Fraction
from itertools import product

from symbounds import Claim, Property
from symbounds.mechanisms import Mechanism, release_type

from ..specimens import CASES, SMALL, Comparisons, Specimen, arbitrary, divergence, with_prior

DIGITS = 30


def columns(mechanism: Mechanism) -> list[tuple[Fraction, ...]]:
    return list(zip(*(mechanism[dataset] for dataset in mechanism.types), strict=True))


def golden_formula(case: Specimen) -> Comparisons:
    m = case.mechanism
    information, marginal = m.information(prior=case.prior, digits=DIGITS), m.marginal(prior=case.prior)
    at_marginal = case.mean_divergence(marginal)
    yield information.lower, "<=", at_marginal
    yield at_marginal, "<=", information.upper
    other = m.mixture(m.types)
    if other != marginal:
        yield at_marginal, "<", case.mean_divergence(other)
        yield information, "<", m.radius(other, digits=DIGITS)


def sum_of_maxima(case: Specimen) -> Comparisons:
    m = case.mechanism
    disjoint = all(sum(chance > 0 for chance in column) <= 1 for column in columns(m))
    yield sum(map(max, columns(m))), "==" if disjoint else "<", case.formula("lemma7", M=len(m.types))


def below_leakage(case: Specimen) -> Comparisons:
    m = case.mechanism
    yield case.mean_divergence(m.marginal(prior=case.prior)), "<=", case.leakage()
    centre = tuple(max(column) / m.exp_leakage() for column in columns(m))
    for dataset in m.types:
        yield divergence(m[dataset], centre), "<=", Specimen(m).leakage()


def over_sequences(case: Specimen) -> Comparisons:
    """Definition 4 as it stands, over the ordered data sets that the prior can give."""
    m = case.mechanism
    support = [symbol for symbol in range(m.Z) if case.prior is None or case.prior[symbol]]
    rows = [m[[Counter(records)[a] for a in range(m.Z)]] for records in product(support, repeat=m.N)]
    yield sum(map(max, zip(*rows, strict=True))), "==", m.exp_leakage(prior=case.prior)


def below_type_entropy(case: Specimen) -> Comparisons:
    m = case.mechanism
    for mechanism in (m, release_type(N=m.N, Z=m.Z)):
        yield mechanism.information(prior=case.prior), "<=", case.formula("type_entropy")


SMALL_ONES = with_prior(arbitrary(max_types=6))

CLAIMS = [
    Claim(
        "eq5",
        tests=[Property("I ≤ E KL(P_S‖Q), equal just at Q = P_W", golden_formula, strategy=SMALL_ONES, cases=CASES)],
        title="The golden formula",
        source="equation (5)",
    ),
    Claim(
        "lemma7",
        tests=[
            Property(
                "Σ_w max_i P_i(w) ≤ M, equal just for disjoint supports",
                sum_of_maxima,
                strategy=arbitrary(max_types=SMALL),
                examples=[Specimen(release_type(N=3, Z=2))],
                cases=CASES,
            )
        ],
        title="The pointwise maximum of M distributions sums to at most M",
        source="Lemma 7 and Appendix F",
    ),
    Claim(
        "information-le-leakage",
        tests=[Property("I ≤ L, and KL(P_s‖Q) ≤ L for one Q", below_leakage, strategy=SMALL_ONES, cases=CASES)],
        title="Leakage bounds mutual information, and the divergence to one Q",
        source="the sentences after Definition 4 and after Theorem 8",
        note="To recover (6) from Theorem 8 takes the second half, with Q(w) in proportion to max_s P(w|s).",
    ),
    Claim(
        "leakage-of-types",
        tests=[Property("L(S→W) = L(T_S→W)", over_sequences, strategy=SMALL_ONES, cases=CASES)],
        title="Leakage depends only on the types that can occur",
        source="Appendix G, and the paragraph after Definition 4",
    ),
    Claim(
        "type-entropy",
        tests=[
            Property(
                "I ≤ type_entropy, even if the type is released",
                below_type_entropy,
                strategy=with_prior(arbitrary()),
                examples=[Specimen(release_type(N=60, Z=2)), Specimen(release_type(N=9, Z=3))],
                cases=CASES,
            )
        ],
        title="Any algorithm has I(S;W) ≤ (k/2) log(2πe(Nk/Z² + 1/12))",
        source="not in the paper",
    ),
]
