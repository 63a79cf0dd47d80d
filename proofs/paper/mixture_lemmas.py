"""Lemmas 2 and 3: the divergence of P from a mixture of the rows of c, which have the weights p."""

from fractions import Fraction

from hypothesis import strategies as st

from symbounds import GuidedProof, Inequality
from symbounds.mechanisms.strategies import distributions

from ..channels import (
    CHANNEL,
    INTEGERS,
    MARGINAL,
    PRIOR,
    Model,
    about_channels,
    channels,
    divergence,
    private_channels,
)

TARGET = ("all(P[w] >= 0, (w, 1, W))", "sum(P[w], (w, 1, W)) == 1")
MIXTURE = (*CHANNEL, *PRIOR)
INDEX = ("1 <= i <= M", "p[i] > 0")
# Any such constants will do. The paper's are the largest.
OVERLAPS = (
    "alpha[i] == 1",
    "all(alpha[b] >= 0, (b, 1, M))",
    "all(c[b,w] >= alpha[b]*c[i,w], (w, 1, W), (b, 1, M))",
)
WITHIN_EACH = "all(if(P[w] > 0, c[b,w], 1) > 0, (w, 1, W), (b, 1, M))"
WITHIN_ONE = "all(if(P[w] > 0, c[i,w], 1) > 0, (w, 1, W))"
WITHIN_MIXTURE = f"all(if(P[w] > 0, {MARGINAL}, 1) > 0, (w, 1, W))"
NAMES = {"D": divergence("P[w]", MARGINAL), "C": "sum(p[b]*alpha[b], (b, 1, M))"}
D_I, D_B = divergence("P[w]", "c[i,w]"), divergence("P[w]", "c[b,w]")
NEARNESS = f"sum(p[b]*exp(-{D_B}), (b, 1, M))"


@st.composite
def mixtures(draw: st.DrawFn, source: st.SearchStrategy[Model]) -> Model:
    """A P within the support of row i, and the largest constants."""
    model = draw(source)
    i = draw(st.sampled_from([row for row, weight in enumerate(model["p"]) if weight]))
    base = model["c"][i]
    chances = iter(draw(distributions(sum(map(bool, base)))))
    return model | {
        "i": i + 1,
        "P": [next(chances) if own else Fraction(0) for own in base],
        "alpha": [min(q / own for q, own in zip(row, base, strict=True) if own) for row in model["c"]],
    }


def nearness_is_positive(p: GuidedProof) -> None:
    p.instance(WITHIN_EACH, "i")
    p.have(f"p[i]*exp(-{D_I}) <= {NEARNESS}").one_term(NEARNESS, at="i")
    p.have(f"{NEARNESS} > 0")


def by_tangents(p: GuidedProof) -> None:
    """exp(D - D_b) is at most the mean under P of Q_b/Q, by Jensen; and these ratios mix to 1."""
    term = p.lemma(
        "exp(z)*(1 - z)*x + exp(z)*if(x > 0, x*log(x/m), 0) - exp(z)*if(x > 0, x*log(x/y), 0) <= if(x > 0, x/m, 0)*y",
        where=["x >= 0", "if(x > 0, m, 1) > 0", "if(x > 0, y, 1) > 0"],
    )
    some, none = term.cases("x > 0")
    none.have("x == 0")
    some.have("m > 0")
    some.have("y > 0")
    some.use(p.lemma("log(u) <= u - 1", where="u > 0"), u="y/m/exp(z)")
    some.have("x*exp(z)*log(y/m/exp(z)) <= x*exp(z)*(y/m/exp(z) - 1)")
    ratio = f"if(P[w] > 0, P[w]/{MARGINAL}, 0)"
    means = f"sum(p[b]*sum({ratio}*c[b,w], (w, 1, W)), (b, 1, M))"
    nearness_is_positive(p)
    mixed = p.have(f"{means} == sum(P[w], (w, 1, W))")
    mixed.swap(means)
    mixed.termwise("v", over=(1, "W"))
    mixed.cases("P[v] > 0")
    each = p.have(f"exp(D)*{NEARNESS} <= {means}")
    each.termwise("j", over=(1, "M"))
    own = divergence("P[w]", "c[j,w]")
    each.let(z=f"D - {own}")
    mean = f"sum({ratio}*c[j,w], (w, 1, W))"
    jensen = each.have(f"exp(z)*(1 - z)*sum(P[w], (w, 1, W)) + exp(z)*D - exp(z)*{own} <= {mean}")
    jensen.termwise("v", over=(1, "W"))
    jensen.use(term, x="P[v]", y="c[j,v]", m=MARGINAL.replace("w]", "v]"))
    each.have(f"exp(z) <= {mean}")
    each.have(f"p[j]*exp(z) <= p[j]*{mean}")
    p.have(f"exp(D)*{NEARNESS} <= 1")
    p.logs(f"exp(D)*{NEARNESS} <= 1")


def by_one_term(p: GuidedProof) -> None:
    nearness_is_positive(p)
    p.logs(f"p[i]*exp(-{D_I}) <= {NEARNESS}")


def weight_is_positive(p: GuidedProof) -> None:
    p.have("C >= p[i]").one_term("C", at="i")
    p.have("C > 0")


def by_the_overlaps(p: GuidedProof) -> None:
    weight_is_positive(p)
    p.every("v")
    p.suffices(f"{MARGINAL.replace('w]', 'v]')} >= c[i,v]*C")
    p.termwise("j")


def compare_to_row(p: GuidedProof, other: str, share: str) -> None:
    """Know that P is nearer to a formula in w that is at least a ``share`` of row i, less the share's logarithm."""
    term = p.lemma(
        "if(x > 0, x*log(x/m), 0) <= if(x > 0, x*log(x/y), 0) - log(r)*x",
        where=["x >= 0", "if(x > 0, y, 1) > 0", "r > 0", "m >= r*y"],
    )
    some, none = term.cases("x > 0")
    none.have("x == 0")
    some.have("y > 0")
    some.have("m > 0")
    some.logs("m >= r*y")
    some.have("x*log(m) >= x*log(r*y)")
    summed = p.have(f"{divergence('P[w]', other)} <= {D_I} - log({share})*sum(P[w], (w, 1, W))")
    summed.termwise("v", over=(1, "W"))
    summed.use(term, x="P[v]", y="c[i,v]", m=other.replace("w]", "v]"), r=share)


def by_domination(p: GuidedProof) -> None:
    p.use("mixture-dominates")
    p.have("C > 0")
    p.have(WITHIN_MIXTURE).every("v")
    compare_to_row(p, MARGINAL, "C")


def row_by_row(p: GuidedProof) -> None:
    weight_is_positive(p)
    p.instance(WITHIN_EACH, "i")
    each = p.have(f"exp(-{D_I})*C <= {NEARNESS}")
    each.termwise("j", over=(1, "M"))
    own = divergence("P[w]", "c[j,w]")
    overlapping, apart = each.have(f"exp(-{D_I})*alpha[j] <= exp(-{own})").cases("alpha[j] > 0")
    apart.have("alpha[j] == 0")
    compare_to_row(overlapping, "c[j,w]", "alpha[j]")
    overlapping.logs()
    p.have(f"{NEARNESS} > 0")
    p.logs(f"exp(-{D_I})*C <= {NEARNESS}")


CLAIMS = [
    about_channels(
        "lemma2",
        f"D <= -log({NEARNESS})",
        where=[*MIXTURE, *INDEX, *TARGET, WITHIN_EACH, WITHIN_MIXTURE],
        integers=["i"],
        define=NAMES,
        proof=by_tangents,
        also=[
            Inequality(
                f"-log({NEARNESS}) <= {D_I} - log(p[i])",
                where=[*MIXTURE, *INDEX, WITHIN_EACH],
                integers=[*INTEGERS, "i"],
                proof=by_one_term,
                name="eq8",
                title="(7) is at most (8), at every index with a weight",
            )
        ],
        models=mixtures(private_channels(max_types=4)),
        main="Lemma 2",
        title="The divergence to a mixture is at most (7), and that at most (8)",
        source="Lemma 2",
        note="Row i is any one that has a weight.",
    ),
    about_channels(
        "eq7-le-lemma3",
        f"-log({NEARNESS}) <= {D_I} - log(C)",
        where=[*MIXTURE, *INDEX, *TARGET, *OVERLAPS, WITHIN_EACH],
        integers=["i"],
        define=NAMES,
        proof=row_by_row,
        models=mixtures(private_channels(max_types=4)),
        title="(7) is at most Lemma 3, at every index",
        source="the sentence before Lemma 3, repaired",
        note="They are equal if the components are. Lemma 3's merit is that privacy bounds its constants.",
    ),
    about_channels(
        "mixture-dominates",
        ["C >= p[i]", f"all({MARGINAL} >= C*c[i,w], (w, 1, W))"],
        where=[*MIXTURE, *INDEX, *OVERLAPS],
        integers=["i"],
        define=NAMES,
        proof=by_the_overlaps,
        models=mixtures(channels(max_types=4)),
        title="A mixture is at least Σ ω_b α_b times any one component",
        source="Appendix B",
    ),
    about_channels(
        "lemma3",
        f"D <= {D_I} - log(C)",
        where=[*MIXTURE, *INDEX, *TARGET, *OVERLAPS, WITHIN_ONE],
        integers=["i"],
        define=NAMES,
        proof=by_domination,
        models=mixtures(channels(max_types=4)),
        main="Lemma 3",
        title="The divergence to a mixture, by one component and its overlaps",
        source="Lemma 3 and Appendix B",
    ),
]
