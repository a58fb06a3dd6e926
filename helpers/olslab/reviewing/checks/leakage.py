"""Columns that give the target away, and duplicated rows."""

from dataclasses import dataclass, replace

import numpy as np

from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Status, grade, noise
from olslab.reviewing.methods.duplicates import Duplicates, find_duplicates
from olslab.reviewing.methods.leaks import Leak, find_leak
from olslab.reviewing.methods.outliers import clean_sample
from olslab.reviewing.regression import correlation
from olslab.reviewing.subject import Subject
from olslab.reviewing.wording import named, percent, rows_named
from olslab.text import counted

_MOST_LISTED = 1000


@dataclass(frozen=True)
class Leakage:
    leak: Leak | None
    duplicates: Duplicates


def measure(subject: Subject) -> Leakage:
    leak = find_leak(subject.sample)
    # A total may have been corrected by hand in some rows, and still be a total.
    if not leak and not noise(subject) and not (keep := clean_sample(subject)).all():
        found = find_leak(subject.sample.take(np.flatnonzero(keep)))
        leak = (
            replace(found, detail=" in most rows")
            if found and found.kind in ("sum", "product")
            else None
        )
    return Leakage(leak, find_duplicates(subject))


def judge(found: Leakage) -> Status:
    copies = found.duplicates.share
    severe = (found.leak and found.leak.kind != "exact") or copies >= thresholds.DUPLICATES_FAIL
    return grade(found.leak or copies >= thresholds.DUPLICATES_WARN, severe)


def describe(found: Leakage, subject: Subject) -> Account:
    leak, duplicates, target = found.leak, found.duplicates, f"'{subject.response.name}'"
    columns, sentences, fixes = leak.columns if leak else [], [], []
    if leak:
        who, share = named(columns), percent(1 - leak.unexplained)
        sentences.append(
            {
                "function": f"{who} is the {leak.detail} of {target}.",
                "bands": (
                    f"The values of {who} cut {target} into bands, so it is probably made from it."
                ),
                "sum": (
                    f"{target} is a plain sum or difference of {who}{leak.detail}: they explain "
                    f"{share} of it."
                ),
                "product": (
                    f"{target} is a product or ratio of {who}{leak.detail}: they explain {share} "
                    "of it."
                ),
                "copy": f"{who} explains {share} of {target}, and leaves nothing for other "
                "features that do predict it. A copy of the target looks like this.",
                "exact": (
                    f"The fit is exact, so {target} was probably worked out from the features."
                ),
            }[leak.kind]
        )
        fixes.append(
            f"Find out when the values of {who} are recorded. Leave out any column that is made "
            "from the target, or that is not known at the time of prediction."
        )
    labels = subject.labels[duplicates.rows[:_MOST_LISTED]].tolist()
    if duplicates.share >= thresholds.DUPLICATES_WARN:
        sentences.append(
            f"{counted(len(duplicates.rows), 'row')} repeat an earlier row in every column "
            f"({rows_named(labels, len(duplicates.rows))}), where chance would give about "
            f"{duplicates.by_chance:,}. Copies make a held-out error look too small."
        )
        fixes.append("Remove the copies, unless they are separate measurements.")
    sample = subject.sample
    numbers = {name: own.values for name, own in sample.variables.items() if not own.levels}
    shares = {
        name: correlation(own, sample.response.values) ** 2
        for name, own in numbers.items()
        if np.isfinite(own).all()
    }
    figure = figures.bars(
        "The share of the target's variance that each feature explains alone.",
        f"share of the variance of {subject.response.name} that it explains alone",
        dict(sorted(shares.items(), key=lambda pair: (pair[0] not in columns, -pair[1]))),
        marked=columns,
    )
    if duplicates.share and not leak:
        counts = {"repeated rows": len(duplicates.rows), "by chance": duplicates.by_chance}
        figure = figures.bars(
            "The repeated rows, and as many as chance would give.",
            "rows",
            counts,
            marked=["repeated rows"],
        )
    details = {"columns": columns, "kind": leak and leak.kind, "duplicates": len(duplicates.rows)}
    return Account(
        " ".join(sentences) or "No column gives the target away, and no rows repeat beyond chance.",
        " ".join(fixes),
        figure if shares or duplicates.share else None,
        details | {"rows": labels if duplicates.share else []},
    )


def repair(found: Leakage, subject: Subject) -> Subject:
    if found.duplicates.share:
        subject = subject.take(np.delete(np.arange(len(subject)), found.duplicates.rows))
    return subject.without(set(found.leak.columns)) if found.leak else subject


RULE = Rule(
    question="Does a column give the target away, or are rows duplicated?",
    lesson="07_leakage_and_drift",
    measure=measure,
    judge=judge,
    describe=describe,
    repair=repair,
)
