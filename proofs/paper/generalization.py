"""From information and leakage to the generalization error: (2), (3), and the displays that apply them."""

from fractions import Fraction

from hypothesis import strategies as st

from symbounds import Claim, GuidedProof, Property, exact
from symbounds.mechanisms import Mechanism
from symbounds.mechanisms.strategies import distributions, losses

from ..channels import ALGORITHM, INDEPENDENT, Model, about_channels, channels
from ..specimens import CASES, Comparisons, Distribution, Learner, arbitrary, learners, private
from .moves import in_turn


def sub_gaussian(slope: str) -> str:
    centred = "sum(P[b]*loss[w,b], (b, 1, Z)) - loss[w,a]"
    return f"all(sum(P[a]*exp(({slope})*({centred})), (a, 1, Z)) <= exp(({slope})^2*sigma^2/2), (w, 1, W))"


GAP = "sum((P[a] - n[s,a]/N)*loss[w,a], (a, 1, Z))"  # equation (1), on row s with output w
TAIL = f"sum(p[s]*c[s,w]*indicator(abs({GAP}) >= eta), (w, 1, W), (s, 1, M))"
FOR_THE_MEAN = ("sigma > 0", f"gen == sum(p[s]*c[s,w]*{GAP}, (w, 1, W), (s, 1, M))", sub_gaussian("gen/sigma^2"))
FOR_THE_TAIL = ("sigma > 0", "eta > 0", sub_gaussian("eta/sigma^2"), sub_gaussian("-eta/sigma^2"))
ONE_SLOPE = "The paper's loss is sub-Gaussian at every λ; here that is asked only where the proof needs it."

FAIR = (Fraction(1, 2), Fraction(1, 2))
CONSTANT = Learner(Mechanism({(0, 1): [1], (1, 0): [1]}), FAIR, [[1, 0]])


def as_printed(case: Learner) -> Comparisons:
    gen, information = case.gen(), case.mechanism.information(prior=case.prior)
    yield gen.mean_absolute, "<=", case.formula("gen_expected", I=information.upper, sigma=gen.sigma)


def as_repaired(case: Learner) -> Comparisons:
    gen, information = case.gen(), case.mechanism.information(prior=case.prior)
    given = {"I": information.lower, "sigma": gen.sigma}
    yield abs(gen.mean), "==" if information.upper == 0 else "<=", case.formula("gen_expected", **given)
    yield gen.mean_absolute, "<=", case.formula("gen_absolute", **given)


def from_privacy_alone(case: Learner) -> Comparisons:
    gen = case.gen()
    yield abs(gen.mean), "<=", case.formula("gen_bounded_loss", a=0, b=2 * gen.sigma)


def moment_generating_function(case: tuple[Distribution, list[int], Fraction]) -> Comparisons:
    prior, loss, slope = case
    mean = sum(chance * value for chance, value in zip(prior, loss, strict=True))
    terms = [exact("p * exp(x)", p=chance, x=slope * (mean - value)) for chance, value in zip(prior, loss, strict=True)]
    yield sum(terms[1:], terms[0]), "<=", exact("exp(x^2 / 2)", x=slope * Fraction(max(loss) - min(loss), 2))


@st.composite
def learning(draw: st.DrawFn) -> Model:
    """With a loss that isn't constant, and σ half its range."""
    model = draw(channels(max_types=4))
    loss = draw(losses(model["mechanism"]).filter(lambda table: any(len(set(row)) > 1 for row in table)))
    gen = model["mechanism"].generalization(loss, prior=model["P"])
    # The tail is a step function, so it comes closest to the bound at the values that |gen| takes.
    eta = draw(st.sampled_from(sorted({abs(gap) for gap in gen.distribution}, reverse=True)[:3])) or 1
    return model | {"loss": loss, "sigma": gen.sigma, "gen": gen.mean, "eta": eta}


def by_the_leakage(p: GuidedProof) -> None:
    root = p.lemma("abs(x) <= sqrt(v*y)", where=["x^2 <= v*I", "I <= y", "v > 0", "y >= 0"])
    root.have("x^2 <= v*y")
    for premise in ("theorem8", "information-le-leakage", "eq2-repaired"):
        p.use(premise)
    in_turn(p, "information", "leakage", "theorem8")
    p.use(root, x="gen", v="2*sigma^2/N", I="information", y="theorem8")


def by_growth(p: GuidedProof) -> None:
    p.use("theorem8-claim2")
    p.use("eq3")
    growth = p.lemma("x <= 2*exp(b - z)", where=["x <= 2*exp(a - z)", "a <= b"])
    growth.have("exp(a - z) <= exp(b - z)")
    p.use(growth, x=TAIL, a="leakage", b="theorem8_claim2", z="N*eta^2/(2*sigma^2)")


BOUNDED_LOSSES = st.tuples(
    distributions(3), st.lists(st.integers(-3, 3), min_size=3, max_size=3), st.fractions(-9, 9, max_denominator=1000)
)

CLAIMS = [
    Claim(
        "eq2",
        tests=[Property("E|gen| ≤ √(2σ²I/N)", as_printed, examples=[CONSTANT])],
        expect="refuted",
        repair="eq2-repaired",
        title="E|gen| is at most √(2σ²I/N)",
        source="equation (2)",
        note="An algorithm that ignores one fair bit has I = 0, and with the bit as the loss |gen| is always 1/2.",
    ),
    about_channels(
        "eq2-repaired",
        "gen^2 <= 2*sigma^2/N * information",
        where=[*ALGORITHM, *INDEPENDENT, *FOR_THE_MEAN],
        assumed="the paper cites it from its reference [8]",
        models=learning(),
        tests=[
            Property(
                "|E gen| ≤ √(2σ²I/N), and E|gen| ≤ √(2σ²(I + log 2)/N)",
                as_repaired,
                strategy=learners(arbitrary()),
                examples=[CONSTANT],
                cases=CASES // 2,
            )
        ],
        title="|E gen| is at most √(2σ²I/N); E|gen| needs log 2 added to I",
        source="equation (2), repaired",
        note="The first is an equality where I = 0. " + ONE_SLOPE,
    ),
    about_channels(
        "eq3",
        f"{TAIL} <= 2*exp(leakage - N*eta^2/(2*sigma^2))",
        where=[*ALGORITHM, *INDEPENDENT, *FOR_THE_TAIL],
        assumed="the paper cites it from its reference [18]",
        models=learning(),
        title="The tail of the generalization error, from the leakage",
        source="equation (3)",
        note=ONE_SLOPE,
    ),
    Claim(
        "bounded-loss-sub-gaussian",
        tests=[Property("Hoeffding's lemma", moment_generating_function, strategy=BOUNDED_LOSSES, cases=CASES)],
        title="A loss in [a, b] is (b − a)/2-sub-Gaussian",
        source="Section II",
    ),
    Claim(
        "gen-bounded-loss",
        tests=[
            Property(
                "|E gen| ≤ (b − a) tanh(ε/2)",
                from_privacy_alone,
                strategy=learners(private()),
                cases=CASES,
            )
        ],
        title="For a loss in [a, b], privacy alone bounds |E gen|",
        source="not in the paper",
    ),
    about_channels(
        "prop1-generalization",
        "abs(gen) <= sqrt(2*sigma^2/N * k*log(N + 1))",
        where=[*ALGORITHM, *INDEPENDENT, *FOR_THE_MEAN],
        premises=["theorem8", "information-le-leakage", "eq2-repaired"],
        proof=by_the_leakage,
        models=learning(),
        title="Any algorithm has |E gen| ≤ √(2σ² k log(N+1)/N)",
        source="the display after Proposition 1",
        note="This display has the absolute value in the right place.",
    ),
    about_channels(
        "theorem8-tail",
        f"{TAIL} <= 2*exp(theorem8_claim2 - N*eta^2/(2*sigma^2))",
        where=[*ALGORITHM, *INDEPENDENT, *FOR_THE_TAIL],
        premises=["theorem8-claim2", "eq3"],
        proof=by_growth,
        models=learning(),
        title="The explicit tail bound for any algorithm",
        source="Section IV-A, the last display",
        note="thm8-claim2-tail proves that the right side is the printed one.",
    ),
]
