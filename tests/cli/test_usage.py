"""Help, complaints about the command line, and output at 80 columns."""

import re

import pytest
import typer

from symbounds import verify
from symbounds.cli.main import app
from symbounds.syntax.write.documents.html import html_fragment
from tests.helpers import ROOT

PROGRAM = typer.main.get_command(app)
COMMANDS = {(name,): command for name, command in PROGRAM.commands.items() if name != "budget"}
COMMANDS |= {("budget", name): command for name, command in PROGRAM.commands["budget"].commands.items()}
RUN = ["--sample-rate", "0.01", "--delta", "1e-5"]


@pytest.fixture(autouse=True)
def narrow(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def test_all_help_fits_and_names_every_flag():
    for words, command in COMMANDS.items():
        text = command.get_help(typer.Context(command, info_name=" ".join(["symbounds", *words])))
        assert max(map(len, text.splitlines())) <= 80, words
        assert not re.search(r"<(bool|str|int|path|list)", text), words
        for each in command.params:
            assert each.param_type_name == "argument" or any(flag in text for flag in each.opts + each.secondary_opts)
        assert "--json" in text, words


@pytest.mark.parametrize("words", [["-h"], ["help"], ["help", "check"], ["eval", "-h"], ["budget", "sigma", "-h"]])
def test_other_ways_to_ask_for_help(cli, words):
    run = cli(*words)
    assert (run.status, run.out[:16]) == (0, "Usage: symbounds")


def test_a_claim_that_starts_with_minus_h_is_no_call_for_help(cli):
    assert cli("check", "-h > 0").status == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["chek"], "unknown command 'chek'; did you mean 'check'?"),
        (["epsilon"], "did you mean 'budget epsilon'?"),
        (["check", "x > 0", "--wher", "x > 1"], "unknown option '--wher'; did you mean '--where'?"),
        (["budget", "sigma", "--epsilon", "1"], "unknown option '--epsilon'; did you mean '--eps'?"),
        (["budget", "epsilon", "--batch_size", "1"], "did you mean '--batch-size'?"),
        (["budget", "epsilon", "-n", "1"], "did you mean '-N'?"),
        (["sharpen", "x < C"], "missing --constant VAR: the variable of the claim that is its constant."),
        (["scan"], "missing FILE: the main file of a paper"),
        (["eval", "x", "--digits", "many"], "'--digits'"),
        (["verify", ROOT / "examples/draft.tex"], "For a .tex file, try: symbounds scan"),
        (["replay", ROOT / "examples/sums.claims.toml"], "try: symbounds verify"),
    ],
)
def test_a_slip_gets_an_error_like_any_other(cli, words, message):
    run = cli(*words)
    assert (run.status, run.out, run.err[:7]) == (2, "", "error: ")
    assert message in run.err


def test_a_noise_multiplier_is_never_taken_for_a_deviation(cli, tmp_path):
    multiplied = cli("budget", "epsilon", "--noise-multiplier", "1.1", *RUN, "--json").json
    scaled = cli("budget", "epsilon", "--sigma", "0.11", "--sensitivity", "0.1", *RUN, "--json").json
    assert multiplied["value"] == scaled["value"]
    assert "the noise multiplier is σ/sensitivity" in scaled["note"]
    clash = cli("budget", "epsilon", "--noise-multiplier", "1.1", "--sensitivity", "0.1", *RUN)
    assert clash.status == 2
    assert "leave --sensitivity out" in clash.err
    plan = tmp_path / "plan.csv"
    plan.write_text("name,mechanism,noise_multiplier,sensitivity\nmodel,gaussian,1.1,0.1\n")
    refused = cli("budget", "plan", plan, "--eps", "9", "--delta", "1e-5", "--neighbours", "add-remove")
    assert refused.status == 2
    assert "noise_multiplier is already sigma/sensitivity" in refused.err


@pytest.mark.parametrize("columns", [80, 50])
def test_a_table_fits_without_cutting_a_number_or_a_name(cli, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    lines = cli("budget", "plan", ROOT / "examples/plan.toml").out.splitlines()
    assert max(map(len, lines)) <= columns
    assert {"respondents", "±23711.3", "0.01955", "12097.9"} <= {word for line in lines for word in line.split()}
    assert all(line == line.rstrip() for line in lines)


def test_a_closed_form_begins_with_its_sign(cli):
    assert "exactly -1/e" in cli("eval", "x*log(x)", "--over", "x", "--where", "x > 0").out


def test_a_claim_that_needs_cases_says_so_when_none_are_drawn(cli):
    run = cli("verify", ROOT / "examples/coin_claims.py", "--cases", "0", "--no-store")
    assert run.status == 1
    assert "it can only be tested, and no case was drawn" in run.out


def test_a_claim_states_its_premises_only_in_full():
    result = verify(ROOT / "examples/concentration.claims.toml", only="hoeffding", cases=0, store=False)["hoeffding"]
    brief, full = (html_fragment(result.blocks(proofs=True, full=full)) for full in (False, True))
    assert "chernoff-bound" in brief
    assert ("taken as given:" in brief, "taken as given:" in full) == (False, True)
