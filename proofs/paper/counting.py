"""Section II: how many types there are, their distance, and what privacy says of data sets that are far apart."""

from symbounds import GuidedProof

from ..channels import (
    GROUP_PRIVACY,
    NEIGHBOURS,
    PRIVATE_ALGORITHM,
    TYPES,
    about_channels,
    channels,
    private_channels,
)

COUNTING = "it is a fact of counting"
ONE_STEP = "indicator(d[s,v] == min(d[s,u], 1))*indicator(d[v,u] == d[s,u] - d[s,v])"
PATHS = f"all(max({ONE_STEP}, (v, 1, M)) == 1, (u, 1, M), (s, 1, M))"
APART = "all(d[s,u] >= indicator(s != u), (u, 1, M), (s, 1, M))"


def step_by_step(p: GuidedProof) -> None:
    """By induction on the distance r to row j, for one output y."""
    at_distance = "all(indicator(d[s,j] == r)*c[s,y] <= exp(eps*r)*c[j,y], (s, 1, M))"
    where = ["1 <= j <= M", "1 <= y <= W", "r >= 0", "c[j,y] >= 0", NEIGHBOURS, APART, PATHS]
    chain = p.lemma(at_distance, where=where, integers="M, W, d, j, y, r")
    base, step = chain.induction("r", start=0)
    base.every("i")
    base.instance(APART, "i", "j")
    same, _ = base.cases("i == j")
    same.have("c[i,y] == c[j,y]").rewrite("i == j")
    step.every("i")
    there, _ = step.cases("d[i,j] == m + 1")
    there.instance(PATHS, "i", "j")
    there.attained(f"max({ONE_STEP.replace('[s,', '[i,').replace(',u]', ',j]')}, (v, 1, M))", at="l")
    nearer = p.lemma(
        "A == 1 and B == m",
        where=["indicator(A == min(D, 1))*indicator(B == D - A) == 1", "D == m + 1", "m >= 0"],
    )
    nearer.have("A == min(D, 1)").cases("A == min(D, 1)")
    nearer.have("B == D - A").cases("B == D - A")
    there.use(nearer, A="d[i,l]", B="d[l,j]", D="d[i,j]")
    there.instance(NEIGHBOURS, "i", "l", "y")
    there.instance(at_distance.replace(" r)", " m)").replace("*r)", "*m)"), "l")
    joined = p.lemma("x <= exp(eps)*(E*z)", where=["x <= exp(eps)*v", "v <= E*z"])
    there.use(joined, x="c[i,y]", v="c[l,y]", E="exp(eps*m)", z="c[j,y]")
    p.use("distance")
    p.every("i", "j", "y")
    p.use(chain, r="d[i,j]")
    p.instance(at_distance.replace(" r)", " d[i,j])").replace("*r)", "*d[i,j])"), "i")


CLAIMS = [
    about_channels(
        "type-count",
        "M == types",
        where=TYPES,
        assumed=COUNTING,
        models=channels(max_types=10),
        title="The number of types is C(N+k, k)",
        source="Appendix A",
    ),
    about_channels(
        "distance",
        [
            "all(d[s,s] == 0, (s, 1, M))",
            "all(d[s,u] >= 0, (u, 1, M), (s, 1, M))",
            APART,
            "all(d[s,u] <= N, (u, 1, M), (s, 1, M))",
            "all(d[s,u] == d[u,s], (u, 1, M), (s, 1, M))",
            "all(d[s,u] <= d[s,v] + d[v,u], (v, 1, M), (u, 1, M), (s, 1, M))",
            PATHS,
        ],
        where=TYPES,
        assumed=COUNTING,
        models=channels(),
        title="Half the ℓ1 distance between counts is the least number of records to replace",
        source="Definition 2",
        note="By the triangle inequality no fewer will do, and some neighbour is always one step nearer.",
    ),
    about_channels(
        "group-privacy",
        GROUP_PRIVACY,
        where=PRIVATE_ALGORITHM,
        premises=["distance"],
        proof=step_by_step,
        models=private_channels(),
        title="At distance d, the chance of any output changes by at most exp(εd)",
        source="Remark 1",
        note="So Lemma 3's largest constant is at least exp(−εd), which is all that the proofs need.",
    ),
]
