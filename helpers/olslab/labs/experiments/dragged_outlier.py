"""One delivery to drag, and the line with and without it."""

from functools import partial

import numpy as np

from olslab.labs.experiments.shared import DISTANCE, DURATION, simulated
from olslab.labs.frame.panel import Panel
from olslab.labs.frame.scene import INK, Box, Button, Experiment, Readout, Scene, number
from olslab.least_squares import Fit, fit
from olslab.plots import FIT, HIGHLIGHT, RESIDUAL

OTHERS = simulated(12, seed=175)
_PLACES = {
    "Very late": (5.0, 90.0),
    "Far, on trend": (40.0, 134.0),
    "4.0 km typed as 40": (40.0, 27.0),
}


class State(Experiment):
    title = "One point against twelve"
    task = "Drag the ringed delivery. Where does it move the line most?"
    alt = (
        "Twelve deliveries on a rising line, and one whose 4.0 km was typed as 40. It pulls the "
        "fitted line almost flat, and so close to itself that its own residual looks ordinary."
    )

    def __init__(self) -> None:
        self._move(7.5, 36.0)

    def pose(self) -> None:
        self._move(*_PLACES["4.0 km typed as 40"])

    def _move(self, x: float, y: float) -> None:
        self.x, self.y = min(x, 40.0), y

    def scene(self) -> Scene:
        scene = Scene(height=385)
        x = np.append(OTHERS.x, self.x)
        model = fit(x, np.append(OTHERS.y, self.y))
        residual, leverage = model.residuals[-1], model.leverage([self.x])[0]
        cook = model.cooks_distances(x)[-1]
        rank = 1 + int((np.abs(model.residuals) > abs(residual)).sum())
        self._draw_lines(scene, model)
        self._draw_residuals(scene, model)
        scene.controls = [Button(name, partial(self._move, *at)) for name, at in _PLACES.items()]
        scene.readouts = [
            Readout("Slope with it", number(model.slopes[0], 2), "min/km", FIT),
            Readout("Slope without it", number(OTHERS.best.slopes[0], 2), "min/km"),
            Readout("Its residual", number(residual), "min", RESIDUAL),
            Readout("Rank by size", str(rank), "of 13", RESIDUAL),
            Readout("Leverage", number(leverage, 2), "of 1"),
            Readout("Cook's distance", number(cook, 2)),
        ]
        surprise = self.y - OTHERS.best.predict([self.x])[0]
        far, off = leverage > 0.25, abs(surprise) > 3 * OTHERS.best.rse
        if far and cook > 1:
            scene.note = (
                f"Far out and off the trend, it takes the line with it. It is {abs(surprise):.0f} "
                f"min from the others' line, yet its residual shows only {abs(residual):.1f} min "
                "of that."
            )
        elif off:
            scene.note = (
                "It is off the trend, but lacks the leverage to pull the line to itself. Its "
                "residual gives it away."
            )
        elif far:
            scene.note = (
                "It has high leverage but agrees with the others, so the line hardly moves. Drag "
                "it up or down to see what it could do."
            )
        else:
            scene.note = "An ordinary delivery: the line hardly depends on it."
        return scene

    def _draw_lines(self, scene: Scene, model: Fit) -> None:
        panel = Panel(scene, Box(55, 30, 430, 310), (0, 41.5), (0, 140))
        panel.axes("The fit", DISTANCE, range(0, 41, 10), DURATION, range(0, 141, 20))
        without = OTHERS.best
        panel.line(without.intercept, without.slopes[0], INK, width=1.5, dashed=True)
        panel.sticks(self.x, self.y, model.fitted[-1])
        panel.line(model.intercept, model.slopes[0])
        panel.dots(OTHERS.x, OTHERS.y, size=8)
        lower = model.predict([22.0])[0] <= without.predict([22.0])[0]
        for line, text, colour, below in [
            (without, "without it", INK, not lower),
            (model, "with it", FIT, lower),
        ]:
            x = 22.0
            # A steep line leaves the panel sooner.
            while x > 6 and not 12 < line.predict([x])[0] < 130:
                x -= 2
            dx, dy, anchor = (6, 12, "start") if below else (-6, -12, "end")
            panel.label(x, line.predict([x])[0], text, colour, dx, dy, anchor=anchor, bold=True)
        panel.handle("The delivery", (self.x, self.y), self._move, (0.25, 1), HIGHLIGHT, fetch=True)

    def _draw_residuals(self, scene: Scene, model: Fit) -> None:
        reach = 30 if np.abs(model.residuals).max() < 30 else 120
        panel = Panel(scene, Box(565, 30, 180, 310), (0, 41.5), (-reach, reach))
        panel.axes(
            "Residuals of the fit",
            DISTANCE,
            range(0, 41, 10),
            "Residual (min)",
            range(-reach, reach + 1, reach // 3),
        )
        panel.line(0, 0, width=1.5)
        panel.sticks(np.append(OTHERS.x, self.x), model.residuals, 0, width=1.5)
        panel.dots(OTHERS.x, model.residuals[:-1], size=7)
        panel.dots(self.x, model.residuals[-1], HIGHLIGHT, size=10, square=True)
