"""Where figures are drawn: on a user's axis, or in the house style for a file whose bytes never vary."""

from __future__ import annotations

import io
import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symbounds.kernel.errors import InputError
from symbounds.support.files import FilePath, write_atomically
from symbounds.support.messages import quoted

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# For each format, the metadata that would otherwise carry the date.
FORMATS: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
MAX_TASK_SECONDS = 120
FAILED_FIGURE = "a figure could not be made"
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#7B3294", "#B8860B", "#CC5599", "#3A9AD0", "#555555", "#8C510A", "#117777")
_DASHES = ((), (5, 2), (1, 1.4), (6, 1.5, 1, 1.5), (2.5, 1.5), (9, 2), (5, 1.5, 1, 1.5, 1, 1.5))
_MARKERS = "os^Dv<>PXph"
_MARKER_SPACING = 0.16  # of the axis's diagonal
_PNG_DPI = 170
_HOUSE_STYLE = {
    "font.family": ["STIXGeneral", "DejaVu Serif"],
    "font.size": 11,
    "mathtext.fontset": "stix",
    "axes.titlesize": 11,
    "axes.linewidth": 0.7,
    "legend.fontsize": 10,
    "hatch.linewidth": 0.4,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "symbounds",
}
_styling = threading.RLock()  # Matplotlib's settings are global
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_styling.acquire, after_in_parent=_styling.release, after_in_child=_styling.release)


class Chart:
    """A figure whose values have been computed, ready to be drawn."""

    size: tuple[float, float] = (6.4, 3.9)

    def draw(self, ax: Axes) -> None:
        raise NotImplementedError

    def fill(self, figure: Figure) -> Axes:
        """Draw on a figure of its own, and return the main axis."""
        ax = figure.add_subplot()
        self.draw(ax)
        return ax

    def show(self, ax: Axes | None, path: FilePath | None) -> Axes:
        """Draw on ``ax``, or into the file at ``path``, or with neither on a new figure of pyplot's."""
        if path is not None:
            kind = format_of(path)
            with _house_figure(self.size) as figure:
                main = self.fill(figure)
                write_atomically(path, _encoded(figure, kind))
            return main
        if ax is None:
            from matplotlib import pyplot

            return self.fill(pyplot.figure(figsize=self.size, layout="constrained"))
        self.draw(ax)
        return ax

    def encoded(self, *kinds: str) -> list[bytes]:
        with _house_figure(self.size) as figure:
            self.fill(figure)
            first = _encoded(figure, kinds[0])
            figure.set_layout_engine("none")  # laying out costs as much as drawing
            return [first, *(_encoded(figure, kind) for kind in kinds[1:])]


def check_target(ax: object, path: FilePath | None) -> None:
    """Refuse what can't be drawn on, before any work is done."""
    if ax is not None and path is not None:
        raise InputError("give ax or path, not both: a figure of your own is saved by its savefig")
    if ax is not None and not hasattr(ax, "xaxis"):
        raise InputError(f"ax = {quoted(ax)} is not allowed: it must be one Matplotlib axis")
    if path is not None:
        format_of(path)


def format_of(path: FilePath) -> str:
    kind = Path(str(path)).suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"can't write a figure to {quoted(path)}: the name must end in .pdf, .svg or .png")
    return kind


def curve_style(place: int, points: int) -> dict[str, Any]:
    """Each curve has its own dashes and marker, for greyscale. Markers are staggered, for curves that coincide."""
    dashes = _DASHES[place % len(_DASHES)]
    return {
        "color": COLOURS[place % len(COLOURS)],
        "linestyle": (0, dashes) if dashes else "-",
        "linewidth": 1.2,
        "marker": _MARKERS[place % len(_MARKERS)],
        "markersize": 4.5,
        "markeredgewidth": 0.9,
        "markerfacecolor": "white" if place % 2 else COLOURS[place % len(COLOURS)],
        "markevery": None
        if points <= 30
        else (_MARKER_SPACING * (0.1 + 0.382 * place) % _MARKER_SPACING, _MARKER_SPACING),
    }


def add_grid(ax: Axes) -> None:
    ax.set_axisbelow(True)
    ax.grid(color="0.9", linewidth=0.5)


def add_legend(ax: Axes, handles: Sequence[Artist], note: str = "") -> None:
    """A legend beside the axis, where it hides nothing."""
    from matplotlib.lines import Line2D

    labels = [str(handle.get_label()) for handle in handles]
    entries = ([*handles, Line2D([], [], linestyle="none")], [*labels, note]) if note else (handles, labels)
    columns = 1 if len(handles) < 16 else 2
    ax.legend(*entries, loc="center left", bbox_to_anchor=(1.01, 0.5), frameon=False, handlelength=3, ncols=columns)


@contextmanager
def loading_matplotlib() -> Iterator[None]:
    """Import Matplotlib while the caller waits for its workers, since that takes as long as a figure's values."""
    with ThreadPoolExecutor(1) as background:
        with suppress(RuntimeError):  # with no thread to spare, it is imported when it is needed
            background.submit(_import_matplotlib)
        yield


def _import_matplotlib() -> None:
    with _styling:  # so that no worker is forked with half of it
        import_module("matplotlib.figure")


@contextmanager
def _house_figure(size: tuple[float, float]) -> Iterator[Figure]:
    import matplotlib.style
    from matplotlib.figure import Figure

    with _styling, matplotlib.style.context(["default", _HOUSE_STYLE]):
        yield Figure(figsize=size, layout="constrained")


def _encoded(figure: Figure, kind: str) -> bytes:
    content = io.BytesIO()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph|constrained_layout not applied")  # the picture shows either
            figure.savefig(content, format=kind, dpi=_PNG_DPI, metadata=FORMATS[kind])
    except (ValueError, RecursionError) as error:
        raise InputError(f"a label can't be typeset: {quoted(' '.join(str(error).split()))}") from None
    return content.getvalue()
