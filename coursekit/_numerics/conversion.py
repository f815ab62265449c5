"""Conversion of a Newton fit to other forms, each verified against the fit's own predictions."""

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from .._errors import InputError
from .._validation import Array
from .newton_basis import NewtonFit

# A converted curve must meet both tolerances, so that it also holds where y is near zero.
RANGE_TOLERANCE = 1e-6  # relative to the range of the curve, or the deviation of y if larger
VALUE_TOLERANCE = 1e-4  # relative to the curve's value at that x, or the RMSE if larger
NEGLIGIBLE_TERM = 1e-3  # a term below this fraction of the tolerance is dropped
MIN_DIGITS, MAX_DIGITS = 4, 10  # beyond 10 significant digits, another form is easier to read
EPSILON = np.finfo(float).eps


@np.errstate(over="ignore", invalid="ignore")
def round_coefficients(fit: NewtonFit) -> tuple[float, list[float]] | None:
    """Return a centre (0 if possible) and short coefficients of the powers of (x − centre)."""
    x, y, tolerance = _sample_curve(fit)
    middle, width = sum(fit.x_range) / 2, float(np.ptp(x)) or 1.0
    for centre in 0.0, round(middle, 1 - int(np.floor(np.log10(width)))):
        try:
            coefficients = fit.compute_coefficients(centre)
        except InputError:
            continue
        if rounded := _round_to_tolerance(coefficients, x - centre, y, tolerance):
            return centre, rounded
    return None


@np.errstate(over="ignore", invalid="ignore")
def convert_to_numpy(fit: NewtonFit) -> Polynomial | Chebyshev:
    """Return a power series on the range of x or, if that is inaccurate, a Chebyshev series."""
    x, y, tolerance = _sample_curve(fit)
    domain = [x.min(), x.max()] if fit.degree else None
    for series_type in Polynomial, Chebyshev:
        variable = series_type.identity(domain)
        series = series_type(fit.newton_coefficients[-1:], domain)
        for k in reversed(range(fit.degree)):
            series = fit.newton_coefficients[k] + (variable - fit.nodes[k]) * series / fit.scales[k]
        if (np.abs(series(x) - y) <= tolerance + _estimate_round_off(y)).all():
            return series
    raise InputError(
        f"No NumPy series of degree {fit.degree} reproduces this curve, because x is too unevenly "
        "spaced. Use a lower degree, or predict on a grid of x values."
    )


def _sample_curve(fit: NewtonFit) -> tuple[Array, Array, Array]:
    """Return x, the curve and its tolerance at the Leja points, which bound the error on data."""
    x = np.append(fit.nodes, fit.x_range)
    y, (y_deviation, rmse) = fit.evaluate(x), np.sqrt(fit.train_mse[[0, -1]])
    by_value = VALUE_TOLERANCE * np.maximum(np.abs(y), rmse)
    return x, y, np.minimum(RANGE_TOLERANCE * max(np.ptp(y), y_deviation), by_value)


def _estimate_round_off(y: Array) -> float:
    """Bound the error of the fit's own evaluation of `y`."""
    return float(16 * EPSILON * np.abs(y).max())


def _round_to_tolerance(coefficients: Array, x: Array, y: Array, tolerance: Array) -> list[float]:
    """Return `coefficients` with the fewest digits that meet `tolerance`, or [] if none do."""
    powers, round_off = np.vander(x, len(coefficients), increasing=True), _estimate_round_off(y)
    terms = np.abs(powers * coefficients)
    is_negligible = (terms < NEGLIGIBLE_TERM * tolerance[:, None] + round_off).all(axis=0)
    significant = np.where(is_negligible, 0, coefficients)
    cancellation_error = 4 * EPSILON * terms.sum(axis=1)
    for digit_count in range(MIN_DIGITS, MAX_DIGITS + 1):
        rounded = [float(f"{value:.{digit_count}g}") for value in significant]
        if (np.abs(powers @ rounded - y) + cancellation_error <= tolerance + round_off).all():
            return rounded
    return []
