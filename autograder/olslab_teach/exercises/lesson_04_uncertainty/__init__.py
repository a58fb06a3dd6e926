"""Specs for lesson 04."""

from olslab_teach.exercises.lesson_04_uncertainty.claims import (
    bootstrap_interval,
    false_alarms,
    p_value,
    prediction_interval,
    r_squared,
    read_the_trials,
    which_interval,
)
from olslab_teach.exercises.lesson_04_uncertainty.estimates import (
    hours_studied,
    log_likelihood,
    residual_standard_error,
    standard_errors,
    t_interval,
)

EXERCISES = [
    residual_standard_error,
    standard_errors,
    log_likelihood,
    hours_studied,
    t_interval,
    p_value,
    false_alarms,
    read_the_trials,
    r_squared,
    which_interval,
    prediction_interval,
    bootstrap_interval,
]
