"""`explorer`, the function behind every slider, and the validation of its arguments."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from .._errors import InputError
from .controls import Control
from .frames import FrameSource
from .widget import display_explorer


class Explorer(FrameSource):
    """A figure with sliders. A notebook displays it when it is a cell's last expression."""

    def _ipython_display_(self) -> None:
        """Display the sliders through IPython's rich display protocol."""
        display_explorer(self)


def explorer(
    background: Any,
    show: Callable[..., str | None],
    /,
    *,
    start: Mapping[str, Any] | None = None,
    **controls: Iterable[Any],
) -> Explorer:
    """Make a figure with one slider for each of `controls`.

    Parameters
    ----------
    background : figure or list of axes
        The part that does not move: the result of a `plots` function, the list from
        `plots.panels`, or a matplotlib figure. Its axis limits stay fixed.
    show : callable
        Draws the part that moves, and returns the caption or None. It is called with one
        `Panel` for each of the background's axes, then each control's value by keyword. It
        draws with `panel.curve(x, y, name)`, `panel.dots(x, y, name)`,
        `panel.sticks(x, start, end, name)` and `panel.band(x, low, high, name)`. The variables
        that it uses are copied, so later cells do not change the figure.
    start : dict, optional
        Initial values by control name, such as `{"w": 5}`. The default is each first value.
    **controls : iterable of numbers or strings
        Each slider's values, such as `w=range(10)`: from 1 to 100,000 of them. The first
        slider's frames are rendered in advance, as many as half a second allows, so it also
        works while another cell runs.

    Returns
    -------
    Explorer
        A notebook displays it when it is a cell's last expression, or is passed to `display`.

    Raises
    ------
    ValueError
        If `background` has no axes, `show` does not take the panels and the controls, there is
        no control, a control's values are invalid, or `start` has an unknown name or value.

    Examples
    --------
    >>> import coursekit as ck
    >>> x, y = ck.delivery_orders()
    >>> def show(panel, w):
    ...     panel.curve(x, w * x, "line")
    ...     return f"MSE {ck.mse(y, w * x):.1f}"
    >>> slider = ck.explorer(ck.plots.curves(x, y), show, w=range(13), start={"w": 7})
    >>> slider.initial_frame.caption
    'MSE 71.7'
    """
    start = dict(start or {})
    if not controls:
        raise InputError("Give at least one control and its values, such as w=range(10).")
    if unknown := start.keys() - controls.keys():
        raise InputError(f"start names {min(unknown)}, but the controls are {', '.join(controls)}.")
    checked_controls = [Control(name, values, start.get(name)) for name, values in controls.items()]
    figure = _get_figure(background)
    _check_signature(show, len(figure.axes), list(controls))
    return Explorer(figure, show, checked_controls)


def _get_figure(background: Any) -> Figure:
    """Return the figure that `background` belongs to, detached from pyplot."""
    first_item = next(iter(background), None) if np.iterable(background) else background
    figure = getattr(first_item, "figure", None)
    if not isinstance(figure, Figure) or not figure.axes:
        raise InputError(
            "The first argument, background, must be a figure with axes, "
            "such as plots.curves(x, y)."
        )
    if figure.canvas.manager:
        from matplotlib import pyplot

        pyplot.close(figure)  # Otherwise pyplot also displays it at the end of the cell.
    return figure


def _check_signature(show: Callable[..., Any], panel_count: int, control_names: list[str]) -> None:
    """Raise InputError unless `show` accepts `panel_count` panels and the controls by keyword."""
    try:
        inspect.signature(show).bind(*range(panel_count), **dict.fromkeys(control_names))
    except TypeError:
        numbered_names = [f"panel_{index + 1}" for index in range(panel_count)]
        panel_names = ["panel"] if panel_count == 1 else numbered_names
        raise InputError(
            "The second argument, show, must be a function that takes each panel, then each "
            f"control: def show({', '.join(panel_names + control_names)}):"
        ) from None
