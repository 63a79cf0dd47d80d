"""Theorem 9: its choice of t, and when it is below Theorem 8."""

from symbounds import Claim, GuidedProof


def by_the_two_cases(p: GuidedProof) -> None:
    first, second = p.cases("eps <= 1/N")
    first.chain("N*eps", "<= 1", "<= log(N + 1)")
    other = p.lemma("u <= b", where=["u <= max(a, b)", "u > a"])
    other.cases("a <= b")
    second.use(other, u="eps", a="1/N", b="(N + 1 - e)/(e*N)")
    second.have("e*(N*eps + 1) <= N + 1")
    second.logs("e*(N*eps + 1) <= N + 1")


def at_the_ceiling(p: GuidedProof) -> None:
    p.let(x="eps*N")
    p.take(t="ceil(x)")
    p.axiom("floor", x="-x")
    p.have("x <= N")
    p.axiom("round", n="N - t")
    *_, bound = p.parts()
    small, large = bound.cases("eps <= 1/N")
    small.have("x <= 1")
    small.rewrite("t == 1")
    large.logs("t <= x + 1")
    large.have("x/t <= 1")


CLAIMS = [
    Claim(
        "thm9-le-thm8",
        "theorem9 <= theorem8",
        witness={"N": 2, "Z": 2, "eps": 1},
        expect="refuted",
        repair="thm9-le-thm8-small-eps",
        title="For ε ≤ 1, Theorem 9 is tighter than Theorem 8",
        source="Section IV-B",
    ),
    Claim(
        "thm9-le-thm8-small-eps",
        "theorem9 <= theorem8",
        where=["N >= 2", "eps <= max(1/N, (N + 1 - e)/(e*N))"],
        proof=by_the_two_cases,
        title="Theorem 9 is tighter than Theorem 8 for ε up to about 1/e",
        source="Section IV-B, repaired",
    ),
    Claim(
        "thm8-le-thm9-large-eps",
        "theorem8 < (Z - 1) * log(e*(N*eps + 1))",
        where="eps > 1",
        title="For ε > 1, Theorem 8 is below the formula of Theorem 9",
        source="Section IV-B",
    ),
    Claim(
        "thm9-choice-of-t",
        "prop2_t <= theorem9",
        exists="t",
        take={"t": "ceil(eps*N)"},
        proof=at_the_ceiling,
        title="Some t brings the cover by cubes down to Theorem 9",
        source="Appendix H, the last step",
        note="The formula of prop2_t is the one that Appendix H reaches before it chooses t.",
    ),
]
