"""Comparisons of terms without variables."""

import math
from functools import lru_cache, partial

from flint import arb, fmpq

from symbounds.export.coq.facts import Fact, Lemma
from symbounds.export.coq.wording.notation import Uncovered, argument, natural_exponent, written
from symbounds.kernel.balls import magnitude, sign, working_precision
from symbounds.kernel.errors import UndecidedError, UndefinedError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import ONE, RELATIONS, Term, difference, number, subterms
from symbounds.syntax.write.text import to_text

MAX_FACTORIAL = 2000
MAX_MAGNITUDE = 5_000_000
MAX_SERIES_TERMS = 600
_PRECISIONS = (256, 1024, 4096)
_UNFOLD = "cbv [erfc_tail erf_series Z.add Pos.add Pos.succ Pos.add_carry]"
_STRETCH = 25  # terms of a series in one call of Interval
_LARGEST_POWER = 50  # that Coq's linear arithmetic is asked to multiply out


@lru_cache(maxsize=1 << 12)
def rational_value(term: Term) -> fmpq | None:
    """The value of a term that Coq's linear arithmetic reads as a number."""
    if term.variables or any(not _is_arithmetic(part) for part in subterms(term)):
        return None
    try:
        value = evaluate(term, {}, 64)
    except (UndecidedError, UndefinedError):
        return None
    return value if isinstance(value, fmpq) else None


def _is_arithmetic(term: Term) -> bool:
    if term.op == "pow":
        return (exponent := natural_exponent(term)) is not None and exponent <= _LARGEST_POWER
    return is_plain_divisor(term.args[1]) if term.op == "div" else term.op in ("num", "add", "mul", "neg")


def is_plain_divisor(term: Term) -> bool:
    """Below a bar, Coq's linear arithmetic reads a minus sign only before a digit or between two terms."""
    if term.op == "neg":
        return term.args[0].op == "num" and term.args[0].value.q == 1 and term.args[0].value > 0
    subtrahends = [arg.args[0] if term.op == "add" and arg.op == "neg" else arg for arg in term.args[1:]]
    return all(map(is_plain_divisor, [*term.args[:1], *subtrahends]))


def by_computation(relation: Term) -> Fact:
    """By the Interval library, at a precision that is known to tell the two sides apart."""
    for bits in _PRECISIONS:
        try:
            with working_precision(bits):
                gap = evaluate(difference(relation), {}, bits)
                if sign(gap) in RELATIONS[relation.op] - {0} and arb(gap).rel_accuracy_bits() > 4:
                    _require_moderate(relation, bits)
                    needed = 40 + max(0, error_size(relation.args[0], bits) - magnitude(arb(gap)))
                    if needed <= _PRECISIONS[-1]:
                        tactic = f"{_opening(relation, abs(arb(gap)), needed)}interval with (i_prec {needed})"
                        return Fact(relation, Lemma(written(relation), tactic))
        except (UndecidedError, UndefinedError):
            continue
    raise Uncovered(f"the comparison of constants {to_text(relation)[:200]}")


def _size(term: Term, bits: int) -> int:
    found = arb(evaluate(term, {}, bits))
    return 0 if found.contains(0) else magnitude(found)


def _require_moderate(relation: Term, bits: int) -> None:
    """To add two numbers, Interval writes out every bit between them."""
    if any(abs(_size(part, bits)) > MAX_MAGNITUDE for part in subterms(*relation.args)):
        raise Uncovered(f"a bound on {to_text(relation.args[0])[:200]}, which is beyond 2^±{MAX_MAGNITUDE:,}")


def error_size(value: Term, bits: int) -> int:
    """The logarithm of the factor by which evaluating a term may magnify the error of rounding."""
    size = partial(_size, bits=bits)
    if not value.args or any(arg.op != "num" for arg in value.args):
        return 2 * max(0, *map(size, subterms(value)))
    first, last = value.args[0], value.args[-1]
    if value.op in ("exp", "pow"):
        return size(value) + max(0, size(last)) + abs(size(first)).bit_length()
    if value.op in ("asin", "acos"):
        return max(0, -size(ONE - first**2))
    return max(0, size(value)) + (0 if value.op in ("log", "atan") else 2 * max(0, size(first)))


def _opening(relation: Term, gap: arb, bits: int) -> str:
    """Tactics that put a function at a number in terms that Interval knows."""
    value = relation.args[0]
    if value.op == "pow" and natural_exponent(value) is None:
        return "rewrite power_positive by lra; "
    if value.op in ("asin", "acos"):
        return "rewrite ?acos_by_asin, asin_atan by lra; unfold Rsqr; "
    if value.op == "loggamma":
        return _from_factorial(value.args[0], gap, bits)
    if value.op != "erfc":
        return ""
    x = number(abs(value.args[0].value))
    mirror = ""
    if x is not value.args[0]:
        mirror = f"rewrite erfc_mirrored; replace (- {argument(value.args[0])}) with {argument(x)} by lra; "
    return f"{mirror}pattern (erfc {argument(x)}); {_erfc_opening(arb(x.value), gap, bits)}{_UNFOLD}; "


def _from_factorial(place: Term, gap: arb, bits: int) -> str:
    """By Stirling's series, or else by multiplying out."""
    x, pattern = int(place.value.p), f"pattern (log_gamma {argument(place)})"
    if x - 1 > MAX_FACTORIAL:
        if not 300 * gap * x**5 > 1:
            raise Uncovered(f"so close a bound on the factorial of a number above {MAX_FACTORIAL}")
        return f"{pattern}; apply log_gamma_far; [lra|intros]; "
    whole = math.factorial(x - 1)
    shift = max(0, whole.bit_length() - bits)
    lemma = f"(log_gamma_computed {x} {whole >> shift:#x} {shift})"
    return f"{pattern}; apply {lemma}; [vm_cast_no_check (eq_refl true)|cbv [Z.sgn]; intros]; "


def _erfc_opening(x: arb, gap: arb, bits: int) -> str:
    """The asymptotic form or else the power series, if what it leaves open is well within the gap."""
    if (-x * x).exp() / x**3 < gap:
        return "apply erfc_in_tail; [lra|intros]; "
    error = 16 * x
    for count in range(MAX_SERIES_TERMS + 1):
        if error < gap:
            lengths = range(count - _STRETCH, 0, -_STRETCH)
            cuts = "".join(f"shorten_series {length}%nat {_STRETCH}%nat {bits}%positive; " for length in lengths)
            return f"apply (erfc_near {count}); [lra|intros]; {cuts}"
        error *= 2 * x * x / (2 * count + 3)
    raise Uncovered(f"a bound on erfc that takes more than {MAX_SERIES_TERMS} terms of its series")
