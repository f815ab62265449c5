import numpy as np
import pytest

from coursekit import plots
from coursekit.plots.arrowheads import build_arrowheads
from coursekit.plots.style import BLUE, INK, ORANGE
from tests.support.figures import get_axes, get_legend_labels, has_color_at


@pytest.mark.parametrize(
    ("is_curve", "expected"), [(True, [0.2, 0.5]), (False, [0.1, 0.2, 0.3, 0.5])]
)
def test_build_arrowheads_marks_each_point_or_each_excursion(is_curve, expected):
    coordinates = np.array([(0.1, 2), (0.2, 3), (0.3, 2), (0.4, 1), (0.5, 2)])
    [arrowheads] = build_arrowheads(coordinates, is_curve)
    assert arrowheads.get_marker() == "^"
    assert arrowheads.get_xydata().tolist() == [[x, 1] for x in expected]


def test_arrowheads_mark_points_and_curves_outside_limits():
    held_out, fits = ([0.5, 9], [-50, 0.3]), {"far": lambda x: x + 1e300}
    limits = {"x_range": (0, 4), "y_range": (0, 1)}
    picture = plots.curves([1, 3], [0.5, 99], fits, held_out=held_out, **limits)
    assert has_color_at(picture, INK, (3, 1)) and has_color_at(picture, BLUE, (2, 1))
    assert has_color_at(picture, ORANGE, (0.5, 0), (4, 0.3))
    assert "outside the axes" in get_legend_labels(picture)


@pytest.mark.slow
def test_arrowheads_mark_artists_added_later():
    picture = plots.curves([0, 4], [0, 1], x_range=(0, 4), y_range=(0, 1))
    get_axes(picture).scatter([3], [50])
    get_axes(picture).axhline(-7, color="red")
    assert has_color_at(picture, INK, (3, 1)) and has_color_at(picture, "red", (4, 0))


@pytest.mark.slow
def test_arrowheads_follow_changed_limits():
    picture = plots.curves([1, 2.2, 3], [0, 5, 0])
    assert not has_color_at(picture, INK, (2.2, 2.5))
    get_axes(picture).set_ylim(-1, 2.5)
    assert has_color_at(picture, INK, (2.2, 2.5))
