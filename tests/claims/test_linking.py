"""Derivations that the kernel links to their premises."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import strategies as st

from symbounds import Certificate, Claim, InputError, ProofError, explain, replay, verify
from tests.helpers import ROOT

FACT = Claim("fact", "binomial(2*n, n) >= 4^n/(2*sqrt(n))", where="n >= 1", integers="n", assumed="it is well known")
USE = Claim(
    "use",
    "binomial(2*m, m)^2 >= 16^m/(5*m)",
    where="m >= 1",
    integers="m",
    premises="fact",
    proof=lambda p: p.use("fact", n="m"),
)


def run(*claims, **options):
    return verify(claims, **{"cases": 10, "timeout": 60, "jobs": 1} | options)


@pytest.fixture(scope="module")
def derived():
    return run(FACT, USE)


def test_a_claim_is_derived_from_what_is_only_tested(derived):
    assert (derived["fact"].verdict, derived["use"].verdict) == ("tested", "derived")
    assert derived["use"].to_json()["linked"] is True
    assert "fact" in explain(derived["use"].parts[0].verdict.certificate).text()


def test_its_certificate_is_no_proof(derived):
    certificate = Certificate.from_json(derived["use"].parts[0].verdict.certificate.to_json())
    verdict = replay(certificate)
    assert not verdict and verdict.verdict == "derived" and "binomial(2*n, n)" in verdict.premises[0]
    with pytest.raises(ProofError, match="follows from premises"):
        replay(certificate, claim=USE.statement, where=USE.where, integers="m")
    with pytest.raises(ProofError, match="no rule 'premise'"):
        replay(replace(certificate, verdict="proved"))


def test_a_premise_step_closes_only_the_statement_that_it_names(derived):
    certificate = derived["use"].parts[0].verdict.certificate
    other = [replace(s, statement=certificate.statement) if s.rule == "premise" else s for s in certificate.proof]
    with pytest.raises(ProofError, match="not the statement that it takes as given"):
        replay(replace(certificate, proof=tuple(other)))


def test_a_claim_whose_premises_are_proved_is_proved_by_the_kernel():
    square = Claim("square", "x^2 >= 0")
    mean = Claim("mean", "a^2 + b^2 >= 2*a*b", premises="square", proof=lambda p: p.use("square", x="a - b"))
    result = run(square, mean)["mean"]
    assert result.verdict == "proved" and result.linked
    assert replay(result.parts[0].verdict.certificate, claim=mean.statement)


def test_a_false_premise_derives_nothing():
    wrong = Claim("wrong", "x^2 >= x", assumed="it looks right")
    mean = Claim("mean", "a^2 >= a - 1", premises="wrong", proof=lambda p: p.use("wrong", x="a"))
    results = run(wrong, mean, cases=100)
    assert (results["wrong"].verdict, results["mean"].verdict, results["mean"].linked) == ("refuted", "unknown", False)


def test_instances_are_found_by_matching():
    from symbounds.kernel.certificates import replay as checked
    from symbounds.prover.linking import prove_from
    from symbounds.syntax.reader import read_statement

    premise = read_statement("floor(x)*sum(a[i], (i, 1, n)) <= x^3", where="x > 0", integers="n")
    claim = read_statement("floor(t + 1)*sum(b[j], (j, 1, 2*k)) < (t + 1)^3 + t", where="t > 0", integers="k")
    assert checked(prove_from(claim, {"p": premise}, take={}, timeout=60)).premises == (premise,)


def test_a_stored_derivation_goes_stale_with_its_premise(tmp_path):
    file = tmp_path / "a.claims.toml"
    text = """version = 1
[[claims]]
id = "apart"
claim = "abs(sin(n)) > 0"
where = "n >= 1"
integers = "n"
assumed = "pi is irrational"
[[claims]]
id = "use"
claim = "1/abs(sin(k)) > 0"
where = "k >= 2"
integers = "k"
premises = ["apart"]
"""
    file.write_text(text)
    assert verify(file, cases=5, timeout=6, store=True)["use"].verdict == "derived"
    assert verify(file, cases=5, frozen=True)["use"].parts[0].origin == "stored"
    file.write_text(text.replace("> 0", ">= 0", 1))
    assert verify(file, cases=5, frozen=True)["use"].parts[0].origin == "stale"


def test_an_unlinked_derivation_says_so(cli):
    file = ROOT / "tests" / "cases" / "files" / "unlinked.claims.toml"
    assert cli("verify", file, "--no-store", "--json").json["claims"][1]["linked"] is False
    assert "for the reader to judge" in " ".join(cli("verify", file, "--no-store").out.split())


def test_a_premise_needs_a_statement():
    with pytest.raises(InputError, match="its premise remark has no statement"):
        run(Claim("remark", unchecked="it is prose"), replace(USE, premises="remark"))


def models(scale):
    lists = st.lists(st.integers(1, 9), min_size=1, max_size=3)
    return lists.map(lambda a: {"n": len(a), "a": [scale * Fraction(x, sum(a)) for x in a], "k": 1 + a.index(max(a))})


PEAK = Claim(
    "peak",
    "1 <= k <= n and a[k] >= 1/n",
    where=["n >= 1", "sum(a[i], (i, 1, n)) == 1"],
    integers=["n", "k"],
    exists="k",
    assumed="it is the pigeonhole principle",
    models=models(1),
)


def test_a_statement_is_tested_on_the_models_given():
    assert run(PEAK, cases=100)["peak"].verdict == "tested"
    assert "fails with the model's values" in repr(run(replace(PEAK, statement="a[k] >= 2/n"))["peak"])


def test_models_that_break_a_condition_are_not_passed_over():
    result = run(replace(PEAK, models=models(2)))["peak"]
    assert result.verdict == "unknown" and "a model breaks the condition" in repr(result)
