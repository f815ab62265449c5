"""The SVG of each kind of mark, parsed back into coordinates."""

import numpy as np
import pytest
from pytest import approx

from coursekit.explorers.panel import Panel
from coursekit.explorers.rendering import FrameRenderer
from tests.support.frames import create_square_axes, parse_strokes


@pytest.fixture(scope="module")
def renderer():
    return FrameRenderer(create_square_axes().figure, [])


def render_elements(renderer, method, *arguments, **style):
    marks = []
    getattr(Panel(renderer.figure.axes[0], marks), method)(*arguments, **style)
    return renderer.render_svg(marks)


def render_strokes(renderer, method, *arguments, **style):
    """Return the strokes of each SVG element, with the axes running from 0 to 10."""
    box = renderer.figure.axes[0].get_position()

    def to_axes(points):
        x, y = (points / renderer.size).T
        return 10 * (np.column_stack([x, 1 - y]) - box.p0) / box.size

    elements = render_elements(renderer, method, *arguments, **style)
    return [[to_axes(points) for points in parse_strokes(element)] for element in elements]


def approx_points(points):
    return approx(np.array(points, dtype=float), abs=0.01)


def get_centre(stroke):
    return (stroke.min(axis=0) + stroke.max(axis=0)) / 2


@pytest.mark.parametrize(
    ("method", "arguments", "expected"),
    [
        (
            "curve",
            ([1, 2, 4, 5, 6, 7], [1, 8, 3, np.nan, 2, 9]),
            [[(1, 1), (2, 8), (4, 3)], [(6, 2), (7, 9)]],
        ),
        ("curve", ([1, 9], [[1, 2], [3, 4]]), [[(1, 1), (9, 2)], [(1, 3), (9, 4)]]),
        ("sticks", ([2, 3], 1, [5, 6]), [[(2, 1), (2, 5)], [(3, 1), (3, 6)]]),
        ("band", ([1, 8], [2, 3], [7, 5]), [[(1, 2), (8, 3), (8, 5), (1, 7)]]),
        (
            "band",
            (range(1, 6), [1, 1, np.nan, 2, 2], 7),
            [[(1, 1), (2, 1), (2, 7), (1, 7)], [(4, 2), (5, 2), (5, 7), (4, 7)]],
        ),
        ("dots", ([1, 1, 6], [2, 9, 2]), [[(1, 2)] * 2, [(1, 9)] * 2, [(6, 2)] * 2]),
    ],
)
def test_render_svg_positions_each_kind_of_mark(renderer, method, arguments, expected):
    [strokes] = render_strokes(renderer, method, *arguments)
    for stroke, points in zip(strokes, expected, strict=True):
        assert stroke == approx_points(points)


def test_render_svg_draws_hollow_marker_as_outline(renderer):
    [[square]] = render_strokes(renderer, "dots", 3, 7, "_held out")
    assert len(square) == 5 and get_centre(square) == approx_points((3, 7))


@pytest.mark.parametrize("method", ["curve", "dots"])
def test_render_svg_draws_nothing_for_empty_mark(renderer, method):
    assert not any(render_strokes(renderer, method, [], []))


def test_render_svg_applies_matplotlib_style_properties(renderer):
    def render(*arguments, **style):
        return "".join(render_elements(renderer, *arguments, **style))

    line = "curve", [1, 2], [3, 4]
    assert "dasharray" in render(*line, ls="dashed") == render(*line, ls="--")
    assert render(*line, ls="--") != render(*line, ls="dotted")
    assert render(*line, ls="none") == "" and render(*line, marker="None") == render(*line)
    assert 'fill="#ff000080"' in render("band", [1, 2], 3, 4, color="red", alpha=0.5)
    assert 'fill="#ff000080"' in render("dots", 1, 2, mfc="red", alpha=0.5)


def test_render_svg_supports_log_and_inverted_axes():
    axes = create_square_axes(xscale="log", xlim=(1, 1e5), ylim=(10, 0))
    [[dot]] = render_strokes(FrameRenderer(axes.figure, []), "dots", 100, 2)
    assert dot[0] == approx_points((4, 8))


@pytest.mark.parametrize("y", [11, 1e300, np.inf])
def test_render_svg_draws_arrowheads_for_points_outside_axes(renderer, y):
    dots, [above], [below] = render_strokes(renderer, "dots", [2, 5, 7], [y, 5, -y])
    assert len(dots) == 1
    assert np.array([get_centre(above), get_centre(below)]) == approx_points([(2, 10), (7, 0)])
    [line], [arrowhead] = render_strokes(renderer, "curve", [1, 2, 3], [1, 2, y])
    assert line[0] == approx_points((1, 1)) and line[-1, 1] > 10
    assert get_centre(arrowhead) == approx_points((3, 10))


def test_render_svg_merges_many_dots_but_keeps_extent_and_outliers(renderer):
    x, y = np.random.default_rng(0).normal(3, 0.3, (2, 100_000))
    [dots] = render_strokes(renderer, "dots", np.append(3, x), np.append(8, y))
    [outlier] = [dot for dot in dots if dot[:, 1].max() > 7]
    assert len(dots) < 500 and outlier == approx(np.array([(3, 8), (3, 8)]), abs=0.06)
    cluster = np.vstack([dot for dot in dots if dot is not outlier])
    assert cluster.min(axis=0) == approx([x.min(), y.min()], abs=0.06)
    assert cluster.max(axis=0) == approx([x.max(), y.max()], abs=0.06)
