"""Searches for the logarithms, curves and interactions that a model lacks."""

from dataclasses import dataclass

import numpy as np

from olslab.arrays import Array
from olslab.reviewing import thresholds
from olslab.reviewing.formulas import quoted
from olslab.reviewing.methods.curves import find_curves
from olslab.reviewing.repairs import steps
from olslab.reviewing.repairs.steps import Step
from olslab.reviewing.subject import Subject

_ROUNDS, _MOST_CURVES = 4, 8
_GAIN = 1e-6  # Less is round-off, as when a spline replaces itself.


@dataclass(frozen=True)
class _Draft:
    subject: Subject
    steps: list[Step]
    cost: float


def search_shape(subject: Subject, keep: Array, whole: Subject, curves: bool) -> list[Step]:
    """The steps that the rows `keep` prefer. A logarithm must be possible for all of `whole`."""

    def draft(model: Subject, taken: list[Step]) -> _Draft:
        """Schwarz's criterion for each row, in the target's units, with a price for each step."""
        fit, rows = model.fit_where(keep), keep.sum()
        jacobian = float(model.y[keep].mean()) if model.target != subject.target else 0.0
        spread = np.log(max(np.sqrt(fit.sse / rows), model.round_off))
        size = len(fit.columns) * np.log(rows) / (2 * rows) + thresholds.STEP_GAIN * len(taken)
        is_unfit = len(fit.dependent) > dependent or fit.df < thresholds.SPARE_ROWS
        return _Draft(model, taken, np.inf if is_unfit else float(spread + jacobian + size))

    def then(earlier: _Draft, *more: Step) -> _Draft:
        model = earlier.subject
        for step in more:
            model = step.apply(model)
        return draft(model, [*earlier.steps, *more])

    def with_logarithms(best: _Draft) -> _Draft:
        start, rest = best, list[str]()
        for name in loggable:
            logged = then(best, steps.log_feature(name))
            best, rest = (logged, rest) if logged.cost < best.cost else (best, [*rest, name])
        # In a power law the other factors are in logarithms too, unless that fits worse.
        for name in rest if start.steps and best is not start else ():
            logged = then(best, steps.log_feature(name))
            if logged.cost - thresholds.STEP_GAIN < best.cost:
                best = logged
        return best

    def with_curves(last: _Draft) -> _Draft:
        """Adds curves until none is missing. If some always is, only those that earn their step."""
        path = [last]
        for _ in range(_ROUNDS * curves):
            found, _, size = find_curves(last.subject, keep, in_prediction=False)
            if size < thresholds.CURVE_ENOUGH:
                return last
            before = last
            for curve in found[: _MOST_CURVES + 1 - len(path)]:
                ways = [then(last, own) for own in steps.ways_to_add(last.subject, curve.candidate)]
                grown = min(ways, key=lambda own: own.cost, default=None)
                if grown and grown.cost - thresholds.STEP_GAIN < last.cost - _GAIN:
                    path.append(last := grown)
            if last is before:
                break
        return min(path, key=lambda own: own.cost)

    dependent, loggable = len(subject.fit_where(keep).dependent), _loggable(whole)
    starts = [draft(subject, [])]
    if whole.target == whole.response.name and _has_wide_range(whole.y):
        starts.append(then(starts[0], steps.log_target(whole.target)))
    # A power law shows only when both sides are in logarithms, so each start tries them.
    starts += [own for own in map(with_logarithms, starts) if not any(own is s for s in starts)]
    return min(map(with_curves, starts), key=lambda own: own.cost).steps


def _loggable(subject: Subject) -> list[str]:
    """The columns that stand in the model once, as they are, and can take a logarithm."""
    uses = steps.formula_of(subject).terms
    in_products = {own for t in subject.terms if t.kind == "product" for own in t.variables}
    return [
        term.name
        for term in subject.terms
        if term.kind == "number"
        and term.name not in in_products
        and [text for text, own in uses.items() if term.name in own] == [quoted(term.name)]
        and not subject.variables[term.name].is_date
        and _has_wide_range(subject.X[:, term.columns[0]])
    ]


def _has_wide_range(values: Array) -> bool:
    low, high = values.min(), values.max()
    return bool(
        low > 0 and high > thresholds.LOG_RANGE * low and np.any((low < values) & (values < high))
    )
