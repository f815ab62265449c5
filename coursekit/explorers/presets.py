"""The ready-made sliders. Each is built on `explorer`, as a lesson's own would be."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .._errors import InputError
from .._functions import snapshot_function
from .._units import Unit, get_unit
from .._validation import Array, check_vector, check_xy
from ..datasets import noisy_quadratic, true_quadratic
from ..plots import artists, curves
from ..plots.artists import Curve, Points
from ..plots.display import CourseFigure
from ..plots.limits import set_limits
from ..plots.style import BLUE, GREEN, GREY, style_axes
from ..plots.text import Labels, set_axis_labels
from ..selection import Sweep, degree_sweep
from .controls import Control
from .explorer import Explorer, explorer
from .panel import Panel

DEFAULT_MAX_DEGREE = 15


def degree_explorer(
    x: ArrayLike,
    y: ArrayLike,
    *,
    validation: Points | None = None,
    max_degree: int | None = None,
    truth: Curve | None = None,
    labels: Labels = ("x", "y"),
) -> Explorer:
    """Make a slider over the degree, which shows the fit, its residuals and the errors by degree.

    Parameters
    ----------
    x, y : array-like
        The training data.
    validation : (array-like, array-like), optional
        The x and y of a held-out set. Without it, the validation error is leave-one-out.
    max_degree : int, optional
        The slider's highest degree. By default 15, or the highest that the data allows.
    truth : callable, optional
        The true function, drawn dashed.
    labels : (str, str)
        The labels of the x and y axes.

    Returns
    -------
    Explorer
        It displays itself when it is the last expression in a cell.

    Examples
    --------
    >>> import coursekit as ck
    >>> x, y, _, _ = ck.noisy_quadratic()
    >>> ck.degree_explorer(x, y).render_frame(2).caption
    'Degree 2: training MSE 0.5917, validation MSE (leave-one-out) 0.8143. Lowest at degree 3.'
    """
    unit, (x, y) = get_unit(x), check_xy(x, y)
    if max_degree is None:
        max_degree = min(DEFAULT_MAX_DEGREE, len(np.unique(x)) - 1)
    sweep = degree_sweep(unit.attach(x), y, max_degree, validation=validation)
    method = "leave-one-out" if validation is None else "held-out"

    data_axes, residual_axes, error_axes = _create_panels(labels)
    curves(unit.attach(x), y, truth=truth, held_out=validation, labels=("", ""), ax=data_axes)
    all_x = np.array(data_axes.dataLim.intervalx)
    grid = artists.set_x_axis(residual_axes, all_x, unit)
    # The largest residual is at a low degree, or at the highest if that fit is ill-conditioned.
    degrees = [*sweep.degrees[:3], sweep.degrees[-1]]
    limit = 1.15 * max(abs(y - sweep.model(degree).evaluate(x)).max() for degree in degrees) or 1
    set_limits(residual_axes, "y", [], (-limit, limit))
    artists.set_error_axes(error_axes, sweep)

    def show(*panels: Panel, degree: int) -> str:
        return _draw_degree(panels, x, y, grid, sweep, degree, method)

    start = {"degree": min(1, sweep.degrees[-1])}
    return explorer(data_axes, show, degree=sweep.degrees, start=start)


def sample_explorer() -> Explorer:
    """Make the degree slider for `noisy_quadratic`, with controls for its noise, size and seed.

    Returns
    -------
    Explorer
        It displays itself when it is the last expression in a cell.

    Examples
    --------
    >>> import coursekit as ck
    >>> [control.name for control in ck.sample_explorer().controls]
    ['degree', 'noise', 'points', 'sample']
    """

    @lru_cache(maxsize=16)
    def fit_sample(noise: float, size: int, sample: int) -> tuple[Array, Array, Any, Sweep]:
        x, y, x_test, y_test = noisy_quadratic(sample - 1, size, noise=noise)
        held_out = x_test, y_test
        return x, y, held_out, degree_sweep(x, y, DEFAULT_MAX_DEGREE, validation=held_out)

    def show(*panels: Panel, degree: int, noise: float, points: int, sample: int) -> str:
        x, y, held_out, sweep = fit_sample(noise, points, sample)
        panels[0].dots(held_out[0], held_out[1], "held-out data")
        panels[0].dots(x, y, "training data")
        return _draw_degree(panels, x, y, grid, sweep, degree, "held-out")

    # These limits suit every position of the controls.
    data_axes, residual_axes, error_axes = _create_panels(("x", "y"))
    for axes, limits in (data_axes, (-7, 15)), (residual_axes, (-8, 8)):
        grid = artists.set_x_axis(axes, np.array([-3.0, 3.0]), Unit())
        set_limits(axes, "y", [], limits)
    artists.draw_line(data_axes, grid, true_quadratic(grid), "truth")
    artists.set_error_axes(error_axes, fit_sample(1, 20, 1)[-1], (0.003, 300))
    return explorer(
        data_axes,
        show,
        degree=range(DEFAULT_MAX_DEGREE + 1),
        noise=[0.25, 0.5, 1, 1.5, 2, 3],
        points=[20, 30, 50, 100, 200, 500],
        sample=range(1, 7),
        start={"degree": 1, "noise": 1},
    )


def curve_explorer(
    x: ArrayLike,
    y: ArrayLike,
    show: Callable[[float], tuple[Sequence[Curve], str]],
    name: str,
    values: ArrayLike,
    *,
    truth: Curve | None = None,
) -> Explorer:
    """Make a slider that draws the curves that `show` returns, over the data.

    Parameters
    ----------
    x, y : array-like
        The data.
    show : callable
        `show(value)` returns a list of curves (models, or functions of x) and a caption.
        Several curves are drawn thin, with their average on top.
    name : str
        The label of the control.
    values : array-like
        The numbers that the control moves through.
    truth : callable, optional
        The true function, drawn dashed.

    Returns
    -------
    Explorer
        It displays itself when it is the last expression in a cell.

    Examples
    --------
    >>> import coursekit as ck
    >>> x, y = ck.delivery_orders()
    >>> def show(degree):
    ...     return [ck.fit_polynomial(x, y, degree)], f"Degree {degree}"
    >>> ck.curve_explorer(x, y, show, "degree", [1, 2]).render_frame(1).caption
    'Degree 2'
    """
    numbers = [int(v) if v.is_integer() else v for v in check_vector(values, "values").tolist()]
    figure = curves(x, y, truth=truth).figure
    data_box = figure.axes[0].dataLim
    grid = np.linspace(data_box.x0, data_box.x1, artists.GRID_SIZE)
    get_curves = snapshot_function(show)
    labels: list[str] = []  # of each curve and of the average; fixed by the first position drawn

    def draw_curves(panel: Panel, /, **position: float) -> str:
        match get_curves(position[name]):
            case [fits, caption] if np.iterable(fits) and len(fits := list(fits)):
                fitted = np.array([artists.evaluate_curve(fit, grid) for fit in fits])
            case _:
                raise InputError('show must return a list and a caption: return [model], "text"')
        labels[:] = labels or (["one fit", "average fit"] if len(fitted) > 1 else ["", "fit"])
        if len(fitted) > 1:
            panel.curve(grid, fitted, labels[0])
        style = {"color": GREEN, "lw": 3, "ls": "-"} if labels[0] else {}
        panel.curve(grid, fitted.mean(axis=0), labels[1], **style)
        return str(caption)

    return Explorer(figure, draw_curves, [Control(name, numbers)])


def _create_panels(labels: Labels) -> list[Axes]:
    """Return axes for the data, for its residuals underneath, and for the errors beside them."""
    mosaic = CourseFigure(4.2).subplot_mosaic("de;re", width_ratios=[2, 1], height_ratios=[2, 1])
    data_axes, residual_axes, error_axes = (style_axes(mosaic[key]) for key in "dre")
    set_axis_labels(data_axes, ("", labels[1]))
    set_axis_labels(residual_axes, (labels[0], "residual"))
    data_axes.tick_params(labelbottom=False)
    data_axes.xaxis.offsetText.set_visible(False)
    residual_axes.axhline(0, color=GREY, lw=1, label="_zero")
    return [data_axes, residual_axes, error_axes]


def _draw_degree(
    panels: Sequence[Panel], x: Array, y: Array, grid: Array, sweep: Sweep, degree: int, method: str
) -> str:
    """Draw the marks for one `degree`, and return the caption."""
    data_panel, error_panel, residual_panel = panels
    model = sweep.model(degree)
    data_panel.curve(grid, model.evaluate(grid), "fit")
    residual_panel.dots(x, y - model.evaluate(x), "_residuals")
    error_panel.band([degree - 0.4, degree + 0.4], 0, np.inf, "_this degree", color=BLUE)
    error_panel.curve(sweep.degrees, sweep.train_mse, "training error")
    error_panel.curve(sweep.degrees, sweep.validation_mse, "validation error")
    train_mse, validation_mse = sweep.format_errors(degree)[:2]
    return (
        f"Degree {degree}: training MSE {train_mse}, validation MSE ({method}) {validation_mse}. "
        f"Lowest at degree {sweep.best_degree}."
    )
