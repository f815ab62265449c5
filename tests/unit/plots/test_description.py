import numpy as np
import pytest

from coursekit import plots
from coursekit.plots.description import describe_figure


def test_describe_figure_gives_labels_limits_and_positions():
    [axes] = plots.panels(1)
    axes.set(xlabel="km", xlim=(0, 10), ylabel="cost", yscale="log", ylim=(1, 100), title="Trips")
    axes.plot([1, 5, 9], [1, 10, 1e6], label="_route")
    assert describe_figure(axes.figure).splitlines() == [
        "<Figure>",
        "Trips: cost [1, 100, log] / km [0, 10]",
        "  route: 3 at 10,0 50,50 90,100; y 0/50/100",
    ]


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes, y: axes.scatter([1, 2, 3], y),
        lambda axes, y: axes.bar([1, 2, 3], y),
        lambda axes, y: axes.errorbar([1, 2, 3], [4, 4, 4], y),
        lambda axes, y: axes.axvline(y[0]),
    ],
)
def test_describe_figure_detects_change_in_plain_matplotlib_artist(draw):
    descriptions = set()
    for y in [1, 2, 3], [3, 2, 1]:
        [axes] = plots.panels(1)
        axes.set(xlim=(0, 4), ylim=(0, 8))
        draw(axes, y)
        descriptions.add(describe_figure(axes.figure))
    assert len(descriptions) == 2


def test_describe_figure_ignores_round_off_at_rounding_ties():
    x, y = np.arange(9.0), np.array([0, 1, 3, 5, 7, 5, 3, 1, 0])  # at 12.5%, 37.5% and so on
    descriptions = {
        describe_figure(plots.lines(x, y + error, y_range=(error, 8)).figure)
        for error in (-1e-12, 0, 1e-12)
    }
    assert len(descriptions) == 1
