"""The reason codes of the report."""

import re

import numpy as np
import pytest

import coursekit as ck
from tests.support.report_data import NOISE, X, Y, get_text

CLUSTERS = np.append(np.linspace(85, 115, 12), np.linspace(1190, 1280, 12))
THREE_LEVELS = np.repeat([-3.0, 0, 3], 8)
DOUBLING = 2.0 ** np.arange(8)


@pytest.mark.parametrize(
    ("x", "y", "options", "expected"),
    [
        (X, Y, {}, []),
        (X[:4], Y[:4], {}, ["too_few_rows"]),
        (X[:4], Y[:4], {"degree": 1}, []),
        (X > 12, X + NOISE, {}, ["too_few_rows"]),
        (THREE_LEVELS, THREE_LEVELS**2 + NOISE, {}, ["too_few_rows"]),
        (THREE_LEVELS, THREE_LEVELS**2 + NOISE, {"degree": 2}, []),
        (THREE_LEVELS, THREE_LEVELS**2 + NOISE, {"degree": 1}, ["lack_of_fit"]),
        (X, Y, {"degree": 1}, ["lack_of_fit"]),
        (X, X + 6 * NOISE > 12, {}, ["binary_y"]),
        (np.arange(50), np.isin(np.arange(50), [3, 20, 21, 44]), {}, ["binary_y"]),
        (CLUSTERS, CLUSTERS / 2 + NOISE, {}, ["x_gap"]),
        (np.append(X[:22], [120, 240]), 10 * np.sin(X / 4) + NOISE, {"degree": 5}, ["x_gap"]),
        (DOUBLING, 3 * DOUBLING + NOISE[:8], {"degree": 1}, []),
        (np.append(X[:11], 120), 5 + 2 * X[:12] + NOISE[:12], {"log_x": True}, ["x_gap"]),
        (X, 10 * (X > 12) + NOISE, {}, ["step"]),
        (X[:10], 20 * (X[:10] > 5) + NOISE[:10], {}, ["step"]),
        (X[:12], X[:12] + np.tile([6, -2, -7, 3], 3) + NOISE[:12] / 2, {}, ["autocorrelation"]),
    ],
)
def test_report_gives_the_expected_reasons(x, y, options, expected):
    assert ck.report(x, y, **options).reasons == expected


@pytest.mark.parametrize("row_count", [41, 200, 5000])
def test_report_does_not_trust_ten_waves(row_count):
    x = np.linspace(0, 20 * np.pi, row_count)
    result = ck.report(x, np.sin(x) + np.random.default_rng(0).normal(0, 0.2, row_count))
    assert result.reasons in (["autocorrelation"], ["lack_of_fit"])


@pytest.mark.parametrize("period", [4, 7, 12, 52])
def test_report_names_the_lag_of_a_cycle(period):
    rng, x = np.random.default_rng(0), np.arange(12 * period)
    cycle = 3 * rng.permutation(np.linspace(-1, 1, period))
    result = ck.report(x, 0.1 * x + cycle[x % period] + rng.normal(size=len(x)))
    assert result.reasons == ["autocorrelation"]
    assert int(re.search(r"at lag (\d+)", get_text(result))[1]) % period == 0


def test_report_advises_a_higher_degree_only_if_the_degree_is_fixed():
    x = np.linspace(0, 20 * np.pi, 200)
    assert "raise the degree" not in get_text(ck.report(x, np.sin(x)))
    assert "raise the degree" in get_text(ck.report(x, np.sin(x), degree=1))


def test_report_only_remarks_on_a_pattern_that_is_tiny_beside_the_range_of_y():
    time = np.linspace(0, 0.96, 25)
    result = ck.report(time, 4.9 * time - 5.3 * time**2 + 0.3 * time**3, degree=2)
    assert result.trusted and "Remark:" in get_text(result)
