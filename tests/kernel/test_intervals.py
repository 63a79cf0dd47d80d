"""Interval operations contain mpmath's values, at 2^-j, 1 ± 2^-j, zero, and far out towards infinity."""

import operator
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from flint import fmpq

from symbounds.kernel import intervals
from symbounds.kernel.balls import working_precision
from symbounds.kernel.intervals import BOTTOM, TOP, Interval
from tests.kernel import oracle
from tests.kernel.samples import generators

SMALL = [Fraction(1, 2**j) for j in (1, 15, 53, 64, 127, 129, 200)]
SIZES = [0, 1, 2, 3, Fraction(146163, 10**5), Fraction(1461632145, 10**9), 999, 1001, 2**14 + 1, 2**100]
PLACES = sorted({way * Fraction(x) for way in (1, -1) for d in SMALL for x in (d, 1 + d, 1 - d, *SIZES)})


def with_constant(op, text, place):
    def fixed(function, constant):
        return lambda x: function(x, constant) if place else function(constant, x)

    return fixed(intervals.OPERATORS[op], intervals.point(fmpq(text))), fixed(oracle.FUNCTIONS[op], Fraction(text)), 1


OPERATIONS = {
    **{
        op: (intervals.OPERATORS[op], oracle.FUNCTIONS[op], 1)
        for op in ["exp", "log", "abs", "floor", "erfc", "loggamma", "sin", "cos", "asin", "acos", "atan"]
    },
    **{op: (intervals.OPERATORS[op], oracle.FUNCTIONS[op], 2) for op in ["div", "pow", "max", "min"]},
    "add": (intervals.add, operator.add, 2),
    "mul": (intervals.multiply, operator.mul, 2),
    "scale": (lambda a: intervals.scale(a, fmpq(-2, 3)), lambda x: x * -2 / 3, 1),
    "neg": (intervals.negate, operator.neg, 1),
    **{f"pow {c}": with_constant("pow", str(c), 1) for c in (0, 1, 2, 3, -1, -2, "1/2", "-1/2", "2/3")},
    **{f"polygamma {c}": with_constant("polygamma", c, 0) for c in "012"},
}


def sample(rng):
    """An interval with open, closed or infinite ends, and some points of it, its closed ends among them."""
    places = rng.choice([PLACES, PLACES, [Fraction(x) for x in (-1, 0, 1, 2)]])
    low, high = sorted(rng.choices(places, k=2))
    kinds = rng.choices(["closed", "open", "infinite"], [3, 3, 1], k=2) if low < high else ["closed"] * 2
    ends, points = [], {(low + high) / 2, *(x for x in (0, 1, rng.choice(places)) if low < x < high)}
    for end, inwards, infinity, kind in zip((low, high), (1, -1), (BOTTOM, TOP), kinds, strict=True):
        finite = (0, fmpq(end.numerator, end.denominator), inwards * (kind == "open"))
        ends.append(infinity if kind == "infinite" else finite)
        points.add(end + inwards * {"closed": 0, "open": (high - low) / 2**70, "infinite": -(2**120)}[kind])
    return Interval(*ends), sorted(map(Fraction, points))


@pytest.mark.fuzz
@pytest.mark.parametrize("name", OPERATIONS)
def test_containment(name):
    enclose, exact, arity = OPERATIONS[name]
    compared = 0
    for rng in generators(15 if name.startswith("polygamma") else 50 * arity**2):
        boxes, points = zip(*(sample(rng) for _ in range(arity)), strict=True)
        with working_precision(rng.choice([64, 128])):
            found = enclose(*boxes)
        assert not found.is_empty
        for place in product(*points):
            with suppress(oracle.NoValue, oracle.Unsure):
                assert oracle.contains(found, exact(*place)), (boxes, place)
                compared += 1
    assert compared >= 15


def test_the_integers_of_an_interval_are_kept_and_its_ends_are_among_them():
    for rng in generators(200):
        interval, _ = sample(rng)
        whole = intervals.integers(interval)
        assert all(oracle.contains(whole, Fraction(n)) == oracle.contains(interval, Fraction(n)) for n in range(-4, 5))
        assert all(end[0] or (end[1].q == 1 and not end[2]) for end in whole)


@pytest.mark.parametrize("x", [5000, 5679, 2**14, 2**14 + 1, 10**40])
def test_ends_too_large_or_small_to_keep_are_rounded_outwards(x):
    with working_precision(128):
        for way in (1, -1):
            found, truth = intervals.exp(intervals.point(way * x)), oracle.mp.exp(way * x)
            low, high = (oracle.real(oracle.fraction(end[1])) for end in found)
            assert found.signs == {1} and low < truth and (found.high == TOP or truth < high)
