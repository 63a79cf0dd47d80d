import json

import pytest

from symbounds import CATALOGUE
from symbounds.bounds.mixtures import MIXTURE_BOUNDS
from symbounds.cli.output import print_blocks
from tests.helpers import ROOT

SETTING = ("-N", "1e3", "-Z", 2, "--eps", "0.1")
MIXTURE = ROOT / "examples" / "mixture.toml"


def test_list_and_show(cli, capsys):
    records = {**CATALOGUE, **MIXTURE_BOUNDS}
    assert [record["name"] for record in cli("list", "--json").json["bounds"]] == list(records)
    assert "reconstructed" in cli("list").out
    for record in records.values():
        print_blocks(record.blocks())
        assert record.title in capsys.readouterr().out


def test_eval(cli):
    least = cli("eval", "theorem6", *SETTING, "--digits", 5, "--json")
    assert least.json == {"value": "4.1885", "lower": "4.1884", "upper": "4.1885", "t": 21, "located": True}
    assert not least.err and "flagged" in cli("eval", "prop2_t", *SETTING, "--t", 2).err
    assert cli("eval", "theorem4", *SETTING, "--t", 2).out == "50.6931471805599\n"
    assert cli("eval", "gen_expected", "-N", 50, "--set", "σ=1/2", "--set", "I=4").out == "0.2\n"


@pytest.mark.parametrize(
    ("arguments", "value"),
    [(["eq7"], "0.237"), (["eq8"], "0.693"), (["lemma3"], "0.405"), (["lemma3", "--set", "i=2"], "0.955")],
)
def test_eval_on_a_mixture(cli, arguments, value):
    assert cli("eval", *arguments, "--mixture", MIXTURE, "--digits", 3, "--json").json["value"] == value


def test_sweep(cli, tmp_path):
    arguments = ("sweep", "theorem9", "-N", 10, "-Z", 2, "--eps", "0.1,2", "--digits", 2)
    run = cli(*arguments)
    assert run.out == "N,Z,eps,value,lower,upper\n10,2,0.1,1.0,1.0,1.0\n10,2,2,,,\n" and "outside" in run.err
    cli(*arguments, "-o", tmp_path / "values.json")
    assert json.loads((tmp_path / "values.json").read_text()) == cli(*arguments, "--json").json


def test_best_and_plan(cli):
    document = cli("best", *SETTING, "--sigma", "1/2", "--json").json
    assert (document["leakage"]["bound"], document["leakage"]["value"][:5]) == ("binary_exact", "3.931")
    assert "vacuous" in cli("best", "-N", 10, "-Z", 100).out and "vacuous" not in cli("best", *SETTING).out
    assert cli("plan", "--gap", 0.05, "-Z", 2, "--eps", 0.1, "--json").json["N"] == 1619
    assert cli("plan", "--gap", 0.01, "-Z", 2, "-N", 100).out.startswith("No ε")


@pytest.mark.parametrize(
    "arguments",
    [
        ("eval", "theorem4", *SETTING, "--t", 1001),
        ("eval", "theorem6", *SETTING, "--t", 1001),
        ("eval", "theorem4", *SETTING, "--digits", 0),
        ("eval", "theorem4", *SETTING, "--set", "N=5"),
        ("eval", "theorem4", *SETTING, "--set", "sigma"),
        ("eval", "theorem4", *SETTING, "--mixture", MIXTURE),
        ("eval", "theorem4", "-N", "1e999999999999", "-Z", 2, "--eps", 1),
        ("eval", "theorem4", "-N", "1,000", "-Z", 2, "--eps", 1),
        ("eval", "theorem7"),
        ("eval", "lemma3"),
        ("eval", "lemma3", "--mixture", MIXTURE, "--set", "i=3"),
        ("eval", "eq7", "--mixture", "missing.toml"),
        ("sweep", "theorem4"),
        ("best", "-Z", 2),
    ],
)
def test_bad_input_gets_one_line(cli, arguments):
    run = cli(*arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
