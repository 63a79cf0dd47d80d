import math
from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from symbounds import LimitError, ProofError, bound, exact
from symbounds.kernel.balls import working_precision
from symbounds.mechanisms import read_mechanism, worst_case
from symbounds.mechanisms.extremal.brackets import BITS, Levels, lower_end, upper_end
from symbounds.mechanisms.extremal.symmetry import Column, Space

TRUE_WORST = Fraction(1155752295, 618438964)  # e^L at N = 5, Z = 3, q = 4/5
RELAXED = Fraction(734859375, 393218308)
SPACE = Space(5, 3)
SUGGESTIONS = st.lists(st.floats(-1, 1, width=16), min_size=5, max_size=5).map(np.array).filter(lambda v: v.max() > 0)


def test_the_true_worst_case_is_told_from_its_relaxation(cli, tmp_path):
    found = cli("worst-case", "-N", 5, "-Z", 3, "--eps", "log(5/4)", "--json", "--save", tmp_path / "w.csv").json
    assert float(found["lower"]) <= math.log(TRUE_WORST) <= float(found["upper"]) < math.log(RELAXED) - 1e-6
    mechanism = read_mechanism(tmp_path / "w.csv")
    assert mechanism.exp_eps() <= Fraction(5, 4)
    assert Fraction(found["lower"]) <= Fraction(mechanism.leakage().text("up"))
    assert mechanism.exp_leakage() <= TRUE_WORST


@pytest.mark.parametrize(("N", "Z"), [(8, 3), (4, 4), (3, 5), (2, 9)])
@pytest.mark.parametrize("eps", ["1e-300", "1e-5", "0.1", "0.5", "3", "900"])
def test_small_brackets_are_tight(N, Z, eps):
    worst = worst_case(N=N, Z=Z, eps=eps, timeout=600)
    assert worst.lower.lower <= worst.upper.upper
    assert worst.width.upper < 1e-9 * worst.upper.value
    assert worst.lower.lower <= bound("ball_sum").evaluate(N=N, Z=Z, eps=eps).upper


@pytest.mark.parametrize(
    ("N", "Z", "eps"), [(6, 2, "0.3"), (1, 5, "2"), (3, 4, "0.2"), (3, 3, "1e-40"), (2, 3, "50"), (3, 3, "0")]
)
def test_the_lower_end_is_a_real_mechanism(N, Z, eps):
    worst = worst_case(N=N, Z=Z, eps=eps, digits=30)
    mechanism = worst.mechanism()
    assert Fraction(mechanism.eps(digits=200).text("up")) <= Fraction(eps)
    assert abs(mechanism.leakage(digits=30).value - worst.lower.value) <= 1e-20 * worst.lower.value


def test_two_symbols_are_closed_form_at_any_size():
    worst = worst_case(N="1e30", Z=2, eps="1e-9", digits=40)
    assert (
        worst.lower.text()
        == worst.upper.text()
        == bound("binary_exact").evaluate(N="1e30", eps="1e-9", digits=40).text()
    )


def test_five_thousand_types():
    worst = worst_case(N=29, Z=4, eps=1)
    assert worst.width.upper < 1e-10
    with pytest.raises(LimitError, match="too large to write out"):
        worst.mechanism()


def test_out_of_time_the_bracket_is_wide_but_right():
    worst = worst_case(N=5, Z=3, eps=exact("log(5/4)"), timeout="1e-9")
    assert worst.lower.upper < math.log(TRUE_WORST) < worst.upper.lower < worst.lower.lower + 0.1


@given(SUGGESTIONS, SUGGESTIONS, st.randoms(use_true_random=True))
def test_no_suggestion_gives_a_wrong_end(weights, prices, random):
    flows = [np.array([random.gauss(0, 0.02) for _ in SPACE.seen_from(orbit).heads]) for orbit in range(5)]
    with working_precision(BITS):
        levels, truth = Levels((arb(5) / 4).log(), 5), (arb(TRUE_WORST.numerator) / TRUE_WORST.denominator).log()
        assert lower_end(SPACE, levels, SPACE.cones, weights).leakage < truth
        for upper in (upper_end(SPACE, levels, prices), upper_end(SPACE, levels, prices, flows)):
            assert upper is None or upper > truth


def test_a_column_that_is_not_private_is_refused():
    steep = Column(0, np.minimum(2 * SPACE.cones[0].depth, 5))
    with pytest.raises(ProofError):
        lower_end(SPACE, Levels(arb(1), 5), [steep], np.ones(1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("1e7", "1e6", 1), "ball_sum"), ((5, 3, -1), "eps = -1"), ((0, 3, 1), "N = 0"), ((5, 1, 1), "Z = 1")],
)
def test_refusals(cli, arguments, message):
    run = cli("worst-case", "-N", arguments[0], "-Z", arguments[1], "--eps", arguments[2])
    assert run.status == 2
    assert message in run.err
