"""Reference cases for the tests, and how many of them run."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
PROFILE = os.environ.get("HYPOTHESIS_PROFILE", "quick")
SEEDS = range(1 if PROFILE == "quick" else 40)  # for random tests that draw their own input


def cases(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def with_slow(values, is_slow):
    """Parameters, of which `make test` leaves some to `make slow`."""
    return [pytest.param(value, marks=pytest.mark.slow) if is_slow(value) else value for value in values]
