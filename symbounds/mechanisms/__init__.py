"""Finite mechanisms: their exact privacy and leakage, the paper's covers, and the true worst case.

Hypothesis strategies for them are in ``symbounds.mechanisms.strategies``.

>>> from symbounds import mechanisms
>>> mechanisms.truncated_geometric(N=2, eps="log(2)").eps(digits=4)
Number(0.6931)
"""

from symbounds.mechanisms.auditing import Audit, Slack, audit
from symbounds.mechanisms.covers import Cover, cover
from symbounds.mechanisms.datasets import distance, type_probability, types
from symbounds.mechanisms.extremal.worst_case import WorstCase, worst_case
from symbounds.mechanisms.generalization import Generalization
from symbounds.mechanisms.mechanism import Mechanism
from symbounds.mechanisms.spreadsheets import read_mechanism, write_mechanism
from symbounds.mechanisms.standard import (
    exponential_mechanism,
    noisy_argmax,
    randomised_response,
    release_type,
    truncated_geometric,
)

__all__ = [
    "Audit",
    "Cover",
    "Generalization",
    "Mechanism",
    "Slack",
    "WorstCase",
    "audit",
    "cover",
    "distance",
    "exponential_mechanism",
    "noisy_argmax",
    "randomised_response",
    "read_mechanism",
    "release_type",
    "truncated_geometric",
    "type_probability",
    "types",
    "worst_case",
    "write_mechanism",
]
