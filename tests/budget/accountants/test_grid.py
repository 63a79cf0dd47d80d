"""The grid's enclosures hold the truth, wherever that is known by other means."""

import itertools
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symbounds import budget
from symbounds.budget.accountants.composed import Composed
from symbounds.budget.accountants.discrete import DiscreteGaussian, DiscreteLaplace
from symbounds.budget.accountants.grid import Bounds
from symbounds.budget.accountants.layers import Grid, Layer
from symbounds.budget.accountants.sampled import SampledGaussian
from symbounds.kernel.balls import working_precision
from symbounds.syntax.read.numbers import read_number

mp = mpmath.MPContext()
mp.dps = 30
DELTAS = ("0.01", "1e-6", "1e-18", "1e-60")


def gaussian(sigma, rate=1):
    with working_precision(512):
        return SampledGaussian(1 / arb(sigma), arb(rate))


def assert_encloses(accountant, truth):
    for delta in DELTAS:
        found, exact = accountant.epsilon(read_number(delta, "delta"), 15), truth(delta)
        assert found.lower <= exact.upper
        assert exact.lower <= found.upper <= exact.upper * (1.01 if delta == "1e-60" else 1.005)


@pytest.mark.parametrize(("sigma", "count"), [("0.3", 2), ("1", 1000), ("5000", 10**6), ("0.3", 10**6)])
def test_at_a_rate_of_1_it_meets_the_closed_form(sigma, count):
    grid = Composed([(gaussian(sigma), count)])
    assert_encloses(grid, lambda delta: budget.epsilon(sigma=sigma, count=count, delta=delta))


@pytest.mark.parametrize(("sigma", "rate"), [("0.3", "1e-6"), ("2", "0.3")])
def test_one_sampled_step_meets_its_closed_form(sigma, rate):
    grid = Composed([(gaussian(sigma, rate), 1)])
    assert_encloses(grid, lambda delta: budget.epsilon(sigma=sigma, sample_rate=rate, delta=delta))


def test_discrete_noise_meets_its_exact_curves():
    grid = Composed([(DiscreteGaussian(fmpq(9, 4), 2), 7)])
    options = {"noise": "discrete-gaussian", "sigma": 1.5, "sensitivity": 2, "count": 7}
    assert_encloses(grid, lambda delta: budget.epsilon(delta=delta, **options))
    grid = Composed([(DiscreteLaplace(fmpq(1, 1000), 1), 10**6)])
    assert_encloses(grid, lambda delta: budget.compose(eps=0.001, count=10**6, delta=delta))


@pytest.mark.parametrize("adding", [False, True])
def test_two_sampled_steps_match_an_integral_in_each_order(adding):
    sigma, rate, eps = mp.mpf("0.8"), mp.mpf("0.3"), mp.mpf("0.25")

    def one_step(level):
        """The mean of (1 − e^(level − loss))₊."""
        ratio = mp.exp(-level if adding else level)
        if ratio <= 1 - rate:
            return 0 if adding else 1 - ratio
        x = sigma**2 * mp.log((ratio - 1 + rate) / rate) + 0.5
        plain = mp.ncdf(x / sigma)
        mixed = (1 - rate) * plain + rate * mp.ncdf((x - 1) / sigma)
        return plain - mixed / ratio if adding else 1 - mixed - ratio * (1 - plain)

    def integrand(x):
        ratio = 1 - rate + rate * mp.exp((2 * x - 1) / (2 * sigma**2))
        density = mp.npdf(x, 0, sigma)
        return density * one_step(eps + mp.log(ratio)) if adding else density * ratio * one_step(eps - mp.log(ratio))

    truth = mp.fsum(integrand(mp.mpf(step) / 50) for step in range(-350, 400)) / 50
    pair = gaussian("0.8", "0.3")
    with working_precision(512):
        bounds = Bounds([(pair.swapped() if adding else pair, 2)], 1)
        below, above = float(bounds.delta_below(arb(0.25))), float(bounds.delta_above(arb(0.25)))
    assert truth * 0.998 < below <= truth <= above < truth * 1.002


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(1, 400), st.integers(1, 4)), min_size=1, max_size=3), st.integers(0, 300))
def test_unequal_releases_match_a_listing_of_every_outcome(sizes, hundredths):
    signs = [[size / 100, -size / 100] for size, count in sizes for _ in range(count)]
    truth = sum(
        math.prod(1 / (1 + math.exp(-loss)) for loss in losses) * max(0, -math.expm1(hundredths / 100 - sum(losses)))
        for losses in itertools.product(*signs)
    )
    with working_precision(512):
        bounds = Bounds([(DiscreteLaplace(fmpq(size, 100), 1), count) for size, count in sizes], 1)
        eps = arb(fmpq(hundredths, 100))
        assert float(bounds.delta_below(eps)) - 1e-12 <= truth <= float(bounds.delta_above(eps)) + 1e-12
        assert float(bounds.delta_above(eps)) < truth + 0.01


def test_rounding_is_relative_to_each_mass_however_small():
    masses = np.exp(-(np.linspace(-6, 14, 60) ** 2)) / 5.3
    grid = Grid({-3: Layer(0, np.array([masses, masses]))}, 0.0, 0, 1)
    square = grid * grid
    layer, exact = square.layers[-3], [Fraction(mass) for mass in masses]
    assert layer.masses[1].min() < 1e-110
    for point, found in enumerate(layer.masses[1], start=layer.start):
        truth = sum(exact[at] * exact[point - at] for at in range(max(0, point - 59), min(point, 59) + 1))
        assert abs(Fraction(found) / truth - 1) <= Fraction(square.roundings, 2**53)
