import pytest

from symbounds import explain
from symbounds.export.tree import Draft
from symbounds.kernel.balls import working_precision
from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.rules import BITS, Step, opening, reduce
from symbounds.prover.search import Stuck, prove_statement
from symbounds.prover.sums.search import SumSearch
from symbounds.prover.sums.series.strategy import EARLY, LATE
from symbounds.prover.sums.strategy import METHODS
from symbounds.syntax.reader import read_statement
from tests.helpers import cases, with_slow

ROWS = {row["id"]: row for row in cases("series")}
NAMED = {method.__name__: method for method in (*EARLY, *LATE)}
CLOSES = {
    "zero_base": "geometric-tail",
    "binomial_sums": "binomial-mean",
    "closed_forms": "halves",
    "backwards": "coupon",
    "telescope": "zeta",
    "write_out": "three-terms",
    "potential": "descent",
    "align": "cut",
    "separate": "abel",
    "induct_in_order": "noisy-contraction",
    "partial_sums": "adagrad-square",
    "swap_sums": "stochastic",
    "single_terms": "max-below-sum",
    "average": "best-iterate",
    "induct": "squares-of-sums",
    "logarithms": "factorial-product",
    "exponential_bound": "product-squares",
    "bounded_terms": "dominated",
    "gosper": "triple-fractions",
}


def statement_of(name):
    row = ROWS[name]
    return read_statement(row["claim"], where=row["where"], integers=row["integers"])


def goal_of(statement):
    return reduce(opening(statement), Step("witness"))[-1]


def test_each_method_has_a_case():
    assert CLOSES.keys() == NAMED.keys()


@pytest.mark.parametrize("name", with_slow(CLOSES, lambda name: name == "exponential_bound"))
def test_a_method_closes_its_case(name):
    statement = statement_of(CLOSES[name])
    proof = SumSearch(opening(statement), METHODS, name).run(120)
    assert replay(Certificate(statement, "proved", proof)).verdict == "proved"


@pytest.mark.parametrize("name", CLOSES)
def test_a_method_yields_nothing_for_a_goal_of_another_kind(name):
    where = ["n >= 1", "all(p[i] > 0, (i, 1, n))", "sum(p[i], (i, 1, n)) == 1"]
    goal = goal_of(read_statement("sum(p[i]*log(p[i]), (i, 1, n)) <= sum(p[i]^2, (i, 1, n))", where=where))
    with working_precision(BITS):
        assert list(NAMED[name](SumSearch(goal, METHODS), Draft(goal))) == []


@pytest.mark.parametrize("name", ["fibonacci", "wallis", "basel-near", "harmonic-window"])
def test_a_sample_of_the_corpus(name):
    assert replay(prove_statement(statement_of(name), timeout=120)).verdict == "proved"


def test_a_bound_that_fails_late_is_not_proved():
    statement = read_statement("sum(1/k^2, (k, 1, n)) <= 1.644", where="n >= 1")
    with pytest.raises(Stuck):
        prove_statement(statement, timeout=1)


def test_an_explanation_cites_a_standard_lemma_and_does_not_prove_it():
    certificate = prove_statement(statement_of("max-below-sum"), timeout=120)
    short, full = explain(certificate).text(), explain(certificate, full=True).text()
    assert "is attained at some" in short and "Fact 1 (standard" in short
    assert "induction" not in short and "By induction" in full


def test_an_explanation_shows_a_scalar_step_in_the_original_terms():
    text = explain(prove_statement(statement_of("adagrad-log"), timeout=120)).text()
    assert "With its last term apart" in text and "a[m + 1]" in text
    assert "It suffices to show" not in text.splitlines()[0] and " S " not in text.partition("Write S == ")[0]
