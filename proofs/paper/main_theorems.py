"""Proposition 1 and Theorems 4, 5, 8 and 9, for every algorithm whose rows are the types."""

from functools import partial
from typing import Any

from hypothesis import strategies as st

from symbounds import Claim, GuidedProof, Property
from symbounds.mechanisms import cover, distance

from ..channels import (
    ALGORITHM,
    CHANNEL,
    PRIVATE_ALGORITHM,
    about_channels,
    channels,
    choosing,
    divergence,
    private_channels,
)
from ..specimens import FEW, SMALL, Comparisons, Specimen, log, private
from ..specimens import divergence as exact_divergence
from .covers import HEADS_CELL, ON_GRID, by_two_representatives, mixture, size
from .moves import by_domination, in_turn

ONE_Q = "Q is the same for every row i: chosen after the data set, as printed, Q = P_s would make it trivial. "
ALL_ROWS = "sum(c[u,w], (u, 1, M))/M"
FROM_GRID = divergence("c[i,w]", mixture(ON_GRID))
FROM_GOOD_GRID = FROM_GRID.replace("N/t", "N/ceil(eps*N)")
UP_TO_ONE = st.sampled_from(["log(1.5)", "log(1.001)", "log(2.7)"]).flatmap(lambda eps: private_channels(eps=eps))


def through_lemma3(case: Specimen) -> Comparisons:
    m = case.mechanism
    grid, dataset = cover("theorem4", N=m.N, Z=m.Z, t=min(m.N, 3)), m.types[len(m.types) // 2]
    nearest, parts = grid.nearest(dataset), grid.mixture(m, dataset)
    i = grid.representatives.index(nearest) + 1
    share = sum(m.exp_eps() ** -distance(other, nearest) for other in grid.representatives) / len(grid.representatives)
    yield parts.divergence(), "<=", parts.term("lemma3", i=i)
    yield parts.term("lemma3", i=i), "<=", exact_divergence(m[dataset], m[nearest]) - log(share)


def by_counting(claim: str, p: GuidedProof) -> None:
    p.use("type-count")
    p.use(claim)
    p.have(f"M <= {claim}")
    p.logs(f"M <= {claim}")


def by_all_rows(p: GuidedProof) -> None:
    by_counting("claim1", p)
    p.instance(CHANNEL[2], "i")
    p.instance(CHANNEL[3], "i")
    by_domination(p, "c[i,w]", ALL_ROWS, "M").one_term("sum(c[u,v], (u, 1, M))", at="i")


def by_lemma7(claim: str, p: GuidedProof) -> None:
    by_counting(claim, p)
    p.use("lemma7")
    p.logs("exp_leakage <= M")


def by_the_grid(p: GuidedProof, bound: str, spacing: str, count: str) -> None:
    """Theorems 4 and 5 differ only in how they count the representatives and how near they put the next one."""
    total = p.lemma(
        f"eps*x + log(G) - o*log(1 + exp(-eps*y)) <= {bound}",
        where=["x <= k*N/t", "G >= 1", f"G <= {count}", "o == indicator(t >= 2)", f"y <= {spacing}"],
    )
    total.have("eps*x <= eps*k*N/t")
    total.logs(f"G <= {count}")
    total.have(f"log(1 + exp(-eps*{spacing})) <= log(1 + exp(-eps*y))").have(f"exp(-eps*{spacing}) <= exp(-eps*y)")
    total.cases("t >= 2")
    p.use("group-privacy")
    p.use("radius-by-cover", g=f"u -> {ON_GRID}")
    p.use(total, x="d[i,j]", y="d[j,l]", G=size(ON_GRID), o="indicator(j != l)")
    in_turn(p, FROM_GRID, by_two_representatives(ON_GRID), bound)


def by_cubes(p: GuidedProof) -> None:
    p.obtain("j, l", "cover-repaired")
    by_the_grid(p, "theorem4", "N", "t^k")


def by_the_simplex(p: GuidedProof) -> None:
    count = "(t + (k - 1)/2)^k / k!"
    p.obtain("j, l", "cover-repaired")
    p.use("eq21", k="k")
    in_turn(p, size(ON_GRID), "binomial(t + k - 1, k)", count)
    by_the_grid(p, "theorem5", "(ceil(N/t) + 1)", count)


def at_a_good_t(p: GuidedProof) -> None:
    rounded = p.lemma("x/t + log(t) <= log(1 + e*x)", where=["x > 0", "x <= t", "t <= x + 1"])
    rounded.monotone("t", up_to="x + 1")
    scalar = p.lemma("theorem4 <= prop2", where="eps*N <= t <= eps*N + 1")
    scalar.use(rounded, x="eps*N")
    scalar.chain("theorem4", "<= prop2_t", "<= prop2")
    p.let(t="ceil(eps*N)")
    p.use(p.lemma("1 <= ceil(eps*N) <= N", where=["0 < eps <= 1", "N >= 1"], integers="N"))
    p.axiom("floor", x="-eps*N")
    p.use("theorem4")
    p.use(scalar)
    in_turn(p, FROM_GOOD_GRID, "theorem4(t = t)", "prop2")


def by_the_cells(p: GuidedProof) -> None:
    p.obtain("t", "thm9-choice-of-t")
    p.use("group-privacy")
    p.use("cover-theorem9")
    p.use("leakage-by-cover", g=f"u -> {HEADS_CELL}", r="k*N/t")
    p.logs(f"{size(HEADS_CELL)} <= t^k")


def cover_theorem(name: str, *premises: str, **record: Any) -> Claim:
    return about_channels(
        name,
        f"{FROM_GRID} <= {name}",
        where=[*PRIVATE_ALGORITHM, "1 <= i <= M"],
        integers=["i", "t"],
        premises=["group-privacy", "cover-repaired", "radius-by-cover", *premises],
        models=choosing(private_channels(), t=(1, "N"), i=(1, "M")),
        note=ONE_Q + "It mixes the rows of cover-repaired.",
        **record,
    )


def counting_theorem(name: str, count: str, **record: Any) -> Claim:
    return about_channels(
        name,
        f"leakage <= {name.replace('-', '_')}",
        where=ALGORITHM,
        premises=["type-count", "lemma7", count],
        proof=partial(by_lemma7, count),
        models=channels(),
        **record,
    )


CLAIMS = [
    about_channels(
        "prop1",
        f"{divergence('c[i,w]', ALL_ROWS)} <= prop1",
        where=[*ALGORITHM, "1 <= i <= M"],
        integers=["i"],
        premises=["type-count", "claim1"],
        proof=by_all_rows,
        models=choosing(channels(), i=(1, "M")),
        main="Proposition 1",
        title="Any algorithm is within k log(N+1) of one Q",
        source="Proposition 1, equation (6)",
        note=ONE_Q + "It mixes all the rows.",
    ),
    about_channels(
        "prop2",
        f"{FROM_GOOD_GRID} <= prop2",
        where=[*PRIVATE_ALGORITHM, "1 <= i <= M"],
        integers=["i"],
        premises=["theorem4"],
        proof=at_a_good_t,
        models=choosing(UP_TO_ONE, i=(1, "M")),
        main="Proposition 1, ε ≤ 1",
        title="For ε ≤ 1, an ε-DP algorithm is within k log(1 + eεN) of one Q",
        source="Proposition 1, second case",
        note=ONE_Q + "It is that of Theorem 4, at t = ⌈εN⌉.",
    ),
    Claim(
        "eq13",
        tests=[
            Property(
                "KL ≤ Lemma 3 ≤ (13), on the repaired cover",
                through_lemma3,
                strategy=private(max_types=SMALL),
                cases=FEW,
            )
        ],
        title="Lemma 3, with the constants of group privacy",
        source="equations (13), (17) and (25)",
    ),
    cover_theorem(
        "theorem4",
        proof=by_cubes,
        main="Theorem 4",
        title="An ε-DP algorithm is within (9) of one Q, for each t",
        source="Theorem 4 and Appendix C",
    ),
    cover_theorem(
        "theorem5",
        "eq21",
        proof=by_the_simplex,
        main="Theorem 5",
        title="An ε-DP algorithm is within (10) of one Q, for each t",
        source="Theorem 5 and Appendix D",
    ),
    counting_theorem(
        "theorem8",
        "claim1",
        main="Theorem 8",
        title="Any algorithm leaks at most k log(N+1)",
        source="Theorem 8 and Appendix G",
    ),
    counting_theorem(
        "theorem8-claim2", "claim2", title="Any algorithm leaks at most the logarithm of Claim 2", source="Section IV-A"
    ),
    about_channels(
        "theorem9",
        "leakage <= theorem9",
        where=PRIVATE_ALGORITHM,
        premises=["group-privacy", "cover-theorem9", "leakage-by-cover", "thm9-choice-of-t"],
        proof=by_the_cells,
        models=UP_TO_ONE,
        main="Theorem 9",
        title="For ε ≤ 1, an ε-DP algorithm leaks at most Theorem 9",
        source="Theorem 9 and Appendix H",
    ),
]
