"""What the ready-made sliders show at each position."""

import numpy as np
import pytest
from pytest import approx

import coursekit as ck
from tests.support.figures import X_TEST, Y_TEST, X, Y
from tests.support.frames import get_frame_index, parse_strokes

GRID = np.linspace(-3, 3, 600)


def record_points(slider, **position):
    """Return the x and y of each mark by name, and the caption."""
    marks, caption = slider.record_marks(get_frame_index(slider, **position))
    return {mark.name.lstrip("_"): np.array([mark.x, mark.y]) for mark in marks}, caption


@pytest.mark.parametrize(("validation", "best_degree"), [(None, 3), ((X_TEST, Y_TEST), 2)])
@pytest.mark.slow
def test_degree_explorer_shows_fit_residuals_and_errors_of_each_degree(validation, best_degree):
    order = np.random.default_rng(0).permutation(len(X))
    x, y = X[order], Y[order]
    slider = ck.degree_explorer(x, y, validation=validation, max_degree=19)
    sweep = ck.degree_sweep(X, Y, 19, validation=validation)
    assert slider.frame_count == 20
    assert slider.initial_frame.caption.startswith("Degree 1: training MSE 3.846")
    for degree in range(20):
        points, caption = record_points(slider, degree=degree)
        model = ck.fit_polynomial(X, Y, degree)
        assert points["fit"] == approx(np.array([GRID, model.predict(GRID)]), abs=1e-6)
        assert points["residuals"] == approx(np.array([x, y - model.predict(x)]), abs=1e-9)
        assert points["this degree"][0].mean() == approx(degree)
        train_mse, validation_mse = sweep.format_errors(degree)[:2]
        assert caption.startswith(f"Degree {degree}: training MSE {train_mse},")
        assert caption.endswith(f" {validation_mse}. Lowest at degree {best_degree}.")
    for name, errors in ("training", sweep.train_mse), ("validation", sweep.validation_mse):
        assert points[f"{name} error"][:, :16] == approx(np.array([range(16), errors[:16]]))
    y_labels = {mark.name: mark.axes.get_ylabel() for mark in slider.record_marks(0)[0]}
    assert y_labels["fit"] == "y" and y_labels["_residuals"] == "residual"
    assert y_labels["training error"].startswith("MSE")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("x", "y", "max_degree"),
    [
        ([1, 2], [3, 5], 1),
        ([4, 4, 4], [1, 2, 3], 0),
        ([1, 1, 2, 2, 3, 3], [5] * 6, 2),
        (1.7e9 + 60 * np.arange(30), np.arange(30) ** 2, 15),
        (np.arange("2024-01", "2024-09", dtype="datetime64[M]"), np.arange(8) % 3, 7),
        (np.geomspace(1, 1e9, 25), np.arange(25), 15),
    ],
)
def test_degree_explorer_keeps_residuals_in_view_for_degenerate_data(x, y, max_degree):
    slider = ck.degree_explorer(x, y)
    assert slider.controls[0].values == list(range(max_degree + 1))
    for degree in range(max_degree + 1):
        frame = slider.render_frame(degree)
        assert "nan" not in frame.caption and parse_strokes(frame.marks[0])
        [residuals] = [m for m in slider.record_marks(degree)[0] if m.name == "_residuals"]
        assert (abs(residuals.coordinates - 0.5) <= 0.5).all()


@pytest.mark.slow
def test_degree_explorer_shares_unit_and_limits_between_data_and_residuals():
    x, validation = ["09:00", "10:00", "11:00", "13:00"], (["08:00", "15:00"], [0, 9])
    slider = ck.degree_explorer(x, [1, 2, 4, 7], validation=validation)
    data_axes, _, residual_axes = slider.figure.axes
    assert data_axes.get_xlim() == residual_axes.get_xlim()
    assert "14:00" in [label.get_text() for label in residual_axes.get_xticklabels()]
    assert record_points(slider)[0]["fit"][0, [0, -1]] == approx([8, 15])


@pytest.mark.slow
def test_degree_explorer_copies_its_data():
    x, y = X.copy(), Y.copy()
    slider = ck.degree_explorer(x, y)
    expected = slider.render_frame(3)
    x *= 2
    y[:] = 0
    assert slider.render_frame(3) == expected


@pytest.mark.slow
def test_sample_explorer_fits_the_points_that_it_shows():
    slider = ck.sample_explorer()
    for noise, size, sample in (1, 20, 1), (3, 500, 1), (0.25, 30, 6):
        points, _ = record_points(slider, degree=5, noise=noise, points=size, sample=sample)
        x, y, x_test, y_test = ck.noisy_quadratic(sample - 1, size, noise=noise)
        assert points["training data"] == approx(np.array([x, y]))
        assert points["held-out data"] == approx(np.array([x_test, y_test]))
        model = ck.fit_polynomial(x, y, 5)
        assert points["fit"][1] == approx(model.predict(points["fit"][0]))
        assert points["validation error"][1, 5] == approx(ck.mse(y_test, model.predict(x_test)))


def test_curve_explorer_draws_single_curve():
    slider = ck.curve_explorer(X, Y, lambda a: ([lambda x: a * x], f"at {a}"), "slope", [1, 2.5])
    points, caption = record_points(slider, slope=2.5)
    assert points["fit"] == approx(np.array([GRID, 2.5 * GRID])) and caption == "at 2.5"


def test_curve_explorer_draws_several_curves_and_their_average():
    slider = ck.curve_explorer(X, Y, lambda a: ([np.sin, lambda x: a * x], ""), "slope", [1, 3])
    points, _ = record_points(slider, slope=3)
    assert points["one fit"][:, :600] == approx(np.array([GRID, np.sin(GRID)]))
    assert points["one fit"][:, 601:] == approx(np.array([GRID, 3 * GRID]))
    assert points["average fit"][1] == approx((np.sin(GRID) + 3 * GRID) / 2)


def test_curve_explorer_ignores_later_changes_to_notebook_variables():
    namespace = {"np": np, "scale": [2]}
    exec("def show(a):\n    return [np.sin], a * scale[0]", namespace)
    slider = ck.curve_explorer(X, Y, namespace["show"], "a", [1, 3])
    namespace["scale"][0] = 5
    assert slider.render_frame(1).caption == "6"


def test_curve_explorer_rejects_show_without_list_and_caption():
    with pytest.raises(ValueError, match="must return a list and a caption"):
        ck.curve_explorer(X, Y, lambda a: (np.sin, "text"), "a", [1])
