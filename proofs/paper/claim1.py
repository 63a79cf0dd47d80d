"""Claim 1: the usual bound on the number of types, and the best constant that it can take."""

from symbounds import Claim, GuidedProof, Inequality

K = {"k": "Z - 1"}


def by_induction_on_symbols(p: GuidedProof) -> None:
    """One more symbol multiplies the number of types by (N + m)/m, which is at most N + 1."""
    p.logs()
    _, step = p.induction("Z", start=2)
    step.have("log(N + m) - log(m) <= log(N + 1)")


def strictly_from_three_symbols(p: GuidedProof) -> None:
    p.logs()
    base, step = p.induction("Z", start=3)
    base.have("log(N + 2) - log(2) < log(N + 1)")
    step.have("log(N + m) - log(m) <= log(N + 1)")


def at_two_symbols(p: GuidedProof) -> None:
    p.rewrite("Z == 2")


def by_induction_on_records(p: GuidedProof) -> None:
    """One more record multiplies the left by 1 + ku and the right by (1 + u)^k, for u = 1/(m + 1)."""
    bernoulli = p.lemma("log(1 + a*u) <= a*log(1 + u)", where=["a >= 1", "u >= 0"])
    bernoulli.monotone("u", down_to=0)
    p.logs()
    _, step = p.induction("N", start=1)
    step.use(bernoulli, a="k", u="1/(m + 1)")


def at_one_record(p: GuidedProof) -> None:
    p.rewrite("N == 1")


CLAIMS = [
    Claim(
        "claim1",
        "types <= claim1",
        proof=by_induction_on_symbols,
        main="Claim 1",
        title="There are at most (N+1)^(Z-1) types",
        source="Claim 1",
    ),
    Claim(
        "claim1-equality",
        "types == claim1",
        where="Z == 2",
        proof=at_two_symbols,
        also=[Inequality("types < claim1", where="Z >= 3", proof=strictly_from_three_symbols, name="strict")],
        title="Claim 1 is an equality just when Z = 2",
        source="Claim 1",
    ),
    Claim(
        "claim1-le-classical",
        "claim1 < (N + 1)^Z",
        title="Claim 1 improves on the textbook's (N+1)^Z",
        source="Section II-A",
    ),
    Claim(
        "optimal-factor",
        "types <= (k + 1) * 2^(-k) * claim1",
        proof=by_induction_on_records,
        also=[Inequality("types == (k + 1) * 2^(-k) * claim1", where="N == 1", proof=at_one_record, name="equality")],
        define=K,
        title="The best constant in Claim 1 is (k+1)/2^k",
        source="the paragraph after Claim 2",
    ),
]
