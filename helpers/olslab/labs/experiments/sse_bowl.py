"""The SSE of every line, as a map over intercept and slope."""

import numpy as np

from olslab.labs.experiments.shared import SEVEN, delivery_panel, equation, line_readouts
from olslab.labs.frame.panel import Panel
from olslab.labs.frame.scene import INK, Box, Button, Experiment, Readout, Scene, number
from olslab.least_squares import fit
from olslab.plots import FIT, RESIDUAL

_INTERCEPTS, _SLOPES = (-10, 40), (-2, 8)
_LEVELS = (8000, 4000, 2000, 1000, 500, 250, 150)


class State(Experiment):
    title = "The SSE bowl"
    task = "Each point of the map is one line. Drag the point downhill."
    alt = (
        "A contour map of SSE over intercept and slope: a long, tilted valley with one bottom. A "
        "trail zigzags down it. Beside it are the line for the trail's end, and a slice through "
        "the bowl, which is a parabola."
    )

    def __init__(self) -> None:
        self._jump(25.0, -0.5)

    def pose(self) -> None:
        self._tune_intercept()
        for _ in range(2):
            self._tune_slope()
            self._tune_intercept()

    def _jump(self, intercept: float, slope: float) -> None:
        self.trail = [(intercept, slope)]

    def _step(self, intercept: float, slope: float) -> None:
        if (intercept, slope) != self.trail[-1]:
            self.trail.append((intercept, slope))

    def _tune_intercept(self) -> None:
        slope = self.trail[-1][1]
        self._step(float(SEVEN.residuals(0, slope).mean()), slope)

    def _tune_slope(self) -> None:
        intercept = self.trail[-1][0]
        self._step(intercept, float(fit(SEVEN.x, SEVEN.y - intercept, intercept=False).slopes[0]))

    def scene(self) -> Scene:
        scene = Scene(height=420)
        intercept, slope = self.trail[-1]
        sse = SEVEN.sse(intercept, slope)
        self._draw_map(scene)
        line = delivery_panel(scene, Box(520, 30, 230, 135), equation(intercept, slope))
        SEVEN.draw(line, intercept, slope)
        self._draw_slice(scene)
        scene.controls = [
            Button("Best b₀ for this b₁", self._tune_intercept),
            Button("Best b₁ for this b₀", self._tune_slope),
            Button("Go to the bottom", lambda: self._jump(*SEVEN.best.coefficients)),
        ]
        above = sse - SEVEN.best.sse
        scene.readouts = [
            *line_readouts(intercept, slope),
            Readout("SSE", number(sse), "min²", RESIDUAL),
            Readout("Above the bottom", number(above), "min²"),
        ]
        if above < 0.05:
            scene.note = (
                "The bottom: the bowl is level here in every direction. This line is least squares."
            )
        elif len(self.trail) > 2:
            scene.note = (
                f"{len(self.trail) - 1} steps, and not there yet. Each new slope spoils the best "
                "intercept, and each new intercept spoils the best slope."
            )
        else:
            scene.note = (
                "All lines on one ring have the same SSE. Follow a ring, and watch the line rock."
            )
        return scene

    def _draw_map(self, scene: Scene) -> None:
        panel = Panel(scene, Box(50, 30, 395, 345), _INTERCEPTS, _SLOPES)
        panel.axes(
            "SSE (min²) of every line",
            "Intercept b₀ (min)",
            range(-10, 41, 10),
            "Slope b₁ (min/km)",
            range(-2, 9, 2),
        )
        best = SEVEN.best
        # In whitened coordinates the bowl is round, so each contour is the image of a circle.
        angles = np.linspace(0, 2 * np.pi, 121)
        ellipse = best.whitener @ [np.cos(angles), np.sin(angles)]
        for level in _LEVELS:
            intercepts, slopes = best.coefficients[:, None] + np.sqrt(level - best.sse) * ellipse
            panel.curve(intercepts, slopes, RESIDUAL, width=1, fill=0.09)
            # The inner rings are far enough apart for labels only along the valley.
            uphill = np.array([1, 0.5] if level > 500 else [-1, 0.15])
            rise = SEVEN.sse(*(best.coefficients + uphill)) - best.sse
            x, y = best.coefficients + np.sqrt((level - best.sse) / rise) * uphill
            panel.label(x, y, str(level), RESIDUAL, anchor="middle", size=11)
        panel.dots(best.intercept, best.slopes[0], INK, size=5, square=True)
        intercept, slope = self.trail[-1]
        panel.segments(intercept, _SLOPES[0], intercept, _SLOPES[1], INK, width=1, dashed=True)
        intercepts, slopes = np.transpose(self.trail)
        panel.curve(intercepts, slopes, FIT)
        panel.handle("The line", (intercept, slope), self._jump, (0.1, 0.02), fetch=True)

    def _draw_slice(self, scene: Scene) -> None:
        intercept, slope = self.trail[-1]
        panel = Panel(scene, Box(520, 240, 230, 135), _SLOPES, (0, 4000))
        title = f"The dashed slice, b₀ = {number(intercept)}"
        panel.axes(title, "Slope b₁ (min/km)", range(-2, 9, 2), "SSE (min²)", [0, 2000, 4000])
        slopes = np.linspace(*_SLOPES, 61)
        panel.curve(slopes, [SEVEN.sse(intercept, each) for each in slopes], RESIDUAL)
        panel.dots(slope, SEVEN.sse(intercept, slope), FIT)
