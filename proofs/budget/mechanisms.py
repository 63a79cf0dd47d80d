"""What the flashcards say of every private algorithm. Rows at distance 1 are neighbours, whatever that is to mean."""

from fractions import Fraction

from hypothesis import strategies as st

from symbounds import GuidedProof, Property, exact
from symbounds.mechanisms import Mechanism, truncated_geometric
from symbounds.mechanisms.strategies import distributions, private_mechanisms

from ..channels import CHANNEL, NEIGHBOURS, Model, about_channels, private_channels
from ..specimens import FEW

PAIRS = "(u, 1, M), (s, 1, M)"
SECOND = (
    "all(b[s,w,y] >= 0, (y, 1, Y), (w, 1, W), (s, 1, M))",
    f"all(indicator(d[s,u] == 1)*b[s,w,y] <= exp(eps_2)*b[u,w,y], (y, 1, Y), (w, 1, W), {PAIRS})",
)


@st.composite
def with_a_second_release(draw: st.DrawFn) -> Model:
    """It tells, with noise, whether the first symbol occurs."""
    model = draw(private_channels(max_types=3))
    second = truncated_geometric(N=1, eps="log(3)")
    releases = [[second[min(row[0], 1), 1 - min(row[0], 1)]] * model["W"] for row in model["n"]]
    return model | {
        "Y": 2,
        "b": releases,
        "eps_2": exact("log(x)", x=second.exp_eps()),
    }


@st.composite
def with_processing(draw: st.DrawFn) -> Model:
    model, results = draw(private_channels(max_types=4)), draw(st.integers(1, 3))
    return model | {"Y": results, "f": [draw(distributions(results)) for _ in range(model["W"])]}


def a_repeat_doubles_epsilon(mechanism: Mechanism) -> tuple[object, str, object]:
    return mechanism.compose(mechanism).exp_eps(), "==", Fraction(mechanism.exp_eps()) ** 2


def by_multiplying(p: GuidedProof) -> None:
    p.every("i", "j", "v", "z")
    neighbours, _ = p.cases("d[i,j] == 1")
    product = p.lemma("x*y <= X*Y", where=["0 <= x <= X", "0 <= y <= Y"])
    neighbours.use(product, x="c[i,v]", X="exp(eps)*c[j,v]", y="b[i,v,z]", Y="exp(eps_2)*b[j,v,z]")


def by_adding(p: GuidedProof) -> None:
    p.every("i", "j", "z")
    p.termwise("v")


CLAIMS = [
    about_channels(
        "card-composition",
        "all(indicator(d[s,u] == 1)*c[s,w]*b[s,w,y] <= exp(eps + eps_2)*c[u,w]*b[u,w,y], "
        f"(y, 1, Y), (w, 1, W), {PAIRS})",
        where=[*CHANNEL, NEIGHBOURS, *SECOND],
        integers=["Y"],
        proof=by_multiplying,
        models=with_a_second_release(),
        tests=[
            Property(
                "ε of a release made twice == 2ε",
                a_repeat_doubles_epsilon,
                strategy=private_mechanisms(max_types=6),
                cases=FEW,
            ),
        ],
        title="Two releases together cost at most the sum of their ε",
        source="flashcards: composing releases",
        note="b[s,w,y] is the chance that the second gives y. It may depend on the first one's output, w.",
    ),
    about_channels(
        "card-post-processing",
        "all(indicator(d[s,u] == 1)*sum(c[s,w]*f[w,y], (w, 1, W)) <= exp(eps)*sum(c[u,w]*f[w,y], (w, 1, W)), "
        f"(y, 1, Y), {PAIRS})",
        where=[*CHANNEL, NEIGHBOURS, "all(f[w,y] >= 0, (y, 1, Y), (w, 1, W))"],
        integers=["Y"],
        proof=by_adding,
        models=with_processing(),
        title="Post-processing never raises ε",
        source="flashcards: post-processing",
        note="f[w,y] is the chance that the output w is turned into y.",
    ),
]
