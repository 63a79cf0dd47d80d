"""Bounds on a term over a stretch of one variable, derived from the term alone.

A ceiling that jumps within the stretch is read as its argument plus a constant in [0, 1]. That leaves a family of
smooth functions, between two envelopes, to which the mean value theorem applies.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, TypeAlias

from flint import arb, fmpq

from symbounds.kernel.definitions import DEFINITIONS
from symbounds.kernel.errors import UndecidedError, UndefinedError
from symbounds.kernel.terms import ONE, RELATIONS, Term, apply, difference, rewrite
from symbounds.numerics import jets
from symbounds.numerics.compiled import Formula, Point
from symbounds.numerics.jets import Jet
from symbounds.numerics.operations import OPERATIONS


@dataclass(slots=True)
class _Stretch:
    variable: Jet
    jumping: set[Term] = field(default_factory=set)  # the ceilings that are read as smooth
    broken: bool = False  # whether a case of the formula ends within, so that slopes say nothing


Place: TypeAlias = int | fmpq
_Run: TypeAlias = Callable[[_Stretch], Jet]
# Ceilings and binomials have envelopes of their own, which their definitions would lose.
_IN_PRIMITIVES: dict[str, Callable[..., Term]] = {
    **{op: definition for op, definition in DEFINITIONS.items() if op not in ("ceil", "binomial")},
    "floor": lambda x: -apply("ceil", -x),
    "max": lambda x, y: -apply("min", -x, -y),
    "abs": lambda x: -apply("min", x, -x),
}


@dataclass(frozen=True, slots=True)
class Survey:
    """What a stretch holds: every value is at least ``lower``, and some value at most ``upper``.

    ``least_at`` is the first place where the value is least, if the slope shows it.
    """

    lower: arb
    upper: arb
    least_at: Any = None


class Envelope:
    """A term as a function of one variable, the others being fixed. Make and use it at one working precision."""

    def __init__(self, term: Term, variable: Term, point: Point) -> None:
        self._variable, self._point = variable, point
        self._runs = [self._compile(form) for form in _forms(term, variable)]

    def survey(self, low: Place, middle: Place, high: Place, ceiling: arb) -> Survey | None:
        """Bounds for low..high, or None if there are none. No effort is spent on values above ``ceiling``."""
        for run in self._runs:
            try:
                found = _survey(run, low, middle, high, ceiling)
            except (UndecidedError, UndefinedError):
                continue
            if found.lower.is_finite() and found.upper.is_finite():
                return found
        return None

    def _constant(self, term: Term) -> arb:
        return arb(_formula(term).enclose(self._point))

    def _compile(self, term: Term) -> _Run:
        try:
            return self._compile_varying(term) if self._variable in term.variables else self._compile_constant(term)
        except (UndecidedError, UndefinedError):
            return _no_envelope  # it may lie in a case that is never taken

    def _compile_constant(self, term: Term) -> _Run:
        value = self._constant(term)
        return lambda _: (value, value, jets.ZERO, jets.ZERO)

    def _compile_varying(self, term: Term) -> _Run:
        op, args = term.op, term.args
        if term is self._variable:
            return lambda stretch: stretch.variable
        if op in ("add", "mul"):
            return self._compile_many(term)
        if op == "div":
            inverse = ONE / args[1]
            if term is inverse:
                return _after(self._compile(args[1]), jets.reciprocal)
            return self._compile(args[0] * inverse)
        if op == "pow":
            return self._compile_power(*args)
        if op == "binomial":
            return _after(self._compile_log_binomial(*args), jets.exp)
        if op == "log" and args[0].op == "binomial":
            return self._compile_log_binomial(*args[0].args)
        if op == "if":
            return _cases(args[0].op, *map(self._compile, (difference(args[0]), *args[1:])))
        if op == "ceil":
            return _ceiling(term, self._compile(args[0]))
        if op == "min":
            return _joined([self._compile(arg) for arg in args], jets.minimum)
        if len(args) != 1:
            return _no_envelope
        return _after(self._compile(args[0]), OPERATIONS[op].on_jets or partial(jets.by_kernel, op))

    def _compile_many(self, term: Term) -> _Run:
        join, adjust = (jets.add, jets.shift) if term.op == "add" else (jets.mul, jets.scale)
        fixed, varying = _operands(term, self._variable)
        run = _joined([self._compile(part) for part in varying], join)
        if fixed is None:
            return run
        constant = self._constant(fixed)
        return lambda stretch: adjust(run(stretch), constant)

    def _compile_power(self, base: Term, exponent: Term) -> _Run:
        if exponent.op == "num" and exponent.value.q == 1 and exponent.value != 0:
            count = int(exponent.value.p)
            run = _after(self._compile(base), lambda jet: jets.power(jet, abs(count)))
            return run if count > 0 else _after(run, jets.reciprocal)
        return self._compile(apply("exp", exponent * apply("log", base)))

    def _compile_log_binomial(self, top: Term, bottom: Term) -> _Run:
        if self._variable in bottom.variables:
            above, first, second = (apply("loggamma", part + 1) for part in (top, bottom, top - bottom))
            return self._compile(above - first - second)
        index = self._constant(bottom)
        return _after(self._compile(top), lambda jet: jets.log_binomial(jet, index))


def _survey(run: _Run, low: Place, middle: Place, high: Place, ceiling: arb) -> Survey:
    stretch = _Stretch((arb(low), arb(high), jets.ONE, jets.ONE))
    least, greatest, least_slope, greatest_slope = run(stretch)
    if stretch.broken or least > ceiling:
        return Survey(least.lower(), greatest.upper())
    if not stretch.jumping and (least_slope >= jets.ZERO or greatest_slope < jets.ZERO):
        return Survey(least.lower(), greatest.upper(), low if least_slope >= jets.ZERO else high)
    centre = _Stretch((arb(middle), arb(middle), jets.ZERO, jets.ZERO), stretch.jumping)
    lowest, highest, _, _ = run(centre)
    if centre.broken:
        return Survey(least.lower(), greatest.upper())
    drop = (greatest_slope * (middle - low)).max(least_slope * (middle - high)).max(jets.ZERO)
    return Survey(least.max(lowest - drop).lower(), highest.upper())


def _no_envelope(_: _Stretch) -> Jet:
    raise UndecidedError("no envelope is known")


def _after(run: _Run, function: Callable[[Jet], Jet]) -> _Run:
    return lambda stretch: function(run(stretch))


def _both(left: _Run, right: _Run, join: Callable[[Jet, Jet], Jet]) -> _Run:
    return lambda stretch: join(left(stretch), right(stretch))


def _joined(runs: list[_Run], join: Callable[[Jet, Jet], Jet]) -> _Run:
    half = len(runs) // 2
    return _both(_joined(runs[:half], join), _joined(runs[half:], join), join) if half else runs[0]


def _ceiling(term: Term, argument: _Run) -> _Run:
    def run(stretch: _Stretch) -> Jet:
        low, high, least_slope, greatest_slope = argument(stretch)
        if term not in stretch.jumping:
            step = low.lower().ceil()
            if step.is_exact() and high <= step:
                return step, step, jets.ZERO, jets.ZERO
            stretch.jumping.add(term)
        return low, high + jets.ONE, least_slope, greatest_slope

    return run


def _cases(relation: str, gap: _Run, taken: _Run, otherwise: _Run) -> _Run:
    wanted = RELATIONS[relation]

    def run(stretch: _Stretch) -> Jet:
        low, high, _, _ = gap(stretch)
        possible = {1} if low > jets.ZERO else {0, 1} if low >= jets.ZERO else {-1, 0, 1}
        possible -= {0, 1} if high < jets.ZERO else {1} if high <= jets.ZERO else set()
        if possible <= wanted:
            return taken(stretch)
        if possible.isdisjoint(wanted):
            return otherwise(stretch)
        stretch.broken = True
        one, other = taken(stretch), otherwise(stretch)
        return one[0].min(other[0]), one[1].max(other[1]), jets.ZERO, jets.ZERO

    return run


@lru_cache(maxsize=4096)
def _formula(term: Term) -> Formula:
    return Formula(term)


@lru_cache(maxsize=4096)
def _operands(term: Term, variable: Term) -> tuple[Term | None, list[Term]]:
    """The operands of a sum or product, nested ones too: those without the variable as one term, and the rest."""
    fixed, varying, waiting = [], [], list(term.args)
    while waiting:
        part = waiting.pop()
        if variable not in part.variables:
            fixed.append(part)
        elif part.op == term.op:
            waiting += part.args
        else:
            varying.append(part)
    return (apply(term.op, *fixed) if len(fixed) > 1 else fixed[0] if fixed else None), varying


@lru_cache(maxsize=256)
def _forms(term: Term, variable: Term) -> list[Term]:
    """The term in primitives: first with its logarithms expanded, which is tighter but may be defined less widely."""

    def primitive(part: Term) -> Term:
        return _IN_PRIMITIVES[part.op](*part.args) if part.op in _IN_PRIMITIVES and variable in part.variables else part

    def expanded(part: Term) -> Term:
        return split_logarithm(part.args[0]) if part.op == "log" and variable in part.variables else part

    plain = rewrite(term, primitive)
    return list(dict.fromkeys([rewrite(plain, expanded), plain]))


def split_logarithm(term: Term) -> Term:
    """The logarithm as a sum. Where that is defined the term is positive, and this is its logarithm."""
    if term.op == "mul":
        return apply("add", *map(split_logarithm, term.args))
    if term.op == "div":
        return split_logarithm(term.args[0]) - split_logarithm(term.args[1])
    if term.op == "pow":
        return term.args[1] * split_logarithm(term.args[0])
    return term.args[0] if term.op == "exp" else apply("log", term)
