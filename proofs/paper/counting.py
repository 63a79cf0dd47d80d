"""Section II: how many types there are, their distance, and what privacy says of data sets that are far apart."""

from ..channels import (
    GROUP_PRIVACY,
    PRIVATE_ALGORITHM,
    TYPES,
    about_channels,
    channels,
    private_channels,
)

COUNTING = "it is a fact of counting"
ONE_STEP = "indicator(d[s,v] == min(d[s,u], 1))*indicator(d[v,u] == d[s,u] - d[s,v])"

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
            "all(d[s,u] <= N, (u, 1, M), (s, 1, M))",
            "all(d[s,u] == d[u,s], (u, 1, M), (s, 1, M))",
            "all(d[s,u] <= d[s,v] + d[v,u], (v, 1, M), (u, 1, M), (s, 1, M))",
            f"all(max({ONE_STEP}, (v, 1, M)) == 1, (u, 1, M), (s, 1, M))",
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
        assumed=COUNTING,
        models=private_channels(),
        title="At distance d, the chance of any output changes by at most exp(εd)",
        source="Remark 1",
        note="So Lemma 3's largest constant is at least exp(−εd), which is all that the proofs need.",
    ),
]
