"""Judges a plot by what it shows: its points, straight lines, bars, scales and labels."""

from typing import Any, NotRequired, TypedDict

import numpy as np

from olslab.arrays import Array
from olslab.checking.answers import Answers, Reply
from olslab.checking.functions import broken_rule, error_evidence, usual_fault
from olslab.checking.inputs import describe
from olslab.checking.values import kind_of
from olslab.checking.verdict import Status, Verdict

PROBE = "olslab.checking.axes:probe"
_TOLERANCE = 1e-6
_AXES = ("horizontal", "vertical")
_FEWEST_BARS = 3
_NO_LINE, _MISPLACED_LINE = "A line is missing.", "A line is in the wrong place."


class Content(TypedDict):
    """What a plot must show. Anything else, such as a title or a grid, is the learner's choice."""

    points: list[list[float]]
    lines: list[list[float]]
    """The intercept and the slope of each straight line."""
    histogram: list[float]
    """The values that the bars count, in bins of the learner's choice."""


class PlotCase(TypedDict):
    inputs: list[Any]
    content: Content
    hidden: NotRequired[bool]


class PlotQuestion(TypedDict):
    name: str
    parameters: list[str]
    cases: list[PlotCase]
    scales: list[str]
    mistakes: list[tuple[str, list[Content]]]
    """What to say, and what that mistake shows on each practice case."""


class _Drawn:
    """A reading of an Axes. It may come from a learner's process, so it may be malformed."""

    def __init__(self, reading: Any) -> None:
        self.points = _rows(reading["points"], 2)
        self.lines = [_rows(line, 2) for line in reading["lines"]]
        self.bars = _rows(reading["bars"], 3)
        self.scales = [str(reading["scales"][axis]) for axis in range(2)]
        self.labels = [str(reading["labels"][axis]).strip() for axis in range(2)]
        self.png = "".join(reading["png"])


def judge(question: PlotQuestion, answers: Answers) -> Verdict:
    name, cases = question["name"], question["cases"]
    inputs = [[place == 0, *case["inputs"]] for place, case in enumerate(cases)]
    replies = answers.probe(PROBE, name, inputs)
    if verdict := broken_rule(name, ["", *question["parameters"]], replies):
        return verdict
    drawn = []
    for case, reply in zip(cases, replies, strict=True):
        try:
            drawn.append(_Drawn(reply.value))
        except (LookupError, TypeError, ValueError):
            return _without_a_plot(question, case, reply)

    picture = drawn[0].png
    for case, plot, reply in zip(cases, drawn, replies, strict=True):
        if fault := _fault(plot, case["content"]):
            # On the wrong scale, a straight line is another curve.
            if fault[0] in (_NO_LINE, _MISPLACED_LINE) and plot.scales != question["scales"]:
                fault = _frame_fault(plot, question["scales"]) or fault
            if reply.outside:
                fault = usual_fault(reply, question["parameters"])
            known = (says for says, wrong in question["mistakes"] if _shows(drawn, wrong))
            mistake, more = next(((says, "") for says in known), fault)
        else:
            mistake, more = _frame_fault(plot, question["scales"]) or ("", "")
        if mistake:
            message = f"{mistake} {more}".strip()
            return Verdict(Status.WRONG, message, _inputs(question, case), mistake, picture)
    message = f"`{name}` draws the right plot in all {len(cases)} cases."
    return Verdict(Status.RIGHT, message, picture=picture)


def _without_a_plot(question: PlotQuestion, case: PlotCase, reply: Reply) -> Verdict:
    evidence = _inputs(question, case)
    if reply.trouble:
        mistake, more = usual_fault(reply, question["parameters"])
        evidence += [] if case.get("hidden") else error_evidence(reply)
    else:
        mistake = "Your function does not return one Axes."
        more = (
            f"It returns {kind_of(reply.value)}. End it with `return ax`, or with "
            "`return plt.gca()` if you draw with `plt`."
        )
    return Verdict(Status.WRONG, f"{mistake} {more}".strip(), evidence, mistake)


def _inputs(question: PlotQuestion, case: PlotCase) -> list[tuple[str, str]]:
    shown = [] if case.get("hidden") else case["inputs"]
    return list(zip(question["parameters"], map(describe, shown), strict=False))


def _shows(drawn: list[_Drawn], contents: list[Content]) -> bool:
    return not any(map(_fault, drawn, contents))


def _fault(plot: _Drawn, content: Content) -> tuple[str, str] | None:
    points = _rows(content["points"], 2)
    if len(points) and any(len(line) > 2 and _same_rows(line, points) for line in plot.lines):
        return "A line joins your points.", "`plot` draws lines. For points alone, use `scatter`."
    if not _same_rows(plot.points, points):
        return _point_fault(plot.points, points)
    if content["histogram"] and (fault := _bar_fault(plot.bars, np.array(content["histogram"]))):
        return fault
    for intercept, slope in content["lines"]:
        if not any(_lies_on(line, intercept, slope) for line in plot.lines):
            return _line_fault(plot, intercept, slope, len(content["lines"]))
    return None


def _point_fault(got: Array, wanted: Array) -> tuple[str, str]:
    if not len(got):
        return (
            "Your plot shows no points.",
            "Draw them with `scatter`, on the Axes that you return.",
        )
    if len(got) != len(wanted):
        return (
            "Your plot has the wrong number of points.",
            f"It has {len(got)}, and should have {len(wanted)}.",
        )
    (x, y), row = wanted.T, np.arange(len(wanted))
    with np.errstate(all="ignore"):
        usual = {
            "Your axes are swapped. The first array that you give to `scatter` goes on the "
            "horizontal axis.": [(y, x)],
            "You plot absolute values. Keep the signs, because they show the pattern.": [
                (x, np.abs(y))
            ],
            "The vertical values have the wrong sign.": [(x, -y)],
            "The horizontal axis shows the row number. Give the plot both arrays.": [
                (row, y),
                (row + 1, y),
            ],
            "You plot logarithms. Plot the values themselves, so that the axes keep their units.": [
                pair
                for log in (np.log, np.log10)
                for pair in ((log(x), log(y)), (log(x), y), (x, log(y)))
            ],
        }
    for says, pairs in usual.items():
        if any(_same_rows(got, np.column_stack(pair)) for pair in pairs):
            return says, ""
    wrong = [a for at, a in enumerate(_AXES) if not _same_rows(got[:, [at]], wanted[:, [at]])]
    if len(wrong) == 1:
        return f"The points have the wrong values on the {wrong[0]} axis.", ""
    if wrong:
        return "The points have the wrong values on both axes.", ""
    return "The two arrays are not paired row by row.", "Did you sort only one of them?"


def _bar_fault(bars: Array, values: Array) -> tuple[str, str] | None:
    if len(bars) < _FEWEST_BARS:
        return "Your plot shows no histogram.", f"Use `hist`, with at least {_FEWEST_BARS} bins."
    left, right, heights = bars[np.argsort(bars[:, 0])].T
    # `rwidth` draws each bar narrower than its bin.
    gaps = left[1:] - right[:-1]
    edges = np.r_[left[0] - gaps[0] / 2, left[1:] - gaps / 2, right[-1] + gaps[-1] / 2]
    # A value on an edge may count on either side, since the edges are known only to round-off.
    margin = _TOLERANCE * np.ptp(edges)
    least, most = (np.searchsorted(np.sort(values), edges + d) for d in (-margin, margin))
    for shares in (heights, heights * np.diff(edges)):  # Counts, and densities.
        with np.errstate(all="ignore"):
            below = np.r_[0, np.cumsum(shares)] / shares.sum() * len(values)
        if np.all((least - 1e-3 <= below) & (below <= most + 1e-3)):
            return None
    return "The bars do not count the right values.", "Every value must be inside one of the bins."


def _line_fault(plot: _Drawn, intercept: float, slope: float, count: int) -> tuple[str, str]:
    wanted = (
        f"a horizontal line at {intercept:.4g}"
        if slope == 0
        else f"a line with intercept {intercept:.4g} and slope {slope:.4g}"
    )
    if len(plot.lines) < count:
        how = "`axhline`" if slope == 0 else "`plot` or `axline`"
        return _NO_LINE, f"The plot needs {wanted}. Draw it with {how}."
    return _MISPLACED_LINE, f"The plot needs {wanted}."


def _frame_fault(plot: _Drawn, scales: list[str]) -> tuple[str, str] | None:
    for axis, letter, got, wanted in zip(_AXES, "xy", plot.scales, scales, strict=True):
        if got != wanted:
            return (
                f"The {axis} axis has the wrong scale.",
                f'Use `ax.set({letter}scale="{wanted}")`.',
            )
    if missing := [axis for axis, label in zip(_AXES, plot.labels, strict=True) if not label]:
        which = "Neither axis has a" if missing[1:] else f"The {missing[0]} axis has no"
        return "An axis label is missing.", f"{which} label. Use `ax.set(xlabel=..., ylabel=...)`."
    return None


def _rows(values: Any, width: int) -> Array:
    return np.array(values, dtype=float).reshape(-1, width)


def _same_rows(got: Array, wanted: Array) -> bool:
    """In any order, and each as often."""
    if got.shape != wanted.shape or not np.isfinite(wanted).all():
        return False
    unit = _TOLERANCE * np.abs(wanted).max(axis=0, initial=1e-6)
    near = (np.abs(got[:, None] - wanted[None]) <= unit).all(axis=2)
    alike = (np.abs(wanted[:, None] - wanted[None]) <= unit).all(axis=2)
    return bool(np.array_equal(near.sum(axis=0), alike.sum(axis=0)))


def _lies_on(line: Array, intercept: float, slope: float) -> bool:
    x, y = line.T
    size = max(np.abs(y).max(initial=0), abs(intercept), 1.0)
    return len(set(x)) > 1 and bool(np.all(np.abs(intercept + slope * x - y) <= _TOLERANCE * size))
