"""The range of a function over a stretch of its variable, together with the range of its slope.

Ranges are pairs of ends, as one wide ball would lose most of what is known. Each end is a narrow ball around it.
"""

from __future__ import annotations

from typing import TypeAlias

from flint import arb

from symbounds.kernel.balls import erfc as ball_erfc
from symbounds.kernel.calculus import derivative, smoothed
from symbounds.kernel.contexts import Context
from symbounds.kernel.domains import conditions
from symbounds.kernel.errors import ProofError, UndecidedError
from symbounds.kernel.terms import apply, subterms, variable

Span: TypeAlias = tuple[arb, arb]
Jet: TypeAlias = tuple[arb, arb, arb, arb]  # least value, greatest value, least slope, greatest slope

ZERO, ONE = arb(0), arb(1)
_FAR = arb(2) ** 4096  # ends beyond this, or within its reciprocal, are too long as rationals


def times(a: arb, b: arb, c: arb, d: arb) -> Span:
    """The product of [a, b] and [c, d]."""
    if a >= ZERO:
        if c >= ZERO:
            return a * c, b * d
        if d <= ZERO:
            return b * c, a * d
    corners = a * c, a * d, b * c, b * d
    return _least(*corners), -_least(*(-corner for corner in corners))


def _least(a: arb, b: arb, c: arb, d: arb) -> arb:
    return a.min(b).min(c.min(d))


def _require_positive(end: arb) -> None:
    if not end > ZERO:
        raise UndecidedError("the stretch may leave the domain")


def add(u: Jet, v: Jet) -> Jet:
    return u[0] + v[0], u[1] + v[1], u[2] + v[2], u[3] + v[3]


def shift(u: Jet, constant: arb) -> Jet:
    return u[0] + constant, u[1] + constant, u[2], u[3]


def neg(u: Jet) -> Jet:
    return -u[1], -u[0], -u[3], -u[2]


def mul(u: Jet, v: Jet) -> Jet:
    first, second = times(u[0], u[1], v[2], v[3]), times(v[0], v[1], u[2], u[3])
    return *times(u[0], u[1], v[0], v[1]), first[0] + second[0], first[1] + second[1]


def scale(u: Jet, constant: arb) -> Jet:
    if constant >= ZERO:
        return u[0] * constant, u[1] * constant, u[2] * constant, u[3] * constant
    if constant <= ZERO:
        return u[1] * constant, u[0] * constant, u[3] * constant, u[2] * constant
    return mul(u, (constant, constant, ZERO, ZERO))


def reciprocal(u: Jet) -> Jet:
    if u[1] < ZERO:
        return neg(reciprocal(neg(u)))
    _require_positive(u[0])
    low, high = ONE / u[1], ONE / u[0]
    return low, high, *times(low * low, high * high, -u[3], -u[2])


def exp(u: Jet) -> Jet:
    low, high = u[0].exp(), u[1].exp()
    return low, high, *times(low, high, u[2], u[3])


def log(u: Jet) -> Jet:
    _require_positive(u[0])
    return u[0].log(), u[1].log(), *times(ONE / u[1], ONE / u[0], u[2], u[3])


def power(u: Jet, exponent: int) -> Jet:
    """A power with a positive whole exponent, of a base of any sign."""
    if exponent == 1:
        return u
    below = _power_span(u[0], u[1], exponent - 1)
    return *_power_span(u[0], u[1], exponent), *times(exponent * below[0], exponent * below[1], u[2], u[3])


def _power_span(low: arb, high: arb, exponent: int) -> Span:
    if exponent % 2 == 0:
        low, high = low.max(-high).lower().max(ZERO), high.max(-low)
    return low.lower() ** exponent, high.upper() ** exponent


def erfc(u: Jet) -> Jet:
    nearest, farthest = _power_span(u[0], u[1], 2)
    factor = 2 / arb.pi().sqrt()
    slopes = times(factor * (-farthest).exp(), factor * (-nearest).exp(), -u[3], -u[2])
    return ball_erfc(u[1]), ball_erfc(u[0]), *slopes


def loggamma(u: Jet) -> Jet:
    _require_positive(u[0])
    left, right, least_slope = u[0].lgamma(), u[1].lgamma(), u[0].digamma()
    # Convex: it lies above the tangent at the left end, and is greatest at an end.
    low = left + least_slope.min(ZERO) * (u[1] - u[0])
    return low, left.max(right), *times(least_slope, u[1].digamma(), u[2], u[3])


def log_binomial(u: Jet, k: arb) -> Jet:
    """log C(u, k) for a constant k >= 0: rising and concave, which two separate log-gammas would hide."""
    _require_positive(u[0] - k + 1)
    if not k >= ZERO:
        raise UndecidedError("the lower index may be negative")
    low, high = ((top + 1).lgamma() - (top - k + 1).lgamma() - (k + 1).lgamma() for top in u[:2])
    steepest, flattest = ((top + 1).digamma() - (top - k + 1).digamma() for top in u[:2])
    return low, high, *times(flattest, steepest, u[2], u[3])


def by_kernel(op: str, u: Jet) -> Jet:
    """Any smooth function of one variable, monotone or not, from the kernel's derivative, domain and intervals."""
    x = variable("x")
    try:
        function = smoothed(apply(op, x), x)
    except ProofError:
        raise UndecidedError(f"{op} is not smooth") from None
    if not (abs(u[0]) < _FAR and abs(u[1]) < _FAR):
        raise UndecidedError("the stretch is too far out")
    slope = derivative(function, x)
    start, stop = (u[0] - 1 / _FAR).lower(), (u[1] + 1 / _FAR).upper()
    stretch = Context(apply(">=", x, start.fmpq()), apply("<=", x, stop.fmpq()))
    if not all(stretch.shows(need) for part in subterms(function, slope) for need in conditions(part, stretch)):
        raise UndecidedError("the stretch may leave the domain")
    ends = [*stretch.box.bounds(function), *stretch.box.bounds(slope)]
    if any(infinity for infinity, _, _ in ends):
        raise UndecidedError(f"{op} may be unbounded on the stretch")
    low, high, least_slope, greatest_slope = (arb(value) for _, value, _ in ends)
    return low, high, *times(least_slope, greatest_slope, u[2], u[3])


def minimum(u: Jet, v: Jet) -> Jet:
    if u[1] <= v[0]:
        return u
    if v[1] <= u[0]:
        return v
    return u[0].min(v[0]), u[1].min(v[1]), u[2].min(v[2]), u[3].max(v[3])
