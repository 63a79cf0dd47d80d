import pytest
from flint import arb

from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import UndecidedError
from symbounds.numerics.roots import enclose_root


@pytest.mark.parametrize("guess", ["1e-300", "2.9", "3", "1e300"])
@pytest.mark.parametrize(
    "falling", [lambda x: 3 - x, lambda x: (3 / x).log(), lambda x: (3 - x) * abs(3 - x), lambda x: (3 - x).sgn()]
)
def test_any_guess_gives_a_tight_bracket(falling, guess):
    with working_precision(128):
        root = enclose_root(falling, arb(guess))
        assert root.contains(3)
        assert root.rel_accuracy_bits() > 100


def test_an_uncertain_function_gives_a_bracket_around_all_its_roots():
    with working_precision(128):
        root = enclose_root(lambda x: arb(3, 1e-10) - x, arb(1))
        assert root.contains(arb(3, 0.99e-10))
        assert root.rad() < 1e-3


@pytest.mark.parametrize("falling", [lambda x: x, lambda x: -x, lambda x: arb.nan()])
def test_no_change_of_sign_is_undecided(falling):
    with working_precision(64), pytest.raises(UndecidedError):
        enclose_root(falling, arb(1))
