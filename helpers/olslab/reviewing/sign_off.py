"""The record that a reviewer signs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from olslab.reviewing import page
from olslab.reviewing.finding import Table
from olslab.reviewing.wording import number
from olslab.text import counted

if TYPE_CHECKING:
    from olslab.reviewing.result import Review


@dataclass(frozen=True, repr=False)
class SignOff:
    review: Review

    @property
    def items(self) -> dict[str, str]:
        review, subject = self.review, self.review.subject
        columns = [subject.response, *subject.variables.values()]
        # It does not depend on the order of the rows or of the columns.
        hashes = pd.util.hash_pandas_object(
            pd.DataFrame({own.name: own.values for own in columns}).sort_index(axis=1), index=False
        )
        fingerprint = f"{int(np.add.reduce(hashes.to_numpy())):016x}"[:8]
        scores = review.checks["baseline"].details
        skipped = [own.id for own in review.checks.values() if own.status == "skipped"]
        return {
            "Data": f"{review.data}, {counted(review.rows, 'row')}, fingerprint {fingerprint}",
            "Left out": " ".join(n for n in review.notes if n.startswith(("Left", "Excl")))
            or "nothing",
            "Model": review.model,
            "Verdict": review.verdict,
            "Held-out RMSE": f"{number(scores.get('rmse'))} for {review.target}, against "
            f"{number(scores.get('mean_rmse'))} for the mean",
            "Open findings": ", ".join(f"{c.id} ({c.status})" for c in review.findings) or "none",
            **{f"Accepted: {own.id}": str(own.accepted) for own in review.accepted},
            "Not checked": ", ".join(skipped) or "nothing",
            "Reviewed": f"{review.date}, with olslab {review.version}",
        }

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {value}" for name, value in self.items.items())

    def _repr_html_(self) -> str:
        rows = [list(pair) for pair in self.items.items()]
        return page.render("sign_off.html", table=Table("What is signed", [], rows))
