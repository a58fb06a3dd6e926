"""Simulated tables, sound or with one planted fault. The calibration benchmark uses them too."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

KINDS = ("normal", "uniform", "skewed", "binary", "correlated", "mixed")


@dataclass
class Case:
    """y = signal + noise, where the noise starts with a standard deviation of 1."""

    random: np.random.Generator
    X: np.ndarray
    slopes: np.ndarray
    noise: np.ndarray
    draw: object
    time: np.ndarray | None = None
    new: np.ndarray | None = None
    extra: dict = field(default_factory=dict)
    intercept: bool = True
    level: float = 5.0
    unused: dict = field(default_factory=dict)
    """Columns that are in the table and not in the model."""
    edit: object = None
    """Changes the arguments for the review, once they are made."""

    @property
    def y(self):
        return self.level + self.X @ self.slopes + self.noise

    @property
    def z(self):
        return (self.X - self.X.mean(axis=0)) / self.X.std(axis=0)

    def arguments(self):
        """For `review`: in arbitrary units, with arbitrary offsets, and with the rows shuffled."""
        random, width = self.random, self.X.shape[1]
        units = 10.0 ** random.integers(-4, 7, width)
        offsets = random.choice([0, 0, 10, 1e4], width) * self.intercept

        def table(X):
            return pd.DataFrame((X + offsets) * units, columns=[f"x{j}" for j in range(width)])

        frame = table(self.X).assign(
            **self.extra, y=self.y.round(12) * 10.0 ** random.integers(-3, 6)
        )
        arguments = {"target": "y", "intercept": self.intercept}
        if self.time is not None:
            frame["when"], arguments["time"] = self.time, "when"
        if self.new is not None:
            extra = {k: random.choice(v, len(self.new)) for k, v in self.extra.items()}
            arguments["new_data"] = table(self.new).assign(**extra)
        if self.unused:
            arguments["features"] = [name for name in frame if name not in ("y", "when")]
        arguments["frame"] = frame.assign(**self.unused).iloc[random.permutation(len(frame))]
        if self.edit:
            self.edit(arguments, random)
        return arguments


def plain(random, rows, width, kind, r_squared):
    kinds = random.choice([*KINDS[:4], "counts"], width) if kind == "mixed" else [kind] * width
    shares, rho = random.uniform(0.15, 0.5, width), random.uniform(0.3, 0.7)

    def draw(count):
        common = random.normal(size=count)
        makers = {
            "normal": lambda j: random.normal(size=count),
            "uniform": lambda j: random.uniform(size=count),
            "skewed": lambda j: (random.exponential if j % 2 else random.lognormal)(size=count),
            "binary": lambda j: 1.0 * (random.uniform(size=count) < shares[j]),
            "counts": lambda j: 1.0 * random.poisson(3, count),
            "correlated": lambda j: (
                rho**0.5 * common + (1 - rho) ** 0.5 * random.normal(size=count)
            ),
        }
        return np.column_stack([makers[name](j) for j, name in enumerate(kinds)])

    while not (X := draw(rows)).std(axis=0).all():
        pass
    slopes = random.normal(size=width) / X.std(axis=0)
    slopes[1:] *= random.uniform(size=width - 1) < 0.8
    slopes *= np.sqrt(r_squared / (1 - r_squared)) / (X @ slopes).std()
    return Case(random, X, slopes, random.normal(size=rows), draw)


def sound(random, rows):
    """Any features and signal, and perhaps time, unused columns, gaps, new rows or a test set."""
    width = random.choice([w for w in (1, 2, 3, 5, 10, 20) if w <= rows / 2.5])
    strengths = [
        r for r in (0.1, 0.3, 0.6, 0.9, 0.99, 0.9999) if r / (1 - r) >= (25 + 6 * width) / rows
    ]
    case = plain(random, rows, width, random.choice(KINDS), random.choice(strengths))
    if random.uniform() < 0.3:
        count = random.choice([2, 4, 12] if rows >= 200 else [2, 4])
        levels = random.choice(count, rows, p=random.dirichlet(np.full(count, 3)))
        case.extra["site"] = np.array(list("ABCDEFGHIJKL"))[levels]
        case.noise += random.normal(size=count)[levels]
    if random.uniform() < 0.6:
        clock = random.permutation(rows)
        if random.uniform() < 0.3:
            clock = case.X[:, 0].argsort().argsort()
        case.time = clock // random.choice([1, 1, 5])
    if random.uniform() < 0.2:
        case.noise += case.y.round() - case.y
    if random.uniform() < 0.6:
        case.new = case.draw(random.choice([1, 20, 200, 1000]))
    if random.uniform() < 0.4:
        case.unused["batch"] = random.integers(rows // 5, size=rows).astype(str)
        case.unused["spare"] = case.z[:, 0] + random.normal(size=rows)
    if rows >= 100 and width <= 10 and random.uniform() < 0.4:
        case.edit = random.choice([_lose(lambda frame: np.ones(len(frame))), _hold_out(0)])
    return case


def faulty(random, fault, rows=400):
    kind = random.choice(["normal", "uniform", "correlated"])
    case = plain(random, rows, random.choice([2, 3, 5, 8]), kind, random.choice([0.6, 0.8, 0.95]))
    check, plant = FAULTS[fault]
    if check in ("autocorrelation", "drift", "time_split") or random.uniform() < 0.3:
        case.time = np.arange(rows)
    plant(case)
    return case


def _add(shape, size):
    def plant(case):
        added = shape(case)
        straight = np.column_stack([np.ones(len(added)), case.X])
        missed = added - straight @ np.linalg.lstsq(straight, added)[0]
        case.noise += size * added / missed.std()

    return plant


def _widen(width):
    def plant(case):
        case.noise *= width(case)

    return plant


def _ranks(values):
    return values.argsort().argsort() / len(values)


def _clock(case):
    return case.time / len(case.time)


def _no_intercept(case):
    case.X, case.intercept, case.level = case.z + 0.5, False, 1.5


def _no_signal(case):
    case.slopes *= 0


def _gross(count, size):
    def plant(case):
        rows = case.random.choice(len(case.X), count, replace=False)
        case.noise[rows] = (
            case.random.choice([-1, 1], count) * size * case.random.uniform(1, 1.5, count)
        )

    return plant


def _far(share, distance):
    def plant(case):
        rows = case.random.choice(len(case.X), max(round(share * len(case.X)), 1), replace=False)
        y, j = case.y, np.abs(case.slopes * case.X.std(axis=0)).argmax()
        centre, spread = case.X.mean(axis=0), case.X.std(axis=0)
        case.X[rows] = centre + 0.2 * spread * case.random.normal(size=case.X[rows].shape)
        case.X[rows, j] += distance * spread[j]
        case.noise[rows] += y.mean() - case.level - case.X[rows] @ case.slopes

    return plant


def _noise(draw):
    def plant(case):
        case.noise = draw(case.random, len(case.X))
        case.noise /= case.noise.std()

    return plant


def _overlap(combine, slack):
    def plant(case):
        copy = combine(case.z)
        case.extra["twin"] = copy + slack * copy.std() * case.random.normal(size=len(copy))

    return plant


def _leak(make):
    def plant(case):
        case.level += 8 * case.y.std() - case.y.mean()
        case.extra |= make(case, case.y, case.random.normal(size=(2, len(case.X))))

    return plant


def _duplicate(case):
    count = len(case.X) // 10
    case.X[:count], case.noise[:count] = case.X[-count:], case.noise[-count:]


def _runs(rho):
    def plant(case):
        for row in range(1, len(case.noise)):
            case.noise[row] = rho * case.noise[row - 1] + (1 - rho**2) ** 0.5 * case.noise[row]

    return plant


def _beyond_range(count):
    def plant(case):
        case.new = case.draw(50)
        case.new[:count, 0] = case.X[:, 0].max() + np.ptp(case.X[:, 0])

    return plant


def _new_combination(case):
    case.new = case.draw(50)
    for X in (case.X, case.new):
        X[:, 1] = 0.75 * X[:, 0] + 0.25 * case.random.permutation(X[:, 1]) * 1.3
    case.new[:5, 0], case.new[:5, 1] = (
        np.quantile(case.X[:, 0], 0.98),
        np.quantile(case.X[:, 1], 0.02),
    )


def _edit(edit):
    def plant(case):
        case.edit = edit

    return plant


def _target(change):
    def edit(arguments, random):
        y = arguments["frame"]["y"]
        arguments["frame"] = arguments["frame"].assign(y=change((y - y.mean()) / y.std(), random))

    return _edit(edit)


def _lose(chance):
    def edit(arguments, random):
        frame = arguments["frame"]
        lost = random.uniform(size=len(frame)) < 0.15 * chance(frame)
        arguments["frame"] = frame.assign(x0=frame["x0"].mask(lost))

    return edit


def _code(arguments, random):
    x = arguments["frame"]["x0"]
    coded = ((x - x.min()) / x.std()).mask(random.uniform(size=len(x)) < 0.03, -999)
    arguments["frame"] = arguments["frame"].assign(x0=coded)


def _hold_out(extra_noise, overlap=False):
    def edit(arguments, random):
        frame = arguments["frame"]
        test = frame[: len(frame) // 4].drop(columns="when", errors="ignore")
        noise = extra_noise * frame["y"].std() * random.normal(size=len(test))
        arguments["test_data"] = test.assign(y=test["y"] + noise)
        arguments["frame"] = frame[len(test) // 2 if overlap else len(test) :]

    return edit


def _clusters(case):
    group = case.random.integers(25, size=len(case.X))
    case.X = case.z + 1.5 * case.random.normal(size=(25, case.X.shape[1]))[group]
    case.noise += case.random.normal(size=25)[group]
    case.unused["plant"] = np.char.add("plant ", group.astype(str))


def _confounder(case):
    j = np.abs(case.slopes * case.X.std(axis=0)).argmax()
    hidden = case.z[:, j] + 0.7 * case.random.normal(size=len(case.X))
    case.noise = 2.5 * case.slopes[j] * case.X[:, j].std() * (case.noise / 3 - hidden)
    case.unused["hidden"] = hidden


def _stop_early(arguments, _):
    """Least squares, fitted by a solver that stops long before it is there."""
    frame = arguments["frame"]
    X = frame.filter(regex="^x")
    X = (X - X.mean()) / X.std() * ([1e17] + [1] * (X.shape[1] - 1))
    arguments |= {"frame": frame.assign(**X), "model": LinearRegression().fit(X, frame["y"])}


FAULTS = {
    "solver drops small columns": ("numerics", _edit(_stop_early)),
    "0/1 target": ("target", _target(lambda z, random: 1 * (z > 0.5))),
    "small counts": ("target", _target(lambda z, random: random.poisson(np.exp(z - 0.5)))),
    "floor under a third of the rows": ("target", _target(lambda z, _: np.maximum(z + 0.4, 0))),
    "high targets lose a value": ("missing", _edit(_lose(lambda f: 2 * (f.y > f.y.median())))),
    "-999 for no value": ("missing", _edit(_code)),
    "25 plants": ("groups", _clusters),
    "an unused column reverses a slope": ("omitted", _confounder),
    "test rows are harder": ("test_set", _edit(_hold_out(1))),
    "half of the test rows were fitted": ("test_set", _edit(_hold_out(0, overlap=True))),
    "intercept left out": ("intercept", _no_intercept),
    "no signal": ("baseline", _no_signal),
    "bow, 0.4 sd": ("nonlinearity", _add(lambda c: c.z[:, 0] ** 2, 0.4)),
    "exponential, 3 sd": ("nonlinearity", _add(lambda c: np.exp(c.z[:, 0]), 3)),
    "hinge, 1 sd": ("nonlinearity", _add(lambda c: np.maximum(c.z[:, 0] - 1, 0), 1)),
    "wave, 0.7 sd": ("nonlinearity", _add(lambda c: np.sin(3 * c.z[:, 0]), 0.7)),
    "step, 1 sd": ("nonlinearity", _add(lambda c: 1.0 * (c.z[:, 0] > 0.5), 1)),
    "interaction, 0.4 sd": ("nonlinearity", _add(lambda c: c.z[:, 0] * c.z[:, 1], 0.4)),
    "interaction, 3 sd": ("nonlinearity", _add(lambda c: c.z[:, 0] * c.z[:, 1], 3)),
    "funnel, twice as wide": (
        "heteroscedasticity",
        _widen(lambda c: (1 + _ranks(c.X[:, 0])) / 1.5),
    ),
    "funnel, 10 times as wide": (
        "heteroscedasticity",
        _widen(lambda c: 0.2 + 1.8 * _ranks(c.X @ c.slopes)),
    ),
    "bow tie": ("heteroscedasticity", _widen(lambda c: 0.4 + 0.7 * np.abs(c.z[:, 0]))),
    "one error of 6 to 9 sd": ("outliers", _gross(1, 6)),
    "12 errors of 6 to 9 sd": ("outliers", _gross(12, 6)),
    "one far row": ("outliers", _far(0, 15)),
    "masking cluster, 5%": ("outliers", _far(0.05, 8)),
    "masking cluster, 20%": ("outliers", _far(0.2, 8)),
    "t(3) noise": ("tails", _noise(lambda random, rows: random.standard_t(3, rows))),
    "log-normal noise": ("tails", _noise(lambda random, rows: random.lognormal(0, 0.8, rows))),
    "near copy of a column": ("collinearity", _overlap(lambda z: z[:, 0], 0.2)),
    "near sum of columns": ("collinearity", _overlap(lambda z: z.sum(axis=1), 0.05)),
    "swinging coefficients": ("stability", _overlap(lambda z: z[:, 0], 0.02)),
    "noisy copy of the target": ("leakage", _leak(lambda c, y, e: {"bill": 3 * (y + 0.2 * e[0])})),
    "parts of the target": (
        "leakage",
        _leak(
            lambda c, y, e: {"a": y / 2 + y.std() * e[0], "b": y / 2 - y.std() * e[0] + 0.05 * e[1]}
        ),
    ),
    "ratio with the target": (
        "leakage",
        _leak(lambda c, y, e: {"load": np.exp(e[0] / 3), "rate": np.exp(e[0] / 3) / y}),
    ),
    "10% duplicated rows": ("leakage", _duplicate),
    "runs, 0.3": ("autocorrelation", _runs(0.3)),
    "runs, 0.8": ("autocorrelation", _runs(0.8)),
    "level steps by 1 sd": ("drift", _add(lambda c: 1.0 * (_clock(c) > 0.7), 0.46)),
    "level steps by 8 sd, late": ("drift", _add(lambda c: 1.0 * (_clock(c) > 0.9), 2.4)),
    "level slides by 2 sd": ("drift", _add(_clock, 0.58)),
    "a slope changes": ("drift", _add(lambda c: c.z[:, 0] * (_clock(c) > 0.5), 0.5)),
    "random split flatters": ("time_split", _add(lambda c: _clock(c) ** 2, 0.7)),
    "one new row far out": ("extrapolation", _beyond_range(1)),
    "20 new rows far out": ("extrapolation", _beyond_range(20)),
    "new combination": ("extrapolation", _new_combination),
    "another model wins": ("alternatives", _add(lambda c: np.abs(c.z[:, 0]), 1)),
}
SYMPTOMS = ("stability", "time_split", "alternatives")
"""These checks find the effects of other faults, so they are not expected to lead the report."""
