from xml.etree.ElementTree import fromstring

import pytest

from symbounds import Claim, best, bound, check, explain, verify
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import number, variable
from symbounds.syntax.reader import read_statement, read_term
from symbounds.syntax.write.breaks import pieces
from symbounds.syntax.write.documents.blocks import Paragraph
from symbounds.syntax.write.documents.html import html_fragment
from symbounds.syntax.write.latex import to_latex

LONG = " + ".join(f"x^{power}/{power}" for power in range(2, 24))


def formula_html(formula):
    return html_fragment([Paragraph(formula)]).partition("<p>")[2].partition("</p>")[0]


def shown(html):
    return "".join("".join(fromstring(part).itertext()) for part in html.split("<wbr>"))


@pytest.mark.parametrize(
    "text", [f"log({LONG})", f"2/({LONG}) * x", f"sqrt({LONG})^3", f"min({LONG}, 9) - ceil({LONG})"]
)
def test_a_long_formula_is_cut_into_short_pieces_that_mean_the_same(text):
    term, point = read_term(text), {variable("x"): number(1)}
    cut = pieces(to_latex(term))
    assert max(map(len, cut)) < 100
    assert float(evaluate(read_term(" ".join(cut)), point, 64)) == pytest.approx(float(evaluate(term, point, 64)))


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("abs(x) < loss_a_b + erf(x)", "|x|<loss_a_b+erf(x)"),
        ("indicator(t >= 2) * log(t) <= eps", "𝟏{t≥2}logt≤ε"),
        ("floor(x) != x!", "⌊x⌋≠x!"),
    ],
)
def test_mathml_has_every_symbol(claim, text):
    assert shown(formula_html(read_statement(claim))) == text


@pytest.mark.parametrize("outer", ["min({}, 1)", "abs({})", "floor({})", "ceil({})", "if(x < 1, {}, 2)"])
def test_no_command_is_left_in_mathml(outer):
    assert "\\" not in formula_html(read_term(outer.format(LONG[:150].rpartition(" + ")[0])))


def test_a_formula_that_is_too_deep_is_shown_as_text():
    assert formula_html(read_term("exp(" * 40 + "x" + ")" * 40)).startswith("<code>exp(exp(")


def test_notebooks_show_mathematics_and_tables():
    verdict = check("log(x) <= x - 1", where="x > 0")
    result = verify(Claim("a", "x^2 > 0", title="<i>"), cases=0)["a"]
    assert all("<math" in each._repr_html_() for each in (verdict, explain(verdict.certificate), result))
    assert "<i>" not in result._repr_html_()
    assert r"\frac" in bound("theorem4")._repr_latex_()
    assert "<table>" in best(N=10, Z=2, eps=1)._repr_html_()


@pytest.mark.parametrize("name", ["x'", "x''", "x_1'", "x_star", "x_1_star'", "p_hat", "x_max", "a_b_c"])
def test_any_variable_takes_a_power(name):
    assert shown(formula_html(variable(name) ** 2 + variable(name))).count("2") == 1
