from dataclasses import replace
from importlib.resources import files

import pytest

from symbounds import InputError, ProofError, check, explain
from symbounds.guided.proof import prove_guided
from symbounds.kernel.certificates import Certificate
from symbounds.kernel.rules import Step
from symbounds.kernel.terms import apply, number, variable
from symbounds.syntax.reader import read_statement

x = variable("x")
ENCLOSE = Step("enclose")


def stored(key):
    return Certificate.from_json((files("symbounds_proofs") / "certificates" / f"{key}.json").read_text())


def bisection(cuts):
    splits = (step for cut in range(cuts) for step in (Step("split", (apply("<", x, cut),)), ENCLOSE))
    return Certificate(read_statement("exp(x) > 0"), "proved", (Step("witness"), *splits, ENCLOSE))


def using_a_result_named(name):
    square = prove_guided(read_statement("x^2 >= 0"), lambda p: None)
    return prove_guided(read_statement("y^2 + 1 > 0"), lambda p: p.use(name, x="y"), lemmas={name: square})


def test_the_authors_steps_are_told_and_the_rest_is_folded():
    def script(p):
        _, step = p.induction("n", start=0)
        step.have("2^m >= 1")

    lines = explain(prove_guided(read_statement("2^n > n", where="n >= 0", integers="n"), script)).text().splitlines()
    assert [line.split(", by ")[0] for line in lines] == [
        "By induction on m from 0 to n, we show 2^m > m.",
        "  Base: it holds at m == 0",
        "  Step: if it holds at m, then it holds at m + 1:",
        "    We have 2^m >= 1",
        "    The goal follows",
        "No axiom is used.",
    ]


def test_a_long_bisection_is_one_line_unless_all_is_asked_for():
    certificate = bisection(30)
    assert explain(certificate).text().splitlines()[0] == "The goal follows, by bisection into 31 pieces (61 steps)."
    assert explain(certificate, full=True).text().count("Case x < ") == 30


def test_a_proof_deeper_than_pythons_stack_is_told():
    steps = (Step("witness"), *[Step("identity", (x**2,))] * 1500, ENCLOSE)
    assert len(explain(Certificate(read_statement("x^2 >= 0"), "proved", steps)).lines) == 1500


def test_an_earlier_result_is_cited_and_the_axioms_are_listed():
    explanation = explain(stored("claim2"))
    assert "By 'eq21' at k == Z - 1, t == N + 1: " in explanation.text()
    assert "induction" not in explanation.text()
    assert "induction" in explain(stored("claim2"), full=True).text()
    assert "loggamma-0" in explanation.axioms
    assert "Axiom loggamma-0: loggamma(x) > " in explanation.text()


def test_the_value_taken_comes_first_and_long_sides_get_letters():
    text = explain(stored("thm4-le-prop2")).text()
    assert text.startswith("Take t == ceil(eps*N).\n")
    assert text.count("Take") == text.count("indicator") == text.count("Write A == ") == 1


@pytest.mark.parametrize(
    ("claim", "verdict", "end"), [("x > 0", "refuted", "is false."), ("1/x > 0", "undefined", "no value.")]
)
def test_a_counterexample_is_told(claim, verdict, end):
    first = explain(Certificate(read_statement(claim), verdict, point={x: number(0)})).text().splitlines()[0]
    assert first.startswith("At x == 0 ")
    assert first.endswith(end)


def test_only_what_replays_is_told():
    with pytest.raises(ProofError):
        explain(replace(bisection(2), statement=read_statement("exp(x) > 1")))
    with pytest.raises(InputError, match="must be a Certificate"):
        explain(None)


def test_a_name_is_not_markup():
    explanation = explain(using_a_result_named("<b>\\input{x}$_"))
    assert "<b>" not in explanation._repr_html_()
    assert "\\input" not in explanation.latex()


def test_the_latex_compiles(pdflatex, tmp_path):
    keys = ["claim2-le-claim1-z3", "thm4-le-prop2", "thm6-le-thm5", "thm9-le-thm8-small-eps"]
    explanations = [explain(stored(key)) for key in keys]
    explanations += [explain(stored("claim2"), full=True), explain(using_a_result_named("é_%#"))]
    body = "\n".join(explanation.latex() for explanation in explanations)
    path = tmp_path / "proofs.tex"
    path.write_text(rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}")
    assert "Output written" in pdflatex(path)


def test_latex_keeps_words_and_formulas_apart():
    assert "at $x = y$: $y^{2} \\geq 0$." in explain(using_a_result_named("square")).latex()


def test_idle_signs_and_plain_values_are_left_out():
    text = explain(check("log(1+x) <= x", where="x > -1").certificate).text()
    assert "log(1)" not in text
    assert "-(-" not in text
