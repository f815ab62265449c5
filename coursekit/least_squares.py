"""Lessons 04 and 10: the least-squares polynomial, and its uncertainty.

Lesson 04 fits with `np.vander` and `np.linalg.lstsq`. Lesson 07 shows round-off error ruining that
method, so the same problem is solved on better-conditioned columns, in _numerics/newton_basis.py.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._numerics.conversion import convert_to_numpy
from ._numerics.equation import format_equation
from ._numerics.newton_basis import NewtonFit, fit_nested
from ._numerics.student_t import compute_t_interval
from ._predictor import Predictor
from ._validation import (
    ROUND_OFF,
    Array,
    check_array,
    check_finite,
    check_intercept,
    check_interval,
    check_same_length,
    check_sigma,
    check_vector,
    check_xy,
)


def mse(y: ArrayLike, predicted: ArrayLike) -> float:
    """Compute the mean squared error: the mean of (actual − predicted)².

    Parameters
    ----------
    y : array_like
        The actual values.
    predicted : array_like
        One prediction for each of `y`, or a single number for all of them.

    Returns
    -------
    float

    Examples
    --------
    >>> import coursekit as ck
    >>> ck.mse([1, 2], [1, 4])
    2.0
    """
    y, predicted = check_vector(y, "y"), check_array(predicted, "predicted")
    if predicted.ndim > 0:
        predicted = check_vector(predicted, "predicted")
        check_same_length(y, predicted, ("y", "predicted"))
    with np.errstate(over="ignore"):
        return float(np.mean((y - predicted) ** 2))


def fit_polynomial(
    x: ArrayLike,
    y: ArrayLike,
    degree: int,
    *,
    sigma: ArrayLike | None = None,
    intercept: float | None = None,
) -> "Polynomial":
    """Fit the polynomial of this degree that has the lowest mean squared error.

    Parameters
    ----------
    x, y : array_like
        The training data. `x` may be dates, times of day, durations or percentages.
    degree : int
        The highest power of x.
    sigma : array_like, optional
        The error bar (standard deviation) of each y, for weighted least squares with weights
        1 / sigma². Only their ratios matter: as in `np.polyfit` and statsmodels, the size of the
        noise is estimated from the residuals.
    intercept : float, optional
        A fixed value for the curve at x = 0. With 0, the curve passes through the origin.

    Returns
    -------
    Polynomial

    Examples
    --------
    >>> import coursekit as ck
    >>> distance, minutes = ck.delivery_orders()
    >>> ck.fit_polynomial(distance, minutes, 2)
    y = 5 + 2*x + 0.5*x**2
    """
    x_values, y_values = check_xy(x, y)
    predictor = Predictor.from_data(x, x_values)
    intercept = check_intercept(intercept, predictor.unit)
    error_bars, weights = None, None
    if sigma is not None:
        error_bars = ErrorBars(x_values, check_sigma(sigma, y_values))
        weights = error_bars.weights
    fits = fit_nested(
        predictor.transform(x_values), y_values, degree, weights=weights, intercept=intercept
    )
    return Polynomial(fits.highest, predictor, error_bars)


class ErrorBars:
    """The weights that follow from known error bars, and the noise between the training rows."""

    def __init__(self, x: Array, sigma: Array) -> None:
        weights = (sigma.min() / sigma) ** 2
        self.weights = weights / weights.mean()
        self._distinct_x, groups = np.unique(x, return_inverse=True)
        mean_variances = np.bincount(groups, 1 / self.weights) / np.bincount(groups)
        self._deviations = np.sqrt(mean_variances)

    def interpolate_variance(self, x: Array) -> Array:
        """Return 1 / weight for a new observation at `x`, from the nearest error bars."""
        return np.asarray(np.interp(x, self._distinct_x, self._deviations) ** 2)


@dataclass(frozen=True, eq=False, repr=False)
class Polynomial:
    """A fitted curve. It prints as an equation that can be typed back into Python."""

    _fit: NewtonFit
    _predictor: Predictor
    _error_bars: ErrorBars | None = None

    @property
    def x_range(self) -> tuple[float, float]:
        """The lowest and highest x in the training data."""
        return self._predictor.x_range

    @property
    def coefficients(self) -> Array:
        """The coefficients of 1, x, x², … in the units of x, which are years for dates.

        The constant is first; `np.polyval` expects the reverse order. When x is far from zero the
        terms nearly cancel, so predict with `predict` or the printed equation.
        """
        return self._fit.compute_coefficients()

    @property
    def standard_errors(self) -> Array:
        """The standard error of each of `coefficients`; 0 for a fixed intercept."""
        return self._fit.compute_standard_errors()

    @property
    def r_squared(self) -> float:
        """R² on the training data: 1 − (this curve's MSE) / (a constant's MSE).

        As in statsmodels, both are weighted if there is a `sigma`, and the constant is the fixed
        `intercept` if there is one. A constant y gives 1, since the curve fits it exactly.
        """
        constant_mse, curve_mse = self._fit.train_mse[[0, -1]]
        is_constant = np.sqrt(constant_mse) <= ROUND_OFF * abs(self._fit.newton_coefficients[0])
        return 1.0 if is_constant else float(1 - curve_mse / constant_mse)

    def predict(self, x: ArrayLike, extrapolate: bool = False) -> Array:
        """Predict y at each `x`.

        Parameters
        ----------
        x : array_like
            One value or many, in any form that the training x could have.
        extrapolate : bool
            If False, an `x` outside `x_range` gives a warning.

        Returns
        -------
        ndarray
            The predictions, with the shape of `x`.

        Examples
        --------
        >>> import coursekit as ck
        >>> model = ck.fit_polynomial(*ck.delivery_orders(), 2)
        >>> print(model.predict([3, 7]))
        [15.5 43.5]
        """
        x = self._predictor.check(x, extrapolate)
        return check_finite(self.evaluate(x), x)

    __call__ = predict

    def evaluate(self, x: Array) -> Array:
        """Evaluate the curve at an array of floats, without the checks of `predict`."""
        return self._fit.evaluate(self._predictor.transform(x))

    def interval(
        self, x: ArrayLike, level: float = 0.95, curve: bool = False, extrapolate: bool = False
    ) -> tuple[Any, Any]:
        """Compute the prediction interval, or the confidence interval, at each `x`.

        Both are pointwise. They assume that the degree is high enough, and that the noise is
        normal, independent, and of constant variance or proportional to `sigma`. Between the
        training rows, `sigma` is interpolated.

        Parameters
        ----------
        x : array_like
            One value or many.
        level : float
            The coverage: 0.95 for 95%.
        curve : bool
            If False, the prediction interval for a new point. If True, the confidence interval
            for the true curve.
        extrapolate : bool
            If False, an `x` outside `x_range` gives a warning.

        Returns
        -------
        low, high : float or ndarray

        Examples
        --------
        >>> import coursekit as ck
        >>> low, high = ck.fit_polynomial(*ck.auto_mpg(), 2).interval(100)
        >>> print(f"{low:.1f} to {high:.1f} mpg")
        14.0 to 31.2 mpg
        """
        x = self._predictor.check(x, extrapolate)
        # Variances here are relative to that of the noise. The curve's own is its leverage.
        variance = self._fit.compute_leverage(self._predictor.transform(x))
        if not curve:
            variance += 1 if self._error_bars is None else self._error_bars.interpolate_variance(x)
        standard_error = self._fit.estimate_noise() * np.sqrt(variance)
        dof = self._fit.residual_dof
        low, high = compute_t_interval(self.evaluate(x), standard_error, dof, level)
        return check_interval(low, high, x)

    def equation(self, language: str = "python") -> str:
        """Write the curve as text to paste.

        A dated record of under three years is written in elapsed time, with a variable such as
        `days` and a comment that gives its origin.

        Parameters
        ----------
        language : {"python", "c", "excel"}
            C needs a double `x`. The spreadsheet formula reads x from cell A2, as the cell holds
            it (a date, 14:00 or 50%), with either decimal separator.

        Returns
        -------
        str

        Examples
        --------
        >>> import coursekit as ck
        >>> ck.fit_polynomial(*ck.delivery_orders(), 2).equation("excel")
        '=5 + 2*A2 + 5E-1*A2^2'
        """
        return format_equation(self._fit, self._predictor, language)

    def to_numpy(self) -> np.polynomial.Polynomial | np.polynomial.Chebyshev:
        """Convert the curve to a NumPy series, for `.deriv()`, `.roots()` and `.integ()`.

        Returns
        -------
        numpy.polynomial.Polynomial
            A function of x in its own units. As after `Polynomial.fit`, its `.coef` belong to a
            scaled domain. At a degree too high for that form, it is a `Chebyshev` series.

        Examples
        --------
        >>> import coursekit as ck
        >>> slope = ck.fit_polynomial(*ck.delivery_orders(), 2).to_numpy().deriv()
        >>> print(f"{slope(6):.1f} minutes per km")
        8.0 minutes per km
        """
        return convert_to_numpy(self._fit)

    def __repr__(self) -> str:
        return self.equation()
