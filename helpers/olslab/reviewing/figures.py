"""The few kinds of figure that the checks show. Each is drawn only when someone looks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from olslab import plots
from olslab.arrays import Array
from olslab.plots import Picture
from olslab.reviewing.features import Column
from olslab.reviewing.stats.timeline import Timeline
from olslab.reviewing.wording import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_POINTS = 2500
_MOST_BARS = 12
_HEIGHT = 3.1
_LINES: list[dict[str, Any]] = [{"color": plots.FIT}, {"color": plots.TRUTH, "ls": "--"}]


def scatter(
    alt: str,
    x: tuple[str, Array],
    y: tuple[str, Array],
    *,
    marked: tuple[str, Array] | None = None,
    lines: Sequence[tuple[str, Array, Array]] = (),
    guide: str | None = None,
    zero: bool = True,
    dates: bool = False,
) -> Picture:
    """Points, some `marked` by a mask, with `lines` or a running "mean" or "spread" as `guide`."""

    def draw() -> "Figure":
        figure, axes = plots.panels(height=_HEIGHT)
        (x_label, xs), (y_label, ys) = x, y
        mask = marked[1] if marked else np.zeros(len(xs), bool)
        usual, odd = (_thinned(np.flatnonzero(rows)) for rows in (~mask, mask))
        plots.points(axes, xs[usual], ys[usual])
        if marked and len(odd):
            style = {"color": plots.FIT, "marker": "D", "s": 36 if len(odd) < 100 else 10}
            plots.points(axes, xs[odd], ys[odd], label=_plain(marked[0]), alpha=0.9, **style)
        if zero:
            axes.axhline(0, color=plots.MUTED, lw=1)
        drawn = [*lines, *(_guide(xs, ys, guide) if guide else [])]
        for (label, along, heights), style in zip(drawn, _LINES, strict=False):
            axes.plot(along, heights, label=_plain(label), zorder=4, **style)
        if dates:
            _as_dates(axes)
        axes.set(xlabel=_plain(x_label), ylabel=_plain(y_label))
        if axes.get_legend_handles_labels()[0]:
            axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0.2)
        return figure

    return Picture(draw, alt)


def over_time(alt: str, clock: Column | None, line: Timeline) -> Picture:
    return scatter(
        alt,
        (clock.name if clock else "time", line.times),
        ("residual", line.residuals),
        guide="mean",
        dates=bool(clock and clock.is_date),
    )


def bars(
    alt: str,
    label: str,
    values: dict[str, float],
    *,
    marked: Sequence[str] = (),
    limit: float | None = None,
    log: bool = False,
) -> Picture:
    """The first few `values` as labelled bars, with a dashed line at the `limit`."""

    def draw() -> "Figure":
        shown = list(values.items())[:_MOST_BARS]
        figure, axes = plots.panels(height=0.9 + 0.32 * max(len(shown), 2))
        heights = [value for _, value in shown]
        colours = [plots.FIT if name in marked else plots.DATA for name, _ in shown]
        drawn = axes.barh(range(len(shown)), heights, height=0.62, color=colours, log=log)
        axes.bar_label(drawn, [number(value) for value in heights], padding=4)
        if limit is not None:
            axes.axvline(limit, color=plots.TRUTH, lw=1, ls="--", zorder=0.8)
        axes.margins(x=0.14)
        if log:
            axes.set_xlim(left=0.8)
        _name_rows(axes, [name for name, _ in shown], label)
        return figure

    return Picture(draw, alt)


def strips(alt: str, label: str, values: dict[str, Array], marked: Sequence[str]) -> Picture:
    """A row of dots for each name."""

    def draw() -> "Figure":
        shown = list(values.items())[:_MOST_BARS]
        figure, axes = plots.panels(height=0.9 + 0.32 * max(len(shown), 2))
        for place, (name, dots) in enumerate(shown):
            style = {"color": plots.FIT, "marker": "D"} if name in marked else {}
            plots.points(axes, dots, np.full(len(dots), place), alpha=0.55, s=30, **style)
        axes.axvline(0, color=plots.MUTED, lw=1)
        _name_rows(axes, [name for name, _ in shown], label)
        return figure

    return Picture(draw, alt)


def _guide(x: Array, y: Array, kind: str) -> list[tuple[str, Array, Array]]:
    levels, bins = np.unique(x, return_inverse=True)
    count = int(np.clip(len(x) // 25, 3, 20))
    if len(levels) > count:
        edges = np.quantile(x, np.linspace(0, 1, count + 1)[1:-1])
        bins = np.unique(np.searchsorted(edges, x), return_inverse=True)[1]
    sizes = np.bincount(bins)
    along = np.bincount(bins, x) / sizes
    if kind == "mean":
        return [("local mean", along, np.bincount(bins, y) / sizes)]
    reach = 2 * np.sqrt(np.bincount(bins, y**2) / sizes)
    return [("±2 standard deviations", np.r_[along, np.nan, along], np.r_[reach, np.nan, -reach])]


def _thinned(rows: Array) -> Array:
    return np.random.RandomState(0).permutation(rows)[:_MOST_POINTS]


def _name_rows(axes: "Axes", names: list[str], label: str) -> None:
    axes.set_yticks(range(len(names)), [_plain(name, 32) for name in names])
    axes.set(xlabel=_plain(label, 90), ylim=(len(names) - 0.4, -0.6))
    axes.grid(False, axis="y")
    axes.tick_params(axis="y", length=0)


def _as_dates(axes: "Axes") -> None:
    from matplotlib import dates

    locator = dates.AutoDateLocator()
    axes.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator))


def _plain(text: str, longest: int = 56) -> str:
    """Short enough to fit, and never read as matplotlib's maths."""
    text = " ".join(text.split())
    return (text if len(text) <= longest else text[: longest - 1] + "…").replace("$", r"\$")
