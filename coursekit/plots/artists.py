"""The drawing steps that figures, sliders and the report share."""

from collections.abc import Callable
from inspect import ismethod, signature
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .._errors import InputError
from .._units import Unit
from .._validation import Array, check_array
from ..least_squares import Polynomial
from ..selection import Sweep
from .decimation import DecimatedLine
from .limits import Range, clip_y, set_limits
from .style import Style, build_style, select_style
from .text import set_axis_labels
from .ticks import set_integer_ticks, set_x_unit, thin_x_ticks

Curve = Polynomial | Callable[[Array], ArrayLike]
Band = Callable[[Array], tuple[ArrayLike, ArrayLike]]
Points = tuple[ArrayLike, ArrayLike]

GRID_SIZE = 600  # points along a curve: about one for each pixel of a displayed panel
# The error axis spans these multiples of degree 0's MSE at most, so that neither an exact fit nor
# a diverging one compresses the useful degrees.
MIN_ERROR_RATIO, MAX_ERROR_RATIO = 1e-9, 20


def set_x_axis(
    axes: Axes, x: Array, unit: Unit, x_range: Range | None = None, log: bool = False
) -> Array:
    """Set the limits and ticks of the x axis, and return the grid on which to evaluate curves."""
    limits = None if x_range is None else check_array(x_range, "x_range", unit)
    set_x_unit(axes, unit)
    set_limits(axes, "x", x, limits, log=log and unit.kind != "date", margin=0.04)
    thin_x_ticks(axes)
    is_log = axes.get_xscale() == "log"
    span = x[x > 0] if is_log else x
    if x_range is not None or not span.size:
        span = np.array(axes.get_xlim())
    return (np.geomspace if is_log else np.linspace)(span.min(), span.max(), GRID_SIZE)


def set_error_axes(axes: Axes, sweep: Sweep, y_range: Range | None = None) -> None:
    """Set the limits, ticks and labels for a plot of MSE against degree."""
    baseline = max(sweep.train_mse[0], sweep.validation_mse[0]) or 1
    lowest = sweep.validation_mse[sweep.best_degree]
    low = max(np.clip(sweep.train_mse[-1], lowest / 10, lowest), MIN_ERROR_RATIO * baseline)
    high = np.clip(sweep.validation_mse.max(), baseline, MAX_ERROR_RATIO * baseline)
    set_limits(axes, "x", [], (-0.5, len(sweep.degrees) - 0.5))
    set_limits(axes, "y", [], (low / 1.5, high * 1.5) if y_range is None else y_range, log=True)
    set_integer_ticks(axes)
    set_axis_labels(axes, ("degree", "MSE (log scale)"))


def draw_points(axes: Axes, x: Any, y: Any, name: str, style: Style | None = None) -> None:
    """Draw a scatter plot, in the base `style` or else the one for `name`."""
    style = build_style(style or select_style(axes, "dots", name), "dots", len(x))
    axes.add_line(DecimatedLine(x, y, label=name, **style))


def draw_line(axes: Axes, x: Any, y: Array, name: str, style: Style | None = None) -> None:
    """Draw a line through the points. A point between two NaNs, which no line reaches, is a dot."""
    style = build_style(style or select_style(axes, "curve", name), "curve", len(x))
    is_valid = np.pad(~np.isnan(y), 1)
    is_isolated = is_valid[1:-1] & ~is_valid[:-2] & ~is_valid[2:]
    if is_isolated.any() and not style["marker"]:
        style |= {"marker": "o", "markevery": is_isolated}
    axes.plot(x, clip_y(axes, y), label=name, **style)


def draw_band(axes: Axes, x: Array, low: Array, high: Array, name: str) -> None:
    """Shade the area between `low` and `high`."""
    style = select_style(axes, "band", name)
    axes.fill_between(x, clip_y(axes, low), clip_y(axes, high), label=name, **style)


def evaluate_curve(curve: Curve, grid: Array, name: str = "A curve") -> Array:
    """Return the y of a model or function at each point of `grid`."""
    function = getattr(curve, "evaluate", getattr(curve, "predict", curve))
    if not callable(function):
        raise InputError(
            f"{name} must be a fitted model or a function of x, such as lambda x: 2 * x + 1. "
            "To draw numbers that you already have, use plots.lines."
        )
    y = np.ravel(_call_on_grid(function, grid)).astype(float)
    if y.size not in (1, grid.size):
        raise InputError(
            f"{name} must return one y for each x, but for {grid.size} it returned {y.size}."
        )
    return np.broadcast_to(y, grid.shape)


def evaluate_band(band: Band, grid: Array) -> Array:
    """Return the lower and upper bounds of `band` on `grid`, as two rows."""
    bounds = np.array(_call_on_grid(band, grid) if callable(band) else [], dtype=float)
    if bounds.shape != (2, len(grid)):
        raise InputError(
            "Each of bands must be a function of x that returns low, high, such as model.interval."
        )
    return bounds


@np.errstate(over="ignore")
def _call_on_grid(function: Any, grid: Array) -> Any:
    """Call `function` with no extrapolation warning, since a figure shows where the data ends."""
    can_warn = ismethod(function) and "extrapolate" in signature(function).parameters
    try:
        return function(grid, extrapolate=True) if can_warn else function(grid)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(
            "A curve is called with a whole array of x, so it needs np.sin for math.sin, and "
            f"np.where for if. This one raised {type(error).__name__}: {error}"
        ) from None
