"""A ruler through two points of graph paper, against least squares."""

import numpy as np

from olslab.labs.experiments.shared import delivery_panel, equation, line_readouts, simulated
from olslab.labs.frame.panel import Panel
from olslab.labs.frame.scene import (
    INK,
    Box,
    Button,
    Experiment,
    Readout,
    Scene,
    Text,
    minus,
    number,
    tick,
)
from olslab.plots import FIT, MUTED, OTHER, RESIDUAL

TWELVE = simulated(12, seed=135)
_GRID = (0.5, 1.0)


class State(Experiment):
    title = "A ruler against least squares"
    task = "Drag A and B until the ruler looks right. Then compare."
    alt = (
        "Twelve deliveries on graph paper, with a ruler line through two points A and B. Rise over "
        "run gives its slope. The least-squares line lies very close to it, with a slightly "
        "smaller SSE."
    )

    def __init__(self) -> None:
        self.a, self.b = (2.0, 14.0), (6.0, 30.0)
        self.revealed = False

    def pose(self) -> None:
        self.a, self.b, self.revealed = (3.0, 20.0), (7.5, 35.0), True

    # A stays to the left of B, so there is always a run to divide by.
    def _move_a(self, x: float, y: float) -> None:
        self.a = (min(x, self.b[0] - _GRID[0]), y)

    def _move_b(self, x: float, y: float) -> None:
        self.b = (max(x, self.a[0] + _GRID[0]), y)

    def _join_ends(self) -> None:
        self.a, self.b = ((TWELVE.x[end], TWELVE.y[end]) for end in (0, -1))

    def scene(self) -> Scene:
        scene = Scene(height=400)
        run, rise = np.subtract(self.b, self.a)
        slope = rise / run
        intercept = self.a[1] - slope * self.a[0]
        sse, best = TWELVE.sse(intercept, slope), TWELVE.best
        excess = 100 * (sse / best.sse - 1)

        panel = delivery_panel(scene, Box(50, 15, 490, 340))
        panel.grid(np.arange(0, 10.5, 0.5), np.arange(0, 50, 2), opacity=0.5)
        self._draw_misreading(panel)
        if self.revealed:
            panel.line(best.intercept, best.slopes[0], OTHER, dashed=True)
        TWELVE.draw(panel, intercept, slope)
        self._draw_triangle(panel)
        self._write_working(scene, intercept, slope)

        scene.controls = [
            Button("Through the end points", self._join_ends),
            tick("Show least squares", "revealed"),
        ]
        scene.readouts = [
            *line_readouts(intercept, slope),
            Readout("Ruler's SSE", number(sse), "min²", RESIDUAL),
            Readout("Misread B by 1 min: slope moves by", number(1 / run, 2), "min/km"),
            Readout("Above the least SSE", number(excess) if self.revealed else "?", "%", OTHER),
        ]
        above = int((TWELVE.residuals(intercept, slope) > 1e-9).sum())
        if run < 3:
            scene.note = (
                "A and B are close together. The shaded wedge shows where the line could go if B "
                "is misread by one minute."
            )
        elif self.a == (TWELVE.x[0], TWELVE.y[0]) and self.b == (TWELVE.x[-1], TWELVE.y[-1]):
            scene.note = (
                "This line takes two deliveries at their word and ignores ten, of which "
                f"{10 - above} lie below it."
            )
        elif self.revealed and excess < 10:
            scene.note = (
                "A good eye. The ruler is close, but someone else would lay it differently; the "
                "formula gives everyone the same line."
            )
        else:
            scene.note = (
                f"Deliveries above the ruler: {above} of 12. Aim for a balance at both ends. A and "
                "B lie on the line, and need not be deliveries."
            )
        return scene

    def _draw_misreading(self, panel: Panel) -> None:
        (xa, ya), (xb, yb) = self.a, self.b
        x = np.array(panel.x)
        low, high = (ya + (yb + error - ya) / (xb - xa) * (x - xa) for error in (-1, 1))
        panel.curve([*x, *x[::-1]], [*low, *high[::-1]], FIT, width=0, fill=0.13)

    def _draw_triangle(self, panel: Panel) -> None:
        (xa, ya), (xb, yb) = self.a, self.b
        panel.curve([xa, xb, xb], [ya, ya, yb], INK, width=1.25, dashed=True)
        panel.label(
            (xa + xb) / 2, ya, f"run {xb - xa:g} km", dy=11 if yb >= ya else -11, anchor="middle"
        )
        rise = minus(f"rise {yb - ya:g} min")
        if xb > 8.6:
            panel.label(xb, (ya + yb) / 2, rise, dx=-6, anchor="end")
        else:
            panel.label(xb, (ya + yb) / 2, rise, dx=6)
        for name, at, move in [("A", self.a, self._move_a), ("B", self.b, self._move_b)]:
            panel.label(*at, name, FIT, dx=-14, dy=-17, anchor="middle", size=15, bold=True)
            panel.handle(name, at, move, _GRID)

    def _write_working(self, scene: Scene, intercept: float, slope: float) -> None:
        (xa, ya), (xb, yb), best = self.a, self.b, TWELVE.best
        least = [equation(*best.coefficients), f"SSE {best.sse:.1f} min²"]
        factor = f"({slope:.2f})" if slope < 0 else f"{slope:.2f}"
        steps = [
            ("Read two points", INK, [f"A = ({xa:g}, {ya:g})", f"B = ({xb:g}, {yb:g})"]),
            (
                "Slope: rise over run",
                INK,
                [f"({yb:g} − {ya:g}) / ({xb:g} − {xa:g})", f"= {slope:.2f} min/km"],
            ),
            (
                "Intercept: back from A",
                INK,
                [f"{ya:g} − {factor} × {xa:g}", f"≈ {intercept:z.2f} min"],
            ),
            (
                "The ruler",
                FIT,
                [equation(intercept, slope), f"SSE {TWELVE.sse(intercept, slope):.1f} min²"],
            ),
            ("Least squares (dashed)", OTHER, least)
            if self.revealed
            else ("Least squares", MUTED, ["hidden"]),
        ]
        for step, (heading, colour, lines) in enumerate(steps):
            top = 24 + 72 * step
            scene.texts.append(Text(568, top, heading, colour, bold=True))
            for row, line in enumerate(lines, 1):
                scene.texts.append(Text(568, top + 19 * row, minus(line), colour, size=13))
