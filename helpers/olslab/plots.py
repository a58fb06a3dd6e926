"""The one style of every figure, and `Picture`, which shows a figure with its alt text."""

from __future__ import annotations

import base64
import functools
import html
import inspect
import io
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

# Okabe and Ito's palette. A colour keeps its meaning through the course, and never stands alone:
# lines differ in dashes too, and points in shape.
DATA = "#0072B2"
FIT = "#D55E00"
RESIDUAL = "#CC79A7"
OTHER = "#009E73"
HIGHLIGHT = "#E69F00"
TRUTH = "#222222"
MUTED = "#767676"

_STYLE = Path(__file__).with_name("olslab.mplstyle")
_PIXELS_PER_INCH = 96
_SHARPNESS = 1.5
_P = ParamSpec("_P")


@dataclass(frozen=True)
class Picture:
    """A figure and its alt text. It is drawn only when shown, so it costs a grader nothing."""

    draw: Callable[[], Figure]
    alt: str

    def png(self) -> bytes:
        file = io.BytesIO()
        with style():
            self.draw().savefig(file, format="png", dpi=_PIXELS_PER_INCH * _SHARPNESS)
        return file.getvalue()

    def _repr_html_(self) -> str:
        # JupyterLab gives a bare image output no alt text, so the image goes inside a tag.
        png = self.png()
        width = round(int.from_bytes(png[16:20]) / _SHARPNESS)
        return (
            f'<img alt="{html.escape(self.alt)}" width="{width}" style="max-width:100%;height:auto"'
            f' src="data:image/png;base64,{base64.b64encode(png).decode()}">'
        )

    def __repr__(self) -> str:
        return f"Figure: {self.alt}"


def style(*changes: dict[str, Any]) -> AbstractContextManager[None]:
    """The course's look, whatever the user's own settings are."""
    import matplotlib.style

    return matplotlib.style.context(["default", _STYLE, *changes])


def picture(draw: Callable[_P, Figure]) -> Callable[_P, Picture]:
    """Make a drawing function return a `Picture`, with its docstring as the alt text."""

    @functools.wraps(draw)
    def described(*args: _P.args, **kwargs: _P.kwargs) -> Picture:
        alt = " ".join((inspect.getdoc(draw) or "").split())
        return Picture(functools.partial(draw, *args, **kwargs), alt)

    return described


def panels(
    columns: int = 1, rows: int = 1, *, height: float | None = None, **options: Any
) -> tuple[Figure, Any]:
    """A figure of the course's width and its axes; `options` go to `Figure.subplots`."""
    from matplotlib.figure import Figure

    width, row_height = (6.4, 3.8) if columns == 1 else (8.4, 3.4 if columns == 2 else 2.9)
    figure = Figure(figsize=(width, height or row_height * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def points(axes: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """Observations, smaller and fainter the more there are."""
    import numpy as np

    size, alpha = (42, 1.0) if np.size(x) <= 30 else (18, 0.7) if np.size(x) <= 400 else (7, 0.4)
    usual: dict[str, Any] = {"s": size, "alpha": alpha, "color": DATA, "lw": 0, "zorder": 3}
    axes.scatter(x, y, **usual | style)


def line(
    axes: Axes, intercept: float, slope: float, span: tuple[float, float], **style: Any
) -> None:
    """A straight line over `span`, in the colour of a fit unless `style` says otherwise."""
    usual: dict[str, Any] = {"color": FIT}
    axes.plot(span, [intercept + slope * x for x in span], **usual | style)


def sticks(axes: Axes, x: ArrayLike, y: ArrayLike, y_hat: ArrayLike, **style: Any) -> None:
    """Residuals, as vertical sticks from each prediction to its observation."""
    usual: dict[str, Any] = {"color": RESIDUAL, "lw": 2, "zorder": 2}
    axes.vlines(x, y_hat, y, **usual | style)


def residual_points(axes: Axes, x: ArrayLike, residuals: ArrayLike, **style: Any) -> None:
    """A residual plot: the points, and the zero line in the middle of the panel."""
    points(axes, x, residuals, **style)
    axes.axhline(0, color=FIT, lw=1.5)
    reach = max(map(abs, axes.get_ylim()))
    axes.set_ylim(-reach, reach)
