"""We compute with flint's rationals, and hand users Python's."""

from fractions import Fraction

from flint import fmpq


def as_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))
