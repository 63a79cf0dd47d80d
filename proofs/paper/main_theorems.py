"""Proposition 1 and Theorems 4, 5, 6, 8 and 9, as statements about every algorithm."""

from collections.abc import Iterator
from functools import partial

from symbounds import Claim, GuidedProof, Property, bound
from symbounds.mechanisms import Cover, cover, distance, release_type, type_probability

from ..derivations import PRIVATE, SIZES, Step, derivation
from ..specimens import CASES, SMALL, Comparisons, Specimen, arbitrary, divergence, log, private, with_prior

EACH_T = (*PRIVATE, "1 <= t <= N")
WITH_T = ("N", "Z", "t", "M", "d")
ONE_Q = (
    "It is read as one Q for all data sets: with Q chosen after s, as printed, Q = P_s makes it trivial. "
    "D is the largest KL(P_s‖Q), and I is I(S;W). "
)
COVER_SYMBOLS = (
    "Q mixes M representatives. The nearest is at distance d from s and at divergence D_i, the next lies within g of "
    "that one, and R is the sum of Lemma 3's constants for all but the nearest."
)
BY_COVER = {
    "eq5": ["I <= D"],
    "eq4": ["D_i <= eq4"],
    "group-privacy": ["R >= indicator(M >= 2) * exp(-eps*g)"],
    "lemma3": ["D <= D_i - log((1 + R)/M)"],
}
COVER = ["0 <= d <= k*N/t", "M >= min(t, 2)"]
NEAR = Step("near", "The nearest representative, (14)", "D_i <= k*eps*N/t", ["eq4", "cover-repaired"])
RELEASES = [Specimen(release_type(N=3, Z=2)), Specimen(release_type(N=2, Z=3))]


def covers(theorem: str, case: Specimen) -> Iterator[tuple[int, Cover]]:
    """At the least, a middle and the greatest t."""
    m = case.mechanism
    for t in sorted({1, 2, m.N // 2, m.N}):
        if bound(theorem if theorem == "theorem6" else "theorem4").applies(N=m.N, t=t):
            yield t, cover(theorem, N=m.N, Z=m.Z, t=t, prior=case.prior)


def radius_of_cover(theorem: str, case: Specimen) -> Comparisons:
    for t, grid in covers(theorem, case):
        yield case.mechanism.radius(grid.Q(case.mechanism)), "<=", case.formula(theorem, t=t)


def radius_of_all_types(case: Specimen) -> Comparisons:
    m = case.mechanism
    centre = m.mixture(m.types)
    for dataset in m.types:
        yield divergence(m[dataset], centre), "<=", case.formula("prop1")


def radius_of_best_cover(case: Specimen) -> Comparisons:
    m, eps = case.mechanism, case.formula("eps")
    if bound("prop2").applies(eps=eps):
        t = bound("theorem4").minimise(N=m.N, Z=m.Z, eps=eps).at
        yield m.radius(cover("theorem4", N=m.N, Z=m.Z, t=t).Q(m)), "<=", case.formula("prop2")


def leakage_below(name: str, case: Specimen) -> Comparisons:
    if name != "theorem9" or bound(name).applies(eps=case.formula("eps")):
        yield case.leakage(), "<=", case.formula(name)


def leakage_by_cover(case: Specimen) -> Comparisons:
    m = case.mechanism
    for _, grid in covers("theorem9", case):
        maxima = map(max, zip(*(m[dataset] for dataset in grid.representatives), strict=True))
        yield m.exp_leakage(), "<=", m.exp_eps() ** grid.radius * sum(maxima)


def information_below_theorem6(case: Specimen) -> Comparisons:
    m = case.mechanism
    if m.N >= 2:
        yield m.information(prior=case.prior), "<=", bound("theorem6").estimate(N=m.N, Z=m.Z, eps=case.formula("eps"))


def typical_or_not(case: Specimen) -> Comparisons:
    m = case.mechanism
    for _, grid in covers("theorem6", case):
        atypical = 1 - sum(type_probability(dataset, prior=case.prior) for dataset in grid.covered)
        given = {"d": grid.radius, "M": len(grid.representatives), "P": atypical}
        yield m.information(prior=case.prior).lower, "<=", case.formula("eps*d + log(M) + P*eps*N", **given)


def through_lemma3(case: Specimen) -> Comparisons:
    m = case.mechanism
    grid, dataset = cover("theorem4", N=m.N, Z=m.Z, t=min(m.N, 3)), m.types[len(m.types) // 2]
    nearest, mixture = grid.nearest(dataset), grid.mixture(m, dataset)
    i = grid.representatives.index(nearest) + 1
    share = sum(m.exp_eps() ** -distance(other, nearest) for other in grid.representatives) / len(grid.representatives)
    yield mixture.divergence(), "<=", mixture.term("lemma3", i=i)
    yield mixture.term("lemma3", i=i), "<=", divergence(m[dataset], m[nearest]) - log(share)


def by_counting(claim: str, p: GuidedProof) -> None:
    p.use(claim)
    p.logs(f"types <= {claim}")
    p.logs("M <= types")


def by_a_result(result: str, p: GuidedProof) -> None:
    p.obtain("s", result)
    p.take(t="s")


def by_the_overlap(spacing: str, p: GuidedProof) -> None:
    several, _ = p.cases("t >= 2")
    several.have("M >= 2")
    several.have(f"exp(-eps*{spacing}) <= exp(-eps*g)")
    several.have(f"1 + exp(-eps*{spacing}) <= 1 + R")
    several.logs(f"1 + exp(-eps*{spacing}) <= 1 + R")


def by_cubes(p: GuidedProof) -> None:
    p.logs("M <= t^k")


def by_the_simplex(p: GuidedProof) -> None:
    p.use("eq21", k="k")
    p.have("M <= (t + (k - 1)/2)^k / k!")
    p.logs("M <= (t + (k - 1)/2)^k / k!")


def by_both_counts(p: GuidedProof) -> None:
    p.logs("M <= t^Z")
    p.logs("M <= Z*t^k")
    one, _ = p.cases("t == 1")
    one.rewrite("t == 1")


def cover_theorem(name: str, counts: list[str], spacing: str, count: Step, **record: str) -> Claim:
    """Theorems 4 and 5 differ only in how they count the representatives and how near they put the next one."""
    overlap = f"log(1 + R) >= indicator(t >= 2) * log(1 + exp(-eps*{spacing}))"
    return derivation(
        name,
        setting=EACH_T,
        integers=WITH_T,
        premises={**BY_COVER, "cover-repaired": [*COVER, *counts, f"g <= {spacing}"]},
        steps=[
            NEAR,
            Step(
                "overlap",
                "The next representative",
                overlap,
                ["group-privacy", "cover-repaired"],
                partial(by_the_overlap, spacing),
            ),
            count,
            Step(
                "bound",
                "Lemma 3 adds them up",
                f"I <= D <= {name}",
                [*BY_COVER, "cover-repaired", "near", "overlap", "count"],
            ),
        ],
        tests=[Property(f"KL(P_s‖Q) ≤ {name}", partial(radius_of_cover, name), strategy=private(), cases=CASES)],
        note=ONE_Q + COVER_SYMBOLS,
        **record,
    )


def counting_theorem(name: str, count: str, **record: str) -> Claim:
    formula = name.replace("-", "_")
    return derivation(
        name,
        setting=SIZES,
        premises={"leakage-of-types": ["L == log(S)"], "lemma7": ["0 < S <= M"], "type-count": ["M == types"]},
        steps=[
            Step("count", "The number of types", f"log(M) <= {formula}", ["type-count"], partial(by_counting, count)),
            Step(
                "bound",
                "Lemma 7",
                f"L <= {formula}",
                ["leakage-of-types", "lemma7", "count"],
                lambda p: p.logs("S <= M"),
            ),
        ],
        tests=[
            Property(
                f"L ≤ {formula}", partial(leakage_below, formula), strategy=arbitrary(), examples=RELEASES, cases=CASES
            )
        ],
        note="L is the leakage, and S the sum over outputs of their largest chance on any of the M types.",
        **record,
    )


CLAIMS = [
    derivation(
        "prop1",
        setting=SIZES,
        premises={"eq5": ["I <= D"], "lemma2": ["D <= 0 - log(1/M)"], "type-count": ["M == types"]},
        steps=[
            Step("count", "The number of types", "log(M) <= prop1", ["type-count"], partial(by_counting, "claim1")),
            Step("bound", "(8), at the type of s", "I <= D <= prop1", ["eq5", "lemma2", "type-count", "count"]),
        ],
        tests=[
            Property(
                "KL(P_s‖Q) ≤ prop1",
                radius_of_all_types,
                strategy=arbitrary(max_types=SMALL),
                examples=RELEASES,
                cases=CASES // 2,
            )
        ],
        title="Any algorithm is within k log(N+1) of one Q",
        source="Proposition 1, equation (6)",
        note=ONE_Q + "Q mixes all M types.",
    ),
    derivation(
        "prop2",
        setting=[*PRIVATE, "eps <= 1"],
        integers=WITH_T,
        premises={"theorem4": ["I <= D <= theorem4"]},
        steps=[
            Step(
                "choice",
                "A good t",
                "theorem4 <= prop2",
                (),
                partial(by_a_result, "thm4-le-prop2"),
                {"t": "ceil(eps*N)"},
            ),
            Step("bound", "Theorem 4 at that t", "I <= D <= prop2", ["theorem4", "choice"]),
        ],
        tests=[Property("KL(P_s‖Q) ≤ prop2", radius_of_best_cover, strategy=private(), cases=CASES)],
        title="For ε ≤ 1, an ε-DP algorithm is within k log(1 + eεN) of one Q",
        source="Proposition 1, second case",
        note=ONE_Q,
    ),
    Claim(
        "eq13",
        tests=[
            Property(
                "KL ≤ Lemma 3 ≤ (13), on the repaired cover",
                through_lemma3,
                strategy=private(max_types=SMALL),
                cases=CASES,
            )
        ],
        title="Lemma 3, with the constants of group privacy",
        source="equations (13), (17) and (25)",
    ),
    cover_theorem(
        "theorem4",
        ["M <= t^k"],
        "N",
        Step("count", "The number of cubes", "log(M) <= k*log(t)", ["cover-repaired"], by_cubes),
        title="An ε-DP algorithm is within (9) of one Q, for each t",
        source="Theorem 4 and Appendix C",
    ),
    cover_theorem(
        "theorem5",
        ["M <= binomial(t + k - 1, k)"],
        "(ceil(N/t) + 1)",
        Step("count", "(21)", "log(M) <= k*log(t + (Z - 2)/2) - log(k!)", ["cover-repaired"], by_the_simplex),
        title="An ε-DP algorithm is within (10) of one Q, for each t",
        source="Theorem 5 and Appendix D",
    ),
    Claim(
        "theorem6",
        tests=[
            Property(
                "I ≤ theorem6, at its best t", information_below_theorem6, strategy=with_prior(private()), cases=CASES
            )
        ],
        title="An ε-DP algorithm has I(S;W) at most (11)",
        source="Theorem 6 and Appendix E",
        note="The proof of its overlap term has a gap: see appendix-e-two-cells. Nor does the paper prove that the "
        "next representative lies within Δ_t. No mechanism tried breaks the statement.",
    ),
    Claim(
        "eq23",
        tests=[
            Property(
                "I ≤ εd + log M + P(atypical) εN",
                typical_or_not,
                strategy=with_prior(private(max_types=SMALL)),
                cases=CASES,
            )
        ],
        title="Typical data sets cost εd + log M, and the others εN",
        source="Appendix E, equations (23) and (25), without the overlap",
    ),
    derivation(
        "theorem6-without-overlap",
        setting=["N >= 2", "Z >= 2", "eps > 0", "1 <= t <= floor(2*A)"],
        integers=WITH_T,
        premises={
            "cover-typical": ["d <= Z*A/t", "1 <= M <= t^Z", "M <= Z*t^k", "P <= 2*Z/N^2"],
            "eq23": ["I <= eps*d + log(M) + P*eps*N"],
        },
        steps=[
            Step("near", "(24)", "eps*d <= eps*Z*A/t", ["cover-typical"]),
            Step("rare", "The atypical data sets", "P*eps*N <= 2*Z*eps/N", ["cover-typical"]),
            Step(
                "count",
                "(26) and (27)",
                "log(M) <= indicator(t >= 2) * min(Z*log(t), log(Z*t^k))",
                ["cover-typical"],
                by_both_counts,
            ),
            Step(
                "bound",
                "(23)",
                "I <= theorem6 + indicator(t >= 2) * log(1 + exp(-eps*(ceil(2*A/t) + 1)))",
                ["eq23", "near", "rare", "count"],
            ),
        ],
        define={"k": "Z - 1", "A": "sqrt(N*log(N))"},
        title="Theorem 6 holds without its overlap term, which is worth less than log 2",
        source="Theorem 6, repaired",
        note="M representatives lie within d of the typical types, and P is the chance of the others.",
    ),
    counting_theorem(
        "theorem8", "claim1", title="Any algorithm leaks at most k log(N+1)", source="Theorem 8 and Appendix G"
    ),
    counting_theorem(
        "theorem8-claim2", "claim2", title="Any algorithm leaks at most the logarithm of Claim 2", source="Section IV-A"
    ),
    Claim(
        "leakage-by-cover",
        tests=[
            Property(
                "e^L ≤ exp(εd) Σ_w max over the representatives", leakage_by_cover, strategy=private(), cases=CASES
            )
        ],
        title="By group privacy, a cover of radius d has all but εd of the leakage",
        source="Appendix H",
    ),
    derivation(
        "theorem9",
        setting=[*PRIVATE, "eps <= 1"],
        integers=WITH_T,
        premises={
            "cover-theorem9": ["d <= k*N/t", "M <= t^k"],
            "leakage-by-cover": ["L <= eps*d + log(S)"],
            "lemma7": ["0 < S <= M"],
        },
        steps=[
            Step(
                "choice",
                "A good t",
                "prop2_t <= theorem9",
                (),
                partial(by_a_result, "thm9-choice-of-t"),
                {"t": "ceil(eps*N)"},
            ),
            Step(
                "count", "Lemma 7, on the cells", "log(S) <= k*log(t)", ["choice", "cover-theorem9", "lemma7"], by_cubes
            ),
            Step(
                "bound",
                "The cover at that t",
                "L <= theorem9",
                ["choice", "count", "cover-theorem9", "leakage-by-cover"],
                lambda p: p.have("eps*d <= k*eps*N/t"),
            ),
        ],
        tests=[Property("L ≤ theorem9", partial(leakage_below, "theorem9"), strategy=private(), cases=CASES)],
        title="For ε ≤ 1, an ε-DP algorithm leaks at most Theorem 9",
        source="Theorem 9 and Appendix H",
        note="L is the leakage. M representatives lie within d of every type, and S is the sum over outputs of their "
        "largest chance on a representative.",
    ),
]
