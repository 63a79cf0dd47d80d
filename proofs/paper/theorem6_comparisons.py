"""Theorem 6: its two forms, and how it compares with the earlier bound and with Theorem 5."""

from symbounds import Claim, GuidedProof, Inequality

TYPICAL = {"A": "sqrt(N * log(N))", "Delta_t": "ceil(2*A/t) + 1"}


def term_by_term(p: GuidedProof) -> None:
    """The overlap is positive, and the minimum is at most its first term."""
    p.have("log(1 + exp(-eps*Delta_t)) > 0")
    p.use(p.lemma("min(a, b) <= a"), a="Z*log(t)", b="log(Z*t^(Z - 1))")


def by_the_indicator(p: GuidedProof) -> None:
    several, _ = p.cases("t >= 2")
    several.use("thm6-le-prop4.strict")


def neither_t_will_do(p: GuidedProof) -> None:
    """At N = 2 the only values of t are 1 and 2."""
    one, two = p.cases("t == 1")
    one.rewrite("t == 1")
    two.rewrite("t == 2")


def at_the_ceiling(p: GuidedProof) -> None:
    """With t the ceiling of y = 2 eps A, Theorem 6 is near 1 + log(2y); and Theorem 5 is at least 1 + log(eps N/2)."""
    ceiling = p.lemma("y/t + log(2*t) + 1/500 <= 1 + log(x/2)", where=["y > 0", "y <= t", "t <= 13*x/60"])
    ceiling.have("y/t <= 1")
    ceiling.logs("t <= 13*x/60")
    p.let(x="eps*N", y="2*eps*A")
    p.take(t="ceil(y)")
    with p.have("y <= x/6") as spread:
        spread.use(p.lemma("sqrt(n*log(n)) <= n/12", where="n >= 1000"), n="N")
    p.have("y <= A")
    p.axiom("floor", x="-y")
    p.axiom("floor", x="2*A")
    p.use(ceiling)
    p.use(theorem6_from_above(p))
    p.use(theorem5_from_below(p), t="s")


def theorem6_from_above(p: GuidedProof) -> GuidedProof:
    lemma = p.lemma("theorem6(Z = 2) <= 2*eps*A/t + 4*eps/N + log(2*t)")
    several, _ = lemma.cases("t >= 2")
    several.have("log(1 + exp(-eps*Delta_t)) > 0")
    return lemma


def theorem5_from_below(p: GuidedProof) -> GuidedProof:
    lemma = p.lemma("1 + log(eps*N/2) <= theorem5(Z = 2)")
    lemma.use(p.lemma("log(u) <= u - 1", where="u > 0"), u="eps*N/t")
    several, _ = lemma.cases("t >= 2")
    several.use(p.lemma("log(1 + exp(-u)) <= log(2)", where="u >= 0"), u="eps*(ceil(N/t) + 1)")
    return lemma


CLAIMS = [
    Claim(
        "thm6-le-prop4",
        "theorem6 <= prop4_t",
        proof=by_the_indicator,
        also=[Inequality("theorem6 < prop4_t", where="t >= 2", proof=term_by_term, name="strict")],
        define=TYPICAL,
        title="Theorem 6 improves the earlier cover of the typical set, strictly from t = 2 on",
        source="the sentence before Theorem 6",
        note="prop4_t is reconstructed.",
    ),
    Claim(
        "thm6-le-thm5",
        "theorem6 <= theorem5(t = s)",
        exists="t",
        witness={"N": 2, "Z": 2, "eps": 1, "s": 2},
        proof=neither_t_will_do,
        expect="refuted",
        repair="thm6-le-thm5-large-n",
        title="At each one's best t, Theorem 6 improves Theorem 5",
        source="the sentence before Theorem 6",
        note="For each s that Theorem 5 may take, some t of Theorem 6 should do as well.",
    ),
    Claim(
        "thm6-le-thm5-large-n",
        "theorem6(Z = 2) <= theorem5(Z = 2, t = s)",
        where=["N >= 1000", "eps*N >= 20", "eps <= 1/2"],
        exists="t",
        take={"t": "ceil(2*eps*A)"},
        proof=at_the_ceiling,
        define=TYPICAL,
        title="Theorem 6 does improve Theorem 5 for two symbols, N ≥ 1000 and 20/N ≤ ε ≤ 1/2",
        source="the sentence before Theorem 6, repaired",
        note="These conditions are enough; they are not the weakest possible.",
    ),
    Claim(
        "thm6-equivalent-form",
        "theorem6 == eps*Z*A/t - indicator(t >= 2) * log(1 + exp(-eps*Delta_t)) + 2*Z*eps/N"
        " + indicator(t >= 2) * (Z*log(t) - max(log(t/Z), 0))",
        define=TYPICAL,
        title="The two forms of (11) are equal",
        source="the display after Theorem 6",
    ),
]
