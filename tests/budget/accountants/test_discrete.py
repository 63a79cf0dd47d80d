from collections import Counter

import mpmath
import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from symbounds import budget
from symbounds.budget.accountants.gaussian_sums import tail_sum
from symbounds.kernel.balls import working_precision

mp = mpmath.MPContext()
mp.dps = 50


def listed_delta(noise, scale, shift, count, eps):
    """From the definition: the losses of one release, added up ``count`` times."""
    scale, reach = mp.mpf(scale), int(15 * float(scale)) + 9 if noise == "discrete-gaussian" else int(90 * float(scale))
    size, unit = (lambda y: y * y, 2 * scale**2) if noise == "discrete-gaussian" else (abs, scale)
    weights = {y: mp.exp(-size(y) / unit) for y in range(-reach, reach + 1)}
    one, total, whole = Counter(), {0: 1}, mp.fsum(weights.values())
    for y, weight in weights.items():
        one[size(y - shift) - size(y)] += weight / whole
    for _ in range(count):
        before, total = total, Counter()
        for loss, chance in before.items():
            for more, factor in one.items():
                total[loss + more] += chance * factor
    return mp.fsum(chance * max(0, -mp.expm1(mp.mpf(eps) - loss / unit)) for loss, chance in total.items())


@settings(max_examples=20)
@given(
    st.sampled_from(["discrete-gaussian", "discrete-laplace"]),
    st.sampled_from(["0.5", "1", "1.3", "3.5"]),
    st.integers(1, 3),
    st.integers(1, 2),
    st.sampled_from(["0", "0.5", "1.7"]),
)
def test_each_curve_matches_its_definition(noise, scale, shift, count, eps):
    options = {"sigma" if "gauss" in noise else "scale": scale, "noise": noise, "sensitivity": shift, "count": count}
    found = budget.delta(eps=eps, digits=20, **options)
    assert found.certified
    assert abs(found.upper - listed_delta(noise, scale, shift, count, eps)) <= found.upper * 1e-20
    least = budget.epsilon(delta="1e-4", digits=20, **options)
    assert abs(listed_delta(noise, scale, shift, count, least.upper) - mp.mpf("1e-4")) < 1e-18


@pytest.mark.parametrize(("start", "sigma"), [(1, 12), (-20, 15), (300, 40), (2000, 50), (3, "0.4")])
def test_a_tail_holds_its_sum(start, sigma):
    with working_precision(100):
        found = tail_sum(start, arb(sigma) ** 2)
    with working_precision(300):
        assert found.contains(sum((-(k**2) / (2 * arb(sigma) ** 2)).exp() for k in range(start, start + 1200)))
    assert found.rel_accuracy_bits() > 70


def test_the_discrete_gaussian_can_be_worse_than_the_continuous_one():
    options = {"sigma": 1.99381, "delta": 1e-5}
    assert budget.epsilon(noise="discrete-gaussian", **options).lower > budget.epsilon(**options).upper


@pytest.mark.parametrize(("eps", "count", "digits"), [(1, 1, 15), (10, 1, 15), (10, 1, 1), (8, 2, 2), (20, 1, 1)])
def test_the_sigma_shown_is_enough_though_the_curve_has_dips(eps, count, digits):
    found = budget.sigma(eps=eps, delta=1e-5, count=count, noise="discrete-gaussian", digits=digits)
    assert listed_delta("discrete-gaussian", str(found), 1, count, eps) <= 1e-5
    smaller = (found.lower * step / 20 * (1 - 1e-9) for step in range(4, 21))
    assert all(listed_delta("discrete-gaussian", sigma, 1, count, eps) > 1e-5 for sigma in smaller)


def test_a_loss_too_rare_for_the_working_precision_still_counts_at_a_smaller_delta():
    """A noise of −1 has chance 1e-87, and adds 400 to the loss."""
    options = {"sigma": 0.05, "count": 3, "noise": "discrete-gaussian"}
    assert [round(float(budget.epsilon(delta=delta, **options))) for delta in ("1e-18", "1e-100")] == [600, 1000]


def test_discrete_laplace_noise_is_pure():
    options = {"noise": "discrete-laplace", "sensitivity": 3, "count": 4}
    assert budget.epsilon(scale=6, delta=0, **options).exact == budget.sigma(eps=6, delta=0, **options).exact == 2
    assert budget.delta(scale=6, eps=2, **options).exact == 0
    scale = budget.sigma(eps=1, delta=1e-3, **options)
    assert float(listed_delta("discrete-laplace", scale.upper, 3, 4, 1)) == pytest.approx(1e-3)


def test_past_the_exact_limit_the_answer_is_an_enclosure_that_says_so():
    found = budget.epsilon(sigma=1, count=10**9, delta=1e-6, noise="discrete-gaussian")
    assert "past the limits of the exact curve" in found.notes[0]
    assert found.lower < 5.0015e8 < found.upper < 1.005 * found.lower
