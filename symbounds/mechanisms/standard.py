"""The standard mechanisms. Each is exactly ε-DP; it spends all of ε to 18 digits where e^ε is irrational."""

from __future__ import annotations

import math
from itertools import accumulate

from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly

from symbounds.bounds.domain import read_setting
from symbounds.kernel.errors import LimitError
from symbounds.mechanisms.datasets import MAX_MATRIX_BITS, Dataset, distance, read_size, require_entries, types
from symbounds.mechanisms.decay import decay
from symbounds.mechanisms.mechanism import Mechanism


def release_type(*, N: object, Z: object) -> Mechanism:
    """Release the type itself. No algorithm leaks more.

    >>> release_type(N=2, Z=3).exp_leakage(), release_type(N=2, Z=3).exp_eps()
    (Fraction(6, 1), inf)
    """
    datasets = types(N=N, Z=Z)
    require_entries(*read_size(N, Z), len(datasets))
    zero, one = fmpq(0), fmpq(1)
    return Mechanism({s: [one if w is s else zero for w in datasets] for s in datasets}, outputs=datasets)


def truncated_geometric(*, N: object, Z: object = 2, eps: object) -> Mechanism:
    """The count of the first symbol, with two-sided geometric noise, clamped to 0…N. At Z = 2 none leaks more.

    >>> print(*truncated_geometric(N=2, eps="log(2)")[0, 2])
    2/3 1/6 1/6
    """
    datasets, q = types(N=N, Z=Z), decay(read_setting("eps", eps))
    size = sum(datasets[0])
    _require_room(datasets, size + 1, q)
    noisy = _noisy_counts(size, q)
    return Mechanism({s: noisy[s[0]] for s in datasets})


def randomised_response(*, N: object, Z: object = 2, eps: object) -> Mechanism:
    """Each record reports its own symbol e^ε times as often as any other; the type of the reports is released.

    >>> print(*randomised_response(N=2, eps="log(3)")[0, 2])
    9/16 3/8 1/16
    """
    datasets, q = types(N=N, Z=Z), decay(read_setting("eps", eps))
    _require_room(datasets, len(datasets), q)
    symbols = fmpq_mpoly_ctx.get(("x", len(datasets[0]))).gens()
    anything = sum(symbols[1:], symbols[0]) * q
    reports = [anything + symbol * (1 - q) for symbol in symbols]
    rows = {}
    for s in datasets:
        factors = [report**count for report, count in zip(reports, s, strict=True) if count]
        # q > 0, so every type has a coefficient; they come in decreasing order.
        rows[s] = math.prod(factors[1:], start=factors[0]).coeffs()[::-1]
    return Mechanism(rows, outputs=datasets, rescale=True)


def exponential_mechanism(*, N: object, Z: object, eps: object) -> Mechanism:
    """Release a type, with chance proportional to exp(−ε d/2) at distance d from the true one.

    >>> print(*exponential_mechanism(N=2, Z=2, eps="log(4)")[0, 2])
    4/7 2/7 1/7
    """
    datasets, q = types(N=N, Z=Z), decay(read_setting("eps", eps) / 2)
    _require_room(datasets, len(datasets), q)
    powers = [q**d for d in range(sum(datasets[0]) + 1)]
    return Mechanism({s: [powers[distance(s, w)] for w in datasets] for s in datasets}, outputs=datasets, rescale=True)


def noisy_argmax(*, N: object, Z: object, eps: object) -> Mechanism:
    """The commonest symbol, after each count has had ε/2 of truncated geometric noise. Ties are broken at random.

    >>> print(*noisy_argmax(N=1, Z=2, eps="log(4)")[1, 0])
    2/3 1/3
    """
    datasets, q = types(N=N, Z=Z), decay(read_setting("eps", eps) / 2)
    size, symbols = sum(datasets[0]), len(datasets[0])
    _require_room(datasets, (size + 1) * symbols, q**symbols)
    noisy = _noisy_counts(size, q)
    # Give each symbol a uniform u to break ties. It stays under a rival's (level, u) with a chance linear in u.
    under = [
        [fmpq_poly([below, at]) for below, at in zip(accumulate(row, initial=fmpq(0)), row, strict=False)]
        for row in noisy
    ]
    wins: dict[Dataset, dict[int, fmpq]] = {}
    for counts in {tuple(sorted(s)) for s in datasets}:
        wins[counts] = dict.fromkeys(counts, fmpq(0))
        for level in range(size + 1):
            everyone = math.prod((under[count][level] for count in counts), start=fmpq_poly([1]))
            for count in wins[counts]:
                if noisy[count][level]:
                    wins[counts][count] += noisy[count][level] * (everyone // under[count][level]).integral()(1)
    return Mechanism({s: [wins[tuple(sorted(s))][count] for count in s] for s in datasets})


def _noisy_counts(N: int, q: fmpq) -> list[list[fmpq]]:
    """The chance of each noisy count, for each true count."""
    ends = [q**d / (1 + q) for d in range(N + 1)]
    inner = [(1 - q) * chance for chance in ends]
    return [[(inner if 0 < w < N else ends)[abs(w - count)] for w in range(N + 1)] for count in range(N + 1)]


def _require_room(datasets: tuple[Dataset, ...], columns: int, q: fmpq) -> None:
    N, Z = sum(datasets[0]), len(datasets[0])
    require_entries(N, Z, columns)
    if len(datasets) * columns * N * q.height_bits() > MAX_MATRIX_BITS:
        raise LimitError(
            f"at N = {N}, Z = {Z} the exact probabilities pass the limit of {MAX_MATRIX_BITS:,} bits in all; "
            "an eps such as log(11/10) keeps them short"
        )
