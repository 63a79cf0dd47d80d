"""Bounds against one parameter."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import arb

from symbounds.bounds.bound import Bound
from symbounds.bounds.domain import OutsideDomainError, TieError
from symbounds.bounds.privacy import RELAXED, can_use, own_values, takes_mu_as_rho
from symbounds.bounds.written import is_own
from symbounds.claims.claim import listed
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import TABLES, ZERO, Term
from symbounds.mechanisms.extremal import worst_case as extremes
from symbounds.numerics.number import Number
from symbounds.plots.canvas import (
    FAILED_FIGURE,
    MAX_TASK_SECONDS,
    Chart,
    add_grid,
    add_legend,
    check_target,
    curve_style,
    loading_matplotlib,
)
from symbounds.plots.labels import bound_label, quantity_label, setting_label, symbol
from symbounds.plots.scales import LOG_RATIO, Scale, position, positions
from symbounds.plots.settings import Setting, named, parameters_in_play, read_bounds, read_points
from symbounds.support.files import FilePath
from symbounds.support.messages import unknown_name
from symbounds.support.progress import Progress, unwatched
from symbounds.support.workers import run_all
from symbounds.syntax.names import canonical_name
from symbounds.syntax.write.latex import ALPHABET_SIZE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DEFAULT_POINTS = 200
USUAL_BOUNDS = ("prop1", "prop2", "prop3_t", "prop4_t", "theorem4", "theorem5", "theorem6", "ball_sum")
_RELAXED_BOUNDS = ("type_entropy", "ball_approx", "ball_zcdp", "radius_zcdp", "per_record_zcdp")
# The settings of the paper's two figures.
PRESETS = {"figure1": {"N": 10**3, "Z": 2, "eps": "1e-3:1"}, "figure2": {"N": 10**7, "Z": 10**6, "eps": "1e-5:1"}}
FLAG_NOTE = "† flagged"
_BATCH = 5  # points in a worker's task

Point: TypeAlias = Mapping[str, Term]


@dataclass(frozen=True)
class Curves(Chart):
    """``values`` has a row for each bound, with None outside its domain."""

    setting: Setting
    values: Mapping[Bound, Sequence[arb | None]]
    worst: Sequence[arb | None] = ()
    labels: Sequence[str] = ()
    title: str | None = None
    linear: bool = False

    def draw(self, ax: Axes) -> None:
        ((name, row),) = self.setting.varied.items()
        abscissae = positions(row)
        across = Scale.fitting(abscissae)
        up = Scale.fitting(
            [value for each in (*self.values.values(), self.worst) for value in each],
            log_from=math.inf if self.linear else LOG_RATIO,
        )
        x = across.places(abscissae)
        for label, values in zip(self.labels or map(bound_label, self.values), self.values.values(), strict=True):
            ax.plot(x, up.places(values), label=label, **curve_style(len(ax.lines), _count(values)))
        if _count(self.worst):
            ax.plot(x, up.places(self.worst), label="true worst case\nof leakage", **_worst_style(_count(self.worst)))
        symbols = {} if all(map(is_own, self.values)) else ALPHABET_SIZE
        across.apply(ax.xaxis, f"${symbol(name, symbols)}$", integer=self.setting.variables[name].op == "int")
        up.apply(ax.yaxis, quantity_label(self.values))
        ax.margins(x=0.015)
        ax.set_title(setting_label(self.setting.fixed, symbols) if self.title is None else self.title)
        add_grid(ax)
        is_flagged = not self.labels and any(bound.flagged for bound in self.values)
        add_legend(
            ax, [line for line in ax.lines if not str(line.get_label()).startswith("_child")], FLAG_NOTE * is_flagged
        )


def plot(
    *bounds: Bound | str | Sequence[Bound | str],
    against: str | None = None,
    preset: str | None = None,
    worst_case: bool | None = None,
    points: int = DEFAULT_POINTS,
    linear: bool = False,
    labels: Sequence[str] = (),
    title: str | None = None,
    ax: Axes | None = None,
    path: FilePath | None = None,
    progress: Progress = unwatched,
    **parameters: object,
) -> Axes:
    """Draw bounds or formulas against the parameter that has a range, as ``eps="1e-4:1"`` or ``eps=(1e-4, 1)``.

    Without a range, ``against`` (or the parameter left out) runs over its usual one. Each bound is at its best t,
    unless t is given. A ``preset``, "figure1" or "figure2", is a setting of the paper. ``worst_case`` adds the largest
    leakage that any algorithm has. The figure goes onto ``ax``, into a PDF, SVG or PNG at ``path``, or else to pyplot.

    >>> from matplotlib.figure import Figure
    >>> ax = plot("theorem4", "ball", N=1000, Z=2, eps=(1e-4, 1), points=20, ax=Figure().add_subplot())
    >>> [line.get_label() for line in ax.lines], ax.get_xscale()
    (['Theorem 4', 'ball'], 'log')
    """
    check_target(ax, path)
    chosen = read_bounds(bounds)
    setting = read_curve_setting(chosen, named(parameters), against=against, preset=preset, points=points)
    values = curve_values(chosen, setting, progress)
    if labels and len(listed(labels)) != len(values):
        raise InputError(f"there are {len(values)} curves and {len(listed(labels))} labels: give one for each")
    worst = worst_values(setting) if worst_case or (preset and worst_case is None) else []
    if worst_case and not _count(worst):
        raise InputError(
            "the true worst case is known in closed form only for Z = 2 or N = 1, given N, Z and eps alone"
        )
    return Curves(setting, values, worst, listed(labels), title, linear).show(ax, path)


def preset_curves(preset: str, progress: Progress = unwatched) -> Curves:
    setting = read_curve_setting([], {}, against=None, preset=preset, points=DEFAULT_POINTS)
    return Curves(setting, curve_values([], setting, progress), worst_values(setting))


def read_curve_setting(
    bounds: Sequence[Bound], given: Mapping[str, object], *, against: str | None, preset: str | None, points: object
) -> Setting:
    """The setting, with exactly one parameter that varies."""
    if preset is not None and preset not in PRESETS:
        raise unknown_name("preset", preset, PRESETS)
    if not (bounds or given or preset):
        raise InputError("there is nothing to plot: name some bounds and give N and Z, or choose the preset figure1")
    axis = None if against is None else canonical_name(str(against))
    mentioned = [*given, axis or ""]
    bounds, count = bounds or _usual_bounds(mentioned), read_points(points)
    usual = {
        name: value for name, value in PRESETS.get(preset or "", {}).items() if name in parameters_in_play(mentioned)
    }
    setting = Setting.read(bounds, {**usual, **given}, count)
    if axis in given and axis in setting.fixed:
        raise InputError(
            f"{axis} has one value, so nothing can be drawn against it: give it a range, as 1:100, or none"
        )
    if axis is None and not setting.varied:
        axis = _left_out(bounds, setting)
    if axis is not None and axis not in setting.varied:
        setting = setting.varying(axis, count)
    if len(setting.varied) > 1:
        raise InputError(f"{' and '.join(setting.varied)} each vary: curves take one range, and a map of winners two")
    return setting


def _usual_bounds(given: Collection[str]) -> list[Bound]:
    more = () if set(RELAXED).isdisjoint(given) else _RELAXED_BOUNDS
    return [bound for bound in read_bounds([*USUAL_BOUNDS, *more]) if can_use(bound, parameters_in_play(given))]


def _left_out(bounds: Sequence[Bound], setting: Setting) -> str:
    needed = [
        name
        for bound in bounds
        for name in bound.parameters
        if name != bound.over and bound.variables[name].op not in TABLES
        if not (name == "rho" and "mu" in setting.fixed and takes_mu_as_rho(bound))
    ]
    for name in ("eps", *needed, *(bound.over for bound in bounds)):
        if name and name not in setting.fixed and any(name in bound.variables for bound in bounds):
            return name
    raise InputError("every parameter has one value: give one of them a range, such as eps=1e-4:1")


def curve_values(bounds: Sequence[Bound], setting: Setting, progress: Progress) -> dict[Bound, list[arb | None]]:
    """A bound that was asked for must apply somewhere; one of the usual bounds is left out if it doesn't."""
    candidates = bounds or _usual_bounds([*setting.fixed, *setting.varied])
    rows, refusals = {}, []
    for bound, row in zip(
        candidates, zip(*_estimates(candidates, _points(setting), progress), strict=True), strict=True
    ):
        values = [position(value) if isinstance(value, Number) else None for value in row]
        if _count(values):
            rows[bound] = values
        else:
            refusals.append(
                row[0] if isinstance(row[0], InputError) else InputError(f"{bound.name} can't be drawn here")
            )
    if refusals and (bounds or not rows):
        raise refusals[0]
    return rows


def _estimates(bounds: Sequence[Bound], points: Sequence[Point], progress: Progress) -> list[list[Number | InputError]]:
    """For each point, each bound's value, or the reason why it has none."""

    def estimate(batch: Sequence[Point]) -> list[list[Number | InputError]]:
        return [[_estimate(bound, point) for bound in bounds] for point in batch]

    batches = [points[start : start + _BATCH] for start in range(0, len(points), _BATCH)]
    answers = run_all(estimate, batches, timeout=MAX_TASK_SECONDS, failing=FAILED_FIGURE, progress=progress)
    first = next(answers)
    with loading_matplotlib():  # only now that the workers have been forked
        return [values for batch in (first, *answers) for values in batch]


def _estimate(bound: Bound, point: Point) -> Number | InputError:
    try:
        return bound.estimate(**own_values(bound, point))
    except (OutsideDomainError, TieError) as error:
        return error


def worst_values(setting: Setting) -> list[arb | None]:
    return [_worst_at(point) for point in _points(setting)]


def _worst_at(point: Point) -> arb | None:
    if not {"N", "Z", "eps"} <= point.keys() or (point["Z"].value != 2 and point["N"].value != 1):
        return None
    if any(point.get(name, ZERO) is not ZERO for name in RELAXED):
        return None
    return position(extremes.worst_case(N=point["N"], Z=point["Z"], eps=point["eps"], digits=6).lower)


def _points(setting: Setting) -> list[Point]:
    ((name, row),) = setting.varied.items()
    return [{**setting.fixed, name: value} for value in row]


def _count(values: Sequence[arb | None]) -> int:
    return sum(value is not None for value in values)


def _worst_style(points: int) -> dict[str, Any]:
    return {"color": "black", "linewidth": 2.2, "zorder": 1.9, "marker": "*" if points == 1 else "", "markersize": 9}
