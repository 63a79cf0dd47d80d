import json
import math
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbounds import InputError, Mixture, SymboundsError
from symbounds.bounds.mixtures import read_mixture
from symbounds.kernel.points import evaluate
from tests.helpers import ROOT


def distribution(draw, size):
    masses = [draw.randint(1, 9) for _ in range(size)]
    return [Fraction(mass, sum(masses)) for mass in masses]


@pytest.mark.parametrize("seed", range(10))
def test_against_floats(seed):
    draw = random.Random(seed)
    P, weights, Q = distribution(draw, 4), distribution(draw, 3), [distribution(draw, 4) for _ in range(3)]
    mixture = Mixture(P=P, Q=Q, weights=weights)
    kl = [sum(p * math.log(p / q) for p, q in zip(P, row, strict=True)) for row in Q]
    costs = [each - math.log(weight) for each, weight in zip(kl, weights, strict=True)]
    i = costs.index(min(costs))
    overlap = sum(weights[b] * min(Q[b][w] / Q[i][w] for w in range(4)) for b in range(3))
    assert mixture.closest() == i + 1
    assert float(mixture.eq8()) == pytest.approx(costs[i])
    assert float(mixture.eq7()) == pytest.approx(-math.log(sum(math.exp(-cost) for cost in costs)))
    assert float(mixture.lemma3()) == pytest.approx(kl[i] - math.log(overlap))
    assert evaluate(mixture.divergence() - mixture.term("eq7"), {}, 64) < 0


def test_zeros_and_ties():
    apart = Mixture(P=[0.5, 0.5], Q=[[1, 0], [0, 1]])
    assert [str(value) for value in (apart.eq7(), apart.eq8(), apart.lemma3())] == ["inf"] * 3
    same = Mixture(P=["1/3", "2/3", 0], Q=[["1/3", "2/3", 0]] * 3)
    assert (same.eq7().exact, same.lemma3().exact, same.closest()) == (0, 0, 1)


def test_toml_and_json_files(tmp_path):
    mixture = read_mixture(ROOT / "examples" / "mixture.toml")
    assert (mixture.i, mixture.lemma3(i=2, digits=4).text()) == (1, "0.9548")
    (tmp_path / "m.json").write_text('{"p": [0.75, 0.25], "q": [[0.75, 0.25], [0.25, 0.75]]}')
    assert read_mixture(tmp_path / "m.json") == Mixture(P=mixture.P, Q=mixture.Q, weights=mixture.weights)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"P": [0.333, 0.666]}, "P sums to"),
        ({"P": [-1, 2]}, "negative"),
        ({"Q": [[1]]}, "row 1 of Q has 1 entries"),
        ({"Q": []}, "isn't empty"),
        ({"weights": [1, 0]}, "positive"),
        ({"weight": [1, 0]}, "did you mean 'weights'"),
        ({"version": 2}, "version"),
    ],
)
def test_bad_files(tmp_path, change, message):
    (tmp_path / "m.json").write_text(json.dumps({"P": [1, 0], "Q": [[1, 0], [0, 1]]} | change))
    with pytest.raises(InputError, match=message):
        read_mixture(tmp_path / "m.json")


ATOMS = st.sampled_from([0, 1, 0.5, "1/2", "x", None, True, -1, float("nan"), {}, [0.5, 0.5], [1, 0], [[1, 0]]])


@pytest.mark.fuzz
@pytest.mark.fuzz
@given(
    st.dictionaries(st.sampled_from(["P", "Q", "weights", "i", "version"]), st.recursive(ATOMS, st.lists, max_leaves=4))
)
def test_files_fail_only_with_our_own_error(tmp_path, document):
    (tmp_path / "m.json").write_text(json.dumps({"P": [1, 0], "Q": [[0.5, 0.5]]} | document))
    try:
        mixture = read_mixture(tmp_path / "m.json")
        assert mixture.lemma3().upper >= 0
    except SymboundsError:
        pass
