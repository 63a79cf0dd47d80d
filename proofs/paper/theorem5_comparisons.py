"""Theorem 5 against the earlier cover of the simplex, and against Theorem 4."""

from symbounds import Claim, GuidedProof, Inequality


def fewer_cubes_and_more_overlap(p: GuidedProof) -> None:
    """The count is worst at t = 2, where it comes to ((k + 3)/4)^k <= k!; and Delta_t <= N."""
    growth = p.lemma("m*log((m + 4)/(m + 3)) <= log(4*(m + 1)/(m + 4))", where="m >= 1")
    growth.chain("m*log((m + 4)/(m + 3))", "<= m/(m + 3)", "<= log(4*(m + 1)/(m + 4))")
    count = p.lemma("k*log(t + (k - 1)/2) - log(k!) <= k*log(t)", where=["k >= 1", "t >= 2"], integers="k")
    count.monotone("t", down_to=2)
    _, step = count.induction("k", start=1)
    step.use(growth)
    p.use(count, k="Z - 1")
    p.let(Delta_t="ceil(N/t) + 1")
    with p.have("Delta_t <= N") as distance:
        distance.chain("N/t", "<= N/2", "<= N - 1")
        distance.axiom("floor", x="-N/t")
        distance.axiom("round", n="N - Delta_t")
    p.use(p.lemma("log(1 + exp(-b)) <= log(1 + exp(-a))", where="a <= b"), a="eps*Delta_t", b="eps*N")


CLAIMS = [
    Claim(
        "thm5-le-prop3",
        "theorem5 <= prop3_t",
        also=[Inequality("theorem5 < prop3_t", where="t >= 2", name="strict")],
        title="Theorem 5 improves the earlier cover of the simplex, strictly from t = 2 on",
        source="the sentence before Theorem 5",
        note="prop3_t is reconstructed.",
    ),
    Claim(
        "thm5-le-thm4",
        "theorem5 <= theorem4",
        witness={"N": 1, "Z": 3, "eps": 1, "t": 1},
        expect="refuted",
        repair="thm5-le-thm4-t2",
        title="Theorem 5 strengthens Theorem 4",
        source="the sentence before Theorem 5",
        note="It is weaker at t = 1 whenever Z ≥ 3.",
    ),
    Claim(
        "thm5-le-thm4-t2",
        "theorem5 <= theorem4",
        where="t >= 2",
        proof=fewer_cubes_and_more_overlap,
        title="From t = 2 on, Theorem 5 strengthens Theorem 4",
        source="the sentence before Theorem 5, repaired",
    ),
]
