"""Theorem 8, and the form that it takes with Claim 2."""

from symbounds import Claim, GuidedProof


def by_taking_logs(p: GuidedProof) -> None:
    p.use("claim2-le-claim1-z3")
    p.logs("claim2 < claim1")


CLAIMS = [
    Claim(
        "thm8-claim2-form",
        "theorem8_claim2 == log(claim2)",
        title="The two forms of Theorem 8 with Claim 2 are equal",
        source="Section IV-A",
    ),
    Claim(
        "thm8-claim2-tail",
        "2 * exp(theorem8_claim2 - N*eta^2 / (2*sigma^2))"
        " == 2/sqrt(2*pi*k) * (e/k * (N + (k + 1)/2))^k * exp(-N*eta^2 / (2*sigma^2))",
        where=["eta > 0", "sigma > 0"],
        define={"k": "Z - 1"},
        title="The explicit tail bound is (3) at that leakage",
        source="Section IV-A, the last display",
    ),
    Claim(
        "thm8-claim2-le-thm8",
        "theorem8_claim2 <= theorem8",
        expect="refuted",
        repair="thm8-claim2-le-thm8-z3",
        title="Claim 2 strengthens Theorem 8",
        source="Section IV-A",
        note="It weakens it at Z = 2.",
    ),
    Claim(
        "thm8-claim2-le-thm8-z3",
        "theorem8_claim2 <= theorem8",
        where="Z >= 3",
        proof=by_taking_logs,
        title="From three symbols on, Claim 2 strengthens Theorem 8",
        source="Section IV-A, repaired",
    ),
    Claim(
        "thm8-recovers-prop1",
        "theorem8 == prop1",
        title="Theorem 8 has the right side of (6)",
        source="the sentence after Theorem 8",
    ),
]
