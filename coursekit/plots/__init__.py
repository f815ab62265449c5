"""The lessons' figures. Each call returns a `Picture`; make it the last line of a cell.

A *curve* is a fitted model, or any function from an array of x to an array of y.
An x of dates, times, durations or percentages is labelled as such, and its axes then accept such
values, as in `ax.axvline("14:00")`; give a duration as text or `datetime.timedelta`, because
matplotlib takes `numpy.timedelta64` for a plain number.

Limits that you have set on an empty `ax` stay.
An arrowhead on the edge of a panel marks a point or a curve outside its limits.
"""

from .display import Picture
from .figures import contours, curves, descent_path, folds, lines, residuals, sweep
from .layout import finish, panels

__all__ = [
    "Picture",
    "contours",
    "curves",
    "descent_path",
    "finish",
    "folds",
    "lines",
    "panels",
    "residuals",
    "sweep",
]
