"""Terms compiled once into closures, so that an enclosure costs little more than the Arb calls in it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import TypeAlias

from flint import arb, ctx

from symbounds.kernel.balls import Value, compute, sign
from symbounds.kernel.errors import UndecidedError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import RELATIONS, Term, apply, difference
from symbounds.numerics.number import SPARE_BITS
from symbounds.numerics.operations import OPERATIONS

Point: TypeAlias = Mapping[Term, Term]
Values: TypeAlias = Mapping[Term, Value]
Compiled: TypeAlias = Callable[[Values], Value]


class Formula:
    """A term ready to be evaluated at many points. ``computed`` gives the variables that stand for a computation.

    >>> from symbounds.kernel.terms import number, variable
    >>> x = variable("x")
    >>> Formula(x * x / 6).enclose({x: number(2)})
    2/3
    """

    def __init__(self, term: Term, computed: Mapping[Term, Compiled] | None = None) -> None:
        self.term = term
        self.computed = computed or {}
        self._run = compile_term(term, self.computed)

    def enclose(self, point: Point) -> Value:
        """The value at the working precision. Where balls alone settle nothing, the kernel looks for an exact tie."""
        values = {
            name: term.value if term.op == "num" else evaluate(term, {}, ctx.prec) for name, term in point.items()
        }
        if self.computed:
            return self._run(values)
        try:
            value = self._run(values)
            if not (isinstance(value, arb) and sign(value) is None):
                return value
        except UndecidedError:
            pass
        return evaluate(self.term, point, ctx.prec)


def compile_term(term: Term, computed: Mapping[Term, Compiled]) -> Compiled:
    op = term.op
    if op == "num":
        constant = term.value
        return lambda _: constant
    if term.name:
        return computed.get(term) or operator.itemgetter(term)
    if term.body is not None or op == "at":
        return _left_to_the_kernel
    if op == "if":
        return _choice(term, computed)
    if op == "log" and term.args[0].op == "factorial":
        return compile_term(apply("loggamma", term.args[0].args[0] + 1), computed)
    parts = [compile_term(arg, computed) for arg in term.args]
    function = OPERATIONS[op].on_values or partial(compute, op)
    if len(parts) == 1:
        (operand,) = parts
        return lambda values: function(operand(values))
    if len(parts) == 2:
        left, right = parts
        return lambda values: function(left(values), right(values))
    if parts:
        return lambda values: reduce(function, [part(values) for part in parts])
    return lambda _: function()


def _left_to_the_kernel(_: Values) -> Value:
    raise UndecidedError("a sum or a table is not compiled")


def _choice(term: Term, computed: Mapping[Term, Compiled]) -> Compiled:
    relation = term.args[0]
    gap, taken, otherwise = (compile_term(part, computed) for part in (difference(relation), *term.args[1:]))
    signs = RELATIONS[relation.op]

    def choose(values: Values) -> Value:
        side = sign(gap(values))
        if side is None:
            raise UndecidedError("a case of the formula is too close to call")
        return taken(values) if side in signs else otherwise(values)

    return choose


def size_in_bits(point: Point) -> int:
    """How long the numbers of a point are, which is about how much precision cancellation among them can take."""
    return sum(map(_bits, point.values()))


def spare_bits_at(point: Point) -> int:
    return SPARE_BITS + 3 * size_in_bits(point)


def _bits(term: Term) -> int:
    return int(term.value.height_bits()) if term.op == "num" else sum(map(_bits, term.args))
