"""Parts of a domain with fewer variables, where a failure too thin to hit by chance is wide enough to find."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from flint import fmpq

from symbounds.kernel.terms import Term, number
from symbounds.refuter.candidates import Candidates
from symbounds.sampling.charts import Chart
from symbounds.sampling.places import just_inside, landmarks, meeting_places, seams, simple_grid
from symbounds.sampling.probe import Point, Probe, State

_OFFSETS = (3, 9, 1, 5, 25, 2)  # in decimal places
_PLACES_A_TURN = 4


def slices(candidates: Candidates, probe: Probe, inside: Sequence[Point], turn: int) -> Iterator[Probe]:
    """The slices for one turn of a search. ``inside`` holds points of the domain, the simplest first."""
    size = len(probe.chart.free)
    if size < 2:
        return
    if inside:
        yield from _alongside(candidates, probe, inside, _OFFSETS[turn % len(_OFFSETS)])
        yield from _lines(candidates, probe, inside[turn * 7 % len(inside)])
    for _ in range(3 * (size - 1)):
        yield _at_random(candidates, probe)


def _alongside(candidates: Candidates, probe: Probe, inside: Sequence[Point], offset: int) -> Iterator[Probe]:
    """A small, fixed way from where the sides touch, so that a descent can't slide into there."""
    places = meeting_places(probe.chart, probe.relation)[:20]
    start = dict(zip(probe.chart.free, inside[len(inside) // 20], strict=True))
    touching = [place for place in places if _touches(candidates, probe, place, start)]
    for place in candidates.random.sample(touching, min(len(touching), _PLACES_A_TURN)):
        for piece in probe.chart.where_zero(place - fmpq(candidates.random.choice((1, -1)), 10**offset))[:1]:
            yield candidates.probe(piece, probe.original)


def _touches(candidates: Candidates, probe: Probe, place: Term, start: dict[Term, fmpq]) -> bool:
    """Whether the sides seem equal where a term vanishes."""
    candidates.meter.spend(200)
    for piece in probe.chart.where_zero(place)[:1]:
        everywhere = Chart(piece.free, (), piece.solved)  # they may touch on an edge that is left out
        reading = candidates.probe(everywhere, probe.original).read(tuple(start[name] for name in piece.free))
        return reading.state is not State.OUTSIDE and reading.values[0].is_finite() and reading.values[0].contains(0)
    return False


def _lines(candidates: Candidates, probe: Probe, point: Point) -> Iterator[Probe]:
    for moving in probe.chart.free:
        chart = probe.chart
        for name, value in zip(probe.chart.free, point, strict=True):
            chart = chart if name is moving else chart.with_solution(name, number(value))
        yield candidates.probe(chart, probe.original)


def _at_random(candidates: Candidates, probe: Probe) -> Probe:
    """On edges, corners and diagonals, or with variables fixed."""
    choose, most = candidates.random.choice, len(probe.chart.free) - 1
    for _ in range(choose((1, most // 2 + 1, most))):
        chart = probe.chart
        fixed = choose(list(simple_grid(chart, 8 * len(chart.free))))
        kinds = [
            [just_inside(hypothesis, choose((4, 40))) for hypothesis in chart.hypotheses],
            seams(chart, probe.relation),
            landmarks(chart, probe.relation),
            [name - value for name, value in zip(chart.free, fixed, strict=True)],
        ]
        candidates.meter.spend(500)
        if pieces := chart.where_zero(choose(choose([kind for kind in kinds if kind]))):
            probe = candidates.probe(choose(pieces), probe.original)
    return probe
