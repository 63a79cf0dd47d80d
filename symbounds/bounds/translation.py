"""From the formula and domain of a bound, as its author wrote them, to something that can be evaluated."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable
from typing import Any

import sympy

from symbounds.kernel.domains import context_of
from symbounds.kernel.errors import InputError, LimitError
from symbounds.kernel.terms import MAX_DEPTH, Term, substitute, subterms
from symbounds.numerics import sums
from symbounds.numerics.compiled import Compiled, Formula
from symbounds.support.messages import quoted
from symbounds.syntax.reader import read_relations, read_term
from symbounds.syntax.symbolic import assumptions_of, from_sympy, relations_from_sympy, to_sympy


def read_formula(written: Any, known: Iterable[Term]) -> tuple[Any, Formula]:
    """A formula given in SymPy or as text: its SymPy expression, and its compiled form."""
    if isinstance(written, str):
        term = read_term(written, variables=tuple(known))
        return to_sympy(term), Formula(term)
    if not isinstance(written, sympy.Expr) or written.is_Matrix:
        raise InputError(f"a bound's formula is a SymPy expression or text, not {quoted(written)}")
    try:
        written = _unnested(written)
    except RecursionError:
        raise LimitError(f"an expression may be nested {MAX_DEPTH} deep, at most") from None
    outline, totals = outlined(written, "a formula")
    return written, Formula(outline, {name: compile_sum(total) for name, total in totals.items()})


def outlined(expression: Any, owner: str) -> tuple[Term, dict[Term, Any]]:
    """The term for a SymPy expression with a new variable for each sum, and the sum that each stands for."""
    totals = sorted(expression.atoms(sympy.Sum), key=sympy.default_sort_key)
    symbols = {total: sympy.Symbol(f"sum {place} of {owner}") for place, total in enumerate(totals)}
    with sympy.evaluate(False):
        outline = expression.xreplace(symbols)
    return from_sympy(outline), {from_sympy(symbol): total for total, symbol in symbols.items()}


def _unnested(expression: Any) -> Any:
    """An unevaluated (a + b) + c as a + b + c, and likewise a product, with everything left in its order."""
    args = [_unnested(arg) for arg in expression.args]
    if (expression.is_Add or expression.is_Mul) and args[0].func is expression.func:
        is_fraction = expression.is_Mul and any(part.is_Pow and part.exp.is_negative for part in args[0].args)
        args = args if is_fraction else [*args[0].args, *args[1:]]
    if tuple(args) == expression.args:
        return expression
    with sympy.evaluate(False):
        return expression.func(*args)


def with_plain_sums(expression: Any, conditions: Iterable[Term]) -> Term:
    """The kernel's term for a formula with sums, less SymPy's case of a reversed range where the domain has none."""
    domain = context_of(tuple(conditions))
    cases = (part for part in subterms(from_sympy(expression)) if part.op == "if" and part.args[1].op == "sum")
    return substitute(from_sympy(expression), {case: case.args[1] for case in cases if domain.shows(case.args[0])})


def variables_of(expression: Any, formula: Formula) -> set[Term]:
    return set(map(from_sympy, expression.free_symbols)) if formula.computed else set(formula.term.variables)


def read_conditions(domain: Iterable[Any], expression: Any, known: Iterable[Term]) -> tuple[Term, ...]:
    """The relations of a domain, after those that the symbols were declared to satisfy."""
    symbolic = [condition for condition in domain if isinstance(condition, sympy.Basic)]
    conditions = list(assumptions_of(expression, *symbolic))
    for condition in domain:
        if isinstance(condition, str):
            conditions += read_relations(condition, variables=tuple(known))
        elif condition is not sympy.true:  # as N > 0 becomes for a positive symbol, whose sign is kept above
            conditions += relations_from_sympy(condition)
    return tuple(dict.fromkeys(conditions))


def pack(record: dict[str, Any]) -> bytes:
    return pickle.dumps(record)


def unpack(make: Callable[..., Any], packed: bytes) -> Any:
    """Rebuild a bound from its own packed record. Left to itself, SymPy would rearrange the formulas on loading."""
    with sympy.evaluate(False):
        record = pickle.loads(packed)
    return make(**record)


def compile_sum(total: Any) -> Compiled:
    if len(total.limits) != 1 or total.function.has(sympy.Sum):
        raise InputError("a sum within a sum is not supported")
    index, first, last = total.limits[0]
    plain = sums.term_by_term(*map(from_sympy, (total.function, index, first, last)))
    with sympy.evaluate(True):
        shape = negative_binomial_shape(total.function.doit(), index) if first == 0 else None
    if shape is None:
        return plain
    order, rate = shape
    return sums.negative_binomial(from_sympy(order), from_sympy(rate), from_sympy(last), plain)


def negative_binomial_shape(summand: Any, index: Any) -> tuple[Any, Any] | None:
    """The order and the rate, if the summand is C(index + order, order) exp(-rate index)."""
    factors = {factor.func: factor.args for factor in sympy.Mul.make_args(summand)}
    if len(sympy.Mul.make_args(summand)) != 2 or factors.keys() != {sympy.binomial, sympy.exp}:
        return None
    top, bottom = (part.expand() for part in factors[sympy.binomial])
    order, rate = top - index, (-factors[sympy.exp][0] / index).expand()
    return (order, rate) if bottom in (order, index) and not (order.has(index) or rate.has(index)) else None
