import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbounds import SymboundsError
from symbounds.claims.batch import read_batch


@pytest.mark.parametrize(
    ("arguments", "status", "verdict", "witness"),
    [
        (["log(1+x) <= x", "--where", "x > -1"], 0, "proved", None),
        (["-x^2 <= 0"], 0, "proved", None),
        (["--where", "-1 < h < 0", "-h > 0"], 0, "proved", None),
        (["n^2 <= 2^n", "--int", "n", "--where", "n >= 1"], 1, "refuted", {"n": "3"}),
        (["log(log(x)) <= 4", "--where", "x >= 3"], 1, "refuted", {"x": str(10**24)}),
        (["1 > 2"], 1, "refuted", {}),
        (["x/x <= 1"], 1, "undefined", {"x": "0"}),
        (["t^2 <= x", "--exists", "t"], 1, "refuted", {"x": "-1"}),
        (["(exp(x) - x - 2)^2 > 0", "--timeout", "1/5"], 3, "unknown", None),
    ],
)
def test_verdicts_and_statuses(cli, arguments, status, verdict, witness):
    run = cli("check", *arguments, "--json")
    assert (run.status, run.json["verdict"], run.json.get("witness")) == (status, verdict, witness)


def test_people_see_the_claim_as_read_and_the_evidence(cli):
    lines = [" ".join(line.split()) for line in cli("check", r"$x^{2} \geq x$.").out.splitlines()]
    assert lines[:4] == ["✗ refuted x^2 >= x", "at x = 1/2", "left 0.25", "right 0.5"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give a claim"),
        (["x", ">", "0"], "quote it"),
        (["x > 0", "--wher", "x > 1"], "--where"),
        (["x > 0", "--timeout", "0"], "timeout"),
        (["x > 0", "--batch", "rows.jsonl"], "--batch"),
        (["--batch", "missing.jsonl"], "missing.jsonl"),
        (["x > 0", "--where", "x > 2", "--where", "x < 1"], "no solution"),
    ],
)
def test_bad_input(cli, arguments, cause):
    run = cli("check", *arguments)
    assert (run.status, run.out) == (2, "") and cause in run.err


@pytest.fixture
def proof(cli, tmp_path):
    cli("check", "exp(x) >= 1 + x", "--certificate", tmp_path / "proof.json")
    return tmp_path / "proof.json"


def test_replay(cli, proof):
    assert cli("replay", proof).status == 0
    assert cli("replay", proof, "--claim", "exp(x) >= 1 + x", "--json").json["valid"]
    assert cli("replay", proof, "--claim", "exp(x) > 1 + x").status == 1
    document = json.loads(proof.read_text())
    proof.write_text(json.dumps({**document, "steps": document["steps"][:-1]}))
    assert cli("replay", proof).status == 1
    proof.write_text("{}")
    assert cli("replay", proof).status == 2


def test_a_counterexample_replays_but_proves_nothing(cli, tmp_path):
    cli("check", "x^2 > 0", "--certificate", tmp_path / "point.json")
    assert cli("replay", tmp_path / "point.json").status == 0
    assert cli("replay", tmp_path / "point.json", "--claim", "x^2 > 0").status == 1


def test_replay_needs_neither_sympy_nor_the_prover(proof):
    command = [sys.executable, "-X", "importtime", "-m", "symbounds", "replay", proof, "--claim", "exp(x) >= 1 + x"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "symbounds.kernel.rules" in imports and "sympy" not in imports and "symbounds.prover" not in imports


def batch(cli, tmp_path, *lines, encoding="utf-8"):
    (tmp_path / "rows.jsonl").write_text("\r\n".join(lines), encoding=encoding)
    run = cli("check", "--batch", tmp_path / "rows.jsonl", "--jobs", 2)
    return run.status, [json.loads(line) for line in run.out.splitlines()]


def test_a_batch_keeps_order_and_goes_on_past_bad_rows(cli, tmp_path):
    status, rows = batch(
        cli,
        tmp_path,
        '{"id": "a", "claim": "x^2 >= 0", "truth": false}',
        "not JSON",
        "",
        '{"id": "b", "claim": "x <"}',
        '{"id": "c", "claim": "x > 0", "where": [1]}',
        '{"id": 7, "claim": "n^2 <= 2^n", "where": "n >= 1", "integers": ["n"]}',
    )
    expected = [("a", "proved"), (2, "error"), ("b", "error"), ("c", "error"), (7, "refuted")]
    assert (status, [(row["id"], row["verdict"]) for row in rows]) == (2, expected)
    assert rows[-1]["witness"] == {"n": "3"} and all("seconds" in row for row in rows)


def test_a_batch_exits_with_its_worst_row(cli, tmp_path):
    assert batch(cli, tmp_path, '{"claim": "ε² ≥ 0"}', encoding="utf-16")[0] == 0
    assert batch(cli, tmp_path, '{"claim": "1 > 0"}', '{"claim": "1 < 0"}')[0] == 1


VALUES = st.recursive(st.none() | st.floats() | st.text(max_size=5), lambda inner: st.lists(inner, max_size=2))
LINES = st.text() | st.dictionaries(st.sampled_from(["id", "claim", "where", "integers"]), VALUES).map(json.dumps)


@pytest.mark.fuzz
@given(st.lists(LINES, max_size=4))
def test_any_batch_file_is_read_or_refused(tmp_path, lines):
    (tmp_path / "rows.jsonl").write_text("\n".join(lines), encoding="utf-8")
    try:
        rows = read_batch(tmp_path / "rows.jsonl")
    except SymboundsError:
        return
    assert all(row.problem or isinstance(row.fields["claim"], str) for row in rows)


def test_explain_prints_the_steps_of_a_proof(cli, tmp_path):
    path = tmp_path / "proof.json"
    assert "No axiom is used." in cli("check", "exp(x) >= 1 + x", "--explain", "--certificate", path).out
    assert "No axiom is used." in cli("replay", path, "--explain", "--json").json["explanation"]
    assert "No axiom is used." not in cli("replay", path).out
