"""The property-based engine: where it looks, what it counts, and that it bites."""

import math
from fractions import Fraction

import pytest
from flint import arb
from hypothesis import strategies

from symbounds import InputError, Property, exact
from symbounds.bounds.names import NAMES
from symbounds.claims.testing.closed_forms import run_statement_tests
from symbounds.claims.testing.generation import Search
from symbounds.claims.testing.properties import run_property_tests
from symbounds.kernel.terms import ONE, apply, number, substitute, subterms
from symbounds.sampling.strategies import all_hold, points
from symbounds.syntax.reader import Definition, read_statement, read_term


def run(claim, *, cases=60, take=None, names=NAMES, **options):
    statement = read_statement(claim, names=names, **options)
    values = {name: read_term(take, variables=statement.variables) for name in statement.exists if take}
    return run_statement_tests(statement, cases=cases, seed=claim, take=values)


def drawn(claim, cases=200, **options):
    statement, seen = read_statement(claim, names=NAMES, **options), []
    Search(lambda point: seen.append(point) or "held").run(points(statement), (), cases, "seed")
    assert all(all_hold(statement.hypotheses, point) for point in seen)
    return [{name.name: value for name, value in point.items()} for point in seen]


def test_points_reach_the_edges_and_the_extreme_regimes():
    found = [{name: value.value for name, value in point.items()} for point in drawn("theorem4 >= 0", 500)]
    assert any(point["t"] == 1 for point in found) and any(point["Z"] == 2 for point in found)
    assert any(1 < point["t"] == point["N"] for point in found)
    assert any(1 < point["t"] < point["N"] for point in found)
    assert max(point["N"] for point in found) > 10**20 and max(point["Z"] for point in found) > 10**6
    assert min(point["eps"] for point in found) * 10**100 < 1


def test_an_irrational_edge_is_drawn_exactly():
    assert read_term("log(3)") in [point["x"] for point in drawn("x >= 0", 30, where="0 < x <= log(3)")]


def test_points_lie_on_equalities():
    found = drawn("p*q >= 0", 30, where=["p + q == 1", "p >= 0", "q >= 0"])
    assert len(found) > 10 and all(point["p"].value + point["q"].value == 1 for point in found)


def test_the_same_points_are_drawn_whatever_is_imported_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = drawn("x*n >= 0", 80, integers="n")
    (tmp_path / "fresh_constants.py").write_text(f"SOME = {list(range(-290, 290, 7))}")
    monkeypatch.syspath_prepend(tmp_path)
    __import__("fresh_constants")
    assert drawn("x*n >= 0", 80, integers="n") == before
    assert not (tmp_path / ".hypothesis").exists()


def test_the_search_finds_by_itself_that_claim_2_exceeds_claim_1():
    verdict = run("claim2 <= claim1")
    assert (verdict.verdict, verdict.witness) == ("refuted", {"N": "1", "Z": "2"})
    assert float(verdict.sides.left) / float(verdict.sides.right) == pytest.approx(math.e / math.sqrt(2 * math.pi))
    assert verdict.checked is not None


@pytest.mark.parametrize(
    ("claim", "options"),
    [
        ("claim2 < claim1", {"where": "Z >= 3"}),
        ("theorem4 <= prop2_t", {}),
        ("theorem4 <= prop2", {"exists": "t", "take": "ceil(eps*N)"}),
        ("log(exp(x)) == x", {}),
    ],
)
def test_true_claims_are_tested(claim, options):
    verdict = run(claim, **options)
    assert verdict.verdict == "tested" and verdict.cases + verdict.undecided == 60


def flipped_sign(body):
    subtracted = next(part for part in reversed(list(subterms(body))) if part.op == "neg" and part.variables)
    return substitute(body, {subtracted: subtracted.args[0]})


@pytest.mark.parametrize(
    ("claim", "where", "name", "mutate"),
    [
        ("theorem4 <= prop2_t", (), "theorem4", flipped_sign),
        ("theorem4 <= prop2_t", (), "theorem4", lambda body: body + Fraction(1, 10**40)),
        ("theorem4 <= prop2_t", (), "prop2_t", lambda body: body * (1 - Fraction(1, 10**40))),
        ("theorem5 <= prop3_t", (), "theorem5", flipped_sign),
        ("claim2 < claim1", "Z >= 3", "claim2", lambda body: substitute(body, {apply("pi"): number(2)})),
        ("types <= claim1", (), "claim1", lambda body: body - ONE),
    ],
)
def test_a_mutated_bound_is_caught(claim, where, name, mutate):
    true = NAMES[name]
    names = {other: NAMES[other] for other in claim.split()[::2]}
    names[name] = Definition(true.parameters, mutate(true.body), true.domain)
    assert run(claim, where=where, names=names).verdict == "refuted"


def test_there_is_no_tolerance():
    assert run("x^2 >= 1e-200", where="x > 0", cases=300).verdict == "refuted"
    assert run("exp(x) > 1 + x").witness == {"x": "0"}


def test_an_undefined_point_is_reported_as_such():
    verdict = run("x/x == 1")
    assert (verdict.verdict, verdict.witness) == ("undefined", {"x": "0"})


def test_a_value_that_is_not_found_refutes_nothing_and_confirms_nothing():
    verdict = run("y^2 < -x^2", exists="y", cases=10)
    assert verdict.verdict == "unknown" and verdict.cases == 0 and verdict.undecided > 0


def test_a_suggested_value_of_an_integer_must_be_whole():
    assert run("n == x + 1/2", exists="n", integers="n x", take="x + 1/2", cases=10).verdict == "unknown"


def test_an_empty_domain_is_never_tested():
    assert run("x >= 0", where=["x > 1", "x < 0"], cases=5).verdict == "unknown"


def judged(compare, strategy=None, **options):
    strategy = strategies.integers(0, 1000) if strategy is None and not options else strategy
    return run_property_tests(Property("", compare, strategy=strategy, **options), cases=40, seed="seed")


def test_a_property_is_shrunk_and_shows_both_sides():
    verdict = judged(
        lambda case: (case["n"] ** 2, "<", 50), strategies.fixed_dictionaries({"n": strategies.integers(0)})
    )
    assert (verdict.witness, str(verdict.sides.left), str(verdict.sides.right)) == ({"n": "8"}, "64", "50")


def test_terms_decide_a_tie_and_balls_do_not():
    assert judged(lambda n: (exact("log(2*n + 2)", n=n), "==", exact("log(2) + log(n + 1)", n=n))).cases == 40
    verdict = judged(lambda n: (arb(n + 2).log(), "<=", arb(n + 2).log()))
    assert (verdict.verdict, verdict.cases, verdict.undecided) == ("unknown", 0, 40)


def test_balls_get_the_precision_that_they_need():
    assert judged(lambda n: (arb(2).log() + arb(2) ** -500, "<=", exact("log(2)"))).verdict == "refuted"


def test_every_comparison_of_a_case_counts():
    assert judged(lambda n: iter([(0, "<=", n), (n, "!=", 3), (1, "<", 2)]), examples=[1, 3]).witness == {"case": "3"}


def test_cases_outside_the_domain_are_not_counted():
    assert judged(lambda n: (n, ">", 0) if n else None, examples=[0, 1, 2, 2]).cases == 2


@pytest.mark.parametrize(
    ("comparison", "verdict"),
    [
        ((math.inf, "<=", math.inf), "tested"),
        ((math.inf, "<", math.inf), "refuted"),
        ((math.inf, "<=", 10**400), "refuted"),
        ((0, "<", -math.inf), "refuted"),
        ((arb("nan"), "<=", math.inf), "unknown"),
        ((apply("log", 0), "<=", math.inf), "undefined"),
    ],
)
def test_infinite_and_missing_values(comparison, verdict):
    assert judged(lambda _: comparison, examples=[0]).verdict == verdict


@pytest.mark.parametrize("answer", [True, (0.1, "<=", 1), (1, 2), (1, "=<", 2), (math.nan, "<", 1)])
def test_an_answer_that_is_not_rigorous_is_refused(answer):
    with pytest.raises(InputError):
        judged(lambda _: answer, examples=[0])


def test_exact_keeps_to_the_domain_of_a_bound():
    with pytest.raises(InputError, match="t <= N, which fails at N = 2, t = 3"):
        exact("theorem4", N=2, Z=2, t=3, eps=1)
    with pytest.raises(InputError, match="needs a value for eps"):
        exact("theorem4", N=2, Z=2, t=1)
