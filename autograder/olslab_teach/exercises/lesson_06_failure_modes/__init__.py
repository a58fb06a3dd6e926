"""Specs for lesson 06."""

from olslab_teach.exercises.lesson_06_failure_modes import collinearity, columns, outliers

EXERCISES = [
    outliers.odd_points,
    outliers.keep_or_drop,
    outliers.with_and_without,
    outliers.worst_pair,
    collinearity.price_of_twins,
    collinearity.vif,
    collinearity.refit_slopes,
    columns.dummy_columns,
    columns.new_baseline,
    columns.r_squared_lost,
    columns.within_slope,
    columns.five_depots,
]
