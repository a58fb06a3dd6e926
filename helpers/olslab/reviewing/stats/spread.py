"""Finds what the residuals' spread changes with."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from olslab.arrays import Array
from olslab.reviewing.stats.linear import percentiles, rough_coefficients

_FALSE_ALARMS = {"funnel": 0.02, "bow tie": 0.001}
_LEAST_ROWS = 5


@dataclass(frozen=True)
class Spread:
    """The likeliest change of spread."""

    driver: int
    """Which of the candidates it changes with."""
    shape: str
    ratio: float
    """The standard deviation at the high end (a bow tie's two ends) over that at the other."""
    p_value: float
    certain: bool

    @property
    def size(self) -> float:
        """The wide end over the narrow one."""
        return max(self.ratio, 1 / self.ratio)


def find_spread(drivers: list[Array], misses: Array) -> Spread | None:
    """Test a trend in the log variance along the ranks of each driver. None if none varies."""
    squares = _tamed_squares(misses)
    options = []
    for driver, values in enumerate(drivers):
        ranks = percentiles(values)
        for shape, x in (("funnel", ranks), ("bow tie", np.abs(ranks - 0.5))):
            varied = min(np.sum(x > x.min()), np.sum(x < x.max())) >= _LEAST_ROWS
            if varied and (
                shape == "funnel" or np.any((ranks > ranks.min()) & (ranks < ranks.max()))
            ):
                x = (x - x.mean()) / np.ptp(x)
                options.append(((x @ squares) ** 2 / (x @ x), driver, shape, x))
    found = []
    for _, driver, shape, x in sorted(options, key=lambda option: -option[0])[:3]:
        design = np.column_stack([np.ones(len(x)), x])
        coefficients = _log_variance(design, squares)
        logs = design @ coefficients
        relative = squares * np.exp(-logs)
        gain = len(x) - float(np.sum(logs + relative))
        # Heavy tails make squares noisier than normal ones, whose variance is 2.
        noise = relative.var() / 2
        noise = noise if noise > 1 + 5 / np.sqrt(len(x)) else 1.0
        p_value = float(special.chdtrc(1, max(gain, 0.0) / noise))
        # The chi-squared law is too hopeful for few rows.
        allowed = _FALSE_ALARMS[shape] / len(drivers) / min(1 + (90 / len(x)) ** 3, 6)
        spread = Spread(
            driver, shape, float(np.exp(coefficients[1] / 2)), p_value, p_value < allowed
        )
        found.append(((spread.certain, gain + 2 * np.log(allowed)), spread))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def widths(driver: Array, fitted_rows: Array, misses: Array) -> Array:
    """Each row's standard deviation relative to the usual, learnt from the `fitted_rows`."""
    ranks = percentiles(driver, driver[fitted_rows])
    scores = special.ndtri(ranks)
    shapes = [np.ones(len(ranks)), scores, np.abs(ranks - 0.5), ranks]
    design = np.column_stack(shapes[: 4 if len(misses) >= 100 else 2])
    logs = design @ _log_variance(design[fitted_rows], _tamed_squares(misses, 6.0))
    return np.exp(np.clip(logs / 2, -5, 5))


def _tamed_squares(misses: Array, cap: float = 4.0) -> Array:
    squares = np.clip(misses**2 / np.mean(misses**2), 1e-6, cap**2)
    return squares / squares.mean()


def _log_variance(design: Array, squares: Array) -> Array:
    """Maximum likelihood for normal errors, by Fisher scoring with capped steps."""
    coefficients = np.zeros(design.shape[1])
    for _ in range(40):
        step = rough_coefficients(design, squares * np.exp(-design @ coefficients) - 1)
        size = np.abs(design @ step).max()
        coefficients += step / max(size, 1.0)
        if size < 1e-3:
            break
    return coefficients
