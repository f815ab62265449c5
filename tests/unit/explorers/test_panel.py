import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx

from coursekit import plots
from coursekit._units import Unit
from coursekit.explorers.panel import Panel
from tests.support.figures import MODEL, X, get_axes
from tests.support.frames import create_square_axes


def record_mark(axes, method, *arguments, **style):
    marks = []
    getattr(Panel(axes, marks), method)(*arguments, **style)
    [mark] = marks
    return mark


@pytest.mark.parametrize(
    "x",
    [
        np.array(["2024-01-01", "2024-01-08"], "datetime64[D]"),
        ["25/03/2024", "02/04/2024"],
        ["09:00", "14:30"],
        np.array([1, 90], "timedelta64[m]"),
        ["5%", "50%"],
    ],
)
def test_panel_converts_x_to_unit_of_background(x):
    axes = get_axes(plots.curves(x, [1, 2]))
    expected = axes.lines[0].get_xydata()[1, 0]
    assert record_mark(axes, "dots", x[1], 2).x == approx([expected], abs=1e-9)


def test_panel_accepts_empty_slice_of_x_with_unit():
    x = Unit("time").attach(np.array([9.0, 14.5]))
    assert record_mark(get_axes(plots.curves(x, [1, 2])), "dots", x[:0], []).x.size == 0


def test_panel_converts_x_to_matplotlib_dates_on_users_axes():
    days, axes = np.array(["2024-01-01", "2024-01-08"], "datetime64[D]"), Figure().subplots()
    [line] = axes.plot(days, [1, 2])
    assert record_mark(axes, "curve", days, [1, 2]).x == approx(line.get_xydata()[:, 0])


def test_panel_copies_its_arguments_and_flattens_a_column():
    y = np.array([[1.0], [2.0]])
    mark = record_mark(create_square_axes(), "curve", [3, 4], y)
    y[:] = 0
    assert mark.kind == "curve" and mark.y.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("method", "arguments", "style", "message"),
    [
        ("curve", ([1, 2], [1, 2, 3]), {}, "given 2 and 3"),
        ("curve", (X, MODEL), {}, "predict"),
        ("dots", (1, 1), {"colour": "red"}, "colour= is not supported"),
        ("band", ([1, 2], 1, 2), {"marker": "o"}, "marker= is not supported"),
    ],
)
def test_panel_rejects_invalid_arguments(method, arguments, style, message):
    with pytest.raises(ValueError, match=message):
        record_mark(create_square_axes(), method, *arguments, **style)
