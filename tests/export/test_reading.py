from functools import cache

import pytest

from symbounds import explain
from symbounds.export.explain.tidying import Tidier
from symbounds.export.premises import concluded, taken_as_given
from symbounds.guided.proof import prove_guided
from symbounds.kernel.certificates import Certificate
from symbounds.kernel.rules import Step, opening, reduce
from symbounds.kernel.terms import ONE, apply, variable
from symbounds.prover.search import prove_goal, prove_statement
from symbounds.syntax.reader import read_statement, read_term
from symbounds.syntax.write.text import to_text

x, y = variable("x"), variable("y")
HOEFFDING = ("log(1 - p + p*exp(t)) - p*t <= t^2/8", "0 <= p <= 1")


@cache
def found(claim, where=(), integers=()):
    return prove_statement(read_statement(claim, where=where, integers=integers), timeout=120)


def starting_with(step, claim, where=()):
    statement = read_statement(claim, where=where)
    (goal,) = reduce(opening(statement), Step("witness"))
    proofs = [each for subgoal in reduce(goal, step) for each in prove_goal(subgoal, timeout=120)]
    return Certificate(statement, "proved", (Step("witness"), step, *proofs))


def test_two_derivatives_on_both_sides_are_one_argument():
    lines = explain(found(*HOEFFDING)).text().splitlines()
    assert len(lines) == 5
    assert lines[1].startswith("Then f(0) == f'(0) == 0, and f''(t) == ")
    assert lines[2] == "Now f'' >= 0 between 0 and t."
    assert "Case t >= 0" in explain(found(*HOEFFDING), full=True).text()


@pytest.mark.parametrize(
    ("where", "sign"), [("x >= 0", "f' >= 0"), ("-1 < x <= 0", "f' <= 0"), ("x > -1", "f' has the sign of x")]
)
def test_the_sign_told_is_that_of_the_side(where, sign):
    text = explain(found("log(1 + x) <= x", where)).text()
    assert "f'(x) == x/(1 + x)" in text
    assert f"Now {sign} " in text


@pytest.mark.parametrize(("where", "is_symmetric"), [("x > 0, y > 0", True), ("x > 0, y > 1", False)])
def test_a_case_is_left_to_symmetry_only_if_the_conditions_have_it_too(where, is_symmetric):
    certificate = starting_with(Step("split", (apply(">=", x, y),)), "log(1 + x) + log(1 + y) <= x + y", where)
    text = explain(certificate).text()
    assert "Case" not in text if is_symmetric else "symmetry" not in text


def test_a_fact_that_is_not_needed_is_dropped():
    certificate = starting_with(Step("have", (apply(">=", apply("exp", y), ONE + y),)), "log(1 + x) <= x", "x >= 0")
    assert "exp(y)" not in explain(certificate).text()
    assert "exp(y)" in explain(certificate, full=True).text()


def test_a_basic_inequality_takes_one_line():
    text = explain(found("H(X) <= H(X,Y)", "X, Y random")).text()
    assert "We have H(Y|X) >= 0, one of Shannon's basic inequalities." in text
    assert "sum(" not in text


def test_a_premise_is_cited_and_stated():
    lemmas = {"square": taken_as_given(read_statement("x^2 >= 0"))}
    statement = read_statement("y^2 + 1 > 0")
    proof = prove_guided(statement, lambda p: p.use("square", x="y"), lemmas=lemmas).proof
    text = explain(concluded(proof, statement)).text()
    assert "By the premise 'square' at x == y" in text
    assert "Premise 'square', taken as given: x^2 >= 0." in text


@pytest.mark.parametrize(
    ("raw", "tidy"),
    [
        ("4*(p^2/(1 + p - p))", "4*p^2"),
        ("1/8*t^2 + (-1)*t*exp(0)", "t^2/8 - t"),
        ("a/(1 + x) - 2*(b/(1 + x))", "(a - 2*b)/(1 + x)"),
        ("x^(1/2)*log(1) + y^(1/2)", "sqrt(y)"),
        ("(x^2)^(1/2)", "sqrt(x^2)"),
        ("1/(x - x)", "1/(x - x)"),
    ],
)
def test_a_term_is_tidied(raw, tidy):
    assert to_text(Tidier(read_statement("z > 0")).tidy(read_term(raw))) == tidy


def test_the_appendix_compiles_and_keeps_to_the_page(pdflatex, tmp_path):
    squares = "sum(a[i]*b[i], (i, 1, n))^2 <= sum(a[i]^2, (i, 1, n))*sum(b[i]^2, (i, 1, n))"
    certificates = [found(*HOEFFDING), found(squares, "n >= 1", "n")]
    body = "\n".join(explain(certificate).latex() for certificate in certificates)
    assert "$f(0) = f'(0) = 0$" in body
    path = tmp_path / "proofs.tex"
    path.write_text(rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}")
    log = pdflatex(path)
    assert "Output written" in log
    assert "Overfull" not in log
