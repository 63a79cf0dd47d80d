"""Decimal text for exact numbers of any size, rounded in a stated direction."""

from __future__ import annotations

from typing import Literal, TypeAlias

from flint import arb, fmpq, fmpz

from symbounds.kernel.balls import Value, working_precision

Rounding: TypeAlias = Literal["nearest", "down", "up"]


def decimal_text(value: Value, digits: int, rounding: Rounding) -> str:
    """A rational, or a ball of no width, to so many significant digits.

    >>> decimal_text(fmpq(2, 3), 3, "down"), decimal_text(fmpq(-1, 3 * 10**9), 3, "down")
    ('0.666', '-3.34e-10')
    """
    if value == 0:
        return "0"
    magnitude = abs(value) if isinstance(value, fmpq) else value.man_exp()[1]
    exponent_bits = 32 if isinstance(magnitude, fmpq) else magnitude.bit_length()
    with working_precision(64 + exponent_bits):
        exponent = _floor((abs(arb(value)).log() / arb(10).log()).lower())
    with working_precision(64 + 4 * digits + exponent_bits):
        while len(str(abs(figures := _round(value, digits - 1 - exponent, rounding)))) > digits:
            exponent += 1
    text = str(abs(figures))
    return ("-" if figures < 0 else "") + _place_point(text, exponent + len(text) - digits)


def without_trailing_zeros(text: str) -> str:
    """
    >>> without_trailing_zeros("1.500e+20"), without_trailing_zeros("100.0")
    ('1.5e+20', '100')
    """
    figures, mark, exponent = text.partition("e")
    return (figures.rstrip("0").rstrip(".") if "." in figures else figures) + mark + exponent


def _floor(point: arb) -> int:
    mantissa, exponent = map(int, point.man_exp())
    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent


def _round(value: Value, shift: int, rounding: Rounding) -> fmpz:
    """The integer that value * 10^shift rounds to."""
    if isinstance(value, fmpq):
        exact = value * fmpq(10) ** shift
        return {"down": exact.floor(), "up": exact.ceil(), "nearest": (exact + fmpq(1, 2)).floor()}[rounding]
    scaled = value * arb(10) ** shift if shift >= 0 else value / arb(10) ** -shift
    if rounding == "up":
        return fmpz(-_floor((-scaled).lower()))
    return fmpz(_floor(scaled.lower() if rounding == "down" else (scaled + 0.5).mid()))


def _place_point(figures: str, exponent: int) -> str:
    if not -5 <= exponent < len(figures):
        return f"{figures[0]}.{figures[1:]}".rstrip(".") + f"e{'-' if exponent < 0 else '+'}{fmpz(abs(exponent))}"
    if exponent < 0:
        return "0." + "0" * (-exponent - 1) + figures
    return f"{figures[: exponent + 1]}.{figures[exponent + 1 :]}".rstrip(".")
