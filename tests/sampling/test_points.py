import math

import pytest

from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import ARITY, RELATIONS, apply, number, variable
from symbounds.numerics.floats import compile_float, to_float
from symbounds.sampling.points import sample_domain
from symbounds.sampling.roots import roots
from symbounds.sampling.simple_numbers import rational
from symbounds.syntax.reader import read_relations, read_statement, read_term

x, y = variable("x"), variable("y")
OPERATORS = sorted(set(ARITY) - set(RELATIONS) - {"if"})


def applied(op):
    if op in ("asin", "acos"):
        return apply(op, x / 4)
    return apply(op, 1, x) if op == "polygamma" else apply(op, *(x, y)[: ARITY[op]])


@pytest.mark.parametrize("op", OPERATORS)
def test_floats_agree_with_the_kernel(op):
    exact = evaluate(applied(op), {x: number(rational(2.75)), y: number(rational(1.5))}, 64)
    assert compile_float(applied(op), [x, y])(2.75, 1.5) == pytest.approx(float(exact), rel=1e-12)


@pytest.mark.parametrize("op", OPERATORS)
def test_floats_never_raise(op):
    values = [0.0, -1.0, 0.5, -2.5, 1e308, -1e308, 5e-324, math.inf, -math.inf, math.nan]
    function = compile_float(applied(op), [x, y])
    assert all(isinstance(function(a, b), float) for a in values for b in values)


@pytest.mark.parametrize("text", ["1/(x+1)", "log(x)^0", "x^(1/3)", "factorial(x)", "min(1, sqrt(x))", "loggamma(x/2)"])
def test_undefined_is_nan(text):
    assert math.isnan(compile_float(read_term(text), [x])(-1.0))


def test_overflow_is_infinite_and_an_unused_branch_does_no_harm():
    assert compile_float(read_term("1/exp(x) + sinh(-x)"), [x])(1e4) == -math.inf
    assert compile_float(read_term("if(x > 0, log(x), 7)"), [x])(-1.0) == 7


def test_a_variable_name_is_never_code():
    name = variable("exit()")
    assert compile_float(name + 1, [name])(1.0) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x^2 - 3*x + 2", [1, 2]),
        ("(x^3 - 8)*(2*x + 1)", [-0.5, 2]),
        ("exp(2*x) - 5", [math.log(5) / 2]),
        ("(exp(x) - 1)/(exp(x) + 1) - 1/2", [math.log(3)]),
        ("abs(x - 1) - 2", [-1, 3]),
        ("x^x - 2", []),
    ],
)
def test_roots(text, expected):
    found = sorted(value for root in roots(read_term(text), x) if not math.isnan(value := compile_float(root, [])()))
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    "conditions",
    [
        "0 < a < b < c < d < f < 1",
        "x^2 + y^2 <= 1, x*y > 0.4",
        "x + y + z == 1, x == 2*y + z, z > 0",
        "x^2 + y^2 == 1",
        "x^3 + x + y^3 + y == 4, y > 0",
        "a >= 1, b > 0, x >= 4*a*log(2*a) + 2*b",
        "100 < x*exp(x) < 101",
        "n in Z, k in Z, 1 <= k <= n, k*eps^2 <= 1/2, eps > 0",
    ],
)
def test_samples_satisfy_the_hypotheses(conditions):
    statement = read_statement("0 <= 1", where=conditions)
    points = sample_domain(statement.hypotheses, statement.variables, 40)
    assert len(set(points)) == 40
    for point in points:
        assert all(name.op == "real" or value % 1 == 0 for name, value in zip(statement.variables, point, strict=True))
        for hypothesis in statement.hypotheses:
            left, right = (compile_float(side, statement.variables)(*point) for side in hypothesis.args)
            if hypothesis.op == "==":
                assert abs(left - right) <= 1e-9 * max(1, *map(abs, point))
            else:
                assert (left > right) - (left < right) in RELATIONS[hypothesis.op]


def test_samples_reach_edges_and_extremes():
    values = [value for (value,) in sample_domain(read_relations("x >= -7/10"), [x], 200)]
    assert min(values) == to_float(read_term("-7/10").value)
    assert max(values) > 1e30
    assert any(0 < abs(value) < 1e-3 for value in values)


def test_small_and_empty_domains_end():
    n = variable("n", integer=True)
    assert sorted(sample_domain(read_relations("1 <= n <= 3", variables=[n]), [n], 50)) == [(1,), (2,), (3,)]
    assert sample_domain(read_relations("x > 2, x < 1"), [x], 50) == []
