"""From information and leakage to the generalization error: (2), (3), and the displays that apply them."""

from fractions import Fraction

from hypothesis import strategies as st

from symbounds import Claim, GuidedProof, Property, exact
from symbounds.mechanisms import Mechanism
from symbounds.mechanisms.strategies import distributions

from ..derivations import SIZES, Step, derivation
from ..specimens import CASES, Comparisons, Distribution, Learner, arbitrary, learners, private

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


def tails(case: Learner) -> Comparisons:
    """The tail is a step function, so it comes closest to the bound at the values that |gen| takes."""
    gen = case.gen()
    for eta in sorted({abs(gap) for gap in gen.distribution if gap})[-3:]:
        yield gen.tail(eta), "<=", case.formula("eq3", L=case.leakage(), eta=eta, sigma=gen.sigma)


def from_privacy_alone(case: Learner) -> Comparisons:
    gen = case.gen()
    yield abs(gen.mean), "<=", case.formula("gen_bounded_loss", a=0, b=2 * gen.sigma)


def moment_generating_function(case: tuple[Distribution, list[int], Fraction]) -> Comparisons:
    prior, loss, slope = case
    mean = sum(chance * value for chance, value in zip(prior, loss, strict=True))
    terms = [exact("p * exp(x)", p=chance, x=slope * (mean - value)) for chance, value in zip(prior, loss, strict=True)]
    yield sum(terms[1:], terms[0]), "<=", exact("exp(x^2 / 2)", x=slope * Fraction(max(loss) - min(loss), 2))


def by_growth(p: GuidedProof) -> None:
    p.use(p.lemma("exp(a - c) <= exp(b - c)", where="a <= b"), a="L", b="theorem8_claim2", c="N*eta^2/(2*sigma^2)")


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
    Claim(
        "eq2-repaired",
        tests=[
            Property(
                "|E gen| ≤ √(2σ²I/N), and E|gen| ≤ √(2σ²(I + log 2)/N)",
                as_repaired,
                strategy=learners(arbitrary()),
                examples=[CONSTANT],
                cases=CASES,
            )
        ],
        title="|E gen| is at most √(2σ²I/N); E|gen| needs log 2 added to I",
        source="equation (2), repaired",
        note="The first is an equality where I = 0.",
    ),
    Claim(
        "eq3",
        tests=[Property("P(|gen| ≥ η) ≤ 2 exp(L − Nη²/2σ²)", tails, strategy=learners(arbitrary()), cases=CASES)],
        title="The tail of the generalization error, from the leakage",
        source="equation (3)",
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
    derivation(
        "prop1-generalization",
        setting=[*SIZES, "sigma > 0"],
        premises={"prop1": ["0 <= I <= prop1"], "eq2-repaired": ["abs(gen) <= gen_expected"]},
        steps=[
            Step("bound", "(2) grows with I", "abs(gen) <= sqrt(2*sigma^2/N * k*log(N + 1))", ["prop1", "eq2-repaired"])
        ],
        title="Any algorithm has |E gen| ≤ √(2σ² k log(N+1)/N)",
        source="the display after Proposition 1",
        note="gen stands for E gen. This display has the absolute value in the right place.",
    ),
    derivation(
        "theorem8-tail",
        setting=[*SIZES, "sigma > 0", "eta > 0"],
        premises={"theorem8-claim2": ["0 <= L <= theorem8_claim2"], "eq3": ["P <= eq3"]},
        steps=[
            Step(
                "bound",
                "(3) grows with L",
                "P <= 2*exp(theorem8_claim2 - N*eta^2/(2*sigma^2))",
                ["theorem8-claim2", "eq3"],
                by_growth,
            )
        ],
        title="The explicit tail bound for any algorithm",
        source="Section IV-A, the last display",
        note="P is the chance that |gen| ≥ η. thm8-claim2-tail proves that the right side is the printed one.",
    ),
]
