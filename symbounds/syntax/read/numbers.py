"""Exact numbers from whatever a user has: text, Python, NumPy, mpmath or SymPy numbers."""

from __future__ import annotations

import math
import re
from datetime import date
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

from flint import fmpq, fmpz

from symbounds.kernel.errors import InputError, LimitError, UndecidedError
from symbounds.kernel.points import evaluate, holds
from symbounds.kernel.terms import Term, apply, number, rewrite
from symbounds.support.messages import quoted
from symbounds.support.rationals import as_fraction
from symbounds.syntax.read.dates import DATE_ADVICE, is_date
from symbounds.syntax.read.decimals import DECIMAL, MAX_LITERAL_DIGITS, decimal_value
from symbounds.syntax.reader import read_term

_MAX_BITS = 7 * MAX_LITERAL_DIGITS  # enough for the longest literal with the largest exponent
_CHECKING_BITS = 256
_THOUSANDS = re.compile(r"([-+−]?[1-9][0-9]{0,2})\.000")  # as much of Europe writes them
_EXPECTED = "expected a finite number such as 0.1, 1/3, 1e-300, 10^7 or log(3)"


def read_number(value: object, name: str) -> Term:
    """A term without variables that is exactly ``value``; a plain number if arithmetic shows it to be rational.

    >>> read_number("10^7", "N"), read_number(0.1, "eps"), read_number("log(5/4)", "eps")
    (10000000, 1/10, log(5/4))
    """
    try:
        term = _as_term(value)
        if term.variables:
            raise InputError(_EXPECTED)
        if term.op != "num":
            term = _checked(rewrite(term, _fold))
        _require_size(term.value.height_bits())
    except InputError as error:
        kind = LimitError if isinstance(error, LimitError) else InputError
        raise kind(f"{name} = {quoted(value)}: {str(error).splitlines()[0]}") from None
    return term


def read_rational(value: object, name: str) -> Fraction:
    """As ``read_number``, for a parameter that must be rational.

    >>> read_rational("1/3", "prior")
    Fraction(1, 3)
    """
    term = read_number(value, name)
    if term.op != "num":
        raise InputError(f"{name} = {quoted(value)}: expected a rational number such as 0.1 or 1/3")
    return as_fraction(term.value)


def less(left: Term, right: Term) -> bool:
    """Compares two numbers that were read."""
    if left.op == right.op == "num":
        return left.value < right.value
    return holds(apply("<", left, right), {})


def read_integer(value: object, name: str) -> int:
    """As ``read_number``, for a parameter that must be an integer.

    >>> read_integer("1e7", "N")
    10000000
    """
    if isinstance(value, (str, Decimal)) and (match := _THOUSANDS.fullmatch(str(value).strip())):
        raise InputError(f"{name} = {quoted(value)} is ambiguous; write {match[1]}000 or {match[1]}")
    term = read_number(value, name)
    if term.op != "num" or term.value.q != 1:
        raise InputError(f"{name} = {quoted(value)}: expected an integer")
    return int(term.value.p)


def _as_term(value: object) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        raise InputError(_EXPECTED)
    if isinstance(value, (int, fmpz, fmpq)):
        return number(fmpq(value))
    if isinstance(value, str):
        return _from_text(value.strip())
    if hasattr(value, "free_symbols"):
        from symbounds.syntax.symbolic import from_sympy

        return from_sympy(value)
    if isinstance(value, Rational):
        return number(fmpq(int(value.numerator), int(value.denominator)))
    if hasattr(value, "_mpf_"):
        return _from_mpmath(value)
    if hasattr(value, "enclosure"):  # one of our own results: like a float, it means what it prints as, unless exact
        exact = getattr(value, "exact", None)
        return _as_term(str(value) if exact is None else exact)
    if isinstance(value, (Real, Decimal, date)):
        return _from_text(str(value))
    raise InputError(_EXPECTED)


def _from_text(text: str) -> Term:
    if is_date(text):
        raise InputError(DATE_ADVICE)
    if DECIMAL.fullmatch(text):
        return number(decimal_value(text))
    if re.fullmatch(r"[-+−]?[0-9.]+(,[0-9.]+)+", text):
        raise InputError("a comma is ambiguous; write 1000 or 1_000 for a thousand, and 1.5 for a decimal")
    if re.fullmatch(r"[-+−]?(s?nan|inf|infinity|oo|∞|)", text, re.IGNORECASE):
        raise InputError(_EXPECTED)
    return read_term(text)


def _from_mpmath(value: object) -> Term:
    """The exact binary value, so that an end of an enclosure can be passed back in."""
    if not hasattr(type(value), "man_exp") or hasattr(value, "func"):
        raise InputError("a constant of mpmath has no exact value; give it as text, such as 'pi'")
    negative, mantissa, exponent, bits = value._mpf_  # type: ignore[attr-defined]
    if bits < 0:
        raise InputError(_EXPECTED)
    _require_size(abs(exponent))
    return number((-1) ** negative * int(mantissa) * fmpq(2) ** int(exponent))


def _require_size(bits: int | fmpz) -> None:
    if bits > _MAX_BITS:
        raise LimitError(f"too large; a number may have about {MAX_LITERAL_DIGITS} digits, at most")


def _fold(term: Term) -> Term:
    """Do one step of rational arithmetic, if the term is one."""
    if not term.args or any(arg.op != "num" for arg in term.args):
        return term
    values = [arg.value for arg in term.args]
    _require_size(sum(value.height_bits() for value in values))
    if term.op == "add":
        return number(sum(values, fmpq(0)))
    if term.op == "mul":
        return number(math.prod(values, start=fmpq(1)))
    if term.op == "neg":
        return number(-values[0])
    if term.op == "div" and values[1] != 0:
        return number(values[0] / values[1])
    if term.op == "pow" and values[1].q == 1 and values[0].height_bits() > 1:
        _require_size((values[0].height_bits() - 1) * abs(values[1].p))
        return number(values[0] ** int(values[1].p))
    return term


def _checked(term: Term) -> Term:
    """Refuse a term that has no value, such as log(-1), and turn one such as sqrt(4) into its rational value."""
    if term.op == "num":
        return term
    try:
        value = evaluate(term, {}, _CHECKING_BITS)
    except UndecidedError:  # left to whoever uses the number, at the precision that they need
        return term
    return number(value) if isinstance(value, fmpq) else term
