"""Every limit and simplification of tests/cases/forms.jsonl, of which the tests take a sample."""

import sys

import pytest

from symbounds import InputError, ProofError
from tests.simplify.test_any_formula import CASES, assert_answered


def main():
    missed = 0
    for case in CASES:
        try:
            assert_answered(case)
        except (AssertionError, InputError, ProofError, pytest.fail.Exception) as error:
            missed += 1
            print(f"missed {case}: {error}")
    print(f"{len(CASES) - missed} of {len(CASES)} limits and simplified forms are as expected")
    return missed > 0


if __name__ == "__main__":
    sys.exit(main())
