"""The picture of a privacy curve, and of the attacker's trade-off between false alarms and misses."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from symbounds.budget.inputs import read_choice
from symbounds.budget.profiles import Profile
from symbounds.kernel.errors import InputError
from symbounds.plots.canvas import COLOURS, Chart, add_grid, check_target
from symbounds.support.files import FilePath
from symbounds.support.messages import quoted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_VIEWS = ("both", "curve", "trade-off")
_LEVELS = 400
_LEAST_SHOWN = 1e-13


@dataclass(frozen=True)
class _Panel(Chart):
    size = (4.6, 3.9)
    profile: Profile
    view: str

    def draw(self, ax: Axes) -> None:
        sizes, deltas = ([float(point[part]) for point in self.profile.points] for part in (0, 1))
        (_draw_trade_off if self.view == "trade-off" else _draw_curve)(ax, sizes, deltas)
        add_grid(ax)


@dataclass(frozen=True)
class _BothPanels(Chart):
    size = (8.4, 3.9)
    profile: Profile

    def fill(self, figure: Figure) -> Axes:
        left, right = figure.add_subplot(1, 2, 1), figure.add_subplot(1, 2, 2)
        _Panel(self.profile, "curve").draw(left)
        _Panel(self.profile, "trade-off").draw(right)
        if self.profile.notes:
            figure.supxlabel(" ".join(self.profile.notes), fontsize="small", color="0.35")
        return left


def plot_privacy(profile: Profile, *, view: str = "both", ax: Axes | None = None, path: FilePath | None = None) -> Axes:
    """Draw what ``budget.profile`` found: the (ε, δ) "curve", the attacker's "trade-off", or "both".

    It goes on ``ax``, which holds one view, or into the .pdf, .svg or .png file at ``path``.

    >>> from matplotlib.figure import Figure
    >>> from symbounds import budget
    >>> plot_privacy(budget.profile(mu=1), view="trade-off", ax=Figure().add_subplot()).get_ylabel()
    'misses'
    """
    check_target(ax, path)
    if not isinstance(profile, Profile):
        raise InputError(f"profile = {quoted(profile)} is not allowed: expected what budget.profile returns")
    chosen = read_choice(view, "view", _VIEWS)
    if chosen == "both" and ax is not None:
        raise InputError("an axis holds one view: give view='curve' or view='trade-off'")
    return (_BothPanels(profile) if chosen == "both" else _Panel(profile, chosen)).show(ax, path)


def _draw_curve(ax: Axes, sizes: list[float], deltas: list[float]) -> None:
    bottom = max(min(deltas) / 10, _LEAST_SHOWN)
    heights = [max(delta, bottom / 10) for delta in deltas]
    ax.plot(sizes, heights, color=COLOURS[0], linewidth=1.4)
    ax.fill_between(sizes, heights, 1, color=COLOURS[0], alpha=0.12, linewidth=0, label="guarantees that hold")
    ax.set(yscale="log", xlim=(0, sizes[-1]), ylim=(bottom, 1), xlabel=r"$\varepsilon$", ylabel=r"$\delta$")
    ax.set_title("The privacy curve")
    ax.legend(loc="upper right", frameon=False)


def _draw_trade_off(ax: Axes, sizes: list[float], deltas: list[float]) -> None:
    """Each (ε, δ) rules out the tests under two lines. The levels crowd towards 0, where the curve is steep."""
    lines = [(math.exp(min(eps, 700)), 1 - delta) for eps, delta in zip(sizes, deltas, strict=True)]
    levels = [(step / _LEVELS) ** 3 for step in range(_LEVELS + 1)]
    misses = [max(max(0, sure - odds * level, (sure - level) / odds) for odds, sure in lines) for level in levels]
    ax.plot([0, 1], [1, 0], color="0.45", linewidth=0.9, linestyle=(0, (5, 2)), label="blind guessing")
    ax.plot(levels, misses, color=COLOURS[1], linewidth=1.4, label="the best that any test can do")
    ax.fill_between(levels, misses, color=COLOURS[1], alpha=0.12, linewidth=0, label="out of reach")
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="false alarms", ylabel="misses", title="A test for one person")
    ax.legend(loc="upper right", frameon=False, fontsize="small")
