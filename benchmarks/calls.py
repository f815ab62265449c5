"""coursekit's functions against what a learner would otherwise call."""

import time
from functools import partial
from statistics import median

import numpy as np
from numpy.polynomial import Polynomial
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import coursekit as ck

DEGREES = range(16)
MIN_RUNS, MIN_SECONDS = 3, 2


def compare_times(function, peer, *arguments):
    """Check that the results agree, then return the median seconds of each, timed alternately."""
    np.testing.assert_allclose(function(*arguments), peer(*arguments), rtol=1e-6)
    return measure_median_times(function, peer, *arguments)


def measure_median_times(function, peer, *arguments):
    times, deadline = ([], []), time.perf_counter() + MIN_SECONDS
    while len(times[0]) < MIN_RUNS or time.perf_counter() < deadline:
        for call, durations in zip((function, peer), times, strict=True):
            start = time.perf_counter()
            call(*arguments)
            durations.append(time.perf_counter() - start)
    return median(times[0]), median(times[1])


def draw_sample(rows):
    rng = np.random.default_rng(rows)
    x = rng.uniform(-3, 3, rows)
    return x, 10 + np.sin(2 * x) + rng.normal(0, 0.5, rows)


def split_rows(rows, folds=5):
    held = np.array_split(np.random.default_rng(0).permutation(rows), folds)
    return [(np.delete(np.arange(rows), fold), fold) for fold in held]


def sweep_with_coursekit(x, y, folds=5):
    return ck.degree_sweep(x, y, DEGREES[-1], folds=folds).validation_mse


def sweep_with_numpy(x, y, folds=5):
    errors = []
    for train, held in split_rows(len(x), folds or len(x)):
        x_train, y_train, x_held, y_held = x[train], y[train], x[held], y[held]
        fits = (Polynomial.fit(x_train, y_train, degree) for degree in DEGREES)
        errors.append([np.mean((y_held - fit(x_held)) ** 2) for fit in fits])
    return np.mean(errors, axis=0)


def sweep_with_sklearn(x, y):
    # With its default tolerance it drops columns at these degrees, and its answers differ.
    model = make_pipeline(StandardScaler(), PolynomialFeatures(), LinearRegression(tol=1e-14))
    options = {"param_name": "polynomialfeatures__degree", "param_range": DEGREES}
    options |= {"cv": split_rows(len(x)), "scoring": "neg_mean_squared_error"}
    return -validation_curve(model, x[:, None], y, **options)[1].mean(axis=1)


def sweep_with_qr(x, y):
    columns, errors = np.vander(x / np.abs(x).max(), len(DEGREES), increasing=True), []
    for degree in DEGREES:
        q = np.linalg.qr(columns[:, : degree + 1])[0]
        errors.append(np.mean(((y - q @ (q.T @ y)) / (1 - np.einsum("ij,ij->i", q, q))) ** 2))
    return errors


def select_with_numpy(x, y):
    """Sweep and fit the best degree: the least that a learner would do by hand."""
    return Polynomial.fit(x, y, np.argmin(sweep_with_numpy(x, y)))


def benchmark_fitting():
    for rows in 50, 400, 10**4, 10**6:
        times = compare_times(sweep_with_coursekit, sweep_with_numpy, *draw_sample(rows))
        yield f"5-fold sweep, {rows:,} rows", "loop of `Polynomial.fit`", *times
    times = compare_times(sweep_with_coursekit, sweep_with_sklearn, *draw_sample(400))
    yield "5-fold sweep, 400 rows", "`validation_curve`", *times
    for rows in 50, 400:
        times = compare_times(sweep_with_coursekit, sweep_with_numpy, *draw_sample(rows), None)
        yield f"Leave-one-out sweep, {rows:,} rows", "loop of `Polynomial.fit`", *times
    for rows in 400, 10**4, 10**6:
        times = compare_times(
            partial(sweep_with_coursekit, folds=None), sweep_with_qr, *draw_sample(rows)
        )
        yield f"Leave-one-out sweep, {rows:,} rows", "one QR per degree", *times
    for rows in 20, 10**6:
        times = compare_times(
            lambda x, y: ck.fit_polynomial(x, y, 15).predict(x[:5]),
            lambda x, y: Polynomial.fit(x, y, 15)(x[:5]),
            *draw_sample(rows),
        )
        yield f"One fit of degree 15, {rows:,} rows", "`Polynomial.fit`", *times
    for rows in 50, 2000, 10**5:
        x, y = draw_sample(rows)  # moved above zero below, so that the report tries every log too
        times = measure_median_times(
            lambda x, y: repr(ck.report(x, y)), select_with_numpy, x + 3.5, y - y.min() + 1
        )
        yield f"`report`, {rows:,} rows", "one sweep by `Polynomial.fit`", *times
