import itertools
import math
from fractions import Fraction

import mpmath
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from symbounds import InputError, LimitError, SymboundsError, best, budget
from symbounds.budget import Release
from symbounds.budget.accountants import losses
from symbounds.budget.plans.accounting import Account, Cost
from tests.helpers import ROOT

mp = mpmath.MPContext()
mp.dps = 60
TOML = (ROOT / "examples" / "plan.toml").read_text()
CSV = (ROOT / "examples" / "plan.csv").read_text()


def plan(*releases, **options):
    return budget.plan(releases, **{"eps": 1, "neighbours": "replace-one", **options})


def from_file(folder, name, text, **options):
    (folder / name).write_text(text, encoding="utf-8")
    return budget.plan(folder / name, **options)


def needed_delta(pure, mu, total):
    """δ at ``total`` of randomised responses beside Gaussian noise, by listing every outcome."""
    needed, sizes = 0, [(mp.mpf(eps), count) for eps, count in pure]
    for lies in itertools.product(*(range(count + 1) for _, count in sizes)):
        pairs = list(zip(sizes, lies, strict=True))
        chance = math.prod(math.comb(n, k) * mp.exp(-k * eps) / (1 + mp.exp(-eps)) ** n for (eps, n), k in pairs)
        rest = mp.mpf(total) - sum((n - 2 * k) * eps for (eps, n), k in pairs)
        tail = mu and mp.ncdf(mu / 2 - rest / mu) - mp.exp(rest) * mp.ncdf(-mu / 2 - rest / mu)
        needed += chance * (tail if mu else max(0, -mp.expm1(rest)))
    return needed


def test_without_delta_the_shares_are_exact():
    found = plan(Release("a", eps=0.1), Release("b", weight=1, repeats=11, contributions=5, sensitivity=2))
    assert [release.eps for release in found.releases] == [Fraction(1, 10), Fraction(9, 110)]
    assert found.releases[1].scale.exact == Fraction(1100, 9)
    assert (found.within_budget, found.spent.exact, found.method) == (True, 1, "basic")


@pytest.mark.parametrize(("total", "within"), [("0.3", True), ("0.3 - 1e-40", False)])
def test_the_budget_is_met_exactly(total, within):
    assert plan(Release("a", eps=0.1, repeats=3), eps=total).within_budget is within


def test_irrational_amounts_are_rounded_down_and_still_fit():
    found = plan(Release("a", eps="log(2)", repeats=2), eps="log(4)")
    assert found.within_budget
    assert 0 < mp.log(2) - mp.mpf(found.releases[0].eps.numerator) / found.releases[0].eps.denominator < 1e-18


@pytest.mark.parametrize("fixed", [1, 2])
def test_weighted_releases_with_nothing_left_are_over_budget(fixed):
    found = plan(Release("a", eps=fixed), Release("b", weight=1))
    assert not found.within_budget
    assert (found.releases[1].eps, str(found.releases[1].scale)) == (0, "inf")


def test_one_gaussian_release_may_take_the_whole_budget():
    found = plan(Release("a", mechanism="gaussian", weight=1), delta=1e-5)
    assert (found.within_budget, found.spent.exact, str(found.releases[0].scale)) == (True, 1, "3.73063163481595")


def test_gaussian_releases_compose_exactly_and_not_by_adding():
    found = plan(Release("a", mechanism="gaussian", weight=1, repeats=4), delta=1e-5)
    assert (found.method, found.releases[0].delta) == ("optimal", Fraction(1, 400_000))
    assert 2 * 3.7306316 < float(found.releases[0].scale) < 2 * 3.7306316 * 1.001


def test_basic_composition_is_not_used_where_the_deltas_exceed_the_budget():
    found = plan(Release("a", mechanism="gaussian", eps=0.5, delta=1e-3, repeats=2), delta=1e-9)
    assert "basic" not in found.totals
    assert not found.within_budget


def test_equal_releases_get_the_optimal_share():
    found = plan(Release("a", weight=1, repeats=10**6), delta=1e-6)
    assert found.releases[0].eps == Fraction(str(budget.share(total=1, count=10**6, delta=1e-6, digits=4)))


@pytest.mark.parametrize("gaussian", [False, True])
@pytest.mark.parametrize("delta", ["1e-3", "1e-30"])
def test_unequal_releases_match_a_listing_of_every_outcome(gaussian, delta):
    pure = [("0.1", 12), ("0.37", 3), ("0.011", 5)]
    releases = [Release(eps, eps=eps, repeats=count) for eps, count in pure]
    releases += [Release("sum", mechanism="gaussian", eps=0.5, delta=1e-6, repeats=2)] * gaussian
    total = plan(*releases, delta=delta).totals["optimal"]
    mu = gaussian and mp.sqrt(2) / budget.sigma(eps=0.5, delta=1e-6, digits=50).value
    assert total.certified
    assert needed_delta(pure, mu, total.upper) <= mp.mpf(delta) <= needed_delta(pure, mu, total.lower)


@pytest.mark.parametrize(("sizes", "method"), [((1, 2, 3), "optimal"), ((101, 233, 317), "near-optimal")])
def test_the_grid_is_never_below_the_exact_total(monkeypatch, sizes, method):
    costs = [Cost(fmpq(size, 10 * sizes[0]), fmpq(0), 14) for size in sizes]
    exact = Account(costs, fmpq(1, 10**6)).totals(15)["optimal"]
    monkeypatch.setattr(losses, "MAX_LOSSES", 256)
    gridded = Account(costs, fmpq(1, 10**6)).totals(15)[method]
    assert exact.lower <= gridded.upper <= exact.upper * (1.003 if method == "near-optimal" else 1 + 1e-14)


@pytest.mark.parametrize("digits", [3, 30])
def test_shares_found_on_the_grid_fit_at_any_digits(digits):
    found = plan(
        Release("a", weight=1, repeats=10**4), Release("b", weight=3.14159, repeats=9), delta=1e-6, digits=digits
    )
    assert (found.method, found.within_budget, found.spent.certified) == ("near-optimal", True, True)
    assert 0.995 < found.spent.lower <= 1


def test_very_many_unequal_releases_fall_back_on_zcdp():
    found = plan(Release("a", weight=1, repeats=10**12), Release("b", weight=3), delta=1e-9)
    assert (found.method, found.within_budget) == ("zcdp", True)
    assert found.spent.lower > 0.998


@given(
    st.lists(st.tuples(st.integers(1, 9), st.integers(1, 3), st.booleans()), min_size=1, max_size=2),
    st.sampled_from(["1e-20", "0.05", "3"]),
    st.sampled_from(["1e-40", "1e-6", "0.1"]),
)
def test_weighted_plans_stay_within_their_budget(rows, total, delta):
    releases = [
        Release("a", weight=weight, repeats=repeats, mechanism="gaussian" if gaussian else "laplace")
        for weight, repeats, gaussian in rows
    ]
    found = plan(*releases, eps=total, delta=delta)
    assert found.within_budget
    assert Fraction(found.spent.text("down")) <= Fraction(total)
    pure = [(mp.mpf(r.eps.numerator) / r.eps.denominator, r.repeats) for r in found.releases if not r.delta]
    mu = mp.sqrt(mp.fsum(r.repeats / mp.mpf(r.scale.upper) ** 2 for r in found.releases if r.delta))
    assert needed_delta(pure, mu, total) <= mp.mpf(delta)


@pytest.mark.parametrize(("neighbours", "steps"), [("replace-one", 1), ("Add/Remove", 2)])
def test_the_bridge_uses_replace_one_neighbours(neighbours, steps):
    bridge = plan(Release("a", eps=0.05, repeats=2), neighbours=neighbours, N=1000, Z=3).overfitting
    assert bridge.eps == steps * Fraction(1, 10)
    assert bridge.ranking.to_json() == best(N=1000, Z=3, eps=bridge.eps).to_json()
    assert float(bridge.information) == pytest.approx(1000 * steps**2 * 0.1 * math.tanh(0.025))
    assert float(bridge.gap) == pytest.approx(math.sqrt(float(bridge.rho) / 2))


@pytest.mark.parametrize(("neighbours", "steps"), [("replace-one", 1), ("add-remove", 2)])
def test_gaussian_noise_gets_a_gap_with_high_probability(neighbours, steps):
    noisy, options = Release("a", mechanism="gaussian", eps=1), {"delta": 1e-5, "N": 10**4, "neighbours": neighbours}
    expected = best(N=10**4, Z=3, mu=steps / 3.7306316348)
    assert float(plan(noisy, Z=3, **options).overfitting.ranking.tail.gap) == pytest.approx(float(expected.tail.gap))
    assert any("Give Z" in sentence for sentence in plan(noisy, **options).overfitting.sentences)
    mixed = plan(noisy, Release("b", eps=0.1), Z=3, **options)
    leakage = best(N=10**4, Z=3, rho=steps**2 * float(mixed.rho)).leakage.value
    assert float(mixed.overfitting.ranking.leakage.value) == pytest.approx(float(leakage))


def test_with_gaussian_noise_only_rho_crosses_the_bridge():
    found = plan(Release("a", mechanism="gaussian", eps=1), delta=1e-5, N=10**6, Z=3)
    assert found.overfitting.eps is None and found.overfitting.ranking.leakage.bound.name == "ball_zcdp"
    assert float(found.overfitting.information) == pytest.approx(10**6 / (2 * 3.7306316348**2))
    assert any("don't apply" in sentence for sentence in found.overfitting.sentences)
    assert "not far below 1/N" in found.warnings[0]


def test_the_attacker_is_described_on_the_safe_side():
    assert "at most 75.03%" in plan(Release("a", eps=1.1), eps=2).attacker[1]


def test_names_are_escaped_for_notebooks():
    assert "&lt;b&gt;" in plan(Release("<b>", weight=1))._repr_html_()


def test_a_spreadsheet_reads_like_its_plain_form(tmp_path):
    saved = "Our plan;;\n\n" + CSV.replace(",", ";").replace("0.25", "25%").replace(".", ",").replace("eps", "Fixed ε")
    plain = from_file(tmp_path, "a.csv", CSV)
    assert [release.eps for release in plain.releases] == [Fraction(1, 10), Fraction(3, 20), Fraction(1, 80)]
    assert from_file(tmp_path, "b.csv", saved) == plain


def test_an_extra_column_is_ignored_only_if_it_holds_no_numbers(tmp_path):
    text = "name,mechanism,weight,owner\na,laplace,1,"
    options = {"eps": 1, "neighbours": "add-remove"}
    assert "'owner' is ignored" in from_file(tmp_path, "a.csv", text + "Ann", **options).warnings[0]
    with pytest.raises(InputError, match="unknown key 'times'"):
        from_file(tmp_path, "a.csv", text.replace("owner", "times") + "12", **options)


def test_options_override_the_file(tmp_path):
    assert not from_file(tmp_path, "a.csv", CSV, eps=0.05).within_budget


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("a.toml", "version = 1", "version = 2", "version = '2' is not known"),
        ("a.toml", "repeats = 52", "repeat = 52", "release 2: unknown key 'repeat'; did you mean 'repeats'"),
        ("a.toml", 'neighbours = "add-remove"', "", "must name its neighbours"),
        ("a.toml", "eps = 1\n", "", "no total"),
        ("a.toml", "delta = 1e-8", "", "release 4: Gaussian noise needs a delta"),
        ("a.toml", "eps = 0.05", "eps = 0.05\nweight = 1", "release 1: .* not both"),
        ("a.toml", "eps = 0.05", "eps = 0.05\ndelta = 1e-9", "Laplace noise spends no delta"),
        ("a.toml", "weight = 2", "weight = 0", "weight = 0"),
        ("a.toml", "N = 50_000", "", "needs N"),
        ("a.csv", "visits,laplace", "visits,laplas", "row 5: unknown mechanism 'laplas'; did you mean 'laplace'"),
        ("a.csv", "5,4,", "5,-4,", "row 5: repeats = '-4'"),
        ("a.csv", "5,4,", '5,"1,000",', "row 5, column 'repeats': 1,000 is ambiguous"),
        ("a.csv", "visits,laplace", "Total,", "row 5: the release has no mechanism"),
        ("a.csv", "visits,laplace", "again,budget", "only one budget row"),
    ],
)
def test_mistakes_in_files_are_refused_by_place(tmp_path, name, old, new, words):
    with pytest.raises(InputError, match=words):
        from_file(tmp_path, name, (TOML if name == "a.toml" else CSV).replace(old, new))


def test_limits():
    with pytest.raises(LimitError, match="releases"):
        plan(*[Release("a", weight=1)] * 10_001)
    with pytest.raises(LimitError, match="for plans"):
        plan(Release("a", weight=1), eps=1e7)


PIECES = [
    "",
    "0",
    "-1",
    "1e-300",
    "9^9^9",
    "nan",
    "true",
    "[1]",
    "{a=1}",
    '"x"',
    '"budget"',
    "1/3",
    "1e30",
    "2020-01-01",
]
SMALL_TOML = (
    'version = 1\neps = 1\nneighbours = "add-remove"\n[[releases]]\nname = "a"\nmechanism = "laplace"\nweight = 1'
)

NOISE_CSV = """name,mechanism,eps,delta,sigma,sample_rate,batch_size,epochs,repeats,N,neighbours
all,budget,30,1e-6,,,,,,8,add-remove
a,gaussian,,,4,,4,1,,,
b,approximate,0.5,1e-8,,,,,,,
c,discrete-gaussian,,,3,,,,2,,
"""


@pytest.mark.fuzz
@pytest.mark.parametrize(
    ("name", "text"), [("a.toml", SMALL_TOML), ("a.csv", CSV), ("b.csv", NOISE_CSV)], ids=["toml", "csv", "noise"]
)
@given(data=st.data())
def test_only_our_own_errors_escape(tmp_path, name, text, data):
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.sampled_from([at + 1 for at, letter in enumerate(text) if letter in ",=\n"]))
        end = next((at for at in range(start, len(text)) if text[at] in ",\n"), len(text))
        text = text[:start] + data.draw(st.sampled_from(PIECES) | st.text(max_size=5)) + text[end:]
    try:
        found = from_file(tmp_path, name, text)
    except SymboundsError:
        return
    assert found.to_json()["within_budget"] is found.summary.startswith("Within")
