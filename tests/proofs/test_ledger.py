"""The bundled ledger: every certificate is current, and every entry gets its recorded verdict."""

import pytest

from symbounds import verify
from symbounds.claims.ledgers import read_ledger
from tests.helpers import ROOT

LEDGER = read_ledger(ROOT / "proofs")
EXPECTED = {
    "refuted": "eq2 mi-le-min-eps representatives-valid appendix-e-two-cells",
    "proved": "lemma2 lemma3 lemma7 eq4 eq5 eq7-le-lemma3 mixture-dominates information-le-leakage leakage-by-cover "
    "leakage-of-types cube-atoms card-composition card-post-processing packing packing-slack ball-sum-terms "
    "ball-sum-le-paper",
    "derived": "group-privacy prop1 prop2 theorem4 theorem5 theorem6 theorem8 theorem9 ball ball-sum ball-approx "
    "ball-zcdp radius-zcdp gen-bounded-approx gen-bounded-gdp",
    "tested": "eq2-repaired eq3 type-count distance cover-repaired cover-theorem9 binary-exact per-record type-entropy",
}
VERDICTS = {name: verdict for verdict, names in EXPECTED.items() for name in names.split()}
COUNTING = {"type-count", "distance", "cover-repaired", "cover-theorem9"}


@pytest.fixture(scope="module")
def verification():
    return verify(cases=4, frozen=True)


def test_every_entry_meets_its_expectation_from_a_current_certificate(verification):
    assert verification.ok, "\n".join(repr(result) for result in verification if not result.ok)
    assert {result.id for result in verification} >= set(LEDGER.by_id)


@pytest.mark.parametrize("name", VERDICTS)
def test_each_entry_gets_its_verdict(verification, name):
    assert verification[name].verdict == VERDICTS[name], verification[name].problems()


def test_the_information_witness_has_its_recorded_sides(verification):
    sides = verification["mi-le-min-eps"].counterexample.sides
    assert (sides.left.text("down", 6), sides.right.text("down", 6)) == ("0.0112780", "0.0111008")


@pytest.mark.parametrize("name", ["prop1", "prop2", "theorem4", "theorem5", "theorem8", "theorem9"])
def test_the_main_theorems_rest_on_counting_alone(verification, name):
    assert verification[name].linked
    assert set() < {claim.id for claim in LEDGER.with_premises([name]) if claim.assumed} <= COUNTING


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
