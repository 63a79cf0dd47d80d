"""Infima and suprema against mpmath, and the expansions that cover the ends of their ranges."""

import math

import pytest
from flint import arb, fmpq
from mpmath import mp, mpf

from symbounds import InputError, bound, formula
from symbounds.extremes import extremum
from symbounds.extremes.expansions import Expander
from symbounds.kernel.balls import working_precision
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import number, variable
from symbounds.syntax.reader import read_term


def at_stationary_point(function, near):
    return function(mp.findroot(lambda x: mp.diff(function, x), near))


CASES = [
    ("x*log(x)", "x > 0", False, lambda: -1 / mp.e, True),
    ("log(1+x)^2/x", "x > 0", True, lambda: at_stationary_point(lambda x: mp.log(1 + x) ** 2 / x, 4), True),
    ("Gamma(x)", "x > 0", False, lambda: at_stationary_point(mp.gamma, 1.5), True),
    ("(exp(x)-1-x)/x^2", "0 < x <= 1", False, lambda: mpf(1) / 2, False),
    ("(exp(x)-1-x)/x^2", "0 < x <= 1", True, lambda: mp.e - 2, True),
    ("(exp(x)-1-x)/x^2", "0 < x < 1", True, lambda: mp.e - 2, False),
    ("x*Phi(-x)*exp(x^2/2)", "x > 0", True, lambda: 1 / mp.sqrt(2 * mp.pi), False),
    ("binomial(2*x,x)*sqrt(x)/4^x", "x >= 1, x integer", True, lambda: 1 / mp.sqrt(mp.pi), False),
    ("x^(1/x)", "x >= 1, x integer", True, lambda: mp.cbrt(3), True),
    ("(-1)^x/x", "x >= 1, x integer", True, lambda: mpf(1) / 2, True),
    ("kl(x, 1/3)", "0 <= x <= 1", False, lambda: 0, True),
    ("1/log(x)", "x > 2", False, lambda: 0, False),
    ("(x^2-2)^2", (), False, lambda: 0, True),
    ("x/x", "x > 0", False, lambda: 1, True),
    ("x", "exp(x) + x <= 3", True, lambda: 3 - mp.lambertw(mp.exp(3)), True),
    # It is attained, but the search can't rule out the stretches beside that place, and leaves it undecided.
    ("exp(-6e5*x)*(1/2+exp(x)/2)^1e6", "x >= 0", False, lambda: mpf(1.25) ** 10**6 / mpf(1.5) ** 600_000, None),
]


@pytest.mark.parametrize(("text", "where", "maximise", "truth", "attained"), CASES)
def test_the_value_and_whether_it_is_attained(text, where, maximise, truth, attained):
    found = formula(text, where=where, over="x", maximise=maximise).evaluate(digits=20)
    with mp.workdps(120):
        assert abs(found.value - truth()) <= abs(truth()) * mpf(10) ** -20
    assert (found.certified, found.attained) == (True, attained)


def test_an_unbounded_formula():
    assert formula("log(x)", where="x > 0").infimum("x").to_json(place=True)["value"] == "-inf"
    assert formula("x/log(x)", where="x > 2").supremum("x").value == math.inf


def test_a_catalogue_bound_and_its_mistakes():
    assert str(bound("theorem6").infimum("t", N=1000, Z=2, eps=0.1).at) == "21"
    with pytest.raises(InputError, match="there is no x"):
        formula("x", where="x > 1, x < 0").infimum("x")
    with pytest.raises(InputError, match="can't have a value too"):
        formula("x").infimum("x", x=1)
    assert "left out" in formula("x*log(x)").infimum("x").warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "(1+1/u)^u",
        "u^3*(sqrt(u^2+1) - u - 1/(2*u))",
        "u*(loggamma(u+1) - u*log(u) + u - log(2*pi*u)/2)",
        "u*erfc(u)*exp(u^2) + polygamma(1, u)*u + loggamma(1/u)/log(u)",
        "log(log(u))/log(u) + floor(u/3)/u + atan(u) + sin(u)/u",
        "log(1 + 2^u)/u - tanh(1/u)*u",
    ],
)
def test_an_expansion_encloses_the_values_of_its_tail(text):
    u, term = variable("u"), read_term(text)
    with working_precision(300):
        expander = Expander(u, fmpq(16), to_zero=False)
        low, high = expander.bounds(expander.of(term))
        assert high[1] - low[1] < 1
        for place in (16, fmpq(33, 2), 100, 10**4):
            assert arb(low[1]) <= evaluate(term, {u: number(place)}, 300) <= arb(high[1])


def test_the_many_short_numbers_of_a_sum_ask_for_no_more_precision(monkeypatch):
    asked = []
    monkeypatch.setattr(extremum, "working_precision", lambda bits: asked.append(bits) or working_precision(bits))
    least = formula("sum(exp(-k*t), (k, 1, 60)) + t", where="t > 0").infimum("t", digits=6)
    assert str(least) == mp.nstr(1 / mp.phi + 2 * mp.log(mp.phi), 6)
    assert max(asked) < 700
