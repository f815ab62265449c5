import math
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from coursekit import plots
from coursekit.plots.artists import evaluate_band, evaluate_curve
from coursekit.plots.style import BLUE
from tests.support.figures import MODEL, X, Y, has_color_at


def test_evaluate_curve_prefers_evaluate_to_predict():
    model = SimpleNamespace(evaluate=np.sin, predict=np.cos)
    assert evaluate_curve(model, X) == approx(np.sin(X))
    assert evaluate_curve(SimpleNamespace(predict=np.cos), X) == approx(np.cos(X))


def test_evaluate_curve_broadcasts_constant():
    assert evaluate_curve(lambda x: 3, X).tolist() == [3] * len(X)


@pytest.mark.filterwarnings("error")
def test_evaluate_band_extrapolates_without_warning():
    expected = MODEL.interval(2 * X, extrapolate=True)
    assert evaluate_band(MODEL.interval, 2 * X) == approx(np.array(expected))


@pytest.mark.parametrize(
    ("curve", "message"),
    [
        (Y, "mine must be a fitted model or a function .* use plots.lines"),
        (lambda x: math.sin(x), "whole array of x"),
        (lambda x: Y[:3], "one y for each x, but for 20 it returned 3"),
    ],
)
def test_evaluate_curve_rejects_invalid_curve(curve, message):
    with pytest.raises(ValueError, match=message):
        evaluate_curve(curve, X, "mine")


@pytest.mark.parametrize("band", [(Y, Y), np.sin])
def test_evaluate_band_rejects_invalid_band(band):
    with pytest.raises(ValueError, match="returns low, high"):
        evaluate_band(band, X)


def test_draw_line_marks_points_between_nans():
    picture = plots.lines([1, 2, 3, 4, 5], [1, np.nan, 3, np.nan, 5])
    assert has_color_at(picture, BLUE, (1, 1), (3, 3), (5, 5))
