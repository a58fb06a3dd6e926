"""What the labs draw is true to the numbers, whatever the learner does."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from labs.driving import NAMES, InPython
from pytest import approx
from scipy import stats

from olslab.labs.experiments.shared import SEVEN
from olslab.labs.frame.markup import markup
from olslab.labs.frame.scene import WIDTH, Button, Shape
from olslab.plots import RESIDUAL


def page(session):
    return json.dumps(markup(session.state, session.scene), ensure_ascii=False)


def filled(lab):
    marks = lab.session.scene.marks
    return [m.lines[0] for m in marks if isinstance(m, Shape) and m.fill and m.colour == RESIDUAL]


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=12)
@given(st.data())
def test_any_inputs_leave_a_sound_scene_and_reset_undoes_them(name, data):
    session = InPython(name).session
    at_first = page(session)
    for _ in range(8):
        part = data.draw(st.sampled_from([*session.scene.handles, *session.scene.controls]))
        if isinstance(part, Button):
            session.press(part.name)
        elif hasattr(part, "options"):
            session.choose(part.name, data.draw(st.integers(0, len(part.options) - 1)))
        else:
            session.drag(part.name, *data.draw(st.tuples(*[st.floats(-500, 1500)] * 2)))
            session.nudge(part.name, *data.draw(st.tuples(*[st.integers(-10, 10)] * 2)))
        assert "nan" not in page(session)
        assert "inf" not in page(session)
        for handle in session.scene.handles:
            assert 0 < handle.at[0] < WIDTH
            assert 0 < handle.at[1] < session.scene.height
    session.press("Reset")
    assert page(session) == at_first


def test_squares_are_square_with_areas_in_proportion_to_the_squared_residuals():
    lab = InPython("residual_squares")
    lab.press("Snap to least squares")
    widths, heights = np.ptp(filled(lab)[:7], axis=1).T
    squared = sm.OLS(SEVEN.y, sm.add_constant(SEVEN.x)).fit().resid ** 2
    assert widths == approx(heights)
    assert widths**2 / sum(widths**2) == approx(squared / squared.sum())


def test_each_ring_of_the_bowl_has_the_sse_of_its_label():
    lab = InPython("sse_bowl")
    (handle,) = lab.session.scene.handles
    labels = [float(text.text) for text in lab.session.scene.texts if text.colour == RESIDUAL]
    assert len(labels) == 7
    for ring, label in zip(filled(lab), labels, strict=True):
        intercepts, slopes = np.linalg.solve(handle.axes, (ring - handle.origin).T)
        misses = SEVEN.y - intercepts[:, None] - np.outer(slopes, SEVEN.x)
        assert (misses**2).sum(axis=1) == approx(label)


def test_two_standard_errors_cover_86_per_cent_with_five_deliveries():
    lab = InPython("missed_intervals")
    lab.choose("Interval", "± 2 SE")
    for _ in range(20):
        lab.press("Draw 1000")
    assert lab["Cover the truth"] == approx(86, abs=0.8)


@pytest.mark.parametrize(
    ("fault", "oddness"),
    [
        ("Curve", lambda x, r: stats.pearsonr((x - x.mean()) ** 2, r).statistic),
        ("Funnel", lambda x, r: stats.pearsonr(x, abs(r)).statistic),
        ("Heavy tails", lambda x, r: stats.kurtosis(r)),
        ("Two groups", lambda x, r: -stats.kurtosis(r)),
    ],
)
def test_with_200_deliveries_the_fault_alone_marks_the_real_plot(fault, oddness):
    lab = InPython("line_up")
    lab.choose("Fault", fault)
    lab.choose("Deliveries", "200")
    state = lab.session.state
    assert np.argmax([oddness(state.x, plot) for plot in state.plots]) == state.real
    assert state.plots.std(axis=1) == approx(state.plots[0].std())
    assert state.plots @ state.x == approx(0, abs=1e-8)
