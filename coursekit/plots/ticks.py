"""Tick positions and labels. An x axis holds the fits' floats, and is labelled in their unit."""

# mypy: allow-untyped-calls
# (matplotlib.dates has no type annotations.)

from datetime import UTC
from typing import Any

import numpy as np
from matplotlib import cbook, ticker
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num, num2date
from matplotlib.units import AxisInfo, ConversionInterface

from .._errors import InputError
from .._units import Unit, to_datetimes, to_decimal_years
from .._validation import check_array

YEAR_RANGE = 2, 9998  # inside the range of datetime, with a margin for the ticks at each end
MIN_INTERVALS = 3  # an axis must span this many years, months, hours, ... to be ticked in them
MIN_LOG_RATIO = 3  # a log axis with a smaller high / low is nearly linear, and is ticked so
# The ticks in each decade, for a high / low below the key. Each gives at most nine ticks.
LOG_TICK_MULTIPLES = {15: (1, 1.5, 2, 3, 5, 7), 1000: (1, 2, 5)}
TICK_SPACE_CHARACTERS = 4  # the digits that fit in one unit of Axis.get_tick_space
DATE_FORMATS = {  # one for each tick interval, from years down to seconds
    "formats": ["%Y", "%b", "%d %b", "%H:%M", "%H:%M", "%H:%M:%S.%f"],
    "zero_formats": ["", "%Y", "%d %b", "%d %b", "%H:%M", "%H:%M:%S.%f"],
    "offset_formats": ["", "%Y", "%Y", "%d %b %Y", "%d %b %Y", "%d %b %Y"],
}


def set_x_unit(axes: Axes, unit: Unit) -> None:
    """Label the x axis in `unit`, and make it accept such values, as in `axvline("14:00")`."""
    if unit.kind == "number" or isinstance(axes.xaxis.get_converter(), _UnitConverter):
        return
    if axes.xaxis.have_units():
        raise InputError(
            "ax already holds dates or text in matplotlib's own units. Call the plots function "
            "first, then add your own artists."
        )
    axes.xaxis.set_converter(_UnitConverter())
    axes.xaxis.set_units(unit)


def set_integer_ticks(axes: Axes) -> None:
    """Tick the x axis at integers only."""
    axes.xaxis.set_major_locator(
        ticker.MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
    )


def set_log_ticks(axis: Any) -> None:
    """Label a log axis with plain numbers, such as 0.5 and 20, in place of powers of ten."""
    low, high = sorted(axis.get_view_interval())
    multiples = next((m for ratio, m in LOG_TICK_MULTIPLES.items() if high < ratio * low), (1,))
    locator = ticker.LogLocator(subs=multiples, numticks=8)
    axis.set_major_locator(locator if high > MIN_LOG_RATIO * low else ticker.AutoLocator())
    axis.set_minor_locator(ticker.NullLocator())
    unit = axis.get_units()
    axis.set_major_formatter(_create_formatter(unit) if isinstance(unit, Unit) else "{x:g}")


def thin_x_ticks(axes: Axes) -> None:
    """Drop x ticks whose labels would overlap. matplotlib spaces ticks for short labels only."""
    ticks, max_count = _count_tick_space(locator := axes.xaxis.get_major_locator())
    if len(ticks) > max_count:
        axes.xaxis.set_major_locator(_ThinnedLocator(locator))


class _UnitConverter(ConversionInterface):
    """Connects a `Unit` to matplotlib's units interface."""

    @staticmethod
    def convert(obj: Any, unit: Any, axis: Any) -> Any:
        return obj if np.asarray(obj).dtype.kind == "f" else check_array(obj, "x", unit)

    @staticmethod
    def axisinfo(unit: Any, axis: Any) -> Any:
        if unit.kind == "date":
            dates = _DateLocator()
            return AxisInfo(dates, majfmt=_DateFormatter(dates, UTC, **DATE_FORMATS))
        locator = ticker.AutoLocator() if unit.kind == "percentage" else _HourLocator("auto")
        return AxisInfo(locator, majfmt=_create_formatter(unit))


class _HourLocator(ticker.MaxNLocator):
    """Ticks at round hours, minutes or seconds, on an axis in hours."""

    def tick_values(self, vmin: float, vmax: float) -> Any:
        is_hours, is_minutes = (abs(vmax - vmin) * n >= MIN_INTERVALS for n in (1, 60))
        per_hour = 1 if is_hours else 60 if is_minutes else 3600
        self.set_params(integer=True, steps=[1, 2, 3, 6 if is_hours else 5, 10])
        return np.divide(super().tick_values(vmin * per_hour, vmax * per_hour), per_hour)


class _DateLocator(ticker.Locator):
    """matplotlib's date ticks, on an axis in decimal years."""

    def __call__(self) -> Any:
        axis: Any = self.axis
        first, last = num2date(_to_date_numbers(sorted(axis.get_view_interval())), UTC)
        dates = num2date(AutoDateLocator(UTC, MIN_INTERVALS, 8).tick_values(first, last), UTC)
        ticks = [date.replace(tzinfo=None) for date in dates]
        return to_decimal_years(np.array(ticks, dtype="datetime64[us]"))


class _DateFormatter(ConciseDateFormatter):
    """matplotlib's date labels, on an axis in decimal years."""

    def format_ticks(self, values: Any) -> Any:
        return super().format_ticks(_to_date_numbers(values)) if len(values) else []


class _ThinnedLocator(ticker.Locator):
    """Every nth tick of another locator, such that the labels do not overlap."""

    def __init__(self, locator: Any) -> None:
        self.locator = locator

    def __call__(self) -> Any:
        return ticker.FixedLocator(*_count_tick_space(self.locator))()


def _count_tick_space(locator: Any) -> tuple[list[float], int]:
    """Return the ticks in view, and how many of their labels fit on the axis."""
    low, high = sorted(locator.axis.get_view_interval())
    ticks = [tick for tick in locator() if low <= tick <= high]
    labels = locator.axis.get_major_formatter().format_ticks(ticks)
    length = max((len(cbook.strip_math(label)) for label in labels), default=0)
    return ticks, locator.axis.get_tick_space() * TICK_SPACE_CHARACTERS // (length + 1)


def _create_formatter(unit: Unit) -> ticker.Formatter:
    """Label ticks in `unit`. Times run past 24 hours in a record that passes midnight."""
    return ticker.FuncFormatter(
        lambda x, _: unit.format_value(x % 24 if unit.kind == "time" else x)
    )


def _to_date_numbers(years: Any) -> Any:
    """Convert decimal years to matplotlib's days since its epoch."""
    return date2num(to_datetimes(np.clip(years, *YEAR_RANGE)))
