from fractions import Fraction

import pytest

from tests.helpers import ROOT, cases

EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize("case", {case["job"]: case for case in cases("budget")}.values(), ids=lambda case: case["job"])
def test_each_job_prints_an_enclosure(cli, case):
    options = [word for name, value in case["args"].items() for word in (f"--{name}", value)]
    found = cli("budget", case["job"], *options, "--json", "--digits", 20).json
    assert list(found) == ["value", "lower", "upper"]
    assert Fraction(found["lower"]) <= Fraction(case["value"]) <= Fraction(found["upper"])


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("laplace --eps 0.3", "3.334  (rounded up)"),
        ("laplace --eps 0", "inf  (no finite value is enough)"),
        ("share --total 2 --count 3", "0.6666  (rounded down)"),
        ("compose --eps 0.1 --count 100 --delta 1e-6 --compare", "basic total ε = 10  (exact)"),
        ("error-bar --eps 1", "2.996"),
        ("eps-for-error --error 10", "0.2996"),
        ("eps-for-posterior --target 0.75", "1.098  (rounded down)"),
        ("compare-noise --eps 1 --delta 1e-5 --count 2", "Laplace noise is better. Gaussian wins from 7"),
        ("rho-for-eps --eps 1 --delta 1e-6", "0.02435"),
        ("pure-to-zcdp --eps 1", "0.5  (exact)"),
        ("group --eps 1 --delta 1e-6 --size 2", "3.719e-6"),
        ("group-zcdp --rho 0.1 --size 3", "0.9"),
        ("check-delta --delta 0.01 -N 100", "0.6340"),
    ],
)
def test_people_see_the_safe_side(cli, command, shown):
    assert shown in cli("budget", *command.split(), "--digits", 4).out
    assert cli("budget", *command.split(), "--json").json


def test_a_large_delta_warns_on_standard_error(cli):
    run = cli("budget", "sigma", "--eps", 1, "--delta", "1e-5", "-N", "1e6", "--json")
    assert (run.status, run.json["upper"]) == (0, "3.73063163481595")
    assert "not far below 1/N" in run.err


def test_bad_input_exits_2(cli):
    run = cli("budget", "sigma", "--eps", "-1", "--delta", "1e-5")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)


def test_spend_exits_1_when_it_refuses(cli):
    assert cli("budget", "spend", "--total", 0.3, 0.1, 0.1, 0.1).status == 0
    run = cli("budget", "spend", "--total", 0.3, 0.2, 0.2, "--json")
    assert (run.status, run.json["remaining"]) == (1, "0.1")


def test_plan_exits_1_over_budget(cli):
    assert cli("budget", "plan", EXAMPLES / "plan.csv").status == 0
    run = cli("budget", "plan", EXAMPLES / "plan.csv", "--eps", 0.05, "--json")
    assert (run.status, run.json["within_budget"]) == (1, False)


def test_plan_shows_every_part(cli):
    shown = " ".join(cli("budget", "plan", EXAMPLES / "plan.toml").out.split())
    for part in ("weekly active", "Within budget", "by optimal composition", "attacker", "don't apply"):
        assert part in shown


def test_a_name_is_not_markup(cli, tmp_path):
    (tmp_path / "a.csv").write_text("name,mechanism,weight\n[/red],laplace,1")
    assert "[/red]" in cli("budget", "plan", tmp_path / "a.csv", "--eps", 1, "--neighbours", "add-remove").out


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("epsilon --sigma 3 --batch-size 20 -N 100 --epochs 10 --delta 1/48000", "50 steps at a sampling rate of 0.2"),
        ("epsilon --sigma 3 --sample-rate 0.2 --count 50 --delta 1/48000", "1.962  (rounded up; the truth is at least"),
        ("sigma --eps 1 --delta 1e-5 --noise discrete-gaussian", "σ = 3.741"),
        ("delta --eps 1 --mu 1", "δ = 0.1270"),
        ("rdp --order 2 --divergence 0.1 --order 8 --divergence 0.4 --delta 1e-5", "at the order 8"),
        ("compose --eps 0.1 --delta-each 1e-8 --count 100 --delta 1e-5", "4.330"),
        ("compose --eps 0.1 --delta-each 1e-3 --count 100 --delta 1e-5", "own δ take more"),
    ],
)
def test_accounting_commands(cli, command, shown):
    assert shown in cli("budget", *command.split(), "--digits", 4).out
    assert cli("budget", *command.split(), "--json").json.keys() >= {"value", "lower", "upper"}


def test_the_profile_is_drawn(cli, tmp_path):
    run = cli("budget", "profile", "--mu", 1, "-o", tmp_path / "a.svg", "--json")
    assert run.json["points"][0] == {"eps": "0", "delta": "0.3830"}
    assert "false alarms" in (tmp_path / "a.svg").read_text(encoding="utf-8")
