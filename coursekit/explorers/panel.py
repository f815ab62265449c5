"""The object that a slider's `show` function draws on. It records marks, to be rendered later."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .._errors import InputError
from .._units import Unit, get_unit
from .._validation import Array, check_array
from ..plots.arrowheads import split_runs
from ..plots.decimation import to_axes_coordinates
from ..plots.style import MarkKind, Style, is_legend_label

BAND_PROPERTIES = {"color", "lw", "ls", "alpha"}
LINE_PROPERTIES = BAND_PROPERTIES | {"marker", "ms", "mfc"}
MAX_VALUE = 1e200  # replaces infinity, and stays finite under any axis transform
MAX_COORDINATE = 1e4  # in axes coordinates: far outside, but safe for a renderer's integers


@dataclass(frozen=True)
class Mark:
    """One recorded drawing call, in data coordinates. NaN separates its segments."""

    axes: Axes
    kind: MarkKind
    name: str
    x: Array
    y: Array
    style: Style

    @property
    def in_legend(self) -> bool:
        return is_legend_label(self.name)

    @property
    def coordinates(self) -> Array:
        """The points in axes coordinates, which run from 0 to 1."""
        coordinates = to_axes_coordinates(self.axes, np.column_stack([self.x, self.y]))
        return coordinates.clip(-MAX_COORDINATE, MAX_COORDINATE)


class Panel:
    """One panel of a slider's picture, as passed to its `show` function.

    In every method, a single number is repeated to match the other arguments, and NaN leaves a
    gap. `name` selects the style, and goes in the legend unless it starts with "_".
    """

    def __init__(self, axes: Axes, marks: list[Mark]) -> None:
        self._axes, self._marks = axes, marks

    def curve(self, x: ArrayLike, y: ArrayLike, name: str = "", **style: Any) -> None:
        """Draw a line through the points, in their order.

        Parameters
        ----------
        x, y : array-like
            The points. A `y` with several rows gives a thin line for each.
        name : str, optional
            The legend label.
        **style
            matplotlib's `color`, `lw`, `ls`, `marker`, `ms`, `mfc` and `alpha`.

        Examples
        --------
        >>> import coursekit as ck
        >>> def show(panel, slope):
        ...     panel.curve([0, 4], [0, 4 * slope], "your line", ls="--")
        >>> slider = ck.explorer(ck.plots.curves([0, 4], [0, 8]), show, slope=[1, 2, 3])
        """
        x, y = self._broadcast(x, y)
        self._record("bundle" if y.ndim > 1 else "curve", name, _join_rows(x), _join_rows(y), style)

    def dots(self, x: ArrayLike, y: ArrayLike, name: str = "", **style: Any) -> None:
        """Draw a scatter plot, or a single point.

        Parameters
        ----------
        x, y : array-like
            The points.
        name : str, optional
            The legend label.
        **style
            matplotlib's `color`, `lw`, `ls`, `marker`, `ms`, `mfc` and `alpha`.

        Examples
        --------
        >>> import coursekit as ck
        >>> def show(panel, x):
        ...     panel.dots(x, 2 * x, "prediction", ms=9)
        >>> slider = ck.explorer(ck.plots.curves([0, 4], [0, 8]), show, x=range(5))
        """
        x, y = self._broadcast(x, y)
        self._record("dots", name, x.ravel(), y.ravel(), style)

    def sticks(
        self, x: ArrayLike, start: ArrayLike, end: ArrayLike, name: str = "", **style: Any
    ) -> None:
        """Draw a vertical line at each x, as matplotlib's `vlines` does.

        Parameters
        ----------
        x : array-like
            The position of each line.
        start, end : array-like
            The y at its two ends.
        name : str, optional
            The legend label.
        **style
            matplotlib's `color`, `lw`, `ls`, `marker`, `ms`, `mfc` and `alpha`.

        Examples
        --------
        >>> import coursekit as ck
        >>> x, y = ck.delivery_orders()
        >>> def show(panel, slope):
        ...     panel.sticks(x, slope * x, y, "residuals")
        >>> slider = ck.explorer(ck.plots.curves(x, y), show, slope=range(5, 10))
        """
        x, start, end = (values.ravel() for values in self._broadcast(x, start, end))
        x_rows, y_rows = np.column_stack([x, x]), np.column_stack([start, end])
        self._record("sticks", name, _join_rows(x_rows), _join_rows(y_rows), style)

    def band(
        self, x: ArrayLike, low: ArrayLike, high: ArrayLike, name: str = "", **style: Any
    ) -> None:
        """Shade the area between two curves, as matplotlib's `fill_between` does.

        Parameters
        ----------
        x : array-like
            The x that both curves share.
        low, high : array-like
            The y of the lower and the upper curve.
        name : str, optional
            The legend label.
        **style
            matplotlib's `color`, `lw`, `ls` and `alpha`.

        Examples
        --------
        >>> import coursekit as ck
        >>> x, y = ck.delivery_orders()
        >>> model = ck.fit_polynomial(x, y, 1)
        >>> def show(panel, level):
        ...     panel.band(x, *model.interval(x, level), "prediction interval")
        >>> slider = ck.explorer(ck.plots.curves(x, y), show, level=[0.5, 0.8, 0.95])
        """
        x, low, high = self._broadcast(x, low, high)
        x_outline, y_outline = [], []
        for rows in split_runs(np.flatnonzero(~np.isnan(x + low + high))):
            x_outline += [*x[rows], *x[rows[::-1]], np.nan]
            y_outline += [*low[rows], *high[rows[::-1]], np.nan]
        self._record("band", name, np.array(x_outline[:-1]), np.array(y_outline[:-1]), style)

    def _record(self, kind: MarkKind, name: str, x: Array, y: Array, style: Style) -> None:
        """Append a mark, after checking that its `style` can be rendered."""
        supported = BAND_PROPERTIES if kind == "band" else LINE_PROPERTIES
        if unsupported := style.keys() - supported:
            raise InputError(
                f"{min(unsupported)}= is not supported here. Use {', '.join(sorted(supported))}."
            )
        self._marks.append(Mark(self._axes, kind, str(name), x, y, style))

    def _broadcast(self, x: Any, *y_arrays: ArrayLike) -> list[Array]:
        """Copy the arguments to float arrays of one shape, with x in the axis's unit."""
        if get_unit(x).kind != "number" and np.asarray(x).dtype.kind != "f":
            axis: Any = self._axes.xaxis
            # Not always convert_units, which takes a numpy.timedelta64 for a plain number.
            is_native = axis.have_units() and not isinstance(axis.units, Unit)
            x = axis.convert_units(x) if is_native else check_array(x, "x", axis.units)
        try:
            arrays = [
                np.array(a, float, ndmin=1).clip(-MAX_VALUE, MAX_VALUE) for a in (x, *y_arrays)
            ]
        except (TypeError, ValueError):
            raise InputError("A panel draws numbers. For a model, give model.predict(x).") from None
        arrays = [a.ravel() if a.shape[1:] == (1,) else a for a in arrays]  # (n, 1) is a vector
        try:
            return list(np.broadcast_arrays(*arrays))
        except ValueError:
            sizes = " and ".join(str(array.shape[-1]) for array in arrays)
            raise InputError(f"A panel needs one y for each x, but was given {sizes}.") from None


def _join_rows(rows: Array) -> Array:
    """Concatenate `rows`, with NaN between them."""
    return np.concatenate([rows, rows[..., :1] * np.nan], axis=-1).ravel()[:-1]
