"""A map of which bound is least, over two parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, product
from typing import TYPE_CHECKING, TypeAlias

from symbounds.bounds.bound import Bound
from symbounds.bounds.domain import SETTING, OutsideDomainError
from symbounds.bounds.privacy import own_values
from symbounds.bounds.ranking import BOUNDED_BY, contenders
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import Term
from symbounds.plots.canvas import COLOURS, Chart, add_legend, check_target
from symbounds.plots.curves import FLAG_NOTE
from symbounds.plots.labels import bound_label, setting_label, symbol
from symbounds.plots.scales import Scale, positions
from symbounds.plots.settings import Setting, named, parameters_in_play, read_bounds, read_points
from symbounds.support.files import FilePath
from symbounds.support.progress import Progress, unwatched
from symbounds.syntax.write.latex import ALPHABET_SIZE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DEFAULT_MAP_POINTS = 129
MAX_MAP_POINTS = 1025
_COARSE_CELLS = 16
_TIE_DIGITS = (3, 12, 40)
_HATCHES = ("", "///", "...", "\\\\\\", "xxx", "---", "|||", "oo", "++", "**", "OO")

Cell: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Winners(Chart):
    """``winners`` has the least bound at each pair of places along the two axes; None where no bound applies."""

    setting: Setting
    bounds: Sequence[Bound]
    winners: Mapping[Cell, Bound | None]
    title: str | None = None

    def draw(self, ax: Axes) -> None:
        from matplotlib.colors import to_rgb
        from matplotlib.patches import Patch

        places = []
        for axis, (name, row) in zip((ax.xaxis, ax.yaxis), self.setting.varied.items(), strict=True):
            values = positions(row)
            scale = Scale.fitting(values)
            scale.apply(axis, f"${symbol(name, ALPHABET_SIZE)}$", integer=self.setting.variables[name].op == "int")
            places.append(scale.places(values))
        (x, y), patches = places, []
        shown = [bound for bound in self.bounds if bound in self.winners.values()]
        for place, bound in enumerate(shown):
            won = [[float(self.winners[i, j] is bound) for i in range(len(x))] for j in range(len(y))]
            red, green, blue = (0.68 + 0.32 * part for part in to_rgb(COLOURS[place % len(COLOURS)]))
            tint, hatch = (red, green, blue), _HATCHES[place % len(_HATCHES)]
            region = ax.contourf(x, y, won, levels=[0.5, 1.5], colors=[tint], hatches=[hatch])
            region.set(edgecolor="0.25", linewidth=0.6)
            patches.append(
                Patch(facecolor=tint, edgecolor="0.25", linewidth=0.6, hatch=hatch, label=bound_label(bound))
            )
        if None in self.winners.values():
            patches.append(Patch(facecolor="white", edgecolor="0.25", linewidth=0.6, label="none applies"))
        fixed = setting_label(self.setting.fixed, ALPHABET_SIZE)
        ax.set_title("The least bound" + (f" at {fixed}" if fixed else "") if self.title is None else self.title)
        add_legend(ax, patches, FLAG_NOTE * any(bound.flagged for bound in shown))


def plot_winners(
    *bounds: Bound | str | Sequence[Bound | str],
    measure: str = "information",
    points: int = DEFAULT_MAP_POINTS,
    title: str | None = None,
    ax: Axes | None = None,
    path: FilePath | None = None,
    progress: Progress = unwatched,
    **parameters: object,
) -> Axes:
    """Map which bound is least over the two parameters that have ranges, or the two of N, Z and eps left out.

    With no bounds named, those compete that ``best`` trusts for the ``measure``, "information" or "leakage", and for
    any ``delta``, ``rho`` or ``mu``. A tie goes to the bound named first. ``ax`` and ``path`` are as for ``plot``.

    >>> from matplotlib.figure import Figure
    >>> ax = plot_winners("claim1", "claim2", N="1:50", Z="2:6", ax=Figure().add_subplot())
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['Claim 1', 'Claim 2']
    """
    check_target(ax, path)
    return winner_map(read_bounds(bounds), parameters, measure, points, title, progress).show(ax, path)


def winner_map(
    bounds: Sequence[Bound],
    parameters: Mapping[str, object],
    measure: str = "information",
    points: object = DEFAULT_MAP_POINTS,
    title: str | None = None,
    progress: Progress = unwatched,
) -> Winners:
    count = read_points(points, MAX_MAP_POINTS)
    trusted = trusted_bounds(measure, parameters_in_play(named(parameters)))
    bounds = bounds or trusted
    setting = Setting.read(bounds, parameters, count)
    for name in SETTING:
        is_open = name not in {*setting.fixed, *setting.varied} and any(name in bound.variables for bound in bounds)
        if is_open and len(setting.varied) < 2:
            setting = setting.varying(name, count)
    if len(setting.varied) != 2:
        raise InputError(f"a map needs two parameters with ranges, such as N=10:1e6, and has {len(setting.varied)}")
    (across, columns), (up, rows) = setting.varied.items()
    read_points(max(len(columns), len(rows)), MAX_MAP_POINTS)
    survey = _Survey(lambda i, j: least(bounds, {**setting.fixed, across: columns[i], up: rows[j]}))
    winners = survey.run(len(columns), len(rows), progress)
    if not any(winners.values()):
        raise InputError("no bound applies anywhere on this map: `symbounds show NAME` gives a bound's domain")
    return Winners(setting, bounds, winners, title)


def trusted_bounds(measure: str, given: Iterable[str] = tuple(SETTING)) -> list[Bound]:
    """The bounds on a measure that are not flagged, the strongest statements first."""
    trusted = [bound for bound in contenders(measure, given) if not bound.flagged]
    return sorted(trusted, key=lambda bound: BOUNDED_BY["information"].index(bound.quantity))


def least(bounds: Sequence[Bound], point: Mapping[str, Term]) -> Bound | None:
    """The first of the least bounds. Those too close to call are looked at again, with more digits."""
    for digits in _TIE_DIGITS:
        values = {}
        for bound in bounds:
            with suppress(OutsideDomainError):
                values[bound] = bound.estimate(digits=digits, **own_values(bound, point))
        if not values:
            return None
        ceiling = min(value.upper for value in values.values())
        bounds = [bound for bound, value in values.items() if value.lower <= ceiling]
        if len(bounds) == 1:
            break
    return bounds[0]


class _Survey:
    """Looks at a coarse grid, and halves each cell whose corners disagree. The other cells are filled in."""

    def __init__(self, winner: Callable[[int, int], Bound | None]) -> None:
        self._winner = winner
        self._seen: dict[Cell, Bound | None] = {}
        self._filled: dict[Cell, Bound | None] = {}

    def run(self, columns: int, rows: int, progress: Progress) -> dict[Cell, Bound | None]:
        cells = list(product(_stretches(0, columns - 1, _COARSE_CELLS), _stretches(0, rows - 1, _COARSE_CELLS)))
        for done, (across, up) in enumerate(cells, 1):
            self._cover(across, up)
            progress(done, len(cells))
        return self._filled | self._seen

    def _cover(self, across: Cell, up: Cell) -> None:
        corners = list(product(across, up))
        self._seen |= {corner: self._winner(*corner) for corner in corners if corner not in self._seen}
        inside = list(product(range(across[0], across[1] + 1), range(up[0], up[1] + 1)))
        if len({self._seen[corner] for corner in corners}) == 1:
            self._filled |= dict.fromkeys(inside, self._seen[corners[0]])
        elif len(inside) > len(corners):
            for halves in product(_stretches(*across, 2), _stretches(*up, 2)):
                self._cover(*halves)


def _stretches(first: int, last: int, count: int) -> list[Cell]:
    return list(pairwise(sorted({first + (last - first) * place // count for place in range(count + 1)})))
