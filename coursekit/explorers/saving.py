"""A Jupyter server extension that saves each slider as its static image, without its widget.

A widget's model exists only while its kernel runs, so a saved reference to one is displayed as
"model not found". Installing the package enables the extension, through saving.json.
"""

from typing import Any

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
# Marks a slider's outputs. Notebooks saved without this extension contain it, so it is fixed.
SLIDER_METADATA_KEY = "coursekit_slider"


def remove_widgets(cell: dict[str, Any]) -> None:
    """Remove the widget from each slider output of `cell`, and any output that is then empty."""
    for output in list(cell.get("outputs", [])):
        if output.get("metadata", {}).pop(SLIDER_METADATA_KEY, False):
            output["data"].pop(WIDGET_MIME_TYPE, None)
            if not output["data"]:
                cell["outputs"].remove(output)


def remove_widgets_before_save(model: dict[str, Any], **_: Any) -> None:
    """Apply `remove_widgets` to every cell if the contents `model` is a notebook."""
    if model["type"] == "notebook":
        for cell in model.get("content", {}).get("cells", []):
            remove_widgets(cell)


def _load_jupyter_server_extension(server: Any) -> None:
    """Register the pre-save hook. Jupyter Server calls this by name."""
    server.contents_manager.register_pre_save_hook(remove_widgets_before_save)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    """Declare this module as an extension. Jupyter Server calls this by name."""
    return [{"module": __name__}]
