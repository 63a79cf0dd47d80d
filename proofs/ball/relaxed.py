"""The ball bounds under approximate and concentrated privacy, which the paper leaves to future work."""

from fractions import Fraction

from symbounds import GuidedProof, exact

from ..channels import ALGORITHM, CHANNEL, INDEPENDENT, Model, about_channels, adding, choosing
from .balls import ball_about
from .bounds import ALL_CHANCES, count_all_chances
from .group_privacy import (
    APPROXIMATE,
    FAR_IN_KL,
    NEAR_IN_KL,
    POSITIVE,
    approximate_channels,
    concentrated,
    concentrated_channels,
    excess,
    known_within,
    moment,
    relative_entropy,
    shown_within,
    within,
)
from .moves import join, scale

SMALLEST_BALL = "binomial(r + k, k)"
SIZES = f"all({ball_about('u', 'r')} >= V, (u, 1, M))"
SLACK = within("r", excess("u", "s", "A"), "D")
TOP_ORDER = f"alpha*sqrt(rho) == max(r*sqrt(rho), sqrt(log({SMALLEST_BALL})))"
COLUMN = "sum(c[s,w], (s, 1, M))"
COLUMN_AT_V = COLUMN.replace("w]", "v]")
TO_UNIFORM = f"sum(c[i,w]*log(c[i,w]/({COLUMN}/M)), (w, 1, W))"


def with_slack(model: Model) -> Model:
    """The least slack and the smallest ball that the model has, at the ratio 3/2."""
    ratio, rows = Fraction(3, 2), model["c"]
    balls = [[row for row, apart in zip(rows, each, strict=True) if apart <= model["r"]] for each in model["d"]]
    pairs = [zip(centre, row, strict=True) for centre, ball in zip(rows, balls, strict=True) for row in ball]
    slack = max(sum(max(x - ratio * y, 0) for x, y in pair) for pair in pairs)
    return {"A": ratio, "V": min(map(len, balls)), "D": slack}


def with_top_order(model: Model) -> Model:
    values = {name: model[name] for name in ("r", "Z", "rho")}
    return {"alpha": exact("max(r*sqrt(rho), sqrt(log(binomial(r + Z - 1, Z - 1))))/sqrt(rho)", **values)}


def by_the_mean_excess(p: GuidedProof) -> None:
    """A row exceeds A/V times the sum of all rows by no more than its mean excess over the rows of its ball."""
    mean = p.lemma(
        "B*max(x - A/V*T, 0) <= R", where=["B >= V", "V > 0", "A >= 0", "T >= 0", "R >= 0", "B*x - A*T <= R"]
    )
    mean.have("A*T/V*V <= A*T/V*B")
    mean.cases("x - A/V*T >= 0")
    over = f"max(c[u,w] - A/V*{COLUMN}, 0)"
    overs = f"sum(sum({over}, (u, 1, M)), (w, 1, W))"
    count_all_chances(p)
    peaks = p.have(f"exp_leakage <= A/V*{ALL_CHANCES} + {overs}")
    peaks.termwise("v")
    peaks.attained("max(c[s,v], (s, 1, M))", at="top")
    peaks.one_term(f"sum({over.replace('w]', 'v]')}, (u, 1, M))", at="top")
    row = p.have(f"{overs} <= M*D")
    row.swap(overs)
    row.termwise("i")
    own = f"sum({over.replace('[u,', '[i,')}, (w, 1, W))"
    row.let(B=ball_about("i", "r"))
    near = f"sum(indicator(d[i,s] <= r)*{excess('i', 's', 'A')}, (s, 1, M))"
    slack = row.have(f"{near} <= D*B")
    slack.termwise("j")
    slack.cases("d[i,j] <= r")
    spread = row.have(f"B*{own} <= {near}")
    spread.swap(near)
    spread.termwise("v", over=(1, "W"))
    spread.let(R="sum(indicator(d[i,s] <= r)*max(c[i,v] - A*c[s,v], 0), (s, 1, M))", T=COLUMN_AT_V)
    spread.have("R >= 0").termwise("j")
    spread.have("T >= 0").termwise("j")
    each = spread.have("c[i,v]*B - A*T <= R")
    each.termwise("j")
    each.have("A*c[j,v] >= 0")
    each.cases("d[i,j] <= r")
    spread.use(mean, x="c[i,v]")
    row.use(p.lemma("x <= D", where=["B > 0", "B*x <= D*B"]), x=own)
    p.have(f"A/V*{ALL_CHANCES} == A/V*M")


def by_counting_rows(p: GuidedProof) -> None:
    p.use("type-count")
    p.use("lemma7")
    p.have("leakage <= log(types)").use(p.lemma("log(x) <= log(y)", where="0 < x <= y"), x="exp_leakage", y="types")


def by_packing(p: GuidedProof, ratio: str, slack: str) -> None:
    """Know the logarithm of what packing-slack gives."""
    p.use("ball-size")
    p.use("packing-slack", A=ratio, D=slack, V=SMALLEST_BALL)
    logs = p.lemma("log(x) <= log(T) + log(y)", where=["x >= 1", "x <= M*y", "M == T", "M >= 1"])
    logs.have("y > 0")
    logs.logs("x <= M*y")
    p.use(logs, x="exp_leakage", T="types", y=f"{ratio}/{SMALLEST_BALL} + {slack}")


def with_the_slack_of_delta(p: GuidedProof) -> None:
    by_counting_rows(p)
    p.have("(exp(eps*r) - 1)/(exp(eps) - 1) >= 0")
    alone, ball = p.cases("r == 0")
    alone.rewrite("r == 0")
    ball.use("group-privacy-approx")
    by_packing(ball, "exp(eps*r)", "delta*(exp(eps*r) - 1)/(exp(eps) - 1)")


def young(p: GuidedProof) -> GuidedProof:
    """x/y lies below the tangent of a power of it, at exp(z)."""
    lemma = p.lemma(
        "max(x - (a - 1)/a*exp(z)*y, 0) <= exp((1 - a)*z)/a*(x^a*y^(1 - a))", where=["x > 0", "y > 0", "a >= 1"]
    )
    bernoulli = p.lemma("a*exp(u) - (a - 1) <= exp(a*u)", where="a >= 1")
    bernoulli.use(p.lemma("1 + x <= exp(x)"), x="(a - 1)*u")
    bernoulli.use(p.lemma("1 + x <= exp(x)"), x="-u")
    bernoulli.have("exp(u)*(1 + (a - 1)*u) <= exp(u)*exp((a - 1)*u)")
    bernoulli.have("(a - 1)*exp(u)*(1 - u) <= (a - 1)*exp(u)*exp(-u)")
    lemma.let(u="log(x) - log(y) - z")
    lemma.use(bernoulli, u="u")
    lemma.have("exp(z)*y/a*(a*exp(u) - (a - 1)) <= exp(z)*y/a*exp(a*u)")
    lemma.cases("x - (a - 1)/a*exp(z)*y >= 0")
    return lemma


def with_the_slack_of_a_moment(p: GuidedProof) -> None:
    """Young's inequality of order α/r, made tight at V exp(-g), gives exp(L) ≤ M exp(-g) for g = (α - r)²ρ."""
    order = p.lemma(
        ["max(0, sqrt(v) - r*sqrt(rho))^2 == (alpha - r)^2*rho", "v == alpha^2*rho"],
        where=["alpha*sqrt(rho) == max(r*sqrt(rho), sqrt(v))", "sqrt(v) > r*sqrt(rho)", "v >= 0", "rho >= 0"],
    )
    order.have("sqrt(v) == alpha*sqrt(rho)")
    order.have("sqrt(v)*sqrt(v) == (alpha*sqrt(rho))*(alpha*sqrt(rho))")
    order.have("max(0, sqrt(v) - r*sqrt(rho)) == (alpha - r)*sqrt(rho)")
    order.parts()[0].rewrite("max(0, sqrt(v) - r*sqrt(rho)) == (alpha - r)*sqrt(rho)")
    slack = p.lemma(
        within("r", excess("u", "s", "(a - 1)/a*exp(z)"), "exp(-g)/a"),
        where=[POSITIVE, "a >= 1", within("r", moment("u", "s", "a"), "exp(F)"), "(1 - a)*z + F == -g"],
        integers="M, W, d, r",
    )
    near = shown_within(slack, "r", f"{excess('i', 'j', '(a - 1)/a*exp(z)')} <= exp(-g)/a")
    known_within(near, within("r", moment("u", "s", "a"), "exp(F)"), "i", "j", f"{moment('i', 'j', 'a')} <= exp(F)")
    term = near.have(f"{excess('i', 'j', '(a - 1)/a*exp(z)')} <= exp((1 - a)*z)/a*{moment('i', 'j', 'a')}")
    term.termwise("v")
    term.use(young(p), x="c[i,v]", y="c[j,v]")
    joined = p.lemma("x <= exp(w)/a", where=["x <= exp(z)/a*y", "y <= exp(F)", "z + F == w", "a >= 1"])
    scale(joined, "exp(z)/a", "y", "exp(F)")
    joined.rewrite("w == z + F")
    near.use(joined, x=excess("i", "j", "(a - 1)/a*exp(z)"), y=moment("i", "j", "a"), z="(1 - a)*z", w="-g")
    total = p.lemma("log((a - 1)/a*exp(log(V) - g)/V + exp(-g)/a) == -g", where=["a >= 1", "V > 0"])
    exponent = p.lemma(
        ["alpha/r >= 1", "(1 - alpha/r)*(v - (alpha - r)^2*rho) + alpha*(alpha - r)*rho == -((alpha - r)^2*rho)"],
        where=["1 <= r <= alpha", "v == alpha^2*rho"],
    )
    exponent.parts()[1].rewrite("v == alpha^2*rho")

    by_counting_rows(p)
    p.let(V=SMALLEST_BALL, g="(alpha - r)^2*rho")
    alone, wide, ball = p.cases("r == 0", "sqrt(log(V)) <= r*sqrt(rho)")
    alone.rewrite("r == 0")
    wide.rewrite("max(0, sqrt(log(V)) - r*sqrt(rho)) == 0")
    ball.have("r >= 1")
    ball.let(a="alpha/r", z="log(V) - g")
    ball.use(order, v="log(V)")
    ball.use(exponent, v="log(V)")
    ball.use("group-privacy-zcdp")
    ball.use(slack, F="alpha*(alpha - r)*rho")
    ball.use(total)
    by_packing(ball, "(a - 1)/a*exp(z)", "exp(-g)/a")
    ball.use(
        p.lemma("x <= T - y", where=["x <= T + z", "z == -g", "y == g"]),
        x="leakage",
        T="log(types)",
        y="max(0, sqrt(log(V)) - r*sqrt(rho))^2",
        z="log((a - 1)/a*exp(z)/V + exp(-g)/a)",
    )


def by_the_mean_divergence(p: GuidedProof) -> None:
    """Equation (7), for the rows of a ball."""
    term = p.lemma(
        "x*log(x/(T/M)) <= x*log(x/y) + (log(M) - log(V) - 1)*x + V*(x*y/T)",
        where=["x > 0", "y > 0", "T > 0", "M > 0", "V > 0"],
    )
    term.use(p.lemma("log(u) <= u - 1", where="u > 0"), u="V*y/T")
    term.have("x*log(V*y/T) <= x*(V*y/T - 1)")

    def share(row: str) -> str:
        return f"sum(c[i,w]*c[{row},w]/{COLUMN}, (w, 1, W))"

    columns = p.have(f"all({COLUMN} > 0, (w, 1, W))")
    columns.every("v")
    columns.termwise("j")
    shares = f"sum({share('u')}, (u, 1, M))"
    whole = p.have(f"{shares} == sum(c[i,w], (w, 1, W))")
    whole.swap(shares)
    whole.termwise("v")
    column = whole.have(f"sum(c[i,v]*c[u,v]/{COLUMN_AT_V}, (u, 1, M)) == c[i,v]/{COLUMN_AT_V}*{COLUMN_AT_V}")
    column.termwise("j")
    p.instance(CHANNEL[3], "i")
    p.let(B="sum(h[s], (s, 1, M))", over=f"{TO_UNIFORM} - D - log(M) + log(V) + 1")
    each = p.have(f"over*B <= V*{shares}")
    each.termwise("j", over=(1, "M"))
    inside, outside = each.cases("h[j] == 1")
    outside.have(f"{share('j')} >= 0").termwise("v")
    outside.rewrite("h[j] == 0")
    tangent = inside.have(
        f"{TO_UNIFORM} <= {relative_entropy('i', 'j')} + (log(M) - log(V) - 1)*sum(c[i,w], (w, 1, W)) + V*{share('j')}"
    )
    tangent.termwise("v")
    tangent.use(term, x="c[i,v]", y="c[j,v]", T=COLUMN_AT_V)
    inside.have(f"{relative_entropy('i', 'j')} <= D")
    inside.rewrite("h[j] == 1")
    inside.rewrite("sum(c[i,w], (w, 1, W)) == 1")
    p.use(p.lemma("x <= 1", where=["x*B <= V*S", "S == 1", "B >= V", "V > 0"]), x="over", S=shares)


def to_the_uniform_mixture(p: GuidedProof) -> None:
    mixture = p.lemma(
        f"{TO_UNIFORM} <= D + log(M) - log(V)",
        where=[
            POSITIVE,
            CHANNEL[3],
            "1 <= i <= M",
            "V > 0",
            "sum(h[s], (s, 1, M)) >= V",
            f"all(if(h[s] == 1, {relative_entropy('i', 's')} - D, abs(h[s])) <= 0, (s, 1, M))",
        ],
        integers="M, W, i",
    )
    by_the_mean_divergence(mixture)
    p.use("type-count")
    p.let(V=SMALLEST_BALL)
    counted = p.lemma("x <= D + log(T) - log(V)", where=["x <= D + log(M) - log(V)", "M == T", "M >= 1", "V > 0"])
    counted.rewrite("T == M")
    alone, ball = p.cases("r == 0")
    alone.one_term("sum(indicator(s == i), (s, 1, M))", at="i")
    itself = alone.have(
        f"all(if(indicator(s == i) == 1, {relative_entropy('i', 's')} - 0, abs(indicator(s == i))) <= 0, (s, 1, M))"
    )
    itself.every("j")
    same, other = itself.cases("j == i")
    other.rewrite("indicator(j == i) == 0")
    same.rewrite("j == i")
    same.have(f"{relative_entropy('i', 'i')} <= 0").termwise("v")
    alone.use(mixture, h="s -> indicator(s == i)", D=0, V=1)
    alone.use(counted, x=TO_UNIFORM, D=0, T="types", V=1)
    alone.have("0 + log(types) - log(1) == radius_zcdp").rewrite("r == 0")
    join(alone, TO_UNIFORM, "0 + log(types) - log(1)", "radius_zcdp")
    ball.use("ball-size")
    ball.instance(SIZES.replace(">= V", f">= {SMALLEST_BALL}"), "i")
    ball.use("group-privacy-kl")
    ball.instance(FAR_IN_KL, "i")
    near = "indicator(d[i,s] <= r)"
    each = ball.have(f"all(if({near} == 1, {relative_entropy('i', 's')} - rho*r^2, abs({near})) <= 0, (s, 1, M))")
    each.every("j")
    each.cases("d[i,j] <= r")
    ball.use(mixture, h=f"s -> {near}", D="rho*r^2")
    ball.use(counted, x=TO_UNIFORM, D="rho*r^2", T="types")


CLAIMS = [
    about_channels(
        "packing-slack",
        "exp_leakage <= M*(A/V + D)",
        where=[*CHANNEL, "A >= 0", "V > 0", SIZES, SLACK],
        integers=["r"],
        proof=by_the_mean_excess,
        models=adding(choosing(approximate_channels(), r=(0, "N")), with_slack),
        title="If each row is within a ratio A and a slack D of V others, exp(L) ≤ M(A/V + D)",
        source="not in the paper",
        note="It holds for any rows and any table d.",
    ),
    about_channels(
        "ball-approx",
        "leakage <= ball_approx",
        where=[*ALGORITHM, APPROXIMATE],
        integers=["r"],
        premises=["type-count", "ball-size", "lemma7", "group-privacy-approx", "packing-slack"],
        proof=with_the_slack_of_delta,
        models=choosing(approximate_channels(), r=(0, "N")),
        main="Ball bound, (ε, δ)",
        title="An (ε, δ)-DP algorithm leaks at most ball_approx, at every radius",
        source="not in the paper, which leaves it to future work",
    ),
    about_channels(
        "ball-zcdp",
        "leakage <= ball_zcdp",
        where=[*ALGORITHM, POSITIVE, "alpha >= r", TOP_ORDER, concentrated("alpha", "r")],
        integers=["r"],
        premises=["type-count", "ball-size", "lemma7", "group-privacy-zcdp", "packing-slack"],
        proof=with_the_slack_of_a_moment,
        models=adding(choosing(concentrated_channels(), r=(0, "N")), with_top_order),
        main="Ball bound, zCDP",
        title="A ρ-zCDP algorithm leaks at most ball_zcdp, at every radius",
        source="not in the paper, which leaves it to future work",
        note="It takes zCDP at r orders, from α down, and none is below 1. For ρ > 0 there is such an α; "
        "an algorithm with ρ = 0 has every ρ > 0, and the bound is continuous.",
    ),
    about_channels(
        "radius-zcdp",
        f"{TO_UNIFORM} <= radius_zcdp",
        where=[*ALGORITHM, POSITIVE, "1 <= i <= M", NEAR_IN_KL, concentrated("r", "(r - 1)")],
        integers=["r", "i"],
        premises=["type-count", "ball-size", "group-privacy-kl"],
        proof=to_the_uniform_mixture,
        models=choosing(concentrated_channels(), r=(0, "N"), i=(1, "M")),
        title="Under ρ-zCDP, every row is within radius_zcdp of the uniform mixture of all rows",
        source="not in the paper, which leaves it to future work",
    ),
    about_channels(
        "per-record-zcdp",
        "information <= per_record_zcdp",
        where=[*ALGORITHM, *INDEPENDENT, POSITIVE, NEAR_IN_KL],
        assumed="it follows from the chain rule, one record at a time",
        models=concentrated_channels(),
        title="For i.i.d. records, ρ-zCDP gives I(S;W) ≤ Nρ",
        source="not in the paper",
    ),
]
