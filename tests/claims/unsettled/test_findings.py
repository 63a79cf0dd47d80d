"""What an unknown verdict tells."""

import ast
import time
from dataclasses import replace

import pytest
from flint import fmpq

from symbounds import Claim, verify
from symbounds.claims import checking
from symbounds.claims.unsettled import pieces
from symbounds.claims.unsettled.scripts import starting_script
from symbounds.claims.unsettled.survey import findings_of
from symbounds.kernel.terms import variable
from symbounds.refuter.choice import refuter_for
from symbounds.syntax.reader import read_statement

X = variable("x")


def divided(text):
    return pieces.best_division(read_statement(text), time.monotonic() + 120)


def tried(text):
    statement = read_statement(text)
    refuter = refuter_for(statement, time.monotonic() + 120)
    assert refuter.quick_search() is None
    return findings_of(statement, refuter.trail, [])


def test_only_pieces_on_which_the_claim_is_true_are_proved():
    runs = divided("x*(x - 1) >= 0 for -2 <= x <= 2").runs()
    assert {str(piece): proved for piece, proved in runs} == {"x <= 0": True, "0 < x <= 1": False, "x > 1": True}


def test_an_empty_piece_is_not_worth_telling():
    assert divided("x < 0 for x^3 + x > 100") is None


def test_pieces_that_are_all_proved_make_a_proof():
    checked = divided("n^2 >= n for n integer").whole_proof(60)
    assert (checked.verdict, checked.statement) == ("proved", read_statement("n^2 >= n for n integer"))


def test_points_are_counted_once_and_the_least_margin_is_found():
    findings = tried("(n - 3)^2 + 1/2 > 0 for 1 <= n <= 5 and n integer")
    assert (findings.points, findings.closest, str(findings.margin)) == (5, {"n": "3"}, "0.5")


def test_the_margin_of_a_claim_with_sums():
    findings = tried("all(sum(1/2^k, (k, 1, m)) <= 1, (m, 1, n)) for 1 <= n <= 3 and n integer")
    assert (findings.points, findings.closest, str(findings.margin)) == (3, {"n": "3"}, "0.125")


def test_an_unknown_verdict_has_the_findings_and_stays_false(monkeypatch):
    prove = checking._Check._prove
    monkeypatch.setattr(checking._Check, "_prove", lambda *given: prove(*given[:2], 1e-9))
    monkeypatch.setattr(checking._Check, "_refute", lambda *_: None)
    proof = pieces.proof_within
    monkeypatch.setattr(pieces, "proof_within", lambda part, s: proof(part, s) if "x > " in repr(part) else None)
    verdict = checking.check_statement(read_statement("exp(x) >= 1 + x"), timeout=600)
    found = verdict.to_json()["findings"]
    assert (verdict.verdict, bool(verdict), verdict.certificate) == ("unknown", False, None)
    assert (found["proved_where"], found["open_where"], found["closest"]) == (["x > -8"], ["x <= -8"], {"x": "0"})
    assert "that is no proof" in repr(verdict) and "p.cases" in verdict._repr_html_()
    assert "tried" not in repr(replace(verdict, findings=None))


@pytest.mark.parametrize(
    ("text", "runs", "step"),
    [
        ("exp(x) >= 1 + x", [(pieces.Piece(X, None, fmpq(1, 2)), False), (pieces.Piece(X, fmpq(1, 2)), True)], "cases"),
        ("sum(k, (k, 1, n)) <= n^2 for n >= 1 and n integer", [], "induction"),
        ("E[X^2] >= 0 for X random", [], "print"),
        ("for x > 0: exists t: t > x", [], "take"),
    ],
)
def test_the_script_runs(text, runs, step):
    script, results = starting_script(read_statement(text), runs), []
    assert step in script
    program = ast.parse(script)
    del program.body[0]  # its import, so that the run needs no generated cases
    exec(ast.unparse(program), {"Claim": Claim, "verify": lambda claim: results.append(verify(claim, cases=0))})
    assert results[0]["claim"].verdict == "proved"
