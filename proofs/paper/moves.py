"""Steps that several proofs about channels share."""

from symbounds import GuidedProof

from ..channels import CHANNEL, divergence


def total_of_mixture(p: GuidedProof, weight: str) -> None:
    """Know that rows, mixed by a formula in u, have the total of their weights."""
    total = f"sum(sum({weight}*c[u,w], (u, 1, M)), (w, 1, W))"
    mixed = p.have(f"{total} == sum({weight}, (u, 1, M))")
    mixed.swap(total)
    mixed.termwise("row")


def leakage_is_defined(p: GuidedProof) -> None:
    p.instance(CHANNEL[3], 1)
    first = p.have("sum(c[1,w], (w, 1, W)) <= exp_leakage")
    first.termwise("out")
    first.one_term("max(c[s,out], (s, 1, M))", at=1)
    p.have("exp_leakage >= 1")


def by_domination(p: GuidedProof, first: str, second: str, ratio: str) -> GuidedProof:
    """Know that KL is at most the log of a positive ``ratio``. Returns the proof that it bounds the ratio at v."""
    below = f"all({first} <= ({ratio})*({second}), (w, 1, W))"
    pointwise = p.have(below)
    pointwise.every("v")
    term = p.lemma("if(x > 0, x*log(x/y), 0) <= log(r)*x", where=["r > 0", "x >= 0", "x <= r*y"])
    positive = p.lemma("if(x > 0, y, 1) > 0", where=["r > 0", "x <= r*y"])
    values = {"x": first.replace("w]", "v]"), "y": second.replace("w]", "v]"), "r": ratio}
    finite = p.have(f"all(if({first} > 0, {second}, 1) > 0, (w, 1, W))")
    finite.every("v")
    finite.use(positive, **values)
    summed = p.have(f"{divergence(first, second)} <= log({ratio})*sum({first}, (w, 1, W))")
    summed.termwise("v", over=(1, "W"))
    summed.use(term, **values)
    return pointwise


def in_turn(p: GuidedProof, low: str, middle: str, high: str) -> None:
    """Join two inequalities that are known. Among many hypotheses, the search is slow to see that this is all."""
    p.use(p.lemma("x <= z", where="x <= y <= z"), x=low, y=middle, z=high)
