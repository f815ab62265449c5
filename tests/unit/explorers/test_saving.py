"""The pre-save hook that removes sliders' widgets from a notebook."""

import subprocess
import sys
from copy import deepcopy

from coursekit.explorers.saving import WIDGET_MIME_TYPE, remove_widgets_before_save

IMAGE_DATA = {"image/png": "iVBORw0KGgo=", "text/plain": "<Slider>"}
# A slider as version 2.1.0 saved it when the server extension was not loaded.
SLIDER_OUTPUTS = [
    {"data": {WIDGET_MIME_TYPE: {"model_id": "a"}}, "metadata": {"coursekit_slider": True}},
    {
        "data": IMAGE_DATA | {WIDGET_MIME_TYPE: {"model_id": "b"}},
        "metadata": {"coursekit_slider": True, "image/png": {"width": 730}},
    },
]
OTHER_OUTPUTS = [{"data": {WIDGET_MIME_TYPE: {"model_id": "c"}}, "metadata": {}}, {"text": "hello"}]


def test_remove_widgets_before_save_keeps_slider_image_and_other_outputs():
    cells = [{"outputs": deepcopy(SLIDER_OUTPUTS + OTHER_OUTPUTS)}, {"source": "# Markdown"}]
    remove_widgets_before_save({"type": "notebook", "content": {"cells": cells}})
    image_output = {"data": IMAGE_DATA, "metadata": {"image/png": {"width": 730}}}
    assert cells == [{"outputs": [image_output, *OTHER_OUTPUTS]}, {"source": "# Markdown"}]


def test_remove_widgets_before_save_ignores_other_file_types():
    model = {"type": "file", "content": "text"}
    remove_widgets_before_save(model)
    assert model == {"type": "file", "content": "text"}


def test_importing_saving_does_not_import_matplotlib():
    source = "import sys, coursekit.explorers.saving; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", source], text=True).strip() == "False"
