import contextlib
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbounds.kernel.errors import InputError, LimitError, SymboundsError
from symbounds.kernel.terms import Statement, apply, number, variable
from symbounds.syntax.read.grammar.cursor import MAX_NESTING
from symbounds.syntax.read.lexer import spellings
from symbounds.syntax.reader import read_definition, read_relations, read_statement, read_term
from symbounds.syntax.write.latex import to_latex
from symbounds.syntax.write.text import to_text
from tests.helpers import cases

FILES = [Path(__file__).parent / name for name in ("readings.txt", "structure.txt", "sums.txt")]
LINES = [line.replace("⏎", "\n") for file in FILES for line in file.read_text(encoding="utf-8").splitlines()]
READINGS = [line.split("  ⟹  ") for line in LINES if line and not line.startswith("#")]
x, y, p = map(variable, "xyp")
n = variable("n", integer=True)


@pytest.mark.parametrize(("written", "meant"), READINGS, ids=[written for written, _ in READINGS])
def test_reading(written, meant):
    if meant.startswith("! "):
        with pytest.raises(InputError) as refusal:
            read_statement(written)
        assert meant[2:] in str(refusal.value).splitlines()[0]
    else:
        assert to_text(read_statement(written)) == to_text(read_statement(meant))


@pytest.mark.parametrize("name", ["spellings", "traps", "inequalities"])
def test_every_case_is_read_or_refused_and_its_echo_reads_back(name):
    for row in cases(name):
        if row.get("rejected"):
            with pytest.raises(InputError, match=r"\n +\^"):
                read_statement(row["claim"], where=row["where"], integers=row["integers"])
            continue
        statement = read_statement(row["claim"], where=row["where"], integers=row["integers"])
        assert read_statement(to_text(statement)) == statement
        assert to_latex(read_statement(to_latex(statement))) == to_latex(statement)


def test_precedence_against_terms_built_by_hand():
    assert read_term("-x^2*y/3 - 1") is -((x**2 * y) / 3) - 1
    assert read_term("2^-x^y") is number(2) ** -(x**y)
    assert read_term("x/y/2*p") is x / y / 2 * p
    assert read_term("2x!^2") is number(2) * apply("factorial", x) ** 2


def test_nothing_is_simplified():
    assert read_term("x/x") is x / x
    assert read_term("0*exp(log(x))") is number(0) * apply("exp", apply("log", x))
    assert read_term("1/0") is number(1) / 0


def test_the_caret_is_under_the_place():
    with pytest.raises(InputError) as refusal:
        read_statement("x + " * 100 + "@ < 1" + " + y" * 100)
    _, line, carets = str(refusal.value).splitlines()
    assert line[carets.index("^")] == "@"
    assert len(line) < 120


def test_a_condition_can_show_that_a_name_is_a_variable():
    assert read_statement("a(x+1) > 0", where="a > 0").conclusions == (apply(">", variable("a") * (x + 1), 0),)
    with pytest.raises(InputError, match=r"x\*y"):
        read_statement("xy > 0", where=["x > 0", "y > 0"])


def test_lines_and_comments():
    assert read_relations("x > 0\ny > 0") == read_relations(["x > 0", "y > 0"])
    assert read_statement("x \\le 1 % so far\n + y") == read_statement("x <= 1 +\n y")


def test_integers_are_declared_in_any_spelling():
    statement = read_statement(r"|\mathcal{Z}| \ge \ell + n", integers=[r"|\mathcal{Z}|", "ℓ, spare"])
    assert [term.op for term in statement.variables] == ["int", "int", "real"]
    with pytest.raises(InputError, match="did you mean 'n'"):
        read_statement("n^2 >= n", integers="N")
    with pytest.raises(InputError, match="constant"):
        read_statement("e > 2", integers="e")


def test_being_an_integer_is_a_type_only_in_a_condition():
    assert read_statement("x in Z").variables == (x,)
    assert read_statement("n > 0", where="n in Z") == Statement((), (apply(">", n, 0),))
    assert len(read_statement("x > 0", where="floor(log(x)) in Z").hypotheses) == 1


def test_conditions_on_what_exists_become_conclusions():
    statement = read_statement("n <= x + 1", where=["x > 0", "n >= x"], integers="n", exists="n")
    assert statement == Statement((apply(">", x, 0),), (apply(">=", n, x), apply("<=", n, x + 1)), (n,))
    assert read_statement(to_text(statement)) == statement == read_statement(to_latex(statement))


NAMES = {
    "H": read_definition("-p*log(p)", parameters=["p"], where="p > 0"),
    "cost": read_definition("x/n", parameters=["x", "n"], where=["n >= 1", "n in Z"]),
    "k": read_definition("y - 1"),
}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("H(1-x) > 0", "-(1-x)*log(1-x) > 0 for 1-x > 0"),
        ("cost > 0", "x/n > 0 for n >= 1 and n in Z"),
        (r"\mathrm{cost}(n=m) \ge cost(1, 2)", "x/m >= (1)/(2) for m >= 1 and 2 >= 1 and m in Z"),
        ("cost(n, x) > 0", "n/x > 0 for x >= 1 and x in Z"),
        ("cost(n=y/2) > 0", "x/(y/2) > 0 for y/2 in Z and y/2 >= 1"),
        ("k(x+1) > y(x+1)", "(y-1)*(x+1) > y*(x+1)"),
    ],
)
def test_a_definition_brings_its_domain_and_types(written, meant):
    assert to_text(read_statement(written, names=NAMES)) == to_text(read_statement(meant))


@pytest.mark.parametrize(
    "written", ["cost(1) > 0", "cost(m=1) > 0", "cost(1,2,3) > 0", "cost(n=1, n=2) > 0", "H() > 0"]
)
def test_wrong_arguments_are_refused(written):
    with pytest.raises(InputError):
        read_statement(written, names=NAMES)


def test_a_slip_in_a_numbered_name_is_not_taken_for_a_variable():
    names = {"theorem4": NAMES["k"]}
    with pytest.raises(InputError, match="did you mean 'theorem4'"):
        read_statement("theorm4 > 0", names=names)
    assert read_statement("sigma2 > 0", names=names).variables == (variable("sigma2"),)


def test_known_variables_keep_their_types():
    assert read_term("n(x+1)", variables=[n]) is n * (x + 1)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 50_000 + "x" + ")" * 50_000,
        "(" * 5_000 + "x" + ")" * 5_000,
        "-" * 5_000 + "x",
        "x^" * 5_000 + "x",
        "log " * 5_000 + "x",
        r"\sqrt" * 5_000 + " x",
        r"\log{(" * 5_000 + "x" + ")}" * 5_000,
        "x" + "/x" * 5_000,
        "[" * 5_000 + "x > 0" + "]" * 5_000,
        "x > 0 for " + "x," * 5_000 + "x",
        "1e999999999999",
        "+".join(["1e99999"] * 100),
    ],
    ids=lambda text: text[:12],
)
def test_limits(text):
    with pytest.raises(LimitError):
        read_statement(text + " > 0")


@pytest.mark.parametrize("shape", ["({})", r"\log({})", r"\frac{{1}}{{{}}}", "indicator({} > 0)", "H({})"])
def test_the_deepest_allowed_nesting_fits_the_stack(shape):
    text = "x"
    for _ in range(MAX_NESTING // 2 - 1):
        text = shape.format(text)
    assert read_term(text, names={"H": read_definition("p + 1", parameters=["p"])}).variables == {x}


def test_a_long_sum_is_flat():
    assert read_term("+".join(["x"] * 5000)).depth == 2


def test_reading_text_does_not_import_sympy():
    script = (
        "import sys, symbounds.syntax.read.numbers as n; n.read_number('log(3)', 'x');print('sympy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


PIECES = [*spellings.SYMBOLS, *spellings.RELATION_SPELLINGS, *spellings.KEYWORDS, "x", "y", "2", "1", "H", "log", " "]


@st.composite
def damaged_claims(draw):
    text = draw(st.sampled_from(READINGS))[0]
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(st.sampled_from(["", *PIECES])) + text[start + draw(st.integers(0, 4)) :]
    return text


@pytest.mark.fuzz
@given(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join) | damaged_claims())
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(SymboundsError):
        read_relations(text, names=NAMES)
    try:
        statement = read_statement(text, names=NAMES)
    except SymboundsError:
        return
    assert to_text(statement)
    assert to_latex(statement)
