"""The text of the report."""

import re

import numpy as np
import pytest
from pytest import approx

import coursekit as ck
from coursekit.reports.formatting import MESSAGES
from tests.support.report_data import GROWTH, NOISE, Y_WITH_TYPO, X, Y, get_text


def test_report_text_states_the_equation_rmse_r_squared_and_range():
    result = ck.report(X, Y, labels=("dose", "yield"))
    for expected in [
        "Fitted to 24 rows: a quadratic",
        result.equation(),
        f"RMSE: {result.typical_miss:.3g}",
        f"R²: {result.r_squared:.3f}",
        "dose from 1 to 24",
    ]:
        assert expected in get_text(result)


def test_report_text_gives_a_factor_and_the_scale_of_r_squared_for_log_y():
    result = ck.report(X, GROWTH)
    factor = float(re.search(r"a factor of ([\d.]+)", get_text(result))[1])
    assert factor == approx(np.median(result.interval(X)[1] / result.predict(X)), abs=0.005)
    assert "(of log(y))" in get_text(result)


def test_report_text_opens_with_the_outliers_and_still_gives_the_figures():
    text = get_text(ck.report(X, Y_WITH_TYPO))
    assert text.startswith("CHECK THESE ROWS")
    for expected in [f"x = 7, y = {Y_WITH_TYPO[6]:g}", "keep_strays=True", "23 rows", "RMSE: "]:
        assert expected in text


def test_report_text_opens_with_a_refusal_only_if_untrusted():
    refusal = "DO NOT TRUST"
    assert refusal not in get_text(ck.report(X, Y))
    text = get_text(ck.report(np.append(X[:-1], 240), X + NOISE))
    assert text.startswith(refusal) and "between 23 and 240" in text


def test_report_text_says_when_selection_widened_the_interval():
    # A slope near the limit of significance makes the selected degree depend on single rows.
    samples = (0.25 * X[:10] + np.random.default_rng(seed).normal(size=10) for seed in range(20))
    y = next(y for y in samples if "widened" in get_text(ck.report(X[:10], y)))
    selected = ck.report(X[:10], y)
    fixed = ck.report(X[:10], y, degree=selected.degree)
    ratio = np.ptp(selected.interval(5)) / np.ptp(fixed.interval(5))
    assert f"widened by {ratio - 1:.0%}" in get_text(selected)
    assert "widened" not in get_text(fixed)


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (np.datetime64("2024-03-01T10:00") + np.arange(24) * np.timedelta64(5, "s"), "*seconds"),
        (np.arange("2001", "2025", dtype="datetime64[Y]"), "from 2001-01-01 to 2024-01-01"),
        ([f"{hour}:30" for hour in range(24)], "from 00:30 to 23:30"),
        ([f"{value:g}%" for value in X], "from 1% to 24%"),
    ],
)
def test_report_text_writes_x_in_its_unit(x, expected):
    assert expected in get_text(ck.report(x, Y))


def test_report_text_keeps_braces_in_labels():
    assert "{0} between 23 and 240" in get_text(
        ck.report(np.append(X[:-1], 240), X + NOISE, labels=("{0}", "{y}"))
    )


def test_messages_never_advise_the_logs_that_selection_has_tried():
    assert not re.search(r"\blogs?\b", " ".join(advice for _, advice in MESSAGES.values()))
