"""Kinds of data that people bring. Each trial draws one sample and scores the report on it."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

import coursekit as ck


class Scenario(NamedTuple):
    """A trial, and the range that its mean score must be in."""

    data: str
    outcome: str
    trial: Callable[[np.random.Generator], float]
    minimum: float = 0.0
    maximum: float = 1.0


def compute_mean_score(trial, sample_count, first_seed=0):
    """Return the mean score over seeded samples."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "This report is not trusted")
        seeds = range(first_seed, first_seed + sample_count)
        return np.mean([trial(np.random.default_rng(seed)) for seed in seeds])


def evaluate_quadratic(x):
    return 0.5 * x**2 - x - 20


def draw_y(rng, x, truth=evaluate_quadratic, deviation=1):
    return truth(x) + deviation * rng.normal(size=len(x))


def compute_coverage(result, x, y):
    low, high = result.interval(x, extrapolate=True)
    return np.mean((low <= y) & (y <= high))


def draw_replicates(rng):
    """Draw a line measured 4 times at each of 12 x, where each group shares an error."""
    x = np.repeat(np.arange(-6.0, 6), 4)
    return x, 2 * x + np.repeat(rng.normal(size=12), 4) + rng.normal(0, 0.2, 48)


def draw_rainfall(rng):
    day = np.arange(120)
    return day, np.round(rng.gamma(0.7, 8, 120) * (rng.uniform(size=120) < 0.4), 1)


def draw_counts(rng):
    x = np.linspace(0, 10, 40)
    return x, rng.poisson(0.1 + 0.08 * x**2)


def draw_saturating_percentages(rng):
    x = np.linspace(0, 10, 40)
    return x, np.minimum(100, draw_y(rng, x, lambda x: 104 - 70 * np.exp(-x / 2), 3))


def is_trend_called_flat(rng):
    years = np.arange(1920, 2020)
    while True:
        y = draw_y(rng, years, lambda x: 0.011 * (x - 1970))
        line = ck.fit_polynomial(years, y, 1)
        if line.coefficients[1] > 3.175 * line.standard_errors[1]:  # p < 0.002
            return ck.report(years, y).degree == 0


def is_true_degree_selected(rng, degree):
    x = rng.uniform(-3, 3, 40)
    y = draw_y(rng, x, evaluate_quadratic if degree == 2 else lambda x: 2 * x)
    return ck.report(x, y).degree == degree


def is_rmse_accurate_on_lognormal_x(rng):
    x = rng.lognormal(0, 1.5, 60)
    return abs(ck.report(x, draw_y(rng, x, lambda x: 3 * np.log(x))).typical_miss - 1) < 0.3


def is_saturation_followed(rng):
    x = np.array([0, 1, 2, 3, 4, 6, 8, 10, 15, 20, 40, 80])
    expected = 60 * x / (x + 4)
    result = ck.report(x, expected + rng.normal(size=len(x)))
    return result.log_x and np.abs(result.predict(x, extrapolate=True) - expected).max() < 4


def are_typos_named(rng, row_count=24, typo_count=1, factor=10):
    x = rng.permutation(np.linspace(-3, 3, row_count))
    rows = sorted(rng.choice(row_count, typo_count, replace=False))
    y = draw_y(rng, x)
    y[rows] *= factor
    result, inner_x = ck.report(x, y), np.linspace(-1.8, 1.8, 9)
    error = ck.mse(evaluate_quadratic(inner_x), result.predict(inner_x, extrapolate=True))
    return result.strays == rows and "outliers" in result.reasons and error < 1


def is_first_row_typo_named(rng):
    x = np.arange(10, 126, 5)
    y = 0.007 * x**2 * rng.normal(1, 0.03, len(x))
    y[0] *= 10
    return ck.report(x, y).strays == [0]


def is_mistyped_last_x_a_gap(rng):
    x = np.arange(10, 126, 5)
    y = draw_y(rng, x, lambda x: 0.007 * x**2)
    x[-1] = 1250
    return "x_gap" in ck.report(x, y).reasons


def has_false_alarm(rng, row_count=24):
    x = rng.uniform(-3, 3, row_count)
    return not ck.report(x, draw_y(rng, x)).trusted


def has_outlier_at_steep_end(rng):
    x = np.linspace(0, 1, 25)
    return bool(ck.report(x, draw_y(rng, x, lambda x: 1 / (1.05 - x) - 3, 0.05)).strays)


def is_rmse_understated(rng):
    x, new_x = np.linspace(-3, 3, 8), np.linspace(-3, 3, 50)
    result = ck.report(x, draw_y(rng, x))
    bias = ck.mse(evaluate_quadratic(new_x), result.predict(new_x, extrapolate=True))
    return result.typical_miss < np.sqrt(1 + bias) / 2


def measure_coverage(rng, row_count):
    x, new_x = np.linspace(-3, 3, row_count), rng.uniform(-3, 3, 200)
    return compute_coverage(ck.report(x, draw_y(rng, x)), new_x, draw_y(rng, new_x))


def measure_local_coverage(rng, get_deviation, region):
    x, new_x = np.linspace(0, 10, 80), np.linspace(*region, 200)
    y, new_y = (draw_y(rng, v, lambda v: 2 * v - 8, get_deviation(v)) for v in (x, new_x))
    return compute_coverage(ck.report(x, y), new_x, new_y)


def measure_replicate_coverage(rng):
    return compute_coverage(ck.report(*draw_replicates(rng)), *draw_replicates(rng))


def is_replicate_degree_high(rng):
    return ck.report(*draw_replicates(rng)).degree >= 5


def is_drift_detected(rng, row_count=100):
    x, noise = np.arange(row_count) - row_count / 2, rng.normal(size=row_count)
    for row in range(1, row_count):
        noise[row] += 0.9 * noise[row - 1]
    return "autocorrelation" in ck.report(x, 0.3 * x + noise).reasons


def is_series_trusted(rng, row_count, truth):
    x = np.arange(row_count)
    return ck.report(x, draw_y(rng, x, truth)).trusted


def is_random_walk_trusted(rng):
    return ck.report(np.arange(25), np.cumsum(rng.normal(size=25))).trusted


def is_within_bounds(rng, draw_sample, upper_bound=np.inf):
    x, y = draw_sample(rng)
    result, grid = ck.report(x, y), np.linspace(x.min(), x.max(), 200)
    values = np.array([result.predict(grid, True), *result.interval(grid, extrapolate=True)])
    return values.min() >= 0 and values.max() <= upper_bound


def build_series_trial(row_count, truth):
    return partial(is_series_trusted, row_count=row_count, truth=truth)


NAMED, COVERED = "rows named, curve unharmed", "inside the 95% interval"
QUARTERS = np.array([-3, 1, 4, -2])
SCENARIOS = {
    "line": Scenario(
        "A line, 40 rows", "degree 1", partial(is_true_degree_selected, degree=1), 0.9
    ),
    "quadratic": Scenario(
        "A quadratic, 40 rows", "degree 2", partial(is_true_degree_selected, degree=2), 0.9
    ),
    "slow_trend": Scenario(
        "100 years of a trend with p < 0.002", "called flat", is_trend_called_flat, 0, 0.03
    ),
    "lognormal_x": Scenario(
        "Lognormal x, y = 3 log x",
        "RMSE within 30% of the noise",
        is_rmse_accurate_on_lognormal_x,
        0.93,
    ),
    "saturation": Scenario(
        "A curve that levels off, from a dose of 0",
        "in log x, within 4",
        is_saturation_followed,
        0.9,
    ),
    "typo": Scenario("A tenfold typo in 24 rows", NAMED, are_typos_named, 0.93),
    "small_typo": Scenario(
        "A y a tenth of its size in 24 rows", NAMED, partial(are_typos_named, factor=0.1), 0.93
    ),
    **{
        f"typos_{typos}_of_{rows}": Scenario(
            f"Tenfold typos in {typos} of {rows:,} rows",
            NAMED,
            partial(are_typos_named, row_count=rows, typo_count=typos),
            0.9,
        )
        for typos, rows in [(2, 12), (6, 100), (20, 100), (10, 1000)]
    },
    "first_row_typo": Scenario(
        "The first y ten times too large", "row named", is_first_row_typo_named, 0.93
    ),
    "last_x_typo": Scenario(
        "The last x ten times too large", "gap named", is_mistyped_last_x_a_gap, 0.93
    ),
    **{
        f"clean_{rows}": Scenario(
            f"A quadratic, {rows} rows, no fault",
            "not trusted",
            partial(has_false_alarm, row_count=rows),
            0,
            maximum,
        )
        for rows, maximum in [(10, 0.1), (24, 0.05), (200, 0.05)]
    },
    "steep_end": Scenario(
        "A curve with a steep end", "a row left out", has_outlier_at_steep_end, 0, 0.05
    ),
    "eight_rows": Scenario("8 rows", "RMSE under half the true one", is_rmse_understated, 0, 0.15),
    "coverage_10": Scenario("10 rows", COVERED, partial(measure_coverage, row_count=10), 0.9, 0.98),
    "coverage_60": Scenario(
        "60 rows", COVERED, partial(measure_coverage, row_count=60), 0.93, 0.97
    ),
    "fan": Scenario(
        "Variance that grows",
        f"{COVERED}, at the wide end",
        partial(measure_local_coverage, get_deviation=lambda x: 0.2 + 0.4 * x, region=(8.5, 10)),
        0.9,
    ),
    "variance_peak": Scenario(
        "Variance that peaks in the middle",
        f"{COVERED}, at the peak",
        partial(
            measure_local_coverage,
            get_deviation=lambda x: 0.5 + 3 * np.exp(-((x - 5) ** 2) / 4),
            region=(4, 6),
        ),
        0.87,
    ),
    "replicate_degree": Scenario(
        "Replicates that share an error", "degree 5 or more", is_replicate_degree_high, 0, 0.1
    ),
    "replicate_coverage": Scenario(
        "Replicates that share an error", COVERED, measure_replicate_coverage, 0.9
    ),
    "drift": Scenario(
        "Noise that is 0.9 of the last plus new, 100 rows",
        "autocorrelation named",
        is_drift_detected,
        0.95,
    ),
    "weekly_dip": Scenario(
        "A dip of 4 every seventh day, 8 weeks",
        "trusted",
        build_series_trial(56, lambda x: 50 + 0.1 * x - 4 * (x % 7 == 6)),
        0,
        0.1,
    ),
    "quarters": Scenario(
        "Four quarters, 5 years",
        "trusted",
        build_series_trial(20, lambda x: 50 + 0.5 * x + QUARTERS[x % 4]),
        0,
        0.1,
    ),
    "december_peak": Scenario(
        "A December peak in 36 months",
        "trusted",
        build_series_trial(36, lambda x: 50 + 0.2 * x + 12 * (x % 12 == 11)),
        0,
        0.1,
    ),
    "step": Scenario(
        "A step of 10 in 20 rows",
        "trusted",
        build_series_trial(20, lambda x: 10 * (x >= 10)),
        0,
        0.3,
    ),
    "random_walk": Scenario("A random walk, 25 rows", "trusted", is_random_walk_trusted, 0, 0.3),
    **{
        f"sigmoid_{rows}": Scenario(
            f"An S-curve that rises by 10, {rows} rows, no fault",
            "trusted",
            build_series_trial(rows, lambda x: 3 + 10 / (1 + np.exp(6 - 12 * x / x.max()))),
            minimum,
        )
        for rows, minimum in [(30, 0.5), (60, 0.8)]  # a short one resembles a random walk
    },
    "counts": Scenario(
        "Counts from 0", "never below 0", partial(is_within_bounds, draw_sample=draw_counts), 1
    ),
    "rainfall": Scenario(
        "Rainfall", "never below 0", partial(is_within_bounds, draw_sample=draw_rainfall), 1
    ),
    "percentages": Scenario(
        "Percentages that reach 100",
        "never above 100",
        partial(is_within_bounds, draw_sample=draw_saturating_percentages, upper_bound=100),
        1,
    ),
}
