"""How near each of many models comes to breaking a statement, going by floats."""

from __future__ import annotations

from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from symbounds.kernel.terms import ONE, Statement, Term, subterms
from symbounds.refuter.trail import Trail
from symbounds.sampling.models.arrays import Array, Evaluation
from symbounds.sampling.models.spaces import Space
from symbounds.syntax.indices import innermost

_OUTSIDE = 1e4  # above the logarithm of any float
_TIE = 1e-12
_MOST_TOLD = 1500  # parts of terms, in a model that the kernel may be asked to work out only to tell of it


class Readings(NamedTuple):
    """A ``suspect`` model has no value, or a tie in a strict relation. A descent makes ``height`` small."""

    inside: Array
    fails: Array
    suspect: Array
    height: Array


def scales_of(statement: Statement) -> list[Term]:
    """The parts of the conclusions. A claim that is nearly tight is so relative to one of these."""
    sides = [side for conclusion in statement.conclusions for side in innermost(conclusion).args]
    known = set(statement.variables)
    parts = [part for part in subterms(*sides) if part.variables and part.variables <= known and part.op != "neg"]
    values = [part for part in parts if part.op not in ("reals", "ints", "<", "<=", "==", "!=", ">=", ">")]
    return [*(side for side in sides if side in values), ONE, *values[::-1]]


class Gauge:
    """``work`` counts operations, so that a search does the same on every machine."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.scales = statement, scales_of(statement)
        self.work, self.trail = 0.0, Trail()

    def read(self, space: Space, models: Array, scales: tuple[Term, ...] = (ONE,)) -> Readings:
        """The models fall into as many equal groups as there are scales, and each is measured against its own."""
        evaluation, count = space.evaluation(models), models.shape[1]
        inside, shortfall = self._conditions(space, evaluation)
        fails, suspect, lowest = np.zeros(count, bool), np.zeros(count, bool), np.full(count, np.inf)
        margins = np.full(count, np.inf)
        for conclusion in self.statement.conclusions:
            least, most, undefined = evaluation.margin(conclusion)
            fails |= most < 0
            suspect |= undefined | (_is_strict(conclusion) & (least <= 0) & (most < 1e-9))
            # Where rounding hides the margin there is nothing to learn, so a descent is kept away from there.
            lowest = np.fmin(lowest, np.where(least > 0, most, np.inf))
            margins = np.fmin(margins, np.where(least > 0, most, np.where(most < _TIE, 0, np.inf)))
        self._note(space, models, inside, np.where(inside & ~fails & ~suspect, margins, np.inf))
        group = np.arange(count) * len(scales) // count
        sizes = np.choose(group, [abs(evaluation.rough(scale).value) for scale in scales])
        height = np.nan_to_num(np.log(lowest / sizes), nan=_OUTSIDE / 2, posinf=_OUTSIDE / 2, neginf=_OUTSIDE / 2)
        self.work += 400 + 15 * evaluation.steps + evaluation.cells / 60 + models.size / 8
        return Readings(inside, inside & fails, inside & suspect, np.where(inside, height, _OUTSIDE + shortfall))

    def _note(self, space: Space, models: Array, inside: Array, margins: Array) -> None:
        size = hash(space.sizes)
        self.trail.count((size, model.tobytes()) for model in models.T[inside])
        if space.cells <= _MOST_TOLD and margins.min(initial=np.inf) < self.trail.least:
            self.trail.least = float(margins.min())
            self.trail.closest = partial(space.exact, models[:, margins.argmin()].copy())

    def _conditions(self, space: Space, evaluation: Evaluation) -> tuple[Array, Array]:
        models = evaluation.values
        insides, shortfall = [space.within_bounds(models)], np.zeros(models.shape[1])
        for condition in space.measured:
            least, most, undefined = evaluation.margin(condition)
            near = most >= 0 if innermost(condition).op == "==" else (most >= 0) & (least + most >= -most * 1.5)
            holds = (least > 0 if _is_strict(condition) else near & (most < np.inf)) & ~undefined
            insides.append(holds)
            shortfall = shortfall + np.where(holds, 0, np.nan_to_num(np.log1p(abs(least)), nan=99, posinf=99))
        return reduce(np.logical_and, insides), shortfall


def _is_strict(relation: Term) -> bool:
    return innermost(relation).op in ("<", ">", "!=")
