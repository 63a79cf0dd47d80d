"""Claim 2: the number of types by Stirling's bound, and how it compares with Claim 1."""

from symbounds import Claim, GuidedProof

K = {"k": "Z - 1"}


def by_stirling(p: GuidedProof) -> None:
    p.use("eq21", t="N + 1")
    p.logs("binomial(N + k, k) <= (N + Z/2)^k / k!")
    p.axiom("loggamma-0", x="k")
    p.logs()


def worst_at_one_record(p: GuidedProof) -> None:
    """At N = 1 the claim is k + k log(1 + 3/k) - k log 4 < log(2 pi k)/2, and the second term is at most 3."""
    p.logs()
    p.monotone("N", down_to=1)
    three, four, more = p.cases("Z == 3", "Z == 4")
    three.rewrite("Z == 3")
    four.rewrite("Z == 4")
    more.have("k*log(1 + 3/k) <= 3")
    more.have("k*(1 - log(4)) + 3 < log(2*pi*k)/2")


def at_two_symbols(p: GuidedProof) -> None:
    p.rewrite("Z == 2")


CLAIMS = [
    Claim(
        "claim2",
        "types <= claim2",
        proof=by_stirling,
        define=K,
        main="Claim 2",
        title="The number of types, by Stirling's bound",
        source="Claim 2 and Appendix A",
    ),
    Claim(
        "claim2-le-claim1",
        "claim2 <= claim1",
        expect="refuted",
        repair="claim2-le-claim1-z3",
        title="Claim 2 is better than Claim 1",
        source="the paragraph after Claim 2",
        note="At Z = 2 it is worse for every N, by the factor e/√(2π) = 1.0844…",
    ),
    Claim(
        "claim2-le-claim1-z3",
        "claim2 < claim1",
        where="Z >= 3",
        proof=worst_at_one_record,
        define=K,
        title="Claim 2 is strictly better than Claim 1 from three symbols on",
        source="the paragraph after Claim 2, repaired",
    ),
    Claim(
        "claim2-ratio-z2",
        "claim2 == e / sqrt(2*pi) * claim1",
        where="Z == 2",
        proof=at_two_symbols,
        title="With two symbols, Claim 2 is e/√(2π) times Claim 1",
        source="the paragraph after Claim 2, at Z = 2",
    ),
    Claim(
        "claim2-factor",
        "claim2 <= (k + 1) * 2^(-k) * claim1",
        witness={"N": 1, "Z": 3},
        define=K,
        expect="refuted",
        repair="optimal-factor",
        title="Claim 2 gains the factor (k+1)/2^k on Claim 1",
        source="the paragraph after Claim 2",
        note="That factor belongs to the exact count, not to Claim 2.",
    ),
]
