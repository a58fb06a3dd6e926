"""One real residual plot among decoys that meet the assumptions."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.datasets import DELIVERY_NOISE, DELIVERY_TRUTH
from olslab.labs.frame.panel import Panel
from olslab.labs.frame.scene import GRID, INK, Box, Button, Experiment, Readout, Scene, Text, choice
from olslab.least_squares import fit
from olslab.plots import FIT, MUTED, OTHER

PLOTS = 10
# What is added to the true line, in units of the usual noise, and what to look for.
_FAULTS: dict[str, tuple[Callable[[Array, np.random.RandomState], Array], str]] = {
    "Curve": (
        lambda x, random: 0.15 * (x - 5.25) ** 2 + random.normal(size=len(x)),
        "Its residuals bow: high at both ends and low in the middle.",
    ),
    "Funnel": (
        lambda x, random: (0.15 + x / 5) * random.normal(size=len(x)),
        "Its residuals spread out as the fitted value grows.",
    ),
    "Heavy tails": (
        lambda x, random: random.standard_t(2, len(x)),
        "Most of its residuals hug zero, and a few lie far out.",
    ),
    "Two groups": (
        lambda x, random: random.choice([-1, 1], len(x)) + random.normal(0, 0.42, len(x)),
        "Its residuals form two bands, with few near zero.",
    ),
    "None": (
        lambda x, random: random.normal(size=len(x)),
        "Nothing is wrong with it: every pattern that you saw was chance.",
    ),
}


class State(Experiment):
    title = "The line-up"
    task = "One plot is from the real data, and nine are pure noise. Click the real one."
    alt = (
        "Ten residual plots. Nine are shapeless clouds, simulated from a model whose assumptions "
        "hold. The real one, outlined, is bowed: high at both ends and low in the middle."
    )

    def __init__(self) -> None:
        self.fault = "Curve"
        self.n = 60
        self.tried = self.found = 0
        self.random = np.random.RandomState(3)
        self._deal()

    def pose(self) -> None:
        self._pick(self.real)

    def _deal(self) -> None:
        # One delivery in each stretch of distance, so that a gap is never mistaken for a pattern.
        self.x = 0.5 + 9.5 * (np.arange(self.n) + self.random.uniform(size=self.n)) / self.n
        line = DELIVERY_TRUTH["intercept"] + DELIVERY_TRUTH["distance_km"] * self.x
        self.model = fit(
            self.x, line + DELIVERY_NOISE * _FAULTS[self.fault][0](self.x, self.random)
        )
        # Decoys get the real plot's SSE, so that only a pattern can give it away.
        noises = [fit(self.x, self.random.normal(size=self.n)) for _ in range(PLOTS)]
        self.plots = np.array([noise.residuals * self.model.rse / noise.rse for noise in noises])
        self.real = int(self.random.randint(PLOTS))
        self.plots[self.real] = self.model.residuals
        self.picked: int | None = None

    def _pick(self, plot: int) -> None:
        if self.picked is None:
            self.picked = plot
            self.tried += 1
            self.found += plot == self.real

    def scene(self) -> Scene:
        scene = Scene(height=350)
        scene.controls = [
            choice("Fault", "fault", list(_FAULTS), then=self._deal),
            choice("Deliveries", "n", [15, 60, 200], then=self._deal),
            Button("New line-up", self._deal),
        ]
        reach = 1.1 * np.abs(self.plots).max()
        for plot in range(PLOTS):
            self._draw_plot(scene, plot, reach)
        scene.texts += [
            Text(392, 340, "Fitted duration (min)", anchor="middle"),
            Text(
                10,
                170,
                f"Residual (−{reach:.0f} to +{reach:.0f} min)",
                anchor="middle",
                upright=True,
            ),
        ]
        luck = special.bdtrc(self.found - 1, self.tried, 1 / PLOTS)
        chance = f"{100 * luck:.3g}" if luck >= 1e-5 else "< 0.001"
        scene.readouts = [
            Readout("Line-ups tried", str(self.tried)),
            Readout("Real plots found", str(self.found), "", OTHER),
            Readout(
                "Chance of as many by guessing",
                chance if self.tried else "?",
                "%",
            ),
        ]
        if self.picked is None:
            scene.note = (
                "If you cannot tell the real plot from the decoys, it gives you no evidence "
                "against the assumptions."
            )
        else:
            verdict = "Yes" if self.picked == self.real else "No"
            scene.note = (
                f"{verdict}: the real plot is number {self.real + 1}. {_FAULTS[self.fault][1]} Try "
                "a new line-up."
            )
        return scene

    def _draw_plot(self, scene: Scene, plot: int, reach: float) -> None:
        box = Box(26 + 147 * (plot % 5), 24 + 160 * (plot // 5), 139, 136)
        fitted = self.model.fitted
        margin = 0.06 * np.ptp(fitted)
        panel = Panel(scene, box, (fitted.min() - margin, fitted.max() + margin), (-reach, reach))
        colour, verdict = GRID, ""
        if self.picked is not None and plot == self.real:
            colour, verdict = OTHER, ": the real one"
        elif plot == self.picked:
            colour, verdict = FIT, ": a decoy"
        panel.boxes(
            panel.x[0], -reach, panel.x[1], reach, colour, width=5 if verdict else 2, fill=0.08
        )
        panel.line(0, 0, MUTED, width=1)
        panel.dots(fitted, self.plots[plot], size={15: 7, 60: 5, 200: 3.5}[self.n], opacity=0.85)
        scene.texts.append(
            Text(
                box.left + 2,
                box.top - 10,
                f"{plot + 1}{verdict}",
                colour if verdict else INK,
                bold=True,
            )
        )
        scene.controls.append(Button(f"Plot {plot + 1}", partial(self._pick, plot), box))
