"""Decimal literals, read exactly."""

from __future__ import annotations

import re

from flint import fmpq, fmpz

from symbounds.kernel.errors import LimitError

MAX_LITERAL_DIGITS = 100_000  # of a literal, and also its largest exponent

_DIGITS = r"[0-9]+(?:_[0-9]+)*"
DECIMAL = re.compile(
    rf"(?:{_DIGITS}(?:\.{_DIGITS}|\.(?=[eE][-+]?[0-9]| *[-+*/)<>]))?|\.{_DIGITS})(?:[eE][-+−]?[0-9]+)?"
)


def decimal_value(literal: str) -> fmpq:
    """The value of text that matches ``DECIMAL``.

    >>> decimal_value("1_250e-4")
    1/8
    """
    mantissa, _, exponent = literal.lower().replace("_", "").replace("−", "-").partition("e")
    whole, _, fraction = mantissa.partition(".")
    if len(whole + fraction) > MAX_LITERAL_DIGITS:
        raise LimitError(f"a number may have {MAX_LITERAL_DIGITS} digits, at most")
    power = fmpz(exponent.removeprefix("+") or 0)
    if abs(power) > MAX_LITERAL_DIGITS:
        raise LimitError(f"a number's exponent must lie between -{MAX_LITERAL_DIGITS} and {MAX_LITERAL_DIGITS}")
    return fmpq(fmpz(whole + fraction)) * fmpq(10) ** (int(power) - len(fraction))
