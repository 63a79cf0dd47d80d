"""The covers of Appendices C, D and H, and what any cover gives a private channel. g[u] is 1 on a representative."""

from hypothesis import strategies as st

from symbounds import Claim, GuidedProof
from symbounds.mechanisms import Cover, cover, distance

from ..channels import (
    CHANNEL,
    GROUP_PRIVACY,
    TYPES,
    Model,
    about_channels,
    adding,
    channels,
    choosing,
    divergence,
    private_channels,
)
from .counting import COUNTING
from .moves import by_domination, leakage_is_defined, total_of_mixture

# Row u is on the grid if its first k counts are multiples of the step.
STEP = "(floor(N/t) + 1)"
ON_GRID = f"indicator(sum(n[u,a] - {STEP}*floor(n[u,a]/{STEP}), (a, 1, Z - 1)) == 0)"
# Row u heads its cell if no earlier row lies in the same one.
_APART = "abs(min(floor(n[u,a]*t/N), t - 1) - min(floor(n[b,a]*t/N), t - 1))"
HEADS_CELL = f"indicator(sum(indicator(b < u)*indicator(sum({_APART}, (a, 1, Z - 1)) == 0), (b, 1, M)) == 0)"
SIDES = choosing(st.fixed_dictionaries({"N": st.integers(1, 1000)}), t=(1, "N"))
WEIGHTS = "all(g[u] >= 0, (u, 1, M))"


def size(chosen: str) -> str:
    return f"sum({chosen}, (u, 1, M))"


def mixture(chosen: str) -> str:
    """The uniform mixture of the representatives, as a formula in the output w."""
    return f"sum({chosen}*c[u,w], (u, 1, M))/{size(chosen)}"


def by_two_representatives(chosen: str) -> str:
    return f"eps*d[i,j] + log({size(chosen)}) - indicator(j != l)*log(1 + exp(-eps*d[j,l]))"


def within(chosen: str, reach: str) -> str:
    """That every row has a representative within reach."""
    return f"all(max({chosen}*indicator(d[s,u] <= {reach}), (u, 1, M)) == 1, (s, 1, M))"


def at(chosen: str, row: str) -> str:
    return chosen.replace("[u,", f"[{row},")


def _chosen(model: Model, grid: Cover) -> Model:
    return {"g": [int(row in grid.representatives) for row in model["n"]], "r": grid.radius}


def grid_cover(model: Model) -> Model:
    """The repaired cover, with j the nearest representative to row i, and l the nearest other one if there is any."""
    rows, grid = model["n"], cover("theorem5", N=model["N"], Z=model["Z"], t=model["t"])
    nearest = grid.nearest(rows[model["i"] - 1])
    following = min(grid.representatives, key=lambda row: (row == nearest, distance(row, nearest)))
    return _chosen(model, grid) | {"j": 1 + rows.index(nearest), "l": 1 + rows.index(following)}


def cell_cover(model: Model) -> Model:
    return _chosen(model, cover("theorem9", N=model["N"], Z=model["Z"], t=model["t"]))


def two_terms(p: GuidedProof) -> GuidedProof:
    total = "sum(x[u], (u, 1, M))"
    where = ["all(x[u] >= 0, (u, 1, M))", "1 <= j <= M", "1 <= l <= M"]
    lemma = p.lemma(f"x[j] + indicator(j != l)*x[l] <= {total}", where=where, integers="M, j, l")
    before, after, same = lemma.cases("j < l", "l < j")
    same.one_term(total, at="j")
    for case, first, second in ((before, "j", "l"), (after, "l", "j")):
        case.cut(total, after=first)
        case.one_term(f"sum(x[u], (u, 1, {first}))", at=first)
        case.one_term(f"sum(x[u], (u, {first} + 1, M))", at=second)
    return lemma


def through_two_representatives(p: GuidedProof) -> None:
    """Row i is at most a multiple of row j, and row j at most a multiple of the mixture, to which l adds its part."""
    combine = p.lemma(
        "x <= (A*G/(1 + o*B))*(S/G)",
        where=["x <= A*y", "A > 0", "B > 0", "G > 0", "o >= 0", "B*y <= z", "y + o*z <= S"],
    )
    combine.have("y*(1 + o*B) <= S")
    combine.have("x*(1 + o*B) <= A*S")
    p.let(G=size("g[u]"), o="indicator(j != l)")
    p.have("G >= g[j]").one_term("G", at="j")
    p.have("G >= 1")
    p.instance(CHANNEL[2], "i")
    p.instance(CHANNEL[3], "i")
    one = by_domination(p, "c[i,w]", mixture("g[u]"), "exp(eps*d[i,j])*G/(1 + o*exp(-eps*d[j,l]))")
    one.instance(GROUP_PRIVACY, "i", "j", "v")
    one.instance(GROUP_PRIVACY, "j", "l", "v")
    one.use(two_terms(p), x="u -> g[u]*c[u,v]")
    one.use(
        combine,
        x="c[i,v]",
        y="c[j,v]",
        z="c[l,v]",
        A="exp(eps*d[i,j])",
        B="exp(-eps*d[j,l])",
        S="sum(g[u]*c[u,v], (u, 1, M))",
    )
    p.cases("j != l")


def through_the_nearest(p: GuidedProof) -> None:
    leakage_is_defined(p)
    total_of_mixture(p, "g[u]")
    mixed = "sum(sum(g[u]*c[u,w], (u, 1, M)), (w, 1, W))"
    peaks = p.have(f"exp_leakage <= exp(eps*r)*{mixed}")
    peaks.termwise("v")
    peaks.attained("max(c[s,v], (s, 1, M))", at="i")
    peaks.attained("max(g[u]*indicator(d[i,u] <= r), (u, 1, M))", at="j")
    peaks.have("d[i,j] <= r").cases("d[i,j] <= r")
    peaks.have("g[j] == 1")
    peaks.instance(GROUP_PRIVACY, "i", "j", "v")
    peaks.one_term("sum(g[u]*c[u,v], (u, 1, M))", at="j")
    wider = p.lemma("x <= exp(eps*r)*S", where=["x <= exp(eps*q)*y", "q <= r", "eps > 0", "0 <= y <= S"])
    wider.have("exp(eps*q) <= exp(eps*r)")
    wider.chain("x", "<= exp(eps*r)*y", "<= exp(eps*r)*S")
    peaks.use(wider, x="c[i,v]", y="c[j,v]", q="d[i,j]", S="sum(g[u]*c[u,v], (u, 1, M))")
    p.have(f"exp_leakage <= exp(eps*r)*{size('g[u]')}")
    p.have(f"{size('g[u]')} > 0")
    p.logs(f"exp_leakage <= exp(eps*r)*{size('g[u]')}")


CLAIMS = [
    Claim(
        "cube-atoms",
        "floor((j + 1)*N/t) - ceil(j*N/t) + 1 <= floor(N/t) + 1",
        where=["1 <= t <= N", "0 <= j <= t - 1"],
        models=adding(choosing(SIDES, j=(1, "t")), lambda model: {"j": model["j"] - 1}),
        integers="N, t, j",
        title="A small cube has at most ⌊N/t⌋ + 1 atoms a side",
        source="the construction before Theorem 4",
        note="The left side counts the integers in part j. The paper has no 'at most'; some cubes have one fewer, "
        "which does no harm.",
    ),
    about_channels(
        "cover-repaired",
        [
            f"1 <= j <= M and 1 <= l <= M and {at(ON_GRID, 'j')} == 1 and {at(ON_GRID, 'l')} == 1 "
            "and d[i,j] <= k*N/t and indicator(j != l) == indicator(t >= 2) and d[j,l] <= N "
            "and d[j,l] <= ceil(N/t) + 1",
            f"{size(ON_GRID)} <= t^k",
            f"{size(ON_GRID)} <= binomial(t + k - 1, k)",
        ],
        where=[*TYPES, "1 <= t <= N", "1 <= i <= M"],
        integers=["t", "i", "j", "l"],
        exists="j, l",
        assumed=COUNTING,
        models=adding(choosing(channels(max_types=10), t=(1, "N"), i=(1, "M")), grid_cover),
        title="Rounding k counts down to multiples of ⌊N/t⌋ + 1 gives the cover that Theorems 4 and 5 need",
        source="Appendices C and D, repaired",
        note="Row i has a representative j as in (12) and (16). From t = 2 on, that has another, l, as in (19).",
    ),
    about_channels(
        "cover-theorem9",
        [within(HEADS_CELL, "k*N/t"), f"{size(HEADS_CELL)} <= t^k"],
        where=[*TYPES, "1 <= t <= N"],
        integers=["t"],
        assumed=COUNTING,
        models=choosing(channels(), t=(1, "N")),
        title="One type from each occupied cell is a cover",
        source="Appendix H",
    ),
    about_channels(
        "radius-by-cover",
        [
            f"{size('g[u]')} >= 1",
            f"all(if(c[i,w] > 0, {mixture('g[u]')}, 1) > 0, (w, 1, W))",
            f"{divergence('c[i,w]', mixture('g[u]'))} <= {by_two_representatives('g[u]')}",
        ],
        where=[*CHANNEL, GROUP_PRIVACY, WEIGHTS, "1 <= i <= M", "1 <= j <= M", "1 <= l <= M", "g[j] == 1", "g[l] == 1"],
        integers=["i", "j", "l"],
        proof=through_two_representatives,
        models=adding(choosing(private_channels(), t=(1, "N"), i=(1, "M")), grid_cover),
        title="The divergence from the mixture of a cover, by way of two representatives",
        source="equations (13) to (15), and (17) to (20)",
    ),
    about_channels(
        "leakage-by-cover",
        ["exp_leakage >= 1", f"{size('g[u]')} > 0", f"leakage <= eps*r + log({size('g[u]')})"],
        where=[*CHANNEL, "eps > 0", GROUP_PRIVACY, WEIGHTS, within("g[u]", "r")],
        proof=through_the_nearest,
        models=adding(choosing(private_channels(), t=(1, "N")), cell_cover),
        title="By group privacy, a cover of radius r bounds the leakage by εr and the log of its size",
        source="Appendix H",
    ),
]
