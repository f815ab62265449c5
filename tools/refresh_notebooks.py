"""Execute the lessons and normalise their metadata for a commit.

Usage: `python tools/refresh_notebooks.py [FILE...]`. With no FILE, every lesson is refreshed.
"""

import io
import sys
from base64 import b64decode, b64encode
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

from coursekit.explorers.saving import remove_widgets
from coursekit.plots.display import quantize_image, to_png
from tools.slide_layout import SLIDE_LESSONS, compute_slide_types

LESSON_DIRECTORY = Path(__file__).parent.parent / "notebooks"
NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
# The site collapses a cell by its tag. JupyterLab reads these keys of `metadata.jupyter`.
JUPYTER_KEY_BY_TAG = {"hide-input": "source_hidden", "hide-output": "outputs_hidden"}
AUTHORED_METADATA_KEYS = {"mystnb", "tags"}


def execute_notebook(notebook: NotebookNode, working_directory: Path) -> None:
    """Run every cell in a new kernel of this environment, ignoring installed kernelspecs."""
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        # Keep the user's matplotlibrc out of the stored figures.
        extra_arguments=["--IPKernelApp.exec_lines=__import__('matplotlib').rcdefaults()"],
        resources={"metadata": {"path": str(working_directory)}},
    )
    client.km = client.create_kernel_manager()
    client.km.kernel_spec_manager.kernel_dirs = []
    client.execute()


def normalize_cell_metadata(cell: NotebookNode) -> None:
    """Keep only `AUTHORED_METADATA_KEYS`, and derive JupyterLab's collapsed state from the tags."""
    for key in cell.metadata.keys() - AUTHORED_METADATA_KEYS:
        del cell.metadata[key]
    tags = cell.metadata.get("tags", [])
    if collapsed := {key: True for tag, key in JUPYTER_KEY_BY_TAG.items() if tag in tags}:
        cell.metadata["jupyter"] = collapsed


def compress_slider_output(cell: NotebookNode) -> None:
    """Remove the widget from a slider cell's outputs, and quantise its PNG."""
    remove_widgets(cell)
    mime_bundle = cell.outputs[-1].data
    image = Image.open(io.BytesIO(b64decode(mime_bundle["image/png"])))
    mime_bundle["image/png"] = b64encode(to_png(quantize_image(image))).decode()


def refresh_notebook(path: Path) -> bool:
    """Execute and normalise the notebook at `path` in place. Return whether the file changed."""
    original = path.read_bytes()
    notebook = nbformat.reads(original.decode("utf-8"), as_version=4)
    execute_notebook(notebook, path.parent)
    notebook.metadata = nbformat.from_dict(NOTEBOOK_METADATA)
    for cell in notebook.cells:
        normalize_cell_metadata(cell)
        if "slider" in cell.metadata.get("tags", []):
            compress_slider_output(cell)
    if path.name.startswith(SLIDE_LESSONS):
        slide_types = compute_slide_types(notebook.cells)
        for cell, slide_type in zip(notebook.cells, slide_types, strict=True):
            cell.metadata["slideshow"] = {"slide_type": slide_type}
    refreshed = (nbformat.writes(notebook) + "\n").encode("utf-8")
    if refreshed != original:
        path.write_bytes(refreshed)
    return refreshed != original


if __name__ == "__main__":
    for lesson_path in list(map(Path, sys.argv[1:])) or sorted(LESSON_DIRECTORY.glob("*.ipynb")):
        print("updated  " if refresh_notebook(lesson_path) else "unchanged", lesson_path.name)
