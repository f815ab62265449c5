"""The logs, the variance function and the degree that the report selects."""

import numpy as np
import pytest
from pytest import approx

import coursekit as ck
from coursekit.reports.model_selection import _score_nested_fits
from tests.support.dependencies import import_optional
from tests.support.report_data import NOISE, X, Y, get_text
from tests.support.scenarios import draw_replicates


@pytest.mark.slow
def test_score_nested_fits_equals_the_t_density_of_explicit_refits():
    t, design = import_optional("scipy.stats").t, np.vander(X / 24, 4, increasing=True)
    losses = _score_nested_fits(design[None], Y[None], 3).losses[0]
    for degree, row in np.ndindex(losses.shape):
        others, new = np.delete(design[:, : degree + 1], row, axis=0), design[row, : degree + 1]
        coefficients, [sum_of_squares], *_ = np.linalg.lstsq(others, np.delete(Y, row))
        dof, leverage = 22 - degree, new @ np.linalg.solve(others.T @ others, new)
        scale = np.sqrt(sum_of_squares / dof * (1 + leverage))
        assert losses[degree, row] == approx(-t.logpdf(Y[row], dof, new @ coefficients, scale))


@pytest.mark.parametrize("degree", range(6))
def test_report_selects_the_degree_of_an_exact_polynomial(degree):
    x = np.arange(21.0)
    result = ck.report(x, np.polyval(np.ones(degree + 1), x))
    assert (result.degree, result.log_x, result.log_y, result.reasons) == (degree, False, False, [])


def test_report_fits_a_thermistor_in_both_directions():
    def compute_ohms(celsius):
        return 1e4 * np.exp(3950 * (1 / (celsius + 273.15) - 1 / 298.15))

    celsius, grid = np.arange(0, 101, 10), np.arange(0, 100, 0.5)
    result = ck.report(compute_ohms(celsius), celsius)
    assert result.log_x and result.predict(compute_ohms(grid)) == approx(grid, abs=0.05)
    inverse = ck.report(celsius, compute_ohms(celsius))
    assert inverse.predict(grid) == approx(compute_ohms(grid), rel=1e-3)


def test_report_follows_a_curve_that_levels_off():
    x = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 40, 80]
    y = [10, 18, 25, 31, 36, 40, 46, 50, 55, 57, 59, 60]
    result = ck.report(x, y)
    assert result.trusted and result.predict([*x, 30, 60]) == approx([*y, 58.4, 59.6], abs=1)


@pytest.mark.parametrize("noise", [0, 0.1])
def test_report_fits_a_decay_in_log_y(noise):
    result = ck.report(X, 1000 * np.exp(-X / 3 + noise * NOISE))
    assert (result.degree, result.log_x, result.log_y, result.reasons) == (1, False, True, [])
    assert result.predict(X) == approx(1000 * np.exp(-X / 3), rel=noise + 1e-9)


@pytest.mark.parametrize("row_count", [12, 20, 40])
def test_report_fits_exponential_counts_from_zero_in_a_shifted_log(row_count):
    result = ck.report(np.arange(row_count), np.geomspace(0.45, 2200, row_count).round())
    assert result.log_y and result.trusted and "log(y + 1)" in get_text(result)


def test_report_fits_a_skewed_power_law_as_a_line_in_both_logs():
    rng = np.random.default_rng(0)
    x = rng.lognormal(9, 1.2, 50)
    result = ck.report(x, 2 * x * rng.lognormal(0, 0.6, 50))
    assert (result.degree, result.log_x, result.log_y, result.reasons) == (1, True, True, [])


@pytest.mark.parametrize("row_count", [300, 5000])
def test_report_weights_rows_by_a_variance_that_changes(row_count):
    x = np.linspace(-5, 5, row_count)
    deviations = np.exp(x / 3)
    y = 2 * x + deviations * np.random.default_rng(0).normal(size=row_count)
    result = ck.report(x, y)
    low, high = result.interval(x)
    assert result.model.coefficients[::-1] == approx(
        np.polyfit(x, y, 1, w=1 / deviations), abs=0.02
    )
    assert (high - low) / 2 == approx(1.96 * deviations, rel=0.25)
    assert result.model.r_squared == result.r_squared
    assert result.r_squared == approx(1 - ck.mse(y, result.predict(x)) / y.var())
    assert ck.report(x, y, degree=1).model.coefficients[::-1] == approx(np.polyfit(x, y, 1))


def test_report_selects_the_degree_on_every_row_of_a_large_table():
    x = np.linspace(-1, 1, 40_000)
    assert ck.report(x, 0.05 * x + np.random.default_rng(0).normal(size=len(x))).degree == 1


def test_report_gives_replicates_with_a_shared_error_the_interval_of_their_means():
    x, y = draw_replicates(np.random.default_rng(0))
    on_means = ck.fit_polynomial(x[::4], y.reshape(-1, 4).mean(axis=1), 1)
    actual, expected = (
        np.diff(model.interval(x, curve=True), axis=0)
        for model in (ck.report(x, y, degree=1), on_means)
    )
    assert actual == approx(expected, rel=0.02)
