"""Plans with sampled, discrete and approximate releases, or with very many sizes."""

import json
import pickle
from fractions import Fraction

import pytest
from flint import fmpq

from symbounds import InputError, budget
from symbounds.budget import Release
from symbounds.budget.plans.accounting import Account, Cost
from tests.helpers import ROOT


def plan(*releases, **options):
    return budget.plan(releases, **{"eps": 5, "delta": 1e-5, "neighbours": "add-remove", **options})


@pytest.mark.parametrize(
    ("release", "job", "options"),
    [
        ({"mechanism": "gaussian", "sigma": 9, "sensitivity": 2}, "epsilon", {"sigma": 4.5}),
        ({"mechanism": "gaussian", "sigma": 2, "batch_size": 10}, "epsilon", {"sigma": 2, "sample_rate": 0.1}),
        ({"mechanism": "discrete-gaussian", "sigma": 5}, "epsilon", {"sigma": 5, "noise": "discrete-gaussian"}),
        ({"mechanism": "discrete-laplace", "eps": 0.1}, "compose", {"eps": 0.1}),
        ({"mechanism": "approximate", "eps": 0.1, "delta": 1e-7}, "compose", {"eps": 0.1, "delta_each": 1e-7}),
    ],
)
def test_one_kind_of_release_totals_as_its_job_does(release, job, options):
    found = plan(Release("a", repeats=20, **release), N=100)
    assert str(found.spent) == str(getattr(budget, job)(count=20, delta=1e-5, **options))
    assert json.loads(json.dumps(found.to_json()))["within_budget"]


def test_a_mixed_plan_uses_its_budget():
    training = Release("a", mechanism="gaussian", sigma=3, sample_rate=0.2, repeats=4)
    choice = Release("b", mechanism="approximate", eps=0.5, delta=1e-8)
    found = plan(training, choice, Release("c", mechanism="discrete-gaussian", weight=1))
    assert (found.method, found.within_budget, str(found.rho), found.mu) == ("near-optimal", True, "inf", None)
    assert 0.995 * found.eps < Fraction(str(found.spent)) <= found.eps
    assert "Poisson" in found.notes[0]
    assert pickle.loads(pickle.dumps(found)) == found


def test_the_sample_file_counts_its_epochs():
    found = budget.plan(ROOT / "examples" / "training.toml", eps=1)
    assert (found.releases[0].repeats, found.within_budget) == (4688, False)


def test_the_curve_of_a_plan_holds_its_total():
    found = plan(Release("a", mechanism="approximate", eps=0.2, delta=1e-7, repeats=9), Release("b", eps=0.3))
    points = budget.profile(found).points
    assert all(delta.upper > 1e-5 for eps, delta in points if eps < Fraction(found.spent.text("down")))
    assert 8.99e-7 < points[-1][1].upper < 1e-6


def test_many_sizes_are_totalled_within_half_a_percent():
    costs = [Cost(fmpq(10_000 + size, 10**6), fmpq(0), 1) for size in range(-300, 301)]
    totals, alike = Account(costs, fmpq(1, 10**6)).totals(15), budget.compose(eps=0.01, count=601, delta=1e-6)
    assert 0.999 * alike.lower < totals["near-optimal"].upper < 1.005 * alike.upper < 0.95 * totals["zcdp"].lower


def test_own_deltas_can_overdraw_the_budget():
    found = plan(Release("a", mechanism="approximate", eps=0.1, delta=1e-5, repeats=2))
    assert (found.within_budget, str(found.spent), "own δ" in found.summary) == (False, "inf", True)
    assert "at most 100%" in found.attacker[1]


def test_gaussian_plans_have_a_mu():
    assert plan(Release("a", mechanism="gaussian", sigma=4, repeats=4)).mu.text() == "0.500000000000000"


def test_discrete_error_bars_are_whole():
    laplace, gaussian = plan(
        Release("a", mechanism="discrete-laplace", eps=0.5), Release("b", mechanism="discrete-gaussian", sigma=10)
    ).releases
    assert (laplace.scale.exact, laplace.error.exact, gaussian.error.exact) == (2, 6, 20)


def test_words_under_a_new_key_are_still_a_remark(tmp_path):
    (tmp_path / "a.csv").write_text("name,mechanism,weight,epoch,sigma\na,laplace,1,spring,")
    [warning] = budget.plan(tmp_path / "a.csv", eps=1, neighbours="add-remove").warnings
    assert "'epoch' is ignored" in warning


@pytest.mark.parametrize(
    ("release", "options", "words"),
    [
        ({"mechanism": "gaussian", "sigma": 1, "sample_rate": 0.1}, {"neighbours": "replace-one"}, "add-remove"),
        ({"mechanism": "gaussian", "sigma": 1, "eps": 1}, {}, "only one of sigma"),
        ({"mechanism": "gaussian", "sigma": 1, "batch_size": 5}, {}, "needs N"),
        ({"sigma": 1}, {}, "sigma is for Gaussian"),
        ({"eps": 1, "sample_rate": 0.1}, {}, "Gaussian noise only"),
        ({"mechanism": "approximate", "eps": 1}, {}, "needs its delta"),
    ],
)
def test_contradictions_are_refused(release, options, words):
    with pytest.raises(InputError, match=words):
        plan(Release("a", **release), **options)
