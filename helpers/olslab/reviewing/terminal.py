"""The review as a few lines of text."""

from __future__ import annotations

import textwrap
from dataclasses import replace
from typing import TYPE_CHECKING

from olslab.reviewing.wording import listed, number, p_value, r_squared
from olslab.text import counted, one_line

if TYPE_CHECKING:
    from olslab.reviewing.comparison import Comparison
    from olslab.reviewing.result import Check, Review

_WIDTH, _INDENT = 96, " " * 6
_MOST_COEFFICIENTS = 30


def review_text(review: Review) -> str:
    lines = [
        _wrap(
            f"{review.verdict.upper()}: {review.target} on {listed(review.features)} "
            f"({counted(review.rows, 'row')}, R² {r_squared(review.r_squared)})"
        ),
    ]
    if scores := review.checks["baseline"].details:
        rmse, mean_rmse = number(scores["rmse"]), number(scores["mean_rmse"])
        lines.append(f"The held-out RMSE is {rmse}, against {mean_rmse} for the mean.")
    for place, check in enumerate([*review.findings, *review.accepted]):
        leads = place == 0 and len(review.findings) > 1
        lines += ["", check_text(replace(check, fix=review.advice(check)), leads)]
    if repair := review.repair:
        # The formula is not wrapped, so that it can be copied.
        lines += ["", "REPAIR", _wrap(repair.summary, _INDENT), _INDENT + one_line(repair.formula)]
        if repair.exclude_rows and not review.file:
            lines.append(f"{_INDENT}exclude_rows={one_line(str(repair.exclude_rows))}")
        elif repair.exclude_rows:
            rows = ",".join(map(str, repair.exclude_rows))
            lines.append(f"{_INDENT}--exclude-rows {one_line(rows)}")
        lines.append(_wrap(f"{repair.score} {repair.effect}", _INDENT))
    lines += ["", *_coefficients(review), ""]
    for label, status in (("Passed", "pass"), ("Skipped", "skipped")):
        if names := [check.id for check in review.checks.values() if check.status == status]:
            lines.append(_wrap(f"{label}: {', '.join(names)}."))
    lines += [_wrap(note) for note in review.notes]
    lines.append("No check can see confounding, or whether a feature is known in time.")
    return "\n".join(lines)


def comparison_text(comparison: Comparison) -> str:
    _, *rows = zip(*comparison.table.rows, strict=True)
    names = [row[0] for row in comparison.table.rows]
    lines = []
    for letter, values in zip("AB", rows, strict=True):
        lines += [
            letter,
            *(_wrap(f"{n}: {v}", _INDENT) for n, v in zip(names, values, strict=True)),
        ]
    return "\n".join([*lines, _wrap(comparison.summary)])


def _coefficients(review: Review) -> list[str]:
    errors, shown = review.standard_errors, list(review.coefficients.items())[:_MOST_COEFFICIENTS]
    table = [["term", "estimate", *["std. error", "95% interval", "p-value"] * bool(errors)]]
    for name, row in shown:
        table.append([one_line(name), number(row["estimate"], 4)])
        if errors:
            interval = f"{number(row['ci_low'], 4)} to {number(row['ci_high'], 4)}"
            table[-1] += [number(row[errors.key]), interval, p_value(row["p_value"])]
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    lines = [
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in table
    ]
    if more := len(review.coefficients) - len(shown):
        lines.append(f"The HTML report and the JSON have {counted(more, 'more coefficient')}.")
    return lines + ([_wrap(f"The standard errors are {errors.name}.")] if errors else [])


def check_text(check: Check, leads: bool = False) -> str:
    role = f" (may follow from {listed(check.follows_from)})" if check.follows_from else ""
    lines = [
        f"{check.status.upper()}  {check.id}{' (likely root cause)' if leads else role}",
        _wrap(check.summary, _INDENT),
    ]
    if check.accepted:
        lines.append(_wrap(f"Accepted, so it does not count: {check.accepted}", _INDENT))
    elif check.fix and (leads or not check.follows_from):
        lines.append(_wrap(f"Fix: {check.fix} See lesson {check.lesson}.", _INDENT))
    return "\n".join(lines)


def _wrap(text: str, indent: str = "") -> str:
    return textwrap.fill(
        one_line(text),
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=indent or "  ",
        break_on_hyphens=False,
    )
