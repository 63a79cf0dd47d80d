"""Users' own formulas. The limits include Gruntz's examples, and some from bug reports against SymPy and Diofant."""

import pytest

from symbounds import InputError, formula
from symbounds.kernel.terms import ONE, bind, variable
from symbounds.numerics.compiled import Formula
from symbounds.simplify import shortest
from symbounds.simplify.checks import check_equal, sample_points
from symbounds.simplify.forms import Simplifier
from symbounds.syntax.reader import read_term
from tests.helpers import cases, with_slow

CASES = cases("forms")
LIMITS = [case for case in CASES if "limit" in case]
FORMS = [case for case in CASES if "limit" not in case]
SAMPLE = LIMITS[:6] + LIMITS[6::3] + FORMS[:3] + FORMS[3::10]


@pytest.mark.parametrize(
    "case", with_slow(SAMPLE, lambda case: case not in SAMPLE[::3]), ids=lambda case: case["formula"]
)
def test_limits_and_shortest_forms(case):
    assert_answered(case)


def assert_answered(case):
    written, notes = formula(case["formula"], where=case.get("where"), integers=case.get("integers")), []
    options = {"limit": case.get("limit"), "simplify": "limit" not in case, "on_note": notes.append}
    if "refused" in case:
        with pytest.raises(InputError, match=case["refused"]):
            written.latex(**options)
        return
    latex = written.latex(**options)
    if "noted" in case:
        assert case["noted"] in notes[-1]
        return
    printed, expected = (read_term(text, variables=written.variables.values()) for text in (latex, case["same_as"]))
    points = sample_points(written.conditions, written.variables.values(), 20)
    check_equal(Formula(expected), Formula(printed), points)
    assert shortest.length(printed) <= shortest.length(expected) + 4


@pytest.mark.parametrize(
    ("text", "limit", "terms", "expected"),
    [
        ("digamma(x)", "x=oo", 2, r"\log x - \frac{1}{2 x} + O\left(\frac{1}{x^{2}}\right)"),
        ("log(x)", "x=1", 1, r"x - 1 + O\left((x - 1)^{2}\right)"),
        ("log(3^x + 2^x)", "x=oo", 1, r"x \log 3 + O\left(\left(\frac{2}{3}\right)^{x}\right)"),
    ],
)
def test_leading_terms(text, limit, terms, expected):
    assert formula(text).latex(limit=limit, terms=terms) == expected


def test_a_wider_domain_is_reported(cli):
    run = cli("latex", "(x^2-1)/(x-1)", "--simplify")
    assert (run.status, run.out) == (0, "x + 1\n")
    assert "is defined at more points" in run.err
    assert cli("latex", "(x^2-1)/(x-1)", "--simplify", "--where", "x > 1").err == ""


def test_a_form_without_a_proof_is_reported(monkeypatch):
    monkeypatch.setattr(Simplifier, "proves", lambda self, relation, timeout=0: relation.args[0] is relation.args[1])
    with pytest.warns(UserWarning, match="only checked numerically"):
        assert formula("(x+1)^2 - x^2 - 2*x").latex(simplify=True) == "1"


def test_a_wrong_proposal_is_dropped(monkeypatch):
    monkeypatch.setattr(shortest, "_METHODS", [lambda expression: expression.args[0]])
    assert formula("abs(x)").latex(simplify=True) == r"\lvert x\rvert"


def test_a_huge_power_is_not_multiplied_out():
    assert formula("(x+y+z)^200").latex(simplify=True) == "(x + y + z)^{200}"


def test_a_formula_without_a_value_is_refused():
    with pytest.raises(InputError, match="no value"):
        formula("1/0").latex(simplify=True)


def test_a_sum_gets_its_closed_form():
    k, n = variable("k", integer=True), variable("n", integer=True)
    conditions = formula("n", where="n >= 0", integers="n").conditions
    assert shortest.shortest(bind("sum", k, k * 2 - 1, ONE, n), conditions)[0] is n**2
