"""The search for a finite model in which a statement with sums fails or has no value: small ones first, then large."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from symbounds.kernel.certificates import Checked
from symbounds.kernel.errors import SymboundsError
from symbounds.kernel.terms import Statement, Term
from symbounds.refuter.models.confirming import confirmed, tidied
from symbounds.refuter.models.evolution import batch_size, generations
from symbounds.refuter.models.readings import Gauge, Readings
from symbounds.refuter.models.shrinking import lengths, simpler_models
from symbounds.refuter.search import Refuter
from symbounds.sampling.models.arrays import Array, TooLarge
from symbounds.sampling.models.drawing import plain_models, varied_models
from symbounds.sampling.models.families import Family
from symbounds.sampling.models.grounding import Grounding
from symbounds.sampling.models.outlines import LARGEST, Sizes
from symbounds.sampling.models.spaces import Space
from symbounds.sampling.strategies import all_hold

_WORK_A_SECOND = 600_000
_QUICK_WORK = 60_000
_DESCENT_WORK = 75_000
_RESIZING_WORK = 400_000
_KERNEL_WORK = 15  # for each part of a term that it works out
_LADDER = (10, 40, 300, 16, 100, 1000, 7, 5000)
_MOST_GROUNDED = 12  # variables, for the scalar refuter


class _Lead(NamedTuple):
    """A model that seems to fail, or to be without a value."""

    space: Space
    model: Array
    suspect: bool = False


class ModelRefuter:
    """As ``Refuter``, for a statement with sums or tables."""

    def __init__(self, statement: Statement, deadline: float) -> None:
        self.statement, self.deadline = statement, deadline
        self._family, self._gauge = Family(statement), Gauge(statement)
        self._outline, self._random = self._family.outline, self._family.random
        self.trail = self._gauge.trail
        self._inside: list[_Lead] = []
        self._false_suspects = 0
        self._steps = self._plan()

    def quick_search(self) -> Checked | None:
        """A look of a tenth of a second, at the smallest models and a few large ones."""
        return self._run(_QUICK_WORK, self.deadline)

    def search(self, seconds: float) -> Checked | None:
        """A search of so many seconds at most. Each call goes on to new models."""
        return self._run(seconds * _WORK_A_SECOND, time.monotonic() + seconds)

    def knows_domain_point(self) -> bool:
        """Whether the kernel confirms that some model met so far satisfies the hypotheses."""
        return next(self.domain_points(), None) is not None

    def domain_points(self) -> Iterator[dict[Term, Term]]:
        for lead in self._inside:
            with suppress(SymboundsError):
                if all_hold(self.statement.hypotheses, point := lead.space.exact(lead.model)):
                    yield point

    def _run(self, work: float, end: float) -> Checked | None:
        limit = self._gauge.work + work
        with np.errstate(all="ignore"):
            for found in self._steps:
                if found is not None:
                    return tidied(self._outline, found)
                if self._gauge.work > limit or time.monotonic() > min(end, self.deadline):
                    break
        return None

    def _plan(self) -> Iterator[Checked | None]:
        """Yields after each piece of work, so that the search can be paused."""
        for task in self._tasks():
            self._gauge.work += 500
            with suppress(TooLarge):
                yield from task
            yield None

    def _tasks(self) -> Iterator[Iterator[Checked | None]]:
        family, small = self._family, self._family.small_sizes
        glanced = small[: 3 + 3 * len(self._outline.sizes)] if self._outline.tables else small[:14]
        for place, sizes in enumerate(glanced):
            yield self._sample(family.space(sizes), 100)
            if place == min(3, len(glanced) - 1):
                yield self._sample(family.networked(sizes, least=True), 100)
        for size in (30, 1000) if self._outline.tables or self._outline.scalars else (30, 1000, LARGEST):
            yield self._sample(family.large(size), 12, plain=False)
        for turn in count():
            if small:
                yield self._descend(self._small_space(turn), _DESCENT_WORK * (0.6 if turn < 4 else 1 + turn % 3))
            for size in (200, 4000, LARGEST) if turn % 8 == 0 else (20_000,) * (turn % 8 == 2):
                yield self._sample(family.large(size), 40)
            yield self._descend(family.large(_LADDER[turn % len(_LADDER)]), _DESCENT_WORK / 2)
            for sizes in small[len(glanced) + 4 * turn :][:4]:
                yield self._sample(family.space(sizes), 50)
            for _ in range(3 if self._outline.labels and small else 0):
                yield self._sample(self._small_space(turn, wide=True), 200)
            if turn % 4 == 2 and small:
                yield self._ground(small[(1 + turn // 4) % min(len(small), 3 ** len(self._outline.sizes))], turn)

    def _small_space(self, turn: int, *, wide: bool = False) -> Space | None:
        small, breadth = self._family.small_sizes, len(self._outline.sizes) ** 2
        ranks = (4, 8, 2, 4, 9, 8) if wide else (1, 2, 1, 4, 2, 1, 0, 5) if not self._outline.labels else (3, 2, 4, 5)
        rank = ranks[self._random.integers(len(ranks)) if wide else turn % len(ranks)]
        sizes = small[min(rank * breadth + int(self._random.integers(breadth or 1)), len(small) - 1)]
        if wide and self._outline.chances is not None:
            sizes = self._resized(sizes, self._outline.sizes.index(self._outline.chances[1]), rank)
        networked = self._family.networked(sizes, least=turn == 0) if turn % 4 != 3 else None
        return networked or self._family.space(sizes)

    def _sample(self, space: Space | None, most: int, *, plain: bool = True) -> Iterator[Checked | None]:
        draws = (plain_models, varied_models) if plain and space and space.free.any() else (varied_models,)
        for draw in draws if space else ():
            assert space is not None
            models = draw(space, self._random, batch_size(space, most))
            readings = self._gauge.read(space, models)
            self._gauge.work += 600 * len(space.blocks)
            lead = _lead(space, models, readings.fails)
            yield lead and self._confirm(lead)
            if draw is plain_models or not space.free.any():
                self._note_inside(space, models, readings)
                lead = _lead(space, models, readings.suspect) if self._false_suspects < 6 else None
                yield lead and self._confirm(lead._replace(suspect=True))
                self._false_suspects += lead is not None

    def _descend(self, space: Space | None, work: float) -> Iterator[Checked | None]:
        if space is None or not space.free.any():
            yield from self._sample(space, 1)
            return
        limit, misled = self._gauge.work + work, 0
        for models, readings in generations(space, self._gauge, self._random):
            self._note_inside(space, models, readings)
            lead = _lead(space, models, readings.fails)
            yield lead and self._confirm(lead)
            misled += lead is not None
            if self._gauge.work > limit or misled > 1:
                return

    def _note_inside(self, space: Space, models: Array, readings: Readings) -> None:
        if len(self._inside) < 8 and space.cells < 20_000 and readings.inside.any():
            self._inside.append(_Lead(space, models[:, readings.inside.argmax()]))

    def _ground(self, sizes: Sizes, turn: int) -> Iterator[Checked | None]:
        """The scalar refuter reaches numbers beyond floats, and exact ties at irrational points."""
        space, point = self._family.space(sizes), self._outline.point(sizes)
        if space is None or not 0 < space.height <= _MOST_GROUNDED or space.cells > 1500 or self._outline.labels:
            return
        grounding, seconds = Grounding(point), min(0.08 + turn / 50, 0.4)
        self._gauge.work += seconds * _WORK_A_SECOND
        with suppress(SymboundsError):
            hypotheses, conclusions = (
                tuple(each for relation in relations for each in grounding.relations(relation))
                for relations in (self._outline.conditions, self.statement.conclusions)
            )
            refuter = Refuter(Statement(hypotheses, conclusions), self.deadline)
            if found := refuter.quick_search() or refuter.search(seconds):
                values = {grounding.keys.get(name, name): value for name, value in found.certificate.point.items()}
                spare = space.exact(plain_models(space, self._random, 1)[:, 0])
                yield confirmed(self.statement, spare | values, [found.verdict])

    def _confirm(self, found: _Lead) -> Checked | None:
        smaller = self._smallest(found)
        is_long_tie = found.suspect and found.space.cells > 20_000  # slow to work out, and no likelier to fail
        for lead in [smaller] if smaller is found or is_long_tie else [smaller, found]:
            space = lead.space
            models = simpler_models(space, lead.model, self._gauge, self._random, suspect=lead.suspect)
            for place in dict.fromkeys([0, len(models) // 2, len(models) - 1]):
                self._gauge.work += 1000 + _KERNEL_WORK * space.cells
                verdicts = ("undefined", "refuted") if lead.suspect else ("refuted",)
                with suppress(SymboundsError):
                    if checked := confirmed(self.statement, space.exact(models[place]), verdicts):
                        return checked
        return None

    def _smallest(self, lead: _Lead) -> _Lead:
        """Lower all sizes together, then bisect each, from its small end. Networks are as small as they can be."""
        limit = self._gauge.work + _RESIZING_WORK
        names = self._outline.sizes if lead.space.network is None else []
        while len(names) > 1 and all(name.op == "int" for name in names) and max(lead.space.sizes) > 3:
            smaller = self._carried(lead, tuple(Fraction((2 * size + 2) // 3) for size in lead.space.sizes))
            if smaller is None:
                break
            lead = smaller
        for place, name in enumerate(names):
            holds_at = 0
            while name.op == "int" and (size := int(lead.space.sizes[place])) > holds_at + 1:
                if self._gauge.work > limit:
                    return lead
                middle = min((holds_at + size) // 2, 2 * holds_at + 1)
                smaller = self._carried(lead, self._resized(lead.space.sizes, place, middle))
                lead, holds_at = (lead, middle) if smaller is None else (smaller, holds_at)
        return lead

    def _carried(self, lead: _Lead, sizes: Sizes) -> _Lead | None:
        """A failing model of other sizes: a part of the one at hand, or a new one."""
        space = self._family.space(sizes) if self._outline.allows(sizes) else None
        if space is None:
            return None
        most = batch_size(space, 40)
        models = space.settle(_parts_of(lead, space, most, self._random))
        readings = self._gauge.read(space, models)
        if lead.suspect:
            found = _lead(space, models, readings.suspect)
            return found and found._replace(suspect=True)
        found = _lead(space, models, readings.fails)
        for models, readings in islice(generations(space, self._gauge, self._random), 0 if found else 3):
            if found := _lead(space, models, readings.fails):
                break
        return found

    @staticmethod
    def _resized(sizes: Sizes, place: int, size: int) -> Sizes:
        return (*sizes[:place], Fraction(size), *sizes[place + 1 :])


def _lead(space: Space, models: Array, chosen: Array) -> _Lead | None:
    if not chosen.any():
        return None
    models = models[:, chosen][:, :20]
    return _Lead(space, models[:, lengths(space, models).argmin()])


def _parts_of(lead: _Lead, space: Space, count: int, random: np.random.Generator) -> Array:
    """Models made of some of the entries of a larger one: the first, the last, evenly spaced ones, or any."""
    models = np.zeros((space.height, count))
    for column in range(count):
        picks: dict[tuple[int, int], Array] = {}
        for name, extent in space.extents.items():
            old = lead.space.extents.get(name, extent)
            table = lead.model[old.rows].reshape(old.shape) if name in lead.space.extents else np.ones(old.shape)
            for axis, (before, after) in enumerate(zip(old.shape, extent.shape, strict=True)):
                if (before, after) not in picks:
                    first = np.arange(after)
                    options = [first, first + before - after, first * before // after]
                    any_of = np.sort(random.choice(before, after, replace=after > before))
                    picks[before, after] = options[column] if column < len(options) else any_of
                table = table.take(picks[before, after], axis=axis, mode="clip")
            models[extent.rows, column] = table.ravel()
    return models
