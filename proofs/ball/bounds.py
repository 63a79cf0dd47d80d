"""The ball bounds on leakage, which are not in the paper. notes/ball-bound.md has the proofs in full."""

import math
from fractions import Fraction

from hypothesis import strategies as st

from symbounds import Claim, GuidedProof, Property, bound, exact
from symbounds.mechanisms import distance, truncated_geometric, types, worst_case
from symbounds.mechanisms.strategies import sizes

from ..derivations import PRIVATE, Step, Summation, derivation
from ..specimens import CASES, Comparisons, Specimen, log, private

BEST_R = "min(N, floor(k/(exp(eps) - 1)))"
PACKING = {"packing": ["L <= log(M/G)"], "type-count": ["M == types"]}
SYMBOLS = "L is the leakage, M the number of types, and G the least over types j of Σ_i exp(−ε d(i,j)). "
DECAYS = st.fractions(Fraction(1, 100), Fraction(99, 100), max_denominator=100)


def shell_sum(N: int, Z: int, q: Fraction) -> Fraction:
    return sum((math.comb(d + Z - 2, Z - 2) * q**d for d in range(N + 1)), Fraction(0))


def packed(case: Specimen) -> Comparisons:
    m, q = case.mechanism, 1 / Fraction(case.mechanism.exp_eps())
    peaks = dict.fromkeys(m.types, Fraction(0))
    for column in zip(*(m[dataset] for dataset in m.types), strict=True):
        peaks[m.types[column.index(max(column))]] += max(column)
    powers = [q**d for d in range(m.N + 1)]
    yield sum(peaks.values()), "==", m.exp_leakage()
    yield max(sum(y * powers[distance(i, j)] for j, y in peaks.items() if y) for i in m.types), "<=", 1
    yield m.exp_leakage() * min(sum(powers[distance(i, j)] for i in m.types) for j in m.types), "<=", len(m.types)


def ball_sizes(size: tuple[int, ...]) -> Comparisons:
    N, Z = size
    datasets = types(N=N, Z=Z)
    distances = [[distance(i, j) for i in datasets] for j in datasets]
    for r in range(N + 1):
        yield min(sum(d <= r for d in row) for row in distances), "==", math.comb(r + Z - 1, Z - 1)
        yield sum(math.comb(d + Z - 2, Z - 2) for d in range(r + 1)), "==", math.comb(r + Z - 1, Z - 1)


def as_catalogued(case: tuple[tuple[int, ...], Fraction]) -> Comparisons:
    (N, Z), q = case
    value = bound("ball_sum").evaluate(N=N, Z=Z, eps=log(1 / q), digits=30)
    spelled = exact("log(types) - log(S)", N=N, Z=Z, S=shell_sum(N, Z, q))
    yield value.lower, "<=", spelled
    yield spelled, "<=", value.upper


def below_ball(case: Specimen) -> Comparisons:
    yield case.leakage(), "<=", case.formula("ball")


def below_ball_sum(case: Specimen) -> Comparisons:
    m = case.mechanism
    yield m.exp_leakage() * shell_sum(m.N, m.Z, 1 / Fraction(m.exp_eps())), "<=", len(m.types)


def worst_below_ball_sum(case: tuple[int, int, str]) -> Comparisons:
    N, Z, eps = case
    yield worst_case(N=N, Z=Z, eps=eps).upper, "<=", bound("ball_sum").evaluate(N=N, Z=Z, eps=eps)


def below_binary_exact(case: Specimen) -> Comparisons:
    yield case.leakage(), "<=", case.formula("binary_exact")
    geometric = Specimen(truncated_geometric(N=case.mechanism.N, eps=case.formula("eps")))
    yield geometric.leakage(), "==", case.formula("binary_exact")


def by_the_ball(p: GuidedProof) -> None:
    p.have("B > 0")
    p.have("G > 0")
    p.logs("B >= binomial(r + k, k)")
    p.logs("G >= exp(-eps*r) * B")
    p.have("M > 0")
    p.have("log(M) <= log(types)").rewrite("M == types")
    p.chain("L", "<= log(M) - log(G)", "<= log(M) + eps*r - log(B)", "<= ball_r")


def at_the_best_radius(p: GuidedProof) -> None:
    p.take(r=BEST_R)


def by_parts(p: GuidedProof) -> None:
    p.have("exp(-eps*(d + 1)) <= exp(-eps*d)")
    p.have("(B + n - V - v) * exp(-eps*(d + 1)) <= (B + n - V - v) * exp(-eps*d)")


def by_the_shells(p: GuidedProof) -> None:
    p.logs("G >= S")
    p.rewrite("M == types")


CLAIMS = [
    Claim(
        "packing",
        tests=[Property("Σ_j y_j q^d(i,j) ≤ 1, so e^L G ≤ M", packed, strategy=private(max_types=15), cases=CASES)],
        title="Group privacy, summed over outputs and then over types",
        source="not in the paper",
        note="y_j is the total chance, on type j, of the outputs that are likeliest there.",
    ),
    Claim(
        "ball-size",
        tests=[
            Property("The smallest ball has C(r+k, k) types", ball_sizes, strategy=sizes(max_types=36), cases=CASES)
        ],
        title="At least C(r+k, k) types lie within distance r of any type",
        source="not in the paper",
    ),
    Claim(
        "ball-sum-formula",
        tests=[
            Property(
                "ball_sum = log M − log S", as_catalogued, strategy=st.tuples(sizes(max_types=200), DECAYS), cases=CASES
            )
        ],
        title="The catalogue's ball_sum is log C(N+k, k) − log S, for S = Σ_d C(d+k−1, k−1) exp(−εd)",
        source="not in the paper",
        note="The kernel has no sums of variable length, so its steps call this one S.",
    ),
    derivation(
        "ball",
        setting=PRIVATE,
        integers=("N", "Z", "r"),
        premises={**PACKING, "ball-size": ["B >= binomial(r + k, k)", "G >= exp(-eps*r) * B"]},
        steps=[
            Step(
                "choice",
                "The best radius is in range",
                f"0 <= r <= N and r == {BEST_R}",
                (),
                at_the_best_radius,
                {"r": BEST_R},
            ),
            Step("radius", "Keep the ball of radius r", "L <= ball_r", ["choice", *PACKING, "ball-size"], by_the_ball),
            Step("bound", "At that radius", "L <= ball", ["choice", "radius"], lambda p: p.rewrite(f"r == {BEST_R}")),
        ],
        tests=[Property("L ≤ ball", below_ball, strategy=private(), cases=CASES)],
        title="An ε-DP algorithm leaks at most the ball bound",
        source="not in the paper",
        note=SYMBOLS + "B types lie within r of that j.",
    ),
    derivation(
        "ball-sum",
        setting=PRIVATE,
        premises={
            **PACKING,
            "ball-size": ["B >= V", "B + n >= V + v"],
            "ball-sum-formula": ["S >= 1", "F == log(types) - log(S)"],
        },
        steps=[
            Summation(
                "shells",
                "Summation by parts, one more shell",
                "{G} >= {S} + ({B} - {V}) * exp(-eps*{d})",
                {"G": "n*exp(-eps*d)", "S": "v*exp(-eps*d)", "B": "n", "V": "v", "d": "1"},
                ["ball-size"],
                by_parts,
            ),
            Step("vertex", "No type has a smaller sum than a vertex", "G >= S", ["shells", "ball-size"]),
            Step("bound", "The packing bound", "L <= F", [*PACKING, "ball-sum-formula", "vertex"], by_the_shells),
        ],
        tests=[
            Property("L ≤ ball_sum", below_ball_sum, strategy=private(), cases=CASES),
            Property("The worst case ≤ ball_sum", worst_below_ball_sum, examples=[(5, 3, "log(5/4)"), (3, 4, "2")]),
        ],
        title="An ε-DP algorithm leaks at most ball_sum",
        source="not in the paper",
        note=SYMBOLS + "F is ball_sum. The first d shells about that j hold B types and the next one n; about a vertex "
        "they hold V and v, and the sum is S.",
    ),
    Claim(
        "binary-exact",
        tests=[
            Property(
                "L ≤ binary_exact, which is attained",
                below_binary_exact,
                strategy=private(Z=2, max_types=12),
                cases=CASES,
            )
        ],
        title="With two symbols the worst leakage is log(1 + N tanh(ε/2))",
        source="not in the paper",
        note="The truncated geometric mechanism attains it.",
    ),
]
