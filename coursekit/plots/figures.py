"""One function for each kind of figure in the lessons."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._errors import InputError
from .._units import Unit, get_unit
from .._validation import Array, check_array, check_pair, check_same_length, check_vector, check_xy
from ..descent import Steps
from ..selection import Sweep
from . import artists
from .artists import Band, Curve, Points
from .decimation import to_axes_coordinates
from .display import Picture
from .layout import AxesArgument, finish, prepare_panels
from .limits import Range, clip_y, set_limits
from .style import BLUE, DEFAULT_STYLE, GREY, HELD_OUT_STYLE, INK, ORANGE, ROLE_STYLES
from .text import Labels
from .ticks import set_integer_ticks

Cost = Callable[[float, float], float]

MAX_STEMS = 50  # more stems than this merge into a grey block
# Fractions of the cost's range. Geometric spacing keeps contours near the minimum.
CONTOUR_LEVELS = np.geomspace(5e-4, 0.6, 7)


def curves(
    x: ArrayLike,
    y: ArrayLike,
    fits: Mapping[str, Curve] | Curve | None = None,
    *,
    labels: Labels = ("x", "y"),
    truth: Curve | None = None,
    held_out: Points | None = None,
    bands: Mapping[str, Band] | None = None,
    x_range: Range | None = None,
    y_range: Range | None = None,
    log: str = "",
    side_by_side: bool = False,
    ax: AxesArgument = None,
) -> Picture:
    """Plot the data, with any fitted curves and bands.

    Parameters
    ----------
    x, y : array-like
        The training data.
    fits : dict or curve, optional
        The curves by name, or a single curve.
    labels : (str, str)
        The labels of the x and y axes.
    truth : curve, optional
        The true function, drawn dashed.
    held_out : (array-like, array-like), optional
        The x and y of validation or test data.
    bands : dict, optional
        By name, functions that return `low, high` at each x, such as `model.interval`.
    x_range, y_range : (low, high), optional
        The axis limits. By default they fit the data, whatever the curves do.
    log : {"", "x", "y", "xy"}
        The axes that are logarithmic.
    side_by_side : bool
        Whether each of `fits` gets its own panel.
    ax : Axes or list of Axes, optional
        The axes to draw on, one for each panel.

    Returns
    -------
    Picture

    Examples
    --------
    >>> import coursekit as ck
    >>> x, y = ck.delivery_orders()
    >>> picture = ck.plots.curves(x, y, {"line": ck.fit_polynomial(x, y, 1)})
    >>> [line.get_label() for line in picture.figure.axes[0].lines]
    ['training data', 'line']
    """
    unit, (log_x, log_y) = get_unit(x), _parse_log(log)
    data = _check_held_out(held_out, unit) | {"training data": check_xy(x, y)}
    all_x, all_y = np.hstack(list(data.values()))
    fits, bands = _to_named(fits, "fit"), _to_named(bands, "band")
    titles = list(fits) if side_by_side and fits else [""]
    for axes, title in zip(prepare_panels(ax, titles, labels), titles, strict=True):
        grid = artists.set_x_axis(axes, all_x, unit, x_range, log_x)
        bounds = {name: artists.evaluate_band(band, grid) for name, band in bands.items()}
        set_limits(axes, "y", _include_bands(all_y, bounds), y_range, log=log_y, margin=0.12)
        for name, points in data.items():
            artists.draw_points(axes, *points, name)
        if truth is not None:
            artists.draw_line(axes, grid, artists.evaluate_curve(truth, grid, "truth"), "truth")
        for name in [title] if title else fits:
            # A curve that the panel's title names needs no legend entry or style of its own.
            label, style = (f"_{name}", DEFAULT_STYLE) if title else (name, None)
            fitted = artists.evaluate_curve(fits[name], grid, name)
            artists.draw_line(axes, grid, fitted, label, style)
        for name, (low, high) in bounds.items():
            artists.draw_band(axes, grid, low, high, name)
    return finish(axes)


def residuals(
    x: ArrayLike,
    misses: Mapping[str, ArrayLike] | ArrayLike,
    *,
    labels: Labels = ("x", "residual"),
    ax: AxesArgument = None,
) -> Picture:
    """Plot residuals against x, with a panel for each set and all panels on one scale.

    Parameters
    ----------
    x : array-like
        The x of each residual.
    misses : dict or array-like
        The residuals (actual minus predicted) by panel title, or a single set of them.
    labels : (str, str)
        The labels of the x and y axes.
    ax : Axes or list of Axes, optional
        The axes to draw on, one for each panel.

    Returns
    -------
    Picture

    Examples
    --------
    >>> from coursekit import plots
    >>> picture = plots.residuals([1, 2, 3], {"line": [1, -2, 1], "parabola": [0, 0, 0]})
    >>> [axes.get_title() for axes in picture.figure.axes]
    ['line', 'parabola']
    """
    series = {name: check_xy(x, y, ("x", "residuals")) for name, y in _to_named(misses).items()}
    all_axes = prepare_panels(ax, list(series), labels)
    limit = 1.2 * max(np.abs(y).max() for _, y in series.values()) or 1
    for axes, (x_values, y) in zip(all_axes, series.values(), strict=True):
        artists.set_x_axis(axes, x_values, get_unit(x))
        set_limits(axes, "y", [], (-limit, limit))
        axes.axhline(0, label="_zero", **DEFAULT_STYLE)
        if len(y) <= MAX_STEMS:
            axes.vlines(x_values, 0, y, color=GREY, lw=1, label="_stems")
        artists.draw_points(axes, x_values, y, "_residuals")
    return finish(axes)


def lines(
    x: ArrayLike,
    series: Mapping[str, ArrayLike] | ArrayLike,
    *,
    labels: Labels = ("x", "y"),
    log: str = "",
    y_range: Range | None = None,
    ax: AxesArgument = None,
) -> Picture:
    """Plot series of values against x, as lines.

    Parameters
    ----------
    x : array-like
        The x that all series share.
    series : dict or array-like
        The series by name, or a single one. NaN breaks a line. A name that starts with
        "training", "validation" or "test" gets the style of that data.
    labels : (str, str)
        The labels of the x and y axes.
    log : {"", "x", "y", "xy"}
        The axes that are logarithmic.
    y_range : (low, high), optional
        The limits of the y axis. They are widened if they would exclude every value.
    ax : Axes, optional
        The axes to draw on.

    Returns
    -------
    Picture

    Examples
    --------
    >>> from coursekit import plots
    >>> picture = plots.lines([1, 2, 3], {"training error": [4, 0.6, 0.4]}, log="y")
    >>> picture.figure.axes[0].get_yscale()
    'log'
    """
    unit, x, (log_x, log_y) = get_unit(x), check_vector(x, "x"), _parse_log(log)
    named = {name: _check_series(x, values, name) for name, values in _to_named(series).items()}
    [axes] = prepare_panels(ax, [""] if named else [], labels)
    if unit.kind == "number" and (x % 1 == 0).all():
        set_integer_ticks(axes)
    artists.set_x_axis(axes, x, unit, log=log_x)
    all_y = np.concatenate(list(named.values()))
    set_limits(axes, "y", all_y, y_range, log=log_y)
    low, high = sorted(axes.get_ylim())
    if not ((low <= all_y) & (all_y <= high)).any():
        axes.set_autoscaley_on(True)  # or set_limits would keep the limits of these empty axes
        set_limits(axes, "y", np.append(all_y, [low, high]))
    for name, y in named.items():
        artists.draw_line(axes, x, y, name)
    return finish(axes)


def sweep(result: Sweep, *, y_range: Range | None = None, ax: AxesArgument = None) -> Picture:
    """Plot training and validation error by degree, and circle the simplest good degree.

    Each error bar is one standard error each way.

    Parameters
    ----------
    result : Sweep
        The result of `degree_sweep`.
    y_range : (low, high), optional
        The limits of the MSE axis, which is logarithmic.
    ax : Axes, optional
        The axes to draw on.

    Returns
    -------
    Picture

    Examples
    --------
    >>> import coursekit as ck
    >>> picture = ck.plots.sweep(ck.degree_sweep(*ck.auto_mpg(), 10))
    >>> picture.figure.axes[0].get_xlim()[1].item()
    10.5
    """
    if not isinstance(result, Sweep):
        raise InputError(
            f"result must be a Sweep, not a {type(result).__name__}. "
            "Write plots.sweep(ck.degree_sweep(x, y, 10))."
        )
    [axes] = prepare_panels(ax, [""], ("", ""))
    artists.set_error_axes(axes, result, y_range)
    degrees, mse, standard_error = result.degrees, result.validation_mse, result.standard_error
    is_finite = np.isfinite(mse + standard_error)
    low, high = (clip_y(axes, mse[is_finite] + s * standard_error[is_finite]) for s in (-1, 1))
    axes.vlines(degrees[is_finite], low, high, color=ORANGE, lw=1, label="_error bars")
    artists.draw_line(axes, degrees, result.train_mse, "training error")
    artists.draw_line(axes, degrees, mse, "validation error")
    threshold = np.full(2, (mse + standard_error)[result.best_degree])
    name = "lowest + one standard error"
    artists.draw_line(axes, axes.get_xlim(), threshold, name, ROLE_STYLES["truth"])
    chosen, circle = [result.simplest_good_degree], {"ms": 13, "mew": 2, "mfc": "none"}
    artists.draw_points(axes, degrees[chosen], mse[chosen], "simplest good degree", circle)
    return finish(axes)


def contours(
    cost: Cost,
    x_range: Range,
    y_range: Range,
    *,
    labels: Labels = ("w", "b"),
    ax: AxesArgument = None,
) -> Picture:
    """Plot the contours of a cost: each line joins the points at which it has one value.

    Parameters
    ----------
    cost : callable
        `cost(a, b)` returns a number, for `a` on the x axis and `b` on the y axis.
    x_range, y_range : (low, high)
        The axis limits.
    labels : (str, str)
        The labels of the x and y axes.
    ax : Axes, optional
        The axes to draw on.

    Returns
    -------
    Picture

    Examples
    --------
    >>> from coursekit import plots
    >>> picture = plots.contours(lambda w, b: (w - 1) ** 2 + b**2, (-2, 4), (-2, 2))
    >>> len(picture.figure.axes[0].collections[0].levels)
    7
    """
    [axes] = prepare_panels(ax, [""], labels)
    set_limits(axes, "x", [], x_range)
    set_limits(axes, "y", [], y_range)
    x_grid, y_grid = np.linspace(*axes.get_xlim(), 90), np.linspace(*axes.get_ylim(), 70)
    costs = np.array([[cost(a, b) for a in x_grid] for b in y_grid])
    finite_costs = costs[np.isfinite(costs)]
    if not finite_costs.size:
        raise InputError("cost is not a finite number anywhere in x_range and y_range.")
    levels = np.unique(finite_costs.min() + np.ptp(finite_costs) * CONTOUR_LEVELS)
    axes.contour(x_grid, y_grid, costs, levels, colors=GREY, linewidths=0.7).set_label("_contours")
    axes.grid(False)
    return finish(axes)


def descent_path(
    cost: Cost, steps: Steps, *, labels: Labels = ("weight 1", "weight 2"), ax: AxesArgument = None
) -> Picture:
    """Plot the path of a gradient descent with two weights, over the contours of its cost.

    Both axes have one scale, so that a step crosses the contours at a right angle. The limits
    surround the path, up to the first step that raises the cost above its starting value.

    Parameters
    ----------
    cost : callable
        `cost(w1, w2)` returns a number.
    steps : Steps
        The result of `descent_steps`, for an `X` with two columns.
    labels : (str, str)
        The labels of the x and y axes.
    ax : Axes, optional
        The axes to draw on.

    Returns
    -------
    Picture

    Examples
    --------
    >>> import coursekit as ck
    >>> X, y = [[1, 0], [-1, 0], [0, 2], [0, -2]], [3, -3, 2, -2]
    >>> steps = ck.descent_steps(X, y, [0, 0], 0, 0.3, 50)
    >>> picture = ck.plots.descent_path(lambda w1, w2: (w1 - 3) ** 2 / 4 + (w2 - 1) ** 2, steps)
    >>> picture.figure.axes[0].lines[-1].get_xydata().round(2)
    array([[3., 1.]])
    """
    if not isinstance(steps, Steps) or steps.w.shape[1:] != (2,):
        raise InputError("steps must be the result of ck.descent_steps for an X with two columns.")
    [axes] = prepare_panels(ax, [""], labels, height=4.4)
    has_diverged = np.logical_or.accumulate(steps.cost > steps.cost[0])
    visible = steps.w[: np.count_nonzero(~has_diverged) + 1]
    centre, half_width = (visible.min(0) + visible.max(0)) / 2, np.ptp(visible, 0).max() or 1
    for axis_name, middle in zip("xy", centre, strict=True):
        set_limits(axes, axis_name, [middle - half_width, middle + half_width], margin=0)
    contours(cost, axes.get_xlim(), axes.get_ylim(), labels=labels, ax=axes)
    # The steps after a diverging path has left the axes would only paint over the contours.
    is_inside = (abs(to_axes_coordinates(axes, steps.w) - 0.5) <= 0.5).all(axis=1)
    path = steps.w[: np.flatnonzero(is_inside).max(initial=0) + 3]
    axes.plot(*path.T, ".-", color=BLUE, lw=1, ms=5, label="one dot for each step")
    artists.draw_points(axes, steps.w[:1, 0], steps.w[:1, 1], "start", {"color": INK, "ms": 7})
    artists.draw_points(
        axes, steps.w[-1:, 0], steps.w[-1:, 1], "end", {"color": ORANGE, "marker": "*", "ms": 12}
    )
    axes.set_aspect("equal")
    return finish(axes)


def folds(
    x: ArrayLike, splits: Mapping[str, Sequence[ArrayLike]], *, ax: AxesArgument = None
) -> Picture:
    """Plot which x values each fold of a cross-validation holds out, with a row for each fold.

    Parameters
    ----------
    x : array-like
        The x of every row of the data.
    splits : dict
        By panel title, a list of folds. Each fold holds the indices of its held-out rows.
    ax : Axes or list of Axes, optional
        The axes to draw on, one for each panel.

    Returns
    -------
    Picture

    Examples
    --------
    >>> from coursekit import plots
    >>> splits = {"shuffled": [[0, 3], [1, 2]], "in order": [[0, 1], [2, 3]]}
    >>> picture = plots.folds([10, 20, 30, 40], splits)
    >>> picture.figure.axes[0].get_yticks().tolist()
    [1, 2]
    """
    unit, x, splits = get_unit(x), check_vector(x, "x"), _to_named(splits)
    all_axes = prepare_panels(ax, list(splits), ("x", "fold"))
    for axes, split in zip(all_axes, splits.values(), strict=True):
        is_held_out = _to_masks(split, len(x))
        artists.set_x_axis(axes, x, unit)
        axes.set(yticks=range(1, len(is_held_out) + 1), ylim=(len(is_held_out) + 0.5, 0.5))
        axes.grid(False, axis="x")
        for name, mask, style in [
            ("training data", ~is_held_out, {"color": GREY, "ms": 3.5}),
            ("held-out data", is_held_out, HELD_OUT_STYLE | {"mfc": ORANGE, "ms": 6.5}),
        ]:
            fold_indices, rows = np.nonzero(mask)
            artists.draw_points(axes, x[rows], fold_indices + 1.0, name, style)
    return finish(axes)


def _to_named(items: Any, default_name: str = "") -> dict[str, Any]:
    """Return `items` as a dict with string keys. A single item gets `default_name`."""
    if isinstance(items, list | tuple) and items and hasattr(items[0], "predict"):
        raise InputError('Give each curve a name, as in {"line": line, "parabola": parabola}.')
    if isinstance(items, Mapping):
        return {str(name): item for name, item in items.items()}
    return {} if items is None else {default_name: items}


def _check_held_out(held_out: Points | None, unit: Unit) -> dict[str, tuple[Array, Array]]:
    """Return the held-out x and y under their legend label, with x parsed in `unit`."""
    if held_out is None:
        return {}
    x, y = check_pair(held_out, "held_out", "(x, y)")
    x = check_array(x, "held-out x", unit)
    return {"held-out data": check_xy(x, y, ("held-out x", "held-out y"))}


def _check_series(x: Array, values: Any, name: str) -> Array:
    """Return `values` as one float for each `x`. NaN and infinity are allowed."""
    if hasattr(values, "predict") or callable(values):
        raise InputError("series must hold numbers. For a model, give model.predict(x).")
    if np.squeeze(values).ndim > 1:
        raise InputError('Give each series a name, as in {"first": values, "second": others}.')
    is_number = get_unit(values).kind == "number"
    y = np.ravel(values).astype(float) if is_number else check_vector(values, "series")
    check_same_length(x, y, ("x", name or "series"))
    return y


def _include_bands(y: Array, bounds: dict[str, Array]) -> Array:
    """Append the bands' `bounds` to `y`, clipped so that the data keeps half of the range."""
    padding = np.ptp(y) / 2
    return np.append(y, np.clip(list(bounds.values()), y.min() - padding, y.max() + padding))


def _parse_log(log: str) -> tuple[bool, bool]:
    """Return whether the x axis and the y axis are logarithmic."""
    if log not in ("", "x", "y", "xy", "yx"):
        raise InputError(f'log must be "x", "y" or "xy", not {log!r}.')
    return "x" in log, "y" in log


def _to_masks(split: Any, row_count: int) -> Any:
    """Convert the row indices of each fold to one row of a Boolean table."""
    try:
        rows = np.arange(row_count)
        return np.stack([np.isin(rows, rows[list(fold)]) for fold in split])
    except (IndexError, TypeError, ValueError):
        raise InputError(
            f"splits must hold lists of folds, and each fold row indices from 0 to {row_count - 1}."
        ) from None
