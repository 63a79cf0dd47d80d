"""Monotone in every argument; each inverse undoes its job; optimal is never beaten."""

from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from symbounds import budget


def scaled(low, high):
    return st.builds(
        lambda figures, power: figures * Fraction(10) ** power, st.integers(1, 999), st.integers(low, high)
    )


amounts, chances, counts = scaled(-9, -1), scaled(-60, -4), st.integers(1, 300)
beliefs = st.integers(1, 4999).map(lambda figures: Fraction(figures, 10_000))
ARGUMENTS = {
    **dict.fromkeys(["eps", "sigma", "rho", "total", "sensitivity", "error"], amounts),
    **dict.fromkeys(["count", "contributions", "size"], counts),
    **dict.fromkeys(["prior", "confidence"], beliefs),
    "delta": chances,
}
RISES, FALLS = 1, -1
INFLUENCE = {"sensitivity": RISES, "contributions": RISES}
TRENDS = {
    "laplace": {"eps": FALLS, **INFLUENCE},
    "sigma": {"eps": FALLS, "delta": FALLS, **INFLUENCE},
    "epsilon": {"sigma": FALLS, "delta": FALLS, **INFLUENCE},
    "zcdp": {"rho": RISES, "delta": FALLS},
    "rho_for_eps": {"eps": RISES, "delta": RISES},
    "pure_to_zcdp": {"eps": RISES},
    "group_zcdp": {"rho": RISES, "size": RISES},
    "compose": {"eps": RISES, "count": RISES, "delta": FALLS},
    "share": {"total": RISES, "count": FALLS, "delta": RISES},
    "posterior": {"eps": RISES, "prior": RISES},
    "error_bar": {"eps": FALLS, "confidence": RISES, **INFLUENCE},
    "eps_for_error": {"error": FALLS, "confidence": RISES, **INFLUENCE},
}


def close(number, expected):
    return abs(Fraction(number.text()) / expected - 1) < Fraction(1, 10**12)


@pytest.mark.parametrize("job", TRENDS)
@given(data=st.data())
def test_monotone_in_every_argument(job, data):
    point = {name: data.draw(ARGUMENTS[name], label=name) for name in TRENDS[job]}
    here = getattr(budget, job)(**point)
    assert here.certified
    for name, trend in TRENDS[job].items():
        there = getattr(budget, job)(**{**point, name: 2 * point[name]})
        smaller, larger = (here, there)[::trend]
        assert 0 <= smaller.lower <= larger.upper


@given(amounts, chances)
def test_epsilon_undoes_sigma(eps, delta):
    noise = budget.sigma(eps=eps, delta=delta, digits=40)
    assert close(budget.epsilon(sigma=str(noise), delta=delta), eps)
    assert Fraction(budget.epsilon(sigma=str(noise), delta=delta, digits=60).text("down")) <= eps


@given(amounts, chances)
def test_zcdp_undoes_rho_for_eps(eps, delta):
    assert close(budget.zcdp(rho=str(budget.rho_for_eps(eps=eps, delta=delta, digits=40)), delta=delta), eps)


@given(amounts, counts, chances, st.sampled_from(["optimal", "basic", "advanced", "zcdp"]))
def test_compose_undoes_share(total, count, delta, method):
    options = {"count": count, "delta": delta, "method": method}
    spent = budget.compose(eps=str(budget.share(total=total, **options, digits=30)), **options, digits=40)
    assert close(spent, total)
    assert Fraction(spent.text("down")) <= total


@given(beliefs, beliefs)
def test_posterior_undoes_eps_for_posterior(prior, rise):
    eps = budget.eps_for_posterior(target=prior + rise, prior=prior)
    assert close(budget.posterior(eps=str(eps), prior=prior), prior + rise)


@given(amounts, chances, st.sampled_from(["laplace", "gaussian"]))
def test_error_bar_undoes_eps_for_error(error, delta, mechanism):
    options = {"mechanism": mechanism, "delta": delta if mechanism == "gaussian" else 0}
    eps = budget.eps_for_error(error=error, **options, digits=30)
    assume(eps.lower > 0)
    assert close(budget.error_bar(eps=str(eps), **options), error)


@given(amounts, counts, chances, st.sampled_from(["basic", "advanced", "zcdp"]))
def test_optimal_is_never_beaten(eps, count, delta, method):
    given = {"eps": eps, "count": count, "delta": delta}
    assert budget.compose(**given).lower <= budget.compose(**given, method=method).upper


@given(amounts, counts, chances)
def test_the_tight_rho_still_covers_optimal_composition(eps, count, delta):
    rho = count * Fraction(str(budget.pure_to_zcdp(eps=eps, tight=True)))
    assert budget.compose(eps=eps, count=count, delta=delta).lower <= budget.zcdp(rho=rho, delta=delta).upper
