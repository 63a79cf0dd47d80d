"""A second opinion on terms, in fractions and mpmath, that shares no arithmetic with the kernel."""

import math
import operator
from fractions import Fraction
from functools import cache

import mpmath

mp = mpmath.mp.clone()
mp.prec = 600
NEAR_ZERO, LARGE = mp.mpf(10) ** -100, mp.mpf(10) ** 50
COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


class NoValue(Exception):
    """The term is undefined at the point."""


class Unsure(Exception):
    """A tie between inexact numbers, or a number too large to trust."""


def fraction(rational):
    return Fraction(int(rational.numerator), int(rational.denominator))


def real(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def alike(*values):
    return values if all(isinstance(x, Fraction) for x in values) else tuple(map(real, values))


def sign(x):
    if not isinstance(x, Fraction) and abs(x) < NEAR_ZERO:
        raise Unsure
    return (x > 0) - (x < 0)


def gap(a, b):
    return operator.sub(*alike(a, b))


def positive(x):
    if sign(x) <= 0:
        raise NoValue
    return real(x)


def within_one(x):
    if sign(abs(x) - 1) > 0:
        raise NoValue
    return real(x)


def moderate(x, most=1000):
    if abs(x) > most:
        raise Unsure
    return x


def divide(a, b):
    if sign(b) == 0:
        raise NoValue
    return operator.truediv(*alike(a, b))


def floor(x):
    if isinstance(x, Fraction):
        return Fraction(math.floor(x))
    sign(x - mp.nint(x))
    return Fraction(int(mp.floor(x)))


def power(base, exponent):
    moderate(exponent)
    if sign(base) == 0:
        return divide(Fraction(1), base) if sign(exponent) < 0 else Fraction(sign(exponent) == 0)
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return base ** int(exponent)
    if sign(base) < 0:
        floor(exponent)
    return positive(base) ** real(exponent)


def factorial(x):
    shifted = positive(moderate(x) + 1)
    return Fraction(math.factorial(int(x))) if isinstance(x, Fraction) and x.denominator == 1 else mp.gamma(shifted)


def binomial(n, k):
    return divide(factorial(n), math.prod(alike(factorial(k), factorial(gap(n, k)))))


FUNCTIONS = {
    "e": lambda: +mp.e,
    "pi": lambda: +mp.pi,
    "add": lambda *xs: sum(alike(*xs)),
    "mul": lambda *xs: math.prod(alike(*xs)),
    "neg": operator.neg,
    "div": divide,
    "pow": power,
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "abs": abs,
    "min": lambda a, b: min(alike(a, b)),
    "max": lambda a, b: max(alike(a, b)),
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "factorial": factorial,
    "binomial": binomial,
    "log": lambda x: mp.log(positive(x)),
    "sin": lambda x: mp.sin(real(moderate(x, 10**50))),
    "cos": lambda x: mp.cos(real(moderate(x, 10**50))),
    "tan": lambda x: divide(FUNCTIONS["sin"](x), FUNCTIONS["cos"](x)),
    "asin": lambda x: mp.asin(within_one(x)),
    "acos": lambda x: mp.acos(within_one(x)),
    "atan": lambda x: mp.atan(real(x)),
    "loggamma": lambda x: mp.loggamma(positive(x)),
    "polygamma": lambda n, x: mp.psi(int(n), positive(x)),
    **{
        name: lambda x, name=name: getattr(mp, name)(real(moderate(x, 10**50)))
        for name in ("exp", "sinh", "cosh", "tanh", "erf", "erfc")
    },
}


FOLDS = {
    "sum": lambda values: sum(values, 0 if values else Fraction(0)),
    "prod": lambda values: math.prod(values, start=1 if values else Fraction(1)),
    "greatest": max,
    "least": min,
}


def whole(x):
    if not isinstance(x, Fraction):
        raise Unsure
    assert x.denominator == 1, "an index is not an integer"
    return x


@cache
def nesting(term):
    """How deeply binders nest in a term. This is what tells which index a binder binds."""
    return max([0, *map(nesting, term.args), 0 if term.body is None else nesting(term.body) + 1])


def value(term, point, wide=False):
    """The value at a point; a bool for a relation. ``wide`` lets parts grow large, and cancel badly.

    A point gives a fraction for a variable, and a function of the indices for a table. A binder's body is evaluated
    as it is stored, with its index added to the point: nothing is ever substituted.
    """
    known = dict(point)

    def body_at(binder, index):
        bound = {x: index for x in binder.body.variables if x.name == f"\0{nesting(binder.body)}"}
        return value(binder.body, point | bound, wide)

    def over_range(binder, low, high):
        values = [body_at(binder, Fraction(index)) for index in range(int(low), int(low + moderate(high - low)) + 1)]
        if not values and binder.op in ("greatest", "least"):
            raise NoValue
        return FOLDS[binder.op](alike(*values))

    def find(part):
        if part not in known:
            known[part] = work_out(part)
        return known[part]

    def work_out(part):
        if part.op == "num":
            return fraction(part.value)
        if part.op == "if":
            return find(part.args[1] if find(part.args[0]) else part.args[2])
        if part.op == "formula":
            return lambda first, *others: body_at(part, first)(*others) if others else body_at(part, first)
        args = [find(arg) for arg in part.args]
        if part.op == "at":
            return args[0](*map(whole, args[1:]))
        if part.op in FOLDS:
            return over_range(part, *map(whole, args))
        if part.op in COMPARE:
            return COMPARE[part.op](sign(gap(*args)), 0)
        result = FUNCTIONS[part.op](*args)
        if not wide and abs(real(result)) > LARGE:
            raise Unsure
        return result

    return find(term)


def outcome(term, point):
    """The value, or None if there is none."""
    try:
        return value(term, point)
    except NoValue:
        return None


def is_true(relation, point):
    """Whether a relation is defined and true."""
    try:
        return value(relation, point)
    except NoValue:
        return False


def close(a, b, digits=40):
    return abs(real(a) - real(b)) <= mp.mpf(10) ** -digits * (1 + abs(real(a)))


def contains(interval, x):
    """Whether an interval holds a value. An inexact one may be out by its last few bits."""
    for (infinite, end, is_open), direction in ((interval.low, 1), (interval.high, -1)):
        inside = direction * gap(x, fraction(end))
        if isinstance(x, Fraction):
            outside = inside < 0 or (inside == 0 and is_open)
        else:
            outside = inside < -NEAR_ZERO * (1 + abs(x))
        if outside and not infinite:
            return False
    return True
