import math
from fractions import Fraction
from itertools import pairwise

import pytest

from symbounds import InputError
from symbounds.mechanisms import cover, exponential_mechanism, types


@pytest.mark.parametrize(("N", "Z"), [(1, 2), (7, 2), (12, 2), (6, 3), (4, 4)])
def test_the_repaired_cover_has_what_the_proofs_need(N, Z):
    for t in range(1, N + 1):
        grid = cover("theorem5", N=N, Z=Z, t=t)
        assert set(grid.representatives) <= set(types(N=N, Z=Z))
        assert grid.radius <= Fraction((Z - 1) * N, t)
        assert min(t, 2) <= len(grid.representatives) <= math.comb(t + Z - 2, Z - 1)
        assert grid.spacing == (None if t == 1 else N // t + 1)


def test_printed_covers_have_a_centre_for_each_cube():
    assert cover("theorem4", N=8, Z=2, t=2, printed=True).representatives == ((2, 6), (6, 2))
    assert len(cover("theorem4", N=9, Z=3, t=3, printed=True).representatives) == 9
    assert len(cover("theorem5", N=9, Z=3, t=3, printed=True).representatives) == 6


def test_a_centre_that_is_no_data_set_has_no_mixture():
    with pytest.raises(InputError, match=r"\(1, 1, 1, -1\) is not a data set"):
        cover("theorem4", N=2, Z=4, t=1, printed=True).Q(exponential_mechanism(N=2, Z=4, eps=1))


def test_theorem_6_covers_the_typical_types():
    grid = cover("theorem6", N=100, Z=2, t=4, prior=["1/4", "3/4"])
    assert [s[0] for s in grid.covered] == [n for n in range(101) if abs(n - 25) <= math.sqrt(100 * math.log(100))]
    assert set(grid.representatives) <= set(grid.covered)
    assert cover("theorem6", N=100, Z=2, t=1, prior=["1/4", "3/4"], printed=True).representatives == ((25, 75),)


def test_the_lemmas_apply_to_a_cover():
    mechanism, grid = exponential_mechanism(N=6, Z=2, eps="log(4)"), cover("theorem9", N=6, Z=2, t=3)
    mixture = grid.mixture(mechanism, (3, 3))
    chain = [mechanism.divergence((3, 3), grid.Q(mechanism)), mixture.eq7(), mixture.lemma3(), mixture.eq8()]
    assert all(low.upper < high.lower for low, high in pairwise(chain))


def test_bad_input_is_named():
    with pytest.raises(InputError, match="did you mean 'theorem4'"):
        cover("theorm4", N=2, Z=2, t=1)
    with pytest.raises(InputError, match="1 <= t <= 2"):
        cover("theorem4", N=2, Z=2, t=3)
