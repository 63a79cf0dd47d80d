"""Terms as fast functions of floats. They guide searches; no verdict rests on them."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import CodeType
from typing import Any

from flint import fmpq

from symbounds.kernel.terms import Term, subterms
from symbounds.numerics.operations import OPERATIONS

FloatFunction = Callable[..., float]
_INFIX = {"add": " + ", "mul": " * "}


def compile_float(term: Term, variables: Sequence[Term]) -> FloatFunction:
    """A function of the variables' values that gives nan where the term is undefined, and never raises.

    A relation gives 1.0 where it holds and 0.0 where it fails.
    """
    return _compile_float(term, tuple(variables))


@lru_cache(maxsize=4096)
def _compile_float(term: Term, variables: tuple[Term, ...]) -> FloatFunction:
    quick = compile_terms([term], variables, _QUICK, to_float)
    careful = compile_terms([term], variables, _CAREFUL, to_float)

    def function(*values: float) -> float:
        try:
            return float(quick(*values)[0])
        except (ArithmeticError, ValueError):
            return float(careful(*map(float, values))[0])

    return function


def to_float(value: fmpq) -> float:
    try:
        return int(value.p) / int(value.q)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def compile_terms(
    terms: Sequence[Term], variables: Sequence[Term], operations: Mapping[str, Any], constant: Callable[[fmpq], Any]
) -> Callable[..., tuple[Any, ...]]:
    """One straight-line function for several terms, in the arithmetic that ``operations`` defines."""
    code, numbers, operators = _program(tuple(terms), tuple(variables))
    scope = {f"c{place}": constant(value) for place, value in enumerate(numbers)}
    scope |= {f"f{place}": operations[op] for place, op in enumerate(operators)}
    exec(code, scope)
    function: Callable[..., tuple[Any, ...]] = scope["run"]
    return function


@lru_cache(maxsize=1024)
def _program(terms: tuple[Term, ...], variables: tuple[Term, ...]) -> tuple[CodeType, list[fmpq], list[str]]:
    """The source is made of numbered names alone, so nothing that a user typed is ever run."""
    names = {variable: f"v{place}" for place, variable in enumerate(variables)}
    lines = [f"def run({', '.join(names.values())}):"]
    numbers: list[fmpq] = []
    operators: dict[str, str] = {}
    for part in subterms(*terms):
        if part in names:
            continue
        if part.op == "num":
            names[part] = f"c{len(numbers)}"
            numbers.append(part.value)
            continue
        names[part] = f"t{len(lines)}"
        args = [names[arg] for arg in part.args]
        if part.op in _INFIX:
            lines.append(f" {names[part]} = {_INFIX[part.op].join(args[:2])}")
            lines += [f" {names[part]} = {names[part]}{_INFIX[part.op]}{arg}" for arg in args[2:]]
        elif part.op == "neg":
            lines.append(f" {names[part]} = -{args[0]}")
        else:
            lines.append(f" {names[part]} = {operators.setdefault(part.op, f'f{len(operators)}')}({', '.join(args)})")
    lines.append(f" return ({''.join(names[term] + ', ' for term in terms)})")
    return compile("\n".join(lines), "<term>", "exec"), numbers, list(operators)


def _total(op: str, function: FloatFunction) -> FloatFunction:
    """The same operation, with nan and infinities in place of errors."""

    def total(*args: float) -> float:
        if op != "if" and any(map(math.isnan, args)):
            return math.nan
        try:
            return function(*args)
        except OverflowError:
            odd = OPERATIONS[op].direction > 0 or (op == "pow" and args[1] % 2 == 1)
            return math.copysign(math.inf, args[0]) if odd else math.inf
        except (ZeroDivisionError, ValueError):
            return math.nan

    return total


_QUICK = {op: row.on_floats for op, row in OPERATIONS.items()}
_CAREFUL = {op: _total(op, function) for op, function in _QUICK.items()}
