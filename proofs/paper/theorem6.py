"""Theorem 6, by another proof than Appendix E's: the counts are blurred by uniform noise, and no cover is needed."""

import re

from hypothesis import strategies as st

from symbounds import Claim, GuidedProof, Property, bound
from symbounds.mechanisms import cover, type_probability

from ..channels import (
    CHANNEL,
    GROUP_PRIVACY,
    INDEPENDENT,
    PRIOR,
    PRIVATE_ALGORITHM,
    TYPES,
    Model,
    about_channels,
    adding,
    channels,
    choosing,
    private_channels,
)
from ..specimens import FEW, SMALL, Comparisons, Specimen, private, with_prior
from .information import MARGINAL_AT_V, below_the_marginal
from .moves import in_turn

SPREAD = "sum(p[s]*sum(p[u]*d[s,u], (u, 1, M)), (s, 1, M))"  # between two independent data sets
# X holds every count but that of the likeliest symbol, z. Y adds to each a digit, in base h, of a uniform j.
DITHER = ("1 <= z <= Z", "P[z] == max(P[a], (a, 1, Z))", "h >= 1", "J == h^k")
_SHIFTED = "floor(j/h^(a - 1 - indicator(a > z)))"
_NOISE = f"n[s,a] + {_SHIFTED} - h*floor({_SHIFTED}/h) - n[u,a]"  # that would take row u to the same Y
_FITS = f"indicator(sum(indicator(a != z)*abs(floor(({_NOISE})/h)), (a, 1, Z)) == 0)"
BLURRED = f"-sum(if(p[s] > 0, p[s]/J*log(sum(p[u]*{_FITS}, (u, 1, M))), 0), (j, 0, J - 1), (s, 1, M))"  # I(X;Y)
GAUSSIAN = "k/2*log(2*pi*e*(N*k/(Z^2*h^2) + 1/12))"
NAMES = {"A": "sqrt(N*log(N))"}
PLAINER = "eps*Z*A/t + 2*Z*eps/N + k*log(t)"  # at most (11)
OVERLAP = "indicator(t >= 2)*log(1 + exp(-eps*(ceil(2*A/t) + 1)))"
SIZES = ("N >= 2", "Z >= 2", "eps > 0", "1 <= t <= 2*A")
LEARNING = (*PRIVATE_ALGORITHM, *INDEPENDENT)


def of_sizes(*sizes: tuple[int, int]) -> st.SearchStrategy[Model]:
    return st.sampled_from(sizes).flatmap(lambda size: private_channels(N=size[0], Z=size[1]))


def dithered(model: Model) -> Model:
    h = model["h"] + (model["Z"] == 2)
    return {"z": 1 + model["P"].index(max(model["P"])), "h": h, "J": h ** (model["Z"] - 1)}


DITHERED = adding(choosing(of_sizes((1, 2), (3, 2), (1, 3)), h=(1, "Z")), dithered)
FROM_TWO_RECORDS = choosing(of_sizes((2, 2), (3, 2), (5, 2), (2, 3)), t=(1, "N"))


def typical_or_not(case: Specimen) -> Comparisons:
    m = case.mechanism
    allowed = [t for t in range(1, m.N + 1) if bound("theorem6").applies(N=m.N, t=t)] if m.N >= 2 else []
    for t in sorted({*allowed[:2], *allowed[-1:]}):
        grid = cover("theorem6", N=m.N, Z=m.Z, t=t, prior=case.prior)
        atypical = 1 - sum(type_probability(dataset, prior=case.prior) for dataset in grid.covered)
        given = {"d": grid.radius, "M": len(grid.representatives), "P": atypical}
        yield m.information(prior=case.prior).lower, "<=", case.formula("eps*d + log(M) + P*eps*N", **given)


def by_jensen(p: GuidedProof) -> None:
    """The marginal is at least exp(-εx) times a row whose mean distance from the others is x."""
    tangent = p.lemma(
        "y*exp(-z)*(1 + z)*q - y*exp(-z)*eps*(q*r) <= q*x", where=["y <= exp(eps*r)*x", "y >= 0", "q >= 0"]
    )
    tangent.use(p.lemma("1 + u <= exp(u)"), u="z - eps*r")
    tangent.have("y*exp(-z)*(1 + z - eps*r) <= y*exp(-z)*exp(z - eps*r)")
    tangent.have("y*exp(-eps*r) <= x")
    tangent.have("y*exp(-z)*(1 + z - eps*r) <= x")
    term = p.lemma("if(x*y > 0, x*y*log(y/m), 0) <= x*z*y", where=["x >= 0", "y >= 0", "y*exp(-z) <= m", "x*y <= m"])
    some, none = term.cases("x*y > 0")
    none.have("x*y == 0")
    some.have("y > 0")
    some.have("m > 0")
    some.logs("y*exp(-z) <= m")
    some.have("x*y*log(y/m) <= x*y*z")
    below_the_marginal(p)
    mean = "sum(p[u]*d[s,u], (u, 1, M))"
    total = f"sum(p[s]*{mean}*c[s,w], (s, 1, M), (w, 1, W))"
    summed = p.have(f"{total} == {SPREAD}")
    summed.swap(total)
    summed.termwise("b", over=(1, "M"))
    each = p.have(f"information <= eps*{total}")
    each.termwise("v", over=(1, "W"))
    each.termwise("b")
    own = mean.replace("[s,", "[b,")
    each.let(z=f"eps*{own}")
    jensen = each.have(f"c[b,v]*exp(-z)*(1 + z)*sum(p[u], (u, 1, M)) - c[b,v]*exp(-z)*eps*{own} <= {MARGINAL_AT_V}")
    jensen.termwise("j")
    jensen.instance(GROUP_PRIVACY, "b", "j", "v")
    jensen.use(tangent, y="c[b,v]", x="c[j,v]", q="p[j]", r="d[b,j]")
    each.use(term, x="p[b]", y="c[b,v]", m=MARGINAL_AT_V)
    p.have(f"eps*{total} == eps*{SPREAD}").rewrite(f"{total} == {SPREAD}")


def scalar(p: GuidedProof, claim: str, *where: str) -> GuidedProof:
    return p.lemma(claim, where=[*SIZES, *where], integers="N, Z, t")


def plainer_is_less(p: GuidedProof) -> GuidedProof:
    """From t = 2 on, the minimum in (11) has log 2 to spare, and the overlap term takes less."""
    lemma = scalar(p, f"{PLAINER} <= theorem6")
    several, one = lemma.cases("t >= 2")
    one.rewrite("t == 1")
    several.have("log(1 + exp(-eps*(ceil(2*A/t) + 1))) <= log(2)")
    several.have("k*log(t) + log(2) <= min(Z*log(t), log(Z*t^k))").cases("Z*log(t) <= log(Z*t^k)")
    return lemma


def by_the_spread(p: GuidedProof, lemma: GuidedProof) -> None:
    for premise in ("group-privacy", "information-by-spread", "type-spread"):
        p.use(premise)
    scaled = p.lemma("I <= eps*y", where=["I <= eps*x", "x <= y", "eps > 0"])
    p.use(scaled, I="information", x=SPREAD, y="sqrt(N*k/2)")
    p.use(lemma)
    in_turn(p, "information", "eps*sqrt(N*k/2)", PLAINER)


def with_one_part(p: GuidedProof) -> None:
    lemma = scalar(p, f"eps*sqrt(N*k/2) <= {PLAINER}", "t == 1")
    lemma.have("k/2 <= Z^2*log(2)")
    lemma.have("Z^2*log(2) <= Z^2*log(N)")
    lemma.have("N*k/2 <= Z^2*(N*log(N))")
    root = p.lemma("sqrt(x) <= Z*sqrt(y)", where=["0 <= x <= Z^2*y", "y >= 0", "Z > 0"])
    lemma.use(root, x="N*k/2", y="N*log(N)")
    lemma.have("eps*sqrt(N*k/2) <= eps*Z*A")
    lemma.rewrite("t == 1")
    by_the_spread(p, lemma)


def with_few_bits(p: GuidedProof) -> None:
    lemma = scalar(p, f"eps*sqrt(N*k/2) <= {PLAINER}", "Z == 2", "k^3 > 3/80*Z^4*log(N)")
    lemma.rewrite("Z == 2")
    lemma.have("log(N) <= 5/3")
    lemma.have("N <= 5.5")
    lemma.use(p.lemma("sqrt(x/2) <= 1 + 4/x", where="2 <= x <= 5.5"), x="N")
    lemma.have("1 <= 2*A/t")
    lemma.have("eps*sqrt(N/2) <= eps*(2*A/t + 4/N)").have("sqrt(N/2) <= 2*A/t + 4/N")
    by_the_spread(p, lemma)


def adding_up(p: GuidedProof) -> GuidedProof:
    return p.lemma("I <= X + z + Y", where=["I <= y + x", "x <= X", "y <= Y", "z >= 0"])


def with_noise(p: GuidedProof) -> None:
    """The noise is as wide as the first term of (11) can pay for."""
    width = "2*Z*A/(k*t)"
    halved = p.lemma("floor(x) >= 1 and x <= 2*floor(x) and floor(x) <= x", where="x >= 1")
    wide = scalar(p, f"{width} >= 1")
    wide.have("k*t <= Z*(2*A)")
    entropy = p.lemma("log(2*pi*e*(v + 1/12)) <= 2*log(t)", where=["t >= 2", "0 <= v <= 3/80*t^2"])
    entropy.have("v + 1/12 <= 7/120*t^2")
    entropy.have("2*pi*e*(v + 1/12) <= t^2").have("2*pi*e*(v + 1/12) <= 2*pi*e*(7/120*t^2)")
    entropy.logs("2*pi*e*(v + 1/12) <= t^2")
    variance = p.lemma(
        "N*q/(Z^2*h^2) <= 3/80*t^2",
        where=["N > 0", "q > 0", "Z > 0", "t > 0", "h > 0", "y > 0", "q^3 <= 3/80*Z^4*y", "Z*sqrt(N*y) <= h*q*t"],
    )
    variance.have("(Z*sqrt(N*y))^2 <= (h*q*t)^2")
    variance.have("Z^2*N*y <= (h*q*t)^2")
    variance.have("N*q^3 <= N*3/80*Z^4*y")
    variance.have("N*q^3 <= 3/80*Z^2*(h*q*t)^2")
    given = ["t >= 2", "h >= 1", f"h <= {width}", f"{width} <= 2*h", "k^3 <= 3/80*Z^4*log(N)"]
    total = scalar(p, f"I <= {PLAINER}", *given, "I <= B + eps*k*h/2", f"B <= {GAUSSIAN}")
    total.have("Z*A <= h*k*t")
    total.use(variance, q="k", y="log(N)")
    total.use(entropy, v="N*k/(Z^2*h^2)")
    scaled = p.lemma("q/2*x <= q*y", where=["x <= 2*y", "q > 0"])
    total.use(scaled, q="k", x=GAUSSIAN.removeprefix("k/2*"), y="log(t)")
    total.have(f"eps*k*h/2 <= eps*k*({width})/2")
    total.have("eps*k*h/2 <= eps*Z*A/t")
    in_turn(total, "B", GAUSSIAN, "k*log(t)")
    total.use(adding_up(p), x="eps*k*h/2", y="B", X="eps*Z*A/t", Y="k*log(t)", z="2*Z*eps/N")
    p.use(wide)
    p.use(halved, x=width)
    h = "floor(2*Z*sqrt(N*log(N))/((Z - 1)*t))"
    noise = {"h": h, "J": f"floor({h}^(Z - 1))"}
    p.attained("max(P[a], (a, 1, Z))", at="z")
    p.use(whole_power(p), x=h, y="k")
    p.use("dither-information", **noise)
    p.use("dither-entropy", **noise)
    p.use(total, I="information", h=h, B=re.sub(r"\b[hJ]\b", lambda name: noise[name[0]], BLURRED))


def whole_power(p: GuidedProof) -> GuidedProof:
    lemma = p.lemma("floor(x^y) == x^y", where=["x >= 1", "y >= 0"], integers="x, y")
    _, step = lemma.induction("y", start=0)
    step.rewrite("x^(m + 1) == x*floor(x^m)")
    return lemma


def with_a_ball(p: GuidedProof) -> None:
    """Here N is at most 16, and so N + 1 is at most ZA."""
    small = scalar(p, "N + 1 <= Z*A", "Z >= 3", "k^3 > 3/80*Z^4*log(N)")
    small.use(p.lemma("(x - 1)^3 <= 27/256*x^4", where="x >= 3"), x="Z")
    small.have("Z^4*log(N) < Z^4*45/16")
    small.use(p.lemma("x < y", where=["q > 0", "q*x < q*y"]), q="Z^4", x="log(N)", y="45/16")
    small.have("N <= 17")
    small.use(p.lemma("x + 1 <= 3*sqrt(x*log(x))", where="2 <= x <= 17"), x="N")
    small.have("3*A <= Z*A")
    radius = p.lemma(
        "0 <= r <= N and r <= x/t and N + 1 <= t*(r + 1)",
        where=["N >= 1", "t >= 1", "N + 1 <= x"],
        integers="N, r",
        exists="r",
    )
    whole, part = radius.cases("N <= x/t")
    whole.take(r="N")
    part.take(r="floor(x/t)")
    part.have("x/t <= floor(x/t) + 1")
    part.have("x <= t*(floor(x/t) + 1)")
    given = ["r >= 0", "r <= Z*A/t", "N + 1 <= t*(r + 1)", "I <= L", "L <= B", "B <= eps*r + k*log((N + 1)/(r + 1))"]
    total = scalar(p, f"I <= {PLAINER}", *given)
    total.logs("N + 1 <= t*(r + 1)")
    total.have("k*log((N + 1)/(r + 1)) <= k*log(t)")
    total.have("eps*r <= eps*Z*A/t")
    total.have("I <= k*log((N + 1)/(r + 1)) + eps*r")
    total.use(adding_up(p), x="eps*r", y="k*log((N + 1)/(r + 1))", X="eps*Z*A/t", Y="k*log(t)", z="2*Z*eps/N")
    p.use(small)
    p.obtain("r", radius, x="Z*A")
    for premise in ("information-le-leakage", "ball", "ball-le-ratio"):
        p.use(premise)
    p.use(total, I="information", L="leakage", B="ball_r")


def by_four_cases(p: GuidedProof) -> None:
    p.use(p.lemma("t <= x", where="t <= floor(x)"), x="2*A")
    p.use("information-le-leakage")
    one, noisy, bits, rest = p.have(f"information <= {PLAINER}").cases("t == 1", "k^3 <= 3/80*Z^4*log(N)", "Z == 2")
    with_one_part(one)
    with_noise(noisy)
    with_few_bits(bits)
    with_a_ball(rest)
    p.use(plainer_is_less(p))
    in_turn(p, "information", PLAINER, "theorem6")


def with_more_to_spare(p: GuidedProof) -> None:
    p.use("theorem6")
    p.use(p.lemma("x <= y + z", where=["x <= y", "z >= 0"]), x="information", y="theorem6", z=OVERLAP)


CLAIMS = [
    about_channels(
        "information-by-spread",
        f"information <= eps*{SPREAD}",
        where=[*CHANNEL, *PRIOR, GROUP_PRIVACY],
        proof=by_jensen,
        models=private_channels(max_types=4),
        title="I(S;W) is at most ε times the mean distance between two independent data sets",
        source="Theorem 6, by another proof",
    ),
    about_channels(
        "type-spread",
        f"{SPREAD} <= sqrt(N*k/2)",
        where=[*TYPES, *INDEPENDENT],
        assumed="it is Cauchy–Schwarz, with the variance of a binomial count",
        models=channels(),
        title="Two independent data sets are at most √(Nk/2) apart on average",
        source="Theorem 6, by another proof",
    ),
    about_channels(
        "dither-information",
        f"information <= {BLURRED} + eps*k*h/2",
        where=[*LEARNING, *DITHER],
        integers=["z", "h", "J"],
        assumed="it is the chain rule, and information-by-spread given each Y",
        models=DITHERED,
        title="I(S;W) ≤ I(X;Y) + εkh/2, where Y is k of the counts, X, each with noise uniform on 0..h−1",
        source="Theorem 6, by another proof",
        note="I(S;W) ≤ I(X;Y) + I(X;W|Y). Given Y, each count lies among h neighbouring values, so two independent "
        "copies of X are at most kh/2 apart on average.",
    ),
    about_channels(
        "dither-entropy",
        f"{BLURRED} <= {GAUSSIAN}",
        where=[*TYPES, *INDEPENDENT, *DITHER],
        integers=["z", "h", "J"],
        assumed="of all laws with a given variance, the Gaussian has the greatest entropy",
        models=DITHERED,
        title="I(X;Y) ≤ (k/2) log(2πe(Nk/(Zh)² + 1/12))",
        source="Theorem 6, by another proof",
        note="I(X;Y) = H(Y) − k log h. Without the likeliest symbol, the counts have a mean variance of at most Nk/Z².",
    ),
    about_channels(
        "theorem6",
        "information <= theorem6",
        where=LEARNING,
        define=NAMES,
        premises=[
            *("group-privacy", "information-by-spread", "type-spread"),
            *("dither-information", "dither-entropy"),
            *("information-le-leakage", "ball", "ball-le-ratio"),
        ],
        proof=by_four_cases,
        models=FROM_TWO_RECORDS,
        main="Theorem 6",
        title="An ε-DP algorithm has I(S;W) at most (11)",
        source="Theorem 6, by another proof",
        note="Appendix E's proof of the overlap term has a gap: see appendix-e-two-cells. This one needs no cover.",
    ),
    Claim(
        "eq23",
        tests=[
            Property(
                "I ≤ εd + log M + P(atypical) εN",
                typical_or_not,
                strategy=with_prior(private(max_types=SMALL)),
                cases=FEW,
            )
        ],
        title="Typical data sets cost εd + log M, and the others εN",
        source="Appendix E, equations (23) and (25), without the overlap",
    ),
    about_channels(
        "theorem6-without-overlap",
        f"information <= theorem6 + {OVERLAP}",
        where=LEARNING,
        define=NAMES,
        premises=["theorem6"],
        proof=with_more_to_spare,
        models=FROM_TWO_RECORDS,
        title="Theorem 6 without its overlap term, which is worth less than log 2",
        source="Appendix E",
        note="This is as much as Appendix E's own argument gives, from eq23 and cover-typical.",
    ),
]
