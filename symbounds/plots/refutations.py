"""The two sides of a false claim, around its witness."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from symbounds.claims.results import ClaimResult
from symbounds.claims.verdict import Verdict
from symbounds.kernel.certificates import Certificate
from symbounds.kernel.errors import InputError
from symbounds.kernel.terms import Term
from symbounds.plots.canvas import Chart, add_grid, add_legend, check_target, curve_style
from symbounds.plots.labels import equation, literal, setting_label, symbol
from symbounds.plots.scales import Scale, positions
from symbounds.plots.settings import named, read_points
from symbounds.plots.slices import Sample, Slice, most_telling, slices
from symbounds.sampling.models.grounding import entry_name
from symbounds.support.files import FilePath
from symbounds.support.messages import quoted
from symbounds.syntax.names import canonical_name
from symbounds.syntax.write.latex import RELATION_SIGNS

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

DEFAULT_SIDE_POINTS = 121
_MAX_TITLED_VALUES = 5
_ZOOM = 6
_LOG_RATIO = 500  # a close view is easier to read on linear axes


@dataclass(frozen=True)
class Refutation(Chart):
    """``witness`` is None where the variable that moves is one that the claim says exists."""

    size = (6.4, 3.5)

    along: Slice
    samples: Sequence[Sample]
    witness: Term | None
    symbols: Mapping[str, str]
    title: str | None = None

    def draw(self, ax: Axes) -> None:
        left, right = [sample.left for sample in self.samples], [sample.right for sample in self.samples]
        up = Scale.fitting([*left, *right], log_from=_LOG_RATIO)
        x, marks = self._draw_background(ax)
        sides = [
            ax.plot(x, up.places(values), label=label, **curve_style(place, len(x)))[0]
            for place, (label, values) in enumerate([("left side", left), ("right side", right)])
        ]
        up.apply(ax.yaxis, "value")
        ax.set_title(self._heading() if self.title is None else self.title)
        add_legend(ax, [*sides, *marks])

    def fill(self, figure: Figure) -> Axes:
        """Sides are often too close to tell apart, so their difference is drawn beneath them."""
        main, below = figure.subplots(2, sharex=True, height_ratios=[2, 1])
        gaps = [sample.gap for sample in self.samples]
        up = Scale.fitting(gaps, log_from=math.inf)
        self.draw(main)
        x, _ = self._draw_background(below)
        below.axhline(0, color="0.45", linewidth=0.7)
        below.plot(x, up.places(gaps), color="black", linewidth=1.2, marker="." if len(x) <= 30 else "")
        up.apply(below.yaxis, "left − right")
        self._keep_failure_in_sight(below, up.places(gaps))
        main.set_xlabel("")
        figure.align_ylabels()
        return figure.axes[0]

    def _keep_failure_in_sight(self, ax: Axes, gaps: Sequence[float]) -> None:
        """Where the claim holds by far more than it ever fails, the difference runs off the panel."""
        failing = [abs(gap) for gap, sample in zip(gaps, self.samples, strict=True) if sample.fails and abs(gap) > 0]
        low, high = ax.get_ylim()
        if failing and high - low > 2 * _ZOOM * (worst := max(failing)):
            ax.set_ylim((-_ZOOM * worst, 2 * worst) if -low > high else (-2 * worst, _ZOOM * worst))

    def _draw_background(self, ax: Axes) -> tuple[list[float], list[Artist]]:
        """The horizontal axis, the shading and the witness. Returns the samples' places, and what the legend names."""
        row = [sample.at for sample in self.samples]
        abscissae, name = positions(row), self.along.variable.name
        across = Scale.fitting(abscissae, log_from=_LOG_RATIO)
        x = across.places(abscissae)
        across.apply(ax.xaxis, f"${symbol(name, self.symbols)}$", integer=self.along.variable.op == "int")
        shades = [
            ax.axvspan(*ends, color="0.88", linewidth=0, zorder=0, label="claim fails") for ends in self._failures(x)
        ]
        marks: list[Artist] = [*shades[:1]]
        if self.witness is not None and self.witness in row:
            label = f"witness,\n${equation(name, self.witness, self.symbols)}$"
            marks.append(
                ax.axvline(x[row.index(self.witness)], color="black", linewidth=0.9, linestyle=":", label=label)
            )
        add_grid(ax)
        return x, marks

    def _failures(self, x: Sequence[float]) -> list[tuple[float, float]]:
        """Each run of failing samples, out to halfway to its neighbours."""
        edges = [x[0], *((one + other) / 2 for one, other in pairwise(x)), x[-1]]
        runs = groupby(range(len(x)), lambda place: self.samples[place].fails)
        return [(edges[min(run)], edges[max(run) + 1]) for run in (list(run) for fails, run in runs if fails)]

    def _heading(self) -> str:
        held = {name.name: value for name, value in self.along.point.items() if name is not self.along.variable}
        claimed = f"Claimed: left ${RELATION_SIGNS[self.along.relation.op]}$ right"
        if len(self.along.following) > 1:
            return f"{claimed}, with {literal(entry_name([*self.along.following][1]))} taking up the change"
        if len(held) > _MAX_TITLED_VALUES or any(key.args for key in self.along.point):
            return f"{claimed}, with the other variables at the witness"
        return claimed + (f", at {setting_label(held, self.symbols)}" if held else "")


def plot_refutation(
    refuted: Verdict | ClaimResult,
    /,
    *,
    against: str | None = None,
    points: int = DEFAULT_SIDE_POINTS,
    title: str | None = None,
    ax: Axes | None = None,
    path: FilePath | None = None,
    **ranges: object,
) -> Axes:
    """Draw the two sides of a claim that ``check`` or ``verify`` found false, and shade where it fails.

    One variable moves and the others stay at the witness. Name it in ``against``, or give it a range, as ``x="0:2"``.
    ``ax`` and ``path`` are as for ``plot``; without ``ax``, the difference of the sides is drawn beneath them.

    >>> from matplotlib.figure import Figure
    >>> from symbounds import check
    >>> ax = plot_refutation(check("n^2 <= 2^n", where="n >= 1", integers="n"), ax=Figure().add_subplot())
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['left side', 'right side', 'claim fails', 'witness,\\n$n = 3$']
    """
    check_target(ax, path)
    return refutation(refuted, against=against, ranges=ranges, points=points, title=title).show(ax, path)


def refutation(
    refuted: Verdict | ClaimResult,
    *,
    against: str | None = None,
    ranges: Mapping[str, object] | None = None,
    points: object = DEFAULT_SIDE_POINTS,
    title: str | None = None,
    symbols: Mapping[str, str] | None = None,
) -> Refutation:
    certificate, count, given = _counterexample(refuted), read_points(points), named(ranges or {})
    moving = {*given, *([] if against is None else [canonical_name(str(against))])}
    if len(moving) > 1:
        raise InputError(
            f"only one variable can move, not {' and '.join(sorted(moving))}: the rest stay at the witness"
        )
    candidates = slices(certificate, next(iter(moving), None))
    along, window = (candidates[0], given.popitem()[1]) if given else most_telling(candidates)
    samples = along.samples(window, count)
    inside = [place for place, sample in enumerate(samples) if sample.fails is not None]
    if len(inside) < 2:
        raise InputError(f"the claim's conditions leave {along.variable} no room to move in this range")
    witness = None if certificate.statement.exists else along.point[along.variable]
    return Refutation(along, samples[inside[0] : inside[-1] + 1], witness, symbols or {}, title)


def _counterexample(refuted: object) -> Certificate:
    if not isinstance(refuted, Verdict | ClaimResult):
        raise InputError(f"{quoted(refuted)} is not allowed: give what check returns, or one result of verify")
    verdict = refuted.counterexample if isinstance(refuted, ClaimResult) else refuted
    if verdict is None or verdict.verdict not in ("refuted", "undefined"):
        raise InputError(f"the verdict is {refuted.verdict}, so there is no witness to draw the claim around")
    if verdict.certificate is None:
        raise InputError("this claim was refuted by a generated case, which has no variable to draw it against")
    return verdict.certificate
