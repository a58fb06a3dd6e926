"""Many samples from one truth, and the slope intervals that miss it."""

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.datasets import DELIVERY_NOISE, DELIVERY_TRUTH
from olslab.labs.experiments.shared import delivery_panel
from olslab.labs.frame.panel import Panel
from olslab.labs.frame.scene import INK, Box, Button, Experiment, Readout, Scene, choice, number
from olslab.least_squares import fit
from olslab.plots import DATA, FIT, MUTED

_INTERCEPT, _SLOPE = DELIVERY_TRUTH["intercept"], DELIVERY_TRUTH["distance_km"]
_LEVELS = {"95 % t": 0.95, "± 2 SE": None, "80 % t": 0.8}
_SHOWN = 100


class State(Experiment):
    title = "Intervals that miss"
    task = "The true slope is 3 min/km. Draw samples, and count the misses."
    alt = (
        "A hundred 95 % intervals for a slope, each from a new sample of five deliveries. They "
        "vary in place and width around the true slope, and a few miss it."
    )

    def __init__(self) -> None:
        self.n = 5
        self.interval = "95 % t"
        self._restart()

    def pose(self) -> None:
        self._sample(_SHOWN - len(self.slopes))

    def _restart(self) -> None:
        self.random = np.random.RandomState(self.n)
        self.x = np.linspace(1, 10, self.n)
        self.slopes: Array = np.empty(0)
        self.errors: Array = np.empty(0)
        self._sample(20)

    def _sample(self, count: int) -> None:
        y = _INTERCEPT + _SLOPE * self.x + self.random.normal(0, DELIVERY_NOISE, (count, self.n))
        self.latest = fit(self.x, y[-1])
        # The samples share their distances, so one factorisation fits them all.
        Q, to_slope = self.latest.whiten(self.x), self.latest.whitener[1]
        rse = np.linalg.norm(y - y @ Q @ Q.T, axis=1) / np.sqrt(self.latest.df)
        self.slopes = np.append(self.slopes, y @ Q @ to_slope)
        self.errors = np.append(self.errors, rse * np.linalg.norm(to_slope))

    def scene(self) -> Scene:
        scene = Scene(height=350)
        level, df = _LEVELS[self.interval], self.latest.df
        multiplier = special.stdtrit(df, (1 + level) / 2) if level else 2.0
        expected = 2 * special.stdtr(df, multiplier) - 1
        reach = multiplier * self.errors
        missed = np.abs(self.slopes - _SLOPE) > reach
        self._draw_sample(scene)
        self._draw_intervals(scene, reach, missed)
        scene.controls = [
            Button("Draw 1", lambda: self._sample(1)),
            Button("Draw 100", lambda: self._sample(100)),
            Button("Draw 1000", lambda: self._sample(1000)),
            choice("Deliveries per sample", "n", [5, 10, 30, 100], then=self._restart),
            choice("Interval", "interval", list(_LEVELS)),
        ]
        scene.readouts = [
            Readout("Samples", str(len(missed))),
            Readout("Intervals that miss", str(missed.sum()), "", FIT),
            Readout("Cover the truth", number(100 * (1 - missed.mean())), "%", DATA),
            Readout("Theory expects", number(100 * expected), "%"),
            Readout("Mean width", number(2 * reach.mean(), 2), "min/km"),
        ]
        slope = self.slopes[-1]
        scene.note = (
            f"The latest interval is {slope:.2f} ± {multiplier:.2f} × {self.errors[-1]:.2f}, from "
            f"{number(slope - reach[-1], 2)} to {slope + reach[-1]:.2f} min/km. It "
            f"{'misses' if missed[-1] else 'covers'} the truth. With real data you get one "
            "interval, and cannot tell which kind it is."
        )
        return scene

    def _draw_sample(self, scene: Scene) -> None:
        panel = delivery_panel(scene, Box(50, 30, 190, 275), "The latest sample")
        panel.line(_INTERCEPT, _SLOPE, INK, width=1.5, dashed=True)
        panel.line(self.latest.intercept, self.latest.slopes[0])
        panel.dots(self.x, self.latest.y, size=9 if self.n <= 10 else 5)
        panel.label(0.4, 47, f"fitted slope {self.slopes[-1]:.2f}", FIT)
        panel.label(0.4, 43.5, "true slope 3 (dashed)")

    def _draw_intervals(self, scene: Scene, reach: Array, missed: Array) -> None:
        count = len(missed)
        before = max(0, count - _SHOWN)
        panel = Panel(scene, Box(305, 30, 410, 275), (before, before + _SHOWN + 1), (0, 6))
        ticks = {at: str(at) for at in range(before + 20 - before % 20, before + _SHOWN + 1, 20)}
        panel.axes("An interval from each sample", "Sample", ticks, "Slope b₁ (min/km)", range(7))
        order, slopes = np.arange(before, count) + 1, self.slopes[before:]
        low, high, missed = slopes - reach[before:], slopes + reach[before:], missed[before:]
        for chosen, colour, width, opacity in [(~missed, DATA, 1.5, 0.5), (missed, FIT, 3, 1)]:
            at = order[chosen]
            panel.segments(at, low[chosen], at, high[chosen], colour, width=width, opacity=opacity)
            panel.dots(at, slopes[chosen], colour, size=width + 2)
        panel.dots(order[missed], 0.12, FIT, size=5, square=True)
        panel.line(_SLOPE, 0, INK, width=1.5, dashed=True)
        panel.label(panel.x[1], _SLOPE, "truth", dx=5, bold=True)
        panel.label(panel.x[1], 0.12, "misses", FIT, dx=4, size=11)
        if count < 60:
            panel.label(count + 3, 3.4, "room for more samples", MUTED)
