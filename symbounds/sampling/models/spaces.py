"""The models of one size, as the columns of a matrix, with the conditions met by construction wherever that can be.

Bounds are met by moving a value onto them, a total by its largest term, independence by a network, and another
equality by solving it for one value. What is left is only measured.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from flint import fmpq

from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.indices import instance_of, universal_range
from symbounds.kernel.points import MAX_TERMS, evaluate
from symbounds.kernel.terms import ONE, Term, apply, body_at, difference, is_integer, kind, number, rewrite, substitute
from symbounds.sampling.models.arrays import Array, Evaluation, Extent, Survey, TooLarge
from symbounds.sampling.models.grounding import Grounding, all_parts
from symbounds.sampling.models.networks import Network
from symbounds.sampling.models.outlines import Outline, Sizes
from symbounds.sampling.roots import roots
from symbounds.sampling.strategies import simplest
from symbounds.support.rationals import as_fraction
from symbounds.syntax.indices import innermost

_MOST_CELLS = 450_000  # parts of terms that the kernel would work out, for one model
_MOST_SOLVED = 70  # the longest table whose equalities are written out and solved
_MOST_SWEEPS = 12
_FARTHEST = 1e100


class Bound(NamedTuple):
    """A variable or an entry is at least (sign 1) or at most (-1) the ``limit``, for all indices of a condition."""

    condition: Term
    side: int
    sign: int
    strict: bool
    sweeps: int


class Total(NamedTuple):
    """Each line of ``rows`` holds values that are not negative, and add up to ``value``."""

    rows: Array
    value: Fraction


class Space:
    """Raises TooLarge if the kernel could not confirm such a model. Call it with NumPy's warnings off."""

    def __init__(self, outline: Outline, sizes: Sizes, network: Network | None = None) -> None:
        self.outline, self.sizes, self.network = outline, sizes, network
        self._floats = dict(zip(outline.sizes, map(float, sizes), strict=True))
        self._lay_out()
        self.low, self.high = np.full(self.height, -math.inf), np.full(self.height, math.inf)
        self.open_low, self.open_high = np.zeros(self.height, bool), np.zeros(self.height, bool)
        self.whole, self.free = np.zeros(self.height, bool), np.ones(self.height, bool)
        self.source = np.arange(self.height)
        for name, extent in self.extents.items():
            self.whole[extent.rows] = is_integer(name) or name in outline.labels
        self.totals: list[Total] = []
        self._moving: list[Bound] = []
        self._solved: list[tuple[int, Term]] = []
        self.measured = [each for each in outline.conditions if not (network and each in network.ensures)]
        self.measured = [each for each in self.measured if not self._take_bound(each)]
        self._follow_network()
        self.measured = [each for each in self.measured if not self._take_total(each)]
        self._solve([each for each in self.measured if innermost(each).op == "=="])

    def evaluation(self, models: Array) -> Evaluation:
        return Evaluation(self._floats, self.extents, models)

    def settle(self, models: Array, *, tidy: bool = False) -> Array:
        """Models near these that meet the easy conditions. With ``tidy``, values move to short numbers."""
        models = self._confined(np.clip(np.nan_to_num(models), -_FARTHEST, _FARTHEST))
        for rows, value in self.totals:
            weights = models[rows]
            weights = np.where(weights.any(axis=1, keepdims=True), weights, 1)
            models[rows] = weights * (float(value) / weights.sum(axis=1, keepdims=True, dtype=np.longdouble))
        return self.follow(models, tidy=tidy)

    def follow(self, models: Array, *, tidy: bool = False) -> Array:
        """Bring the values that are bounded by others, or decided by others, into line."""
        self.complete(models)
        for bound in self._moving:
            for _ in range(bound.sweeps):
                if not self._pull(bound, models, tidy):
                    break
        return self.complete(self._confined(models)) if self._moving else models

    def complete(self, models: Array) -> Array:
        """Fill in, in place, the values that the equalities decide."""
        self._add_up(models)
        for row, root in self._solved:
            models[self.source == row] = self.evaluation(models).rough(root).value
        return models

    def within_bounds(self, models: Array) -> Array:
        low, high = self.low[:, None], self.high[:, None]
        above = (models > low) | (models == low) & ~self.open_low[:, None]
        return (above & ((models < high) | (models == high) & ~self.open_high[:, None])).all(axis=0)

    def exact(self, model: Array) -> dict[Term, Term]:
        """The point that one column stands for. Its equalities hold exactly."""
        column = np.array([[as_written(value)] for value in np.nan_to_num(model).tolist()], object).reshape(-1, 1)
        self._add_up(column)
        values = [number(value) for value in column[: len(self.keys), 0]]
        for row, root in self._solved:
            solution = rewrite(substitute(root, dict(zip(self.keys, values, strict=True))), _worked_out)
            values = [solution if source == row else value for source, value in zip(self.source, values, strict=False)]
        return self.outline.point(self.sizes) | dict(zip(self.keys, values, strict=True))

    @cached_property
    def keys(self) -> list[Term]:
        """The variable or the entry of each row, but for the rows of a network's laws."""
        keys = []
        for name, (_, firsts, shape) in self.extents.items():
            ranges = [range(first, first + length) for first, length in zip(firsts, shape, strict=True)]
            keys += [apply("at", name, *indices) for indices in product(*ranges)] if shape else [name]
        return keys

    def _lay_out(self) -> None:
        survey, statement = Survey(self._floats), self.outline.statement
        for relation in statement.hypotheses + statement.conclusions:
            survey.margin(relation)
            if survey.cells > _MOST_CELLS:
                raise TooLarge
        self.cells = survey.cells
        self.extents: dict[Term, Extent] = {}
        self.height = 0
        for name in self.outline.scalars + [table for table in self.outline.tables if table in survey.reach]:
            reach = survey.reach.get(name, [])
            extent = Extent(self.height, tuple(a for a, _ in reach), tuple(b - a + 1 for a, b in reach))
            self.extents[name], self.height = extent, extent.rows.stop
        if self.height > MAX_TERMS:
            raise TooLarge
        self.blocks = [extent.rows for extent in self.extents.values()]
        self._factors: list[Array] = []
        for node in range(len(self.network.nodes)) if self.network else ():
            places = self.height + self.network.factor(node)  # type: ignore[union-attr]
            self._factors.append(places)
            self.blocks.append(slice(self.height, int(places.max()) + 1))
            self.height = self.blocks[-1].stop

    def _follow_network(self) -> None:
        if self.network is None or self.outline.chances is None:
            return
        network = self.network
        self._joint = self.extents[self.outline.chances[0]].rows
        self.free[self._joint] = False
        for node, levels, at, places in zip(network.nodes, network.levels, network.grid(), self._factors, strict=True):
            rows = self.extents[node].rows
            firsts = rows.start + np.unique(at, return_index=True)[1]
            self.source[rows], self.free[rows] = firsts[at], False
            if node in self.outline.labels:
                self.low[rows] = self.high[rows] = at
            else:
                self.free[firsts] = True
            laws = np.unique(places).reshape(-1, levels)
            self.low[laws] = 0
            self.totals.append(Total(laws, Fraction(1)))

    def _is_fixed(self, term: Term) -> bool:
        return not any(name in self.extents or name in self.outline.tables for name in term.variables)

    def _take_bound(self, condition: Term) -> bool:
        """Whether the condition is a constant bound, and so needs no more thought."""
        relation = innermost(condition)
        alone = [side for side, term in enumerate(relation.args) if term.op == "at" or term in self.extents]
        if relation.op in ("==", "!=") or not alone:
            return False
        # An entry gives way to a variable, and a later entry to an earlier one.
        side = max(alone, key=lambda side: (relation.args[side].size, side))
        moved, limit = relation.args[side], relation.args[1 - side]
        sign = 1 if (relation.op in (">", ">=")) == (side == 0) else -1
        recurs = moved.op == "at" and moved.args[0] in limit.variables
        bound = Bound(condition, side, sign, relation.op in ("<", ">"), _MOST_SWEEPS if recurs else 1)
        if not (self._is_fixed(limit) and all(map(self._is_fixed, moved.args[1:]))):
            self._moving.append(bound)
            return False
        rows, _, limits = self._places(bound, np.zeros((self.height, 1)))
        ends, opens = (self.low, self.open_low) if sign > 0 else (self.high, self.open_high)
        (np.maximum if sign > 0 else np.minimum).at(ends, rows, limits)
        opens[rows[ends[rows] == limits]] |= bound.strict
        return True

    def _places(self, bound: Bound, models: Array) -> tuple[Array, Array, Array]:
        """The rows and the columns that a bound speaks of, and its limit at each."""
        evaluation = self.evaluation(models)
        with ExitStack() as scopes:
            relation = _entered(evaluation, bound.condition, scopes)
            if relation is None:
                return np.zeros(0, int), np.zeros(0, int), np.zeros(0)
            rows, limits = evaluation.rows(relation.args[bound.side]), evaluation.rough(relation.args[1 - bound.side])
            *places, inside = np.broadcast_arrays(
                rows, np.arange(models.shape[1]), limits.value, evaluation.in_ranges()
            )
        return places[0][inside], places[1][inside], places[2][inside]

    def _pull(self, bound: Bound, models: Array, tidy: bool) -> bool:
        rows, columns, limits = self._places(bound, models)
        rows = self.source[rows]
        shortfall = bound.sign * (limits - models[rows, columns])
        short = np.isfinite(limits) & ((shortfall >= 0) if bound.strict else (shortfall > 0))
        limits = limits[short]
        if bound.strict:
            limits = limits + bound.sign * (np.minimum(shortfall[short], abs(limits)) + 1e-3 * (limits == 0)) / 8
        if tidy:
            limits = bound.sign * to_digits(bound.sign * limits, 3, 0.5 - 1e-9)
        (np.maximum if bound.sign > 0 else np.minimum).at(models, (rows[short], columns[short]), limits)
        return bool(short.any())

    def _confined(self, models: Array) -> Array:
        """A value beyond a closed end moves onto it, and one beyond an open end is mirrored in it."""
        low, high = self.low[:, None], self.high[:, None]
        for ends, opens, sign in ((low, self.open_low, 1), (high, self.open_high, -1)):
            if opens.any():
                excess = sign * (ends - models)
                step = np.minimum(np.where(excess > 0, excess, 1), (high - low) / 2)
                models = np.where(opens[:, None] & (excess >= 0), ends + sign * step, models)
        models = np.minimum(np.maximum(models, low), high)
        models[self.whole] = np.round(models[self.whole])
        return models

    def _take_total(self, condition: Term) -> bool:
        relation = innermost(condition)
        for side, total in enumerate(relation.args if relation.op == "==" else ()):
            value = relation.args[1 - side]
            if total.body is None or (total.op, total.body.op) != ("sum", "at"):
                continue
            if self.network and self.outline.chances and total.body.args[0] is self.outline.chances[0]:
                return value is ONE
            rows = self._summed_rows(condition, side) if value.variables <= set(self.outline.sizes) else None
            if rows is None or (self.low[rows] < 0).any() or self.whole[rows].any() or not self.free[rows].all():
                continue
            amount = evaluate(value, self.outline.point(self.sizes), 64)
            taken = any(np.isin(rows, other.rows).any() for other in self.totals) or len(np.unique(rows)) < rows.size
            if isinstance(amount, fmpq) and amount > 0 and not taken:
                self.totals.append(Total(rows, as_fraction(amount)))
                return True
        return False

    def _summed_rows(self, condition: Term, side: int) -> Array | None:
        evaluation = self.evaluation(np.zeros((self.height, 1)))
        with ExitStack() as scopes:
            relation = _entered(evaluation, condition, scopes)
            index = None if relation is None else scopes.enter_context(evaluation.within(relation.args[side]))
            if relation is None or index is None or not evaluation.in_ranges().all():
                return None
            rows = evaluation.spread(evaluation.rows(body_at(relation.args[side], index)), 0)
        return rows.reshape(len(rows), -1).T

    def _add_up(self, models: Array) -> None:
        """In floats or in fractions."""
        for rows, value in self.totals:
            parts = models[rows]
            largest = parts.argmax(axis=1)[:, None]
            before = np.take_along_axis(parts, largest, axis=1)
            np.put_along_axis(parts, largest, 0, axis=1)
            if models.dtype == object:
                rest = value - parts.sum(axis=1, keepdims=True)
            else:  # rounding alone must not spoil a simple number
                rest = float(value) - parts.sum(axis=1, keepdims=True, dtype=np.longdouble)
                rest = np.where(abs(rest - before) < 4e-16 * float(value), before, rest)
            np.put_along_axis(parts, largest, rest, axis=1)
            models[rows] = parts
        if self._factors:
            models[:] = models[self.source]
            models[self._joint] = models[np.array(self._factors)].prod(axis=0)

    def _solve(self, equalities: list[Term]) -> None:
        """Each decides one value: if possible one that no earlier equality has met, so that terms stay short."""
        equalities = [each for each in equalities if not each.variables & self.outline.labels]
        if not equalities or any(length > _MOST_SOLVED for each in self.extents.values() for length in each.shape):
            return
        grounding = Grounding(self.outline.point(self.sizes))
        names = [grounding.term(key) for key in self.keys]
        sources = {name: names[source] for name, source in zip(names, self.source, strict=False)}
        summed = {int(row) for total in self.totals for row in total.rows.flat}
        unknowns = {name: row for row, name in enumerate(names) if self.free[row] and row not in summed}
        solved: dict[Term, Term] = {}
        met: set[Term] = set()
        for gap in self._gaps(grounding, equalities):
            gap = substitute(gap, sources)
            with suppress(SymboundsError):
                if found := self._root(gap, {name: row for name, row in unknowns.items() if name not in met}):
                    solved = solved | found
                else:
                    for name in reversed(solved):
                        gap = substitute(gap, {name: solved[name]})
                    solved = self._root(gap, unknowns) | solved
            met |= gap.variables
        for name, root in solved.items():
            self.free[unknowns[name]] = False
            self._solved.append((unknowns[name], substitute(root, grounding.keys)))

    def _gaps(self, grounding: Grounding, equalities: list[Term]) -> Iterator[Term]:
        for equality in equalities:
            with suppress(SymboundsError):
                if not any(part.op == "if" for part in all_parts(innermost(equality))):
                    yield from map(difference, grounding.relations(equality))
                else:  # only a variable that stands alone can be solved for
                    yield from (difference(grounding.term(equality)) for side in equality.args if side in self.extents)

    def _root(self, gap: Term, unknowns: dict[Term, int]) -> dict[Term, Term]:
        present = sorted(gap.variables & unknowns.keys(), key=lambda name: -unknowns[name])
        tried = [*(name for name in present if name in self.extents), *present[:3]] if gap.size < 3000 else []
        options = [(name, found) for name in tried if name.op == "real" and (found := roots(gap, name))]
        if not options:
            return {}
        name, found = min(options, key=lambda option: len(option[1]))
        return {name: self._likeliest(found, unknowns[name]) if found[1:] else found[0]}

    def _likeliest(self, found: tuple[Term, ...], row: int) -> Term:
        """Of several roots, the one that is most often within the bounds of its row."""
        grounding = Grounding({})
        for key in self.keys:
            grounding.term(key)
        evaluation = self.evaluation(self._confined(np.random.default_rng(0).uniform(-0.2, 0.5, (self.height, 32))))
        values = [evaluation.rough(substitute(root, grounding.keys)).value for root in found]
        return found[int(np.argmax([((self.low[row] <= value) & (value <= self.high[row])).sum() for value in values]))]


def _entered(evaluation: Evaluation, relation: Term, scopes: ExitStack) -> Term | None:
    """Go inside every "for all". None if one of their ranges is empty."""
    while universal_range(relation) is not None:
        index = scopes.enter_context(evaluation.within(relation.args[0]))
        if index is None:
            return None
        relation = instance_of(relation, index)
    return relation


def _worked_out(term: Term) -> Term:
    return simplest(term, {}) if term.args and kind(term) == "v" else term


def to_digits(values: Array, digits: Array, lean: Array = 0.0) -> Array:
    """Rounded to so many significant digits. A ``lean`` of 1/2 rounds up, and one of -1/2 down."""
    power = digits - 1 - np.floor(np.log10(np.where(values == 0, 1, abs(values))))
    scale = 10.0 ** abs(power)
    return np.where(power >= 0, np.round(values * scale + lean) / scale, np.round(values / scale + lean) * scale)


@lru_cache(maxsize=1 << 14)
def as_written(value: float) -> Fraction:
    """The short fraction or decimal that a float stands for."""
    decimal = Fraction(f"{value:.14g}")
    if len(f"{value:.14g}") < 12:
        return decimal
    ratio = decimal.limit_denominator(100_000)
    return ratio if abs(ratio - value) <= 3e-13 * abs(value) else decimal
