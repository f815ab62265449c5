import numpy as np
import pytest
from pytest import approx

from coursekit import plots
from coursekit.plots.limits import set_limits


@pytest.mark.parametrize(
    ("values", "log", "expected"),
    [
        ([0, 10], False, (-1, 11)),
        ([0, 10, np.nan, np.inf, 1e300], False, (-1, 11)),
        ([-5, 0, 1, 1e10], True, (0.1, 1e11)),
        ([20, 20], False, (18, 22)),
        ([0], False, (-1, 1)),
    ],
)
def test_set_limits_adds_margin_to_drawable_values(values, log, expected):
    [axes] = plots.panels(1)
    set_limits(axes, "y", values, log=log, margin=0.1)
    assert axes.get_ylim() == approx(expected)


def test_set_limits_keeps_limits_set_on_empty_axes():
    [axes] = plots.panels(1)
    axes.set(xlim=(-20, 20))
    for axis_name in "xy":
        set_limits(axes, axis_name, [0, 10], margin=0)
    assert axes.axis() == approx((-20, 20, 0, 10))


@pytest.mark.parametrize(("limits", "log"), [(5, False), ((2, 2), False), ((0, 2), True)])
def test_set_limits_rejects_invalid_limits(limits, log):
    with pytest.raises(ValueError, match="y_range must be two different numbers"):
        set_limits(plots.panels(1)[0], "y", [], limits, log=log)
