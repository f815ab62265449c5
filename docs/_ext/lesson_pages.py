"""Copies the lessons into Sphinx's source directory, replacing whatever needs JupyterLab."""

import re
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import nbformat
from editors import has_editor, render_editor
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_raw_cell
from pictures import add_pictures
from sphinx.application import Sphinx

LESSON_DIRECTORY = Path(__file__).parents[2] / "notebooks"

FULL_INSTRUCTIONS = """\
```{admonition} On this site
The code has already been run, and each result is below its cell. The sliders work. In an
exercise, type your answer in the box and press **Check**. Your answers are kept in this browser.

To change the other cells, or to use a file of your own, [install the course](../download.md).
```"""
SHORT_INSTRUCTIONS = """\
```{admonition} On this site
Only the sliders and the boxes with buttons are live. To change the other cells, or to use a file
of your own, [install the course](../download.md).
```"""
LESSONS_WITH_FULL_INSTRUCTIONS = {"00", "01"}  # a reader starts at either
# MyST-NB's labels on a collapsed cell, and their replacements.
COLLAPSED_CELL_LABELS = {
    "code cell source": "the code",
    "code cell output": "the result",
    ' aria-label="Toggle hidden content"': "",  # it overrides the visible label in a screen reader
}


def insert_editors(cells: list[NotebookNode], lesson_number: str) -> list[NotebookNode]:
    """Replace each exercise and its check cell, and each "editable" cell, with an editor."""
    page_cells, preceding_sources = [], []
    for cell in cells:
        is_code = cell.cell_type == "code"
        if is_code and re.fullmatch(r"ck\.check\(\w+\)", cell.source):
            continue
        if has_editor(cell):
            html = render_editor(cell, lesson_number, preceding_sources)
            page_cells.append(new_raw_cell(html, metadata={"format": "text/html"}))
            preceding_sources = []
        else:
            page_cells.append(cell)
        if is_code:
            preceding_sources.append(cell.source)
    return page_cells


def is_jupyter_only(cell: NotebookNode) -> bool:
    return "jupyter-only" in cell.metadata.get("tags", [])


def insert_instructions(cells: list[NotebookNode], lesson_number: str) -> list[NotebookNode]:
    """Replace the first "jupyter-only" cell with the site's instructions, and drop the others."""
    is_full = lesson_number in LESSONS_WITH_FULL_INSTRUCTIONS
    instructions = new_markdown_cell(FULL_INSTRUCTIONS if is_full else SHORT_INSTRUCTIONS)
    first_cell = next(filter(is_jupyter_only, cells), None)
    cells = [instructions if cell is first_cell else cell for cell in cells]
    return [cell for cell in cells if not is_jupyter_only(cell)]


def write_page(lesson_path: Path, page_directory: Path, frame_directory: Path) -> None:
    notebook, lesson_number = nbformat.read(lesson_path, as_version=4), lesson_path.name[:2]
    add_pictures(notebook.cells, lesson_path, frame_directory)
    cells = insert_editors(notebook.cells, lesson_number)
    notebook.cells = insert_instructions(cells, lesson_number)
    nbformat.write(notebook, page_directory / lesson_path.name)


def write_pages(app: Sphinx) -> None:
    """Write the pages to docs/notebooks (git-ignored): Sphinx reads only its source directory."""
    page_directory = Path(app.srcdir, "notebooks")
    frame_directory = Path(app.outdir, "notebooks", "frames")
    for directory in page_directory, frame_directory:
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir(parents=True)
    write = partial(write_page, page_directory=page_directory, frame_directory=frame_directory)
    with ProcessPoolExecutor() as executor:
        list(executor.map(write, LESSON_DIRECTORY.glob("[0-9][0-9]_*.ipynb")))


def rewrite_lesson_links(app: Sphinx, page_name: str, source: list[str]) -> None:
    """Point the docs' links to the repository's lessons at the pages in docs/notebooks."""
    source[0] = source[0].replace("](../notebooks/", "](/notebooks/")


def relabel_collapsed_cells(
    app: Sphinx, page_name: str, template: str, context: dict, doctree: object
) -> None:
    if "body" in context:
        for label, replacement in COLLAPSED_CELL_LABELS.items():
            context["body"] = context["body"].replace(label, replacement)


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_pages)
    app.connect("source-read", rewrite_lesson_links)
    app.connect("html-page-context", relabel_collapsed_cells)
