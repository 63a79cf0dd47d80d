"""Comparisons of terms without variables."""

from functools import lru_cache

from flint import arb, fmpq

from symbounds.export.coq.facts import Fact, Lemma
from symbounds.export.coq.notation import Uncovered, natural_exponent, written
from symbounds.kernel.balls import magnitude, sign, working_precision
from symbounds.kernel.errors import UndecidedError, UndefinedError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import RELATIONS, Term, difference, subterms

_PRECISIONS = (256, 1024, 4096)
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
    return term.op in ("num", "add", "mul", "neg", "div")


def by_computation(relation: Term) -> Fact:
    """By the Interval library, at a precision that is known to tell the two sides apart."""
    for bits in _PRECISIONS:
        try:
            with working_precision(bits):
                gap = evaluate(difference(relation), {}, bits)
                sizes = [magnitude(arb(evaluate(part, {}, bits))) for part in subterms(*relation.args)]
                if sign(gap) in RELATIONS[relation.op] - {0} and arb(gap).rel_accuracy_bits() > 4:
                    needed = 40 + 2 * max(0, *sizes) - min(0, magnitude(arb(gap)))
                    if needed <= 2 * _PRECISIONS[-1]:
                        opening = "rewrite power_positive by lra; " if "power" in written(relation) else ""
                        return Fact(relation, Lemma(written(relation), f"{opening}interval with (i_prec {needed})"))
        except (UndecidedError, UndefinedError):
            continue
    raise Uncovered(f"the comparison of constants {str(relation)[:200]}")
