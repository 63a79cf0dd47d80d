"""Local descent on the margin of a claim. Steps are floats, but points are exact, so any depth can be reached."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flint import fmpq

from symbounds.sampling.probe import Point
from symbounds.sampling.simple_numbers import rational

_RESOLUTION = 1e-12  # of float steps, within one stage
_MAX_STEP = 700.0
Vertex = tuple[float, list[float]]


@dataclass(frozen=True)
class Axis:
    """How a step moves one coordinate: by multiples of ``size``, or by scaling its distance from an edge."""

    start: fmpq
    size: fmpq
    integer: bool
    edge: fmpq | None = None

    def at(self, step: float) -> fmpq:
        step = max(-_MAX_STEP, min(step, _MAX_STEP))
        if self.edge is None:
            value = self.start + self.size * rational(step)
        else:
            value = self.edge + (self.start - self.edge) * rational(math.exp(step))
        return fmpq((value + fmpq(1, 2)).floor()) if self.integer else value

    def zoomed(self, step: float, radius: float) -> Axis:
        start = self.at(step)
        size = (self.size if self.edge is None else start - self.edge) * rational(2.0 ** math.frexp(radius)[1])
        return Axis(start, max(abs(size), fmpq(2)) if self.integer else size, self.integer)


def descend(
    height: Callable[[Point], float], axes: Sequence[Axis], may_go_on: Callable[[], bool]
) -> tuple[Point, float]:
    """The lowest point found, and by how much the height fell. Each stage starts afresh, closer in."""

    def height_after(steps: list[float]) -> float:
        return height(tuple(map(Axis.at, axes, steps)))

    first = last = height_after([0.0] * len(axes))
    while may_go_on():
        (lowest, steps), radius = _nelder_mead(height_after, len(axes), may_go_on)
        axes = [axis.zoomed(step, min(30 * radius, 1)) for axis, step in zip(axes, steps, strict=True)]
        gain, last = last - lowest, lowest
        if not gain > 1 or max(map(abs, steps)) > _MAX_STEP:
            break
    return tuple(axis.start for axis in axes), first - last


def _nelder_mead(
    height: Callable[[list[float]], float], size: int, may_go_on: Callable[[], bool]
) -> tuple[Vertex, float]:
    """The lowest vertex, and the radius of the last simplex."""
    corners = [[0.5 * (place == corner) for place in range(size)] for corner in range(-1, size)]
    simplex = sorted((height(corner), corner) for corner in corners)
    for _ in range(40 + 40 * size + 8 * size**2):
        (lowest, best), (highest, worst) = simplex[0], simplex[-1]
        flat = math.isinf(lowest) or highest - lowest < 1e-9
        if flat or max(map(abs, best)) > _MAX_STEP or math.dist(best, worst) < _RESOLUTION or not may_go_on():
            break
        simplex = sorted(_improved(simplex, height))
    return simplex[0], max(_RESOLUTION, *(math.dist(simplex[0][1], corner) for _, corner in simplex))


def _improved(simplex: list[Vertex], height: Callable[[list[float]], float]) -> list[Vertex]:
    *kept, (highest, worst) = simplex
    centre = [sum(column) / len(kept) for column in zip(*(corner for _, corner in kept), strict=True)]

    def along(start: list[float], end: list[float], share: float) -> Vertex:
        corner = [a + share * (b - a) for a, b in zip(start, end, strict=True)]
        return height(corner), corner

    reflected = along(centre, worst, -1)
    if reflected[0] < kept[0][0]:
        return [*kept, min(reflected, along(centre, worst, -2))]
    if reflected[0] < kept[-1][0]:
        return [*kept, reflected]
    contracted = along(centre, worst, -0.5 if reflected[0] < highest else 0.5)
    if contracted[0] < min(reflected[0], highest):
        return [*kept, contracted]
    return [kept[0], *(along(kept[0][1], corner, 0.3) for _, corner in simplex[1:])]
