"""Tests of the variants that lessons 06 to 08 invite, and of the results that their text quotes."""

import contextlib
import io
import re

import numpy as np
import pytest

import coursekit as ck
from tests.support.dependencies import import_optional
from tests.support.frames import get_frame_index
from tests.support.lessons import (
    build_slider,
    find_cell_source,
    get_code_cells,
    run_cell,
    run_lesson,
)

DEFAULT_SETTINGS = "n_train, noise = 20, 1.0"


def get_marks(slider, **position):
    """Return the marks drawn at `position`, by name."""
    marks, _ = slider.record_marks(get_frame_index(slider, **position))
    return {mark.name: mark for mark in marks}


def get_caption_value(slider, **position):
    """Return the last number in the caption at `position`."""
    _, caption = slider.record_marks(get_frame_index(slider, **position))
    return float(re.findall(r"-?\d+(?:\.\d+)?", caption.replace(",", ""))[-1])


def make_settings_source(n_train, noise):
    """Return the first cell of lesson 06 with `n_train` and `noise` replaced."""
    source = find_cell_source("06", DEFAULT_SETTINGS)
    return source.replace(DEFAULT_SETTINGS, f"n_train, noise = {n_train}, {noise}")


def run_lesson_06(n_train, noise):
    """Run lesson 06 with other settings, and return its namespace and its figures."""
    namespace = {}
    run_cell(make_settings_source(n_train, noise), namespace)
    with contextlib.redirect_stdout(io.StringIO()):
        results = [run_cell(cell.source, namespace) for cell in get_code_cells("06")[1:]]
    return namespace, [result.figure for result in results if hasattr(result, "figure")]


def assert_components_sum_to_test_error(namespace):
    bias_squared, variance, measured = namespace["components"].T
    assert measured == pytest.approx(bias_squared + variance + namespace["noise"] ** 2, rel=0.03)


def assert_learning_curves_within_limits(namespace, figures):
    panels = [axes for figure in figures for axes in figure.axes if "MSE" in axes.get_ylabel()]
    assert len(panels) == 3
    for axes in panels:
        y_min, y_max = axes.get_ylim()
        errors = np.concatenate([line.get_ydata() for line in axes.lines])
        assert len(errors) >= 2 * len(namespace["sizes"])
        assert y_min <= errors.min() and y_max / 10 < errors.max() < y_max


@pytest.mark.slow
def test_decompose_error_quadruples_variance_and_keeps_bias_when_noise_doubles():
    namespace, figures = run_lesson_06(n_train=20, noise=2)
    assert_components_sum_to_test_error(namespace)
    assert_learning_curves_within_limits(namespace, figures)
    default, actual = run_lesson("06")["components"], namespace["components"]
    assert actual[:, 0] == pytest.approx(default[:, 0], abs=0.02)
    assert actual[:, 1] == pytest.approx(4 * default[:, 1])


@pytest.mark.slow
def test_decompose_error_lowers_variance_most_at_high_degrees_with_more_points():
    namespace, figures = run_lesson_06(n_train=50, noise=1.0)
    assert_components_sum_to_test_error(namespace)
    assert_learning_curves_within_limits(namespace, figures)
    default, actual = run_lesson("06")["components"], namespace["components"]
    assert actual[:, 0] == pytest.approx(default[:, 0], rel=0.03, abs=0.01)
    reduction = default[:, 1] - actual[:, 1]
    assert reduction[0] > 0 and (np.diff(reduction) > 0).all()


@pytest.mark.slow
def test_lesson_06_runs_with_minimum_n_train_and_large_noise():
    namespace, figures = run_lesson_06(n_train=15, noise=10)
    assert_components_sum_to_test_error(namespace)
    assert_learning_curves_within_limits(namespace, figures)


def test_variance_slider_draws_fits_and_points_of_one_sample_after_settings_change():
    namespace, sliders = {}, {}
    for n_train, noise in (20, 1), (50, 2):
        run_cell(make_settings_source(n_train, noise), namespace)
        run_cell(find_cell_source("06", "def fit_samples"), namespace)
        sliders[n_train, noise] = run_cell(find_cell_source("06", "curve_explorer"), namespace)

    for (n_train, noise), slider in sliders.items():
        x, y, _, _ = ck.noisy_quadratic(0, n_train, noise=noise)
        [points] = [line for line in slider.figure.axes[0].lines if "training" in line.get_label()]
        assert points.get_ydata() == pytest.approx(y)
        fits = get_marks(slider, degree=7)["one fit"]
        first_fit = slice(np.argmax(np.isnan(fits.x)))  # NaN separates consecutive curves.
        expected = ck.fit_polynomial(x, y, 7).predict(fits.x[first_fit])
        assert fits.y[first_fit] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("point_function", "point_count", "expected"),
    [
        ("make_even_points", 11, pytest.approx(1.916, abs=5e-4)),
        ("make_even_points", 21, pytest.approx(59.82, abs=5e-3)),
        ("make_chebyshev_points", 11, pytest.approx(0.109, abs=5e-4)),
        ("make_chebyshev_points", 21, pytest.approx(0.015, abs=5e-4)),
    ],
)
def test_compute_max_error_matches_documented_values(point_function, point_count, expected):
    lesson = run_lesson("07")
    assert lesson["compute_max_error"](lesson[point_function](point_count)) == expected


def test_runge_slider_reaches_target_only_with_15_or_more_chebyshev_points():
    slider = build_slider("07", "def draw_interpolation")
    actual = [
        (count, spacing)
        for count in range(3, 22, 2)
        for spacing in ("even", "Chebyshev")
        if get_caption_value(slider, points=count, spacing=spacing) < 0.05
    ]
    assert actual == [(count, "Chebyshev") for count in (15, 17, 19, 21)]


def test_forecast_slider_is_first_within_2_ppm_in_1994_at_degree_8():
    slider = build_slider("07", "def draw_forecast")
    errors = {
        year: get_caption_value(slider, last_year=year, degree=8) for year in range(1980, 2001)
    }
    assert min(year for year, error in errors.items() if abs(error) < 2) == 1994
    assert [errors[year] for year in (1993, 1994, 1995)] == [-200.6, -1.6, 51.6]


def test_forecast_slider_has_small_stable_positive_error_at_degree_2():
    slider = build_slider("07", "def draw_forecast")
    errors = [get_caption_value(slider, last_year=year, degree=2) for year in range(1980, 2001)]
    assert min(errors) > 0 and max(errors) < 11 and max(abs(np.diff(errors))) < 1.5


def test_compute_naive_mse_rises_with_degree_on_raw_years():
    compute_naive_mse = run_lesson("07")["compute_naive_mse"]
    actual = [compute_naive_mse(*ck.mauna_loa_co2(), degree) for degree in (2, 6)]
    assert actual == pytest.approx([0.4753, 0.5061], abs=5e-5)


@pytest.mark.slow
@pytest.mark.parametrize("alpha", [0.1, 1, 10])
def test_solve_ridge_matches_scikit_learn(alpha):
    lesson = run_lesson("08")
    w, b = lesson["solve_ridge"](lesson["X"], lesson["y"], alpha)
    expected = import_optional("sklearn.linear_model").Ridge(alpha).fit(lesson["X"], lesson["y"])
    assert w == pytest.approx(expected.coef_, rel=1e-8)
    assert b == pytest.approx(expected.intercept_, rel=1e-8)


def test_fit_ridge_matches_documented_test_errors():
    fit_ridge, (x, y, x_test, y_test) = run_lesson("08")["fit_ridge"], ck.noisy_quadratic()
    actual = [ck.mse(y_test, fit_ridge(x, y, alpha)(x_test)) for alpha in (0.1, 1, 10)]
    assert actual == pytest.approx([1.183, 1.075, 1.405], abs=5e-4)


def test_fit_minimum_norm_matches_documented_test_errors():
    test_errors = run_lesson("08")["test_errors"]
    assert np.argmax(test_errors) == 19
    actual = [test_errors[degree] for degree in (25, 40, 100)]
    assert actual == pytest.approx([1.956, 1.805, 1.799], abs=5e-4)


def test_ridge_slider_draws_the_mean_at_the_largest_alpha():
    actual = get_marks(build_slider("08", "curve_explorer"), alpha=10_000)["fit"].y
    assert actual == pytest.approx(ck.noisy_quadratic()[1].mean(), abs=0.15)


def test_compute_loo_error_keeps_falling_past_the_colleagues_largest_alpha():
    lesson = run_lesson("08")
    x, y, alpha = lesson["x_noisy"], lesson["y_noisy"], max(lesson["small_alphas"])
    assert lesson["compute_loo_error"](x, y, 10 * alpha) < lesson["compute_loo_error"](x, y, alpha)
