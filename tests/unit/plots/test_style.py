import matplotlib
import pytest

from coursekit import plots
from coursekit.plots.artists import draw_line
from coursekit.plots.description import describe_figure
from coursekit.plots.display import to_image
from coursekit.plots.style import build_style, select_style
from tests.support.figures import FIGURES, MODEL, USER_SETTINGS, X, Y, get_axes, get_legend_labels


def test_select_style_gives_each_of_many_curves_a_distinct_style():
    [axes], styles = plots.panels(1), set()
    for name in ["test 1", "test 2", "training, few", "training, many", *"abcdefghijkl"]:
        style = select_style(axes, "curve", name)
        styles.add((style["color"], style["ls"], style.get("marker")))
        draw_line(axes, X, Y, name)
    assert len(styles) == 16


def test_select_style_gives_a_name_one_color_in_every_panel():
    left, right = plots.panels(2)
    plots.lines(X, {"a": Y, "b": -Y}, ax=left)
    picture = plots.lines(X, {"c": Y, "b": -Y}, ax=right)
    pairs = {(line.get_label(), line.get_color()) for line in [*left.lines, *right.lines]}
    assert get_legend_labels(picture) == ["a", "b", "c"]
    assert len(pairs) == len({color for _, color in pairs}) == 3


def test_select_style_gives_each_band_a_distinct_style():
    axes = get_axes(plots.curves(X, Y, bands=dict.fromkeys("abc", MODEL.interval)))
    assert len({tuple(band.get_facecolor()[0]) for band in axes.collections}) == 3


def test_build_style_fades_many_dots_unless_overridden():
    assert "alpha" not in build_style({}, "dots", 100)
    assert build_style({}, "dots", 101)["alpha"] > build_style({}, "dots", 2001)["alpha"]
    assert build_style({}, "dots", 2001, alpha=1)["alpha"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("settings", USER_SETTINGS.values(), ids=USER_SETTINGS)
def test_figures_have_same_description_and_white_background_under_user_settings(settings, caplog):
    for draw in FIGURES.values():
        with matplotlib.rc_context(settings):
            figure = draw().figure
            colors, description = to_image(figure).getcolors(2**24), describe_figure(figure)
        assert description == describe_figure(draw().figure)
        assert max(colors)[1] == (255, 255, 255)
    assert not caplog.records


def test_curves_never_modifies_rcparams():
    snapshots = []

    def record_rcparams(x):
        snapshots.append(dict(matplotlib.rcParams))
        return x

    with matplotlib.rc_context(USER_SETTINGS["dark"]):
        expected = dict(matplotlib.rcParams)
        figure = plots.curves(X, Y, record_rcparams).figure
        figure.canvas.mpl_connect("draw_event", record_rcparams)
        to_image(figure)
    assert len(snapshots) >= 2 and all(snapshot == expected for snapshot in snapshots)
