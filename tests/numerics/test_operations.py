"""Each of the kernel's operators has its rows, and they agree with the kernel. These tests take in a new one."""

import math
from itertools import pairwise
from pathlib import Path

import pytest
from flint import arb, fmpq

import symbounds
from symbounds.kernel.balls import compute, working_precision
from symbounds.kernel.calculus import derivative, smoothed
from symbounds.kernel.definitions import DEFINITIONS
from symbounds.kernel.errors import UndecidedError, UndefinedError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import ARITY, apply, number, variable
from symbounds.numerics import jets
from symbounds.numerics.compiled import Formula
from symbounds.numerics.floats import compile_float, to_float
from symbounds.numerics.operations import BALL_OPERATIONS, MONOTONE, OPERATIONS, TRANSCENDENTAL
from symbounds.syntax.reader import read_term
from symbounds.syntax.symbolic import from_sympy, to_sympy
from symbounds.syntax.vocabulary import FUNCTIONS, require_rows
from symbounds.syntax.write.latex import to_latex
from symbounds.syntax.write.text import to_text

x = variable("x")
UNARY = [op for op in ARITY if ARITY[op] == 1 and op in FUNCTIONS]
SMOOTH = [op for op in UNARY if op not in ("abs", "floor", "ceil")]
PLACES = [fmpq(k, 8) for k in range(-39, 40, 3)]


@pytest.fixture(autouse=True)
def precision():
    with working_precision(128):
        yield


def values(op):
    found = {}
    for place in PLACES:
        try:
            found[place] = arb(compute(op, place))
        except UndefinedError:
            continue
    return found


def test_the_table_has_the_kernels_operators_and_no_others():
    assert OPERATIONS.keys() == ARITY.keys()


def test_a_missing_row_is_named_with_its_file():
    with pytest.raises(NotImplementedError, match=r"table\.py needs a row for tanh$"):
        require_rows(ARITY.keys() - {"tanh"}, "table.py")


def test_few_files_outside_the_kernel_name_a_function():
    root = Path(symbounds.__file__).parent
    naming = {path.relative_to(root).as_posix() for path in root.rglob("*.py") if "erfc" in path.read_text("utf-8")}
    assert {name for name in naming if not name.startswith(("kernel/", "budget/"))} == {  # budget's formulas use it
        "syntax/named.py",
        "syntax/vocabulary.py",
        "numerics/operations.py",
        "numerics/jets.py",
        "extremes/expansions.py",
        "simplify/germs.py",  # these two know its behaviour at infinity
        "export/coq/wording/notation.py",
        "export/coq/functions/table.py",
        "export/coq/functions/constants.py",  # these three retrace the kernel's balls, algebra and limits
        "export/coq/functions/laws.py",
        "export/coq/steps/limits.py",
    }


@pytest.mark.parametrize("op", UNARY)
def test_a_function_reads_back_however_it_is_written(op):
    term = apply(op, x + 1)
    assert read_term(to_text(term)) is term
    assert read_term(to_latex(term)) is term
    assert from_sympy(to_sympy(apply(op, x))) is apply(op, x)


@pytest.mark.parametrize("op", UNARY)
def test_every_arithmetic_agrees_with_the_kernel(op):
    term, known = apply(op, x), values(op)
    for place in PLACES:
        as_float, as_ball = compile_float(term, [x])(to_float(place)), BALL_OPERATIONS[op](arb(place))
        if place in known:
            assert as_float == pytest.approx(float(known[place]), rel=1e-12)
            assert as_ball.overlaps(known[place])
            assert arb(Formula(term).enclose({x: number(place)})).overlaps(known[place])
        else:
            assert math.isnan(as_float)
            assert not as_ball.is_finite()


@pytest.mark.parametrize("op", UNARY)
def test_a_direction_is_given_just_where_there_is_one(op):
    steps = [after - before for before, after in pairwise(values(op).values())]
    rises, falls = any(step > 0 for step in steps), any(step < 0 for step in steps)
    assert OPERATIONS[op].direction == rises - falls
    assert (op in MONOTONE) == (rises != falls)


def test_a_smooth_function_that_stays_in_normal_forms_has_a_weight():
    assert set(SMOOTH) - DEFINITIONS.keys() <= TRANSCENDENTAL


@pytest.mark.parametrize("op", SMOOTH)
@pytest.mark.parametrize(("low", "high"), [(-4, 4), (fmpq(1, 8), fmpq(7, 8)), (1, 4), (-3, -1)])
def test_a_jet_holds_the_values_and_slopes_of_its_stretch(op, low, high):
    known, slope = values(op), derivative(smoothed(apply(op, x), x), x)
    inside = [place for place in PLACES if low <= place <= high]
    for jet in filter(None, [OPERATIONS[op].on_jets, lambda u: jets.by_kernel(op, u)]):
        try:
            least, greatest, least_slope, greatest_slope = jet((arb(low), arb(high), arb(2), arb(2)))
        except UndecidedError:
            assert not 0 < low < high < 1
            continue
        for place in inside:
            rate = 2 * arb(evaluate(slope, {x: number(place)}, 128))
            assert not (known[place] < least or known[place] > greatest)
            assert not (rate < least_slope or rate > greatest_slope)


@pytest.mark.parametrize(("op", "high"), [("abs", arb(1)), ("log", arb(1)), ("exp", arb(10**30).exp())])
def test_the_kernel_gives_no_jet_at_a_corner_outside_the_domain_or_out_of_reach(op, high):
    with pytest.raises(UndecidedError):
        jets.by_kernel(op, (arb(-1), high, arb(1), arb(1)))
