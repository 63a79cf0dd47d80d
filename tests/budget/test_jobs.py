"""Each job against reference values, against independent mpmath, and at its edges."""

import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import mpmath
import pytest

from symbounds import InputError, LimitError, budget
from tests.helpers import cases

mp = mpmath.MPContext()
mp.dps = 150


def gaussian_delta(eps, sigma):
    eps, sigma = mp.mpf(eps), mp.mpf(sigma)
    return mp.ncdf(1 / (2 * sigma) - eps * sigma) - mp.exp(eps) * mp.ncdf(-1 / (2 * sigma) - eps * sigma)


def composed_delta(eps, count, total):
    eps, total = mp.mpf(eps), mp.mpf(total)
    terms = (
        math.comb(count, lies) * max(0, mp.exp((count - lies) * eps) - mp.exp(total + lies * eps))
        for lies in range(count + 1)
    )
    return mp.fsum(terms) / (1 + mp.exp(eps)) ** count


def encloses(number, truth):
    return number.certified and number.lower <= truth <= number.upper


@pytest.mark.parametrize("case", cases("budget"), ids=lambda case: "-".join([case["job"], *case["args"].values()]))
def test_reference_values(case):
    job, truth = getattr(budget, case["job"]), Fraction(case["value"])
    assert Fraction(job(**case["args"], digits=30).text()) == truth
    shown = Fraction(str(job(**case["args"])))
    assert truth <= shown <= truth * (1 + Fraction(1, 10**14))


@pytest.mark.parametrize("eps", ["0", "1e-30", "0.003", "7", "800", "1e6"])
@pytest.mark.parametrize("delta", ["1e-400", "1e-9", "0.5", "0.999999999999"])
def test_sigma_brackets_the_definition(eps, delta):
    found = budget.sigma(eps=eps, delta=delta, digits=25)
    with mp.workdps(500):
        assert found.certified
        assert gaussian_delta(eps, found.upper) <= mp.mpf(delta) <= gaussian_delta(eps, found.lower)


@pytest.mark.parametrize("sigma", ["1e-6", "0.02", "0.6", "40", "1e30"])
@pytest.mark.parametrize("delta", ["1e-400", "1e-35"])
def test_epsilon_brackets_the_definition(sigma, delta):
    found = budget.epsilon(sigma=sigma, delta=delta, digits=25)
    assert found.certified
    assert gaussian_delta(found.upper, sigma) <= mp.mpf(delta) <= gaussian_delta(found.lower, sigma)


@pytest.mark.parametrize("count", [1, 2, 7, 400])
@pytest.mark.parametrize("eps", ["1e-30", "0.05", "2", "800"])
@pytest.mark.parametrize("delta", ["1e-60", "1e-3", "0.9"])
def test_compose_brackets_the_definition(count, eps, delta):
    found = budget.compose(eps=eps, count=count, delta=delta, digits=25)
    assert found.certified
    assert composed_delta(eps, count, found.upper) <= mp.mpf(delta)
    assert found.exact == 0 or mp.mpf(delta) <= composed_delta(eps, count, found.lower)


@pytest.mark.parametrize(("rho", "delta"), [("1e-60", "1e-400"), ("1e9", "1e-5"), ("3", "0.9"), ("0.01", "0.01")])
def test_zcdp_is_the_least_over_all_orders(rho, delta):
    def bound(log_order):
        alpha = 1 + mp.exp(log_order)
        return alpha * mp.mpf(rho) + mp.log(1 - 1 / alpha) - mp.log(mp.mpf(delta) * alpha) / (alpha - 1)

    low, high = mp.mpf(-100), mp.mpf(100)
    low = min((low + step for step in range(200)), key=bound) - 1
    high = low + 2
    for _ in range(130):
        third = (high - low) / 3
        low, high = (low, high - third) if bound(low + third) < bound(high - third) else (low + third, high)
    assert mp.almosteq(budget.zcdp(rho=rho, delta=delta, digits=25).value, max(0, bound(low)), 1e-25, 0)


def test_other_compositions():
    given = {"eps": "0.1", "count": 100, "delta": "1e-6"}
    assert budget.compose(**given, method="basic").exact == 10
    eps = mp.mpf("0.1")
    assert encloses(budget.compose(**given, method="advanced"), eps * mp.sqrt(200 * mp.log(10**6)) + 10 * mp.expm1(eps))
    assert str(budget.compose(**given, method="zcdp")) == str(budget.zcdp(rho="0.5", delta="1e-6"))


def test_groups_and_contributions():
    pair = budget.group(eps=1, delta="1e-6", size=2)
    assert pair.eps.exact == 2
    assert encloses(pair.delta, (1 + mp.e) / 10**6)
    assert budget.group(eps=1, delta="1e-6", size=10**9).delta.exact == 1
    assert budget.group(eps=0, delta="1e-6", size=3).delta.exact == Fraction(3, 10**6)
    assert budget.laplace(eps=1.1, sensitivity=2, contributions=5).exact == Fraction(100, 11)
    assert str(budget.sigma(eps=1.1, delta=1e-5, contributions=5)) == "17.1036715767846"


def test_error_bars_hold_the_stated_probability():
    assert encloses(budget.error_bar(eps=0.5, confidence=0.99), 2 * mp.log(100))
    noise = budget.sigma(eps=1, delta=1e-5, digits=40).value
    bar = budget.error_bar(eps=1, delta=1e-5, mechanism="gaussian", digits=40).value
    assert mp.almosteq(2 * mp.ncdf(mp.mpf(bar) / noise) - 1, mp.mpf("0.95"), 1e-38)


@pytest.mark.parametrize(("delta", "crossover"), [("1e-5", 7), ("1e-30", 62)])
def test_gaussian_wins_from_the_crossover(delta, crossover):
    before, after = (budget.compare_noise(eps=1, delta=delta, count=count) for count in (crossover - 1, crossover))
    assert (before.better, after.better, after.crossover) == ("laplace", "gaussian", crossover)
    assert before.laplace.upper < before.gaussian.lower
    assert after.gaussian.upper < after.laplace.lower


def test_delta_is_compared_with_one_over_n():
    assert budget.check_delta(delta=1e-8, N=10**6).warning is None
    risky = budget.check_delta(delta=1e-5, N=10**5)
    assert "at most 1e-7" in risky.warning
    assert encloses(risky.chance, 1 - (1 - mp.mpf("1e-5")) ** 10**5)


@pytest.mark.parametrize(
    ("job", "given", "shown"),
    [
        ("sigma", {"eps": 1, "delta": 0}, "inf"),
        ("sigma", {"eps": 1, "delta": 0, "sensitivity": 0}, "0"),
        ("epsilon", {"sigma": 1, "delta": 0}, "inf"),
        ("epsilon", {"sigma": 0, "delta": 0.5}, "inf"),
        ("epsilon", {"sigma": 1, "delta": 0.999}, "0"),
        ("laplace", {"eps": "log(1)"}, "inf"),
        ("zcdp", {"rho": 0, "delta": 0}, "0"),
        ("zcdp", {"rho": 1, "delta": 0}, "inf"),
        ("zcdp", {"rho": 0.01, "delta": 0.999}, "0"),
        ("compose", {"eps": 0, "count": 5, "delta": 0.1}, "0"),
        ("compose", {"eps": 0.1, "count": 5, "delta": 0.999}, "0"),
        ("compose", {"eps": 0.1, "count": 10**30}, "1e+29"),
        ("compose", {"eps": 0.1, "count": 5, "method": "advanced"}, "inf"),
        ("posterior", {"eps": 0, "prior": 0.3}, "0.3"),
        ("posterior", {"eps": 5, "prior": 0}, "0"),
        ("posterior", {"eps": "1e300", "prior": 0.3}, "1.00000000000000"),
        ("eps_for_posterior", {"target": 0.5}, "0"),
        ("eps_for_posterior", {"target": 1}, "inf"),
        ("eps_for_error", {"error": 0}, "inf"),
        ("rho_for_eps", {"eps": 1, "delta": 0}, "0"),
        ("share", {"total": 1, "count": 3}, "0.333333333333333"),
        ("share", {"total": 0, "count": 1, "delta": 0.5}, "1.09861228866810"),
    ],
)
def test_edges_give_their_limits(job, given, shown):
    assert str(getattr(budget, job)(**given)) == shown


def test_exact_ties_are_enclosed_and_never_negative():
    at_zero = budget.compose(eps="log(3)", count=1, delta=0.5)
    assert 0 == at_zero.lower <= at_zero.upper < 1e-100
    assert encloses(budget.compose(eps="log(2)", count=4, delta="4/27"), mp.log(4))


@pytest.mark.parametrize(
    ("job", "given", "error", "words"),
    [
        ("sigma", {"eps": -1, "delta": 0.1}, InputError, "eps = '-1'.*negative"),
        ("sigma", {"eps": 1, "delta": 1}, InputError, "delta = 1.*below 1"),
        ("sigma", {"eps": 1, "delta": 2}, InputError, "delta = '2'.*probability"),
        ("sigma", {"eps": "1e2000", "delta": 0.1}, LimitError, "1e1000"),
        ("sigma", {"eps": 1, "delta": "1 - 1e-200"}, LimitError, "away from 1"),
        ("sigma", {"eps": 1, "delta": 0.1, "digits": 5000}, LimitError, "digits"),
        ("laplace", {"eps": float("nan")}, InputError, "eps"),
        ("compose", {"eps": 1, "count": 0}, InputError, "count.*at least 1"),
        ("compose", {"eps": 1, "count": 1.5}, InputError, "count.*integer"),
        ("compose", {"eps": 1, "count": 10**12, "delta": 0.1}, LimitError, "zcdp"),
        ("compose", {"eps": 1, "count": 10**9, "delta": 0.1, "digits": 1000}, LimitError, "fewer digits"),
        ("compose", {"eps": 1, "count": 2, "method": "optimum"}, InputError, "did you mean 'optimal'"),
        ("error_bar", {"eps": 1, "delta": 0.1}, InputError, "gaussian"),
        ("error_bar", {"eps": 1, "mechanism": "gaussian"}, InputError, "delta"),
        ("error_bar", {"eps": 1, "confidence": 1}, InputError, "confidence"),
        ("eps_for_posterior", {"target": 0.2}, InputError, "at least the prior"),
    ],
)
def test_bad_input_is_named(job, given, error, words):
    with pytest.raises(error, match=words):
        getattr(budget, job)(**given)


def test_floats_err_on_the_safe_side():
    noise, allowance = budget.sigma(eps=1, delta=1e-5), budget.share(total=1, count=3)
    assert float(noise) > noise.upper
    assert Fraction(float(allowance)) < Fraction(1, 3)
    assert float(budget.compose(eps=0.1, count=3)) == 0.3
    assert float(budget.posterior(eps=1, prior="1e-400")) > 0
    assert float(budget.eps_for_posterior(target=1)) == math.inf


def test_threads_do_not_disturb_each_other():
    def calibrate(digits):
        return str(budget.sigma(eps=1, delta="1e-30", digits=digits))

    wanted = [5, 80, 15, 40] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(calibrate, wanted)) == list(map(calibrate, wanted))


def test_jobs_do_not_import_sympy():
    script = "import sys; from symbounds import budget; budget.sigma(eps='log(3)', delta=1e-5)"
    assert subprocess.run([sys.executable, "-c", script + "; sys.exit('sympy' in sys.modules)"]).returncode == 0
