"""Tests of the variants that lessons 10 and 11 invite, and of claims that no output shows."""

import re
from unittest.mock import Mock

import numpy as np
import pytest

import coursekit as ck
from tests.support.dependencies import import_optional
from tests.support.lessons import find_cell_source, read_lesson, run_cell, run_lesson

pytestmark = pytest.mark.slow  # Running lesson 10 or 11 takes several seconds.


def get_caption_values(lesson_number, function_name, **controls):
    """Return the decimals in the caption that a slider's function returns for `controls`."""
    caption = run_lesson(lesson_number)[function_name](Mock(), **controls)
    return [float(text) for text in re.findall(r"\d+\.\d+", caption)]


def test_draw_bands_halves_confidence_band_with_four_times_the_points():
    point_counts = [10, 20, 40, 80, 160, 320, 640]
    widths = [get_caption_values("10", "draw_bands", points=count) for count in point_counts]
    confidence, prediction = np.transpose(widths)
    assert np.all(np.diff(confidence) < 0)
    half_width_at_80 = confidence[point_counts.index(80)] / 2
    assert point_counts[np.argmin(np.abs(confidence - half_width_at_80))] == 320
    assert prediction[3:] / 2 == pytest.approx(2, abs=0.3)


@pytest.mark.parametrize(("curve", "noise_variance"), [(True, 0), (False, 1)])
def test_compute_leverage_reproduces_interval_at_every_x(curve, noise_variance):
    lesson = run_lesson("10")
    leverage = lesson["compute_leverage"](lesson["grid"])
    actual = lesson["t"] * lesson["noise"] * np.sqrt(noise_variance + leverage)
    low, high = lesson["model"].interval(lesson["grid"], curve=curve)
    assert actual == pytest.approx((high - low) / 2, rel=0.005)


def test_compute_leverage_exceeds_one_outside_the_data():
    assert run_lesson("10")["compute_leverage"](4) > 1


def test_compute_leverage_is_highest_in_a_gap_between_two_clusters():
    namespace = dict(run_lesson("10"), x=np.append(np.linspace(-3, -2, 10), np.linspace(2, 3, 10)))
    run_cell(find_cell_source("10", "sensitivities = "), namespace)
    run_cell(find_cell_source("10", "def compute_leverage"), namespace)
    grid = namespace["grid"]
    assert grid[np.argmax(namespace["compute_leverage"](grid))] == pytest.approx(0)


def test_simulate_coverage_gives_95_percent_pointwise_and_80_percent_simultaneous():
    lesson = run_lesson("10")
    actual = lesson["simulate_coverage"](2, lesson["noise_kinds"]["normal"])
    assert actual == pytest.approx([0.95, 0.80, 0.95], abs=0.03)


def test_interval_is_exceeded_almost_only_from_above_with_skewed_noise():
    lesson = run_lesson("10")
    x, draw_noise = lesson["x"], lesson["noise_kinds"]["skewed"]
    truth, below_count, above_count = ck.true_quadratic(x), 0, 0
    for _ in range(200):
        low, high = ck.fit_polynomial(x, truth + draw_noise(), 2).interval(x)
        y_new = truth + draw_noise()
        below_count += np.sum(y_new < low)
        above_count += np.sum(y_new > high)
    assert above_count > 10 * below_count


def test_calibration_is_the_weighted_quadratic():
    lesson = run_lesson("10")
    calibration, litres = lesson["calibration"], lesson["litres"]
    assert calibration.trusted
    expected = np.polyval(np.polyfit(litres, lesson["volts"], 2, w=1 / lesson["sigma"]), litres)
    assert calibration.predict(litres) == pytest.approx(expected)


def test_inverse_predict_reads_the_prediction_band_backwards():
    calibration = run_lesson("10")["calibration"]
    estimate, low, high = calibration.inverse_predict(3)
    actual = (
        calibration.predict(estimate),
        calibration.interval(low)[1],
        calibration.interval(high)[0],
    )
    assert actual == pytest.approx((3, 3, 3), abs=1e-3)


def test_inverse_predict_cell_prints_wider_intervals_for_higher_readings(capsys):
    source, widths = find_cell_source("10", ".inverse_predict(3)"), []
    for reading in 1, 3, 4:
        run_cell(source.replace("(3)", f"({reading})"), dict(run_lesson("10")))
        _, low, high = map(float, re.findall(r"\d+\.\d", capsys.readouterr().out))
        widths.append(high - low)
    assert widths[0] < widths[1] < widths[2]


def test_calibration_confidence_band_is_about_one_litre_each_way_at_3_volts():
    calibration = run_lesson("10")["calibration"]
    estimate, low, high = calibration.inverse_predict(3)
    slope = calibration.model.to_numpy().deriv()(estimate)
    half_width = np.ptp(calibration.interval(estimate, curve=True)) / 2 / slope
    assert round(half_width) == 1
    assert (high - low) / 2 > 2 * half_width


def test_compute_studentised_residual_matches_statsmodels():
    lesson = run_lesson("11")
    speed, distance = lesson["speed"], lesson["typed"]
    fit = import_optional("statsmodels.api").OLS(distance, np.vander(speed, 3)).fit()
    actual = [lesson["compute_studentised_residual"](speed, distance, row) for row in range(24)]
    assert actual == pytest.approx(fit.get_influence().resid_studentized_external)


def test_report_is_trusted_once_the_typo_is_corrected():
    lesson = run_lesson("11")
    assert not ck.report(lesson["speed"], lesson["typed"]).trusted
    assert ck.report(lesson["speed"], lesson["measured"]).trusted


def test_report_keeps_the_outlier_with_keep_strays():
    lesson = run_lesson("11")
    default = ck.report(lesson["speed"], lesson["typed"])
    kept = ck.report(lesson["speed"], lesson["typed"], keep_strays=True)
    assert kept.strays == []
    assert kept.typical_miss > 10 * default.typical_miss


def test_weighted_least_squares_by_hand_matches_polyfit():
    lesson = run_lesson("11")
    expected = np.polyfit(lesson["km"], lesson["minutes"], 1, w=1 / lesson["sigma"])[::-1]
    assert lesson["by_hand"] == pytest.approx(expected)


def test_report_selects_the_line_for_replicates_with_a_shared_error():
    lesson = run_lesson("11")
    assert np.argmin([lesson["compute_grouped_error"](degree) for degree in range(9)]) == 1
    assert ck.report(lesson["oven"], lesson["crust"]).degree == 1


@pytest.mark.parametrize(
    ("x_name", "y_name", "expected"),
    [("hours", "amount", (False, True)), ("ohms", "celsius", (True, False))],
)
def test_report_selects_the_logs_that_lesson_11_takes_by_hand(x_name, y_name, expected):
    lesson = run_lesson("11")
    result = ck.report(lesson[x_name], lesson[y_name])
    assert (result.log_x, result.log_y) == expected


def test_fit_simplest_good_overfits_autocorrelated_noise():
    lesson = run_lesson("11")
    degrees = {
        name: len(lesson["fit_simplest_good"](lesson["day"], y).coefficients) - 1
        for name, y in lesson["readings"].items()
    }
    assert degrees["independent"] == 1 and degrees["autocorrelated"] > 3


@pytest.mark.parametrize(
    ("name", "expected"), [("autocorrelated", 0.77), ("with a lagged column", -0.07)]
)
def test_lagged_column_removes_residual_autocorrelation(name, expected):
    residuals = run_lesson("11")["residuals"][name]
    assert np.corrcoef(residuals[:-1], residuals[1:])[0, 1] == pytest.approx(expected, abs=0.005)


def test_draw_spline_has_lowest_mse_with_knot_at_16():
    errors = [get_caption_values("11", "draw_spline", knot=knot)[0] for knot in range(26)]
    assert np.argmin(errors) == 16


def test_evaluate_spline_interpolates_the_bump_without_oscillation():
    lesson = run_lesson("11")
    evaluate_spline, evaluate_bump = lesson["evaluate_spline"], lesson["evaluate_bump"]
    x, grid = np.linspace(-1, 1, 11), np.linspace(-1, 1, 201)
    assert len(lesson["bump_weights"]) == len(x)
    assert evaluate_spline(x) == pytest.approx(evaluate_bump(x))
    assert evaluate_spline(grid) == pytest.approx(evaluate_bump(grid), abs=0.03)


def test_mystery_of_the_judge_question_is_autocorrelation():
    seed = re.search(r"\d+", find_cell_source("11", "plot_case(ck.mystery("))[0]
    assert ck.mystery(int(seed)).reveal().startswith("autocorrelation:")


def test_table_of_signs_lists_exactly_the_causes_that_mystery_reveals():
    text = "\n".join(cell.source for cell in read_lesson("11").cells)
    rows = re.search(r"\| The sign \| The cause \|\n.*\n((?:\|.*\n)+)", text)[1]
    actual = {row.split("|")[2].strip() for row in rows.splitlines()}
    assert actual == {ck.mystery(seed).reveal().partition(":")[0] for seed in range(40)}


@pytest.mark.parametrize("seed", [0, 1, 3, 4, 8, 9, 12, 19_991_231])
def test_mystery_cells_plot_and_reveal_the_case_of_any_seed(seed, capsys):
    namespace = dict(run_lesson("11"))
    source = re.sub(r"seed = \d+", f"seed = {seed}", find_cell_source("11", "ck.mystery(seed)"))
    data_axes, _ = run_cell(source, namespace).figure.axes
    run_cell(find_cell_source("11", "case.reveal()"), namespace)
    case = ck.mystery(seed)
    assert capsys.readouterr().out.splitlines()[-1] == case.reveal()
    assert any(np.array_equal(line.get_ydata(), case.y) for line in data_axes.lines)
    assert ck.report(case.x, case.y).typical_miss < case.y.std()
