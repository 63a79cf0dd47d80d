"""The sums in a bound's formula, taken out for print."""

from __future__ import annotations

from typing import Any

from symbounds.bounds import translation
from symbounds.kernel.terms import Term
from symbounds.simplify.sums import Sum
from symbounds.syntax.symbolic import from_sympy


def without_sums(expression: Any, owner: str) -> tuple[Term, dict[Term, Sum]]:
    """The term for a SymPy expression, and the sum that each of its new variables stands for."""
    outline, totals = translation.outlined(expression, owner)
    return outline, {name: _read(total) for name, total in totals.items()}


def _read(total: Any) -> Sum:
    index, first, last = total.limits[0]
    shape = translation.negative_binomial_shape(total.function, index) if first == 0 else None
    return Sum(
        from_sympy(index),
        from_sympy(first),
        from_sympy(last),
        translation.read_formula(total.function, ())[1].term,
        shape and (from_sympy(shape[0]), from_sympy(shape[1])),
        translation.compile_sum(total),
    )
