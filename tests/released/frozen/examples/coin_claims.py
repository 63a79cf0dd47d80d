"""A module of claims: a guided proof, and a property of generated objects. Run `symbounds verify coin_claims.py`."""

from fractions import Fraction
from math import comb

from hypothesis import strategies

from symbounds import Claim, Property, exact

TITLE = "Tossing coins"


def by_the_tangent(proof):
    proof.use("tangent", x="-p")
    proof.logs()


def tail_and_bound(case):
    n, p, s = case["n"], case["p"], case["s"]
    tail = sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1) if Fraction(k, n) >= p + s)
    return tail, "<=", exact("exp(-2*n*s^2)", n=n, s=s)


chances = strategies.fractions(0, 1, max_denominator=50)
tosses = strategies.fixed_dictionaries({"n": strategies.integers(1, 40), "p": chances, "s": chances})

CLAIMS = [
    Claim("tangent", "log(1 + x) <= x", where="x > -1"),
    Claim("no-heads", "(1 - p)^n <= exp(-n*p)", where=["0 <= p < 1", "n >= 1"], integers="n", proof=by_the_tangent),
    Claim("binomial-tail", tests=[Property("P(mean >= p + s) <= exp(-2ns^2)", tail_and_bound, strategy=tosses)]),
]
