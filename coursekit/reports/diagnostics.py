"""The checks that decide whether a curve is trusted. Each failure has a reason code."""

from typing import NamedTuple

import numpy as np

from .._numerics.newton_basis import NestedLeastSquares
from .._numerics.student_t import compute_t_critical
from .._validation import Array
from .curve import Curve
from .model_selection import EXTRA_DEGREES, MAX_DEGREE, ROUND_OFF
from .problem import Indices

MIN_ROWS = 5  # with fewer, no degree can be told from the next, nor an outlier from curvature
MAX_SATURATED_GROUPS = 3  # a curve through this few means has no evidence for its shape
NEGLIGIBLE_SHARE = 0.01  # of the range of y; residuals this small are approximation error

GAP_RATIO = 8  # to the adjacent gaps; a dilution series has 2, or 3.2 in half-decades
WIDE_GAP_SHARE = 2 / 3  # of the range of x
LEVERAGED_GAP_SHARE = 1 / 3  # enough if the curve across the gap rests on one row
HIGH_LEVERAGE = 0.9  # the fitted value is then nearly that one row's y
MAX_GAP_ERROR = 0.2  # standard error over range of y; the 95% band then spans nearly all of y

LACK_OF_FIT_LEVEL = 0.999  # strict, because each extra degree is a test

MIN_GROUPS_FOR_PATTERN = 10  # with fewer, noise often imitates a step or a drift
MAX_LAG = 400  # a year of daily rows
MIN_LAG_SHARE = 0.1  # of the residual variance; a correlation under 0.3 barely widens an interval
MAX_STEP_RATIO = 0.8  # of the curve's MSE; a steep but continuous rise gains less from a step
# The alternatives' penalties are in nats. Drift imitates a high degree, so those cost the most.
LOW_DEGREE_PENALTY, HIGH_DEGREE_PENALTY, MAX_LOW_DEGREE = 1.0, 4.0, 2
# The search over lags, or over positions of a step, adds a penalty that grows with their log.
LAG_PENALTY, LOG_LAG_PENALTY, STEP_PENALTY = 1.0, 2.5, 5.0


class Diagnosis(NamedTuple):
    """The reason codes that withhold trust, and those that are only remarks."""

    reasons: list[str]
    remarks: list[str]
    lag: int  # of the autocorrelation, in distinct x values
    gap: Array  # the x on each side of the widest gap


def diagnose_curve(curve: Curve, outlier_count: int, are_outliers_excluded: bool) -> Diagnosis:
    """Run every check on `curve`."""
    problem = curve.problem
    gap, is_unsupported = _find_widest_gap(curve)
    is_saturated = problem.group_count <= min(max(2, curve.fit.degree + 1), MAX_SATURATED_GROUPS)
    checks = {
        "outliers": are_outliers_excluded,
        "mixture": outlier_count > 0 and not are_outliers_excluded,
        "binary_y": problem.is_binary and len(problem.y) >= MIN_ROWS,
        "too_few_rows": problem.degree is None and (len(problem.x) < MIN_ROWS or is_saturated),
        "x_gap": is_unsupported,
    }
    reasons = [code for code, has_failed in checks.items() if has_failed]
    if checks["binary_y"] or checks["mixture"] or curve.is_exact:
        return Diagnosis(reasons, [], 0, gap)
    patterns, lag = (["lack_of_fit"], 0) if _has_lack_of_fit(curve) else _find_serial_pattern(curve)
    if not patterns and problem.degree is None and curve.fit.degree == MAX_DEGREE:
        patterns = ["lack_of_fit"]  # selection stopped at its limit
    if np.sqrt(np.mean(curve.residuals**2)) < NEGLIGIBLE_SHARE * np.ptp(curve.fit_y):
        return Diagnosis(reasons, patterns, lag, gap)
    return Diagnosis(reasons + patterns, [], lag, gap)


def _find_widest_gap(curve: Curve) -> tuple[Array, bool]:
    """Return the widest gap on the scale of the fit, and whether the curve is unsupported there."""
    starts = curve.problem.group_starts
    shares = np.diff(curve.fit_x[starts]) / np.ptp(curve.fit_x)
    widest = shares.argmax()
    edges = starts[widest : widest + 2]
    fit_variance, noise_variance = curve.compute_variances(np.linspace(*curve.fit_x[edges]))
    has_high_leverage = np.any(fit_variance > HIGH_LEVERAGE * noise_variance)
    adjacent_share = np.pad(shares, 1)[[widest, widest + 2]].max()
    is_dominant = len(shares) > 2 and shares[widest] > GAP_RATIO * adjacent_share
    is_wide = shares[widest] > (LEVERAGED_GAP_SHARE if has_high_leverage else WIDE_GAP_SHARE)
    is_uncertain = np.sqrt(fit_variance.max()) > MAX_GAP_ERROR * np.ptp(curve.fit_y)
    can_swing = is_uncertain and np.any(fit_variance > noise_variance) and not curve.is_exact
    return curve.problem.x[edges], bool((is_dominant and is_wide) or can_swing)


def _has_lack_of_fit(curve: Curve) -> bool:
    """Return whether one of the next degrees is significant in a t test, and halves the MSE."""
    degree, problem = curve.fit.degree, curve.problem
    mse = curve.refit(degree + EXTRA_DEGREES).highest.train_mse
    unit_count = problem.group_count if curve.selection.has_shared_error else len(problem.x)
    for higher in range(degree + 1, min(len(mse), unit_count - 2)):
        dof = unit_count - higher - 1
        critical = compute_t_critical(LACK_OF_FIT_LEVEL, dof) ** 2 * mse[higher]
        if mse[higher] < mse[degree] / 2 and dof * (mse[higher - 1] - mse[higher]) > critical:
            return True
    return False


def _find_serial_pattern(curve: Curve) -> tuple[list[str], int]:
    """Test whether this or a lower degree, plus autocorrelation or a step, beats the curve.

    The curve's own residuals are not enough, because a high degree absorbs drift and steps.
    """
    # A cycle can hide a trend from the selection, and that trend would then hide the cycle.
    problem, degree = curve.problem, max(1, curve.fit.degree)
    if problem.group_count < max(MIN_GROUPS_FOR_PATTERN, degree + EXTRA_DEGREES):
        return [], 0
    means, weights, pure_error = problem.pool_replicates(curve.fit_y, curve.error_bars.weights)
    fit_x = curve.fit_x[problem.group_starts]
    fits = NestedLeastSquares(fit_x, means, degree, weights, curve.intercept)
    basis = fits.highest.inverse_factor @ fits.basis
    residuals = fits.centred_y - np.cumsum(fits.projections[:, None] * basis, axis=0)
    # Rows that share values of x are not a time series, so a high degree is less suspect.
    is_low = (np.arange(degree + 1) <= MAX_LOW_DEGREE) | (problem.group_count < len(problem.x))
    penalties = np.cumsum(np.where(is_low, LOW_DEGREE_PENALTY, HIGH_DEGREE_PENALTY))
    savings = penalties[curve.fit.degree] - penalties[:, None]

    by_lag = np.max(savings + _score_lags(residuals, pure_error), axis=0)
    step = np.max(savings + _score_steps(residuals, pure_error, basis, np.sqrt(weights)))
    if max(by_lag.max(), step) <= 0:
        return [], 0
    return ["step" if step > by_lag.max() else "autocorrelation"], int(by_lag.argmax()) + 1


def _score_lags(residuals: Array, pure_error: float) -> Array:
    """Return the penalised log likelihood ratio of an autoregression, by degree and lag."""
    count = residuals.shape[1]
    lags = np.arange(1, min(count // 3, MAX_LAG) + 1)
    spectrum = np.abs(np.fft.rfft(residuals, 1 << (count + len(lags)).bit_length())) ** 2
    squares = np.cumsum(residuals**2, axis=1) + np.finfo(float).tiny
    explained = np.maximum(np.fft.irfft(spectrum)[:, lags], 0) ** 2 / squares[:, -1 - lags]
    totals = squares[:, -1:] - squares[:, lags - 1]
    scores = _compute_log_likelihood_ratio(totals, explained, count - lags - 2)
    scores -= LAG_PENALTY + LOG_LAG_PENALTY * np.log(lags)
    return np.where(explained > MIN_LAG_SHARE * (totals + pure_error), scores, -np.inf)


def _score_steps(residuals: Array, pure_error: float, basis: Array, root_weights: Array) -> Array:
    """Return the penalised log likelihood ratio of a step, by degree and position."""
    count = residuals.shape[1]
    inner = slice(2, -3)  # a shorter run at an end is a matter for the outlier test
    step_norms = np.cumsum(root_weights**2)[inner]
    absorbed = np.cumsum(np.cumsum(basis * root_weights, axis=1)[:, inner] ** 2, axis=0)
    products = np.cumsum(residuals * root_weights, axis=1)[:, inner]
    explained = products**2 / np.maximum(step_norms - absorbed, ROUND_OFF * step_norms)
    totals = np.sum(residuals**2, axis=1, keepdims=True)
    scores = _compute_log_likelihood_ratio(totals, explained, count - 2)
    is_large = totals - explained + pure_error < MAX_STEP_RATIO * (totals[-1] + pure_error)
    return np.where(is_large, scores - STEP_PENALTY - np.log(count), -np.inf)


@np.errstate(divide="ignore", invalid="ignore")
def _compute_log_likelihood_ratio(totals: Array, explained: Array, dof: Indices | int) -> Array:
    """Compare each degree, less what its extra term `explained`, with the highest degree alone."""
    return np.asarray(
        dof / 2 * np.log(totals[-1] / np.maximum(totals - explained, ROUND_OFF * totals))
    )
