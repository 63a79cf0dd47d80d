import random

import pytest
from flint import arb

from symbounds import Bound, InputError, LimitError, bound
from symbounds.kernel.balls import working_precision
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import number, variable
from symbounds.numerics import minimum
from symbounds.numerics.envelopes import Envelope
from symbounds.syntax.reader import read_term

T = variable("t", integer=True)
FORMULAS = [
    "300/t + log(t) - log(1 + exp(-(ceil(90/t) + 1)/7))",
    "(t - 70)^2/900 + t/7 - floor(t/7)",
    "(t - 40)^3/9000 - (t - 40)^2/50 + abs(t - 90)/9",
    "min((t - 20)^2 + 3, (t - 131)^2) + max(0, 50 - t)/100",
    "if(t >= 60, 1/(t - 200), sqrt(t)/100) + indicator(t == 77)",
    "log(binomial(t + 5, 5)) + 400/t",
    "t/3 - log(binomial(160, t)) + loggamma(t/40)",
    "log(factorial(t)) - t*log(55.5) + tanh((t - 50)/9)",
    "cosh(t/50 - 2) + sinh(t/99)*erf(t/30 - 3) + erfc(t/20)",
    "log((t - 200)*(t - 300)*t^(2/3)) - t^(t/400)",
    "ceil(floor(1000/t)/3) + t/40 + (t + 2)^(-2)",
    "binomial(t, 1)/50 - polygamma(0, t)",
]


def own(text, domain="1 <= t <= 150"):
    return Bound("own", text, domain=domain, integers="t")


@pytest.mark.parametrize("text", FORMULAS)
def test_envelopes_hold_on_random_stretches(text):
    term, draw = read_term(text, variables=[T]), random.Random(text)
    values = {t: evaluate(term, {T: number(t)}, 200) for t in range(1, 151)}
    with working_precision(100):
        envelope = Envelope(term, T, {})
        for _ in range(150):
            low = draw.randint(1, 149)
            high = min(150, low + draw.choice([1, 2, 5, 20, 150]))
            middle = draw.randint(low, high)
            if survey := envelope.survey(low, middle, high, arb.pos_inf()):
                inside = [values[t] for t in range(low, high + 1)]
                assert not any(value < survey.lower for value in inside) and not values[middle] > survey.upper
                assert survey.least_at is None or not any(value < values[survey.least_at] for value in inside)


@pytest.mark.parametrize("text", FORMULAS)
def test_against_a_scan(text):
    formula = own(text)
    value, place = min((formula.evaluate(t=t, digits=25).value, t) for t in range(1, 151))
    found = formula.minimise(digits=25)
    assert (found.at, found.located, found.value) == (place, True, value)
    quick = formula.estimate()
    assert quick.certified and quick.lower <= value + 1e-12 and value - 1e-12 <= quick.upper


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("(2t - 101)^2", 50),
        ("log(t) + log(1 + 420/t^2)", 20),
        ("ceil(100/t) + log(2)", 100),
        ("max(5, 1e9/t)", 2 * 10**8),
    ],
)
def test_a_tie_goes_to_the_smallest_place(text, first):
    found = own(text, "1 <= t <= 1e12").minimise()
    assert (found.at, found.located) == (first, True)


def test_strict_and_negative_limits():
    assert [own(text, "-7.5 < t < 12").minimise().at for text in ("t", "-t", "(t + 3)^2")] == [-7, 11, -3]


def test_a_vast_range_is_searched_exactly():
    found = bound("theorem4").minimise(N=10**30, Z=2, eps="0.5")
    assert (found.t, found.located) == (5 * 10**29, True)


def test_a_place_out_of_reach_still_encloses_the_minimum(monkeypatch):
    setting = {"N": 10**18, "Z": 2, "eps": "1e-9", "digits": 40}
    truth = bound("theorem5").minimise(**setting)
    monkeypatch.setattr(minimum, "MAX_STRETCHES", 0)
    found = bound("theorem5").minimise(**setting)
    assert truth.located and not found.located and not found.certified
    assert found.lower <= truth.lower <= bound("theorem5").evaluate(t=found.t, **setting).lower <= found.upper


@pytest.mark.parametrize(
    ("text", "domain", "message"),
    [
        ("1/(t - 50)", "1 <= t <= 99", "no value"),
        ("t", "t >= 1", "both sides"),
        ("t", ["t >= 1", "t^2 <= 9"], "to search over it"),
        ("t", "1.2 < t < 1.8", "no t is in the domain"),
    ],
)
def test_refusals(text, domain, message):
    with pytest.raises(InputError, match=message):
        own(text, domain).minimise()


def test_a_long_range_without_an_envelope_is_refused(monkeypatch):
    monkeypatch.setattr(minimum, "MAX_STRETCHES", 0)
    with pytest.raises(LimitError, match="give t a value"):
        own("polygamma(1, t)", "1 <= t <= 1e9").minimise()


@pytest.mark.parametrize(
    ("formula", "least"), [("if(17 <= 14, 14, t - 2)", "-1"), ("if(erf(t/20) - t/6 == log(1 + (t-8)^2), -50, t)", "1")]
)
def test_a_condition_that_sympy_would_trip_over_is_left_alone(formula, least):
    assert str(Bound("cases", formula, domain=["1 <= t <= 20"], integers=["t"]).evaluate()) == least
