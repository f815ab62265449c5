"""Axis limits, which are fixed so that a diverging curve cannot flatten the data."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from numpy.typing import ArrayLike

from .._errors import InputError
from .._validation import LARGEST, Array, check_array
from .arrowheads import Arrowheads
from .ticks import set_log_ticks

Range = tuple[float, float]

MIN_RELATIVE_MARGIN = 1e-13  # matplotlib treats a narrower range as a single value
CLIP_DISTANCE = 100  # in axes heights: a line to a point so far away looks vertical


def set_limits(
    axes: Axes,
    axis_name: str,
    values: ArrayLike,
    limits: ArrayLike | None = None,
    *,
    log: bool = False,
    margin: float = 0.05,
) -> None:
    """Fix the "x" or "y" axis to `limits`, or else to the range of `values` plus a `margin`.

    Limits that were set on empty axes take precedence over `values`.
    """
    axis = getattr(axes, f"{axis_name}axis")
    if (
        limits is None
        and not axes.has_data()
        and not getattr(axes, f"get_autoscale{axis_name}_on")()
    ):
        limits = axis.get_view_interval()
    if log:
        axes.set(**{f"{axis_name}scale": "log"})
    limits = (
        _compute_limits(axis, values, margin) if limits is None else _check_limits(axis, limits)
    )
    axes.set(**{f"{axis_name}lim": limits})
    if axis.get_scale() == "log":
        set_log_ticks(axis)
    if not any(isinstance(artist, Arrowheads) for artist in axes.artists):
        axes.add_artist(Arrowheads()).set(zorder=4, in_layout=False)


def clip_y(axes: Axes, y: Array) -> Array:
    """Clip `y` far outside the limits, so that huge or infinite values can still be drawn."""
    low, high = sorted(axes.get_ylim())
    if axes.get_yscale() == "log":
        return np.clip(y, low / 1e9, high * 1e9)
    return np.clip(y, low - CLIP_DISTANCE * (high - low), high + CLIP_DISTANCE * (high - low))


def _compute_limits(axis: Axis, values: ArrayLike, margin: float) -> Array:
    """Return the range of those `values` that the axis can show, widened by `margin` each way."""
    values, scale = np.asarray(values, dtype=float), axis.get_transform()
    values = values[(abs(values) <= LARGEST) & ((values > 0) | (axis.get_scale() != "log"))]
    low, high = scale.transform([values.min(), values.max()] if values.size else [1, 1])
    padding = margin * (high - low) + MIN_RELATIVE_MARGIN * abs(high)
    if low == high:
        padding = abs(high) / 10 or 1
    return np.asarray(scale.inverted().transform([low - padding, high + padding]))


def _check_limits(axis: Axis, limits: ArrayLike) -> Array:
    """Return `limits` as two floats that are valid on `axis`."""
    name = f"{axis.axis_name}_range"  # type: ignore[attr-defined]
    ends = check_array(limits, name)
    if ends.shape != (2,) or ends[0] == ends[1] or (axis.get_scale() == "log" and ends.min() <= 0):
        raise InputError(
            f"{name} must be two different numbers, such as (1, 10), and above 0 on a "
            f"logarithmic axis. It is {ends.tolist()}."
        )
    return ends
