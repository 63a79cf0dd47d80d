"""What comes with every verdict, and when a result is true."""

import json
import os

import pytest

import symbounds
from symbounds import Claim, InputError, assert_claim, budget, verify
from symbounds.claims.checking import NO_DOMAIN_POINT
from symbounds.kernel.certificates import Certificate, replay
from symbounds.kernel.rules import opening
from symbounds.prover.search import Search
from symbounds.syntax.reader import read_statement

EMPTY = ["x > 1", "x < 0"]
# Its roots have no closed form, so no point can be shown.
OBSCURE = "exp(x) == x + 2"


def claim_file(folder, **keys):
    rows = "".join(f"{key} = {value}\n" for key, value in keys.items())
    (path := folder / "a.claims.toml").write_text(f'version = 1\n[[claims]]\nid = "a"\n{rows}')
    return path


@pytest.mark.parametrize("cases", [0, 5])
@pytest.mark.parametrize("hint", [{}, {"take": '{ t = "0" }'}])
def test_contradictory_conditions_are_refused_in_a_file(cli, tmp_path, hint, cases):
    path = claim_file(tmp_path, claim='"t > t"', exists='"t"', where=EMPTY, **hint)
    run = cli("verify", path, "--cases", cases, "--timeout", 100)
    assert (run.status, "claim a: the conditions have no solution" in run.err) == (2, True)
    assert not (tmp_path / "a.certificates").exists()


def test_contradictory_conditions_are_refused_under_a_guided_proof():
    with pytest.raises(InputError, match="no solution"):
        verify(Claim("a", "x^2 >= 0", where=EMPTY, proof=lambda prover: None), cases=0, timeout=100)


@pytest.mark.parametrize("flags", [[], ["--frozen"]])
def test_a_stored_certificate_does_not_excuse_contradictory_conditions(cli, tmp_path, flags):
    statement = read_statement("x > x", where=EMPTY)
    certificate = Certificate(statement, "proved", Search(opening(statement)).run(100))
    assert replay(certificate).verdict == "proved"
    (tmp_path / "a.certificates").mkdir()
    (tmp_path / "a.certificates/a.json").write_text(certificate.to_json())
    run = cli("verify", claim_file(tmp_path, claim='"x > x"', where=EMPTY), "--cases", 0, "--timeout", 100, *flags)
    assert (run.status, "no solution" in run.err) == (2, True)


def test_a_doubt_about_the_conditions_outlives_the_storing_of_a_certificate(cli, tmp_path):
    path = claim_file(tmp_path, claim='"x^2 >= 0"', where=[OBSCURE])
    for origin in ("built", "stored"):
        (claim,) = cli("verify", path, "--cases", 0, "--timeout", 5, "--json").json["claims"]
        assert (claim["parts"][0]["certificate"], claim["warnings"]) == (origin, [NO_DOMAIN_POINT])


def test_a_verdict_comes_with_the_statement_as_read(cli, tmp_path):
    path, read = claim_file(tmp_path, claim="'2x \\ge x'", where="'x ≥ 0'", title="'Twice'"), "2*x >= x for x >= 0"
    assert read in cli("verify", path, "--cases", 0).out
    assert cli("verify", path, "--cases", 0, "--json").json["claims"][0]["statement"] == read
    run = verify(path, cases=0)
    assert read in repr(run) and read.replace(">", "&gt;") in run._repr_html_()


def test_a_claim_that_was_expected_to_fail_shows_what_was_proved():
    with pytest.raises(AssertionError, match=r"proved statement: 2\*x >= x for x >= 0"):
        assert_claim("2x >= x", where="x >= 0", expect="refuted")


def test_a_result_that_failed_is_false():
    run = verify(
        Claim("true", "x^2 >= 0"), Claim("false", "x^2 > 0"), Claim("known", "x^2 > 0", expect="refuted"), cases=0
    )
    assert [(bool(result), bool(result.parts[0])) for result in run] == [(True, True), (False, False), (True, False)]
    releases = [budget.Release("weekly", eps=0.1, repeats=4)]
    assert [bool(budget.plan(releases, eps=eps, neighbours="replace-one")) for eps in (1, 0.3)] == [True, False]
    assert [bool(budget.check_delta(delta=delta, N=10**6)) for delta in (1e-9, 1e-5)] == [True, False]
    assert [bool(symbounds.plan(gap=gap, N=100, Z=2)) for gap in (0.5, 0.01)] == [True, False]


DOUBTFUL = "phi^2 + varphi^2 >= 0"
DOUBT = "phi and varphi are read as two variables"


def test_a_doubtful_reading_is_told_wherever_its_verdict_goes(cli, tmp_path):
    path, proof = claim_file(tmp_path, claim=repr(DOUBTFUL)), tmp_path / "proof.json"
    (batch := tmp_path / "rows").write_text(json.dumps({"claim": DOUBTFUL}))
    assert DOUBT in cli("check", DOUBTFUL, "--certificate", proof).err
    documents = [
        cli("check", DOUBTFUL, "--json").json,
        cli("replay", proof, "--claim", DOUBTFUL, "--json").json,
        cli("check", "--batch", batch).json,
        cli("verify", path, "--cases", 0, "--json").json["claims"][0],
        cli("show", "a", "--file", path, "--json").json["claim"],
        symbounds.check(DOUBTFUL).to_json(),
        symbounds.replay(proof, claim=DOUBTFUL).to_json(),
    ]
    assert [(each["statement"], each["warnings"]) for each in documents] == [(DOUBTFUL, [DOUBT])] * len(documents)
    assert DOUBT in cli("verify", path, "--frozen", "--cases", 0).out
    assert DOUBT in cli("show", "a", "--file", path).out
    for page in symbounds.write_report(verify(path, cases=0), tmp_path / "report")[:2]:
        assert DOUBT in page.read_text(encoding="utf-8")
    with pytest.raises(AssertionError, match=DOUBT):
        assert_claim(DOUBTFUL.replace(">=", ">"))


def test_a_doubt_in_a_definition_reaches_only_the_claims_that_use_it():
    define = {"k": "phi^2 + varphi^2"}
    run = verify(Claim("a", "k >= 0", define=define), Claim("b", "x^2 >= 0", define=define), cases=0)
    assert [result.warnings for result in run] == [(f"in the definition of k: {DOUBT}",), ()]


def test_a_row_without_a_verdict_still_has_its_statement(cli, tmp_path, monkeypatch):
    (batch := tmp_path / "rows").write_text(json.dumps({"claim": "x > x", "where": EMPTY}))
    refused = cli("check", "--batch", batch).json
    monkeypatch.setattr("symbounds.claims.batch.check_statement", lambda *_, **__: os._exit(9))
    crashed = cli("check", "--batch", batch).json
    assert (refused["verdict"], crashed["verdict"]) == ("error", "unknown")
    assert refused["statement"] == crashed["statement"] == "x > x for x > 1 and x < 0"
