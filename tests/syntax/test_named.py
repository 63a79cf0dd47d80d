"""Phi, kl, h2 and xlogx: their values at the ends of their ranges, their names, and claims about them."""

import mpmath
import pytest

from symbounds import InputError, check, formula
from symbounds.syntax.reader import read_statement, read_term
from symbounds.syntax.write.latex import to_latex
from symbounds.syntax.write.text import to_text


@pytest.mark.parametrize("text", ["2*Phi(-x) + 1", "x*kl(p, 1 - q)^2 - h2(p)/3", "xlogx(xlogx(x))", "kl(0, 1/2)"])
def test_they_print_back_as_themselves(text):
    term = read_term(text)
    assert to_text(term) == text
    assert to_text(read_term(to_latex(term))) == text


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"\Phi\left(\frac{a}{2}\right)", "Phi(a/2)"),
        (r"\mathrm{kl}(p,q) + h_2(p)", "kl(p, q) + h2(p)"),
        (r"\frac{n}{2} kl(p,q)", "n/2*kl(p, q)"),
        ("2 kl(p,q) + 3 xlogx(x)", "2*kl(p, q) + 3*xlogx(x)"),
        ("erfc(-x/sqrt(2))/2", "erfc(-x/sqrt(2))/2"),
    ],
)
def test_spellings(written, read):
    assert to_text(read_term(written)) == read


def test_their_names_stay_free_as_variables():
    warnings = []
    statement = read_statement("Phi(x + 1) >= 0", where=iter(["Phi > 0"]), warnings=warnings)
    assert to_text(statement) == "Phi*(x + 1) >= 0 for Phi > 0"
    assert "read as a product" in warnings[0]
    assert to_text(read_term("kl(x) + kl + h2")) == "kl*x + kl + h2"
    with pytest.raises(InputError, match="kl takes 2 arguments"):
        read_term("kl(x)")


def test_a_users_definition_wins():
    assert formula("h2(1/2) + Phi(3)", define=["h2(p) := 4*p", "Phi(x) := x"]).evaluate().exact == 5


@pytest.mark.parametrize("text", ["xlogx(0)", "xlogx(1)", "h2(0)", "h2(1)", "kl(0, 0)", "kl(1, 1)", "kl(1/3, 1/3)"])
def test_zero_at_the_ends(text):
    assert formula(text).evaluate().exact == 0


def test_values_at_the_ends():
    assert mpmath.almosteq(formula("kl(1, 1/3)").evaluate().value, mpmath.log(3))
    assert mpmath.almosteq(formula("kl(0, 1/3)").evaluate().value, mpmath.log(1.5))


@pytest.mark.parametrize(
    "text",
    ["xlogx(-1)", "h2(2)", "h2(-1)", "kl(-1, -1)", "kl(0, -1)", "kl(1, 2)", "kl(2, 2)", "kl(1/2, 0)", "kl(0, 1)"],
)
def test_no_value_outside_their_ranges(text):
    with pytest.raises(InputError, match="no value"):
        formula(text).evaluate()


@pytest.mark.parametrize(
    ("claim", "where"),
    [("h2(p) <= log(2)", "0 <= p <= 1"), ("xlogx(x) >= x - 1", "x >= 0"), ("kl(p, q) >= 0", "0 <= p <= 1, 0 < q < 1")],
)
def test_claims_are_proved_on_closed_ranges(claim, where):
    assert check(claim, where=where, timeout=60).verdict == "proved"
