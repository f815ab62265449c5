"""The `report` function, and the `Report` that it returns."""

import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _validation
from .._errors import InputError
from .._numerics.newton_basis import fit_nested
from .._units import get_unit, to_datetimes
from .._validation import Array
from ..least_squares import Polynomial
from .calibration import invert_curve
from .curve import Curve
from .diagnostics import diagnose_curve
from .formatting import Findings, format_curve_equation, format_report, format_warning
from .outliers import fit_without_outliers
from .problem import Indices, Problem, list_log_offsets

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MIN_ROWS = 3  # a line, and one degree of freedom for its error


def report(
    x: ArrayLike,
    y: ArrayLike,
    *,
    degree: int | None = None,
    labels: tuple[str, str] = ("x", "y"),
    keep_strays: bool = False,
    sigma: ArrayLike | None = None,
    intercept: float | None = None,
    log_x: bool | None = None,
    log_y: bool | None = None,
) -> "Report":
    """Select and fit a curve, and say how far it can be trusted, in text and a figure.

    Parameters
    ----------
    x, y : array_like
        At least 3 rows. `x` may be dates, times of day, durations or percentages.
    degree : int, optional
        A fixed degree. By default it is selected by leave-one-out cross-validation.
    labels : pair of str
        The names of x and y.
    keep_strays : bool
        If True, keep every row. By default, outliers are named and left out.
    sigma : array_like, optional
        The error bar (standard deviation) of each y, for weighted least squares. Only their
        ratios matter.
    intercept : float, optional
        A fixed value for the curve at x = 0. With 0, the curve passes through the origin.
    log_x, log_y : bool, optional
        Whether to fit the log of that variable. By default each is selected with the degree,
        except that `degree`, `sigma` or `intercept` implies no logs.

    Returns
    -------
    Report

    Raises
    ------
    ValueError
        If the data is invalid or too small, or if an option contradicts the data.

    Examples
    --------
    >>> import coursekit as ck
    >>> result = ck.report(*ck.delivery_orders())
    >>> result.trusted, result.degree, result.equation()
    (True, 2, 'y = 5 + 2*x + 0.5*x**2')
    """
    unit, y_unit, (x, y) = get_unit(x), get_unit(y), _validation.check_xy(x, y)
    degree = _check_sample_size(x, y, degree)
    labels = _validation.check_pair(labels, "labels", '("distance", "time")')
    x_name, y_name = (f"column {name}" if isinstance(name, int) else str(name) for name in labels)
    intercept = _validation.check_intercept(intercept, unit)
    log_default = None if degree is None and sigma is None and intercept is None else False
    if log_x and unit.kind == "date":
        raise InputError("log_x=True has no meaning for dates. Pass the elapsed time as x.")
    log_x = _check_log(log_x, "x", x, False if unit.kind in ("date", "time") else log_default)
    log_y = _check_log(log_y, "y", y, log_default)
    if intercept is not None and (log_x or (log_y and intercept <= 0)):
        raise InputError(
            f"intercept={intercept:g} cannot be combined with log_{'x' if log_x else 'y'}=True, "
            "because the curve would need the log of a value that is not above 0. Remove one."
        )

    sigma = None if sigma is None else _validation.check_sigma(sigma, y)
    order = np.lexsort((y, x) if sigma is None else (sigma, y, x))  # any row order, one result
    x_offsets = list_log_offsets(x, log_x)
    problem = Problem(x, y, sigma, unit, y_unit, degree, intercept, x_offsets, log_y)
    return _build_report(problem.take_rows(order), order, keep_strays, (x_name, y_name))


def _build_report(
    problem: Problem, order: Indices, keep_strays: bool, names: tuple[str, str]
) -> "Report":
    """Fit and diagnose `problem`, whose rows have the indices `order` in the user's data."""
    if keep_strays:
        curve, is_outlier = Curve(problem), np.zeros(len(order), dtype=bool)
    else:
        curve, is_outlier = fit_without_outliers(problem)
    are_excluded = len(curve.problem.x) < len(order)
    diagnosis = diagnose_curve(curve, int(is_outlier.sum()), are_excluded)
    findings = Findings(
        curve, diagnosis, curve.estimate_rmse(), problem.take_rows(is_outlier), *names
    )
    return Report(findings, sorted(order[is_outlier].tolist()) if are_excluded else [])


def _check_sample_size(x: Array, y: Array, degree: int | None) -> int | None:
    """Return `degree` as an integer, or raise if the rows cannot both fit and validate it."""
    if len(x) < MIN_ROWS:
        raise InputError(f"A report needs at least {MIN_ROWS} rows, and this has {len(x)}.")
    if np.ptp(x) <= _validation.ROUND_OFF * abs(x[0]):
        raise InputError("x is the same in every row, so it cannot explain y. Check the column.")
    if degree is None:
        return None
    degree = fit_nested(x, y, degree).degree
    counts = np.unique(x, return_counts=True)[1]
    if len(counts) == degree + 1 and counts.min() == 1:
        raise InputError(
            f"degree={degree} needs all {len(counts)} distinct values of x, so none is left to "
            "validate it. Use a lower degree, or more rows."
        )
    return degree


def _check_log(option: object, name: str, values: Array, default: bool | None) -> bool | None:
    """Return the option log_x or log_y, or `default` if it is None."""
    if option is None:
        return default
    if not isinstance(option, bool | np.bool_):
        raise InputError(f"log_{name} must be True, False or None, not {option!r}.")
    if option and (values.min() < 0 or values.max() == 0):
        raise InputError(
            f"log_{name}=True needs positive values, but {name}[{values.argmin()}] is "
            f"{values.min():g}. Correct that row, or use log_{name}=False."
        )
    return bool(option)


class Report:
    """A fitted curve and the verdict on it. It displays itself as the last line of a cell.

    If it is not `trusted`, each method warns with the reason.
    """

    degree: int
    """The degree of the polynomial, in the logged variables if any."""
    log_x: bool
    """Whether the polynomial is in log x."""
    log_y: bool
    """Whether the polynomial gives log y."""
    model: Polynomial
    """The polynomial, in the logged variables if any: `coefficients`, `to_numpy()` and so on."""
    r_squared: float
    """R² on the scale of `model`. It is weighted only if there is a `sigma`."""
    typical_miss: float
    """The cross-validated RMSE, in the units of y."""
    strays: list[int]
    """The indices in x of the outliers, which were left out."""
    reasons: list[str]
    """A code for each reason not to trust the curve, such as "outliers" or "x_gap"."""
    trusted: bool
    """Whether `reasons` is empty."""

    def __init__(self, findings: Findings, outlier_indices: list[int]) -> None:
        self._findings, self._curve = findings, findings.curve
        self.degree = self._curve.fit.degree
        self.log_x, self.log_y = (offset is not None for offset in self._curve.transform)
        self.model = self._curve.model
        self.r_squared = self.model.r_squared
        self.typical_miss = findings.rmse
        self.strays = outlier_indices
        self.reasons = list(findings.diagnosis.reasons)
        self.trusted = not self.reasons

    def predict(self, x: ArrayLike, extrapolate: bool = False) -> Array:
        """Predict y at each `x`.

        Parameters
        ----------
        x : array_like
            One value or many, in any form that the training x could have.
        extrapolate : bool
            If False, an `x` outside the range of the data gives a warning.

        Returns
        -------
        ndarray
            In the units of y. With log y it is the median, which is below the mean.

        Examples
        --------
        >>> import coursekit as ck
        >>> print(ck.report(*ck.delivery_orders()).predict([3, 7]))
        [15.5 43.5]
        """
        self._warn_if_untrusted()
        x = self._curve.predictor.check(x, extrapolate)
        return _validation.check_finite(self._curve.evaluate(x), x)

    def interval(
        self, x: ArrayLike, level: float = 0.95, curve: bool = False, extrapolate: bool = False
    ) -> tuple[Any, Any]:
        """Compute the pointwise prediction interval, or confidence interval, at each `x`.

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
            If False, an `x` outside the range of the data gives a warning.

        Returns
        -------
        low, high : float or ndarray

        Examples
        --------
        >>> import coursekit as ck
        >>> low, high = ck.report(*ck.auto_mpg()).interval(100)
        >>> print(f"{low:.0f} to {high:.0f} mpg")
        15 to 31 mpg
        """
        self._warn_if_untrusted()
        x = self._curve.predictor.check(x, extrapolate)
        return _validation.check_interval(*self._curve.compute_interval(x, level, curve), x)

    def inverse_predict(self, y: ArrayLike, level: float = 0.95) -> tuple[Any, Any, Any]:
        """Estimate the x at which each `y` was measured, with its calibration interval.

        Parameters
        ----------
        y : array_like
            One new measurement, or many.
        level : float
            The coverage: 0.95 for 95%.

        Returns
        -------
        x, low, high : float or ndarray
            The x at which the curve equals `y`, and the limits of the surrounding x whose
            prediction intervals hold `y`. A limit that the data cannot set is infinite.
            For a dated x they are `numpy.datetime64`, and such a limit is NaT.

        Raises
        ------
        ValueError
            If no x in the range of the data gives `y`, or several do.

        Examples
        --------
        >>> import coursekit as ck
        >>> result = ck.report([1, 2, 3, 4, 5, 6], [2.1, 3.9, 6.2, 7.8, 10.1, 12.0], degree=1)
        >>> print("{:.2f}, from {:.2f} to {:.2f}".format(*result.inverse_predict(7)))
        3.49, from 3.24 to 3.74
        """
        self._warn_if_untrusted()
        values = _validation.check_array(y, "y")
        results = np.array([invert_curve(self._curve, value, level) for value in values.flat])
        x, low, high = (self._restore_unit(column.reshape(values.shape)) for column in results.T)
        return x, low, high

    def equation(self, language: str = "python") -> str:
        """Write the curve as text to paste, with its logs.

        Parameters
        ----------
        language : {"python", "c", "excel"}
            Python needs NumPy as `np`, and C needs math.h. The spreadsheet formula reads cell A2.

        Returns
        -------
        str

        Examples
        --------
        >>> import coursekit as ck
        >>> ck.report(*ck.delivery_orders()).equation("c")
        'y = 5 + 2*x + 0.5*x*x;'
        """
        self._warn_if_untrusted()
        return format_curve_equation(self._curve, language)

    @cached_property
    def figure(self) -> "Figure":
        """The matplotlib figure, with the equation, R², RMSE and range, to change or save."""
        from .plotting import draw_report

        return draw_report(self._findings)

    def __repr__(self) -> str:
        return format_report(self._findings)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        print(self, flush=True)
        display(self.figure)  # type: ignore[no-untyped-call]

    def _warn_if_untrusted(self) -> None:
        if not self.trusted:
            warnings.warn(format_warning(self._findings), stacklevel=3)

    def _restore_unit(self, x: Array) -> Any:
        """Return dates as datetime64, one number as a float, and an array with its unit."""
        unit = self._curve.predictor.unit
        if unit.kind == "date":
            is_finite = np.isfinite(x)
            return np.where(
                is_finite, to_datetimes(np.where(is_finite, x, 1970)), np.datetime64("NaT")
            )[()]
        return unit.attach(x) if x.ndim else float(x)
