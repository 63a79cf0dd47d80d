"""Simple numbers: listed in order, found near a given one, or recognised in a closed form."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import count, product

from flint import arb, fmpq, fmpz, fmpz_mat

from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import ONE, PI, E, Term, apply, number, variable
from symbounds.sampling.roots import roots

MAX_WITNESS_DIGITS = 4000
MAX_WITNESS_BITS = MAX_WITNESS_DIGITS * 332 // 100
_TEN = fmpq(10)


def rational(value: float) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def approximate(term: Term, assignment: Mapping[Term, Term], bits: int) -> tuple[fmpq, bool] | None:
    """A rational of a size fit for a witness at or near a term's value, and whether it is the value itself."""
    try:
        value = evaluate(term, assignment, bits)
    except SymboundsError:
        return None
    if isinstance(value, fmpq):
        return (value, True) if value.height_bits() <= MAX_WITNESS_BITS else None
    limit = arb(2) ** (MAX_WITNESS_BITS - bits)
    return (value.mid().fmpq(), False) if 1 / limit < abs(value) < limit else None


def complexity(value: fmpq) -> float:
    """Roughly the digits that a reader must take in. Trailing zeros count for little, but small integers go by size."""
    figures = _figures(abs(value.p), 4) if value.q == 1 else _figures(abs(value.p), 2) + 1.01 * _figures(value.q, 2)
    return figures + (0.2 if value < 0 else 0)


def _figures(whole: fmpz, plain: int) -> float:
    if whole < 10**plain:
        return math.log10(int(whole)) if whole else -0.1
    text = str(whole)
    significant = text.rstrip("0")
    if len(significant) == len(text):
        return math.log10(int(whole))
    return plain + math.log10(int(fmpz(significant))) * 0.9 + math.log10(len(text) - plain)


@cache
def simple_numbers(integers: bool) -> Sequence[fmpq]:
    """Small rationals, or small integers, the simplest first."""
    if integers:
        return [fmpq(0), *(fmpq(sign * whole) for whole in range(1, 1025) for sign in (1, -1))]
    pairs = [(p, q) for q in range(1, 21) for p in range(1, 100 // q + 1) if math.gcd(p, q) == 1 and p <= 32]
    return [fmpq(0), *sorted((fmpq(sign * p, q) for p, q in pairs for sign in (1, -1)), key=complexity)]


def simple_points(axes: Sequence[Sequence[fmpq]]) -> Iterator[tuple[fmpq, ...]]:
    """Every choice of one value from each axis, those from early in the axes first."""
    if not axes:
        yield ()
    for rank in range(max(map(len, axes), default=0)):
        for place, axis in reversed(list(enumerate(axes))):
            before, after = [other[:rank] for other in axes[:place]], [other[: rank + 1] for other in axes[place + 1 :]]
            yield from product(*before, axis[rank : rank + 1], *after)


def exponent_of(value: fmpq) -> int:
    """Within one of the decimal exponent."""
    return int((value.p.bit_length() - value.q.bit_length()) * math.log10(2))


def roundings(value: fmpq, digits: int) -> tuple[fmpq, fmpq]:
    """The value to about so many digits: the nearer way first."""
    unit = _TEN ** (exponent_of(value) - digits + 1)
    down, up = (value / unit).floor() * unit, (value / unit).ceil() * unit
    return (down, up) if value - down <= up - value else (up, down)


def convergents(value: fmpq) -> Iterator[fmpq]:
    top, bottom, last_top, last_bottom = fmpz(1), fmpz(0), fmpz(0), fmpz(1)
    while True:
        whole = value.floor()
        top, bottom, last_top, last_bottom = whole * top + last_top, whole * bottom + last_bottom, top, bottom
        yield fmpq(top, bottom)
        if value == whole:
            return
        value = 1 / (value - whole)


def simpler_neighbours(value: fmpq) -> Iterator[fmpq]:
    """Numbers that may do in place of a value: its roundings, and numbers of a more ordinary size."""
    for digits in count(0):
        yield from roundings(value, digits if digits < 50 else 50 + 10 * (digits - 50))
        if digits > 150 or value in roundings(value, digits):
            break
    yield from (near for near, _ in zip(convergents(value), range(25), strict=False))
    size = exponent_of(value)
    for shift in {size, *(int(size / 2**halving) for halving in range(1, 12)), (size > 0) - (size < 0)} - {0}:
        yield value / _TEN**shift
        yield from roundings(value / _TEN**shift, 1)
    for whole in (value.floor(), value.ceil()):
        if value != whole and (closeness := exponent_of(value - whole)) < -1:
            yield from (whole + (value - whole) / _TEN ** int(closeness / 2**halving) for halving in range(1, 12))
    if value.q == 1 and 1 < abs(value) <= 10**5:
        yield from (value - int(int(value.p) / 2**halving) for halving in range(1, 14))


def plain_fraction(value: float, error: float, largest: int = 1000) -> fmpq | None:
    """A fraction with a small denominator, within an error of a value."""
    for limit in (1, 4, 12, 60, 250, 1000, 10_000) if math.isfinite(value) else ():
        near = Fraction(value).limit_denominator(min(limit, largest))
        if abs(near - value) <= error:
            return fmpq(near.numerator, near.denominator)
    return None


def _multiple(ratio: fmpq, constant: Term) -> Term:
    scaled = constant if ratio.p == 1 else -constant if ratio.p == -1 else number(fmpq(ratio.p)) * constant
    return scaled if ratio.q == 1 else scaled / number(fmpq(ratio.q))


_FORMS: list[tuple[Callable[[arb], arb], Callable[[fmpq], Term]]] = [
    (lambda x: x, number),
    (lambda x: x / arb.const_e(), lambda ratio: _multiple(ratio, E)),
    (lambda x: x * arb.const_e(), lambda ratio: number(ratio) / E),
    (lambda x: x / arb.pi(), lambda ratio: _multiple(ratio, PI)),
    (lambda x: x * abs(x), lambda ratio: _multiple(ratio / abs(ratio), apply("sqrt", abs(ratio)))),
    (lambda x: x.log(), lambda ratio: apply("exp", ratio)),
    (lambda x: x.exp(), lambda ratio: apply("log", ratio)),
    (lambda x: (2 * x).exp(), lambda ratio: apply("log", ratio) / 2),
    (lambda x: x * arb(2).log(), lambda ratio: number(ratio) / apply("log", 2)),
    (lambda x: x.log1p(), lambda ratio: apply("exp", ratio) - ONE),
    (lambda x: x * x * x, lambda ratio: _multiple(ratio / abs(ratio), number(abs(ratio)) ** fmpq(1, 3))),
]


def closed_form(value: fmpq) -> Term | None:
    """A short formula that agrees with a value to eleven digits or so."""
    with working_precision(128):
        for undo, form in _FORMS:
            near = float(undo(arb(value)))
            ratio = plain_fraction(near, 1e-11 * (1 + abs(near)), 3000) if abs(near) < 1e6 else None
            if ratio is not None and (ratio != 0 or form is number):
                return form(ratio)
    return _quadratic_root(value)


def _quadratic_root(value: fmpq) -> Term | None:
    if not fmpq(1, 1000) < abs(value) < 1000:
        return None
    rows = [[int(place == power) for place in range(3)] + [int((10**13 * value**power).floor())] for power in range(3)]
    c, b, a, _ = map(int, fmpz_mat(rows).lll().tolist()[0])
    x = variable("x")
    for root in roots(x * x * a + x * b + c, x) if max(abs(a), abs(b), abs(c)) < 300 else ():
        if (near := approximate(root, {}, 64)) and abs(near[0] - value) < fmpq(1, 10**8):
            return root
    return None
