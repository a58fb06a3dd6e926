"""A curve or an interaction that the model lacks."""

from dataclasses import dataclass

from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Status, grade, noise
from olslab.reviewing.methods.curves import PREDICTION, Candidate, Curve, find_curves, with_curves
from olslab.reviewing.methods.logarithms import in_logarithms
from olslab.reviewing.methods.outliers import clean_sample
from olslab.reviewing.subject import Subject, shared
from olslab.reviewing.wording import listed, named, percent, sampling


@dataclass(frozen=True)
class Nonlinearity:
    curves: list[Curve]
    best: Curve | None
    size: float


@shared
def measure(subject: Subject) -> Nonlinearity:
    return Nonlinearity(*find_curves(subject.sample, clean_sample(subject)))


def judge(found: Nonlinearity) -> Status:
    return grade(found.size >= thresholds.CURVE_WARN, found.size >= thresholds.PATTERN_FAIL)


def describe(found: Nonlinearity, subject: Subject) -> Account:
    if not found.best:
        return Account("No feature has enough different values to show a curve.")
    sample, keep, missing = subject.sample, clean_sample(subject), _to_add(found.curves)
    first, fix = (found.curves or [found.best])[0], ""
    saved = f"remove {percent(1 - 1 / (1 + found.size**2))} of the squared error"
    curved = {term.name for term in sample.terms if term.kind == "curve"}
    what = listed(dict.fromkeys(_in_words(own, curved) for own in missing))
    if judge(found) != "pass":
        summary = (
            f"The residuals follow a pattern that the model lacks. Adding {what} would {saved}."
        )
        in_features = [own for own in missing if PREDICTION not in own.names]
        logged = in_logarithms(sample, keep)
        if logged and logged.y is not sample.y and sample.y.min() > 0:
            fix = f"Fit the logarithm of '{subject.target}', and review again."
        elif in_features:
            fix = (
                f"Add {listed(dict.fromkeys(_in_words(own, curved) for own in in_features))}, and "
                "review again."
            )
        else:
            fix = "The features act together: add their interactions, or transform the target."
    elif missing:
        summary = f"The model is nearly straight. Adding {what} would only {saved}."
    else:
        summary = "No square, logarithm, spline or product improves the fit beyond chance."
    candidate = first.candidate
    label = " × ".join(candidate.names) + " (standardised)" * (candidate.kind == "product")
    return Account(
        summary + sampling(len(sample), len(subject)),
        fix,
        figures.residuals(sample, (label, candidate.along), marked=("outlier, not used", ~keep)),
        {
            "size": found.size,
            "p_value": first.p_value,
            "terms": [{"kind": own.kind, "of": own.names} for own in missing],
        },
    )


def _to_add(curves: list[Curve]) -> list[Candidate]:
    """A spline can take the shape of a square or a logarithm, so it stands for those too."""
    found = [curve.candidate for curve in curves]
    splines = {own.names for own in found if own.kind == "spline"}
    return [own for own in found if own.kind == "spline" or own.names not in splines]


def _in_words(candidate: Candidate, curved: set[str]) -> str:
    if PREDICTION in candidate.names:
        return "a curve of the prediction itself"
    if candidate.kind != "product" and candidate.names[0] in curved:
        return f"more bends to the curve in {named(candidate.names)}"
    kind = {"product": "the interaction", "spline": "a spline"}.get(
        candidate.kind, f"the {candidate.kind}"
    )
    return f"{kind} of {named(candidate.names)}"


RULE = Rule(
    question="Is a curve or an interaction missing?",
    lesson="05_residual_diagnostics",
    needs=[noise],
    measure=measure,
    judge=judge,
    describe=describe,
    repair=lambda found, subject: with_curves(subject.sample, found.curves),
)
