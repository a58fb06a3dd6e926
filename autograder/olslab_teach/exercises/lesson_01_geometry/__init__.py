"""Specs for lesson 01."""

from olslab_teach.exercises.lesson_01_geometry import bowl, columns, scores

EXERCISES = [
    scores.rule_in_new_units,
    scores.residuals,
    scores.sse,
    scores.average_miss,
    scores.scanner_rmse,
    bowl.spots_on_the_map,
    bowl.best_on_grid,
    columns.plane_predictions,
    columns.off_the_perpendicular,
    columns.column_angles,
    columns.fit_daily_wave,
    columns.what_is_guaranteed,
]
