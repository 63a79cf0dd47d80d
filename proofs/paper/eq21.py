"""Equation (21): the number of cubes that cover a simplex, by the inequality of the means."""

from symbounds import Claim, GuidedProof, Inequality


def by_concavity(p: GuidedProof) -> None:
    """In the step, both logarithms lie below the tangent at their weighted mean, c."""
    tangent = p.lemma("w*log(a) <= w*log(c) + w*(a - c)/c", where=["w > 0", "a > 0", "c > 0"])
    tangent.use(p.lemma("log(u) <= u - 1", where="u > 0"), u="a/c")
    p.logs()
    _, step = p.induction("k", start=1)
    step.let(c="t + m/2")
    step.use(tangent, w="m", a="c - 1/2")
    step.use(tangent, w=1, a="c + m/2")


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
