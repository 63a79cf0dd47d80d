"""Terms with sums at many models at once, in floats that carry an estimate of their error. No verdict rests on them.

The last axis of an array runs over the models, and each enclosing binder adds an axis in front. nan means no value.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial, reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.points import MAX_TERMS
from symbounds.kernel.terms import MAX_INDICES, RELATIONS, Term, body_at, variable
from symbounds.numerics.floats import to_float
from symbounds.numerics.operations import OPERATIONS

Array: TypeAlias = Any
_ROUNDING = 1e-15
_HUGE, _TINY = 1e150, 1e-300
_MOST_TUPLES = 120_000  # of indices, in binders within binders
_INDICES = [variable(f"#{depth}", integer=True) for depth in range(1, MAX_INDICES + 1)]
_DEPTHS = {index: depth for depth, index in enumerate(_INDICES, 1)}


class TooLarge(Exception):
    """The kernel could not work through a model of these sizes."""


class Rough(NamedTuple):
    value: Array
    error: Array = 0.0


class Margin(NamedTuple):
    """By how much a relation is met, at least and at most. ``undefined`` is where it has no value."""

    least: Array
    most: Array
    undefined: Array


class Extent(NamedTuple):
    """The rows that hold a variable, or a table whose indices start at ``firsts``."""

    start: int
    firsts: tuple[int, ...] = ()
    shape: tuple[int, ...] = ()

    @property
    def rows(self) -> slice:
        return slice(self.start, self.start + math.prod(self.shape))


@dataclass
class _Scope:
    tuples: int = 1
    inside: Array = None  # which indices are in the range, where that differs from one outer index to the next
    known: dict[Term, Rough] = field(default_factory=dict)


@lru_cache(maxsize=1 << 13)
def _depth(term: Term) -> int:
    return max((_DEPTHS.get(name, 0) for name in term.variables), default=0)


class Evaluation:
    """``values`` has a column for each model. ``steps`` and ``cells`` count the operations, and their results."""

    def __init__(self, sizes: Mapping[Term, float], extents: Mapping[Term, Extent], values: Array) -> None:
        self.extents, self.values = extents, values
        self.steps = self.cells = 0
        self._scopes = [_Scope(known={name: Rough(np.array([size], float)) for name, size in sizes.items()})]

    def rough(self, term: Term) -> Rough:
        known = self._scopes[_depth(term)].known
        if term not in known:
            known[term] = found = self._compute(term)
            self.steps += 1
            self.cells += found.value.size
        return known[term]

    def margin(self, relation: Term) -> Margin:
        if universal_range(relation) is None:
            left, right = map(self.rough, relation.args)
            gap, error = right.value - left.value, left.error + right.error
            gap = {"<": gap, "<=": gap, "==": -abs(gap), "!=": abs(gap)}.get(relation.op, -gap)
            return Margin(gap - error, gap + error, np.isnan(gap))
        with self.within(relation.args[0]) as index:
            if index is None:
                return Margin(np.array([_HUGE]), np.array([_HUGE]), np.array([False]))
            least, most, undefined = self.margin(instance_of(relation, index))
            lowest = (self.spread(end, _HUGE).min(axis=0) for end in (least, most))
            return Margin(next(lowest), next(lowest), self.spread(undefined, False).any(axis=0))

    @contextmanager
    def within(self, binder: Term) -> Iterator[Term | None]:
        """Gives an index that runs over the binder's range, or None if that is empty."""
        low, high = (self.rough(end).value for end in binder.args)
        first, last, depth = float(np.fmin.reduce(low, None)), float(np.fmax.reduce(high, None)), _depth(binder)
        if not first <= last:
            yield None
            return
        tuples = self._scopes[depth].tuples * (last - first + 1)
        if not (last - first < MAX_TERMS and tuples <= _MOST_TUPLES):
            raise TooLarge
        run = np.arange(first, last + 1).reshape((-1,) + (1,) * (depth + 1))
        inside = None if low.size == high.size == 1 else (low <= run) & (run <= high)
        outer = self._scopes
        self._scopes = [*outer[: depth + 1], _Scope(int(tuples), inside, {_INDICES[depth]: Rough(run)})]
        try:
            yield _INDICES[depth]
        finally:
            self._scopes = outer

    def spread(self, array: Array, outside: float) -> Array:
        """An array along the whole of the innermost range, with a filler where an index is outside it."""
        scope = self._scopes[-1]
        if scope.inside is not None:
            return np.where(scope.inside, array, outside)
        run = scope.known[_INDICES[len(self._scopes) - 2]].value
        return array if np.ndim(array) == run.ndim and len(array) == len(run) else array + np.zeros_like(run, bool)

    def in_ranges(self) -> Array:
        masks = [scope.inside for scope in self._scopes if scope.inside is not None]
        return reduce(np.logical_and, masks, np.array([True]))

    def rows(self, term: Term) -> Array:
        """Where a variable or an entry is held."""
        extent = self.extents[term.args[0] if term.args else term]
        offset = np.zeros(1)
        for index, first, length in zip(term.args[1:], extent.firsts, extent.shape, strict=True):
            offset = offset * length + np.fmin(np.fmax(self.rough(index).value - first, 0), length - 1)
        return extent.start + offset.astype(int)

    def _given(self, term: Term) -> Rough:
        rows = self.rows(term)
        value = self.values[rows[..., 0]] if rows.shape[-1] == 1 else self.values[rows, np.arange(rows.shape[-1])]
        return _rounded(value)

    def _compute(self, term: Term) -> Rough:
        if term.op == "num":
            value = np.array([to_float(term.value)])
            return Rough(value) if term.value.q == 1 and abs(term.value) < 2**53 else _rounded(value)
        if term.name or term.op == "at":
            return self._given(term)
        if term.body is not None:
            return self._over_range(term)
        if term.op == "if":
            return self._choice(*term.args)
        args = [self.rough(arg) for arg in term.args]
        if term.op in ("add", "mul"):
            return reduce(_RULES[term.op], args)
        if term.op in _RULES:
            return _RULES[term.op](*args)
        found = _by_differences(_one_by_one(term.op), *args)
        self.steps += found.value.size // 4
        return found

    def _choice(self, relation: Term, *branches: Term) -> Rough:
        left, right, then, otherwise = map(self.rough, (*relation.args, *branches))
        holds = _COMPARISONS[relation.op](left.value, right.value)
        value = np.where(holds, then.value, otherwise.value)
        exact = np.ndim(then.error) == np.ndim(otherwise.error) == 0
        error = 0.0 if exact else np.where(holds, then.error, otherwise.error)
        if all(side.op in ("at", "num", "real", "int") for side in relation.args):
            return Rough(value, error)
        gap = abs(left.value - right.value)
        doubtful = (gap > 0) & (gap <= left.error + right.error)
        return Rough(value + 0 * gap, error + np.where(doubtful, abs(then.value - otherwise.value), 0))

    def _over_range(self, binder: Term) -> Rough:
        with self.within(binder) as index:
            if index is None:
                return Rough(np.array([{"sum": 0.0, "prod": 1.0}.get(binder.op, math.nan)]))
            value, error = self.rough(body_at(binder, index))
            if binder.op == "sum":
                value = self.spread(value, 0)
                total = value.sum(axis=0)
                carried = self.spread(error, 0).sum(axis=0) if np.ndim(error) else 0.0
                return Rough(total, carried + _ROUNDING * math.sqrt(len(value)) * abs(total))
            if binder.op == "prod":
                shares = self.spread(error / (abs(value) + _TINY) + _ROUNDING, 0).sum(axis=0)
                product = self.spread(value, 1).prod(axis=0)
                return _capped(product, abs(product) * shares)
            sign = 1 if binder.op == "greatest" else -1
            extreme = self.spread(sign * value, -math.inf).max(axis=0)
            return Rough(np.where(extreme == -math.inf, math.nan, sign * extreme), self.spread(error, 0).max(axis=0))


class Survey(Evaluation):
    """A dry run, which finds the indices at which each table is read."""

    def __init__(self, sizes: Mapping[Term, float]) -> None:
        super().__init__(sizes, {}, None)
        self.reach: dict[Term, list[tuple[int, int]]] = {}

    def _given(self, term: Term) -> Rough:
        indices = [np.nan_to_num(self.rough(index).value) for index in term.args[1:]]
        if indices:
            seen = [(int(index.min()), int(index.max())) for index in indices]
            before = self.reach.get(term.args[0], seen)
            self.reach[term.args[0]] = [(min(a, c), max(b, d)) for (a, b), (c, d) in zip(seen, before, strict=True)]
        return Rough(np.ones(np.broadcast_shapes((1,), *(index.shape for index in indices))))


def _rounded(value: Array, carried: Array = 0.0) -> Rough:
    return Rough(value, carried + _ROUNDING * abs(value))


def _capped(value: Array, carried: Array) -> Rough:
    """An overflow is a value that is not known, which is not the same as none."""
    capped = np.maximum(np.minimum(value, _HUGE), -_HUGE)
    return _rounded(capped, np.where(capped == value, carried + _TINY, math.inf))


def _divide(top: Rough, bottom: Rough) -> Rough:
    value = top.value / np.where(bottom.value == 0, math.nan, bottom.value)
    return _rounded(value, (top.error + abs(value) * bottom.error) / np.maximum(abs(bottom.value) - bottom.error, 0))


def _power(base: Rough, exponent: Rough) -> Rough:
    value, size = base.value**exponent.value, abs(base.value)
    carried = abs((size + base.error) ** exponent.value - abs(value))
    if np.ndim(exponent.error):
        carried = carried + abs(value * np.log(size + _TINY)) * exponent.error
    return _capped(np.where((size == 0) & (exponent.value < 0), math.nan, value), carried)


def _exp(x: Rough) -> Rough:
    value = np.exp(x.value) + _TINY
    return _capped(value, value * np.expm1(x.error))


def _log(x: Rough) -> Rough:
    value = np.log(np.where(x.value > 0, x.value, math.nan))
    return _rounded(value, x.error / np.maximum(x.value - x.error, 0))


def _sqrt(x: Rough) -> Rough:
    value = np.sqrt(np.where(x.value < -x.error, math.nan, np.maximum(x.value, 0)))
    return _rounded(value, x.error / (value + np.sqrt(x.error) + _TINY))


def _by_differences(function: Callable[..., Array], *args: Rough) -> Rough:
    value = np.atleast_1d(function(*(arg.value for arg in args)))
    if not any(np.ndim(arg.error) for arg in args):
        return _capped(value, 0.0)
    return _capped(value, abs(function(*(arg.value + arg.error for arg in args)) - value) + 1e-13 * abs(value))


@lru_cache
def _one_by_one(op: str) -> Callable[..., Array]:
    def total(*args: float) -> float:
        try:
            return OPERATIONS[op].on_floats(*args)
        except OverflowError:
            return math.inf
        except (ArithmeticError, ValueError):
            return math.nan

    return np.vectorize(total, otypes=[float])


_COMPARISONS = dict(
    zip(RELATIONS, (np.less, np.less_equal, np.equal, np.not_equal, np.greater_equal, np.greater), strict=True)
)
# Any other operator is taken from the table of operations, one number at a time.
_RULES: dict[str, Callable[..., Rough]] = {
    "add": lambda a, b: _rounded(a.value + b.value, a.error + b.error),
    "mul": lambda a, b: Rough(a.value * b.value, (abs(a.value) + a.error) * b.error + abs(b.value) * a.error),
    "neg": lambda x: Rough(-x.value, x.error),
    "abs": lambda x: Rough(abs(x.value), x.error),
    "min": lambda a, b: Rough(np.minimum(a.value, b.value), a.error + b.error),
    "max": lambda a, b: Rough(np.maximum(a.value, b.value), a.error + b.error),
    "floor": lambda x: Rough(np.floor(x.value)),
    "ceil": lambda x: Rough(np.ceil(x.value)),
    "div": _divide,
    "pow": _power,
    "exp": _exp,
    "log": _log,
    "sqrt": _sqrt,
    **{op: partial(_by_differences, getattr(np, op)) for op in ("sinh", "cosh", "tanh")},
}
