"""Reads what a matplotlib Axes shows, as plain values, however it was drawn."""

from __future__ import annotations

import base64
import io
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from olslab.arrays import Array
from olslab.checking.values import LONGEST_TEXT

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def probe(draw: Callable[..., Any], _: dict[str, Any], pictured: bool, *inputs: Any) -> Any:
    """What the learner's function draws. Without an Axes to read, what it returned."""
    with _own_figures():
        result = draw(*inputs)
        axes = _axes_of(result)
        if axes is None:
            return None if result is None else f"<{type(result).__name__} object>"
        return _reading(axes) | {"png": _png(axes) if pictured else []}


@contextmanager
def _own_figures() -> Iterator[None]:
    """pyplot starts from an empty figure, shows nothing, and is left as it was."""
    import matplotlib.pyplot as plt

    before, show = plt.get_fignums(), plt.show
    current = plt.gcf().number if before else None
    if before:
        plt.figure()
    # In a notebook, `show` closes the figure, and `plt.gca()` after it would give an empty one.
    plt.show = lambda *_, **__: None
    try:
        yield
    finally:
        plt.show = show
        for number in set(plt.get_fignums()) - set(before):
            plt.close(number)
        if current in plt.get_fignums():
            plt.figure(current)


def _axes_of(result: Any) -> Axes | None:
    """The Axes itself, or the one Axes of a figure, of an artist or of a list of those."""
    from matplotlib.axes import Axes

    found: set[Axes] = set()
    for part in np.ravel(result) if isinstance(result, np.ndarray) else _listed(result):
        found |= {own for own in _listed(getattr(part, "axes", None)) if isinstance(own, Axes)}
    found = {axes for axes in found if axes.get_label() != "<colorbar>"}
    return found.pop() if len(found) == 1 else None


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _reading(axes: Axes) -> dict[str, Any]:
    from matplotlib.collections import LineCollection, PathCollection

    axes.autoscale_view()  # Lines that span the Axes need its limits.
    points, lines = [np.empty((0, 2))], []
    for line in filter(_is_seen, axes.lines):
        vertices = _in_data(axes, line.get_transform(), line.get_xydata())
        if str(line.get_marker()).strip().lower() not in ("", "none"):
            points.append(vertices)
        if line.get_linestyle() != "None" and line.get_linewidth() > 0:
            lines.append(vertices)
    for group in filter(_is_seen, axes.collections):
        if isinstance(group, PathCollection):
            points.append(_in_data(axes, group.get_offset_transform(), group.get_offsets()))
        elif isinstance(group, LineCollection):
            lines += [_in_data(axes, group.get_transform(), own) for own in group.get_segments()]
    figure = axes.get_figure(root=True)
    assert figure
    return {
        "points": np.concatenate(points),
        "lines": [line for line in lines if len(line) > 1],
        "bars": list(_bars(axes)),
        "scales": [axes.get_xscale(), axes.get_yscale()],
        "labels": [
            axes.get_xlabel() or figure.get_supxlabel(),
            axes.get_ylabel() or figure.get_supylabel(),
        ],
    }


def _is_seen(artist: Any) -> bool:
    return bool(artist.get_visible()) and bool(np.any(np.asarray(artist.get_alpha()) != 0))


def _in_data(axes: Axes, transform: Any, vertices: Any) -> Array:
    """In the data's own units, without the vertices that are missing."""
    xy: Array = np.ma.filled(np.ma.asarray(vertices, dtype=float), np.nan).reshape(-1, 2)
    if transform is not axes.transData:
        xy = axes.transData.inverted().transform(transform.transform(xy))
    return np.asarray(xy[np.isfinite(xy).all(axis=1)])


def _bars(axes: Axes) -> Iterator[list[float]]:
    """The left edge, the right edge and the height of each bar of a histogram."""
    from matplotlib.patches import Polygon, Rectangle, StepPatch

    for patch in filter(_is_seen, axes.patches):
        if isinstance(patch, Rectangle) and patch.get_data_transform() is axes.transData:
            yield [patch.get_x(), patch.get_x() + patch.get_width(), patch.get_height()]
        elif isinstance(patch, StepPatch):
            heights, edges, _ = patch.get_data()
            yield from np.column_stack([edges[:-1], edges[1:], heights]).tolist()
        elif isinstance(patch, Polygon):  # `hist` with a `histtype` of "step" or "stepfilled"
            outline = patch.get_xy()
            for (left, height), (right, _) in itertools.pairwise(outline):
                if right > left:
                    yield [left, right, height]


def _png(axes: Axes) -> list[str]:
    """In base64, cut into pieces that are short enough to be plain values."""
    file, figure = io.BytesIO(), axes.get_figure(root=True)
    assert figure
    dpi = 480 / max(figure.get_size_inches())
    figure.savefig(file, format="png", dpi=dpi, facecolor="white")
    text = base64.b64encode(file.getvalue()).decode()
    return [text[start : start + LONGEST_TEXT] for start in range(0, len(text), LONGEST_TEXT)]
