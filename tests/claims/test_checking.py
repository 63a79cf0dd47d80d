from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy

from symbounds import InputError, ProofError, Verdict, check, replay
from symbounds.claims.checking import NO_DOMAIN_POINT, check_statement
from symbounds.syntax.read.numbers import read_rational
from symbounds.syntax.reader import read_statement
from tests.helpers import cases


def verdict(claim, timeout=20, **options):
    return check_statement(read_statement(claim, **options), timeout=timeout)


@pytest.mark.parametrize("row", cases("traps") + cases("spellings"), ids=lambda row: row["id"])
def test_traps_and_spellings_get_their_verdicts(row):
    if row.get("empty") or row.get("rejected"):
        with pytest.raises(InputError):
            verdict(row["claim"], where=row["where"], integers=row["integers"])
        return
    result = verdict(row["claim"], where=row["where"], integers=row["integers"])
    assert result.verdict == ("proved" if row["truth"] else "undefined" if row.get("undefined") else "refuted")
    assert not result.warnings


def test_a_refutation_shows_both_sides_and_a_stretch():
    result = verdict("x^2 >= x")
    assert result.witness == {"x": "1/2"}
    assert [side.exact for side in (result.sides.left, result.sides.right)] == [Fraction(1, 4), Fraction(1, 2)]
    lower, upper = (read_rational(end, "end") for end in (result.stretch.lower, result.stretch.upper))
    assert 0 < lower < Fraction(1, 10) < Fraction(9, 10) < upper < 1


def test_a_stretch_keeps_to_the_domain_and_to_where_the_claim_fails():
    stretch = verdict("log(1+x) >= x - x^2", where="x >= -7/10").stretch
    assert Fraction(-7, 10) <= read_rational(stretch.lower, "end") < read_rational(stretch.upper, "end") < -0.6838


def test_sides_that_only_touch_have_no_stretch():
    result = verdict("log(1+x) < x", where="x > -1")
    assert (result.stretch, result.sides.difference.exact) == (None, 0)


def test_the_link_of_a_chain_that_fails_is_named():
    assert ("fails", "x*(1 - x) <= 1/5") in verdict("0 <= x*(1-x) <= 1/5", where="0 <= x <= 1").details()


def test_the_part_without_a_value_is_named():
    assert "log(x)" in verdict("exp(log(x)) <= x").reason


def test_existence_is_proved_or_refuted():
    assert verdict("t > x", exists="t").verdict == "proved"
    refuted = verdict("x < n < x + 1", exists="n", integers="n")
    assert (refuted.verdict, refuted.witness) == ("refuted", {"x": "0"})
    assert replay(refuted.certificate).verdict == "refuted"


@pytest.mark.parametrize("where", ["x^2 < 0", "exp(x) < x", "n in Z, 1 < n < 2", "x < y < x", "1 > 2"])
def test_conditions_without_a_solution_are_bad_input(where):
    with pytest.raises(InputError, match="no solution"):
        verdict("x <= x + 1", where=where)


def test_a_proof_with_no_known_point_warns():
    result = verdict("x^2 >= 0", where="exp(x) == x + 2", timeout=3)  # its two points have no closed form
    assert (result.verdict, result.warnings) == ("proved", (NO_DOMAIN_POINT,))


def test_unknown_says_what_was_left_open():
    result = verdict("(exp(x) - x - 2)^2 > 0", timeout=0.5)
    assert result.verdict == "unknown" and result.reason and result.certificate is None and not result


def test_only_the_kernel_can_make_a_verdict_proved():
    proved, refuted = verdict("x^2 >= 0"), verdict("x^2 > 0")
    for forge in (
        lambda: Verdict("proved", proved.statement),
        lambda: replace(refuted, verdict="proved"),
        lambda: replace(proved, statement=refuted.statement),
    ):
        with pytest.raises(ProofError):
            forge()


def test_notebook_display_escapes_what_users_wrote():
    page = replace(verdict("x^2 < 0"), warnings=("<script>",))._repr_html_()
    assert "refuted" in page and "<script>" not in page and "&lt;" in page


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "soon", None, 10**9])
def test_a_bad_timeout_is_named(timeout):
    with pytest.raises(InputError, match="timeout"):
        check("x^2 >= 0", timeout=timeout)


def test_check_takes_sympy_and_threads():
    x = sympy.Symbol("x", positive=True)
    with ThreadPoolExecutor(2) as threads:
        results = list(threads.map(check, [x + 1 / x >= 2, x + 1 / x > 2] * 2))
    assert [result.verdict for result in results] == ["proved", "refuted"] * 2


def test_bad_input_crosses_from_the_worker():
    with pytest.raises(InputError, match="no solution"):
        check("x <= 0", where=["x > 2", "x < 1"])


@pytest.mark.parametrize(
    ("claim", "allowed"),
    [
        ("9^9^9^9 > 0", "proved"),
        ("9^9^9^9 < 0", "refuted"),
        ("(x+y+z+1)^5000 >= x^5000", "refuted"),
        ("(x+y+z+1)^5000 + 1 > (x+y+z+1)^4999", "proved"),
        ("factorial(10^30) > 10^100", "proved"),
    ],
)
def test_monsters_end_cleanly(claim, allowed):
    assert check(claim, timeout=1).verdict in (allowed, "unknown")


def test_replay_refuses_a_proof_of_something_else(tmp_path):
    path = tmp_path / "proof.json"
    path.write_text(check("x >= 0", where="x > 1").certificate.to_json())
    assert replay(path, claim="0 <= x", where="1 < x")
    with pytest.raises(ProofError, match="another claim"):
        replay(path, claim="x >= 0")
