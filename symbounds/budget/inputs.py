"""The parameters of budget jobs: read exactly, and held to their ranges."""

from collections.abc import Collection

from flint import arb, ctx, fmpq

from symbounds.kernel.balls import Value
from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import ONE, ZERO, Term, number
from symbounds.support.messages import quoted, unknown_name
from symbounds.syntax.read.numbers import less, read_integer, read_number

MAX_EXPONENT = 1000
MAX_NINES = 100
MAX_MODERATE_EPS = 10**6
_SMALLEST, _LARGEST = number(fmpq(1, 10**MAX_EXPONENT)), number(10**MAX_EXPONENT)
_NEARLY_ONE = number(1 - fmpq(1, 10**MAX_NINES))


def read_amount(given: object, name: str) -> Term:
    """A number that is not negative. Zero, however it is spelled, is ``ZERO``."""
    term = read_number(given, name)
    if less(term, ZERO):
        raise InputError(f"{name} = {quoted(given)} is not allowed: it can't be negative")
    if not less(ZERO, term):
        return ZERO
    if less(term, _SMALLEST) or less(_LARGEST, term):
        limits = f"1e-{MAX_EXPONENT} to 1e{MAX_EXPONENT}"
        raise LimitError(f"{name} = {quoted(given)} is past the limit: it must be 0, or from {limits}")
    return term


def read_moderate_eps(given: object, job: str) -> Term:
    """An ε for the jobs whose cost grows with it."""
    eps = read_amount(given, "eps")
    if less(number(MAX_MODERATE_EPS), eps):
        raise LimitError(f"eps = {quoted(given)} is past the limit of {MAX_MODERATE_EPS:,} for {job}")
    return eps


def read_probability(given: object, name: str) -> Term:
    """A number from 0 to 1. The ends, however they are spelled, are ``ZERO`` and ``ONE``."""
    term = read_number(given, name)
    if less(term, ZERO) or less(ONE, term):
        raise InputError(f"{name} = {quoted(given)} is not allowed: it must be a probability, from 0 to 1")
    if not less(term, ONE):
        return ONE
    if less(_NEARLY_ONE, term):
        raise LimitError(f"{name} is past the limit: it must be at least 1e-{MAX_NINES} away from 1")
    return term if less(ZERO, term) else ZERO


def read_delta(given: object, name: str = "delta") -> Term:
    delta = read_probability(given, name)
    if delta is ONE:
        raise InputError(f"{name} = 1 is not allowed: it guarantees nothing, so it must be below 1")
    return delta


def read_count(given: object, name: str) -> int:
    count = read_integer(given, name)
    if count > 10**MAX_EXPONENT:
        raise LimitError(f"{name} is past the limit of 1e{MAX_EXPONENT}")
    if count < 1:
        raise InputError(f"{name} = {quoted(given)} is not allowed: it must be at least 1")
    return count


def read_influence(sensitivity: object, contributions: object) -> Term:
    """How far one person can move a statistic. At worst all of their contributions push the same way."""
    each, count = read_amount(sensitivity, "sensitivity"), read_count(contributions, "contributions")
    return each if count == 1 or each is ZERO else each * count


def read_choice(given: object, name: str, choices: Collection[str]) -> str:
    choice = str(given).strip().casefold()
    if choice not in choices:
        raise unknown_name(name, str(given), choices)
    return choice


def value(term: Term) -> Value:
    """A ground term at the working precision; exact where it is rational."""
    return term.value if term.op == "num" else evaluate(term, {}, ctx.prec)


def ball(term: Term) -> arb:
    return arb(value(term))
