"""The search for a point at which a statement fails or has no value."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from flint import fmpq

from symbounds.kernel.certificates import Certificate, Checked, replay
from symbounds.kernel.errors import LimitError, ProofError
from symbounds.kernel.terms import Statement, difference, negation
from symbounds.refuter.candidates import Candidates, CounterexampleFound, Readings
from symbounds.refuter.counterexamples import Counterexample, Shrinker, assignment_at
from symbounds.refuter.local_search import local_search
from symbounds.refuter.slices import slices
from symbounds.sampling.charts import charts
from symbounds.sampling.places import edges, far_charts, guards, landmarks, seams, simple_grid
from symbounds.sampling.probe import OutOfWork, Probe, State

WORK_A_SECOND = 1_500_000
_QUICK_WORK = 25_000
_SHRINKING_WORK = 500_000
_RESTART_WORK = 60_000
_DEPTHS = (0, 2, 5, 10, 20, 45, 110, 420)
_FAR_EXPONENTS = (3, 5, 7, 12, 30, 70, 150, 400, 1100, 2000, 3900, 10**5, 10**9)


class Refuter:
    """Searches a statement without ``exists``. What it does depends on the work allowed, not on the clock.

    ``deadline``, on the clock of ``time.monotonic``, only cuts a search short on a machine that is too slow for it.
    """

    def __init__(self, statement: Statement, deadline: float) -> None:
        self.statement, self.deadline = statement, deadline
        self._candidates = Candidates(statement)
        self._random, self.trail = self._candidates.random, self._candidates.trail
        self._charts = charts(statement.hypotheses, statement.variables)
        self._turns = count()

    def quick_search(self) -> Checked | None:
        """A look of a few milliseconds, at poles, simple points, edges and some samples."""
        return self._certified(self._run(self._quick_search, _QUICK_WORK, 512))

    def search(self, seconds: float) -> Checked | None:
        """A search worth about so many seconds. Each call goes on to new points."""
        return self._certified(self._run(self._search, seconds * WORK_A_SECOND))

    def knows_domain_point(self) -> bool:
        """Whether the kernel confirms that some point met so far satisfies the hypotheses."""
        self._candidates.meter.allow(math.inf, math.inf)
        return any(
            self._candidates.checker.in_domain(assignment_at(chart, point)) for chart, point in self._candidates.inside
        )

    def _run(self, strategy: Callable[[], None], work: float, max_bits: int | None = None) -> Counterexample | None:
        self._candidates.meter.allow(work, self.deadline, max_bits)
        try:
            strategy()
        except CounterexampleFound as found:
            return found.failing
        except (OutOfWork, LimitError):
            pass
        return None

    def _certified(self, failing: Counterexample | None) -> Checked | None:
        if failing is None:
            return None
        simplest = self._shrunk(failing)
        size = len(self.statement.variables)
        for _ in range(3 if size > 1 else 0):  # shrinking can stall in a narrow valley, so try other starts
            other = self._run(self._search, _RESTART_WORK) if simplest.cost > (0, 3.5 * size) else None
            if other is not None and simplest.verdict in ("refuted", other.verdict):
                simplest = min(simplest, self._shrunk(other), key=lambda found: found.cost)
        for candidate in (simplest, failing):
            with suppress(ProofError):
                return replay(Certificate(self.statement, candidate.verdict, point=dict(candidate.assignment)))
        return None

    def _shrunk(self, failing: Counterexample) -> Counterexample:
        shrinker = Shrinker(self._candidates.checker, failing)
        self._run(lambda: shrinker.shrink(self._targets()), _SHRINKING_WORK)
        return shrinker.best

    def _targets(self) -> list[Probe]:
        return [self._candidates.probe(chart, claim) for claim in self.statement.conclusions for chart in self._charts]

    def _quick_search(self) -> None:
        candidates = self._candidates
        grids = {probe: list(simple_grid(probe.chart, 8 + 16 * len(probe.chart.free))) for probe in self._targets()}
        for probe, grid in grids.items():
            candidates.visit_zeros(probe, map(difference, guards(probe.relation)), grid[0], ())
        for probe, grid in grids.items():
            candidates.evaluate_all(probe, grid)
        for probe, grid in grids.items():
            candidates.visit_zeros(probe, seams(probe.chart, probe.relation), grid[0], ())
            candidates.evaluate_all(probe, candidates.samples(probe.chart, 8 + 8 * len(probe.chart.free)))

    def _search(self) -> None:
        """Turns of growing effort: the whole domain, its slices and far reaches, and what must be defined."""
        targets = self._targets()
        for turn in self._turns:
            for probe in targets:
                seen = self._explore(probe, effort=min(turn + 2, 6), thorough=turn < 2)
                if not seen:
                    self._seek_domain(probe)
                for part in slices(self._candidates, probe, [point for point, _ in seen], turn):
                    self._explore(part, effort=1, thorough=self._random.random() < 0.2)
            if not any(probe.chart.free for probe in targets):
                return
            for probe in targets:
                self._explore_far(probe, turn)
                for guard in guards(probe.original) if turn % 4 == 1 else ():
                    if guard.args[0].args:
                        self._explore(self._candidates.probe(probe.chart, guard), effort=1, thorough=False)

    def _explore(self, probe: Probe, *, effort: int, thorough: bool) -> Readings:
        candidates, chart, size = self._candidates, probe.chart, len(probe.chart.free)
        grid = list(simple_grid(chart, effort**2 * 25 * size + 1 if thorough else 12))
        candidates.meter.spend(300)
        seen = candidates.evaluate_all(probe, grid) + candidates.evaluate_all(
            probe, candidates.samples(chart, 15 * effort * size)
        )
        starts = [point for point, _ in seen] or grid
        if size > 1 or thorough:
            places = [*map(difference, guards(probe.relation)), *seams(chart, probe.relation)]
            places += landmarks(chart, probe.relation) if thorough else []
            seen += candidates.visit_zeros(
                probe, places, starts[0] if thorough else self._random.choice(starts), _DEPTHS
            )
        for _ in range(effort * 3 if seen and size else 0):
            local_search(candidates, probe, seen)
        return seen

    def _seek_domain(self, probe: Probe) -> None:
        """No point of a thin domain was met: descend on how far one hypothesis is from holding, under the others."""
        for hypothesis in probe.chart.hypotheses:
            relaxed = self._candidates.probe(probe.chart.without(hypothesis), negation(hypothesis))
            self._explore(relaxed, effort=1, thorough=False)

    def _explore_far(self, probe: Probe, turn: int) -> None:
        """Past the range of floats, by making an exponent the variable. Each turn takes one variable."""
        free = probe.chart.free
        if not free or turn > 3 * len(free):
            return
        place = turn % len(free)
        starts = [*simple_grid(probe.chart, 1), *self._candidates.samples(probe.chart, 3)]
        others = [start[:place] + start[place + 1 :] for start in starts]
        edge = self._random.choice([edge for edge in edges(probe.chart, free[place]) if edge != 0] or [fmpq(0)])
        for chart in far_charts(probe.chart, free[place], edge):
            far = self._candidates.probe(chart, probe.original)
            points = ((*self._random.choice(others), fmpq(exponent)) for exponent in _FAR_EXPONENTS)
            self._candidates.evaluate_all(far, (point for point in points if far.read(point).state is State.FAILS))
