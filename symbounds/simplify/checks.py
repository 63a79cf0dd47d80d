"""Numerical checks of a simplified form against the original, in ball arithmetic, before it is printed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from symbounds.kernel.balls import working_precision
from symbounds.kernel.errors import InputError, LimitError, ProofError, UndecidedError
from symbounds.kernel.terms import Term, apply, number, rewrite, substitute, subterms
from symbounds.numerics.compiled import Formula, Point, size_in_bits
from symbounds.numerics.values import describe
from symbounds.sampling.deciding import all_hold
from symbounds.sampling.points import sample_domain
from symbounds.simplify.forms import requirements
from symbounds.simplify.germs import Approach

_POINTS = 8
_BITS = 256
_LARGEST_SAMPLE = 64  # asymptotics set in only well beyond the other variables, so these are kept moderate
_MOST_BITS = 1 << 14
_MODEST = [([256, 257], [2048, 2049]), ([20, 21], [60, 61]), ([5, 6], [8, 9]), ([2], [3])]
MAX_LIMIT_BITS = 4000  # of the fixed values, when a limit is checked


def sample_points(conditions: Sequence[Term], variables: Iterable[Term], count: int = _POINTS) -> list[Point]:
    """A few exact points of the domain, of moderate size if there are such."""
    names = sorted({*variables, *(name for c in conditions for name in c.variables)}, key=lambda name: name.name)
    moderate = [apply(op, name, sign * _LARGEST_SAMPLE) for name in names for op, sign in (("<=", 1), (">=", -1))]
    samples = sample_domain([*conditions, *moderate], names, 4 * count) or sample_domain(conditions, names, count)
    points: list[Point] = []
    for sample in samples if names else [()]:
        rounded = [Fraction(value).limit_denominator(_LARGEST_SAMPLE) for value in sample]
        for values in (rounded, map(Fraction, sample)):
            point = dict(zip(names, map(number, values), strict=True))
            if all_hold(conditions, point):
                points.append(point)
                break
    return sorted(points, key=lambda point: size_in_bits(point) > 16 * len(names))[:count]


def points_of(term: Term, conditions: Sequence[Term], count: int = _POINTS) -> list[Point]:
    """Points that meet the conditions, among them some where the term has a value, however few those are."""
    usual = rewrite(term, lambda part: part.args[2] if part.op == "if" and part.args[0].op == "==" else part)
    needs = requirements(usual)
    defined = sample_points([*conditions, *needs], term.variables, count) if needs else []
    return defined + ([] if defined and usual is term else sample_points(conditions, term.variables, count))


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
    original: Formula,
    kept: Formula,
    order: Formula | None,
    following: Formula | None,
    approach: Approach,
    points: Sequence[Point],
) -> None:
    """Raise unless the remainder is seen to keep within its order, between a point near the limit and one far nearer.

    Towers of exponentials have values only at modest distances, so those are tried where the others fail.
    """
    checked = False
    for point in points[:3]:
        literals = sum(part.value.height_bits() for part in subterms(original.term))
        near = 40 + size_in_bits(point) + int(literals)
        if near > MAX_LIMIT_BITS:
            raise LimitError(f"to take a limit, the fixed values may have {MAX_LIMIT_BITS} bits in all, at most")
        remainder = _Remainder(original, kept, order, following, approach, point)
        for distances, bits in [(_far(near), _BITS + 64 * near), *((each, _MOST_BITS) for each in _MODEST)]:
            with working_precision(bits), suppress(InputError, UndecidedError):
                if remainder.is_small(*distances):
                    checked = True
                    break
                if distances not in _MODEST:
                    where = f" at {describe(point)}" if point else ""
                    raise ProofError(f"the leading terms are not printed: they fail a check{where}")
    if not checked:
        raise InputError("a limit was found but is not printed: no value near enough to check it could be computed")


def _far(bits: int) -> tuple[list[int], ...]:
    """At several places, since what a ceiling adds may be small at any one."""
    return tuple([2**n + offset for offset in (0, 1, 7, 2**n // 3)] for n in (bits, 4 * bits))


@dataclass(frozen=True)
class _Remainder:
    original: Formula
    kept: Formula
    order: Formula | None
    following: Formula | None
    approach: Approach
    point: Point

    def is_small(self, near: Sequence[int], nearer: Sequence[int]) -> bool:
        before = max(self._ratio(x).abs_upper() for x in near)
        after = max(self._ratio(x).abs_lower() for x in nearer)
        if self.order is None:
            return bool(after == 0)
        expected = 0 if self.following is None else abs(arb(self.following.enclose(self.point)))
        return not (after > 2 * before and after > 2 * expected)  # one logarithm too few makes it four times as large

    def _ratio(self, x: int) -> arb:
        place = {**self.point, self.approach.variable: substitute(self.approach.position(number(x)), self.point)}
        kept = arb(self.kept.enclose(place))
        gap = arb(self.original.enclose(place)) - kept
        order = arb(1 if self.order is None else self.order.enclose(place))
        is_sharp = gap.rad() * 2**64 < abs(kept) or gap.rad() * 2**16 < abs(order) or gap.rad() * 2**_BITS < 1
        if not (is_sharp and (gap / order).is_finite()):
            raise UndecidedError("too many digits cancel")
        return gap / order
