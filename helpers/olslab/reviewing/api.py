"""`review`: runs every check on a model, and ranks what they find."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from olslab.errors import InputError
from olslab.reviewing.adapters.choose import subject_of
from olslab.reviewing.coefficients import coefficient_table
from olslab.reviewing.examination import RULES, Outcome, examine, explain
from olslab.reviewing.finding import Account, Purpose, Status
from olslab.reviewing.regression import ratio
from olslab.reviewing.repairs.proposal import Repair, propose
from olslab.reviewing.result import Check, Review
from olslab.reviewing.subject import Subject

_THREADS = ThreadpoolController()


def review(
    frame: Any,
    target: Any = None,
    features: Iterable[Hashable] | str | None = None,
    time: Any = None,
    *,
    formula: str | None = None,
    model: Any = None,
    group: Any = None,
    weights: Any = None,
    new_data: Any = None,
    test_data: Any = None,
    purpose: Purpose | None = None,
    intercept: bool = True,
    exclude_rows: Iterable[Hashable] | None = None,
    accept: Mapping[str, str] | None = None,
) -> Review:
    """Say whether a linear regression can be trusted.

    `frame` is a pandas or polars frame, the path of a table file, an array, or a fitted statsmodels
    OLS or WLS result. With a table, give a `formula`, or a `target` and perhaps `features` or a
    scikit-learn `model`. With an array, `target` holds the values of y.

    `time`, `group` and `weights` name columns, or hold their values. `new_data` has rows to predict
    for, and `test_data` has held-out rows with their target. `purpose` is "predict" or "explain";
    without it, faults that hurt either count. `exclude_rows` lists rows to leave out, by their
    labels. `accept` gives, by check, the reason why its finding does not count.

    Input that cannot be reviewed raises `InputError`.
    """
    if purpose not in (None, "predict", "explain"):
        raise InputError(f"The purpose must be 'predict' or 'explain', not {purpose!r}.")
    reasons = _reasons(accept or {})
    roles = {"time": time, "group": group, "weights": weights}
    # The products here are many and thin: more threads gain little, and on a busy machine stall.
    with _THREADS.limit(limits=1):
        source, subject = subject_of(
            frame,
            target,
            features,
            roles,
            formula=formula,
            model=model,
            intercept=bool(intercept),
            new_data=new_data,
            test_data=test_data,
            exclude_rows=exclude_rows,
        )
        outcomes = examine(subject, purpose)
        causes = explain(subject, outcomes)
        accepted = {name: reasons[name] for name in causes if name in reasons}
        causes = {
            name: [own for own in found if own not in accepted]
            for name, found in causes.items()
            if name not in accepted
        }
        checks = {name: _check(name, outcomes, causes, accepted, subject) for name in outcomes}
        coefficients, errors = coefficient_table(subject, outcomes)

    def find_repair() -> Repair | None:
        with _THREADS.limit(limits=1):
            return propose(subject, outcomes, causes, purpose)

    def review_repair(repair: Repair) -> Review:
        time, group, weights = (own and str(own) for own in vars(source.roles).values())
        repaired = review(
            source.frame.rename(columns=str),
            time=time,
            formula=repair.formula,
            group=group,
            weights=weights,
            new_data=new_data,
            test_data=test_data,
            purpose=purpose,
            exclude_rows=repair.exclude_rows,
            accept=accept,
        )
        return replace(repaired, file=file)

    file = Path(frame).name if isinstance(frame, str | PathLike) else None
    findings = [checks[name] for name in causes]
    # A red verdict leads with a failure.
    lead = next((own for own in findings if own.status == "fail"), None)
    findings.sort(key=lambda own: own is not lead)
    unused = [
        f"There was no finding of '{name}' to accept." for name in reasons if name not in accepted
    ]
    residuals = subject.y - subject.fitted
    spread = subject.rmse(subject.y - np.average(subject.y, weights=subject.weights))
    is_least_squares = not subject.model or subject.model.is_least_squares
    df = subject.proposed.df if is_least_squares else len(subject)
    return Review(
        target=subject.target,
        features=list(subject.variables),
        rows=len(subject),
        purpose=purpose,
        r_squared=1 - ratio(subject.rmse(residuals), spread) ** 2,
        residual_std_error=float(np.linalg.norm(residuals * subject.fit.root_weights) / df**0.5),
        coefficients=coefficients,
        checks=checks,
        findings=findings,
        left_out_rows=source.rows_left_out,
        left_out_columns=source.left_out,
        notes=source.all_notes() + unused,
        file=file,
        date=date.today().isoformat(),
        standard_errors=errors,
        subject=subject,
        _find_repair=find_repair,
        _review_repair=review_repair,
    )


def _reasons(accept: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(accept, Mapping):
        raise InputError('Give accept a reason for each check, as in {"tails": "your reason"}.')
    for name, reason in accept.items():
        if name not in RULES:
            raise InputError(f"There is no check {name!r}. The checks are {', '.join(RULES)}.")
        if not isinstance(reason, str) or not reason.strip():
            raise InputError(f"To accept the finding of '{name}', write the reason.")
    return {name: reason.strip() for name, reason in accept.items()}


def _check(
    name: str,
    outcomes: dict[str, Outcome],
    causes: dict[str, list[str]],
    accepted: dict[str, str],
    subject: Subject,
) -> Check:
    rule, outcome = RULES[name], outcomes[name]
    if outcome.status == "skipped":
        account, summary = Account(outcome.reason), outcome.reason
    else:
        account = rule.describe(outcome.measurement, subject)
        summary = account.summary + f" This does not count here, as {outcome.reason}." * bool(
            outcome.reason
        )
    # A fault is as severe as the worst finding of which it is the main cause.
    ranked = list(causes).index
    effects = [
        outcomes[other].status
        for other, own in causes.items()
        if own and min(own, key=ranked) == name
    ]
    status: Status = "fail" if "fail" in effects else outcome.status
    return Check(
        id=name,
        question=rule.question,
        lesson=rule.lesson,
        status=status,
        summary=summary,
        fix=account.fix if outcome.flagged else "",
        figure=account.figure,
        details=account.details,
        tables=account.tables,
        follows_from=causes.get(name, []),
        accepted=accepted.get(name),
    )
