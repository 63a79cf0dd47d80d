"""Hypothesis strategies for small exact mechanisms, and for the priors and losses that go with them.

>>> from hypothesis import given
>>> @given(private_mechanisms(eps="log(2)"))
... def test_group_privacy(mechanism):
...     assert mechanism.exp_leakage() <= 2**mechanism.N
>>> test_group_privacy()
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from flint import fmpq
from hypothesis import strategies as st

from symbounds.bounds.domain import read_setting
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import apply
from symbounds.mechanisms import standard
from symbounds.mechanisms.datasets import Dataset, cliques, count_types, distance, read_size, types
from symbounds.mechanisms.decay import decay
from symbounds.mechanisms.mechanism import Mechanism
from symbounds.syntax.read.numbers import read_integer

__all__ = ["distributions", "losses", "mechanisms", "private_mechanisms", "sizes"]

DEFAULT_MAX_TYPES = 21
_MAX_SYMBOLS = 6
_MAX_OUTPUTS = 4
_STANDARD = (
    standard.truncated_geometric,
    standard.randomised_response,
    standard.exponential_mechanism,
    standard.noisy_argmax,
)
_DECAYS = st.builds(fmpq, st.integers(1, 19), st.just(20)) | st.sampled_from(
    [fmpq(99, 100), 1 - fmpq(1, 10**6), fmpq(1, 1000), fmpq(1, 10**6)]
)


def sizes(*, N: object = None, Z: object = None, max_types: int = DEFAULT_MAX_TYPES) -> st.SearchStrategy[Dataset]:
    """Pairs (N, Z) with at most ``max_types`` types. Either may be fixed; if both are, there is no cap.

    >>> from hypothesis import find
    >>> find(sizes(Z=3), lambda size: size[0] > 2)
    (3, 3)
    """
    least, cap = read_size(1 if N is None else N, 2 if Z is None else Z), read_integer(max_types, "max_types")
    if N is not None and Z is not None:
        return st.just(least)
    choices = []
    for symbols in range(2, _MAX_SYMBOLS + 1) if Z is None else least[1:]:
        fitting = [n for n in (range(1, cap) if N is None else least[:1]) if count_types(n, symbols, cap=cap) <= cap]
        choices += [st.tuples(st.sampled_from(fitting), st.just(symbols))] if fitting else []
    if not choices:
        raise InputError(f"max_types = {cap} is fewer than N = {least[0]}, Z = {least[1]} has")
    return st.one_of(choices)


def distributions(size: int) -> st.SearchStrategy[tuple[Fraction, ...]]:
    """Distributions on ``size`` points, such as priors: uniform, lopsided, or with zeros.

    >>> from hypothesis import find
    >>> sum(find(distributions(3), lambda prior: 0 in prior))
    Fraction(1, 1)
    """
    masses = st.lists(st.sampled_from([1, 0, 2, 3, 5, 10, 1000]), min_size=size, max_size=size).filter(any)
    return masses.map(lambda drawn: tuple(Fraction(mass, sum(drawn)) for mass in drawn))


def losses(mechanism: Mechanism) -> st.SearchStrategy[list[list[Fraction]]]:
    """Loss tables in [0, 1] for ``mechanism.generalization``, among them the one that it overfits most.

    >>> from hypothesis import find
    >>> from symbounds.mechanisms import release_type
    >>> len(find(losses(release_type(N=2, Z=2)), lambda loss: True))
    3
    """
    overfitted = []
    for column in zip(*mechanism.matrix, strict=True):
        counts = mechanism.types[column.index(max(column))]
        overfitted.append([Fraction(count < max(counts)) for count in counts])
    row = st.lists(st.sampled_from([Fraction(n, 4) for n in range(5)]), min_size=mechanism.Z, max_size=mechanism.Z)
    count = len(overfitted)
    return st.just(overfitted) | st.lists(row, min_size=1, max_size=_MAX_OUTPUTS).map(lambda r: (r * count)[:count])


def private_mechanisms(
    *, N: object = None, Z: object = None, eps: object = None, max_types: int = DEFAULT_MAX_TYPES
) -> st.SearchStrategy[Mechanism]:
    """ε-DP mechanisms: the standard ones, extreme ones, and their compositions and post-processings.

    An extreme one changes each output's chance between neighbours by the full e^ε or not at all, but for one output
    that takes the rest. Without ``eps``, that ranges from 1e-6 to 14.

    >>> from hypothesis import find
    >>> find(private_mechanisms(N=2, Z=2, eps="log(3)"), lambda m: m.exp_leakage() >= 2).exp_eps()
    Fraction(3, 1)
    """
    decays = _DECAYS if eps is None else st.just(decay(read_setting("eps", eps)))
    return _private(sizes(N=N, Z=Z, max_types=max_types), decays)


def mechanisms(
    *, N: object = None, Z: object = None, max_types: int = DEFAULT_MAX_TYPES
) -> st.SearchStrategy[Mechanism]:
    """Any mechanisms: private ones, ones with impossible outputs, and the one that releases the type.

    >>> from hypothesis import find
    >>> find(mechanisms(N=1, Z=2), lambda m: m.exp_leakage() == 2).exp_eps()
    inf
    """
    size = sizes(N=N, Z=Z, max_types=max_types)
    return st.one_of(
        size.flatmap(lambda drawn: _arbitrary(types(N=drawn[0], Z=drawn[1]))),
        size.map(lambda drawn: standard.release_type(N=drawn[0], Z=drawn[1])),
        private_mechanisms(N=N, Z=Z, max_types=max_types),
    )


@st.composite
def _arbitrary(draw: st.DrawFn, datasets: Sequence[Dataset]) -> Mechanism:
    rows = draw(st.lists(distributions(draw(st.integers(1, _MAX_OUTPUTS))), min_size=1, max_size=2 * _MAX_OUTPUTS))
    return Mechanism({dataset: rows[place % len(rows)] for place, dataset in enumerate(datasets)})


@st.composite
def _private(draw: st.DrawFn, size: st.SearchStrategy[Dataset], decays: st.SearchStrategy[fmpq]) -> Mechanism:
    (N, Z), q = draw(size), draw(decays)
    datasets = types(N=N, Z=Z)
    kind = draw(st.sampled_from(["standard", "extreme", "extreme", "processed", "composed"]))
    if kind == "extreme":
        return draw(_extreme(datasets, q))
    if kind == "composed":
        first = (1 + q) / 2
        return draw(_extreme(datasets, first)).compose(draw(_extreme(datasets, q / first)))
    mechanism = draw(st.sampled_from(_STANDARD))(N=N, Z=Z, eps=apply("log", 1 / q))
    if kind == "standard":
        return mechanism
    rows, count = draw(st.lists(distributions(3), min_size=2, max_size=_MAX_OUTPUTS)), len(mechanism.outputs)
    return mechanism.post_process((rows * count)[:count])


def _extreme(datasets: Sequence[Dataset], q: fmpq) -> st.SearchStrategy[Mechanism]:
    peak = st.tuples(st.sampled_from(datasets), st.integers(0, 2))
    column = st.tuples(st.integers(1, 4), st.lists(peak, min_size=1, max_size=2), st.booleans())
    return st.lists(column, min_size=1, max_size=_MAX_OUTPUTS).map(partial(_completed, datasets, q))


def _completed(
    datasets: Sequence[Dataset], q: fmpq, columns: Sequence[tuple[int, list[tuple[Dataset, int]], bool]]
) -> Mechanism:
    """Columns that fall or rise by q a step from some peaks, and the least rest that evens the rows out privately."""
    rows = [
        [
            weight * q ** (min(depth + distance(dataset, peak) for peak, depth in peaks) * (-1 if rises else 1))
            for weight, peaks, rises in columns
        ]
        for dataset in datasets
    ]
    sums = [sum(row, fmpq(0)) for row in rows]
    around = [[sums[place] for place in clique] for clique in cliques(datasets)]
    total = sums[0] if q == 1 else max(max(near) - q * min(near) for near in around) / (1 - q)
    return Mechanism({s: [*row, total - used] for s, row, used in zip(datasets, rows, sums, strict=True)}, rescale=True)
