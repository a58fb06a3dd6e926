"""The residuals in order of time, and the changes and runs in them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from olslab.arrays import Array
from olslab.reviewing.stats.linear import f_test, refit, rms, row_squares, t_test

MATTERS = 0.15
"""The least size of a change that counts."""
_BLOCKS = 40
_FALSE_ALARMS = {"level": 0.003, "slope": 0.002}
# Neighbouring dates give nearly the same test, so all of them count as about this many.
_DISTINCT_TESTS = 20


@dataclass(frozen=True)
class Change:
    """The level (column 0) or a slope differs between early and late rows."""

    column: int
    when: float | None
    """The time of a step; None for a steady slide."""
    amount: float
    level: float
    """What the level does at the same time, for an average row."""
    size: float
    """The root mean square of both, over that of the noise that they leave."""
    own_size: float
    """The same for the part that a change of level could not give, if this is a slope."""
    p_value: float
    certain: bool
    left: Array
    """The residuals once it is allowed for."""


@dataclass(frozen=True)
class Runs:
    correlation: float
    p_value: float
    same_time: bool
    """It is between rows that share a time, and not between one time and the next."""


@dataclass(frozen=True)
class Timeline:
    """Rows sorted by time. No result depends on the order of rows that share a time."""

    rows: Array
    times: Array
    A: Array
    Q: Array
    residuals: Array
    starts: Array
    """Where each distinct time begins."""

    @classmethod
    def of(cls, A: Array, y: Array, time: Array, stray: Array) -> "Timeline":
        rows = np.argsort(time)
        # Strays that come in a run may be the very change to find. The others only hide it.
        odd = stray[rows]
        window = np.ones(min(10, len(odd)))
        in_run = np.convolve(np.convolve(odd, window, "valid") >= 9, window) > 0
        rows = rows[~odd | in_run]
        sorted_A, times = A[rows], time[rows]
        line = refit(sorted_A, y[rows])
        starts = np.flatnonzero(np.diff(times, prepend=-np.inf))
        return cls(rows, times, sorted_A, line.basis(sorted_A), line.residuals, starts)

    @property
    def df(self) -> int:
        return len(self.Q) - self.Q.shape[1]

    def cuts(self, shares: Array) -> Array:
        """The row nearest to each share of the way through, at which a new time begins."""
        inner = self.starts[1:]
        if not len(inner):
            return inner
        return np.unique([inner[np.abs(inner - share * len(self.Q)).argmin()] for share in shares])

    def runs(self, residuals: Array) -> Runs:
        """The correlation of neighbours in time, or of rows at one time if that is clearer."""
        reach = 4 * rms(residuals)
        tamed = np.clip(residuals, -reach, reach)
        tamed = (tamed - tamed.mean()) / max(tamed.std(), 1e-300)
        rows, times = len(tamed), len(self.starts)
        counts = np.diff(self.starts, append=rows)
        sums = np.add.reduceat(tamed, self.starts)
        scaled = sums / np.sqrt(counts)
        options = [Runs(0.0, 1.0, False)]
        if times >= 8:
            products = scaled[1:] * scaled[:-1]
            spread = np.sqrt(np.max([products @ products, (scaled @ scaled) ** 2 / times, 1e-300]))
            correlation = float(sums[1:] @ sums[:-1] / (counts[1:] @ counts[:-1]))
            # Residuals sum to zero, which makes neighbours look slightly opposed.
            z = (products.sum() + scaled @ scaled / times) / spread
            options = [Runs(float(np.clip(correlation, -1, 1)), t_test(z, 1e6), False)]
        if rows - times >= 10:
            between = float(scaled @ scaled)
            p_value = f_test(between, times - 1, rows - between, rows - times)
            correlation = float((sums @ sums - rows) / (counts @ counts - rows))
            options.append(Runs(min(correlation, 1.0), p_value, True))
        return min(options, key=lambda runs: runs.p_value)

    @cached_property
    def change(self) -> Change | None:
        """The clearest step or slide in the level or in one slope."""
        rows = len(self.A)
        cuts = self.cuts(np.linspace(0, 1, _BLOCKS + 1)[1:-1])
        cuts = cuts[(cuts >= 5) & (cuts <= rows - 5)]
        if not len(cuts) or self.df < 5:
            return None
        edges = np.r_[0, cuts, rows]
        # Each candidate weighs the blocks between the cuts: a step at each cut, then a slide.
        middles = (edges[1:] + edges[:-1]) / (2 * rows)
        shapes = np.vstack([np.triu(np.ones((len(cuts), len(middles))), 1), middles])
        shapes -= shapes @ np.diff(edges)[:, None] / rows
        sums = []
        for start, end in pairwise(edges):
            block = self.A[start:end] - self.means
            sums.append(
                (
                    self.residuals[start:end] @ block,
                    row_squares(block.T),
                    block.sum(axis=0),
                    block.T @ self.Q[start:end],
                )
            )
        scores, squares, totals, shared = (np.array(part) for part in zip(*sums, strict=True))
        scores, shared = shapes @ scores, np.tensordot(shapes, shared, 1)
        lengths = shapes**2 @ squares
        fresh = lengths - np.sum(shared**2, axis=2)
        level = np.where(fresh[:, :1] > 1e-6 * lengths[:, :1], fresh[:, :1], np.inf)
        # A line may turn about any point, so a slope is tried on top of a change of level.
        overlap = shapes**2 @ totals - np.sum(shared * shared[:, :1], axis=2)
        fresh -= overlap**2 / level
        turns = (scores - scores[:, :1] * overlap / level) ** 2
        gains = scores[:, :1] ** 2 / level + turns / np.where(fresh > 1e-6 * lengths, fresh, np.inf)

        options = []
        for column in (0, 1 + int(gains[:, 1:].max(axis=0).argmax())):
            best = int(gains[:, column].argmax())
            if gains[best, column] > (gains[best, 0] if column else 0):
                when = float(self.times[cuts[best]]) if best < len(cuts) else None
                change = self._weigh(np.repeat(shapes[best], np.diff(edges)), column, when)
                options.append(self._dated(change) if change.certain else change)
        # A slope is the fuller account if its own part counts.
        counting = [c for c in options if c.certain and c.own_size >= MATTERS]
        if counting:
            return counting[-1]
        return max(options, key=lambda change: (change.certain, change.own_size), default=None)

    @cached_property
    def means(self) -> Array:
        return np.r_[0.0, self.A[:, 1:].mean(axis=0)]

    @cached_property
    def change_explains_runs(self) -> bool:
        """Is the change the larger story, or just one more swing of residuals that wander?"""
        if self.change is None:
            return False
        before, after = (self.runs(e).correlation for e in (self.residuals, self.change.left))
        return after < 0.7 * before or after < 0.15 or self.change.size > 1.5

    def _dated(self, change: Change) -> Change:
        """A step found between two blocks, moved to the very time that suits it best."""
        if change.when is None:
            return change
        column = change.column
        jump = change.level + change.amount * (self.A[:, column] - self.means[column]) * (
            column > 0
        )
        early = change.left + jump * (self.times >= change.when)
        costs = np.cumsum(early**2 - (early - jump) ** 2)
        cuts = self.starts[(self.starts >= 5) & (self.starts <= len(jump) - 5)]
        when = float(self.times[cuts[costs[cuts - 1].argmin()]])
        moved = self._weigh(1.0 * (self.times >= when), column, when)
        return moved if moved.certain and moved.size > change.size else change

    def _weigh(self, shape: Array, column: int, when: float | None) -> Change:
        """Fit a change of this `shape` in time to the level, and to the slope of any `column`."""
        step = shape - self.Q @ (shape @ self.Q)
        step_length = max(float(step @ step), 1e-9)
        level = float(step @ self.residuals) / step_length
        left, added, amount = self.residuals - level * step, step, level
        if column:
            added = shape * (self.A[:, column] - self.means[column])
            overlap = float(added @ step) / step_length
            added = added - self.Q @ (added @ self.Q) - overlap * step
            amount = float(added @ left) / max(float(added @ added), 1e-9)
            left, level = left - amount * added, level - amount * overlap
        length, width = max(float(added @ added), 1e-9), self.A.shape[1]
        variance = max(float(left @ left) / (self.df - 1 - bool(column)), 1e-300)
        # Runs and unequal spread both let chance look like change, so widen the error for them.
        pulls = np.add.reduceat(added * left, self.starts)
        lag = float(pulls[1:] @ pulls[:-1] / max(pulls @ pulls, 1e-300))
        lag = min(max(lag - 1 / np.sqrt(len(pulls)), 0.0) + max(lag, 0.0) ** 2 / 10, 0.97)
        unequal = float(pulls @ pulls) if len(pulls) >= 30 else 0.0
        error = np.sqrt(max(variance * length, unequal) * (1 + lag) / (1 - lag)) / length
        p_value = t_test(amount / error, self.df - 1)
        allowed = _FALSE_ALARMS["slope"] / (width - 1) if column else _FALSE_ALARMS["level"]
        size = rms(self.residuals - left) / np.sqrt(variance)
        own_size = abs(amount) * np.sqrt(length / len(left) / variance)
        certain = p_value < allowed / _DISTINCT_TESTS
        return Change(
            column, when, amount, level, float(size), float(own_size), p_value, certain, left
        )
