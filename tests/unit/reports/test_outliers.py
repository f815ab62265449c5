"""Which rows the report names and leaves out."""

import numpy as np
import pytest
from pytest import approx

import coursekit as ck
from tests.support.report_data import GROWTH, NOISE, Y_WITH_TYPO, X, Y


def test_report_leaves_out_a_typo_and_is_not_trusted():
    result = ck.report(X, Y_WITH_TYPO)
    assert (result.strays, result.reasons, result.trusted) == ([6], ["outliers"], False)
    assert result.model.coefficients[::-1] == approx(
        np.polyfit(np.delete(X, 6), np.delete(Y, 6), 2)
    )


def test_report_with_keep_strays_fits_every_row():
    result = ck.report(X, Y_WITH_TYPO, degree=2, keep_strays=True)
    assert (result.strays, result.reasons) == ([], [])
    assert result.model.coefficients[::-1] == approx(np.polyfit(X, Y_WITH_TYPO, 2))


@pytest.mark.parametrize("y", [Y, GROWTH], ids=["quadratic", "growth"])
@pytest.mark.parametrize("rows", [[0], [23], [0, 1], [0, 23], [10, 11, 12, 13]])
def test_report_names_typos_at_the_ends_and_in_runs(y, rows):
    typed = y.copy()
    typed[rows] *= 10
    assert ck.report(X, typed).strays == rows


@pytest.mark.parametrize("row_count", [5, 6])
@pytest.mark.parametrize("row", range(5))
def test_report_names_a_typo_in_a_short_calibration(row_count, row):
    signal = np.array([7.1, 8.9, 11.2, 12.8, 15.1, 17.0])[:row_count]
    signal[row] *= 10
    assert ck.report(X[:row_count], signal).strays == [row]


@pytest.mark.parametrize("code", [0, -999])
def test_report_names_a_missing_value_code_that_has_no_log(code):
    result = ck.report(X, np.where(X == 15, code, GROWTH))
    assert result.strays == [14] and result.log_y


def test_report_names_every_replicate_of_a_wrong_standard():
    dose = np.repeat([0.0, 1, 2, 4, 5, 6, 8, 9, 10, 12], 6)
    true_dose = np.where(dose == 4, 5, dose)
    signal = 200 * true_dose + (0.4 + 1.5 * true_dose) * np.random.default_rng(0).normal(size=60)
    assert ck.report(dose, signal).strays == list(range(18, 24))


def test_report_keeps_a_far_row_whose_error_bar_explains_it():
    assert ck.report(X, Y_WITH_TYPO, sigma=np.where(X == 7, 400, 0.5)).reasons == []


def test_report_keeps_a_second_population_and_is_not_trusted():
    x = np.arange(100.0)
    rng = np.random.default_rng(0)
    result = ck.report(x, x + rng.normal(size=100) + 200 * (rng.permutation(100) < 28))
    assert (result.strays, result.reasons) == ([], ["mixture"])


def test_report_does_not_take_rounding_of_a_small_y_for_an_outlier():
    y = np.exp(X / 2 + 0.002 * NOISE)
    y[3] *= 1.2
    assert ck.report(X, y).strays == []
