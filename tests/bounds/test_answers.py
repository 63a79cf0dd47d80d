import math
from fractions import Fraction

import pytest

from symbounds import Bound, InputError, best, bound, plan


def test_the_papers_large_setting():
    ranking = best(N=10**7, Z=10**6, eps=0.1, sigma=2, confidence=0.99)
    names = [entry.bound.name for entry in ranking.entries]
    assert names[:2] == ["per_record", "ball_sum"] and names.index("group_privacy") < names.index("theorem5")
    leakage, information = float(ranking.leakage.value), float(ranking.information.value)
    assert information == pytest.approx(1e6 * math.tanh(0.05))
    assert float(ranking.expected.gap) == pytest.approx(math.sqrt(8 * information / 1e7))
    assert float(ranking.absolute.gap) == pytest.approx(math.sqrt(8 * (information + math.log(2)) / 1e7), rel=1e-12)
    assert float(ranking.tail.gap) == pytest.approx(math.sqrt(8 * (leakage + math.log(200)) / 1e7), rel=1e-12)
    assert ranking.tail.bound.name == "ball_sum" and not ranking.tail.vacuous


def test_a_flagged_bound_is_ranked_but_wins_only_on_request(monkeypatch):
    setting = {"N": 10**12, "Z": 2, "eps": "1e-4"}
    assert best(**setting).information.bound.name == "theorem6"
    monkeypatch.setitem(vars(bound("theorem6")), "standing", "gap")
    assert best(**setting).entries[0].bound.name == "theorem6"
    assert not best(**setting).information.bound.flagged
    daring = best(**setting, include_flagged=True)
    assert daring.information.bound.name == "theorem6" and daring.tail.bound.name == "binary_exact"
    assert "flagged" in daring.notes()[0]


def test_only_what_applies_is_ranked():
    def names(**setting):
        return {entry.bound.name for entry in best(N=100, **setting).entries}

    assert names(Z=3) == {"prop1", "theorem8", "theorem8_claim2", "type_entropy"}
    assert names(eps=1) == {"group_privacy", "per_record"}
    assert names(Z=3, eps=2).isdisjoint({"prop2", "theorem9", "binary_exact"})
    assert best(N=100, Z=3, outputs=2).leakage.bound.name == "log_outputs"


def test_a_winner_is_told_apart_beyond_the_digits_shown():
    assert best(N=1000, Z=2, eps="1e-300", digits=3).leakage.bound.name == "binary_exact"
    assert best(N=1000, Z=2, eps=0).expected.gap.exact == 0


def test_a_loss_range():
    ranking = best(N=10, Z=1000, eps="log(3)", loss_range=(-1, 3))
    assert ranking.expected.bound.name == "gen_bounded_loss" and float(ranking.expected.gap) == pytest.approx(2)
    assert not ranking.expected.vacuous
    assert best(N=10, Z=1000, loss_range="-1,3").tail.vacuous


def test_ones_own_bound_is_ranked_and_its_name_stays_text():
    ranking = best(N=100, Z=3, eps=1, bounds=[Bound("<b>", "eps/N", quantity="information")])
    assert ranking.information.bound.name == "<b>" != ranking.leakage.bound.name
    assert "&lt;b&gt;" in ranking._repr_html_() and "<b>" not in ranking._repr_html_()


@pytest.mark.parametrize(
    "setting",
    [{"Z": 10, "eps": 0.1}, {"Z": 10**6}, {"eps": "0.001"}, {"Z": 3, "eps": 0}, {"Z": 5, "eps": 2, "sigma": 1}],
)
@pytest.mark.parametrize("kind", ["tail", "expected"])
def test_the_least_n_is_enough_and_one_less_is_not(setting, kind):
    least = plan(gap="1/32", expected=kind == "expected", **setting).N
    assert best(N=least, **setting).guarantees[kind].gap.upper <= 1 / 32
    assert least == 1 or best(N=least - 1, **setting).guarantees[kind].gap.lower > 1 / 32


@pytest.mark.parametrize("setting", [{"Z": 10}, {"Z": 2}, {}])
@pytest.mark.parametrize("kind", ["tail", "expected"])
def test_the_largest_eps_is_enough_and_the_next_is_not(setting, kind):
    eps = plan(gap="1/32", N=2000, expected=kind == "expected", digits=6, **setting).eps.exact
    gaps = [best(N=2000, eps=each, **setting).guarantees[kind].gap for each in (eps, eps * Fraction(100_001, 100_000))]
    assert gaps[0].upper <= 1 / 32 < gaps[1].lower


def test_no_eps_and_any_eps():
    none, every = plan(gap=0.01, N=100, Z=2), plan(gap=0.1, N=10**6, Z=5)
    assert not none.feasible and none.to_json()["eps"] is None
    assert every.to_json()["eps"]["value"] == "inf" and "ε-DP" not in every.notes()[0]
    assert "Any ε" in every._repr_html_()


def test_an_answer_can_be_passed_back():
    assert best(N=5000, Z=10, eps=plan(gap="1/16", N=5000, Z=10, digits=3).eps).tail.gap.upper <= 1 / 16


def test_no_n():
    nothing = plan(gap=0.01, eps=1)
    assert not nothing.feasible and nothing.to_json()["N"] is None and str(nothing).startswith("No N")


@pytest.mark.parametrize(
    ("ask", "values", "message"),
    [
        (best, {"N": 10}, "give Z"),
        (best, {"N": 0, "Z": 2}, "N = 0"),
        (best, {"N": 10, "Z": 2, "confidence": 95}, "confidence = 95"),
        (best, {"N": 10, "Z": 2, "sigma": 0}, "sigma = 0"),
        (best, {"N": 10, "Z": 2, "sigma": 1, "loss_range": (0, 1)}, "not both"),
        (best, {"N": 10, "Z": 2, "loss_range": "1,0"}, "loss range"),
        (best, {"N": 10, "Z": 2, "bounds": [Bound("count", "N")]}, "can't be ranked"),
        (plan, {"gap": 0, "Z": 2}, "gap = 0"),
        (plan, {"gap": 1, "Z": 2}, "asks for nothing"),
        (plan, {"gap": 0.1, "N": 5, "eps": 1}, "leave out"),
        (plan, {"gap": 0.1}, "give Z"),
    ],
)
def test_bad_input(ask, values, message):
    with pytest.raises(InputError, match=message):
        ask(**values)
