"""Attempts on the kernel's shortcuts: even powers, divided exponents, factored denominators, inherited definedness."""

import pytest

from symbounds.kernel.rules import opening, reduce
from tests.kernel.proofs import OPEN, goal, read, statement, step


def unshown(subgoals):
    return [subgoal.relation for subgoal in subgoals if not subgoal.context.shows(subgoal.relation)]


def is_evident(claim, where=""):
    return not unshown(reduce(opening(statement(claim, where)), OPEN))


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (("x^(2*n) >= 0", "n >= 1"), ("x^(2*n) > 0", "n >= 1")),
        (("x^(2*n) >= 0", "n >= 0"), ("x^(2*n) >= 0", "n >= -1")),  # a pole at 0
        (("x^(2*n) >= 0", "x < 0"), ("x^(2*y) >= 0", "x < 0; y >= 1")),  # y is real
        (("x^(2*n*m) >= 0", "x < 0"), ("x^(2*n + m) >= 0", "x < 0")),
        (("x^(4*n) >= 0", "x < 0"), ("x^(n*(n + 2)) >= 0", "x < 0")),
        (("x^(2*floor(y)) >= 0", "x < 0"), ("x^floor(2*y) >= 0", "x < 0")),
    ],
)
def test_only_an_even_power_is_a_power_of_the_size(true, false):
    assert is_evident(*true)
    assert not is_evident(*false)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (("exp(x/(1 + x))*exp(1/(1 + x)) == e", "x > -1"), ("exp(x/(1 + x))*exp(1/(1 + x)) == e", "x >= -1")),
        (("exp(x/(x - 1)) == e*exp(1/(x - 1))", "x < 1"), ("exp(x/(x - 1)) == e*exp(1/(1 - x))", "x < 1")),
        (("exp(2*x/(2*x + 3)) == e/exp(3/(2*x + 3))", "x > 0"), ("exp(x/(2*x + 3)) == e/exp(3/(2*x + 3))", "x > 0")),
        (("y^(x/(x - 1)) == y*y^(1/(x - 1))", "x > 1; y > 0"), ("y^(x/(x - 1)) > y*y^(1/(x - 1))", "x > 1; y > 0")),
    ],
)
def test_dividing_out_an_exponent_keeps_its_value_and_its_pole(true, false):
    assert is_evident(*true)
    assert not is_evident(*false)


@pytest.mark.parametrize("denominator", ["x*y", "x^2*y", "x*y^3", "(x*y)^2", "x*y^(1/2)", "x*(y*x)", "x*y^(-1)"])
def test_every_factor_of_a_denominator_must_not_vanish(denominator):
    assert is_evident(f"0/({denominator}) == 0", "x > 0; y > 0")
    assert not is_evident(f"0/({denominator}) == 0", "x > 0; y >= 0")


def test_a_denominator_with_a_factor_of_zero_is_not_defined():
    assert not is_evident("0*(1/(0*x)) == 0", "x > 0")


@pytest.mark.parametrize(
    ("function", "ends", "needed"),
    [
        ("-1/s", "-1 <= s; s <= 1", "s != 0"),  # a pole inside
        ("-1/s^3", "-1 <= s; s <= 1", "s != 0"),
        ("-1/(s - x)", "0 < s; s < 1", "s - x != 0"),
        ("log(s - x)", "0 <= s; s <= 1", "s - x > 0"),
    ],
)
def test_what_the_slope_inherits_is_itself_a_subgoal(function, ends, needed):
    subgoals = reduce(goal("x >= 0", "x > -1; x < 1; x != 0; x != 1"), step("monotone", f"{function}; s; {ends}"))
    assert read(needed) in unshown(subgoals[:-1])
