"""What each figure function draws."""

import numpy as np
import pytest
from pytest import approx

import coursekit as ck
from coursekit import plots
from coursekit.plots.style import BLUE, INK
from tests.support.figures import (
    MODEL,
    X_TEST,
    Y_TEST,
    X,
    Y,
    get_axes,
    get_legend_labels,
    get_points,
    has_color_at,
)

DESIGN = np.column_stack([X, X + np.sin(3 * X)])


def compute_cost(a, b):
    return (a - 1) ** 2 + 3 * (b + a / 2) ** 2


def test_curves_evaluates_on_dense_sorted_grid_and_sets_limits_from_data():
    model, order = ck.fit_polynomial(X, Y, 17), np.random.default_rng(0).permutation(20)
    axes = get_axes(plots.curves(X[order], Y[order], {"overfit": model}, held_out=(X_TEST, Y_TEST)))
    grid, fitted = get_points(axes, "overfit")
    assert len(grid) > 500 and (np.diff(grid) > 0).all() and fitted == approx(model.predict(grid))
    assert get_points(axes, "training data") == approx(np.array([X, Y])[:, order])
    assert get_points(axes, "held-out data") == approx(np.array([X_TEST, Y_TEST]))
    assert np.ptp(axes.get_ylim()) < 1.3 * np.ptp([*Y, *Y_TEST]) < np.ptp(fitted)


def test_curves_side_by_side_draws_one_fit_per_panel():
    fits = {"up": lambda x: x, "down": lambda x: -x}
    up, down = plots.curves(X, Y, fits, side_by_side=True).figure.axes
    assert (up.get_title(), down.get_title()) == ("up", "down")
    grid, fitted = get_points(down, "down")
    assert fitted == approx(-grid) and get_points(up, "up")[1] == approx(grid)
    assert len(up.lines) == len(down.lines) == 2


def test_curves_widens_limits_for_band_to_at_most_twice_the_data_range():
    axes = get_axes(plots.curves(X, Y, MODEL, bands={"prediction band": MODEL.interval}))
    x, y = get_points(axes, "prediction band")
    assert np.isclose(y, MODEL.interval(x)).any(axis=0).all()
    assert axes.get_ylim()[0] < y.min() and y.max() < axes.get_ylim()[1]
    wide = get_axes(plots.curves(X, Y, bands={"wide": lambda x: (x - 1e9, x + 1e9)}))
    assert np.ptp(wide.get_ylim()) < 2.5 * np.ptp(Y)


def test_curves_spans_x_range_with_geometric_grid_on_log_axis():
    axes = get_axes(plots.curves([1, 10], [1, 2], np.sqrt, x_range=(0.01, 100), log="xy"))
    assert get_points(axes, "fit")[0] == approx(np.geomspace(0.01, 100, 600))
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")


def test_curves_parses_held_out_and_x_range_in_unit_of_x():
    x, held_out = ["25/03/2024", "28/03/2024"], (["02/04/2024"], [3])  # 02/04 alone is ambiguous
    axes = get_axes(
        plots.curves(x, [1, 2], held_out=held_out, x_range=("01/01/2024", "02/04/2024"))
    )
    assert get_points(axes, "held-out data")[0] == approx(2024 + 92 / 366, abs=1e-9)
    assert axes.get_xlim() == approx((2024, 2024 + 92 / 366), abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("x", "y", "degree"),
    [
        ([1, 1, 1], [1, 2, 3], 0),
        ([1, 2], [0, 0], 1),
        (1.7e9 + np.arange(30), 1e12 + np.arange(30.0) ** 2, 15),
        (np.append(np.linspace(0, 1, 59), 1e9), np.sin(np.arange(60)), 15),
    ],
)
def test_curves_and_sweep_show_degenerate_data(x, y, degree):
    picture = plots.curves(x, y, ck.fit_polynomial(x, y, degree))
    assert get_legend_labels(picture) == ["training data", "fit"]
    assert has_color_at(picture, INK, (x[-1], y[-1]))
    sweep = plots.sweep(ck.degree_sweep(x, y, degree))
    assert np.isfinite(get_points(get_axes(sweep), "validation error")).all() and sweep.png


def test_residuals_draws_stems_from_zero_on_shared_scale():
    small, large = plots.residuals(X, {"small": Y / 10, "large": Y}).figure.axes
    assert get_points(large, "residuals") == approx(np.array([X, Y]))
    assert get_points(large, "stems").T.reshape(-1, 4) == approx(np.column_stack([X, 0 * Y, X, Y]))
    assert small.get_ylim() == large.get_ylim()


def test_residuals_accepts_unnamed_array():
    assert get_points(get_axes(plots.residuals(X, Y)), "residuals")[1] == approx(Y)


def test_lines_pairs_each_value_with_its_x():
    axes = get_axes(plots.lines([1, 2, 7], {"training": [3, 1, 2], "other": [0, np.nan, 5]}))
    assert get_points(axes, "training").tolist() == [[1, 2, 7], [3, 1, 2]]
    assert axes.get_xlim()[0] < 1 and axes.get_ylim()[1] > 5


def test_lines_converts_dates_in_series_to_years():
    months = np.array(["2024-01", "2025-01"], "datetime64[M]")
    axes = get_axes(plots.lines([1, 2], {"date": months}))
    assert get_points(axes, "date")[1].tolist() == [2024, 2025]


def test_lines_widens_y_range_only_if_it_excludes_every_value():
    assert get_axes(plots.lines([10, 20], [90, 9], log="x", y_range=(0, 4))).get_ylim()[1] > 90
    assert get_axes(plots.lines([10, 20], [90, 3], y_range=(0, 4))).get_ylim() == (0, 4)


def test_lines_shows_single_point():
    assert has_color_at(plots.lines([5], {"one": [7]}), BLUE, (5, 7))


def test_sweep_draws_errors_error_bars_threshold_and_choice():
    sweep = ck.degree_sweep(*ck.auto_mpg(), 10)
    assert sweep.simplest_good_degree != sweep.best_degree
    axes, mse, error = get_axes(plots.sweep(sweep)), sweep.validation_mse, sweep.standard_error
    assert get_points(axes, "validation error") == approx(np.array([sweep.degrees, mse]))
    assert get_points(axes, "training error") == approx(np.array([sweep.degrees, sweep.train_mse]))
    degrees, ends = get_points(axes, "error bars").reshape(2, -1, 2)
    assert degrees == approx(np.column_stack([sweep.degrees, sweep.degrees]))
    assert ends == approx(np.column_stack([mse - error, mse + error]))
    threshold = (mse + error)[sweep.best_degree]
    assert get_points(axes, "lowest + one standard error")[1] == approx(threshold)
    chosen = sweep.simplest_good_degree
    assert get_points(axes, "simplest good degree").ravel() == approx([chosen, mse[chosen]])


def test_contours_omits_region_where_cost_is_nan():
    picture = plots.contours(lambda a, b: compute_cost(a, b) if a > 0 else np.nan, (-1, 3), (-1, 1))
    x, _ = get_points(get_axes(picture), "contours")
    assert 0 < x.min() < 1 < x.max()


def test_descent_path_draws_steps_over_level_sets_of_cost():
    steps = ck.descent_steps(DESIGN, Y, [3, -1], 0, 0.1, 30)
    picture = plots.descent_path(compute_cost, steps)
    axes = get_axes(picture)
    [contours] = axes.collections
    for level, path in zip(contours.levels, contours.get_paths(), strict=True):
        assert compute_cost(*path.vertices.T) == approx(level, abs=0.05)
    assert get_points(axes, "one dot for each step") == approx(steps.w.T)
    assert get_points(axes, "start").ravel() == approx([3, -1])
    assert get_points(axes, "end").ravel() == approx(steps.w[-1])
    assert axes.get_aspect() == 1 and "outside the axes" not in get_legend_labels(picture)


def test_descent_path_keeps_contours_visible_when_descent_diverges():
    steps = ck.descent_steps(DESIGN, Y, [3, -1], 0, 1.2 * ck.largest_stable_rate(DESIGN), 500)
    picture = plots.descent_path(compute_cost, steps)
    assert abs(steps.w[-1]).max() > 1e50 and np.ptp(get_axes(picture).get_xlim()) < 100
    assert get_points(get_axes(picture), "one dot for each step").shape[1] < 20
    assert "outside the axes" in get_legend_labels(picture)


def test_descent_path_keeps_limits_of_empty_axes():
    [axes] = plots.panels(1)
    axes.set(xlim=(-8, 44), ylim=(-12, 40))
    plots.descent_path(compute_cost, ck.descent_steps(DESIGN, Y, [3, -1], 0, 0.1, 5), ax=axes)
    assert axes.axis() == (-8, 44, -12, 40)


@pytest.mark.parametrize("split", [[[2], [0, 1]], [[False, False, True], [True, True, False]]])
def test_folds_marks_held_out_rows_given_as_indices_or_masks(split):
    axes = get_axes(plots.folds([10, 20, 30], {"split": split}))
    assert get_points(axes, "held-out data").T.tolist() == [[30, 1], [10, 2], [20, 2]]
    assert get_points(axes, "training data").T.tolist() == [[10, 1], [20, 1], [30, 2]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.curves(X, Y, [MODEL, MODEL]), "Give each curve a name"),
        (lambda: plots.curves(X, Y, held_out=X_TEST), "held_out must be a pair"),
        (lambda: plots.lines(X, [Y, 2 * Y]), "Give each series a name"),
        (lambda: plots.lines(X, {"short": Y[1:]}), "20 .* but short has 19"),
        (lambda: plots.lines(X, MODEL), r"predict\(x\)"),
        (lambda: plots.lines(X, Y, log=True), 'log must be "x", "y" or "xy", not True'),
        (lambda: plots.lines(X, {}), "nothing to draw"),
        (lambda: plots.residuals(X, MODEL), r"predict\(x\)"),
        (lambda: plots.residuals(X, {}), "nothing to draw"),
        (lambda: plots.sweep(MODEL), "not a Polynomial.*degree_sweep"),
        (lambda: plots.contours(lambda a, b: np.nan, (0, 1), (0, 1)), "not a finite number"),
        (lambda: plots.descent_path(np.hypot, ck.descent_steps(X, Y, 0, 0, 0.1, 3)), "two columns"),
        (lambda: plots.folds(X, {"split": [[0, 20]]}), "row indices from 0 to 19"),
        (lambda: plots.folds(X, {"split": [X[:10], X[10:]]}), "row indices from 0 to 19"),
        (lambda: plots.folds(X, {"split": []}), "row indices from 0 to 19"),
    ],
)
def test_figure_functions_reject_invalid_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
