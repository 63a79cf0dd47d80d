from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import strategies as st
from symbounds_proofs.channels import model_of
from symbounds_proofs.paper.covers import grid_cover

from symbounds import verify
from symbounds.bounds.names import NAMES
from symbounds.claims.certifying import Certifier
from symbounds.claims.ledgers import Ledger, installed_ledgers
from symbounds.guided import goals, proof
from symbounds.mechanisms import truncated_geometric

(LEDGER,) = (ledger for ledger in installed_ledgers() if "theorem4" in ledger.by_id)


def altered(name, old, new):
    claim = LEDGER.by_id[name]
    texts = [claim.statement] if isinstance(claim.statement, str) else claim.statement
    assert any(old in text for text in texts)
    return replace(claim, statement=[text.replace(old, new) for text in texts])


def rederived(name, *changed):
    """The verdict of a theorem's script, run afresh from its premises' statements."""
    claims = LEDGER.by_id | {claim.id: claim for claim in changed}
    return Certifier(Ledger("changed", tuple(claims.values())), NAMES, timeout=60, reprove=True).build(name)


@pytest.fixture
def impatient(monkeypatch):
    """A script that must fail needn't search long for what is false."""
    monkeypatch.setitem(proof.prove_guided.__kwdefaults__, "timeout", 0.5)
    monkeypatch.setattr(goals, "_REFUTING_SECONDS", 0.01)


@pytest.mark.parametrize("name", ["theorem8", "theorem9"])
@pytest.mark.slow
def test_a_script_derives_its_theorem_afresh(name):
    assert rederived(name).verdict == "derived"


@pytest.mark.parametrize(
    ("name", "changed", "old", "new"),
    [
        ("theorem8", "type-count", "== types", "<= 2*types"),
        ("theorem8", "theorem8", "<= theorem8", "<= theorem8 - 1/100"),
        ("theorem9", "cover-theorem9", "<= t^k", "<= 2*t^k"),
    ],
)
@pytest.mark.usefixtures("impatient")
def test_a_weaker_premise_or_a_better_constant_breaks_the_link(name, changed, old, new):
    verdict = rederived(name, altered(changed, old, new))
    assert verdict.verdict != "derived" and "goal: " in verdict.reason


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("theorem4", "<= theorem4", "<= theorem4/10"),
        ("theorem6", "<= theorem6", "<= theorem6/100"),
        ("theorem9", "<= theorem9", "<= theorem9/4"),
        ("group-privacy", "exp(eps*", "exp(0.99*eps*"),
        ("cover-repaired", "<= t^k", "<= t^k - 1"),
        ("dither-entropy", "2*pi*e", "pi"),
    ],
)
def test_a_real_mechanism_catches_a_statement_that_is_too_strong(name, old, new):
    model = model_of(truncated_geometric(N=2, eps="log(2)"), (Fraction(1, 2),) * 2)
    model |= {"t": 2, "i": 1, "z": 1, "h": 2, "J": 2}
    only_tested = {"proof": None, "premises": (), "assumed": "it is given", "expect": ""}
    claim = replace(altered(name, old, new), models=st.just(model | grid_cover(model)), **only_tested)
    verdict = verify(claim, jobs=1, timeout=0.2)[name].parts[0].verdict
    assert verdict.verdict == "refuted" or "fails with the model's values" in verdict.reason
