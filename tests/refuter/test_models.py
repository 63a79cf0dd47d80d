import time
from fractions import Fraction
from types import SimpleNamespace

import pytest

from symbounds.claims.checking import check_statement
from symbounds.claims.wording import verdict_of
from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.errors import InputError
from symbounds.refuter.choice import refuter_for
from symbounds.syntax.reader import read_statement
from tests.helpers import cases

ROWS = {row["id"]: row for name in ("sums", "probability") for row in cases(name)}
SPOILT = {row["id"]: row for row in cases("spoilt")}
# One for each way of meeting the conditions, or of finding a failure. The benchmark runs them all.
SAMPLE = ["tail", "l1-l2", "centred", "contraction", "minimax", "strict-mean", "dp-tv-short", "fixed-distance"]
SAMPLE += ["hoeffding-centred", "three-independent", "long-chain", "pairwise", "secrecy-long"]


@pytest.fixture(autouse=True)
def stopped_clock(monkeypatch):
    """A search then ends by its count of work alone, so the machine's speed is no matter."""
    monkeypatch.setattr("symbounds.refuter.models.search.time", SimpleNamespace(monotonic=lambda: 0))


def refuter(row):
    statement = read_statement(row["claim"], where=row["where"], integers=row["integers"])
    return refuter_for(statement, time.monotonic() + 300)


def refuted(row):
    search = refuter(row)
    checked = search.quick_search() or search.search(3)
    assert checked is not None
    return verdict_of(checked)


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if not row["truth"]] + SAMPLE)
def test_a_false_claim_is_refuted_by_a_model_that_can_be_stored(name):
    verdict = refuted((ROWS | SPOILT)[name])
    assert verdict.verdict == "refuted"
    assert replay(Certificate.from_json(verdict.certificate.to_json())).verdict == "refuted"
    assert not {"alphabet", "outcomes"} & verdict.witness.keys()


@pytest.mark.parametrize(
    ("name", "witness"),
    [
        ("harmonic-late", {"n": "638"}),
        ("entropy-two", {"n": "8"} | {f"p[{i}]": "1/8" for i in range(1, 9)}),
        ("entropy-five", {f"P[{i}]": "1/149" for i in range(1, 150)}),
    ],
)
def test_the_smallest_size_is_found(name, witness):
    assert refuted((ROWS | SPOILT)[name]).witness == witness


@pytest.mark.parametrize("name", ["pole", "empty-max", "zero-in-log", "log-of-zero"])
def test_a_claim_without_a_value_is_undefined(name):
    verdict = refuted(SPOILT[name])
    assert verdict.verdict == "undefined"
    assert "has no value" in verdict.reason


def test_outcomes_without_a_chance_are_left_out():
    witness = refuted(SPOILT["processing-reversed"]).witness
    chances = [Fraction(value) for name, value in witness.items() if name.startswith("Pr[")]
    assert min(chances) > 0
    assert sum(chances) == 1
    assert len(witness) == 4 * len(chances)


def test_a_false_for_all_shows_the_sides_at_the_index_where_it_fails():
    verdict = refuted(SPOILT["every-entry"])
    entries = [Fraction(value) for name, value in verdict.witness.items() if name != "n"]
    assert Fraction(str(verdict.sides.right)) == sum(entries) < Fraction(str(verdict.sides.left))


@pytest.mark.parametrize("name", ["zhang-yeung", "dp-kl", "column-maxima", "secrecy"])
def test_a_true_claim_is_not_refuted_and_its_domain_has_a_point(name):
    search = refuter(ROWS[name])
    assert search.quick_search() is None
    assert search.knows_domain_point()


def test_conditions_without_a_model_are_refused():
    statement = read_statement("sum(a[i], (i, 1, n)) >= 0", where=["n >= 2", "n <= 1"], integers=["n"])
    with pytest.raises(InputError, match="no solution"):
        check_statement(statement, timeout=100)
