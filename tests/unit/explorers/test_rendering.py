import matplotlib.style
import pytest
from matplotlib.figure import Figure

import coursekit as ck
from coursekit import plots
from coursekit.plots.display import to_image
from tests.support.figures import MODEL, X, Y
from tests.support.frames import create_square_axes


@pytest.mark.slow
def test_frame_renderer_adds_marks_to_legend_and_restores_background_figure():
    background = plots.curves(X, Y)

    def render_background(name):
        slider = ck.explorer(background, lambda panel, a: panel.curve(X, X, name), a=[1])
        return slider.renderer.background

    before, first = to_image(background.figure), render_background("one")
    assert before != first != render_background("other") and first == render_background("one")
    assert to_image(background.figure) == before


@pytest.mark.slow
def test_frame_renderer_gives_marks_styles_that_background_does_not_use():
    def show(panel, a):
        panel.curve(X, X, "moving curve")
        panel.band(X, 0, 1, "moving band")

    background = plots.curves(X, Y, MODEL, bands=MODEL.interval)
    styles = ck.explorer(background, show, a=[1]).renderer.legend_styles
    [axes] = background.figure.axes
    assert styles["moving curve"]["color"] not in [line.get_color() for line in axes.lines]
    assert styles["moving band"]["ls"] == "--" and len(axes.collections) == 1


@pytest.mark.slow
def test_frame_renderer_requires_limits_or_data_on_plain_matplotlib_axes():
    figure = Figure()
    _, right = figure.subplots(1, 2)
    with pytest.raises(ValueError, match="needs limits"):
        ck.explorer(figure, lambda _, right, a: right.dots(a, 0.5), a=[0.25])
    right.plot([0, 1], [0, 1])
    slider = ck.explorer(figure, lambda _, right, a: right.dots(a, 0.5, "dot"), a=[0.25])
    assert "dot in 2: 1 at 27,50" in slider.render_static()[0]["text/plain"]


def test_render_svg_rejects_name_missing_from_legend():
    slider = ck.explorer(create_square_axes(), lambda p, a: p.dots(1, 1, f"dot {a}"), a=[1, 2])
    with pytest.raises(ValueError, match='"dot 2" is not in the legend'):
        slider.render_frame(1)


@pytest.mark.slow
def test_render_svg_ignores_later_matplotlib_style():
    slider = ck.degree_explorer(X, Y)
    for style in "ggplot", "seaborn-v0_8", {"lines.marker": "o", "lines.markersize": 20}:
        with matplotlib.style.context(style):
            assert slider.render_frame(slider.initial_frame_index) == slider.initial_frame


def test_render_image_grows_to_fit_wrapped_caption():
    renderer = ck.explorer(create_square_axes(), lambda panel, a: "", a=[1]).renderer
    short, long = (renderer.render_image([], ["costs $5 or $6. " * count]) for count in (1, 20))
    assert renderer.background.height < short.height < long.height - 40
    right_margin = long.crop((long.width - 5, renderer.background.height, *long.size))
    assert right_margin.getextrema() == ((255, 255),) * 3
