import re
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from flint import arb, fmpq

from symbounds import InputError, ProofError, check, to_coq, write_certificate
from symbounds.export.coq.document import _prelude, coq_file
from symbounds.export.coqc import check_with_coq, run_coqc
from symbounds.export.premises import taken_as_given
from symbounds.kernel import balls, definitions
from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import Statement, apply, number, variable
from symbounds.syntax.reader import read_statement

needs_coq = pytest.mark.skipif(shutil.which("coqc") is None, reason="Coq is not installed")
TESTS = Path(__file__).parents[1]
AT_A_GLANCE = (Step("witness"), Step("enclose"))


@cache
def certificate(claim, where=(), integers=()):
    return check(claim, where=where, integers=integers, timeout=60).certificate


def evident(statement):
    return replay(Certificate(statement, "proved", AT_A_GLANCE)).certificate


def theorem(text):
    return " ".join(re.search(r"^Theorem (.*?)\.\nProof", text, re.MULTILINE | re.DOTALL)[1].split())


def test_the_theorem_reads_like_the_claim_and_says_that_it_is_defined():
    text = to_coq(certificate("log(1 + x) <= x", "x > -1"))
    assert theorem(text) == r"claim : forall x : R, x > -1 -> 1 + x > 0 /\ (* defined *) ln (1 + x) <= x"
    assert text.endswith("Print Assumptions claim. *)\n")
    assert not re.search(r"\b(Admitted|admit|Axiom|Parameter|Variable|Hypothesis)\b", text)


def test_a_refutation_says_that_there_is_a_point():
    found = theorem(to_coq(certificate("1/n < 1", "n >= 1", "n")))
    assert found == r"refutation : exists n : R, is_integer n /\ n <> 0 /\ (* defined *) n >= 1 /\ 1 / n >= 1"


def test_an_undefined_term_of_a_sum_is_found_at_its_index():
    found = theorem(to_coq(certificate("sum(1/(i - 2), (i, 1, n)) < 100", "n >= 1", "n")))
    assert found.endswith(r"1 <= i /\ i <= n /\ (* but a term of the claim is undefined, since *) i - 2 = 0")


def test_a_power_must_be_shown_to_have_a_real_value():
    found = theorem(to_coq(certificate("x^y >= 0", "x >= 0, y >= 0")))
    assert "(x = 0 -> y >= 0)" in found
    assert "(x < 0 -> floor y = y)" in found


def test_premises_are_hypotheses():
    found = theorem(to_coq(taken_as_given(read_statement("x <= 1", where="x < 2"))))
    assert found == "claim : (forall x : R, x < 2 -> x <= 1) -> forall x : R, x < 2 -> x <= 1"


def awkward_names():
    names = ["fun", "fun_", "R", "ln", "ε", "x'", "a_{*)}", 'b_{"}', "数", "Axiom"]
    return evident(Statement((), (apply(">=", apply("add", *(variable(name) ** 2 for name in names)), 0),)))


def test_names_stay_names():
    names = re.search("forall (.*?) :", theorem(coq_file(awkward_names())))[1].split()
    assert len(set(names)) == 10
    assert {"fun_", "fun__", "R_", "ln_", "ε", "x'", "Axiom_"} <= set(names)


@pytest.mark.parametrize(
    ("claim", "cause"),
    [("polygamma(1, x^2 + 1) > 0", "the function polygamma"), ("factorial(x^2) > 0", "Γ at real arguments")],
)
def test_what_coq_lacks_is_named_and_nothing_is_written(claim, cause, cli, tmp_path):
    write_certificate(evident(read_statement(claim)), tmp_path / "proof.json")
    result = cli("export", str(tmp_path / "proof.json"), "--to", "coq", "-o", str(tmp_path / "proof.v"))
    assert result.status == 2
    assert cause in " ".join(result.err.split())
    assert not (tmp_path / "proof.v").exists()


def test_stirlings_series_is_named_where_it_is_taken_at_a_real():
    steps = (Step("axiom", (variable("x"),), "loggamma-0"), Step("enclose"))
    statement = read_statement("x > 1/2", where="x > 1")
    with pytest.raises(InputError, match="Stirling's series"):
        to_coq(Certificate(statement, "proved", (Step("witness"), *steps)))


def refuted_at(claim, n):
    return Certificate(read_statement(claim, integers="n"), "refuted", point={variable("n", integer=True): number(n)})


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (lambda: refuted_at("sum(1/i, (i, 1, n)) < 1", 15_001), "more than 15,000 terms"),
        (lambda: refuted_at("prod(1 + 1/i, (i, 1, n)) < 1", 121), "more than 120 terms"),
        (lambda: refuted_at("n < 1", 2**20_000), "more than 20,000 bits"),
        (lambda: certificate("x^(10^30) < 1/2", "0 <= x <= 1/3"), "beyond 2"),
        (lambda: evident(read_statement("erfc(25) > 8.300172571e-274")), "more than 600 terms"),
        (lambda: evident(read_statement("loggamma(3001) > 21024.02485304554770135828635")), "a number above 2000"),
        (lambda: evident(read_statement("sin(42*x) == sin(41*x)*cos(x) + cos(41*x)*sin(x)")), "more than 40 times"),
    ],
)
def test_a_limit_is_named(stored, cause):
    with pytest.raises(InputError, match=cause):
        to_coq(stored())


def test_a_file_that_would_be_too_long_is_refused(monkeypatch):
    monkeypatch.setattr("symbounds.export.coq.document.MAX_COQ_CHARACTERS", 1000)
    with pytest.raises(InputError, match="1,000 characters at most"):
        coq_file(certificate("log(1 + x) <= x", "x > -1"))


def test_numbers_read_as_they_were_written():
    found = theorem(to_coq(certificate("x + 1e-30 < 123456789012345 - 3e40*x", "x < 0")))
    assert found.endswith("x + 1/IZR (10 ^ 30) < 123456789012345 - IZR (3 * 10 ^ 40) * x")


def test_a_certificate_that_does_not_replay_is_not_exported():
    with pytest.raises(ProofError):
        to_coq(replace(evident(read_statement("x^2 >= 0")), statement=read_statement("x^2 > 0")))


@needs_coq
def test_coq_accepts_awkward_names():
    run_coqc(coq_file(awkward_names()))


@needs_coq
@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "where", "integers"),
    [
        ("sum(i, (i, 1, n)) == n*(n + 1)/2", "n >= 0", "n"),
        ("sum(x^i, (i, 0, n)) <= 1 + x", "x > 0, n >= 2", "n"),
        ("sum(1/(i - 2), (i, 1, n)) < 100", "n >= 1", "n"),
        ("max(a[i], (i, 1, n)) <= a[1]", "n >= 1", "n"),
        ("(-1)^n <= 1", (), "n"),
        ("-x <= x", "x >= 0", ()),
        ("(-x)/(-y) < 1", "x <= -1, y != 0", ()),
        ("1 - (1 - p)^n >= n*p/2", "0 <= p, n*p <= 1, n >= 1", "n"),
        ("factorial(n) < 10^400", "n >= 1", "n"),
        ("x*y < 14", "x < 7, 0 <= y <= 2", ()),
        ("cos(x) < 0", "2 <= x <= 4", ()),
        ("acos(x) < 1.1", "0.5 <= x <= 1", ()),
        ("erfc(x) <= exp(-x^2)", "x >= 0", ()),
        ("erfc(-1) > 1.84", (), ()),
        ("erfc(6) > 2.1519e-17", (), ()),
        ("binomial(2*n, n) <= 4^n/sqrt(pi*n)", "n >= 1", "n"),
        ("factorial(n) <= 1000^n", "n >= 1", "n"),
        ("erfc(x) >= exp(-x^2)/10^10", "x >= 0", ()),
        ("sum(1/i, (i, 1, n)) <= 5", "n >= 1", "n"),
        ("log(log(1/d)) <= 50", "0 < d < 1/2", ()),
        ("p*(1 - p)^n <= 1/(e*n)", "0 <= p <= 1, n >= 1", "n"),
        ("sin(n*pi) + asin(1/2) + 4*cos(pi/12) == atan(sqrt(3))/2 + sqrt(6) + sqrt(2)", (), "n"),
        ("x^6000 < 1 + 1e-400", "0 <= x <= 1", ()),
    ],
)
def test_coq_accepts_a_sample(claim, where, integers):
    run_coqc(to_coq(certificate(claim, where, integers)))


@needs_coq
@pytest.mark.slow
@pytest.mark.parametrize("name", ["version1/proved", "version2/slope", "version2/denied", "version2/undefined"])
def test_coq_accepts_stored_certificates(name):
    run_coqc(to_coq(TESTS / "kernel" / f"{name}.json"))


@needs_coq
@pytest.mark.slow
def test_the_command_writes_a_file_whose_theorem_assumes_only_what_the_reals_do(cli, tmp_path):
    write_certificate(certificate("x*log(x) >= x - 1", "x > 0"), tmp_path / "proof.json")
    result = cli("export", tmp_path / "proof.json", "--to", "coq", "-o", tmp_path / "proof.v", "--check")
    assert result.status == 0
    assert "Coq accepts it." in result.out
    assert theorem((tmp_path / "proof.v").read_text()).endswith("x * ln x >= x - 1")


@needs_coq
@pytest.mark.slow
def test_coq_rejects_a_number_that_a_faulty_kernel_gets_wrong(monkeypatch):
    statement = read_statement("log(7) > 2")
    with pytest.raises(ProofError):
        evident(statement)
    monkeypatch.setitem(balls._OPERATORS, "log", lambda x: arb(x).log() + fmpq(1, 10))
    text = coq_file(evident(statement))
    with pytest.raises(ProofError, match="Coq rejects"):
        run_coqc(text)


@needs_coq
def test_coq_rejects_what_a_faulty_kernel_lets_through(monkeypatch):
    statement = read_statement("cosh(t) >= exp(t)")
    with pytest.raises(ProofError):
        evident(statement)
    monkeypatch.setitem(definitions.DEFINITIONS, "cosh", lambda x: apply("exp", x) + fmpq(1, 2))
    text = coq_file(evident(statement))
    with pytest.raises(ProofError, match="Coq rejects"):
        check_with_coq(text)


@needs_coq
def test_an_assumption_beyond_the_libraries_is_caught():
    with pytest.raises(ProofError, match="cheat"):
        check_with_coq("Axiom cheat : False.\nTheorem claim : False. exact cheat. Qed.")


@needs_coq
@pytest.mark.slow
def test_coq_accepts_the_whole_prelude():
    imports = "From Coquelicot Require Import Coquelicot. From Coq Require Import Reals Lra Lia Psatz."
    imports += " From Interval Require Import Tactic."
    run_coqc("\n".join([imports, "Local Open Scope R_scope.", *_prelude().values()]))
