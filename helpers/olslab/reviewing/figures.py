"""The few kinds of figure that the checks show. Each is drawn only when someone looks."""

import base64
import html
import io
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import special

from olslab import plots
from olslab.arrays import Array
from olslab.plots import Picture
from olslab.reviewing.regression import ranks, skewness
from olslab.reviewing.subject import Subject
from olslab.reviewing.thresholds import SKEWED
from olslab.reviewing.wording import number
from olslab.text import one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_POINTS, _MOST_MARKS = 2500, 200
_MOST_BARS = 12
_LOG_RANGE = 50
_WIDTH, _HEIGHT = 5.2, 3.0  # In inches. A wider figure is not legible on a phone.
_NAME_WIDTH, _LETTERS_AN_INCH = 1.8, 12
_LINES: list[dict[str, Any]] = [{"color": plots.FIT}, {"color": plots.TRUTH, "ls": "--"}]


class Drawing(Picture):
    """Its text stays text, so that the reader's own fonts show any language."""

    def _repr_html_(self) -> str:
        file = io.BytesIO()
        with plots.style({"svg.fonttype": "none", "svg.hashsalt": "olslab"}):
            self.draw().savefig(file, format="svg", dpi=150, metadata={"Date": None})
        return (
            f'<img alt="{html.escape(self.alt)}" style="max-width:100%;height:auto"'
            f' src="data:image/svg+xml;base64,{base64.b64encode(file.getvalue()).decode()}">'
        )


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
    labels: Mapping[int, object] | None = None,
    width: float = _WIDTH,
    log: bool = False,
) -> Picture:
    """Points, some `marked` by a mask, with `lines` or a running "mean" or "spread" as `guide`."""

    def draw() -> "Figure":
        figure, axes = _panel(width, _HEIGHT)
        (x_label, xs), (y_label, ys) = x, y
        mask = marked[1] if marked else np.zeros(len(xs), bool)
        usual, odd = (_thinned(np.flatnonzero(rows), xs, ys) for rows in (~mask, mask))
        plots.points(axes, xs[usual], ys[usual], rasterized=len(usual) > _MOST_MARKS)
        if marked and len(odd):
            style = {"color": plots.FIT, "marker": "D", "s": 36 if len(odd) < 100 else 10}
            plots.points(axes, xs[odd], ys[odd], label=_plain(marked[0]), alpha=0.9, **style)
        if zero:
            axes.axhline(0, color=plots.MUTED, lw=1)
        drawn = [*lines, *(_guide(xs, ys, guide) if guide else [])]
        for (label, along, heights), line in zip(drawn, _LINES, strict=False):
            axes.plot(along, heights, label=_plain(label), zorder=4, **line)
        # Neighbours in height take turns on each side, so that their labels do not overlap.
        for place, (row, text) in enumerate(sorted((labels or {}).items(), key=lambda p: ys[p[0]])):
            axes.annotate(
                _plain(str(text), 1.3, lines=1),
                (xs[row], ys[row]),
                (6, -6) if place % 2 else (-6, 2),
                textcoords="offset points",
                ha="left" if place % 2 else "right",
                size=8,
            )
        if log:
            axes.set_xscale("log")
            axes.xaxis.set(major_formatter=lambda value, _: number(value), minor_formatter="")
        else:
            axes.locator_params(axis="x", nbins=int(width * 1.2))
        axes.margins(0.08)
        if dates:
            _as_dates(axes)
        axes.set(xlabel=_plain(x_label, width - 0.6), ylabel=_plain(y_label, _HEIGHT - 0.5))
        if axes.get_legend_handles_labels()[0]:
            axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0.2)
        return figure

    return Drawing(draw, alt)


def residuals(subject: Subject, along: tuple[str, Array], **options: Any) -> Picture:
    """The residuals of the model as proposed. The default `guide` is their local mean."""
    options.setdefault("guide", "mean")
    name, x = along
    # A pipeline keeps a column's name when it scales it, and the reader knows the table's units.
    if (column := subject.variables.get(name)) and not column.levels:
        x = column.filled
    # Over such a range, most points would be crowded at the left edge.
    options["log"] = x.min() > 0 and x.max() > _LOG_RANGE * x.min() and skewness(x) > SKEWED
    values = (subject.y - subject.fitted) * subject.fit.root_weights
    label = "residual" if subject.weights is None else "weighted residual"
    return scatter(f"Residuals against {name}.", (name, x), (label, values), **options)


def over_time(subject: Subject, step: float | None = None) -> Picture:
    """With the mean on each side of a `step`, if there is one."""
    assert subject.time
    timed = (
        subject.take(np.flatnonzero(np.isfinite(subject.time.values)))
        if np.isnan(subject.time.values).any()
        else subject
    )
    assert timed.time
    times, options = timed.time.values, dict[str, Any](dates=subject.time.is_date)
    if step is not None:
        values = (timed.y - timed.fitted) * timed.fit.root_weights
        means = np.repeat([values[times < step].mean(), values[times >= step].mean()], 2)
        ends = np.array([times.min(), step, step, times.max()])
        options |= {"guide": None, "lines": [("mean before and after", ends, means)]}
    return residuals(timed, (subject.time.name, times), **options)


def normal_quantiles(z: Array, **options: Any) -> Picture:
    """A Q-Q plot of standardised residuals."""
    expected = special.ndtri(ranks(np.argsort(np.argsort(z))))
    ends = np.array([expected.min(), expected.max()])
    return scatter(
        "A Q-Q plot: the sorted residuals against what a normal distribution would give.",
        ("normal quantile", expected),
        ("standardised residual", z),
        lines=[("normal distribution", ends, ends)],
        zero=False,
        **options,
    )


def bars(
    alt: str,
    label: str,
    values: Mapping[str, float],
    *,
    marked: Sequence[str] = (),
    limit: float | None = None,
    log: bool = False,
) -> Picture:
    """The first few `values` as labelled bars, with a dashed line at the `limit`."""

    def draw() -> "Figure":
        shown = list(values.items())[:_MOST_BARS]
        figure, axes = _rows_panel([name for name, _ in shown])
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

    return Drawing(draw, alt)


def strips(alt: str, label: str, values: dict[str, Array], marked: Sequence[str]) -> Picture:
    """A row of dots for each name."""

    def draw() -> "Figure":
        shown = list(values.items())[:_MOST_BARS]
        figure, axes = _rows_panel([name for name, _ in shown])
        for place, (name, dots) in enumerate(shown):
            style = {"color": plots.FIT, "marker": "D"} if name in marked else {}
            plots.points(axes, dots, np.full(len(dots), place), alpha=0.55, s=30, **style)
        axes.axvline(0, color=plots.MUTED, lw=1)
        _name_rows(axes, [name for name, _ in shown], label)
        return figure

    return Drawing(draw, alt)


def _panel(width: float, height: float) -> tuple["Figure", "Axes"]:
    figure, axes = plots.panels()
    figure.set_size_inches(width, height)
    return figure, axes


def _rows_panel(names: list[str]) -> tuple["Figure", "Axes"]:
    lines = max(_plain(name, _NAME_WIDTH).count("\n") for name in names or [""])
    return _panel(_WIDTH, 1.0 + (0.32 + 0.15 * lines) * max(len(names), 2))


def _guide(x: Array, y: Array, kind: str) -> list[tuple[str, Array, Array]]:
    levels, bins = np.unique(x, return_inverse=True)
    count = int(np.clip(len(x) // 25, min(5, max(len(x) // 4, 2)), 20))
    if len(levels) > count:
        edges = np.quantile(x, np.linspace(0, 1, count + 1)[1:-1])
        bins = np.unique(np.searchsorted(edges, x), return_inverse=True)[1]
    sizes = np.bincount(bins)
    along = np.bincount(bins, x) / sizes
    if kind == "mean":
        return [("local mean", along, np.bincount(bins, y) / sizes)]
    reach = 2 * np.sqrt(np.bincount(bins, y**2) / sizes)
    return [("±2 standard deviations", np.r_[along, np.nan, along], np.r_[reach, np.nan, -reach])]


def _thinned(rows: Array, x: Array, y: Array) -> Array:
    """A sample that always has the extremes, since those are what people look for."""
    if len(rows) <= _MOST_POINTS:
        return rows
    ends = [rows[np.argsort(own[rows])[np.r_[:25, -25:0]]] for own in (x, y)]
    return np.unique(np.r_[np.random.RandomState(0).choice(rows, _MOST_POINTS), *ends])


def _name_rows(axes: "Axes", names: list[str], label: str) -> None:
    axes.set_yticks(range(len(names)), [_plain(name, _NAME_WIDTH) for name in names])
    axes.set(xlabel=_plain(label, _WIDTH - _NAME_WIDTH + 0.2), ylim=(len(names) - 0.4, -0.6))
    axes.grid(False, axis="y")
    axes.tick_params(axis="y", length=0)


def _as_dates(axes: "Axes") -> None:
    from matplotlib import dates

    locator = dates.AutoDateLocator()
    axes.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator))


def _plain(text: str, inches: float = _WIDTH, lines: int = 3) -> str:
    """Wrapped to fit, and never read as matplotlib's maths."""
    text = one_line(text)
    # A Chinese, Japanese or Korean letter is as wide as two Latin ones.
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    letters = int(inches * _LETTERS_AN_INCH / (1 + wide / max(len(text), 1)))
    parts = [""]
    for word in re.findall(rf"[^ _]{{1,{letters}}}[ _]*|[ _]+", text):
        parts += [""] * (len(parts[-1] + word.rstrip()) > letters and bool(parts[-1]))
        parts[-1] += word
    return ("\n".join(map(str.strip, parts[:lines])) + "…" * (len(parts) > lines)).replace(
        "$", r"\$"
    )
