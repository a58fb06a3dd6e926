"""The review's rates on real problems and on simulations. `make test-review` runs these."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from review import real_problems, simulated

from olslab import review

pytestmark = pytest.mark.calibration
MISSES = {
    "uschange": "The slope of savings does change, and the label allows no failure.",
    "birthwt": "Five rows repeat in every column, and the label allows no leakage.",
    "rdchem": "Its largest firm has a Cook's distance of 3, but lies on the fit of the others.",
    "diamond_price_leak": "Eight grades of clarity are taken for clusters.",
}
TUNING = [own for own in real_problems.PROBLEMS if own["set"] != "held out"]


@pytest.mark.parametrize("problem", TUNING, ids=lambda problem: problem["name"])
def test_a_real_problem_gets_its_labels_and_a_repair_that_statsmodels_can_fit(problem):
    frame = real_problems.table(problem)
    for arguments in real_problems.told(problem), real_problems.untold(problem):
        result = review(frame, **arguments)
        faults = real_problems.faults(problem, result.to_dict())
        assert bool(faults) == (problem["name"] in MISSES), faults
        assert result.verdict != "unsound" or result.findings[0].status == "fail"
        if repair := result.repair:
            fit = smf.ols(repair.formula, frame.drop(index=repair.exclude_rows)).fit()
            assert result.repaired().residual_std_error == pytest.approx(fit.scale**0.5)


def test_sound_tables_are_warned_at_most_one_time_in_twenty():
    warned = [
        review(**simulated.sound(np.random.default_rng([7, rows, seed]), rows).arguments()).findings
        for rows in (50, 100, 300)
        for seed in range(100)
    ]
    assert np.mean(list(map(bool, warned))) <= 0.05


def test_planted_faults_are_found_nineteen_times_in_twenty():
    found = [
        review(**simulated.faulty(np.random.default_rng([7, place, seed]), fault, 300).arguments())
        .checks[check]
        .flagged
        for place, (fault, (check, _)) in enumerate(simulated.FAULTS.items())
        for seed in range(5)
    ]
    assert np.mean(found) >= 0.95
