"""The sums in a bound's formula, taken out for print."""

from __future__ import annotations

from typing import Any

import sympy

from symbounds.bounds import translation
from symbounds.kernel.terms import Term
from symbounds.simplify.sums import Sum
from symbounds.syntax.symbolic import from_sympy


def without_sums(expression: Any, owner: str) -> tuple[Term, dict[Term, Sum]]:
    """The term for a SymPy expression, and the sum that each of its new variables stands for."""
    totals = sorted(expression.atoms(sympy.Sum), key=sympy.default_sort_key)
    names = {total: f"sum {place} of {owner}" for place, total in enumerate(totals)}
    symbols = {total: sympy.Symbol(name) for total, name in names.items()}
    with sympy.evaluate(False):
        outline = expression.xreplace(symbols)
    return from_sympy(outline), {from_sympy(symbol): _read(total) for total, symbol in symbols.items()}


def _read(total: Any) -> Sum:
    index, first, last = total.limits[0]
    shape = translation.negative_binomial_shape(total.function, index) if first == 0 else None
    (compute,) = translation.read_formula(total, ())[1].computed.values()
    return Sum(
        from_sympy(index),
        from_sympy(first),
        from_sympy(last),
        translation.read_formula(total.function, ())[1].term,
        shape and (from_sympy(shape[0]), from_sympy(shape[1])),
        compute,
    )
