"""`review`: runs every check on a table, and ranks what they find."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import TypeAlias

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from olslab.errors import InputError
from olslab.reviewing.checks import CHECKS
from olslab.reviewing.design import build_design, encode_new_rows
from olslab.reviewing.finding import Finding, Purpose, Skip
from olslab.reviewing.result import Check, Review
from olslab.reviewing.study import Study
from olslab.tables import read_table

Data: TypeAlias = pd.DataFrame | str | PathLike[str]
_MODULES = {name: import_module(f"olslab.reviewing.checks.{name}") for name in CHECKS}
_THREADS = ThreadpoolController()
_AIMS = {"predict": "prediction", "explain": "explanation"}


def review(
    frame: Data,
    target: Hashable,
    features: Iterable[Hashable] | str | None = None,
    time: Hashable | None = None,
    *,
    new_data: Data | None = None,
    purpose: Purpose | None = None,
    intercept: bool = True,
) -> Review:
    """Say whether a linear regression of `target` on `features` can be trusted.

    `frame` and `new_data` are data frames, or paths of table files. Without `features`, every
    column that looks like one is used. `time` names a column of dates or numbers, for the checks
    of drift. `new_data` holds rows to predict for. `purpose` is "predict" or "explain"; without it,
    faults that hurt either count. Input that cannot be reviewed raises `InputError`.
    """
    if purpose not in (None, *_AIMS):
        raise InputError(f"The purpose must be 'predict' or 'explain', not {purpose!r}.")
    names = (
        None if features is None else [features] if isinstance(features, str) else list(features)
    )
    design = build_design(_as_frame(frame), target, names, time, bool(intercept))
    study = Study(
        design, None if new_data is None else encode_new_rows(_as_frame(new_data), design)
    )
    # The products here are many and thin: more threads gain little, and on a busy machine stall.
    with _THREADS.limit(limits=1, user_api="blas"):
        findings = {name: _run(module, study, purpose) for name, module in _MODULES.items()}
        coefficients = study.proposed.table(design.names)
    causes = _causes(findings)
    checks = {
        name: _check(name, finding, causes.get(name, [])) for name, finding in findings.items()
    }

    notes = list(design.notes)
    if np.isin(design.y, [design.y.min(), design.y.max()]).all():
        notes.append("The target has only two values. Logistic regression usually suits it better.")
    if not isinstance(frame, pd.DataFrame):
        notes.append("Rows are counted from 1, starting below the header.")
    model = study.proposed
    return Review(
        target=design.target,
        features=[term.source.name for term in design.terms],
        rows=len(design.y),
        purpose=purpose,
        r_squared=model.fit.r_squared,
        residual_std_error=model.fit.rse,
        coefficients=coefficients,
        checks=checks,
        findings=[checks[name] for name in _ranked(findings, causes)],
        left_out_rows=design.incomplete,
        left_out_columns=design.left_out,
        notes=notes,
    )


def _as_frame(data: Data) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if not isinstance(data, str | PathLike):
        raise InputError(
            f"Expected a pandas DataFrame or a file's path, not {type(data).__name__}."
        )
    frame = read_table(Path(data))
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


def _run(module: ModuleType, study: Study, purpose: Purpose | None) -> Finding:
    try:
        finding: Finding = module.run(study)
    except Skip as reason:
        return Finding("skipped", str(reason))
    if finding.status != "pass" and purpose and finding.harmless_to == purpose:
        excuse = f" This does not count here, as the purpose is {_AIMS[purpose]}."
        return replace(finding, status="pass", summary=finding.summary + excuse)
    return finding


def _causes(findings: dict[str, Finding]) -> dict[str, list[str]]:
    """For each check that warns or fails, the others that do and would account for it."""
    flagged = [name for name, finding in findings.items() if finding.status in ("warn", "fail")]
    culprits = [name for name in flagged if findings[name].has_effects]
    causes: dict[str, list[str]] = {}
    for name in reversed(flagged):
        # Of two findings that blame each other, the earlier in `CHECKS` is the cause.
        blamed = (other for other in culprits if other in findings[name].causes)
        causes[name] = [other for other in blamed if name not in causes.get(other, [])]
    # Name the causes at the bottom, and not every symptom on the way.
    return {n: [other for other in causes[n] if not causes[other]] or causes[n] for n in flagged}


def _ranked(findings: dict[str, Finding], causes: dict[str, list[str]]) -> list[str]:
    def rank(name: str) -> tuple[bool, bool, bool, float]:
        effects = [other for other in causes if name in causes[other]]
        mild = [findings[other].status != "fail" for other in [name, *effects]]
        return bool(causes[name]), all(mild), mild[0], -findings[name].weight

    return sorted(causes, key=rank)


def _check(name: str, finding: Finding, causes: list[str]) -> Check:
    module = _MODULES[name]
    return Check(
        id=name,
        title=module.TITLE,
        question=module.QUESTION,
        lesson=module.LESSON,
        status=finding.status,
        summary=finding.summary,
        fix=finding.fix if finding.status in ("warn", "fail") else "",
        figure=finding.figure,
        details=finding.details,
        tables=finding.tables,
        follows_from=causes,
    )
