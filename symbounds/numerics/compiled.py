"""Terms compiled once into straight-line code, so that an enclosure costs little more than the Arb calls in it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from symbounds.kernel.balls import Value, compute, sign
from symbounds.kernel.effort import at_most
from symbounds.kernel.errors import LimitError, UndecidedError
from symbounds.kernel.points import evaluate
from symbounds.kernel.terms import RELATIONS, Term, apply, body_at, difference, fresh_index
from symbounds.numerics import binders
from symbounds.numerics.number import SPARE_BITS
from symbounds.numerics.operations import OPERATIONS

Point: TypeAlias = Mapping[Term, Term]
Values: TypeAlias = Mapping[Term, Value]
Compiled: TypeAlias = Callable[[Values], Value]

_TIE_EFFORT = 1_000_000  # that the kernel may spend on writing out a formula's sums, in search of an exact tie
_NIL = arb(0)
_DEEPEST_CASE = 40  # Python's own limit on indentation is 100
_INFIX = {"add": "+", "mul": "*"}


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

    @cached_property
    def size_in_bits(self) -> int:
        return _bits(self.term)

    def enclose(self, point: Point) -> Value:
        """The value at the working precision. Where balls alone settle nothing, the kernel looks for an exact tie."""
        values: dict[Term, Any] = {}
        for name, term in point.items():
            given = term.value if term.op == "num" else evaluate(term, {}, ctx.prec)
            if name.name:
                values[name] = given
            else:
                values.setdefault(name.args[0], {})[tuple(int(index.value) for index in name.args[1:])] = given
        if self.computed:
            return self._run(values)
        try:
            value = self._run(values)
            if isinstance(value, fmpq) or not value.contains(_NIL) or value.is_zero():
                return value
        except UndecidedError:
            value = arb("nan")
        if not self.term.indexed:
            return evaluate(self.term, point, ctx.prec)
        with suppress(LimitError), at_most(_TIE_EFFORT):
            return evaluate(self.term, point, ctx.prec)
        return value


def compile_term(term: Term, computed: Mapping[Term, Compiled], *, in_body: bool = False) -> Compiled:
    program = _Program(computed, in_body)
    result = program.value(term, {}, 1)
    exec(_code("\n".join(["def run(values):", *program.lines, f" return {result}"])), program.scope)
    run: Compiled = program.scope["run"]
    return run


@lru_cache(maxsize=1024)
def _code(source: str) -> Any:
    return compile(source, "<term>", "exec")


class _Program:
    """Each distinct part is computed once. The source has numbered names alone, so nothing that a user typed is run."""

    def __init__(self, computed: Mapping[Term, Compiled], in_body: bool) -> None:
        self.computed, self.in_body = computed, in_body
        self.lines: list[str] = []
        self.scope: dict[str, Any] = {}

    def value(self, term: Term, known: dict[Term, str], depth: int) -> str:
        """The name that holds a term's value. ``known`` has those that are certain to have been computed by now."""
        if term not in known:
            known[term] = self._held(term.value) if term.op == "num" else self._computed(term, known, depth)
        return known[term]

    def _held(self, thing: object) -> str:
        self.scope[name := f"c{len(self.scope)}"] = thing
        return name

    def _assigned(self, expression: str, depth: int) -> str:
        name = f"t{len(self.lines)}"
        self.lines.append(f"{' ' * depth}{name} = {expression}")
        return name

    def _call(self, function: object, arguments: list[str], depth: int) -> str:
        return self._assigned(f"{self._held(function)}({', '.join(arguments)})", depth)

    def _computed(self, term: Term, known: dict[Term, str], depth: int) -> str:
        op, args = term.op, term.args
        if term in self.computed:
            return self._call(self.computed[term], ["values"], depth)
        if term.name:
            return self._assigned(f"values[{self._held(term)}]", depth)
        if op == "if":
            return self._choice(term, known, depth)
        if op == "log" and args[0].op == "factorial":
            return self.value(apply("loggamma", args[0].args[0] + 1), known, depth)
        if op in _INFIX:
            total = self.value(args[0], known, depth)
            for arg in args[1:]:
                mark, operand = ("-", arg.args[0]) if op == "add" and arg.op == "neg" else (_INFIX[op], arg)
                total = self._assigned(f"{total} {mark} {self.value(operand, known, depth)}", depth)
            return total
        names = [self.value(arg, known, depth) for arg in args[op == "at" :]]
        if op == "at":
            return self._call(partial(binders.entry, args[0]), ["values", *names], depth)
        if term.body is not None:
            index = fresh_index(term)
            body = compile_term(body_at(term, index), self.computed, in_body=True)
            return self._call(partial(binders.over_range, op, index, body), ["values", *names], depth)
        if op == "neg":
            return self._assigned(f"-{names[0]}", depth)
        if op == "div" and args[1].op == "num" and args[1].value != 0:
            return self._assigned(" / ".join(names), depth)
        quick = binders.IN_BODIES.get(op) if self.in_body else None
        return self._call(quick or OPERATIONS[op].on_values or partial(compute, op), names, depth)

    def _choice(self, term: Term, known: dict[Term, str], depth: int) -> str:
        if depth > _DEEPEST_CASE:
            return self._call(compile_term(term, self.computed, in_body=self.in_body), ["values"], depth)
        relation = term.args[0]
        gap, wanted = self.value(difference(relation), known, depth), self._held(RELATIONS[relation.op])
        result = self._call(_side, [gap], depth)
        for head, branch in zip((f"if {result} in {wanted}:", "else:"), term.args[1:], strict=True):
            self.lines.append(" " * depth + head)
            name = self.value(branch, dict(known), depth + 1)
            self.lines.append(f"{' ' * (depth + 1)}{result} = {name}")
        return result


def _side(gap: Value) -> int:
    side = sign(gap.p) if isinstance(gap, fmpq) else sign(gap)  # type: ignore[arg-type]
    if side is None:
        raise UndecidedError("a case of the formula is too close to call")
    return side


def size_in_bits(point: Point) -> int:
    """How long the numbers of a point are, which is about how much precision cancellation among them can take."""
    return sum(map(_bits, point.values()))


def spare_bits_at(point: Point) -> int:
    return SPARE_BITS + 3 * size_in_bits(point)


def _bits(term: Term) -> int:
    return int(term.value.height_bits()) if term.op == "num" else sum(map(_bits, term.args))
