from dataclasses import replace

import pytest
from symbounds_proofs import specimens
from symbounds_proofs.ball import bounds as ball_bounds
from symbounds_proofs.derivations import Step, derivation
from symbounds_proofs.paper import main_theorems

from symbounds import Claim, Property, verify

EXPECTED = {
    "refuted": "eq2 mi-le-min-eps representatives-valid appendix-e-two-cells",
    "derived": "lemma3 prop1 prop2 theorem4 theorem5 theorem8 theorem9 ball ball-sum ball-sum-le-paper",
    "tested": "eq2-repaired eq3 eq4 eq5 lemma2 lemma7 eq7-le-lemma3 cover-repaired theorem6 binary-exact per-record "
    "type-entropy",
}
VERDICTS = {name: verdict for verdict, names in EXPECTED.items() for name in names.split()}
PREMISE = Claim("premise", tests=[Property("1 < 2", lambda _: (1, "<", 2), examples=[None])])


@pytest.fixture(scope="module")
def verified():
    return verify(only=list(VERDICTS), cases=3, jobs=1, frozen=True)


@pytest.mark.parametrize("name", VERDICTS)
def test_each_entry_gets_its_verdict(verified, name):
    assert verified[name].verdict == VERDICTS[name], verified[name].problems()


def test_the_information_witness_has_its_recorded_sides(verified):
    sides = verified["mi-le-min-eps"].counterexample.sides
    assert (sides.left.text("down", 6), sides.right.text("down", 6)) == ("0.0112780", "0.0111008")


@pytest.mark.parametrize(
    ("claims", "name", "formula"),
    [
        (main_theorems.CLAIMS, "theorem4", "theorem4"),
        (main_theorems.CLAIMS, "theorem9", "theorem9"),
        (ball_bounds.CLAIMS, "ball", "ball"),
    ],
)
def test_the_mechanisms_catch_a_bound_that_is_too_small(monkeypatch, claims, name, formula):
    honest = specimens.Specimen.formula

    def shrunk(case, text, **more):
        return honest(case, f"{text} / 4" if text == formula else text, **more)

    monkeypatch.setattr(specimens.Specimen, "formula", shrunk)
    tests = [replace(test, cases=None) for claim in claims if claim.id == name for test in claim.tests]
    assert verify(Claim("shrunk", tests=tests), jobs=1)["shrunk"].verdict == "refuted"


@pytest.mark.parametrize(("by", "verdict"), [(["first"], "derived"), ([], "unknown")])
def test_a_step_knows_only_what_it_names(by, verdict):
    steps = [Step("first", "", "x <= 2", ["premise"]), Step("second", "", "x <= 3", by)]
    claim = derivation("chain", setting=["x >= 0"], premises={"premise": ["x <= 1"]}, steps=steps, define={})
    assert verify(PREMISE, claim, cases=0, jobs=1)["chain"].verdict == verdict
