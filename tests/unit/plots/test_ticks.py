from datetime import date, time, timedelta

import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx

from coursekit import plots
from coursekit._units import Unit
from coursekit.plots.display import to_image
from coursekit.plots.ticks import set_x_unit
from tests.support.figures import Y, get_axes


def get_visible_labels(axis):
    low, high = axis.get_view_interval()
    pairs = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=True)
    return [label for tick, label in pairs if low <= tick <= high]


def get_tick_texts(axis):
    return [label.get_text() for label in get_visible_labels(axis)]


@pytest.mark.parametrize(
    ("x", "expected", "offset"),
    [
        (["1960-01-01", "2019-01-01"], {"1970", "2000"}, ""),
        (["2024-01-10", "2024-07-05"], {"Feb", "Mar", "Apr"}, "2024"),
        (["2024-02-25", "2024-03-03"], {"29 Feb", "01 Mar"}, "2024"),
        (["2024-04-01 01:00", "2024-04-01 20:00"], {"12:00"}, "01 Apr 2024"),
        (["2024-04-01 09:30", "2024-04-01 09:35"], {"09:30", "09:34"}, "01 Apr 2024"),
        (["08:00", "17:30"], {"08:00", "14:00"}, ""),
        (["14:00", "14:40"], {"14:00", "14:10"}, ""),
        (["14:00:00", "14:01:00"], {"14:00", "14:00:20"}, ""),
        (Unit("time").attach(np.array([22.0, 27.0])), {"23:00", "00:00", "02:00"}, ""),
        ([timedelta(hours=20), timedelta(hours=27)], {"24:00", "26:00"}, ""),
        (["10%", "55%"], {"10%", "50%"}, ""),
    ],
)
def test_set_x_unit_labels_ticks_in_unit(x, expected, offset):
    axis = get_axes(plots.residuals(x, [1, 2])).xaxis
    assert expected <= set(get_tick_texts(axis))
    assert axis.get_major_formatter().get_offset() == offset


@pytest.mark.parametrize("draw", [plots.curves, plots.lines])
@pytest.mark.parametrize("log", ["", "x"])
def test_figure_functions_label_percentages_on_linear_and_log_axes(draw, log):
    assert "20%" in get_tick_texts(get_axes(draw(["1%", "90%"], [1, 2], log=log)).xaxis)


@pytest.mark.parametrize(
    ("kind", "values", "expected"),
    [
        ("date", [date(2024, 7, 2), "2024-07-02", np.datetime64("2024-07-02")], 2024.5),
        ("time", ["14:30", "2:30 PM", time(14, 30), 14.5], 14.5),
        ("duration", ["25:15", timedelta(hours=25.25), 25.25], 25.25),
        ("percentage", ["50%", 50], 50),
    ],
)
def test_set_x_unit_makes_matplotlib_calls_accept_values_in_unit(kind, values, expected):
    [axes] = plots.panels(1)
    set_x_unit(axes, Unit(kind))
    for value in values:
        assert axes.axvline(value).get_xydata()[0, 0] == approx(expected, abs=1e-9)
        assert axes.plot([value], [1])[0].get_xydata()[0, 0] == approx(expected, abs=1e-9)
        assert axes.set_xlim(value, 3000)[0] == approx(expected, abs=1e-9)


def test_set_x_unit_rejects_axes_with_matplotlib_dates():
    axes = Figure().subplots()
    axes.axvline(date(2024, 4, 1))
    with pytest.raises(ValueError, match="already holds dates"):
        set_x_unit(axes, Unit("date"))


@pytest.mark.parametrize(
    ("kind", "start", "spans"), [("date", 2024.26, (1e-7, 3000)), ("duration", 9.26, (1e-4, 1e4))]
)
@pytest.mark.slow
def test_set_x_unit_gives_a_few_distinct_ticks_for_any_span(kind, start, spans):
    [axes] = plots.panels(1)
    set_x_unit(axes, Unit(kind))
    for span in np.geomspace(*spans, 60):
        axes.set_xlim(start, start + span)
        texts = get_tick_texts(axes.xaxis)
        assert 2 <= len(texts) <= 10 and len(set(texts)) > 1, span


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(1010, 1030, {"1010", "1020"}), (1, 8, {"1.5", "7"}), (0.15, 60, {"0.2", "50"})],
)
def test_set_log_ticks_labels_short_range_with_plain_numbers(low, high, expected):
    assert expected <= set(
        get_tick_texts(get_axes(plots.lines([1, 2], [low, high], log="y")).yaxis)
    )


@pytest.mark.slow
@pytest.mark.parametrize("panel_count", [1, 3])
@pytest.mark.parametrize(
    ("x", "log"),
    [
        (1.7e9 + np.arange(20), ""),
        (np.datetime64("2024-04-01T09:30:00") + np.arange(20), ""),
        ([f"09:30:{second:02}" for second in range(20)], ""),
        (np.geomspace(2e4, 9e5, 20), "x"),
    ],
)
def test_thin_x_ticks_keeps_long_labels_apart(x, log, panel_count):
    for axes in plots.panels(panel_count):
        plots.curves(x, Y, log=log, ax=axes)
    to_image(axes.figure)
    boxes = [label.get_window_extent() for label in get_visible_labels(axes.xaxis)]
    assert len(boxes) > 1 and all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_thin_x_ticks_follows_changed_limits():
    axes = plots.panels(3)[0]
    plots.curves([1.00001e5, 1.00007e5], [1, 2], ax=axes)
    axes.set_xlim(0, 9e5)
    assert np.ptp(axes.get_xticks()) > 3e5
