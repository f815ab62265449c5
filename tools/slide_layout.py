"""Divide an executed lesson into slides, for `jupyter nbconvert --to slides`.

Cells fill a slide in order until their estimated height exceeds it. A heading starts a slide, and a
question or an exercise ends one. Answers, hints and solutions stay collapsed, as in the notebook.
"""

import io
import math
import re
from base64 import b64decode

from nbformat import NotebookNode
from PIL import Image

SLIDE_LESSONS = ("01", "02", "03", "04")

# Dimensions of nbconvert's reveal template at its default size, in CSS pixels or characters.
SLIDE_HEIGHT = 700
TEXT_LINE_HEIGHT = 32
TEXT_LINE_LENGTH = 85
CODE_LINE_HEIGHT = 25
BLOCK_MARGIN = 20
FIGURE_WIDTH = 730


def compute_slide_types(cells: list[NotebookNode]) -> list[str]:
    """Return the `slide_type` of each cell: "slide", "skip", or "-" to continue the slide."""
    slide_types, used_height = [], math.inf
    for cell in cells:
        if _is_skipped(cell):
            slide_types.append("skip")
            continue
        height = _estimate_cell_height(cell)
        required_height = 0 if _continues_previous_cell(cell) else height
        if _starts_slide(cell) or used_height + required_height > SLIDE_HEIGHT:
            slide_types.append("slide")
            used_height = height
        else:
            slide_types.append("-")
            used_height += height
        if _ends_slide(cell):
            used_height = math.inf
    return slide_types


def _is_skipped(cell: NotebookNode) -> bool:
    """Whether `cell` needs a kernel to be of use, or has nothing to display."""
    tags = cell.metadata.get("tags", [])
    is_invisible = "hide-input" in tags and not cell.outputs
    return is_invisible or "jupyter-only" in tags or cell.source.startswith("ck.check(")


def _starts_slide(cell: NotebookNode) -> bool:
    """Whether `cell` opens with a Markdown heading."""
    return cell.cell_type == "markdown" and cell.source.startswith("#")


def _continues_previous_cell(cell: NotebookNode) -> bool:
    """Whether `cell` is an exercise stub or a collapsed note, which joins any unfilled slide."""
    return "exercise" in cell.metadata.get("tags", []) or cell.source.startswith("<details>")


def _ends_slide(cell: NotebookNode) -> bool:
    """Whether `cell` closes a question or an exercise, which the next cell may answer."""
    return bool(re.search(r"<summary>(A\. |Solution<)", cell.source))


def _estimate_cell_height(cell: NotebookNode) -> float:
    """The rendered height of `cell`, without the source of a `hide-input` cell."""
    if cell.cell_type == "markdown":
        return _estimate_markdown_height(cell.source)
    source = "" if "hide-input" in cell.metadata.get("tags", []) else cell.source
    return _estimate_code_height(source) + sum(map(_estimate_output_height, cell.outputs))


def _estimate_markdown_height(source: str) -> float:
    """The rendered height of `source`, with every `<details>` element expanded."""
    text = re.sub(r"<!--.*?-->|</?\w+>|```\w*|\]\(.*?\)", "", source)
    line_count = sum(math.ceil(len(line) / TEXT_LINE_LENGTH) for line in text.splitlines())
    block_count = len(re.split(r"\n{2,}", text.strip()))
    return line_count * TEXT_LINE_HEIGHT + block_count * BLOCK_MARGIN


def _estimate_code_height(text: str) -> float:
    """The rendered height of source code or of printed text."""
    return len(text.splitlines()) * CODE_LINE_HEIGHT + BLOCK_MARGIN


def _estimate_output_height(output: NotebookNode) -> float:
    """The rendered height of a stream, a figure or a plain-text result."""
    if "text" in output:
        return _estimate_code_height(output.text)
    if "image/png" not in output.data:
        return _estimate_code_height(output.data["text/plain"])
    image = Image.open(io.BytesIO(b64decode(output.data["image/png"])))
    return image.height * FIGURE_WIDTH / image.width + BLOCK_MARGIN
