"""Everything that the checks share, each part computed once and only if some check asks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from olslab.arrays import Array
from olslab.reviewing.design import Design, NewRows
from olslab.reviewing.finding import Skip
from olslab.reviewing.model import Model, fit_model
from olslab.reviewing.stats.anatomy import Anatomy, dissect
from olslab.reviewing.stats.curves import extend
from olslab.reviewing.stats.linear import Refit, refit, rms
from olslab.reviewing.stats.tail_shape import TailShape, tail_shape
from olslab.reviewing.stats.timeline import Timeline
from olslab.reviewing.wording import counted

FOLDS = 5
_SAMPLE = 5000
_LEAST_DF = 5


@dataclass(frozen=True)
class Study:
    design: Design
    new: NewRows | None

    @cached_property
    def proposed(self) -> Model:
        return fit_model(self.design.X, self.design.y, self.design.intercept)

    @cached_property
    def model(self) -> Model:
        """The model with an intercept, so that leaving it out is one finding and not five."""
        if self.design.intercept:
            return self.proposed
        return fit_model(self.design.X, self.design.y, intercept=True)

    @cached_property
    def names(self) -> list[str]:
        """For each column of `A`."""
        return ["intercept", *(self.design.names[j] for j in self.model.columns)]

    @cached_property
    def groups(self) -> dict[str, list[int]]:
        """For each feature, its columns of `A`."""
        groups: dict[str, list[int]] = {}
        for place, j in enumerate(self.model.columns, start=1):
            groups.setdefault(self.design.owners[j], []).append(place)
        return groups

    @cached_property
    def shuffled(self) -> Array:
        """The rows in a random order that depends neither on the file's order nor on units."""
        order = np.argsort(self.model.fit.residuals)
        return order[np.random.RandomState(0).permutation(len(order))]

    @cached_property
    def sample(self) -> Array:
        """Enough rows, shuffled, to measure any pattern that is large enough to matter."""
        return self.shuffled[: max(_SAMPLE, 20 * len(self.names))]

    def sampling(self, rows: int | None = None) -> str:
        """A sentence for the summary of a check that used only some `rows`."""
        rows = rows or len(self.sample)
        return f" Judged on a sample of {rows:,} rows." if rows < len(self.y) else ""

    @cached_property
    def centres(self) -> Array:
        return np.median(self.model.X[self.sample], axis=0)

    @cached_property
    def units(self) -> Array:
        return self.model.X.std(axis=0)

    @cached_property
    def A(self) -> Array:
        """Ones, then the model's columns about their medians and in standard deviations."""
        A = np.ones((len(self.y), len(self.names)), order="F")
        np.subtract(self.model.X, self.centres, out=A[:, 1:])
        A[:, 1:] /= self.units
        return A

    @cached_property
    def y(self) -> Array:
        """The target about its median."""
        return self.design.y - np.median(self.design.y)

    @cached_property
    def floor(self) -> float:
        """Residuals smaller than this are rounding error."""
        line = self.model.fit
        sizes = np.abs(self.design.y[self.sample]) + np.abs(self.model.X[self.sample]) @ np.abs(
            line.slopes
        )
        return max(
            1e-14 * float(np.median(sizes)),
            1e-9 * float(np.median(np.abs(self.y))),
            1e-13 * rms(self.y),
        )

    @cached_property
    def grain(self) -> float:
        """Residuals smaller than this come from the steps in which the target is recorded."""
        y = self.design.y[self.sample]
        steps = (10.0**-decimals for decimals in range(7) if (y.round(decimals) == y).all())
        step = next(steps, 0.0)
        # Many ties show a step in any unit, such as quarters of an hour.
        if 1 < len(levels := np.unique(y)) <= len(y) / 3:
            step = np.diff(levels).min()
        return max(self.floor, min(step, np.ptp(y) / 10) / 5)

    def require_spare_rows(self) -> None:
        if self.model.fit.df < _LEAST_DF:
            raise Skip(f"It needs {_LEAST_DF} more rows than coefficients.")

    def require_noise(self) -> None:
        self.require_spare_rows()
        if self.anatomy.exact:
            raise Skip("The fit leaves no noise to examine.")

    @cached_property
    def anatomy(self) -> Anatomy:
        time = self.design.time
        return dissect(self.A, self.y, time.values if time else None, self.sample, self.grain)

    @cached_property
    def clean_sample(self) -> Array:
        return self.sample[~self.anatomy.stray[self.sample]]

    @cached_property
    def clean_fit(self) -> Refit:
        """The straight fit without the stray rows."""
        stray = self.anatomy.stray
        return refit(self.A[~stray], self.y[~stray]) if stray.any() else refit(self.A, self.y)

    @cached_property
    def straight_and_bent(self) -> tuple[Refit, Refit]:
        """The clean sample's fit without and with the curves that were found."""
        A, y = self.A[self.clean_sample], self.y[self.clean_sample]
        return refit(A, y), refit(extend(A, self.anatomy.curves), y)

    @property
    def bend(self) -> float:
        """The root mean square of the missing curves, over that of the noise."""
        straight, bent = self.straight_and_bent
        return float(np.sqrt(max((straight.sigma / max(bent.sigma, self.grain)) ** 2 - 1, 0.0)))

    @cached_property
    def tail_rows(self) -> Array:
        """The sampled rows, less any that miss because of where they lie."""
        anatomy = self.anatomy
        return self.sample[(anatomy.free & ~(anatomy.stray & anatomy.isolated))[self.sample]]

    @cached_property
    def tails(self) -> TailShape:
        return tail_shape(self.anatomy.misses[self.tail_rows], self.anatomy.stray[self.tail_rows])

    @cached_property
    def timeline(self) -> Timeline:
        if self.design.time is None:
            raise Skip("It needs a time column.")
        self.require_spare_rows()
        if self.clean_fit.sigma <= self.floor:
            raise Skip("The fit leaves no noise to examine.")
        if np.ptp(self.design.time.values) == 0:
            raise Skip("Every row has the same time.")
        return Timeline.of(self.A, self.y, self.design.time.values, self.anatomy.stray)

    def set_aside(self) -> str:
        """A sentence for the summary of a check that used the timeline."""
        count = len(self.y) - len(self.timeline.rows)
        return f" Judged without {counted(count, 'outlying row')}." if count else ""

    @property
    def drift(self) -> float:
        """The size of the clearest change over time, if there is a time."""
        try:
            return self.timeline.change.size if self.timeline.change else 0.0
        except Skip:
            return 0.0

    def is_date(self, name: str) -> bool:
        columns = [self.design.time, *(term.source for term in self.design.terms)]
        return any(column and column.is_date and column.name == name for column in columns)

    def labels(self, rows: Array) -> list[object]:
        return self.design.labels[rows].tolist()
