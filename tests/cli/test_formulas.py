"""A user's own formula on the command line, against recorded answers and mpmath."""

import json

import pytest
from mpmath import mp, mpf

from symbounds import InputError, bound, formula, plot
from tests.helpers import ROOT

ROWS = [json.loads(line) for line in (ROOT / "tests" / "cases" / "commands.jsonl").read_text().splitlines()]
FRESH = {
    "1 - Phi(50)": lambda: mp.ncdf(-50),
    "log(Phi(30))": lambda: mp.log1p(-mp.ncdf(-30)),
    "exp(exp(-30000)) - 1": lambda: mp.expm1(mp.exp(-30000)),
    "(1 - 1e-40)^1e40": lambda: mp.exp(mp.log1p(-(mpf(10) ** -40)) * 10**40),
    "kl(1/2 + 1e-30, 1/2)": lambda: 2 * mpf(10) ** -60,
    r"\log\binom{10^{12}}{10^{6}}": lambda: mp.log(mp.binomial(10**12, 10**6)),
    "-h2(1e-200)": lambda: mpf(10) ** -200 * (mp.log(mpf(10) ** -200) - 1),
}


def assert_encloses(run, truth):
    found = json.loads(run.out)
    with mp.workdps(120):
        value, slack = mpf(truth()), mpf(10) ** -40
        assert mpf(found["lower"]) - abs(value) * slack <= value <= mpf(found["upper"]) + abs(value) * slack
        assert abs(mpf(found["value"]) / value - 1) < mpf(10) ** -29


@pytest.mark.parametrize("row", [row for row in ROWS if "value" in row], ids=lambda row: row["words"][1])
def test_recorded_values(cli, row):
    assert_encloses(cli(*row["words"], "--digits", 30, "--json"), lambda: row["value"])


@pytest.mark.parametrize("text", FRESH)
def test_cancellation_and_underflow(cli, text):
    assert_encloses(cli("eval", text, "--digits", 30, "--json"), FRESH[text])


@pytest.mark.parametrize("row", [row for row in ROWS if "constant" in row], ids=lambda row: row["words"][1])
def test_recorded_constants(cli, row):
    found = json.loads(cli(*row["words"], "--timeout", 120, "--json").out)
    assert float(found["lower"]) <= float(row["constant"]) <= float(found["upper"]) <= 1.001 * float(found["lower"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["theorm4"], "did you mean 'theorem4'"),
        (["x + y", "--set", "x=1"], "needs a value for y"),
        (["1 + log(x)", "--set", "x=-1"], "in log(x)"),
        (["x", "--set", "x=-1", "--where", "x > 0"], "needs x > 0"),
        (["kl(1/2, 0)"], "is infinite"),
        (["floor(sqrt(3 + 2*sqrt(2)) - sqrt(2))"], "exact tie"),
        (["x", "--define", "h(u)"], "not a definition"),
    ],
)
def test_messages(cli, words, message):
    run = cli("eval", *words)
    assert (run.status, message in run.err) == (2, True), run.err


def test_definitions_reach_every_command(cli, tmp_path):
    (path := tmp_path / "a.claims.toml").write_text('version = 1\n[variables]\nx = "x > 0"\n[definitions]\nk = "2*x"')
    assert cli("eval", "g(k)", "--file", path, "--define", "g(u) := u^2", "--set", "x=3").out == "36\n"
    assert cli("eval", "k", "--file", path, "--set", "x=-3").status == 2
    assert cli("check", "g(x) >= 0", "--define", "g(u) := u^2").status == 0
    (path := tmp_path / "rows.jsonl").write_text('{"claim": "f(x) >= 0", "define": "f(u) := g(u) + 1"}')
    assert cli("check", "--batch", path, "--define", "g(u) := u^2").status == 0


def test_sweeps(cli):
    run = cli("sweep", "n/t + t", "--over", "t", "--where", "t > 0", "--set", "n=4,9", "--digits", 2)
    assert [line.split(",")[:3] for line in run.out.splitlines()][1:] == [["4", "2", "4.0"], ["9", "3", "6.0"]]
    assert [row.value.exact for row in formula("2*progress").sweep(progress=[1, 2]).rows] == [2, 4]
    for twice in (bound("theorem4").sweep, plot):
        with pytest.raises(InputError, match="eps is given twice"):
            twice(N=10, Z=2, eps=1, ε=2)


def test_a_plot_takes_its_range_from_the_conditions():
    from matplotlib.figure import Figure

    ax = plot(formula("h2(p)", where="0 <= p <= 1"), "4*p*(1-p)", points=3, ax=Figure().add_subplot())
    assert [round(line.get_ydata()[1], 3) for line in ax.lines] == [0.693, 1]
    assert ax.lines[0].get_label() == "$h_{2}(p)$"


def test_sequences_and_distributions(cli):
    assert cli("eval", "sum(a[i]^2, (i, 1, 2))", "--set", "a[1]=1", "--set", "a[2]=1/2").out == "1.25\n"
    assert "a[2] needs a value" in cli("eval", "sum(a[i], (i, 1, 2))", "--set", "a[1]=1").err
    assert "terms in all" in cli("eval", "sum(1/k, (k, 1, 10^9))").err
    assert formula("E[X]", where="X random").evaluate(X=[1, 3], Pr=[0.5, 0.5]).exact == 2
    distance = formula("TV(P, Q)", where="P, Q distributions")
    assert distance.evaluate(P="1/2,1/2", Q="1/4,3/4").exact == 0.25
    with pytest.raises(InputError, match="outside the domain"):
        distance.evaluate(P="1/2,1/3", Q="1/4,3/4")
    assert formula("sum((x - a[i])^2, (i, 1, 2))").infimum("x", a=[-1, 2]).exact == 4.5
