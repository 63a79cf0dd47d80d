"""Guesses at closed forms for sums and products. Whoever uses one must prove it, or check it."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import sympy

from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import Term, body_at, fresh_index, rewrite, substitute
from symbounds.support.workers import run_one
from symbounds.syntax.symbolic import from_sympy, to_sympy

_SECONDS = 10


@lru_cache(maxsize=64)
def closed_form(term: Term) -> Term:
    """A term with a formula in place of each sum or product that SymPy knows one for."""
    if not term.indexed:
        return term
    found = run_one(partial(rewrite, term, _closed), timeout=_SECONDS, fork=True)
    return found if isinstance(found, Term) else term


def _closed(binder: Term) -> Term:
    if binder.op not in ("sum", "prod"):
        return binder
    index = fresh_index(binder)
    body = rewrite(body_at(binder, index), _closed)
    if body.indexed or any(end.indexed for end in binder.args):
        return binder
    symbols = {name: sympy.Symbol(name.name, integer=True, nonnegative=True) for name in binder.args[1].variables}
    ends = [to_sympy(part, symbols) for part in (index, *binder.args)]
    total = (sympy.summation if binder.op == "sum" else sympy.product)(to_sympy(body, symbols), tuple(ends))
    euler = sympy.Symbol("euler_constant")
    total = total.replace(sympy.Piecewise, _generic_case).rewrite(sympy.harmonic, sympy.polygamma)
    total = total.rewrite(sympy.RisingFactorial, sympy.gamma).subs(sympy.EulerGamma, euler)
    with suppress(InputError):
        return substitute(from_sympy(total), {from_sympy(euler): -from_sympy(sympy.digamma(1, evaluate=False))})
    return binder


def _generic_case(*cases: Any) -> Any:
    """Not the one for a ratio of exactly 1, nor the one that gives up."""
    useful = [value for value, when in cases if not (isinstance(when, sympy.Eq) or value.has(sympy.Sum))]
    return useful[0] if useful else cases[-1][0]
