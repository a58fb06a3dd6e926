"""Can the table be trusted?"""

import numpy as np

from olslab.arrays import Array
from olslab.datasets import capstone
from olslab_teach.exercises.small_tables import Cases
from olslab_teach.spec import Choice, Function, Mistake, Numbers, Random, Step


def _rmse_step(label: str, misses: str, **slips: str) -> Step:
    usual = {
        f"mean({misses}**2)": "That is the mean squared miss. Take its root.",
        f"mean(abs({misses}))": "That is the mean absolute miss. Square, average, take the root.",
    }
    return Step(label, f"sqrt(mean({misses}**2))", "RMSE, in minutes", slips=usual | slips)


memo_on_trial = Numbers(
    "memo_on_trial",
    givens=capstone.memo_misses,
    decimals=1,
    steps=[
        _rmse_step("with_the_archive", "archived"),
        _rmse_step(
            "at_dispatch",
            "logged",
            **{
                "with_the_archive": "That is the archive's score again. Pass `log` as the orders, "
                "and compare with the minutes in `log`."
            },
        ),
        _rmse_step(
            "baseline",
            "flat",
            **{
                "sqrt(mean((flat - mean(flat))**2))": "That quotes the last four weeks' own mean, "
                "which nobody knew in advance. Quote the mean of `earlier`."
            },
        ),
    ],
    hints=[
        "`memo_quotes(earlier, recent)` gives the first set of quotes. Then pass `log` instead.",
        'Compare each set with its own table\'s `["minutes"]`: the log is in another order.',
        'The baseline quotes `earlier["minutes"].mean()` for every order.',
    ],
)


def _differs(ids: Array, X: Array, log_ids: Array, X_log: Array) -> Array:
    return np.asarray(X[(log_ids[:, None] == ids).argmax(axis=1)] != X_log)


def _rewritten_share(ids: Array, X: Array, log_ids: Array, X_log: Array) -> Array:
    return _differs(ids, X, log_ids, X_log).mean(axis=0)


def _logs(random: Random) -> Cases:
    yield (
        np.array([11, 12, 13]),
        np.array([[5.0, 1], [7, 2], [9, 3]]),
        np.array([13, 11]),
        np.array([[9.0, 4], [5, 1]]),
    )
    for n, m, p in ((9, 7, 3), (14, 11, 4)):
        ids, X = 100 + random.permutation(3 * n)[:n], random.uniform(1, 9, (n, p)).round(1)
        rows = random.permutation(n)[:m]
        edited = random.uniform(size=(m, p)) < np.linspace(0, 0.9, p)
        edits = edited * random.choice([-2, -0.1, 0.1, 3], (m, p))
        yield ids, X, ids[rows], (X[rows] + edits).round(1)


rewritten_share = Function(
    "rewritten_share",
    from_scratch=False,
    reference=_rewritten_share,
    cases=_logs,
    mistakes=[
        Mistake(
            "You pair the rows by position. The log is in another order, so look each of its "
            "orders up by number.",
            lambda ids, X, log_ids, X_log: (X[np.isin(ids, log_ids)] != X_log).mean(axis=0),
        ),
        Mistake(
            "These are the shares that agree. Return the shares that differ.",
            lambda *tables: 1 - _rewritten_share(*tables),
        ),
        Mistake(
            "These are counts. Divide by the number of logged orders.",
            lambda *tables: _differs(*tables).sum(axis=0),
        ),
        Mistake(
            "These are percentages. Return shares, from 0 to 1.",
            lambda *tables: 100 * _rewritten_share(*tables),
        ),
        Mistake(
            "You divide by the rows of the archive. Only the logged orders were compared.",
            lambda ids, *rest: _differs(ids, *rest).sum(axis=0) / len(ids),
        ),
        Mistake(
            "You have a share for each row. Average down the columns, with `axis=0`.",
            lambda *tables: _differs(*tables).mean(axis=1),
        ),
    ],
    hints=[
        "First find, for each number in `log_ids`, its row in `ids`. `list(ids).index(number)` "
        "finds one.",
        "With those rows in a list, `X[rows]` lines up with `X_log`. The mean of True and False "
        "is a share.",
    ],
)


def _within_limits(X: Array, low: Array, high: Array) -> Array:
    return np.asarray((np.clip(X, low, high) == X).all(axis=1))


def _limited_tables(random: Random) -> Cases:
    yield np.array([[5.0, 3], [52, 3], [2, 8]]), np.array([2.0, 0]), np.array([15.0, 8])
    for p in (2, 3):
        low = random.randint(-5, 20, p).astype(float)
        high = low + random.randint(3, 9, p)
        X = random.uniform(low + 0.1, high - 0.1, (8, p)).round(1)
        X[0, 0], X[1, -1], X[2, 0], X[3, -1] = low[0], high[-1], high[0] + 0.1, low[-1] - 0.1
        X[4] = high + 20
        yield random.permutation(X), low, high


within_limits = Function(
    "within_limits",
    from_scratch=False,
    reference=_within_limits,
    cases=_limited_tables,
    mistakes=[
        Mistake(
            "It lets a trip of 52 km through.",
            lambda X, low, high: ((low < X) & (high > X)).any(axis=1),
            starter=True,
        ),
        Mistake(
            "One bug is left: a value that is exactly on a limit is allowed. As it stands, you "
            "would lose every ground-floor delivery.",
            lambda X, low, high: ((low < X) & (high > X)).all(axis=1),
        ),
        Mistake(
            "One bug is left: a single good value lets the whole row through.",
            lambda X, low, high: ((low <= X) & (high >= X)).any(axis=1),
        ),
        Mistake(
            "You mark the rows to drop. Return True for the rows to keep.",
            lambda X, low, high: ~_within_limits(X, low, high),
        ),
        Mistake(
            "You have an answer for each column. Give one for each row, with `axis=1`.",
            lambda X, low, high: ((low <= X) & (high >= X)).all(axis=0),
        ),
    ],
    hints=[
        "Try it on a row with one good value and one impossible one.",
        "Then try it on a delivery to floor 0, where the limits are 0 and 8.",
    ],
)


def _table_faults(key: str) -> dict[str, str]:
    depot = capstone.depot(key)
    faults = {depot.overwritten: "overwritten", depot.mistyped: "bad records"}
    return {name: faults.get(name, "sound") for name in capstone.FACTS + capstone.ESTIMATES}


table_faults = Choice(
    "table_faults",
    points=3,
    options={
        "sound": "A sound column is the same in the archive as in the log, for every order.",
        "bad records": "With bad records, a few rows hold impossible values and the rest agree "
        "with the log.",
        "overwritten": "An overwritten column looks plausible, but differs from the log for "
        "nearly every order.",
    },
    practice_items={
        "practice 1": ("bad records", "Few rows differ, and they are impossible. Drop the rows."),
        "practice 2": ("sound", "A strong predictor is no leak, if dispatch saw the same values."),
    },
    graded_items=_table_faults,
    hints=[
        "Each share says how often that column of the archive differs from the log. What would "
        "it be for a column that nobody had touched?",
        "A share near 1 and a share of a few per cent are different faults. In the impossible "
        "rows, see which column breaks its limits.",
    ],
)
