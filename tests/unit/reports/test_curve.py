"""Predictions, intervals and equations stay inside the values that y can take."""

import numpy as np
import pytest
from pytest import approx

import coursekit as ck
from tests.support.report_data import GROWTH, NOISE, X, Y

pytestmark = pytest.mark.filterwarnings("ignore:This report is not trusted")

RAMP = np.maximum(0, 2 * (X - 6) + NOISE)
CASES = {
    "plain": (X, Y, {}),
    "both logs": (X, X**2 * np.exp(0.1 * NOISE), {}),
    "shifted logs": (X - 1, np.round(GROWTH - GROWTH[0]), {"log_x": True, "log_y": True}),
    "floor": (X, RAMP, {"degree": 1}),
    "ceiling": (X, 100 - RAMP, {"degree": 1}),
}


@pytest.mark.parametrize("case", CASES)
def test_equation_reproduces_predict(case):
    x, y, options = CASES[case]
    result, namespace = ck.report(x, y, **options), {"np": np, "x": x}
    exec(result.equation(), namespace)
    assert namespace["y"] == approx(result.predict(x), rel=1e-4, abs=1e-4)


@pytest.mark.parametrize(
    ("y", "bounds"),
    [(RAMP, (0, np.inf)), (-RAMP, (-np.inf, 0)), (100 - RAMP, (0, 100)), (1 - RAMP / 100, (0, 1))],
)
def test_predict_and_interval_are_clipped_to_the_bounds_of_y(y, bounds):
    result, grid = ck.report(X, y, degree=1), np.linspace(-5, 24, 50)
    unbounded = np.polyval(np.polyfit(X, y, 1), grid)
    assert result.predict(grid, extrapolate=True) == approx(np.clip(unbounded, *bounds))
    limits = np.array(result.interval(grid, extrapolate=True))
    assert bounds[0] <= limits.min() and limits.max() <= bounds[1]


def test_interval_of_a_percentage_stays_below_100():
    percentages = np.minimum(99.5, 75 + X + 2 * NOISE)
    assert ck.report(X, [f"{value}%" for value in percentages]).interval(X)[1].max() == 100


def test_interval_stops_at_100_if_that_maximum_repeats_at_separate_x():
    scores = [70, 81, 88, 93, 97, 100, 98, 99, 100, 97, 99, 100]
    assert ck.report(X[:12], scores).interval(X[:12])[1].max() == 100


def test_interval_width_is_smooth_on_irregular_x():
    rng = np.random.default_rng(0)
    x = np.sort(rng.uniform(-5, 5, 200))
    low, high = ck.report(x, 2 * x + np.exp(x / 3) * rng.normal(size=200)).interval(x)
    log_slopes = np.diff(np.log(high - low)) / np.diff(x)
    assert log_slopes == approx(1 / 3, rel=0.75)


def test_predict_extrapolates_past_a_bound_that_the_data_does_not_reach():
    result = ck.report(X, 40 - X + NOISE)
    low, high = result.interval(60, extrapolate=True)
    assert low < result.predict(60, extrapolate=True) < high < 0


@pytest.mark.parametrize(("offset", "sign"), [(0, 1), (100, -1)])
def test_predict_is_not_clipped_where_only_the_two_ends_equal_a_bound(offset, sign):
    x = np.arange(2000, 2021)
    result = ck.report(x, offset + sign * (x - 2010) ** 2)
    assert result.predict(2021, extrapolate=True) == approx(offset + sign * 121)
