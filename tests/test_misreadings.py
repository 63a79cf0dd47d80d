"""Claims that are easy to misread. Each row lists the outcomes that are honest."""

import json
import subprocess
import sys

import pytest

import symbounds
from tests.helpers import cases

ROWS = cases("misreadings")
TIMEOUT = 120


def outcome_of_check(row):
    try:
        verdict = symbounds.check(row["claim"], where=row["where"], integers=row["integers"], timeout=TIMEOUT)
    except symbounds.InputError:
        return {"error"}
    return {verdict.verdict, *["warned"] * bool(verdict.warnings)}


@pytest.mark.parametrize("row", [row for row in ROWS if "exists" not in row], ids=lambda row: row["id"])
def test_a_claim_is_read_as_meant_or_refused(row):
    assert outcome_of_check(row) & set(row["allowed"])


@pytest.mark.parametrize("row", [row for row in ROWS if "exists" in row], ids=lambda row: row["id"])
def test_a_row_of_a_batch_is_read_as_meant(row, tmp_path):
    batch = tmp_path / "batch.jsonl"
    batch.write_text(json.dumps(row) + "\n", encoding="utf-8")
    command = [sys.executable, "-m", "symbounds", "check", "--batch", batch, "--timeout", str(TIMEOUT)]
    answer = json.loads(subprocess.run(command, capture_output=True, text=True, check=False).stdout)
    assert answer["verdict"] in row["allowed"]
