"""The drawing of cases, at the largest settings and on a Hypothesis whose private names have changed."""

import sys

import pytest
from hypothesis import strategies

from symbounds import Claim, Property, verify
from symbounds.claims.testing import generation, hermetic
from symbounds.claims.testing.generation import Search
from symbounds.claims.verification import MAX_CASES
from symbounds.support.workers import MAX_TIMEOUT

PROVIDERS = "hypothesis.internal.conjecture.providers"
CHANGES = {
    "a module has moved": lambda patch: patch.setattr(hermetic, "_PROVIDERS", "hypothesis.elsewhere"),
    "a class is gone": lambda patch: patch.delattr(f"{PROVIDERS}.Constants"),
    "a class needs an argument": lambda patch: patch.setattr(f"{PROVIDERS}.Constants", lambda required: None),
    "a class has other methods": lambda patch: patch.setattr(f"{PROVIDERS}.Constants", object),
}


@pytest.fixture
def untried(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hermetic._replacements_fit.cache_clear()
    yield
    hermetic._replacements_fit.cache_clear()


@pytest.mark.parametrize("change", CHANGES)
def test_verify_outlives_a_change_to_the_private_names_of_hypothesis(change, untried, monkeypatch):
    if not hermetic._replacements_fit():
        pytest.skip("this Hypothesis has changed them already")
    hermetic._replacements_fit.cache_clear()
    providers = sys.modules[PROVIDERS]
    constants = providers.Constants(integers={77})
    monkeypatch.setattr(providers, "_get_local_constants", lambda: constants)  # Hypothesis itself must still work
    before = dict(vars(providers))
    CHANGES[change](monkeypatch)
    assert not hermetic._replacements_fit()
    assert all(vars(providers)[name] is before[name] for name in ("_get_local_constants", "CONSTANTS_CACHE"))

    numbers = strategies.integers(0, 1000)
    true = Claim("true", tests=[Property("", lambda n: (n, "<=", n * n), strategy=numbers)])
    false = Claim("false", tests=[Property("", lambda n: (n, "<", 8), strategy=numbers)], expect="refuted")
    run = verify(true, false, cases=30)
    assert (run.ok, run["true"].cases, run["false"].counterexample.witness) == (True, 30, {"case": "8"})


@pytest.mark.parametrize("options", [{"cases": 400_000}, {"cases": MAX_CASES, "timeout": MAX_TIMEOUT}])
def test_the_largest_settings_run_and_a_small_domain_is_soon_exhausted(options, monkeypatch):
    monkeypatch.setattr(generation, "_DRAWS_PER_ROUND", 100)
    four_points = Claim("a", "n^2 >= 0", where="0 <= n <= 3", integers="n")
    with_a_hint = Claim("b", "n^2 > 0", where="0 <= n <= 3", integers="n", witness={"n": 0}, expect="refuted")
    run = verify(four_points, with_a_hint, **options)
    assert (run.ok, run["a"].verdict, run["a"].cases) == (True, "proved", 4)


def test_rounds_go_on_while_they_bring_new_cases(monkeypatch):
    monkeypatch.setattr(generation, "_DRAWS_PER_ROUND", 20)
    seen = []
    search = Search(lambda n: seen.append(n) or "held")
    search.run(strategies.integers(), (), 150, "seed")
    assert search.verdict().cases == len(set(seen)) == 150


def test_a_failure_in_a_late_round_is_shrunk(monkeypatch):
    monkeypatch.setattr(generation, "_DRAWS_PER_ROUND", 10)
    search = Search(lambda n: "failed" if search.counts["held"] > 30 and n >= 10**40 else "held")
    search.run(strategies.integers(0, 10**41), (), 500, "seed")
    assert search.failures[0] - 10**40 in range(30)


def test_an_empty_domain_ends_the_search(monkeypatch):
    monkeypatch.setattr(generation, "_DRAWS_PER_ROUND", 10)
    search = Search(lambda _: "outside")
    search.run(strategies.integers(), (), MAX_CASES, "seed")
    assert search.verdict().reason == "no case was in the domain"
