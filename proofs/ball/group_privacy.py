"""Approximate and concentrated privacy for a channel, and what each says of rows that are far apart.

A statement can't speak of every real order, so zCDP is assumed only at the few orders that a proof needs. Under zCDP
all rows have the same possible outputs, and the others are left out.
"""

import math
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from symbounds import GuidedProof, exact

from ..channels import ALGORITHM, TYPES, Model, about_channels, adding, channels, choosing, private_channels
from ..paper.counting import ONE_STEP, PATHS
from .moves import scale

FEW_TYPES = 4  # in a model whose sums have powers or logarithms


def excess(first: str, second: str, ratio: str) -> str:
    """The most by which an event's chance on one row exceeds a multiple of its chance on another."""
    return f"sum(max(c[{first},w] - ({ratio})*c[{second},w], 0), (w, 1, W))"


def moment(first: str, second: str, order: str) -> str:
    """exp((a − 1) D), for the Rényi divergence D of order a between two rows."""
    return f"sum(c[{first},w]^({order})*c[{second},w]^(1 - ({order})), (w, 1, W))"


def relative_entropy(first: str, second: str) -> str:
    return f"sum(c[{first},w]*log(c[{first},w]/c[{second},w]), (w, 1, W))"


def within(radius: str, quantity: str, most: str) -> str:
    """That a formula in the rows u and s is at most so much, wherever they are that near."""
    return f"all(if(d[u,s] <= {radius}, {quantity} - ({most}), 0) <= 0, (s, 1, M), (u, 1, M))"


def approximate_at(r: str) -> str:
    return within(r, excess("u", "s", f"exp(eps*({r}))"), f"delta*(exp(eps*({r})) - 1)/(exp(eps) - 1)")


def concentrated_at(r: str, top: str = "alpha") -> str:
    """The divergence of order a = top/r is at most aρr²."""
    return within(r, moment("u", "s", f"{top}/({r})"), f"exp({top}*({top} - ({r}))*rho)")


def concentrated(top: str, count: str) -> str:
    """Between neighbours the divergence of order a is at most aρ, for so many orders from the top one down."""
    order = f"({top} - o)"
    return f"all({within('1', moment('u', 's', order), f'exp({order}*({order} - 1)*rho)')}, (o, 0, {count} - 1))"


APPROXIMATE = within("1", excess("u", "s", "exp(eps)"), "delta")
POSITIVE = "all(c[s,w] > 0, (w, 1, W), (s, 1, M))"
NEAR_IN_KL = within("1", relative_entropy("u", "s"), "rho")
FAR_IN_KL = within("r", relative_entropy("u", "s"), "rho*r^2")


def neighbouring_rows(model: Model) -> list[list[tuple[Fraction, Fraction]]]:
    """For each ordered pair of neighbours, the two chances of each output."""
    pairs = product(enumerate(model["c"]), repeat=2)
    return [list(zip(first, second, strict=True)) for (u, first), (s, second) in pairs if model["d"][u][s] == 1]


def least_delta(model: Model, ratio: Fraction) -> Fraction:
    return Fraction(max(sum(max(x - ratio * y, Fraction(0)) for x, y in pair) for pair in neighbouring_rows(model)))


@st.composite
def approximate_channels(draw: st.DrawFn) -> Model:
    """Any mechanism, with some ε and the least δ that goes with it."""
    model = draw(channels(max_types=FEW_TYPES) | private_channels(max_types=FEW_TYPES))
    ratio = 1 + Fraction(1, draw(st.integers(1, 20)))
    return model | {"eps": exact("log(x)", x=ratio), "delta": least_delta(model, ratio)}


def _with_rho(model: Model) -> Model:
    """ε-DP gives ρ = ε tanh(ε/2), which is rounded up."""
    eps = math.log(model["mechanism"].exp_eps())
    rows = [[chance for chance in row if chance] for row in model["c"]]
    return {"c": rows, "W": len(rows[0]), "rho": Fraction(math.ceil(1000 * eps * math.tanh(eps / 2)) + 1, 1000)}


def concentrated_channels() -> st.SearchStrategy[Model]:
    return adding(private_channels(max_types=FEW_TYPES), _with_rho)


def known_within(p: GuidedProof, fact: str, first: str, second: str, bound: str) -> None:
    """Know the bound that a ``within`` gives, for two rows that are known to be that near."""
    p.instance(fact, first, second)
    p.have(bound)


def mean_of_ones(p: GuidedProof, factor: str, total: str, exponent: str) -> None:
    """Know that a total of at most exp(exponent), times exp(-exponent) and a factor, is at most that factor."""
    lemma = p.lemma("t*exp(-z)*x <= t", where=["t >= 0", "x <= exp(z)"])
    scale(lemma, "t*exp(-z)", "x", "exp(z)")
    p.use(lemma, t=factor, x=total, z=exponent)


def shown_within(p: GuidedProof, radius: str, bound: str) -> GuidedProof:
    """Returns the proof of a ``within``, as a bound for rows i and j that are that near."""
    p.every("i", "j")
    near, _ = p.cases(f"d[i,j] <= {radius}")
    near.suffices(bound)
    return near


def one_step_nearer(p: GuidedProof) -> None:
    p.use("distance")
    p.instance(PATHS, "i", "j")
    p.attained(f"max({ONE_STEP.replace('[s,', '[i,').replace(',u]', ',j]')}, (v, 1, M))", at="next")
    read = p.lemma(
        ["x <= 1", "y <= r"],
        where=["indicator(x == min(z, 1))*indicator(y == z - x) == 1", "z <= r + 1", "r >= 0"],
    )
    read.have("x == min(z, 1)").cases("x == min(z, 1)")
    read.have("y == z - x").cases("y == z - x")
    p.use(read, x="d[i,next]", y="d[next,j]", z="d[i,j]")
    p.take(l="next")


def by_adding_excesses(p: GuidedProof) -> None:
    term = p.lemma("max(x - a*b*z, 0) <= max(x - a*y, 0) + a*max(y - b*z, 0)", where="a >= 0")
    term.have("a*(y - b*z) <= a*max(y - b*z, 0)")
    term.have("0 <= a*max(y - b*z, 0)")
    base, step = p.induction("r", start=1)
    first = shown_within(base, "1", f"{excess('i', 'j', 'exp(eps*1)')} <= delta")
    known_within(first, APPROXIMATE, "i", "j", f"{excess('i', 'j', 'exp(eps)')} <= delta")
    first.have(f"{excess('i', 'j', 'exp(eps*1)')} <= {excess('i', 'j', 'exp(eps)')}").termwise("v")
    whole, one, rest = (
        excess("i", "j", "exp(eps*(m + 1))"),
        excess("i", "l", "exp(eps)"),
        excess("l", "j", "exp(eps*m)"),
    )
    added_up = "delta*(exp(eps*(m + 1)) - 1)/(exp(eps) - 1)"
    step.let(D="delta*(exp(eps*m) - 1)/(exp(eps) - 1)")
    far = shown_within(step, "m + 1", f"{whole} <= {added_up}")
    far.obtain("l", "ball-step", r="m")
    known_within(far, APPROXIMATE, "i", "l", f"{one} <= delta")
    known_within(far, approximate_at("m"), "l", "j", f"{rest} <= D")
    added = far.have(f"{whole} <= {one} + exp(eps)*{rest}")
    added.termwise("v")
    added.use(term, x="c[i,v]", y="c[l,v]", z="c[j,v]", a="exp(eps)", b="exp(eps*m)")
    total = p.lemma("x <= F", where=["x <= y + a*z", "y <= delta", "z <= D", "a >= 0", "F == delta + a*D"])
    far.use(total, x=whole, y=one, z=rest, a="exp(eps)", F=added_up)


def holder(p: GuidedProof) -> GuidedProof:
    """The moment between rows i and j, from those of other orders through row l."""
    convex = p.lemma("exp(t*x + (1 - t)*y) <= t*exp(x) + (1 - t)*exp(y)", where="0 <= t <= 1")
    tangent = p.lemma("t*exp(z)*(1 + x - z) <= t*exp(x)", where="t >= 0")
    tangent.use(p.lemma("1 + x <= exp(x)"), x="x - z")
    tangent.have("t*exp(z)*(1 + x - z) <= t*exp(z)*exp(x - z)")
    convex.use(tangent, z="t*x + (1 - t)*y")
    convex.use(tangent, z="t*x + (1 - t)*y", t="1 - t", x="y")
    weights = ["0 <= t <= 1", "t*f == a", "(1 - t)*(1 - g) == 1 - a", "t*F + (1 - t)*G == A"]
    term = p.lemma(
        "exp(-A)*(x^a*z^(1 - a)) <= t*exp(-F)*(x^f*y^(1 - f)) + (1 - t)*exp(-G)*(y^g*z^(1 - g))",
        where=["x > 0", "y > 0", "z > 0", *weights],
    )
    term.let(U="f*log(x) + (1 - f)*log(y) - F", V="g*log(y) + (1 - g)*log(z) - G")
    term.use(convex, x="U", y="V")
    same = term.have("a*log(x) + (1 - a)*log(z) - A == t*U + (1 - t)*V")
    same.have("(t*f - a)*(log(x) - log(y)) == 0")
    same.have("((1 - t)*(1 - g) - (1 - a))*(log(z) - log(y)) == 0")
    term.have("exp(a*log(x) + (1 - a)*log(z) - A) <= exp(t*U + (1 - t)*V)")
    whole, one, rest = (f"sum({x}[w]^{a}*{y}[w]^(1 - {a}), (w, 1, W))" for x, y, a in ("xza", "xyf", "yzg"))
    signs = [f"all({row}[w] > 0, (w, 1, W))" for row in "xyz"]
    lemma = p.lemma(
        f"{whole} <= exp(A)", where=[*signs, *weights, f"{one} <= exp(F)", f"{rest} <= exp(G)"], integers="W"
    )
    mixed = lemma.have(f"exp(-A)*{whole} <= t*exp(-F)*{one} + (1 - t)*exp(-G)*{rest}")
    mixed.termwise("v")
    mixed.use(term, x="x[v]", y="y[v]", z="z[v]")
    mean_of_ones(lemma, "t", one, "F")
    mean_of_ones(lemma, "1 - t", rest, "G")
    lemma.have(f"exp(-A)*{whole} <= 1")
    return lemma


def at_order(p: GuidedProof, o: str, first: str, second: str) -> None:
    order = f"(alpha - {o})"
    p.instance(concentrated("alpha", "r"), o, first, second)
    p.have(f"{moment(first, second, order)} <= exp({order}*({order} - 1)*rho)")


def by_holder(p: GuidedProof) -> None:
    through = holder(p)
    base, step = p.induction("r", start=1)
    first = shown_within(base, "1", f"{moment('i', 'j', 'alpha/1')} <= exp(alpha*(alpha - 1)*rho)")
    at_order(first, "0", "i", "j")
    first.have(f"{moment('i', 'j', 'alpha/1')} <= {moment('i', 'j', 'alpha - 0')}").termwise("v")
    step.let(A="alpha*(alpha - (m + 1))*rho", G="alpha*(alpha - m)*rho", t="alpha/((m + 1)*(alpha - m))")
    share = p.lemma(["a - m > 0", "0 <= a/((m + 1)*(a - m)) <= 1"], where=["m >= 1", "m + 1 <= r", "r <= a"])
    step.use(share, a="alpha")
    far = shown_within(step, "m + 1", f"{moment('i', 'j', 'alpha/(m + 1)')} <= exp(A)")
    far.obtain("l", "ball-step", r="m")
    far.instance(POSITIVE, "l")
    at_order(far, "m", "i", "l")
    known_within(far, concentrated_at("m"), "l", "j", f"{moment('l', 'j', 'alpha/m')} <= exp(G)")
    rows = {"x": "w -> c[i,w]", "y": "w -> c[l,w]", "z": "w -> c[j,w]"}
    far.use(through, **rows, a="alpha/(m + 1)", f="alpha - m", g="alpha/m", F="(alpha - m)*(alpha - m - 1)*rho")


def by_change_of_measure(p: GuidedProof) -> None:
    """Donsker and Varadhan's inequality, between a neighbour and a row that is one step nearer."""
    term = p.lemma(
        "x*log(x/z) <= (m + 1)*(x*log(x/y)) + m*(G - 1)*x + m*exp(-G)*(y^a*z^(1 - a))",
        where=["x > 0", "y > 0", "z > 0", "m >= 1", "a*m == m + 1"],
    )
    term.let(U="a*log(y) + (1 - a)*log(z) - log(x) - G")
    term.use(p.lemma("1 + x <= exp(x)"), x="U")
    term.have("m*x*(1 + U) <= m*x*exp(U)")
    term.have("(a*m - m - 1)*x*(log(y) - log(z)) == 0")
    near = shown_within(p, "r", f"{relative_entropy('i', 'j')} <= rho*r^2")
    one, more = near.cases("r == 1")
    known_within(one, NEAR_IN_KL, "i", "j", f"{relative_entropy('i', 'j')} <= rho")
    one.rewrite("r == 1")
    more.have("r >= 2")
    more.let(G="r*(r - (r - 1))*rho")
    rest = moment("l", "j", "r/(r - 1)")
    more.obtain("l", "ball-step", r="r - 1")
    more.instance(POSITIVE, "l")
    known_within(more, NEAR_IN_KL, "i", "l", f"{relative_entropy('i', 'l')} <= rho")
    more.use("group-privacy-zcdp", alpha="r", r="r - 1")
    known_within(more, concentrated_at("r - 1", "r"), "l", "j", f"{rest} <= exp(G)")
    changed = more.have(
        f"{relative_entropy('i', 'j')} <= r*{relative_entropy('i', 'l')} + (r - 1)*(G - 1)*sum(c[i,w], (w, 1, W))"
        f" + (r - 1)*exp(-G)*{rest}"
    )
    changed.termwise("v")
    changed.use(term, x="c[i,v]", y="c[l,v]", z="c[j,v]", m="r - 1", a="r/(r - 1)")
    mean_of_ones(more, "r - 1", rest, "G")
    total = p.lemma(
        "x <= rho*r^2",
        where=["x <= r*y + (r - 1)*(r*(r - (r - 1))*rho - 1)*T + z", "y <= rho", "T == 1", "z <= r - 1", "r >= 2"],
    )
    total.rewrite("T == 1")
    scale(total, "r", "y", "rho")
    values = {"x": relative_entropy("i", "j"), "y": relative_entropy("i", "l"), "T": "sum(c[i,w], (w, 1, W))"}
    more.use(total, **values, z=f"(r - 1)*exp(-G)*{rest}")


def _with_a_step(model: Model) -> Model:
    i, j, d = model["i"] - 1, model["j"] - 1, model["d"]
    nearest = min((row for row in range(model["M"]) if d[i][row] <= 1), key=lambda row: d[row][j])
    return {"r": max(d[i][j] - 1, 0), "l": nearest + 1}


CLAIMS = [
    about_channels(
        "ball-step",
        ["1 <= l <= M", "d[i,l] <= 1", "d[l,j] <= r"],
        exists="l",
        where=[*TYPES, "1 <= i <= M", "1 <= j <= M", "r >= 0", "d[i,j] <= r + 1"],
        integers=["i", "j", "l", "r"],
        premises=["distance"],
        proof=one_step_nearer,
        models=adding(choosing(channels(max_types=FEW_TYPES), i=(1, "M"), j=(1, "M")), _with_a_step),
        title="A type within r + 1 of another is within 1 of a type within r of it",
        source="not in the paper",
    ),
    about_channels(
        "group-privacy-approx",
        approximate_at("r"),
        where=[*TYPES, "eps > 0", APPROXIMATE, "r >= 1"],
        integers=["r"],
        premises=["ball-step"],
        proof=by_adding_excesses,
        models=choosing(approximate_channels(), r=(1, "N")),
        title="Within distance r, (ε, δ) becomes (εr, δ(exp(εr) − 1)/(exp(ε) − 1))",
        source="group privacy for approximate DP",
    ),
    about_channels(
        "group-privacy-zcdp",
        concentrated_at("r"),
        where=[*TYPES, POSITIVE, "1 <= r <= alpha", concentrated("alpha", "r")],
        integers=["r"],
        premises=["ball-step"],
        proof=by_holder,
        models=adding(choosing(concentrated_channels(), r=(1, "N")), lambda model: {"alpha": 2 * model["r"]}),
        title="Within distance r, ρ becomes ρr²",
        source="group privacy for zCDP",
        note="The order is α/r. It takes the orders α, α − 1, …, α − r + 1 between neighbours.",
    ),
    about_channels(
        "group-privacy-kl",
        FAR_IN_KL,
        where=[*ALGORITHM, POSITIVE, "r >= 1", NEAR_IN_KL, concentrated("r", "(r - 1)")],
        integers=["r"],
        premises=["ball-step", "group-privacy-zcdp"],
        proof=by_change_of_measure,
        models=choosing(concentrated_channels(), r=(1, "N")),
        title="Under ρ-zCDP, KL is at most ρr² within distance r",
        source="group privacy for zCDP, at order 1",
        note="It takes the orders 1, …, r between neighbours.",
    ),
]
