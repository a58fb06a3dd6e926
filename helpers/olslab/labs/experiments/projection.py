"""Least squares as the nearest point of a plane, with one axis for each of three deliveries."""

import numpy as np

from olslab.arrays import Array
from olslab.labs.experiments.shared import DISTANCE, DURATION, Points, equation
from olslab.labs.frame.panel import Panel
from olslab.labs.frame.scene import (
    INK,
    Box,
    Button,
    Experiment,
    Handle,
    Readout,
    Scene,
    minus,
    number,
    slider,
)
from olslab.plots import DATA, FIT, MUTED, OTHER, RESIDUAL

THREE = Points(np.array([1.0, 2, 4]), np.array([8.0, 5, 13]))
_COLUMNS = np.column_stack([np.ones(3), THREE.x])
_LIMITS = np.array([[0.0, 5.5], [0, 2.5]])
_STEPS = np.array([0.1, 0.05])
# The plane is the floor of the view: two directions in it, and the one from it up to y.
_FLOOR = THREE.best.whiten(THREE.x).T
_UP = THREE.best.residuals / np.sqrt(THREE.best.sse)
_SHEET = np.array([[-1, -2], [20.5, -2], [20.5, 8], [-1, 8]]) @ _FLOOR
_CENTRE = _SHEET.mean(axis=0)
_ELEVATION = np.radians(30)


class State(Experiment):
    title = "The nearest point of a plane"
    task = "Drag ŷ over the plane, to make the residual as short as you can."
    alt = (
        "In three dimensions, the column of ones and x span a plane, and y floats above it. The "
        "residual drops from y to ŷ at a right angle to the plane. Beside it, the same fit is a "
        "line through three points."
    )

    def __init__(self) -> None:
        self.turn = 0
        self._move(2.0, 1.0)

    def pose(self) -> None:
        self._move(*THREE.best.coefficients)

    def _move(self, intercept: float, slope: float) -> None:
        self.intercept, self.slope = intercept, slope

    def _camera(self) -> Array:
        """The 2 by 3 matrix that takes a point of the space to the screen."""
        angle = np.radians(self.turn - 25)
        right = np.array([np.cos(angle), np.sin(angle)]) @ _FLOOR
        away = np.array([-np.sin(angle), np.cos(angle)]) @ _FLOOR
        return np.array([right, np.sin(_ELEVATION) * away + np.cos(_ELEVATION) * _UP])

    def scene(self) -> Scene:
        scene = Scene(height=370)
        residual = THREE.residuals(self.intercept, self.slope)
        with_ones, with_x = (residual @ _COLUMNS).tolist()
        angle = np.degrees(np.arctan2(residual @ _UP, np.linalg.norm(_FLOOR @ residual)))
        square = bool(np.isclose(angle, 90))
        self._draw_space(scene, square)
        panel = Panel(scene, Box(590, 70, 160, 210), (0, 4.6), (0, 20))
        panel.axes(
            equation(self.intercept, self.slope), DISTANCE, range(5), DURATION, range(0, 21, 5)
        )
        THREE.draw(panel, self.intercept, self.slope)
        for order, (x, y, miss) in enumerate(zip(THREE.x, THREE.y, residual, strict=True), 1):
            panel.label(
                x, y, f"no. {order}", DATA, dy=-13 if miss > 0 else 14, anchor="middle", size=11
            )

        intercepts, slopes = (
            np.arange(0, top + step / 2, step).round(2)
            for top, step in zip(_LIMITS[:, 1], _STEPS, strict=True)
        )
        scene.controls = [
            slider("b₀", "intercept", intercepts, "{:.1f}"),
            slider("b₁", "slope", slopes, "{:.2f}"),
            slider("Turn the view", "turn", range(-90, 91, 3), "{}°"),
            Button("Drop the perpendicular", self.pose),
        ]
        scene.readouts = [
            Readout("Residual r = y − ŷ", _vector(residual), "", RESIDUAL, wide=True),
            Readout(
                "SSE, its length squared",
                number(THREE.sse(self.intercept, self.slope), 2),
                "min²",
                RESIDUAL,
            ),
            Readout("r · 1", number(with_ones, 2), "", OTHER),
            Readout("r · x", number(with_x, 2), "", OTHER),
            Readout("Angle to the plane", f"{angle:.1f}°"),
        ]
        if square:
            scene.note = (
                "The residual is at right angles to both columns, so to the whole plane. No ŷ is "
                "nearer to y: this is least squares."
            )
        elif np.isclose([with_ones, with_x], 0).any():
            scene.note = (
                "The residual is at right angles to one column, but it still leans along the "
                "plane. It can be shorter."
            )
        else:
            scene.note = (
                "The residual leans. The dashed part lies within the plane, so a better b₀ and b₁ "
                "can remove it."
            )
        return scene

    def _draw_space(self, scene: Scene, square: bool) -> None:
        camera = self._camera()
        middle = camera @ _CENTRE
        half = np.array([12.3, 12.3 * 360 / 535])
        (left, bottom), (right, top) = middle - half, middle + half
        panel = Panel(scene, Box(3, 5, 535, 360), (left, right), (bottom, top))

        def draw(points: list[Array], colour: str, **style: float) -> None:
            across, up = camera @ np.transpose(points)
            panel.curve(across, up, colour, **style)

        def name(point: Array, text: str, colour: str, dx: int, dy: int, size: int = 13) -> None:
            across, up = camera @ point
            panel.label(
                across, up, text, colour, dx, dy, anchor="middle", size=size, bold=size > 12
            )

        origin = np.zeros(3)
        ones, x = _COLUMNS.T
        far_ones, far_x = (_COLUMNS * _LIMITS[:, 1]).T
        draw(list(_SHEET), OTHER, width=1, fill=0.1)
        for count in np.arange(0, _LIMITS[0, 1]):
            draw([count * ones, count * ones + far_x], OTHER, width=0.75, opacity=0.45)
        for count in np.arange(0, _LIMITS[1, 1] + 0.5, 0.5):
            draw([count * x, count * x + far_ones], OTHER, width=0.75, opacity=0.45)
        for order, axis in enumerate(np.diag([7.0, 3, 7]), 1):
            draw([origin, axis], MUTED, width=1, dashed=bool(axis @ _UP < 0))
            name(axis, f"delivery {order}", MUTED, 0, -9 if (camera @ axis)[1] > 0 else 10, size=11)
        corner = self.intercept * ones
        y_hat, foot = corner + self.slope * x, THREE.best.fitted
        draw([origin, corner, y_hat], FIT, width=2)
        if self.intercept >= 2:
            name(0.75 * corner, "b₀·1", FIT, 6, 11, size=11)
        if self.slope >= 1.5:
            name((corner + y_hat) / 2, "b₁·x", FIT, 16, 8, size=11)
        for column, text, dy in [(ones, "1", 14), (x, "x", -12)]:
            draw([origin, column], OTHER, width=3)
            panel.arrowhead(camera @ origin, camera @ column, OTHER)
            name(column, text, OTHER, 0, dy)
        panel.label(left, top, "The plane holds every ŷ = b₀·1 + b₁·x", OTHER, 8, 12, bold=True)

        draw([y_hat, foot, THREE.y], MUTED, width=1, dashed=True)
        if square:
            for along in 0.9 * _FLOOR:
                draw(
                    [foot + along, foot + along + 0.9 * _UP, foot + 0.9 * _UP, foot],
                    INK,
                    width=1,
                    fill=0.12,
                )
        draw([y_hat, THREE.y], RESIDUAL, width=3.5)
        across, up = camera @ THREE.y
        panel.dots(across, up, size=11)
        name(THREE.y, "y = (8, 5, 13)", DATA, 0, -16)
        name((THREE.y + y_hat) / 2, "r", RESIDUAL, -10, -6)
        name(y_hat, f"ŷ = {_vector(y_hat)}", FIT, 58, 20)
        scene.handles.append(
            Handle(
                "ŷ",
                np.array([self.intercept, self.slope]),
                self._move,
                _STEPS,
                _LIMITS,
                origin=panel.pixels(0, 0),
                axes=panel.scale[:, None] * camera @ _COLUMNS,
                colour=FIT,
            )
        )


def _vector(values: Array) -> str:
    return minus("(" + ", ".join(f"{round(value, 2):zg}" for value in values) + ")")
