"""Exact values and points, as one would type them."""

from symbounds.kernel.terms import Term
from symbounds.numerics.compiled import Point
from symbounds.numerics.number import Number
from symbounds.syntax.write.text import to_text


def value_text(value: Term) -> str:
    """A value as one would type it. It is exact, unless that takes more than a line."""
    if value.op != "num":
        return to_text(value)
    if value.value.height_bits() < 64 and value.value.q == 1:
        return str(value.value)
    rounded = Number.enclosing(value.value, 40)
    is_decimal = rounded.text("down") == rounded.text("up")
    if is_decimal and value.value.q == 1 and len(str(rounded)) > 20:
        short = Number.enclosing(value.value, 15)
        return str(short if short.text("down") == short.text("up") else rounded)
    return str(rounded) if is_decimal or value.value.height_bits() > 400 else str(value.value)


def describe(point: Point) -> str:
    return ", ".join(f"{name} = {value_text(value)}" for name, value in point.items())
