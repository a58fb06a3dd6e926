"""Specs for lesson 05."""

from olslab_teach.exercises.lesson_05_residual_diagnostics import influence, patterns

EXERCISES = [
    patterns.tilt_or_bow,
    patterns.band_means,
    patterns.robust_slope_error,
    patterns.qq_points,
    patterns.lag_correlation,
    patterns.name_the_pattern,
    influence.held_out_rmse,
    influence.leverage,
    influence.left_out_misses,
    influence.one_far_trip,
    influence.cooks_distance,
    patterns.what_is_at_stake,
]
