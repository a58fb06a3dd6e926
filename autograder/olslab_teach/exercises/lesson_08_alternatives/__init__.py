"""Specs for lesson 08."""

from olslab_teach.exercises.lesson_08_alternatives import linear, rivals

EXERCISES = [
    linear.hinge_features,
    linear.wet_kilometres,
    linear.fit_wls,
    linear.shrink_by_hand,
    linear.fit_ridge,
    linear.ridge_rmse,
    linear.lasso_survivors,
    rivals.rescue_the_slope,
    rivals.knn_predict,
    rivals.boost_stumps,
    rivals.run_the_race,
    rivals.choose_model,
]
