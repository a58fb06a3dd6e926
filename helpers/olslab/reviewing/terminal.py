"""The review as a few lines of text."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from olslab.reviewing.wording import counted, listed, r_squared

if TYPE_CHECKING:
    from olslab.reviewing.result import Check, Review

_WIDTH = 96


def review_text(review: Review) -> str:
    lines = [
        _wrap(
            f"{review.verdict.upper()}: {review.target} on {listed(review.features)} "
            f"({counted(review.rows, 'row')}, R² {r_squared(review.r_squared)})"
        ),
    ]
    for place, check in enumerate(review.findings):
        lines += ["", check_text(check, leads=place == 0 and len(review.findings) > 1)]
    lines.append("")
    for label, status in (("Passed", "pass"), ("Skipped", "skipped")):
        if names := [check.id for check in review.checks.values() if check.status == status]:
            lines.append(_wrap(f"{label}: {', '.join(names)}."))
    lines += [_wrap(note) for note in review.notes]
    lines.append("No check can see confounding, or whether a feature is known in time.")
    return "\n".join(lines)


def check_text(check: Check, leads: bool = False) -> str:
    role = f" (may follow from {listed(check.follows_from)})" if check.follows_from else ""
    lines = [
        f"{check.status.upper()}  {check.id}{' (likely root cause)' if leads else role}",
        _wrap(check.summary, "      "),
    ]
    if check.fix and (leads or not check.follows_from):
        lines.append(_wrap(f"Fix: {check.fix} See lesson {check.lesson}.", "      "))
    return "\n".join(lines)


def _wrap(text: str, indent: str = "") -> str:
    # A column's name must not be able to send the terminal a control sequence.
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=indent or "  ",
        break_on_hyphens=False,
    )
