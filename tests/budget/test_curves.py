from fractions import Fraction
from itertools import pairwise

import mpmath
import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symbounds import InputError, budget
from symbounds.budget.accountants.sampled import SampledGaussian
from symbounds.budget.schedules import read_noise
from symbounds.kernel.balls import working_precision
from symbounds.syntax.read.numbers import read_number
from tests.helpers import cases

SGD = {"sigma": 2, "sample_rate": 0.1, "count": 20}


@pytest.mark.parametrize("case", cases("accounting"), ids=lambda case: str(case["args"]))
def test_reference_cases(case):
    found = getattr(budget, case["job"])(**{name.replace("-", "_"): given for name, given in case["args"].items()})
    lower, upper, shown = Fraction(case["lower"]), Fraction(case["upper"]), Fraction(str(found))
    assert Fraction(found.text("down")) <= upper
    assert lower <= shown <= upper * (1 if found.certified else Fraction(1002, 1000))
    assert found.certified is ("sample-rate" not in case["args"])


@settings(max_examples=2)
@given(st.sampled_from([0.3, 0.8, 4]), st.sampled_from([1e-6, 0.02, 0.6]), st.sampled_from([2, 30]))
def test_sampled_steps_are_monotone_in_every_parameter(sigma, rate, count):
    base = {"sigma": sigma, "sample_rate": rate, "count": count, "delta": 1e-12}
    found = budget.epsilon(**base)
    assert found.lower <= found.upper <= 1.01 * found.lower
    for change in ({"sigma": sigma / 1.1}, {"sample_rate": rate * 1.2}, {"count": 2 * count}, {"sensitivity": 1.1}):
        assert budget.epsilon(**base | change).upper >= found.upper


@settings(max_examples=12)
@given(st.sampled_from(["gaussian", "discrete-gaussian", "discrete-laplace"]), st.integers(1, 9), st.integers(1, 5))
def test_exact_curves_are_monotone_in_every_parameter(noise, scale, count):
    size = "scale" if "laplace" in noise else "sigma"
    base = {size: scale, "noise": noise, "count": count, "delta": 1e-6}
    for change in ({size: scale / 2}, {"count": count + 1}, {"sensitivity": 2}, {"delta": 1e-7}):
        assert budget.epsilon(**base | change).lower > budget.epsilon(**base).upper


def test_eps_never_rises_as_delta_does_even_across_the_fallback():
    schedule, scale = read_noise(**SGD)
    accountant = schedule.accountant(scale)
    deltas = ["1e-400", "1e-130", "9.99e-101", "1e-100", "1e-18", "1.0001e-18", "1e-5", "0.01", "0.5"]
    found = [accountant.epsilon(read_number(delta, "delta"), 15) for delta in deltas]
    assert all(before.upper >= after.upper for before, after in pairwise(found))
    assert [eps.method for eps in found[2:4]] == ["renyi", "grid"]
    assert "Rényi DP was used" in found[0].notes[0]
    assert found[-1].exact == 0


def test_sigma_delta_and_epsilon_agree():
    steps = {"sample_rate": 0.1, "count": 20}
    noise = budget.sigma(eps=1, delta=1e-6, **steps)
    assert noise.upper < 1.01 * noise.lower
    assert budget.epsilon(sigma=noise.to_json()["value"], delta=1e-6, **steps).upper <= 1
    assert 0.9e-6 < budget.delta(sigma=str(noise), eps=1, **steps).upper <= 1e-6
    once = budget.sigma(eps=1, delta=1e-6, sample_rate=0.1)
    assert float(budget.delta(sigma=str(once), eps=1, sample_rate=0.1)) == pytest.approx(1e-6)


def test_repeats_are_one_gaussian():
    assert str(budget.epsilon(sigma=6, count=9, sample_rate=1, delta=1e-5)) == str(budget.epsilon(mu=0.5, delta=1e-5))
    assert float(budget.delta(mu=1, eps=1)) == pytest.approx(mpmath.ncdf(-0.5) - mpmath.e * mpmath.ncdf(-1.5))


def test_epochs_round_up_to_whole_steps():
    assert read_noise(sigma=1, batch_size=256, N=60_000, epochs=60)[0].count == 14_063
    assert read_noise(sigma=1, sample_rate=0.1, epochs=3)[0].count == 30


@pytest.mark.parametrize(
    ("job", "options", "shown"),
    [
        ("epsilon", {**SGD, "delta": 0}, "inf"),
        ("epsilon", {**SGD, "sigma": 0, "delta": 0.5}, "inf"),
        ("epsilon", {**SGD, "sigma": 0, "delta": 0.9}, "0"),
        ("epsilon", {**SGD, "sample_rate": "1e-900", "delta": 1e-5}, "0"),
        ("sigma", {"sample_rate": 0.01, "count": 2, "eps": 1, "delta": 0.0199}, "0"),
        ("delta", {"sigma": 0, "eps": 5}, "1"),
        ("compose", {"eps": 1, "count": 1, "delta_each": 0.1, "delta": 0.1}, "1"),
        ("compose", {"eps": 1, "count": 2, "delta_each": 0.1, "delta": 0.19}, "2"),
        ("compose", {"eps": 1, "count": 2, "delta_each": 0.1, "delta": 0.1899}, "inf"),
        ("share", {"total": 2, "count": 2, "delta_each": 0.1, "delta": 0.19}, "1"),
    ],
)
def test_edges(job, options, shown):
    assert str(getattr(budget, job)(**options)) == shown


def test_too_many_steps_fall_back_and_say_so():
    found = budget.epsilon(sigma=1, sample_rate=1e-6, count=10**13, delta=1e-5)
    assert (found.method, "past the grid's limit" in found.notes[0]) == ("renyi", True)


@pytest.mark.parametrize("order", [fmpq(11, 10), fmpq(3), fmpq(15, 2)])
def test_renyi_divergences_match_their_integral(order):
    with working_precision(128):
        found = SampledGaussian(arb(1), arb("0.2")).renyi(order)
    power = float(order)
    moment = mpmath.quad(lambda z: mpmath.npdf(z) * (0.8 + 0.2 * mpmath.exp(z - 0.5)) ** power, range(-12, 24, 4))
    assert float(found.upper()) == pytest.approx(float(mpmath.log(moment)) / (power - 1), rel=1e-5)


def test_rdp_is_looser_than_the_grid_and_meets_zcdp():
    assert budget.epsilon(delta=1e-5, **SGD).upper < budget.rdp(delta=1e-5, **SGD).lower
    least = budget.zcdp(rho=0.5, delta=1e-5)
    assert str(budget.rdp(sigma=2, count=4, delta=1e-5)) == str(least)
    curve = {order / 10: order / 80 for order in range(11, 100)} | {200: float("inf")}
    assert least.upper < budget.rdp(curve=curve, count=4, delta=1e-5).upper < least.upper * 1.001


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sample_rate": 0}, "above 0, and at most 1"),
        ({"sample_rate": 256}, "above 0, and at most 1"),
        ({"count": 2.5}, "count"),
        ({"mu": 1}, "sigma or mu, not both"),
        ({"sigma": None}, "needs sigma or mu"),
        ({"sigma": None, "mu": 1, "sensitivity": 2}, "mu is already"),
        ({"sample_rate": 0.1, "batch_size": 5, "N": 50}, "sample_rate or batch_size, not both"),
        ({"batch_size": 5}, "needs N"),
        ({"batch_size": 60, "N": 50}, "can't be above N"),
        ({"epochs": 2}, "epochs needs"),
        ({"epochs": 2, "count": 3, "sample_rate": 0.1}, "count or epochs, not both"),
        ({"sample_rate": 0.1, "noise": "discrete-gaussian"}, "Gaussian noise only"),
        ({"sample_rate": 0.1, "contributions": 2}, "sampled apart"),
        ({"noise": "discrete-gaussian", "sensitivity": 1.5}, "whole number"),
        ({"noise": "discrete-laplace"}, "needs scale, not sigma"),
    ],
)
def test_bad_input_names_its_cause(options, words):
    with pytest.raises(InputError, match=words):
        budget.epsilon(**{"sigma": 1, "delta": 1e-5} | options)


def test_every_way_of_showing_a_number_is_on_the_safe_side():
    up, down = budget.laplace(eps=0.3), budget.share(total=2, count=3)
    assert f"{up:.2f} {up:.1e} {up:>6.0f} {down:.2f} {down:.0%} {down:.3g}" == "3.34 3.4e+0      4 0.66 66% 0.666"
    assert f"{budget.compose(eps=0.1, count=3):.2f} {budget.laplace(eps=0):.2f}" == "0.30 Infinity"
    assert (up.to_json()["value"], Fraction(f"{up:f}") > Fraction(10, 3)) == ("3.33333333333333", True)
    wide = budget.epsilon(delta=1e-5, **SGD)
    assert wide.to_json()["value"] == wide.to_json()["upper"] == str(wide) == repr(float(wide))
    assert "Poisson sampling and add/remove" in wide.to_json()["note"]


def test_the_trade_off_is_just_under_the_gaussian_one():
    truth = mpmath.ncdf(mpmath.sqrt(2) * mpmath.erfinv(0.98) - 1)
    assert truth - 0.001 < budget.profile(mu=1).misses(false_alarms=0.01).lower <= truth
