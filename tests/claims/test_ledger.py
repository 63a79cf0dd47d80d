"""The bundled ledger: every certificate is current, and every entry gets its recorded verdict."""

import pytest

from symbounds import verify
from symbounds.claims.ledgers import read_ledger
from tests.helpers import ROOT

LEDGER = read_ledger(ROOT / "proofs")


@pytest.fixture(scope="module")
def verification():
    return verify(cases=10, frozen=True)


def test_every_entry_meets_its_expectation_from_a_current_certificate(verification):
    assert verification.ok, "\n".join(repr(result) for result in verification if not result.ok)
    assert {result.id for result in verification} >= set(LEDGER.by_id)


def test_no_certificate_is_left_over():
    keys = {key for claim in LEDGER.claims if not claim.assumed for key in claim.inequalities}
    assert {file.stem for file in LEDGER.folder.glob("*.json")} == keys


def test_the_false_ordering_stands_beside_its_repair(verification):
    ids = [result.id for result in verification]
    assert ids[ids.index("claim2-le-claim1") + 1] == "claim2-le-claim1-z3"
    assert not LEDGER.by_id["claim2-le-claim1"].witness
    assert verification["claim2-le-claim1"].parts[0].tests.witness == {"N": "1", "Z": "2"}


def test_show_gives_the_bound_and_the_claim_that_share_a_name(cli):
    document = cli("show", "claim1", "--json").json
    assert (document["bound"]["name"], document["claim"]["verdict"]) == ("claim1", "proved")
    missing = cli("show", "thm4-le-prop")
    assert missing.status == 2 and "did you mean 'thm4-le-prop2'" in missing.err
