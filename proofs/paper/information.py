"""Mutual information and maximal leakage of any algorithm: (5), Lemma 7, and how the two measures relate."""

from collections import Counter
from fractions import Fraction
from itertools import product

from symbounds import Claim, GuidedProof, Inequality, Property
from symbounds.mechanisms import release_type

from ..channels import (
    CHANNEL,
    INTEGERS,
    MARGINAL,
    PRIOR,
    Model,
    about_channels,
    adding,
    channels,
    choosing,
    divergence,
)
from ..specimens import CASES, FEW, SMALL, Comparisons, Specimen, arbitrary, with_prior
from .moves import by_domination, leakage_is_defined, total_of_mixture

PEAK = "max(c[s,w], (s, 1, M))"
PEAKS = f"{PEAK}/sum(max(c[u,y], (u, 1, M)), (y, 1, W))"  # as a distribution
MARGINAL_AT_V = MARGINAL.replace("w]", "v]")
MEAN_DIVERGENCE = "sum(if(p[s]*c[s,w] > 0, p[s]*c[s,w]*log(c[s,w]/Q[w]), 0), (s, 1, M), (w, 1, W))"
CENTRE = (
    "all(Q[w] >= 0, (w, 1, W))",
    "sum(Q[w], (w, 1, W)) == 1",
    "all(if(p[s]*c[s,w] > 0, Q[w], 1) > 0, (s, 1, M), (w, 1, W))",
)


def uniform_mixture(model: Model) -> Model:
    return {"Q": model["mechanism"].mixture(model["n"])}


def ordered_datasets(model: Model) -> Model:
    """Those that the prior can give, each with the row of its type."""
    support = [symbol for symbol, chance in enumerate(model["P"]) if chance]
    counts = (Counter(records) for records in product(support, repeat=model["N"]))
    rows = [1 + model["n"].index(tuple(count[a] for a in range(model["Z"]))) for count in counts]
    return {"X": len(rows), "T": rows}


def only_at_the_marginal(case: Specimen) -> Comparisons:
    m = case.mechanism
    marginal, other = m.marginal(prior=case.prior), m.mixture(m.types)
    yield case.mean_divergence(marginal), "<" if other != marginal else "==", case.mean_divergence(other)


def only_if_disjoint(case: Specimen) -> Comparisons:
    m = case.mechanism
    columns: list[tuple[Fraction, ...]] = list(zip(*(m[dataset] for dataset in m.types), strict=True))
    disjoint = all(sum(chance > 0 for chance in column) <= 1 for column in columns)
    yield sum(map(max, columns)), "==" if disjoint else "<", len(m.types)


def below_type_entropy(case: Specimen) -> Comparisons:
    m = case.mechanism
    for mechanism in (m, release_type(N=m.N, Z=m.Z)):
        yield mechanism.information(prior=case.prior), "<=", case.formula("type_entropy")


def by_the_sum_of_rows(p: GuidedProof) -> None:
    leakage_is_defined(p)
    total = "sum(sum(c[u,w], (u, 1, M)), (w, 1, W))"
    rows = p.have(f"{total} == M")
    rows.swap(total)
    rows.termwise("row")
    peaks = p.have(f"exp_leakage <= {total}")
    peaks.termwise("v")
    peaks.attained("max(c[s,v], (s, 1, M))", at="top")
    peaks.one_term("sum(c[u,v], (u, 1, M))", at="top")


def below_the_marginal(p: GuidedProof) -> None:
    """No joint chance exceeds its marginal, so the information is defined."""
    below = p.have(f"all(p[s]*c[s,w] <= {MARGINAL}, (s, 1, M), (w, 1, W))")
    below.every("v", "b")
    below.one_term(MARGINAL_AT_V, at="b")
    total_of_mixture(p, "p[u]")


def at_one_output(p: GuidedProof, share: str, rest: str) -> GuidedProof:
    """Show that the information at v is at most ``rest``, plus a ``share`` of 1 less the marginal. Returns one term."""
    p.have(f"{MARGINAL_AT_V} >= 0").termwise("b")
    own = f"sum(if(p[s]*c[s,v] > 0, p[s]*c[s,v]*log(c[s,v]/{MARGINAL_AT_V}), 0), (s, 1, M))"
    slope = f"if({MARGINAL_AT_V} > 0, ({share})/{MARGINAL_AT_V}, 0)"
    term = p.have(f"{own} <= {rest} + ({slope} - 1)*{MARGINAL_AT_V}")
    term.termwise("b", over=(1, "M"))
    back = p.lemma("(if(m > 0, q/m, 0) - 1)*m <= q - m", where=["m >= 0", "q >= 0"])
    back.cases("m > 0")
    p.use(back, m=MARGINAL_AT_V, q=share)
    return term


def golden_formula(p: GuidedProof) -> None:
    term = p.lemma(
        "if(x*y > 0, x*y*log(y/m), 0) <= if(x*y > 0, x*y*log(y/q), 0) + (if(m > 0, q/m, 0) - 1)*(x*y)",
        where=["x >= 0", "y >= 0", "x*y <= m", "if(x*y > 0, q, 1) > 0"],
    )
    some, none = term.cases("x*y > 0")
    none.have("x*y == 0")
    for positive in ("m", "q", "y"):
        some.have(f"{positive} > 0")
    some.have("log(q/m) <= q/m - 1")
    some.have("x*y*log(q/m) <= x*y*(q/m - 1)")
    below_the_marginal(p)
    summed = p.have(f"information <= {MEAN_DIVERGENCE} + sum(Q[w], (w, 1, W)) - sum({MARGINAL}, (w, 1, W))")
    summed.termwise("v")
    rest = "sum(if(p[s]*c[s,v] > 0, p[s]*c[s,v]*log(c[s,v]/Q[v]), 0), (s, 1, M))"
    at_one_output(summed, "Q[v]", rest).use(term, x="p[b]", y="c[b,v]", m=MARGINAL_AT_V, q="Q[v]")


def by_the_peaks(p: GuidedProof) -> None:
    """As for (5), with Q in proportion to each output's greatest chance."""
    term = p.lemma(
        "if(x*y > 0, x*y*log(y/m), 0) <= log(r)*(x*y) + (if(m > 0, (q/r)/m, 0) - 1)*(x*y)",
        where=["x >= 0", "y >= 0", "x*y <= m", "y <= q", "r >= 1"],
    )
    some, none = term.cases("x*y > 0")
    none.have("x*y == 0")
    for positive in ("m", "y"):
        some.have(f"{positive} > 0")
    some.have("log(y/r/m) <= y/r/m - 1")
    some.have("y/r/m <= q/r/m")
    some.have("log(y/r/m) <= q/r/m - 1")
    some.have("x*y*log(y/r/m) <= x*y*(q/r/m - 1)")
    leakage_is_defined(p)
    below_the_marginal(p)
    summed = p.have(f"information <= (leakage - 1)*sum({MARGINAL}, (w, 1, W)) + exp_leakage/exp_leakage")
    summed.termwise("v")
    peak = PEAK.replace("w]", "v]")
    summed.one_term(peak, at=1)
    summed.have(f"{peak} >= 0")
    one = at_one_output(summed, f"{peak}/exp_leakage", f"leakage*{MARGINAL_AT_V}")
    one.one_term(peak, at="b")
    one.use(term, x="p[b]", y="c[b,v]", m=MARGINAL_AT_V, q=peak, r="exp_leakage")


def from_the_peaks(p: GuidedProof) -> None:
    leakage_is_defined(p)
    p.instance(CHANNEL[2], "i")
    p.instance(CHANNEL[3], "i")
    by_domination(p, "c[i,w]", PEAKS, "exp_leakage").one_term("max(c[s,v], (s, 1, M))", at="i")


def through_the_type(p: GuidedProof) -> None:
    p.termwise("v")
    p.attained("max(c[T[x],v], (x, 1, X))", at="top")
    p.one_term("max(c[s,v], (s, 1, M))", at="T[top]")


CLAIMS = [
    about_channels(
        "eq5",
        f"information <= {MEAN_DIVERGENCE}",
        where=[*CHANNEL, *PRIOR, *CENTRE],
        proof=golden_formula,
        models=adding(channels(max_types=4), uniform_mixture),
        tests=[
            Property(
                "Only Q = P_W attains it", only_at_the_marginal, strategy=with_prior(arbitrary(max_types=6)), cases=FEW
            )
        ],
        title="The golden formula",
        source="equation (5)",
        note="The right side is E KL(P_S‖Q). At Q = P_W the two sides are the same formula.",
    ),
    about_channels(
        "lemma7",
        "1 <= exp_leakage <= M",
        where=CHANNEL,
        proof=by_the_sum_of_rows,
        models=channels(),
        tests=[
            Property(
                "Only disjoint supports attain it",
                only_if_disjoint,
                strategy=arbitrary(max_types=SMALL),
                examples=[Specimen(release_type(N=3, Z=2))],
                cases=FEW,
            )
        ],
        main="Lemma 7",
        title="The pointwise maximum of M distributions sums to at most M",
        source="Lemma 7 and Appendix F",
        note="It is proved for every finite number of outputs; the paper allows countably many.",
    ),
    about_channels(
        "information-le-leakage",
        "information <= leakage",
        where=[*CHANNEL, *PRIOR],
        proof=by_the_peaks,
        also=[
            Inequality(
                f"{divergence('c[i,w]', PEAKS)} <= leakage",
                where=[*CHANNEL, "1 <= i <= M"],
                integers=[*INTEGERS, "i"],
                proof=from_the_peaks,
                name="radius",
                title="Every row is that near to one Q",
            )
        ],
        models=choosing(channels(max_types=4), i=(1, "M")),
        title="Leakage bounds mutual information, and the divergence to one Q",
        source="the sentences after Definition 4 and after Theorem 8",
        note="To recover (6) from Theorem 8 takes the second half, with Q(w) in proportion to max_s P(w|s).",
    ),
    about_channels(
        "leakage-of-types",
        "sum(max(c[T[x],w], (x, 1, X)), (w, 1, W)) <= exp_leakage",
        where=["M >= 1", "X >= 1", "all(T[x] >= 1, (x, 1, X))", "all(T[x] <= M, (x, 1, X))"],
        integers=["X", "T"],
        proof=through_the_type,
        models=adding(channels(), ordered_datasets),
        title="The leakage from the ordered data sets that can occur is at most that from all types",
        source="Appendix G, and the paragraph after Definition 4",
        note="Data set x has the type T[x]. So a bound on the leakage of c holds for every distribution of records.",
    ),
    Claim(
        "type-entropy",
        tests=[
            Property(
                "I ≤ type_entropy, even if the type is released",
                below_type_entropy,
                strategy=with_prior(arbitrary()),
                examples=[Specimen(release_type(N=60, Z=2)), Specimen(release_type(N=9, Z=3))],
                cases=CASES,
            )
        ],
        title="Any algorithm has I(S;W) ≤ (k/2) log(2πe(Nk/Z² + 1/12))",
        source="not in the paper",
    ),
]
