from fractions import Fraction

import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import LimitError, UndecidedError, UndefinedError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import ARITY, ONE, PI, RELATIONS, ZERO, E, apply, number, variable
from symbounds.syntax.reader import read_statement, read_term
from symbounds.syntax.write.latex import name_latex, to_latex
from symbounds.syntax.write.text import to_text
from tests.helpers import cases

NAMES = ["x", "y", "eps", "Delta_t", "x_max", "loss", "p_hat", "p_star", "x'", "x_{i+1}", "n_1", "a_b_c", "x_alpha"]
POINT = {variable(name): number(Fraction(3 + 2 * place, 7)) for place, name in enumerate(NAMES)}
NUMBERS = [0, 1, 2, 12, -1, -3, Fraction(1, 2), Fraction(-7, 3), Fraction(123, 1000), Fraction(3, 10**20), 10**9]


def compounds(parts):
    relations = st.builds(apply, st.sampled_from(sorted(RELATIONS)), parts, parts)
    binary = ["add", "mul", "mul", "div", "div", "pow", "min", "max", "binomial"]
    return (
        st.builds(apply, st.sampled_from(["neg", "log", "exp", *(op for op in ARITY if ARITY[op] == 1)]), parts)
        | st.builds(apply, st.sampled_from(binary), parts, parts)
        | st.builds(apply, st.sampled_from(["add", "mul"]), parts, parts, parts)
        | st.builds(
            lambda relation, pair: apply("if", relation, *pair),
            relations,
            st.just((ONE, ZERO)) | st.tuples(parts, parts),
        )
    )


terms = st.recursive(st.sampled_from([*POINT, E, PI, *map(number, NUMBERS)]), compounds, max_leaves=10)


def value(term):
    try:
        return evaluate(term, POINT, 128)
    except UndefinedError:
        return None


@pytest.mark.fuzz
@pytest.mark.parametrize("printer", [to_text, to_latex])
@given(terms)
def test_what_is_printed_reads_back_to_the_same_value(printer, term):
    printed = printer(term)
    again = read_term(printed + r"\," * (printer is to_latex))
    assert again.variables == term.variables
    try:
        before, after = value(term), value(again)
    except (UndecidedError, LimitError):
        return
    with working_precision(128):
        assert before is after if before is None or after is None else arb(before).overlaps(arb(after))


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("x + -3 - (y + 1)", "x - 3 - (y + 1)"),
        ("n*2^n*(1/2)", r"n \cdot 2^{n} \frac{1}{2}"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("log(2)*p*log(p)", r"\log(2) p \log p"),
        ("a*(x + 1)", r"a \cdot (x + 1)"),
        ("x*(x + 1)", "x (x + 1)"),
        ("exp(-x^2/2)", "e^{-x^{2}/2}"),
        ("3e-30 + 1e7 + 0.001", r"3 \cdot 10^{-30} + 10^{7} + 0.001"),
        ("(n - 1)!/(-2)^n", r"\frac{(n - 1)!}{(-2)^{n}}"),
        ("ceil(N/t)", r"\left\lceil \frac{N}{t}\right\rceil"),
        ("min(a, b, c)", r"\min\{a, b, c\}"),
    ],
)
def test_latex_is_as_an_author_would_write_it(text, latex):
    assert to_latex(read_term(text)) == latex


def test_long_numbers_stay_short_and_exact():
    assert to_text(read_term("1e-300 + 25e5000 + 1/3 + 0.123")) == "1e-300 + 25e5000 + 1/3 + 0.123"


def test_statements_and_odd_names_compile(pdflatex, tmp_path):
    rows = cases("inequalities") + cases("traps")
    statements = [read_statement(row["claim"], where=row["where"], integers=row["integers"]) for row in rows]
    statements.append(read_statement("n >= x", where="x > 0", exists="n", integers="n"))
    names = [*NAMES, "x_", "_x", "é", r"\input{x}", "a%b", "p_star'", "x_1_star", "a^b"]
    body = "\n".join(f"${formula}$\n" for formula in [*map(to_latex, statements), *map(name_latex, names)])
    path = tmp_path / "statements.tex"
    path.write_text(rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}")
    assert "Output written" in pdflatex(path)


def test_a_range_is_echoed_as_a_chain():
    text = "(5/4)/p > x for 0 < p <= 1 and 1 > x"
    assert to_text(read_statement(text)) == text
