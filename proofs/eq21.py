"""Equation (21): the number of cubes that cover a simplex, by the inequality of the means."""

from symbounds import Claim, GuidedProof, Inequality


def by_concavity(p: GuidedProof) -> None:
    """In the step, both logarithms lie below the tangent at their weighted mean, c."""
    tangent = p.lemma("log(a) <= log(c) + (a - c)/c", where=["a > 0", "c > 0"])
    tangent.use(tangent.lemma("log(u) <= u - 1", where="u > 0"), u="a/c")
    p.logs()
    _, step = p.induction("k", start=1)
    step.let(c="t + m/2")
    with step.have("m*log(c - 1/2) + log(c + m/2) <= (m + 1)*log(c)") as concavity:
        concavity.use(tangent, a="c - 1/2")
        concavity.use(tangent, a="c + m/2")
        concavity.chain(
            "m*log(c - 1/2) + log(c + m/2)",
            "<= m*(log(c) - 1/(2*c)) + log(c + m/2)",
            "<= (m + 1)*log(c)",
        )


CLAIMS = [
    Claim(
        "eq21",
        "binomial(t + k - 1, k) <= (t + (k - 1)/2)^k / k!",
        where=["t >= 1", "k >= 1"],
        integers="k",
        proof=by_concavity,
        also=[
            Inequality(
                "binomial(t + k - 1, k) == 1/k! * (t + k - 1)! / (t - 1)!",
                where=["t >= 1", "k >= 1"],
                integers="k",
                name="count",
                title="The left side is the paper's S_k(t)",
            )
        ],
        title="The number of cubes that cover the simplex",
        source="Appendix D, equation (21)",
        note="It holds for every real t ≥ 1.",
    ),
]
