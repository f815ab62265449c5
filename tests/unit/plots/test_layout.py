import pytest
from matplotlib.figure import Figure

from coursekit import plots
from coursekit.plots.description import describe_figure
from coursekit.plots.layout import prepare_panels
from tests.support.figures import FIGURES


@pytest.mark.parametrize(("count", "across", "expected"), [(4, None, (2, 2)), (3, 1, (3, 1))])
def test_panels_arranges_grid(count, across, expected):
    all_axes = plots.panels(count, across=across)
    assert len(all_axes) == count and all_axes[0].get_gridspec().get_geometry() == expected


def test_prepare_panels_labels_only_outer_panels():
    all_axes = prepare_panels(None, list("abcde"), ("x", "y"))
    assert [axes.xaxis.label.get_visible() for axes in all_axes] == [0, 0, 1, 1, 1]
    assert [axes.yaxis.label.get_visible() for axes in all_axes] == [1, 0, 0, 1, 0]


def test_prepare_panels_rejects_wrong_number_of_axes():
    with pytest.raises(ValueError, match=r"plots.panels\(1\)"):
        prepare_panels(plots.panels(2), [""], ("x", "y"))


@pytest.mark.parametrize("draw", FIGURES.values(), ids=FIGURES)
@pytest.mark.slow
def test_figure_functions_draw_the_same_on_users_axes(draw):
    figure = Figure()
    assert draw(figure.subplots()).figure is figure and not figure.legends
    assert describe_figure(figure) == describe_figure(draw().figure)
