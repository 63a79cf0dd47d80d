from dataclasses import replace

import pytest
from symbounds_proofs.ball import comparisons as ball_comparisons
from symbounds_proofs.paper import (
    claim1,
    claim2,
    eq4_tanh,
    eq21,
    lemma3_comparisons,
    theorem4_comparisons,
    theorem5_comparisons,
    theorem6_comparisons,
    theorem8_comparisons,
    theorem9_comparisons,
)

from symbounds import verify

COUNTS = [*eq4_tanh.CLAIMS, *claim1.CLAIMS, *eq21.CLAIMS, *claim2.CLAIMS, *lemma3_comparisons.CLAIMS]
THEOREMS = (
    theorem4_comparisons,
    theorem5_comparisons,
    theorem6_comparisons,
    theorem8_comparisons,
    theorem9_comparisons,
)
CLAIMS = [*COUNTS, *(claim for module in (*THEOREMS, ball_comparisons) for claim in module.CLAIMS)]


@pytest.fixture(scope="module")
def rebuilt():
    """Given as records, the claims have no stored certificates, so each script runs. Repairs may lie elsewhere."""
    return verify([replace(claim, repair="") for claim in CLAIMS], cases=0, jobs=1, timeout=120)


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
@pytest.mark.slow
def test_each_script_still_gives_its_verdict(rebuilt, claim):
    assert rebuilt[claim.id].verdict == claim.expect, rebuilt[claim.id].problems()


@pytest.mark.slow
def test_the_search_finds_that_claim_2_is_worse_at_two_symbols(rebuilt):
    assert rebuilt["claim2-le-claim1"].counterexample.witness == {"N": "1", "Z": "2"}


def test_each_refuted_claim_links_to_a_repair():
    assert [claim.id for claim in CLAIMS if claim.expect == "refuted" and not claim.repair] == []
