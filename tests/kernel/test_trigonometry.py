"""What the kernel knows of sin, cos, tan and their inverses, and the near misses that it must not take for true."""

from contextlib import suppress
from fractions import Fraction

import pytest
from flint import fmpq

from symbounds.kernel.balls import working_precision
from symbounds.kernel.certificates import replay
from symbounds.kernel.contexts import Context
from symbounds.kernel.errors import LimitError, ProofError, UndecidedError, UndefinedError
from symbounds.kernel.limits import limit
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.polynomials import as_term
from symbounds.kernel.terms import PI, apply, number
from symbounds.kernel.trigonometry import linearised
from tests.kernel import oracle, samples
from tests.kernel.oracle import NoValue, Unsure, close, value
from tests.kernel.proofs import CLOSE, OPEN, at, proved, read, statement, step
from tests.kernel.samples import CIRCULAR, N, X, Y, generators
from tests.kernel.test_shortcuts import is_evident


@pytest.fixture(autouse=True)
def precision():
    with working_precision(128):
        yield


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("sin(x)^2 + cos(x)^2 == 1", "sin(x)^2 + cos(y)^2 == 1"),
        ("sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)", "sin(x - y) == sin(x)*cos(y) + cos(x)*sin(y)"),
        ("1 - cos(x) == 2*sin(x/2)^2", "1 + cos(x) == 2*sin(x/2)^2"),
        ("sin(x) + cos(x) == sqrt(2)*sin(x + pi/4)", "sin(x) + cos(x) == sqrt(2)*cos(x + pi/4)"),
        ("sin(-x) == -sin(x)", "cos(-x) == -cos(x)"),
        ("sin(x + 2*pi*n) == sin(x)", "sin(x + pi*n) == sin(x)"),
        ("cos(x + 4*pi*n*m) == cos(x)", "cos(x + 2*pi*y) == cos(x)"),
        ("cos(pi*n) == (-1)^n", "cos(pi*n/2) == (-1)^n"),
        ("sin(pi*n) == 0", "sin(pi^2*n) == 0"),
        ("tan(pi/3) == sqrt(3)", "0*tan(pi/2) == 0"),
        ("tan(atan(x)) == x", "atan(tan(x)) == x"),
        ("cos(atan(x)) == 1/sqrt(1 + x^2)", "sin(asin(x)) == x"),
        ("atan(-1) == -pi/4", "atan(-1) == 3*pi/4"),
        ("acos(-1/2) == 2*pi/3", "asin(sin(2*pi/3)) == 2*pi/3"),
        ("abs(sin(x)) <= 1", "sin(x) < 1"),
        ("sin(x) > 0 | x > 0; x < pi", "sin(x) > 0 | x > 0; x <= pi"),
        ("sin(x) >= 0 | x >= 0; x <= pi", "sin(x) >= 0 | x >= 0; x <= pi + 10^-60"),
        ("cos(x) > 0 | x > -pi/2; x < pi/2", "cos(x) > 0 | x >= -pi/2; x < pi/2"),
        ("cos(x/2) > 0 | x >= 0; x < pi", "cos(x/2) < 1 | x >= 0; x < pi"),
        ("tan(x) > 0 | x > 0; x < pi/2", "tan(x) > 0 | x > 0; x <= pi/2"),
        ("tan(x)^2 + 1 == 1/cos(x)^2 | x > 0; x < 1", "tan(x)^2 >= 0 | x > 0; x < 2"),
        ("acos(x) >= 0 | x >= -1; x <= 1", "acos(x) > 0 | x >= -1; x <= 1"),
        ("sin(acos(x)) == sqrt(1 - x^2) | x >= -1; x <= 1", "asin(x) < 2 | x >= -1; x <= 1 + 10^-60"),
        ("x <= 1 | asin(x) > 0", "x < 1 | asin(x) > 0"),
    ],
)
def test_it_is_evident_and_its_neighbour_is_not(true, false):
    assert is_evident(*true.split(" | "))
    with suppress(ProofError):
        assert not is_evident(*false.split(" | "))


def test_values_at_multiples_of_pi():
    algebra = Context().algebra
    for k in range(-50, 50):
        for op in ("sin", "cos"):
            term = apply(op, number(fmpq(k, 24)) * PI)
            form = as_term(algebra.normal(term))
            assert close(value(form, {}), value(term, {})) and (k % 2 or "sin" not in repr(form))
    for k in range(-6, 7):
        angle = number(fmpq(k, 12)) * PI
        assert algebra.normal(apply("asin", apply("sin", angle))) == algebra.normal(angle)


def angle(rng):
    parts = [X, X, Y, PI, PI, PI * N, apply("atan", X), apply("asin", Y), apply("acos", Y), X * Y]
    weights = [1, 1, 1, -1, 2, -2, 3, *map(Fraction, ("1/2", "-1/2", "1/3", "-3/4", "1/5"))]
    return apply("add", 0, *(part * rng.choice(weights) for part in rng.choices(parts, k=rng.randint(1, 3))))


@pytest.mark.fuzz
def test_normal_forms_and_sums_of_waves_keep_the_value():
    compared = 0
    for rng in generators(250):
        waves = tuple(apply(rng.choice(CIRCULAR[:3]), angle(rng)) for _ in range(2))
        term = samples.term(rng, 2, waves, ["add", "mul", "mul", "pow", "asin", "atan"])
        point, algebra = samples.point(rng), Context().algebra
        with suppress(Unsure, NoValue, LimitError):
            expected = value(term, point)
            with suppress(Unsure):
                for poly in (algebra.normal(term), linearised(algebra, algebra.normal(term))):
                    assert close(expected, oracle.outcome(as_term(poly), point)), (term, point)
                compared += 1
    assert compared > 80


@pytest.mark.fuzz
def test_ranges_that_end_near_multiples_of_pi():
    for rng in generators(40):
        tiny = [0, 0, 0, Fraction(1, 2**140), Fraction(-1, 2**140), Fraction(1, 3)]
        first = rng.choice([rng.randint(-8, 8), rng.randint(-1300, 1300), 10**20])
        low, high = (PI * Fraction(k, 2) + rng.choice(tiny) for k in (first, first + rng.randint(1, 4)))
        box = Context(apply(">=", X, low), apply("<=", X, high)).box
        for op in CIRCULAR[:3]:
            for share in map(Fraction, (0, "1/1000", "1/4", "1/3", "1/2", "2/3", "3/4", 1)):
                with suppress(Unsure):
                    expected = oracle.FUNCTIONS[op](value(low + (high - low) * share, {}))
                    assert oracle.contains(box.bounds(apply(op, X)), expected), (op, low, high, share)


@pytest.mark.parametrize("x", ["10^22", "2^8000", "2^9000", "exp(10^6)", "-9^9^9"])
def test_a_huge_angle_has_a_range_within_one(x):
    assert is_evident(f"abs(sin({x})) + abs(cos({x})) <= 2")
    assert not is_evident(f"sin({x}) > 0") or not is_evident(f"sin({x}) < 0")


def test_points_at_huge_angles_poles_and_ends():
    for true in ("sin(10^22) < -0.8522", "sin(10^22) > -0.8523", "sin(1)^2 + cos(1)^2 == 1", "asin(sin(pi/2)) == pi/2"):
        assert holds(read(true), {})
    for undefined in ("tan(pi/2)", "tan(-7*pi/2)", "asin(1 + 10^-99)", "acos(-1 - exp(-50))", "1/sin(pi)"):
        assert replay(at(statement(f"{undefined} > 0"), "undefined"))
    with pytest.raises(UndefinedError):
        evaluate(read("tan(acos(0))"), {}, 64)
    with pytest.raises(UndecidedError):
        holds(read("sin(9^9^9) > 0"), {}, 256)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        *[("sin(3*x)/x", "3"), ("asin(x)/atan(2*x)", "1/2"), ("cos(pi/2 - x)/x", "1"), ("x*sin(1/x)", "0")],
        *[("atan(-1/x)", "-pi/2"), ("asin(1 - x)", "pi/2"), ("cos(x + y)", "cos(y)")],
        *((refused, "") for refused in ("sin(1/x)", "cos(log(x))", "x/sin(1/x)", "atan(y/x)", "(1 - cos(x))/x^2")),
        *((refused, "") for refused in ("sin(1/x)/log(x)^0", "exp(sin(1/x))", "sin(1/x)^2", "log(2 + sin(1/x))")),
    ],
)
def test_a_limit_is_right_or_refused(function, expected):
    if expected:
        assert Context().shows(apply("==", limit(read(function), X, Context()), read(expected)))
    else:
        with pytest.raises(ProofError):
            limit(read(function), X, Context())


def test_the_ranges_of_the_inverses_need_no_axiom():
    rising = step("monotone", "atan(s); s; x <= s", "strict")
    assert replay(proved(statement("atan(x) < pi/2"), OPEN, rising, CLOSE, CLOSE))
    with pytest.raises(ProofError):
        replay(proved(statement("tan(0) <= tan(3)"), OPEN, step("monotone", "tan(s); s; 0 <= s; s <= 3"), *[CLOSE] * 3))
