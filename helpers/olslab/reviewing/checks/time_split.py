"""A random split that promises more than the future will give."""

import numpy as np

from olslab.reviewing import figures
from olslab.reviewing.finding import Finding, Skip, grade
from olslab.reviewing.stats.linear import f_test, refit, rms, row_squares
from olslab.reviewing.stats.timeline import Timeline
from olslab.reviewing.study import Study
from olslab.reviewing.wording import number, percent, times

TITLE = "Time split"
QUESTION = "Does a random split flatter the model?"
LESSON = "07_leakage_and_drift"
_SHARES = np.array([0.5, 0.7, 0.85])
_FALSE_ALARMS = 0.003
_MATTERS, _SEVERE = 1.12, 1.5


def run(study: Study) -> Finding:
    line, clock = study.timeline, study.design.time
    rows, width = line.Q.shape
    cuts = [cut for cut in line.cuts(_SHARES) if width + 5 <= cut <= rows - 5 and cut >= rows / 4]
    if clock is None or not cuts:
        raise Skip("There are too few early rows to fit, or too few later rows to test on.")
    held_out = line.residuals / np.maximum(1 - row_squares(line.Q), 1e-8)
    splits = []
    for cut in cuts:
        forward, p_value = _forward(line, cut)
        random = max(rms(held_out[cut:]), study.floor)
        certain = p_value < _FALSE_ALARMS / len(cuts)
        splits.append((certain, forward / random, forward, random, p_value, cut))
    certain, ratio, forward, random, p_value, cut = max(splits)
    status = grade(certain and ratio >= _MATTERS, ratio >= _SEVERE)
    errors = (
        f"Fitted before {clock.at(line.times[cut])}, the model misses the "
        f"last {percent(1 - cut / rows)} of the rows by {number(forward)}; "
        f"held out at random, by {number(random)}."
    )
    if status == "pass":
        summary = f"A random split gives a fair picture. {errors}"
        summary += " Chance could give that gap." if ratio >= _MATTERS else ""
    else:
        summary = (
            f"A random split flatters: the error on later rows is {times(ratio)} as large. {errors}"
        )
    figure = figures.bars(
        "The error on the later rows under a random split and under a split by time.",
        f"root mean square error in {study.design.target}, on the same later rows",
        {"random split": random, "split by time": forward},
        marked=[] if status == "pass" else ["split by time"],
    )
    return Finding(
        status,
        summary + study.set_aside(),
        figure,
        "Quote the error from the split by time: that is how the model will be used.",
        {"ratio": ratio, "time_rmse": forward, "random_rmse": random, "p_value": p_value},
        causes=("leakage", "drift", "autocorrelation", "nonlinearity", "outliers"),
    )


def _forward(line: Timeline, cut: int) -> tuple[float, float]:
    """The error after the cut of a fit before it, and Chow's test that the two parts differ."""
    early, late = (
        refit(line.A[part], line.residuals[part]) for part in (slice(cut), slice(cut, None))
    )
    misses = line.residuals[cut:] - line.A[cut:] @ early.coefficients
    sse, df = early.sse + late.sse, early.df + late.df
    gain = float(line.residuals @ line.residuals) - sse
    # Noise that grows or shrinks is no change of relation, so judge by the noisier part.
    noise = max(sse / df, *(part.sigma**2 for part in (early, late) if part.df >= 20), 0.0)
    return rms(misses), f_test(gain, line.df - df, noise * df, df)
