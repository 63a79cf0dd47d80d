"""The automatic prover: what it reaches, and that it never reaches too far."""

import pytest
from flint import fmpq

from symbounds.kernel.certificates import replay
from symbounds.kernel.errors import InputError
from symbounds.kernel.rules import Step, opening, reduce
from symbounds.prover.search import Search, Stuck, prove_goal, prove_statement
from symbounds.prover.simplex import vanishing_combination
from symbounds.prover.strategy import TACTICS
from symbounds.sampling.signs import simplest_between
from symbounds.syntax.reader import read_statement
from symbounds.syntax.write.text import to_text
from tests.helpers import cases, with_slow

LONG_SEARCHES = {"pinsker-quartic", "kearns-saul", "kl-hellinger", "entropy-topsoe-power", "donsker-varadhan"}
PATIENCE = 300  # far beyond need: no test here is about speed
CORPUS = cases("inequalities")
# The benchmark runs all of truths.jsonl.
TRUE = [row for row in (*CORPUS, *cases("truths")[::4]) if row["truth"]]
QUICK = {row["id"] for row in (*CORPUS, *cases("truths")[8::24])} - LONG_SEARCHES


def statement_of(row):
    return read_statement(row["claim"], where=row["where"], integers=row["integers"])


@pytest.mark.parametrize("row", with_slow(TRUE, lambda row: row["id"] not in QUICK), ids=lambda row: row["id"])
def test_proves(row):
    statement = statement_of(row)
    checked = replay(prove_statement(statement, timeout=PATIENCE))
    assert (checked.verdict, checked.statement) == ("proved", statement)


@pytest.mark.parametrize("row", [row for row in CORPUS if not row["truth"]], ids=lambda row: row["id"])
def test_finds_no_proof_of_what_is_false(row):
    with pytest.raises(Stuck):
        prove_statement(statement_of(row), timeout=0.2)


@pytest.mark.parametrize(
    ("claim", "options"),
    [
        ("0 > 0", {"where": "x > 0, log(x) > x"}),
        ("0 > 0", {"where": "x^2 + y^2 < 2*x*y"}),
        ("0 > 0", {"where": "0 < 2*n < 2", "integers": "n"}),
        ("x < y < x + 1", {"exists": "y"}),
        ("x <= n < x + 1", {"exists": "n", "integers": "n"}),
        ("x + 1 != x", {}),
        ("(x + y)^2 == x^2 + 2*x*y + y^2", {}),
        ("max(x, y) + min(x, y) == x + y", {}),
        ("sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)", {}),
        ("exp(10^(-60)) > 1 + 10^(-60)", {}),
        ("-p*log(p) - (1 - p)*log(1 - p) <= 2*p*log(1/p)", {"where": "0 < p <= 1/2"}),
        ("exp(x) <= x + exp(9*x^2/16)", {}),
        ("x + y + z >= 3", {"where": "x*y*z == 1, x > 0, y > 0, z > 0"}),
    ],
)
def test_proves_each_form_of_statement(claim, options):
    assert replay(prove_statement(read_statement(claim, **options), timeout=PATIENCE)).verdict == "proved"


def test_the_same_proof_is_found_each_time():
    statement = read_statement("log(1 + q*(exp(eps) - 1)) <= 2*q*eps", where="0 <= q <= 1, 0 <= eps <= 1")
    assert prove_statement(statement, timeout=PATIENCE).proof == prove_statement(statement, timeout=PATIENCE).proof


def test_says_which_goal_is_left():
    with pytest.raises(Stuck) as stuck:
        prove_statement(read_statement("exp(x) >= 1 + x >= x^2"), timeout=PATIENCE)
    assert to_text(stuck.value.goal.conclusion) == "1 + x >= x^2"
    assert not stuck.value.out_of_time


def test_says_when_time_ran_out():
    with pytest.raises(Stuck) as stuck:
        prove_statement(read_statement("exp(x) >= 1 + x"), timeout=0)
    assert stuck.value.out_of_time


def test_a_search_can_be_taken_up_again():
    statement = read_statement("cosh(x) <= exp(x^2/2)")
    search = Search(opening(statement))
    with pytest.raises(Stuck):
        search.run(0)
    assert search.run(PATIENCE) == prove_statement(statement, timeout=PATIENCE).proof


@pytest.mark.parametrize("exponent", ["n", "2*n + 1", "2*n^3 - n"])
def test_only_an_even_power_is_never_negative(exponent):
    def shows(text):
        (*_, goal) = reduce(opening(read_statement(text, where="n >= 1", integers="n")), Step("witness"))
        return goal.context.shows(goal.relation)

    assert shows(f"x^(2*({exponent})) >= 0")
    assert not shows(f"x^({exponent}) >= 0")


def test_a_named_tactic_takes_the_first_step():
    (goal,) = reduce(opening(read_statement("x^3 + 2 >= 3*x", where="x >= 1")), Step("witness"))
    assert prove_goal(goal, tactic="monotone", timeout=PATIENCE)[0].rule == "monotone"
    assert "monotone" not in {step.rule for step in prove_goal(goal, tactic="factors", timeout=PATIENCE)}
    with pytest.raises(Stuck):
        prove_goal(goal, tactic="stirling", timeout=PATIENCE)
    with pytest.raises(InputError, match="monotone"):
        prove_goal(goal, tactic="monotonous")


def test_every_tactic_says_what_it_does():
    assert [name for name, tactic in TACTICS.items() if not tactic.__doc__] == []


def test_a_vanishing_combination_vanishes():
    columns = [{"x": fmpq(1), "y": fmpq(-2)}, {"y": fmpq(1), "z": fmpq(-1)}, {"z": fmpq(3), "x": fmpq(-3, 2)}]
    weights = vanishing_combination(columns, {0}, lambda: None)
    assert [weights[j] / weights[0] for j in range(3)] == [1, 2, fmpq(2, 3)]
    assert vanishing_combination(columns[:2], {0}, lambda: None) is None


@pytest.mark.parametrize(
    ("low", "high", "simplest"), [((3, 10), (4, 10), (1, 3)), ((-7, 4), (-3, 2), (-3, 2)), ((-1, 9), (5, 1), (0, 1))]
)
def test_simplest_between(low, high, simplest):
    assert simplest_between(fmpq(*low), fmpq(*high)) == fmpq(*simplest)
