"""The arguments of `ck.explorer`, and its isolation from later changes to a notebook."""

import matplotlib
import pytest
from matplotlib.figure import Figure

import coursekit as ck
from tests.support.frames import create_square_axes

NOTEBOOK_SOURCE = """
import numpy as np
x, settings = np.array([1.0, 2.0]), {"offset": [1]}
def compute_total(a):
    return sum(a * value for value in x) + settings["offset"][0]
helpers = [lambda a: compute_total(a)]
def create_scaler(factors):
    def apply_scale(a, recurse=True):
        return apply_scale(a, False) if recurse else factors[0] * helpers[0](a)
    return apply_scale
scale = [1]
compute_scaled_total = create_scaler(scale)
def show(panel, a):
    return compute_scaled_total(a)
"""


def test_explorer_starts_at_start_values_and_defaults_to_first_values():
    slider = ck.explorer(
        create_square_axes(), lambda panel, a, b: f"{a} {b}", a=[1, 2], b=[3, 4], start={"b": 4}
    )
    assert slider.initial_frame.caption == "1 4"


@pytest.mark.parametrize(
    "show, controls, message",
    [
        (lambda panel, a: "", {}, "at least one control"),
        (lambda panel, a: "", {"a": [1, 2], "start": {"b": 1}}, "names b, but the controls are a"),
        (lambda a: "", {"a": [1]}, r"def show\(panel, a\)"),
        (lambda panel, b: "", {"a": [1]}, r"def show\(panel, a\)"),
        ("show", {"a": [1]}, "must be a function"),
    ],
)
def test_explorer_rejects_invalid_show_or_controls(show, controls, message):
    with pytest.raises(ValueError, match=message):
        ck.explorer(create_square_axes(), show, **controls)


def test_explorer_names_one_parameter_per_panel_in_signature_error():
    with pytest.raises(ValueError, match=r"def show\(panel_1, panel_2, a\)"):
        ck.explorer(ck.plots.panels(2), lambda panel, a: "", a=[1])


@pytest.mark.parametrize("background", [None, [], [1, 2], Figure()])
def test_explorer_rejects_background_without_axes(background):
    with pytest.raises(ValueError, match="background, must be a figure with axes"):
        ck.explorer(background, lambda panel, a: "", a=[1])


@pytest.mark.parametrize(
    "later_source",
    ["x = x + 1", "x += 1", "settings['offset'][0] = 5", "compute_total = abs", "scale[0] = 3"],
)
def test_explorer_ignores_later_changes_to_notebook_variables(later_source):
    exec(NOTEBOOK_SOURCE, namespace := {})
    slider = ck.explorer(create_square_axes(), namespace["show"], a=[1, 2])
    exec(later_source, namespace)
    assert namespace["compute_scaled_total"](2) != 7
    assert slider.render_frame(1).caption == "7.0"


def test_explorer_never_modifies_rcparams():
    """JupyterLab can request a frame on another thread, while a cell is plotting."""
    with matplotlib.rc_context({"lines.linewidth": 7}):
        expected = dict(matplotlib.rcParams)
        slider = ck.explorer(
            create_square_axes(), lambda panel, a: dict(matplotlib.rcParams) == expected, a=[1, 2]
        )
        assert slider.render_frame(1).caption == "True"
        assert dict(matplotlib.rcParams) == expected
