"""The figure of the report."""

import numpy as np
import pytest
from pytest import approx

import coursekit as ck
from tests.support.report_data import GROWTH, NOISE, Y_WITH_TYPO, X, Y


def get_line_data(axes, label):
    [line] = [line for line in axes.lines if line.get_label().startswith(label)]
    return line.get_xydata().T


def test_figure_shows_the_data_curve_band_and_residuals():
    result = ck.report(X, Y, labels=("cost in $", "<b>$"))
    top, bottom = result.figure.axes
    assert np.array_equal(get_line_data(top, "training"), [X, Y])
    x, y = get_line_data(top, "degree 2")
    assert y == approx(result.predict(x))
    [band] = top.collections
    x, y = band.get_paths()[0].vertices.T
    assert np.abs(y - result.interval(x)).min(axis=0) == approx(0, abs=1e-9)
    assert get_line_data(bottom, "_residuals") == approx(np.array([X, Y - result.predict(X)]))
    assert (bottom.get_xlabel(), top.get_ylabel()) == ("cost in $", "<b>$")


def test_figure_caption_has_the_equation_r_squared_rmse_and_range():
    result = ck.report(X, GROWTH, labels=("$ a $", "y"))
    caption = " ".join(result.figure.get_supxlabel().split())
    for expected in [
        result.equation(),
        f"R² {result.r_squared:.3f}",
        f"RMSE {result.typical_miss:.3g}",
        "$ a $ from 1 to 24",
    ]:
        assert expected in caption
    assert result.figure.axes[0].get_yscale() == "log"


def test_figure_marks_outliers_and_says_that_it_is_not_trusted():
    figure = ck.report(X, Y_WITH_TYPO).figure
    assert get_line_data(figure.axes[0], "outlier")[0] == [7]
    assert figure.get_supxlabel().startswith("NOT TRUSTED: outliers")


def test_figure_has_no_band_if_the_model_is_wrong():
    assert not ck.report(X, Y, degree=1).figure.axes[0].collections


def test_figure_spreads_doses_from_zero_on_a_shifted_log_axis():
    dose = np.append(0, 2.0 ** np.arange(11))
    result = ck.report(dose, 10 * np.log(dose + 1) + NOISE[:12])
    top, bottom = result.figure.axes
    assert (bottom.get_xscale(), bottom.get_xlabel()) == ("log", "x + 1")
    x, y = get_line_data(top, "degree")
    assert y == approx(result.predict(x - 1, extrapolate=True))


@pytest.mark.parametrize(("step", "tick"), [((30, "m"), "06:00"), ((365, "D"), "2012")])
def test_figure_has_date_ticks_for_dates(step, tick):
    figure = ck.report(
        np.datetime64("2001-03-01") + np.arange(24) * np.timedelta64(*step), Y
    ).figure
    figure.canvas.draw()
    assert tick in [label.get_text() for label in figure.axes[1].get_xticklabels()]
