"""Specs for lesson 09."""

from olslab_teach.exercises.lesson_09_capstone import model, repair, table

EXERCISES = [
    table.memo_on_trial,
    table.rewritten_share,
    table.within_limits,
    table.table_faults,
    model.slope_gaps,
    model.model_faults,
    model.break_errors,
    model.date_the_change,
    repair.quote_minutes,
    repair.give_or_take,
]
