"""Numerical checks of a simplified form against the original, in ball arithmetic, before it is printed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import arb

from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import InputError, LimitError, ProofError, UndecidedError
from symbounds.kernel.points import holds
from symbounds.kernel.terms import Term, apply, number, subterms
from symbounds.numerics.compiled import Formula, Point, size_in_bits
from symbounds.numerics.values import describe
from symbounds.sampling.points import sample_domain
from symbounds.simplify.limits import Approach
from symbounds.simplify.series import Order

_POINTS = 8
_BITS = 256
_LARGEST_SAMPLE = 64  # asymptotics set in only well beyond the other variables, so these are kept moderate
MAX_LIMIT_BITS = 4000  # of the fixed values, when a limit is checked


def sample_points(conditions: Sequence[Term], variables: Iterable[Term]) -> list[Point]:
    """A few exact points of the domain, of moderate size if there are such."""
    names = sorted({*variables, *(name for c in conditions for name in c.variables)}, key=lambda name: name.name)
    moderate = [apply(op, name, sign * _LARGEST_SAMPLE) for name in names for op, sign in (("<=", 1), (">=", -1))]
    samples = sample_domain([*conditions, *moderate], names, 4 * _POINTS) or sample_domain(conditions, names, _POINTS)
    points: list[Point] = []
    for sample in samples if names else [()]:
        rounded = [Fraction(value).limit_denominator(_LARGEST_SAMPLE) for value in sample]
        for values in (rounded, map(Fraction, sample)):
            point = dict(zip(names, map(number, values), strict=True))
            if _inside(conditions, point):
                points.append(point)
                break
    return sorted(points, key=lambda point: size_in_bits(point) > 16 * len(names))[:_POINTS]


def _inside(conditions: Iterable[Term], point: Point) -> bool:
    with suppress(InputError, UndecidedError):
        return all(holds(condition, point) for condition in conditions)
    return False


def check_equal(original: Formula, simplified: Formula, points: Iterable[Point]) -> None:
    """Raise unless the two agree at each point where the original can be evaluated, and there is such a point."""
    checked = False
    for point in points:
        with working_precision(_BITS + 2 * size_in_bits(point)), suppress(InputError, UndecidedError):
            if not arb(original.enclose(point)).overlaps(arb(simplified.enclose(point))):
                raise ProofError(f"the simplified form is not printed: it differs at {describe(point)}")
            checked = True
    if not checked:
        raise InputError("the formula has no value that could be checked at these parameters")


def check_remainder(
    original: Formula, kept: Formula, bound: Formula, order: Order, approach: Approach, points: Sequence[Point]
) -> None:
    """Raise if (original - kept)/bound grows between a point near the limit and one far nearer."""
    checked = False
    for point in points[:3]:
        literals = sum(part.value.height_bits() for part in subterms(original.term))
        near = 40 + size_in_bits(point) + int(literals)
        if near > MAX_LIMIT_BITS:
            raise LimitError(f"to take a limit, the fixed values may have {MAX_LIMIT_BITS} bits in all, at most")
        bits = _BITS + 4 * near * (4 + min(abs(int(order.power)), 12))
        with working_precision(bits), suppress(InputError, UndecidedError):
            before = max(ratio.abs_upper() for ratio in _ratios(original, kept, bound, approach, point, near))
            after = max(ratio.abs_lower() for ratio in _ratios(original, kept, bound, approach, point, 4 * near))
            if after > 2 * before:  # even one logarithm too few makes it four times as large
                raise ProofError(f"the leading terms are not printed: they fail a check at {describe(point)}")
            checked = True
    if not checked:
        raise InputError("the formula has no value near this limit that could be checked")


def _ratios(
    original: Formula, kept: Formula, bound: Formula, approach: Approach, point: Point, bits: int
) -> Iterator[arb]:
    """At several places, since what a ceiling adds may be small at any one."""
    for offset in (0, 1, 7, 2**bits // 3):
        place = {**point, approach.variable: approach.position(number(2**bits + offset))}
        yield (arb(original.enclose(place)) - arb(kept.enclose(place))) / arb(bound.enclose(place))
