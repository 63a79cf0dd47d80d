from fractions import Fraction

import pytest
import sympy as sp

from symbounds.kernel.errors import InputError, LimitError, UndefinedError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import number, variable
from symbounds.syntax.reader import read_statement, read_term
from symbounds.syntax.symbolic import from_sympy, to_sympy
from symbounds.syntax.write.text import to_text

x, y = sp.symbols("x y", real=True)
EXPRESSIONS = [
    -3 * x / (2 * y**2) + 1 / sp.sqrt(x) - x**-y + sp.E * sp.pi,
    sp.Min(x, y, 2) * sp.Max(x, y) + sp.ceiling(x / y) - sp.floor(x) + sp.Abs(x - y),
    sp.gamma(x) + sp.binomial(x + y, y) + sp.loggamma(y) + sp.digamma(x) + sp.factorial(y) + sp.polygamma(2, x),
    sp.KroneckerDelta(x, y) + sp.Heaviside(x - y) + 4 * sp.sign(x - y) + sp.Mod(x, y),
    sp.coth(x) + sp.sech(x) + sp.csch(y) + sp.asinh(-x) + sp.acosh(1 + x) + sp.atanh(x / 10) + sp.erfc(x),
    sp.Piecewise((1, (x > 1) & (y > 1)), (2, (x < y) | sp.Eq(y, 1)), (3, ~((x > 0) & (y > 0))), (4, True)),
]


@pytest.mark.parametrize("expression", EXPRESSIONS, ids=str)
@pytest.mark.parametrize("at", [(Fraction(1, 3), Fraction(5, 2)), (2, 2), (Fraction(7, 2), 1), (3, Fraction(2, 3))])
def test_translation_keeps_the_value_both_ways(expression, at):
    values = dict(zip((x, y), map(sp.Rational, at), strict=True))
    expected = pytest.approx(float(expression.subs(values)), rel=1e-12)
    term = from_sympy(expression)
    assert float(evaluate(term, {variable("x"): number(at[0]), variable("y"): number(at[1])}, 80)) == expected
    assert float(to_sympy(term).subs(values)) == expected


def test_a_piecewise_has_no_value_outside_its_pieces():
    with pytest.raises(UndefinedError):
        evaluate(from_sympy(sp.Piecewise((1, x > 0))), {variable("x"): number(0)}, 64)


@pytest.mark.parametrize(
    ("assumptions", "conditions"),
    [
        ({}, ""),
        ({"positive": True}, " for n > 0"),
        ({"nonpositive": True, "integer": True}, " for n <= 0 and n integer"),
        ({"nonzero": True}, " for n != 0"),
        ({"even": True}, " for n/2 in Z and n integer"),
        ({"odd": True}, " for n != 0 and (n + 1)/2 in Z and n integer"),
        ({"positive": False}, " for n <= 0"),
    ],
)
def test_assumptions_become_hypotheses(assumptions, conditions):
    assert to_text(read_statement(sp.Symbol("n", **assumptions) <= y)) == "n <= y" + conditions


def test_sympy_and_text_mix():
    epsilon = sp.Symbol("varepsilon")
    statement = read_statement([epsilon <= 0.1 * x], where=["ε > 0", (x > 1) & (x < 2)], integers=[x])
    assert to_text(statement) == "eps <= 1/10*x for eps > 0 and x > 1 and x < 2 and x integer"


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (x**2 >= 0, "collapsed to True"),
        (x == y, "collapsed to False"),
        (sp.zeta(x) <= 1 + y, "zeta"),
        (sp.Symbol("p", prime=True) > y, "assumption"),
        (sp.Symbol("x", positive=True) > x, "both called x"),
        (sp.Symbol("e") > 2, "constant"),
        (sp.Symbol("z") < sp.oo, "not a real number"),
        ((x > 0) | (y > 0), "alternatives"),
        (x + 1, "expected a relation"),
        (3, "expected text"),
    ],
    ids=str,
)
def test_refusals(claim, cause):
    with pytest.raises(InputError, match=cause):
        read_statement(claim)


@pytest.mark.parametrize("text", ["9^9^9^9*x", "(2x)^(10^9)", "factorial(10^30)", "exp(10^9*log(9))", "(10^9999)^9999"])
def test_sympy_is_never_made_to_write_out_a_huge_number(text):
    with pytest.raises(LimitError):
        to_sympy(read_term(text))


def test_a_symbol_may_not_pass_for_a_formula():
    with pytest.raises(InputError, match="echoed as a formula"):
        from_sympy(sp.Symbol(r"\sigma^2"))


def test_an_unevaluated_logarithm_keeps_its_base():
    assert repr(from_sympy(sp.log(sp.Symbol("u"), 2, evaluate=False))) == "div(log(u), log(2))"
