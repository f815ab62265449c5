"""Tests of `tools/slide_layout.py`, and of the decks that nbconvert builds from its metadata."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.support.lessons import get_question_kind, get_tags, read_lesson
from tools.slide_layout import SLIDE_LESSONS, compute_slide_types

each_slide_lesson = pytest.mark.parametrize("number", SLIDE_LESSONS)
QUESTION = "> **Predict.** Which?\n\n<details><summary>A. This</summary>\n\nRight.\n\n</details>"
SOLUTION = "<details><summary>Solution</summary>\n\nText.\n\n</details>"
HALF_SLIDE = "Text.\n" * 12


def build_code_cell(source, *tags, output=""):
    outputs = [new_output("stream", text=output)] if output else []
    return new_code_cell(source, metadata={"tags": list(tags)}, outputs=outputs)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Text.", new_markdown_cell("Text."), "-"),
        ("Text.", new_markdown_cell("## Heading"), "slide"),
        ("Text.", build_code_cell("# A comment is not a heading"), "-"),
        (HALF_SLIDE, new_markdown_cell(HALF_SLIDE), "slide"),
        (HALF_SLIDE, build_code_cell("print()", output="1\n" * 20), "slide"),
        (HALF_SLIDE, build_code_cell("pass\n" * 20, "hide-input", output="1"), "-"),
        (HALF_SLIDE, build_code_cell("pass\n" * 20, "exercise"), "-"),
        (QUESTION, build_code_cell("print(1)", "hide-output", output="1"), "slide"),
        (SOLUTION, new_markdown_cell("Text."), "slide"),
        ("Text.", build_code_cell("x = 1", "hide-input"), "skip"),
        ("Text.", build_code_cell("ck.check(cost)", output="Not started yet."), "skip"),
        ("Text.", new_markdown_cell("Run it.", metadata={"tags": ["jupyter-only"]}), "skip"),
    ],
)
def test_compute_slide_types_classifies_second_cell(first, second, expected):
    assert compute_slide_types([new_markdown_cell(first), second]) == ["slide", expected]


@each_slide_lesson
def test_stored_slide_types_equal_computed_slide_types(number):
    cells = read_lesson(number).cells
    assert [cell.metadata.slideshow.slide_type for cell in cells] == compute_slide_types(cells)


@pytest.mark.slow
@each_slide_lesson
def test_exported_deck_shows_each_result_after_its_question(number):
    from nbconvert import SlidesExporter

    notebook = read_lesson(number)
    html, _ = SlidesExporter().from_notebook_node(notebook)
    slides = re.split(r"<section\s*>\s*<section\s*>", html)[1:]
    slide_index_by_id = {
        cell_id: index
        for index, slide in enumerate(slides)
        for cell_id in re.findall(r'id="cell-id=([^"]+)"', slide)
    }
    questions = [cell for cell in notebook.cells if get_question_kind(cell) == "Predict"]
    results = [cell for cell in notebook.cells if "hide-output" in get_tags(cell)]
    assert questions and not re.search(r"<details[^>]* open", html)
    for question, result in zip(questions, results, strict=True):
        assert slide_index_by_id[question.id] < slide_index_by_id[result.id]
