"""The changes that lessons 01 to 05 invite, and their claims that no stored output shows."""

import inspect
import itertools
import re

import numpy as np
import pytest

import coursekit as ck
from tests.support.frames import get_frame_index
from tests.support.lessons import build_slider, find_cell_source, run_cell, run_lesson

# Every test executes a whole lesson.
pytestmark = pytest.mark.slow


def get_control_values(slider, name):
    return next(control.values for control in slider.controls if control.name == name)


def get_caption(slider, **position):
    return slider.record_marks(get_frame_index(slider, **position))[1]


def parse_caption_decimals(slider, **position):
    """Return the numbers in the caption that have a decimal point."""
    caption = get_caption(slider, **position).replace(",", "")
    return [float(number) for number in re.findall(r"-?\d+\.\d+", caption)]


def find_marks(slider, name, **position):
    """Return the marks called `name`, in drawing order."""
    marks, _ = slider.record_marks(get_frame_index(slider, **position))
    return [mark for mark in marks if mark.name == name]


def run_descent_cell(descend, capsys):
    """Run lesson 03's descent cell with `descend`, check its parameters and return its output."""
    namespace = run_lesson("03") | {"descend": descend}
    capsys.readouterr()
    run_cell(find_cell_source("03", "if ck.check(descend)"), namespace)
    assert [*namespace["w"], namespace["b"]] == pytest.approx([6.83, 24.42, 49.33], abs=0.005)
    return capsys.readouterr().out


def test_line_slider_has_minimum_mse_25_and_constant_residual_curvature():
    slider = build_slider("01", "def draw_line(")
    mse = {}
    for w, b in itertools.product(*(get_control_values(slider, name) for name in "wb")):
        [mse[w, b]] = parse_caption_decimals(slider, w=w, b=b)
        [residuals] = find_marks(slider, "training data", w=w, b=b)
        assert np.diff(residuals.y, 2) == pytest.approx(4)
    assert min(mse, key=mse.get) == (9, -14)
    assert mse[9, -14] == 25
    # The hint's case: (8.5, -10) is a minimum along each control, but not the global minimum.
    assert mse[8.5, -10] < min(mse[8, -10], mse[9, -10], mse[8.5, -9], mse[8.5, -11])


@pytest.mark.parametrize(
    ("challenger", "expected_mse"),
    [("9 * distance - 13.6", 24.89), ("8.9 * distance - 13", 25.01), ("0 * distance", 3403.67)],
)
def test_challenger_cell_prints_mse_of_edited_line(challenger, expected_mse, capsys):
    source = find_cell_source("01", "challenger =").replace("9 * distance - 14", challenger)
    run_cell(source, dict(run_lesson("01")))
    assert re.findall(r"MSE (\S+)", capsys.readouterr().out) == ["24.89", str(expected_mse)]


def test_ashby_has_highest_mse_and_only_brill_has_curved_residuals():
    lesson = run_lesson("01")
    distance, residuals = lesson["town_km"], lesson["town_residuals"]
    assert max(residuals, key=lambda town: np.mean(residuals[town] ** 2)) == "Ashby"
    sweeps = {town: ck.degree_sweep(distance, residuals[town], 4) for town in residuals}
    degrees = {town: sweep.simplest_good_degree for town, sweep in sweeps.items()}
    assert degrees == {"Ashby": 0, "Brill": 2, "Colne": 0}
    assert sweeps["Brill"].model(2).coefficients[2] < 0


def test_w2_slider_residual_curvature_changes_sign_at_true_weight():
    slider = build_slider("02", "def draw_model(")
    assert parse_caption_decimals(slider, w2=0) == [9, -13.7, 24.89]
    assert parse_caption_decimals(slider, w2=0.5) == [2, 5, 0]
    for w2 in get_control_values(slider, "w2"):
        [residuals] = find_marks(slider, "training data", w2=w2)
        assert np.diff(residuals.y, 2) == pytest.approx(8 * (0.5 - w2), abs=1e-9)
        assert np.abs(residuals.y).max() < residuals.axes.get_ylim()[1]


def test_weights_depend_on_units_and_exact_fit_needs_both_features():
    distance, minutes = ck.delivery_orders()
    assert ck.fit_polynomial(distance / 10, minutes, 2).coefficients == pytest.approx([5, 20, 50])
    for feature in run_lesson("02")["X"].T:
        assert ck.mse(minutes, ck.fit_polynomial(feature, minutes, 1).predict(feature)) > 1


def test_gradient_cell_prints_finite_difference_derivatives(capsys):
    run_cell(find_cell_source("03", "if ck.check(gradient)"), dict(run_lesson("03")))
    derivatives = [float(text) for text in re.findall(r"-\d+\.\d+", capsys.readouterr().out)]
    assert derivatives == pytest.approx([-30.74, -31.11, -49.33], abs=0.005)


def test_descent_cell_calls_correct_descend(capsys):
    iteration_counts, solution = [], run_lesson("03")["descend"]

    def descend(X, y, w, b, learning_rate, iterations):
        iteration_counts.append(iterations)
        return solution(X, y, w, b, learning_rate, iterations)

    assert "This is YOUR descent." in run_descent_cell(descend, capsys)
    assert iteration_counts[-1] == 5000


def test_descent_cell_reports_fallback_for_incorrect_descend(capsys):
    def descend(X, y, w, b, learning_rate, iterations):
        return run_lesson("03")["one_step"](X, y, w, b, learning_rate)

    output = run_descent_cell(descend, capsys)
    assert "black box, standing in" in output and "YOUR" not in output


def test_descent_module_starts_with_exercise_functions():
    function_names = re.findall(r"(?m)^def (\w+)", inspect.getsource(ck.descent))
    assert function_names[:3] == ["cost", "gradient", "descend"]


def test_descent_slider_ends_lowest_at_rate_0_9_and_diverges_only_at_1_02():
    slider = build_slider("03", "def draw_descent(")
    [initial_cost] = parse_caption_decimals(slider, step=0)
    final_costs = {
        rate: parse_caption_decimals(slider, step=200, rate=rate)[0]
        for rate in get_control_values(slider, "rate")
    }
    assert final_costs[0.001] > initial_cost / 2
    assert min(final_costs, key=final_costs.get) == 0.9
    assert [rate for rate, cost in final_costs.items() if cost > initial_cost] == [1.02]


@pytest.mark.parametrize(
    ("rate", "oscillates", "converges"),
    [(0.1, False, True), (0.9, True, True), (1.0, True, True), (1.02, True, False)],
)
def test_descent_slider_path_oscillates_at_high_rates(rate, oscillates, converges):
    path = find_marks(build_slider("03", "def draw_descent("), "descent", step=10, rate=rate)[0]
    offsets = path.x + path.y - (6.83 + 24.42)  # along (1, 1), the direction of highest curvature
    ratios = offsets[1:] / offsets[:-1]
    assert np.all((ratios < 0) == oscillates)
    assert np.all((np.abs(ratios) < 1) == converges)


def test_descent_slider_predictions_converge_before_weights():
    slider, lesson = build_slider("03", "def draw_descent("), run_lesson("03")
    path, curve, costs = find_marks(slider, "descent", step=200, rate=0.1)
    predictions = np.interp(lesson["distance"], curve.x, curve.y)
    assert predictions == pytest.approx(lesson["minutes"], abs=2)
    assert path.x[-1] > 1.5 * lesson["w"][0]
    assert costs.y[-1] == pytest.approx(0.701, abs=0.001)
    [minimum] = [line for line in path.axes.lines if line.get_label() == "minimum"]
    assert minimum.get_xydata()[0] == pytest.approx(lesson["w"], abs=0.005)


def test_loss_curve_slider_favours_raw_features_only_at_lowest_rates():
    slider = build_slider("03", "def draw_loss_curves(")
    rates = get_control_values(slider, "rate")
    for rate in rates:
        assert ("raw diverges" in get_caption(slider, rate=rate)) == (rate >= 0.00034)
        assert ("scaled diverges" in get_caption(slider, rate=rate)) == (rate == 1.02)
    raw, scaled = np.transpose([parse_caption_decimals(slider, rate=rate) for rate in rates[:3]])
    assert np.all(raw < scaled)
    assert raw.min() > 1000 * parse_caption_decimals(slider, rate=0.9)[0]
    assert rates[raw.argmin()] == 0.0003
    scaled_costs = {rate: parse_caption_decimals(slider, rate=rate)[-1] for rate in rates[:-1]}
    assert min(scaled_costs, key=scaled_costs.get) == 0.9


def test_condition_number_cell_prints_contour_axis_ratio_and_its_square(capsys):
    lesson = run_lesson("03")
    angles = np.linspace(0, np.pi, 181)
    unit_circle = lesson["w"] + np.column_stack([np.cos(angles), np.sin(angles)])
    costs = np.array([lesson["compute_cost"](*weights, lesson["b"]) for weights in unit_circle])
    contour_radii = 1 / np.sqrt(costs)  # the cost is quadratic, and zero at the minimum
    axis_ratio = contour_radii.max() / contour_radii.min()
    run_cell(find_cell_source("03", "np.linalg.cond("), dict(lesson))
    printed = re.search(r"(?m)^scaled +(\S+) +(\S+)", capsys.readouterr().out).groups()
    assert printed == (f"{axis_ratio:.1f}", f"{axis_ratio**2:.1f}") == ("9.7", "93.9")


@pytest.mark.parametrize("lift", [-3, 2])
def test_refit_slider_moves_degree_2_little_and_degree_15_most_near_edges(lift):
    slider, amplifications = build_slider("04", "def draw_refits("), []
    for point in get_control_values(slider, "point"):
        shift, shift_2, shift_15 = parse_caption_decimals(slider, lift=lift, point=point)
        assert shift == abs(lift) and shift_2 < 0.4 * shift
        before = find_marks(slider, "before", lift=lift, point=point)[1]
        after = find_marks(slider, "after", lift=lift, point=point)[1]
        assert abs(after.x[np.nanargmax(abs(after.y - before.y))]) > 2.7
        amplifications.append(shift_15 / shift)
    # Point 4 is the initial position. Points 9 and 10 are the middle of the data.
    assert amplifications[4] > 6 and min(amplifications[9:11]) > 3


def test_degree_slider_residuals_lose_curvature_at_2_and_vanish_at_19():
    slider = build_slider("04", "ck.degree_explorer(")
    residuals = [find_marks(slider, "_residuals", degree=degree)[0] for degree in range(20)]
    curvatures = [ck.fit_polynomial(mark.x, mark.y, 2).coefficients[2] for mark in residuals[1:3]]
    assert curvatures == pytest.approx([0.61, 0], abs=0.005)
    assert [np.abs(mark.y).max() < 1e-6 for mark in residuals] == [False] * 19 + [True]


def test_sample_slider_overfitting_depends_on_point_count_but_not_noise():
    slider = build_slider("04", "ck.sample_explorer(")

    def compute_error_ratio(**position):
        errors = find_marks(slider, "validation error", **position)[0].y
        return errors[15] / errors[2]

    assert compute_error_ratio() == pytest.approx(4.6, abs=0.05)
    assert compute_error_ratio(noise=0.25) == pytest.approx(compute_error_ratio())
    assert compute_error_ratio(points=200) < 1.1


def test_sample_slider_fits_vary_more_at_degree_15_than_at_degree_2():
    slider = build_slider("04", "ck.sample_explorer(")

    def compute_fit_range(degree):
        samples = get_control_values(slider, "sample")
        fits = [find_marks(slider, "fit", degree=degree, sample=sample)[0].y for sample in samples]
        return np.ptp(fits, axis=0).max()

    assert compute_fit_range(15) > 10 * compute_fit_range(2)


@pytest.mark.parametrize(("rows", "expected_mse"), [("shuffled", 0.8025), ("in order", 2.5831)])
def test_fold_slider_holds_out_each_point_once_and_agrees_with_solution(rows, expected_mse):
    slider, lesson = build_slider("05", "def draw_fold("), run_lesson("05")
    positions = [{"fold": fold, "rows": rows, "degree": 2} for fold in range(1, 6)]
    held_out_x = [find_marks(slider, "held out", **position)[0].x for position in positions]
    fold_mses = [parse_caption_decimals(slider, **position) for position in positions]
    assert np.sort(np.concatenate(held_out_x)) == pytest.approx(lesson["x"])
    assert np.mean(fold_mses) == pytest.approx(expected_mse, abs=0.005)
    actual = lesson["cross_validate"](lesson["x"], lesson["y"], lesson["splits"][rows], 2)
    assert round(actual, 4) == expected_mse


def test_fold_slider_end_folds_have_highest_mse_without_shuffling():
    slider = build_slider("05", "def draw_fold(")
    first, *middle, last = (
        parse_caption_decimals(slider, fold=fold, rows="in order", degree=5)[0]
        for fold in range(1, 6)
    )
    assert min(first, last) > 5 * max(middle)


@pytest.mark.parametrize(
    ("sweep_name", "expected_degrees"),
    [("sweep", (3, 3)), ("delay_sweep", (3, 3)), ("town_sweep", (0, 1))],
)
def test_one_standard_error_and_paired_rules_choose_stated_degrees(sweep_name, expected_degrees):
    lesson = run_lesson("05")
    sweep = lesson[sweep_name]
    degree = lesson["simplest_good"](sweep.validation_mse, sweep.standard_error)
    assert (degree, sweep.simplest_good_degree) == expected_degrees


def test_selection_rules_have_documented_success_rates():
    """The columns are the lowest error, the one-standard-error rule and the paired rule."""
    lesson = run_lesson("05")
    quadratic_degrees, town_degrees = lesson["quadratic_degrees"], lesson["town_degrees"]
    assert np.round(100 * np.mean(quadratic_degrees == 2, axis=0)).tolist() == [66, 92, 90]
    assert np.round(100 * np.mean(town_degrees == 0, axis=0)).tolist() == [0, 36, 6]
    assert quadratic_degrees.min() == 2
    assert np.all(town_degrees[:, 2] >= town_degrees[:, 1])


def test_leave_one_out_standard_error_underestimates_sampling_variation():
    sweeps = run_lesson("05")["quadratic_sweeps"]
    errors = np.array([sweep.validation_mse[3] for sweep in sweeps])
    standard_errors = np.array([sweep.standard_error[3] for sweep in sweeps])
    assert (round(standard_errors.mean(), 2), round(errors.std(), 2)) == (0.38, 0.49)
    # With independent scores, the mean squared standard error would be at least the variance.
    assert np.mean(standard_errors**2) < 0.8 * errors.var()


@pytest.mark.parametrize(("degree", "underestimates"), [(0, False), (2, True), (4, True)])
def test_leave_one_out_standard_error_underestimates_near_best_degree(degree, underestimates):
    """At degree 0 the scores vary mainly with x, which is the same in every sample."""
    sweeps = run_lesson("05")["quadratic_sweeps"]
    sampling_std = np.std([sweep.validation_mse[degree] for sweep in sweeps])
    mean_standard_error = np.mean([sweep.standard_error[degree] for sweep in sweeps])
    assert (mean_standard_error < sampling_std) == underestimates
