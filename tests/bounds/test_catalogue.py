"""The catalogue against the reference values, and against the formulas written out a second time in mpmath."""

import copy
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError, replace
from decimal import Decimal
from fractions import Fraction

import flint
import mpmath
import numpy
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symbounds import CATALOGUE, Bound, InputError, LimitError, SymboundsError, bound, check
from symbounds.bounds.names import NAMES
from symbounds.kernel.terms import subterms
from symbounds.syntax.symbolic import from_sympy
from tests.helpers import cases

mp = mpmath.mp.clone()
mp.dps = 120


def printed(name, N, Z, eps, t=1):
    N, k, log = mp.mpf(N), mp.mpf(Z - 1), mp.log
    spread, types = mp.sqrt(N * log(N)), mp.binomial(N + k, k)
    if name == "ball_r":
        return eps * t + log(types / mp.binomial(t + k, k))
    cubes, simplex = k * eps * N / t + k * log(t), k * eps * N / t + k * log(t + (k - 1) / 2) - mp.loggamma(Z)
    typical = eps * Z * spread / t + 2 * Z * eps / N

    def overlap(distance):
        return log(1 + mp.exp(-eps * distance)) if t >= 2 else 0

    return {
        "types": lambda: types,
        "claim1": lambda: (N + 1) ** k,
        "claim2": lambda: (mp.e / k * (N + mp.mpf(Z) / 2)) ** k / mp.sqrt(2 * mp.pi * k),
        "prop1": lambda: k * log(N + 1),
        "prop2": lambda: k * log(1 + mp.e * eps * N),
        "prop2_t": lambda: cubes,
        "prop3_t": lambda: simplex,
        "prop4_t": lambda: typical + Z * log(t),
        "theorem4": lambda: cubes - overlap(N),
        "theorem5": lambda: simplex - overlap(mp.ceil(N / t) + 1),
        "theorem6": lambda: typical - overlap(mp.ceil(2 * spread / t) + 1) + Z * log(t) - max(0, log(mp.mpf(t) / Z)),
        "theorem8": lambda: k * log(N + 1),
        "theorem8_claim2": lambda: log(printed("claim2", N, Z, eps)),
        "theorem9": lambda: k * N * eps if eps * N <= 1 else k * log(mp.e * (N * eps + 1)),
        "group_privacy": lambda: N * eps,
        "per_record": lambda: N * eps * mp.tanh(eps / 2),
        "type_entropy": lambda: k / 2 * log(2 * mp.pi * mp.e * (N * k / Z**2 + mp.mpf(1) / 12)),
        "ball": lambda: printed("ball_r", N, Z, eps, min(N, mp.floor(k / mp.expm1(eps)))),
        "ball_sum": lambda: log(
            types / mp.fsum(mp.binomial(d + k - 1, d) * mp.exp(-eps * d) for d in range(int(N) + 1))
        ),
        "binary_exact": lambda: log(1 + N * mp.tanh(eps / 2)),
    }[name]()


IN_A_SETTING = [name for name, each in CATALOGUE.items() if {*each.parameters} <= {"N", "Z", "eps", each.over}]


def assert_right(number, truth, digits):
    document = {key: mp.mpf(text) for key, text in number.to_json().items()}
    slack = abs(truth) * mp.mpf(10) ** (-digits - 20)
    assert number.certified and document["lower"] - slack <= truth <= document["upper"] + slack
    assert abs(document["value"] - truth) <= abs(truth) * mp.mpf(10) ** (1 - digits)


@pytest.mark.parametrize("case", cases("values"), ids=lambda case: " ".join([case["bound"], *case["args"].values()]))
def test_reference_values(case):
    found = bound(case["bound"]).evaluate(digits=50, **case["args"])
    assert Decimal(found.text()) == Decimal(case["value"])
    assert getattr(found, "t", None) == case.get("t")


@pytest.mark.parametrize("name", IN_A_SETTING)
def test_random_points_against_mpmath_and_a_scan(name):
    draw, record = random.Random(name), bound(name)
    for _ in range(8):
        N, Z = draw.randint(2, 120), 2 if name == "binary_exact" else draw.choice([2, 3, 10, 500])
        eps = f"{draw.randint(1, 999)}e-{draw.choice([3, 3, 4, 5, 20])}"
        last = int(2 * mp.sqrt(N * mp.log(N))) if name in ("theorem6", "prop4_t") else N
        places = range(0 if record.over == "r" else 1, last + 1) if record.over else [1]
        truth, place = min((printed(name, N, Z, mp.mpf(eps), t), t) for t in places)
        found = record.evaluate(N=N, Z=Z, eps=eps, digits=40)
        assert_right(found, truth, 40)
        assert not record.over or (found.at, found.located) == (place, True)


@pytest.mark.parametrize("name", [name for name in IN_A_SETTING if "eps" in bound(name).parameters])
@pytest.mark.parametrize(("N", "Z"), [(2, 2), (1000, 2), (10**7, 10**6)])
def test_the_value_at_zero_is_the_limit(name, N, Z):
    Z = 2 if name == "binary_exact" else Z
    at_zero, near = (bound(name).evaluate(N=N, Z=Z, eps=eps) for eps in (0, "1e-300"))
    assert at_zero.certified and abs(at_zero.value - near.value) <= 1e-280 + abs(near.value) * 1e-14


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("eq4", {"d": 3, "eps": "log(3)"}, 3 * mp.log(3) * 13 / 14),
        ("lemma7", {"M": 5}, mp.mpf(5)),
        ("log_outputs", {"W": 8}, mp.log(8)),
        ("finite_output", {"N": 10, "eps": 1, "W": 8}, mp.log(8)),
        ("finite_output", {"N": 2, "eps": 1, "W": 8}, mp.mpf(2)),
        ("gen_expected", {"N": 50, "I": 4, "sigma": "1/2"}, mp.mpf(1) / 5),
        ("gen_absolute", {"N": 8, "I": 1, "sigma": 2}, mp.sqrt(1 + mp.log(2))),
        ("eq3", {"N": 100, "L": 3, "eta": 0.5, "sigma": 2}, 2 * mp.exp(-0.125)),
        ("gen_tail", {"N": 100, "L": 3, "beta": "2*exp(-2)", "sigma": 2}, mp.sqrt(mp.mpf(2) / 5)),
        ("gen_bounded_loss", {"a": -1, "b": 3, "eps": "log(3)"}, mp.mpf(2)),
    ],
)
def test_bounds_with_other_parameters(name, values, expected):
    assert_right(bound(name).evaluate(digits=30, **values), expected, 30)


def test_exact_ties():
    assert bound("theorem4").evaluate(N=1000, Z=2, t=2, eps=0).exact == 0
    assert bound("theorem4").minimise(N=1000, Z=2, eps=0).t == 1
    assert bound("theorem9").evaluate(N=3, Z=5, eps="1/3").exact == 4
    assert_right(bound("ball").evaluate(N=9, Z=4, eps="log(2)"), mp.log(88), 15)
    assert bound("ball_r").minimise(N=9, Z=4, eps="log(2)").at == 2


def test_extremes():
    assert bound("theorem4").evaluate(N=1000, Z=2, t=2, eps="1e-300", digits=3).text() == "1.00e-297"
    assert bound("ball").evaluate(N=10, Z=2, eps="1e-5000", digits=3).text() == "1.00e-4999"
    assert_right(bound("ball_sum").evaluate(N=10, Z=3, eps="1e300"), mp.log(66), 15)
    whole_series = mp.log(mp.binomial(10**30 + 999, 999)) + 999 * mp.log(1 - mp.exp(-1))
    assert_right(bound("ball_sum").evaluate(N=10**30, Z=1000, eps=1, digits=40), whole_series, 40)
    assert_right(bound("claim2").evaluate(N=10**30, Z=10**20), printed("claim2", 10**30, 10**20, 0), 15)


def test_ten_thousand_digits():
    found = bound("theorem5").evaluate(N=1000, Z=7, eps="0.5", t=9, digits=10_000)
    with mp.workdps(10_020):
        half = mp.mpf(1) / 2
        truth = 6 * half * 1000 / 9 + 6 * mp.log(11 + half) - mp.log(720) - mp.log(1 + mp.exp(-113 * half))
        assert len(found.text()) == 10_001 and abs(mp.mpf(found.value) - truth) < mp.mpf(10) ** -9998


def test_threads_get_right_answers_and_precisions_are_left_alone():
    before = mpmath.mp.prec, flint.ctx.prec

    def run(digits):
        return bound("theorem5").evaluate(N=1000, Z=2, eps=0.1, digits=digits).text()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, [5, 300, 20, 90] * 3)) == list(map(run, [5, 300, 20, 90])) * 3
    assert (mpmath.mp.prec, flint.ctx.prec) == before


@pytest.mark.parametrize(
    "eps", [0.1, "1/10", Fraction(1, 10), Decimal("0.1"), numpy.float64(0.1), sympy.Rational(1, 10)]
)
def test_any_kind_of_number(eps):
    assert bound("group_privacy").evaluate(N=numpy.int64(30), epsilon=eps).exact == 3


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("theorem4", {"t": 11}, r"t = 11 .* t <= N \(here N = 10\)"),
        ("theorem9", {"eps": 1.5}, "eps = 1.5 .* eps <= 1"),
        ("theorem4", {"eps": -1}, "eps = -1 .* eps >= 0"),
        ("theorem4", {"N": 2.5}, "N = '2.5'.* integer"),
        ("theorem4", {"eps": float("nan")}, "eps = 'nan'"),
        ("theorem6", {"N": 1}, "N = 1 .* N >= 2"),
        ("theorem6", {"t": 10}, "t = 10 .*floor"),
        ("binary_exact", {"Z": 3}, "Z = 3 .* Z == 2"),
        ("per_record", {"Z": 1}, "Z = 1 .* Z >= 2"),
        ("theorem8", {"t": 2}, "unknown parameter"),
        ("theorem4", {"Z": None}, "needs a value for Z"),
        ("theorem4", {"N": "1e1001"}, "past the limit"),
        ("theorm4", {}, "did you mean 'theorem4'"),
        ("lemma3", {}, "mixture"),
    ],
)
def test_bad_input(name, values, message):
    with pytest.raises(InputError, match=message) as error:
        bound(name).evaluate(**{"N": 10, "Z": 2, "eps": 1} | values)
    assert "\n" not in str(error.value)


@pytest.mark.fuzz
@given(st.sampled_from(IN_A_SETTING), st.lists(st.text("0123456789e-./,", max_size=4), min_size=3, max_size=3))
def test_typed_values_fail_only_with_our_own_error(name, texts):
    try:
        found = bound(name).estimate(**dict(zip(("N", "Z", "eps"), texts, strict=True)))
    except SymboundsError:
        return
    assert found.lower <= found.value <= found.upper


def test_records():
    assert list(NAMES) == list(CATALOGUE)
    assert {name for name, each in CATALOGUE.items() if each.flagged} == {"prop2_t", "prop3_t", "prop4_t"}
    for name, each in CATALOGUE.items():
        assert each.title and each.source and all(map(each.expression.has, each.abbreviations.values()))
        assert name == "ball_sum" or NAMES[name].body is from_sympy(each.expression)
    assert "if" not in {part.op for part in subterms(NAMES["ball_sum"].body)}
    assert check("ball_sum <= 1", where=["N == 3", "Z == 3", "eps == 1"], timeout=60).verdict == "refuted"
    with pytest.raises(FrozenInstanceError):
        bound("ball").name = "other"


def test_asking_for_a_name_does_not_load_sympy():
    code = (
        "import sys; from symbounds.bounds.names import NAMES; sys.exit('ball' not in NAMES or 'sympy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_bound_of_ones_own_in_sympy():
    n, t = sympy.symbols("n t", integer=True, positive=True)
    rate = sympy.Symbol("ε", positive=True)
    mine = Bound("mine", rate * n / t + sympy.log(t), domain=[t <= n])
    assert mine.parameters == ("eps", "n", "t") and mine.minimise(n=1000, eps=0.1).t == 100
    assert not mine.applies(eps=0) and not mine.applies(n=3, t=4)
    assert replace(mine, expression=rate * n / t).minimise(n=5, eps=1).exact == 1


@pytest.mark.parametrize("record", [bound("theorem5"), bound("ball_sum"), Bound("pole", "N*eps/eps", domain="N > 0")])
def test_bounds_can_be_copied_and_sent_to_other_processes(record):
    for twin in (copy.deepcopy(record), pickle.loads(pickle.dumps(record))):
        assert twin.conditions == record.conditions and (record.name == "ball_sum" or twin.term is record.term)
        assert twin.evaluate(N=10**7, Z=3, eps=1).text() == record.evaluate(N=10**7, Z=3, eps=1).text()


def test_a_sum_of_ones_own():
    n, j = sympy.symbols("n j", integer=True)
    harmonic = Bound("harmonic", sympy.Sum(1 / j, (j, 1, n)))
    assert harmonic.evaluate(n=4).exact == Fraction(25, 12)
    assert (
        replace(harmonic, expression=harmonic.expression + 10 / n, domain="1 <= n <= 40", over="n").minimise().at == 10
    )
    with pytest.raises(LimitError):
        harmonic.evaluate(n=10**9)


@pytest.mark.parametrize(
    "record",
    [
        {"expression": 3.5},
        {"quantity": "leak"},
        {"standing": "sure"},
        {"over": "x"},
        {"integers": ["n"]},
        {"domain": [False]},
    ],
)
def test_bad_records(record):
    with pytest.raises(InputError):
        Bound(**{"name": "mine", "expression": "x + 1"} | record)
