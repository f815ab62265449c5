"""`Report.inverse_predict`."""

import numpy as np
import pytest
from pytest import approx

import coursekit as ck
from tests.support.dependencies import import_optional
from tests.support.report_data import GROWTH, NOISE, X, Y

LINE = 3 + 2 * X + NOISE


@pytest.mark.slow
@pytest.mark.parametrize(("origin", "step"), [(0, 1), (2000, 1), (1.7e9, 3600)])
def test_inverse_predict_matches_fiellers_interval(origin, step):
    (slope, intercept), [sum_of_squares], *_ = np.polyfit(X - X.mean(), LINE, 1, full=True)
    scale = import_optional("scipy.stats").t.ppf(0.95, 22) ** 2 * sum_of_squares / 22
    distance = 20 - intercept
    quadratic = [
        slope**2 - scale / (24 * X.var()),
        -2 * slope * distance,
        distance**2 - scale * 25 / 24,
    ]
    expected = X.mean() + np.array([distance / slope, *np.sort(np.roots(quadratic))])
    actual = ck.report(origin + step * X, LINE, degree=1).inverse_predict(20, level=0.9)
    assert (np.array(actual) - origin) / step == approx(expected)


@pytest.mark.parametrize(("x", "y"), [(X, GROWTH), (GROWTH, -X), (X[12:], Y[12:])])
def test_inverse_predict_inverts_predict_and_interval(x, y):
    result, measured = ck.report(x, y), np.quantile(y, [0.3, 0.6])
    estimate, low, high = result.inverse_predict(measured)
    assert result.predict(estimate) == approx(measured)
    assert (low < estimate).all() and (estimate < high).all()
    for limit in low, high:
        distances = np.abs(result.interval(limit, extrapolate=True) - measured)
        assert distances.min(axis=0) == approx(0, abs=1e-8)


def test_inverse_predict_is_exact_at_the_ends_of_exact_data():
    estimate, low, high = ck.report(*ck.delivery_orders()).inverse_predict([11, 101])
    assert np.array([estimate, low, high]) == approx(np.array([[2, 12]] * 3))


def test_inverse_predict_returns_dates_for_dates():
    start, day = np.datetime64("2023-12-20"), np.timedelta64(1, "D")
    actual = ck.report(start + X.astype(int) * day, LINE).inverse_predict(40)
    assert (np.array(actual) - start) / day == approx(ck.report(X, LINE).inverse_predict(40))


def test_inverse_predict_is_unbounded_if_the_slope_is_not_significant():
    result = ck.report(X, NOISE, degree=1)
    assert result.inverse_predict(result.predict(12))[1:] == (-np.inf, np.inf)


@pytest.mark.parametrize(
    ("y", "measured", "message"),
    [
        (Y, 60, "No x from 1 to 24 gives y = 60"),
        (GROWTH, -1, "No x from 1 to 24 gives y = -1"),
        (Y, 48, r"Several x give y = 48: 5\.\d+, 14\.\d+"),
        (NOISE, 0, "flat"),
        (Y, "a", "y is 'a'"),
    ],
)
def test_inverse_predict_raises_unless_one_x_in_range_gives_y(y, measured, message):
    with pytest.raises(ValueError, match=message):
        ck.report(X, y).inverse_predict(measured)
