"""The expected generalization error for a bounded loss, by the total variation between the outputs on neighbours."""

import math
from fractions import Fraction
from statistics import NormalDist

from hypothesis import strategies as st

from symbounds import GuidedProof
from symbounds.mechanisms.strategies import losses

from ..channels import ALGORITHM, CHANNEL, INDEPENDENT, TYPES, Model, about_channels, adding, private_channels
from .group_privacy import (
    APPROXIMATE,
    FEW_TYPES,
    approximate_channels,
    excess,
    known_within,
    least_delta,
    shown_within,
    within,
)

# Output w has the loss f[w,a] on a record of symbol a.
BOUNDED = ("all(f[w,a] >= A, (w, 1, W), (a, 1, Z))", "all(f[w,a] <= B, (w, 1, W), (a, 1, Z))")
# μ-GDP is (ε, δ)-DP along a curve, and this is its point at ε = 0.
GAUSSIAN = within("1", excess("u", "s", "1"), "2*Phi(mu/2) - 1")


def mean_loss(row: str, symbol: str) -> str:
    return f"sum(c[{row},w]*f[w,{symbol}], (w, 1, W))"


def gap(mean: str) -> str:
    """The population loss less the empirical one, if the mean loss on symbol a is this formula on row s."""
    return f"sum(p[s]*(P[a] - n[s,a]/N)*{mean}, (a, 1, Z), (s, 1, M))"


def stable(difference: str, most: str) -> str:
    return f"all({within('1', difference, most)}, (a, 1, Z))"


GEN = gap(mean_loss("s", "a"))
CHANGE = f"{mean_loss('u', 'a')} - {mean_loss('s', 'a')}"


@st.composite
def with_loss(draw: st.DrawFn, models: st.SearchStrategy[Model]) -> Model:
    """With a loss in [0, 1], its means on each row, and the most that they change between neighbours."""
    model = draw(models)
    loss = draw(losses(model["mechanism"]))
    columns, rows = list(zip(*loss, strict=True)), range(model["M"])
    means = [[sum(x * y for x, y in zip(row, column, strict=True)) for column in columns] for row in model["c"]]
    pairs = [zip(means[u], means[s], strict=True) for u in rows for s in rows if model["d"][u][s] == 1]
    return model | {"f": loss, "A": 0, "B": 1, "g": means, "D": max(x - y for pair in pairs for x, y in pair)}


def with_mu(model: Model) -> Model:
    """The least μ that the total variation allows, rounded up."""
    mu = 2 * NormalDist().inv_cdf(float(1 + least_delta(model, Fraction(1))) / 2)
    return {"mu": Fraction(math.ceil(1000 * mu) + 1, 1000)}


def by_both_excesses(p: GuidedProof) -> None:
    """The loss, and what it lacks of B, are each a test between the two rows."""
    term = p.lemma(
        "(R + 1)*(x*f - y*f) <= (B - A)*max(x - R*y, 0) + (B - A)*max(y - R*x, 0) + (A + R*B)*x - (R*A + B)*y",
        where="A <= f <= B",
    )
    test = p.lemma("t*x <= T*max(x, 0)", where="0 <= t <= T")
    test.cases("x >= 0")
    term.use(test, t="f - A", T="B - A", x="x - R*y")
    term.use(test, t="B - f", T="B - A", x="y - R*x")
    total = p.lemma(
        "x <= (B - A)*(R - 1 + 2*delta)/(R + 1)",
        where=[
            "(R + 1)*x <= (B - A)*y + (B - A)*z + (A + R*B)*1 - (R*A + B)*1",
            *("y <= delta", "z <= delta", "A < B", "R >= 1"),
        ],
    )
    total.have("(B - A)*(y + z) <= (B - A)*2*delta")
    near = within("1", excess("u", "s", "R"), "delta")
    p.use("distance")
    p.every("b")
    change = f"{mean_loss('i', 'b')} - {mean_loss('j', 'b')}"
    pair = shown_within(p, "1", f"{change} <= (B - A)*(R - 1 + 2*delta)/(R + 1)")
    there, back = excess("i", "j", "R"), excess("j", "i", "R")
    known_within(pair, near, "i", "j", f"{there} <= delta")
    pair.instance("all(d[s,u] == d[u,s], (u, 1, M), (s, 1, M))", "i", "j")
    pair.have("d[j,i] <= 1")
    known_within(pair, near, "j", "i", f"{back} <= delta")
    first, second = (f"sum(c[{row},w], (w, 1, W))" for row in "ij")
    added = pair.have(
        f"(R + 1)*({change}) <= (B - A)*{there} + (B - A)*{back} + (A + R*B)*{first} - (R*A + B)*{second}"
    )
    added.termwise("v")
    added.use(term, x="c[i,v]", y="c[j,v]", f="f[v,b]")
    pair.rewrite(f"{first} == 1")
    pair.rewrite(f"{second} == 1")
    pair.use(total, x=change, y=there, z=back)


def by_stability(p: GuidedProof, ratio: str, slack: str) -> None:
    p.use("loss-stable", R=ratio, delta=slack)
    p.use("replace-one", g=f"s, a -> {mean_loss('s', 'a')}", D=f"(B - A)*({ratio} - 1 + 2*({slack}))/({ratio} + 1)")


CLAIMS = [
    about_channels(
        "replace-one",
        f"abs({gap('g[s,a]')}) <= D",
        where=[*TYPES, *INDEPENDENT, stable("g[u,a] - g[s,a]", "D")],
        assumed="it is a fact of counting",
        models=with_loss(approximate_channels()),
        title="A mean loss that changes by at most D between neighbours has |E gen| ≤ D",
        source="not in the paper",
        note="Swap a random one of the i.i.d. records with a fresh one: the data set moves to a neighbour, "
        "and keeps its law.",
    ),
    about_channels(
        "loss-stable",
        stable(CHANGE, "(B - A)*(R - 1 + 2*delta)/(R + 1)"),
        where=[*TYPES, CHANNEL[3], "A < B", *BOUNDED, "R >= 1", within("1", excess("u", "s", "R"), "delta")],
        premises=["distance"],
        proof=by_both_excesses,
        models=adding(
            with_loss(approximate_channels()), lambda model: {"R": 2, "delta": least_delta(model, Fraction(2))}
        ),
        title="Within a ratio R and a slack δ, a loss in [A, B] changes by at most (B − A)(R − 1 + 2δ)/(R + 1)",
        source="not in the paper",
    ),
    about_channels(
        "gen-bounded-approx",
        f"abs({GEN}) <= gen_bounded_approx(a = A, b = B)",
        where=[*ALGORITHM, *INDEPENDENT, *BOUNDED, APPROXIMATE],
        premises=["replace-one", "loss-stable"],
        proof=lambda p: by_stability(p, "exp(eps)", "delta"),
        models=with_loss(approximate_channels()),
        title="For a loss in [A, B], (ε, δ)-DP alone bounds |E gen|",
        source="not in the paper",
    ),
    about_channels(
        "gen-bounded-gdp",
        f"abs({GEN}) <= gen_bounded_gdp(a = A, b = B)",
        where=[*ALGORITHM, *INDEPENDENT, *BOUNDED, GAUSSIAN],
        premises=["replace-one", "loss-stable"],
        proof=lambda p: by_stability(p, "1", "2*Phi(mu/2) - 1"),
        models=with_loss(adding(private_channels(max_types=FEW_TYPES), with_mu)),
        title="For a loss in [A, B], μ-GDP alone bounds |E gen|",
        source="not in the paper",
    ),
]
