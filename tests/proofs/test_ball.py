from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import strategies as st
from symbounds_proofs.ball.group_privacy import least_delta
from symbounds_proofs.ball.relaxed import with_top_order
from symbounds_proofs.ball.variation import GEN, with_mu
from symbounds_proofs.channels import INTEGERS, model_of

from symbounds import Claim, verify
from symbounds.mechanisms import truncated_geometric
from tests.proofs.test_every_algorithm import LEDGER, altered, impatient, rederived  # noqa: F401

RESTS_ON = {
    "packing packing-slack ball-sum-terms ball-sum-le-paper": set(),
    "ball ball-sum ball-approx ball-zcdp radius-zcdp": {"type-count", "ball-size", "distance"},
    "gen-bounded-approx gen-bounded-gdp": {"distance", "replace-one"},
}
ASSUMPTIONS = {name: facts for names, facts in RESTS_ON.items() for name in names.split()}
MECHANISM, PRIOR = truncated_geometric(N=2, eps="log(5/4)"), (Fraction(1, 2),) * 2
LOSS = [[0, 1], [0, 0], [1, 0]]


def model():
    """Nearly the least ρ, δ and μ of a mechanism whose leakage is the worst that its ε allows."""
    found = model_of(MECHANISM, PRIOR) | {"r": 2, "i": 1, "rho": Fraction(1, 40), "f": LOSS, "A": 0, "B": 1}
    return found | with_top_order(found) | with_mu(found) | {"delta": least_delta(found, Fraction(5, 4))}


@pytest.mark.parametrize("name", ASSUMPTIONS)
def test_each_rests_on_counting_alone(name):
    assert {claim.id for claim in LEDGER.with_premises([name]) if claim.assumed} == ASSUMPTIONS[name]


def test_the_ledger_has_no_unlinked_derivation():
    assert [claim.id for claim in LEDGER.claims if claim.is_derivation and not claim.is_linked] == []


@pytest.mark.parametrize("name", ["ball", "ball-approx", "gen-bounded-gdp"])
def test_a_script_derives_its_bound_afresh(name):
    assert rederived(name).verdict == "derived"


@pytest.mark.parametrize(
    ("name", "changed", "old", "new"),
    [
        ("ball-approx", "ball-size", ">= binomial(r + k, k)", ">= binomial(r + k, k) - 1"),
        ("ball-approx", "packing-slack", "A/V + D", "A/V + 2*D"),
        ("gen-bounded-gdp", "replace-one", "<= D", "<= 2*D"),
    ],
)
@pytest.mark.usefixtures("impatient")
def test_a_weaker_premise_breaks_the_link(name, changed, old, new):
    verdict = rederived(name, altered(changed, old, new))
    assert verdict.verdict != "derived" and "goal: " in verdict.reason


def on_the_model(claim):
    only_tested = {"proof": None, "premises": (), "tests": (), "assumed": "it is given", "expect": ""}
    return verify(replace(claim, models=st.just(model()), **only_tested), jobs=1, timeout=0.2)[claim.id].verdict


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("ball-size", ">= binomial", "> binomial"),
        ("ball-sum", "<= ball_sum", "<= 0.9*ball_sum"),
        ("ball-approx", "<= ball_approx", "<= 0.4*ball_approx"),
        ("ball-zcdp", "<= ball_zcdp", "<= 0.3*ball_zcdp"),
        ("radius-zcdp", "<= radius_zcdp", "<= 0.1*radius_zcdp"),
        ("gen-bounded-approx", "<= gen", "<= 0.4*gen"),
        ("gen-bounded-gdp", "<= gen", "<= 0.4*gen"),
    ],
)
def test_a_real_mechanism_catches_a_better_constant(name, old, new):
    assert (on_the_model(LEDGER.by_id[name]), on_the_model(altered(name, old, new))) == ("tested", "refuted")


def test_the_stated_gap_is_the_mechanisms_own():
    mean = abs(MECHANISM.generalization(LOSS, prior=PRIOR).mean)
    claim = Claim("gap", f"abs({GEN}) == {mean}", integers=[name for name in INTEGERS if name != "d"])
    assert mean > 0 and on_the_model(claim) == "tested"
