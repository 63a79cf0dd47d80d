"""Theorem 4 against the earlier cover by cubes."""

from symbounds import Claim, GuidedProof


def at_the_ceiling(p: GuidedProof) -> None:
    """x/t + log t grows with t from t = x on, so at the ceiling of x it is at most its value at x + 1."""
    rounded = p.lemma("x/t + log(t) <= log(1 + e*x)", where=["x > 0", "x <= t", "t <= x + 1"])
    rounded.monotone("t", up_to="x + 1")
    p.let(x="eps*N")
    p.take(t="ceil(x)")
    p.axiom("floor", x="-x")
    p.have("x <= N")
    p.axiom("round", n="N - t")
    p.use(rounded)
    p.chain("theorem4(t = t)", "<= prop2_t(t = t)", "<= prop2")


CLAIMS = [
    Claim(
        "thm4-le-prop2",
        "theorem4 <= prop2",
        exists="t",
        take={"t": "ceil(eps*N)"},
        proof=at_the_ceiling,
        title="At its best t, Theorem 4 is at most the earlier bound",
        source="the sentence after Theorem 4",
    ),
    Claim(
        "thm4-le-prop2-each-t",
        "theorem4 <= prop2_t",
        title="At each t, Theorem 4 is at most the earlier cover",
        source="the sentence after Theorem 4",
        note="prop2_t is reconstructed.",
    ),
    Claim(
        "thm4-lt-prop2-each-t",
        "theorem4 < prop2_t",
        expect="refuted",
        repair="thm4-lt-prop2-t2",
        title="At each t, Theorem 4 strictly improves the earlier cover",
        source="the sentence after Theorem 4",
        note="The two are equal at t = 1. prop2_t is reconstructed.",
    ),
    Claim(
        "thm4-lt-prop2-t2",
        "theorem4 < prop2_t",
        where="t >= 2",
        title="From t = 2 on, Theorem 4 strictly improves the earlier cover",
        source="the sentence after Theorem 4, repaired",
        note="prop2_t is reconstructed.",
    ),
]
