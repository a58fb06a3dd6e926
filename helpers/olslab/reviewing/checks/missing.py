"""Rows that were left out and differ from the rest, and numbers that stand for "not known"."""

from dataclasses import dataclass

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import figures, thresholds
from olslab.reviewing.columns import Column
from olslab.reviewing.finding import Account, Rule, Status, grade
from olslab.reviewing.regression import welch_test
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import listed, number, percent, rows_named
from olslab.text import counted

_CODES = {
    sign * (10**digits - less) for sign in (1, -1) for digits in range(2, 8) for less in (1, 2)
}
_CODES |= {-1, -9, 888, 8888, 999.9, -999.9, 99.99, -99.99, -999.25, -32768}


@dataclass(frozen=True)
class Missing:
    dropped: int
    share: float
    differences: dict[str, float]
    """By column, the mean of the dropped rows less that of the others, in standard deviations."""
    clear: list[str]
    codes: dict[str, tuple[float, Array]]
    """By column, the code and the rows that have it."""


def measure(subject: Subject) -> Missing:
    columns = {subject.response.name: subject.response} | subject.variables
    codes = {name: found for name, own in columns.items() if (found := _code(own))}
    dropped = len(subject.dropped.get(subject.response.name, ()))
    pairs: dict[str, tuple[Array, Array]] = {}
    for name, values in subject.dropped.items() if dropped else ():
        if column := columns.get(name):
            gone, kept = values[np.isfinite(values)], column.values[subject.sample_rows]
            if not column.levels:
                pairs[name] = gone, kept[np.isfinite(kept)]
            elif len(column.codes) <= thresholds.FEWEST_GROUPS:
                for code in column.codes:
                    pairs[f"{name}[{column.levels[code]}]"] = (
                        1.0 * (gone == code),
                        1.0 * (kept == code),
                    )
    pairs = {
        name: own
        for name, own in pairs.items()
        if min(map(len, own)) >= thresholds.FEW_ROWS and np.ptp(own[1])
    }
    differences = {name: float((a.mean() - b.mean()) / b.std()) for name, (a, b) in pairs.items()}
    clear = [
        name
        for name in sorted(pairs, key=lambda name: -abs(differences[name]))
        if abs(differences[name]) >= thresholds.MISSING_DIFFERENCE
        and np.ptp(pairs[name][0])
        and welch_test(*pairs[name]) < thresholds.MISSING_ALPHA / len(pairs)
    ]
    return Missing(dropped, dropped / (dropped + len(subject)), differences, clear, codes)


def _code(column: Column) -> tuple[float, Array] | None:
    """A usual code at one end of a column, further from the other values than they spread."""
    if column.levels or column.is_date:
        return None
    for end in {
        float(np.fmin.reduce(column.values)),
        float(np.fmax.reduce(column.values)),
    } & _CODES:
        rest = column.values[np.isfinite(column.values) & (column.values != end)]
        rows = np.flatnonzero(column.values == end)
        if len(rest) > len(rows) and np.abs(rest - end).min() > np.ptp(rest) > 0:
            return end, rows
    return None


def judge(found: Missing) -> Status:
    return grade(
        found.codes or (found.clear and found.share >= thresholds.MISSING_SHARE), found.codes
    )


def describe(found: Missing, subject: Subject) -> Account:
    sentences, fixes = [], []
    for name, (code, rows) in found.codes.items():
        where = rows_named(subject.labels[rows[:11]].tolist(), len(rows))
        sentences.append(
            f"{code:g} in '{name}' looks like a code for a missing value, and is fitted as a "
            f"number ({where})."
        )
    fixes += ["Replace the code with an empty cell."] * bool(found.codes)
    left_out = f"{counted(found.dropped, 'row')} with a missing value ({percent(found.share)})"
    if found.clear and found.share >= thresholds.MISSING_SHARE:
        how = [
            f"'{name}' is {number(abs(found.differences[name]), 2)} standard deviations "
            + ("higher" if found.differences[name] > 0 else "lower")
            for name in found.clear[:3]
        ]
        sentences.append(
            f"The fit leaves out {left_out}, and they differ from the rest: {listed(how)}."
        )
        fixes.append(
            "Find out why the values are missing. Until then, the model describes only the "
            "complete rows. Fill in missing features, or leave out the column with the most gaps."
        )
    elif found.dropped:
        sentences.append(f"The fit leaves out {left_out}. No difference from the rest matters.")
    ordered = sorted(found.differences, key=lambda name: -abs(found.differences[name]))
    figure = figures.bars(
        "How far the rows that were left out differ from the fitted ones, in each column.",
        "difference of the means, in standard deviations",
        {name: abs(found.differences[name]) for name in ordered},
        marked=found.clear,
    )
    for name, (code, _) in list(found.codes.items())[:1]:
        values = (subject.variables.get(name) or subject.response).values
        across = (name, values) if name in subject.variables else ("row", np.arange(len(subject)))
        figure = figures.scatter(
            f"The target against {across[0]}, with the rows that hold the code marked.",
            across,
            (subject.response.name, subject.response.values),
            marked=(f"{name} is {code:g}", values == code),
            zero=False,
        )
    return Account(
        " ".join(sentences) or "No row is left out, and no value looks like a code for missing.",
        " ".join(fixes),
        figure if ordered or found.codes else None,
        {
            "dropped": found.dropped,
            "differences": found.differences,
            "codes": {name: code for name, (code, _) in found.codes.items()},
        },
    )


def repair(found: Missing, subject: Subject) -> Subject:
    coded = [row for _, rows in found.codes.values() for row in rows]
    return subject.take(np.delete(np.arange(len(subject)), np.array(coded, int)))


RULE = Rule(
    question="Do the rows that were left out differ, or does a number stand for a missing value?",
    lesson="06_failure_modes",
    measure=measure,
    judge=judge,
    describe=describe,
    repair=repair,
)
