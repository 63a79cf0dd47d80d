"""A picture of what depends on what.

Each claim has a row, below its premises. A line runs down from each premise, and a dot joins it to the arrow of each
claim that uses it. So no line meets a label, however tangled the ledger.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from symbounds.claims.layout import footing
from symbounds.claims.results import ClaimResult
from symbounds.plots.canvas import Chart
from symbounds.plots.labels import literal
from symbounds.syntax.write.documents import blocks as b

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_ROWS = 56
_WIDTH, _ROW_HEIGHT = 6.4, 0.16  # inches
_LANES_WIDTH, _WIDEST_LANE, _CHARACTER = 3.0, 0.2, 0.056
_MARKERS = {"proved": ("s", "black"), "derived": ("s", "0.7")}
_OPEN_MARKER = ("o", "white")
_CAPTION = (
    "What depends on what. A line runs down from each premise, and a dot joins it to the arrow of a claim that lists "
    "it. A black square is proved, a grey one derived, and a circle neither. Main results are in bold."
)


@dataclass(frozen=True)
class _Row:
    label: str
    verdict: str
    is_main: bool
    is_unlinked: bool
    premises: tuple[int, ...]  # the places of earlier rows


class _Dependencies(Chart):
    def __init__(self, rows: Sequence[_Row]) -> None:
        self.rows, self.size = rows, (_WIDTH, _ROW_HEIGHT * (len(rows) + 1))

    def draw(self, ax: Axes) -> None:
        last_uses = {premise: place for place, row in enumerate(self.rows) for premise in row.premises}
        step = min(_WIDEST_LANE, _LANES_WIDTH / max(len(last_uses), 1))
        across = [step * sum(premise < place for premise in last_uses) for place in range(len(self.rows))]
        for premise, last in last_uses.items():
            ax.plot([across[premise]] * 2, [premise, last], color="0.55", linewidth=0.6)
        for place, row in enumerate(self.rows):
            x, starts = across[place], [across[premise] for premise in row.premises]
            if starts:
                dashes = "--" if row.is_unlinked else "-"
                ax.plot([min(starts), x], [place] * 2, color="black", linewidth=0.7, linestyle=dashes)
                ax.plot(starts, [place] * len(starts), "o", color="black", markersize=2.6)
                ax.plot([x - 0.06], [place], ">", color="black", markersize=2.8)
            marker, fill = _MARKERS.get(row.verdict, _OPEN_MARKER)
            ax.plot([x], [place], marker, color="black", markerfacecolor=fill, markersize=5, markeredgewidth=0.7)
            label = literal(b.shortened(row.label, int((_WIDTH - 0.4 - x) / _CHARACTER / (1 + row.is_main / 10))))
            weight = "bold" if row.is_main else "normal"
            ax.text(x + 0.09, place, label, va="center", fontsize=8.5, weight=weight, clip_on=True)
        ax.set(xlim=(-0.1, _WIDTH - 0.2), ylim=(len(self.rows) - 0.5, -0.5))
        ax.set_axis_off()


def dependency_picture(main: Sequence[ClaimResult]) -> list[b.Picture]:
    """The main results and all beneath them; if that is too much for a page, only what they rest on in the end."""
    rows, caption = _rows(main, lambda result: result.premises), _CAPTION
    if len(rows) > MAX_ROWS:
        rows = _rows(main, lambda result: result.rests_on)
        caption += " To fit the page, each is joined straight to what it rests on in the end."
    if len(rows) > MAX_ROWS:
        caption += f" The last {len(rows) - MAX_ROWS} rows are left out."
    rows = rows[:MAX_ROWS]
    if any(row.is_unlinked for row in rows):
        caption += " A dashed arrow is not linked: it is an argument for the reader to judge."
    return [b.Picture("dependencies", _Dependencies(rows), caption)] if any(row.premises for row in rows) else []


def _rows(main: Sequence[ClaimResult], beneath: Callable[[ClaimResult], Sequence[ClaimResult]]) -> list[_Row]:
    """Each claim comes as late as it can, which keeps the lines short."""
    places: dict[int, int] = {}
    rows, pending, leading = [], list(reversed(main)), {id(result) for result in main}
    while pending:
        result = pending.pop()
        if missing := [each for each in beneath(result) if id(each) not in places]:
            pending += [result, *reversed(missing)]
        elif id(result) not in places:
            places[id(result)] = len(places)
            premises = tuple(places[id(each)] for each in beneath(result))
            rows.append(_Row(_label(result), result.verdict, id(result) in leading, result.claim.is_unlinked, premises))
    return rows


def _label(result: ClaimResult) -> str:
    claim = result.claim
    name = f"{claim.main} [{claim.id}]" if claim.main else claim.id
    title = "" if claim.main or not claim.title else f": {claim.title}"
    return "".join(filter(str.isprintable, " ".join(f"{name}, {footing(result)}{title}".split())))
