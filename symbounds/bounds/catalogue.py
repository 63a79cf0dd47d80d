"""The catalogue. Each formula is written once, as it is printed: SymPy is told not to rearrange it."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import sympy
from sympy import E, Eq, Max, Min, Piecewise, Sum, binomial, ceiling, erf, exp, factorial, floor, log, pi, sqrt, tanh

from symbounds.bounds.bound import Bound
from symbounds.bounds.mixtures import MIXTURE_BOUNDS
from symbounds.kernel.errors import InputError
from symbounds.support.messages import unknown_name

N, Z, t, r, d, M, W = sympy.symbols("N Z t r d M W", integer=True)
eps, sigma, eta, beta, a, b, leakage, information = sympy.symbols("eps sigma eta beta a b L I", real=True)
delta, rho, mu = sympy.symbols("delta rho mu", real=True)

PAPER = "Liu, Shiu, Wang and Gündüz, arXiv 2601.08386v1"
EARLIER = "Rodríguez-Gálvez, Bassi and Skoglund (2021)"
INVARIANT = "the algorithm is permutation-invariant"
PRIVATE = "the algorithm is ε-DP (δ = 0), with neighbours that differ by replacing one record"
APPROXIMATE = "the algorithm is (ε, δ)-DP, with neighbours that differ by replacing one record"
CONCENTRATED = "the algorithm is ρ-zCDP, with neighbours that differ by replacing one record"
GAUSSIAN = "the algorithm is μ-GDP, with neighbours that differ by replacing one record"
IID = "the records are i.i.d."
SUB_GAUSSIAN = "the loss is σ-sub-Gaussian"
BOUNDED_LOSS = "the loss lies in [a, b]"
_UNPRINTED = f"The paper compares itself with Propositions 2–4 of {EARLIER} without printing them. "
_REBUILT = _UNPRINTED + "This form is the paper's own proof without the overlap term."


def _general(name: str, expression: Any, quantity: str, **record: Any) -> Bound:
    """A bound on any permutation-invariant algorithm."""
    defaults: dict[str, Any] = {"domain": [N >= 1, Z >= 2], "assumptions": [INVARIANT], "standing": "published"}
    return Bound(name, expression, quantity=quantity, **defaults | record)


def _private(name: str, expression: Any, quantity: str, *more: Any, **record: Any) -> Bound:
    """A bound on a private algorithm, under ``more`` conditions. Unless told otherwise, it is continuous at eps = 0."""
    domain = [N >= 1, Z >= 2, eps > 0, *more]
    defaults = {"domain": domain, "assumptions": [INVARIANT, PRIVATE], "at_eps_zero": expression}
    return _general(name, expression, quantity, **defaults | record)


# SymPy would pad an unevaluated sum with factors of 1.
_NEAR_TYPES = Sum(binomial(d + Z - 2, Z - 2) * exp(-eps * d), (d, 0, N))

with sympy.evaluate(False):
    k = Z - 1
    _TYPES = binomial(N + k, k)
    _FROM_TWO = Piecewise((1, t >= 2), (0, True))
    _EACH_T = (t >= 1, t <= N)
    _SPREAD = sqrt(N * log(N))
    _TYPICAL = {
        "domain": [N >= 2, Z >= 2, eps > 0, t >= 1, t <= floor(2 * _SPREAD)],
        "assumptions": [INVARIANT, PRIVATE, IID],
    }
    _CUBES = k * (eps * N / t) + k * log(t)
    _SIMPLEX = k * (eps * N / t) + k * log(t + (Z - 2) / 2) - log(factorial(k))
    _DELTA_5 = ceiling(N / t) + 1
    _DELTA_6 = ceiling(2 * _SPREAD / t) + 1
    _BEST_R = Min(N, floor(k / (exp(eps) - 1)))
    _EACH_R = (r >= 0, r <= N)
    _BALL = binomial(r + k, k)
    _BALL_R = eps * r + log(_TYPES) - log(_BALL)
    _CONCENTRATED = {
        "domain": [N >= 1, Z >= 2, rho >= 0, *_EACH_R],
        "assumptions": [INVARIANT, CONCENTRATED],
        "over": "r",
        "standing": "derived",
    }
    _BY_VARIATION = {"source": "the total variation between the outputs on neighbours", "standing": "derived"}
    _LOSS: dict[str, Any] = {"assumptions": [IID, SUB_GAUSSIAN], "standing": "published"}

    _BOUNDS = [
        _general("types", _TYPES, "count", title="The number of types", source=f"{PAPER}, Appendix A", assumptions=[]),
        _general(
            "claim1",
            (N + 1) ** k,
            "count",
            title="The usual bound on the number of types",
            source=f"{PAPER}, Claim 1",
            assumptions=[],
        ),
        _general(
            "claim2",
            1 / sqrt(2 * pi * k) * (E / k * (N + Z / 2)) ** k,
            "count",
            title="The number of types, by Stirling's bound",
            source=f"{PAPER}, Claim 2",
            assumptions=[],
            note="It is below claim1 only for Z ≥ 3.",
        ),
        _general(
            "prop1", k * log(N + 1), "radius", title="Any algorithm, by counting types", source=f"{PAPER}, equation (6)"
        ),
        _private(
            "prop2",
            k * log(1 + E * eps * N),
            "radius",
            eps <= 1,
            title="The earlier bound for private algorithms",
            source=f"{PAPER}, Proposition 1, second case",
            note=_UNPRINTED + "This is the formula that it prints as the second case of its Proposition 1.",
        ),
        _private(
            "prop2_t",
            _CUBES,
            "radius",
            *_EACH_T,
            title="The earlier cover by cubes",
            source=f"after {EARLIER}, Proposition 2",
            standing="reconstructed",
            note=_REBUILT,
        ),
        _private(
            "prop3_t",
            _SIMPLEX,
            "radius",
            *_EACH_T,
            title="The earlier cover of the simplex",
            source=f"after {EARLIER}, Proposition 3",
            standing="reconstructed",
            note=_REBUILT,
        ),
        _private(
            "prop4_t",
            eps * Z * _SPREAD / t + Z * log(t) + 2 * Z * eps / N,
            "information",
            **_TYPICAL,
            title="The earlier cover of the typical set",
            source=f"after {EARLIER}, Proposition 4",
            standing="reconstructed",
            note=_REBUILT,
        ),
        _private(
            "theorem4",
            _CUBES - _FROM_TWO * log(1 + exp(-(eps * N))),
            "radius",
            *_EACH_T,
            title="A cover by cubes, with overlap",
            source=f"{PAPER}, Theorem 4, equation (9)",
        ),
        _private(
            "theorem5",
            _SIMPLEX - _FROM_TWO * log(1 + exp(-(eps * _DELTA_5))),
            "radius",
            *_EACH_T,
            abbreviations={"Delta_t": _DELTA_5},
            title="A cover of the simplex, with overlap",
            source=f"{PAPER}, Theorem 5, equation (10)",
            note="Δ_t is defined only in Appendix D.",
        ),
        _private(
            "theorem6",
            eps * Z * _SPREAD / t
            - _FROM_TWO * log(1 + exp(-(eps * _DELTA_6)))
            + 2 * Z * eps / N
            + _FROM_TWO * Min(Z * log(t), log(Z * t**k)),
            "information",
            **_TYPICAL,
            abbreviations={"Delta_t": _DELTA_6},
            title="A cover of the typical set, with overlap",
            source=f"{PAPER}, Theorem 6, equation (11)",
            standing="derived",
            note="Appendix E takes two cells to be occupied whenever t ≥ 2, which can fail. The bound holds as "
            "printed, by another proof.",
        ),
        _general(
            "theorem8",
            k * log(N + 1),
            "leakage",
            title="Any algorithm, by counting types",
            source=f"{PAPER}, Theorem 8",
        ),
        _general(
            "theorem8_claim2",
            k * (1 + log((N + Z / 2) / k)) - log(2 * pi * k) / 2,
            "leakage",
            title="Any algorithm, by the logarithm of claim2",
            source=f"{PAPER}, Section IV-A",
        ),
        _private(
            "theorem9",
            Piecewise((k * N * eps, eps <= 1 / N), (k * log(E * (N * eps + 1)), True)),
            "leakage",
            eps <= 1,
            title="A cover by cubes, for leakage",
            source=f"{PAPER}, Theorem 9",
        ),
        _private(
            "group_privacy",
            N * eps,
            "leakage",
            domain=[N >= 1, eps > 0],
            assumptions=[PRIVATE],
            title="Group privacy",
            source=f"{PAPER}, Section IV",
        ),
        _general(
            "log_outputs",
            log(W),
            "leakage",
            domain=[W >= 1],
            assumptions=["the algorithm has W outputs"],
            title="Any algorithm, by counting outputs",
            source=f"{PAPER}, Section IV",
        ),
        _private(
            "finite_output",
            Min(N * eps, log(W)),
            "leakage",
            domain=[N >= 1, eps > 0, W >= 1],
            assumptions=[PRIVATE, "the algorithm has W outputs"],
            title="Group privacy, or the number of outputs",
            source=f"{PAPER}, Section IV",
        ),
        _private(
            "per_record",
            N * eps * tanh(eps / 2),
            "information",
            domain=[N >= 1, eps > 0],
            assumptions=[PRIVATE, IID],
            title="One record at a time",
            source="the chain rule, and equation (4) of the paper",
            standing="derived",
        ),
        _general(
            "type_entropy",
            k / 2 * log(2 * pi * E * (N * k / Z**2 + sympy.Rational(1, 12))),
            "information",
            assumptions=[INVARIANT, IID],
            title="Any algorithm, by the entropy of the type",
            source="I(S;W) ≤ H(type), and the Gaussian bound on entropy",
            standing="derived",
        ),
        _private(
            "ball_r",
            _BALL_R,
            "leakage",
            *_EACH_R,
            over="r",
            title="The types within distance r",
            source="group privacy, summed over a ball of types",
            standing="derived",
        ),
        _private(
            "ball",
            _BALL_R.xreplace({r: _BEST_R}),
            "leakage",
            abbreviations={"r": _BEST_R},
            at_eps_zero=sympy.S.Zero,
            title="ball_r at its best r",
            source="group privacy, summed over a ball of types",
            standing="derived",
        ),
        _private(
            "ball_sum",
            log(_TYPES) - log(_NEAR_TYPES),
            "leakage",
            at_eps_zero=sympy.S.Zero,
            title="The types at every distance",
            source="group privacy, summed over all types",
            standing="derived",
            note="The argument is kin to the tight-constraints mechanisms of quantitative information flow.",
        ),
        _private(
            "binary_exact",
            log(1 + N * tanh(eps / 2)),
            "leakage",
            domain=[N >= 1, Eq(Z, 2), eps > 0],
            title="The true worst case for two symbols",
            source="group privacy, summed with the best weights",
            standing="derived",
            note="The truncated geometric mechanism attains it.",
        ),
        _general(
            "ball_zcdp",
            log(_TYPES) - Max(0, sqrt(log(_BALL)) - r * sqrt(rho)) ** 2,
            "leakage",
            **_CONCENTRATED,
            title="The types within distance r, under concentrated privacy",
            source="group privacy for zCDP, summed over a ball of types",
        ),
        _general(
            "radius_zcdp",
            rho * r**2 + log(_TYPES) - log(_BALL),
            "radius",
            **_CONCENTRATED,
            title="The uniform mixture of all types, under concentrated privacy",
            source="group privacy for zCDP, and equation (7) of the paper",
        ),
        _general(
            "per_record_zcdp",
            N * rho,
            "information",
            domain=[N >= 1, rho >= 0],
            assumptions=[CONCENTRATED, IID],
            title="One record at a time, under concentrated privacy",
            source="the chain rule, and KL ≤ ρ between the outputs on neighbours",
            standing="derived",
        ),
        _private(
            "ball_approx",
            log(_TYPES) + log(exp(eps * r) / _BALL + delta * (exp(eps * r) - 1) / (exp(eps) - 1)),
            "leakage",
            delta >= 0,
            delta <= 1,
            *_EACH_R,
            assumptions=[INVARIANT, APPROXIMATE],
            over="r",
            at_eps_zero=log(_TYPES) + log(1 / _BALL + delta * r),
            title="The types within distance r, under approximate privacy",
            source="group privacy for (ε, δ), summed over a ball of types",
            standing="derived",
        ),
        _private(
            "eq4",
            d * eps * tanh(d * eps / 2),
            "divergence",
            domain=[eps > 0, d >= 0],
            assumptions=[PRIVATE],
            title="KL between the outputs on data sets at distance d",
            source=f"{PAPER}, equation (4)",
        ),
        Bound(
            "lemma7",
            M,
            domain=[M >= 1],
            title="The sum of the pointwise maximum of M distributions",
            source=f"{PAPER}, Lemma 7",
            standing="published",
        ),
        Bound(
            "gen_expected",
            sqrt(2 * sigma**2 / N * information),
            domain=[N >= 1, information >= 0, sigma > 0],
            quantity="gap",
            **_LOSS,
            title="|E gen|, from the mutual information I",
            source=f"{PAPER}, equation (2)",
            note="The paper prints E|gen| on the left, which is false; gen_absolute bounds that.",
        ),
        Bound(
            "gen_absolute",
            sqrt(2 * sigma**2 / N * (information + log(2))),
            domain=[N >= 1, information >= 0, sigma > 0],
            quantity="gap",
            **_LOSS,
            title="E|gen|, from the mutual information I",
            source=f"{PAPER}, equation (2), repaired",
        ),
        Bound(
            "eq3",
            2 * exp(leakage - N * eta**2 / (2 * sigma**2)),
            domain=[N >= 1, leakage >= 0, eta > 0, sigma > 0],
            quantity="probability",
            **_LOSS,
            title="P(|gen| ≥ η), from the leakage L",
            source=f"{PAPER}, equation (3)",
            note="The paper takes η < 1; scaling the loss gives every η > 0.",
        ),
        Bound(
            "gen_tail",
            sqrt(2 * sigma**2 / N * (leakage + log(2 / beta))),
            domain=[N >= 1, leakage >= 0, beta > 0, beta < 1, sigma > 0],
            quantity="gap",
            **_LOSS,
            title="|gen| but for a chance of β, from the leakage L",
            source=f"{PAPER}, equation (3), inverted",
        ),
        _private(
            "gen_bounded_loss",
            (b - a) * tanh(eps / 2),
            "gap",
            domain=[eps > 0, b > a],
            assumptions=[PRIVATE, IID, BOUNDED_LOSS],
            title="|E gen| for a loss in [a, b], from privacy alone",
            **_BY_VARIATION,
        ),
        _private(
            "gen_bounded_approx",
            (b - a) * (exp(eps) - 1 + 2 * delta) / (exp(eps) + 1),
            "gap",
            domain=[eps > 0, delta >= 0, delta <= 1, b > a],
            assumptions=[APPROXIMATE, IID, BOUNDED_LOSS],
            title="|E gen| for a loss in [a, b], from approximate privacy alone",
            **_BY_VARIATION,
        ),
        _general(
            "gen_bounded_gdp",
            (b - a) * erf(mu / sqrt(8)),
            "gap",
            domain=[mu >= 0, b > a],
            assumptions=[GAUSSIAN, IID, BOUNDED_LOSS],
            title="|E gen| for a loss in [a, b], from Gaussian privacy alone",
            note="The second factor is 2Φ(μ/2) − 1.",
            **_BY_VARIATION,
        ),
    ]

CATALOGUE: Mapping[str, Bound] = MappingProxyType({record.name: record for record in _BOUNDS})


def bound(name: str) -> Bound:
    """The bound of the catalogue that has this name.

    >>> print(bound("theorem5").evaluate(N=1000, Z=2, eps=0.1, t=125, digits=10))
    5.287159863
    """
    if str(name) in MIXTURE_BOUNDS:
        raise InputError(
            f"{name} is a function of a finite mixture: use `eval {name} --mixture FILE`, or Mixture.{name}"
        )
    if str(name) not in CATALOGUE:
        raise unknown_name("bound", name, [*CATALOGUE, *MIXTURE_BOUNDS])
    return CATALOGUE[name]
