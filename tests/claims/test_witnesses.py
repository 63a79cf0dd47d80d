import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import symbounds
from symbounds.claims.testing.closed_forms import run_statement_tests
from symbounds.claims.witnesses import flat_witness, point_tables, point_text
from symbounds.kernel.terms import apply, number, table, variable
from symbounds.syntax.reader import read_statement

EXAMPLE = Path(__file__).parents[2] / "examples" / "sums.claims.toml"


def sequence(length):
    entries = {apply("at", table("a"), index): number(2 * index) for index in range(length, 0, -1)}
    return entries | {variable("n", integer=True): number(length)}


def test_a_long_table_is_abridged_for_people_and_whole_for_scripts():
    point = sequence(30)
    assert point_text(point) == "n = 30, a[1..30] = (2, 4, 6, 8, 10, 12, …, 58, 60)"
    (shown,) = point_tables(point)
    assert [row[0] for row in shown.rows] == ["1", "2", "3", "4", "5", "6", "⋮", "29", "30"]
    assert list(flat_witness(point)) == ["n", *(f"a[{index}]" for index in range(1, 31))]


def test_a_given_model_is_stored_replayed_and_shown_as_a_table(tmp_path):
    file = shutil.copy(EXAMPLE, tmp_path)
    assert symbounds.verify(file, only=["markov-signed"], cases=0, store=True).ok
    (result,) = symbounds.verify(file, only=["markov-signed"], cases=0, frozen=True)
    verdict = result.counterexample
    assert verdict.witness == {"t": "1", "Pr[1]": "1/2", "Pr[2]": "1/2", "X[1]": "1", "X[2]": "-1"}
    assert [shown.headers for shown in verdict.tables()] == [[["outcome", "Pr", "X"]]]
    assert "outcome" in verdict._repr_html_()
    ax = symbounds.plot_refutation(verdict, against="Pr[1]", ax=Figure().add_subplot())
    assert "Pr[2] taking up the change" in ax.get_title()


def test_generated_models_shrink_to_a_small_counterexample():
    claim, where = "prod(1 + a[i], (i, 1, n)) >= 1 + sum(a[i], (i, 1, n))", "all(a[i] > -1, (i, 1, n))"
    statement = read_statement(claim, where=["n >= 1", where], integers=["n"])
    verdict = run_statement_tests(statement, cases=100, seed="", take={})
    assert (verdict.verdict, verdict.witness["n"]) == ("refuted", "2")


@pytest.mark.parametrize(
    ("claim", "where"),
    [("TV(P, Q) <= sqrt(KL(P||Q)/2)", "P, Q distributions"), ("I(X;Z) <= I(X;Y)", "X, Y, Z random; X -> Y -> Z")],
)
def test_a_true_claim_holds_on_generated_models(claim, where):
    verdict = run_statement_tests(read_statement(claim, where=where.split("; ")), cases=12, seed="", take={})
    assert (verdict.verdict, verdict.cases) == ("tested", 12)
