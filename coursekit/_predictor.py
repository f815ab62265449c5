"""The x variable of a fitted model: its unit, its range, and the scale on which it is fitted."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputError
from ._units import Unit, get_unit
from ._validation import Array, check_array

SECONDS_PER_DAY = 86_400
SECONDS_PER_UNIT = {"days": SECONDS_PER_DAY, "hours": 3600, "minutes": 60, "seconds": 1}
MIN_UNIT_COUNT = 3  # a dated record uses the largest time unit that it spans this many times
RANGE_ULPS = 4  # a grid from np.linspace or np.arange can pass the last x by this much round-off
INVERSION_STEPS = 6  # each step of inverse_transform divides the error by 365


@dataclass(frozen=True)
class Predictor:
    """A polynomial is fitted to, and evaluated at, `transform(x)`."""

    unit: Unit
    x_range: tuple[float, float]
    log_offset: float | None = None  # if set, the polynomial is in log(x + log_offset)

    @classmethod
    def from_data(cls, x: ArrayLike, x_values: Array) -> Self:
        """Describe the user's `x`, given its validated floats `x_values`."""
        return cls(get_unit(x), (float(x_values.min()), float(x_values.max())))

    @property
    def is_short_record(self) -> bool:
        """Whether x is dates that are better expressed in elapsed time than in years."""
        span = self.x_range[1] - self.x_range[0]
        return self.unit.kind == "date" and span < MIN_UNIT_COUNT and self.log_offset is None

    @property
    def year_seconds(self) -> float:
        """The length of the calendar year in which a dated record starts."""
        return float(_count_days_in_year(np.floor(self.x_range[0]))) * SECONDS_PER_DAY

    @property
    def elapsed_unit(self) -> str:
        """The key of SECONDS_PER_UNIT in which a short record's elapsed time is counted."""
        span = (self.x_range[1] - self.x_range[0]) * self.year_seconds
        names = (name for name, size in SECONDS_PER_UNIT.items() if span >= MIN_UNIT_COUNT * size)
        return next(names, "seconds")

    def choose_input_unit(self, x: ArrayLike) -> Unit:
        """Return the unit in which to parse `x`. A model of plain years also accepts dates."""
        is_date_for_years = self.unit == Unit() and get_unit(x).kind == "date"
        return get_unit(x) if is_date_for_years else self.unit

    def check(self, x: ArrayLike, extrapolate: bool) -> Array:
        """Parse new values of `x` in this unit. Warn outside `x_range`, unless `extrapolate`."""
        values, (low, high) = check_array(x, "x", self.choose_input_unit(x)), self.x_range
        if self.log_offset is not None and values.min() + self.log_offset <= 0:
            raise InputError(
                f"This curve takes the log of x, so it has no value at {values.min():g}."
            )
        margin = RANGE_ULPS * np.spacing(max(abs(low), abs(high)))
        if not extrapolate and (values.min() < low - margin or values.max() > high + margin):
            warnings.warn(
                f"The model was fitted on x from {self.unit.format_value(low)} to "
                f"{self.unit.format_value(high)} and cannot be trusted outside that range. "
                "Pass extrapolate=True if you mean to go there.",
                stacklevel=3,
            )
        return values

    def transform(self, x: Array) -> Array:
        """Map `x` to the scale of the fit: its log, or years of equal length, or `x` itself."""
        if self.log_offset is not None:
            return np.asarray(np.log(x + self.log_offset))
        return np.asarray(x + self._compute_leap_correction(x)) if self.is_short_record else x

    def inverse_transform(self, transformed: Array) -> Array:
        """Map values on the scale of the fit back to x."""
        if self.log_offset is not None:
            return np.asarray(np.exp(transformed) - self.log_offset)
        x = transformed
        for _ in range(INVERSION_STEPS if self.is_short_record else 0):
            x = transformed - self._compute_leap_correction(x)
        return x

    def _compute_leap_correction(self, x: Array) -> Any:
        """Return what makes decimal years proportional to elapsed time across a leap year."""
        (year, fraction), first_year = np.divmod(x, 1), np.floor(self.x_range[0])
        year_days = _count_days_in_year(first_year)
        whole_years = _count_days_before(year) - _count_days_before(first_year)
        extra_days = whole_years - (year - first_year) * year_days
        return (extra_days + fraction * (_count_days_in_year(year) - year_days)) / year_days


def _count_days_before(year: Any) -> Any:
    """Count the days from 1 January of year 0 to 1 January of the Gregorian `year`."""
    return 365 * year + np.ceil(year / 4) - np.ceil(year / 100) + np.ceil(year / 400)


def _count_days_in_year(year: Any) -> Any:
    return _count_days_before(year + 1) - _count_days_before(year)
