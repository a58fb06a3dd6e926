"""Specs for lesson 07."""

from olslab_teach.exercises.lesson_07_leakage_and_drift import drift, leaks

EXERCISES = [
    leaks.leaking_column,
    leaks.skill_score,
    leaks.fold_errors,
    leaks.customer_average,
    leaks.select_and_predict,
    leaks.seen_before,
    leaks.new_courier_rmse,
    drift.backtest,
    drift.choose_split,
    drift.drift_alarm,
    drift.novelty,
    drift.name_the_fault,
]
