"""Equation (4): the divergence between two rows of a private channel."""

from fractions import Fraction

from symbounds import GuidedProof, Property
from symbounds.mechanisms import randomised_response

from .. import specimens
from ..channels import CHANNEL, GROUP_PRIVACY, about_channels, choosing, divergence, private_channels
from ..specimens import Comparisons, Specimen

KL = divergence("c[i,w]", "c[j,w]")
# The chord of u log u from exp(-z) to exp(z) has this slope and intercept.
SLOPE, INTERCEPT = "z*(exp(2*z) + 1)/(exp(2*z) - 1)", "2*z*exp(z)/(exp(2*z) - 1)"


def attained_by_a_coin(ratio: Fraction) -> Comparisons:
    case = Specimen(randomised_response(N=1, eps=f"log({ratio})"))
    yield specimens.divergence(case.mechanism[0, 1], case.mechanism[1, 0]), "==", case.formula("eq4", d=1)


def under_the_chord(p: GuidedProof) -> GuidedProof:
    tangent = p.lemma("y*(1 + a - log(y)) <= exp(a)", where="y > 0")
    tangent.use(p.lemma("1 + u <= exp(u)"), u="a - log(y)")
    tangent.have("y*(1 + a - log(y)) <= y*exp(a - log(y))")
    where = ["z > 0", "x >= 0", "y >= 0", "x <= exp(z)*y", "y <= exp(z)*x"]
    lemma = p.lemma(f"if(x > 0, x*log(x/y), 0) <= ({SLOPE})*x - ({INTERCEPT})*y", where=where)
    some, none = lemma.cases("x > 0")
    none.have("x == 0")
    none.have("y == 0")
    some.have("y > 0")
    some.logs("x <= exp(z)*y")
    some.logs("y <= exp(z)*x")
    some.use(tangent, y="y/x", a="z")
    some.use(tangent, y="y/x", a="-z")
    some.let(l="log(x/y)")
    mean = p.lemma("2*z*u <= (z - l)*A + (z + l)*B", where=["-z <= l <= z", "u*(1 + z + l) <= A", "u*(1 - z + l) <= B"])
    mean.have("(z - l)*(A - u*(1 + z + l)) >= 0")
    mean.have("(z + l)*(B - u*(1 - z + l)) >= 0")
    ends = p.lemma("l <= (z*(E^2 + 1) - 2*z*E*u)/(E^2 - 1)", where=["E > 1", "2*z*u <= (z - l)*E + (z + l)/E"])
    ends.have("2*z*u*E <= ((z - l)*E + (z + l)/E)*E")
    some.use(mean, u="y/x", A="exp(z)", B="exp(-z)")
    some.use(ends, u="y/x", E="exp(z)")
    some.have("x*l <= x*(z*(exp(z)^2 + 1) - 2*z*exp(z)*y/x)/(exp(z)^2 - 1)")
    return lemma


def by_the_chord(p: GuidedProof) -> None:
    chord = under_the_chord(p)
    p.let(z="eps*d[i,j]")
    for fact in CHANNEL[2:]:
        p.instance(fact, "i")
        p.instance(fact, "j")
    p.instance(GROUP_PRIVACY, "i", "j")
    p.instance(GROUP_PRIVACY, "j", "i")
    p.have("all(if(c[i,w] > 0, c[j,w], 1) > 0, (w, 1, W))").every("v")
    apart, together = p.cases("d[i,j] > 0")
    together.have("d[i,j] == 0")
    nothing = together.have(f"{KL} <= 0")
    nothing.termwise("v")
    some, _ = nothing.cases("c[i,v] > 0")
    some.have("c[i,v] <= c[j,v]")
    apart.have("z > 0")
    summed = apart.have(f"{KL} <= ({SLOPE})*sum(c[i,w], (w, 1, W)) - ({INTERCEPT})*sum(c[j,w], (w, 1, W))")
    summed.termwise("v")
    summed.use(chord, x="c[i,v]", y="c[j,v]")
    apart.use(p.lemma(f"{SLOPE} - {INTERCEPT} == z*tanh(z/2)", where="z > 0"))


CLAIMS = [
    about_channels(
        "eq4",
        f"{KL} <= eq4(d=d[i,j])",
        where=[*CHANNEL, GROUP_PRIVACY, "1 <= i <= M", "1 <= j <= M", "d[j,i] == d[i,j]"],
        integers=["i", "j"],
        proof=by_the_chord,
        models=choosing(private_channels(max_types=4), i=(1, "M"), j=(1, "M")),
        tests=[Property("A noisy coin attains it", attained_by_a_coin, examples=[Fraction(11, 10), Fraction(3)])],
        title="The divergence between outputs at distance d",
        source="equation (4)",
    ),
]
