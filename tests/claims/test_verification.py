"""Verdicts of whole claims, and the stored certificates behind them."""

import json
from dataclasses import replace

import pytest
import sympy
from hypothesis import strategies

from symbounds import Claim, Inequality, InputError, Property, assert_claim, verify
from symbounds.bounds.names import NAMES
from symbounds.claims.ledgers import Ledger
from symbounds.claims.verification import Options, verify_ledgers
from symbounds.syntax.reader import Definition

TRUE = Claim("true", "x + 1 > 0", where="x >= 0")
FALSE = Claim("false", "x^2 >= x", expect="refuted", repair="true")
HOLDS = Property("n >= 0", lambda n: (n, ">=", 0), strategy=strategies.integers(0))
BREAKS = Property("n < 5", lambda n: (n, "<", 5), strategy=strategies.integers(0))


def run(*claims, folder=None, installed=False, names=NAMES, **options):
    options = Options(**{"cases": 8, "timeout": 5, "jobs": 1, "store": True} | options)
    return verify_ledgers([Ledger("", claims, folder, installed)], names, options)


def test_each_kind_of_claim_gets_its_verdict():
    claims = [
        TRUE,
        Claim("pole", "x/x == 1", expect="undefined"),
        Claim("sampled", tests=[HOLDS]),
        Claim("broken", tests=[BREAKS], expect="refuted"),
        Claim("follows", steps=[Inequality("x <= x + 1")], premises=["true", "sampled"], citations=["a book"]),
        Claim("aside", unchecked="it is a picture"),
        FALSE,
    ]
    done = run(*claims)
    assert done.ok and [result.id for result in done][-2:] == ["false", "true"]
    assert all(done[claim.id].verdict == claim.expect for claim in claims)
    document = json.loads(json.dumps(done.to_json()))
    rows = {row["id"]: row for row in document["claims"]}
    assert rows["follows"]["premises"] == ["true", "sampled", "a book"]
    assert rows["broken"]["witness"] == {"case": "5"} and rows["false"]["witness"] == {"x": "1/2"}
    assert document["remarks"] == [{"id": "aside", "unchecked": "it is a picture"}] and "aside" not in rows


@pytest.mark.parametrize(
    ("claim", "expect", "ok"),
    [
        (TRUE, "derived", True),
        (TRUE, "tested", True),
        (TRUE, "refuted", False),
        (replace(FALSE, repair=""), "tested", False),
        (Claim("sampled", tests=[HOLDS]), "proved", False),
        (Claim("sampled", tests=[HOLDS]), "derived", False),
    ],
)
def test_a_stronger_verdict_meets_a_weaker_expectation(claim, expect, ok):
    assert run(replace(claim, expect=expect)).ok is ok


def test_one_false_part_or_test_refutes_a_claim():
    assert run(replace(TRUE, also=[Inequality("x > 0", where="x >= 0")]))["true"].verdict == "refuted"
    assert run(replace(TRUE, tests=[BREAKS]))["true"].verdict == "refuted"


def test_a_false_premise_or_step_spoils_a_derivation_without_refuting_it():
    on_false = Claim("a", steps=[Inequality("1 < 2")], premises=["false"], tests=[HOLDS])
    false_step = Claim("b", steps=[Inequality("2 < 1")], premises=["true"])
    no_step = Claim("c", citations=["a book"])
    done = run(TRUE, FALSE, on_false, false_step, no_step, Claim("d", premises=["a"]), only=["a", "b", "c", "d"])
    assert [(result.verdict, result.ok) for result in done] == [("tested", False)] + [("unknown", False)] * 3
    assert "premise false is refuted" in done["a"].problems()


def test_a_crash_in_a_ledgers_code_costs_only_its_claim():
    done = run(TRUE, Claim("crash", tests=[Property("", lambda n: (1 / n, "<", 2), examples=[0])]))
    assert done["true"].ok and done["crash"].verdict == "unknown"
    assert "ZeroDivisionError" in repr(done) and "test_verification.py" in repr(done)


def test_hints_are_checked_and_never_believed():
    assert run(replace(FALSE, repair="", witness={"x": "1/7"}))["false"].counterexample.witness == {"x": "1/7"}
    (part,) = run(replace(TRUE, witness={"x": 1}))["true"].parts
    assert part.verdict.verdict == "proved" and "suggested witness" in part.verdict.warnings[0]
    assert run(Claim("above", "n > x", integers="n", exists="n", take={"n": "floor(x) + 1"})).ok
    assert run(Claim("least", "y < x", where=["x >= 0", "y >= 0"], exists="y", take={"y": "x/2"}, expect="refuted")).ok


def test_a_guided_proof_may_use_earlier_results_but_not_false_ones_or_itself():
    def using(name):
        return Claim("later", "y + 2 > 0", where="y >= 0", proof=lambda proof: proof.use(name, x="y + 1"))

    assert run(TRUE, using("true"), only=["later"]).ok
    assert "false can't be used" in repr(run(TRUE, FALSE, using("false"), only=["later"]))
    assert "rest on each other" in repr(run(using("later")))


def test_sympy_latex_and_definitions():
    x = sympy.Symbol("x", positive=True)
    define = {"k": "Z - 1", "twice(u)": "2*u", "c": 3}
    assert run(
        Claim("a", sympy.log(x) < x), Claim("b", r"\frac{1}{2} < 1"), Claim("c", "twice(k) < 2*Z + c", define=define)
    )


def origin(done):
    return done["true"].parts[0].origin


def test_certificates_are_stored_reused_and_rebuilt(tmp_path):
    assert origin(run(TRUE, folder=tmp_path, frozen=True)) == "stale"
    assert origin(run(TRUE, folder=tmp_path, store=False)) == "built" and not list(tmp_path.iterdir())
    assert origin(run(TRUE, folder=tmp_path)) == "built"
    reused = run(TRUE, folder=tmp_path, frozen=True)
    assert (origin(reused), reused["true"].verdict, reused["true"].cases) == ("stored", "proved", 8)
    assert origin(run(TRUE, folder=tmp_path, reprove=True)) == "built"
    assert origin(run(replace(TRUE, where="x >= 1"), folder=tmp_path)) == "built"


def test_a_stored_proof_of_another_statement_proves_nothing(tmp_path):
    run(TRUE, folder=tmp_path)
    assert run(replace(TRUE, where=()), folder=tmp_path, store=False)["true"].verdict == "refuted"
    done = run(replace(TRUE, where="x >= 1", expect="tested"), folder=tmp_path, installed=True)
    assert (done.ok, done["true"].verdict) == (False, "tested") and "--reprove" in repr(done)


def test_editing_a_formula_makes_its_proofs_stale(tmp_path):
    claim, bound = Claim("true", "group_privacy > 0"), NAMES["group_privacy"]
    assert run(claim, folder=tmp_path)
    edited = {"group_privacy": Definition(bound.parameters, bound.body * 2, bound.domain)}
    assert origin(run(claim, folder=tmp_path, installed=True, names=edited)) == "stale"


@pytest.mark.parametrize("spoil", [lambda data: json.dumps(data | {"steps": data["steps"][:-1]}), lambda data: "{"])
def test_a_damaged_certificate_fails_an_installed_ledger(tmp_path, spoil):
    run(TRUE, folder=tmp_path)
    file = tmp_path / "true.json"
    file.write_text(spoil(json.loads(file.read_text())))
    assert not run(TRUE, folder=tmp_path, installed=True)
    assert run(TRUE, folder=tmp_path, installed=True, reprove=True) and run(TRUE, folder=tmp_path, frozen=True)


def test_a_folder_that_cant_be_written_is_only_a_warning(tmp_path):
    (tmp_path / "file").touch()
    done = run(TRUE, folder=tmp_path / "file")
    assert done.ok and "not stored" in done.warnings[0]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Claim("../x", "1 < 2"), "letters, digits"),
        (lambda: Claim("a"), "needs a statement"),
        (lambda: Claim("a", "1 < 2", expect="prooved"), "did you mean 'proved'"),
        (lambda: Claim("a", "1 < 2", premises=["b"], steps=[Inequality("1 < 3")]), "a statement or steps"),
        (lambda: Claim("a", tests=[HOLDS], where="x > 0"), "need a statement"),
        (lambda: Claim("a", "1 < 2", also=["2 < 3"]), "list of Inequality"),
        (lambda: run(TRUE, TRUE), "two claims"),
        (lambda: run(FALSE), "unknown claim 'true'"),
        (lambda: run(Claim("a", premises=["b"]), Claim("b", premises=["a"])), "circular"),
        (lambda: run(TRUE, only=["ture"]), "did you mean 'true'"),
        (lambda: run(TRUE, cases=-1), "cases"),
        (lambda: run(Claim("a", "x <")), "claim a"),
        (lambda: run(Claim("a", "x < y", witness={"x": 1})), "no value to y"),
        (lambda: run(Claim("a", "x < 0", where=["x > 1", "x < 0"])), "no solution"),
        (lambda: run(Claim("a", "k < 1", define={"k": "m", "m": "0"})), "before that is defined"),
        (lambda: run(Claim("a", "1 < 2", define={"log(x)": "x"})), "built in"),
        (lambda: verify([]), "empty"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


def test_the_assertion_helper():
    assert_claim("n + 1 > 0", where="n >= 0", integers="n")
    assert_claim("x > 0", expect="refuted")
    with pytest.raises(AssertionError, match="at: x = 1/2"):
        assert_claim("x^2 >= x")


def test_notebooks_get_text_as_text():
    assert "<script>" not in run(Claim("a", unchecked="why", title="<script>"))._repr_html_()
