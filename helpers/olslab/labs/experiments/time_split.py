"""What a random split and a time split promise, and what a drifting world delivers."""

from dataclasses import dataclass

import numpy as np

from olslab.arrays import Array
from olslab.datasets import DELIVERY_NOISE, deliveries
from olslab.labs.experiments.shared import rmse
from olslab.labs.frame.panel import Panel
from olslab.labs.frame.scene import INK, Box, Button, Experiment, Readout, Scene, number, slider
from olslab.least_squares import fit
from olslab.plots import DATA, FIT, HIGHLIGHT, MUTED, OTHER

DAYS = np.arange(600) / 2
_TODAY, _HELD_OUT_DAYS = 240, 60


@dataclass(frozen=True)
class Split:
    name: str
    title: str
    colour: str
    train: Array
    test: Array


class State(Experiment):
    title = "Random split against time split"
    task = "Deliveries slowly take longer. Which test sees it coming?"
    alt = (
        "Three timelines of residuals under drift. Rows held out at random sit among the training "
        "rows and show a small error. The last 60 days, held out, lie above zero and show a large "
        "one, as do the next 60 days in use."
    )

    def __init__(self) -> None:
        self.drift = 0.0
        self.random = np.random.RandomState(0)
        self._simulate()

    def pose(self) -> None:
        self.drift = 2.0

    def _simulate(self) -> None:
        table = deliveries(len(DAYS), self.random)
        self.X, self.minutes = table.drop(columns="minutes").to_numpy(), table["minutes"].to_numpy()
        past = DAYS < _TODAY
        late = past & (DAYS >= _TODAY - _HELD_OUT_DAYS)
        drawn = np.zeros(len(DAYS), dtype=bool)
        drawn[past] = self.random.permutation(late[past])
        self.splits = [
            Split(
                "Random split", "Random split: test on any days", HIGHLIGHT, past & ~drawn, drawn
            ),
            Split("Time split", "Time split: test on the last 60 days", OTHER, past & ~late, late),
            Split("In use", "In use: the next 60 days", FIT, past, ~past),
        ]

    def scene(self) -> Scene:
        scene = Scene(height=420)
        y = self.minutes + self.drift * DAYS / 30
        held_out = []
        for row, split in enumerate(self.splits):
            residuals = y - fit(self.X[split.train], y[split.train]).predict(self.X)
            held_out.append(residuals[split.test])
            _draw_timeline(scene, row, split, residuals)
        errors = rmse(np.array(held_out))
        self._draw_bars(scene, errors)
        by_chance, by_time, in_use = errors
        scene.controls = [
            slider("Drift", "drift", np.arange(31) / 10, "{:.1f} min per 30 days"),
            Button("New deliveries", self._simulate),
        ]
        scene.readouts = [
            Readout("Random split's RMSE", number(by_chance, 2), "min", HIGHLIGHT),
            Readout("Time split's RMSE", number(by_time, 2), "min", OTHER),
            Readout("RMSE in use", number(in_use, 2), "min", FIT),
            Readout("Mean residual in use", number(held_out[-1].mean(), 2), "min", FIT),
        ]
        if self.drift == 0:
            scene.note = "With no drift the future is like the past, and both splits are honest."
        else:
            scene.note = (
                f"The error in use is {in_use / by_chance:.1f} times what the random split "
                f"promised, and {in_use / by_time:.1f} times what the time split did. "
                f"{100 * np.mean(held_out[-1] > 0):.0f} % of deliveries now take longer than "
                "predicted."
            )
        return scene

    def _draw_bars(self, scene: Scene, errors: Array) -> None:
        panel = Panel(scene, Box(575, 30, 175, 345), (0, 3), (0, 18))
        names = {0.5: "Random", 1.5: "Time", 2.5: "In use"}
        panel.axes(
            "Promised, and delivered",
            "dashed: the noise alone",
            names,
            "RMSE (min)",
            range(0, 19, 3),
        )
        for at, split, error in zip(names, self.splits, errors, strict=True):
            panel.boxes(at - 0.33, 0, at + 0.33, error, split.colour, width=0, fill=0.85)
            panel.label(
                at,
                max(error, DELIVERY_NOISE),
                f"{error:.1f}",
                split.colour,
                dy=-10,
                anchor="middle",
                size=13,
                bold=True,
            )
        panel.line(DELIVERY_NOISE, 0, INK, width=1.25, dashed=True)


def _draw_timeline(scene: Scene, row: int, split: Split, residuals: Array) -> None:
    panel = Panel(scene, Box(55, 30 + 124 * row, 455, 97), (0, 300), (-21, 28))
    last = row == 2
    days = {day: str(day) * last for day in range(0, 301, 60)}
    panel.axes(split.title, "Day" * last, days, "Residual (min)" * (row == 1), [-15, 0, 15])
    panel.boxes(_TODAY, -21, 300, 28, MUTED, width=0, fill=0.1)
    panel.dots(DAYS[split.train], residuals[split.train], DATA, size=3, opacity=0.45)
    panel.dots(DAYS[split.test], residuals[split.test], split.colour, size=4, square=True)
    panel.line(0, 0, INK, width=1)
    if not last:
        panel.label(270, 12, "the future", MUTED, anchor="middle", size=11)
    if row == 0:
        panel.label(4, 22, "● trained on", DATA, size=11)
        panel.label(62, 22, "■ tested on", split.colour, size=11)
