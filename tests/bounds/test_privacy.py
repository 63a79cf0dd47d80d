import math

import pytest

from symbounds import InputError, best, bound, plan


def log_ball(r, Z):
    return math.log(math.comb(r + Z - 1, Z - 1))


@pytest.mark.parametrize(("N", "Z", "rho", "eps", "delta"), [(300, 4, 1e-4, 0.02, 1e-6), (7, 2, 0.3, 1, 0.1)])
def test_each_is_least_over_every_radius(N, Z, rho, eps, delta):
    terms = {
        "ball_zcdp": lambda r: -(max(0, log_ball(r, Z) ** 0.5 - r * rho**0.5) ** 2),
        "radius_zcdp": lambda r: rho * r**2 - log_ball(r, Z),
        "ball_approx": lambda r: math.log(
            math.exp(eps * r - log_ball(r, Z)) + delta * math.expm1(eps * r) / math.expm1(eps)
        ),
    }
    found = {each.bound.name: each.value for each in best(N=N, Z=Z, rho=rho, eps=eps, delta=delta).entries}
    for name, term in terms.items():
        assert float(found[name]) == pytest.approx(log_ball(N, Z) + min(map(term, range(N + 1))))


def test_concentrated_privacy_on_the_command_line(cli):
    document = cli("best", "-N", 60000, "-Z", 10, "--rho", "1e-4", "--digits", 5, "--json").json
    assert (document["leakage"]["bound"], document["leakage"]["upper"]) == ("ball_zcdp", "66.741")
    largest = cli("plan", "--gap", 0.05, "-N", 50, "--expected", "--find", "rho", "--digits", 4, "--json").json["rho"]
    assert float(largest["value"]) == pytest.approx(2 * 0.05**2, rel=1e-3)


def test_a_delta_rules_out_every_bound_for_pure_privacy():
    ranking = best(N=1000, Z=3, eps=0.01, delta=0.01, outputs=50)
    assert {each.bound.name for each in ranking.entries if "eps" in each.bound.parameters} == {"ball_approx"}
    assert ranking.expected.bound.name == "gen_bounded_approx"
    assert float(ranking.expected.gap) == pytest.approx((math.exp(0.01) - 0.98) / (math.exp(0.01) + 1))
    assert best(N=1000, Z=3, eps=0.01, delta=0).to_json() == best(N=1000, Z=3, eps=0.01).to_json()


def test_gaussian_privacy_is_concentrated_and_more():
    gaussian, concentrated = best(N=1000, Z=3, mu=0.02), best(N=1000, Z=3, rho=0.0002)
    assert gaussian.leakage.to_json() == concentrated.leakage.to_json()
    assert float(gaussian.expected.gap) == pytest.approx(math.erf(0.01 / 2**0.5))
    assert float(concentrated.expected.gap) == pytest.approx(0.01)


def test_without_an_alphabet_leakage_has_no_bound():
    ranking = best(N=1000, rho=1e-4)
    assert ranking.to_json()["leakage"]["upper"] == "inf" and ranking.tail.vacuous and not ranking.absolute.vacuous


def test_the_least_n_is_found_where_the_gap_later_rises():
    setting = {"Z": 50, "eps": 1e-4, "delta": 1e-100}
    least = plan(gap=0.04, **setting).N
    gaps = [best(N=N, **setting, digits=8).tail.gap for N in (least - 1, least, 5000)]
    assert least < 1500 and [gap.upper <= 0.04 for gap in gaps] == [False, True, False]


@pytest.mark.parametrize(("find", "more"), [("rho", {}), ("mu", {}), ("eps", {"delta": 1e-15})])
def test_the_largest_level_is_on_the_edge(find, more):
    setting = {"N": 3000, "Z": 4, **more}
    level = getattr(plan(gap=0.04, find=find, digits=3, **setting), find).exact
    gaps = [float(best(**setting, **{find: each}).tail.gap) for each in (level, float(level) * 1.011)]
    assert gaps[0] <= 0.04 < gaps[1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: best(N=10, Z=2, rho=1, mu=1), "not both"),
        (lambda: best(N=10, Z=2, delta=0), "goes with eps"),
        (lambda: best(N=10, Z=2, eps=1, delta=2), "delta <= 1"),
        (lambda: best(N=10, Z=2, mu=-1), "mu >= 0"),
        (lambda: plan(gap=0.1, N=10, Z=2, rho=1), "largest rho"),
        (lambda: plan(gap=0.1, Z=2, find="mu"), "give that too"),
        (lambda: plan(gap=0.1, N=10, find="sigma"), "sigma"),
        (lambda: plan(gap=0.1, rho=1), "needs Z"),
        (lambda: bound("theorem4").evaluate(N=10, Z=2, eps=1, delta=0.1), "delta"),
    ],
)
def test_what_makes_no_sense_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
