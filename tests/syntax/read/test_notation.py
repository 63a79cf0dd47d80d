import re
from pathlib import Path

import pytest
import sympy

from symbounds.bounds.names import NAMES
from symbounds.kernel.errors import InputError
from symbounds.syntax.read.lexer import spellings
from symbounds.syntax.read.scope import MAX_WARNINGS
from symbounds.syntax.reader import read_definition, read_statement
from symbounds.syntax.vocabulary import FUNCTIONS
from symbounds.syntax.write.text import to_text

LINES = (Path(__file__).parent / "notation.txt").read_text(encoding="utf-8").splitlines()
ROWS = [line.split("  ⟹  ") for line in LINES if line and not line.startswith("#")]


def warnings_of(claim, **options):
    warnings = []
    read_statement(claim, **options, warnings=warnings)
    return warnings


def echo(claim):
    return to_text(read_statement(claim))


@pytest.mark.parametrize(("written", "outcome"), ROWS, ids=[written for written, _ in ROWS])
def test_notation(written, outcome):
    if outcome.startswith("! "):
        words, *advised = outcome[2:].split("  →  ")
        with pytest.raises(InputError) as refusal:
            read_statement(written)
        assert words in str(refusal.value).splitlines()[0]
        for claim, meant in (pair.split("  =  ") for pair in advised):
            assert echo(claim) == echo(meant)
        return
    meant, _, doubt = outcome.partition("  ?  ")
    assert echo(written) == echo(meant)
    assert [doubt in warning for warning in warnings_of(written)] == ([True] if doubt else [])
    assert "two variables" in doubt or not warnings_of(echo(written))


@pytest.mark.parametrize("symbol", sorted(spellings.REFUSED))
def test_no_refused_symbol_is_passed_over(symbol):
    for claim in (f"x {symbol} y <= 1", f"{symbol} (x \\le 1)", f"x {symbol} \\le 1"):
        with pytest.raises(InputError):
            read_statement(claim)


def test_a_suggested_command_is_read_as_that_function():
    suggestions = set()
    for name in FUNCTIONS:
        with pytest.raises(InputError) as refusal:
            read_statement(f"\\{re.sub('[0-9]', '', name)}q(x) > 0")
        suggestions |= set(re.findall(r"did you mean \\(\w+)\?", str(refusal.value)))
    assert len(suggestions) > 30
    for name in suggestions & set(FUNCTIONS) - {"binom", "choose"}:
        arguments = ", ".join("2y"[: FUNCTIONS[name].fewest])
        assert echo(f"\\{name}({arguments}) > 0") == echo(f"{name}({arguments}) > 0")


def test_shapes_are_compared_across_conditions():
    with pytest.raises(InputError, match="one variable or two"):
        read_statement("ϕ <= 1", where="φ < 0")
    assert "one variable" in warnings_of(r"\epsilon \le 1", where="ε < 0")[0]
    assert not warnings_of(r"\epsilon + \mathsf{X} \le 1", where=["eps < 0", "X < 0"])


def test_a_definition_may_be_used_at_a_constant():
    names = {"h": read_definition("log(p)", parameters=["p"], where="p > 0")}
    assert to_text(read_statement("h(e) > 0", names=names)) == "log(e) > 0 for e > 0"
    with pytest.raises(InputError, match="e is a constant"):
        read_statement("e^2 > 1", where="e > 0")


@pytest.mark.parametrize(("claim", "where"), [("types^2 >= types", ()), ("types*N >= N", "types > 0")])
def test_a_catalogue_name_used_like_a_variable(claim, where):
    (warning,) = warnings_of(claim, where=where, names=NAMES)
    assert "types is read as the catalogue's formula in N, Z" in warning


@pytest.mark.parametrize("claim", ["types <= (N+1)^Z", "types(N=3) >= 1", "theorem4 >= 0", "ball <= theorem4"])
def test_a_catalogue_name_used_as_meant(claim):
    assert not warnings_of(claim, names=NAMES)


def test_assumptions_of_a_symbol_that_a_text_does_not_show():
    x, n = sympy.Symbol("x", positive=True), sympy.Symbol("n", integer=True)
    assert warnings_of("x^3 >= 0", where=x < 5) == ["the SymPy symbol x narrows the claim: it is assumed that x > 0"]
    assert "n in Z" in warnings_of("n^2 >= n", where=n < 5)[0]
    assert not warnings_of("n^2 >= n", where=n < 5, integers="n")
    assert not warnings_of(x**3 >= x, where="x > 1")


def test_warnings_are_few_and_short():
    warnings = warnings_of("+".join(f"[{place}{'*x' * 50}]" for place in range(50)) + " > 0")
    assert len(warnings) == MAX_WARNINGS
    assert max(map(len, warnings)) < 200
