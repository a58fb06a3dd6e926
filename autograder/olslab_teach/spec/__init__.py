"""The kinds of exercise. The check, the hidden test and the project's tests derive from a spec."""

from olslab_teach.spec.choice import Choice
from olslab_teach.spec.exercise import Exercise
from olslab_teach.spec.forecast import Forecast
from olslab_teach.spec.function import Function, Mistake, Random, Trap
from olslab_teach.spec.numbers import Numbers, Step

__all__ = [
    "Choice",
    "Exercise",
    "Forecast",
    "Function",
    "Mistake",
    "Numbers",
    "Random",
    "Step",
    "Trap",
]
