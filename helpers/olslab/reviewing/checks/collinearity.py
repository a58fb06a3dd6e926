"""Features that carry the same information: Fox and Monette's (1992) generalised VIF.

A curve counts by its first column, and interactions are left out. They are meant to move with the
features that they are made from.
"""

from dataclasses import dataclass

import numpy as np

from olslab.arrays import Array
from olslab.plots import Picture
from olslab.reviewing import figures, thresholds
from olslab.reviewing.finding import Account, Rule, Status, grade, least_squares, unless_predicting
from olslab.reviewing.regression import LeastSquares, standardised
from olslab.reviewing.subject import Subject
from olslab.reviewing.terms import Term
from olslab.reviewing.wording import listed, named, number, times


@dataclass(frozen=True)
class Collinearity:
    vif: dict[str, float]
    """The largest first."""
    adjusted: float
    """The largest, less what chance adds where rows are few."""
    together: list[str]
    effects: list[str]
    """The categories among `together` that have an effect for each of many groups."""
    dependent: dict[str, list[str]]


def measure(subject: Subject) -> Collinearity:
    terms = [term for term in subject.terms if term.kind != "product"]
    if all(term.kind in ("number", "category") for term in subject.terms):
        fit, blocks = subject.fit, {term.name: term.columns for term in terms}
        X = subject.X
    else:
        parts = [_first_part(subject, term) for term in terms]
        edges = np.cumsum([0, *(part.shape[1] for part in parts)])
        blocks = {term.name: list(range(*edges[at : at + 2])) for at, term in enumerate(terms)}
        X = np.column_stack([np.empty((len(subject), 0)), *parts])
        fit = LeastSquares(X, subject.y, subject.weights, subject.levels())
    first = int(fit.has_intercept)
    inverse = fit.whitener[first:] @ fit.whitener[first:].T
    gram = np.linalg.inv(fit.whitener[first:, first:])
    gram = gram.T @ gram
    places = {
        name: [fit.columns.index(j) for j in own if j in fit.columns]
        for name, own in blocks.items()
    }
    places = {name: own for name, own in places.items() if own}

    def inflation(own: list[int]) -> float:
        logs = [np.linalg.slogdet(matrix[np.ix_(own, own)])[1] for matrix in (gram, inverse)]
        return float(np.exp(sum(logs) / len(own)))

    vif = dict(
        sorted(((name, inflation(own)) for name, own in places.items()), key=lambda pair: -pair[1])
    )
    together = []
    if vif and max(vif.values()) >= thresholds.VIF_WARN:
        worst = places[next(iter(vif))]
        weights = np.abs(inverse[worst] / np.diag(inverse)[worst, None]) * np.sqrt(np.diag(gram))
        weights = weights.max(axis=0)
        weights[worst] = 0
        is_partner = weights >= thresholds.VIF_PARTNER * weights.max()
        together = [
            name
            for name in vif
            if vif[name] >= thresholds.VIF_WARN or is_partner[places[name]].any()
        ]
    effects = [name for name in together if len(places[name]) >= thresholds.FEWEST_GROUPS - 1]
    adjusted = max(vif.values(), default=1.0) * min(
        1.0, (fit.df + 1) / (len(subject) - max(fit.levels, 1))
    )
    return Collinearity(vif, adjusted, together, effects, _dependent(subject))


def _first_part(subject: Subject, term: Term) -> Array:
    columns = term.columns if term.kind == "category" else term.columns[:1]
    source = subject.variables.get(term.name)
    is_basis = term.kind == "curve" and source is not None and len(term.variables) == 1
    return standardised(subject.axis(term))[:, None] if is_basis else subject.X[:, columns]


def _dependent(subject: Subject) -> dict[str, list[str]]:
    """An estimator may hold every column of a one-hot or spline basis: its solver allows it."""
    owners = {j: term for term in subject.terms for j in term.columns}
    is_estimator = bool(subject.model and subject.model.refit)

    def is_basis(j: int, sources: list[int]) -> bool:
        family = [owners[own] for own in (j, *sources)]
        return (
            is_estimator
            and all(
                len(t.columns) > 1 or t.kind == "product" or not np.ptp(subject.X[:, j])
                for t in family
            )
            and (
                len({t.name for t in family}) == 1
                or any(t.kind == "product" for t in family)
                or not subject.intercept
            )
        )

    return {
        subject.names[j]: [subject.names[own] for own in sources]
        for j, sources in subject.proposed.dependent.items()
        if not is_basis(j, sources) and (sources or not is_estimator)
    }


def judge(found: Collinearity) -> Status:
    severe = found.dependent or (found.adjusted >= thresholds.VIF_FAIL and not found.effects)
    return grade(found.dependent or found.adjusted >= thresholds.VIF_WARN, severe)


def describe(found: Collinearity, subject: Subject) -> Account:
    worst, largest = next(iter(found.vif.items()), ("", 1.0))
    size = f"a variance inflation factor of {number(largest)}"
    details: dict[str, object] = {
        "vif": found.vif,
        "columns": found.together if judge(found) != "pass" else [],
    }
    figure = figures.bars(
        "The variance inflation factor of each feature.",
        f"variance inflation factor (dashed: {thresholds.VIF_WARN:g})",
        found.vif,
        marked=found.together,
        limit=thresholds.VIF_WARN,
        log=True,
    )
    if found.dependent:
        constant = (
            f"the levels of '{subject.absorbed.name}'" if subject.absorbed else "the intercept"
        )
        relations = [
            f"'{name}' follows exactly from {named(own) or constant}"
            for name, own in found.dependent.items()
        ]
        summary = (
            f"Some columns are linearly dependent: {listed(relations, 3)}. No single set of "
            "coefficients is the best."
        )
        fix = f"Leave out {named(found.dependent)}. The predictions stay the same."
        if any(name.endswith("]") and "(" in name for name in found.dependent):
            fix = "A spline holds the straight line too, so remove its column's other terms."
        return Account(
            summary,
            fix,
            _dependence(found, subject),
            details | {"dependent": list(found.dependent)},
        )
    fix = "Keep one of these columns, or combine them. Do not read their coefficients one by one."
    if judge(found) == "pass":
        summary = f"The features can be told apart. The most entangled, '{worst}', has {size}."
        summary = summary if len(found.vif) > 1 else "There is only one feature."
    elif found.effects:
        summary = (
            f"'{worst}' varies little within the levels of {named(found.effects)}, and has {size}."
        )
        fix = (
            f"Keep {named(found.effects)}. The slope rests on the small differences within a "
            "level, so quote it with its interval."
        )
    else:
        summary = (
            f"{named(found.together)} move together. '{worst}' has {size}, so its standard error "
            f"is {times(largest**0.5)} what it would be alone."
        )
    return Account(summary, fix, figure if found.vif else None, details)


def _dependence(found: Collinearity, subject: Subject) -> Picture:
    name, sources = next(iter(found.dependent.items()))
    sample, places = subject.sample, [subject.names.index(own) for own in sources]
    values = sample.X[:, subject.names.index(name)]
    rebuilt = values - LeastSquares(sample.X[:, places], values, absorbed=sample.levels()).residuals
    return figures.scatter(
        f"{name} against the combination of other columns that gives it exactly.",
        (f"worked out from {listed(sources, 3) or 'the intercept'}", rebuilt),
        (name, values),
        zero=False,
    )


def repair(found: Collinearity, subject: Subject) -> Subject:
    names = [next(iter(found.vif))] if not found.dependent else list(found.dependent)
    return subject.without(
        {own for term in subject.terms if term.name in names for own in term.variables}
    )


RULE = Rule(
    question="Which columns move together, even where no pair does?",
    lesson="06_failure_modes",
    needs=[least_squares],
    measure=measure,
    judge=judge,
    describe=describe,
    repair=repair,
    excuse=unless_predicting,
)
